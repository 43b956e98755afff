//! The cells of a sheet, whichever kind of file held them, and the table among them.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::appearance::Hidden;
use super::names::column_letters;
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::scenario::input::Flaw;
use crate::scenario::limits::{MOST_CASES, MOST_CELLS};

/// How many rows decide the separator and the header.
pub(super) const SAMPLE: usize = 100;

#[derive(Clone)]
pub(super) struct Entry<'a> {
    /// Trimmed.
    pub text: Cow<'a, str>,
    pub bytes: Range<u32>,
    pub stored: Stored,
}

/// How the file holds a cell. CSV holds only text.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stored {
    Text,
    /// Its text has `.` for the decimal point, and no other mark.
    Number,
    Flawed(Flaw),
    /// Empty, and merged into the cell of the row with this number, at this position.
    Covered {
        row: u32,
        position: u32,
    },
}

#[derive(Clone)]
pub(super) struct Row<'a> {
    /// As a spreadsheet numbers it: blank rows count, and a line break inside a cell does not.
    pub number: usize,
    /// Never empty.
    pub cells: Vec<Entry<'a>>,
}

impl Row<'_> {
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| &*cell.text)
    }

    pub fn filled(&self) -> usize {
        self.texts().filter(|text| !text.is_empty()).count()
    }

    /// Empty past the end of the row.
    pub fn text(&self, position: usize) -> &str {
        self.cells.get(position).map_or("", |cell| &cell.text)
    }

    pub fn stored(&self, position: usize) -> Stored {
        self.cells
            .get(position)
            .map_or(Stored::Text, |cell| cell.stored)
    }

    pub fn bytes(&self, position: usize) -> Range<usize> {
        let end = self.cells.last().map_or(0, |cell| cell.bytes.end);
        let bytes = self
            .cells
            .get(position)
            .map_or(end..end, |cell| cell.bytes.clone());
        bytes.start as usize..bytes.end as usize
    }
}

/// What a grid's rows came from.
pub(super) struct Origin {
    /// The file, or for a workbook its sheet written out with a line for each row.
    pub source: Arc<Source>,
    pub format: Format,
}

pub(super) enum Format {
    Csv {
        separator: char,
    },
    Workbook {
        /// Empty columns are left out, so this gives the sheet's number for each of the others.
        columns: Vec<usize>,
        hidden: Hidden,
    },
}

impl Origin {
    pub fn span(&self, row: &Row, position: usize) -> Span {
        Span::new(&self.source, row.bytes(position))
    }

    pub fn column_number(&self, position: usize) -> usize {
        match &self.format {
            Format::Csv { .. } => position + 1,
            Format::Workbook { columns, .. } => columns[position],
        }
    }
}

pub(super) struct Grid<'a> {
    pub origin: Origin,
    /// Those that are not blank. If there are too many, enough to show it.
    pub rows: Vec<Row<'a>>,
}

/// A header, and a row for each record, whichever way the sheet runs.
pub(super) struct Table<'a> {
    pub header: Row<'a>,
    pub rows: Vec<Row<'a>>,
    /// The row just above the header, if it groups the columns.
    pub groups: Option<Row<'a>>,
    /// The first repeat of the header that comes after a blank row.
    pub second_header: Option<Row<'a>>,
    /// If the sheet was turned, the number of its row for each field. `rows` are then its columns.
    pub turned: Option<Vec<usize>>,
}

impl Table<'_> {
    /// `row 3`, or `column C`.
    pub fn record_place(&self, row: &Row) -> String {
        match self.turned {
            Some(_) => format!("column {}", column_letters(row.number)),
            None => format!("row {}", row.number),
        }
    }

    /// `column "Life"`, `column "Life" (cell C3)` in a workbook, or `row 4 (Life)`.
    pub fn field_place(&self, row: &Row, position: usize, origin: &Origin) -> String {
        let header = self.header.text(position);
        match (&self.turned, &origin.format) {
            (Some(rows), _) => format!("row {} ({header:.40})", rows[position]),
            (None, Format::Csv { .. }) => format!("column \"{header:.40}\""),
            (None, Format::Workbook { .. }) => {
                let letters = column_letters(origin.column_number(position));
                format!("column \"{header:.40}\" (cell {letters}{})", row.number)
            }
        }
    }
}

pub(super) fn within_limits(name: &str, rows: usize, columns: usize) -> Result<()> {
    match rows <= MOST_CASES && rows.saturating_mul(columns) <= MOST_CELLS {
        true => Ok(()),
        false => Err(too_many_cells(name)),
    }
}

pub(super) fn too_many_cells(name: &str) -> Diagnostic {
    let message = format!("`{name}` is past the limit of 100,000 rows or 2,000,000 cells");
    Diagnostic::error(message).help("save only the rows and columns that the scenario needs")
}
