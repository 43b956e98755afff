//! One way to solve a graph: the rolls to make, and what stands for each item or count.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::graph::Graph;
use super::pools::{ItemId, PoolId, die_table};
use crate::engine::flow::outputs;
use crate::program::{BinOp, Op, Operand, Range, Reg, Share, ShareOdds, Stmt, Table};

#[derive(Clone, Default)]
pub(super) struct Recipe {
    /// The node for each of the `Rest`'s roots.
    pub roots: Vec<Operand>,
    /// For each register that has no definition of its own.
    pub aliases: FxHashMap<Reg, Operand>,
    pub rolls: Vec<Step>,
    /// Registers that have few states between them: one that names their set, and how many.
    pub tied: FxHashMap<Reg, (Reg, f64)>,
    /// Which of `rolls` defines each register.
    pub roll_of: FxHashMap<Reg, usize>,
}

#[derive(Clone)]
pub(super) struct Step {
    pub stmt: Stmt,
    /// Folds take their leaves in this order, so that each is used up as soon as it is known.
    pub time: usize,
    /// About how many it has for one state.
    pub outcomes: f64,
}

impl Recipe {
    pub fn add(&mut self, stmt: Stmt, time: usize, outcomes: f64) {
        let regs = outputs(&stmt).into_iter();
        self.roll_of.extend(regs.map(|reg| (reg, self.rolls.len())));
        self.rolls.push(Step {
            stmt,
            time,
            outcomes,
        });
    }

    /// Rolls how many of those `left` show the next face.
    pub fn share(
        &mut self,
        graph: &mut Graph,
        left: Operand,
        odds: ShareOdds,
        enough: usize,
        time: usize,
    ) -> Operand {
        let mut most = (graph.builder.range(left).high.max(0) as usize).min(enough);
        if let ShareOdds::Cards { alike, .. } = odds {
            most = most.min(graph.builder.range(alike).high.max(0) as usize);
        }
        if most == 0 {
            return 0.into();
        }
        let output = graph.builder.register(Range::cut((0, most as i64)));
        let share = Share {
            left,
            odds,
            enough: most as u32,
            output,
        };
        self.add(Stmt::Share(Box::new(share)), time, 1.0 + 0.6 * most as f64);
        graph.work += 300;
        output.into()
    }

    /// Rolls one of a pool's dice by itself.
    pub fn roll_alone(&mut self, graph: &mut Graph, table: &Arc<Table>, item: ItemId) -> Operand {
        let own = graph.items[item].regs[0];
        let output = graph.builder.register(graph.builder.range(own.into()));
        let draw = Stmt::Draw {
            key: 0.into(),
            table: table.clone(),
            outputs: vec![output],
        };
        self.add(draw, item, table.rows[0].len() as f64);
        self.aliases.insert(own, output.into());
        output.into()
    }
}

impl Graph<'_> {
    /// `left - taken`, which is known never to fall below 0.
    pub fn less(&mut self, left: Operand, taken: Operand) -> Operand {
        if taken == Operand::Const(0) {
            return left;
        }
        let most = self.builder.range(left).high.max(0);
        let reg = self.builder.register(Range { low: 0, high: most });
        self.builder
            .define(reg, Op::Binary(BinOp::Sub, left, taken));
        reg.into()
    }

    /// The outcomes of one of a pool's dice.
    pub fn die_table(&mut self, pool: PoolId) -> Arc<Table> {
        let pool = &self.pools[pool];
        self.work += 60 * pool.faces();
        die_table(
            pool.fields[0]
                .iter()
                .copied()
                .zip(pool.weights.iter().copied()),
        )
    }
}

/// For each of these weights, itself and the total of those after it.
pub(super) fn with_later(weights: &[f64]) -> Vec<[f64; 2]> {
    let mut pairs: Vec<[f64; 2]> = weights.iter().map(|weight| [*weight, 0.0]).collect();
    for next in (1..pairs.len()).rev() {
        pairs[next - 1][1] = pairs[next][0] + pairs[next][1];
    }
    pairs
}
