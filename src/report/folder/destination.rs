//! Where a report's files go: to its folder on the disk, or to memory for a download.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::draft::Draft;
use crate::diagnostic::{Diagnostic, Result};

/// Each file of a report by its name, in the order written.
pub(crate) type ReportFiles = Vec<(String, Vec<u8>)>;

pub(crate) enum Destination<'a> {
    /// The report gets a folder of its own below this one.
    Below(&'a Path),
    Memory(&'a mut ReportFiles),
}

impl<'a, P: AsRef<Path> + ?Sized> From<&'a P> for Destination<'a> {
    fn from(out: &'a P) -> Self {
        Self::Below(out.as_ref())
    }
}

/// A report that is being written.
pub(in crate::report) enum Writer<'a> {
    Disk(Draft),
    Memory(&'a mut ReportFiles),
}

impl<'a> Writer<'a> {
    pub fn begin(to: impl Into<Destination<'a>>, name: &str) -> Result<Self> {
        match to.into() {
            Destination::Below(out) => Draft::begin(out, name).map(Self::Disk),
            Destination::Memory(files) => Ok(Self::Memory(files)),
        }
    }

    pub fn files(&self) -> Vec<String> {
        match self {
            Self::Disk(draft) => draft.files().to_vec(),
            Self::Memory(files) => files.iter().map(|(name, _)| name.clone()).collect(),
        }
    }

    pub fn add(
        &mut self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        match self {
            Self::Disk(draft) => draft.add(name, write),
            Self::Memory(files) => {
                let mut bytes = Vec::new();
                write(&mut bytes)
                    .map_err(|error| Diagnostic::error(format!("cannot make `{name}`: {error}")))?;
                files.push((name.to_owned(), bytes));
                Ok(())
            }
        }
    }

    /// Returns the report's folder, which in memory is the empty path.
    pub fn finish(self) -> Result<PathBuf> {
        match self {
            Self::Disk(draft) => draft.finish(),
            Self::Memory(_) => Ok(PathBuf::new()),
        }
    }
}
