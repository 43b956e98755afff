//! Roughly what the simulator spends, in nanoseconds a trial.
//!
//! A table pays when what its statements cost, less its draw, times its visits, is more than the
//! work of solving it. The figures are fixed, so that every machine makes the same choice. A poor
//! one costs only speed, as a table has the same odds as the dice that it replaces.

use super::pilot::Turns;
use crate::program::{ArrayOp, BinOp, Loop, Op, Operand, Range, Reading, Roll, Stmt, Table};

pub(super) const SIMPLE_OP: f64 = 0.045;

/// A draw, before its outputs are read. It decides whether two dice and a little arithmetic are worth a table.
const DRAW: f64 = 1.2;

/// The chance that one of a draw's buckets holds, and one step of a search among what is left over.
const BUCKET: f64 = 1.0 / 1024.0;
const SEARCH_STEP: f64 = 2.0;

/// Both arms of an `if` run for some of the trials, and often for all of them under a mask.
pub(super) const ARM_SHARE: f64 = 0.7;

/// A loop's turn costs about this many times its statements, for its idle lanes and for packing the others.
const IDLING: f64 = 2.0;

/// A guess at the turns of a loop that has no small bound, where no pilot has counted them.
const USUAL_TURNS: f64 = 5.0 * IDLING;

/// A guess at a count that has no telling bound.
const USUAL_DICE: f64 = 8.0;

pub(super) fn block(block: &[Stmt], ranges: &[Range], known: &Turns) -> f64 {
    block
        .iter()
        .map(|stmt| statement(stmt, ranges, known))
        .sum()
}

pub(super) fn statement(stmt: &Stmt, ranges: &[Range], known: &Turns) -> f64 {
    match stmt {
        Stmt::Let(_, Op::Lookup { values, .. }) if values.len() <= 32 => SIMPLE_OP * 1.5,
        Stmt::Let(_, Op::Binary(BinOp::Div, _, Operand::Const(_))) => SIMPLE_OP,
        Stmt::Let(_, Op::Lookup { .. } | Op::Binary(BinOp::Div | BinOp::Mod, ..)) => 0.4,
        Stmt::Let(
            _,
            Op::Array(ArrayOp::Load {
                position: Operand::Const(_),
                ..
            }),
        ) => 0.0,
        Stmt::Let(_, Op::Array(_)) => 0.5,
        Stmt::Let(_, Op::Choose(_, items)) => SIMPLE_OP * items.len() as f64,
        Stmt::Let(..) | Stmt::Check { .. } | Stmt::Choice(_) | Stmt::Note(_) => SIMPLE_OP,
        Stmt::Roll(it) => roll(it, ranges),
        Stmt::Order { items, .. } => 1.2 * items.len() as f64,
        Stmt::Sort(sort) => {
            SIMPLE_OP * (sort.items.len() * (2 + sort.items.len().ilog2() as usize)) as f64
        }
        Stmt::Deal(deal) => deal.drawn as f64 * (0.4 + 0.25 * deal.fields.len() as f64),
        Stmt::Share(_) => DRAW,
        Stmt::Draw { table, outputs, .. } => draw(table.rows.len(), outputs.len()),
        Stmt::If(it) => {
            let arms = block(&it.then, ranges, known) + block(&it.otherwise, ranges, known);
            ARM_SHARE * arms + SIMPLE_OP * (2 + it.results.len()) as f64
        }
        Stmt::Loop(it) => {
            turns(it, known)
                * (block(&it.body, ranges, known) + SIMPLE_OP * (2 + it.carried.len()) as f64)
        }
    }
}

pub(super) fn turns(repeat: &Loop, known: &Turns) -> f64 {
    match (known.get(&repeat.condition), repeat.most_turns) {
        (Some(mean), most) => (IDLING * mean).min(most.map_or(f64::MAX, f64::from)),
        (None, Some(most @ ..=30)) => most.into(),
        (None, _) => USUAL_TURNS,
    }
}

/// More rows mean more misses in the cache.
pub(super) fn draw(rows: usize, outputs: usize) -> f64 {
    DRAW + 0.1 * outputs as f64 + 0.003 * rows as f64
}

/// What a draw costs besides, where outcomes are too rare for a bucket of their own and must be searched for.
pub(super) fn search(table: &Table) -> f64 {
    let row = |row: &Vec<(f64, Vec<i32>)>| {
        let searched: f64 = row.iter().map(|(chance, _)| chance % BUCKET).sum();
        searched * (SEARCH_STEP * f64::from(4 + row.len().max(1).ilog2()))
    };
    table.rows.iter().map(row).sum::<f64>() / table.rows.len() as f64
}

fn roll(roll: &Roll, ranges: &[Range]) -> f64 {
    let count = Range::of(roll.count, ranges);
    let dice = match count.constant() {
        Some(dice) => f64::from(dice),
        None if count.high <= 100 => 0.8 * f64::from(count.high),
        None => USUAL_DICE,
    };
    let is_sorted = !roll.keeps.is_empty() || roll.reading == Reading::Dice;
    dice * match (is_sorted, roll.throws_once()) {
        (true, _) => 0.55,
        (false, false) => 0.4,
        (false, true) => 0.2,
    }
}
