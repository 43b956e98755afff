//! Settles comparisons with a value that lies inside a register's range, but that it can never hold.
//!
//! Labels are numbered as they are met, so the range of one that is "attack" (13) or "wait" (122) takes in
//! "split" (14), and the rules for splitting would be run in every trial. Where a register is only ever a copy of a
//! few constants, through selections, merges, loops and arrays, this finds which, and so that `plan == 14` is false.

use smallvec::SmallVec;

use crate::program::{BinOp, Op, Operand, Program, Range, Reg, Stmt, visit};

const MOST_VALUES: usize = 12;

/// `None` where there may be any number of values.
type Values = Option<SmallVec<[i32; MOST_VALUES]>>;

/// Gives each settled comparison a range of one value, for `rebuild` to fold.
pub(super) fn settle_comparisons(program: &mut Program) {
    let values = values_of(program);
    visit(&program.body, &mut |stmt| {
        if let Stmt::Let(reg, Op::Binary(op @ (BinOp::Eq | BinOp::Ne), a, b)) = stmt
            && let (Some(a), Some(b)) = (a.reg(), b.constant())
            && values[a.index()]
                .as_ref()
                .is_some_and(|it| !it.contains(&b))
        {
            program.ranges[reg.index()] = Range::exactly((*op == BinOp::Ne).into());
        }
    });
}

/// Spreads each constant along the copies, until it has reached all that it can.
fn values_of(program: &Program) -> Vec<Values> {
    let mut values: Vec<Values> = vec![None; program.ranges.len()];
    let mut copies: Vec<Vec<Reg>> = vec![Vec::new(); values.len()];
    // A value that has still to be added to a register's, or `None` for any value.
    let mut arrivals: Vec<(Reg, Option<i32>)> = Vec::new();
    let mut copy = |reg: Reg, from: Operand| {
        values[reg.index()] = Some(SmallVec::new());
        match from {
            Operand::Const(value) => arrivals.push((reg, Some(value))),
            Operand::Reg(from) => copies[from.index()].push(reg),
        }
    };
    visit(&program.body, &mut |stmt| stmt.each_copy(&mut copy));
    for (copies, values) in copies.iter().zip(&values) {
        if values.is_none() {
            arrivals.extend(copies.iter().map(|copy| (*copy, None)));
        }
    }
    while let Some((reg, value)) = arrivals.pop() {
        let Some(known) = &mut values[reg.index()] else {
            continue;
        };
        let passed_on = match value {
            Some(value) if known.contains(&value) => continue,
            Some(value) if known.len() < MOST_VALUES => {
                known.push(value);
                Some(value)
            }
            _ => {
                values[reg.index()] = None;
                None
            }
        };
        arrivals.extend(copies[reg.index()].iter().map(|copy| (*copy, passed_on)));
    }
    values
}
