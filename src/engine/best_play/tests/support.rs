//! Shortcuts for the tests.

use crate::cancel::CancelToken;
use crate::compile::{Mode, compile};
use crate::diagnostic::Result;
use crate::engine::Tally;
use crate::engine::best_play::{BUDGET, Goal, Refusal, Solution, solve};
use crate::program::Program;
use crate::scenario::{Files, Overrides, from_script};

pub(super) fn compiled(script: &str, mode: Mode) -> Result<Program> {
    let scenario = from_script(&Files::disk(), script, None, &Overrides::default())?;
    Ok(compile(&scenario.case(0, 0), mode)?.program)
}

/// The first measure.
pub(super) fn goal(is_highest: bool) -> Goal {
    Goal {
        measure: 0,
        is_highest,
    }
}

pub(super) fn solved(program: &Program, goal: Goal) -> std::result::Result<Solution<'_>, Refusal> {
    solve(program, goal, BUDGET, &CancelToken::default())
}

pub(super) fn chances(tally: &Tally) -> &[(i32, f64)] {
    match tally {
        Tally::Chances { chances, .. } => chances,
        Tally::Counts(_) => panic!("it was simulated"),
    }
}

/// The seeds to try. As for the other random tests, `PROPTEST_CASES` and `PROPTEST_RNG_SEED` ask for more.
pub(super) fn rounds(usual: u64) -> std::ops::Range<u64> {
    let asked = |name: &str| std::env::var(name).ok()?.parse::<u64>().ok();
    let first = asked("PROPTEST_RNG_SEED").unwrap_or(0) << 32;
    first..first + asked("PROPTEST_CASES").unwrap_or(usual)
}
