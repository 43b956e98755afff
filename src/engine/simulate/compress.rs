//! Moves the chosen lanes of a column to its front, and back, a vector at a time.
//!
//! The chosen lanes are given as bits, a word for each group. AVX-512 has an instruction for each way. Other CPUs
//! shuffle eight narrow lanes at a time, by a pattern that is looked up from their byte of bits. `fearless_simd` would
//! do that too, but it turns the byte into a mask and back for each shuffle, which takes longer than the shuffle.

use fearless_simd::prelude::*;

use super::lane::{LANE_GROUP, Lane, Mask};

const BLOCK_LANES: usize = 8;

/// For each byte, the shuffle that brings its set lanes to the front, and the one that takes them back.
/// Going back, the other lanes have `STAYS`.
static SHUFFLES: [[[u8; 16]; 256]; 2] = {
    let mut tables = [[[0; 16]; 256], [[STAYS; 16]; 256]];
    let mut place = 0;
    while place < 256 * 16 {
        let (byte, spread) = (place / 16, place % 16);
        let before = (byte & ((1_usize << (spread / 2)) - 1)).count_ones() as usize;
        let packed = 2 * before + spread % 2;
        if byte >> (spread / 2) & 1 == 1 {
            tables[0][byte][packed] = spread as u8;
            tables[1][byte][spread] = packed as u8;
        }
        place += 1;
    }
    tables
};
const STAYS: u8 = 0xff;

/// Sixteen bytes of lanes.
type Block<S, L> = <<L as Lane>::Vector<S> as SimdBase<S>>::Block;
type BlockBytes<S, L> = <Block<S, L> as SimdBase<S>>::ByteVector;

#[inline(always)]
fn shuffles<S: Simd, L: Lane>() -> bool {
    L::IS_NARROW && S::i16s::LEN < LANE_GROUP
}

/// What follows the chosen values in `into` is rubbish.
#[inline(always)]
pub(super) fn compress<S: Simd, L: Lane>(simd: S, chosen: &[u32], from: &[L], into: &mut [L]) {
    let mut len = 0;
    for (bits, group) in chosen.iter().zip(from.as_chunks::<LANE_GROUP>().0) {
        let (into, mut added) = (&mut into[len..][..LANE_GROUP], 0);
        if shuffles::<S, L>() {
            for (byte, block) in (bits.to_le_bytes().iter()).zip(group.chunks_exact(BLOCK_LANES)) {
                let shuffle =
                    BlockBytes::<S, L>::from_slice(simd, &SHUFFLES[0][usize::from(*byte)]);
                let moved =
                    Block::<S, L>::from_slice(simd, block).swizzle_dyn_within_blocks(shuffle);
                moved.store_slice(&mut into[added..][..BLOCK_LANES]);
                added += byte.count_ones() as usize;
            }
        } else {
            for (part, vector) in L::groups(group).iter().enumerate() {
                let (mask, count) = part_of::<S, L>(simd, *bits, part);
                let moved = L::load(simd, vector).compress(mask);
                moved.store_slice(&mut into[added..][..L::Vector::<S>::LEN]);
                added += count;
            }
        }
        len += added;
    }
}

/// The lanes that are not chosen keep what they had.
#[inline(always)]
pub(super) fn expand<S: Simd, L: Lane>(simd: S, chosen: &[u32], from: &[L], into: &mut [L]) {
    let mut len = 0;
    for (bits, group) in chosen.iter().zip(into.as_chunks_mut::<LANE_GROUP>().0) {
        let (from, mut taken) = (&from[len..][..LANE_GROUP], 0);
        if shuffles::<S, L>() {
            let blocks = group.chunks_exact_mut(BLOCK_LANES);
            for (byte, block) in bits.to_le_bytes().iter().zip(blocks) {
                let shuffle =
                    BlockBytes::<S, L>::from_slice(simd, &SHUFFLES[1][usize::from(*byte)]);
                let packed = Block::<S, L>::from_slice(simd, &from[taken..][..BLOCK_LANES]);
                let new = packed.swizzle_dyn_within_blocks(shuffle).to_bytes();
                let old = Block::<S, L>::from_slice(simd, block).to_bytes();
                Block::<S, L>::from_bytes(shuffle.simd_eq(STAYS).select(old, new))
                    .store_slice(block);
                taken += byte.count_ones() as usize;
            }
        } else {
            for (part, vector) in L::groups_mut(group).iter_mut().enumerate() {
                let (mask, count) = part_of::<S, L>(simd, *bits, part);
                let packed = L::Vector::from_slice(simd, &from[taken..][..L::Vector::<S>::LEN]);
                (packed.expand_merge(mask, L::load(simd, vector))).store_slice(vector.as_mut());
                taken += count;
            }
        }
        len += taken;
    }
}

/// The chosen lanes in one of the vectors of a group, and how many they are.
#[inline(always)]
fn part_of<S: Simd, L: Lane>(simd: S, bits: u32, part: usize) -> (Mask<S, L>, usize) {
    let len = L::Vector::<S>::LEN;
    let bits = u64::from(bits) >> (part * len) & ((1 << len) - 1);
    let mask = Mask::<S, L>::from_bitmask(simd, bits);
    (mask, bits.count_ones() as usize)
}
