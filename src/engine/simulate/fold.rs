//! Works out several links of a chain in one pass over the lanes. `chains` says what that is for.

use super::chains::Comparison;
use super::columns::{Columns, Slot};
use super::inputs::Test;
use super::kernels::pick;
use crate::program::BinOp;

/// `op`, which is `Min`, `Max` or `Add`, of `start` and all the terms.
pub(super) struct Fold {
    pub op: BinOp,
    pub start: Slot,
    pub terms: Terms,
}

/// Two or four of one kind, so that there are few loops to compile. Only columns go with `Max`.
pub(super) enum Terms {
    Columns(Vec<Slot>),
    /// The column where the test passes, and otherwise the constant. These go with `Min` alone.
    Masked(Vec<(Test, Slot, i32)>),
    Equal(Vec<Comparison<Slot>>),
    Less(Vec<Comparison<Slot>>),
}

impl Fold {
    /// For one lane, in simple operations.
    pub fn cost(&self) -> usize {
        match &self.terms {
            Terms::Columns(terms) => terms.len() / 2,
            Terms::Masked(terms) => terms.len(),
            Terms::Equal(terms) | Terms::Less(terms) => terms.len(),
        }
    }
}

#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx512dq+avx512vbmi2+bmi2+popcnt",
    "x86_64+avx2+bmi2+popcnt"
))]
pub(super) fn fold(out: &mut [i32], fold: &Fold, columns: &Columns) {
    let width = out.len();
    let column = |slot: Slot| &columns.get(slot)[..width];
    let start = column(fold.start);
    /// `$open` finds a term's columns, and `$value` reads them in one lane.
    macro_rules! each_lane {
            ($op:expr, $terms:expr, $open:expr, |$term:pat_param, $lane:ident| $value:expr) => {
                match $terms[..] {
                    [a, b] => each_lane!(@ $op, $open, $term, $lane, $value, a b),
                    [a, b, c, d] => each_lane!(@ $op, $open, $term, $lane, $value, a b c d),
                    _ => unreachable!("a fold has two or four terms"),
                }
            };
            (@ $op:expr, $open:expr, $term:pat_param, $lane:ident, $value:expr, $($each:ident)+) => {{
                $(let $each = $open($each);)+
                for $lane in 0..width {
                    let mut folded = start[$lane];
                    $(let $term = $each; folded = $op(folded, $value);)+
                    out[$lane] = folded;
                }
            }};
        }
    macro_rules! plain {
        ($op:expr, $terms:expr) => {
            each_lane!($op, $terms, column, |values, lane| values[lane])
        };
    }
    macro_rules! compared {
            ($op:expr, $terms:expr, $holds:tt) => {
                each_lane!(
                    $op,
                    $terms,
                    |it: Comparison<Slot>| (column(it.a), column(it.b), it.then, it.otherwise),
                    |(a, b, then, otherwise), lane| pick(a[lane] $holds b[lane], then, otherwise)
                )
            };
        }
    match (fold.op, &fold.terms) {
        (BinOp::Min, Terms::Columns(terms)) => plain!(i32::min, terms),
        (BinOp::Max, Terms::Columns(terms)) => plain!(i32::max, terms),
        (_, Terms::Columns(terms)) => plain!(i32::wrapping_add, terms),
        (BinOp::Min, Terms::Equal(terms)) => compared!(i32::min, terms, ==),
        (_, Terms::Equal(terms)) => compared!(i32::wrapping_add, terms, ==),
        (BinOp::Min, Terms::Less(terms)) => compared!(i32::min, terms, <),
        (_, Terms::Less(terms)) => compared!(i32::wrapping_add, terms, <),
        (_, Terms::Masked(terms)) => each_lane!(
            i32::min,
            terms,
            |(test, values, otherwise): (Test, Slot, i32)| (
                test,
                column(test.slot),
                column(values),
                otherwise
            ),
            |(test, tested, values, otherwise), lane| pick(
                test.passes(tested[lane]),
                values[lane],
                otherwise
            )
        ),
    }
}
