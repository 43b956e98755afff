//! `oddsmith odds`: one script to its distribution in the terminal.

use std::path::PathBuf;

use super::flags::{Changes, Format, Method, Output};
use super::outcome::Outcome;
use super::{output, pipeline};
use crate::cancel::CancelToken;
use crate::diagnostic::Diagnostic;
use crate::findings::Verb;
use crate::scenario;
use crate::study::Thoroughness;
use crate::{anydice, language, report};

/// Answer a quick question, such as 4d6kh3
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Dice, a whole script whose last expression is measured, or an AnyDice program, in quotes; `-` reads standard input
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
        pipeline::standard_input()?
    } else {
        args.script
    };
    echo(&script, args.given.as_deref());
    let out = args.out.as_deref();
    out.map(pipeline::ensure_writable).transpose()?;

    let overrides = args.changes.overrides();
    let is_changed = args.given.is_some() || overrides != scenario::Overrides::default();
    if !is_changed && let Some(answer) = anydice::run_if_recognised(&script, &CancelToken::new()) {
        output::say(anydice::RECOGNISED);
        let verb = Verb::Odds {
            script,
            given: None,
        };
        let command = args.output.command(verb, &overrides);
        return Ok(super::anydice::hand_over(
            &answer?,
            command,
            args.output.format,
            out,
        )?);
    }
    let files = scenario::Files::disk();
    let mut study = scenario::quick_question(&files, &script, args.given.as_deref(), &overrides)
        .map_err(Into::into)
        .and_then(|scenario| pipeline::prepare(scenario, Thoroughness::FirstError))
        .map_err(|refusal| match anydice::recognised(&script) {
            Some(_) => Diagnostic::error("this is an AnyDice program, which no flag can change")
                .help("leave out `--given`, `--set`, `--sweep` and the like, and change the program itself")
                .into(),
            None => refusal,
        })?;
    study.tells_strategy = args.output.format != Format::Csv || out.is_some();
    let given = args.given;
    let command = args
        .output
        .command(Verb::Odds { script, given }, &overrides);
    let findings = pipeline::run(study, &args.method.options(), command)?;

    output::print(&match args.output.format {
        Format::Table => report::distributions(&findings, output::width()),
        format => pipeline::text(&findings, format),
    })?;
    Ok(pipeline::conclude(&findings, out)?)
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
