//! The first looks at a study, for someone who is waiting: each has ten times the trials of the last.

use super::compiled::fingerprint;
use super::precision::likely_trials;
use super::prepared::Study;
use crate::diagnostic::Result;
use crate::findings::RunConfig;
use crate::scenario::EngineChoice;

/// A look is not worth taking unless the full run has this many times its trials.
const LEAST_SAVING: u64 = 5;

impl Study {
    /// The trials for each case in each look. Together they are a small part of the full run's work.
    pub fn rough_trials(&self, config: &RunConfig) -> Vec<u64> {
        let first = match self.grid.runs() {
            // A night's trial costs as much as thousands of rolls.
            ..=25 if self.compiled.night.is_some() => 200,
            ..=25 => 2_000,
            26..=250 => 500,
            _ => 100,
        };
        let most = likely_trials(config) / LEAST_SAVING;
        if most < first && self.compiled.night.is_some() {
            // Its what-ifs take their time, however few its own trials.
            return vec![first.min(config.trials)];
        }
        let looks = std::iter::successors(Some(first), |trials| Some(trials * 10));
        let looks = looks.take_while(|trials| *trials <= most);
        // Each look would solve best play again, and that may be most of the work.
        match (&self.compiled.choice, config.engine) {
            (None, _) => looks.collect(),
            (Some(_), EngineChoice::Exact | EngineChoice::Auto) => Vec::new(),
            (Some(_), _) => looks.take(1).collect(),
        }
    }

    /// For each run. Two are equal where the programs are.
    pub fn fingerprints(&self) -> Result<Vec<u128>> {
        let each = (0..self.grid.runs()).map(|run| Ok(fingerprint(&*self.program(run)?)));
        each.collect()
    }
}
