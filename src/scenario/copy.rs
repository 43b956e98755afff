//! A scenario to the files of a copy that runs by itself, and writing them all or none.

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use super::files::{Disk, FileSource, Files, MemoryFiles};
use super::find::Found;
use super::overrides::Overrides;
use super::text;
use crate::diagnostic::{Diagnostic, Result};

pub(crate) struct File {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl File {
    pub fn is_in_place(&self) -> bool {
        let is_as_long =
            fs::metadata(&self.path).is_ok_and(|found| found.len() == self.bytes.len() as u64);
        is_as_long && fs::read(&self.path).is_ok_and(|bytes| bytes == self.bytes)
    }
}

/// The path of a new scenario. Only files that end in `.toml` are found in a folder.
pub(crate) fn scenario_path(typed: PathBuf) -> Result<PathBuf> {
    let names_a_folder =
        typed.is_dir() || typed.to_string_lossy().ends_with(std::path::is_separator);
    match typed.extension() {
        Some(extension) if extension.eq_ignore_ascii_case("toml") && !names_a_folder => Ok(typed),
        None if !names_a_folder => Ok(typed.with_extension("toml")),
        _ => Err(Diagnostic::error(format!(
            "`{}` is no name for a scenario file",
            typed.display()
        ))
        .help("give a file's name that ends in `.toml`, such as `fight.toml`")),
    }
}

/// The scenario at `path`, and after it the rosters and house rules that it reads, beside or below it.
pub(crate) fn files(original: &Found, path: &Path) -> Result<Vec<File>> {
    let inputs = original.load(&Overrides::default())?.inputs;
    let mut files = vec![File {
        path: path.file_name().unwrap_or_default().into(),
        bytes: original.read(&inputs[0])?,
    }];
    for input in &inputs[1..] {
        // One that is named by an absolute path is not beside the original, and stays where it is.
        let Ok(bytes) = original.read(input) else {
            continue;
        };
        let below = input.trim_start_matches("../");
        if below != input {
            // It is brought inside the copy's folder, since nothing may be written above that.
            let first = below.split('/').next().unwrap_or(below);
            let old = format!("{}{first}", &input[..input.len() - below.len()]);
            let scenario = text::decode(&inputs[0], &files[0].bytes)?;
            let moved = |text: String, quote| {
                text.replace(&format!("{quote}{old}"), &format!("{quote}{first}"))
            };
            files[0].bytes = ['"', '\''].into_iter().fold(scenario, moved).into_bytes();
        }
        files.push(File {
            path: below.into(),
            bytes,
        });
    }
    if !stand_alone(&files) {
        return Err(Diagnostic::error(format!(
            "a copy of `{}` would not find the files that it reads",
            original.name
        ))
        .help("move them into the scenario's own folder first, or copy them by hand"));
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    Ok(files
        .into_iter()
        .map(|file| File {
            path: folder.join(file.path),
            ..file
        })
        .collect())
}

/// Whether these files, in a folder of their own, make a scenario that loads.
fn stand_alone(files: &[File]) -> bool {
    let is_below = |file: &File| {
        file.path
            .components()
            .all(|part| matches!(part, Component::Normal(_)))
    };
    let mut folder = MemoryFiles::default();
    for file in files {
        folder.insert(&file.path, file.bytes.clone());
    }
    let copy = Found {
        name: String::new(),
        path: Some(files[0].path.clone()),
    };
    let folder = Files::new(Rehearsal(folder));
    files.iter().all(is_below) && copy.load_from(&folder, &Overrides::default()).is_ok()
}

/// The files of a copy before it is written. An absolute path still leads to the disk.
struct Rehearsal(MemoryFiles);

impl Rehearsal {
    fn source(&self, path: &Path) -> &dyn FileSource {
        match path.has_root() {
            true => &Disk,
            false => &self.0,
        }
    }
}

impl FileSource for Rehearsal {
    fn open(&self, path: &Path) -> io::Result<Box<dyn io::Read + '_>> {
        self.source(path).open(path)
    }

    fn is_folder(&self, path: &Path) -> io::Result<bool> {
        self.source(path).is_folder(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(PathBuf, bool)>> {
        self.source(folder).list(folder)
    }
}

/// Makes the files and their folders. If any is there already or cannot be written, nothing is left behind.
pub(crate) fn create_all(files: &[File]) -> Result<()> {
    if let Some(file) = files
        .iter()
        .find(|file| file.path.symlink_metadata().is_ok())
    {
        return Err(Diagnostic::error(format!(
            "`{}` already exists, so nothing was written",
            file.path.display()
        ))
        .help(format!(
            "use that one, or start in another folder by putting its name in front, as in `second/{}`",
            files[0].path.file_name().unwrap_or_default().display()
        )));
    }
    let mut made = Vec::new();
    for file in files {
        if let Err(error) = create(file, &mut made) {
            for path in made.iter().rev() {
                // The first failure is the one to report.
                let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
            }
            return Err(Diagnostic::error(format!(
                "cannot write `{}`: {}",
                file.path.display(),
                error.kind()
            ))
            .help("choose a folder that you can write to"));
        }
    }
    Ok(())
}

fn create<'f>(file: &'f File, made: &mut Vec<&'f Path>) -> io::Result<()> {
    let folders: Vec<_> = file
        .path
        .ancestors()
        .skip(1)
        .filter(|folder| !folder.as_os_str().is_empty())
        .collect();
    for folder in folders.into_iter().rev().filter(|folder| !folder.exists()) {
        fs::create_dir(folder)?;
        made.push(folder);
    }
    let mut opened = fs::File::create_new(&file.path)?;
    made.push(&file.path);
    opened.write_all(&file.bytes)
}
