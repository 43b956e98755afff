//! Finds the table in a sheet: which row is its header, and which are its records.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::grid::{Origin, Row, SAMPLE, Table};
use super::names::field_name;
use super::vocabulary::{Demand, Vocabulary};
use super::{merges, numbers};
use crate::diagnostic::{Diagnostic, Result};

/// The position of the header among the rows, or of its lower half.
pub(super) fn find_header(rows: &[Row], origin: &Origin) -> Result<usize> {
    let help =
        "a roster has a row of headers, such as `name,strength`, and then a row for each character";
    if rows.is_empty() {
        let message = format!("the roster `{}` is empty", origin.source.name);
        return Err(Diagnostic::error(message).help(help));
    }
    let position = header_position(&rows[..rows.len().min(SAMPLE)]);
    let position = position + usize::from(has_a_lower_half(&rows[position..]));
    let header = &rows[position];
    let words = header
        .texts()
        .filter(|text| !field_name(text).is_empty() && !numbers::looks_numeric(text))
        .count();
    if 2 * words <= header.filled()
        && !has_name(header)
        && (words == 0 || header.texts().any(numbers::looks_numeric))
    {
        let error = Diagnostic::error("this roster has no row of headers");
        return Err(error.at(&origin.span(header, 0)).help(help));
    }
    Ok(position)
}

pub(super) fn table(mut rows: Vec<Row<'_>>, header: usize) -> Table<'_> {
    let mut above: Vec<_> = rows.drain(..=header).collect();
    let mut header = above.remove(header);
    let groups = above.pop().filter(|upper| {
        let is_a_title = upper.filled() < 2 || upper.texts().any(numbers::looks_numeric);
        !is_a_title && upper.number + 1 == header.number
    });
    if let Some(upper) = &groups {
        complete(&mut header, upper, &rows);
    }
    merges::fill(&mut rows, merges::follows_another);
    // Sheets that were printed in pages, or pasted together, repeat their header.
    let (repeats, rows): (Vec<_>, Vec<_>) = rows
        .into_iter()
        .partition(|row| header.filled() > 1 && row.texts().eq(header.texts()));
    let follows_a_gap = |repeat: &Row| {
        let above = rows.partition_point(|row| row.number < repeat.number);
        above > 0 && above < rows.len() && rows[above - 1].number + 1 < repeat.number
    };
    let second_header = repeats.into_iter().find(follows_a_gap);
    Table {
        turned: None,
        header,
        rows,
        groups,
        second_header,
    }
}

/// Whether the first row only groups some columns, and the second has their headers:
///
/// ```text
/// Name,Body,,Weapon
/// ,Str,Dex,
/// Ann,3,4,axe
/// ```
fn has_a_lower_half(rows: &[Row]) -> bool {
    let [upper, lower, first, ..] = rows else {
        return false;
    };
    let start = upper.texts().position(|text| !text.is_empty()).unwrap_or(0);
    let heads_figures = |(position, text): (usize, &str)| {
        !text.is_empty()
            && upper.text(position).is_empty()
            && numbers::looks_numeric(first.text(position))
    };
    lower.number == upper.number + 1
        && lower.text(start).is_empty()
        && !lower.texts().any(numbers::looks_numeric)
        && lower.texts().enumerate().any(heads_figures)
}

/// In a header of two rows, a column that is in no group has its header in the upper one. A margin that
/// numbers the rows stays a margin.
fn complete<'a>(header: &mut Row<'a>, upper: &Row<'a>, rows: &[Row]) {
    let sample = &rows[..rows.len().min(SAMPLE)];
    let taken: HashSet<_> = header.texts().map(field_name).collect();
    for (position, (own, above)) in header.cells.iter_mut().zip(&upper.cells).enumerate() {
        let counts = |(row, number): (&Row, usize)| row.text(position) == number.to_string();
        if own.text.is_empty()
            && !sample.iter().zip(1..).all(counts)
            && !taken.contains(&field_name(&above.text))
            && sample.iter().any(|row| !row.text(position).is_empty())
        {
            *own = above.clone();
        }
    }
}

/// `Life` over `Max` and `Now` is no column, so the rules would take their default for it.
pub(super) fn lost_header(
    table: &Table,
    origin: &Origin,
    vocabulary: &Vocabulary,
) -> Option<Diagnostic> {
    let (groups, header) = (table.groups.as_ref()?, &table.header);
    let is_asked = |text: &str| vocabulary.demand(&field_name(text)) > Demand::None;
    let fields: HashSet<_> = header.texts().map(field_name).collect();
    let is_lost = |(upper, lower): (&str, &str)| {
        is_asked(upper)
            && !lower.is_empty()
            && !is_asked(lower)
            && !fields.contains(&field_name(upper))
    };
    let position = groups.texts().zip(header.texts()).position(is_lost)?;
    let (upper, lower) = (groups.text(position), header.text(position));
    let message =
        format!("\"{upper:.40}\" is read as a heading over \"{lower:.40}\", and not as a column");
    Some(
        Diagnostic::warning(message)
            .at(&origin.span(groups, position))
            .help(format!(
                "write \"{upper:.40}\" in the lower row, over the column that holds it"
            )),
    )
}

fn has_name(row: &Row) -> bool {
    row.texts().any(|text| text.eq_ignore_ascii_case("name"))
}

/// Titles fill few of the table's columns, and the header comes no later than the first full row of figures.
fn header_position(rows: &[Row]) -> usize {
    let mut uses = Vec::new();
    for row in rows {
        uses.resize(uses.len().max(row.texts().count()), 0u8);
        row.texts()
            .zip(&mut uses)
            .for_each(|(text, count)| *count += u8::from(!text.is_empty()));
    }
    let cover = |row: &Row| {
        row.texts()
            .zip(&uses)
            .filter(|&(text, &count)| count > 1 && !text.is_empty())
            .count()
    };
    let width = uses.iter().filter(|&&count| count > 1).count();
    let wide = || {
        rows.iter()
            .enumerate()
            .filter(|(_, row)| 2 * cover(row) > width)
    };
    let figures = wide()
        .find(|(_, row)| row.texts().any(numbers::looks_numeric))
        .map(|(position, _)| position);
    let named = wide().take(5).filter(|(_, row)| has_name(row));
    let before_figures = wide().take_while(|&(position, _)| Some(position) != figures);
    let fullest = |(position, row): &(usize, &Row)| (cover(row), Reverse(*position));
    let header = named
        .max_by_key(fullest)
        .or_else(|| before_figures.max_by_key(fullest));
    header
        .map(|(position, _)| position)
        .or(figures)
        .unwrap_or(0)
}
