//! The chance that waits to go through a network, for each value of the columns that were left out of its graph.
//!
//! Counters only move one way, so levels are taken in order of how far they have moved, and each is taken once.

use std::collections::BTreeMap;

use smallvec::SmallVec;

/// No counter is followed past this, and none may gain more in a turn, so that no check on one can fail unseen.
pub(in crate::engine::exact) const MOST_COUNT: i32 = (1 << 30) - 1;

pub(super) type Values = SmallVec<[i32; 4]>;

/// Chance at some heads.
#[derive(Default)]
pub(super) struct Waiting {
    pub heads: Vec<(u32, f64)>,
    mass: f64,
}

pub(super) struct Levels {
    /// 1 or -1 for each counter. They come last among the values.
    directions: Vec<i64>,
    /// By the counters' progress, and then by the values.
    waiting: BTreeMap<(i64, Values), Waiting>,
    /// How many heads wait in all.
    pub rows: usize,
}

impl Levels {
    /// `None` if some counter goes both ways in these steps.
    pub fn new(counters: usize, steps: &[Values]) -> Option<Self> {
        let direction = |counter: usize| {
            let goes = |sign: i32| steps.iter().any(|step| step[counter].signum() == sign);
            (!(goes(1) && goes(-1))).then(|| if goes(-1) { -1 } else { 1 })
        };
        Some(Self {
            directions: (0..counters).map(direction).collect::<Option<_>>()?,
            waiting: BTreeMap::new(),
            rows: 0,
        })
    }

    /// `None` if a counter has gone too far.
    pub fn add(&mut self, values: Values, heads: &[(u32, f64)]) -> Option<()> {
        let mut progress = 0;
        for (count, direction) in values.iter().rev().zip(self.directions.iter().rev()) {
            (-MOST_COUNT..=MOST_COUNT).contains(count).then_some(())?;
            progress += i64::from(*count) * direction;
        }
        let waiting = self.waiting.entry((progress, values)).or_default();
        waiting.heads.extend(heads);
        waiting.mass += heads.iter().map(|(_, mass)| mass).sum::<f64>();
        self.rows += heads.len();
        Some(())
    }

    /// How far the next level has moved.
    pub fn progress(&self) -> Option<i64> {
        self.waiting.first_key_value().map(|(key, _)| key.0)
    }

    pub fn holds_less_than(&self, negligible: f64) -> bool {
        let mut mass = 0.0;
        self.waiting.values().all(|waiting| {
            mass += waiting.mass;
            mass < negligible
        })
    }

    pub fn pop(&mut self) -> Option<(Values, Waiting)> {
        let ((_, values), waiting) = self.waiting.pop_first()?;
        self.rows -= waiting.heads.len();
        Some((values, waiting))
    }
}
