//! A table as plain cells, and how wide it is.

use unicode_width::UnicodeWidthStr;

use crate::findings::Findings;
use crate::phrases::counted;
use crate::rational::Rational;
use crate::report::colour::Colour;
use crate::report::subject::has_no_conditions;

#[derive(Clone, Debug, Default)]
pub(in crate::report) struct Table {
    pub title: String,
    /// The titles of the columns that name the rows.
    pub down: Vec<String>,
    /// The title of each level of column headings.
    pub across: Vec<String>,
    /// Each column's heading at each level.
    pub columns: Vec<Vec<String>>,
    pub rows: Vec<Row>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub(in crate::report) struct Row {
    pub names: Vec<String>,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug, Default)]
pub(in crate::report) struct Entry {
    pub text: String,
    pub shade: Option<Colour>,
    /// The interval, for a pointer to bring up.
    pub hint: Option<String>,
}

/// How much a table may take up.
#[derive(Clone, Copy, Debug)]
pub(in crate::report) struct Room {
    /// In characters.
    pub width: usize,
    pub rows: usize,
    /// Where to send a reader for what does not fit.
    pub rest: &'static str,
}

/// The widest that a name of a row or column is reckoned, since longer ones are wrapped or cut.
pub(super) const NAME_WIDTH: usize = 28;
pub(super) const GAP: usize = 2;

/// The note for an entry that has no figure.
pub(super) fn not_available(findings: &Findings) -> String {
    match has_no_conditions(findings) {
        true => "n/a: this has no results.".to_owned(),
        false => "n/a: no trial met the measure's condition.".to_owned(),
    }
}

pub(super) const UNSURE: &str =
    "~: unsure, since rare results may carry this average far from what the trials gave.";

impl Entry {
    /// With the mark that `UNSURE` explains.
    pub(super) fn unsure_if(mut self, is_unsure: bool) -> Self {
        if is_unsure {
            self.text.insert(0, '~');
        }
        self
    }

    pub fn of(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }
}

impl Table {
    /// With one level of headings, and no rows yet.
    pub fn with_headings<S: Into<String>>(
        title: &str,
        down: &[&str],
        headings: impl IntoIterator<Item = S>,
    ) -> Self {
        Self {
            title: title.to_owned(),
            down: down.iter().map(|&title| title.to_owned()).collect(),
            across: vec![String::new()],
            columns: headings
                .into_iter()
                .map(|heading| vec![heading.into()])
                .collect(),
            ..Self::default()
        }
    }

    pub(super) fn cut_to(&mut self, rows: usize, room: Room) {
        if self.rows.len() > rows {
            self.note_cut(self.rows.len() - rows, "more row", room);
            self.rows.truncate(rows);
        }
    }

    pub(super) fn note_cut(&mut self, count: usize, noun: &str, room: Room) {
        self.notes.push(format!(
            "Not shown: {}. {}",
            counted(count, noun),
            room.rest
        ));
    }

    /// How many of a row's names are those of the row above, and so need no repeating.
    pub fn repeats(&self, row: usize) -> usize {
        let Some(above) = row.checked_sub(1) else {
            return 0;
        };
        let pairs = self.rows[above].names.iter().zip(&self.rows[row].names);
        pairs
            .take_while(|(above, name)| above == name)
            .count()
            .min(self.down.len().saturating_sub(1))
    }

    /// The same table in pieces side by side, each no wider than the room.
    pub fn bands(&self, room: Room) -> Vec<Self> {
        let widths = column_widths(self);
        let free = room.width.saturating_sub(names_width(self));
        let mut starts = vec![0];
        for column in 1..widths.len() {
            let start = starts[starts.len() - 1];
            if widths[start..=column].iter().sum::<usize>() > free {
                // Columns under one heading stay together if they can.
                let opens_group = |&at: &usize| self.columns[at][0] != self.columns[at - 1][0];
                starts.push(
                    (start + 1..=column)
                        .rev()
                        .find(opens_group)
                        .unwrap_or(column),
                );
            }
        }
        starts.push(widths.len());
        let band = |ends: &[usize]| Self {
            down: self.down.clone(),
            across: self.across.clone(),
            columns: self.columns[ends[0]..ends[1]].to_vec(),
            rows: (self.rows.iter())
                .map(|row| Row {
                    names: row.names.clone(),
                    entries: row.entries[ends[0]..ends[1]].to_vec(),
                })
                .collect(),
            ..Self::default()
        };
        starts.windows(2).map(band).collect()
    }
}

/// Whether a heading, such as "3" or "Yes", means nothing without the title of its dimension.
pub(in crate::report) fn is_bare(heading: &str) -> bool {
    Rational::parse(heading).is_some() || ["Yes", "No", "None"].contains(&heading)
}

/// The width that a heading needs if it may take about three lines.
pub(super) fn heading_width(heading: &str) -> usize {
    let longest_word = heading
        .split(' ')
        .map(|word| word.width())
        .max()
        .unwrap_or(0);
    longest_word
        .max(heading.width().div_ceil(3) + 2)
        .min(heading.width())
        .min(NAME_WIDTH)
}

fn names_width(table: &Table) -> usize {
    (0..table.down.len().max(1))
        .map(|level| table.name_width(level) + GAP)
        .sum()
}

fn column_widths(table: &Table) -> Vec<usize> {
    (0..table.columns.len())
        .map(|column| table.column_width(column) + GAP)
        .collect()
}

impl Table {
    /// In characters.
    pub fn name_width(&self, level: usize) -> usize {
        let names = self
            .rows
            .iter()
            .filter_map(|row| row.names.get(level))
            .chain(self.down.get(level));
        let widest = names.map(|name| name.width()).max().unwrap_or(0);
        widest.min(if self.down.len() == 1 {
            NAME_WIDTH + 12
        } else {
            NAME_WIDTH
        })
    }

    pub fn column_width(&self, column: usize) -> usize {
        let entries = self
            .rows
            .iter()
            .map(|row| row.entries[column].text.width().min(NAME_WIDTH + 12));
        entries
            .chain(
                self.columns[column]
                    .iter()
                    .map(|heading| heading_width(heading)),
            )
            .max()
            .unwrap_or(0)
    }
}
