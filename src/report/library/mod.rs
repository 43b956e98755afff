//! The library's modules, functions and settings with their `##` comments: the answers of `oddsmith rules`.

mod builtins;
mod entries;
mod manual;
#[cfg(test)]
mod reference;

use crate::diagnostic::{Diagnostic, Result};
use crate::language::{bundled_module, bundled_names};
use entries::{Entry, ModuleDoc, Topic};

/// What the prelude and the compiler's own functions are listed under.
const BUILT_IN: &str = "built-in";

pub(crate) struct Library {
    modules: Vec<ModuleDoc>,
}

/// What an editor offers for a name.
#[derive(serde::Serialize)]
pub(crate) struct Completion<'l> {
    name: &'l str,
    kind: &'static str,
    signature: &'l str,
    help: &'l str,
}

enum Lookup<'l> {
    Everything,
    ModuleDoc(&'l ModuleDoc),
    Entries(Vec<&'l Entry>),
}

impl Library {
    pub fn bundled() -> Result<Self> {
        let mut modules = Vec::new();
        for name in bundled_names() {
            modules.extend(
                bundled_module(name)
                    .transpose()?
                    .map(|module| ModuleDoc::new(name, &format!("{name}."), module)),
            );
        }
        if let Some(prelude) = bundled_module("prelude").transpose()? {
            let mut module_doc = ModuleDoc::new(BUILT_IN, "", prelude);
            builtins::add_to(&mut module_doc);
            modules.push(module_doc);
        }
        Ok(Self { modules })
    }

    /// The documentation of whatever has that name, wrapped to `width` columns.
    pub fn manual(&self, name: Option<&str>, width: usize) -> Result<String> {
        Ok(match self.look_up(name)? {
            Lookup::Everything => manual::contents(&self.modules, width),
            Lookup::ModuleDoc(module_doc) => manual::module_doc(module_doc, width),
            Lookup::Entries(entries) => manual::entries(entries.into_iter(), width),
        })
    }

    /// Each public function and setting.
    pub fn completions(&self) -> impl Iterator<Item = Completion<'_>> {
        let entries = self.modules.iter().flat_map(ModuleDoc::public);
        entries.map(|entry| Completion {
            name: &entry.name,
            kind: if entry.is_setting {
                "setting"
            } else {
                "function"
            },
            signature: &entry.heading,
            help: &entry.doc,
        })
    }

    /// How whatever has that name is written.
    pub fn source(&self, name: Option<&str>) -> Result<String> {
        let files = |module_doc: &ModuleDoc| {
            let file = |topic: &Topic| {
                format!("# {}: {}\n\n{}", module_doc.name, topic.name, topic.source)
            };
            module_doc.topics.iter().map(file).collect::<Vec<_>>()
        };
        let with_doc = |entry: &&Entry| {
            let doc: String = entry
                .doc
                .lines()
                .map(|line| format!("## {line}").trim_end().to_owned() + "\n")
                .collect();
            format!("# {}\n{doc}{}\n", entry.name, entry.source)
        };
        let parts: Vec<_> = match self.look_up(name)? {
            Lookup::Everything => self.modules.iter().flat_map(files).collect(),
            Lookup::ModuleDoc(module_doc) => files(module_doc),
            Lookup::Entries(entries) => entries.iter().map(with_doc).collect(),
        };
        Ok(parts.join("\n"))
    }

    /// A name without its module stands for every item of that name.
    fn look_up(&self, typed: Option<&str>) -> Result<Lookup<'_>> {
        let Some(typed) = typed else {
            return Ok(Lookup::Everything);
        };
        let name = typed.trim().trim_end_matches("()").to_lowercase();
        if let Some(module_doc) = self
            .modules
            .iter()
            .find(|module_doc| module_doc.name == name)
        {
            return Ok(Lookup::ModuleDoc(module_doc));
        }
        let all = || {
            self.modules
                .iter()
                .flat_map(|module_doc| &module_doc.topics)
                .flat_map(|topic| &topic.entries)
        };
        let found: Vec<_> = all()
            .filter(|entry| entry.name == name || entry.bare_name() == name)
            .collect();
        if !found.is_empty() {
            return Ok(Lookup::Entries(found));
        }
        let public = || {
            all()
                .filter(|entry| entry.is_public())
                .map(|entry| entry.name.as_str())
        };
        let mut error = Diagnostic::error(format!(
            "the library has no module, function or setting called `{typed}`"
        ))
        .suggest(
            &name,
            self.modules
                .iter()
                .map(|module_doc| module_doc.name)
                .chain(public()),
        );
        let word = name.rsplit('.').next().unwrap_or(&name);
        let related: Vec<_> = public()
            .filter(|own| word.len() >= 3 && own.contains(word))
            .take(12)
            .collect();
        if !related.is_empty() {
            error = error.help(format!(
                "these have `{word}` in their names: {}",
                related.join(", ")
            ));
        }
        Err(error.help("`oddsmith rules` lists them all"))
    }
}
