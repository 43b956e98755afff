//! Sorts a list in every lane at once, by a fixed series of pairs to compare and swap.
//!
//! The pairs are Batcher's merge exchange, which has about `n (log n)² / 4` of them: 19 for 8 items, and 1,000 for
//! 80. It runs on a few lanes at a time, copied side by side so that the whole list stays in the cache.

use super::columns::{Columns, Slot};
use super::lane::{LANE_GROUP, Lane};

/// One item's value in a group of lanes.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Row<L>(pub [L; LANE_GROUP]);

/// The lower place of each pair comes first, and takes the lower value.
pub(super) struct Network(Vec<[u32; 2]>);

impl Network {
    /// Without the pairs that cannot affect these places.
    pub fn new(len: usize, places: impl Iterator<Item = usize>) -> Self {
        let top = len.next_power_of_two() / 2;
        let halving =
            || std::iter::successors(Some(top), |it| Some(it / 2)).take_while(|it| *it > 0);
        let mut pairs = Vec::new();
        for bit in halving() {
            let merges = halving().take_while(|span| *span > bit);
            let merges = merges.map(|span| (span - bit, bit));
            for (distance, wanted) in [(bit, 0)].into_iter().chain(merges) {
                let lows = (0..len - distance).filter(|low| low & bit == wanted);
                pairs.extend(lows.map(|low| [low as u32, (low + distance) as u32]));
            }
        }
        let mut matters = vec![false; len];
        places.for_each(|place| matters[place] = true);
        pairs.reverse();
        pairs.retain(|pair| {
            let [low, high] = pair.map(|place| place as usize);
            let stays = matters[low] || matters[high];
            (matters[low], matters[high]) = (stays, stays);
            stays
        });
        pairs.reverse();
        Self(pairs)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn run<L: Lane>(&self, rows: &mut [Row<L>]) {
        for [low, high] in &self.0 {
            let (a, b) = (rows[*low as usize], rows[*high as usize]);
            (rows[*low as usize], rows[*high as usize]) = (a.with(&b, L::min), a.with(&b, L::max));
        }
    }
}

impl<L: Lane> Row<L> {
    pub fn splat(value: L) -> Self {
        Self([value; LANE_GROUP])
    }

    #[inline(always)]
    pub fn with(mut self, other: &Self, apply: impl Fn(L, L) -> L) -> Self {
        for lane in 0..LANE_GROUP {
            self.0[lane] = apply(self.0[lane], other.0[lane]);
        }
        self
    }

    /// The group of lanes that starts at `first`.
    #[inline(always)]
    pub fn load<From: Lane>(columns: &Columns<From>, slot: Slot, first: usize) -> Self {
        let (mut row, values) = (Self::splat(L::ZERO), &columns.slots[slot][first..]);
        for (own, value) in row.0.iter_mut().zip(&values[..LANE_GROUP]) {
            *own = L::wrap(value.get());
        }
        row
    }

    #[inline(always)]
    pub fn store<Into: Lane>(self, columns: &mut Columns<Into>, slot: Slot, first: usize) {
        for (value, own) in columns.slots[slot][first..][..LANE_GROUP]
            .iter_mut()
            .zip(self.0)
        {
            *value = Into::wrap(own.get());
        }
    }
}
