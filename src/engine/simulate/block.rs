//! Runs a block of trials a batch at a time, and counts what each batch measured.

use fearless_simd::Level;
use rand_pcg::Pcg64Mcg;

use super::counts::{Counts, record};
use super::dispatch::run;
use super::lane::Lane;
use super::machine::Machine;
use super::steps::{BatchPlan, Measured, ROOT_MASK, WORK};
use crate::cancel::CancelToken;
use crate::engine::Stop;
use crate::engine::vectors::vectorised;
use crate::program::Fault;

/// A thread's machine. It starts narrow if the plan can, and stays wide once it has had to be.
pub(super) enum Worker<'a> {
    Narrow(Machine<'a, i16>),
    Wide(Machine<'a, i32>),
}

impl<'a> Worker<'a> {
    pub fn new(plan: &'a BatchPlan, level: Level, cancel: &'a CancelToken) -> Self {
        if plan.starts_narrow {
            Self::Narrow(Machine::new(plan, level, cancel))
        } else {
            Self::Wide(Machine::new(plan, level, cancel))
        }
    }

    /// Adds a block's trials to `counts`. Wide lanes are rarely needed, and nor is a count of each
    /// trial's work, so they are left for another run with the same dice.
    pub fn run_block(
        &mut self,
        generators: &[Pcg64Mcg; 2],
        trials: usize,
        counts: &mut [Counts],
    ) -> Result<(), Stop> {
        let mut recorded = 0;
        loop {
            *self = Self::Wide(match self {
                Self::Narrow(it) => {
                    match it.run_batches(generators, trials, counts, &mut recorded) {
                        Err(stop) if stop != Stop::Cancelled => it.widened(stop),
                        outcome => return outcome,
                    }
                }
                Self::Wide(it) => match it.run_batches(generators, trials, counts, &mut recorded) {
                    Err(stop @ Stop::Fault(Fault::TooMuchWork(_))) if !it.counts_work => {
                        it.widened(stop)
                    }
                    outcome => return outcome,
                },
            });
        }
    }
}

impl<'a, L: Lane> Machine<'a, L> {
    /// A machine that can get past what stopped this one, or else report it in full.
    fn widened(&self, stop: Stop) -> Machine<'a, i32> {
        Machine {
            counts_work: matches!(stop, Stop::Fault(Fault::TooMuchWork(_))),
            ..Machine::new(self.plan, self.columns.level, self.cancel)
        }
    }

    /// The first `recorded` trials are in `counts` already, and are run only to use up their dice.
    fn run_batches(
        &mut self,
        generators: &[Pcg64Mcg; 2],
        trials: usize,
        counts: &mut [Counts],
        recorded: &mut usize,
    ) -> Result<(), Stop> {
        let plan = self.plan;
        self.dice.restart(generators);
        for start in (0..trials).step_by(plan.lanes) {
            let lanes = plan.lanes.min(trials - start);
            if start == 0 || lanes < plan.lanes {
                self.use_lanes(lanes, ROOT_MASK);
            }
            self.most_work = 0;
            if self.counts_work {
                self.columns.slots[WORK].fill(L::ZERO);
            }
            run(self, &plan.steps)?;
            if start == *recorded {
                for (counts, measure) in counts.iter_mut().zip(&plan.measures) {
                    self.measure(measure, counts);
                }
                *recorded += lanes;
            }
        }
        Ok(())
    }

    fn measure(&mut self, measure: &Measured, counts: &mut Counts) {
        let columns = &mut self.columns;
        let (level, bounds) = (columns.level, measure.bounds);
        let mut count = |values: &[L]| vectorised!(level, _ => record(counts, values, bounds));
        if measure.mask == ROOT_MASK {
            return count(&columns.slots[measure.value][..columns.lanes]);
        }
        let lanes = columns.masked_lanes(measure.mask);
        let packed = columns.pack(&lanes, measure.value);
        count(&packed[..lanes.len()]);
        columns.release(packed);
        columns.release_list(lanes);
    }
}
