//! A question that has been compiled, and can be run roughly or in full.

use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};

use super::folder::Folder;
use super::posed::Posed;
use super::problems::{Outcome, Problems};
use super::question::{Question, View};
use super::roll_values;
use crate::anydice;
use crate::cancel::CancelToken;
use crate::diagnostic::{Diagnostic, Result};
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
    work: Work,
}

enum Work {
    Study(Box<Compiled>),
    /// An AnyDice program is worked out as it is read.
    Solved(Box<Findings>),
}

struct Compiled {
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

impl Work {
    fn of_scenario(
        scenario: Scenario,
        flags: &Options,
        command: Command,
        cancel: &CancelToken,
    ) -> Outcome<Self> {
        Ok(Self::Study(Box::new(Compiled {
            config: RunConfig::of(flags, &scenario),
            study: Study::prepare(Arc::new(scenario), Thoroughness::FirstError, cancel)?,
            command,
            fingerprints: OnceLock::new(),
        })))
    }

    fn of_roll(
        script: &str,
        given: Option<&str>,
        overrides: Overrides,
        flags: &Options,
        cancel: &CancelToken,
    ) -> Outcome<Self> {
        let files = Files::new(MemoryFiles::default());
        let verb = Verb::Odds {
            script: script.trim().to_owned(),
            given: given.map(str::to_owned),
        };
        let command = Command::new(verb, &overrides);
        let Some(program) = anydice::recognised(script) else {
            let scenario = scenario::quick_question(&files, script, given, &overrides)?;
            return Self::of_scenario(scenario, flags, command, cancel);
        };
        if given.is_some() || overrides != Overrides::default() {
            let error = Diagnostic::error(
                "this is an AnyDice program, which takes no condition, values or goal",
            );
            return Err(error
                .help("clear those, and change the program itself")
                .into());
        }
        let mut findings = anydice::run(&program, cancel)?.findings(command)?;
        findings.notes.push(anydice::RECOGNISED.to_owned());
        Ok(Self::Solved(Box::new(findings)))
    }

    fn compiled(&self) -> Option<&Compiled> {
        match self {
            Self::Study(compiled) => Some(compiled),
            Self::Solved(_) => None,
        }
    }

    fn play(&self, trials: Option<u64>, progress: &Progress) -> Result<Findings> {
        let Compiled {
            study,
            config,
            command,
            ..
        } = match self {
            Self::Study(compiled) => &**compiled,
            Self::Solved(findings) => return Ok(Findings::clone(findings)),
        };
        let Some(trials) = trials else {
            return study.run(*config, command.clone(), progress);
        };
        let mut rough = study.run(config.rough(trials), command.clone(), progress)?;
        // Its own command and warnings would be of its few trials.
        rough.command = command
            .clone()
            .configured(*config, &study.scenario().options);
        rough.warnings = study.warnings.clone();
        Ok(rough)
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
                parts: vec![Part {
                    roll: None,
                    work: Work::of_scenario(posed.load()?, &flags, command, cancel)?,
                }],
                chart: None,
                is_unsaved: posed.is_unsaved,
            });
        };
        let (mut parts, mut readings, mut errors) = (Vec::new(), Vec::new(), Problems::default());
        let rolls = odds.rolls()?;
        let overrides = roll_values::for_each(&rolls, odds, cancel);
        for (roll, overrides) in rolls.into_iter().zip(overrides) {
            let mut problems = Problems::default();
            match Work::of_roll(roll.script, odds.given(), overrides, &flags, cancel) {
                Ok(work) => parts.push(Part {
                    roll: Some((roll.position, roll.name)),
                    work,
                }),
                Err(own) => problems = own.in_roll(Some(roll.position)),
            }
            cancel.check()?;
            let is_anydice = anydice::recognised(roll.script).is_some();
            let dice = describe_dice(roll.script).into_iter().take(if is_anydice {
                0
            } else {
                MOST_READINGS
            });
            let dice =
                dice.map(|(notation, words)| json!({ "notation": notation, "words": words }));
            readings.push(json!({
                "roll": roll.position,
                "is_anydice": is_anydice,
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

    /// All its parts have the same flags.
    fn first_compiled(&self) -> Option<&Compiled> {
        self.parts.iter().find_map(|part| part.work.compiled())
    }

    /// The trials of each rough look.
    pub fn looks(&self) -> Vec<u64> {
        let first = self.first_compiled();
        first.map_or(Vec::new(), |it| it.study.rough_trials(&it.config))
    }

    /// Whether the full run may need no trials, and so be over before a rough one.
    pub fn may_be_exact(&self) -> bool {
        let engine = self.first_compiled().map(|it| it.config.engine);
        matches!(engine, Some(EngineChoice::Exact | EngineChoice::Auto))
    }

    /// In full, or roughly with so many trials.
    pub fn play(&self, trials: Option<u64>, progress: &Progress) -> Outcome<Played> {
        let (mut all, mut parts, mut commands) = (Vec::new(), Vec::new(), Vec::new());
        let mut problems = Problems::default();
        for (index, part) in self.parts.iter().enumerate() {
            let (position, name) = part.roll.clone().unzip();
            let own = match part.work.play(trials, progress) {
                Ok(findings) => {
                    commands.push(quoted_command(&findings.command.words()));
                    parts.push(index);
                    let warnings = Problems::of(&findings.warnings);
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

    /// For each run of what it gave, or none if some had no program.
    pub fn fingerprints(&self, played: &Played) -> Result<Vec<u128>> {
        let parts: Option<Vec<_>> = played
            .parts
            .iter()
            .map(|it| self.parts[*it].work.compiled())
            .collect();
        let each = parts.into_iter().flatten().map(|it| {
            it.fingerprints
                .get_or_init(|| it.study.fingerprints())
                .clone()
        });
        Ok(each.collect::<Result<Vec<_>>>()?.concat())
    }
}
