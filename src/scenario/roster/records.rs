//! A grid to a roster: a record of cells for each character.

use std::sync::Arc;

use super::columns::{self, Column};
use super::grid::{Grid, Origin, Row, Table, within_limits};
use super::numbers::Marks;
use super::vocabulary::Vocabulary;
use super::workbook::Sheet;
use super::{csv, layout, merges, sideways, strays};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::scenario::input::{Cell, CellPlace, ColumnKind, Input};

#[derive(Debug)]
pub(crate) struct Roster {
    /// The same as in its cells, and so in `Usage::columns`.
    pub name: Arc<str>,
    pub columns: Vec<Column>,
    /// Each row's `name`, or else its first label, or else its position.
    pub row_names: Vec<String>,
    /// A record of cells for each row.
    pub rows: Arc<[Input]>,
    /// Whether the sheet has a record in each column, and a field in each row.
    pub is_turned: bool,
    pub warnings: Vec<Diagnostic>,
}

impl Roster {
    pub fn from_csv(name: &str, source: &Arc<Source>, vocabulary: &Vocabulary) -> Result<Self> {
        Self::from_grid(name, csv::grid(source)?, vocabulary)
    }

    /// `shown` is what messages call the sheet.
    pub fn from_sheet(
        name: &str,
        shown: &str,
        sheet: &Sheet,
        vocabulary: &Vocabulary,
    ) -> Result<Self> {
        Self::from_grid(name, sheet.grid(shown)?, vocabulary)
    }

    fn from_grid(name: &str, grid: Grid, vocabulary: &Vocabulary) -> Result<Self> {
        let Grid { origin, rows } = grid;
        let header = layout::find_header(&rows, &origin);
        let as_written = header.as_ref().ok().copied();
        let mut table = match sideways::labels_position(&rows, as_written, vocabulary) {
            Some(labels) => sideways::table(name, rows, labels, &origin, vocabulary)?,
            None => layout::table(rows, header?),
        };
        strays::drop_unused_rows(&mut table);
        within_limits(name, table.rows.len(), table.header.filled())?;
        let mut roster = Self {
            name: name.into(),
            columns: columns::columns(&table, &origin, vocabulary),
            row_names: Vec::new(),
            rows: Arc::new([]),
            is_turned: table.turned.is_some(),
            warnings: Vec::new(),
        };
        let named = roster.naming_column().map(|column| column.position);
        if let Some(named) = named {
            merges::refuse_shared_name(&table, named, &origin)?;
        }
        let marks = columns::marks(&table, &origin);
        let mut records = Vec::new();
        for (position, row) in table.rows.iter().enumerate() {
            let row_name = named
                .map(|position| row.text(position))
                .filter(|name| !name.is_empty());
            records.push(roster.record(row, row_name, marks, &table, &origin)?);
            roster
                .row_names
                .push(row_name.map_or_else(|| (position + 1).to_string(), str::to_owned));
        }
        let mut warnings = strays::warnings(&table, named, &origin);
        warnings.extend(layout::lost_header(&table, &origin, vocabulary));
        Ok(Self {
            rows: records.into(),
            warnings,
            ..roster
        })
    }

    /// The column by which messages tell the rows apart: `name`, or else the first of labels.
    pub fn naming_column(&self) -> Option<&Column> {
        let columns = || self.columns.iter();
        let named = columns().find(|column| column.names_rows);
        named.or(columns().find(|column| column.kind == ColumnKind::Labels))
    }

    fn record(
        &self,
        row: &Row,
        name: Option<&str>,
        marks: Marks,
        table: &Table,
        origin: &Origin,
    ) -> Result<Input> {
        let place: Arc<str> = match name {
            Some(name) => format!("{} ({name:.40})", table.record_place(row)).into(),
            None => table.record_place(row).into(),
        };
        let cell = |column: &Column| {
            let content = column.content(row, marks);
            Cell {
                roster: self.name.clone(),
                column: column.field.clone(),
                kind: column.kind,
                may_be_fractions: column.may_be_fractions,
                names_row: column.names_rows,
                place: CellPlace {
                    record: place.clone(),
                    field: table.field_place(row, column.position, origin).into(),
                    roster: self.name.clone(),
                },
                span: origin.span(row, column.position),
                text: content.text.into(),
                number: content.number,
                fraction: content.fraction,
                flaw: content.flaw,
            }
        };
        let cells: Vec<_> = self.columns.iter().map(cell).collect();
        let misfits = |cell: &Cell| {
            cell.kind != ColumnKind::Labels && cell.number.is_none() && !cell.text.is_empty()
        };
        strays::refuse_shifted(row, &table.header, cells.iter().any(misfits), origin)?;
        let field = |cell: Cell| (cell.column.clone(), Input::Cell(Arc::new(cell)));
        Ok(Input::Record(cells.into_iter().map(field).collect()))
    }
}
