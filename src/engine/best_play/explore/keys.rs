//! A set of rows of numbers, all of one width, each with a number of its own.
//!
//! Situations often fill much of a box, as two life totals do. They are then found in a grid, where neighbours are
//! near in memory too. Otherwise they are hashed.

use crate::program::Range;

const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

/// A grid may have this many places for each key, and this many more.
const GRID_ROOM: (u64, u64) = (24, 1_024);

const EMPTY: u32 = u32::MAX;

pub(in crate::engine::best_play) struct Keys {
    width: usize,
    /// Each key and then its number, in the order added.
    cells: Vec<i32>,
    len: usize,
    /// For each column, the values seen.
    seen: Vec<Range>,
    /// For each column, the least value in the grid and how many it has room for.
    axes: Vec<(i32, u32)>,
    /// The number at each place. Empty while the keys are hashed.
    grid: Vec<u32>,
    /// Open addressing: the top half of a hash, over a row + 1. It is 0 where empty.
    slots: Vec<u64>,
}

impl Keys {
    pub fn new(width: usize) -> Self {
        Self {
            width,
            cells: Vec::new(),
            len: 0,
            seen: Vec::new(),
            axes: Vec::new(),
            grid: Vec::new(),
            slots: vec![0; 8],
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bytes(&self) -> usize {
        4 * (self.cells.len() + self.grid.len()) + 8 * self.slots.len()
    }

    #[inline]
    pub fn key(&self, row: usize) -> &[i32] {
        &self.cells[row * (self.width + 1)..][..self.width]
    }

    /// The number that the key has, which is `number` if it is new.
    #[inline(always)]
    pub fn insert(&mut self, key: &[i32], number: u32) -> u32 {
        if self.grid.is_empty() {
            return self.insert_hashed(key, number);
        }
        let place = self.place(key);
        if let Some(known) = place.map(|it| self.grid[it]).filter(|it| *it != EMPTY) {
            return known;
        }
        self.add(key, number);
        match place {
            Some(place) => self.grid[place] = number,
            None => self.index(),
        }
        number
    }

    #[inline(always)]
    fn place(&self, key: &[i32]) -> Option<usize> {
        let (mut place, mut is_inside) = (0_usize, true);
        for (value, (low, count)) in key.iter().zip(&self.axes) {
            let step = value.wrapping_sub(*low) as u32;
            is_inside &= step < *count;
            place = (place.wrapping_mul(*count as usize)).wrapping_add(step as usize);
        }
        is_inside.then_some(place)
    }

    #[inline]
    fn add(&mut self, key: &[i32], number: u32) {
        if self.len == 0 {
            self.seen = key.iter().copied().map(Range::exactly).collect();
        }
        for (seen, value) in self.seen.iter_mut().zip(key) {
            *seen = seen.join(Range::exactly(*value));
            self.cells.push(*value);
        }
        self.cells.push(number as i32);
        self.len += 1;
    }

    fn insert_hashed(&mut self, key: &[i32], number: u32) -> u32 {
        let hash = hash(key);
        let mut at = self.home(hash);
        while self.slots[at] != 0 {
            if self.slots[at] >> 32 << 32 == hash {
                let row = &self.cells[(self.slots[at] as u32 as usize - 1) * (self.width + 1)..];
                if key.iter().zip(row).all(|(a, b)| a == b) {
                    return row[self.width] as u32;
                }
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
        self.add(key, number);
        self.slots[at] = hash | self.len as u64;
        if 8 * self.len > 5 * self.slots.len() {
            self.index();
        }
        number
    }

    #[inline]
    fn home(&self, hash: u64) -> usize {
        (hash >> (64 - self.slots.len().trailing_zeros())) as usize
    }

    /// Makes a larger grid, or if that would be too empty, a larger table of hashes.
    #[cold]
    fn index(&mut self) {
        // A side that has been outgrown gets room to grow by a half again.
        let side = |(column, seen): (usize, &Range)| {
            let old = self.axes.get(column).copied().unwrap_or((seen.low, 1));
            let (low, high) = (i64::from(old.0), i64::from(old.0) + i64::from(old.1) - 1);
            let (more, seen) = (seen.count() as i64 / 2, seen.wide());
            Range::cut((
                if seen.0 < low { seen.0 - more } else { low },
                if seen.1 > high { seen.1 + more } else { high },
            ))
        };
        let sides: Vec<Range> = self.seen.iter().enumerate().map(side).collect();
        let places = sides
            .iter()
            .map(|it| it.count())
            .fold(1, u64::saturating_mul);
        (self.grid, self.slots) = (Vec::new(), Vec::new());
        if places <= GRID_ROOM.0 * self.len as u64 + GRID_ROOM.1 {
            self.axes = sides.iter().map(|it| (it.low, it.count() as u32)).collect();
            self.grid = vec![EMPTY; places as usize];
            for row in self.cells.chunks(self.width + 1) {
                let place = self.place(row).expect("the grid holds all that was seen");
                self.grid[place] = row[self.width] as u32;
            }
            return;
        }
        self.slots = vec![0; (2 * self.len).next_power_of_two()];
        for row in 0..self.len {
            let hash = hash(self.key(row));
            let mut at = self.home(hash);
            while self.slots[at] != 0 {
                at = (at + 1) & (self.slots.len() - 1);
            }
            self.slots[at] = hash | (row as u64 + 1);
        }
    }
}

/// In the top half of the word.
#[inline]
fn hash(key: &[i32]) -> u64 {
    let mix = |hash: u64, cell: &i32| {
        (hash.rotate_left(23) ^ u64::from(*cell as u32)).wrapping_mul(MIXER)
    };
    key.iter().fold(MIXER, mix) >> 32 << 32
}
