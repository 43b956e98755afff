//! The outputs of an AnyDice program, for the terminal and for programs.

use serde_json::{Map, Value, json};

use super::json::array;
use super::subject::Subject;
use super::{histogram, table, terminal};
use crate::anydice::Answer;
use crate::findings::{Findings, Measure};

/// Each output's table with its bars, and then their averages together.
pub(crate) fn tables(findings: &Findings, width: usize) -> String {
    let (room, measure) = (terminal::room(width), &findings.measures.raw[0]);
    let each = findings.runs.iter().zip(&findings.axes[0].values);
    let each = each.map(|(run, output)| match &run.readings.raw[0] {
        Some(reading) if !reading.estimates.is_empty() => {
            let named = Measure {
                name: output.shown.clone(),
                ..measure.clone()
            };
            histogram::drawn(findings, &named, reading, room)
        }
        _ => terminal::paragraph(&format!("{}: no results", output.shown), "", room),
    });
    let mut text = each.collect::<Vec<_>>().join("\n");
    if findings.runs.len() > 1 {
        text += &terminal::table_text(
            &table::estimates(findings, &Subject::all(findings), room),
            room,
        );
    }
    text
}

/// Names are just as the program gave them.
pub(crate) fn json(answer: &Answer) -> String {
    array(answer.outputs.iter().map(|output| {
        let chances = output.chances.iter();
        let distribution: Map<String, Value> = chances
            .map(|(value, chance)| (value.to_string(), (*chance).into()))
            .collect();
        json!({ "name": output.name, "distribution": distribution })
    }))
}
