//! Balance tests, in words.

use super::wording::{Finding, case_dims, cell_of, subject_and_phrase};
use crate::analysis::Standing;
use crate::findings::{Check, Dim, Expect, Findings, Test};
use crate::phrases::{counted, grouped, listed};
use crate::report::amount::{Unit, chosen, points, trimmed};
use crate::report::naming;
use crate::report::slice::{Slice, amount};
use crate::report::subject::Subject;
use crate::report::text::{mid_sentence, plain};
use crate::scenario::Statistic;

/// "the chance of “Cast” is at least 50% where power_level == 3".
pub(in crate::report) fn expected(findings: &Findings, expect: &Expect) -> String {
    let test = &expect.test;
    let (subject, mean) = subject_and_phrase(findings, test.figure);
    let of = |statistic: &str| {
        let given = subject
            .condition
            .as_ref()
            .map(|given| format!(" (given {given})"));
        format!(
            "the {statistic} of “{}”{}",
            subject.title,
            given.unwrap_or_default()
        )
    };
    let what = match test.statistic {
        Statistic::Mean => mean,
        Statistic::Median => of("median"),
        Statistic::P05 => of("5th percentile"),
        Statistic::P95 => of("95th percentile"),
        Statistic::Min => of("least value"),
        Statistic::Max => of("greatest value"),
        Statistic::StdDev => of("spread"),
    };
    let limit = |goal: f64| match (test.across, subject.unit()) {
        (Some(_), Unit::Chance) => points(&trimmed(goal * 100.0, 10)),
        (_, unit) => chosen(goal, unit),
    };
    let goals = [("at least", test.at_least), ("at most", test.at_most)];
    let goals = goals
        .iter()
        .filter_map(|(way, goal)| Some(format!("{way} {}", limit((*goal)?))));
    let goals = listed(&goals.collect::<Vec<_>>());
    let condition = expect.condition.as_ref();
    let condition = condition
        .map(|condition| format!(" where {}", plain(condition)))
        .unwrap_or_default();
    match test.across {
        Some(across) => {
            let across = mid_sentence(&naming::dimension(findings, across));
            format!("{what} differs by {goals} across {across}{condition}")
        }
        None => format!("{what} is {goals}{condition}"),
    }
}

/// The figure that a check found: "41.7%", "12 or more", or for a gap "8.3 points".
pub(in crate::report) fn found(test: &Test, check: &Check) -> Option<String> {
    let estimate = check.estimate?;
    let value = trimmed(estimate.value, 4);
    let is_open = test.across.is_none() && estimate.low < estimate.high;
    Some(match test.statistic {
        Statistic::Mean if test.across.is_some() && estimate.is_chance => amount(estimate).size(),
        Statistic::StdDev if estimate.high.is_infinite() => {
            format!("about {}", trimmed(estimate.value, 1))
        }
        Statistic::Mean | Statistic::StdDev => amount(estimate).text(),
        Statistic::Min if is_open => format!("{value} or less"),
        Statistic::Max if is_open => format!("{value} or more"),
        _ => value,
    })
}

/// For a gap: the names of the smallest and the largest.
pub(in crate::report) fn ends(slice: &Slice, test: &Test, check: &Check) -> Option<[String; 2]> {
    let across = test.across?;
    Some(
        [check.least?, check.run].map(|run| slice.name(across, slice.place(&cell_of(run), across))),
    )
}

/// For each `[[expect]]`, how it fared as a whole.
pub(in crate::report) fn tests(findings: &Findings) -> Vec<(Standing, Finding)> {
    findings
        .expects
        .iter()
        .map(|expect| tested(findings, expect))
        .collect()
}

fn tested(findings: &Findings, expect: &Expect) -> (Standing, Finding) {
    let tests = &expect.checks;
    let count = |standing| {
        tests
            .iter()
            .filter(|test| test.standing == standing)
            .count()
    };
    let standing = [Standing::Missed, Standing::TooClose]
        .into_iter()
        .find(|&standing| count(standing) > 0);
    let standing = standing.unwrap_or(Standing::Met);
    let shortfall = |check: &&Check| {
        let estimate = check.estimate;
        estimate.map_or(f64::INFINITY, |it| expect.test.shortfall(it.value))
    };
    let alike = tests.iter().filter(|test| test.standing == standing);
    let worst = alike
        .max_by(|a, b| shortfall(a).total_cmp(&shortfall(b)))
        .unwrap_or(&tests[0]);

    let subject = Subject::single(findings, expect.test.figure.measure);
    let slice = Slice::estimates(findings, &subject);
    let mut dims: Vec<Dim> = case_dims(&slice);
    dims.retain(|&dim| worst.least.is_none() || Some(dim) != expect.test.across);
    let when = slice.when(&cell_of(worst.run), &dims);
    let (verdict, which) = match standing {
        Standing::Missed => ("Missed", "worst"),
        Standing::TooClose if matches!(expect.test.statistic, Statistic::Min | Statistic::Max) => {
            ("Passed, but not proved", "closest")
        }
        Standing::TooClose if worst.estimate.is_some_and(|mean| mean.is_unsure()) => (
            "Passed, but unsure, as rare results carry its mean",
            "closest",
        ),
        Standing::TooClose => ("Passed, but too close to call", "closest"),
        Standing::Met => ("Passed", "closest"),
    };
    let share = match (tests.len(), count(standing)) {
        (1, _) => String::new(),
        (all, some) if all == some && all > 2 => format!(" in all {}", counted(all, "case")),
        (all, some) => format!(" in {} of {}", grouped(some), counted(all, "case")),
    };
    let detail = match (
        found(&expect.test, worst),
        ends(&slice, &expect.test, worst),
    ) {
        (None, _) => format!("No trial met its condition{when}."),
        (Some(found), Some([least, most])) => {
            let widest = if tests.len() == 1 { "" } else { "widest " };
            format!("The {widest}gap is {found}, from {least} up to {most}{when}.")
        }
        (Some(found), None) if tests.len() == 1 => format!("It is {found}."),
        (Some(found), None) => format!("The {which} is {found}{when}."),
    };
    (
        standing,
        Finding {
            headline: format!("{verdict}{share}: {}.", expected(findings, expect)),
            detail,
        },
    )
}
