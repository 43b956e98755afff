//! Asks every engine about every run, and tests their distributions against each other.

use super::best_play::{self, Promise};
use super::prepared::Study;
use super::progress::Progress;
use super::run::{Job, explain};
use super::workers;
use crate::analysis::{Distribution, Sample, agreement};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::best_play::BUDGET;
use crate::engine::exact::Refusal;
use crate::engine::simulate::Simulation;
use crate::engine::{Stop, Tally, tables};
use crate::findings::RunConfig;
use crate::program::{Fault, Program, has_choices};
use crate::scenario::EngineChoice;

/// The chance that engines which are all right are said to disagree, over one whole `verify` command.
const FALSE_ALARM: f64 = 1e-6;

#[derive(Debug, Default)]
pub(crate) struct Verification {
    pub runs: usize,
    /// The runs that the exact engine refused, which only the two simulators were compared on.
    pub unsolved: Vec<String>,
    pub disagreements: Vec<Diagnostic>,
}

impl Study {
    /// `studies` is how many are being verified together, and so share the chance of a false alarm.
    pub fn verify(
        &self,
        config: RunConfig,
        studies: usize,
        progress: &Progress,
    ) -> Result<Verification> {
        let runs = self.grid.runs();
        // Each measure of each run has at most two pairs of engines.
        let threshold =
            FALSE_ALARM / (2.0 * studies as f64 * runs as f64 * self.measures().len() as f64);
        progress.begin(runs, 2 * config.trials);
        let checked = workers::in_order(runs, |index, is_needed| {
            let program = self.program(index)?;
            let job = Job {
                study: self,
                index,
                config,
                progress,
                is_needed,
            };
            let checked = match has_choices(&program.body) {
                true => under_best_play(&job, &program, threshold),
                false => cross_check(&job, job.solve_in_full(&program), [&program; 2], threshold)
                    .map_err(|stop| explain(stop, &program)),
            };
            progress.finish_run(2 * config.trials);
            checked.map_err(|error| self.grid.locate(error, index))
        })?;
        let mut verification = Verification {
            runs,
            ..Verification::default()
        };
        for (run, (solved, disagreements)) in checked.into_iter().enumerate() {
            if !solved {
                verification.unsolved.push(
                    self.grid
                        .describe(run)
                        .unwrap_or_else(|| "its only case".to_owned()),
                );
            }
            verification.disagreements.extend(
                disagreements
                    .into_iter()
                    .map(|found| self.grid.locate(found, run)),
            );
        }
        Ok(verification)
    }
}

/// As `cross_check`, with the simulators replaying the strategy, whose solved value they must also come to.
fn under_best_play(
    job: &Job,
    program: &Program,
    threshold: f64,
) -> Result<(bool, Vec<Diagnostic>)> {
    let Study {
        target,
        cancel,
        grid,
        ..
    } = job.study;
    let (replay, solved, mean) = best_play::solve(program, target, cancel, job.is_needed, |it| {
        (it.replay(), it.tallies(BUDGET, cancel), it.mean)
    })?;
    let goal = target.clone()?.goal_in(program)?.measure;
    let replay = &replay.optimised();
    // The one more test has its share of the risk.
    let threshold = threshold / 2.0;
    let explained = |stop| explain(stop, replay);
    let (is_solved, mut found) =
        cross_check(job, solved, [replay; 2], threshold).map_err(explained)?;
    let dice = (
        &grid.stream(job.index, job.config.seed)[..],
        job.config.trials,
    );
    let promise = Promise { replay, goal, mean };
    found.extend(promise.check(dice, threshold, cancel).map_err(explained)?);
    Ok((is_solved, found))
}

/// Whether the run was solved exactly, and where the engines disagree. `to_tabulate` is the program that
/// `simulate` starts from, which only a test of this very check would make different.
fn cross_check(
    job: &Job,
    solved: std::result::Result<Vec<Tally>, Refusal>,
    [program, to_tabulate]: [&Program; 2],
    threshold: f64,
) -> std::result::Result<(bool, Vec<Diagnostic>), Stop> {
    let solved = match solved.map_err(|refusal| refusal.stop) {
        Ok(tallies) => Some(tallies),
        Err(Stop::TooLarge | Stop::TooManyValues { .. }) => None,
        Err(fault) => return Err(fault),
    };
    let is_solved = solved.is_some();
    let trials = job.config.trials;
    let tabulated = tables::tabulate(to_tabulate, trials, &job.study.cancel);
    let mut answers = Vec::new();
    for (engine, program) in [
        (
            EngineChoice::Simulate,
            tabulated.as_ref().unwrap_or(to_tabulate),
        ),
        (EngineChoice::EveryDie, program),
    ] {
        // The test needs independent samples, so each engine has a stream of its own.
        let stream = [
            &job.study.grid.stream(job.index, job.config.seed),
            engine.name().as_bytes(),
        ]
        .concat();
        let mut simulation = Simulation::new(program, &stream);
        match job.roll(&mut simulation, 0, trials) {
            Err(Stop::Fault(fault @ Fault::Failed { .. })) if is_solved => {
                let note = format!(
                    "`{}` met this error, and `exact` found that no trial can",
                    engine.name()
                );
                return Ok((true, vec![program.explain(fault).note(note)]));
            }
            outcome => outcome?,
        }
        answers.push((engine, samples(program, simulation.tallies(), trials)));
    }
    answers.extend(solved.map(|tallies| (EngineChoice::Exact, samples(program, tallies, trials))));

    let mut disagreements = Vec::new();
    let ((judge, references), others) =
        answers.split_last().expect("both simulators have answered");
    for (engine, samples) in others {
        for ((measure, sample), reference) in program.measures.iter().zip(samples).zip(references) {
            let chance = agreement(sample, reference);
            if chance < threshold {
                let message = format!(
                    "`{}` and `{}` disagree about `{}`",
                    engine.name(),
                    judge.name(),
                    measure.name
                );
                let note = format!(
                    "luck alone gives so wide a gap with a chance under {:.0e}",
                    chance.max(1e-300)
                );
                disagreements.push(Diagnostic::error(message).note(note));
            }
        }
    }
    Ok((is_solved, disagreements))
}

fn samples(program: &Program, tallies: Vec<Tally>, trials: u64) -> Vec<Sample> {
    tallies
        .into_iter()
        .zip(&program.measures)
        .map(|(tally, measure)| Sample {
            distribution: Distribution::decoded(tally, measure.kind.encoding()),
            trials,
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::scenario::{Options, Overrides, from_script};
    use crate::study::compiled::Thoroughness;

    /// What `verify` says of a d6 if `simulate` rolls this in its place.
    fn disagreements(faulty: &str) -> Vec<String> {
        let study = |script| {
            let scenario = from_script(
                &crate::scenario::Files::disk(),
                script,
                None,
                &Overrides::default(),
            )
            .unwrap();
            Study::prepare(
                Arc::new(scenario),
                Thoroughness::FirstError,
                &Default::default(),
            )
            .unwrap()
        };
        let (fair, faulty) = (study("d6"), study(faulty));
        let config = RunConfig::new(
            &Options {
                trials: Some(10_000_000),
                ..Options::default()
            },
            &Options::default(),
        );
        let job = Job {
            study: &fair,
            index: 0,
            config,
            progress: &Progress::default(),
            is_needed: &|| true,
        };
        let program = fair.program(0).unwrap();
        let checked = cross_check(
            &job,
            job.solve_in_full(&program),
            [&program, &faulty.program(0).unwrap()],
            FALSE_ALARM / 2.0,
        );
        checked
            .unwrap()
            .1
            .iter()
            .map(|found| found.message.clone())
            .collect()
    }

    /// A six comes up in 101 throws of 600, where a fair die has 100.
    #[test]
    fn a_die_biased_by_one_percent_is_caught() {
        let found = disagreements("if d500 == 1 { 6 } else { d6 }");
        assert_eq!(found, ["`simulate` and `exact` disagree about `result`"]);
    }

    #[test]
    fn a_face_that_cannot_come_up_is_caught_however_rare() {
        assert_eq!(disagreements("if d1000000 == 1 { 7 } else { d6 }").len(), 1);
    }

    #[test]
    fn a_fair_die_written_another_way_passes() {
        assert_eq!(disagreements("(d12 + 1) / 2"), [""; 0]);
    }
}
