//! Tables with a row for each thing, such as the measures of a single case.

use std::collections::HashSet;

use super::extremes::{Extremes, FOOTNOTE};
use super::model::{Entry, Room, Row, Table, UNSURE, not_available};
use crate::findings::{Dim, Findings, Items, Kind};
use crate::phrases::grouped;
use crate::report::slice::Slice;
use crate::report::subject::Subject;
use crate::report::{colour, method};

/// A column with nothing in it is left out.
pub(super) fn list(
    title: String,
    down: Vec<String>,
    columns: &[&str],
    mut rows: Vec<Row>,
    room: Room,
) -> Table {
    let filled: Vec<bool> = (0..columns.len())
        .map(|column| rows.iter().any(|row| !row.entries[column].text.is_empty()))
        .collect();
    for row in &mut rows {
        let mut filled = filled.iter();
        row.entries.retain(|_| filled.next() == Some(&true));
    }
    let columns = columns
        .iter()
        .zip(filled)
        .filter(|(_, filled)| *filled)
        .map(|(name, _)| vec![name.to_string()]);
    let mut table = Table {
        title,
        down,
        across: vec![String::new()],
        columns: columns.collect(),
        rows,
        notes: vec![],
    };
    table.cut_to(room.rows, room);
    table
}

pub(super) fn single_case(findings: &Findings, room: Room) -> Table {
    let run = &findings.runs[0];
    let (mut rows, mut has_bounds, mut has_unsure) = (Vec::new(), false, false);
    let names = findings
        .groups
        .iter()
        .filter(|group| group.items == Items::Names);
    let names: HashSet<_> = names
        .flat_map(|group| &group.parts)
        .map(|part| part.measure)
        .collect();
    for (index, measure) in findings
        .measures
        .iter_enumerated()
        .filter(|(index, measure)| !names.contains(index) && !measure.is_of_a_night)
    {
        let subject = Subject::single(findings, index);
        let slice = Slice::estimates(findings, &subject);
        let distribution = run.readings[index]
            .as_ref()
            .map(|reading| &reading.distribution);
        let quantiles = distribution
            .filter(|_| measure.kind == Kind::Number)
            .and_then(|values| values.quantiles());
        let met = distribution
            .and_then(|values| values.trials())
            .filter(|&met| Some(met) != run.trials);
        let extremes = Extremes::of(slice.cells.iter().filter_map(|cell| cell.amount));
        let text = |amount| extremes.text(&amount).unwrap_or_else(|| amount.text());
        for cell in &slice.cells {
            has_bounds |= cell
                .amount
                .is_some_and(|amount| extremes.text(&amount).is_some());
            let name = match measure.kind {
                Kind::Label => format!(
                    "{}: {}",
                    subject.title,
                    slice.name(Dim::Outcome, cell.outcome)
                ),
                _ => subject.heading(),
            };
            let estimate = Entry {
                text: cell.amount.map_or("n/a".to_owned(), text),
                shade: cell
                    .amount
                    .filter(|_| measure.kind != Kind::Number)
                    .map(|a| colour::heat(a.value * 0.55)),
                hint: None,
            }
            .unsure_if(slice.is_unsure(cell));
            has_unsure |= slice.is_unsure(cell);
            let others = [
                cell.amount
                    .filter(|amount| !amount.is_exact())
                    .map(|amount| amount.interval()),
                quantiles.map(|quantiles| quantiles.median.to_string()),
                quantiles.map(|quantiles| format!("{} to {}", quantiles.p05, quantiles.p95)),
                met.map(grouped),
            ];
            let others = others.map(|text| Entry::of(text.unwrap_or_default()));
            rows.push(Row {
                names: vec![name],
                entries: [estimate].into_iter().chain(others).collect(),
            });
        }
    }
    let interval = format!("{} interval", method::confidence(findings));
    let first = if run.trials.is_some() {
        "Estimate"
    } else {
        "Exact"
    };
    let columns = [
        first,
        &interval,
        "Median",
        "Middle 90%",
        "Trials that count",
    ];
    let mut table = list(
        "Results".to_owned(),
        vec!["Measure".to_owned()],
        &columns,
        rows,
        room,
    );
    if run
        .readings
        .iter()
        .flatten()
        .any(|reading| reading.estimates.is_empty())
    {
        table.notes.push(not_available(findings));
    }
    table.notes.extend(has_bounds.then(|| FOOTNOTE.to_owned()));
    table.notes.extend(has_unsure.then(|| UNSURE.to_owned()));
    table
}
