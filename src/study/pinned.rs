//! An earlier result and the present one, as the two variants of one set of findings.
//!
//! Each present run is paired with the earlier run that has the same value on every axis that both have. An axis
//! that each holds at one value is part of what changed, so it does not count. Variants count as one more axis.
//! Rolls have no such values to go by, so as many rolls as before are paired in order.

use std::collections::HashMap;

use super::compare;
use super::joining::Joining;
use crate::cancel::CancelToken;
use crate::diagnostic::{Diagnostic, Result};
use crate::findings::{
    Axis, AxisValue, Case, CaseId, Chart, Dim, Findings, Group, Run, RunId, Value, Variant,
    VariantId,
};
use crate::phrases::counted;
use crate::scenario::Direction;

#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    pub findings: &'a Findings,
    /// Of each run's program, or empty if the runs had none.
    pub fingerprints: &'a [u128],
}

/// Its description tells of any present cases that are left out. The error says why the two cannot be compared.
pub(crate) fn against_pinned(now: Side, pinned: Side, cancel: &CancelToken) -> Result<Findings> {
    let (own, old) = (now.findings, pinned.findings);
    let pairs = pairs(own, old)?;
    let joining = Joining::new([own, old]);
    let confidence = own.config.confidence;

    let mut findings = own.clone();
    findings.axes = axes(own);
    for axis in &mut findings.axes {
        let earlier = old.axes.iter().find(|it| it.name == axis.name);
        let are_in_step = |it: &&Axis| {
            it.values.len().max(axis.values.len()) == 1 || are_rolls_in_order(own, old)
        };
        if let Some(earlier) = earlier.filter(are_in_step) {
            show_changes(axis, earlier);
        }
    }
    findings.description = (pairs.len() < own.runs.len()).then(|| {
        let all = counted(own.runs.len(), "case");
        format!(
            "The pinned result has only {} of these {all}, and the others are not compared.",
            pairs.len()
        )
    });
    let case = |&(run, _): &(RunId, RunId)| Case {
        places: places(own, &own.runs[run]),
    };
    findings.cases = pairs.iter().map(case).collect();
    let variant = |name: &str| Variant {
        name: name.to_owned(),
        ..own.variants[VariantId::BASELINE].clone()
    };
    findings.variants = ["Pinned", "Now"].map(variant).into_iter().collect();
    findings.runs.clear();
    let earlier = pairs
        .iter()
        .map(|(_, run)| joining.run(1, &old.runs[*run], confidence));
    let present = pairs
        .iter()
        .map(|(run, _)| joining.run(0, &own.runs[*run], confidence));
    findings
        .runs
        .extend(earlier.chain(present).enumerate().map(|(index, run)| Run {
            variant: VariantId::new(index / pairs.len()),
            case: CaseId::new(index % pairs.len()),
            ..run
        }));

    if let Some(night) = findings.night.take() {
        let fate = [night.fate.won, night.fate.wiped, night.fate.any_death];
        findings
            .groups
            .extend(fate.map(|id| Group::single(id, &own.measures[id])));
    }
    for group in &mut findings.groups {
        *group = joining.group(&[(0, group)]);
    }
    findings.charts.retain(|chart| chart.against.is_none());
    for chart in &mut findings.charts {
        chart.group = joining.group(&[(0, &chart.group)]);
        adapt(chart, own, &pairs);
    }
    (findings.solves, findings.expects, findings.verdicts) = Default::default();
    findings.best_play = None;
    let is_same = |run: RunId| {
        let (present, earlier) = pairs[run.index() % pairs.len()];
        let programs = now
            .fingerprints
            .get(present.index())
            .zip(pinned.fingerprints.get(earlier.index()));
        programs.is_some_and(|(a, b)| a == b) && goal(own) == goal(old)
    };
    findings.comparisons = compare::with_baseline(
        &joining.measures.raw,
        &findings.runs,
        confidence,
        cancel,
        is_same,
    )?;
    if findings.comparisons.is_empty() {
        return Err(Diagnostic::error(
            "the pinned result has none of these measures",
        ));
    }
    findings.measures = joining.measures;
    Ok(findings)
}

/// One program is played differently for another goal.
fn goal(findings: &Findings) -> Option<(Direction, &str)> {
    let play = findings.best_play.as_ref()?;
    Some((play.direction, &findings.measures[play.measure].name))
}

fn has_variants(findings: &Findings) -> bool {
    findings.variants.len() > 1
}

/// With the variants last, if there are several.
fn axes(findings: &Findings) -> Vec<Axis> {
    let value = |variant: &Variant| AxisValue {
        shown: variant.name.clone(),
        id: variant.name.clone(),
        value: Value::Label(variant.name.clone()),
    };
    let variants = has_variants(findings).then(|| Axis {
        // No key can be this.
        name: String::new(),
        short_name: "version".into(),
        label: None,
        values: findings.variants.iter().map(value).collect(),
    });
    findings.axes.iter().cloned().chain(variants).collect()
}

/// Along those `axes`.
fn places(findings: &Findings, run: &Run) -> Vec<usize> {
    let variant = has_variants(findings).then_some(run.variant.index());
    findings.cases[run.case]
        .places
        .iter()
        .copied()
        .chain(variant)
        .collect()
}

fn are_rolls_in_order(now: &Findings, pinned: &Findings) -> bool {
    now.is_quick_question && pinned.is_quick_question && now.runs.len() == pinned.runs.len()
}

/// Each present run that has an earlier one, with that.
fn pairs(now: &Findings, pinned: &Findings) -> Result<Vec<(RunId, RunId)>> {
    if are_rolls_in_order(now, pinned) {
        return Ok(now.runs.indices().map(|run| (run, run)).collect());
    }
    let both = [axes(now), axes(pinned)];
    let shared = both[0].iter().enumerate().filter_map(|(own, axis)| {
        let other = both[1].iter().position(|it| it.name == axis.name)?;
        (axis.values.len().max(both[1][other].values.len()) > 1).then_some([own, other])
    });
    let shared: Vec<[usize; 2]> = shared.collect();
    let key = |side: usize, run: &Run| -> Vec<&str> {
        let places = places([now, pinned][side], run);
        let id = |axis: &[usize; 2]| &*both[side][axis[side]].values[places[axis[side]]].id;
        shared.iter().map(id).collect()
    };
    let earlier: HashMap<_, _> = pinned
        .runs
        .iter_enumerated()
        .map(|(id, run)| (key(1, run), id))
        .collect();
    if earlier.len() < pinned.runs.len() {
        return Err(Diagnostic::error(
            "the pinned result has an axis or variants that this one lacks",
        ));
    }
    let pair = |(id, run)| Some((id, *earlier.get(&key(0, run))?));
    let pairs: Vec<_> = now.runs.iter_enumerated().filter_map(pair).collect();
    match pairs.is_empty() {
        true => Err(Diagnostic::error(
            "the pinned result has none of these cases",
        )),
        false => Ok(pairs),
    }
}

/// A value that stands in for another is shown with both.
fn show_changes(axis: &mut Axis, earlier: &Axis) {
    for (own, old) in axis.values.iter_mut().zip(&earlier.values) {
        if own.id != old.id {
            own.shown = format!("{} → {}", old.shown, own.shown);
            own.value = Value::Cell(own.shown.clone());
        }
    }
}

/// From the present findings' runs and dimensions to those of the comparison.
fn adapt(chart: &mut Chart, now: &Findings, pairs: &[(RunId, RunId)]) {
    if let Some(shown) = chart.runs.take() {
        let twice = pairs.iter().chain(pairs);
        chart.runs = Some(twice.map(|(run, _)| shown[*run]).collect());
    }
    for dim in [
        &mut chart.x,
        &mut chart.y,
        &mut chart.series,
        &mut chart.panel,
    ] {
        if has_variants(now) && *dim == Some(Dim::Variant) {
            *dim = Some(Dim::Axis(now.axes.len()));
        }
    }
}
