//! The machine's memory: a column of values for each slot, and spare ones to work in.

use std::ops::{Deref, DerefMut};

use fearless_simd::Level;

use super::lane::{LANE_GROUP, Lane};
use super::lane_list::LaneList;

/// The number of a column.
pub(super) type Slot = usize;

pub(super) fn padded(lanes: usize) -> usize {
    lanes.next_multiple_of(LANE_GROUP)
}

/// Values that start on a cache line. The default is empty, and stands in for one that is taken out.
#[derive(Default)]
pub(super) struct Column<L> {
    cells: Box<[L]>,
    start: usize,
}

impl<L: Lane> Column<L> {
    pub fn new(lanes: usize) -> Self {
        const LINE: usize = 64;
        let cells = vec![L::ZERO; lanes + LINE / size_of::<L>()].into_boxed_slice();
        Self {
            start: cells.as_ptr().addr().wrapping_neg() % LINE / size_of::<L>(),
            cells,
        }
    }

    #[inline(always)]
    pub fn tile_mut(&mut self, first: usize, width: usize) -> &mut [L] {
        &mut self.cells[self.start + first..][..width]
    }
}

impl<L> Deref for Column<L> {
    type Target = [L];

    #[inline(always)]
    fn deref(&self) -> &[L] {
        &self.cells[self.start..]
    }
}

impl<L> DerefMut for Column<L> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [L] {
        &mut self.cells[self.start..]
    }
}

pub(super) struct Columns<L> {
    /// The vector unit that works on them.
    pub level: Level,
    pub slots: Vec<Column<L>>,
    spares: Vec<Column<L>>,
    spare_lists: Vec<LaneList>,
    /// Room for what a draw works on, which a narrow lane could not hold.
    pub codes: Vec<i32>,
    capacity: usize,
    /// The lanes in use. It falls while a region runs on some of them alone.
    pub lanes: usize,
    /// Where they start. It is 0 except in a tile.
    pub first: usize,
}

impl<L: Lane> Columns<L> {
    pub fn new(level: Level, slots: usize, capacity: usize) -> Self {
        let slots = (0..slots).map(|_| Column::new(capacity)).collect();
        Self {
            level,
            slots,
            spares: Vec::new(),
            spare_lists: Vec::new(),
            codes: Vec::new(),
            capacity,
            lanes: capacity,
            first: 0,
        }
    }

    /// The lanes that loops run over.
    #[inline(always)]
    pub fn width(&self) -> usize {
        (self.lanes + LANE_GROUP - 1) & !(LANE_GROUP - 1)
    }

    #[inline(always)]
    pub fn get(&self, slot: Slot) -> &[L] {
        let Column { cells, start } = &self.slots[slot];
        &cells[start + self.first..][..self.width()]
    }

    /// Takes a column out to write to, which lets the others be read meanwhile.
    #[inline(always)]
    pub fn take(&mut self, slot: Slot) -> Column<L> {
        std::mem::take(&mut self.slots[slot])
    }

    /// Puts a column in a slot, and keeps the one that was there as a spare.
    pub fn replace(&mut self, slot: Slot, column: Column<L>) {
        let old = std::mem::replace(&mut self.slots[slot], column);
        self.release(old);
    }

    pub fn spare(&mut self) -> Column<L> {
        self.spares
            .pop()
            .unwrap_or_else(|| Column::new(self.capacity))
    }

    pub fn release(&mut self, column: Column<L>) {
        self.spares.push(column);
    }

    pub fn spare_list(&mut self) -> LaneList {
        (self.spare_lists.pop()).unwrap_or_else(|| LaneList::new(self.level))
    }

    /// A spare list, of the lanes in a mask.
    pub fn masked_lanes(&mut self, mask: Slot) -> LaneList {
        let mut lanes = self.spare_list();
        lanes.fill(self.get(mask));
        lanes
    }

    /// A spare column, which starts with the listed lanes of a slot.
    pub fn pack(&mut self, lanes: &LaneList, slot: Slot) -> Column<L> {
        let mut packed = self.spare();
        lanes.gather(&self.slots[slot], &mut packed);
        packed
    }

    pub fn release_list(&mut self, list: LaneList) {
        self.spare_lists.push(list);
    }
}
