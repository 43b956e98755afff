//! A small table as fields of bits in a few words, which a vector can read with shifts alone.
//!
//! Fetching from memory at a different place for each lane is slow. But `[5, 6, 8, 7]` is 5 plus
//! `[0, 1, 3, 2]`, which at two bits each is the word `0b10_11_01_00`. Its item `i`, from 0, is
//! `(word >> 2 * i & 3) + 5`.

use super::kernels::{map, pick};
use crate::program::Range;

#[derive(Clone, Copy)]
pub(super) struct PackedTable {
    words: [i32; 4],
    indices: Range,
    /// Whether an index can be past an end.
    clamps: bool,
    least: i32,
    /// The bits in a field. With several words it is a power of two, so that no field lies across two.
    bits: i32,
}

impl PackedTable {
    pub fn new(first: i32, values: &[i32]) -> Option<Self> {
        let range = Range::around(values);
        let needed = Some(range.count().next_power_of_two().ilog2().max(1) as usize)
            .filter(|bits| *bits <= 16)?;
        let bits = if needed * values.len() <= 32 && needed.next_power_of_two() * values.len() > 32
        {
            needed
        } else {
            needed.next_power_of_two()
        };
        let mut words = [0; 4];
        for (place, value) in values.iter().enumerate() {
            *words.get_mut(place * bits / 32)? |= (value - range.low) << (place * bits % 32);
        }
        let indices = Range {
            low: first,
            high: first.checked_add(values.len() as i32 - 1)?,
        };
        Some(Self {
            words,
            indices,
            clamps: true,
            least: range.low,
            bits: bits as i32,
        })
    }

    pub fn for_indices(self, indices: Range) -> Self {
        let clamps = !indices.within(self.indices);
        Self { clamps, ..self }
    }

    #[inline(always)]
    pub fn read(self, out: &mut [i32], index: &[i32]) {
        let (Range { low, high }, bits) = (self.indices, self.bits);
        if self.clamps || bits.count_ones() > 1 {
            self.read_at(out, index, |index| {
                index
                    .max(low)
                    .min(high)
                    .wrapping_sub(low)
                    .wrapping_mul(bits)
            });
        } else {
            self.read_at(out, index, |index| {
                index.wrapping_sub(low).wrapping_shl(bits.trailing_zeros())
            });
        }
    }

    /// `bit` gives where an index's field starts.
    #[inline(always)]
    fn read_at(self, out: &mut [i32], index: &[i32], bit: impl Fn(i32) -> i32) {
        let ([a, b, c, d], keep) = (self.words, (1 << self.bits) - 1);
        let field = |word: i32, bit: i32| {
            ((word.cast_unsigned() >> (bit & 31)).cast_signed() & keep).wrapping_add(self.least)
        };
        match bit(self.indices.high) {
            ..32 => map(out, index, |index| field(a, bit(index))),
            32..64 => map(out, index, |index| {
                field(pick(bit(index) >= 32, b, a), bit(index))
            }),
            _ => {
                let word = |bit: i32| pick(bit >= 64, pick(bit >= 96, d, c), pick(bit >= 32, b, a));
                map(out, index, |index| field(word(bit(index)), bit(index)));
            }
        }
    }
}
