//! `oddsmith new`: starts a scenario file, from the starter or as a copy of another, or a sheet for a game.

use std::path::{Path, PathBuf};

use super::outcome::{Outcome, Status};
use super::{interrupt, output, pipeline};
use crate::diagnostic::{Diagnostic, Result};
use crate::language::label_key;
use crate::scenario::copy::{self, File};
use crate::scenario::samples::{STARTER, Samples};
use crate::scenario::text;

/// Start a scenario file or a sheet of your own
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The file to make. Nothing is ever overwritten
    file: PathBuf,

    /// Copy this scenario (see `oddsmith list`), with its rosters and house rules [default: a commented starter]
    #[arg(long, value_name = "NAME", overrides_with = "from")]
    from: Option<PathBuf>,

    /// Write a sheet to fill in for this game: its sample party, or the sample foes that the file is named after
    #[arg(
        long = "for",
        value_name = "GAME",
        overrides_with = "game",
        conflicts_with = "from"
    )]
    game: Option<String>,
}

const EXAMPLES: &str = "\
Examples:
  oddsmith new attack.toml
  oddsmith new casting.toml --from dresden/casting
  oddsmith new party.csv --for dresden";

const SCHEMA: &str = include_str!("../../schema/scenario.json");
const SCHEMA_FILE: &str = "oddsmith.schema.json";

pub(super) fn execute(args: Args) -> Outcome {
    match &args.game {
        Some(game) => sheet(args.file, game),
        None => scenario(args.file, args.from.as_deref()),
    }
}

fn scenario(typed: PathBuf, original: Option<&Path>) -> Outcome {
    let for_a_sheet = is_csv(&typed);
    let path = copy::scenario_path(typed).map_err(|error| match for_a_sheet {
        true => error.help("for a sheet to fill in, name its game, as in `--for dresden`"),
        false => error,
    })?;
    let mut files = match original {
        Some(name) => copy::files(&pipeline::find_one(name)?, &path)?,
        None => vec![File {
            path: path.clone(),
            bytes: STARTER.into(),
        }],
    };
    files[0].bytes = with_schema_line(&files[0].bytes)?.into_bytes();
    // Several scenarios can share a roster, so one that is there already and the same is no obstacle.
    files.retain(|file| file.path == path || !file.is_in_place());
    let schema = path.with_file_name(SCHEMA_FILE);
    if schema.symlink_metadata().is_err() {
        files.push(File {
            path: schema,
            bytes: SCHEMA.into(),
        });
    }
    write(&files)?;
    output::say(&format!(
        "Edit it, then run it with: oddsmith run {}",
        as_typed(&path)
    ));
    Ok(Status::Done)
}

/// An original's own line would not lead to a schema from the copy's folder.
fn with_schema_line(scenario: &[u8]) -> Result<String> {
    let text = text::decode("the scenario", scenario)?;
    let rest = match text.split_once('\n') {
        Some((first, rest)) if first.starts_with("#:schema") => rest.trim_start_matches('\n'),
        _ => &text,
    };
    Ok(format!("#:schema ./{SCHEMA_FILE}\n\n{rest}"))
}

fn sheet(typed: PathBuf, game: &str) -> Outcome {
    let names_a_folder =
        typed.is_dir() || typed.to_string_lossy().ends_with(std::path::is_separator);
    if names_a_folder || (typed.extension().is_some() && !is_csv(&typed)) {
        let error = Diagnostic::error(format!("`{}` is no name for a sheet", typed.display()));
        return Err(error.help("give a file's name that ends in `.csv`, such as `party.csv`; any spreadsheet opens it").into());
    }
    let path = if is_csv(&typed) {
        typed
    } else {
        typed.with_extension("csv")
    };
    let samples = Samples::of(game)?;
    let game = &samples.game;
    let called = |name: &str| {
        samples
            .sheets
            .iter()
            .find(|(own, _)| label_key(own) == label_key(name))
    };
    let (own, contents) = called(&stem(&path)).unwrap_or(&samples.sheets[0]);
    write(&[File {
        path: path.clone(),
        bytes: contents.to_vec(),
    }])?;
    let typed = as_typed(&path);
    let sides = match own.as_str() {
        "party" => format!("{typed} FOES.csv"),
        _ => format!("party.csv {typed}"),
    };
    output::say(&format!(
        "It is the sample `{own}`. Fill it in, then run: oddsmith fight {game} {sides}"
    ));
    let others: Vec<_> = samples
        .sheets
        .iter()
        .map(|(name, _)| name.as_str())
        .filter(|name| name != own)
        .collect();
    if let Some(first) = others.first() {
        output::say(&format!(
            "Other samples, as in `oddsmith new {first}.csv --for {game}`: {}",
            others.join(", ")
        ));
    }
    Ok(Status::Done)
}

fn write(files: &[File]) -> Result<()> {
    interrupt::held_off(|| copy::create_all(files))?;
    for file in files {
        output::say(&format!("Wrote {}", file.path.display()));
    }
    Ok(())
}

fn is_csv(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("csv"))
}

fn stem(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

fn as_typed(path: &Path) -> String {
    match path.display().to_string() {
        shown if shown.contains(' ') => format!("\"{shown}\""),
        shown => shown,
    }
}
