//! Random scripts, on which the brute force and every engine must agree, faults included.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::brute::every_run;
use super::expressions::Exit;
use super::statements::Script;
use super::{pool_scripts, simulate, try_compile, weights, worst_gap};
use crate::cancel::CancelToken;
use crate::compile::Mode;
use crate::engine::exact::{Budget, Way, forcing, solve};
use crate::engine::tables::tabulate;
use crate::engine::{Stop, Tally};
use crate::program::{Fault, Program};

const TRIALS: u64 = 3_000;

/// What the brute force found.
#[derive(Default)]
struct Truth {
    measures: Vec<Vec<(i32, f64)>>,
    /// The names of the faults, and their chance.
    faults: (String, f64),
    unfollowed: f64,
}

impl Truth {
    fn of(script: &Script) -> Option<Self> {
        let mut truth = Self {
            measures: vec![Vec::new(); 7],
            ..Self::default()
        };
        for (outcome, chance) in every_run(1e-7, 30_000, |throws| script.run(throws))? {
            match outcome {
                Ok(values) if values[0] == 0 => {}
                Ok(values) => truth
                    .measures
                    .iter_mut()
                    .zip(&values[1..])
                    .for_each(|(it, value)| it.push((*value, chance))),
                Err(Exit::Fault(name)) => {
                    truth.faults = (add_name(truth.faults.0, name), truth.faults.1 + chance)
                }
                Err(_) => truth.unfollowed += chance,
            }
        }
        Some(truth)
    }

    fn allows_fault(&self, program: &Program, fault: Fault) -> bool {
        let Fault::Failed { site, .. } = fault else {
            return false;
        };
        let kind = format!("{:?}", program.sites[site.0 as usize].kind);
        let name: String = kind.chars().take_while(char::is_ascii_alphabetic).collect();
        // With several faults in one trial, an optimised program may meet another first.
        self.faults.0.contains(&name)
            || self.unfollowed > 0.0
            || self.faults.1 > 0.0 && self.is_often_faulty()
    }

    fn is_often_faulty(&self) -> bool {
        self.faults.1 * TRIALS as f64 > 30.0
    }

    /// `trials` is `None` for an exact answer.
    fn check(
        &self,
        engine: &str,
        program: &Program,
        answer: Result<Vec<Tally>, Stop>,
        trials: Option<u64>,
    ) -> Result<(), String> {
        let tallies = match answer {
            Ok(_) if self.faults.1 > 0.0 && (trials.is_none() || self.is_often_faulty()) => {
                return Err(format!("{engine} missed {}", self.faults.0));
            }
            Ok(tallies) => tallies,
            Err(Stop::Fault(fault)) if self.allows_fault(program, fault) => return Ok(()),
            // The brute force stops at a tail or a fault, and beyond either there may be far more.
            Err(Stop::TooLarge) if self.unfollowed + self.faults.1 > 0.0 => return Ok(()),
            Err(Stop::Fault(fault)) => {
                return Err(format!("{engine} says: {}", program.explain(fault).message));
            }
            Err(stop) => return Err(format!("{engine} stopped: {stop:?}")),
        };
        let excess = |chance: f64, weight: f64| match trials.map(|trials| trials as f64) {
            None => (chance - weight).max(weight - chance - self.unfollowed) - 1e-11,
            Some(_) if chance + self.unfollowed == 0.0 => weight,
            Some(trials) => {
                let most = trials * (chance + self.unfollowed);
                (trials * chance - weight).max(weight - most) - 6.0 * most.sqrt() - 6.0
            }
        };
        for (index, (truth, tally)) in self.measures.iter().zip(&tallies).enumerate() {
            if worst_gap(truth, &weights(tally), excess) > 0.0 {
                return Err(format!(
                    "{engine} is wrong about item {}: {tally:?}",
                    index + 1
                ));
            }
        }
        Ok(())
    }
}

fn add_name(names: String, name: &str) -> String {
    if names.contains(name) {
        names
    } else {
        names + name + " "
    }
}

/// How many scripts were compared, how many of those can fault and how many had tables, and how often each way to
/// solve a pool was taken.
#[derive(Default)]
struct Coverage([Cell<u32>; 3], [Cell<u32>; Way::ALL.len()]);

fn compare(script: &Script, coverage: &Coverage) -> Result<(), String> {
    let Some(truth) = Truth::of(script) else {
        return Ok(());
    };
    for mode in [Mode::Plain, Mode::Optimised] {
        let program = match try_compile(&script.text, script.given, mode) {
            Ok(program) => program,
            Err(_) if truth.faults.1 > 0.0 => return Ok(()),
            Err(error) => return Err(format!("{mode:?} does not compile: {}", error.message)),
        };
        let name = |engine: &str| format!("{engine} ({mode:?})");
        truth.check(
            &name("exact"),
            &program,
            solve(&program, Budget::CHEAP, &CancelToken::default()),
            None,
        )?;
        for (way, count) in Way::ALL.into_iter().zip(&coverage.1) {
            let exact = || solve(&program, Budget(10_000_000), &CancelToken::default());
            let (answer, is_taken) = forcing(way, exact);
            // A way that would never be chosen may well cost too much.
            if !matches!(answer, Err(Stop::TooLarge)) {
                truth.check(&name(&format!("exact by {way:?}")), &program, answer, None)?;
                count.set(count.get() + u32::from(is_taken));
            }
            if !is_taken && way == Way::Items {
                break;
            }
        }
        truth.check(
            &name("every-die"),
            &program,
            simulate(&program, TRIALS),
            Some(TRIALS),
        )?;
        let tabulated = tabulate(&program, 10_000_000, &CancelToken::default());
        if let Some(program) = &tabulated {
            truth.check(
                &name("exact with tables"),
                program,
                solve(program, Budget::CHEAP, &CancelToken::default()),
                None,
            )?;
            truth.check(
                &name("simulate"),
                program,
                simulate(program, TRIALS),
                Some(TRIALS),
            )?;
        }
        let facts = [true, truth.faults.1 > 0.0, tabulated.is_some()];
        let counts = coverage
            .0
            .iter()
            .zip(facts)
            .filter(|(_, holds)| *holds && mode == Mode::Optimised);
        counts.for_each(|(count, _)| count.set(count.get() + 1));
    }
    Ok(())
}

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a longer search of it.
fn compare_many(
    write: fn(Vec<u8>) -> Script,
    tape: std::ops::Range<usize>,
    share: u32,
) -> (u32, Coverage) {
    let mut config = Config {
        failure_persistence: None,
        max_shrink_iters: 3_000,
        ..Config::default()
    };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config.cases /= share;
    let (cases, coverage) = (config.cases, Coverage::default());
    let outcome = TestRunner::new(config).run(&prop::collection::vec(any::<u8>(), tape), |tape| {
        let script = write(tape);
        let report = |why| {
            TestCaseError::fail(format!(
                "{why}\ngiven {:?} in\n{}\n",
                script.given, script.text
            ))
        };
        compare(&script, &coverage).map_err(report)
    });
    if let Err(proptest::test_runner::TestError::Fail(why, _)) = &outcome {
        panic!("{why}");
    }
    (cases, coverage)
}

#[test]
fn engines_agree_with_the_brute_force_on_random_pools() {
    let (cases, coverage) = compare_many(pool_scripts::script, 24..25, 8);
    let (compared, ways) = (coverage.0[0].get(), coverage.1.map(Cell::into_inner));
    println!(
        "of {cases} scripts, {compared} were compared, and the ways were taken {ways:?} times"
    );
    assert!(compared > cases * 3 / 4 && ways.iter().all(|taken| *taken > cases / 2));
}

#[test]
fn engines_agree_with_the_brute_force_on_random_scripts() {
    let (cases, coverage) = compare_many(Script::new, 0..400, 1);
    let [compared, faulty, tabulated] = coverage.0.map(Cell::into_inner);
    println!(
        "of {cases} scripts, {compared} were compared, {faulty} can fault and {tabulated} had tables"
    );
    assert!(
        compared > cases / 2
            && tabulated > cases / 8
            && (cases / 20..compared / 2).contains(&faulty)
    );
}
