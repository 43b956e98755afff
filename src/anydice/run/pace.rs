//! Sees early that a long loop or a deep recursion will not fit in the limit of work.

use crate::anydice::failure::{Attempt, Failure};

/// A stretch of turns must cost this much before it is taken as a guide to the rest.
const TELLING_WORK: u64 = 100_000_000;
const TELLING_TURNS: u64 = 32;
/// Later turns may be cheaper, so only a loop that is this many times too costly is refused early.
const MARGIN: f64 = 20.0;

/// Each time that the number of turns doubles, it looks at the later half. The first turns often fill the memo,
/// and so say little of the others.
pub(super) struct Pace {
    turns: f64,
    done: u64,
    /// The work that was left at the last look.
    left: u64,
}

impl Pace {
    /// For a loop that is sure to take so many turns.
    pub fn new(turns: f64, least_each: usize, left: u64) -> Attempt<Self> {
        match turns * least_each as f64 <= left as f64 {
            true => Ok(Self {
                turns,
                done: 0,
                left,
            }),
            false => Err(Failure::TooMuchWork),
        }
    }

    /// After each turn.
    #[inline]
    pub fn turn(&mut self, left: u64) -> Attempt<()> {
        self.done += 1;
        if !self.done.is_power_of_two() {
            return Ok(());
        }
        let (work, turns) = (self.left - left, self.done / 2);
        self.left = left;
        let is_telling = work >= TELLING_WORK && turns >= TELLING_TURNS;
        let to_come = || work as f64 / turns as f64 * (self.turns - self.done as f64);
        match is_telling && to_come() > MARGIN * left as f64 {
            true => Err(Failure::TooMuchWork),
            false => Ok(()),
        }
    }
}

/// The same for a function that calls itself until the depth limit stops it. Its first calls to return are the
/// deepest, and each level above holds them, so the work of the first few levels shows how the rest will grow.
#[derive(Clone, Default)]
pub(super) struct Growth {
    /// The depth of its outermost call in progress.
    outermost: Option<usize>,
    /// Levels of calls and their work, for the latest calls that each took more levels than any before.
    records: [(f64, f64); 4],
}

impl Growth {
    pub fn enter(&mut self, depth: usize) {
        self.outermost.get_or_insert(depth);
    }

    /// After a call from this depth. `levels` is `None` unless it met the depth limit.
    pub fn leave(
        &mut self,
        depth: usize,
        levels: Option<usize>,
        work: u64,
        left: u64,
    ) -> Attempt<()> {
        let above = depth - self.outermost.unwrap_or(depth);
        if above == 0 {
            *self = Self::default();
            return Ok(());
        }
        let Some(levels) = levels
            .map(|it| it as f64)
            .filter(|it| *it > self.records[3].0)
        else {
            return Ok(());
        };
        self.records.rotate_left(1);
        self.records[3] = (levels, work as f64);
        if work < TELLING_WORK || self.records[0].0 == 0.0 {
            return Ok(());
        }
        // Taken as a power of the levels, which understates a tree and is fair to a table.
        let power = |it: &[(f64, f64)]| libm::log(it[1].1 / it[0].1) / libm::log(it[1].0 / it[0].0);
        let least = self.records.windows(2).map(power).fold(f64::MAX, f64::min);
        match work as f64 * libm::pow(1.0 + above as f64 / levels, least) > MARGIN * left as f64 {
            true => Err(Failure::TooMuchWork),
            false => Ok(()),
        }
    }
}
