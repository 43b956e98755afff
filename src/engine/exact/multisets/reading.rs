//! Reads a part of a block into a `Graph`: its pools, and all the arithmetic that follows from them.
//!
//! No operation can fail, so any may be worked out whether or not its `if` is taken. An `if` that rolls nothing
//! becomes selections, a counted loop that rolls nothing is written out, and from any other, whatever depends only on
//! what is outside is taken out. The statements that are left read the graph's *roots*.

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Graph, Rest, replaced};
use super::pools::{Law, Pool, PoolId, Ranking, Source};
use crate::engine::flow::{inputs, outputs};
use crate::program::{
    BinOp, Block, Deal, If, Keep, Loop, Op, Operand, Reg, Roll, Sort, Stmt, WORK_LIMIT,
    free_registers, visit,
};

/// The most operations that one statement is written out as.
const MOST_WRITTEN_OUT: usize = 40_000;

pub(super) struct Reader<'g, 'b> {
    graph: &'g mut Graph<'b>,
    /// The node for each register that follows from a pool.
    values: FxHashMap<Reg, Operand>,
    /// The node for each other register that was worked out inside a statement that is kept.
    copies: FxHashMap<Reg, Operand>,
    kept: Block,
}

impl<'g, 'b> Reader<'g, 'b> {
    pub fn new(graph: &'g mut Graph<'b>) -> Self {
        Self {
            graph,
            values: FxHashMap::default(),
            copies: FxHashMap::default(),
            kept: Block::new(),
        }
    }

    fn add_pool(&mut self, source: Source, fields: Vec<Vec<i32>>, weights: Vec<f64>) -> PoolId {
        self.graph.pools.push(Pool {
            source,
            items: Vec::new(),
            fields,
            weights,
            ranking: None,
        });
        self.graph.pools.len() - 1
    }

    fn add_dice(&mut self, law: &Law, count: Operand) -> PoolId {
        let (values, weights) = law.chances.iter().copied().unzip();
        self.add_pool(Source::Dice { count }, vec![values], weights)
    }

    fn add_item(&mut self, pool: PoolId, rank: usize, regs: impl IntoIterator<Item = Reg>) {
        let own = self.graph.add_item(pool, rank);
        self.values
            .extend(regs.into_iter().zip(own.into_iter().map(Operand::Reg)));
    }

    /// Independent values. Those with one law are one pool.
    pub fn add_rolled(&mut self, rolled: &[(Reg, &Law)]) {
        let mut pools: Vec<(&Law, PoolId)> = Vec::new();
        for (reg, law) in rolled {
            let known = pools.iter().find(|(known, _)| known == law).map(|it| it.1);
            let pool = known.unwrap_or_else(|| self.add_dice(law, 0.into()));
            pools.extend(known.is_none().then_some((*law, pool)));
            self.add_item(pool, 0, [*reg]);
            let pool = &mut self.graph.pools[pool];
            pool.source = Source::Dice {
                count: (pool.items.len() as i32).into(),
            };
        }
    }

    pub fn add_list(&mut self, roll: &Roll, law: &Law) {
        let most = self
            .graph
            .builder
            .range(roll.count)
            .high
            .clamp(0, WORK_LIMIT as i32) as usize;
        let (pool, is_padded) = (self.add_dice(law, roll.count), roll.count.reg().is_some());
        let kept = Keep::places(&roll.keeps, most);
        let is_whole = kept.len() == most && most <= roll.outputs.len();
        let own = &mut self.graph.pools[pool];
        own.ranking = Some(Ranking::new(most, is_whole, is_padded));
        if is_padded {
            own.fields[0].push(0);
            own.weights.push(0.0);
        }
        self.values
            .extend(roll.outputs.iter().map(|reg| (*reg, Operand::Const(0))));
        (kept.zip(&roll.outputs)).for_each(|(rank, reg)| self.add_item(pool, rank, [*reg]));
    }

    pub fn add_deal(&mut self, deal: &Deal) {
        let kinds = deal.kinds();
        let field = |index: usize| {
            kinds
                .iter()
                .filter_map(|(card, _)| card[index].constant())
                .collect()
        };
        let weights = kinds.iter().map(|(_, cards)| f64::from(*cards)).collect();
        let pool = self.add_pool(
            Source::Deck,
            (0..deal.fields.len()).map(field).collect(),
            weights,
        );
        for card in 0..deal.drawn {
            self.add_item(pool, 0, deal.fields.iter().map(|field| field.outputs[card]));
        }
    }

    /// Takes the next statement that is not a pool's own.
    pub fn read(&mut self, stmt: &Stmt) {
        let inputs = inputs(stmt);
        if !inputs.iter().any(|reg| self.values.contains_key(reg)) {
            self.kept.push(stmt.clone());
        } else if written_out_size(stmt).is_some_and(|size| size <= MOST_WRITTEN_OUT) {
            self.write_out(stmt, Operand::FALSE);
        } else {
            let (mut stmt, mut inside) = (stmt.clone(), FxHashSet::default());
            visit(std::slice::from_ref(&stmt), &mut |it| {
                inside.extend(outputs(it))
            });
            self.take_out_of(&mut stmt, &mut inside);
            self.kept.push(stmt);
        }
    }

    pub fn finish(self, outliving: &[Reg]) -> Rest {
        let counts = self
            .graph
            .pools
            .iter()
            .filter_map(|pool| match pool.source {
                Source::Dice { count } => count.reg(),
                _ => None,
            });
        let mut read: Vec<Reg> = counts
            .chain(free_registers(&self.kept))
            .chain(outliving.iter().copied())
            .collect();
        read.sort_unstable();
        read.dedup();
        let roots = read
            .into_iter()
            .filter_map(|reg| Some((reg, *self.values.get(&reg)?)));
        let rest = Rest {
            roots: roots.collect(),
            kept: self.kept,
        };
        self.graph.choose_ends(&rest);
        rest
    }

    fn get(&self, operand: Operand) -> Operand {
        replaced(&self.copies, replaced(&self.values, operand))
    }

    /// `excused` holds in the trials that are not really at this statement, and so cannot fault.
    fn write_out(&mut self, stmt: &Stmt, excused: Operand) {
        match stmt {
            Stmt::Let(reg, op) => {
                let value = self.graph.op_as_fold(op.map(|operand| self.get(operand)));
                self.values.insert(*reg, value);
            }
            Stmt::Check { ok, shown, site } => {
                let ok = self.graph.binary(BinOp::Or, excused, self.get(*ok));
                if ok != Operand::TRUE {
                    let [ok, shown] = [ok, self.get(*shown)].map(|node| self.root(node));
                    self.kept.push(Stmt::Check {
                        ok,
                        shown,
                        site: *site,
                    });
                }
            }
            Stmt::Sort(sort) => self.sort(sort),
            Stmt::If(branch) => self.branch(branch, excused),
            Stmt::Loop(repeat) => self.repeat(repeat, excused),
            _ => {}
        }
    }

    fn root(&mut self, node: Operand) -> Operand {
        let reg = self.graph.builder.register(self.graph.builder.range(node));
        self.values.insert(reg, node);
        reg.into()
    }

    fn write_out_if(&mut self, condition: Operand, block: &[Stmt], excused: Operand) {
        let fails = self.graph.binary(BinOp::Eq, condition, 0);
        let excused = self.graph.binary(BinOp::Or, excused, fails);
        block.iter().for_each(|stmt| self.write_out(stmt, excused));
    }

    fn branch(&mut self, branch: &If, excused: Operand) {
        let holds = self.get(branch.condition);
        let fails = self.graph.binary(BinOp::Eq, holds, 0);
        self.write_out_if(holds, &branch.then, excused);
        self.write_out_if(fails, &branch.otherwise, excused);
        for merge in &branch.results {
            let either = Op::Select(holds, self.get(merge.then), self.get(merge.otherwise));
            let value = self.graph.op_as_fold(either);
            self.values.insert(merge.output, value);
        }
    }

    fn repeat(&mut self, repeat: &Loop, excused: Operand) {
        let mut state: Vec<Operand> = repeat.carried.iter().map(|it| self.get(it.first)).collect();
        for turn in 0.. {
            self.values.extend(
                repeat
                    .carried
                    .iter()
                    .map(|it| it.reg)
                    .zip(state.iter().copied()),
            );
            let goes_on = self.get(repeat.condition.into());
            if goes_on == Operand::FALSE || Some(turn) == repeat.most_turns {
                break;
            }
            self.write_out_if(goes_on, &repeat.body, excused);
            for (value, carried) in state.iter_mut().zip(&repeat.carried) {
                *value = self
                    .graph
                    .op_as_fold(Op::Select(goes_on, self.get(carried.next), *value));
            }
        }
    }

    /// Moves into the graph whatever reads nothing that is still defined `inside`.
    fn take_out_of(&mut self, stmt: &mut Stmt, inside: &mut FxHashSet<Reg>) {
        let blocks = match stmt {
            Stmt::If(branch) => vec![&mut branch.then, &mut branch.otherwise],
            Stmt::Loop(repeat) => vec![&mut repeat.body],
            _ => Vec::new(),
        };
        for block in blocks {
            block.retain_mut(|stmt| {
                let (whole, mut can_fault) = (std::slice::from_ref(&*stmt), false);
                visit(whole, &mut |it| {
                    can_fault |= matches!(it, Stmt::Check { .. })
                });
                let inputs = inputs(stmt);
                self.graph.work += 200 + 50 * inputs.len();
                let is_free = !inputs.iter().any(|reg| inside.contains(reg));
                if can_fault
                    || !is_free
                    || written_out_size(stmt).is_none_or(|size| size > MOST_WRITTEN_OUT)
                {
                    self.take_out_of(stmt, inside);
                    return true;
                }
                if inputs.iter().any(|reg| self.values.contains_key(reg)) {
                    self.write_out(stmt, Operand::FALSE);
                    stmt.each_output(|reg| _ = inside.remove(&reg));
                    return false;
                }
                if let Stmt::Let(reg, op) = stmt {
                    let copy = self.graph.op(op.map(|operand| self.get(operand)));
                    self.copies.insert(*reg, copy);
                    inside.remove(reg);
                }
                true
            });
        }
    }

    fn sort(&mut self, sort: &Sort) {
        let inputs: Vec<Operand> = sort.items.iter().map(|item| self.get(*item)).collect();
        let Some(values) = self.graph.values_of(&inputs) else {
            let sort = Sort {
                items: inputs,
                outputs: sort.outputs.clone(),
            };
            let values = self.graph.sort_by_pairs(&sort);
            return self
                .values
                .extend(sort.outputs.iter().map(|it| it.1).zip(values));
        };
        let ((groups, rest), total) = (self.graph.groups(&inputs), inputs.len());
        let pool = self.add_pool(
            Source::Sort {
                inputs,
                groups,
                rest,
            },
            vec![values],
            Vec::new(),
        );
        self.graph.pools[pool].ranking =
            Some(Ranking::new(total, sort.outputs.len() == total, false));
        for (place, reg) in &sort.outputs {
            self.add_item(pool, total - 1 - place, [*reg]);
        }
    }
}

/// `None` for a statement that rolls, or may never end.
fn written_out_size(stmt: &Stmt) -> Option<usize> {
    let of_block = |block: &[Stmt]| {
        (block.iter()).try_fold(0_usize, |size, stmt| {
            Some(size.saturating_add(written_out_size(stmt)?))
        })
    };
    match stmt {
        Stmt::Let(_, Op::Choose(_, items)) => Some(1 + items.len() / 16),
        Stmt::Let(..) | Stmt::Check { .. } => Some(1),
        Stmt::Sort(sort) => Some(sort.spelled_size().min(20 * sort.items.len())),
        Stmt::If(it) => Some(of_block(&it.then)?.saturating_add(of_block(&it.otherwise)?)),
        Stmt::Loop(it) => {
            let turn = of_block(&it.body)?.saturating_add(it.carried.len());
            Some(turn.saturating_mul(it.most_turns? as usize))
        }
        _ => None,
    }
}
