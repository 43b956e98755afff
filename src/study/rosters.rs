//! What was loaded from each roster and what was not read, so that a stray row or a misspelt header is seen.

use std::collections::HashSet;
use std::sync::Arc;

use super::compiled::CompiledCases;
use super::selection::Read;
use crate::diagnostic::{Diagnostic, likely_slip, nearest};
use crate::phrases::counted;
use crate::scenario::{Column, Roster, Scenario};

/// Finding the nearest header takes time for each pair.
const MOST_COMPARED: usize = 200;

/// A row of totals or a heading fails as a fighter would, and only its roster's warning says why.
pub(super) fn with_likely_causes(
    mut errors: Vec<Diagnostic>,
    scenario: &Scenario,
) -> Vec<Diagnostic> {
    let all = errors
        .iter()
        .flat_map(|it| std::iter::once(it).chain(&it.others));
    let sources: HashSet<_> = all
        .filter_map(|it| Some(Arc::as_ptr(&it.place.as_ref()?.source)))
        .collect();
    let is_beside_one = |warning: &&Diagnostic| {
        (warning.place.iter()).any(|place| sources.contains(&Arc::as_ptr(&place.source)))
    };
    let warnings = scenario.rosters.iter().flat_map(|roster| &roster.warnings);
    let last = errors.pop();
    errors.extend(last.map(|it| it.followed_by(warnings.filter(is_beside_one).cloned())));
    errors
}

pub(super) fn notes(
    scenario: &Scenario,
    compiled: &CompiledCases,
    by_conditions: &Read,
) -> Vec<String> {
    let mut notes = Vec::new();
    for roster in &scenario.rosters {
        let uses = Uses::new(roster, compiled, by_conditions);
        let (name, count) = (&roster.name, roster.row_names.len());
        let names = both_ends(&roster.row_names);
        notes.push(match roster.is_turned {
            true => format!(
                "{name}: turned, as its headers run down the side; loaded {} ({names})",
                counted(count, "column")
            ),
            false => format!("{name}: loaded {} ({names})", counted(count, "row")),
        });
        let unread: Vec<_> = uses.unread().filter(|column| !column.names_rows).collect();
        if !unread.is_empty() {
            notes.push(format!("{name}: nothing read {}", uses.in_words(&unread)));
        }
    }
    notes.extend_from_slice(&scenario.notes);
    notes
}

/// Errors for repeated headers that were read, and warnings for columns that were not and may matter.
pub(super) fn misnamed_columns(
    scenario: &Scenario,
    compiled: &CompiledCases,
    by_conditions: &Read,
) -> Vec<Diagnostic> {
    let mut complaints = Vec::new();
    for roster in &scenario.rosters {
        let uses = Uses::new(roster, compiled, by_conditions);
        complaints.extend(uses.repeats());
        match uses.is_a_sheet {
            true => complaints.extend(uses.unread_in_a_sheet()),
            false => complaints.extend(uses.slips()),
        }
    }
    complaints
}

/// What all the runs made of one roster.
struct Uses<'a> {
    roster: &'a Roster,
    read: HashSet<&'a str>,
    /// The fields for which a flag or a variant gave a value that was read in the cell's place.
    replaced: HashSet<&'a str>,
    /// The fields that were looked for in vain.
    missing: Vec<&'a str>,
    /// Whether `cell` read it, which takes a default for any header that is not there.
    is_a_sheet: bool,
}

impl<'a> Uses<'a> {
    fn new(roster: &'a Roster, compiled: &'a CompiledCases, by_conditions: &'a Read) -> Self {
        let reads = || compiled.read.iter().chain([by_conditions]);
        let columns = reads().flat_map(|read| &read.columns);
        let missing = compiled
            .missing_fields()
            .filter(|(_, lacking)| lacking.as_ref() == Some(&roster.name));
        let keys = reads().flat_map(|read| &read.keys);
        Self {
            roster,
            read: columns
                .filter(|(owner, _)| *owner == roster.name)
                .map(|(_, field)| &**field)
                .collect(),
            replaced: keys
                .filter_map(|key| Some(key.rsplit_once('.')?.1))
                .collect(),
            missing: missing
                .map(|(field, _)| &**field)
                .take(2 * MOST_COMPARED)
                .collect(),
            is_a_sheet: reads().any(|read| read.sheets.contains(&roster.name)),
        }
    }

    fn unread(&self) -> impl Iterator<Item = &'a Column> {
        let is_unread =
            |column: &&Column| &*column.field != "name" && !self.read.contains(&*column.field);
        self.roster.columns.iter().filter(is_unread)
    }

    /// What a field is in the sheet.
    fn noun(&self) -> &'static str {
        if self.roster.is_turned {
            "row"
        } else {
            "column"
        }
    }

    /// `the columns "Player", "Notes"`.
    fn in_words(&self, columns: &[&Column]) -> String {
        let headers: Vec<_> = columns
            .iter()
            .map(|column| format!("\"{}\"", column.header))
            .collect();
        let plural = if headers.len() == 1 { "" } else { "s" };
        format!("the {}{plural} {}", self.noun(), both_ends(&headers))
    }

    fn repeats(&self) -> impl Iterator<Item = Diagnostic> {
        let columns = self.roster.columns.iter();
        let read = columns.filter(|column| self.read.contains(&*column.field));
        read.filter_map(|column| {
            let message = format!("two {}s are both called `{}`", self.noun(), column.field);
            Some(
                Diagnostic::error(message)
                    .at(column.repeat.as_ref()?)
                    .related(&column.span, "first here")
                    .help("rename or delete one of them, so that it is plain which is read"),
            )
        })
    }

    /// A warning for each unread column that seems meant as one which the rules looked for.
    fn slips(&self) -> impl Iterator<Item = Diagnostic> {
        self.unread().take(MOST_COMPARED).filter_map(|column| {
            let naming = self.roster.naming_column();
            let names_rows = naming.is_some_and(|naming| naming.field == column.field);
            let as_name = (names_rows && self.missing.contains(&"name")).then(|| "name".to_owned());
            let meant = likely_slip(&column.field, &self.missing).or(as_name)?;
            let message = format!(
                "nothing reads {}, and the rules look for `{meant}`",
                self.in_words(&[column])
            );
            let help = format!(
                "if it is meant as that, rename it; until then `{meant}` takes its default"
            );
            Some(Diagnostic::warning(message).at(&column.span).help(help))
        })
    }

    fn unread_in_a_sheet(&self) -> Option<Diagnostic> {
        const MOST_HINTS: usize = 8;
        let may_matter = |column: &&Column| {
            !(column.is_idle || column.names_rows || self.replaced.contains(&*column.field))
        };
        let unread: Vec<_> = self.unread().filter(may_matter).collect();
        let message = format!(
            "nothing reads {} of {}",
            self.in_words(&unread),
            self.roster.name
        );
        let warning = Diagnostic::warning(message).at(&unread.first()?.span);
        let hints = unread.iter().take(MOST_COMPARED).filter_map(|column| {
            let meant = self.nearest_header(&column.field)?;
            Some(format!("if \"{}\" is meant as `{meant}`, rename it; until then `{meant}` takes its default", column.header))
        });
        let warning = hints.take(MOST_HINTS).fold(warning, Diagnostic::help);
        Some(warning.help("the figures take no account of what is unread: the game's page lists the headers that it knows"))
    }

    /// A header that the rules looked for, and that this one misspells, shortens or adds a word to.
    fn nearest_header(&self, field: &str) -> Option<String> {
        const SHORTEST: usize = 4;
        let has_words =
            |long: &str, short: &str| format!("_{long}_").contains(&format!("_{short}_"));
        let is_akin = |header: &&&str| {
            (field.len() >= SHORTEST && header.starts_with(field))
                || has_words(field, header)
                || has_words(header, field)
        };
        let akin = || {
            self.missing
                .iter()
                .filter(is_akin)
                .min_by_key(|header| header.len().abs_diff(field.len()))
        };
        let slip = nearest(field, &self.missing)
            .filter(|header| header.len().max(field.len()) >= SHORTEST);
        slip.or_else(|| akin().map(|header| header.to_string()))
    }
}

/// A long list loses its middle, since strays gather at the ends.
fn both_ends(names: &[String]) -> String {
    const EACH_END: usize = 50;
    match names.len().checked_sub(2 * EACH_END) {
        Some(hidden @ 2..) => {
            format!(
                "{}, {hidden} more, {}",
                names[..EACH_END].join(", "),
                names[EACH_END + hidden..].join(", ")
            )
        }
        _ => names.join(", "),
    }
}
