//! `oddsmith odds`: one script to its distribution in the terminal.

use std::io::Read;
use std::path::PathBuf;

use super::flags::{Changes, Format, Method, Output};
use super::outcome::Outcome;
use super::{output, pipeline};
use crate::diagnostic::{Diagnostic, Result};
use crate::findings::Verb;
use crate::scenario;
use crate::study::Thoroughness;
use crate::{language, report};

/// Answer a quick question, such as 4d6kh3
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Dice or a whole script, in quotes, whose last expression is measured; `-` reads standard input
    #[arg(value_name = "SCRIPT")]
    script: String,

    /// What a shell makes of a script with no quotes, taken here so that the error can say so.
    #[arg(hide = true)]
    strays: Vec<String>,

    /// Count only the trials where this holds, tested just before the last expression
    #[arg(long, value_name = "CONDITION")]
    given: Option<String>,

    /// Also write a report under this folder
    #[arg(long, value_name = "FOLDER", overrides_with = "out")]
    out: Option<PathBuf>,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    changes: Changes,

    #[command(flatten)]
    pub method: Method,
}

const EXAMPLES: &str = "\
Examples:
  oddsmith odds 4d6kh3
  oddsmith odds \"d20 + 5 >= 15\"
  oddsmith odds \"vtm.roll(pool, 7)\" --sweep pool=1..10
  oddsmith odds \"let hit = d20; hit\" --given \"hit >= 11\"
  oddsmith odds -- -2d6";

pub(super) fn execute(args: Args) -> Outcome {
    if let Some(stray) = args.strays.first() {
        return Err(Diagnostic::error(format!(
            "the script arrived in pieces: `{}`, then `{stray}`",
            args.script
        ))
        .help(
            "put the whole script in quotes, as in `oddsmith odds \"2d6 + 3\"`, and any flags before a `--`",
        )
        .into());
    }
    let script = if args.script == "-" {
        read_standard_input()?
    } else {
        args.script
    };
    echo(&script, args.given.as_deref());

    let overrides = args.changes.overrides();
    let scenario = scenario::quick_question(
        &crate::scenario::Files::disk(),
        &script,
        args.given.as_deref(),
        &overrides,
    )?;
    let study = pipeline::prepare(scenario, Thoroughness::FirstError)?;
    args.out
        .as_deref()
        .map(pipeline::ensure_writable)
        .transpose()?;
    let given = args.given;
    let command = args
        .output
        .command(Verb::Odds { script, given }, &overrides);
    let findings = pipeline::run(study, &args.method.options(), command)?;

    output::print(&match args.output.format {
        Format::Table => report::distributions(&findings, output::width()),
        format => pipeline::text(&findings, format),
    })?;
    Ok(pipeline::conclude(&findings, args.out.as_deref())?)
}

/// Shells change what is typed, and dice rollers differ, so the user sees how the question arrived and was read.
fn echo(script: &str, given: Option<&str>) {
    const MOST_LINES: usize = 40;
    const MOST_LETTERS: usize = 500;
    let cut = |line: &str| match line.char_indices().nth(MOST_LETTERS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    };
    let mut lines: Vec<_> = script
        .trim()
        .lines()
        .take(MOST_LINES + 1)
        .map(cut)
        .collect();
    if let Some(overflow) = lines.get_mut(MOST_LINES) {
        *overflow = "…".to_owned();
    }
    output::say(&format!("Question: {}", lines.join("\n          ")));
    if let Some(given) = given {
        output::say(&format!("Given:    {given}"));
    }
    for (notation, words) in language::describe_dice(script).into_iter().take(MOST_LINES) {
        output::say(&cut(&format!("  {notation}: {words}")));
    }
}

fn read_standard_input() -> Result<String> {
    const MOST_BYTES: u64 = 10 << 20;
    let mut bytes = Vec::new();
    let read = std::io::stdin()
        .take(MOST_BYTES + 1)
        .read_to_end(&mut bytes);
    if read.map_err(|error| Diagnostic::error(format!("cannot read standard input: {error}")))?
        as u64
        > MOST_BYTES
    {
        return Err(Diagnostic::error(
            "standard input is past the limit of 10 MB for a script",
        ));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
