//! `balance.csv`, the same rows as JSON, and the report's folder.

use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::{Map, json};

use super::{charts, page};
use crate::analysis::{Standing, without_dust};
use crate::cancel::CancelToken;
use crate::diagnostic::Result;
use crate::findings::{Balance, Design, Value};
use crate::report::amount::in_full;
use crate::report::chart;
use crate::report::csv::{in_memory, summary, writer};
use crate::report::folder::{Destination, Writer};
use crate::report::json::array;
use crate::report::text::defused;
use crate::report::write::finish;

const COLUMNS: [&str; 4] = ["rank", "meets", "miss", "change"];

fn meets(design: &Design) -> &'static str {
    match design.standing {
        Standing::Met => "true",
        Standing::TooClose => "unsure",
        Standing::Missed => "false",
    }
}

fn miss(design: &Design) -> f64 {
    match design.miss {
        0.0 => 0.0,
        miss => without_dust(miss, miss),
    }
}

pub(crate) fn csv(balance: &Balance) -> String {
    in_memory(|to| write_csv(balance, to))
}

fn write_csv(balance: &Balance, to: &mut dyn Write) -> io::Result<()> {
    let keys = || balance.knobs.iter().map(|knob| &knob.axis.name);
    let header = |key: &String| {
        let mut header = key.clone();
        let is_taken = |name: &String| {
            COLUMNS.contains(&name.as_str()) || (name != key && keys().any(|other| other == name))
        };
        while is_taken(&header) {
            header.insert_str(0, "param_");
        }
        defused(&header)
    };
    let record = |rank: String, knobs: Vec<String>, rest: [String; 3]| {
        [vec![rank], knobs, rest.to_vec()].concat()
    };
    let [rank, rest @ ..] = COLUMNS.map(str::to_owned);
    let rows = balance.designs.iter().zip(1_usize..).map(|(design, rank)| {
        let each = balance.knobs.iter().zip(&design.places);
        let values = each.map(|(knob, place)| defused(&knob.axis.values[*place].id));
        let rest = [
            meets(design).to_owned(),
            in_full(miss(design)),
            design.change.to_string(),
        ];
        record(rank.to_string(), values.collect(), rest)
    });
    let mut writer = writer(&balance.today, to)?;
    writer.write_record(record(rank, keys().map(header).collect(), rest))?;
    for row in rows {
        writer.write_record(row)?;
    }
    writer.flush()
}

pub(crate) fn json(balance: &Balance) -> String {
    let row = |(design, rank): (&Design, usize)| {
        let each = balance.knobs.iter().zip(&design.places);
        let values = each.map(|(knob, place)| {
            let at = &knob.axis.values[*place];
            let value = match &at.value {
                Value::Number(number) => json!(number),
                Value::Truth(truth) => json!(truth),
                _ => json!(at.id),
            };
            (knob.axis.name.clone(), value)
        });
        json!({
            "scenario": balance.today.name,
            "rank": rank,
            "design": values.collect::<Map<_, _>>(),
            "meets": meets(design),
            "miss": miss(design),
            "change": design.change,
        })
    };
    array(balance.designs.iter().zip(1..).map(row))
}

/// Writes the report to the scenario's usual folder, and returns the path of its page.
pub(crate) fn write<'a>(
    balance: &Balance,
    out: impl Into<Destination<'a>>,
    cancel: &CancelToken,
) -> Result<PathBuf> {
    let charts = chart::painted(charts::plots(balance), cancel)?;
    let mut draft = Writer::begin(out, &balance.today.name)?;
    draft.add("balance.csv", |file| write_csv(balance, file))?;
    draft.add("summary.csv", |file| summary(&balance.today, file))?;
    let page = page::page(balance, &charts);
    finish(draft, &balance.today, &charts, &page, cancel)
}
