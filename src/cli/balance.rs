//! `oddsmith balance`: the values of `[tune]` that meet every `[[expect]]`.

use std::path::PathBuf;

use super::flags::{Format, RunFlags};
use super::outcome::{Outcome, Status};
use super::{interrupt, output, pipeline, progress};
use crate::cancel::CancelToken;
use crate::findings::Verb;
use crate::report::balance as report;
use crate::study::{Thoroughness, Tuning};

/// Find the values of a scenario's [tune] that meet every [[expect]]
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A scenario file or a bundled name (see `oddsmith list`)
    #[arg(value_name = "SCENARIO")]
    scenario: PathBuf,

    #[command(flatten)]
    pub flags: RunFlags,
}

const EXAMPLES: &str = "\
Examples:
  oddsmith balance design/classes
  oddsmith balance design/magic --format csv
  oddsmith balance game.toml --set armour=15 --engine auto";

pub(super) fn execute(args: Args) -> Outcome {
    let (found, overrides) = (
        pipeline::find_one(&args.scenario)?,
        args.flags.changes.overrides(),
    );
    let cancel = CancelToken::new();
    let tuning = Tuning::prepare(found.load(&overrides)?, &cancel)?;
    let study = pipeline::prepare(tuning.today(), Thoroughness::FirstError)?;
    pipeline::ensure_writable(&args.flags.out)?;
    let command = (args.flags.output).command(Verb::Balance(found.portable()), &overrides);
    let today = pipeline::run(study, &args.flags.method.options(), command)?;
    let balance = progress::watch(&found.name, |progress| tuning.search(today, progress))?;

    let printed = output::print(&match args.flags.output.format {
        Format::Table => report::terminal(&balance, output::width()),
        Format::Csv => report::csv(&balance),
        Format::Json => report::json(&balance),
        Format::Markdown => report::markdown(&balance),
    });
    let warnings = balance.today.warnings.iter().chain(&balance.warnings);
    warnings.for_each(output::complain);
    // The tables say so themselves, and a program's user should hear why it exits with 1.
    if !balance.is_met() && matches!(args.flags.output.format, Format::Csv | Format::Json) {
        output::say(&report::verdict(&balance).join("\n"));
    }
    let page = interrupt::held_off(|| report::write(&balance, &args.flags.out, &cancel))?;
    output::say(&format!("Report: {}", page.display()));
    printed?;
    Ok(match balance.is_met() {
        true => Status::Done,
        false => Status::Missed,
    })
}
