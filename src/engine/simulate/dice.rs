//! Dice in bulk, exactly unbiased.
//!
//! A random fraction times the sides gives a face, and what is left over is the fraction for the
//! next die. For a d6, 0.55 gives 3.3, which is a 4 and leaves 0.3. That gives 1.8, which is a 2.
//! So one random number gives several dice, by a multiplication and a shift that vectorise.
//!
//! Those dice are the digits of one throw of a larger die, with `product` sides. Unless `product`
//! divides the number of fractions, some of its faces would have one more fraction than the rest.
//! Lemire's test finds just those spare fractions, and they are drawn again before any is used.

use rand::Rng;
use rand::distr::{Distribution, Uniform};
use rand_pcg::Pcg64Mcg;

use super::columns::{Column, Columns, LANE_GROUP, Lanes, MOST_LANES, Slot, padded};
use super::kernels::{fold2, pick};

pub(super) const MOST_STREAMED_SIDES: i32 = 4096;
const FINE_BITS: u32 = 16;
pub(super) const FINE_SIDES: i32 = 1 << FINE_BITS;
/// With more, too many fractions would have to be looked at one by one.
pub(super) const MOST_FEW_SIDES: i32 = 1024;

/// Where the faces of a die, from 1 up, come from.
#[derive(Clone, Copy)]
pub(super) enum Die {
    /// A position in `BatchPlan::dice`.
    Stream(usize),
    Sides(Slot),
    /// As `Sides`, where they are few. The stream is of `FINE_SIDES`, and gives the fractions.
    FewSides(Slot, usize),
}

pub(super) struct Dice {
    pub generator: Pcg64Mcg,
    streams: Vec<Stream>,
}

/// The dice of one size.
struct Stream {
    sides: u32,
    /// The bits in a fraction, which leave room to multiply by the sides. A power of two needs only shifts.
    bits: u32,
    dice_each: u32,
    /// The sides to the power of `dice_each`.
    product: u32,
    fractions: Column,
    /// How far this pass over the fractions has got, and how many more they will bear.
    used: usize,
    passes_left: u32,
}

impl Dice {
    pub fn new(sides: &[i32]) -> Self {
        Self {
            generator: Pcg64Mcg::new(0),
            streams: sides
                .iter()
                .map(|sides| Stream::new(*sides as u32))
                .collect(),
        }
    }

    /// Starts afresh, so that nothing carries over from whichever block this thread ran last.
    pub fn restart(&mut self, generator: &Pcg64Mcg) {
        self.generator = generator.clone();
        for stream in &mut self.streams {
            (stream.used, stream.passes_left) = (MOST_LANES, 0);
        }
    }

    /// A face for each lane of `out`, or at least for each that is not 0 in `wanted`.
    #[inline(always)]
    pub fn throw(&mut self, die: Die, out: &mut [i32], columns: &Columns, wanted: &[i32]) {
        match die {
            Die::Stream(stream) => self.streams[stream].throw(out, &mut self.generator),
            Die::Sides(sides) => map_sides(out, columns.get(sides), wanted, &mut self.generator),
            Die::FewSides(sides, stream) => {
                self.streams[stream].throw(out, &mut self.generator);
                scale_to_sides(out, columns.get(sides), wanted, &mut self.generator);
            }
        }
    }

    /// Fills `out`, which may be of any length.
    #[inline(always)]
    pub fn throw_stream(&mut self, stream: usize, out: &mut [i32]) {
        self.streams[stream].throw(out, &mut self.generator);
    }

    /// As `throw`, for only some lanes, whose faces go at the start of `out`.
    #[inline(always)]
    pub fn throw_some(&mut self, die: Die, lanes: &Lanes, out: &mut [i32], columns: &Columns) {
        match die {
            Die::Stream(stream) => {
                self.streams[stream].throw(&mut out[..padded(lanes.len())], &mut self.generator)
            }
            Die::Sides(sides) | Die::FewSides(sides, _) => {
                for (lane, out) in lanes.iter().zip(out) {
                    *out = one_die(columns.get(sides)[lane], &mut self.generator);
                }
            }
        }
    }
}

/// Takes throws of `FINE_SIDES` in `out`, and leaves faces there.
#[inline(always)]
fn scale_to_sides(out: &mut [i32], sides: &[i32], wanted: &[i32], generator: &mut Pcg64Mcg) {
    let rest = |scaled: i32| scaled & (FINE_SIDES - 1);
    let [sides, wanted] = [sides, wanted].map(|it| it.as_chunks::<LANE_GROUP>().0);
    for ((out, sides), wanted) in out
        .as_chunks_mut::<LANE_GROUP>()
        .0
        .iter_mut()
        .zip(sides)
        .zip(wanted)
    {
        let (mut scaled, mut doubtful) = ([0; LANE_GROUP], 0);
        for lane in 0..LANE_GROUP {
            scaled[lane] = out[lane].wrapping_sub(1).wrapping_mul(sides[lane]);
            doubtful |= i32::from((rest(scaled[lane]) < sides[lane]) & (wanted[lane] != 0));
            out[lane] = (scaled[lane] >> FINE_BITS) + 1;
        }
        if doubtful != 0 {
            for lane in (0..LANE_GROUP).filter(|lane| wanted[*lane] != 0) {
                if rest(scaled[lane]) < FINE_SIDES % sides[lane].max(1) {
                    out[lane] = one_die(sides[lane], generator);
                }
            }
        }
    }
}

fn map_sides(out: &mut [i32], sides: &[i32], wanted: &[i32], generator: &mut Pcg64Mcg) {
    let mut local = generator.clone();
    for ((out, sides), wanted) in out.iter_mut().zip(sides).zip(wanted) {
        *out = one_die(pick(*wanted != 0, *sides, 1), &mut local);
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
    fn new(sides: u32) -> Self {
        const MOST_DICE: u32 = 24;
        let fractions = Column::new(MOST_LANES);
        if sides > 1 && sides.is_power_of_two() {
            let dice_each = 32 / sides.ilog2();
            return Self {
                sides,
                bits: 32,
                dice_each,
                product: 1,
                fractions,
                used: MOST_LANES,
                passes_left: 0,
            };
        }
        let bits = 32 - sides.next_power_of_two().ilog2().max(1);
        // As many dice as keep rejections under one in 512.
        let is_tidy = |dice: &u32| {
            sides.checked_pow(*dice).is_some_and(|product| {
                product <= 1 << bits && (1 << bits) % product <= 1 << (bits - 9)
            })
        };
        let dice_each = (1..=MOST_DICE).rfind(is_tidy).unwrap_or(1);
        Self {
            sides,
            bits,
            dice_each,
            product: sides.pow(dice_each),
            fractions,
            used: MOST_LANES,
            passes_left: 0,
        }
    }

    #[inline(always)]
    fn throw(&mut self, mut out: &mut [i32], generator: &mut Pcg64Mcg) {
        while !out.is_empty() {
            if self.used == MOST_LANES {
                if self.passes_left == 0 {
                    refill(self, generator);
                }
                (self.used, self.passes_left) = (0, self.passes_left - 1);
            }
            let (faces, rest) = out.split_at_mut(out.len().min(MOST_LANES - self.used));
            let fractions = &mut self.fractions[self.used..][..faces.len()];
            match self.bits {
                32 => next_bits(faces, fractions, self.sides.trailing_zeros()),
                bits => next_faces(faces, fractions, self.sides, bits & 31),
            }
            self.used += faces.len();
            out = rest;
        }
    }
}

#[inline(always)]
fn next_bits(faces: &mut [i32], fractions: &mut [i32], bits: u32) {
    for (face, fraction) in faces.iter_mut().zip(fractions) {
        *face = fraction
            .cast_unsigned()
            .wrapping_shr(32 - bits)
            .wrapping_add(1)
            .cast_signed();
        *fraction = fraction.wrapping_shl(bits);
    }
}

#[inline(always)]
fn next_faces(faces: &mut [i32], fractions: &mut [i32], sides: u32, bits: u32) {
    for (face, fraction) in faces.iter_mut().zip(fractions) {
        let scaled = fraction.cast_unsigned().wrapping_mul(sides);
        *face = (scaled >> bits).wrapping_add(1).cast_signed();
        *fraction = (scaled & ((1 << bits) - 1)).cast_signed();
    }
}

#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx512dq+avx512vbmi2+bmi2+popcnt",
    "x86_64+avx2+bmi2+popcnt"
))]
fn refill(stream: &mut Stream, generator: &mut Pcg64Mcg) {
    let (keep, product) = (u32::MAX >> (32 - stream.bits), stream.product);
    // What is left of a fraction after all its dice is below this for just the spare ones.
    let least = ((1_u64 << stream.bits) % u64::from(product)) as u32;
    let is_biased = |fraction: i32| fraction.cast_unsigned().wrapping_mul(product) & keep < least;
    let mut local = generator.clone();
    let fractions = &mut stream.fractions[..MOST_LANES];
    for pair in fractions.as_chunks_mut::<2>().0 {
        let word = local.next_u64() & (u64::from(keep) << 32 | u64::from(keep));
        *pair = [word as i32, (word >> 32) as i32];
    }
    for group in fractions.as_chunks_mut::<LANE_GROUP>().0 {
        if least > 0
            && fold2(group, group, 0, |any, fraction, _| {
                any | i32::from(is_biased(fraction))
            }) != 0
        {
            for fraction in group {
                while is_biased(*fraction) {
                    *fraction = (local.next_u32() & keep).cast_signed();
                }
            }
        }
    }
    *generator = local;
    stream.passes_left = stream.dice_each;
}
