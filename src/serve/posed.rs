//! A question about a scenario or a night, as the file, flags and folder that a command would be given.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::folder::Folder;
use super::lanes::locked;
use super::question::{Edited, Question, View};
use super::workspace::{self, Watched, Workspace};
use crate::diagnostic::{Diagnostic, Result};
use crate::phrases::portable;
use crate::scenario::{self, Files, Found, MemoryFiles, Overrides, Scenario, resolved, rewrite};

pub(super) struct Posed {
    pub files: Files,
    /// Of its own file, among `files`.
    pub path: PathBuf,
    /// The page's texts, each by its path.
    pub edits: Vec<(PathBuf, String)>,
    pub overrides: Overrides,
    /// What a command names it by.
    pub target: String,
    /// Whether that command would not find these files in the folder as it stands.
    pub is_unsaved: bool,
    found: Found,
}

impl Posed {
    pub fn new(folder: &Folder, question: &Question) -> Result<Self> {
        match &question.view {
            View::Scenario(edited) => Self::edited(folder, edited),
            View::Night(night) => {
                let mut files = night.files()?;
                // Saving writes the flags in, and that is still this night.
                let saved = rewrite::with_options(&files[0].1, &question.flags()?)?;
                if workspace::holds(folder, &files[0].0, &saved) {
                    files[0].1 = saved;
                }
                let edited = Edited {
                    name: portable(&night.path()),
                    files: files.into_iter().collect(),
                    ..Edited::default()
                };
                Self::edited(folder, &edited)
            }
            View::Odds(_) => Err(Diagnostic::error(
                "this takes a scenario or a night, and not a roll",
            )),
        }
    }

    pub fn edited(folder: &Folder, edited: &Edited) -> Result<Self> {
        let name = &edited.name;
        let path = match edited.bundled {
            true if scenario::bundled().iter().any(|it| it.name == *name) => {
                format!("{name}.toml").into()
            }
            true => {
                return Err(Diagnostic::error(format!(
                    "there is no bundled scenario `{name}`"
                )));
            }
            false => resolved(Path::new(name)),
        };
        let bundle = Files::Bundle;
        let is_as_bundled = |path: &Path, text: &str| {
            edited.bundled && workspace::holds(bundle.source(), path, text)
        };
        let edits = edited
            .files
            .iter()
            .map(|(path, text)| (resolved(path), text.clone()));
        let edits: Vec<_> = edits
            .filter(|(path, text)| !is_as_bundled(path, text))
            .collect();
        // A bundled scenario that is edited is one of the user's own, which is yet to be saved.
        let is_copy = edited.bundled
            && edits
                .iter()
                .any(|(path, _)| bundle.source().open(path).is_ok());
        let found = match edited.bundled && !is_copy {
            true => Found {
                name: name.clone(),
                path: None,
            },
            false => Found::at(&path),
        };
        let target = match found.portable() {
            // Its bundled path would run the original without a word.
            _ if is_copy => format!("{}.toml", found.name),
            flag if flag.starts_with('-') => format!("./{flag}"),
            target => target,
        };
        let mut unsaved = MemoryFiles::default();
        edits
            .iter()
            .for_each(|(path, text)| unsaved.insert(path, text.as_str()));
        Ok(Self {
            is_unsaved: is_copy
                || edits
                    .iter()
                    .any(|(path, text)| !workspace::holds(folder, path, text)),
            files: Files::new(Workspace {
                edits: unsaved,
                has_bundle: is_copy,
                folder: folder.clone(),
            }),
            overrides: edited.overrides(),
            path,
            edits,
            target,
            found,
        })
    }

    pub fn load(&self) -> Result<Scenario> {
        self.found.load_from(&self.files, &self.overrides)
    }

    /// As its file has it.
    pub fn load_without_flags(&self) -> Result<Scenario> {
        self.found.load_from(&self.files, &Overrides::default())
    }

    /// Its own file, or one that that names.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let home = if self.found.path.is_some() {
            &self.files
        } else {
            &Files::Bundle
        };
        workspace::read(home.source(), path)
    }

    /// The other files that its own file leads to, in order. With a mistake in one, those up to the mistake.
    pub fn files_named(&self) -> Vec<PathBuf> {
        let opened = Arc::default();
        let home = if self.found.path.is_some() {
            self.files.clone()
        } else {
            Files::Bundle
        };
        let watched = Files::new(Watched {
            files: home,
            opened: Arc::clone(&opened),
        });
        let _ = Found::at(&self.path).load_from(&watched, &Overrides::default());
        let mut opened = std::mem::take(&mut *locked(&opened));
        opened.retain(|path| *path != self.path && !path.has_root());
        opened
    }
}
