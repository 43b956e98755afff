//! Saves a question's files: each whole or not at all, and none over a file that the page has not seen.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::Deserialize;
use serde_json::{Value, json};
use siphasher::sip128::SipHasher13;
use tempfile::NamedTempFile;

use super::export;
use super::folder::Folder;
use super::lanes::locked;
use super::problems::Outcome;
use super::question::Question;
use super::workspace::{self, are_alike};
use crate::diagnostic::{Diagnostic, Result};
use crate::phrases::portable;
use crate::scenario::resolved;
use crate::scenario::text::decode;

/// Nothing that a shell or an editor would run.
const ENDINGS: [&str; 8] = ["toml", "rules", "txt", "csv", "tsv", "xlsx", "xlsm", "ods"];

/// Two tabs must not both pass the check before either writes.
static SAVING: Mutex<()> = Mutex::new(());

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Save {
    question: Question,
    path: String,
    /// The version of each file that the page last saw.
    #[serde(default)]
    versions: BTreeMap<PathBuf, Option<String>>,
}

pub(super) fn version(bytes: &[u8]) -> String {
    format!("{:032x}", SipHasher13::new().hash(bytes).as_u128())
}

struct Change<'a> {
    path: &'a Path,
    real: PathBuf,
    bytes: &'a [u8],
    is_new: bool,
}

pub(super) fn save(folder: &Folder, asked: &Save) -> Outcome<Value> {
    let own = scenario_path(folder, &asked.path)?;
    let files = export::files(folder, &asked.question, &own)?;
    let _saving = locked(&SAVING);
    let (mut changes, mut conflicts, mut saved) = (Vec::new(), Vec::new(), Vec::new());
    for (path, bytes) in &files {
        let real = writable(folder, path)?;
        let old = match workspace::bytes(folder, path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            old => Some(old.map_err(|error| cannot_save(path, &error))?),
        };
        let entry = |bytes: &[u8]| json!({ "path": portable(path), "version": version(bytes) });
        match &old {
            Some(old) if are_alike(old, bytes) => saved.push(entry(old)),
            Some(old) if asked.versions.get(path) != Some(&Some(version(old))) => {
                let mut conflict = entry(old);
                conflict["text"] = json!(decode("", old).ok());
                conflicts.push(conflict);
            }
            _ => {
                saved.push(entry(bytes));
                changes.push(Change {
                    path,
                    real,
                    bytes,
                    is_new: old.is_none(),
                });
            }
        }
    }
    if !conflicts.is_empty() {
        return Ok(json!({ "type": "conflict", "files": conflicts }));
    }
    // The scenario goes last, so that it never names a file that is not there yet.
    changes.sort_by_key(|change| change.path == own);
    write_all(&changes)?;
    Ok(json!({ "type": "saved", "name": portable(&own), "files": saved }))
}

fn scenario_path(folder: &Folder, typed: &str) -> Result<PathBuf> {
    let path = resolved(Path::new(&typed.trim().replace('\\', "/")));
    let path = match path.extension() {
        Some(ending) if ending.eq_ignore_ascii_case("toml") => path,
        None if path.file_name().is_some() => path.with_extension("toml"),
        _ => {
            return Err(
                Diagnostic::error(format!("`{typed}` is no name for a scenario file"))
                    .help("give a name that ends in `.toml`, such as `fight.toml`"),
            );
        }
    };
    folder
        .locate(&path)
        .map_err(|error| cannot_save(&path, &error))?;
    Ok(path.strip_prefix(folder.root()).unwrap_or(&path).to_owned())
}

/// Where it really is. A link is held to the same rules as its name.
fn writable(folder: &Folder, path: &Path) -> Result<PathBuf> {
    let real = folder
        .locate(path)
        .map_err(|error| cannot_save(path, &error))?;
    let inside = real.strip_prefix(folder.root()).unwrap_or(&real);
    let is_hidden = inside
        .iter()
        .any(|step| step.to_string_lossy().starts_with('.'));
    let ending = inside.extension().unwrap_or_default();
    if is_hidden || !ENDINGS.iter().any(|own| ending.eq_ignore_ascii_case(own)) {
        let message = format!(
            "cannot save `{}`: the page saves only scenarios, house rules and rosters",
            path.display()
        );
        return Err(Diagnostic::error(message).help(
            "use a name that ends in `.toml`, `.rules` or `.csv`, and does not start with a dot",
        ));
    }
    Ok(real)
}

/// Each is written beside its place first, so that a full disk changes nothing.
fn write_all(changes: &[Change]) -> Result<()> {
    let drafts = changes
        .iter()
        .map(|it| draft(it).map_err(|error| cannot_save(it.path, &error)));
    for (draft, change) in drafts.collect::<Result<Vec<_>>>()?.into_iter().zip(changes) {
        let placed = match change.is_new {
            true => draft.persist_noclobber(&change.real),
            false => draft.persist(&change.real),
        };
        placed.map_err(|failed| cannot_save(change.path, &failed.error))?;
    }
    Ok(())
}

fn draft(change: &Change) -> io::Result<NamedTempFile> {
    let folder = change.real.parent().ok_or(ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new()
        .prefix(".oddsmith-")
        .make_in(folder, |path| fs::File::create_new(path))?;
    if let Ok(old) = fs::metadata(&change.real) {
        if old.permissions().readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(change.bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

fn cannot_save(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot save `{}`: {error}", path.display()))
        .help("choose another name, inside the folder")
}
