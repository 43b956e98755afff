//! The algebra that the builder knows: an operation to a value already at hand, or to its standard form.

use super::BinOp::{self, Add, And, Div, Eq, Le, Lt, Max, Min, Mul, Ne, Or, Sub};
use super::Operand::{self, Const};
use super::builder::Builder;
use super::{Op, Range};

/// The value, or else the operation that still has to be written.
type Simplified = Result<Operand, Op>;

impl Builder {
    pub(super) fn simplify(&mut self, op: Op) -> Simplified {
        match op {
            Op::Binary(op, Const(a), Const(b)) => Ok(Const(op.apply(a, b))),
            Op::Binary(op, a, b) => {
                // Registers sort before constants, so a constant ends up on the right.
                let swap = matches!(op, Add | Mul | Min | Max | Eq | Ne | And | Or) && b < a;
                let (a, b) = if swap { (b, a) } else { (a, b) };
                self.simplify_binary(op, a, b).ok_or(Op::Binary(op, a, b))
            }
            Op::Select(condition, a, b) => self.simplify_select(condition, a, b).ok_or(op),
            Op::Choose(position, ref items) => self.simplify_choose(position, items).ok_or(op),
            Op::Lookup { .. } => Err(op),
            Op::Array(ref array) => self.simplify_array(array).ok_or(op),
        }
    }

    fn is_truth(&self, operand: Operand) -> bool {
        self.range(operand).within(Range::TRUTH)
    }

    /// `operand` as a register plus a constant.
    fn offset(&self, operand: Operand) -> Option<(Operand, i32)> {
        match self.definition(operand)? {
            Op::Binary(Add, base, Const(offset)) => Some((*base, *offset)),
            _ => None,
        }
    }

    fn simplify_binary(&mut self, op: BinOp, a: Operand, b: Operand) -> Option<Operand> {
        let (left, right) = (self.range(a), self.range(b));
        match (op, a, b) {
            (Add | Sub | Or, _, Const(0)) | (Mul | Div | And, _, Const(1)) => Some(a),
            (Min | Max | And | Or, ..) if a == b => Some(a),
            (Eq | Le, ..) if a == b => Some(Const(1)),
            (Sub | Ne | Lt, ..) if a == b => Some(Const(0)),
            (Min, ..) if left.high <= right.low => Some(a),
            (Min, ..) if right.high <= left.low => Some(b),
            (Max, ..) if left.low >= right.high => Some(a),
            (Max, ..) if right.low >= left.high => Some(b),
            (Eq, _, Const(1)) | (Ne, _, Const(0)) if self.is_truth(a) => Some(a),
            (Lt, Const(0), _) if self.is_truth(b) => Some(b),
            (Sub, _, Const(amount)) => Some(self.binary(Add, a, amount.checked_neg()?)),
            (Le, Const(bound), _) => Some(self.binary(Lt, bound.checked_sub(1)?, b)),
            (Le, _, Const(bound)) => Some(self.binary(Lt, a, bound.checked_add(1)?)),
            (Lt, Const(bound), _) => {
                let (base, offset) = self.offset(b)?;
                Some(self.binary(Lt, bound.checked_sub(offset)?, base))
            }
            (_, _, Const(constant)) => self.simplify_with_constant(op, a, constant),
            (Lt | Le, Operand::Reg(_), _) => self.compare_by_difference(op, a, b),
            _ => None,
        }
    }

    /// `x + 3 < y + 5` as `-2 < y - x`: one operation and a comparison with a constant, which is nearly free.
    fn compare_by_difference(&mut self, op: BinOp, a: Operand, b: Operand) -> Option<Operand> {
        let [(x, x_plus), (y, y_plus)] = [a, b].map(|side| self.offset(side).unwrap_or((side, 0)));
        let cannot_overflow = Op::Binary(BinOp::SubFits, y, x).range(&self.ranges).low == 1;
        let bound = x_plus
            .checked_sub(y_plus)
            .filter(|_| cannot_overflow && (x, y) != (a, b))?;
        let difference = self.binary(Sub, y, x);
        Some(self.binary(op, bound, difference))
    }

    fn simplify_with_constant(&mut self, op: BinOp, a: Operand, constant: i32) -> Option<Operand> {
        Some(match (op, self.definition(a)?) {
            (Add, &Op::Binary(Add, base, Const(offset))) => {
                self.binary(Add, base, offset.checked_add(constant)?)
            }
            (Eq | Ne | Lt, &Op::Binary(Add, base, Const(offset))) => {
                self.binary(op, base, constant.checked_sub(offset)?)
            }
            (Eq, &Op::Binary(inner, x, y)) if constant == 0 => match inner {
                Eq => self.binary(Ne, x, y),
                Ne => self.binary(Eq, x, y),
                Lt => self.binary(Le, y, x),
                Le => self.binary(Lt, y, x),
                _ => return None,
            },
            (_, &Op::Select(condition, Const(x), Const(y))) => self.select(
                condition,
                Const(op.apply(x, constant)),
                Const(op.apply(y, constant)),
            ),
            _ => return None,
        })
    }

    fn simplify_select(&mut self, condition: Operand, a: Operand, b: Operand) -> Option<Operand> {
        match (condition, a, b) {
            (Const(truth), ..) => return Some(if truth != 0 { a } else { b }),
            _ if a == b => return Some(a),
            (_, Const(0), Const(1)) => return Some(self.not(condition)),
            (_, _, Const(0)) if self.is_truth(a) => return Some(self.binary(And, condition, a)),
            (_, Const(1), _) if self.is_truth(b) => return Some(self.binary(Or, condition, b)),
            _ => {}
        }
        match (
            self.definition(condition),
            self.definition(a),
            self.definition(b),
        ) {
            (Some(&Op::Binary(Eq, truth, Const(0))), ..) if self.is_truth(truth) => {
                Some(self.select(truth, b, a))
            }
            (_, Some(&Op::Select(inner, a, _)), _) if inner == condition => {
                Some(self.select(condition, a, b))
            }
            (_, _, Some(&Op::Select(inner, _, b))) if inner == condition => {
                Some(self.select(condition, a, b))
            }
            _ => self.rewrites_itself(condition, a, b).then_some(b),
        }
    }

    /// Whether this is `list[i] = list[i]` for one item, as when a record is put back with most fields unchanged.
    fn rewrites_itself(&self, condition: Operand, new: Operand, old: Operand) -> bool {
        let Some(&Op::Binary(Eq, position, Const(place))) = self.definition(condition) else {
            return false;
        };
        let (index, first, len) = match self.definition(new) {
            Some(Op::Choose(index, items)) => (*index, 1, items.len()),
            Some(Op::Lookup {
                index,
                first,
                values,
            }) => (*index, *first, values.len()),
            _ => return false,
        };
        let place = *Range::exactly(place).places(first, len).start();
        index == position
            && match self.definition(new) {
                Some(Op::Choose(_, items)) => items[place] == old,
                Some(Op::Lookup { values, .. }) => Const(values[place]) == old,
                _ => false,
            }
    }

    fn simplify_choose(&mut self, position: Operand, items: &[Operand]) -> Option<Operand> {
        let reached = &items[self.range(position).places(1, items.len())];
        if reached.iter().all(|item| *item == reached[0]) {
            return Some(reached[0]);
        }
        if let Some(item) = self.choose_by_load(position, items) {
            return Some(item);
        }
        let values = items
            .iter()
            .map(|item| item.constant())
            .collect::<Option<_>>()?;
        Some(self.op(Op::Lookup {
            index: position,
            first: 1,
            values,
        }))
    }
}
