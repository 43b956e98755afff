//! Strategies for programs to read: every situation in `strategy.csv`, and the rules in JSON.

use std::io::{self, Write};

use rustc_hash::FxHashSet;
use serde_json::{Map, Value as Json, json};

use super::words;
use crate::findings::strategy::{BestPlay, Condition, Decision, Rule, Ties, Variable};
use crate::findings::{Findings, RunId, Value};
use crate::report::csv;
use crate::report::text::defused;

const COLUMNS: [&str; 10] = [
    "file",
    "line",
    "column",
    "choice",
    "chooser",
    "option",
    "times_a_trial",
    "next_best",
    "cost",
    "tied_with",
];

fn chooser(decision: &Decision) -> &'static str {
    match decision.written.is_opponents {
        true => "opponent",
        false => "player",
    }
}

/// After the fixed columns comes one for each variable of any choice.
pub(in crate::report) fn situations(
    findings: &Findings,
    play: &BestPlay,
    to: &mut dyn Write,
) -> io::Result<()> {
    let decisions = play.strategies.iter().flat_map(|it| &it.decisions);
    let mut seen = FxHashSet::default();
    let names: Vec<&str> = (decisions.flat_map(|it| &it.situations.variables))
        .map(|it| it.name.as_str())
        .filter(|name| seen.insert(*name))
        .collect();
    let headers: Vec<String> = names
        .iter()
        .map(|name| defused(&format!("when_{name}")))
        .collect();
    let columns: Vec<&str> = COLUMNS
        .into_iter()
        .chain(headers.iter().map(String::as_str))
        .collect();
    let mut writer = csv::begin(findings, &columns, to)?;
    for strategy in &play.strategies {
        let case = csv::case_cells(findings, &findings.runs[strategy.run]);
        for decision in &strategy.decisions {
            let (written, table) = (&decision.written, &decision.situations);
            let choice = [
                defused(&written.file),
                written.line.to_string(),
                written.column.to_string(),
                defused(&written.text),
                chooser(decision).to_owned(),
            ];
            let options = cells(&table.options);
            let variables: Vec<_> = (names.iter())
                .map(|name| table.variables.iter().find(|it| it.name == *name))
                .map(|found| found.map(|it| (&it.ranks, cells(&it.values))))
                .collect();
            for index in in_order(decision) {
                let row = &table.rows[index];
                let tied: Vec<&str> = table.tied(index).map(|it| &*options[it as usize]).collect();
                let figures = [
                    &options[row.option as usize],
                    &csv::number(Some(row.visits)),
                    &options[row.next_best as usize],
                    &csv::number(Some(row.cost)),
                    &defused(&tied.join("; ")),
                ];
                let values = variables.iter().map(|found| {
                    let text = found
                        .as_ref()
                        .and_then(|(ranks, texts)| texts.get(ranks[index] as usize));
                    text.map_or("", String::as_str)
                });
                let fixed = case.iter().chain(&choice).chain(figures);
                writer.write_record(fixed.map(String::as_str).chain(values))?;
            }
        }
    }
    writer.flush()
}

/// By the variables that matter, and then by the rest.
fn in_order(decision: &Decision) -> Vec<usize> {
    let variables = &decision.situations.variables;
    let ranks = |row: usize| {
        let leading = decision.depends_on.iter().map(|it| &variables[*it]);
        leading.chain(variables).map(move |it| it.ranks[row])
    };
    let mut rows = Vec::from_iter(0..decision.situations.rows.len());
    rows.sort_by(|a, b| ranks(*a).cmp(ranks(*b)));
    rows
}

/// A spreadsheet would take `1/3` for a date.
fn cells(values: &[Value]) -> Vec<String> {
    let cell = |value: &Value| match value {
        Value::Number(number) => csv::number(Some((*number).into())),
        other => defused(&words::value(other)),
    };
    values.iter().map(cell).collect()
}

pub(in crate::report) fn goal(findings: &Findings, play: &BestPlay) -> Json {
    json!({ play.direction.name(): findings.measures[play.measure].name })
}

/// `None` for a run that does not choose.
pub(in crate::report) fn of_run(findings: &Findings, play: &BestPlay, run: RunId) -> Option<Json> {
    let position = play
        .strategies
        .binary_search_by_key(&run, |it| it.run)
        .ok()?;
    let strategy = &play.strategies[position];
    Some(json!({
        "goal": goal(findings, play),
        "value": strategy.value,
        "choices": strategy.decisions.iter().map(decision).collect::<Vec<_>>(),
    }))
}

fn decision(decision: &Decision) -> Json {
    let names = decision.depends_on.iter();
    let rules = |rules: &Option<Vec<Rule>>| {
        (rules.as_ref()).map(|all| all.iter().map(|it| rule(decision, it)).collect::<Vec<_>>())
    };
    json!({
        "file": decision.written.file,
        "line": decision.written.line,
        "column": decision.written.column,
        "choice": decision.written.text,
        "chooser": chooser(decision),
        "depends_on": names.map(|it| &decision.situations.variables[*it].name).collect::<Vec<_>>(),
        "situations": decision.count,
        "rules": rules(&decision.rules),
        "rules_of_thumb": rules(&decision.rules_of_thumb),
    })
}

fn rule(decision: &Decision, rule: &Rule) -> Json {
    let table = &decision.situations;
    let option = |it: u32| value(&table.options[it as usize]);
    let variables = decision.depends_on.iter().map(|it| &table.variables[*it]);
    let when: Map<String, Json> = (variables.zip(&rule.conditions))
        .filter(|(_, own)| !own.is_any())
        .map(|(variable, own)| (variable.name.clone(), condition(variable, *own)))
        .collect();
    json!({
        "text": words::instruction(decision, rule),
        "when": when,
        "option": option(rule.option),
        "times_a_trial": rule.visits,
        "right": rule.right,
        "next_best": rule.next_best.map(option),
        "cost": rule.cost,
        "has_ties": rule.ties != Ties::Never,
    })
}

fn condition(variable: &Variable, condition: Condition) -> Json {
    match &variable.values[condition.low as usize..=condition.high as usize] {
        all @ [Value::Number(_), ..] => {
            let end = |side: usize, at: usize| (!condition.is_open[side]).then(|| value(&all[at]));
            json!({ "at_least": end(0, 0), "at_most": end(1, all.len() - 1) })
        }
        all => json!({ "one_of": all.iter().map(value).collect::<Vec<_>>() }),
    }
}

fn value(value: &Value) -> Json {
    match value {
        Value::Number(number) => json!(number),
        Value::Truth(truth) => json!(truth),
        other => json!(words::value(other)),
    }
}
