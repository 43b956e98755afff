//! How often a measure took each value.

use rustc_hash::FxHashMap;

use super::columns::MOST_LANES;
use crate::program::Range;

/// The widest spread of values that is counted in an array, and value by value.
const MOST_DENSE: i64 = 1 << 16;
const MOST_COMPARED: u32 = 40;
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
#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx512dq+avx512vbmi2+bmi2+popcnt",
    "x86_64+avx2+bmi2+popcnt"
))]
pub(super) fn record(counts: &mut Counts, values: &[i32], bounds: Range) {
    let Range { mut low, mut high } = bounds;
    if bounds.count() > MOST_TAKEN_ON_TRUST {
        (low, high) = (i32::MAX, i32::MIN);
        for value in values {
            (low, high) = (low.min(*value), high.max(*value));
        }
    }
    if values.is_empty() {
        return;
    }
    if !counts.cover(low, high) {
        values
            .iter()
            .for_each(|value| *counts.sparse.entry(*value).or_default() += 1);
        return;
    }
    let spread = high.abs_diff(low);
    let dense = &mut counts.dense[low.abs_diff(counts.first) as usize..][..=spread as usize];
    if spread >= MOST_COMPARED {
        values
            .iter()
            .for_each(|value| dense[value.abs_diff(low) as usize] += 1);
        return;
    }
    // With few values, comparing every lane with each beats adding to the array lane by lane.
    let bytes = &mut [0; MOST_LANES][..values.len()];
    for (byte, value) in bytes.iter_mut().zip(values) {
        *byte = value.wrapping_sub(low).clamp(0, u8::MAX.into()) as u8;
    }
    let mut rest = values.len() as u64;
    for (place, total) in dense.iter_mut().enumerate().skip(1) {
        let found = bytecount::count(bytes, place as u8) as u64;
        *total += found;
        rest -= found;
    }
    dense[0] += rest;
}
