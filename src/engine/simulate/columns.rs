//! The machine's memory: a column of values for each slot, and spare ones to work in.

use std::ops::{Deref, DerefMut};

/// The number of a column.
pub(super) type Slot = usize;

pub(super) const MOST_LANES: usize = 2048;
/// Loops run over a multiple of this many lanes, so that they need no scalar remainder.
pub(super) const LANE_GROUP: usize = 32;

pub(super) fn padded(lanes: usize) -> usize {
    lanes.next_multiple_of(LANE_GROUP)
}

/// Values that start on a cache line. The default is empty, and stands in for one that is taken out.
#[derive(Default)]
pub(super) struct Column {
    cells: Box<[i32]>,
    start: usize,
}

impl Column {
    pub fn new(lanes: usize) -> Self {
        const LINE: usize = 64;
        let cells = vec![0; lanes + LINE / size_of::<i32>()].into_boxed_slice();
        Self {
            start: cells.as_ptr().addr().wrapping_neg() % LINE / size_of::<i32>(),
            cells,
        }
    }

    #[inline(always)]
    pub fn tile_mut(&mut self, first: usize, width: usize) -> &mut [i32] {
        &mut self.cells[self.start + first..][..width]
    }
}

impl Deref for Column {
    type Target = [i32];

    #[inline(always)]
    fn deref(&self) -> &[i32] {
        &self.cells[self.start..]
    }
}

impl DerefMut for Column {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [i32] {
        &mut self.cells[self.start..]
    }
}

pub(super) struct Columns {
    pub slots: Vec<Column>,
    spares: Vec<Column>,
    spare_lists: Vec<Lanes>,
    capacity: usize,
    /// The lanes in use. It falls while a region runs on some of them alone.
    pub lanes: usize,
    /// Where they start. It is 0 except in a tile.
    pub first: usize,
}

impl Columns {
    pub fn new(slots: usize, capacity: usize) -> Self {
        let slots = (0..slots).map(|_| Column::new(capacity)).collect();
        Self {
            slots,
            spares: Vec::new(),
            spare_lists: Vec::new(),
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
    pub fn get(&self, slot: Slot) -> &[i32] {
        let Column { cells, start } = &self.slots[slot];
        &cells[start + self.first..][..self.width()]
    }

    /// Takes a column out to write to, which lets the others be read meanwhile.
    #[inline(always)]
    pub fn take(&mut self, slot: Slot) -> Column {
        std::mem::take(&mut self.slots[slot])
    }

    /// Puts a column in a slot, and keeps the one that was there as a spare.
    pub fn replace(&mut self, slot: Slot, column: Column) {
        let old = std::mem::replace(&mut self.slots[slot], column);
        self.release(old);
    }

    pub fn spare(&mut self) -> Column {
        self.spares
            .pop()
            .unwrap_or_else(|| Column::new(self.capacity))
    }

    pub fn release(&mut self, column: Column) {
        self.spares.push(column);
    }

    pub fn spare_list(&mut self) -> Lanes {
        self.spare_lists.pop().unwrap_or_else(|| Lanes {
            lanes: Box::new([0; MOST_LANES + 8]),
            len: 0,
        })
    }

    pub fn release_list(&mut self, list: Lanes) {
        self.spare_lists.push(list);
    }
}

/// A list of lanes, in order. It is filled and thinned without a branch, as no guess about dice is good.
pub(super) struct Lanes {
    /// With room past the end, as eight are written at a time.
    lanes: Box<[u16; MOST_LANES + 8]>,
    len: usize,
}

/// For each byte, the positions of its set bits.
static SET_BITS: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut place = 0;
    while place < 256 * 8 {
        let (byte, bit) = (place / 8, place % 8);
        table[byte][(byte & ((1_usize << bit) - 1)).count_ones() as usize] = bit as u16;
        place += 1;
    }
    table
};

impl Lanes {
    /// Lists the lanes whose value is not 0.
    #[inline(always)]
    pub fn fill(&mut self, values: &[i32]) {
        let mut len = 0;
        for (group, values) in values.as_chunks::<LANE_GROUP>().0.iter().enumerate() {
            let mut bits = 0_u32;
            for (lane, value) in values.iter().enumerate() {
                bits |= u32::from(*value != 0) << lane;
            }
            for (eighth, byte) in bits.to_le_bytes().into_iter().enumerate() {
                let first = (group * LANE_GROUP + eighth * 8) as u16;
                let into = &mut self.lanes[len % MOST_LANES..][..8];
                for (into, lane) in into.iter_mut().zip(SET_BITS[usize::from(byte)]) {
                    *into = first + lane;
                }
                len += byte.count_ones() as usize;
            }
        }
        self.len = len;
    }

    /// `keep` gets each lane with its position in the list.
    #[inline(always)]
    pub fn retain(&mut self, mut keep: impl FnMut(usize, usize) -> bool) {
        let mut len = 0;
        for position in 0..self.len.min(MOST_LANES) {
            let lane = self.lanes[position];
            self.lanes[len % MOST_LANES] = lane;
            len += usize::from(keep(lane.into(), position));
        }
        self.len = len;
    }

    pub fn truncate(&mut self, most: usize) {
        self.len = self.len.min(most);
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.lanes[..self.len].iter().map(|lane| usize::from(*lane))
    }

    pub fn gather(&self, from: &[i32], into: &mut [i32]) {
        match from.first_chunk::<MOST_LANES>() {
            // A whole column needs no bounds check.
            Some(from) => self
                .iter()
                .zip(into)
                .for_each(|(lane, into)| *into = from[lane % MOST_LANES]),
            None => self
                .iter()
                .zip(into)
                .for_each(|(lane, into)| *into = from[lane]),
        }
    }

    pub fn scatter(&self, from: &[i32], into: &mut [i32]) {
        match into.first_chunk_mut::<MOST_LANES>() {
            Some(into) => self
                .iter()
                .zip(from)
                .for_each(|(lane, value)| into[lane % MOST_LANES] = *value),
            None => self
                .iter()
                .zip(from)
                .for_each(|(lane, value)| into[lane] = *value),
        }
    }
}
