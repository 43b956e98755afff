//! How many steps of each `track` a run needs.
//!
//! A program has room for every step up to the limit, and each costs work in every turn of a loop. So a run first
//! asks only how far its trials get, and then leaves out the steps beyond.

use std::borrow::Cow;

use crate::analysis::Distribution;
use crate::cancel::CancelToken;
use crate::engine::simulate::Simulation;
use crate::engine::{Stop, Tally};
use crate::findings::Reading;
use crate::program::{Fault, LAST_STEP, Measure, Program, Role};

/// An endless tail has steps without end. Those with less chance than this are left out.
const NEGLIGIBLE: f64 = 1e-9;

const SCOUTING_TRIALS: u64 = 2_000;

/// Fewer trials that all agree say nothing of how far off their mean is.
const FEWEST_WITHOUT_SPREAD: u64 = 30;

fn is_reach(measure: &Measure) -> bool {
    matches!(measure.role, Role::Reach(_))
}

pub(super) fn has_any(program: &Program) -> bool {
    program.measures.iter().any(is_reach)
}

/// The program that only asks how far the tracks get. `None` if there are none.
pub(super) fn scout(program: &Program) -> Option<Program> {
    has_any(program).then(|| program.with_measures(is_reach))
}

/// Without the steps past `last`, nor what only a simulation needs if it `is_exact`.
pub(super) fn up_to(program: &Program, last: i32, is_exact: bool) -> Cow<'_, Program> {
    let is_needed = |measure: &Measure| match measure.role {
        Role::Step(step, _) => step <= last,
        Role::Sum | Role::Reach(_) => !is_exact,
        _ => true,
    };
    match program.measures.iter().all(is_needed) {
        true => Cow::Borrowed(program),
        false => Cow::Owned(program.with_measures(is_needed)),
    }
}

/// A step that a simulation is unlikely to pass. Only time is lost if it does.
pub(super) fn likely_reach(program: &Program, stream: &[u8], cancel: &CancelToken) -> i32 {
    let scouted = scout(program).and_then(|scout| {
        let mut simulation = Simulation::new(&scout, &[stream, b"scout"].concat());
        simulation.run_to(SCOUTING_TRIALS, cancel, &|_| {}).ok()?;
        reach(&scout, &simulation.tallies()).ok()
    });
    scouted.map_or(LAST_STEP, |steps| (5 * steps / 2).min(LAST_STEP))
}

/// The greatest step that any track gets to, or the fault if that is past the limit.
pub(super) fn reach(program: &Program, tallies: &[Tally]) -> Result<i32, Stop> {
    let mut greatest = 0;
    for (measure, tally) in program.measures.iter().zip(tallies) {
        let Role::Reach(site) = measure.role else {
            continue;
        };
        let steps = Distribution::new(tally.clone());
        let has_end = steps.quantiles().is_some_and(|ends| ends.max.is_some());
        for point in steps.points() {
            let step = f64::from(point.value) as i32;
            let matters = steps.trials().is_some() || point.at_least >= NEGLIGIBLE;
            if step > LAST_STEP && matters {
                return Err(Stop::Fault(Fault::Failed { site, shown: 0 }));
            } else if step <= LAST_STEP && (matters || has_end) {
                greatest = greatest.max(step);
            }
        }
    }
    Ok(greatest)
}

/// Whether a step has enough trials for `--precision` to wait for it. The last few never would.
pub(super) fn is_common(step: &Reading, trials: u64) -> bool {
    step.distribution
        .trials()
        .is_some_and(|reached| reached >= trials / 10)
}

/// `None` for a step that no trial got to.
pub(super) fn reached(mut step: Reading) -> Option<Reading> {
    let mean = step.estimates.first_mut()?;
    let is_thin = mean
        .trials
        .is_some_and(|trials| trials < FEWEST_WITHOUT_SPREAD);
    if is_thin && mean.low == mean.high && !mean.is_fixed && !mean.is_settled {
        (mean.low, mean.high) = (f64::NEG_INFINITY, f64::INFINITY);
    }
    Some(step)
}
