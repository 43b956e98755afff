//! A scenario that is ready to run.

use std::sync::Arc;

use super::best_play::Target;
use super::compiled::{CompiledCases, Thoroughness};
use super::goals::Goals;
use super::groups::Groups;
use super::night;
use super::selection::{Grid, Remarks};
use super::{charts, house_rules, lints, rosters, unread};
use crate::cancel::CancelToken;
use crate::compile::{self, Mode};
use crate::diagnostic::{Diagnostic, Result};
use crate::findings::{Chart, Group, Measure};
use crate::program::Program;
use crate::scenario::Scenario;

/// A scenario that compiles in every case, and whose charts and goals name things that exist.
pub(crate) struct Study {
    pub(super) grid: Grid,
    pub(super) compiled: CompiledCases,
    pub(super) groups: Vec<Group>,
    pub(super) charts: Vec<Chart>,
    pub(super) uncharted: usize,
    pub(super) goals: Goals,
    /// What choices aim at. An error is kept until something chooses, as a moved input may make it do.
    pub(super) target: Result<Target>,
    pub(super) cancel: CancelToken,
    /// Rules take time to find, so a caller that shows only the figures turns this off.
    pub tells_strategy: bool,
    pub notes: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

impl Study {
    pub fn prepare(
        scenario: Arc<Scenario>,
        thoroughness: Thoroughness,
        cancel: &CancelToken,
    ) -> std::result::Result<Self, Vec<Diagnostic>> {
        let mut remarks = Remarks::default();
        let grid = Grid::new(scenario, cancel, &mut remarks).map_err(|error| vec![error])?;
        let mut compiled = CompiledCases::compile(&grid, thoroughness)
            .map_err(|errors| rosters::with_likely_causes(errors, &grid.scenario))?;
        let mut groups = Groups::new(&grid.scenario, &compiled.measures);
        groups.all = night::groups_to_show(&grid, &compiled.measures, groups.all);
        let (charts, uncharted) = charts::resolve(&grid, &compiled, &groups, &mut remarks);
        let goals = Goals::resolve(&grid, &groups, &mut remarks);
        let groups = groups.all;
        let target = Target::of(&grid.scenario, &compiled.measures, compiled.choice.as_ref());
        match (&target, &grid.scenario.objective, &compiled.choice) {
            (Err(_), None, None) => {}
            (Err(error), ..) => remarks.complaints.push(error.clone()),
            (Ok(_), Some(objective), None) => remarks.complaints.push(Target::is_idle(objective)),
            (Ok(target), None, Some(_)) => remarks.notes.push(target.note()),
            _ => {}
        }
        let complaints = [
            grid.scenario.warnings.clone(),
            std::mem::take(&mut remarks.complaints),
            lints::in_code(&grid.scenario),
            std::mem::take(&mut compiled.warnings),
            unread::unread_values(&grid, &compiled, &remarks.read),
            unread::unread_fields(&grid.scenario, &compiled, &remarks.read),
            rosters::misnamed_columns(&grid.scenario, &compiled, &remarks.read),
            house_rules::without_effect(&grid, &compiled),
        ];
        // A check that was cut short has nothing true to say.
        cancel.check().map_err(|error| vec![error])?;
        let (warnings, errors): (Vec<_>, Vec<_>) = complaints
            .into_iter()
            .flatten()
            .partition(|found| found.is_warning);
        if !errors.is_empty() {
            return Err(errors);
        }
        let mut notes = rosters::notes(&grid.scenario, &compiled, &remarks.read);
        notes.append(&mut remarks.notes);
        Ok(Self {
            grid,
            compiled,
            groups,
            charts,
            uncharted,
            goals,
            target,
            cancel: cancel.clone(),
            tells_strategy: true,
            notes,
            warnings,
        })
    }

    pub fn scenario(&self) -> &Scenario {
        &self.grid.scenario
    }

    pub fn measures(&self) -> &[Measure] {
        &self.compiled.measures
    }

    /// The cases that `where` kept.
    pub fn cases(&self) -> usize {
        self.grid.cases.len()
    }

    /// The program of one run: the one already compiled, if there was room to keep it.
    pub(super) fn program(&self, run: usize) -> Result<Arc<Program>> {
        self.cancel.check()?;
        match &self.compiled.programs[run] {
            Some(program) => Ok(program.clone()),
            None => Ok(Arc::new(
                compile::compile(&self.grid.case(run), Mode::Optimised)?.program,
            )),
        }
    }
}
