//! The findings of one scenario, and the ways to look things up in them.

use index_vec::IndexVec;
use serde::Serialize;

use super::chart::Chart;
use super::command::Command;
use super::config::RunConfig;
use super::goal::{Expect, Solve};
use super::index::{CaseId, MeasureId, RunId, VariantId};
use super::measure::{Figure, Group, Measure, figures};
use super::night::Night;
use super::run::{Comparison, Run};
use super::setup::{Axis, AxisValue, Case, Rules, Variant};
use super::strategy::BestPlay;
use crate::analysis::Standing;
use crate::diagnostic::Diagnostic;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Findings {
    /// The report's folder below `--out`, with `/` between its parts.
    pub name: String,
    pub title: Option<String>,
    pub description: Option<String>,
    /// Whether it measures a script's last expression, as `odds` does.
    pub is_quick_question: bool,
    /// What gives these findings again.
    pub command: Command,
    pub config: RunConfig,
    pub rules: Rules,
    /// The first changes slowest.
    pub axes: Vec<Axis>,
    /// Never empty.
    pub variants: IndexVec<VariantId, Variant>,
    /// Those that `where` kept. Never empty.
    pub cases: IndexVec<CaseId, Case>,
    /// Of all cases together, in the order written.
    pub measures: IndexVec<MeasureId, Measure>,
    /// Each measure that gets a table: by itself, or with the other items of its list.
    pub groups: Vec<Group>,
    /// Every case of the first variant, then every case of the next.
    pub runs: IndexVec<RunId, Run>,
    /// In the order of `runs`, then of measures and outcomes.
    pub comparisons: Vec<Comparison>,
    /// Those that the scenario asks for, or else those that suit its measures.
    pub charts: Vec<Chart>,
    /// How many groups were too many to get a chart without asking.
    pub uncharted: usize,
    /// Where the scenario is one night of encounters.
    pub night: Option<Night>,
    /// Where some run chooses.
    pub best_play: Option<BestPlay>,
    pub solves: Vec<Solve>,
    pub expects: Vec<Expect>,
    /// Sentences that are no cause for alarm: the cases that a `where` kept, the rows of a roster.
    pub notes: Vec<String>,
    pub warnings: Vec<Diagnostic>,
    /// An error for each `[[expect]]` that missed, and a warning for each that was too close to call.
    pub verdicts: Vec<Diagnostic>,
}

impl Findings {
    pub fn run(&self, variant: VariantId, case: CaseId) -> &Run {
        &self.runs[self.run_id(variant, case)]
    }

    pub fn run_id(&self, variant: VariantId, case: CaseId) -> RunId {
        RunId::new(variant.index() * self.cases.len() + case.index())
    }

    /// Each axis, with its value in a case.
    pub fn values(&self, case: CaseId) -> impl Iterator<Item = (&Axis, &AxisValue)> {
        let places = self.axes.iter().zip(&self.cases[case].places);
        places.map(|(axis, &place)| (axis, &axis.values[place]))
    }

    /// Each measure in order, a label once for each outcome: the rows of one run in `summary.csv`.
    pub fn figures(&self) -> impl Iterator<Item = Figure> + '_ {
        figures(&self.measures.raw)
    }

    /// Whether any `[[expect]]` missed.
    pub fn has_missed(&self) -> bool {
        let mut checks = self.expects.iter().flat_map(|expect| &expect.checks);
        checks.any(|check| check.standing == Standing::Missed)
    }
}
