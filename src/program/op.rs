//! Arithmetic. No operation can fail: the compiler puts a `Check` before any that has no proper answer.

use std::sync::Arc;

use super::Operand;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Binary(BinOp, Operand, Operand),
    /// The second where the first, a truth, holds, and otherwise the third.
    Select(Operand, Operand, Operand),
    /// The item at a position that counts from 1. A position past either end takes that end.
    Choose(Operand, Box<[Operand]>),
    /// `values[index - first]`. An index past either end takes that end.
    Lookup {
        index: Operand,
        first: i32,
        values: Arc<[i32]>,
    },
    Array(ArrayOp),
}

/// Positions count from 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ArrayOp {
    Of(Box<[Operand]>),
    /// A position past either end gives a value that means nothing.
    Load {
        array: Operand,
        position: Operand,
    },
    /// A position past either end changes nothing.
    Store {
        array: Operand,
        position: Operand,
        value: Operand,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BinOp {
    Add,
    Sub,
    Mul,
    /// Rounds down.
    Div,
    /// Has the sign of the divisor.
    Mod,
    /// The greatest common divisor, which is never less than 1.
    Gcd,
    Min,
    Max,
    Eq,
    Ne,
    Lt,
    Le,
    /// Of two truths.
    And,
    /// Of two truths.
    Or,
    /// Whether the sum fits in 32 bits.
    AddFits,
    SubFits,
    MulFits,
}

impl BinOp {
    /// Saturates, and gives 0 for a division by 0. No trial that passed its checks meets either.
    #[inline]
    pub fn apply(self, a: i32, b: i32) -> i32 {
        match self {
            Self::Add => a.saturating_add(b),
            Self::Sub => a.saturating_sub(b),
            Self::Mul => a.saturating_mul(b),
            Self::Div | Self::Mod if b == 0 => 0,
            Self::Div => a.saturating_div(b) - i32::from(rounds_up(a, b)),
            Self::Mod => a.wrapping_rem(b) + if rounds_up(a, b) { b } else { 0 },
            Self::Gcd => num_integer::gcd(a.unsigned_abs(), b.unsigned_abs())
                .clamp(1, i32::MAX as u32) as i32,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Eq => i32::from(a == b),
            Self::Ne => i32::from(a != b),
            Self::Lt => i32::from(a < b),
            Self::Le => i32::from(a <= b),
            Self::And => a & b,
            Self::Or => a | b,
            Self::AddFits => i32::from(a.checked_add(b).is_some()),
            Self::SubFits => i32::from(a.checked_sub(b).is_some()),
            Self::MulFits => i32::from(a.checked_mul(b).is_some()),
        }
    }
}

/// Whether Rust's division, which rounds towards 0, lands above the true quotient.
fn rounds_up(a: i32, b: i32) -> bool {
    a.wrapping_rem(b) != 0 && (a < 0) != (b < 0)
}

impl Op {
    #[inline]
    pub fn evaluate(&self, read: impl Fn(Operand) -> i32) -> i32 {
        let clamped = |index: Operand, first: i32, len: usize| {
            (i64::from(read(index)) - i64::from(first)).clamp(0, len as i64 - 1) as usize
        };
        match self {
            Self::Binary(op, a, b) => op.apply(read(*a), read(*b)),
            Self::Select(condition, a, b) => read(if read(*condition) != 0 { *a } else { *b }),
            Self::Choose(position, items) => read(items[clamped(*position, 1, items.len())]),
            Self::Lookup {
                index,
                first,
                values,
            } => values[clamped(*index, *first, values.len())],
            Self::Array(_) => {
                unreachable!("arrays are flattened before they are worked out one trial at a time")
            }
        }
    }

    pub fn each_operand(&self, mut visit: impl FnMut(Operand)) {
        match self {
            Self::Binary(_, a, b) => [*a, *b].into_iter().for_each(visit),
            Self::Select(condition, a, b) => [*condition, *a, *b].into_iter().for_each(visit),
            Self::Choose(position, items) => {
                visit(*position);
                items.iter().copied().for_each(visit);
            }
            Self::Lookup { index, .. } => visit(*index),
            Self::Array(ArrayOp::Of(items)) => items.iter().copied().for_each(visit),
            &Self::Array(ArrayOp::Load { array, position }) => {
                [array, position].into_iter().for_each(visit)
            }
            &Self::Array(ArrayOp::Store {
                array,
                position,
                value,
            }) => [array, position, value].into_iter().for_each(visit),
        }
    }

    pub fn map(&self, mut change: impl FnMut(Operand) -> Operand) -> Self {
        match self {
            Self::Binary(op, a, b) => Self::Binary(*op, change(*a), change(*b)),
            Self::Select(condition, a, b) => {
                Self::Select(change(*condition), change(*a), change(*b))
            }
            Self::Choose(position, items) => Self::Choose(
                change(*position),
                items.iter().map(|item| change(*item)).collect(),
            ),
            Self::Lookup {
                index,
                first,
                values,
            } => Self::Lookup {
                index: change(*index),
                first: *first,
                values: values.clone(),
            },
            Self::Array(op) => Self::Array(match *op {
                ArrayOp::Of(ref items) => {
                    ArrayOp::Of(items.iter().map(|item| change(*item)).collect())
                }
                ArrayOp::Load { array, position } => ArrayOp::Load {
                    array: change(array),
                    position: change(position),
                },
                ArrayOp::Store {
                    array,
                    position,
                    value,
                } => ArrayOp::Store {
                    array: change(array),
                    position: change(position),
                    value: change(value),
                },
            }),
        }
    }
}
