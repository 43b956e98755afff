//! What the page asks, as it arrives.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

use super::grids::Night;
use super::problems::Problems;
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::report::{plain, shortened};
use crate::scenario::{ChartKind, Direction, Options, Overrides, figures};

const MOST_ROLLS: usize = 12;

#[derive(Clone, Deserialize)]
pub(super) struct Question {
    #[serde(flatten)]
    method: Method,
    #[serde(flatten)]
    pub view: View,
}

/// Each as it would be typed after its flag.
#[derive(Clone, Deserialize)]
struct Method {
    seed: Option<String>,
    trials: Option<String>,
    precision: Option<String>,
    engine: Option<String>,
}

#[derive(Clone, Deserialize)]
#[serde(tag = "view", rename_all = "snake_case")]
pub(super) enum View {
    Odds(Odds),
    Scenario(Edited),
    Night(Night),
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Odds {
    rolls: Vec<String>,
    given: Option<String>,
    #[serde(default)]
    mode: Mode,
    /// Each as it would be typed after `--set`.
    #[serde(default)]
    set: Vec<String>,
    maximise: Option<String>,
    minimise: Option<String>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Mode {
    #[default]
    Chances,
    AtLeast,
    AtMost,
}

/// A scenario, with all that the page lays over it.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct Edited {
    /// A bundled name, or a path in the folder.
    pub name: String,
    pub bundled: bool,
    /// Texts that stand in for files, by path.
    pub files: BTreeMap<PathBuf, String>,
    #[serde(rename = "use")]
    pub uses: Vec<PathBuf>,
    pub set: BTreeMap<String, String>,
    pub task: Task,
    /// What `sensitivity` ranks by.
    pub measures: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Task {
    #[default]
    Run,
    Balance,
    Sensitivity,
}

/// A request for controls or for a story.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct InLane {
    pub lane: String,
    pub serial: Option<u64>,
    pub question: Question,
    pub until: Option<String>,
}

pub(super) struct Roll<'q> {
    /// Among all that were sent, blank ones too.
    pub position: usize,
    /// Short, and unlike any other's.
    pub name: String,
    pub script: &'q str,
}

/// `None` for a box that was left empty.
pub(super) fn filled(text: &Option<String>) -> Option<&str> {
    text.as_deref()
        .map(str::trim)
        .filter(|text| !text.is_empty())
}

impl Question {
    pub fn flags(&self) -> Result<Options> {
        fn read<T>(
            flag: &str,
            typed: &Option<String>,
            parse: fn(&str) -> std::result::Result<T, String>,
        ) -> Result<Option<T>> {
            let one = |text| {
                parse(text).map_err(|message| {
                    Diagnostic::error(message).at(&Span::whole(&Source::new(flag, text)))
                })
            };
            filled(typed).map(one).transpose()
        }
        let engine = |typed: &str| {
            let found = figures::ENGINES.iter().find(|(name, _)| *name == typed);
            found
                .map(|(_, engine)| *engine)
                .ok_or(format!("there is no engine `{typed}`"))
        };
        let method = &self.method;
        Ok(Options {
            seed: read("--seed", &method.seed, figures::seed)?,
            trials: read("--trials", &method.trials, figures::trials)?,
            precision: read("--precision", &method.precision, figures::precision)?,
            engine: read("--engine", &method.engine, engine)?,
            ..Options::default()
        })
    }

    pub fn task(&self) -> Task {
        match &self.view {
            View::Scenario(edited) => edited.task,
            _ => Task::Run,
        }
    }

    /// With their cells, where the question has grids.
    pub fn marked(&self, mut problems: Problems) -> Problems {
        if let View::Night(night) = &self.view {
            night.mark(&mut problems);
        }
        problems
    }
}

impl Odds {
    /// Those that are not blank. Never none.
    pub fn rolls(&self) -> Result<Vec<Roll<'_>>> {
        const LONGEST_NAME: usize = 36;
        let mut rolls: Vec<Roll> = Vec::new();
        let scripts = self
            .rolls
            .iter()
            .enumerate()
            .filter(|(_, script)| !script.trim().is_empty());
        for (position, script) in scripts {
            if rolls.len() == MOST_ROLLS {
                return Err(Diagnostic::error(format!(
                    "this is past the limit of {MOST_ROLLS} rolls at once"
                ))
                .help("take one away"));
            }
            let last_line = script.trim().lines().last().unwrap_or_default();
            let mut name = shortened(&plain(last_line.trim()), LONGEST_NAME);
            if rolls.iter().any(|roll| roll.name == name) {
                name = format!("{name} (roll {})", position + 1);
            }
            rolls.push(Roll {
                position,
                name,
                script,
            });
        }
        match rolls.is_empty() {
            true => Err(Diagnostic::error("there is no roll yet").help("type one, such as `3d6`")),
            false => Ok(rolls),
        }
    }

    pub fn given(&self) -> Option<&str> {
        filled(&self.given)
    }

    pub fn overrides(&self) -> Overrides {
        let goal = |direction, measure| Some((direction, filled(measure)?.to_owned()));
        Overrides {
            set: self.set.clone(),
            objective: goal(Direction::Maximise, &self.maximise)
                .or_else(|| goal(Direction::Minimise, &self.minimise)),
            ..Overrides::default()
        }
    }

    pub fn chart(&self) -> ChartKind {
        match self.mode {
            Mode::Chances => ChartKind::Distribution,
            Mode::AtLeast => ChartKind::AtLeast,
            Mode::AtMost => ChartKind::AtMost,
        }
    }
}

impl Edited {
    pub fn overrides(&self) -> Overrides {
        let given = self
            .set
            .iter()
            .filter(|(_, value)| !value.trim().is_empty());
        Overrides {
            set: given.map(|(key, value)| format!("{key}={value}")).collect(),
            uses: self.uses.clone(),
            ..Overrides::default()
        }
    }
}
