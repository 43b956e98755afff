//! What a lane holds: an `i16` where the values allow it, which puts twice as many in a vector, or else an `i32`.

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16, u8x64};

use crate::program::Range;

/// Loops run over a multiple of this many lanes, so that they need no scalar remainder.
pub(super) const LANE_GROUP: usize = 32;

/// The values that a narrow lane holds as they are. The sum of any two still fits in it.
pub(super) const SMALL: Range = Range {
    low: -(i16::MAX as i32 / 2),
    high: i16::MAX as i32 / 2,
};

pub(super) trait Lane: SimdIntElement + Into<i32> + 'static {
    type Vector<S: Simd>: SimdInt<S, Element = Self, ByteVector = u8x64<S>>;
    /// The lanes of one vector, in memory.
    type Group: AsRef<[Self]> + AsMut<[Self]>;
    const IS_NARROW: bool;
    const ZERO: Self;
    const ONE: Self;
    const LEAST: Self;

    /// Keeps the low bits.
    fn wrap(value: i32) -> Self;
    fn of(constant: Constant) -> Self;
    /// The high half of the product, with both taken as unsigned.
    fn high_product(self, other: Self) -> Self;
    fn groups(lanes: &[Self]) -> &[Self::Group];
    fn groups_mut(lanes: &mut [Self]) -> &mut [Self::Group];

    #[inline(always)]
    fn get(self) -> i32 {
        self.into()
    }

    /// A negative value gives one that is past the end of any slice.
    #[inline(always)]
    fn index(self) -> usize {
        self.get() as usize
    }

    #[inline(always)]
    fn load<S: Simd>(simd: S, group: &Self::Group) -> Self::Vector<S> {
        Self::Vector::from_slice(simd, group.as_ref())
    }

    #[inline(always)]
    fn splat<S: Simd>(self, simd: S) -> Self::Vector<S> {
        Self::Vector::splat(simd, self)
    }
}

/// A truth for each lane of a vector.
pub(super) type Mask<S, L> = <<L as Lane>::Vector<S> as SimdBase<S>>::Mask;

macro_rules! lane {
    ($lane:ident, $unsigned:ident, $double:ident, $vector:ident, $field:ident) => {
        impl Lane for $lane {
            type Vector<S: Simd> = $vector<S>;
            type Group = [Self; 64 / size_of::<Self>()];
            const IS_NARROW: bool = size_of::<Self>() == 2;
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const LEAST: Self = Self::MIN;

            #[inline(always)]
            fn wrap(value: i32) -> Self {
                value as Self
            }

            #[inline(always)]
            fn of(constant: Constant) -> Self {
                constant.$field
            }

            #[inline(always)]
            fn high_product(self, other: Self) -> Self {
                let product = $double::from(self as $unsigned) * $double::from(other as $unsigned);
                (product >> $unsigned::BITS) as Self
            }

            #[inline(always)]
            fn groups(lanes: &[Self]) -> &[Self::Group] {
                lanes.as_chunks().0
            }

            #[inline(always)]
            fn groups_mut(lanes: &mut [Self]) -> &mut [Self::Group] {
                lanes.as_chunks_mut().0
            }
        }
    };
}

lane!(i16, u16, u32, i16x32, narrow);
lane!(i32, u32, u64, i32x16, wide);

/// A number in a plan, as each kind of lane holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Constant {
    pub wide: i32,
    pub narrow: i16,
}

impl Constant {
    pub const LEAST: Self = Self::saturating(i32::MIN);
    pub const GREATEST: Self = Self::saturating(i32::MAX);

    /// Good for a small number, and for one that is only compared with small ones.
    pub const fn saturating(wide: i32) -> Self {
        let narrow = match wide {
            ..-32_768 => i16::MIN,
            32_768.. => i16::MAX,
            _ => wide as i16,
        };
        Self { wide, narrow }
    }

    pub fn wrapping_add(self, other: Self) -> Self {
        Self {
            wide: self.wide.wrapping_add(other.wide),
            narrow: self.narrow.wrapping_add(other.narrow),
        }
    }

    pub fn wrapping_sub(self, other: Self) -> Self {
        Self {
            wide: self.wide.wrapping_sub(other.wide),
            narrow: self.narrow.wrapping_sub(other.narrow),
        }
    }
}

// These two paste their last part into a loop, because a closure might be compiled for the plainest CPU.
// Before it come slices of lanes, of the type that the caller names `L`. In it, each name is one vector of its slice.

/// Sets the first slice to a value. The others must be no shorter.
macro_rules! set_lanes {
    ($simd:expr, $out:ident $(, $input:ident)* => $value:expr) => {{
        let groups = L::groups_mut(&mut $out[..]);
        $(let $input = &L::groups(&$input[..])[..groups.len()];)*
        #[allow(clippy::needless_range_loop, reason = "it indexes every slice")]
        for at in 0..groups.len() {
            $(let $input = L::load($simd, &$input[at]);)*
            #[allow(unused_variables, reason = "most steps ignore the old value")]
            let $out = L::load($simd, &groups[at]);
            let value: L::Vector<_> = $value;
            value.store_slice(groups[at].as_mut());
        }
    }};
}

/// Goes through the first slice. The others must be no shorter.
macro_rules! read_lanes {
    ($simd:expr, $first:ident $(, $input:ident)* => $each:expr) => {{
        let groups = L::groups(&$first[..]);
        $(let $input = &L::groups(&$input[..])[..groups.len()];)*
        #[allow(clippy::needless_range_loop, reason = "it indexes every slice")]
        for at in 0..groups.len() {
            let $first = L::load($simd, &groups[at]);
            $(let $input = L::load($simd, &$input[at]);)*
            $each;
        }
    }};
}

pub(super) use {read_lanes, set_lanes};
