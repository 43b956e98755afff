//! A list of some of a batch's lanes, and moving their values together and back.

use fearless_simd::Level;
use fearless_simd::prelude::*;

use super::compress::{compress, expand};
use super::lane::{LANE_GROUP, Lane};
use crate::engine::vectors::vectorised;

pub(super) const MOST_LANES: usize = 4096;

/// With fewer listed in each group of lanes, it is quicker to move them one by one.
const FEWEST_COMPRESSED: usize = 4;

static NUMBERS: [i16; MOST_LANES] = {
    let (mut numbers, mut lane) = ([0; MOST_LANES], 0);
    while lane < MOST_LANES {
        numbers[lane] = lane as i16;
        lane += 1;
    }
    numbers
};

/// The lanes are in order. It is filled and thinned without a branch, as no guess about dice is good.
pub(super) struct LaneList {
    level: Level,
    lanes: Box<[i16; MOST_LANES]>,
    len: usize,
    /// The same lanes as bits, a group to a word. It is emptied when the list is thinned.
    bits: Vec<u32>,
}

impl LaneList {
    pub fn new(level: Level) -> Self {
        Self {
            level,
            lanes: Box::new([0; MOST_LANES]),
            len: 0,
            bits: Vec::new(),
        }
    }

    /// Lists the lanes whose value is not 0.
    pub fn fill<L: Lane>(&mut self, values: &[L]) {
        self.bits.resize(values.len() / LANE_GROUP, 0);
        vectorised!(self.level, simd => self.fill_with(simd, values));
    }

    #[inline(always)]
    fn fill_with<S: Simd, L: Lane>(&mut self, simd: S, values: &[L]) {
        let mut len = 0;
        for (bits, group) in self.bits.iter_mut().zip(values.as_chunks::<LANE_GROUP>().0) {
            let mut zeros = 0;
            for vector in L::groups(group).iter().rev() {
                let own = L::load(simd, vector).simd_eq(L::ZERO).to_bitmask();
                zeros = zeros << L::Vector::<S>::LEN | own;
            }
            *bits = !(zeros as u32);
            len += bits.count_ones() as usize;
        }
        self.len = len;
        compress(simd, &self.bits, &NUMBERS, &mut self.lanes[..]);
    }

    /// Lists the lanes that a freshly filled list lacks.
    pub fn fill_with_rest(&mut self, other: &Self) {
        self.bits.clear();
        self.bits.extend(other.bits.iter().map(|bits| !bits));
        self.len = self.bits.len() * LANE_GROUP - other.len;
        vectorised!(self.level, simd => compress(simd, &self.bits, &NUMBERS, &mut self.lanes[..]));
    }

    /// `keep` gets each lane with its position in the list.
    #[inline(always)]
    pub fn retain(&mut self, mut keep: impl FnMut(usize, usize) -> bool) {
        let mut len = 0;
        for position in 0..self.len.min(MOST_LANES) {
            let lane = self.lanes[position];
            self.lanes[len % MOST_LANES] = lane;
            len += usize::from(keep(lane as u16 as usize, position));
        }
        self.len = len;
        self.bits.clear();
    }

    pub fn truncate(&mut self, most: usize) {
        if most < self.len {
            self.len = most;
            self.bits.clear();
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.lanes[..self.len]
            .iter()
            .map(|lane| *lane as u16 as usize)
    }

    fn is_dense(&self) -> bool {
        !self.bits.is_empty() && self.len >= FEWEST_COMPRESSED * self.bits.len()
    }

    /// Both are whole columns. What follows the values in `into` is rubbish.
    pub fn gather<L: Lane>(&self, from: &[L], into: &mut [L]) {
        if !self.is_dense() {
            return (self.iter().zip(into)).for_each(|(lane, into)| *into = from[lane]);
        }
        vectorised!(self.level, simd => compress(simd, &self.bits, from, into));
    }

    pub fn scatter<L: Lane>(&self, from: &[L], into: &mut [L]) {
        if !self.is_dense() {
            return (self.iter().zip(from)).for_each(|(lane, value)| into[lane] = *value);
        }
        vectorised!(self.level, simd => expand(simd, &self.bits, from, into));
    }
}
