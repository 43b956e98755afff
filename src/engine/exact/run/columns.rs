//! Arithmetic on a batch of states at once.

use fearless_simd::Level;

use crate::engine::vectors::vectorised;
use crate::program::{BinOp, Op, Operand};

/// Up to this many, it is quicker to try every item on all rows than to look up each row's own.
const FEW_ITEMS: usize = 12;

/// The slots of a batch, end to end.
#[derive(Clone, Copy)]
pub(super) struct Slots<'a> {
    pub cells: &'a [i32],
    /// From the start of one slot to the next.
    pub stride: usize,
    pub rows: usize,
}

impl<'a> Slots<'a> {
    pub fn slot(self, slot: usize) -> &'a [i32] {
        &self.cells[slot * self.stride..][..self.rows]
    }

    pub fn read(self, operand: Operand, row: usize) -> i32 {
        match operand {
            Operand::Reg(slot) => self.cells[slot.index() * self.stride + row],
            Operand::Const(value) => value,
        }
    }

    #[inline(always)]
    fn evaluate(self, op: &Op, out: &mut [i32]) {
        // Naming the operation in each arm lets its loop be compiled to vector instructions.
        macro_rules! binary {
            ($op:ident, $a:ident, $b:ident: $($name:ident)*) => {
                match $op {
                    $(BinOp::$name => self.pairs(*$a, *$b, out, |a, b| BinOp::$name.apply(a, b)),)*
                }
            };
        }
        match op {
            Op::Binary(op, a, b) => {
                binary!(op, a, b: Add Sub Mul Div Mod Gcd Min Max Eq Ne Lt Le And Or AddFits SubFits MulFits)
            }
            Op::Select(Operand::Reg(condition), a, b) => {
                self.pairs(*b, *b, out, |b, _| b);
                self.overwrite(*a, self.slot(condition.index()), out, |it| it != 0);
            }
            Op::Choose(Operand::Reg(position), items) if items.len() <= FEW_ITEMS => {
                self.pairs(items[0], items[0], out, |first, _| first);
                for (place, item) in (2..).zip(&items[1..]) {
                    self.overwrite(*item, self.slot(position.index()), out, |it| it >= place);
                }
            }
            _ => out
                .iter_mut()
                .enumerate()
                .for_each(|(row, out)| *out = op.evaluate(|it| self.read(it, row))),
        }
    }

    /// Takes `value` in the rows whose key passes a test.
    #[inline(always)]
    fn overwrite(self, value: Operand, keys: &[i32], out: &mut [i32], test: impl Fn(i32) -> bool) {
        let blend =
            |old: &mut i32, key: i32, new: i32| *old ^= (*old ^ new) & -i32::from(test(key));
        let rows = out.iter_mut().zip(keys);
        match value {
            Operand::Reg(slot) => (rows.zip(self.slot(slot.index())))
                .for_each(|((old, key), new)| blend(old, *key, *new)),
            Operand::Const(new) => rows.for_each(|(old, key)| blend(old, *key, new)),
        }
    }

    #[inline(always)]
    fn pairs(self, a: Operand, b: Operand, out: &mut [i32], apply: impl Fn(i32, i32) -> i32) {
        match (a, b) {
            (Operand::Reg(a), Operand::Reg(b)) => {
                let pairs = self.slot(a.index()).iter().zip(self.slot(b.index()));
                out.iter_mut()
                    .zip(pairs)
                    .for_each(|(out, (a, b))| *out = apply(*a, *b));
            }
            (Operand::Reg(a), Operand::Const(b)) => {
                out.iter_mut()
                    .zip(self.slot(a.index()))
                    .for_each(|(out, a)| *out = apply(*a, b));
            }
            (Operand::Const(a), Operand::Reg(b)) => {
                out.iter_mut()
                    .zip(self.slot(b.index()))
                    .for_each(|(out, b)| *out = apply(a, *b));
            }
            (Operand::Const(a), Operand::Const(b)) => out.fill(apply(a, b)),
        }
    }
}

pub(super) fn evaluate(slots: Slots, op: &Op, out: &mut [i32]) {
    vectorised!(Level::new(), _ => slots.evaluate(op, out));
}

/// The work of an operation on one state.
pub(super) fn work(op: &Op) -> usize {
    match op {
        Op::Binary(BinOp::Div | BinOp::Mod, ..) => 5,
        Op::Binary(..) | Op::Select(..) => 1,
        _ => 3,
    }
}
