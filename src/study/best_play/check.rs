//! For `verify`: whether trials played under a strategy come to the mean that the solver promised.

use crate::analysis::Distribution;
use crate::cancel::CancelToken;
use crate::diagnostic::Diagnostic;
use crate::engine::Stop;
use crate::engine::simulate::Simulation;
use crate::program::{Measure, Operand, Program};

/// A replay, with the position of its goal and the mean that it should have.
pub(in crate::study) struct Promise<'a> {
    pub replay: &'a Program,
    pub goal: usize,
    pub mean: f64,
}

impl Promise<'_> {
    /// `threshold` is the chance of a false alarm.
    pub fn check(
        &self,
        (stream, trials): (&[u8], u64),
        threshold: f64,
        cancel: &CancelToken,
    ) -> Result<Option<Diagnostic>, Stop> {
        let goal = Measure {
            given: Operand::TRUE,
            ..self.replay.measures[self.goal].clone()
        };
        let program = Program {
            measures: vec![goal.clone()],
            ..self.replay.clone()
        };
        let mut simulation = Simulation::new(&program, &[stream, b"best play"].concat());
        simulation.run_to(trials, cancel, &|_| {})?;
        let tally = simulation.tallies().swap_remove(0);
        let points = Distribution::decoded(tally, goal.kind.encoding()).points();
        let values = || {
            points
                .iter()
                .map(|it| (f64::from(it.value), it.probability))
        };
        let mean: f64 = values().map(|(value, chance)| value * chance).sum();
        let variance: f64 =
            (values().map(|(value, chance)| (value - mean) * (value - mean) * chance)).sum();
        // Maurer and Pontil's empirical Bernstein bound, with the values that came up standing in for all.
        let width = values().fold(1.0, |most, (value, _)| f64::max(most, 2.0 * value.abs()));
        let (risk, count) = (libm::log(4.0 / threshold), trials as f64);
        let allowed = (2.0 * variance * risk / count).sqrt() + 7.0 * width * risk / (3.0 * count);
        let disagreement = || {
            Diagnostic::error(format!(
                "the simulator and the solver disagree about `{}` under best play",
                goal.name
            ))
            .note(format!(
                "the trials gave {mean}, and the solver {}",
                self.mean
            ))
        };
        Ok(((mean - self.mean).abs() > allowed).then(disagreement))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::{Mode, compile};
    use crate::scenario::{Files, Overrides, from_script};

    #[test]
    fn a_mean_that_the_trials_do_not_bear_out_is_caught() {
        let scenario = from_script(&Files::disk(), "d6", None, &Overrides::default()).unwrap();
        let replay = &compile(&scenario.case(0, 0), Mode::Optimised)
            .unwrap()
            .program;
        let is_caught = |mean| {
            let promise = Promise {
                replay,
                goal: 0,
                mean,
            };
            let found = promise.check((b"seed", 100_000), 1e-6, &CancelToken::new());
            found.unwrap().is_some()
        };
        assert_eq!([3.5, 3.6].map(is_caught), [false, true]);
    }
}
