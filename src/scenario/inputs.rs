//! Reads the files that a scenario or a flag names, and keeps a list of them for the report.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::files::Files;
use super::folder::{Location, LocationKey, with_slashes};
use super::model::HouseRules;
use super::roster_path::without_ending;
use super::text::decode;
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::language::syntax::Module;
use crate::language::{MappedSource, is_name_letter, normalised};

/// A file or folder that the user named.
pub(super) struct Named {
    pub location: Location,
    /// What the report calls it: never an absolute path.
    pub name: String,
    /// Where a scenario or a flag's value names it.
    span: Option<Span>,
}

impl Named {
    pub fn in_folder(folder: &Location, path: &Path, span: Option<&Span>) -> Self {
        let location = folder.join(path);
        let name = if path.has_root() {
            location.file_name()
        } else {
            with_slashes(path)
        };
        Self {
            location,
            name,
            span: span.cloned(),
        }
    }

    pub fn own_file(scenario: &Location) -> Self {
        Self {
            location: scenario.clone(),
            name: scenario.file_name(),
            span: None,
        }
    }

    pub fn module_name(&self) -> String {
        normalised(&self.stem()).replace(|letter| !is_name_letter(letter), "_")
    }

    /// The file's name without `.rules`, nor the `.txt` that Notepad adds.
    pub fn stem(&self) -> String {
        let name = self.location.file_name();
        [".txt", ".rules"]
            .iter()
            .fold(&*name, |name, ending| {
                without_ending(name, ending).unwrap_or(name)
            })
            .to_owned()
    }

    pub fn blame(&self, error: Diagnostic) -> Diagnostic {
        match (&error.place, &self.span) {
            (None, Some(span)) => error.at(span),
            _ => error,
        }
    }
}

/// The name of the module in a file or folder of house rules.
pub(crate) fn module_name(files: &Files, path: &Path) -> String {
    Named::in_folder(&Location::new(files, ""), path, None).module_name()
}

/// A text file that the command line names.
pub(crate) fn read_source(files: &Files, path: &Path) -> Result<Arc<Source>> {
    let mut inputs = Inputs::new(files);
    inputs.source(&inputs.by_flag(path))
}

pub(super) struct Inputs {
    /// Where the paths in flags start from.
    pub here: Location,
    pub names: Vec<String>,
    pub warnings: Vec<Diagnostic>,
    /// The keys that get another value later, so that a roster named for one is not needed.
    pub replaced: Vec<Vec<String>>,
    read: HashMap<LocationKey, Result<Arc<[u8]>>>,
}

impl Inputs {
    pub fn new(files: &Files) -> Self {
        Self {
            here: Location::new(files, ""),
            names: Vec::new(),
            warnings: Vec::new(),
            replaced: Vec::new(),
            read: HashMap::new(),
        }
    }

    pub fn by_flag(&self, path: &Path) -> Named {
        Named::in_folder(&self.here, path, None)
    }

    pub fn is_replaced(&self, key: &[String]) -> bool {
        self.replaced.iter().any(|own| key.starts_with(own))
    }

    /// The file's bytes. Each is opened once, since it may be a pipe.
    pub fn bytes(&mut self, file: &Named) -> Result<Arc<[u8]>> {
        if !self.names.contains(&file.name) {
            self.names.push(file.name.clone());
        }
        let read = || file.location.bytes().map(Arc::from);
        let bytes = self.read.entry(file.location.key()).or_insert_with(read);
        bytes.clone().map_err(|error| file.blame(error))
    }

    pub fn source(&mut self, file: &Named) -> Result<Arc<Source>> {
        let shown = file.location.shown();
        let text = decode(&shown, &self.bytes(file)?).map_err(|error| file.blame(error))?;
        Ok(Source::new(shown, text))
    }

    /// A module of house rules, if it can be read. It does not yet count among the inputs.
    pub fn preview(&mut self, home: &Named) -> Option<Module> {
        let known = self.names.len();
        let module = self.module(home, &mut Vec::new());
        self.names.truncate(known);
        module.ok()
    }

    /// One level of house rules. Their texts are added to `texts`.
    pub fn modules(&mut self, named: &[Named], texts: &mut Vec<HouseRules>) -> Result<Vec<Module>> {
        let mut modules: Vec<Module> = Vec::new();
        for home in named {
            let module = self
                .module(home, texts)
                .map_err(|error| home.blame(error))?;
            if modules.iter().any(|earlier| earlier.name == module.name) {
                let error = Diagnostic::error(format!(
                    "two sets of house rules are both called `{}`",
                    module.name
                ));
                return Err(home.blame(error.help(
                    "they go by the name of their file or folder: rename one, or list it once",
                )));
            }
            modules.push(module);
        }
        Ok(modules)
    }

    fn module(&mut self, home: &Named, texts: &mut Vec<HouseRules>) -> Result<Module> {
        let mut in_folder = Vec::new();
        if home.location.is_folder() {
            for path in home.location.files_below("rules")? {
                let name = with_slashes(&Path::new(&home.name).join(&path));
                in_folder.push(Named {
                    location: home.location.join(path),
                    name,
                    span: None,
                });
            }
            if in_folder.is_empty() {
                return Err(Diagnostic::error(format!(
                    "the folder `{}` holds no house rules",
                    home.location.shown()
                ))
                .help("house rules are files whose names end in `.rules`"));
            }
        }
        let mut units = Vec::new();
        for file in if in_folder.is_empty() {
            std::slice::from_ref(home)
        } else {
            &in_folder
        } {
            let source = self.source(file)?;
            units.push(MappedSource::whole(&source).rules()?);
            texts.push(HouseRules {
                file: Some(file.name.clone()),
                text: source.text.clone(),
            });
        }
        let name = home.module_name();
        Ok(Module {
            name,
            units: units.into(),
        })
    }
}
