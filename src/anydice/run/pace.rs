//! Sees early that a long loop or a deep recursion will not fit in the limit of work.

use crate::anydice::failure::{Attempt, Failure};

/// A stretch of turns must cost this much before it is taken as a guide to the rest.
const TELLING_WORK: u64 = 100_000_000;
const TELLING_TURNS: u64 = 32;
/// Later turns may be cheaper, so only a loop that is this many times too costly is refused early.
const MARGIN: f64 = 20.0;
/// A stretch that cost this much is a better guide, and has the narrower margin.
const SURE_WORK: u64 = 500_000_000;
const SURE_MARGIN: f64 = 2.0;

/// Judges the work to come by that of the stretch from which it was foretold.
fn judge(stretch: u64, to_come: impl FnOnce() -> f64, left: u64) -> Attempt<()> {
    let margin = if stretch < SURE_WORK {
        MARGIN
    } else {
        SURE_MARGIN
    };
    match stretch >= TELLING_WORK && to_come() > margin * left as f64 {
        true => Err(Failure::TooMuchWork),
        false => Ok(()),
    }
}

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
        let to_come = || work as f64 / turns as f64 * (self.turns - self.done as f64);
        match turns >= TELLING_TURNS {
            true => judge(work, to_come, left),
            false => Ok(()),
        }
    }
}

/// The same for a loop of a few costly turns, such as one that doubles a die each time. Three turns in a row that
/// hold level or grow steadily show how the next few will go.
pub(super) struct Trend {
    turns_to_come: f64,
    /// Of the last three turns.
    costs: [u64; 3],
    left: u64,
}

impl Trend {
    pub fn new(turns: f64, left: u64) -> Self {
        Self {
            turns_to_come: turns,
            costs: [0; 3],
            left,
        }
    }

    /// After each turn.
    #[inline]
    pub fn turn(&mut self, left: u64) -> Attempt<()> {
        self.costs = [self.costs[1], self.costs[2], self.left - left];
        (self.left, self.turns_to_come) = (left, self.turns_to_come - 1.0);
        judge(self.costs[2], || self.next_few(), left)
    }

    #[cold]
    fn next_few(&self) -> f64 {
        let [first, second, mut cost] = self.costs.map(|it| it as f64);
        let (earlier, later) = (second / first, cost / second);
        if first == 0.0 || earlier.min(later) < 0.9 || later > 2.0 * earlier {
            return 0.0;
        }
        // Growth that is slowing is taken to go on slowing, which understates a power of the loop's variable.
        let (mut growth, slowing) = (earlier.min(later), (later / earlier).min(1.0));
        let turns = (0..TELLING_TURNS.min(self.turns_to_come as u64)).map(|_| {
            growth = (growth * slowing).max(1.0);
            cost *= growth;
            cost
        });
        turns.sum()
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
        let to_come = || work as f64 * libm::pow(1.0 + above as f64 / levels, least);
        judge(work, to_come, left)
    }
}
