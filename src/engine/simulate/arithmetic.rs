//! The loops that work out numbers, and those that watch for one that is too large.

use fearless_simd::prelude::*;

use super::columns::Columns;
use super::inputs::Input;
use super::kernels::truth;
use super::lane::{Constant, Lane, read_lanes, set_lanes};
use crate::program::BinOp;

/// The operations that have a loop of their own for a constant on the right.
pub(super) fn takes_constant(op: BinOp) -> bool {
    matches!(op, BinOp::Add | BinOp::Mul | BinOp::Min | BinOp::Max)
}

#[inline(always)]
pub(super) fn binary<S: Simd, L: Lane>(
    simd: S,
    op: BinOp,
    out: &mut [L],
    (a, b): (&[L], Input),
    columns: &Columns<L>,
) {
    let b = match b {
        Input::Column(b) => columns.get(b),
        Input::Constant(b) => {
            let b = L::of(b).splat(simd);
            return match op {
                BinOp::Add => set_lanes!(simd, out, a => a + b),
                BinOp::Mul => set_lanes!(simd, out, a => a * b),
                BinOp::Min => set_lanes!(simd, out, a => a.min(b)),
                BinOp::Max => set_lanes!(simd, out, a => a.max(b)),
                _ => unreachable!("any other constant has a column"),
            };
        }
    };
    match op {
        BinOp::Add => set_lanes!(simd, out, a, b => a + b),
        BinOp::Sub => set_lanes!(simd, out, a, b => a - b),
        BinOp::Mul => set_lanes!(simd, out, a, b => a * b),
        BinOp::Min => set_lanes!(simd, out, a, b => a.min(b)),
        BinOp::Max => set_lanes!(simd, out, a, b => a.max(b)),
        BinOp::Eq => set_lanes!(simd, out, a, b => truth::<S, L>(simd, a.simd_eq(b))),
        BinOp::Ne => set_lanes!(simd, out, a, b => truth::<S, L>(simd, !a.simd_eq(b))),
        BinOp::Lt => set_lanes!(simd, out, a, b => truth::<S, L>(simd, b.simd_gt(a))),
        BinOp::Le => set_lanes!(simd, out, a, b => truth::<S, L>(simd, !a.simd_gt(b))),
        BinOp::And | BinOp::Or => unreachable!("these are made of tests"),
        BinOp::Div => lane_by_lane(out, a, b, floor_div::<L>),
        BinOp::Mod => lane_by_lane(out, a, b, |a, b| {
            a.wrapping_sub(floor_div::<L>(a, b).wrapping_mul(b))
        }),
        BinOp::Gcd => lane_by_lane(out, a, b, |a, b| BinOp::Gcd.apply(a, b)),
        BinOp::AddFits | BinOp::SubFits | BinOp::MulFits if L::IS_NARROW => out.fill(L::ONE),
        BinOp::AddFits | BinOp::SubFits => set_lanes!(simd, out, a, b => {
            let signs = overflow_signs::<S, L>(simd, op == BinOp::SubFits, a, b);
            truth::<S, L>(simd, signs.simd_gt(L::wrap(-1)))
        }),
        BinOp::MulFits => lane_by_lane(out, a, b, |a, b| {
            i32::from(f64::from(a) * f64::from(b) == f64::from(a.wrapping_mul(b)))
        }),
    }
}

#[inline(always)]
pub(super) fn linear<S: Simd, L: Lane>(
    simd: S,
    out: &mut [L],
    from: &[L],
    [times, plus]: [Constant; 2],
) {
    let (times, plus) = (L::of(times).splat(simd), L::of(plus).splat(simd));
    set_lanes!(simd, out, from => from * times + plus);
}

/// It is for the Rust compiler to vectorise.
#[inline(always)]
fn lane_by_lane<L: Lane>(out: &mut [L], a: &[L], b: &[L], apply: impl Fn(i32, i32) -> i32) {
    for ((out, a), b) in out.iter_mut().zip(a).zip(b) {
        *out = L::wrap(apply(a.get(), b.get()));
    }
}

/// Exact for any numbers that the lane holds, and unlike integer division it vectorises.
/// Adding the shifter leaves a whole number in the low bits.
#[inline(always)]
fn floor_div<L: Lane>(a: i32, b: i32) -> i32 {
    if L::IS_NARROW {
        const SHIFTER: f32 = (3_u32 << 22) as f32;
        ((a as f32 / b as f32).floor() + SHIFTER).to_bits() as i32
    } else {
        const SHIFTER: f64 = (3_u64 << 51) as f64;
        ((f64::from(a) / f64::from(b)).floor() + SHIFTER).to_bits() as i32
    }
}

/// Divides by a constant with a multiplication and a shift, after Granlund and Montgomery.
#[derive(Clone, Copy)]
pub(super) struct Divisor {
    by: i32,
    /// The reciprocal, scaled to fill a lane and rounded up.
    times: Constant,
    shift: usize,
}

impl Divisor {
    /// `None` unless it is 2 or more.
    pub fn new(by: i32) -> Option<Self> {
        let divisor = u64::try_from(by).ok().filter(|it| *it > 1)?;
        let shift = divisor.next_power_of_two().ilog2() - 1;
        let times = |bits: u32| (1_u64 << (bits + shift)).div_ceil(divisor);
        let times = Constant {
            wide: times(32) as i32,
            narrow: times(16) as i16,
        };
        let shift = shift as usize;
        Some(Self { by, times, shift })
    }

    /// Rounds down. The complement of a negative number divides to the complement of its quotient.
    #[inline(always)]
    fn quotient<L: Lane>(self, value: L) -> L {
        let sign = value >> (L::BITS - 1);
        ((value ^ sign).high_product(L::of(self.times)) >> (self.shift % L::BITS)) ^ sign
    }

    #[inline(always)]
    pub fn divide<L: Lane>(self, out: &mut [L], from: &[L], gives_remainder: bool) {
        let lanes = out.iter_mut().zip(from);
        if gives_remainder {
            for (out, value) in lanes {
                let multiple = self.quotient(*value).get().wrapping_mul(self.by);
                *out = L::wrap(value.get().wrapping_sub(multiple));
            }
        } else {
            for (out, value) in lanes {
                *out = self.quotient(*value);
            }
        }
    }
}

/// Negative where the sum or the difference overflows.
#[inline(always)]
fn overflow_signs<S: Simd, L: Lane>(
    simd: S,
    subtracts: bool,
    a: L::Vector<S>,
    b: L::Vector<S>,
) -> L::Vector<S> {
    // Taking b away overflows just where adding its complement and a carry does.
    let flip = L::wrap(-i32::from(subtracts)).splat(simd);
    let result = a + (b ^ flip) - flip;
    (a ^ result) & (b ^ flip ^ result)
}

/// Whether the sum or the difference overflows in any masked lane.
#[inline(always)]
pub(super) fn overflows<S: Simd, L: Lane>(
    simd: S,
    subtracts: bool,
    [a, b, mask]: [&[L]; 3],
) -> bool {
    let zero = L::ZERO.splat(simd);
    let mut signs = zero;
    read_lanes!(simd, a, b, mask => signs |= overflow_signs::<S, L>(simd, subtracts, a, b) & (zero - mask));
    signs.simd_lt(zero).any_true()
}

/// The greatest distance from 0 in any masked lane. None of them may hold the least number.
#[inline(always)]
pub(super) fn magnitude<S: Simd, L: Lane>(simd: S, values: &[L], mask: &[L]) -> i64 {
    let mut most = L::ZERO.splat(simd);
    read_lanes!(simd, values, mask => most = most.max((values * mask).abs()));
    most.reduce_max().get().into()
}
