//! A file's sheets as plain rows of text, for a grid that a person will edit.

use super::appearance::is_among;
use super::grid::{Format, Grid, Stored};
use super::names::column_letters;
use super::numbers::{self, Marks, Reading};
use super::workbook::Workbook;
use super::{csv, merges};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::phrases::grouped;
use crate::scenario::input::Flaw;
use crate::scenario::roster_path::RosterPath;
use crate::scenario::text::decode;

const MOST_CELLS: usize = 50_000;

#[derive(Default)]
pub(crate) struct Spreadsheet {
    /// Each by its name, with rows of one length. One blank row stands for any gap.
    pub sheets: Vec<(String, Vec<Vec<String>>)>,
    /// For each cell that its text alone would not show to be unsound, and each sheet with hidden cells.
    pub flaws: Vec<Diagnostic>,
}

impl Spreadsheet {
    /// `name` says by its ending whether it is a workbook.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self> {
        let mut read = Self::default();
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        if RosterPath::new(name).is_workbook() {
            let book = Workbook::read(name, bytes)?;
            let tables = book.tables();
            for sheet in &tables {
                let own = if tables.len() == 1 { stem } else { &sheet.name };
                read.add(own, sheet.grid(name)?)?;
            }
        } else {
            read.add(stem, csv::grid(&Source::new(name, decode(name, bytes)?))?)?;
        }
        read.sheets.retain(|(_, rows)| !rows.is_empty());
        if read.sheets.is_empty() {
            return Err(Diagnostic::error(format!("`{name}` has no cells"))
                .help("a roster has a row of headers, and then a row for each character"));
        }
        Ok(read)
    }

    fn add(&mut self, name: &str, mut grid: Grid) -> Result<()> {
        let width = grid
            .rows
            .iter()
            .map(|row| row.cells.len())
            .max()
            .unwrap_or(0);
        if width * grid.rows.len() > MOST_CELLS {
            let limit = grouped(MOST_CELLS);
            return Err(Diagnostic::error(format!(
                "`{name}` is past the limit of {limit} cells for a grid"
            ))
            .help("keep only the rows and columns that the night needs"));
        }
        merges::fill_before_layout(&mut grid.rows);
        if let Format::Workbook { hidden, .. } = &grid.origin.format {
            let has_row = grid
                .rows
                .iter()
                .any(|row| is_among(&hidden.rows, row.number - 1));
            let has_column =
                (0..width).any(|at| is_among(&hidden.columns, grid.origin.column_number(at) - 1));
            self.flaws.extend((has_row || has_column).then(|| {
                Diagnostic::warning(format!(
                    "the hidden rows and columns of {name} were brought in too"
                ))
                .help("remove any character who should not fight")
            }));
        }
        let marks = match grid.origin.format {
            Format::Csv { separator: ',' } => Marks::Point,
            _ => Marks::Doubtful,
        };
        let (mut rows, mut last) = (Vec::new(), None);
        for row in &grid.rows {
            if last
                .replace(row.number)
                .is_some_and(|last| last + 1 < row.number)
            {
                rows.push(vec![String::new(); width]);
            }
            let cell = |position: usize| {
                let text = row.text(position);
                let flaw = match (row.stored(position), numbers::read(text, marks)) {
                    (Stored::Flawed(flaw), _) => flaw,
                    (Stored::Text, Reading::Twofold { grouped }) => Flaw::TwoReadings { grouped },
                    _ => return text.to_owned(),
                };
                let column = column_letters(grid.origin.column_number(position));
                let place = format!("cell {column}{} of {name}", row.number);
                self.flaws.push(flaw.refusal(&place, text));
                match flaw {
                    // In a grid `.` is the decimal point, so this would be read one way without a word.
                    Flaw::TwoReadings { grouped } => {
                        format!("{} or {grouped}?", f64::from(grouped) / 1000.0)
                    }
                    _ => text.to_owned(),
                }
            };
            rows.push((0..width).map(cell).collect());
        }
        self.sheets.push((name.to_owned(), rows));
        Ok(())
    }
}
