//! A question as the files of a scenario that asks the same with no flags.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::download::zipped;
use super::folder::Folder;
use super::posed::Posed;
use super::problems::Outcome;
use super::question::{Odds, Question, View};
use super::workspace::{self, Workspace};
use crate::anydice;
use crate::cancel::CancelToken;
use crate::diagnostic::Diagnostic;
use crate::phrases::portable;
use crate::scenario::text::decode;
use crate::scenario::{
    self, Files, Found, MemoryFiles, Options, Overrides, Scenario, resolved, rewrite,
};
use crate::study::{Study, Thoroughness};

/// Each file by its path from the top folder.
pub(super) type Export = BTreeMap<PathBuf, Vec<u8>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Asked {
    question: Question,
}

/// The scenario's file, or a zip file if it needs others.
pub(super) fn download(folder: &Folder, Asked { question }: &Asked) -> Outcome<(String, Vec<u8>)> {
    let path = match &question.view {
        View::Odds(_) => PathBuf::from("odds.toml"),
        View::Scenario(edited) if edited.bundled => Path::new(&format!("{}.toml", edited.name))
            .file_name()
            .unwrap_or_default()
            .into(),
        _ => Posed::new(folder, question)?.path,
    };
    let files = files(folder, question, &path)?.into_iter();
    let mut files: Vec<_> = files
        .map(|(path, bytes)| (portable(&path), bytes))
        .collect();
    let name = Found::at(&path).name;
    Ok(match files.len() {
        1 => (format!("{name}.toml"), files.remove(0).1),
        _ => (format!("{name}.zip"), zipped(&files)?),
    })
}

/// With the scenario at `path`.
pub(super) fn files(folder: &Folder, question: &Question, path: &Path) -> Outcome<Export> {
    let mut files = match &question.view {
        View::Odds(odds) => Export::from([(path.to_owned(), of_rolls(odds)?.into_bytes())]),
        View::Night(night) => {
            let mut night = night.clone();
            night.path = Some(portable(path));
            let files = night.files()?.into_iter();
            files
                .map(|(path, text)| (path, text.into_bytes()))
                .collect()
        }
        View::Scenario(edited) => of_scenario(folder, &Posed::edited(folder, edited)?, path)?,
    };
    let options = question.flags()?;
    if let Some(own) = files
        .get_mut(path)
        .filter(|_| options != Options::default())
    {
        // Text that is not yet TOML is still worth keeping.
        let with_options = decode("", own).and_then(|text| rewrite::with_options(&text, &options));
        *own = with_options.map_or(own.clone(), String::into_bytes);
    }
    if let Some(stray) = files
        .keys()
        .find(|it| it.has_root() || it.starts_with(".."))
    {
        let message = format!(
            "from there, `{}` would be outside the folder",
            stray.display()
        );
        return Err(Diagnostic::error(message)
            .help("save it beside the original")
            .into());
    }
    Ok(files)
}

fn of_rolls(odds: &Odds) -> Outcome<String> {
    let (rolls, no_files) = (odds.rolls()?, Files::new(MemoryFiles::default()));
    let (none, flags) = (Overrides::default(), odds.overrides());
    for roll in &rolls {
        if anydice::recognised(roll.script).is_some() {
            let error = Diagnostic::error("an AnyDice program cannot be saved as a scenario");
            return Err(error
                .help("copy it into a text file, and run that with `oddsmith anydice`")
                .into());
        }
        scenario::quick_question(&no_files, roll.script, odds.given(), &flags)?;
    }
    let named: Vec<_> = rolls
        .into_iter()
        .map(|roll| (roll.name, roll.script))
        .collect();
    let load = |text: &str| scenario::from_text(&no_files, "odds.toml", text, &none);
    let text = rewrite::of_rolls(&named, odds.given(), &flags)?;
    let text = rewrite::with_flags(&text, &load(&text)?, &flags, &[])?;
    prepared(load(&text)?)?;
    Ok(text)
}

/// The files that it names come along, and any house rules from the flags stay where they are.
fn of_scenario(folder: &Folder, posed: &Posed, path: &Path) -> Outcome<Export> {
    let (overrides, home) = (&posed.overrides, posed.path.with_file_name(""));
    let moved = |own: &Path| resolved(&path.with_file_name(seen_from(&posed.path, own)));
    let mut files = Export::new();
    for named in posed.files_named() {
        files.insert(moved(&named), posed.read(&named)?);
    }
    // With a mistake in it, not all that the scenario names is known. So no edit is left behind.
    for (own, text) in posed.edits.iter().filter(|(own, _)| *own != posed.path) {
        let is_a_flags = overrides
            .uses
            .iter()
            .any(|used| own.starts_with(resolved(used)));
        let place = if own.starts_with(&home) && !is_a_flags {
            moved(own)
        } else {
            own.clone()
        };
        files.insert(place, text.clone().into_bytes());
    }
    let own = posed.read(&posed.path)?;
    if overrides.set.is_empty() && overrides.uses.is_empty() {
        files.insert(path.to_owned(), own);
        return Ok(files);
    }

    let (plain, flagged) = (posed.load_without_flags()?, prepared(posed.load()?)?);
    for input in flagged
        .scenario()
        .inputs
        .iter()
        .filter(|it| !plain.inputs.contains(it))
    {
        let input = resolved(Path::new(input));
        files.insert(
            input.clone(),
            workspace::read(posed.files.source(), &input)?,
        );
    }
    let flags = Overrides {
        uses: overrides
            .uses
            .iter()
            .map(|used| seen_from(path, used))
            .collect(),
        ..overrides.clone()
    };
    let text = rewrite::with_flags(
        &decode("", &own)?,
        &plain,
        &flags,
        &charts_left_out(&flagged),
    )?;
    files.insert(path.to_owned(), text.into_bytes());
    refuse_another_meaning(folder, &files, path, &flagged)?;
    Ok(files)
}

fn prepared(scenario: Scenario) -> Outcome<Study> {
    Ok(Study::prepare(
        scenario.into(),
        Thoroughness::FirstError,
        &CancelToken::new(),
    )?)
}

/// A path from the top folder, as the scenario at `scenario` would name it.
fn seen_from(scenario: &Path, target: &Path) -> PathBuf {
    let (folder, target) = (scenario.with_file_name(""), resolved(target));
    let shared = folder
        .iter()
        .zip(&target)
        .take_while(|(a, b)| a == b)
        .count();
    let up = folder.iter().skip(shared).map(|_| "..".as_ref());
    up.chain(target.iter().skip(shared)).collect()
}

/// A flag that leaves a chart no case is warned of at its `where`. Written into the file, it would be an error.
fn charts_left_out(study: &Study) -> Vec<usize> {
    let charts = study.scenario().charts.iter().enumerate();
    let places =
        charts.filter_map(|(position, chart)| Some((position, &chart.condition.as_ref()?.span)));
    let warned = places.filter(|(_, span)| {
        study
            .warnings
            .iter()
            .any(|it| it.place.as_ref() == Some(span))
    });
    warned.map(|(position, _)| position).collect()
}

/// Keys are taken in another order than flags, so the new file is held to the very same programs.
fn refuse_another_meaning(
    folder: &Folder,
    files: &Export,
    path: &Path,
    flagged: &Study,
) -> Outcome<()> {
    let mut edits = MemoryFiles::default();
    files
        .iter()
        .for_each(|(path, bytes)| edits.insert(path, bytes.clone()));
    let saved = Files::new(Workspace {
        edits,
        has_bundle: false,
        folder: folder.clone(),
    });
    let saved = prepared(Found::at(path).load_from(&saved, &Overrides::default())?)?;
    if saved.fingerprints()? == flagged.fingerprints()? {
        return Ok(());
    }
    Err(
        Diagnostic::error("written into the scenario, these changes would mean something else")
            .note("a scenario's own values win over its house rules, but not over extra ones")
            .help("make them in the scenario's text, or use the command that is shown")
            .into(),
    )
}
