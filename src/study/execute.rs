//! Asks an engine about every run of a study, and puts the findings together.

use index_vec::IndexVec;

use super::night;
use super::prepared::Study;
use super::progress::Progress;
use super::run::Job;
use super::{compare, house_rules, setup, verdicts, warnings, workers};
use crate::diagnostic::Result;
use crate::findings::strategy::BestPlay;
use crate::findings::{Command, Findings, Run, RunConfig, RunId};
use crate::scenario::case::Measures;

impl Study {
    /// `command` names the scenario and its overrides, and gains the flags of the config.
    pub fn run(
        &self,
        config: RunConfig,
        command: Command,
        progress: &Progress,
    ) -> Result<Findings> {
        progress.begin(self.grid.runs(), config.trials);
        let answers = workers::in_order(self.grid.runs(), |index, is_needed| {
            let program = self.program(index)?;
            let job = Job {
                study: self,
                index,
                config,
                progress,
                is_needed,
            };
            job.answer_and_strategy(&program)
        })?;
        let (answers, strategies): (Vec<_>, Vec<_>) = answers.into_iter().unzip();
        let strategies: Vec<_> = strategies.into_iter().flatten().collect();
        let target = self.target.as_ref().ok().filter(|_| !strategies.is_empty());
        let (runs, imprecise): (Vec<_>, Vec<bool>) = answers.into_iter().unzip();

        let (grid, compiled, cancel) = (&self.grid, &self.compiled, &self.cancel);
        let mut warnings = self.warnings.clone();
        warnings.extend(house_rules::with_the_same_odds(grid, compiled, &runs));
        warnings.extend(warnings::about_figures(
            grid,
            &compiled.measures,
            &runs,
            cancel,
        ));
        warnings.extend(warnings::about_precision(grid, &imprecise, config));
        let runs: IndexVec<RunId, Run> = runs.into();
        let comparisons = compare::with_baseline(
            &compiled.measures,
            &runs,
            config.confidence,
            cancel,
            |run| compiled.is_as_baseline(grid, run.index()),
        )?;
        let expects = self.goals.expects(grid, &runs);
        let solves = self.goals.solves(grid, &runs, config.confidence);
        let night = night::findings(self, &runs.raw[0], config)?;
        // Cancelling may have cut short a table or a proof, and then these are not the figures of this seed.
        cancel.check()?;

        let scenario = &*grid.scenario;
        Ok(Findings {
            name: scenario.name.clone(),
            title: scenario.title.clone().or_else(|| night::title(grid)),
            night,
            description: scenario.description.clone(),
            is_quick_question: matches!(scenario.measures, Measures::LastExpression { .. }),
            command: command.configured(config, &scenario.options),
            config,
            rules: setup::rules(scenario),
            axes: setup::axes(scenario, &compiled.settings),
            variants: setup::variants(scenario, &compiled.settings),
            cases: setup::cases(grid),
            verdicts: verdicts::of(grid, &compiled.measures, &expects),
            measures: compiled.measures.clone().into(),
            groups: self.groups.clone(),
            runs,
            comparisons,
            charts: self.charts.clone(),
            uncharted: self.uncharted,
            best_play: target.map(|target| BestPlay {
                direction: target.direction,
                measure: target.measure,
                is_assumed: target.is_assumed,
                strategies,
            }),
            solves,
            expects,
            notes: self.notes.clone(),
            warnings,
        })
    }
}
