//! What there is to choose from and start with: functions, scenarios, games and their sheets.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use super::controls::tactics;
use super::folder::Folder;
use super::posed::Posed;
use super::problems::{Outcome, Problems};
use super::question::Edited;
use super::save::version;
use super::workspace;
use crate::language::bundled_module;
use crate::phrases::portable;
use crate::report::Library;
use crate::scenario::samples::{STARTER, Samples};
use crate::scenario::text::decode;
use crate::scenario::{self, FileSource, Files, Spreadsheet};

/// The folder may be a whole home, so a listing looks at no more things than this, the nearest first.
const MOST_LOOKED_AT: usize = 20_000;
const MOST_LISTED: usize = 500;

pub(super) fn library() -> Outcome<Value> {
    Ok(json!({ "entries": Library::bundled()?.completions().collect::<Vec<_>>() }))
}

pub(super) fn scenarios(folder: &Folder) -> Outcome<Value> {
    let keys = |source: &dyn FileSource, path: &Path| {
        decode("", &workspace::bytes(source, path).ok()?)
            .ok()?
            .parse::<toml::Table>()
            .ok()
    };
    let entry = |name: String, is_bundled: bool, keys: Option<toml::Table>| {
        let title = keys.as_ref().and_then(|keys| keys.get("title")?.as_str());
        json!({ "name": name, "bundled": is_bundled, "title": title })
    };
    let files = files_in(folder);
    let ending_in = |ending: &'static str| {
        let has_it = move |path: &&PathBuf| {
            path.extension()
                .is_some_and(|it| it.eq_ignore_ascii_case(ending))
        };
        files
            .iter()
            .filter(has_it)
            .filter(|path| folder.locate(path).is_ok())
            .take(MOST_LISTED)
    };
    let own = ending_in("toml").filter_map(|path| {
        let keys = keys(folder, path);
        // Other programs keep TOML files too. One that cannot be read may be a scenario with a mistake.
        let asks = |keys: &toml::Table| {
            ["measure", "script", "night"]
                .iter()
                .any(|key| keys.contains_key(*key))
        };
        keys.as_ref()
            .is_none_or(asks)
            .then(|| entry(portable(path), false, keys))
    });
    let bundled = scenario::bundled().into_iter().map(|found| {
        let keys = keys(
            Files::Bundle.source(),
            Path::new(&format!("{}.toml", found.name)),
        );
        entry(found.name, true, keys)
    });
    Ok(json!({
        "scenarios": own.chain(bundled).collect::<Vec<_>>(),
        "rules": ending_in("rules").map(|path| portable(path)).collect::<Vec<_>>(),
        "starter": STARTER,
    }))
}

/// In order. Hidden things, and folders that cannot be read, are passed over.
fn files_in(folder: &Folder) -> Vec<PathBuf> {
    let (mut found, mut next) = (vec![(PathBuf::new(), true)], 0);
    while let Some((path, is_folder)) = found
        .get(next)
        .cloned()
        .filter(|_| found.len() < MOST_LOOKED_AT)
    {
        let entries = is_folder
            .then(|| folder.list(&path))
            .into_iter()
            .flatten()
            .flatten();
        let shown = entries.filter(|(name, _)| !name.to_string_lossy().starts_with('.'));
        found.extend(shown.map(|(name, is_folder)| (path.join(name), is_folder)));
        next += 1;
    }
    found.sort();
    found
        .into_iter()
        .filter(|(_, is_folder)| !is_folder)
        .map(|(path, _)| path)
        .collect()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Open {
    name: String,
    #[serde(default)]
    bundled: bool,
}

/// A scenario's text, and then that of each file that it names, but for workbooks.
pub(super) fn open(folder: &Folder, asked: &Open) -> Outcome<Value> {
    let edited = Edited {
        name: asked.name.clone(),
        bundled: asked.bundled,
        ..Edited::default()
    };
    let posed = Posed::edited(folder, &edited)?;
    let file = |path: &Path| -> Outcome<Value> {
        let (name, bytes) = (portable(path), posed.read(path)?);
        let version = (!asked.bundled).then(|| version(&bytes));
        Ok(json!({ "path": name, "text": decode(&name, &bytes)?, "version": version }))
    };
    let mut files = vec![file(&posed.path)?];
    files.extend(
        posed
            .files_named()
            .iter()
            .filter_map(|path| file(path).ok()),
    );
    Ok(json!({ "files": files }))
}

pub(super) fn games() -> Outcome<Value> {
    let mut games = Vec::new();
    for Samples { game, sheets } in Samples::all() {
        let mut samples = Vec::new();
        for (name, bytes) in sheets {
            samples.extend(grids(
                Spreadsheet::read(&format!("{name}.csv"), bytes)?.sheets,
            ));
        }
        let tactics = bundled_module(&game)
            .map(|module| tactics(module?))
            .transpose()?;
        games.push(json!({ "name": game, "samples": samples, "tactics": tactics }));
    }
    Ok(json!({ "games": games }))
}

pub(super) fn import(name: &str, bytes: &[u8]) -> Outcome<Value> {
    const MOST_WARNINGS: usize = 50;
    let Spreadsheet { sheets, flaws } = Spreadsheet::read(name, bytes)?;
    let warnings = Problems::of(flaws.iter().take(MOST_WARNINGS)).into_warnings();
    Ok(json!({ "sheets": grids(sheets), "warnings": warnings }))
}

fn grids(sheets: Vec<(String, Vec<Vec<String>>)>) -> Vec<Value> {
    let each = sheets
        .into_iter()
        .map(|(name, grid)| json!({ "name": name, "grid": grid }));
    each.collect()
}
