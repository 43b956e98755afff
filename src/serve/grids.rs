//! A night that was entered in grids, as a scenario file and a CSV file for each grid.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::problems::{Cell, Problems};
use crate::diagnostic::{Diagnostic, Result};
use crate::report::{defused, plain};
use crate::scenario::night::Rest;
use crate::scenario::rewrite::{self, Fight};
use crate::scenario::{NightFile, Options, Overrides, resolved};

type Grid = Vec<Vec<String>>;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Night {
    game: String,
    party: Grid,
    encounters: Vec<Encounter>,
    rest: Option<String>,
    #[serde(default)]
    tactics: BTreeMap<String, String>,
    /// Where it is saved, or would be.
    pub path: Option<String>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Encounter {
    name: String,
    foes: Grid,
    rest: Option<String>,
    #[serde(default)]
    tactics: BTreeMap<String, String>,
}

impl Night {
    pub fn path(&self) -> PathBuf {
        resolved(Path::new(self.path.as_deref().unwrap_or("tonight.toml")))
    }

    /// Each by its path from the top folder, with the scenario first.
    pub fn files(&self) -> Result<Vec<(PathBuf, String)>> {
        if self.encounters.is_empty() {
            return Err(
                Diagnostic::error("this night has no encounters").help("add one, with its foes")
            );
        }
        let (names, sheets) = (self.names(), self.sheets());
        let typed = self.rest.as_deref().unwrap_or("none");
        let rest = Rest::ALL
            .iter()
            .find(|(name, _)| *name == typed)
            .ok_or_else(|| {
                Diagnostic::error(format!("there is no rest called `{typed}`"))
                    .help("use none, short or full")
            })?;
        let plain = NightFile {
            game: &self.game,
            party: &sheets[0],
            foes: &sheets[1..],
            rest: rest.1,
            overrides: &Overrides::default(),
            options: &Options::default(),
        };
        let fights =
            self.encounters
                .iter()
                .zip(&names)
                .enumerate()
                .map(|(position, (it, name))| Fight {
                    name,
                    // One that was moved to the front may still have its rest.
                    rest: it
                        .rest
                        .as_deref()
                        .filter(|rest| position > 0 && !rest.is_empty()),
                    tactics: &it.tactics,
                });
        let text = rewrite::with_fights(
            &plain.toml(Path::new(""))?,
            &self.tactics,
            &fights.collect::<Vec<_>>(),
        )?;
        let csv = sheets
            .iter()
            .zip(self.grids())
            .map(|(sheet, grid)| (self.beside(sheet), csv(grid)));
        Ok([(self.path(), text)].into_iter().chain(csv).collect())
    }

    fn grids(&self) -> impl Iterator<Item = &Grid> {
        [&self.party]
            .into_iter()
            .chain(self.encounters.iter().map(|it| &it.foes))
    }

    fn names(&self) -> Vec<String> {
        let name = |(encounter, number): (&Encounter, usize)| match encounter.name.trim() {
            "" => format!("encounter {number}"),
            name => name.to_owned(),
        };
        self.encounters.iter().zip(1..).map(name).collect()
    }

    /// As the scenario names them: in a folder that is named after it.
    fn sheets(&self) -> Vec<PathBuf> {
        let folder = file_name(
            &self
                .path()
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy(),
        );
        let mut taken = HashSet::new();
        let path = |name: String| {
            let wanted = file_name(&name);
            let (mut name, mut number) = (wanted.clone(), 1);
            while !taken.insert(name.clone()) {
                number += 1;
                name = format!("{wanted}-{number}");
            }
            PathBuf::from(format!("{folder}/{name}.csv"))
        };
        ["party".to_owned()]
            .into_iter()
            .chain(self.names())
            .map(path)
            .collect()
    }

    fn beside(&self, sheet: &Path) -> PathBuf {
        self.path().with_file_name("").join(sheet)
    }

    /// Gives each problem its cell. None keeps a place in these files, which the user has never seen.
    pub fn mark(&self, problems: &mut Problems) {
        let (sheets, own) = (self.sheets(), self.path());
        for problem in &mut problems.0 {
            let (Some(place), Some(span)) = (&problem.place, &problem.span) else {
                continue;
            };
            let file = Path::new(&place.file);
            if let Some(sheet) = sheets.iter().position(|it| self.beside(it) == file) {
                let line = span
                    .source
                    .text
                    .lines()
                    .nth(place.line - 1)
                    .unwrap_or_default();
                let column = column_at(line, place.column - 1);
                problem.cell = Some(Cell {
                    sheet,
                    row: place.line - 1,
                    column,
                });
                problem.place = None;
            } else if file == own {
                let named = Path::new(span.text().trim_matches('"'));
                let sheet = sheets.iter().position(|it| it == named);
                problem.cell = sheet.map(|sheet| Cell {
                    sheet,
                    row: 0,
                    column: 0,
                });
                problem.place = None;
            }
        }
    }
}

fn file_name(name: &str) -> String {
    let words = name
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let name: String = words
        .collect::<Vec<_>>()
        .join("-")
        .to_lowercase()
        .chars()
        .take(40)
        .collect();
    if name.is_empty() {
        "sheet".to_owned()
    } else {
        name
    }
}

/// One line for each row. A cell is quoted if it has anything that a reader might take for a separator.
fn csv(grid: &Grid) -> String {
    let cell = |text: &String| {
        let text = plain(text);
        // A spreadsheet takes no formula after a space, and the roster's reader trims it away.
        let text = if defused(&text) == text {
            text
        } else {
            format!(" {text}")
        };
        match text.contains([',', ';', '|', '"']) {
            true => format!("\"{}\"", text.replace('"', "\"\"")),
            false => text,
        }
    };
    let line = |row: &Vec<String>| row.iter().map(cell).collect::<Vec<_>>().join(",") + "\n";
    grid.iter().map(line).collect()
}

/// Which cell of such a line holds the character at `position`.
fn column_at(line: &str, position: usize) -> usize {
    let before: String = line.chars().take(position).collect();
    let unquoted = before.split('"').step_by(2);
    unquoted.map(|part| part.matches(',').count()).sum()
}
