//! A question that has been compiled, and can be run roughly or in full.

use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};

use super::folder::Folder;
use super::posed::Posed;
use super::problems::{Outcome, Problems};
use super::question::{Odds, Question, Roll, View};
use crate::cancel::CancelToken;
use crate::diagnostic::Result;
use crate::findings::{Command, Findings, RunConfig, Verb};
use crate::language::describe_dice;
use crate::report::quoted_command;
use crate::scenario::{
    self, ChartKind, EngineChoice, Files, MemoryFiles, Options, Overrides, Scenario,
};
use crate::study::{Progress, Study, Thoroughness, overlay};

const MOST_READINGS: usize = 40;

/// What one command would run.
struct Part {
    /// For a roll, its position and name.
    roll: Option<(usize, String)>,
    study: Study,
    config: RunConfig,
    command: Command,
    fingerprints: OnceLock<Result<Vec<u128>>>,
}

pub(super) struct Job {
    /// Never empty.
    parts: Vec<Part>,
    /// For rolls, how their numbers are drawn.
    pub chart: Option<ChartKind>,
    pub is_unsaved: bool,
}

/// What a job gave.
pub(super) struct Played {
    pub findings: Findings,
    /// Those that give the same figures in full.
    pub commands: Vec<String>,
    /// Warnings, and the errors of any rolls that failed.
    pub problems: Problems,
    parts: Vec<usize>,
}

impl Part {
    fn new(
        scenario: Scenario,
        flags: &Options,
        command: Command,
        cancel: &CancelToken,
    ) -> Outcome<Self> {
        Ok(Self {
            roll: None,
            config: RunConfig::of(flags, &scenario),
            study: Study::prepare(Arc::new(scenario), Thoroughness::FirstError, cancel)?,
            command,
            fingerprints: OnceLock::new(),
        })
    }

    fn of_roll(roll: &Roll, odds: &Odds, flags: &Options, cancel: &CancelToken) -> Outcome<Self> {
        let (files, none) = (Files::new(MemoryFiles::default()), Overrides::default());
        let scenario = scenario::quick_question(&files, roll.script, odds.given(), &none)?;
        let verb = Verb::Odds {
            script: roll.script.trim().to_owned(),
            given: odds.given().map(str::to_owned),
        };
        Ok(Self {
            roll: Some((roll.position, roll.name.clone())),
            ..Self::new(scenario, flags, Command::new(verb, &none), cancel)?
        })
    }
}

impl Job {
    /// `tell` hears how each roll was read, whether or not any can be run.
    pub fn prepare(
        folder: &Folder,
        question: &Question,
        cancel: &CancelToken,
        tell: impl FnOnce(Vec<Value>),
    ) -> Outcome<Self> {
        let flags = question.flags()?;
        let View::Odds(odds) = &question.view else {
            let posed = Posed::new(folder, question)?;
            let command = Command::new(Verb::Run(posed.target.clone()), &posed.overrides);
            return Ok(Self {
                parts: vec![Part::new(posed.load()?, &flags, command, cancel)?],
                chart: None,
                is_unsaved: posed.is_unsaved,
            });
        };
        let (mut parts, mut readings, mut errors) = (Vec::new(), Vec::new(), Problems::default());
        for roll in odds.rolls()? {
            let mut problems = Problems::default();
            match Part::of_roll(&roll, odds, &flags, cancel) {
                Ok(part) => parts.push(part),
                Err(own) => problems = own.in_roll(Some(roll.position)),
            }
            cancel.check()?;
            let dice = describe_dice(roll.script).into_iter().take(MOST_READINGS);
            let dice =
                dice.map(|(notation, words)| json!({ "notation": notation, "words": words }));
            readings.push(json!({
                "roll": roll.position,
                "is_anydice": false,
                "dice": dice.collect::<Vec<_>>(),
                "problems": problems,
            }));
            errors.0.extend(problems.0);
        }
        tell(readings);
        match parts.is_empty() {
            true => Err(errors),
            false => Ok(Self {
                parts,
                chart: Some(odds.chart()),
                is_unsaved: false,
            }),
        }
    }

    /// The trials of each rough look.
    pub fn looks(&self) -> Vec<u64> {
        let first = &self.parts[0];
        first.study.rough_trials(&first.config)
    }

    /// Whether the full run may need no trials, and so be over before a rough one.
    pub fn may_be_exact(&self) -> bool {
        matches!(
            self.parts[0].config.engine,
            EngineChoice::Exact | EngineChoice::Auto
        )
    }

    /// In full, or roughly with so many trials.
    pub fn play(&self, trials: Option<u64>, progress: &Progress) -> Outcome<Played> {
        let (mut all, mut parts, mut commands) = (Vec::new(), Vec::new(), Vec::new());
        let mut problems = Problems::default();
        for (index, part) in self.parts.iter().enumerate() {
            let (position, name) = part.roll.clone().unzip();
            let config = trials.map_or(part.config, |trials| part.config.rough(trials));
            let own = match part.study.run(config, part.command.clone(), progress) {
                Ok(findings) => {
                    let full = part
                        .command
                        .clone()
                        .configured(part.config, &part.study.scenario().options);
                    commands.push(quoted_command(&full.words()));
                    parts.push(index);
                    // A rough run's own warnings may be of its few trials alone.
                    let warnings = Problems::of(if trials.is_some() {
                        &part.study.warnings
                    } else {
                        &findings.warnings
                    });
                    all.push((name.unwrap_or_default(), findings));
                    warnings
                }
                Err(error) => error.into(),
            };
            problems.0.extend(own.in_roll(position).0);
        }
        let mut findings = match self.chart {
            _ if all.is_empty() => return Err(problems),
            Some(kind) => overlay(all, kind),
            None => all.remove(0).1,
        };
        if commands.len() > 1 {
            findings.description = Some(format!(
                "Each roll was worked out by itself:\n\n{}",
                commands.join("\n\n")
            ));
        }
        Ok(Played {
            findings,
            commands,
            problems,
            parts,
        })
    }

    /// For each run of what it gave.
    pub fn fingerprints(&self, played: &Played) -> Result<Vec<u128>> {
        let parts = played.parts.iter().map(|index| &self.parts[*index]);
        let each = parts.map(|part| {
            part.fingerprints
                .get_or_init(|| part.study.fingerprints())
                .clone()
        });
        Ok(each.collect::<Result<Vec<_>>>()?.concat())
    }
}
