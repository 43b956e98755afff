//! The single values that a scenario reads, each under the key that `--set` takes for it.

use std::collections::HashSet;
use std::sync::Arc;

use super::selection::{Grid, Remarks};
use super::sensitivity::is_an_axis;
use super::workers;
use crate::cancel::CancelToken;
use crate::compile::{self, InputRead};
use crate::diagnostic::Result;
use crate::scenario::Scenario;
use crate::scenario::case::Layer;

const MOST_SURVEYED: usize = 60;

/// Not the axes themselves, nor what a variant sets, since that wins over `--set`.
pub(crate) fn adjustable(scenario: Arc<Scenario>, cancel: &CancelToken) -> Result<Vec<InputRead>> {
    let grid = Grid::new(scenario, cancel, &mut Remarks::default())?;
    let runs = covering(&grid);
    let each = workers::in_order(runs.len(), |index, _| {
        cancel.check()?;
        let run = runs[index];
        let read =
            compile::inputs_read(&grid.case(run)).map_err(|error| grid.locate(error, run))?;
        let own = read
            .into_iter()
            .filter_map(|input| as_flag(&grid, run, input));
        Ok(own.collect::<Vec<_>>())
    })?;
    let (mut inputs, mut seen) = (each.concat(), HashSet::new());
    inputs.retain(|input| seen.insert(input.key.clone()));
    Ok(inputs)
}

/// Runs that between them have each variant, and each value of each axis that is not a number. And the last.
fn covering(grid: &Grid) -> Vec<usize> {
    let (scenario, mut seen) = (&grid.scenario, HashSet::new());
    let is_new = |run: &usize| {
        let places = scenario.positions(grid.point(*run)).into_iter().enumerate();
        let named =
            places.filter(|&(axis, place)| scenario.axes[axis].values[place].number().is_none());
        let before = seen.len();
        seen.extend(named.map(|(axis, place)| (Some(axis), place)));
        seen.insert((None, grid.variant(*run)));
        seen.len() > before || *run == grid.runs() - 1
    };
    (0..grid.runs())
        .filter(is_new)
        .take(MOST_SURVEYED)
        .collect()
}

/// A field of a swept row gains that row's name, or it would change every row.
fn as_flag(grid: &Grid, run: usize, mut input: InputRead) -> Option<InputRead> {
    let scenario = &grid.scenario;
    let sets_it =
        |layer: &Layer| matches!(layer, Layer::Value(it) if input.key.starts_with(&it.key));
    let by_variant = scenario.variants[grid.variant(run)]
        .layers
        .iter()
        .any(sets_it);
    if by_variant || is_an_axis(scenario, &input.key) {
        return None;
    }
    for row in scenario.values(grid.point(run)) {
        let axis = &row.assignment.key;
        if input.key.starts_with(axis) {
            input
                .key
                .insert(axis.len(), row.assignment.value.row_label()?.to_owned());
        }
    }
    Some(input)
}
