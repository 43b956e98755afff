//! Which loops are worth writing out turn by turn. `rebuild` does the writing.

use rustc_hash::FxHashMap;

use crate::program::{BinOp, Loop, Op, Operand, Reg, Stmt};

/// The size that a loop may unroll to: where every trial takes every turn, and where some stop sooner.
const MOST_UNROLLED: usize = 4_000;
const MOST_UNROLLED_UNEVEN: usize = 300;
const MOST_TURNS: u32 = 32;

pub(super) fn turns_to_unroll(repeat: &Loop) -> Option<u32> {
    weigh(repeat).0
}

/// The turns to unroll, if that is worth it, and the loop's size either way.
fn weigh(repeat: &Loop) -> (Option<u32>, usize) {
    let size = size_unrolled(&repeat.body).max(1);
    let most = if is_even(repeat) {
        MOST_UNROLLED
    } else {
        MOST_UNROLLED_UNEVEN
    };
    let affordable = (most / size).min(MOST_TURNS as usize) as u32;
    match repeat
        .most_turns
        .or_else(|| turns_to_fault(repeat, affordable))
    {
        Some(turns) if turns <= affordable => (Some(turns), turns as usize * size),
        _ => (None, size),
    }
}

/// Whether the loop always starts, and only a comparison with a constant ends it.
fn is_even(repeat: &Loop) -> bool {
    let condition = repeat
        .carried
        .iter()
        .find(|carried| carried.reg == repeat.condition);
    let Some(condition) =
        condition.filter(|carried| carried.first == Operand::TRUE && repeat.most_turns.is_some())
    else {
        return false;
    };
    let decides = |stmt: &Stmt| matches!(stmt, Stmt::Let(more, Op::Binary(_, _, Operand::Const(_))) if condition.next == (*more).into());
    repeat.body.iter().any(decides)
}

/// The turn on which a check must fail, as in a search that would run off the end of its list. An overflow does
/// not count: far down an endless tail every counter has one, and the exact engine cuts the tail first.
fn turns_to_fault(repeat: &Loop, most: u32) -> Option<u32> {
    let mut known: FxHashMap<Reg, i32> = repeat
        .carried
        .iter()
        .filter_map(|carried| Some((carried.reg, carried.first.constant()?)))
        .collect();
    let read = |known: &FxHashMap<Reg, i32>, operand: Operand| {
        operand
            .constant()
            .or_else(|| known.get(&operand.reg()?).copied())
    };
    for turn in 1..=most {
        for stmt in &repeat.body {
            match stmt {
                Stmt::Let(_, Op::Binary(BinOp::AddFits | BinOp::SubFits | BinOp::MulFits, ..)) => {}
                Stmt::Let(reg, op @ Op::Binary(_, a, b))
                    if read(&known, *a).and(read(&known, *b)).is_some() =>
                {
                    known.insert(
                        *reg,
                        op.evaluate(|operand| read(&known, operand).unwrap_or(0)),
                    );
                }
                Stmt::Check { ok, .. } if read(&known, *ok) == Some(0) => return Some(turn),
                _ => {}
            }
        }
        known = repeat
            .carried
            .iter()
            .filter_map(|carried| Some((carried.reg, read(&known, carried.next)?)))
            .collect();
    }
    None
}

fn size_unrolled(block: &[Stmt]) -> usize {
    let size = |stmt: &Stmt| match stmt {
        Stmt::If(branch) => 1 + size_unrolled(&branch.then) + size_unrolled(&branch.otherwise),
        Stmt::Loop(repeat) => 1 + weigh(repeat).1,
        Stmt::Sort(sort) => sort.items.len(),
        Stmt::Order { items, .. } => items.len(),
        Stmt::Deal(deal) => (deal.drawn + deal.size / 8) * deal.fields.len().max(1),
        _ => 1,
    };
    block.iter().map(size).sum()
}
