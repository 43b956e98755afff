//! Works out several links of a chain in one pass over the lanes. `chains` says what that is for.

use std::ops::Add;

use fearless_simd::prelude::*;

use super::columns::{Columns, Slot};
use super::inputs::Test;
use super::lane::{Constant, Lane, set_lanes};
use super::terms::Arms;
use crate::engine::vectors::vectorised;
use crate::program::BinOp;

/// `op`, which is `Min`, `Max` or `Add`, of `start` and all the terms.
pub(super) struct Fold {
    pub op: BinOp,
    pub start: Slot,
    pub kind: Kind,
    /// Two or four, so that there are few loops to compile.
    pub terms: Vec<FoldTerm>,
}

/// As in `terms::Term`. Only columns go with `Max`, and masked terms go with `Min` alone.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Column,
    Masked,
    Tested,
    Equal,
    Less,
    TestedEqual,
}

/// Each kind reads only the parts that it needs.
#[derive(Clone, Copy)]
pub(super) struct FoldTerm {
    pub test: Test,
    pub pair: [Slot; 2],
    pub arms: Arms<Constant>,
}

impl Fold {
    /// For one lane, in simple operations.
    pub fn cost(&self) -> usize {
        match self.kind {
            Kind::Column => self.terms.len() / 2,
            _ => self.terms.len(),
        }
    }
}

pub(super) fn fold<L: Lane>(out: &mut [L], fold: &Fold, columns: &Columns<L>) {
    vectorised!(columns.level, simd => fold_with(simd, out, fold, columns));
}

#[inline(always)]
fn fold_with<S: Simd, L: Lane>(simd: S, out: &mut [L], fold: &Fold, columns: &Columns<L>) {
    let start = columns.get(fold.start);
    /// One vector of a term, from those of the columns that it tests and compares.
    macro_rules! value {
        (Column, $it:ident, $tested:ident, $a:ident, $b:ident) => {
            $a
        };
        (Masked, $it:ident, $tested:ident, $a:ident, $b:ident) => {
            $it.0.fails($tested).select($it.2, $a)
        };
        (Tested, $it:ident, $tested:ident, $a:ident, $b:ident) => {
            $it.0.fails($tested).select($it.2, $it.1)
        };
        (Equal, $it:ident, $tested:ident, $a:ident, $b:ident) => {
            $a.simd_eq($b).select($it.1, $it.2)
        };
        (Less, $it:ident, $tested:ident, $a:ident, $b:ident) => {
            $b.simd_gt($a).select($it.1, $it.2)
        };
        (TestedEqual, $it:ident, $tested:ident, $a:ident, $b:ident) => {
            ($a.simd_eq($b) & !$it.0.fails($tested)).select($it.1, $it.2)
        };
    }
    macro_rules! each_term {
        ($op:ident, $kind:ident) => {
            match &fold.terms[..] {
                [a, b] => each_term!(@ $op, $kind, a a0 a1 a2 b b0 b1 b2),
                [a, b, c, d] => each_term!(@ $op, $kind, a a0 a1 a2 b b0 b1 b2 c c0 c1 c2 d d0 d1 d2),
                _ => unreachable!("a fold has two or four terms"),
            }
        };
        (@ $op:ident, $kind:ident, $($it:ident $tested:ident $a:ident $b:ident)+) => {{
            use Kind::{Column, Equal, Less, Masked, Tested, TestedEqual};
            // A column that the kind does not need is not looked up.
            let column = |is_read: bool, slot: Slot| if is_read { columns.get(slot) } else { start };
            $(
                let $tested = column(matches!($kind, Masked | Tested | TestedEqual), $it.test.slot);
                let $a = column(matches!($kind, Column | Masked | Equal | Less | TestedEqual), $it.pair[0]);
                let $b = column(matches!($kind, Equal | Less | TestedEqual), $it.pair[1]);
                let (then, otherwise) = (L::of($it.arms[0]).splat(simd), L::of($it.arms[1]).splat(simd));
                let $it = ($it.test.splat::<S, L>(simd), then, otherwise);
            )+
            set_lanes!(simd, out, start $(, $tested, $a, $b)+ => {
                _ = ($(&$it, $tested, $a, $b),+);
                start$(.$op(value!($kind, $it, $tested, $a, $b)))+
            })
        }};
    }
    match (fold.op, fold.kind) {
        (BinOp::Min, Kind::Column) => each_term!(min, Column),
        (BinOp::Max, Kind::Column) => each_term!(max, Column),
        (_, Kind::Column) => each_term!(add, Column),
        (_, Kind::Masked) => each_term!(min, Masked),
        (BinOp::Min, Kind::Tested) => each_term!(min, Tested),
        (_, Kind::Tested) => each_term!(add, Tested),
        (BinOp::Min, Kind::Equal) => each_term!(min, Equal),
        (_, Kind::Equal) => each_term!(add, Equal),
        (BinOp::Min, Kind::Less) => each_term!(min, Less),
        (_, Kind::Less) => each_term!(add, Less),
        (BinOp::Min, Kind::TestedEqual) => each_term!(min, TestedEqual),
        (_, Kind::TestedEqual) => each_term!(add, TestedEqual),
    }
}
