//! Sheets with a character in each column: how to tell one, and how to turn it.
//!
//! The cells alone cannot tell. A sheet may be all numbers, and a script may mean to read one as it stands:
//!
//! ```text
//! Stat,Ann,Bo
//! Strength,3,4
//! ```
//!
//! So the code decides. For `hero.strength` this sheet is turned, and for `row.ann` it is not. Whenever the
//! user's code could be reading a header as written, the sheet stays. Where the only signs of the other way
//! are names that a library reads, which a character may bear by chance, it takes several of them, and the
//! kinds of the cells must agree: a field holds numbers or words, while a character holds both.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeSet;

use super::columns::is_dash;
use super::grid::{Entry, Origin, Row, SAMPLE, Stored, Table, within_limits};
use super::names::field_name;
use super::vocabulary::{Demand, Vocabulary};
use super::{merges, numbers, strays};
use crate::diagnostic::Result;

/// Margins and headings such as "Attributes" may come before the labels.
const FIRST_COLUMNS: usize = 3;

/// If the sheet is to be turned, which cell of each row is its label. `header` is the row that would be the
/// header otherwise, if any could.
pub(super) fn labels_position(
    rows: &[Row],
    header: Option<usize>,
    vocabulary: &Vocabulary,
) -> Option<usize> {
    let demand = |text: &str| vocabulary.demand(&field_name(text));
    let is_asked = |text: &str| demand(text) > Demand::None;
    let body = match header.map(|header| rows.split_at(header + 1)) {
        // The row of names may come last.
        Some(([above @ .., _], [])) => above,
        Some((_, below)) => below,
        None => rows,
    };
    let body = &body[..body.len().min(5 * SAMPLE)];
    let asked_in = |position: usize| {
        let labels = body.iter().map(|row| field_name(row.text(position)));
        let asked = labels.filter(|label| vocabulary.demand(label) > Demand::None);
        asked.collect::<BTreeSet<_>>()
    };
    let is_filled = |(position, text): (usize, &str)| (!text.is_empty()).then_some(position);
    let first_filled = body.iter().flat_map(|row| {
        row.texts()
            .enumerate()
            .filter_map(is_filled)
            .take(FIRST_COLUMNS)
    });
    let candidates = first_filled
        .collect::<BTreeSet<_>>()
        .into_iter()
        .take(FIRST_COLUMNS);
    let labels =
        candidates.max_by_key(|&position| (asked_in(position).len(), Reverse(position)))?;
    let down = asked_in(labels);
    let has_values = |row: &Row| is_asked(row.text(labels)) && values(row, labels).next().is_some();
    if !body.iter().any(has_values) {
        return None;
    }
    let Some(header) = header.map(|header| &rows[header]) else {
        return Some(labels);
    };

    let others = header
        .texts()
        .enumerate()
        .filter(|&(position, text)| position != labels && !text.is_empty());
    let (across, unasked): (Vec<_>, Vec<_>) = others
        .map(|(_, text)| demand(text))
        .partition(|demand| *demand > Demand::None);
    let is_sure = down
        .iter()
        .any(|label| vocabulary.demand(label) == Demand::Sure);
    let corner = field_name(header.text(labels));
    let reads_corner = vocabulary.demand(&corner) >= Demand::User;
    let spells_a_label = || body.iter().any(|row| vocabulary.spells(row.text(labels)));
    let may_read_as_written = across.iter().any(|demand| *demand >= Demand::User)
        || (reads_corner && spells_a_label())
        || vocabulary.asks_for_unknown_headers;
    if may_read_as_written && !vocabulary.is_for_a_night {
        return None;
    }
    let has_figures =
        |row: &Row| is_asked(row.text(labels)) && values(row, labels).any(numbers::looks_numeric);
    let has_figures = body.iter().any(has_figures);
    let is_wanted = is_sure || vocabulary.is_for_a_night;
    let by_the_user = is_sure && (!reads_corner || corner == "name");
    let by_many = has_figures && down.len() > 2 && (is_wanted || !reads_corner);
    if across.is_empty() && (by_the_user || by_many) {
        return Some(labels);
    }
    let kinds = compare_kinds(body, header, labels);
    // A script may read a list of stats for their names alone.
    let is_no_list = kinds.is_lt() || !reads_corner;
    let has_signs = match is_wanted {
        true => has_figures || is_no_list,
        false => has_figures && is_no_list && down.len() > 1,
    };
    let outweighs = across.is_empty()
        || (down.len() > 2 * across.len() && (kinds.is_lt() || across.len() < unasked.len()));
    (has_signs && outweighs && kinds.is_le()).then_some(labels)
}

/// Whether a column with this at its head is a margin, and no character.
fn is_margin(head: &str) -> bool {
    let words = [
        "note",
        "notes",
        "remarks",
        "comment",
        "comments",
        "description",
    ];
    words.iter().any(|word| head.eq_ignore_ascii_case(word))
}

/// The filled cells after a row's label.
fn values<'r>(row: &'r Row, labels: usize) -> impl Iterator<Item = &'r str> {
    row.texts().skip(labels + 1).filter(|text| !text.is_empty())
}

/// How many cells differ in kind from most of their row, against how many differ from most of their column.
fn compare_kinds(body: &[Row], header: &Row, labels: usize) -> Ordering {
    let mut columns: Vec<[usize; 2]> = Vec::new();
    let mut odd_in_rows = 0;
    for row in body {
        columns.resize(columns.len().max(row.cells.len()), [0; 2]);
        let mut own = [0; 2];
        for (position, text) in row.texts().enumerate().skip(labels + 1) {
            if !text.is_empty() && !is_dash(text) && !is_margin(header.text(position)) {
                let kind = usize::from(numbers::looks_numeric(text));
                own[kind] += 1;
                columns[position][kind] += 1;
            }
        }
        odd_in_rows += own[0].min(own[1]);
    }
    odd_in_rows.cmp(
        &columns
            .iter()
            .map(|[words, figures]| words.min(figures))
            .sum(),
    )
}

/// The table whose header is the cells at `labels`, and whose rows are the columns after that.
pub(super) fn table<'a>(
    name: &str,
    mut rows: Vec<Row<'a>>,
    labels: usize,
    origin: &Origin,
    vocabulary: &Vocabulary,
) -> Result<Table<'a>> {
    within_limits(name, rows.len(), 1)?;
    let is_asked = |row: &Row| vocabulary.demand(&field_name(row.text(labels))) > Demand::None;
    let filled = |row: &Row| values(row, labels).count();
    let widest = rows.iter().map(filled).max().unwrap_or(0);
    let is_title = |row: &Row| 2 * filled(row) <= widest && !(is_asked(row) && filled(row) > 0);
    rows.drain(..rows.iter().take_while(|row| is_title(row)).count());
    let first = rows[0].clone();
    // Sheets that were printed in pages repeat their first row.
    rows.retain(|row| row.number == first.number || !row.texts().eq(first.texts()));
    merges::fill(&mut rows[1..], |_, position| position > labels);
    let mut used = BTreeSet::new();
    for row in &rows {
        strays::refuse_shifted(row, &first, false, origin)?;
        let cells = row.texts().enumerate().skip(labels + 1);
        used.extend(
            cells
                .filter(|(_, text)| !text.is_empty())
                .map(|(position, _)| position),
        );
    }
    used.retain(|&position| !is_margin(first.text(position)));
    within_limits(name, used.len(), rows.len())?;

    let column = |position: usize| Row {
        number: origin.column_number(position),
        cells: rows.iter().map(|row| entry(row, position)).collect(),
    };
    let mut header = column(labels);
    let records = used.into_iter().map(column);
    let records = records
        .filter(|record| !record.texts().eq(header.texts()))
        .collect();
    // The corner above the labels is often left empty.
    if first.text(labels).is_empty() && header.texts().all(|label| field_name(label) != "name") {
        header.cells[0].text = "Name".into();
    }
    Ok(Table {
        header,
        rows: records,
        groups: None,
        second_header: None,
        turned: Some(rows.iter().map(|row| row.number).collect()),
    })
}

fn entry<'a>(row: &Row<'a>, position: usize) -> Entry<'a> {
    let end = row.bytes(position).end as u32;
    row.cells.get(position).cloned().unwrap_or(Entry {
        text: "".into(),
        bytes: end..end,
        stored: Stored::Text,
    })
}
