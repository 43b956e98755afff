//! The runs of a scenario: each variant at each point that `where` keeps. And the runs that other `where`s pick.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use super::workers;
use crate::cancel::CancelToken;
use crate::compile::{self, Usage};
use crate::diagnostic::{Diagnostic, Result};
use crate::language::walk::Node;
use crate::phrases::counted;
use crate::scenario::case::{Case, Input};
use crate::scenario::{Condition, Scenario};

/// Run number `variant × cases + case` is that case under that variant.
pub(super) struct Grid {
    pub scenario: Arc<Scenario>,
    /// The points of the scenario that were kept.
    pub cases: Vec<usize>,
    /// Every loop over the runs heeds it.
    pub cancel: CancelToken,
}

/// What preparing a study has to say, gathered along the way.
#[derive(Default)]
pub(super) struct Remarks {
    pub notes: Vec<String>,
    /// Errors and warnings.
    pub complaints: Vec<Diagnostic>,
    /// What the `where`s read.
    pub read: Read,
}

#[derive(Default)]
pub(super) struct Read {
    pub keys: BTreeSet<String>,
    pub columns: BTreeSet<(Arc<str>, Arc<str>)>,
    pub fields: BTreeSet<Arc<str>>,
    pub sheets: BTreeSet<Arc<str>>,
    pub missing_fields: BTreeSet<(Arc<str>, Option<Arc<str>>)>,
}

impl Remarks {
    /// Resolves each `[[table]]` of a scenario. An error is put aside, so that every table gets its say.
    pub fn each<S, T>(
        &mut self,
        table: &str,
        specs: &[S],
        resolve: impl Fn(&mut Self, &str, &S) -> Result<T>,
    ) -> Vec<T> {
        let mut resolved = Vec::new();
        for (spec, number) in specs.iter().zip(1..) {
            match resolve(self, &format!("[[{table}]] {number}"), spec) {
                Ok(found) => resolved.push(found),
                Err(error) => self.complaints.push(error),
            }
        }
        resolved
    }
}

impl Read {
    pub fn add(&mut self, usage: &mut Usage) {
        self.keys.extend(std::mem::take(&mut usage.keys));
        self.columns.extend(std::mem::take(&mut usage.columns));
        self.sheets.extend(std::mem::take(&mut usage.sheets));
        self.fields.extend(std::mem::take(&mut usage.fields));
        self.missing_fields
            .extend(std::mem::take(&mut usage.missing_fields));
    }
}

impl Grid {
    /// Every variant runs the same cases, so the first decides which are kept.
    pub fn new(
        scenario: Arc<Scenario>,
        cancel: &CancelToken,
        remarks: &mut Remarks,
    ) -> Result<Self> {
        let mut grid = Self {
            cases: (0..scenario.points()).collect(),
            scenario,
            cancel: cancel.clone(),
        };
        if let Some(condition) = &grid.scenario.condition {
            let kept = grid.test(condition, grid.cases.len(), false, &mut remarks.read)?;
            remarks.notes.push(note_on("`where`", condition, &kept)?);
            grid.cases.retain(|point| kept[*point]);
        }
        Ok(grid)
    }

    /// Whether the `where` of a chart, a solution or an expectation picks each run. A flag may take away the
    /// cases of a chart, which `can_be_left_out`, and that is no reason to withhold the figures.
    pub fn pick(
        &self,
        owner: &str,
        can_be_left_out: bool,
        condition: Option<&Condition>,
        remarks: &mut Remarks,
    ) -> Result<Vec<bool>> {
        let Some(condition) = condition else {
            return Ok(vec![true; self.runs()]);
        };
        let mut read = Read::default();
        let picked = self.test(condition, self.runs(), true, &mut read)?;
        if can_be_left_out && !picked.contains(&true) && self.is_narrowed_by_flags(condition) {
            let message =
                format!("{owner} is left out, since the flags leave no case for its `where`");
            remarks
                .complaints
                .push(Diagnostic::warning(message).at(&condition.span));
            return Ok(picked);
        }
        remarks
            .notes
            .push(note_on(&format!("{owner}: `where`"), condition, &picked)?);
        // An axis that only such a `where` reads still changes no figure.
        read.keys
            .retain(|key| self.scenario.axes.iter().all(|axis| axis.name != *key));
        remarks.read.keys.append(&mut read.keys);
        remarks.read.columns.append(&mut read.columns);
        remarks.read.fields.append(&mut read.fields);
        Ok(picked)
    }

    /// Whether `--set` or `--sweep` gave the values of an axis that the condition names.
    fn is_narrowed_by_flags(&self, condition: &Condition) -> bool {
        let mut by_flags = self
            .scenario
            .axes
            .iter()
            .filter(|axis| axis.is_from_a_flag());
        by_flags.any(|axis| Node::Expr(condition).mentions(&axis.values[0].assignment.key[0]))
    }

    fn test(
        &self,
        condition: &Condition,
        runs: usize,
        sees_variant: bool,
        read: &mut Read,
    ) -> Result<Vec<bool>> {
        let read = Mutex::new(read);
        workers::in_order(runs, |run, _| {
            self.cancel.check()?;
            let name = Input::Label(
                self.scenario.variants[self.variant(run)]
                    .name
                    .as_str()
                    .into(),
            );
            let extra = sees_variant.then_some(("variant", name));
            let (holds, mut usage) = compile::holds(&self.case(run), condition, extra.as_slice())
                .map_err(|error| self.locate(error, run))?;
            read.lock()
                .expect("adding to a set cannot panic")
                .add(&mut usage);
            Ok(holds)
        })
    }

    pub fn runs(&self) -> usize {
        self.scenario.variants.len() * self.cases.len()
    }

    pub fn variant(&self, run: usize) -> usize {
        run / self.cases.len()
    }

    /// The run of the same case under the first variant.
    pub fn baseline(&self, run: usize) -> usize {
        run % self.cases.len()
    }

    pub fn point(&self, run: usize) -> usize {
        self.cases[self.baseline(run)]
    }

    pub fn case(&self, run: usize) -> Case {
        Case {
            cancel: self.cancel.clone(),
            ..self.scenario.case(self.variant(run), self.point(run))
        }
    }

    pub fn describe(&self, run: usize) -> Option<String> {
        describe(&self.scenario, self.variant(run), self.point(run))
    }

    /// Says in which case the error or warning arose.
    pub fn locate(&self, error: Diagnostic, run: usize) -> Diagnostic {
        self.locate_many(error, run, 1)
    }

    pub fn locate_many(&self, error: Diagnostic, first_run: usize, runs: usize) -> Diagnostic {
        let place = if self.scenario.axes.is_empty() {
            "in the"
        } else {
            "in the case"
        };
        match self.describe(first_run) {
            Some(case) if runs > 1 => error.note(format!(
                "{place} {case}, and in {}",
                counted(runs - 1, "other")
            )),
            Some(case) => error.note(format!("{place} {case}")),
            None => error,
        }
    }

    /// The name of a run's random stream. It holds no position, so other cases can come and go.
    pub fn stream(&self, run: usize, seed: u64) -> Vec<u8> {
        let axes = self.scenario.axes.iter().map(|axis| axis.name.as_str());
        let mut values: Vec<_> = axes.zip(self.scenario.values(self.point(run))).collect();
        values.sort_by_key(|(axis, _)| *axis);
        let variant = self.scenario.variants[self.variant(run)].name.as_str();
        let mut bytes = seed.to_le_bytes().to_vec();
        for text in values
            .iter()
            .flat_map(|(axis, value)| [*axis, &value.shown])
            .chain([variant])
        {
            bytes.extend((text.len() as u64).to_le_bytes());
            bytes.extend(text.as_bytes());
        }
        bytes
    }
}

/// `pool = 3, method = evocation, variant "2d6"`, or `None` for a scenario's only run.
fn describe(scenario: &Scenario, variant: usize, point: usize) -> Option<String> {
    let values = scenario.axes.iter().zip(scenario.values(point));
    let mut parts: Vec<_> = values
        .map(|(axis, value)| format!("{} = {}", axis.name, value.shown))
        .collect();
    if scenario.variants.len() > 1 {
        parts.push(format!("variant \"{}\"", scenario.variants[variant].name));
    }
    (!parts.is_empty()).then(|| parts.join(", "))
}

/// How many cases a `where` kept, or the error for keeping none.
fn note_on(subject: &str, condition: &Condition, kept: &[bool]) -> Result<String> {
    let of_all = counted(kept.len(), "case");
    match kept.iter().filter(|kept| **kept).count() {
        0 => Err(Diagnostic::error(format!("this `where` keeps none of the {of_all}"))
            .at(&condition.span)
            .help("check its names and values against the axes, and against any `--set` or `--sweep`")),
        count => Ok(format!("{subject} kept {count} of {of_all} ({})", condition.span.text().trim())),
    }
}
