//! The values that a scenario gives its script, a roster's cells among them.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Span};
use crate::rational::Rational;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Input {
    Number(i32),
    /// With its text, if that could be meant as a label.
    Fraction(Rational, Option<Arc<str>>),
    Truth(bool),
    Label(Arc<str>),
    List(Arc<[Input]>),
    Record(Arc<[(Arc<str>, Input)]>),
    /// A field of a roster's row.
    Cell(Arc<Cell>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cell {
    /// The roster's path as the scenario gives it.
    pub roster: Arc<str>,
    /// The field's name, as made from the header.
    pub column: Arc<str>,
    pub kind: ColumnKind,
    /// Whether its column is of labels such as `45%`, which a script may use as fractions.
    pub may_be_fractions: bool,
    /// Whether its column is the one that names the rows.
    pub names_row: bool,
    pub place: CellPlace,
    pub span: Span,
    /// Trimmed. Empty for an empty cell, and for a dash among numbers or truths.
    pub text: Arc<str>,
    /// The number, or 1 or 0 for a truth. A column of labels may have numbers in it too.
    pub number: Option<i32>,
    /// For `1/8`, `0.25` or `45%`: the numbers above and below the line, in lowest terms.
    pub fraction: Option<(i32, i32)>,
    pub flaw: Option<Flaw>,
}

/// Why a cell gives no number and no dice, whatever its text looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    /// `1.000`, which is `grouped` or a thousandth of that.
    TwoReadings { grouped: i32 },
    /// A workbook's date or time.
    Date,
    /// A formula that failed.
    Error,
    /// A formula whose result the workbook does not hold.
    Uncomputed,
}

impl Flaw {
    pub(super) fn refusal(self, place: &dyn std::fmt::Display, text: &str) -> Diagnostic {
        match self {
            Flaw::TwoReadings { grouped } => {
                let small = f64::from(grouped) / 1000.0;
                Diagnostic::error(format!(
                    "{place} is \"{text}\", which could be {small} or {grouped}"
                ))
                .note("this sheet may have a comma for its decimal point")
                .help(format!(
                    "write it with no mark between the thousands, as {grouped} or as {small}"
                ))
            }
            Flaw::Date => Diagnostic::error(format!("{place} holds a date or time, \"{text}\""))
                .note("a spreadsheet turns what is typed as 1-6 or 1/8 into a date")
                .help("format the column as text, and type the cell again"),
            Flaw::Error => {
                Diagnostic::error(format!("{place} is \"{text}\", from a formula that failed"))
                    .help("mend the formula, or type the value")
            }
            Flaw::Uncomputed => {
                Diagnostic::error(format!("{place} is a formula that was never worked out"))
                    .help("open the workbook in a spreadsheet and save it again, or type the value")
            }
        }
    }
}

impl Cell {
    /// The numbers above and below the line, for any number.
    pub fn ratio(&self) -> Option<(i32, i32)> {
        self.fraction.or(self.number.map(|whole| (whole, 1)))
    }

    /// The error for reading it, if it has a flaw.
    pub fn refusal(&self) -> Option<Diagnostic> {
        Some(self.flaw?.refusal(&self.place, &self.text).at(&self.span))
    }
}

impl Input {
    pub fn is_fraction(&self) -> bool {
        matches!(self, Self::Fraction(..))
    }

    /// What a record is called: its `name`, or the cell that stands in for that.
    pub(super) fn row_name(&self) -> Option<&Input> {
        let Self::Record(fields) = self else {
            return None;
        };
        let named = fields.iter().find(|(field, _)| &**field == "name");
        let stand_in = || {
            fields
                .iter()
                .find(|(_, value)| matches!(value, Self::Cell(cell) if cell.names_row))
        };
        named.or_else(stand_in).map(|(_, name)| name)
    }

    /// That name as text.
    pub fn row_label(&self) -> Option<&str> {
        match self.row_name()? {
            Self::Label(label) => Some(label),
            Self::Cell(cell) => Some(&cell.text),
            _ => None,
        }
    }

    pub fn field(&self, name: &str) -> Option<&Input> {
        let Self::Record(fields) = self else {
            return None;
        };
        fields
            .iter()
            .find(|(field, _)| &**field == name)
            .map(|(_, value)| value)
    }
}

/// Where a cell is, in the words of its spreadsheet.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CellPlace {
    /// The record that it is part of: `row 3 (Harry)`.
    pub record: Arc<str>,
    /// Its field: `column "Hard to Kill"`.
    pub field: Arc<str>,
    pub roster: Arc<str>,
}

impl std::fmt::Display for CellPlace {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}, {} of {}", self.record, self.field, self.roster)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ColumnKind {
    Numbers,
    /// Numbers of which some are not whole, so that all are read as fractions.
    Fractions,
    Truths,
    Labels,
}
