//! What every part of a plan can do: move states, and bound where the states that were cut could have gone.
//!
//! A cut tail has next to no chance, but it decides what is possible. So each place that cuts keeps bounds on
//! what it cut, and afterwards those bounds go through the rest of the plan by interval arithmetic. The tail of
//! `d6!` holds only totals over 120, say. It can therefore make `d6! >= 130` true, but not `d6! == 6`, and it
//! leaves the least value at 1.

use crate::engine::Stop;
use crate::engine::exact::chain::Graph;
use crate::engine::exact::meter::Meter;
use crate::engine::exact::states::States;
use crate::program::Range;

/// A range for each column.
pub(in crate::engine::exact) type Bounds = Vec<Range>;

pub(in crate::engine::exact) trait Step {
    /// The chance in any tail that is cut goes to `lost`, by the state's tag.
    fn run(&mut self, states: States, lost: &mut [f64], meter: &mut Meter) -> Result<States, Stop>;

    /// As `run`, for rows that are edges of a loop's graph. Each ends before the next roll, and only the states
    /// that are new there go on.
    fn explore(
        &mut self,
        edges: States,
        graph: &mut Graph,
        meter: &mut Meter,
    ) -> Result<States, Stop>;

    /// Bounds on all that could come out, for any state within these that goes in.
    fn carry(&self, bounds: &[Range], meter: &mut Meter) -> Result<Bounds, Stop>;

    /// Any new outcome of a state that was cut here lies within one of these.
    fn cuts(&self, meter: &mut Meter) -> Result<Vec<Bounds>, Stop>;

    /// As `run`, while other states wait in memory.
    fn run_beside(
        &mut self,
        waiting: usize,
        states: States,
        lost: &mut [f64],
        meter: &mut Meter,
    ) -> Result<States, Stop> {
        meter.held += waiting;
        let result = self.run(states, lost, meter);
        meter.held -= waiting;
        result
    }
}

/// The body of a loop.
pub(in crate::engine::exact) trait Body: Step {
    /// Notes that states within these bounds were cut after a turn, to be told among its `cuts`.
    fn cut_after(&mut self, bounds: &[Range]);
}

/// Grows `bounds`, which is empty at first, to hold `more`.
pub(super) fn include(bounds: &mut Bounds, more: &[Range]) {
    if bounds.is_empty() {
        bounds.extend(more);
    }
    for (range, more) in bounds.iter_mut().zip(more) {
        *range = range.join(*more);
    }
}

/// Whether a truth in this range can hold, and whether it can fail.
pub(super) fn truths(range: Range) -> (bool, bool) {
    (range.constant() != Some(0), Range::exactly(0).within(range))
}
