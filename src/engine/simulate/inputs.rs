//! What a step reads: a column, a constant, or a test that it makes on the spot.

use fearless_simd::prelude::*;
use smallvec::SmallVec;

use super::columns::Slot;
use super::fusion::MOST_TESTS;
use super::lane::{Constant, Lane, Mask};

const ONE: Constant = Constant::saturating(1);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Input {
    Column(Slot),
    Constant(Constant),
}

/// Whether a column's value is in a stretch of numbers, which may wrap round. Any comparison with a
/// constant is one, so the step that needs it can make it on the spot.
#[derive(Clone, Copy)]
pub(super) struct Test {
    pub slot: Slot,
    /// Moves the stretch down to start at the least number, where it ends at `last`.
    bias: Constant,
    last: Constant,
}

/// A `Test` made ready for a loop.
#[derive(Clone, Copy)]
pub(super) struct VectorTest<S: Simd, L: Lane> {
    bias: L::Vector<S>,
    last: L::Vector<S>,
}

impl Test {
    /// From `low` up to `high`. It must leave out at least one number.
    fn new(slot: Slot, low: Constant, high: Constant) -> Self {
        let bias = Constant::LEAST.wrapping_sub(low);
        let last = high.wrapping_add(bias);
        Self { slot, bias, last }
    }

    pub fn equals(slot: Slot, value: Constant) -> Self {
        Self::new(slot, value, value)
    }

    pub fn below(slot: Slot, bound: Constant) -> Self {
        Self::new(slot, Constant::LEAST, bound.wrapping_sub(ONE))
    }

    pub fn above(slot: Slot, bound: Constant) -> Self {
        Self::new(slot, bound.wrapping_add(ONE), Constant::GREATEST)
    }

    pub fn truth(slot: Slot) -> Self {
        Self::equals(slot, Constant::saturating(0)).not()
    }

    pub fn not(self) -> Self {
        let low = self.last.wrapping_sub(self.bias).wrapping_add(ONE);
        Self::new(self.slot, low, Constant::GREATEST.wrapping_sub(self.bias))
    }

    pub fn passes<L: Lane>(self, value: L) -> bool {
        L::wrap(value.get().wrapping_add(L::of(self.bias).get())) <= L::of(self.last)
    }

    #[inline(always)]
    pub fn splat<S: Simd, L: Lane>(self, simd: S) -> VectorTest<S, L> {
        VectorTest {
            bias: L::of(self.bias).splat(simd),
            last: L::of(self.last).splat(simd),
        }
    }
}

impl<S: Simd, L: Lane> VectorTest<S, L> {
    /// Not `passes`, because CPUs have an instruction for "greater" and none for its opposite.
    #[inline(always)]
    pub fn fails(self, values: L::Vector<S>) -> Mask<S, L> {
        (values + self.bias).simd_gt(self.last)
    }
}

/// Up to `MOST_TESTS`, and never none.
pub(super) type Tests = SmallVec<[Test; MOST_TESTS]>;
