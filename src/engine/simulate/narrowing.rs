//! Whether a program can run in narrow lanes, and where it must then watch its values.
//!
//! Nearly every number in a game is `SMALL`, though few ranges prove it: a Life Point may fall by any amount. So the
//! narrow run is a bet. Arithmetic whose result might not be small is *guarded*, and when a guard fails the block is
//! run again in wide lanes. Both runs follow one plan with the same dice, so the width never changes an answer.
//!
//! A large constant, such as the "out of reach" of a search, stands for itself by its rank, in the room that is left
//! beyond the small values. That keeps the order, so it may be copied, compared and given to `min` or `max`:
//!
//! ```text
//! wide     -40   16,383   999,999   2,000,000,000
//! narrow   -40   16,383    16,384          16,385
//! ```
//!
//! A program that may do anything else with one is never run narrow.

use super::lane::{Constant, SMALL};
use crate::program::{ArrayOp, BinOp, Faces, Op, Operand, Program, Range, Reg, Stmt, visit};

/// So that their ranks stop short of the ends of an `i16`.
const MOST_LARGE: usize = 16_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Guard {
    /// The result cannot have wrapped round, so a look at it is enough.
    Result,
    Factors,
}

pub(super) struct Narrowing {
    pub is_possible: bool,
    /// The constants that are not small, in order.
    large: Vec<i32>,
    /// For each register.
    guards: Vec<Option<Guard>>,
}

fn is_small(value: i32) -> bool {
    SMALL.contains(value)
}

impl Narrowing {
    pub fn of(program: &Program) -> Self {
        let mut large = Vec::new();
        visit(&program.body, &mut |stmt| {
            stmt.each_operand(|it| large.extend(it.constant().filter(|it| !is_small(*it))));
        });
        large.sort_unstable();
        large.dedup();
        let may_be_large = holders_of_large(program);
        let is_plain = |operand: Operand| match operand {
            Operand::Const(value) => is_small(value),
            Operand::Reg(reg) => !may_be_large[reg.index()],
        };
        let mut is_possible = large.len() <= MOST_LARGE
            && (program.measures.iter()).all(|measure| is_plain(measure.value));
        visit(&program.body, &mut |stmt| {
            is_possible &= can_run_narrow(stmt, is_plain)
        });
        let guards = match is_possible {
            true => guards(program),
            false => vec![None; program.ranges.len()],
        };
        Self {
            is_possible,
            large,
            guards,
        }
    }

    pub fn guard(&self, reg: Reg) -> Option<Guard> {
        self.guards[reg.index()]
    }

    pub fn constant(&self, wide: i32) -> Constant {
        if is_small(wide) || wide == i32::MIN || wide == i32::MAX {
            return Constant::saturating(wide);
        }
        let rank = |value: i32| self.large.partition_point(|it| *it < value) as i32;
        let beyond = if wide > 0 { SMALL.high + 1 } else { SMALL.low };
        let narrow = (beyond + rank(wide) - rank(0)) as i16;
        Constant { wide, narrow }
    }
}

/// For each register, whether a large constant may reach it.
fn holders_of_large(program: &Program) -> Vec<bool> {
    let above = reached_by(program, BinOp::Min, |range| range.high > SMALL.high);
    let below = reached_by(program, BinOp::Max, |range| range.low < SMALL.low);
    above.iter().zip(below).map(|(a, b)| a | b).collect()
}

/// Follows the constants beyond one end of `SMALL`. They get through a `cap` only if they reach both its operands.
fn reached_by(program: &Program, cap: BinOp, is_beyond: impl Fn(Range) -> bool) -> Vec<bool> {
    let mut copies: Vec<Vec<Reg>> = vec![Vec::new(); program.ranges.len()];
    let (mut arrivals, mut still_needed) = (Vec::new(), vec![1_u8; copies.len()]);
    let mut copy = |reg: Reg, from: Operand| match from {
        Operand::Const(value) => arrivals.extend(is_beyond(Range::exactly(value)).then_some(reg)),
        Operand::Reg(from) => copies[from.index()].push(reg),
    };
    visit(&program.body, &mut |stmt| match *stmt {
        Stmt::Let(reg, Op::Binary(op @ (BinOp::Min | BinOp::Max), a, b)) => {
            still_needed[reg.index()] += u8::from(op == cap);
            [a, b].into_iter().for_each(|from| copy(reg, from))
        }
        _ => stmt.each_copy(&mut copy),
    });
    while let Some(reg) = arrivals.pop() {
        let needed = &mut still_needed[reg.index()];
        if *needed > 0 && is_beyond(program.ranges[reg.index()]) {
            *needed -= 1;
            arrivals.extend(copies[reg.index()].iter().filter(|_| *needed == 0));
        }
    }
    still_needed.iter().map(|needed| *needed == 0).collect()
}

/// `is_plain` says that an operand stands for itself in a narrow lane, and not by its rank.
fn can_run_narrow(stmt: &Stmt, is_plain: impl Fn(Operand) -> bool) -> bool {
    use BinOp::{Eq, Le, Lt, Max, Min, Ne};
    let mut all_plain = true;
    stmt.each_operand(|operand| all_plain &= is_plain(operand));
    match stmt {
        Stmt::Let(_, Op::Binary(Min | Max | Eq | Ne | Lt | Le, ..) | Op::Select(..)) => true,
        Stmt::Let(_, Op::Choose(_, items) | Op::Array(ArrayOp::Of(items))) => {
            is_small(items.len() as i32)
        }
        // A position that is large is past an end either way.
        Stmt::Let(_, Op::Array(_)) => true,
        Stmt::Let(_, Op::Lookup { first, values, .. }) => {
            let ends = [*first, first.saturating_add(values.len() as i32)];
            ends.iter().chain(&values[..]).all(|it| is_small(*it))
        }
        // Its windows may run to the largest number, and it watches its own totals.
        Stmt::Roll(roll) => {
            let mut registers_plain = true;
            roll.each_operand(|it| registers_plain &= it.reg().is_none() || is_plain(it));
            let faces_plain = match &roll.faces {
                Faces::Sides(sides) => is_plain(*sides),
                Faces::Listed(faces) => {
                    is_small(faces.len() as i32) && Range::around(faces).within(SMALL)
                }
            };
            registers_plain && faces_plain && is_plain(roll.count)
        }
        Stmt::Draw { table, .. } => {
            let mut values = table.rows.iter().flatten().flat_map(|(_, values)| values);
            all_plain && values.all(|it| is_small(*it))
        }
        Stmt::Deal(deal) => all_plain && is_small(deal.size as i32),
        Stmt::Order { items, .. } => all_plain && is_small(items.len() as i32),
        // A fault is always found again in wide lanes, which gives the value that it shows.
        Stmt::If(_) | Stmt::Loop(_) | Stmt::Check { .. } => true,
        _ => all_plain,
    }
}

/// Works out the ranges that hold while no guard has failed, and guards whatever may leave `SMALL` from there.
fn guards(program: &Program) -> Vec<Option<Guard>> {
    const NARROW: Range = Range {
        low: 2 * SMALL.low,
        high: 2 * SMALL.high,
    };
    let cut = |range: &Range| Range {
        low: range.low.clamp(SMALL.low, SMALL.high),
        high: range.high.clamp(SMALL.low, SMALL.high),
    };
    let mut ranges: Vec<Range> = program.ranges.iter().map(cut).collect();
    let mut guards = vec![None; ranges.len()];
    visit(&program.body, &mut |stmt| {
        use BinOp::{Add, Div, Mod, Mul, Sub};
        if let Stmt::Let(reg, op @ Op::Binary(Add | Sub | Mul | Div | Mod, ..)) = stmt {
            let (known, worked_out) = (program.ranges[reg.index()], op.range(&ranges));
            let range = worked_out.meet(known);
            ranges[reg.index()] = cut(&range);
            guards[reg.index()] = match range {
                _ if range.within(SMALL) => None,
                _ if range.within(NARROW) => Some(Guard::Result),
                _ => Some(Guard::Factors),
            };
        }
    });
    guards
}
