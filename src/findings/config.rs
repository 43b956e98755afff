//! Flags, the scenario's own keys and the defaults, to one config.

use std::hash::{BuildHasher, RandomState};

use serde::Serialize;

use crate::scenario::{EngineChoice, Options, Scenario, Seed};

const TRIALS: u64 = 1_000_000;
const CAP_FOR_PRECISION: u64 = 1_000_000_000;
const CONFIDENCE: f64 = 0.95;
const PRECISION_OF_A_NIGHT: f64 = 0.005;
const SEED: u64 = 1;

/// How the cases are run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct RunConfig {
    pub engine: EngineChoice,
    /// For each case. With `precision`, the cap.
    pub trials: u64,
    pub precision: Option<f64>,
    /// Whether `precision` is asked of the chances alone, in as few trials as will give it.
    pub chances_only: bool,
    pub confidence: f64,
    pub seed: u64,
    /// Whether the seed was picked at random, so that the user has yet to hear of it.
    pub seed_is_random: bool,
    /// Whether this is a first look that a full run will replace, so that proofs and what-ifs can wait.
    #[serde(skip)]
    pub is_rough: bool,
}

impl RunConfig {
    /// A night that is given no length rolls until each chance is within half a point.
    pub fn of(flags: &Options, scenario: &Scenario) -> Self {
        let keys = &scenario.options;
        if scenario.night.is_none() || !flags.leaves_trials_open() || !keys.leaves_trials_open() {
            return Self::new(flags, keys);
        }
        let flags = Options {
            precision: Some(PRECISION_OF_A_NIGHT),
            ..flags.clone()
        };
        Self {
            chances_only: true,
            ..Self::new(&flags, keys)
        }
    }

    pub fn new(flags: &Options, keys: &Options) -> Self {
        let precision = flags.precision.or(keys.precision);
        let seed = flags.seed.or(keys.seed).unwrap_or(Seed::Fixed(SEED));
        Self {
            engine: flags
                .engine
                .or(keys.engine)
                .unwrap_or(EngineChoice::Simulate),
            trials: flags
                .trials
                .or(keys.trials)
                .unwrap_or(precision.map_or(TRIALS, |_| CAP_FOR_PRECISION)),
            precision,
            chances_only: false,
            confidence: flags.confidence.or(keys.confidence).unwrap_or(CONFIDENCE),
            seed: match seed {
                Seed::Fixed(seed) => seed,
                // Nine digits are easy to copy, and JSON and spreadsheets keep them whole.
                Seed::Random => RandomState::new().hash_one(0) % 1_000_000_000,
            },
            seed_is_random: seed == Seed::Random,
            is_rough: false,
        }
    }

    /// A scenario's own `precision` is meant for one run, and a sensitivity study has hundreds.
    pub fn of_sensitivity(flags: &Options, scenario: &Scenario) -> Self {
        Self::new(flags, &without_precision(&scenario.options))
    }

    /// A first look at the same question, with this many trials.
    pub fn rough(self, trials: u64) -> Self {
        Self {
            engine: match self.engine {
                EngineChoice::EveryDie => EngineChoice::EveryDie,
                _ => EngineChoice::Simulate,
            },
            trials,
            precision: None,
            is_rough: true,
            ..self
        }
    }
}

pub(super) fn without_precision(keys: &Options) -> Options {
    Options {
        precision: None,
        ..keys.clone()
    }
}
