//! How the figures were got, in words: the engine, trials, seed and what a tail left out.

use super::amount::{Unit, bound, chosen, points};
use crate::findings::{Findings, Reading, Run};
use crate::phrases::{counted, grouped};

/// For a footer: "1,000,000 trials a case, seed 1", or "Exact".
pub(super) fn brief<'a>(findings: &Findings, runs: impl IntoIterator<Item = &'a Run>) -> String {
    let trials: Vec<Option<u64>> = runs.into_iter().map(|run| run.trials).collect();
    let simulated = || trials.iter().flatten().copied();
    let (Some(least), Some(most)) = (simulated().min(), simulated().max()) else {
        return "Exact figures".to_owned();
    };
    let span = if least == most {
        String::new()
    } else {
        format!("{} to ", grouped(least))
    };
    let each = if findings.runs.len() > 1 {
        " a case"
    } else {
        ""
    };
    let rolled = format!(
        "{span}{}{each}, seed {}",
        counted(most, "trial"),
        findings.config.seed
    );
    if trials.contains(&None) {
        format!("Exact in some cases, otherwise {rolled}")
    } else {
        rolled
    }
}

pub(super) fn confidence(findings: &Findings) -> String {
    chosen(findings.config.confidence, Unit::Chance)
}

fn readings(findings: &Findings) -> impl Iterator<Item = &Reading> {
    findings
        .runs
        .iter()
        .flat_map(|run| run.readings.iter().flatten())
}

/// The greatest chance that the exact engine left in an endless tail.
pub(super) fn tail_left(findings: &Findings) -> f64 {
    readings(findings)
        .map(|reading| reading.distribution.left())
        .fold(0.0, f64::max)
}

/// A sentence or three on how far the figures can be trusted.
pub(super) fn full(findings: &Findings) -> String {
    let mut text = if findings.runs.iter().all(|run| run.trials.is_none()) {
        "Exact.".to_owned()
    } else {
        format!("{}.", brief(findings, &findings.runs))
    };
    let estimates = readings(findings).flat_map(|reading| &reading.estimates);
    let chances = estimates.filter(|estimate| estimate.is_chance);
    let widest = chances
        .map(|chance| (chance.high - chance.low) / 2.0)
        .fold(0.0, f64::max);
    if widest > 0.0 {
        let within = points(&bound(widest * 100.0));
        text += &format!(
            " Each chance is within {within}, at {} confidence.",
            confidence(findings)
        );
    }
    let left = tail_left(findings);
    if left > 0.0 {
        text += &format!(" An endless tail was cut where a chance of {left:.1e} was left.");
    }
    if readings(findings).any(|reading| reading.distribution.overflow() > 0.0) {
        text += " The very rare trials in which a number grows too large are left out.";
    }
    text
}
