//! The command line of a night to the text of its scenario file, with comments for a GM who will edit it.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::figures::ENGINES;
use super::files::resolved;
use super::folder::with_slashes;
use super::input::Input;
use super::night::Rest;
use super::overrides::{Flag, Overrides};
use super::roster_path::{RosterPath, names_a_roster};
use super::specs::{Options, Seed};
use super::sweep;
use crate::diagnostic::Result;
use crate::rational::Rational;

/// Every path is as typed, from the current folder.
pub(crate) struct NightFile<'a> {
    /// A module's name. The file of a user's own goes in `overrides.uses`.
    pub game: &'a str,
    pub party: &'a Path,
    pub foes: &'a [PathBuf],
    pub rest: Rest,
    /// `--use`, `--set` and `--sweep` become `use`, `[params]` and `[sweep]`.
    pub overrides: &'a Overrides,
    pub options: &'a Options,
}

impl NightFile<'_> {
    /// The text for a file in `folder`. With the empty path, for the current folder, paths stay as typed.
    pub fn toml(&self, folder: &Path) -> Result<String> {
        let path = |path: &Path| quoted(&path_from(folder, &path.to_string_lossy()));
        let mut text = String::from(
            "# A night of encounters. Change anything, then run this file with `oddsmith run`.\n\
             # A line that starts with # is a comment, and a path starts from this file's folder.\n\n",
        );
        let top = text.len();
        if !self.overrides.uses.is_empty() {
            let files: Vec<_> = self.overrides.uses.iter().map(|file| path(file)).collect();
            line(&mut text, "use", format!("[{}]", files.join(", ")));
        }
        if let Some((direction, measure)) = &self.overrides.objective {
            line(&mut text, direction.name(), quoted(measure));
        }
        for (key, value) in option_keys(self.options) {
            line(&mut text, key, value);
        }
        if text.len() > top {
            text.push('\n');
        }
        text.push_str("[night]\n");
        line(&mut text, "game", quoted(self.game));
        line(&mut text, "party", path(self.party));
        text.push_str("# Between encounters: \"none\", \"short\" or \"full\".\n");
        line(&mut text, "rest", quoted(self.rest.name()));
        text.push_str(
            "\n# The encounters, in order. Each can have a `name`, and a `rest` of its own before it.\n\
             # Any other key, such as surprised = \"foes\", goes to the game's `encounter`.",
        );
        for foes in self.foes {
            text.push_str("\n[[night.encounter]]\n");
            line(&mut text, "foes", path(foes));
        }
        self.write_values(&mut text, folder)?;
        Ok(text)
    }

    fn write_values(&self, text: &mut String, folder: &Path) -> Result<()> {
        let (set, mut sweeps) = (self.overrides.sets()?, self.overrides.sweeps()?);
        // As on the command line, the last flag for a key wins, and `--set` wins over `--sweep`.
        sweeps.retain(|sweep| set.iter().all(|flag| flag.key != sweep.key));
        let is_last = |(position, flag): &(usize, &Flag)| {
            let mut later = sweeps[position + 1..].iter();
            later.all(|other| other.key != flag.key)
        };
        text.push_str(
            "\n# Changes to a cell or a setting, such as: \"party.Ann.strength\" = 4\n[params]\n",
        );
        for flag in &set {
            line(text, &key(flag), value(flag, flag.value.text(), folder)?);
        }
        text.push_str(
            "\n# Values to try in turn, such as: \"ghouls.Ghoul.count\" = \"3..6\"\n[sweep]\n",
        );
        for (_, flag) in sweeps.iter().enumerate().filter(is_last) {
            line(text, &key(flag), swept(flag, folder)?);
        }
        Ok(())
    }
}

/// The key of each option that is given, with its value in TOML.
pub(super) fn option_keys(options: &Options) -> Vec<(&'static str, String)> {
    let seed = options.seed.map(|seed| match seed {
        // TOML's whole numbers stop at 63 bits.
        Seed::Fixed(seed) if i64::try_from(seed).is_ok() => seed.to_string(),
        Seed::Fixed(seed) => quoted(&seed.to_string()),
        Seed::Random => quoted("random"),
    });
    let engine = ENGINES.iter().find(|(_, own)| Some(*own) == options.engine);
    let keys = [
        ("trials", options.trials.map(|count| count.to_string())),
        ("precision", options.precision.map(|it| it.to_string())),
        ("confidence", options.confidence.map(|it| it.to_string())),
        ("seed", seed),
        ("engine", engine.map(|(name, _)| quoted(name))),
    ];
    let given = keys
        .into_iter()
        .filter_map(|(key, value)| Some((key, value?)));
    given.collect()
}

fn line(text: &mut String, key: &str, value: String) {
    writeln!(text, "{key} = {value}").expect("writing to a string cannot fail");
}

fn quoted(text: &str) -> String {
    // JSON's escapes are TOML's too, and keep a text on one line. Only TOML needs one for DEL.
    let text = serde_json::Value::from(text).to_string();
    text.replace('\u{7f}', "\\u007f")
}

fn key(flag: &Flag) -> String {
    quoted(&flag.key.join("."))
}

pub(super) fn value(flag: &Flag, text: &str, folder: &Path) -> Result<String> {
    Ok(match flag.plain(text)? {
        Input::Number(number) => number.to_string(),
        Input::Fraction(..) => fraction(text),
        Input::Truth(truth) => truth.to_string(),
        Input::Label(path) if names_a_roster(&path) => quoted(&path_from(folder, &path)),
        Input::Label(label) => quoted(&label),
        _ => quoted(text),
    })
}

/// TOML has numbers for decimals alone.
fn fraction(text: &str) -> String {
    let decimal = Rational::parse(text).filter(|_| Rational::parse_share(text).is_none());
    decimal.map_or_else(
        || quoted(text.trim()),
        |number| f64::from(number).to_string(),
    )
}

fn swept(flag: &Flag, folder: &Path) -> Result<String> {
    let items = flag.items();
    let mut values = Vec::new();
    for item in &items {
        match sweep::range(item, &flag.value)? {
            Some(_) if items.len() == 1 => return Ok(quoted(item.trim())),
            Some(numbers) => {
                values.extend(numbers.into_iter().map(|number| fraction(&number.text)))
            }
            None if flag.sweeps_rows() => return value(flag, item, folder),
            None => values.push(value(flag, item, folder)?),
        }
    }
    Ok(format!("[{}]", values.join(", ")))
}

/// A path that starts from the current folder, as seen from `folder`. Links are followed, as `..` will follow them.
fn path_from(folder: &Path, typed: &str) -> String {
    if resolved(folder).as_os_str().is_empty() {
        return typed.to_owned();
    }
    let roster = RosterPath::new(typed);
    let file = Path::new(&roster.file);
    let target = match (file.parent(), file.file_name()) {
        (Some(parent), Some(name)) => real(parent).join(name),
        _ => real(file),
    };
    let folder = real(folder);
    let pairs = folder.iter().zip(&target);
    let shared = pairs.take_while(|(own, other)| own == other).count();
    // With only the root in common, or on another drive, the two will not be moved together.
    let path = if shared <= 1 {
        target.to_string_lossy().into_owned()
    } else {
        let up = folder.iter().skip(shared).map(|_| "..".as_ref());
        with_slashes(&up.chain(target.iter().skip(shared)).collect::<PathBuf>())
    };
    match roster.sheet {
        Some(sheet) => format!("{path}#{sheet}"),
        None if path.is_empty() => ".".to_owned(),
        None => path,
    }
}

/// The absolute path of a folder, whose last parts need not exist yet.
fn real(folder: &Path) -> PathBuf {
    let folder = Path::new(".").join(folder);
    let from_ancestor = |ancestor: &Path| {
        let rest = folder.strip_prefix(ancestor).ok()?;
        Some(resolved(&ancestor.canonicalize().ok()?.join(rest)))
    };
    folder.ancestors().find_map(from_ancestor).unwrap_or(folder)
}
