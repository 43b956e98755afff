//! A decision that turns on two numbers, as a map with a colour for each option.

use super::sections::{choices, places};
use super::words;
use crate::findings::strategy::{Decision, Variable};
use crate::findings::{Findings, RunId, Value};
use crate::phrases::listed;
use crate::report::chart::{Categories, OptionMap, OptionPanel};
use crate::report::naming;
use crate::report::text::plain;

const MOST_MAPS: usize = 6;
/// Fewer rules are read at a glance.
const FEWEST_RULES: usize = 5;
const MOST_ALONG: usize = 300;
const MOST_PANELS: usize = 6;
const MOST_OPTIONS: usize = 12;

/// Each with the name of its files. Every choice gets a map for one of its runs before any gets a second.
pub(in crate::report) fn maps(findings: &Findings) -> Vec<(String, OptionMap)> {
    let choices = findings.best_play.iter().flat_map(choices);
    let drawn = choices.flat_map(|alike| {
        let maps = alike
            .into_iter()
            .filter_map(|(run, it)| map(findings, run, it));
        maps.take(MOST_MAPS).enumerate()
    });
    let mut maps: Vec<(usize, OptionMap)> = drawn.take(MOST_MAPS * MOST_MAPS).collect();
    maps.sort_by_key(|(turn, _)| *turn);
    (maps.into_iter().zip(1..=MOST_MAPS))
        .map(|((_, map), number)| (format!("strategy-{number}"), map))
        .collect()
}

fn map(findings: &Findings, run: RunId, decision: &Decision) -> Option<OptionMap> {
    let table = &decision.situations;
    let is_short = (decision.rules.as_ref()).is_some_and(|it| it.len() < FEWEST_RULES);
    let mut variables: Vec<&Variable> =
        (decision.depends_on.iter().map(|it| &table.variables[*it])).collect();
    variables.sort_by_key(|it| std::cmp::Reverse(it.values.len()));
    let (across, up, panel) = match variables[..] {
        [across, up] => (across, up, None),
        [across, up, panel] if panel.values.len() <= MOST_PANELS => (across, up, Some(panel)),
        _ => return None,
    };
    let mut options: Vec<u32> = table.rows.iter().map(|it| it.option).collect();
    options.sort_unstable();
    options.dedup();
    let is_whole = table.rows.len() == decision.count;
    if is_short || !is_whole || across.values.len() > MOST_ALONG || options.len() > MOST_OPTIONS {
        return None;
    }
    let titles = panel.map_or(vec![String::new()], |panel| {
        let title = |value| format!("{} is {}", plain(&panel.name), words::value(value));
        panel.values.iter().map(title).collect()
    });
    let mut panels: Vec<OptionPanel> = (titles.into_iter())
        .map(|title| OptionPanel {
            title,
            cells: vec![vec![None; across.values.len()]; up.values.len()],
        })
        .collect();
    for (index, row) in table.rows.iter().enumerate() {
        // A variable that is unknown in a row may be anything there.
        let ranks = |variable: &Variable| match variable.ranks[index] {
            Variable::UNKNOWN => 0..variable.values.len(),
            rank => rank as usize..rank as usize + 1,
        };
        for own in &mut panels[panel.map_or(0..1, ranks)] {
            for line in &mut own.cells[ranks(up)] {
                line[ranks(across)].fill(options.binary_search(&row.option).ok());
            }
        }
    }
    let case = places(findings, run).into_iter();
    let case: Vec<String> = (case.map(|(dim, at)| naming::clause(findings, dim, &[at]))).collect();
    let mut subtitle = words::choice(&decision.written);
    if !case.is_empty() {
        subtitle += &format!(", where {}", listed(&case));
    }
    let who = if decision.written.is_opponents {
        "The opponent's best option"
    } else {
        "The best option"
    };
    let names: Vec<String> = variables.iter().map(|it| plain(&it.name)).collect();
    Some(OptionMap {
        title: format!("{who}, by {}", listed(&names)),
        subtitle,
        footer:
            "A blank is a situation that never arises under best play, or that leaves no choice."
                .to_owned(),
        across: categories(across),
        up: categories(up),
        options: options
            .iter()
            .map(|it| words::option(decision, *it))
            .collect(),
        panels,
    })
}

fn categories(variable: &Variable) -> Categories {
    let number = |value: &Value| match value {
        Value::Number(number) => Some(f64::from(*number)),
        _ => None,
    };
    Categories {
        title: plain(&variable.name),
        names: variable.values.iter().map(words::value).collect(),
        numbers: variable.values.iter().map(number).collect(),
    }
}
