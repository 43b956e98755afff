//! Random and damaged inputs, on which the readers and the compiler must answer or refuse, and never panic.
//!
//! The runs are short and seeded. For a long one, on fresh inputs:
//! `PROPTEST_CASES=1000000 PROPTEST_RNG_SEED=7 cargo test --lib fuzz`.

mod anydice;
mod damage;
mod documents;
mod programs;

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use tempfile::TempDir;

use crate::cancel::CancelToken;
use crate::compile::{Mode, compile, holds};
use crate::diagnostic::{Result, Source};
use crate::findings::Command;
use crate::language::describe_dice;
use crate::report;
use crate::scenario::{Found, Overrides, Scenario, from_script};
use crate::study::workers::on_pool;
use crate::study::{Study, Thoroughness};
use damage::{damaged, damaged_bytes};

/// Tries `test` on a stack as deep as the product's, and says how many inputs it accepted.
fn fuzz<S: Strategy>(inputs: fn() -> S, test: impl Fn(S::Value) -> Result<()> + Send) {
    let run = move || {
        let mut config = Config {
            failure_persistence: None,
            ..Config::default()
        };
        if std::env::var_os("PROPTEST_CASES").is_none() {
            config.cases = 1500;
        }
        if config.rng_seed == RngSeed::Random {
            config.rng_seed = RngSeed::Fixed(1);
        }
        let (tried, accepted) = (config.cases, std::cell::Cell::new(0));
        let outcome = TestRunner::new(config).run(&inputs(), |input| {
            let Err(error) = test(input) else {
                accepted.set(accepted.get() + 1);
                return Ok(());
            };
            let message = error.render(false);
            prop_assert!(
                !message.contains(|letter: char| letter.is_control() && letter != '\n'),
                "{message}"
            );
            for span in error
                .place
                .iter()
                .chain(error.related.iter().map(|(span, _)| span))
            {
                prop_assert!(
                    span.source
                        .text
                        .get(span.start as usize..span.end as usize)
                        .is_some(),
                    "{message}"
                );
            }
            Ok(())
        });
        outcome.unwrap_or_else(|failure| panic!("{failure}"));
        println!("{} of {tried} inputs were accepted", accepted.get());
        assert!(
            accepted.get() > tried / 50,
            "too few inputs get past the readers to test what follows"
        );
    };
    on_pool(Some(1), run).unwrap();
}

/// A small scenario is also prepared whole, which takes it through every check that gives a warning.
fn compile_some(scenario: Scenario) -> Result<()> {
    const MOST_PREPARED: usize = 24;
    let last = scenario.case(scenario.variants.len() - 1, scenario.points() - 1);
    if let Some(condition) = &scenario.condition {
        holds(&last, condition, &[])?;
    }
    crate::compile::narrate(&scenario.case(0, 0), None, crate::compile::Narration::Calls)?;
    compile(&last, Mode::Optimised)?;
    if scenario.points() * scenario.variants.len() <= MOST_PREPARED {
        let complaints = Study::prepare(
            Arc::new(scenario),
            Thoroughness::EveryError,
            &Default::default(),
        )
        .map_or_else(|errors| errors, |study| study.warnings);
        complaints
            .iter()
            .for_each(|complaint| drop(complaint.render(false)));
    }
    Ok(())
}

fn load_and_compile(folder: &TempDir, overrides: &Overrides) -> Result<()> {
    compile_some(
        Found {
            name: "fuzz".to_owned(),
            path: Some(folder.path().join("fuzz.toml")),
        }
        .load(overrides)?,
    )
}

fn folder_of_samples() -> TempDir {
    let folder = TempDir::new().unwrap();
    let files = [
        ("fuzz.toml", documents::SCENARIO),
        ("party.csv", documents::ROSTER),
        ("house.rules", documents::RULES),
    ];
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    load_and_compile(&folder, &Overrides::default())
        .unwrap_or_else(|error| panic!("{}", error.render(false)));
    folder
}

#[test]
fn no_script_causes_a_panic() {
    let scripts =
        || prop_oneof![3 => programs::script(), 1 => damaged(programs::script(), programs::PIECES)];
    fuzz(scripts, |script| {
        describe_dice(&script);
        compile_some(from_script(
            &crate::scenario::Files::disk(),
            &script,
            None,
            &Overrides::default(),
        )?)
    });
}

#[test]
fn no_scenario_or_flag_causes_a_panic() {
    let folder = folder_of_samples();
    let inputs = || {
        (
            damaged_bytes(damaged(documents::scenario(), documents::TOML_PIECES)),
            documents::flags(),
        )
    };
    fuzz(inputs, |(toml, overrides)| {
        std::fs::write(folder.path().join("fuzz.toml"), toml).unwrap();
        load_and_compile(&folder, &overrides)
    });
}

#[test]
fn no_roster_causes_a_panic() {
    let folder = folder_of_samples();
    fuzz(
        || damaged_bytes(damaged(documents::roster(), documents::CSV_PIECES)),
        |csv| {
            std::fs::write(folder.path().join("party.csv"), csv).unwrap();
            load_and_compile(&folder, &Overrides::default())
        },
    );
}

#[test]
fn anydice_programs_are_answered_or_refused() {
    fuzz(
        || {
            let begun = anydice::jumble().prop_map(|rest| format!("output {rest}"));
            let program = damaged(anydice::program(), anydice::PIECES);
            prop_oneof![4 => program, 1 => anydice::jumble(), 1 => begun]
        },
        |text| {
            crate::anydice::recognised(&text);
            let answer = crate::anydice::run(&Source::new("program", text), &CancelToken::new())?;
            for output in answer.outputs.iter().filter(|it| !it.chances.is_empty()) {
                let total: f64 = output.chances.iter().map(|it| it.1).sum();
                assert!((total - 1.0).abs() < 1e-9, "{output:?}");
                assert!(output.chances.is_sorted_by(|a, b| a.0 < b.0), "{output:?}");
            }
            let tables = report::outputs::tables(&answer.findings(Command::default())?, 100);
            assert!(!tables.contains("NaN"), "{tables}");
            Ok(())
        },
    );
}
