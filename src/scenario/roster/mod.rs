//! A spreadsheet, as people type and save it, to a list of records.
//!
//! `csv` and `workbook` each give a `Grid` of cells. `layout` finds the table in it, unless `sideways` finds
//! that it has a character in each column. `columns` then gives each column its kind, and `records` makes the
//! `Roster`.

mod appearance;
mod archive;
mod columns;
mod csv;
mod grid;
mod layout;
mod merges;
mod names;
mod numbers;
mod records;
mod shown;
mod sideways;
mod spreadsheet;
mod strays;
mod vocabulary;
mod workbook;

pub(crate) use columns::Column;
pub(super) use names::field_name;
pub(crate) use records::Roster;
pub(crate) use spreadsheet::Spreadsheet;
pub(super) use vocabulary::{Code, Vocabulary};
pub(super) use workbook::{Sheet, Workbook};
