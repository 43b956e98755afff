//! The list of commands, and the way from the arguments to one of them.

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use super::outcome::{Outcome, Status, settle};
use super::{
    anydice, balance, check, compare, completions, fight, interrupt, list, new, odds, output,
    rules, run, sensitivity, serve, trace, verify,
};
use crate::pool::Pool;

/// The odds of tabletop game rules: scenario files in, tables and charts out.
#[derive(Parser)]
#[command(name = "oddsmith", bin_name = "oddsmith", version, after_help = EXAMPLES, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  oddsmith odds 4d6kh3
  oddsmith fight dresden party.csv ghouls.csv boss.csv
  oddsmith run dresden/casting
  oddsmith run --help";

#[derive(Subcommand)]
enum Command {
    Odds(odds::Args),
    #[command(name = "anydice")]
    AnyDice(anydice::Args),
    Fight(fight::Args),
    Serve(serve::Args),
    Run(run::Args),
    Compare(compare::Args),
    Balance(balance::Args),
    Sensitivity(sensitivity::Args),
    Check(check::Args),
    Verify(verify::Args),
    Trace(trace::Args),
    List(list::Args),
    New(new::Args),
    Rules(rules::Args),
    Completions(completions::Args),
}

impl Command {
    fn threads(&self) -> Option<usize> {
        match self {
            Self::Odds(args) => args.method.rolling.threads,
            Self::Fight(args) => args.flags.method.rolling.threads,
            Self::Run(args) => args.flags.method.rolling.threads,
            Self::Compare(args) => args.run.flags.method.rolling.threads,
            Self::Balance(args) => args.flags.method.rolling.threads,
            Self::Sensitivity(args) => args.flags.method.rolling.threads,
            Self::Verify(args) => args.rolling.threads,
            Self::AnyDice(_) => Some(1),
            _ => None,
        }
    }

    fn execute(self) -> Outcome {
        match self {
            Self::Odds(args) => odds::execute(args),
            Self::AnyDice(args) => anydice::execute(args),
            Self::Fight(args) => fight::execute(args),
            Self::Serve(args) => serve::execute(&args),
            Self::Run(args) => run::execute(args),
            Self::Compare(args) => compare::execute(args),
            Self::Balance(args) => balance::execute(args),
            Self::Sensitivity(args) => sensitivity::execute(args),
            Self::Check(args) => check::execute(args),
            Self::Verify(args) => verify::execute(args),
            Self::Trace(args) => trace::execute(args),
            Self::List(_) => list::execute(),
            Self::New(args) => new::execute(args),
            Self::Rules(args) => rules::execute(args),
            Self::Completions(args) => completions::execute(&args, Cli::command()),
        }
    }
}

pub(crate) fn main() -> ExitCode {
    let status = match Cli::try_parse() {
        Ok(Cli { command }) => {
            interrupt::listen();
            settle(match Pool::new(command.threads()) {
                Ok(pool) => pool.install(|| command.execute()),
                Err(error) => Err(error.into()),
            })
        }
        Err(usage) => {
            output::usage(&usage);
            if usage.use_stderr() {
                Status::Refused
            } else {
                Status::Done
            }
        }
    };
    ExitCode::from(status as u8)
}
