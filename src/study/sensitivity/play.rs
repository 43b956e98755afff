//! Runs a case with one input moved.

use std::sync::Arc;

use super::moves::Planned;
use crate::analysis::Estimate;
use crate::compile;
use crate::diagnostic::{Result, Source, Span};
use crate::findings::{Figure, Run, RunConfig};
use crate::program::{Measure, Program, Role};
use crate::scenario::case::{Assignment, Input, Layer, Origin};
use crate::study::compiled::fingerprint;
use crate::study::prepared::Study;
use crate::study::progress::Progress;
use crate::study::run::Job;

pub(super) struct Player<'a> {
    pub study: &'a Study,
    /// Those that were asked about.
    pub figures: &'a [Figure],
    pub progress: &'a Progress,
}

pub(super) enum Played {
    /// The very program that the case has without the move.
    Same,
    Figures {
        /// One for each of the player's `figures`. The outer `None` is for a measure that the case lacks.
        estimates: Vec<Option<Option<Estimate>>>,
        trials: Option<u64>,
    },
    Refused(String),
    /// A step from an empty cell that does not count as what it seemed to.
    NoStep,
}

impl Player<'_> {
    /// With only the measures that were asked about, so that a move which touches none of them changes nothing.
    pub fn program(&self, run: usize, change: Option<(&Planned, &Input)>) -> Result<Program> {
        let Study { grid, compiled, .. } = self.study;
        let mut case = grid.case(run);
        if let Some((planned, value)) = change {
            case.layers.push(Layer::Value(Arc::new(Assignment {
                key: planned.key.clone(),
                value: value.clone(),
                origin: if planned.is_setting {
                    Origin::Settings
                } else {
                    Origin::SetFlag
                },
                span: Span::whole(&Source::new("--set", planned.shown.input.clone())),
            })));
        }
        // Choices go by the goal, whichever measures were asked about.
        let goal = self
            .study
            .target
            .as_ref()
            .ok()
            .filter(|it| !it.is_assumed || compiled.choice.is_some());
        let asked = self.figures.iter().map(|it| it.measure);
        let wanted = || {
            asked
                .clone()
                .chain(goal.map(|it| it.measure))
                .map(|it| it.index())
        };
        let wants_a_track = wanted().any(|at| compiled.measures[at].steps.is_some());
        let mut was_wanted = false;
        let is_wanted = |measure: &Measure| match measure.role {
            // These follow the dividend that they serve.
            Role::Divisor | Role::Sum => was_wanted,
            Role::Reach(_) => wants_a_track,
            Role::Pair(..) => false,
            Role::Plain | Role::Dividend | Role::Step(..) => {
                let position = compiled.positions.get(&measure.name);
                was_wanted = position.is_some_and(|own| wanted().any(|at| at == *own));
                was_wanted
            }
        };
        compile::compile_measuring(&case, is_wanted)
    }

    pub fn answer(&self, run: usize, program: &Program, config: RunConfig) -> Result<(Run, bool)> {
        let job = Job {
            study: self.study,
            index: run,
            config,
            progress: self.progress,
            is_needed: &|| true,
        };
        job.answer(program)
    }

    /// `unmoved` is the fingerprint of the case as it stands. Each `round` has dice of its own.
    pub fn play(
        &self,
        planned: &Planned,
        unmoved: u128,
        config: RunConfig,
        round: u64,
    ) -> Result<Played> {
        let played = self.attempt(planned, unmoved, config, round);
        self.study.cancel.check()?;
        let played = played.unwrap_or_else(|error| Played::Refused(error.message.clone()));
        if !matches!(played, Played::Figures { .. }) {
            self.progress.finish_run(0);
        }
        Ok(played)
    }

    fn attempt(
        &self,
        planned: &Planned,
        unmoved: u128,
        config: RunConfig,
        round: u64,
    ) -> Result<Played> {
        let run = planned.shown.run.index();
        let program = self.program(run, Some((planned, &planned.to)))?;
        let own = fingerprint(&program);
        if own == unmoved {
            return Ok(Played::Same);
        }
        if let Some(supposed) = &planned.supposes {
            let filled_in = self.program(run, Some((planned, supposed)));
            if !filled_in.is_ok_and(|program| fingerprint(&program) == unmoved) {
                return Ok(Played::NoStep);
            }
        }
        // Dice that go by the program are independent of the baseline's, and alike for two moves that come to the same.
        let seed = (config.seed ^ own as u64).wrapping_add(round);
        let (found, _) = self.answer(run, &program, RunConfig { seed, ..config })?;
        let estimate = |figure: &Figure| {
            found.readings[figure.measure]
                .as_ref()
                .map(|_| found.estimate(*figure))
        };
        Ok(Played::Figures {
            estimates: self.figures.iter().map(estimate).collect(),
            trials: found.trials,
        })
    }
}
