//! An `.xlsx` or `.ods` file to the filled cells of its sheets, each with the text that a CSV file would have.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::Cursor;

use calamine::{Data, DataRef, Ods, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::appearance::{Appearance, Hidden, Merge, XlsxParts};
use super::archive::{self, Archive, damaged, too_large};
use super::grid::{
    Entry, Format, Grid, Origin, Row, SAMPLE, Stored, too_many_cells, within_limits,
};
use super::merges;
use super::shown::{shown, uncomputed};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::language::label_key;
use crate::scenario::input::Flaw;
use crate::scenario::limits::{LARGEST_FILE, MOST_CELLS};
use crate::scenario::text;

const MOST_SHEETS: usize = 250;
/// A spreadsheet has no more.
const LAST_ROW: usize = 1 << 20;

pub(crate) struct Workbook {
    pub sheets: Vec<Sheet>,
}

pub(crate) struct Sheet {
    pub name: String,
    pub is_hidden: bool,
    /// By row and then by column, each from 0.
    rows: BTreeMap<usize, BTreeMap<usize, (String, Stored)>>,
    merges: Vec<Merge>,
    hidden: Hidden,
}

impl Workbook {
    /// `name` is what messages call the file.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self> {
        text::within_limit(name, bytes)?;
        let mut loader = Loader {
            name,
            sheets: Vec::new(),
            cells: 0,
            text: 0,
        };
        match archive::inspect(name, bytes)? {
            Archive::Xlsx(parts) => loader.xlsx(bytes, parts)?,
            Archive::Ods(appearances) => loader.ods(bytes, appearances)?,
        }
        Ok(Self {
            sheets: loader.sheets,
        })
    }

    /// The visible sheets that have a table, or failing that those that have anything.
    pub fn tables(&self) -> Vec<&Sheet> {
        let visible = || self.sheets.iter().filter(|sheet| !sheet.is_hidden);
        match visible().any(Sheet::has_a_table) {
            true => visible().filter(|sheet| sheet.has_a_table()).collect(),
            false => visible().filter(|sheet| !sheet.is_empty()).collect(),
        }
    }

    /// The sheet of that name, hidden or not, or with no name the only table. `file` is as the user typed it.
    pub fn sheet(&self, file: &str, name: Option<&str>) -> Result<&Sheet> {
        let tables = self.tables();
        let names = || self.sheets.iter().map(|sheet| &sheet.name);
        let error = match (name, &tables[..]) {
            (Some(name), _) => {
                let exact = self.sheets.iter().find(|sheet| sheet.name == name);
                let alike = self
                    .sheets
                    .iter()
                    .find(|sheet| label_key(&sheet.name) == label_key(name));
                if let Some(sheet) = exact.or(alike) {
                    return Ok(sheet);
                }
                Diagnostic::error(format!("`{file}` has no sheet called `{name}`"))
                    .suggest(name, names())
            }
            (None, [only]) => return Ok(only),
            (None, []) => {
                Diagnostic::error(format!("`{file}` has no table on any sheet that shows"))
                    .help("a roster has a row of headers, and then a row for each character")
            }
            (None, [first, ..]) => {
                Diagnostic::error(format!("`{file}` has {} sheets with a table", tables.len()))
                    .help(format!("name one, as in \"{file}#{}\"", first.name))
            }
        };
        let listed = self.sheets.iter().map(|sheet| match sheet.is_hidden {
            true => format!("`{}` (hidden)", sheet.name),
            false => format!("`{}`", sheet.name),
        });
        Err(error.help(format!(
            "its sheets are {}",
            listed.collect::<Vec<_>>().join(", ")
        )))
    }
}

impl Sheet {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Notes run down one column, and so does a list under `Name`, which is a table.
    fn has_a_table(&self) -> bool {
        let wide = self.rows.values().filter(|row| row.len() > 1).count();
        let above_the_last = self.rows.values().rev().skip(1);
        let mut cells = above_the_last.flat_map(BTreeMap::values);
        wide > 1 || cells.any(|(text, _)| text.eq_ignore_ascii_case("name"))
    }

    /// Its source has a line for each row, so that an error shows the row under the sheet's own number.
    pub(super) fn grid(&self, shown: &str) -> Result<Grid<'_>> {
        let columns: BTreeSet<_> = self.rows.values().flat_map(BTreeMap::keys).collect();
        // Titles and the header do not count against the limit.
        within_limits(shown, self.rows.len().saturating_sub(SAMPLE), columns.len())?;
        let (mut text, mut lines, mut rows) = (String::new(), 0, Vec::new());
        for (&row, filled) in &self.rows {
            text.extend(std::iter::repeat_n('\n', row - lines));
            lines = row;
            let mut cells = Vec::new();
            for column in &columns {
                let (cell, stored) = filled
                    .get(column)
                    .map_or(("", Stored::Text), |(cell, stored)| (cell, *stored));
                if !cells.is_empty() {
                    text.push_str(" | ");
                }
                let start = text.len() as u32;
                text.push_str(cell);
                cells.push(Entry {
                    text: cell.into(),
                    bytes: start..text.len() as u32,
                    stored,
                });
            }
            rows.push(Row {
                number: row + 1,
                cells,
            });
        }
        let columns: Vec<usize> = columns.into_iter().copied().collect();
        merges::mark(&mut rows, &columns, &self.merges).ok_or_else(|| too_many_cells(shown))?;
        let origin = Origin {
            source: Source::new(shown, text),
            format: Format::Workbook {
                columns: columns.iter().map(|column| column + 1).collect(),
                hidden: self.hidden.clone(),
            },
        };
        Ok(Grid { origin, rows })
    }
}

/// Counts as it goes, since cells can share one long text, and sheets one part of the archive.
struct Loader<'a> {
    name: &'a str,
    sheets: Vec<Sheet>,
    cells: usize,
    text: usize,
}

impl Loader<'_> {
    fn xlsx(&mut self, bytes: &[u8], parts: XlsxParts) -> Result<()> {
        let name = self.name;
        let mut book = Xlsx::new(Cursor::new(bytes)).map_err(|_| damaged(name))?;
        for (sheet, hidden) in self.worksheets(book.sheets_metadata(), parts.hidden)? {
            let percentages = match percentages_in(&mut book, &sheet.name) {
                Err(XlsxError::NotAWorksheet(_)) => continue,
                found => found.map_err(|_| damaged(name))?,
            };
            let merges = book
                .merge_cells_by_sheet_name(&sheet.name)
                .map_err(|_| damaged(name))?;
            let merges = merges.iter().map(|it| Merge {
                rows: it.start.0 as usize..it.end.0 as usize + 1,
                columns: it.start.1 as usize..it.end.1 as usize + 1,
            });
            self.begin(&sheet, merges.collect(), hidden);
            let (mut zeros, mut has_a_result) = (Vec::new(), !parts.awaits_calculation);
            let mut cells = book
                .worksheet_cells_reader(&sheet.name)
                .map_err(|_| damaged(name))?;
            while let Some(cell) = cells
                .next_cell_with_formula_metadata()
                .map_err(|_| damaged(name))?
            {
                let content = match cell.value {
                    DataRef::Empty if cell.formula.is_some() => uncomputed(),
                    value => shown(&value.into(), percentages.contains(&cell.pos)),
                };
                let (row, column) = (cell.pos.0 as usize, cell.pos.1 as usize);
                match (&*content.0, content.1) {
                    _ if cell.formula.is_none() => {}
                    ("0" | "0%", Stored::Number) => zeros.push((row, column)),
                    (_, stored) => has_a_result |= stored != Stored::Flawed(Flaw::Uncomputed),
                }
                self.add(row, column, content)?;
            }
            for (row, column) in zeros.into_iter().filter(|_| !has_a_result) {
                self.add(row, column, uncomputed())?;
            }
        }
        Ok(())
    }

    fn ods(&mut self, bytes: &[u8], appearances: Vec<Appearance>) -> Result<()> {
        let name = self.name;
        let mut book = Ods::new(Cursor::new(bytes)).map_err(|_| damaged(name))?;
        for (sheet, appearance) in self.worksheets(book.sheets_metadata(), appearances)? {
            let percentages = appearance.percentages;
            self.begin(&sheet, appearance.merges, appearance.hidden);
            let values = book
                .worksheet_range(&sheet.name)
                .map_err(|_| damaged(name))?;
            let (top, left) = values.start().unwrap_or_default();
            for (row, column, value) in values.used_cells() {
                let (row, column) = (row + top as usize, column + left as usize);
                self.add(
                    row,
                    column,
                    shown(value, percentages.contains(&(row, column))),
                )?;
            }
            let formulas = book
                .worksheet_formula(&sheet.name)
                .map_err(|_| damaged(name))?;
            let (top, left) = formulas.start().unwrap_or_default();
            for (row, column, formula) in formulas.used_cells() {
                let (row, column) = (row as u32 + top, column as u32 + left);
                let has_no_value =
                    matches!(values.get_value((row, column)), None | Some(Data::Empty));
                // LibreOffice stores no value for a formula that came to "".
                if has_no_value && !formula.contains("\"\"") {
                    self.add(row as usize, column as usize, uncomputed())?;
                }
            }
        }
        Ok(())
    }

    /// Each with its item of `details`, which count charts' sheets too.
    fn worksheets<T: Clone + Default>(
        &self,
        all: &[calamine::Sheet],
        details: Vec<T>,
    ) -> Result<Vec<(calamine::Sheet, T)>> {
        if all.len() > MOST_SHEETS {
            let message = format!("`{}` is past the limit of {MOST_SHEETS} sheets", self.name);
            return Err(
                Diagnostic::error(message).help("save only the sheets that the scenario needs")
            );
        }
        let details = details.into_iter().chain(std::iter::repeat(T::default()));
        let sheets = all.iter().cloned().zip(details);
        Ok(sheets
            .filter(|(sheet, _)| sheet.typ == SheetType::WorkSheet)
            .collect())
    }

    fn begin(&mut self, sheet: &calamine::Sheet, merges: Vec<Merge>, hidden: Hidden) {
        self.sheets.push(Sheet {
            name: text::clean(&sheet.name).trim().to_owned(),
            is_hidden: sheet.visible != SheetVisible::Visible,
            rows: BTreeMap::new(),
            merges,
            hidden,
        });
    }

    fn add(&mut self, row: usize, column: usize, (text, stored): (String, Stored)) -> Result<()> {
        self.cells += 1;
        self.text += text.len();
        if self.cells > MOST_CELLS || row >= LAST_ROW {
            return Err(too_many_cells(self.name));
        }
        if self.text > LARGEST_FILE {
            return Err(too_large(self.name));
        }
        let text = text::clean(&text).trim().replace('\n', " ");
        if let Some(sheet) = self.sheets.last_mut().filter(|_| !text.is_empty()) {
            sheet
                .rows
                .entry(row)
                .or_default()
                .insert(column, (text, stored));
        }
        Ok(())
    }
}

fn percentages_in(
    book: &mut Xlsx<Cursor<&[u8]>>,
    sheet: &str,
) -> std::result::Result<HashSet<(u32, u32)>, XlsxError> {
    let mut cells = book.worksheet_cells_reader(sheet)?;
    let formats = cells
        .styles()
        .iter()
        .map(|style| style.number_format.as_ref());
    // A sign in quotes or after a backslash is only shown, and does not scale the number.
    let scales = |code: &str| {
        code.replace("\\%", "")
            .split('"')
            .step_by(2)
            .any(|part| part.contains('%'))
    };
    let styles: Vec<_> = formats
        .map(|format| format.is_some_and(|format| scales(&format.format_code)))
        .collect();
    let mut found = HashSet::new();
    while styles.contains(&true)
        && let Some((row, column, style)) = cells.next_style_id()?
    {
        if styles.get(style) == Some(&true) {
            found.insert((row, column));
        }
    }
    Ok(found)
}
