//! The steps that commands share: find, prepare, run, and hand over the findings.
//!
//! Ctrl-C ends the process, so nothing here is ever cancelled.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::flags::Format;
use super::outcome::{Outcome, Status};
use super::{interrupt, output, progress};
use crate::cancel::CancelToken;
use crate::diagnostic::{Diagnostic, Result};
use crate::findings::{Command, Findings, RunConfig};
use crate::report;
use crate::scenario::{self, Files, Found, Options, Scenario};
use crate::study::{Study, Thoroughness};

/// The scenarios that the targets stand for. One whose report would overwrite an earlier one's is an error.
pub(super) fn find(targets: &[PathBuf]) -> Vec<Result<Found>> {
    let mut names: HashMap<String, String> = HashMap::new();
    let mut claim =
        |found: Found| match names.insert(report::folder_key(&found.name), found.name.clone()) {
            Some(other) => Err(Diagnostic::error(format!(
                "`{}` and `{other}` would share one report folder",
                found.name
            ))
            .help("rename one of them, or run them with different `--out` folders")),
            None => Ok(found),
        };
    scenario::find(&Files::disk(), targets)
        .into_iter()
        .map(|found| claim(found?))
        .collect()
}

/// The scenario that a target stands for, where a command takes only one.
pub(super) fn find_one(target: &Path) -> Result<Found> {
    let mut found = scenario::find(&Files::disk(), &[target.to_owned()])
        .into_iter()
        .collect::<Result<Vec<_>>>()?;
    if found.len() == 1 {
        return Ok(found.remove(0));
    }
    let names = found.iter().take(40).map(|found| match &found.path {
        Some(path) => path.display().to_string(),
        None => found.name.clone(),
    });
    Err(Diagnostic::error(format!(
        "`{}` holds {} scenarios, and this takes one",
        target.display(),
        found.len()
    ))
    .help(format!(
        "name one of them: {}",
        names.collect::<Vec<_>>().join(", ")
    )))
}

/// A script, read as a file would be.
pub(super) fn standard_input() -> Result<String> {
    const MOST_BYTES: u64 = 10 << 20;
    let mut bytes = Vec::new();
    let mut input = std::io::stdin().take(MOST_BYTES + 1);
    match input.read_to_end(&mut bytes) {
        Err(error) => Err(Diagnostic::error(format!(
            "cannot read standard input: {error}"
        ))),
        Ok(length) if length as u64 > MOST_BYTES => Err(Diagnostic::error(
            "standard input is past the limit of 10 MB for a script",
        )),
        Ok(_) => scenario::text::decode("standard input", &bytes),
    }
}

/// Compiles every case, and says what was loaded and kept.
pub(super) fn prepare(scenario: Scenario, thoroughness: Thoroughness) -> Outcome<Study> {
    let study = Study::prepare(Arc::new(scenario), thoroughness, &CancelToken::new())?;

    for note in &study.notes {
        output::say(&format!("{}: {note}", study.scenario().name));
    }
    Ok(study)
}

/// Tells of a seed that was picked at random.
pub(super) fn announced(config: RunConfig, name: &str) -> RunConfig {
    if config.seed_is_random {
        output::say(&format!(
            "{name}: chose seed {0}; repeat this run with --seed {0}",
            config.seed
        ));
    }
    config
}

pub(super) fn run(study: Study, flags: &Options, command: Command) -> Result<Findings> {
    let name = study.scenario().name.clone();
    let config = announced(RunConfig::of(flags, study.scenario()), &name);
    progress::watch(&name, |progress| study.run(config, command, progress))
}

/// Finds out before a long run, and not after it, that its report has nowhere to go.
pub(super) fn ensure_writable(out: &Path) -> Result<()> {
    let nearest = out
        .ancestors()
        .find(|folder| folder.exists())
        .unwrap_or(Path::new("."));
    tempfile::tempfile_in(nearest).map(drop).map_err(|error| {
        Diagnostic::error(format!(
            "cannot write to `{}`: {}",
            out.display(),
            error.kind()
        ))
        .help("choose another folder with `--out`")
    })
}

pub(super) fn text(findings: &Findings, format: Format) -> String {
    match format {
        Format::Table => report::tables(findings, output::width()),
        Format::Csv => report::csv(findings),
        Format::Json => report::json(&[findings]),
        Format::Markdown => report::markdown(findings),
    }
}

/// Gives the warnings, last so that no table scrolls them away, and writes the report.
pub(super) fn conclude(findings: &Findings, out: Option<&Path>) -> Result<Status> {
    findings
        .warnings
        .iter()
        .chain(&findings.verdicts)
        .for_each(output::complain);
    if let Some(out) = out {
        let page = interrupt::held_off(|| report::write(findings, out, &CancelToken::new()))?;
        output::say(&format!("Report: {}", page.display()));
    }
    Ok(if findings.has_missed() {
        Status::Missed
    } else {
        Status::Done
    })
}
