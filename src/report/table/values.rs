//! Tables of the chance of each value of a number.

use super::model::{Entry, Room, Row, Table};
use crate::analysis::{Distribution, Point};
use crate::findings::{Findings, Kind};
use crate::report::amount::{Amount, Unit};
use crate::report::bins;
use crate::report::slice::{Cell, Slice};
use crate::report::subject::Subject;
use crate::scenario::ChartKind;

const MOST_MEASURES: usize = 12;
const MOST_CASES: usize = 30;
const MOST_VALUES: usize = 100;

/// For each number that varies: a column for each case, or for a single case its running totals too.
pub(in crate::report) fn distributions(findings: &Findings, room: Room) -> Vec<Table> {
    distributions_as(findings, ChartKind::Distribution, room)
}

/// As `distributions`, with what this kind of chart shows in the column of each case.
pub(in crate::report) fn distributions_as(
    findings: &Findings,
    kind: ChartKind,
    room: Room,
) -> Vec<Table> {
    let numbers = findings
        .measures
        .indices()
        .filter(|&index| findings.measures[index].kind == Kind::Number)
        .filter(|&index| {
            findings.measures[index].per.is_none() && findings.measures[index].steps.is_none()
        });
    let mut varying = numbers
        .map(|index| Subject::single(findings, index))
        .filter(|one| !one.is_fixed);
    let mut tables: Vec<Table> = (varying.by_ref().take(MOST_MEASURES))
        .filter_map(|subject| distribution(&Slice::estimates(findings, &subject), kind, room))
        .collect();
    if let (Some(last), more @ 1..) = (tables.last_mut(), varying.count()) {
        last.note_cut(more, "more measure", room);
    }
    tables
}

fn distribution(slice: &Slice, kind: ChartKind, room: Room) -> Option<Table> {
    let (findings, subject, dims) = (slice.findings, slice.subject, slice.varying());
    let known = slice
        .cells
        .iter()
        .filter(|cell| cell.amount.is_some())
        .filter_map(|cell| {
            Some((
                cell,
                &findings.runs[cell.run].readings[subject.parts[0].measure]
                    .as_ref()?
                    .distribution,
            ))
        });
    let cases: Vec<(&Cell, &Distribution)> = known.clone().take(MOST_CASES).collect();
    let points: Vec<Vec<Point>> = cases.iter().map(|(_, values)| values.points()).collect();
    let bins = bins::listing(
        &points.iter().map(Vec::as_slice).collect::<Vec<_>>(),
        MOST_VALUES,
    );
    let (shown, or_beyond) = match kind {
        _ if dims.is_empty() => (0..3, ""),
        ChartKind::AtLeast => (1..2, " or more"),
        ChartKind::AtMost => (2..3, " or less"),
        _ => (0..1, ""),
    };
    let row = |bin: bins::Bin| {
        let entries = cases.iter().zip(&points).flat_map(|((_, values), points)| {
            let Point {
                probability,
                at_least,
                at_most,
                ..
            } = bin.pool(points);
            [probability, at_least, at_most]
                .into_iter()
                .take(shown.end)
                .skip(shown.start)
                .map(|value| {
                    let (low, high) = values.interval(value, findings.config.confidence);
                    Entry::of(
                        Amount {
                            value,
                            low,
                            high,
                            unit: Unit::Chance,
                        }
                        .text(),
                    )
                })
        });
        Row {
            names: vec![bin.name()],
            entries: entries.collect(),
        }
    };
    let columns: Vec<String> = match dims.is_empty() {
        true => ["Chance", "At least", "At most"].map(String::from).to_vec(),
        false => cases
            .iter()
            .map(|(cell, _)| slice.names(&dims, &slice.key(cell, &dims)).join(", "))
            .collect(),
    };
    let given = subject
        .condition
        .as_ref()
        .map(|given| format!(", given {given}"))
        .unwrap_or_default();
    let mut table = Table {
        title: format!(
            "{}: the chance of each value{or_beyond}{given}",
            subject.title
        ),
        down: vec!["Value".to_owned()],
        across: vec![String::new()],
        columns: columns.into_iter().map(|name| vec![name]).collect(),
        rows: bins.into_iter().map(row).collect(),
        notes: Vec::new(),
    };
    if let more @ 1.. = known.count() - cases.len() {
        table.note_cut(more, "more case", room);
    }
    (!cases.is_empty()).then_some(table)
}
