//! Runs one program of a design, as a study of its own, since a design may change which measures and labels exist.

use std::sync::Arc;

use super::programs::Origin;
use super::tuning::Tuning;
use crate::analysis::Estimate;
use crate::diagnostic::Result;
use crate::findings::{Figure, Reading, RunConfig, Test};
use crate::language::label_key;
use crate::study::compiled::{CompiledCases, Thoroughness};
use crate::study::goals::Goals;
use crate::study::prepared::Study;
use crate::study::progress::Progress;
use crate::study::run::Job;
use crate::study::selection::Grid;

pub(super) struct Sample {
    /// For each criterion, with the estimate that it is about first. `None` where the case lacks the measure.
    pub readings: Vec<Option<Reading>>,
    /// `None` for an exact answer.
    pub trials: Option<u64>,
}

/// The test as it applies to a `Sample`'s reading.
pub(super) fn of_a_sample(test: Test) -> Test {
    let figure = Figure {
        outcome: None,
        ..test.figure
    };
    Test { figure, ..test }
}

/// A figure that cannot be had counts as a whole miss.
pub(super) fn miss(test: &Test, value: Option<f64>) -> f64 {
    let Some(value) = value else { return 1.0 };
    let limit = test
        .at_least
        .filter(|least| value < *least)
        .or(test.at_most);
    test.shortfall(value).max(0.0) / limit.map_or(1.0, |limit| limit.abs().max(1.0))
}

impl Tuning {
    /// Only a sample that `is_final` gets the costly second opinions on heavy tails.
    pub(super) fn sample(
        &self,
        origin: Origin,
        config: RunConfig,
        is_final: bool,
    ) -> Result<Sample> {
        let locate = |error| self.space.locate(error, origin.design);
        let study = self.study_of(origin, is_final).map_err(locate)?;
        let job = Job {
            study: &study,
            index: 0,
            config,
            progress: &Progress::default(),
            is_needed: &|| true,
        };
        let (run, _) = job.answer(&*study.program(0)?).map_err(locate)?;
        let reading = |figure: Figure| {
            let wanted = &self.study.measures()[figure.measure.index()];
            let position = *study.compiled.positions.get(&wanted.name)?;
            let mut reading = run.readings.raw[position].clone()?;
            if let Some(outcome) = figure.outcome {
                let key = label_key(&wanted.outcomes[outcome]);
                let mut outcomes = study.measures()[position].outcomes.iter();
                let chance = match outcomes.position(|own| label_key(own) == key) {
                    Some(own) => reading.estimates.get(own).copied(),
                    None => (reading.estimates.first())
                        .map(|any| Estimate { value: 0.0, ..*any }.fixed()),
                };
                reading.estimates = chance.into_iter().collect();
            }
            Some(reading)
        };
        let criteria = self.study.goals.criteria.iter();
        Ok(Sample {
            readings: criteria.map(|it| reading(it.test.figure)).collect(),
            trials: run.trials,
        })
    }

    fn study_of(&self, Origin { design, run, .. }: Origin, is_final: bool) -> Result<Study> {
        let (whole, cancel) = (&self.study.grid, &self.study.cancel);
        let values = self.space.assignments(&self.space.places(design));
        let mut scenario = whole.scenario.under(&values);
        scenario.variants = vec![scenario.variants.swap_remove(whole.variant(run))];
        if !is_final {
            scenario.expects.clear();
            scenario.solves.clear();
        }
        let grid = Grid {
            scenario: Arc::new(scenario),
            cases: vec![whole.point(run)],
            cancel: cancel.clone(),
        };
        let compiled = CompiledCases::compile(&grid, Thoroughness::FirstError)
            .map_err(|mut errors| errors.swap_remove(0))?;
        Ok(Study {
            grid,
            compiled,
            groups: Vec::new(),
            charts: Vec::new(),
            uncharted: 0,
            goals: Goals::default(),
            target: self.study.target.clone(),
            cancel: cancel.clone(),
            tells_strategy: false,
            notes: Vec::new(),
            warnings: Vec::new(),
        })
    }
}
