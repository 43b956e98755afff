//! The flags that several commands share.

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use clap::{Args, ValueEnum};

use crate::findings::{Command, Verb};
use crate::pool::MOST_THREADS;
use crate::scenario::{Direction, EngineChoice, Options, Overrides, Seed, figures};

#[derive(Args)]
#[command(next_help_heading = "Changing the question")]
pub(super) struct Changes {
    /// Fix a parameter, setting or axis (may be repeated)
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,

    /// Add or replace an axis, as in pool=1..10 or method=a,b,c (may be repeated)
    #[arg(long, value_name = "KEY=VALUES")]
    pub sweep: Vec<String>,

    /// Add the house rules in a .rules file or a folder of them (may be repeated)
    #[arg(long = "use", value_name = "FILE")]
    pub uses: Vec<PathBuf>,

    /// Make each `choose` aim for the highest mean of this measure
    #[arg(
        long,
        visible_alias = "maximize",
        value_name = "MEASURE",
        overrides_with = "maximise"
    )]
    maximise: Option<String>,

    /// Make each `choose` aim for the lowest mean of this measure
    #[arg(
        long,
        visible_alias = "minimize",
        value_name = "MEASURE",
        overrides_with = "minimise"
    )]
    #[arg(conflicts_with = "maximise")]
    minimise: Option<String>,
}

impl Changes {
    pub fn overrides(&self) -> Overrides {
        let highest = self.maximise.clone().map(|it| (Direction::Maximise, it));
        let lowest = self.minimise.clone().map(|it| (Direction::Minimise, it));
        Overrides {
            objective: highest.or(lowest),
            set: self.set.clone(),
            sweep: self.sweep.clone(),
            uses: self.uses.clone(),
            compare: Vec::new(),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Working it out")]
pub(super) struct Rolling {
    /// Trials for each case, such as 250k or 10M [default: 1M]
    #[arg(long, value_name = "N", value_parser = figures::trials, allow_negative_numbers = true, overrides_with = "trials")]
    trials: Option<u64>,

    /// A number that fixes the dice, or `random` [default: 1]
    #[arg(long, value_name = "N", value_parser = figures::seed, allow_negative_numbers = true, overrides_with = "seed")]
    seed: Option<Seed>,

    /// Threads to use, which never changes the answer [default: every core]
    #[arg(long, value_name = "N", overrides_with = "threads")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MOST_THREADS as u64))]
    pub threads: Option<usize>,
}

impl Rolling {
    pub fn options(&self) -> Options {
        Options {
            trials: self.trials,
            seed: self.seed,
            ..Options::default()
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Working it out")]
pub(super) struct Method {
    /// How to find the answer [default: simulate; for `odds`, auto]
    #[arg(long, ignore_case = true, overrides_with = "engine")]
    engine: Option<Engine>,

    /// Run each case until its intervals reach no further than this either way, such as 0.1%; --trials is
    /// then the cap [default cap: 1,000M]
    #[arg(long, value_name = "WIDTH", value_parser = figures::precision, overrides_with = "precision")]
    precision: Option<f64>,

    /// How often an interval should hold the true value [default: 95%]
    #[arg(long, value_name = "LEVEL", value_parser = figures::confidence, overrides_with = "confidence")]
    confidence: Option<f64>,

    #[command(flatten)]
    pub rolling: Rolling,
}

impl Method {
    pub fn options(&self) -> Options {
        let engine = self.engine.map(|engine| match engine {
            Engine::Simulate => EngineChoice::Simulate,
            Engine::EveryDie => EngineChoice::EveryDie,
            Engine::Exact => EngineChoice::Exact,
            Engine::Auto => EngineChoice::Auto,
        });
        Options {
            engine,
            precision: self.precision,
            confidence: self.confidence,
            ..self.rolling.options()
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Engine {
    /// Roll many trials, drawing small rolls from solved tables
    Simulate,
    /// Roll many trials, with no such tables
    EveryDie,
    /// Work out the exact odds, or refuse if that is too much work
    Exact,
    /// Exact for each case where that is cheap, and otherwise simulate
    Auto,
}

// Those of every command that runs a scenario and writes its report. A doc comment would show in their help.
#[derive(Args)]
pub(super) struct RunFlags {
    /// The folder that reports go under
    #[arg(
        long,
        value_name = "FOLDER",
        default_value = "reports",
        overrides_with = "out"
    )]
    pub out: PathBuf,

    #[command(flatten)]
    pub output: Output,

    #[command(flatten)]
    pub changes: Changes,

    #[command(flatten)]
    pub method: Method,
}

#[derive(Args)]
pub(super) struct Output {
    /// What to print
    #[arg(
        long,
        default_value = "table",
        ignore_case = true,
        overrides_with = "format"
    )]
    pub format: Format,

    /// Start CSV with a byte-order mark, so that Excel on Windows shows accents properly
    #[arg(long, overrides_with = "excel")]
    excel: bool,
}

impl Output {
    /// What a report gives as the way to run it again.
    pub fn command(&self, verb: Verb, overrides: &Overrides) -> Command {
        let mut command = Command::new(verb, overrides);
        command.excel = self.excel;
        command
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Table,
    Csv,
    Json,
    Markdown,
}
