//! Learns how many turns each loop takes, from a few trials on a fixed random stream.
//!
//! A duel takes 8 turns and a gambler's ruin 900, and nothing in their statements says so. The stream is not the
//! run's own, so what is learnt depends on the program alone.

use rustc_hash::FxHashMap;

use crate::cancel::CancelToken;
use crate::engine::Tally;
use crate::engine::simulate::Simulation;
use crate::program::{
    BinOp, Block, Carried, Measure, Merge, Op, Operand, Program, Range, Reg, Stmt, WORK_LIMIT,
};

const TRIALS: u64 = 128;

/// A program with more loops than this has none that a table could take whole, as a rule.
const MOST_LOOPS: usize = 16;

/// For each loop, by its condition, the mean turns that it takes in each turn of the loop around it, or in a trial.
pub(super) type Turns = FxHashMap<Reg, f64>;

struct Counted {
    condition: Reg,
    /// The loop around it.
    parent: Option<Reg>,
    /// Holds its turns so far, in the block in hand.
    turns: Reg,
}

/// `None` if a trial fails, or there is nothing to learn.
pub(super) fn turns(program: &Program, cancel: &CancelToken) -> Option<Turns> {
    let (mut counting, measure) = (program.clone(), program.measures.first()?);
    let loops = count(&mut counting.body, None, &mut counting.ranges);
    if loops.is_empty() || loops.len() > MOST_LOOPS {
        return None;
    }
    let measures = loops.iter().map(|it| Measure {
        value: it.turns.into(),
        given: Operand::TRUE,
        ..measure.clone()
    });
    counting.measures = measures.collect();
    let mut simulation = Simulation::new(&counting, b"pilot");
    simulation.run_to(TRIALS, cancel, &|_| {}).ok()?;
    let mut totals = Turns::default();
    for (it, tally) in loops.iter().zip(simulation.tallies()) {
        let Tally::Counts(counts) = tally else {
            return None;
        };
        let turns = counts.iter().map(|it| f64::from(it.0) * it.1 as f64);
        // A loop that was never met may still be met now and then.
        totals.insert(it.condition, turns.sum::<f64>().max(1.0));
    }
    let entries = |it: &Counted| it.parent.map_or(TRIALS as f64, |parent| totals[&parent]);
    let means = loops
        .iter()
        .map(|it| (it.condition, totals[&it.condition] / entries(it)));
    Some(means.collect())
}

/// Gives each loop a count of its turns, and hands that out through all that is around it.
fn count(block: &mut Block, parent: Option<Reg>, ranges: &mut Vec<Range>) -> Vec<Counted> {
    let register = |ranges: &mut Vec<Range>| {
        ranges.push(Range::cut((0, 2 * i64::from(WORK_LIMIT))));
        Reg(ranges.len() as u32 - 1)
    };
    let mut loops = Vec::new();
    for stmt in block {
        match stmt {
            Stmt::If(it) => {
                for (is_then, arm) in [(true, &mut it.then), (false, &mut it.otherwise)] {
                    for inner in count(arm, parent, ranges) {
                        let (own, none) = (inner.turns.into(), Operand::Const(0));
                        let (then, otherwise) = if is_then { (own, none) } else { (none, own) };
                        let output = register(ranges);
                        it.results.push(Merge {
                            output,
                            then,
                            otherwise,
                        });
                        loops.push(Counted {
                            turns: output,
                            ..inner
                        });
                    }
                }
            }
            Stmt::Loop(it) => {
                let inner = count(&mut it.body, Some(it.condition), ranges);
                let inner = inner
                    .into_iter()
                    .map(|it| (it.condition, it.parent, it.turns.into()));
                for (condition, parent, more) in inner.chain([(it.condition, parent, 1.into())]) {
                    let (turns, next) = (register(ranges), register(ranges));
                    it.body
                        .push(Stmt::Let(next, Op::Binary(BinOp::Add, turns.into(), more)));
                    it.carried.push(Carried {
                        reg: turns,
                        first: 0.into(),
                        next: next.into(),
                    });
                    loops.push(Counted {
                        condition,
                        parent,
                        turns,
                    });
                }
            }
            _ => {}
        }
    }
    loops
}
