//! `oddsmith compare`: `run`, with a variant for each file of house rules.

use std::path::PathBuf;

use super::outcome::Outcome;
use super::run;
use crate::findings::Verb;
use crate::scenario::Overrides;

#[derive(clap::Args)]
#[command(about = "Run scenarios under each file of house rules, and say what differs", after_help = EXAMPLES)]
#[group(id = "compare")]
pub(super) struct Args {
    /// A .rules file or folder to run as a variant (may be repeated). The first is the baseline; with only
    /// one, the rules as written are
    #[arg(long, value_name = "FILE", required = true)]
    rules: Vec<PathBuf>,

    #[command(flatten)]
    pub run: run::Args,
}

const EXAMPLES: &str = "\
Examples:
  oddsmith compare dresden/casting --rules house.rules
  oddsmith compare fight.toml --rules march.rules --rules april.rules";

pub(super) fn execute(args: Args) -> Outcome {
    let overrides = Overrides {
        compare: args.rules,
        ..args.run.flags.changes.overrides()
    };
    run::run_all(&args.run, Verb::Compare, &overrides)
}
