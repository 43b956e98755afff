//! `--format json` and `run.json`.

use serde_json::{Map, Value, json};

use super::summary::{self, Field};
use super::{method, strategy};
use crate::findings::{Findings, Run, Value as Given};

/// Raised only if a key of `run.json` goes or changes its meaning.
const FORMAT: u32 = 1;

/// One array that holds the rows of each scenario's `summary.csv`.
pub(crate) fn json(all: &[&Findings]) -> String {
    let rows = all
        .iter()
        .flat_map(|findings| findings.runs.iter().flat_map(|run| rows(findings, run)));
    array(rows)
}

/// With one object to a line.
pub(super) fn array(rows: impl Iterator<Item = Value>) -> String {
    let lines: Vec<String> = rows.map(|row| format!("\n  {row}")).collect();
    without_controls(&format!("[{}\n]\n", lines.join(",")))
}

/// Each axis's value in a run.
pub(super) fn case(findings: &Findings, run: &Run) -> Map<String, Value> {
    let values = findings.values(run.case).map(|(axis, at)| {
        let value = match at.value {
            Given::Number(number) => json!(number),
            Given::Truth(truth) => json!(truth),
            _ => json!(at.id),
        };
        (axis.name.clone(), value)
    });
    values.collect()
}

fn rows<'a>(findings: &'a Findings, run: &'a Run) -> impl Iterator<Item = Value> {
    let case = case(findings, run);
    summary::rows(findings, run).map(move |fields| {
        let mut row = json!({ "scenario": findings.name, "variant": findings.variants[run.variant].name, "case": case });
        for (column, field) in summary::COLUMNS.into_iter().zip(fields) {
            row[column] = match field {
                Field::Empty => Value::Null,
                Field::Text(text) => json!(text),
                Field::Real(value) => json!(value),
                Field::Whole(value) => json!(value),
            };
        }
        if let Some(play) = &findings.best_play
            && row["measure"] == findings.measures[play.measure].name
            && let Some(strategy) = strategy::of_run(findings, play, findings.run_id(run.variant, run.case))
        {
            row["strategy"] = strategy;
        }
        row
    })
}

/// What was run and which `files` it wrote.
pub(super) fn manifest(findings: &Findings, files: &[String]) -> String {
    let config = findings.config;
    let mut manifest = json!({
        "tool": "oddsmith",
        "format": FORMAT,
        "version": env!("CARGO_PKG_VERSION"),
        "scenario": findings.name,
        "seed": config.seed,
        "options": {
            "engine": config.engine.name(),
            "trials": config.trials,
            "precision": config.precision,
            "confidence": config.confidence,
        },
        "command": findings.command.words(),
        "used_tables": findings.runs.iter().any(|run| run.used_tables),
        "tail_left": method::tail_left(findings),
        "inputs": findings.rules.inputs,
        "files": files,
    });
    if let Some(play) = &findings.best_play {
        manifest["goal"] = strategy::goal(findings, play);
    }
    without_controls(&format!("{manifest:#}\n"))
}

/// JSON allows some characters that a terminal acts on. They can only be in strings, so they can be escaped.
fn without_controls(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for c in json.chars() {
        if c != '\n' && super::text::is_control(c) {
            safe.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            safe.push(c);
        }
    }
    safe
}
