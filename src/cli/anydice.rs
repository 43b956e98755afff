//! `oddsmith anydice`: a program in AnyDice's language to the table of each of its outputs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::flags::{Format, Output};
use super::outcome::{Outcome, Status};
use super::{output, pipeline};
use crate::anydice::{self, Answer};
use crate::cancel::CancelToken;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::findings::{Command, Verb};
use crate::phrases::portable;
use crate::report;
use crate::scenario::{self, Files, Overrides};

/// Run a program that was written for AnyDice
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A text file that holds the program; `-` reads standard input
    #[arg(value_name = "FILE")]
    file: PathBuf,

    /// Also write a report under this folder, with the outputs laid over each other
    #[arg(long, value_name = "FOLDER", overrides_with = "out")]
    out: Option<PathBuf>,

    #[command(flatten)]
    output: Output,
}

const EXAMPLES: &str = "\
Examples:
  oddsmith anydice attack.txt
  oddsmith anydice attack.txt --out reports
  oddsmith odds \"output [highest 3 of 4d6]\"";

pub(super) fn execute(args: Args) -> Outcome {
    let source = read(&args.file)?;
    let out = args.out.as_deref();
    out.map(pipeline::ensure_writable).transpose()?;
    let answer = anydice::run(&source, &CancelToken::new())?;
    let verb = Verb::AnyDice(portable(&args.file));
    let command = args.output.command(verb, &Overrides::default());
    Ok(hand_over(&answer, command, args.output.format, out)?)
}

fn read(file: &Path) -> Result<Arc<Source>> {
    let typed = file.to_string_lossy();
    if typed == "-" {
        return Ok(Source::new("standard input", pipeline::standard_input()?));
    }
    if typed.starts_with("https://")
        || typed.starts_with("http://")
        || typed.starts_with("anydice.com/")
    {
        return Err(
            Diagnostic::error("this is a web address, and oddsmith never goes online").help(
                "open it in a browser, save the program's text in a file, and name that file",
            ),
        );
    }
    if typed.contains("output ") && !file.exists() {
        return Err(Diagnostic::error(
            "`anydice` takes the name of a file, and this looks like a program",
        )
        .help("give it to `odds`, as in `oddsmith odds \"output 3d6\"`"));
    }
    scenario::read_source(&Files::disk(), file)
}

/// Prints the outputs and the warnings, and writes the report.
pub(super) fn hand_over(
    answer: &Answer,
    command: Command,
    format: Format,
    out: Option<&Path>,
) -> Result<Status> {
    if format == Format::Json && out.is_none() {
        output::print(&report::outputs::json(answer))?;
        answer.warnings.iter().for_each(output::complain);
        return Ok(Status::Done);
    }
    let findings = answer.findings(command)?;
    output::print(&match format {
        Format::Table => report::outputs::tables(&findings, output::width()),
        Format::Json => report::outputs::json(answer),
        format => pipeline::text(&findings, format),
    })?;
    pipeline::conclude(&findings, out)
}
