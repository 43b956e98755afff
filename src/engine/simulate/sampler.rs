//! Drawing from a solved table, nearly always by one look-up.
//!
//! Each outcome has as many whole buckets as its chance fills, and a few random bits pick a bucket.
//! The odd ends of all the chances share the last few, and only a draw that lands there needs 64
//! bits and a search. With 8 buckets, and chances of 0.3 for A and 0.7 for B:
//!
//! ```text
//! A A B B B B B ?     A fills 2.4 buckets and B 5.6, so `?` is A 4 times in 10
//! ```
//!
//! An outcome's outputs are packed into one code, so a draw is one look-up however many it has.

use fearless_simd::prelude::*;
use rand::Rng;
use rand_pcg::Pcg64Mcg;

use super::lane::Lane;
use crate::program::{Range, Table};

const FINE_BITS: u32 = 10;
/// For a table with so many rows that fine ones would not stay in the cache.
const COARSE_BITS: u32 = 8;
const MOST_FINE_ROWS: usize = 32;

pub(super) struct Sampler {
    bits: u32,
    /// For each row and bucket, the code of the outcome, or for a shared bucket the row's complement.
    buckets: Vec<i32>,
    /// For each row, where each outcome's odd end stops when they are laid end to end, and its code.
    odd_ends: Vec<Vec<(u64, i32)>>,
}

/// How one output is read from an outcome's code.
pub(super) enum Field {
    Bits { shift: u32, keep: i32, plus: i32 },
    Listed(Vec<i32>),
}

impl Field {
    #[inline(always)]
    pub fn read<L: Lane>(&self, out: &mut [L], codes: &[i32]) {
        let lanes = out.iter_mut().zip(codes);
        match *self {
            Self::Bits { shift, keep, plus } => {
                for (out, code) in lanes {
                    *out = L::wrap((code.wrapping_shr(shift) & keep).wrapping_add(plus));
                }
            }
            Self::Listed(ref values) => {
                for (out, code) in lanes {
                    *out = L::wrap(values[*code as usize]);
                }
            }
        }
    }
}

impl Sampler {
    pub fn new(table: &Table) -> (Self, Vec<Field>) {
        let (codes, fields) = encode(table);
        let mut codes = codes.into_iter();
        let bits = if table.rows.len() <= MOST_FINE_ROWS {
            FINE_BITS
        } else {
            COARSE_BITS
        };
        let (mut buckets, mut odd_ends) = (Vec::new(), Vec::new());
        for (number, row) in table.rows.iter().enumerate() {
            let (mut ends, mut end) = (Vec::new(), 0_u128);
            for (share, code) in shares(row.iter().map(|(chance, _)| *chance).collect())
                .into_iter()
                .zip(&mut codes)
            {
                buckets.extend(std::iter::repeat_n(code, (share >> (64 - bits)) as usize));
                end += share % (1 << (64 - bits));
                ends.extend(end.checked_sub(1).map(|last| (last as u64, code)));
            }
            buckets.resize((number + 1) << bits, !(number as i32));
            odd_ends.push(ends);
        }
        (
            Self {
                bits,
                buckets,
                odd_ends,
            },
            fields,
        )
    }

    pub fn buckets(&self) -> i32 {
        1 << self.bits
    }

    /// Gives the code of each lane's outcome, from its bucket, which counts from 1.
    #[inline(always)]
    pub fn draw<S: Simd, L: Lane>(
        &self,
        simd: S,
        out: &mut [i32],
        buckets: &[L],
        [keys, mask]: [&[L]; 2],
        generator: &mut Pcg64Mcg,
    ) {
        if let Ok(row) = <&[i32; 1 << FINE_BITS]>::try_from(&self.buckets[..]) {
            for (out, bucket) in out.iter_mut().zip(buckets) {
                *out = row[bucket.index().wrapping_sub(1) % row.len()];
            }
        } else {
            let (last_row, bits) = (self.odd_ends.len() as i32 - 1, self.bits);
            for (((out, bucket), key), counts) in out.iter_mut().zip(buckets).zip(keys).zip(mask) {
                let row = key.get().max(0).min(last_row) & counts.get().wrapping_neg();
                *out = (row.wrapping_shl(bits).wrapping_add(bucket.get())).wrapping_sub(1);
            }
            let buckets = &self.buckets[..];
            for out in &mut *out {
                *out = buckets[*out as u32 as usize];
            }
        }
        // Shared buckets are rare, so they are found as bits, with no branch for each lane.
        for lanes in out.chunks_mut(64) {
            let mut shared = 0_u64;
            for group in i32::groups(lanes).iter().rev() {
                shared = shared << group.len() | i32::load(simd, group).simd_lt(0).to_bitmask();
            }
            while shared != 0 {
                let code = &mut lanes[shared.trailing_zeros() as usize];
                *code = self.odd_end(!*code as usize, generator);
                shared &= shared - 1;
            }
        }
    }

    fn odd_end(&self, row: usize, generator: &mut Pcg64Mcg) -> i32 {
        let ends = &self.odd_ends[row];
        let length = u128::from(ends[ends.len() - 1].0) + 1;
        let point = ((u128::from(generator.next_u64()) * length) >> 64) as u64;
        ends[ends.partition_point(|(end, _)| *end < point)].1
    }
}

/// Each chance out of 2^64, so that a rare one keeps its digits. The likeliest takes up the rounding.
fn shares(chances: Vec<f64>) -> Vec<u128> {
    const WHOLE: u128 = 1 << 64;
    let total: f64 = chances.iter().sum();
    let mut shares: Vec<u128> = chances
        .iter()
        .map(|chance| ((chance / total * WHOLE as f64) as u128).max(1))
        .collect();
    let sum: u128 = shares.iter().sum();
    if let Some(likeliest) = shares.iter_mut().max() {
        *likeliest = *likeliest + WHOLE - sum;
    }
    shares
}

/// A code for each outcome: its outputs side by side where they fit in 31 bits, or else its position.
fn encode(table: &Table) -> (Vec<i32>, Vec<Field>) {
    let outcomes = || table.rows.iter().flatten().map(|(_, values)| values);
    let outputs = outcomes().next().map_or(0, Vec::len);
    let columns: Vec<Vec<i32>> = (0..outputs)
        .map(|output| outcomes().map(|values| values[output]).collect())
        .collect();
    let ranges: Vec<Range> = columns.iter().map(|values| Range::around(values)).collect();
    let bits = |range: &Range| range.count().next_power_of_two().ilog2();
    let count = outcomes().count();
    if ranges.iter().map(bits).sum::<u32>() > 31 {
        return (
            (0..count as i32).collect(),
            columns.into_iter().map(Field::Listed).collect(),
        );
    }
    let (mut codes, mut fields, mut shift) = (vec![0; count], Vec::new(), 0);
    for (values, range) in columns.iter().zip(&ranges) {
        codes
            .iter_mut()
            .zip(values)
            .for_each(|(code, value)| *code |= (value - range.low) << shift);
        fields.push(Field::Bits {
            shift,
            keep: ((1_u32 << bits(range)) - 1) as i32,
            plus: range.low,
        });
        shift += bits(range);
    }
    (codes, fields)
}
