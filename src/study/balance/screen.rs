//! Rough figures for each program, and from them a score for any design. They choose the finalists, and no more.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::programs::{Fingerprint, Origin, Programs};
use super::sample::{miss, of_a_sample};
use super::space::DesignId;
use super::tuning::Tuning;
use crate::analysis::{self, Standing};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::exact::{self, Budget};
use crate::findings::{RunConfig, Test};
use crate::program::has_choices;
use crate::scenario::EngineChoice;
use crate::study::goals::judge;
use crate::study::progress::Progress;
use crate::study::{precision, workers};

const FIRST_TRIALS: u64 = 1_000;
/// Each closer look at a program takes this many times the trials of the last.
const GROWTH: u64 = 4;
/// The chance that one look wrongly rules a given design out.
const RISK: f64 = 1e-4;
/// Under `auto`, a case is searched exactly if today's takes no more work than this.
const QUICK: Budget = Budget(5_000_000);
/// Keeps the search's dice apart from those of any run.
const SALT: u64 = 0x5ea2_c4ed << 32;

/// A bit for each criterion.
pub(super) type GoalSet = u128;

#[derive(Clone, Copy)]
pub(super) struct Score {
    pub design: DesignId,
    pub standing: Standing,
    pub miss: f64,
    pub change: u32,
    /// The goals that it has not been shown to miss.
    pub possible: GoalSet,
}

/// One criterion's figure for one program.
#[derive(Clone, Copy)]
struct Rough {
    value: Option<f64>,
    low: f64,
    high: f64,
}

struct Known {
    origin: Origin,
    /// `None` for an exact answer.
    trials: Option<u64>,
    /// For each criterion, unless the case lacks its measure. `None` if a trial broke the rules.
    figures: Option<Vec<Option<Rough>>>,
}

pub(super) struct Screen<'a> {
    pub tuning: &'a Tuning,
    pub programs: Programs<'a>,
    pub progress: &'a Progress,
    known: FxHashMap<Fingerprint, Known>,
    config: RunConfig,
    engines: FxHashMap<usize, EngineChoice>,
    /// For each criterion, its sets as positions in the tuning's runs.
    pub sets: Vec<Vec<Vec<usize>>>,
    /// The trials of closer looks, by the weight of their programs.
    pub spent: u64,
    fault: Option<Diagnostic>,
}

impl<'a> Screen<'a> {
    pub fn new(tuning: &'a Tuning, config: RunConfig, progress: &'a Progress) -> Result<Self> {
        let study = &tuning.study;
        let engines = workers::in_order(tuning.runs.len(), |position, _| {
            let run = tuning.runs[position];
            // A program that chooses has to be solved whichever engine then reads it.
            let is_slow = config.engine == EngineChoice::Auto && {
                let program = study.program(run)?;
                !has_choices(&program.body) && exact::solve(&program, QUICK, &study.cancel).is_err()
            };
            Ok(match is_slow {
                true => (run, EngineChoice::Simulate),
                false => (run, config.engine),
            })
        })?;
        let position = |run: usize| tuning.runs.partition_point(|own| *own < run);
        let sets = study.goals.criteria.iter().map(|criterion| {
            let sets = criterion.sets.iter();
            sets.map(|set| set.iter().map(|run| position(run.index())).collect())
                .collect()
        });
        Ok(Self {
            tuning,
            programs: Programs::new(tuning),
            progress,
            known: FxHashMap::default(),
            config,
            engines: engines.into_iter().collect(),
            sets: sets.collect(),
            spent: 0,
            fault: None,
        })
    }

    /// The most that a look takes: what a run would.
    pub fn most_trials(&self) -> u64 {
        precision::likely_trials(&self.config)
    }

    pub fn distinct_programs(&self) -> usize {
        self.known.len()
    }

    pub fn is_exact(&self) -> bool {
        self.known.values().all(|known| known.trials.is_none())
    }

    pub fn origin(&self, program: Fingerprint) -> Origin {
        self.known[&program].origin
    }

    /// Why the rules refuse one of the designs tried.
    pub fn refusal(&self) -> Option<&Diagnostic> {
        self.programs.refusal().or(self.fault.as_ref())
    }

    /// Gives each new program of these designs its first look.
    pub fn take_in(&mut self, designs: &[DesignId]) -> Result<()> {
        let mut seen = FxHashSet::default();
        let trials = FIRST_TRIALS.min(self.most_trials());
        let learnt = self.programs.learn(designs).into_iter();
        let new = learnt
            .filter(|(program, _)| !self.known.contains_key(program) && seen.insert(*program))
            .map(|(program, origin)| (program, origin, trials));
        self.look(new.collect())
    }

    /// Takes a closer look at each of these that has had fewer than `limit` trials. False if none had.
    pub fn look_closer(&mut self, mut programs: Vec<Fingerprint>, limit: u64) -> Result<bool> {
        programs.sort_unstable();
        programs.dedup();
        let next = |program: Fingerprint| {
            let known = &self.known[&program];
            let done = known.trials.filter(|done| *done < limit)?;
            Some((program, known.origin, (done * GROWTH).min(limit)))
        };
        let looks: Vec<_> = programs.into_iter().filter_map(next).collect();
        let costs = looks
            .iter()
            .map(|(_, origin, trials)| origin.weight * trials);
        self.spent += costs.sum::<u64>();
        let is_any = !looks.is_empty();
        self.look(looks).map(|()| is_any)
    }

    fn look(&mut self, looks: Vec<(Fingerprint, Origin, u64)>) -> Result<()> {
        let tuning = self.tuning;
        let runs: usize = self.sets.iter().flatten().map(Vec::len).sum();
        let outcomes = workers::in_order(looks.len(), |index, _| {
            let (_, origin, trials) = looks[index];
            let config = RunConfig {
                engine: self.engines[&origin.run],
                trials,
                precision: None,
                seed: self.config.seed ^ SALT ^ trials,
                ..self.config
            };
            let sample = tuning.sample(origin, config, false);
            tuning.study.cancel.check()?;
            Ok(sample.map(|sample| {
                self.progress.add_trials(sample.trials.unwrap_or(0));
                let each = tuning.study.goals.criteria.iter().zip(&sample.readings);
                let figures = each.map(|(criterion, reading)| {
                    let alone = Test {
                        across: None,
                        ..of_a_sample(criterion.test)
                    };
                    let found = judge(&alone, &[reading.as_ref()?], RISK / runs as f64);
                    Some(Rough {
                        value: found.estimate.map(|estimate| estimate.value),
                        low: found.bounds.0,
                        high: found.bounds.1,
                    })
                });
                (sample.trials, Some(figures.collect()))
            }))
        })?;
        for ((program, origin, _), outcome) in looks.into_iter().zip(outcomes) {
            let (trials, figures) = outcome.unwrap_or_else(|error| {
                self.fault.get_or_insert(error);
                (None, None)
            });
            let known = Known {
                origin,
                trials,
                figures,
            };
            self.known.insert(program, known);
        }
        Ok(())
    }

    /// In order, but for those that the rules refuse.
    pub fn scores(&self, designs: &[DesignId]) -> Vec<Score> {
        let each = designs.par_iter();
        each.filter_map(|design| self.score(*design, &mut |_, _| {}))
            .collect()
    }

    /// `tell` hears of each program of each set, with how that set stands.
    pub fn score(
        &self,
        design: DesignId,
        tell: &mut dyn FnMut(Fingerprint, Standing),
    ) -> Option<Score> {
        let places = self.tuning.space.places(design);
        let programs = self.programs.of(&places)?;
        let figures = programs.iter().map(|it| self.known[it].figures.as_deref());
        let figures: Vec<_> = figures.collect::<Option<_>>()?;
        let mut score = Score {
            design,
            standing: Standing::Met,
            miss: 0.0,
            change: self.tuning.space.change(&places),
            possible: GoalSet::MAX,
        };
        let mut members = Vec::new();
        for (goal, criterion) in self.tuning.study.goals.criteria.iter().enumerate() {
            let (test, mut standings) = (&criterion.test, None);
            for set in &self.sets[goal] {
                members.clear();
                let present = |&run: &usize| Some((programs[run], figures[run][goal]?));
                members.extend(set.iter().filter_map(present));
                let Some(figure) = together(test, &members) else {
                    continue;
                };
                let is_blank = |(program, rough): &(Fingerprint, Rough)| {
                    rough.value.is_none() && self.known[program].trials.is_none()
                };
                let bounds = (figure.low, figure.high);
                let standing = match members.iter().any(is_blank) {
                    true => Standing::Missed,
                    false => analysis::standing(bounds, test.at_least, test.at_most),
                };
                if standing != Standing::Met {
                    score.miss += miss(test, figure.value);
                }
                members.iter().for_each(|(it, _)| tell(*it, standing));
                standings = Some(worse(standings.unwrap_or(Standing::Met), standing));
            }
            score.miss += standings.map_or(1.0, |_| 0.0);
            let standing = standings.unwrap_or(Standing::Missed);
            score.standing = worse(score.standing, standing);
            score.possible &= !(GoalSet::from(standing == Standing::Missed) << goal);
        }
        Some(score)
    }
}

/// The one figure of a set, or its gap. Three numbers for each program are all that millions of designs can afford.
fn together(test: &Test, members: &[(Fingerprint, Rough)]) -> Option<Rough> {
    let (first, only) = *members.first()?;
    if test.across.is_none() {
        return Some(only);
    }
    let most = |part: fn(&Rough) -> f64| {
        let parts = members.iter().map(|(_, rough)| part(rough));
        parts.fold(f64::NEG_INFINITY, f64::max)
    };
    let is_one_program = members.iter().all(|(program, _)| *program == first);
    let has_values = members.iter().all(|(_, rough)| rough.value.is_some());
    Some(Rough {
        value: has_values
            .then(|| most(|it| it.value.unwrap_or(0.0)) + most(|it| -it.value.unwrap_or(0.0))),
        low: (most(|it| it.low) + most(|it| -it.high)).max(0.0),
        high: match is_one_program && has_values {
            true => 0.0,
            false => most(|it| it.high) + most(|it| -it.low),
        },
    })
}

pub(super) fn worse(a: Standing, b: Standing) -> Standing {
    match (a, b) {
        (Standing::Missed, _) | (_, Standing::Met) => a,
        _ => b,
    }
}
