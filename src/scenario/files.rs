//! Where a scenario's files come from. The caller decides, so that the core need not read a disk.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::{fmt, fs};

use include_dir::{Dir, DirEntry, include_dir};

/// Gives a scenario its own text, its house rules and its rosters.
///
/// A path is as the scenario names it, joined to the scenario's folder, with `.` and `..` worked out
/// where they can be. The empty path is the top folder.
pub trait FileSource: Send + Sync {
    /// Opens a file. Where there is none, the error's kind is [`ErrorKind::NotFound`].
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>>;

    /// Whether the path is a folder, as against a file. By default there are no folders.
    fn is_folder(&self, path: &Path) -> io::Result<bool> {
        self.open(path).map(|_| false)
    }

    /// The name of each thing in a folder, in any order, and whether it is a folder too.
    fn list(&self, _folder: &Path) -> io::Result<Vec<(PathBuf, bool)>> {
        Ok(Vec::new())
    }
}

/// Files that are held in memory. Their paths imply the folders.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(BTreeMap<PathBuf, Vec<u8>>);

impl MemoryFiles {
    /// Adds a file, in place of any other at that path.
    pub fn insert(&mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) {
        self.0.insert(resolved(path.as_ref()), contents.into());
    }

    /// The paths at or below `path`, from there on.
    fn below<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        self.0
            .range(path.to_owned()..)
            .map_while(move |(file, _)| file.strip_prefix(path).ok())
    }
}

impl FileSource for MemoryFiles {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(&self.0.get(path).ok_or(ErrorKind::NotFound)?[..]))
    }

    fn is_folder(&self, path: &Path) -> io::Result<bool> {
        let first = self.below(path).next().ok_or(ErrorKind::NotFound)?;
        Ok(!first.as_os_str().is_empty())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(PathBuf, bool)>> {
        let entry = |path: &Path| {
            let mut parts = path.iter();
            Some((PathBuf::from(parts.next()?), parts.next().is_some()))
        };
        let mut entries: Vec<_> = self.below(folder).filter_map(entry).collect();
        entries.dedup();
        Ok(entries)
    }
}

pub(super) struct Disk;

impl FileSource for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(fs::File::open(path)?))
    }

    fn is_folder(&self, path: &Path) -> io::Result<bool> {
        Ok(fs::metadata(path)?.is_dir())
    }

    /// A link to a folder is not listed as one, since it may loop.
    fn list(&self, folder: &Path) -> io::Result<Vec<(PathBuf, bool)>> {
        let entry = |entry: io::Result<fs::DirEntry>| {
            let entry = entry?;
            Ok((entry.file_name().into(), entry.file_type()?.is_dir()))
        };
        fs::read_dir(Path::new(".").join(folder))?
            .map(entry)
            .collect()
    }
}

static BUNDLE: LazyLock<MemoryFiles> = LazyLock::new(|| {
    static SCENARIOS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenarios");
    // These are there to be balanced, so they miss their goals and would fail `run scenarios`.
    static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples");
    let mut files = MemoryFiles::default();
    let mut waiting: Vec<_> = SCENARIOS
        .entries()
        .iter()
        .chain(EXAMPLES.entries())
        .collect();
    while let Some(entry) = waiting.pop() {
        match entry {
            DirEntry::Dir(folder) => waiting.extend(folder.entries()),
            DirEntry::File(file) => files.insert(file.path(), file.contents()),
        }
    }
    files
});

/// A source of files that is cheap to pass around.
#[derive(Clone)]
pub(crate) enum Files {
    Disk,
    /// The folder `scenarios/`, which the binary embeds.
    Bundle,
    Given(Arc<dyn FileSource>),
}

impl Files {
    pub fn disk() -> Self {
        Self::Disk
    }

    pub fn new(source: impl FileSource + 'static) -> Self {
        Self::Given(Arc::new(source))
    }

    pub(crate) fn source(&self) -> &dyn FileSource {
        match self {
            Self::Disk => &Disk,
            Self::Bundle => &*BUNDLE,
            Self::Given(source) => &**source,
        }
    }
}

impl fmt::Debug for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Disk => "Disk",
            Self::Bundle => "Bundle",
            Self::Given(_) => "Given",
        })
    }
}

/// With no `.`, and with `..` only at the start.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => drop(plain.pop()),
            _ => plain.push(part),
        }
    }
    plain
}
