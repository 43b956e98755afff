//! The files that one question sees: the page's unsaved texts, laid over the folder.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::folder::Folder;
use super::lanes::locked;
use crate::diagnostic::{Diagnostic, Result};
use crate::scenario::text::decode;
use crate::scenario::{FileSource, Files, MemoryFiles};

/// A little over what the scenario's reader takes, so that it does the refusing.
const MOST_READ: u64 = 11 << 20;

static BUNDLE: Files = Files::Bundle;

pub(super) struct Workspace {
    pub edits: MemoryFiles,
    /// Whether the bundled scenarios' files come next, for one of them that is being edited.
    pub has_bundle: bool,
    pub folder: Folder,
}

impl Workspace {
    fn layers(&self) -> impl Iterator<Item = &dyn FileSource> {
        let bundle = self.has_bundle.then(|| BUNDLE.source());
        [&self.edits as &dyn FileSource].into_iter().chain(bundle)
    }

    fn holder(&self, path: &Path) -> &dyn FileSource {
        let mut layers = self.layers();
        layers
            .find(|layer| layer.is_folder(path).is_ok())
            .unwrap_or(&self.folder)
    }
}

impl FileSource for Workspace {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        self.holder(path).open(path)
    }

    fn is_folder(&self, path: &Path) -> io::Result<bool> {
        self.holder(path).is_folder(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(PathBuf, bool)>> {
        let mut entries = match self.folder.list(folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            listed => listed?,
        };
        for layer in self.layers() {
            entries.extend(layer.list(folder)?);
        }
        entries.sort();
        entries.dedup();
        Ok(entries)
    }
}

/// Notes each file that is opened.
pub(super) struct Watched {
    pub files: Files,
    pub opened: Arc<Mutex<Vec<PathBuf>>>,
}

impl FileSource for Watched {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let file = self.files.source().open(path)?;
        locked(&self.opened).push(path.to_owned());
        Ok(file)
    }

    fn is_folder(&self, path: &Path) -> io::Result<bool> {
        self.files.source().is_folder(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(PathBuf, bool)>> {
        self.files.source().list(folder)
    }
}

pub(super) fn bytes(source: &dyn FileSource, path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.open(path)?.take(MOST_READ).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn read(source: &dyn FileSource, path: &Path) -> Result<Vec<u8>> {
    bytes(source, path).map_err(|error| {
        let name = path.display();
        Diagnostic::error(match error.kind() {
            io::ErrorKind::NotFound => format!("there is no file `{name}`"),
            _ => format!("cannot read `{name}`: {error}"),
        })
    })
}

/// Whether two files read alike, though they may differ in encoding or line ends.
pub(super) fn are_alike(a: &[u8], b: &[u8]) -> bool {
    a == b || matches!((decode("", a), decode("", b)), (Ok(a), Ok(b)) if a == b)
}

pub(super) fn holds(source: &dyn FileSource, path: &Path, text: &str) -> bool {
    bytes(source, path).is_ok_and(|own| are_alike(&own, text.as_bytes()))
}
