//! `oddsmith run`: scenarios to tables on standard output, and a report for each.

use std::path::PathBuf;

use super::flags::{Format, RunFlags};
use super::outcome::{Outcome, Status, settle};
use super::{interrupt, output, pipeline};
use crate::diagnostic::{Diagnostic, Result};
use crate::findings::{Findings, Verb};
use crate::report::{self, IndexEntry};
use crate::scenario::{Found, Overrides};
use crate::study::Thoroughness;

/// Run scenarios, print their tables and write a report for each
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Scenario files, folders of them, or bundled names (see `oddsmith list`)
    #[arg(value_name = "SCENARIO", required = true)]
    scenarios: Vec<PathBuf>,

    #[command(flatten)]
    pub flags: RunFlags,
}

const EXAMPLES: &str = "\
Examples:
  oddsmith run dresden/casting
  oddsmith run vtm/over-nine --engine exact --out exact
  oddsmith run fight.toml --set foes=3 --precision 0.1%
  oddsmith run fight.toml --use house.rules --format csv";

pub(super) fn execute(args: Args) -> Outcome {
    run_all(&args, Verb::Run, &args.flags.changes.overrides())
}

/// `verb` is the command that the reports give for running them again.
pub(super) fn run_all(args: &Args, verb: fn(String) -> Verb, overrides: &Overrides) -> Outcome {
    let scenarios = pipeline::find(&args.scenarios);
    let count = scenarios.iter().flatten().count();
    if args.flags.output.format == Format::Csv && count > 1 {
        return Err(Diagnostic::error(format!(
            "`--format csv` prints one scenario, and here are {count}"
        ))
        .help("use `--format json`, or read `summary.csv` in each report")
        .into());
    }
    let mut batch = Batch {
        args,
        verb,
        overrides,
        index: Vec::new(),
        for_json: Vec::new(),
        has_printed: false,
    };
    let statuses = scenarios.into_iter().map(|found| settle(batch.run(found)));
    let status = statuses.max().unwrap_or(Status::Done);
    if !batch.for_json.is_empty() {
        output::print(&report::json(&batch.for_json.iter().collect::<Vec<_>>()))?;
    }
    if count > 1 && !batch.index.is_empty() {
        let page = interrupt::held_off(|| report::write_index(&batch.index, &args.flags.out))?;
        output::say(&format!("All reports: {}", page.display()));
    }
    Ok(status)
}

struct Batch<'a> {
    args: &'a Args,
    verb: fn(String) -> Verb,
    overrides: &'a Overrides,
    index: Vec<IndexEntry>,
    /// JSON is one array for all the scenarios, so it waits for the last.
    for_json: Vec<Findings>,
    has_printed: bool,
}

impl Batch<'_> {
    fn run(&mut self, found: Result<Found>) -> Outcome {
        let (found, args) = (found?, self.args);
        let study = pipeline::prepare(found.load(self.overrides)?, Thoroughness::FirstError)?;
        pipeline::ensure_writable(&args.flags.out)?;
        let command = args
            .flags
            .output
            .command((self.verb)(found.portable()), self.overrides);
        let findings = pipeline::run(study, &args.flags.method.options(), command)?;

        let printed = match args.flags.output.format {
            Format::Json => Ok(()),
            format => {
                let gap = if std::mem::replace(&mut self.has_printed, true) {
                    "\n"
                } else {
                    ""
                };
                output::print(&format!("{gap}{}", pipeline::text(&findings, format)))
            }
        };
        let concluded = pipeline::conclude(&findings, Some(&args.flags.out));
        if concluded.is_ok() {
            self.index.push(IndexEntry::of(&findings));
        }
        if args.flags.output.format == Format::Json {
            self.for_json.push(findings);
        }
        Ok(printed.and(concluded)?)
    }
}
