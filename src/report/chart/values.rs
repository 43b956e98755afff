//! Turns each estimate in a slice into the distribution behind it, with a cell for each value.

use super::plot::Categories;
use crate::analysis::Point;
use crate::findings::Kind;
use crate::phrases::grouped;
use crate::rational::Rational;
use crate::report::amount::{Amount, Unit, chosen};
use crate::report::bins::{self, Bin, THIN_TAIL};
use crate::report::slice::{Cell, Slice};
use crate::scenario::ChartKind;

const MOST_BINS: usize = 150;
const MOST_STACKED: usize = 12;
/// This few values, too far apart for an axis, get a bar each.
const FEW_VALUES: usize = 25;

/// Returns the values, which `Dim::Outcome` then stands for, and a sentence on any that are pooled or left out.
pub(super) fn spread(slice: &mut Slice, kind: ChartKind) -> (Categories, Option<String>) {
    let (findings, subject) = (slice.findings, slice.subject);
    let distribution = |cell: &Cell| {
        findings.runs[cell.run].readings[subject.parts[cell.part].measure]
            .as_ref()
            .map(|reading| &reading.distribution)
    };
    let points: Vec<Vec<Point>> = slice
        .cells
        .iter()
        .map(|cell| {
            distribution(cell)
                .map(|values| values.points())
                .unwrap_or_default()
        })
        .collect();
    let (bins, values, note) = match subject.kind {
        Kind::Truth => truths(kind),
        _ => numbers(&points.iter().map(Vec::as_slice).collect::<Vec<_>>(), kind),
    };
    let mut cells = Vec::new();
    for (cell, points) in slice.cells.iter().zip(&points) {
        let distribution = distribution(cell).filter(|_| !points.is_empty());
        cells.extend(bins.iter().enumerate().map(|(outcome, bin)| {
            let pooled = bin.pool(points);
            let value = match kind {
                ChartKind::AtLeast => pooled.at_least,
                ChartKind::AtMost => pooled.at_most,
                _ => pooled.probability,
            };
            let interval =
                distribution.map(|values| values.interval(value, findings.config.confidence));
            Cell {
                outcome,
                amount: interval.map(|(low, high)| Amount {
                    value,
                    low,
                    high,
                    unit: Unit::Chance,
                }),
                ..*cell
            }
        }));
    }
    (slice.cells, slice.outcomes) = (cells, values.names.clone());
    (
        Categories {
            title: subject.title.clone(),
            ..values
        },
        note,
    )
}

fn truths(kind: ChartKind) -> (Vec<Bin>, Categories, Option<String>) {
    let order = if kind == ChartKind::Stacked {
        [(1, "Yes"), (0, "No")]
    } else {
        [(0, "No"), (1, "Yes")]
    };
    let names = order.map(|(_, name)| name.to_owned()).to_vec();
    (
        order.map(|(value, _)| Bin::only(value.into())).to_vec(),
        Categories {
            names,
            ..Categories::default()
        },
        None,
    )
}

fn numbers(distributions: &[&[Point]], kind: ChartKind) -> (Vec<Bin>, Categories, Option<String>) {
    let named = |bins: &[Bin], is_numeric: bool| Categories {
        title: String::new(),
        names: bins.iter().map(|bin| bin.name()).collect(),
        numbers: is_numeric.then(|| {
            bins.iter()
                .map(|bin| bin.low.or(bin.high).unwrap_or_default().into())
                .collect()
        }),
    };
    let is_stacked = kind == ChartKind::Stacked;
    let bins = bins::covering(
        distributions,
        if is_stacked { MOST_STACKED } else { MOST_BINS },
    );
    let mut distinct: Vec<Rational> = distributions
        .iter()
        .flat_map(|points| points.iter().map(|p| p.value))
        .collect();
    distinct.sort_unstable();
    distinct.dedup();
    let few = if is_stacked { MOST_STACKED } else { FEW_VALUES };
    if (1..=few).contains(&distinct.len()) && (bins.step.is_some() || is_stacked) {
        let bins: Vec<Bin> = distinct.into_iter().map(Bin::only).collect();
        return (bins.clone(), named(&bins, is_stacked), None);
    }
    if is_stacked {
        let bins = bins.with_tails();
        return (bins.clone(), named(&bins, true), None);
    }
    let pooled = bins
        .step
        .filter(|_| !matches!(kind, ChartKind::AtLeast | ChartKind::AtMost))
        .map(|step| {
            format!(
                "Values are pooled in steps of {}.",
                step.whole().map_or(step.to_string(), grouped)
            )
        });
    let thin = chosen(THIN_TAIL, Unit::Chance);
    let cut = (bins.cut.0 || bins.cut.1)
        .then(|| format!("A tail with a chance under {thin} is not drawn."));
    let notes: Vec<String> = pooled.into_iter().chain(cut).collect();
    (
        bins.even.clone(),
        named(&bins.even, true),
        (!notes.is_empty()).then(|| notes.join(" ")),
    )
}
