//! A path in a source of files, and what messages say of it.

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use super::files::{Files, resolved};
use super::limits::LARGEST_FILE;
use crate::diagnostic::{Diagnostic, Result};

/// A file or folder, which need not exist.
#[derive(Clone, Debug)]
pub(super) struct Location {
    files: Files,
    path: PathBuf,
}

/// Equal for two locations of one scenario that are the same.
pub(super) type LocationKey = (bool, PathBuf);

impl Location {
    pub fn new(files: &Files, path: impl AsRef<Path>) -> Self {
        let path = match files {
            // On a disk, `..` may lead out of a link.
            Files::Disk => path.as_ref().to_owned(),
            _ => resolved(path.as_ref()),
        };
        let files = files.clone();
        Self { files, path }
    }

    pub fn is_bundled(&self) -> bool {
        matches!(self.files, Files::Bundle)
    }

    pub fn key(&self) -> LocationKey {
        (self.is_bundled(), self.path.clone())
    }

    /// What messages call it.
    pub fn shown(&self) -> String {
        match self.is_bundled() {
            true => with_slashes(&self.path),
            false => self.path.display().to_string(),
        }
    }

    pub fn file_name(&self) -> String {
        // `.` and `..` have a name only once they are resolved.
        let resolved = (matches!(self.files, Files::Disk) && self.path.file_name().is_none())
            .then(|| self.path.canonicalize().ok())
            .flatten();
        let name = resolved.as_deref().unwrap_or(&self.path).file_name();
        name.unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn parent(&self) -> Self {
        Self::new(&self.files, self.path.parent().unwrap_or(Path::new("")))
    }

    pub fn join(&self, relative: impl AsRef<Path>) -> Self {
        Self::new(&self.files, self.path.join(relative))
    }

    pub fn is_folder(&self) -> bool {
        self.files.source().is_folder(&self.path).unwrap_or(false)
    }

    pub fn exists(&self) -> Result<bool> {
        match self.files.source().is_folder(&self.path) {
            Ok(_) => Ok(true),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            Err(error) => Err(self.unreadable(&error)),
        }
    }

    /// At most one byte more than a file may hold, so that an endless file is refused too.
    pub fn bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let file = self.files.source().open(&self.path);
        file.and_then(|file| file.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| self.unreadable(&error))?;
        Ok(bytes)
    }

    fn unreadable(&self, error: &io::Error) -> Diagnostic {
        let name = self.shown();
        if error.kind() != io::ErrorKind::NotFound {
            // A source of files may give a reason of its own.
            let reason = error
                .get_ref()
                .map_or(error.kind().to_string(), ToString::to_string);
            return Diagnostic::error(format!("cannot read `{name}`: {reason}"));
        }
        let error = Diagnostic::error(format!("there is no file `{name}`"));
        match self.near_name() {
            Some(near) => error.help(format!("did you mean `{near}`?")),
            None => error.help(
                "check its name and folder; a path in a scenario starts from the scenario's own folder",
            ),
        }
    }

    /// A neighbour that was probably meant, such as one to which Notepad added `.txt`.
    pub fn near_name(&self) -> Option<String> {
        let (typed, folder) = (self.file_name(), self.parent());
        let names: Vec<_> = folder
            .entries()
            .ok()?
            .iter()
            .map(|(name, _)| name.to_string_lossy().into_owned())
            .collect();
        let longer = names
            .iter()
            .find(|name| name.rsplit_once('.').is_some_and(|(stem, _)| stem == typed));
        let near = longer
            .cloned()
            .or_else(|| crate::diagnostic::nearest(&typed, &names))?;
        Some(folder.join(near).shown())
    }

    /// Each entry's name and whether it is a folder, in order.
    fn entries(&self) -> io::Result<Vec<(PathBuf, bool)>> {
        let mut entries = self.files.source().list(&self.path)?;
        entries.sort();
        Ok(entries)
    }

    /// The paths below this folder of the files with that extension, in order. Hidden ones are left out.
    pub fn files_below(&self, extension: &str) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for (name, is_folder) in self.entries().map_err(|error| self.unreadable(&error))? {
            if name.to_string_lossy().starts_with('.') {
                continue;
            }
            if is_folder {
                files.extend(
                    self.join(&name)
                        .files_below(extension)?
                        .into_iter()
                        .map(|file| name.join(file)),
                );
            } else if name
                .extension()
                .is_some_and(|own| own.eq_ignore_ascii_case(extension))
            {
                files.push(name);
            }
        }
        Ok(files)
    }
}

pub(super) fn with_slashes(path: &Path) -> String {
    let parts = path.components().filter(|part| *part != Component::CurDir);
    parts
        .map(|part| part.as_os_str().to_string_lossy())
        .collect::<Vec<_>>()
        .join("/")
}
