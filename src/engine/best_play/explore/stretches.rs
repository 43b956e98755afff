//! The outcomes of one stretch, solved once for each value of its inputs, and many values at a time.

use std::ops::Range;

use super::keys::Keys;
use crate::engine::Stop;
use crate::engine::best_play::code::{Point, Stretch};
use crate::engine::best_play::work::Work;
use crate::engine::exact::Budget;
use crate::engine::exact::stretch::Outcomes;
use crate::program::Program;

/// A stretch with this many keys is cut into parts once it has cost more than the graph would for the same dice.
const MANY_KEYS: usize = 16;
const FREE_WORK: u64 = 10_000_000;
const WORK_FOR_A_SITUATION: u64 = 1_000;

const MOST_KEYS_AT_ONCE: usize = 2_048;
/// What the exact engine takes to start, which it does not count.
const STARTING_WORK: u64 = 5_000;

pub(super) struct Solved {
    /// Where each input lies in a situation's key.
    columns: Vec<usize>,
    inputs: Keys,
    pub outcomes: Outcomes,
    /// For each of the point's situations so far, the number of its inputs.
    numbers: Vec<u32>,
    spent: u64,
    /// After a fault keys go one at a time, so that the right situation is blamed.
    has_faulted: bool,
}

impl Solved {
    pub fn new(point: &Point, stretch: &Stretch) -> Self {
        let column = |reg: &crate::program::Reg| point.live.partition_point(|slot| *slot < reg.0);
        Self {
            columns: stretch.inputs.iter().map(column).collect(),
            inputs: Keys::new(stretch.inputs.len()),
            outcomes: Outcomes::new(),
            numbers: Vec::new(),
            spent: 0,
            has_faulted: false,
        }
    }

    pub fn bytes(&self) -> usize {
        let Outcomes {
            chances, values, ..
        } = &self.outcomes;
        let rows = 8 * chances.len() + 4 * values.len() + 4 * self.numbers.len();
        rows + self.inputs.bytes() + 16 * self.inputs.len()
    }

    /// The outcomes of the situation in this row of `situations`, and the chance that they lack.
    #[inline]
    pub fn of(
        &mut self,
        (situations, row): (&Keys, usize),
        (program, stretch): (&Program, &Stretch),
        tail: f64,
        work: &mut Work,
    ) -> Result<(Range<usize>, f64), Stop> {
        if row == self.numbers.len() {
            let mut key = Vec::new();
            for row in row..situations.len() {
                let situation = situations.key(row);
                key.clear();
                key.extend(self.columns.iter().map(|column| situation[*column]));
                let next = self.inputs.len() as u32;
                self.numbers.push(self.inputs.insert(&key, next));
            }
        }
        let number = self.numbers[row] as usize;
        while number >= self.outcomes.lost.len() {
            match self.solve_more(program, stretch, tail, work) {
                Err(Stop::Fault(_)) if !self.has_faulted => self.has_faulted = true,
                other => other?,
            }
        }
        let Outcomes { starts, lost, .. } = &self.outcomes;
        Ok((starts[number]..starts[number + 1], lost[number]))
    }

    fn solve_more(
        &mut self,
        program: &Program,
        stretch: &Stretch,
        tail: f64,
        work: &mut Work,
    ) -> Result<(), Stop> {
        let done = self.outcomes.lost.len();
        // The exact engine holds the outcomes of all its keys at once.
        let room = (1 << 18) * (done + 1) / (self.outcomes.chances.len() + (1 << 14));
        let count = match self.has_faulted {
            true => 1,
            false => room.clamp(1, MOST_KEYS_AT_ONCE),
        };
        let end = self.inputs.len().min(done + count);
        let keys: Vec<Box<[i32]>> = (done..end).map(|it| self.inputs.key(it).into()).collect();
        let mut allowance = work.most_at_once;
        if !stretch.parts.is_empty() && self.inputs.len() >= MANY_KEYS {
            let worth = FREE_WORK + WORK_FOR_A_SITUATION * self.numbers.len() as u64;
            allowance = allowance.min(worth.saturating_sub(self.spent));
        }
        let mut budget = Budget(allowance);
        let solved = self.outcomes.solve(
            (program, &stretch.block),
            (&stretch.inputs, &keys),
            &stretch.outputs,
            (tail, &mut budget),
            work.cancel,
        );
        let spent = allowance - budget.0 + STARTING_WORK;
        self.spent += spent;
        work.left = work.left.saturating_sub(spent);
        solved
    }
}
