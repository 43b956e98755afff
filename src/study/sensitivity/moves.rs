//! The values that each input moves to.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::compile::{self, InputRead};
use crate::diagnostic::{Diagnostic, Result};
use crate::findings::RunId;
use crate::findings::sensitivity::Move;
use crate::language::{RollText, label_key};
use crate::phrases::grouped;
use crate::rational::Rational;
use crate::scenario::Scenario;
use crate::scenario::case::Input;
use crate::study::selection::Grid;
use crate::study::{setup, workers};

/// Over all cases and variants. `docs/sensitivity.md` states it.
const MOST_MOVES: usize = 50_000;

pub(super) struct Planned {
    pub shown: Move,
    pub key: Vec<String>,
    pub is_setting: bool,
    pub to: Input,
    /// For a step from an empty cell: what that cell must count as, or this would be no single step.
    pub supposes: Option<Input>,
}

/// Every move of every run, and the keys of the inputs that have none.
pub(super) fn all(grid: &Grid) -> Result<(Vec<Planned>, Vec<String>)> {
    let count = AtomicUsize::new(0);
    let each = workers::in_order(grid.runs(), |run, _| {
        grid.cancel.check()?;
        let read =
            compile::inputs_read(&grid.case(run)).map_err(|error| grid.locate(error, run))?;
        let (mut planned, mut unmoved) = (Vec::new(), Vec::new());
        for input in read
            .iter()
            .filter(|it| !is_an_axis(&grid.scenario, &it.key))
        {
            let own = of_input(input, run);
            if count.fetch_add(own.len(), Relaxed) + own.len() > MOST_MOVES {
                return Err(too_many(&grid.scenario, MOST_MOVES, "changes to try"));
            }
            if own.is_empty() && !input.is_empty {
                unmoved.push(input.key.join("."));
            }
            planned.extend(own);
        }
        Ok((planned, unmoved))
    })?;
    let (planned, unmoved): (Vec<_>, Vec<_>) = each.into_iter().unzip();
    let mut unmoved: Vec<String> = unmoved.concat();
    unmoved.sort();
    unmoved.dedup();
    Ok((planned.into_iter().flatten().collect(), unmoved))
}

pub(super) fn too_many(scenario: &Scenario, limit: usize, what: &str) -> Diagnostic {
    let error = Diagnostic::error(format!(
        "this passes the limit of {} {what}",
        grouped(limit)
    ));
    let longest = scenario.axes.iter().max_by_key(|axis| axis.values.len());
    match longest.filter(|axis| axis.values.len() > 1) {
        Some(axis) => error.at(&axis.span).help(format!(
            "every input is moved in every case, so fix an axis, as in `--set \"{}={}\"`",
            axis.name, axis.values[0].shown
        )),
        None => error.help("give it a roster with only the rows that matter"),
    }
}

/// An axis itself, or an item of a list that is one. The cells of a swept row do move.
pub(in crate::study) fn is_an_axis(scenario: &Scenario, key: &[String]) -> bool {
    scenario.axes.iter().any(|axis| {
        let own = &axis.values[0].assignment.key;
        key.len() >= own.len()
            && own
                .iter()
                .zip(key)
                .all(|(a, b)| a == b || (own.len() > 1 && label_key(a) == label_key(b)))
            && key[own.len()..]
                .iter()
                .all(|step| step.parse::<usize>().is_ok())
    })
}

fn of_input(input: &InputRead, run: usize) -> Vec<Planned> {
    let mut stepped = match &input.value {
        Some(value) if !input.has_only_choices => steps(value),
        _ => Vec::new(),
    };
    // An empty cell has nothing to take away from.
    if input.is_empty && input.value.as_ref().is_some_and(is_zero) && stepped.len() == 2 {
        stepped.remove(0);
    }
    let mut values: Vec<(Input, bool)> = Vec::new();
    let choices = input.choices.iter().map(|choice| (choice.clone(), false));
    for (to, is_a_step) in stepped.into_iter().map(|to| (to, true)).chain(choices) {
        let mut known = input
            .value
            .iter()
            .chain(values.iter().map(|(value, _)| value));
        if !known.any(|value| is_alike(value, &to)) {
            values.push((to, is_a_step));
        }
    }
    let plan = |(to, is_a_step): (Input, bool)| Planned {
        shown: Move {
            run: RunId::new(run),
            input: input.key.join("."),
            from: input.value.as_ref().map(setup::value),
            to: setup::value(&to),
            is_a_step: is_a_step && !matches!(to, Input::Truth(_)),
            trials: None,
        },
        key: input.key.clone(),
        is_setting: input.setting.is_some(),
        supposes: input.value.clone().filter(|_| input.is_empty),
        to,
    };
    values.into_iter().map(plan).collect()
}

fn number(value: &Input) -> Option<Rational> {
    match value {
        Input::Number(whole) => Some((*whole).into()),
        Input::Fraction(number, _) => Some(*number),
        _ => None,
    }
}

fn is_zero(value: &Input) -> bool {
    number(value).is_some_and(|number| number.numerator() == 0)
}

fn is_alike(a: &Input, b: &Input) -> bool {
    match (a, b) {
        (Input::Label(a), Input::Label(b)) => label_key(a) == label_key(b),
        _ => a == b || number(a).is_some_and(|a| number(b) == Some(a)),
    }
}

/// Down and then up.
fn steps(value: &Input) -> Vec<Input> {
    match value {
        Input::Number(whole) => {
            let both = [whole.checked_sub(1), whole.checked_add(1)];
            both.into_iter().flatten().map(Input::Number).collect()
        }
        Input::Truth(truth) => vec![Input::Truth(!truth)],
        Input::Fraction(number, _) => fraction_steps(*number),
        Input::Label(text) => match Rational::parse_share(text) {
            Some(number) => fraction_steps(number),
            None => dice_steps(text),
        },
        _ => Vec::new(),
    }
}

/// By the largest of 1, 0.5, 0.1, 0.05 and so on that is at most a third of it: 1.5 by 0.5, and 0.25 by 0.05.
/// One that is no decimal, such as 1/3, moves by a third of itself, and 0 by 0.1.
fn fraction_steps(number: Rational) -> Vec<Input> {
    let (above, below) = (number.numerator(), number.denominator());
    let parts = (0..7).flat_map(|power| [1, 2].map(|half| half * 10_i64.pow(power)));
    let mut fitting = parts.filter(|part| above.abs() * part >= 3 * below);
    let moved = |sign: i64, part: Option<i64>| match part {
        Some(part) => Rational::new(above * part + sign * below, below * part),
        None => Rational::new(3 * above + sign * above.abs(), 3 * below),
    };
    let part = match above {
        0 => Some(10),
        _ => fitting.next().filter(|_| 1_000_000 % below == 0),
    };
    let both = [-1, 1].into_iter().map(|sign| moved(sign, part));
    both.filter(|to| to.parts().is_some())
        .map(|to| Input::Fraction(to, None))
        .collect()
}

/// `2d6+1` to `2d6` and `2d6+2`.
fn dice_steps(text: &str) -> Vec<Input> {
    let Ok(roll) = RollText::parse(text) else {
        return Vec::new();
    };
    let (dice, bonus) = roll.dice_and_bonus();
    if !dice.contains(['d', 'D']) {
        return Vec::new();
    }
    let with = |step: i64| match i64::from(bonus) + step {
        0 => Input::Label(dice.as_str().into()),
        bonus => Input::Label(format!("{dice}{bonus:+}").into()),
    };
    vec![with(-1), with(1)]
}
