//! Questions whose answers were worked out elsewhere (`tests/answers/`), asked of every engine.

use std::collections::BTreeMap;

use toml::{Table, Value};

use crate::support::{Row, number, oddsmith};

const TRIALS: &str = "50000";
const STANDARD_ERRORS: f64 = 5.0;

struct Case {
    name: Option<String>,
    script: String,
    given: Option<String>,
    set: Vec<String>,
    /// The flag that aims best play at the result.
    goal: Option<&'static str>,
    /// By `measure`, or by `measure:label`.
    expect: BTreeMap<String, f64>,
    /// How the message starts, where there must be an error.
    refuse: Option<String>,
    /// The exact engine may refuse it.
    large: bool,
    /// A further allowance, for a rounded figure.
    within: f64,
}

impl Case {
    fn read(case: &Value) -> Self {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let figure = |value: &Value| {
            value
                .as_float()
                .unwrap_or_else(|| value.as_integer().unwrap() as f64)
        };
        let expected = case
            .get("expect")
            .into_iter()
            .flat_map(|table| table.as_table().unwrap());
        Self {
            name: case.get("name").map(text),
            script: text(&case["script"]),
            given: case.get("given").map(text),
            set: case
                .get("set")
                .into_iter()
                .flat_map(|list| list.as_array().unwrap())
                .map(text)
                .collect(),
            goal: case.get("goal").map(|goal| match goal.as_str() {
                Some("lowest") => "--minimise",
                _ => "--maximise",
            }),
            expect: expected
                .map(|(name, value)| (name.clone(), figure(value)))
                .collect(),
            refuse: case.get("refuse").map(text),
            large: case.get("large").is_some(),
            within: case.get("within").map_or(0.0, figure),
        }
    }

    fn ask(&self, engine: &str) -> Result<(), String> {
        let mut arguments = vec![
            "odds", "--format", "csv", "--engine", engine, "--trials", TRIALS,
        ];
        arguments.extend(self.given.iter().flat_map(|given| ["--given", given]));
        arguments.extend(self.goal.iter().flat_map(|flag| [*flag, "result"]));
        arguments.extend(self.set.iter().flat_map(|setting| ["--set", setting]));
        let done = oddsmith(&[&arguments[..], &["--", &self.script]].concat());
        let says = |message: &str| done.stderr.contains(&format!("error: {message}"));
        let too_large = done.stderr.contains("too large to solve exactly");
        match done.status {
            Some(2) if self.refuse.as_deref().is_some_and(says) => return Ok(()),
            Some(2) if self.large && engine == "exact" && too_large => return Ok(()),
            Some(0) if self.refuse.is_none() => {}
            status => return Err(format!("exit status {status:?}\n{}", done.stderr)),
        }
        let rows = done.rows();
        if let Some(row) = rows.iter().find(|row| row["engine"] != engine) {
            return Err(format!("answered by {}", row["engine"]));
        }
        self.expect.iter().try_for_each(|(name, &expected)| {
            let (measure, outcome) = name.split_once(':').unwrap_or((name, ""));
            match rows
                .iter()
                .find(|row| row["measure"] == measure && row["outcome"] == outcome)
            {
                // A label that is out of reach may have no row.
                None if !outcome.is_empty() && expected == 0.0 => Ok(()),
                None => Err(format!("no row for {name}")),
                Some(row)
                    if (number(row, "estimate") - expected).abs()
                        <= allowance(row, expected) + self.within =>
                {
                    Ok(())
                }
                Some(row) => Err(format!(
                    "{name} is {}, and should be {expected}",
                    row["estimate"]
                )),
            }
        })
    }
}

fn allowance(row: &Row, expected: f64) -> f64 {
    if row["trials"].is_empty() {
        return 2e-9 * expected.abs().max(1.0);
    }
    // A rare event may not have come up at all, and so shows no spread of its own.
    let spread = number(row, "std_dev").max((expected * (1.0 - expected)).max(0.0).sqrt());
    let trials = number(row, "trials");
    STANDARD_ERRORS * spread / trials.sqrt() + if spread > 0.0 { 2.0 / trials } else { 1e-9 }
}

fn ask_all(text: &str) {
    let file: Table = text.parse().unwrap();
    let cases: Vec<_> = file["case"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|case| case.get("slow").is_none())
        .map(Case::read)
        .collect();
    let questions: Vec<_> = cases
        .iter()
        .flat_map(|case| ["simulate", "every-die", "exact"].map(|engine| (case, engine)))
        .collect();
    let faults: Vec<_> = (questions.iter())
        .filter_map(|(case, engine)| {
            let fault = case.ask(engine).err()?;
            Some(format!(
                "{} ({engine}): {fault}",
                case.name.as_ref().unwrap_or(&case.script)
            ))
        })
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_language_means_what_it_should() {
    ask_all(include_str!("../answers/language.toml"));
}

#[test]
fn bad_scripts_are_refused() {
    ask_all(include_str!("../answers/refusals.toml"));
}

#[test]
fn everyday_questions_get_the_right_answers() {
    ask_all(include_str!("../answers/questions.toml"));
}

#[test]
fn the_benchmark_workloads_get_the_right_answers() {
    ask_all(include_str!("../answers/workloads.toml"));
}

#[test]
fn the_headline_questions_get_the_right_answers() {
    ask_all(include_str!("../answers/headline.toml"));
}

#[test]
fn the_game_library_gets_the_right_answers() {
    ask_all(include_str!("../answers/games.toml"));
}

#[test]
fn published_tables_are_reproduced() {
    ask_all(include_str!("../answers/published.toml"));
}

#[test]
fn fractions_are_exact() {
    ask_all(include_str!("../answers/fractions.toml"));
}

#[test]
fn best_play_gets_the_right_answers() {
    ask_all(include_str!("../answers/best-play.toml"));
}

#[test]
fn pools_decks_and_chains_get_the_right_answers() {
    ask_all(include_str!("../answers/pools.toml"));
}
