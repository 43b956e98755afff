//! Files, folders and bundled names to scenarios, each with the name of its report.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::files::Files;
use super::folder::{Location, with_slashes};
use super::load;
use super::model::Scenario;
use super::overrides::Overrides;
use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::phrases::portable;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Found {
    /// The report's folder below `--out`, with `/` between its parts.
    pub name: String,
    /// `None` for a bundled scenario.
    pub path: Option<PathBuf>,
}

/// The scenarios that these files, folders and bundled names stand for, in order. A target that stands for
/// none, or a second scenario of one name, is an error in its place and does not stop the others.
pub(crate) fn find(files: &Files, targets: &[PathBuf]) -> Vec<Result<Found>> {
    let mut all = Vec::new();
    let mut seen = HashMap::new();
    for target in targets {
        match expand(files, target) {
            Ok(found) => all.extend(found.into_iter().map(|found| claim_name(found, &mut seen))),
            Err(error) => all.push(Err(error)),
        }
    }
    all
}

/// Letter case does not tell names apart, since on many disks it does not tell folders apart.
fn claim_name(found: Found, seen: &mut HashMap<String, String>) -> Result<Found> {
    let file = found.location(&Files::disk()).shown();
    match seen.insert(found.name.to_lowercase(), file.clone()) {
        None => Ok(found),
        Some(other) => {
            let message = format!(
                "`{other}` and `{file}` would both write the report `{}`",
                found.name
            );
            Err(Diagnostic::error(message)
                .help("rename one, or give the folder that holds them both"))
        }
    }
}

/// Every bundled scenario, in order of name.
pub(crate) fn bundled() -> Vec<Found> {
    let files = Location::new(&Files::Bundle, "")
        .files_below("toml")
        .unwrap_or_default();
    files
        .iter()
        .map(|file| Found {
            name: report_name(file),
            path: None,
        })
        .collect()
}

fn expand(files: &Files, target: &Path) -> Result<Vec<Found>> {
    let given = Location::new(files, target);
    let mut found = Vec::new();
    if given.is_folder() {
        let files = given.files_below("toml")?;
        found.extend(files.iter().map(|file| Found {
            name: report_name(file),
            path: Some(target.join(file)),
        }));
    } else if given.exists()? {
        let name = report_name(Path::new(&given.file_name()));
        found.push(Found {
            name,
            path: Some(target.to_owned()),
        });
    }
    let typed = with_slashes(target).replace('\\', "/");
    if found.is_empty() {
        let name = typed.to_lowercase();
        let (name, folder) = (
            name.strip_suffix(".toml").unwrap_or(&name),
            format!("{name}/"),
        );
        found.extend(
            bundled()
                .into_iter()
                .filter(|found| found.name == name || found.name.starts_with(&folder)),
        );
    }
    if found.is_empty() {
        Err(not_found(&given, &typed))
    } else {
        Ok(found)
    }
}

fn not_found(given: &Location, typed: &str) -> Diagnostic {
    if given.is_folder() {
        return Diagnostic::error(format!("the folder `{}` holds no scenarios", given.shown()))
            .help("a scenario is a file whose name ends in `.toml`");
    }
    let names: Vec<_> = bundled().into_iter().map(|found| found.name).collect();
    let same_stem = names
        .iter()
        .find(|name| name.rsplit('/').next() == Some(typed))
        .cloned();
    let games = names.iter().filter_map(|name| name.split('/').next());
    let near = given
        .near_name()
        .or(same_stem)
        .or_else(|| nearest(typed, games.chain(names.iter().map(|name| &**name))));
    let error = Diagnostic::error(format!(
        "there is no file, folder or bundled scenario `{}`",
        given.shown()
    ));
    match near {
        Some(near) => error.help(format!("did you mean `{near}`?")),
        None => error.help(
            "`oddsmith list` shows the bundled scenarios, and `oddsmith odds` takes a roll such as 3d6",
        ),
    }
}

fn report_name(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    // The stem of `...toml` is `..`, which would lead out of the reports' folder.
    let stem = if stem.trim_matches('.').is_empty() {
        "scenario"
    } else {
        &stem
    };
    with_slashes(&file.with_file_name(stem))
}

impl Found {
    /// The scenario in this file.
    pub fn at(path: &Path) -> Self {
        Self {
            name: report_name(Path::new(path.file_name().unwrap_or_default())),
            path: Some(path.to_owned()),
        }
    }

    fn location(&self, files: &Files) -> Location {
        match &self.path {
            Some(path) => Location::new(files, path),
            None => Location::new(&Files::Bundle, format!("{}.toml", self.name)),
        }
    }

    /// What a report's command names it by.
    pub fn portable(&self) -> String {
        portable(self.path.as_deref().unwrap_or(Path::new(&self.name)))
    }

    /// Reads one that was found on the disk.
    pub fn load(&self, overrides: &Overrides) -> Result<Scenario> {
        self.load_from(&Files::disk(), overrides)
    }

    /// `files` are those that it was found in. The paths in flags lead there too.
    pub fn load_from(&self, files: &Files, overrides: &Overrides) -> Result<Scenario> {
        load::from_file(files, &self.name, &self.location(files), overrides)
    }

    /// The bytes of one of the scenario's `inputs`, for copying it.
    pub fn read(&self, input: &str) -> Result<Vec<u8>> {
        self.location(&Files::disk()).parent().join(input).bytes()
    }
}
