//! Reads a table of constants at a different place in each lane.
//!
//! Fetching from memory lane by lane is slow, but a vector can pick among 16 bytes in one instruction. So a short table
//! is kept as its least value and a byte for what each has over that, 16 to a *page*. Values that lie further apart
//! have a second *plane* of pages for their next byte.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};

use super::lane::{Constant, Lane, set_lanes};
use crate::program::Range;

const PAGE: usize = 16;
/// With more in all its planes, fetching is quicker.
const MOST_PAGES: usize = 16;

pub(super) struct LookupTable {
    first: Constant,
    last: Constant,
    values: Arc<[i32]>,
    least: i32,
    /// From the lowest byte up. There are none if the table is too long.
    planes: Vec<Vec<[u8; PAGE]>>,
}

impl LookupTable {
    pub fn new(first: i32, values: Arc<[i32]>) -> Self {
        let range = Range::around(&values);
        let bytes = range.high.abs_diff(range.low).max(1).ilog2() as usize / 8 + 1;
        let page = |values: &[i32], byte: usize| {
            let over = |value: &i32| value.abs_diff(range.low).to_le_bytes()[byte];
            std::array::from_fn(|place| values.get(place).map_or(0, over))
        };
        let planes = (0..bytes).filter(|_| bytes * values.len().div_ceil(PAGE) <= MOST_PAGES);
        let planes = planes.map(|byte| values.chunks(PAGE).map(|it| page(it, byte)).collect());
        Self {
            first: Constant::saturating(first),
            last: Constant::saturating(first.saturating_add(values.len() as i32 - 1)),
            least: range.low,
            planes: planes.collect(),
            values,
        }
    }

    /// For one lane, in simple operations.
    pub fn cost(&self) -> usize {
        match self.planes.iter().map(Vec::len).sum() {
            0 => 20,
            pages => 1 + pages,
        }
    }

    /// An index past either end takes that end.
    #[inline(always)]
    pub fn read<S: Simd, L: Lane>(&self, simd: S, out: &mut [L], index: &[L]) {
        let (first, last) = (L::of(self.first).splat(simd), L::of(self.last).splat(simd));
        let least = L::wrap(self.least).splat(simd);
        match &self.planes[..] {
            [] => {
                set_lanes!(simd, out, index => index.max(first).min(last) - first);
                let values = &self.values[..];
                for place in out {
                    *place = L::wrap(values[place.get() as usize]);
                }
            }
            [pages] if pages.len() == 1 => {
                let page = u8x64::block_splat(u8x16::load_array(simd, pages[0]));
                set_lanes!(simd, out, index => {
                    let place = index.max(first).min(last) - first;
                    (page.swizzle_dyn_within_blocks(place.to_bytes()).bitcast::<L::Vector<S>>() & L::wrap(0xff)) + least
                });
            }
            planes => set_lanes!(simd, out, index => {
                let place = index.max(first).min(last) - first;
                let in_page = (place & L::wrap(PAGE as i32 - 1)).to_bytes();
                let mut over = L::ZERO.splat(simd);
                for pages in planes.iter().rev() {
                    let (mut byte, mut rest) = (over, place);
                    for page in pages {
                        let page = u8x64::block_splat(u8x16::load_array(simd, *page));
                        let found = page.swizzle_dyn_within_blocks(in_page).bitcast();
                        byte = rest.simd_lt(L::ZERO).select(byte, found);
                        rest -= L::wrap(PAGE as i32);
                    }
                    over = (over << 8) | (byte & L::wrap(0xff));
                }
                over + least
            }),
        }
    }
}
