//! What the operators do to numbers and sequences, which always give a number.

use super::value::{Value, checked_sum};
use crate::anydice::failure::{Attempt, Failure};
use crate::anydice::syntax::{Arithmetic, Binary, Unary};

/// A value with no dice in it, borrowed.
#[derive(Clone, Copy)]
pub(in crate::anydice) enum Plain<'a> {
    Number(i64),
    Sequence(&'a [i64]),
}

impl<'a> Plain<'a> {
    #[inline(always)]
    pub fn of(value: &'a Value) -> Option<Self> {
        match value {
            Value::Number(number) => Some(Self::Number(*number)),
            Value::Sequence(sequence) => Some(Self::Sequence(&sequence.items)),
            Value::Dice(..) | Value::Touched(_) => None,
        }
    }

    #[inline(always)]
    fn sum(self, work: &mut usize) -> Attempt<i64> {
        match self {
            Self::Number(number) => Ok(number),
            Self::Sequence(items) => {
                *work += items.len();
                checked_sum(items.iter().copied())
            }
        }
    }

    /// `None` for the operators that do not give a number. Adds to `work` for each item read.
    pub fn unary(self, operator: Unary, work: &mut usize) -> Option<Attempt<i64>> {
        Some(match (operator, self) {
            (Unary::Die | Unary::Plus, _) => return None,
            (Unary::Length, Self::Number(number)) => Ok(digit_count(number)),
            (Unary::Length, Self::Sequence(items)) => Ok(items.len() as i64),
            (Unary::Minus, _) => {
                (self.sum(work)).and_then(|sum| arithmetic(Arithmetic::Subtract, 0, sum))
            }
            (Unary::Not, _) => self.sum(work).map(|sum| (sum == 0).into()),
        })
    }

    /// As `unary`.
    #[inline(always)]
    pub fn binary(
        self,
        operator: Binary,
        right: Self,
        is_lowest_first: bool,
        work: &mut usize,
    ) -> Option<Attempt<i64>> {
        use Plain::{Number, Sequence};
        let at = |position: i64| match right {
            Number(number) => digit(position, number, is_lowest_first),
            Sequence(items) => {
                let index = usize::try_from(position.wrapping_sub(1)).ok();
                index.and_then(|it| items.get(it)).copied().unwrap_or(0)
            }
        };
        Some(match (operator, self, right) {
            (Binary::Roll, ..) => return None,
            (Binary::Arithmetic(operator), ..) => match (self.sum(work), right.sum(work)) {
                (Ok(a), Ok(b)) => arithmetic(operator, a, b),
                _ => Err(Failure::Overflow),
            },
            (Binary::Compare(test), Number(a), Number(b)) => Ok(test.holds(a.cmp(&b)).into()),
            (Binary::Compare(test), Number(a), Sequence(items)) => {
                *work += items.len();
                Ok(items.iter().map(|b| i64::from(test.holds(a.cmp(b)))).sum())
            }
            (Binary::Compare(test), Sequence(items), Number(b)) => {
                *work += items.len();
                Ok(items.iter().map(|a| i64::from(test.holds(a.cmp(&b)))).sum())
            }
            (Binary::Compare(test), Sequence(a), Sequence(b)) => {
                *work += a.len().min(b.len());
                Ok(test.holds(a.cmp(b)).into())
            }
            (Binary::At, Number(position), _) => Ok(at(position)),
            (Binary::At, Sequence(positions), _) => {
                *work += 3 * positions.len();
                checked_sum(positions.iter().map(|it| at(*it)))
            }
        })
    }
}

/// Whatever is not whole is rounded towards zero.
#[inline(always)]
pub(super) fn arithmetic(operator: Arithmetic, a: i64, b: i64) -> Attempt<i64> {
    let result = match operator {
        Arithmetic::Add => a.checked_add(b),
        Arithmetic::Subtract => a.checked_sub(b),
        Arithmetic::Times => a.checked_mul(b),
        Arithmetic::Divide if b == 0 => Some(0),
        Arithmetic::Divide => a.checked_div(b),
        Arithmetic::And => Some(i64::from(a != 0 && b != 0)),
        Arithmetic::Or => Some(i64::from(a != 0 || b != 0)),
        Arithmetic::Power => match (a, b) {
            (0, ..0) => return Err(Failure::ZeroToNegativePower),
            (_, 0) | (1, _) => Some(1),
            (-1, _) => Some(if b % 2 == 0 { 1 } else { -1 }),
            (0, _) | (_, ..0) => Some(0),
            _ => u32::try_from(b).ok().and_then(|b| a.checked_pow(b)),
        },
    };
    result.ok_or(Failure::Overflow)
}

fn digit_count(number: i64) -> i64 {
    i64::from(number.unsigned_abs().checked_ilog10().unwrap_or(0)) + 1
}

/// With the number's sign.
fn digit(position: i64, number: i64, is_lowest_first: bool) -> i64 {
    let digits = digit_count(number);
    if !(1..=digits).contains(&position) {
        return 0;
    }
    let after = if is_lowest_first {
        position - 1
    } else {
        digits - position
    };
    number / 10_i64.pow(after as u32) % 10
}
