//! Dice in bulk, exactly unbiased.
//!
//! A random fraction times the sides gives a face, and what is left over is the fraction for the
//! next die. For a d6, 0.55 gives 3.3, which is a 4 and leaves 0.3. That gives 1.8, which is a 2.
//! So 16 random bits give several dice, by the two halves of a multiplication, which vectorise.
//!
//! Those dice are the digits of one throw of a larger die, with `product` sides. Unless `product`
//! divides the number of fractions, some of its faces would have one more fraction than the rest.
//! Lemire's test finds just those spare fractions, and they are drawn again before any is used.

use fearless_simd::prelude::*;
use fearless_simd::{Level, u16x32};
use rand::Rng;
use rand::distr::{Distribution, Uniform};
use rand_pcg::Pcg64Mcg;

use super::columns::{Column, Columns, Slot, padded};
use super::lane::{LANE_GROUP, Lane};
use super::lane_list::LaneList;
use crate::engine::vectors::vectorised;

/// The fractions that a stream draws at a time.
pub(super) const STREAM_LENGTH: usize = 2048;
pub(super) const MOST_STREAMED_SIDES: i32 = 4096;
/// The stream of this die gives the fractions themselves, which count from 0.
pub(super) const FRACTIONS: i32 = 1 << u16::BITS;
/// With more, too many fractions would have to be looked at one by one.
pub(super) const MOST_FEW_SIDES: i32 = 1024;

/// Where the faces of a die, from 1 up, come from.
#[derive(Clone, Copy)]
pub(super) enum Die {
    /// A position in `BatchPlan::dice`.
    Stream(usize),
    Sides(Slot),
    /// As `Sides`, where they are few. The stream is that of `FRACTIONS`.
    FewSides(Slot, usize),
}

pub(super) struct Dice {
    pub generator: Pcg64Mcg,
    /// Each word must wait for the one before, so the streams take turns with two generators.
    second: Pcg64Mcg,
    level: Level,
    streams: Vec<Stream>,
}

/// The dice of one size.
struct Stream {
    sides: i32,
    dice_each: u32,
    /// The sides to the power of `dice_each`.
    product: u32,
    /// Unsigned, for all their type.
    fractions: Column<i16>,
    /// How far this pass over the fractions has got, and how many more they will bear.
    used: usize,
    passes_left: u32,
}

impl Dice {
    pub fn new(level: Level, sides: &[i32]) -> Self {
        Self {
            generator: Pcg64Mcg::new(0),
            second: Pcg64Mcg::new(0),
            level,
            streams: sides.iter().copied().map(Stream::new).collect(),
        }
    }

    /// Starts afresh, so that nothing carries over from whichever block this thread ran last.
    pub fn restart(&mut self, generators: &[Pcg64Mcg; 2]) {
        [self.generator, self.second] = generators.clone();
        for stream in &mut self.streams {
            (stream.used, stream.passes_left) = (STREAM_LENGTH, 0);
        }
    }

    /// A face for each lane of `out`, or at least for each that is not 0 in `wanted`.
    pub fn throw<L: Lane>(&mut self, die: Die, out: &mut [L], columns: &Columns<L>, wanted: &[L]) {
        match die {
            Die::Stream(stream) => self.throw_stream(stream, out),
            Die::Sides(sides) => throw_each(out, columns.get(sides), wanted, &mut self.generator),
            Die::FewSides(sides, stream) => {
                self.throw_stream(stream, out);
                let (sides, generator) = (columns.get(sides), &mut self.generator);
                vectorised!(self.level, _ => scale_to_sides(out, sides, wanted, generator));
            }
        }
    }

    /// Fills `out`, which may be of any length.
    pub fn throw_stream<L: Lane>(&mut self, stream: usize, mut out: &mut [L]) {
        let stream = &mut self.streams[stream];
        while !out.is_empty() {
            if stream.used == STREAM_LENGTH {
                if stream.passes_left == 0 {
                    refill(self.level, stream, [&mut self.generator, &mut self.second]);
                }
                (stream.used, stream.passes_left) = (0, stream.passes_left - 1);
            }
            let (faces, rest) = out.split_at_mut(out.len().min(STREAM_LENGTH - stream.used));
            let (fractions, sides) = (&mut stream.fractions[stream.used..], stream.sides);
            vectorised!(self.level, _ => next_faces(faces, fractions, sides));
            stream.used += faces.len();
            out = rest;
        }
    }

    /// As `throw`, for only some lanes, whose faces go at the start of `out`.
    pub fn throw_some<L: Lane>(
        &mut self,
        die: Die,
        lanes: &LaneList,
        out: &mut [L],
        columns: &Columns<L>,
    ) {
        match die {
            Die::Stream(stream) => self.throw_stream(stream, &mut out[..padded(lanes.len())]),
            Die::Sides(sides) | Die::FewSides(sides, _) => {
                for (lane, out) in lanes.iter().zip(out) {
                    *out = L::wrap(one_die(columns.get(sides)[lane].get(), &mut self.generator));
                }
            }
        }
    }
}

/// Takes fractions in `out`, and leaves faces there.
#[inline(always)]
fn scale_to_sides<L: Lane>(out: &mut [L], sides: &[L], wanted: &[L], generator: &mut Pcg64Mcg) {
    const SOME: usize = 8 * LANE_GROUP;
    let rest = |fraction: L, sides: L| (fraction.get() as u16).wrapping_mul(sides.get() as u16);
    for ((out, sides), wanted) in
        (out.chunks_mut(SOME).zip(sides.chunks(SOME))).zip(wanted.chunks(SOME))
    {
        let mut doubtful = 0_u16;
        for ((fraction, sides), wanted) in out.iter().zip(sides).zip(wanted) {
            doubtful |=
                u16::from((rest(*fraction, *sides) < sides.get() as u16) & (*wanted != L::ZERO));
        }
        let face = |fraction: L, sides: L| {
            let before = (fraction.get() as i16).high_product(sides.get() as i16);
            L::wrap(before.wrapping_add(1).into())
        };
        if doubtful == 0 {
            for (out, sides) in out.iter_mut().zip(sides) {
                *out = face(*out, *sides);
            }
            continue;
        }
        for ((out, sides), wanted) in out.iter_mut().zip(sides).zip(wanted) {
            let rest = i32::from(rest(*out, *sides));
            let is_spare =
                rest < sides.get() && *wanted != L::ZERO && rest < FRACTIONS % sides.get();
            *out = match is_spare {
                true => L::wrap(one_die(sides.get(), generator)),
                false => face(*out, *sides),
            };
        }
    }
}

fn throw_each<L: Lane>(out: &mut [L], sides: &[L], wanted: &[L], generator: &mut Pcg64Mcg) {
    let mut local = generator.clone();
    for ((out, sides), wanted) in out.iter_mut().zip(sides).zip(wanted) {
        let sides = sides.get() * i32::from(*wanted != L::ZERO);
        *out = L::wrap(one_die(sides, &mut local));
    }
    *generator = local;
}

/// From 1 to `sides`.
#[inline(always)]
pub(super) fn one_die(sides: i32, generator: &mut Pcg64Mcg) -> i32 {
    let sides = sides.max(1) as u32;
    let scaled = u64::from(generator.next_u32()) * u64::from(sides);
    // The first test spares the division nearly every time.
    if (scaled as u32) < sides && (scaled as u32) < sides.wrapping_neg() % sides {
        return Uniform::new_inclusive(1, sides as i32).map_or(1, |faces| faces.sample(generator));
    }
    (scaled >> 32) as i32 + 1
}

impl Stream {
    fn new(sides: i32) -> Self {
        const ALL: u32 = FRACTIONS as u32;
        /// To draw a fraction again costs about as much as to make this many.
        const REDRAW: u32 = 20;
        let product = |dice: u32| (sides as u32).checked_pow(dice).filter(|it| *it <= ALL);
        let cost =
            |dice: &u32| product(*dice).map_or(u32::MAX, |it| (ALL + ALL % it * REDRAW) / dice);
        let dice_each = (1..=u16::BITS).min_by_key(cost).unwrap_or(1);
        Self {
            sides,
            dice_each,
            product: product(dice_each).unwrap_or(ALL),
            fractions: Column::new(STREAM_LENGTH),
            used: STREAM_LENGTH,
            passes_left: 0,
        }
    }
}

#[inline(always)]
fn next_faces<L: Lane>(faces: &mut [L], fractions: &mut [i16], sides: i32) {
    let lanes = faces.iter_mut().zip(fractions);
    if sides == FRACTIONS {
        for (face, fraction) in lanes {
            *face = L::wrap((*fraction).into());
        }
    } else {
        for (face, fraction) in lanes {
            *face = L::wrap(fraction.high_product(sides as i16).wrapping_add(1).into());
            *fraction = fraction.wrapping_mul(sides as i16);
        }
    }
}

fn refill(level: Level, stream: &mut Stream, generators: [&mut Pcg64Mcg; 2]) {
    // What is left of a fraction after all its dice is below this for just the spare ones.
    let (product, least) = (
        stream.product as u16,
        (FRACTIONS as u32 % stream.product) as u16,
    );
    let fractions = &mut stream.fractions[..STREAM_LENGTH];
    vectorised!(level, simd => {
        let [mut local, mut second] = generators.each_ref().map(|it| (**it).clone());
        for eight in fractions.as_chunks_mut::<8>().0 {
            let words = [local.next_u64(), second.next_u64()];
            for (four, word) in eight.as_chunks_mut::<4>().0.iter_mut().zip(words) {
                *four = [word as i16, (word >> 16) as i16, (word >> 32) as i16, (word >> 48) as i16];
            }
        }
        for pair in fractions.as_chunks_mut::<{ 2 * LANE_GROUP }>().0.iter_mut().filter(|_| least > 0) {
            let mut spare = 0;
            for group in i16::groups(pair).iter().rev() {
                let rests = i16::load(simd, group).bitcast::<u16x32<_>>() * product;
                spare = spare << LANE_GROUP | rests.simd_lt(least).to_bitmask();
            }
            while spare != 0 {
                let again = local.next_u32() as u16;
                pair[spare.trailing_zeros() as usize] = again as i16;
                spare &= spare - u64::from(again.wrapping_mul(product) >= least);
            }
        }
        (*generators[0], *generators[1]) = (local, second);
    });
    stream.passes_left = stream.dice_each;
}
