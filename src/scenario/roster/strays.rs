//! Rows that would be misread in silence: shifted, unused and hidden ones, totals, headings and second tables.

use super::appearance::is_among;
use super::grid::{Format, Origin, Row, Table};
use super::names::field_name;
use super::numbers;
use crate::diagnostic::{Diagnostic, Result, Span};

/// A separator typed inside a cell moves the rest of its row under the wrong headers.
pub(super) fn refuse_shifted(
    row: &Row,
    header: &Row,
    has_misfits: bool,
    origin: &Origin,
) -> Result<()> {
    let Format::Csv { separator } = origin.format else {
        return Ok(());
    };
    let (width, expected) = (row.cells.len(), header.cells.len());
    let overflows = row.texts().skip(expected).any(|text| !text.is_empty());
    if width <= expected || !(overflows || has_misfits) {
        return Ok(());
    }
    Err(Diagnostic::error(format!(
        "row {} has {width} cells, and the header has {expected}",
        row.number
    ))
    .at(&Span::new(
        &origin.source,
        row.bytes(0).start..row.bytes(width).end,
    ))
    .help(format!(
        "put a cell that holds {separator:?} in double quotes, or give the last column a header"
    )))
}

/// A column of tick boxes or formulas that runs on below the last character fills its cells with FALSE or 0.
pub(super) fn drop_unused_rows(table: &mut Table) {
    let Some(named) = table
        .header
        .texts()
        .position(|it| !field_name(it).is_empty())
    else {
        return;
    };
    let is_unused = |row: &&Row| {
        row.text(named).is_empty() && row.texts().all(|it| matches!(it, "" | "0" | "FALSE"))
    };
    let unused = table.rows.iter().rev().take_while(is_unused).count();
    let (used, rest) = table.rows.split_at(table.rows.len() - unused);
    // A single row of zeros may be meant.
    let is_filler = unused > 1 || rest.iter().flat_map(Row::texts).all(|it| it != "0");
    // In a table of bare figures, a row with no name is like any other.
    let is_a_word = |text: &str| !text.is_empty() && !numbers::looks_numeric(text);
    let has_a_name = |row: &Row| !row.text(named).is_empty() && row.texts().any(is_a_word);
    if is_filler && !used.is_empty() && used.iter().all(has_a_name) {
        table.rows.truncate(table.rows.len() - unused);
    }
}

/// `named` is the position of the cell that tells the rows apart.
pub(super) fn warnings(table: &Table, named: Option<usize>, origin: &Origin) -> Vec<Diagnostic> {
    const MOST: usize = 10;
    const SUMS: [&str; 7] = [
        "total", "totals", "subtotal", "sum", "average", "avg", "mean",
    ];
    let noun = if table.turned.is_some() {
        "column"
    } else {
        "row"
    };
    let hidden = match &origin.format {
        Format::Workbook { hidden, .. } if table.turned.is_some() => &hidden.columns[..],
        Format::Workbook { hidden, .. } => &hidden.rows,
        Format::Csv { .. } => &[],
    };
    let has_full_rows = table.rows.iter().any(|row| row.filled() > 3);
    let stray = |(position, row): (usize, &Row)| {
        const SUM: &str = "delete it from the roster if it only sums up the rest";
        let name = named.map_or("", |named| row.text(named));
        let is_last_of_named = position + 1 == table.rows.len()
            && named.is_some_and(|named| !table.rows[0].text(named).is_empty());
        let (which, cure) = if is_among(hidden, row.number - 1) {
            let which = format!("{}, which is hidden,", table.record_place(row));
            (
                which,
                "to leave it out, delete it or move it to another sheet",
            )
        } else if SUMS.contains(&field_name(name).rsplit('_').next()?) {
            (format!("the {noun} \"{name}\""), SUM)
        } else if name.is_empty() && is_last_of_named {
            (format!("the last {noun}, which has no name,"), SUM)
        } else if has_full_rows && row.filled() == 1 && !name.is_empty() {
            let which = format!("the {noun} \"{name:.40}\", which has no other cell,");
            (
                which,
                "delete it from the roster if it is a heading or a note",
            )
        } else {
            return None;
        };
        let warning = Diagnostic::warning(format!("{which} is loaded like any other"));
        Some(warning.at(&origin.span(row, 0)).help(cure))
    };
    let second_table = table.second_header.iter().map(|header| {
        Diagnostic::warning("a second table starts here, and its rows join the first one's")
            .at(&origin.span(header, 0))
            .help("if they belong on another side, move them to a file of their own")
    });
    let strays = table.rows.iter().enumerate().filter_map(stray);
    second_table.chain(strays).take(MOST).collect()
}
