//! A table's columns, the kind of each, and what a cell holds once that is known.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::grid::{Format, Origin, Row, Stored, Table};
use super::names::field_name;
use super::numbers::{self, Marks, Reading};
use super::shown::is_a_short_date;
use super::vocabulary::Vocabulary;
use crate::diagnostic::Span;
use crate::language::label_key;
use crate::scenario::input::{ColumnKind, Flaw};

#[derive(Debug)]
pub(crate) struct Column {
    /// As written: `Hard to Kill`.
    pub header: String,
    /// `hard_to_kill`.
    pub field: Arc<str>,
    /// Where the header is.
    pub span: Span,
    /// Where a later header makes the same field, so that it cannot be read.
    pub repeat: Option<Span>,
    /// Whether it is `name`, or stands in for that.
    pub names_rows: bool,
    /// Whether every cell is empty, 0 or no.
    pub is_idle: bool,
    pub(super) kind: ColumnKind,
    pub(super) may_be_fractions: bool,
    /// Which cell of a row it is.
    pub(super) position: usize,
}

pub(super) fn truth(text: &str) -> Option<i32> {
    let is = |words: [&str; 2]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    if is(["yes", "true"]) {
        Some(1)
    } else {
        is(["no", "false"]).then_some(0)
    }
}

pub(super) fn is_dash(text: &str) -> bool {
    matches!(text, "-" | "--" | "–" | "—" | "−")
}

fn says_nothing(text: &str) -> bool {
    let words = ["", "no", "n", "false", "none", "n/a"];
    is_dash(text)
        || words.iter().any(|word| text.eq_ignore_ascii_case(word))
        || numbers::read(text, Marks::Doubtful) == Reading::Whole(0)
}

/// The columns that have a header. Those without one are margins, for notes or row numbers.
pub(super) fn columns(table: &Table, origin: &Origin, vocabulary: &Vocabulary) -> Vec<Column> {
    let mut seen = HashMap::<_, usize>::new();
    let mut columns: Vec<Column> = Vec::new();
    let marks = marks(table, origin);
    for (position, header) in table.header.texts().enumerate() {
        let field: Arc<str> = field_name(header).into();
        if field.is_empty() {
            continue;
        }
        let span = origin.span(&table.header, position);
        let is_idle = table
            .rows
            .iter()
            .all(|row| says_nothing(row.text(position)));
        if let Some(&first) = seen.get(&field) {
            columns[first].repeat.get_or_insert(span);
            columns[first].is_idle &= is_idle;
            continue;
        }
        seen.insert(field.clone(), columns.len());
        let kind = kind(table, position, &field, vocabulary);
        let has_fractions =
            kind != ColumnKind::Truths && has_fractions(table, position, marks, kind, vocabulary);
        columns.push(Column {
            header: header.to_owned(),
            kind: if kind == ColumnKind::Numbers && has_fractions {
                ColumnKind::Fractions
            } else {
                kind
            },
            may_be_fractions: kind == ColumnKind::Labels && has_fractions,
            field,
            span,
            repeat: None,
            names_rows: false,
            is_idle,
            position,
        });
    }
    match (seen.get("name"), &mut columns[..]) {
        (Some(&named), columns) => columns[named].names_rows = true,
        (None, [first, ..]) => first.names_rows = tells_rows_apart(first, table),
        _ => {}
    }
    columns
}

/// A number would be taken for a row's position.
fn tells_rows_apart(column: &Column, table: &Table) -> bool {
    let mut seen = HashSet::new();
    let texts = table.rows.iter().map(|row| row.text(column.position));
    column.kind == ColumnKind::Labels
        && texts
            .filter(|text| !text.is_empty())
            .all(|text| !numbers::looks_numeric(text) && seen.insert(label_key(text)))
}

/// The kind of over half of the filled cells.
fn kind(table: &Table, position: usize, field: &str, vocabulary: &Vocabulary) -> ColumnKind {
    let [
        mut all,
        mut figures,
        mut truths,
        mut dashes,
        mut fractions,
        mut flawed,
    ] = [0; 6];
    let mut is_compared_as_text = false;
    for row in &table.rows {
        let text = row.text(position);
        all += usize::from(!text.is_empty());
        if matches!(row.stored(position), Stored::Flawed(_)) {
            flawed += 1;
        } else if numbers::looks_numeric(text) {
            figures += 1;
        } else if truth(text).is_some() {
            truths += 1;
        } else if is_dash(text) || numbers::is_a_share(text) {
            *(if is_dash(text) {
                &mut dashes
            } else {
                &mut fractions
            }) += 1;
            is_compared_as_text |= vocabulary.spells(text);
        }
    }
    let sound = all - flawed;
    // Dashes and fractions side with the numbers, unless a script has `cr == "1/8"`.
    let with_their_help = !is_compared_as_text
        && match figures {
            0 => dashes > 0 && dashes == sound && vocabulary.wants_a_number(field),
            _ => 2 * (figures + fractions) > sound - dashes,
        };
    if 2 * figures > sound || with_their_help || (flawed > 0 && sound == 0) {
        ColumnKind::Numbers
    } else if 2 * truths > sound {
        ColumnKind::Truths
    } else {
        ColumnKind::Labels
    }
}

/// Whether the column holds a fraction. One of labels must be mostly numbers too, and never compared as text.
fn has_fractions(
    table: &Table,
    position: usize,
    marks: Marks,
    kind: ColumnKind,
    vocabulary: &Vocabulary,
) -> bool {
    let (mut filled, mut whole, mut fractions) = (0, 0, 0);
    for row in &table.rows {
        let text = row.text(position);
        let is_stored = matches!(row.stored(position), Stored::Number);
        filled += usize::from(!text.is_empty() && !is_dash(text));
        match numbers::read(text, if is_stored { Marks::Point } else { marks }) {
            Reading::Fraction(..) if kind == ColumnKind::Labels && vocabulary.spells(text) => {
                return false;
            }
            Reading::Fraction(..) => fractions += 1,
            Reading::Whole(_) => whole += 1,
            _ => {}
        }
    }
    fractions > 0 && (kind == ColumnKind::Numbers || 2 * (whole + fractions) > filled)
}

/// How the typed numbers of a table use `.` and `,`.
pub(super) fn marks(table: &Table, origin: &Origin) -> Marks {
    let mut texts = table.rows.iter().flat_map(Row::texts);
    match origin.format {
        Format::Csv { separator: ',' } if !texts.any(numbers::has_decimal_comma) => Marks::Point,
        _ => Marks::Doubtful,
    }
}

/// The parts of a `Cell` that come from its text.
#[derive(Default)]
pub(super) struct Content<'t> {
    pub text: &'t str,
    pub number: Option<i32>,
    pub fraction: Option<(i32, i32)>,
    pub flaw: Option<Flaw>,
}

impl Column {
    pub(super) fn content<'t>(&self, row: &'t Row, marks: Marks) -> Content<'t> {
        let text = row.text(self.position);
        let mut content = Content {
            text,
            ..Content::default()
        };
        let marks = match row.stored(self.position) {
            Stored::Text | Stored::Covered { .. } => marks,
            Stored::Number => Marks::Point,
            Stored::Flawed(flaw) => {
                content.flaw = Some(flaw);
                return content;
            }
        };
        match (self.kind, numbers::read(text, marks)) {
            (kind, _) if kind != ColumnKind::Labels && is_dash(text) => content.text = "",
            (ColumnKind::Truths, _) => content.number = truth(text),
            (_, Reading::Whole(number)) => content.number = Some(number),
            (_, Reading::Fraction(above, below)) => content.fraction = Some((above, below)),
            (_, Reading::Twofold { grouped }) => content.flaw = Some(Flaw::TwoReadings { grouped }),
            (_, Reading::Other) => content.flaw = is_a_short_date(text).then_some(Flaw::Date),
        }
        content
    }
}
