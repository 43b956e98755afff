//! Running oddsmith, and timing jobs against each other.

use std::process::{Command, Stdio};
use std::time::Instant;

use oddsmith::{Engine, Estimate, Findings, Options, Scenario};

const ROUNDS: usize = 7;

pub fn run(scenario: &Scenario, engine: Engine, trials: u64, threads: usize) -> Findings {
    let mut options = Options::default();
    (options.engine, options.trials, options.threads) = (Some(engine), Some(trials), Some(threads));
    scenario.run(&options).unwrap()
}

/// The estimate of the first measure, by a simulation on one thread.
pub fn first_estimate(scenario: &Scenario, engine: Engine, trials: u64) -> Estimate {
    let findings = run(scenario, engine, trials, 1);
    findings.rows().next().unwrap().estimate.unwrap()
}

/// The median seconds of each job, taken in turns so that a busy machine slows them alike.
pub fn race<const JOBS: usize>(jobs: [&dyn Fn(); JOBS]) -> [f64; JOBS] {
    let mut times = [[0.0; ROUNDS]; JOBS];
    for round in 0..ROUNDS {
        for (times, job) in times.iter_mut().zip(jobs) {
            let start = Instant::now();
            job();
            times[round] = start.elapsed().as_secs_f64();
        }
    }
    times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    })
}

pub fn process(arguments: &[&str]) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_oddsmith"));
    assert!(
        command
            .args(arguments)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()
            .unwrap()
            .success()
    );
}
