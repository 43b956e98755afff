//! Turns the ways in which a loop keeps a tally into the sums and extremes that they are.
//!
//! | Written | Becomes |
//! |---|---|
//! | `if die >= 8 { hits += 1 }` | `hits + (if die >= 8 { 1 } else { 0 })` |
//! | `if die > best { best = die }` | `max(best, die)` |
//! | `counts[die] += 1` | for each face, `counts[face] + (die == face)` |

use super::fold::fold_of;
use super::graph::Graph;
use crate::program::{BinOp, Op, Operand};

/// How many operations down an arm its running total may lie.
const DEEPEST: usize = 3;

impl Graph<'_> {
    /// As `op`, for an operation of the program.
    pub fn op_as_fold(&mut self, op: Op) -> Operand {
        let better = match op {
            Op::Select(condition, a, b) => {
                let a = self.given(condition, a).unwrap_or(a);
                (self.extreme(condition, a, b)).or_else(|| self.running_total(condition, a, b))
            }
            Op::Binary(way @ (BinOp::Min | BinOp::Max), a, b) => self.extreme_place(way, a, b),
            _ => None,
        };
        better.unwrap_or_else(|| self.op(op))
    }

    /// Of two places in a sorted list, it is known which is higher.
    fn extreme_place(&self, way: BinOp, a: Operand, b: Operand) -> Option<Operand> {
        let (first, second) = (&self.items[self.item(a)?], &self.items[self.item(b)?]);
        let pool = &self.pools[first.pool];
        let is_sorted = pool.ranking.is_some() && pool.fields[0].is_sorted_by(|a, b| a >= b);
        let takes_first = (first.rank < second.rank) == (way == BinOp::Max);
        (is_sorted && first.pool == second.pool).then_some(if takes_first { a } else { b })
    }

    /// `list[i] + x` where `i` is known to be one place, with that item for `list[i]`.
    fn given(&mut self, condition: Operand, value: Operand) -> Option<Operand> {
        let &Op::Binary(BinOp::Eq, position, place @ Operand::Const(_)) =
            self.definition(condition)?
        else {
            return None;
        };
        let step = self
            .definition(value)
            .filter(|op| fold_of(op).is_some())?
            .clone();
        let step = step.map(|operand| match self.definition(operand) {
            Some(Op::Choose(at, items)) if *at == position => {
                let item = self.builder.range(place).places(1, items.len());
                items[*item.start()]
            }
            _ => operand,
        });
        Some(self.op(step))
    }

    fn extreme(&mut self, condition: Operand, a: Operand, b: Operand) -> Option<Operand> {
        let way = |test: Operand| match *self.definition(test)? {
            Op::Binary(BinOp::Lt | BinOp::Le, x, y) if (x, y) == (a, b) => Some(BinOp::Min),
            Op::Binary(BinOp::Lt | BinOp::Le, x, y) if (x, y) == (b, a) => Some(BinOp::Max),
            _ => None,
        };
        if let Some(way) = way(condition) {
            return Some(self.op_as_fold(Op::Binary(way, a, b)));
        }
        // `if counts and value > best { best = value }`.
        let &Op::Binary(BinOp::And, x, y) = self.definition(condition)? else {
            return None;
        };
        let (way, counts) = (way(x).zip(Some(y))).or(way(y).zip(Some(x)))?;
        let part = self.op(Op::Select(counts, a, self.neutral(way, b)));
        Some(self.binary(way, b, part))
    }

    /// What leaves `total` as it is.
    fn neutral(&self, way: BinOp, total: Operand) -> Operand {
        match way {
            BinOp::Min => self.builder.range(total).high.into(),
            BinOp::Max => self.builder.range(total).low.into(),
            _ => 0.into(),
        }
    }

    fn running_total(&mut self, condition: Operand, a: Operand, b: Operand) -> Option<Operand> {
        // Both arms may have added to the total, as they have in an `else if`.
        let (x, y) = match self.definition(b).filter(|op| fold_of(op).is_some()) {
            Some(&Op::Binary(_, x, y)) => (x, y),
            _ => (0.into(), 0.into()),
        };
        for base in [b, a, x, y].into_iter().filter(|it| it.reg().is_some()) {
            for way in [BinOp::Add, BinOp::Max, BinOp::Min] {
                if let Some(then) = self.beside(way, a, base, DEEPEST)
                    && let Some(otherwise) = self.beside(way, b, base, DEEPEST)
                {
                    let part = self.op(Op::Select(condition, then, otherwise));
                    return Some(self.binary(way, base, part));
                }
            }
        }
        None
    }

    /// What a fold joins to `base` to make `value`.
    fn beside(
        &mut self,
        way: BinOp,
        value: Operand,
        base: Operand,
        depth: usize,
    ) -> Option<Operand> {
        if value == base {
            return Some(self.neutral(way, base));
        }
        let step = self
            .definition(value)
            .filter(|op| depth > 0 && fold_of(op) == Some(way))?;
        let &Op::Binary(op, x, y) = step else {
            return None;
        };
        let (rest, other) = match op {
            BinOp::Mul => return None,
            BinOp::Sub => (self.beside(way, x, base, depth - 1)?, y),
            _ => (self.beside(way, x, base, depth - 1).zip(Some(y)))
                .or_else(|| self.beside(way, y, base, depth - 1).zip(Some(x)))?,
        };
        let fits = match op {
            BinOp::Add => BinOp::AddFits,
            BinOp::Sub => BinOp::SubFits,
            _ => return Some(self.binary(way, rest, other)),
        };
        let fits = fits.range(self.builder.range(rest), self.builder.range(other));
        (fits.low == 1).then(|| self.binary(op, rest, other))
    }
}
