//! Holds a workbook to the limits before it is read, since a small file can unpack to a vast one.
//!
//! Both formats are zip archives of XML. An `.ods` file can also say that a row or a cell is repeated a million
//! times, and `calamine` would fill all of that in, with every empty cell between.

use std::io::{self, Cursor, Read};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::appearance::{Appearance, Merge, XlsxParts, attribute};
use super::grid::too_many_cells;
use crate::diagnostic::{Diagnostic, Result};
use crate::scenario::limits::{LARGEST_FILE, MOST_CELLS};

pub(super) enum Archive {
    Xlsx(XlsxParts),
    /// With each sheet's appearance.
    Ods(Vec<Appearance>),
}

pub(super) fn inspect(name: &str, bytes: &[u8]) -> Result<Archive> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|_| damaged(name))?;
    let (mut room, mut content) = (LARGEST_FILE, None);
    for position in 0..zip.len() {
        let part = zip.by_index(position).map_err(|_| damaged(name))?;
        // The sizes that an archive declares may be false, so each part is really unpacked.
        let size = io::copy(&mut part.take(room as u64 + 1), &mut io::sink());
        let size = size.map_err(|_| damaged(name))? as usize;
        room = room.checked_sub(size).ok_or_else(|| too_large(name))?;
    }
    if let Ok(mut part) = zip.by_name("content.xml") {
        part.read_to_end(content.insert(Vec::new()))
            .map_err(|_| damaged(name))?;
    }
    match content {
        Some(xml) => measure_ods(name, &xml).map(Archive::Ods),
        None => Ok(Archive::Xlsx(XlsxParts::read(&mut zip))),
    }
}

pub(super) fn damaged(name: &str) -> Diagnostic {
    Diagnostic::error(format!(
        "`{name}` is not a workbook, or is damaged or locked"
    ))
    .help("open it in a spreadsheet, and save it as `.xlsx`, `.ods` or CSV, with no password")
}

pub(super) fn too_large(name: &str) -> Diagnostic {
    Diagnostic::error(format!(
        "`{name}` unpacks to more than the limit of 10 MB for a file"
    ))
    .help("save only the sheets that the scenario needs, with no pictures, or save one as CSV")
}

/// What reading an `.ods` file would take, added up as its XML goes by.
#[derive(Default)]
struct Extent {
    /// The cells that are held, and the bytes of their text.
    cells: usize,
    text: usize,
    earlier_sheets: Vec<Appearance>,
    sheet: Appearance,
    /// How many of this sheet's columns have been described.
    columns_described: usize,
    /// The first filled row of this sheet, one past the last, and one past its last filled column.
    filled: Option<(usize, usize, usize)>,
    row: usize,
    row_repeats: usize,
    column: usize,
    /// Where this row's last cell starts. All before it are held, empty or not.
    last_cell: usize,
    /// How many times the cell in hand is repeated, down and across.
    copies: usize,
}

fn measure_ods(name: &str, xml: &[u8]) -> Result<Vec<Appearance>> {
    let mut reader = quick_xml::Reader::from_reader(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut extent = Extent::default();
    loop {
        match reader.read_event().map_err(|_| damaged(name))? {
            Event::Start(tag) => extent.start(&tag),
            Event::End(tag) => extent.end(tag.name().as_ref()),
            Event::Text(text) => extent.add_text(text.len()),
            Event::GeneralRef(_) => extent.add_text(1),
            Event::Eof => return Ok(extent.earlier_sheets),
            _ => {}
        }
        if extent.cells.saturating_add(extent.area()) > MOST_CELLS {
            return Err(too_many_cells(name)
                .help("look for a stray cell far below or to the right of the table"));
        }
        if extent.text > LARGEST_FILE {
            return Err(too_large(name));
        }
    }
}

/// By hand, or by a filter.
fn is_hidden(tag: &BytesStart) -> bool {
    attribute(tag, "table:visibility").is_some_and(|it| it != "visible")
}

/// A count that cannot be read is taken as vast.
fn count(tag: &BytesStart, name: &str) -> usize {
    const VAST: usize = 1 << 30;
    attribute(tag, name).map_or(1, |count| count.parse().unwrap_or(VAST).clamp(1, VAST))
}

impl Extent {
    fn area(&self) -> usize {
        self.filled.map_or(0, |(top, bottom, width)| {
            (bottom - top).saturating_mul(width)
        })
    }

    fn add_text(&mut self, bytes: usize) {
        self.text = self.text.saturating_add(bytes.saturating_mul(self.copies));
    }

    fn start(&mut self, tag: &BytesStart) {
        match tag.name().as_ref() {
            "table:table-row" => {
                self.row_repeats = count(tag, "table:number-rows-repeated");
                (self.column, self.last_cell) = (0, 0);
                let rows = self.row..self.row.saturating_add(self.row_repeats);
                self.sheet
                    .hidden
                    .rows
                    .extend(is_hidden(tag).then_some(rows));
            }
            "table:table-column" => {
                let first = self.columns_described;
                self.columns_described =
                    first.saturating_add(count(tag, "table:number-columns-repeated"));
                let columns = first..self.columns_described;
                self.sheet
                    .hidden
                    .columns
                    .extend(is_hidden(tag).then_some(columns));
            }
            "table:table-cell" | "table:covered-table-cell" => self.cell(tag),
            "text:s" => self.add_text(count(tag, "text:c")),
            "text:p" | "text:tab" | "text:line-break" => self.add_text(1),
            _ => {}
        }
    }

    fn cell(&mut self, tag: &BytesStart) {
        let (first, repeats) = (self.column, count(tag, "table:number-columns-repeated"));
        (self.last_cell, self.column) = (first, first.saturating_add(repeats));
        let is_content = |key: &str| key.starts_with("office:") || key == "table:formula";
        let attributes = tag
            .attributes()
            .with_checks(false)
            .flatten()
            .filter(|it| is_content(it.key.as_ref()))
            .map(|it| it.value.len())
            .max();
        let Some(longest) = attributes else { return };
        self.copies = repeats.saturating_mul(self.row_repeats);
        self.add_text(longest.saturating_sub("percentage".len()));
        let bottom = self.row.saturating_add(self.row_repeats);
        let (top, _, width) = self.filled.unwrap_or((self.row, 0, 0));
        self.filled = Some((top, bottom, width.max(self.column)));
        let down = count(tag, "table:number-rows-spanned");
        let across = count(tag, "table:number-columns-spanned");
        if down > 1 || across > 1 {
            self.sheet.merges.push(Merge {
                rows: self.row..self.row.saturating_add(down),
                columns: first..first.saturating_add(across),
            });
        }
        let is_percentage =
            attribute(tag, "office:value-type").is_some_and(|kind| kind == "percentage");
        if is_percentage && self.area() <= MOST_CELLS {
            for row in self.row..bottom {
                let cells = (first..self.column).map(|column| (row, column));
                self.sheet.percentages.extend(cells);
            }
        }
    }

    fn end(&mut self, name: &str) {
        match name {
            "table:table-cell" | "table:covered-table-cell" => self.copies = 0,
            "table:table-row" => {
                // The filled area is counted once, when the sheet ends.
                let width = self.filled.map_or(0, |(_, _, width)| width);
                let is_filled = self.filled.is_some_and(|(_, bottom, _)| bottom > self.row);
                let counted = if is_filled { width } else { 0 };
                self.cells = self
                    .cells
                    .saturating_add(self.last_cell.saturating_sub(counted));
                self.row = self.row.saturating_add(self.row_repeats);
            }
            "table:table" => {
                self.cells = self.cells.saturating_add(self.area());
                self.earlier_sheets.push(std::mem::take(&mut self.sheet));
                (self.row, self.columns_described, self.filled) = (0, 0, None);
            }
            _ => {}
        }
    }
}
