//! The batch simulator: a `Program` in, a tally of counts for each measure out.
//!
//! `plan` turns the program into steps over *columns*, which have one *lane* for each trial of a
//! *batch*. `dispatch` looks at each step once and runs a loop over the lanes, a vector
//! at a time. Lanes are 16 bits wide while the values allow, as `narrowing` explains.
//!
//! Batches are run in *blocks*. Each block has a random stream of its own, named by its number, and
//! counts only add up. So it does not matter which thread runs which block.

mod arithmetic;
mod block;
mod by_lane;
mod chains;
mod columns;
mod compress;
mod counts;
mod deal;
mod dice;
mod dispatch;
mod draw;
mod each_lane;
mod fold;
mod fusion;
mod inputs;
mod kernels;
mod lane;
mod lane_list;
mod lookup;
mod machine;
mod narrowing;
mod network;
mod order;
mod packing;
mod plan;
mod pool;
mod sampler;
mod sort;
mod steps;
mod straight;
mod terms;
#[cfg(test)]
mod tests;
mod throw_each;
mod throw_pool;

use std::borrow::Borrow;
use std::hash::Hasher;
use std::sync::atomic::{AtomicU64, Ordering};

use fearless_simd::Level;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use siphasher::sip128::{Hasher128, SipHasher13};

use super::{Stop, Tally, VALUE_LIMIT};
use crate::cancel::CancelToken;
use crate::program::Program;
use block::Worker;
use counts::Counts;
use lane_list::MOST_LANES;
use steps::{BatchPlan, LaneStep};

/// The trials in the smallest block, which is the one that costly programs have.
pub(crate) const BLOCK_TRIALS: u64 = 2_000;

/// A program made ready to run, with the counts so far.
pub(crate) struct Simulation {
    plan: BatchPlan,
    level: Level,
    stream: Vec<u8>,
    block_trials: u64,
    done: u64,
    counts: Counted,
}

/// The counts of each measure. A last block that was cut short is kept apart, because going on
/// runs it again in full. So stopping on the way to a total never changes the result.
struct Counted {
    whole_blocks: Vec<Counts>,
    short_block: Vec<Counts>,
}

/// The counts of one worker's blocks, or the first of them that stopped and why.
type Outcome = Result<Counted, (u64, Stop)>;

impl Counted {
    fn new(measures: usize) -> Self {
        Self {
            whole_blocks: vec![Counts::default(); measures],
            short_block: vec![Counts::default(); measures],
        }
    }

    fn totals(&self) -> impl Iterator<Item = Counts> {
        let parts = self.whole_blocks.iter().zip(&self.short_block);
        parts.map(|(whole, short)| {
            let mut total = whole.clone();
            total.absorb(short.clone());
            total
        })
    }
}

impl Simulation {
    /// `stream` is the bytes that name the random stream: seed, variant and case.
    pub fn new(program: &Program, stream: &[u8]) -> Self {
        let plan = plan::plan(program);
        Self {
            block_trials: block_trials(&plan),
            plan,
            level: Level::new(),
            stream: stream.to_vec(),
            done: 0,
            counts: Counted::new(program.measures.len()),
        }
    }

    /// Runs on to `trials` in all, on rayon's threads. `progress` hears of each block's new trials.
    pub fn run_to(
        &mut self,
        trials: u64,
        cancel: &CancelToken,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<(), Stop> {
        if trials <= self.done {
            return Ok(());
        }
        let (size, measures) = (self.block_trials, self.plan.measures.len());
        let (first, end) = (self.done / size, trials.div_ceil(size));
        let next = AtomicU64::new(first);
        // Blocks are taken in order, so every block before one that stops is run, and the first
        // fault is the one that is found.
        let work = |_| -> Outcome {
            let (mut counted, mut worker) = (Counted::new(measures), None);
            loop {
                let block = next.fetch_add(1, Ordering::Relaxed);
                if block >= end {
                    return Ok(counted);
                }
                let start = block * size;
                let length = size.min(trials - start);
                let counts = if length == size {
                    &mut counted.whole_blocks
                } else {
                    &mut counted.short_block
                };
                let ran = worker
                    .get_or_insert_with(|| Worker::new(&self.plan, self.level, cancel))
                    .run_block(&generators(&self.stream, block), length as usize, counts);
                if let Err(stop) = ran.and_then(|()| check_values(counts.iter())) {
                    next.fetch_max(end, Ordering::Relaxed);
                    return Err((block, stop));
                }
                progress(start + length - start.max(self.done));
            }
        };
        let workers = (end - first).min(rayon::current_num_threads() as u64);
        let outcomes: Vec<Outcome> = (0..workers).into_par_iter().map(work).collect();
        let stops = outcomes.iter().filter_map(|outcome| outcome.as_ref().err());
        if let Some((_, stop)) = stops.min_by_key(|(block, _)| block) {
            return Err(*stop);
        }
        self.done = trials;
        self.counts.short_block.fill(Counts::default());
        for counted in outcomes.into_iter().flatten() {
            merge(&mut self.counts.whole_blocks, counted.whole_blocks)?;
            merge(&mut self.counts.short_block, counted.short_block)?;
        }
        check_values(self.counts.totals())
    }

    /// A tally for each measure.
    pub fn tallies(&self) -> Vec<Tally> {
        let totals = self.counts.totals();
        totals.map(|total| Tally::Counts(total.sorted())).collect()
    }
}

#[cfg(test)]
impl Simulation {
    /// The same simulation as each kind of CPU would run it, and in wide lanes from the start.
    pub fn in_every_form(program: &Program, stream: &[u8]) -> impl Iterator<Item = Self> {
        let forms = super::vectors::levels().map(|level| (level, true));
        (forms.chain([(Level::new(), false)])).map(|(level, may_be_narrow)| {
            let mut simulation = Self::new(program, stream);
            simulation.level = level;
            simulation.plan.starts_narrow &= may_be_narrow;
            simulation
        })
    }
}

/// Small blocks share costly trials among threads. But each block starts every stream of dice
/// afresh, which costs about ten operations a lane, so cheap trials need large ones.
/// The size depends on the plan alone, and so the results do not depend on the machine.
fn block_trials(plan: &BatchPlan) -> u64 {
    let costs = plan.steps.iter().map(LaneStep::cost);
    let blocks = match costs.fold(0, usize::saturating_add) / plan.dice.len().max(1) {
        400.. if plan.lanes < MOST_LANES => 1,
        400.. => 2,
        ..80 if !plan.steps.iter().any(LaneStep::can_run_long) => 24,
        _ => 6,
    };
    blocks * BLOCK_TRIALS
}

fn merge(counts: &mut [Counts], more: Vec<Counts>) -> Result<(), Stop> {
    for (counts, more) in counts.iter_mut().zip(more) {
        counts.absorb(more);
    }
    check_values(counts.iter())
}

fn check_values(mut counts: impl Iterator<Item = impl Borrow<Counts>>) -> Result<(), Stop> {
    let passed = counts.position(|counts| counts.borrow().has_more_than(VALUE_LIMIT));
    passed.map_or(Ok(()), |measure| Err(Stop::TooManyValues { measure }))
}

/// Seeds that differ only a little give this generator correlated streams, so the seed is a hash.
fn generators(stream: &[u8], block: u64) -> [Pcg64Mcg; 2] {
    [0, 1].map(|which| {
        let mut hasher = SipHasher13::new();
        hasher.write(stream);
        hasher.write(&block.to_le_bytes());
        hasher.write(&[which]);
        Pcg64Mcg::new(hasher.finish128().as_u128())
    })
}
