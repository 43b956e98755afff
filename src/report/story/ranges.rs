//! How one measure ranges over the cases and what moves it most, in words.

use super::wording::{Finding, case_dims, phrase};
use crate::findings::{Dim, Findings, Kind};
use crate::phrases::listed;
use crate::report::amount::{Amount, Unit};
use crate::report::slice::{Cell, Slice};
use crate::report::subject::{Subject, has_no_conditions};
use crate::report::text::{capitalised, mid_sentence, plain};

type Known = (Cell, Amount);

/// A step of a track that fewer trials reach would be its highest or lowest by luck.
const LEAST_SHARE: f64 = 0.01;

pub(super) fn describe(findings: &Findings, subjects: &[Subject]) -> Vec<Finding> {
    let slices: Vec<Slice> = subjects
        .iter()
        .map(|subject| Slice::estimates(findings, subject))
        .collect();
    let truths: Vec<&Slice> = slices
        .iter()
        .filter(|slice| slice.subject.kind == Kind::Truth)
        .collect();
    slices
        .iter()
        .filter_map(|all| {
            let common = all.common_steps(LEAST_SHARE);
            let mut finding = with_doubt(of_subject(&common, &truths)?, &common);
            if common.cells.len() < all.cells.len() {
                finding.detail += " That leaves out the steps that hardly any trials reach.";
                finding.detail = finding.detail.trim_start().to_owned();
            }
            Some(finding)
        })
        .collect()
}

fn with_doubt(mut finding: Finding, slice: &Slice) -> Finding {
    if slice.cells.iter().any(|cell| slice.is_unsure(cell)) && unproved(slice).is_empty() {
        let doubt = "The average is unsure, since rare results may carry it.";
        finding.detail = format!("{} {doubt}", finding.detail)
            .trim_start()
            .to_owned();
    }
    finding
}

/// `None` for a label whose most telling outcome is one of the `truths`, which would be told twice.
fn of_subject(slice: &Slice, truths: &[&Slice]) -> Option<Finding> {
    let known: Vec<Known> = slice
        .cells
        .iter()
        .filter_map(|cell| Some((*cell, cell.amount?)))
        .collect();
    if known.is_empty() {
        let title = &slice.subject.title;
        let headline = match slice.subject.is_ratio {
            true => format!("There is nothing to divide “{title}” by, so it has no figure."),
            false if has_no_conditions(slice.findings) => format!("“{title}” has no results."),
            false => format!("No trial met the condition of “{title}”, so it has no figure."),
        };
        return Some(Finding {
            headline,
            detail: String::new(),
        });
    }
    match (case_dims(slice).is_empty(), slice.subject.kind) {
        (true, Kind::Label) => Some(commonest(slice, known)),
        (true, _) => Some(single(slice, known[0])),
        (false, _) => {
            let outcome = most_moved(slice, &known);
            let known: Vec<Known> = known
                .into_iter()
                .filter(|(cell, _)| cell.outcome == outcome)
                .collect();
            let slice = slice.only(|cell| cell.outcome == outcome);
            let is_told = slice.subject.kind == Kind::Label
                && truths.iter().any(|truth| are_alike(truth, &slice));
            (!is_told).then(|| range(&slice, &known))
        }
    }
}

/// Whether in every case the chances are equal, or in every case they are those of opposites.
fn are_alike(one: &Slice, other: &Slice) -> bool {
    let agree = |turned: fn(f64) -> f64| {
        one.cells
            .iter()
            .zip(&other.cells)
            .all(|(a, b)| match (a.amount, b.amount) {
                (Some(first), Some(second)) => {
                    a.run == b.run && (turned(first.value) - second.value).abs() < 1e-12
                }
                (first, second) => first == second,
            })
    };
    one.cells.len() == other.cells.len() && (agree(|chance| chance) || agree(|chance| 1.0 - chance))
}

fn text(amount: Amount) -> String {
    amount.text_to(if amount.unit == Unit::Chance { 1 } else { 2 })
}

fn commonest(slice: &Slice, mut known: Vec<Known>) -> Finding {
    known.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
    let say = |(cell, chance): &Known| {
        format!(
            "“{}” ({})",
            plain(&slice.outcomes[cell.outcome]),
            text(*chance)
        )
    };
    let others: Vec<String> = known
        .iter()
        .skip(1)
        .take(3)
        .filter(|(_, chance)| chance.value > 0.0)
        .map(say)
        .collect();
    Finding {
        headline: format!(
            "“{}” is most often {}.",
            slice.subject.title,
            say(&known[0])
        ),
        detail: if others.is_empty() {
            String::new()
        } else {
            format!("After that: {}.", listed(&others))
        },
    }
}

fn single(slice: &Slice, (cell, amount): Known) -> Finding {
    let reading =
        slice.findings.runs[cell.run].readings[slice.subject.parts[cell.part].measure].as_ref();
    let quantiles = reading
        .filter(|_| amount.unit == Unit::Number)
        .and_then(|r| r.distribution.quantiles());
    let detail = match quantiles {
        Some(middle) if middle.p05 < middle.p95 => {
            format!(
                "At least nine times in ten it is from {} to {}.",
                middle.p05, middle.p95
            )
        }
        _ => unproved(slice),
    };
    Finding {
        headline: format!(
            "{} is {}.",
            capitalised(&phrase(slice, &cell)),
            amount.text()
        ),
        detail,
    }
}

/// For a number that no trial saw vary, though nothing proves that it cannot. Otherwise nothing.
fn unproved(slice: &Slice) -> String {
    let estimates = slice.cells.iter().filter_map(|cell| slice.estimate(cell));
    let mut open = estimates
        .filter(|estimate| !estimate.is_chance && !estimate.is_fixed)
        .peekable();
    match open.peek().is_some() && open.all(|mean| mean.trials.is_some() && mean.std_dev == 0.0) {
        true => "It never varied in these trials, but it may.".to_owned(),
        false => String::new(),
    }
}

/// The outcome whose chance differs most from case to case.
fn most_moved(slice: &Slice, known: &[Known]) -> usize {
    let spans = spans(
        known
            .iter()
            .map(|(cell, amount)| (cell.outcome, amount.value)),
        slice.outcomes.len().max(1),
    );
    let spans = spans
        .into_iter()
        .enumerate()
        .filter_map(|(outcome, span)| Some((outcome, span?)));
    spans
        .rev()
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map_or(0, |(outcome, _)| outcome)
}

/// For each of `groups`, its greatest value less its least.
fn spans(values: impl Iterator<Item = (usize, f64)>, groups: usize) -> Vec<Option<f64>> {
    let mut ends: Vec<Option<(f64, f64)>> = vec![None; groups];
    for (group, value) in values {
        let (least, most) = ends[group].unwrap_or((value, value));
        ends[group] = Some((least.min(value), most.max(value)));
    }
    ends.into_iter()
        .map(|ends| ends.map(|(least, most)| most - least))
        .collect()
}

fn range(slice: &Slice, known: &[Known]) -> Finding {
    let by_value = |a: &&Known, b: &&Known| a.1.value.total_cmp(&b.1.value);
    let least = known.iter().min_by(by_value).unwrap_or(&known[0]);
    let most = known.iter().rev().max_by(by_value).unwrap_or(&known[0]);
    let (what, dims) = (capitalised(&phrase(slice, &least.0)), case_dims(slice));
    let (low, high) = (text(least.1), text(most.1));
    if low == high {
        let wherever = if known.len() < slice.cells.len() {
            "wherever it has a figure"
        } else {
            "in every case"
        };
        // Figures that only round alike, or that only the trials agreed on, are not called equal.
        let is_known = known.iter().all(|(_, amount)| amount.is_exact())
            && most.1.value - least.1.value < 1e-9;
        let detail = unproved(slice);
        let about = if (is_known && detail.is_empty()) || least.1.is_bound() {
            ""
        } else {
            "about "
        };
        return Finding {
            headline: format!("{what} is {about}{low} {wherever}."),
            detail,
        };
    }
    let headline = format!("{what} runs from {low} to {high}");
    // The extremes of many noisy figures lie further apart than two would, so this asks for twice the margin.
    // Every figure has a say, since the extremes may be the two with the fewest trials.
    let margins = (known.iter()).map(|(_, amount)| (amount.value, amount.high - amount.low));
    let floor = margins.clone().map(|(value, width)| value - width);
    let ceiling = margins.map(|(value, width)| value + width);
    if floor.fold(f64::MIN, f64::max) <= ceiling.fold(f64::MAX, f64::min) {
        let detail = "The cases differ by little more than sampling error.".to_owned();
        return Finding {
            headline: headline + ".",
            detail,
        };
    }
    let end = |(cell, amount): &Known| {
        let ties = known
            .iter()
            .filter(|(_, other)| (other.value - amount.value).abs() < 1e-12)
            .count();
        format!(
            "{}{}",
            slice.when(cell, &dims),
            if ties > 1 { " (among others)" } else { "" }
        )
    };
    let detail = format!("It is highest{}, and lowest{}.", end(most), end(least));
    let headline = match mover(slice, &dims) {
        Some(dim) => format!(
            "{headline}, and depends most on {}.",
            mid_sentence(&slice.title(dim))
        ),
        None => headline + ".",
    };
    Finding { headline, detail }
}

/// The dimension that on average moves the figure furthest while the others are held, if one stands out.
fn mover(slice: &Slice, dims: &[Dim]) -> Option<Dim> {
    let effect = |&dim: &Dim| {
        let others: Vec<Dim> = dims.iter().copied().filter(|&other| other != dim).collect();
        let groups = slice.group(&others);
        let values = slice
            .cells
            .iter()
            .zip(&groups.of)
            .filter_map(|(cell, &group)| Some((group, cell.amount?.value)));
        (
            dim,
            spans(values, groups.keys.len())
                .into_iter()
                .flatten()
                .sum::<f64>()
                / groups.keys.len() as f64,
        )
    };
    let mut effects: Vec<(Dim, f64)> = dims.iter().map(effect).collect();
    effects.sort_by(|a, b| b.1.total_cmp(&a.1));
    match effects[..] {
        [(dim, first), (_, second), ..] if first > 1.1 * second && dim != Dim::Item => Some(dim),
        _ => None,
    }
}
