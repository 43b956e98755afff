//! Merged cells. One value that stands beside several characters is theirs all, but a merged heading is no value.

use std::collections::BTreeSet;

use super::appearance::Merge;
use super::grid::{Entry, Origin, Row, Stored, Table};
use crate::diagnostic::{Diagnostic, Result};
use crate::scenario::limits::{LARGEST_FILE, MOST_CELLS};

/// Marks the empty cells that a filled one covers. `columns` are the sheet's, from 0, for each position.
/// `None` if to fill them all would go past the limits of a file.
pub(super) fn mark(rows: &mut [Row], columns: &[usize], merges: &[Merge]) -> Option<()> {
    let (mut cells, mut bytes) = (MOST_CELLS, LARGEST_FILE);
    for merge in merges {
        let top = rows.binary_search_by_key(&merge.rows.start, |row| row.number - 1);
        let (Ok(top), Ok(left)) = (top, columns.binary_search(&merge.columns.start)) else {
            continue;
        };
        let right = columns.partition_point(|column| *column < merge.columns.end);
        let length = rows[top].text(left).len();
        let covered = Stored::Covered {
            row: rows[top].number as u32,
            position: left as u32,
        };
        let is_within = |row: &&mut Row| length > 0 && row.number <= merge.rows.end;
        for row in rows[top..].iter_mut().take_while(is_within) {
            for cell in &mut row.cells[left..right] {
                (cells, bytes) = (cells.checked_sub(1)?, bytes.checked_sub(length)?);
                if cell.text.is_empty() {
                    cell.stored = covered;
                }
            }
        }
    }
    Some(())
}

/// Gives each covered cell the value that covers it, if `is_a_value` says so of that one's row and position.
/// One that is not among these rows is a heading.
pub(super) fn fill(rows: &mut [Row], is_a_value: impl Fn(&Row, usize) -> bool) {
    for index in 0..rows.len() {
        for own in 0..rows[index].cells.len() {
            if let Stored::Covered { row, position } = rows[index].stored(own)
                && let Ok(top) = rows.binary_search_by_key(&(row as usize), |it| it.number)
                && is_a_value(&rows[top], position as usize)
            {
                rows[index].cells[own] = rows[top].cells[position as usize].clone();
            }
        }
    }
}

/// For a grid whose header is not known yet. A word that spans columns is likely to be a heading, and a row whose
/// name is merged into the one above is no character of its own.
pub(super) fn fill_before_layout(rows: &mut [Row]) {
    for row in rows.iter_mut() {
        let is_covered = |cell: &Entry| matches!(cell.stored, Stored::Covered { .. });
        let first = row
            .cells
            .iter()
            .find(|cell| is_covered(cell) || !cell.text.is_empty());
        if first.is_some_and(is_covered) {
            let covered = row.cells.iter_mut().filter(|cell| is_covered(cell));
            covered.for_each(|cell| cell.stored = Stored::Text);
        }
    }
    fill(rows, |row, position| {
        let spans = matches!(row.stored(position + 1), Stored::Covered { .. });
        follows_another(row, position) && !(spans && row.stored(position) == Stored::Text)
    });
}

/// What starts a row is a name or a heading.
pub(super) fn follows_another(row: &Row, position: usize) -> bool {
    row.texts().take(position).any(|text| !text.is_empty())
}

/// A character who takes up two rows, as for two weapons, would fight twice. `named` is the position of the names.
pub(super) fn refuse_shared_name(table: &Table, named: usize, origin: &Origin) -> Result<()> {
    // A filled cell has the place of the one that covers it.
    let mut seen = BTreeSet::new();
    let shares = |row: &&Row| match row.stored(named) {
        Stored::Covered { position, .. } => table.turned.is_some() || position as usize == named,
        _ => !row.text(named).is_empty() && !seen.insert(row.bytes(named).start),
    };
    let Some(row) = table.rows.iter().find(shares) else {
        return Ok(());
    };
    let (place, header) = (table.record_place(row), table.header.text(named));
    let message = format!("{place} shares its \"{header:.40}\" with another, in a merged cell");
    Err(Diagnostic::error(message)
        .at(&origin.span(row, named))
        .help("unmerge that cell, and give each character just one row or column"))
}
