//! One run: a program to an engine, and its tallies to readings.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, TryLockError};
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use super::prepared::Study;
use super::progress::Progress;
use super::settle::Settler;
use super::{measures, pairs, precision, tracks};
use crate::analysis::{Distribution, Estimate};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::exact::{self, Budget, Refusal};
use crate::engine::simulate::{BLOCK_TRIALS, Simulation};
use crate::engine::{Stop, Tally, tables};
use crate::findings::{CaseId, Measure, Reading, Run, RunConfig, VariantId};
use crate::language::label_key;
use crate::program::{self, LAST_STEP, MeasureKind, Program, Range, Role};
use crate::scenario::EngineChoice;

/// A long simulation stops this often to ask whether an error elsewhere has made it needless.
const STRETCH: u64 = 50_000_000_u64.next_multiple_of(BLOCK_TRIALS);

pub(super) struct Job<'a> {
    pub study: &'a Study,
    pub index: usize,
    pub config: RunConfig,
    pub progress: &'a Progress,
    pub is_needed: &'a dyn Fn() -> bool,
}

impl Job<'_> {
    /// The run of a program with no choice in it, and whether it reached the cap before it was as precise as asked.
    pub fn by_engine(&self, program: &Program, engine: EngineChoice) -> Result<(Run, bool)> {
        let cheaply = |program: &Program| {
            let solved = exact::solve(program, Budget::CHEAP, &self.study.cancel);
            solved.map_err(|stop| Refusal {
                stop,
                costly: Vec::new(),
            })
        };
        match engine {
            EngineChoice::Exact => {
                let answer = self.solve(program, |program| self.solve_in_full(program));
                answer.map_err(|(_, error)| error)
            }
            EngineChoice::Auto => match self.solve(program, cheaply) {
                Err((Stop::TooLarge | Stop::TooManyValues { .. }, _)) => {
                    self.simulate(program, EngineChoice::Simulate)
                }
                answer => answer.map_err(|(_, error)| error),
            },
            engine => self.simulate(program, engine),
        }
    }

    fn solve(
        &self,
        program: &Program,
        solver: impl Fn(&Program) -> std::result::Result<Vec<Tally>, Refusal>,
    ) -> std::result::Result<(Run, bool), (Stop, Diagnostic)> {
        let mut steps = LAST_STEP;
        if let Some(scout) = tracks::scout(program) {
            let tallies = solver(&scout).map_err(|refusal| refusal.stop);
            let reach = tallies.and_then(|tallies| tracks::reach(&scout, &tallies));
            steps = reach.map_err(|stop| (stop, explain(stop, &scout)))?;
        }
        let program = &*tracks::up_to(program, steps, true);
        let tallies = solver(program).map_err(|it| (it.stop, explain_refusal(&it, program)))?;
        Ok(self.exact_run(program, tallies))
    }

    pub fn exact_run(&self, program: &Program, tallies: Vec<Tally>) -> (Run, bool) {
        let readings = self.read(program, tallies);
        (self.run(program, readings, EngineChoice::Exact), false)
    }

    /// A large solution can take half a gigabyte, so however many threads there are, two solve at a time.
    pub fn solve_in_full(&self, program: &Program) -> std::result::Result<Vec<Tally>, Refusal> {
        static LANES: [Mutex<()>; 2] = [const { Mutex::new(()) }; 2];
        let cancel = &self.study.cancel;
        let stop = loop {
            if cancel.is_cancelled() {
                break Stop::Cancelled;
            }
            if !(self.is_needed)() {
                break Stop::TooLarge;
            }
            // Both lanes may be another study's, so waiting must not block a cancellation.
            let mut lanes = LANES.iter().map(Mutex::try_lock);
            if let Some(_lane) = lanes.find(|lane| !matches!(lane, Err(TryLockError::WouldBlock))) {
                return exact::solve_or_blame(program, Budget::FULL, cancel);
            }
            std::thread::sleep(Duration::from_millis(5));
        };
        Err(Refusal {
            stop,
            costly: Vec::new(),
        })
    }

    fn simulate(&self, program: &Program, engine: EngineChoice) -> Result<(Run, bool)> {
        let stream = self.study.grid.stream(self.index, self.config.seed);
        let mut steps = tracks::likely_reach(program, &stream, &self.study.cancel);
        loop {
            let program = &*tracks::up_to(program, steps, false);
            match self
                .sample(program, engine, steps)
                .map_err(|stop| explain(stop, program))?
            {
                Some(answer) => return Ok(answer),
                None => steps = (2 * steps + 10).min(LAST_STEP),
            }
        }
    }

    /// `None` if a track went past the `steps` that the program has room for.
    fn sample(
        &self,
        program: &Program,
        engine: EngineChoice,
        steps: i32,
    ) -> std::result::Result<Option<(Run, bool)>, Stop> {
        let (config, cancel) = (&self.config, &self.study.cancel);
        let tabulated = (engine == EngineChoice::Simulate)
            .then(|| tables::tabulate(program, precision::likely_trials(config), cancel))
            .flatten();
        let stream = self.study.grid.stream(self.index, config.seed);
        let mut simulation = Simulation::new(tabulated.as_ref().unwrap_or(program), &stream);
        let (mut done, mut target) = (0, precision::first_target(config));
        let (mut readings, imprecise) = loop {
            self.roll(&mut simulation, done, target)?;
            let tallies = simulation.tallies();
            if tracks::reach(program, &tallies)? > steps {
                return Ok(None);
            }
            let readings = self.read(program, tallies);
            match self.next_target(program, &readings, target) {
                Some(next) if next > target && (self.is_needed)() => {
                    (done, target) = (target, next)
                }
                next => break (readings, next.is_some()),
            }
        };
        let scenario = &self.study.grid.scenario;
        let has_goals = !scenario.expects.is_empty() || !scenario.solves.is_empty();
        let settler = Settler {
            program,
            trials: target,
            runs: self.study.grid.runs(),
            is_judged: has_goals || scenario.variants.len() > 1,
            chances_only: config.chances_only,
            cancel,
        };
        if !config.is_rough {
            settler.settle(&mut readings, |measure, tally| {
                self.reading(program, measure, tally)
            })?;
        }
        let run = Run {
            trials: Some(target),
            used_tables: tabulated.is_some(),
            ..self.run(program, readings, engine)
        };
        Ok(Some((run, imprecise)))
    }

    /// Goes by the figures that will be shown.
    fn next_target(&self, program: &Program, readings: &[Reading], done: u64) -> Option<u64> {
        self.config.precision?;
        let shown = |(at, measure): (usize, &program::Measure)| match measure.role {
            Role::Plain => Some(Cow::Borrowed(&readings[at])),
            Role::Step(..) if tracks::is_common(&readings[at], done) => {
                Some(Cow::Borrowed(&readings[at]))
            }
            // More trials cannot give a figure to a ratio whose divisor is always 0.
            Role::Dividend
                if readings[at + 1]
                    .estimates
                    .iter()
                    .any(|it| it.value == 0.0 && it.is_fixed) =>
            {
                None
            }
            Role::Dividend => Some(Cow::Owned(pairs::ratio(
                program,
                readings,
                at,
                self.config.confidence,
            ))),
            _ => None,
        };
        let shown: Vec<_> = program
            .measures
            .iter()
            .enumerate()
            .filter_map(shown)
            .collect();
        precision::next_target(&self.config, shown.iter().map(|reading| &**reading), done)
    }

    pub fn roll(
        &self,
        simulation: &mut Simulation,
        mut done: u64,
        target: u64,
    ) -> std::result::Result<(), Stop> {
        let progress = self.progress;
        while done < target && (self.is_needed)() {
            done = target.min(done + STRETCH);
            simulation.run_to(done, &self.study.cancel, &|trials| {
                progress.add_trials(trials)
            })?;
        }
        Ok(())
    }

    /// In the order of the program's measures.
    fn read(&self, program: &Program, tallies: Vec<Tally>) -> Vec<Reading> {
        let pairs = program.measures.iter().zip(tallies);
        pairs
            .map(|(measure, tally)| self.reading(program, measure, tally))
            .collect()
    }

    fn reading(&self, program: &Program, measure: &program::Measure, tally: Tally) -> Reading {
        let (compiled, confidence) = (&self.study.compiled, self.config.confidence);
        let range = program.range(measure.value);
        let mut distribution = Distribution::decoded(tally, measure.kind.encoding());
        let mut estimates: Vec<Estimate> = match &measure.kind {
            MeasureKind::Number | MeasureKind::Fraction(_) => {
                distribution.mean(confidence).into_iter().collect()
            }
            MeasureKind::Truth => distribution.chances(1..2, confidence),
            MeasureKind::Label(labels) => {
                let joined = &compiled.measures[compiled.positions[&measure.name]];
                label_chances(&mut distribution, labels, joined, range, confidence)
            }
        };
        if range.constant().is_some() {
            estimates.iter_mut().for_each(|it| *it = it.fixed());
        }
        Reading {
            kind: measures::kind(measure),
            distribution,
            estimates,
            possible: measure.kind.encoding().bounds(range),
        }
    }

    fn run(&self, program: &Program, mut found: Vec<Reading>, engine: EngineChoice) -> Run {
        let Study { grid, compiled, .. } = self.study;
        let mut readings = vec![None; compiled.measures.len()];
        for (at, measure) in program.measures.iter().enumerate() {
            if measure.role == Role::Dividend {
                found[at] = pairs::ratio(program, &found, at, self.config.confidence);
            }
        }
        let mut joints = Vec::new();
        for (measure, reading) in program.measures.iter().zip(found) {
            match &measure.role {
                Role::Plain | Role::Dividend => {
                    readings[compiled.positions[&measure.name]] = Some(reading)
                }
                Role::Step(..) => {
                    readings[compiled.positions[&measure.name]] = tracks::reached(reading)
                }
                Role::Pair(chart, kinds) => {
                    joints.extend(pairs::joint(grid, compiled, *chart, kinds, &reading))
                }
                Role::Divisor | Role::Sum | Role::Reach(_) => {}
            }
        }
        Run {
            variant: VariantId::new(grid.variant(self.index)),
            case: CaseId::new(grid.baseline(self.index)),
            engine,
            trials: None,
            used_tables: false,
            joints,
            readings: readings.into(),
        }
    }
}

/// Renumbers a case's `labels` as the outcomes of all cases, and gives the chance of each of those.
fn label_chances(
    distribution: &mut Distribution,
    labels: &[(i32, Arc<str>)],
    joined: &Measure,
    range: Range,
    confidence: f64,
) -> Vec<Estimate> {
    let keys = joined.outcomes.iter().map(|text| label_key(text));
    let by_key: FxHashMap<_, _> = keys.zip(0..).collect();
    // A case with an input moved may have labels that the study never saw. They go after the rest.
    let by_number: FxHashMap<i32, i32> = labels
        .iter()
        .zip(joined.outcomes.len() as i32..)
        .map(|((number, text), spare)| (*number, *by_key.get(&label_key(text)).unwrap_or(&spare)))
        .collect();
    distribution.renumber(|number| by_number[&number]);
    let numbers = labels.iter().map(|(number, _)| *number);
    let possible: FxHashSet<i32> = numbers
        .filter(|number| Range::exactly(*number).within(range))
        .map(|number| by_number[&number])
        .collect();
    let chances = distribution.chances(0..joined.outcomes.len() as i32, confidence);
    let proved = |(outcome, chance): (i32, Estimate)| match possible.len() > 1
        && possible.contains(&outcome)
    {
        true => chance,
        false => chance.fixed(),
    };
    (0..).zip(chances).map(proved).collect()
}

/// Names the measures that are too large, where others are not.
pub(super) fn explain_refusal(refusal: &Refusal, program: &Program) -> Diagnostic {
    const MOST_NAMED: usize = 3;
    let costly = &refusal.costly;
    if refusal.stop != Stop::TooLarge || costly.is_empty() || program.measures.len() == 1 {
        return explain(refusal.stop, program);
    }
    let names = costly
        .iter()
        .map(|it| format!("`{}`", program.measures[*it].name));
    let mut names = names.take(MOST_NAMED).collect::<Vec<_>>().join(", ");
    if costly.len() > MOST_NAMED {
        names += &format!(" and {} more", costly.len() - MOST_NAMED);
    }
    let (verb, them) = if costly.len() == 1 {
        ("is", "it")
    } else {
        ("are", "them")
    };
    let or_drop = match costly.len() < program.measures.len() {
        true => format!("leave {them} out, or "),
        false => String::new(),
    };
    Diagnostic::error(format!("{names} {verb} too large to solve exactly"))
        .help(format!("{or_drop}{USE_SIMULATE}"))
}

const USE_SIMULATE: &str =
    "use `--engine simulate`, or `--engine auto` to simulate only the cases that need it";

pub(super) fn explain(stop: Stop, program: &Program) -> Diagnostic {
    match stop {
        Stop::Fault(fault) => program.explain(fault),
        Stop::TooManyValues { measure } => {
            let name = &program.measures[measure].name;
            Diagnostic::error(format!(
                "`{name}` passed the limit of 1,000,000 distinct values"
            ))
            .help(
                "measure it in larger units (`x / 1000`), or ask a question about it (`x >= 5000`)",
            )
        }
        Stop::Cancelled => Diagnostic::error("the run was cancelled"),
        Stop::TooLarge => {
            Diagnostic::error("this is too large to solve exactly").help(USE_SIMULATE)
        }
    }
}
