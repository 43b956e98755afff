//! Finds a loop's *counters*: the values that it only ever adds to, and that change nothing else.
//!
//! In `while hp > 0 { hp -= d6; rounds += 1 }`, a turn does the same whatever `rounds` is. So each `hp` need only
//! be worked out once, with what it adds to `rounds`, and the loop has few states where it seemed to have no end.

use rustc_hash::FxHashSet;

use crate::engine::exact::chain::MOST_COUNT;
use crate::program::{BinOp, Loop, Op, Operand, Range, Reg, Stmt, WORK_LIMIT};

/// A loop that carries more than this is not searched.
const MOST_CARRIED: usize = 64;

pub(super) struct Counter {
    pub reg: Reg,
    /// The registers that hold it plus something, itself included.
    pub copies: FxHashSet<Reg>,
}

pub(super) fn counters(repeat: &Loop, ranges: &[Range]) -> Vec<Counter> {
    if repeat.carried.len() > MOST_CARRIED {
        return Vec::new();
    }
    let counter = |reg: Reg| {
        let mut search = Search {
            ranges,
            copies: FxHashSet::from_iter([reg]),
            most_added: 0,
            is_checked: false,
        };
        search.turn(repeat, 1)?;
        // A turn is worked out for one count only, so its checks must be sure to pass for all others.
        let is_safe = !search.is_checked || search.most_added <= MOST_COUNT as u64;
        is_safe.then_some(Counter {
            reg,
            copies: search.copies,
        })
    };
    let regs = repeat.carried.iter().map(|carried| carried.reg);
    regs.filter_map(counter).collect()
}

/// The registers by which a loop moves a value by the same step on every turn.
pub(super) fn clocks(repeat: &Loop) -> impl Iterator<Item = (Reg, Reg)> {
    repeat.body.iter().filter_map(|stmt| match stmt {
        Stmt::Let(next, Op::Binary(BinOp::Add, Operand::Reg(reg), Operand::Const(_))) => {
            (repeat.carried.iter())
                .any(|it| it.reg == *reg && it.next == (*next).into())
                .then_some((*reg, *next))
        }
        _ => None,
    })
}

/// Each method gives `None` on meeting a use that a counter may not have.
struct Search<'a> {
    ranges: &'a [Range],
    copies: FxHashSet<Reg>,
    /// In one turn, up or down.
    most_added: u64,
    is_checked: bool,
}

impl Search<'_> {
    fn is_copy(&self, operand: Operand) -> bool {
        operand.reg().is_some_and(|reg| self.copies.contains(&reg))
    }

    fn turn(&mut self, repeat: &Loop, times: u64) -> Option<()> {
        self.block(&repeat.body, times)?;
        let is_kept =
            (repeat.carried.iter()).all(|it| self.is_copy(it.reg.into()) == self.is_copy(it.next));
        (is_kept && !self.is_copy(repeat.condition.into())).then_some(())
    }

    /// `times` is how often the block may run in one turn.
    fn block(&mut self, block: &[Stmt], times: u64) -> Option<()> {
        for stmt in block {
            match stmt {
                Stmt::Let(reg, op) => self.operation(*reg, op, times)?,
                Stmt::Check { ok, .. } if !self.is_copy(*ok) => {}
                Stmt::If(it) if !self.is_copy(it.condition) => {
                    self.block(&it.then, times)?;
                    self.block(&it.otherwise, times)?;
                    for merge in &it.results {
                        self.either(merge.output, merge.then, merge.otherwise)?;
                    }
                }
                Stmt::Loop(it) => {
                    for carried in &it.carried {
                        self.either(carried.reg, carried.first, carried.first)?;
                    }
                    let turns = u64::from(it.most_turns.unwrap_or(WORK_LIMIT));
                    self.turn(it, (times * turns).min(WORK_LIMIT.into()))?;
                }
                _ => {
                    let mut is_read = false;
                    stmt.each_operand(|operand| is_read |= self.is_copy(operand));
                    (!is_read).then_some(())?;
                }
            }
        }
        Some(())
    }

    fn either(&mut self, reg: Reg, a: Operand, b: Operand) -> Option<()> {
        let is_copy = self.is_copy(a);
        self.copies.extend(is_copy.then_some(reg));
        (is_copy == self.is_copy(b)).then_some(())
    }

    fn operation(&mut self, reg: Reg, op: &Op, times: u64) -> Option<()> {
        let mut copies = 0;
        op.each_operand(|operand| copies += usize::from(self.is_copy(operand)));
        let (op, amount) = match *op {
            _ if copies == 0 => return Some(()),
            Op::Select(condition, a, b) if !self.is_copy(condition) => {
                return self.either(reg, a, b);
            }
            Op::Binary(op, _, amount) if !self.is_copy(amount) => (op, amount),
            Op::Binary(op @ (BinOp::Add | BinOp::AddFits), amount, _) if copies == 1 => {
                (op, amount)
            }
            _ => return None,
        };
        match op {
            BinOp::Add | BinOp::Sub => _ = self.copies.insert(reg),
            BinOp::AddFits | BinOp::SubFits => self.is_checked = true,
            _ => return None,
        }
        let range = Range::of(amount, self.ranges);
        let size = u64::from(range.low.unsigned_abs().max(range.high.unsigned_abs()));
        self.most_added = self.most_added.saturating_add(size * times);
        Some(())
    }
}
