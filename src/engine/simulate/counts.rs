//! How often a measure took each value.

use rustc_hash::FxHashMap;

use super::lane::Lane;
use crate::program::Range;

/// The widest spread of values that is counted in an array, and value by value.
const MOST_DENSE: i64 = 1 << 16;
const MOST_COMPARED: u32 = 40;
const COMPARED_AT_ONCE: usize = 2048;
/// Bounds this narrow are not worth narrowing by a look at the values.
const MOST_TAKEN_ON_TRUST: u64 = 8;

#[derive(Clone, Default)]
pub(super) struct Counts {
    /// The counts of the values from `first` up.
    first: i32,
    dense: Vec<u64>,
    /// The values that the array could not stretch to.
    sparse: FxHashMap<i32, u64>,
}

impl Counts {
    /// Stretches the array over these values, if it can.
    fn cover(&mut self, low: i32, high: i32) -> bool {
        if self.dense.is_empty() {
            self.first = low;
        }
        let first = self.first.min(low);
        let len = (i64::from(high) + 1).max(i64::from(self.first) + self.dense.len() as i64)
            - i64::from(first);
        if len <= MOST_DENSE {
            if first < self.first {
                self.dense.splice(
                    ..0,
                    std::iter::repeat_n(0, self.first.abs_diff(first) as usize),
                );
            }
            self.dense.resize(len as usize, 0);
            self.first = first;
        }
        len <= MOST_DENSE
    }

    fn dense_entries(&self) -> impl Iterator<Item = (i32, u64)> {
        let dense = self
            .dense
            .iter()
            .enumerate()
            .map(|(place, count)| (self.first + place as i32, *count));
        dense.filter(|(_, count)| *count > 0)
    }

    fn entries(&self) -> impl Iterator<Item = (i32, u64)> {
        self.dense_entries()
            .chain(self.sparse.iter().map(|(value, count)| (*value, *count)))
    }

    pub fn absorb(&mut self, other: Self) {
        if self.dense.is_empty() && self.sparse.is_empty() {
            *self = other;
            return;
        }
        let last = other.first.saturating_add(other.dense.len() as i32 - 1);
        if !other.dense.is_empty() {
            self.cover(other.first, last);
        }
        for (value, count) in other.entries() {
            match self
                .dense
                .get_mut(value.wrapping_sub(self.first) as u32 as usize)
            {
                Some(own) => *own += count,
                None => *self.sparse.entry(value).or_default() += count,
            }
        }
    }

    pub fn has_more_than(&self, values: usize) -> bool {
        let only_dense = || {
            self.dense_entries()
                .filter(|(value, _)| !self.sparse.contains_key(value))
                .count()
        };
        self.sparse.len() + self.dense.len() > values && self.sparse.len() + only_dense() > values
    }

    pub fn sorted(&self) -> Vec<(i32, u64)> {
        let mut entries: Vec<_> = self.entries().collect();
        entries.sort_unstable();
        entries
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| (same[0].0, same.iter().map(|(_, count)| count).sum()))
            .collect()
    }
}

/// Counts these values, which lie in `bounds`.
#[inline(always)]
pub(super) fn record<L: Lane>(counts: &mut Counts, values: &[L], bounds: Range) {
    let Range { mut low, mut high } = bounds;
    if bounds.count() > MOST_TAKEN_ON_TRUST {
        let (mut least, mut most) = (!L::LEAST, L::LEAST);
        for value in values {
            (least, most) = (least.min(*value), most.max(*value));
        }
        (low, high) = (least.get(), most.get());
    }
    if values.is_empty() {
        return;
    }
    if !counts.cover(low, high) {
        values
            .iter()
            .for_each(|value| *counts.sparse.entry(value.get()).or_default() += 1);
        return;
    }
    let spread = high.abs_diff(low);
    let dense = &mut counts.dense[low.abs_diff(counts.first) as usize..][..=spread as usize];
    if spread >= MOST_COMPARED {
        values
            .iter()
            .for_each(|value| dense[value.get().abs_diff(low) as usize] += 1);
        return;
    }
    // With few values, comparing every lane with each beats adding to the array lane by lane.
    for values in values.chunks(COMPARED_AT_ONCE) {
        let bytes = &mut [0; COMPARED_AT_ONCE][..values.len()];
        for (byte, value) in bytes.iter_mut().zip(values) {
            *byte = value.get().wrapping_sub(low) as u8;
        }
        let mut rest = values.len() as u64;
        for (place, total) in dense.iter_mut().enumerate().skip(1) {
            let found = bytecount::count(bytes, place as u8) as u64;
            *total += found;
            rest -= found;
        }
        dense[0] += rest;
    }
}
