//! `oddsmith sensitivity`: which of a scenario's inputs matter, as a table and a report.

use std::path::PathBuf;

use super::flags::{Format, RunFlags};
use super::outcome::{Outcome, Status};
use super::{interrupt, output, pipeline, progress};
use crate::findings::{RunConfig, Verb};
use crate::report::sensitivity as report;
use crate::study::Thoroughness;

/// Move each parameter, roster cell and setting by one step, and rank what that does
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("trials", |flag| flag.help("Trials for each change, such as 20k [default: as many as keep the job short]")))]
pub(super) struct Args {
    /// A scenario file or a bundled name (see `oddsmith list`)
    #[arg(value_name = "SCENARIO")]
    scenario: PathBuf,

    /// The measure to rank by (may be repeated) [default: all of them; for a night, night.won]
    #[arg(long = "measure", value_name = "NAME")]
    measures: Vec<String>,

    #[command(flatten)]
    pub flags: RunFlags,
}

const EXAMPLES: &str = "\
Examples:
  oddsmith sensitivity dresden/encounter --measure won --set foes=3
  oddsmith sensitivity night.toml
  oddsmith sensitivity duel.toml --engine exact --format csv";

pub(super) fn execute(args: Args) -> Outcome {
    let (found, overrides) = (
        pipeline::find_one(&args.scenario)?,
        args.flags.changes.overrides(),
    );
    let study = pipeline::prepare(found.load(&overrides)?, Thoroughness::FirstError)?;
    pipeline::ensure_writable(&args.flags.out)?;

    let (flags, name) = (args.flags.method.options(), study.scenario().name.clone());
    let config = pipeline::announced(RunConfig::of_sensitivity(&flags, study.scenario()), &name);
    let may_ration = flags.leaves_trials_open();
    let verb = Verb::Sensitivity {
        scenario: found.portable(),
        measures: args.measures.clone(),
    };
    let command = args.flags.output.command(verb, &overrides).of_sensitivity(
        config,
        &flags,
        &study.scenario().options,
    );
    let ranked = progress::watch(&name, |progress| {
        study.sensitivity(&args.measures, config, may_ration, command, progress)
    })?;

    let printed = output::print(&match args.flags.output.format {
        Format::Table => report::terminal(&ranked, output::width()),
        Format::Csv => report::csv(&ranked),
        Format::Json => report::json(&ranked),
        Format::Markdown => report::markdown(&ranked),
    });
    if matches!(args.flags.output.format, Format::Csv | Format::Json) {
        output::say(&format!("{name}: {}", report::method(&ranked).join(" ")));
    }
    ranked.baseline.warnings.iter().for_each(output::complain);
    let page = interrupt::held_off(|| report::write(&ranked, &args.flags.out))?;
    output::say(&format!("Report: {}", page.display()));
    printed?;
    Ok(Status::Done)
}
