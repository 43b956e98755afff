//! The command that repeats a run, as its report gives it.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::config::{RunConfig, without_precision};
use crate::phrases::portable;
use crate::scenario::night::Rest;
use crate::scenario::{Direction, EngineChoice, Options, Overrides};

/// No path in it is absolute, since a report is made to be passed around.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Command {
    pub verb: Verb,
    /// In the order in which they are taken: of two for one key, the last wins.
    pub changes: Vec<Change>,
    /// `--maximise` or `--minimise`, with its measure.
    objective: Option<(Direction, String)>,
    /// Whether the CSV files start with a byte-order mark.
    pub excel: bool,
    flags: Flags,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verb {
    /// With the scenario's file or bundled name.
    Run(String),
    Balance(String),
    Compare(String),
    Sensitivity {
        scenario: String,
        measures: Vec<String>,
    },
    Fight {
        game: String,
        /// The party's, and then the foes'.
        sheets: Vec<String>,
        rest: Rest,
    },
    /// With the program's file, or `-` for standard input.
    AnyDice(String),
    Odds {
        script: String,
        given: Option<String>,
    },
}

/// What the command line lays over the scenario. Values are as typed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Change {
    /// A file of house rules to run as a variant.
    Rules(String),
    Use(String),
    Sweep {
        key: String,
        values: String,
    },
    Set {
        key: String,
        value: String,
    },
}

/// Each is `None` where it goes without saying.
#[derive(Clone, Debug, Default, Serialize)]
struct Flags {
    engine: Option<EngineChoice>,
    trials: Option<u64>,
    precision: Option<f64>,
    confidence: Option<f64>,
    seed: Option<u64>,
}

impl Default for Verb {
    fn default() -> Self {
        Self::Run(String::new())
    }
}

impl Command {
    pub fn new(verb: Verb, overrides: &Overrides) -> Self {
        let file = |path: &PathBuf| portable(path);
        let sweeps = overrides.sweep.iter().map(|typed| assignment(typed));
        let sets = overrides.set.iter().map(|typed| assignment(typed));
        let changes = (overrides.compare.iter().map(file).map(Change::Rules))
            .chain(overrides.uses.iter().map(file).map(Change::Use))
            .chain(sweeps.map(|(key, values)| Change::Sweep { key, values }))
            .chain(sets.map(|(key, value)| Change::Set { key, value }));
        Self {
            verb,
            changes: changes.collect(),
            objective: overrides.objective.clone(),
            ..Self::default()
        }
    }

    /// With the flags that make this config, out of a scenario with these keys.
    pub fn configured(self, config: RunConfig, keys: &Options) -> Self {
        let only_precision = Options {
            precision: config.precision,
            ..Options::default()
        };
        let unflagged = RunConfig::new(&only_precision, keys);
        let rolls = config.engine != EngineChoice::Exact;
        let flags = Flags {
            engine: Some(config.engine).filter(|&engine| engine != unflagged.engine),
            trials: Some(config.trials).filter(|&trials| rolls && trials != unflagged.trials),
            precision: config
                .precision
                .filter(|&width| Some(width) != keys.precision && !config.chances_only),
            confidence: Some(config.confidence).filter(|&level| level != unflagged.confidence),
            seed: rolls.then_some(config.seed),
        };
        Self { flags, ..self }
    }

    /// As `configured`, for `sensitivity`. Its default is not the scenario's, so no `--trials` goes without saying.
    pub fn of_sensitivity(self, config: RunConfig, flags: &Options, keys: &Options) -> Self {
        let mut command = self.configured(config, &without_precision(keys));
        command.flags.trials = flags.trials;
        command
    }

    /// From `oddsmith` on, unquoted.
    pub fn words(&self) -> Vec<String> {
        let (head, given, script) = match &self.verb {
            Verb::Run(scenario) => (vec!["run", scenario], None, None),
            Verb::Balance(scenario) => (vec!["balance", scenario], None, None),
            Verb::Compare(scenario) => (vec!["compare", scenario], None, None),
            Verb::Sensitivity { scenario, measures } => {
                let mut head = vec!["sensitivity", scenario];
                head.extend(
                    measures
                        .iter()
                        .flat_map(|name| ["--measure", name.as_str()]),
                );
                (head, None, None)
            }
            Verb::Fight { game, sheets, rest } => {
                let mut head = vec!["fight", game];
                head.extend(sheets.iter().map(String::as_str));
                head.extend(
                    ["--rest", rest.name()]
                        .into_iter()
                        .filter(|_| *rest != Rest::None),
                );
                (head, None, None)
            }
            Verb::AnyDice(file) => (vec!["anydice", file], None, None),
            Verb::Odds { script, given } => (vec!["odds"], given.as_ref(), Some(script)),
        };
        let with_value = |(flag, value): (&str, String)| [flag.to_owned(), value];
        let mut words = vec!["oddsmith".to_owned()];
        words.extend(head.into_iter().map(str::to_owned));
        words.extend(self.changes.iter().map(Change::flag).flat_map(with_value));
        if let Some((direction, measure)) = &self.objective {
            words.extend([format!("--{}", direction.name()), measure.clone()]);
        }
        words.extend(given.map(|given| format!("--given={given}")));
        words.extend(self.flags.given().flat_map(with_value));
        words.extend(self.excel.then(|| "--excel".to_owned()));
        words.extend(
            script
                .into_iter()
                .flat_map(|script| with_value(("--", script.clone()))),
        );
        words
    }
}

/// The two sides of a `KEY=VALUES` that the scenario's reader has accepted.
fn assignment(typed: &str) -> (String, String) {
    let (key, values) = typed.split_once('=').unwrap_or((typed, ""));
    let value = |value: &str| {
        let path = Path::new(value.trim());
        // Only a roster's path has an extension that starts with a letter: `1..5` and `1.0` have none.
        let is_file = path
            .extension()
            .is_some_and(|end| end.to_string_lossy().starts_with(char::is_alphabetic));
        if is_file {
            portable(path)
        } else {
            value.to_owned()
        }
    };
    let values: Vec<String> = values.trim().split(',').map(value).collect();
    (key.trim().to_owned(), values.join(","))
}

impl Change {
    /// The parameter, setting or axis that it gives a value to.
    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Set { key, .. } | Self::Sweep { key, .. } => Some(key),
            Self::Rules(_) | Self::Use(_) => None,
        }
    }

    fn flag(&self) -> (&'static str, String) {
        match self {
            Self::Rules(file) => ("--rules", file.clone()),
            Self::Use(file) => ("--use", file.clone()),
            Self::Sweep { key, values } => ("--sweep", format!("{key}={values}")),
            Self::Set { key, value } => ("--set", format!("{key}={value}")),
        }
    }
}

impl Flags {
    fn given(&self) -> impl Iterator<Item = (&'static str, String)> {
        let all = [
            ("--engine", self.engine.map(|it| it.name().to_owned())),
            ("--trials", self.trials.map(|it| it.to_string())),
            ("--precision", self.precision.map(|it| it.to_string())),
            ("--confidence", self.confidence.map(|it| it.to_string())),
            ("--seed", self.seed.map(|it| it.to_string())),
        ];
        all.into_iter()
            .filter_map(|(flag, value)| Some((flag, value?)))
    }
}
