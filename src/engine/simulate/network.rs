//! Sorts a list in every lane at once, by a fixed series of pairs to compare and swap.
//!
//! The pairs are Batcher's merge exchange, which has about `n (log n)² / 4` of them: 19 for 8 items, and 1,000 for
//! 80. It runs on a few lanes at a time, copied side by side so that the whole list stays in the cache.

use super::columns::{Columns, LANE_GROUP, Slot};

/// One item's value in a group of lanes.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Row(pub [i32; LANE_GROUP]);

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
    pub fn run(&self, rows: &mut [Row]) {
        for [low, high] in &self.0 {
            let (mut a, mut b) = (rows[*low as usize].0, rows[*high as usize].0);
            for lane in 0..LANE_GROUP {
                (a[lane], b[lane]) = (a[lane].min(b[lane]), a[lane].max(b[lane]));
            }
            (rows[*low as usize].0, rows[*high as usize].0) = (a, b);
        }
    }
}

impl Row {
    pub const ZERO: Self = Self([0; LANE_GROUP]);

    /// The group of lanes that starts at `first`.
    #[inline(always)]
    pub fn load(columns: &Columns, slot: Slot, first: usize) -> Self {
        let mut row = Self::ZERO;
        (row.0).copy_from_slice(&columns.slots[slot][first..][..LANE_GROUP]);
        row
    }

    #[inline(always)]
    pub fn store(self, columns: &mut Columns, slot: Slot, first: usize) {
        columns.slots[slot][first..][..LANE_GROUP].copy_from_slice(&self.0);
    }
}
