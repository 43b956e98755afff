//! Tests that hold the engines against a brute force, against known answers, and against each other.

mod agreement;
mod arrays;
mod brute;
mod chains;
mod exact;
mod expressions;
mod fractions;
mod long_lists;
mod narrow_lanes;
mod pool_scripts;
mod pools;
mod statements;
mod tables;

use super::exact::{Budget, solve};
use super::simulate::Simulation;
use super::{Stop, Tally};
use crate::cancel::CancelToken;
use crate::compile::{Mode, compile};
use crate::diagnostic::Result;
use crate::program::Program;
use crate::scenario::{Overrides, from_script};

fn try_compile(script: &str, given: Option<&str>, mode: Mode) -> Result<Program> {
    Ok(compile(
        &from_script(
            &crate::scenario::Files::disk(),
            script,
            given,
            &Overrides::default(),
        )?
        .case(0, 0),
        mode,
    )?
    .program)
}

pub(super) fn program(script: &str) -> Program {
    try_compile(script, None, Mode::Optimised).unwrap()
}

fn solved(program: &Program) -> Vec<Tally> {
    solve(program, Budget::FULL, &CancelToken::default()).unwrap()
}

/// It also holds that neither the CPU nor the width of the lanes changes a count or a fault.
fn simulate(program: &Program, trials: u64) -> std::result::Result<Vec<Tally>, Stop> {
    let outcomes = Simulation::in_every_form(program, b"tests").map(|mut simulation| {
        simulation.run_to(trials, &CancelToken::default(), &|_| {})?;
        Ok(simulation.tallies())
    });
    let agreed = outcomes.reduce(|first, other| {
        assert_eq!(first, other, "{program}");
        first
    });
    agreed.unwrap()
}

/// Chances, or counts.
fn weights(tally: &Tally) -> Vec<(i32, f64)> {
    match tally {
        Tally::Counts(counts) => counts
            .iter()
            .map(|(value, count)| (*value, *count as f64))
            .collect(),
        Tally::Chances { chances, .. } => chances.clone(),
    }
}

fn mean(tally: &Tally) -> f64 {
    let weights = weights(tally);
    let total: f64 = weights
        .iter()
        .map(|(value, weight)| f64::from(*value) * weight)
        .sum();
    total / weights.iter().map(|(_, weight)| weight).sum::<f64>()
}

/// The greatest difference between the chances that two distributions give one value, as `measure` sees it.
fn worst_gap(a: &[(i32, f64)], b: &[(i32, f64)], measure: impl Fn(f64, f64) -> f64) -> f64 {
    let mut pairs = std::collections::BTreeMap::<i32, (f64, f64)>::new();
    a.iter()
        .for_each(|(value, weight)| pairs.entry(*value).or_default().0 += weight);
    b.iter()
        .for_each(|(value, weight)| pairs.entry(*value).or_default().1 += weight);
    pairs
        .values()
        .map(|(a, b)| measure(*a, *b))
        .fold(0.0, f64::max)
}
