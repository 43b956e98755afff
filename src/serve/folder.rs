//! The one folder that the server may touch. Every path from the page or from a scenario is checked here.

use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Result};
use crate::scenario::{FileSource, resolved};

#[derive(Clone)]
pub(super) struct Folder {
    /// Absolute, and with no links in it.
    root: PathBuf,
}

impl Folder {
    pub fn new(path: &Path) -> Result<Self> {
        match path.canonicalize() {
            Ok(root) if root.is_dir() => Ok(Self { root }),
            _ => Err(Diagnostic::error(format!("there is no folder `{}`", path.display()))
                .help("name the folder that holds your scenarios and sheets, or leave it out for the current one")),
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where a path really leads, if that is inside. It need not exist.
    ///
    /// Links are followed as far as the path exists. One that leads nowhere is refused, since a write would follow it.
    pub fn locate(&self, path: &Path) -> io::Result<PathBuf> {
        let outside = || {
            io::Error::new(
                ErrorKind::PermissionDenied,
                "it is outside the folder that `oddsmith serve` was started with",
            )
        };
        let wanted = resolved(&self.root.join(path));
        // Before the disk is asked, so that no answer tells what is there.
        if !wanted.starts_with(&self.root) {
            return Err(outside());
        }
        let existing = wanted.ancestors().find(|it| it.symlink_metadata().is_ok());
        let existing = existing.ok_or_else(outside)?;
        let mut real = existing.canonicalize().map_err(|_| outside())?;
        real.extend(wanted.iter().skip(existing.iter().count()));
        match real.starts_with(&self.root) {
            true => Ok(real),
            false => Err(outside()),
        }
    }
}

impl FileSource for Folder {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let real = self.locate(path)?;
        // Opening a pipe would wait for ever.
        if !fs::metadata(&real)?.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        Ok(Box::new(fs::File::open(real)?))
    }

    fn is_folder(&self, path: &Path) -> io::Result<bool> {
        Ok(fs::metadata(self.locate(path)?)?.is_dir())
    }

    /// A link to a folder is not listed as one, since it may loop.
    fn list(&self, folder: &Path) -> io::Result<Vec<(PathBuf, bool)>> {
        let entry = |entry: io::Result<fs::DirEntry>| {
            let entry = entry?;
            Ok((entry.file_name().into(), entry.file_type()?.is_dir()))
        };
        fs::read_dir(self.locate(folder)?)?.map(entry).collect()
    }
}
