//! Compiles every run, and joins up what shows only over all of them: measures, what was read, and errors.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::hash::Hasher;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rustc_hash::{FxHashMap, FxHashSet};
use siphasher::sip128::{Hasher128, SipHasher13};

use super::measures::Joiner;
use super::selection::{Grid, Read};
use super::workers;
use crate::compile::{self, Compiled, Mode, NightOutline, SettingInForce, Usage, UserItem};
use crate::diagnostic::{Diagnostic, Span};
use crate::findings::{Measure, MeasureId, RunId};
use crate::program::{self, Program};

/// Runs compiled between two joinings. It bounds the memory that waits to be joined.
const BATCH: usize = 256;

/// Programs are kept for the engines up to this many statements in all. The rest are compiled again.
const ROOM: usize = 300_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Thoroughness {
    FirstError,
    EveryError,
}

pub(super) struct CompiledCases {
    pub measures: Vec<Measure>,
    /// The position in `measures` of each name.
    pub positions: FxHashMap<String, usize>,
    /// For each run.
    pub programs: Vec<Option<Arc<Program>>>,
    /// For each run, the measures that it has, in order. Most runs share one list.
    present: Vec<Arc<[MeasureId]>>,
    /// For each run, where there are variants or files of house rules.
    pub fingerprints: Vec<u128>,
    /// For each variant.
    pub read: Vec<Read>,
    pub settings: Vec<Vec<SettingInForce>>,
    /// Each item that the user wrote, `used` if any run used it.
    pub items: Vec<UserItem>,
    /// The first run's, where the scenario has a `[night]`.
    pub night: Option<NightOutline>,
    /// The first `choose` or `oppose` of any run.
    pub choice: Option<Span>,
    /// The compiler's, each once.
    pub warnings: Vec<Diagnostic>,
}

struct Sample {
    measures: Vec<program::Measure>,
    usage: Usage,
    choice: Option<Span>,
    fingerprint: Option<u128>,
    program: Option<Arc<Program>>,
}

impl CompiledCases {
    pub fn compile(grid: &Grid, thoroughness: Thoroughness) -> Result<Self, Vec<Diagnostic>> {
        let variants = grid.scenario.variants.len();
        let has_house_rules = variants > 1 || !grid.scenario.house_rules.is_empty();
        let kept = AtomicUsize::new(0);
        let sample = |run: usize| {
            let Compiled { program, usage } = compile::compile(&grid.case(run), Mode::Optimised)?;
            let size = program::size(&program.body) + program.measures.len();
            Ok(Sample {
                measures: program.measures.clone(),
                usage,
                choice: program::first_choice(&program.body).map(|it| it.place.span.clone()),
                fingerprint: has_house_rules.then(|| fingerprint(&program)),
                program: (kept.fetch_add(size, Relaxed) < ROOM).then(|| Arc::new(program)),
            })
        };

        let mut joiner = Joiner::default();
        let mut errors = Errors::default();
        let (mut night, mut choice) = (None, None);
        let mut usages = Usages::new(variants);
        let (mut programs, mut fingerprints) = (Vec::new(), Vec::new());
        for start in (0..grid.runs()).step_by(BATCH) {
            let batch = workers::in_order(BATCH.min(grid.runs() - start), |offset, _| {
                grid.cancel.check()?;
                match sample(start + offset) {
                    Err(error) if thoroughness == Thoroughness::FirstError => {
                        Err(grid.locate(error, start + offset))
                    }
                    outcome => Ok(outcome),
                }
            });
            for (run, outcome) in (start..).zip(batch.map_err(|error| vec![error])?) {
                let joined = outcome.and_then(|mut sample| {
                    if run == 0 {
                        night = sample.usage.night.take();
                    }
                    choice = choice.take().or(sample.choice);
                    let paths = std::mem::take(&mut sample.usage.paths);
                    usages.add(grid.variant(run), sample.usage);
                    programs.push(sample.program);
                    fingerprints.extend(sample.fingerprint);
                    joiner.add(&sample.measures, &paths, &grid.scenario.measures)
                });
                if let Err(error) = joined {
                    errors.add(error, run);
                }
            }
            if thoroughness == Thoroughness::FirstError && !errors.distinct.is_empty() {
                break;
            }
        }
        if !errors.distinct.is_empty() {
            let located = errors
                .distinct
                .into_iter()
                .map(|(error, run, runs)| grid.locate_many(error, run, runs));
            return Err(located.collect());
        }
        let (measures, positions, present) = joiner.finish();
        if measures.is_empty() {
            let error = Diagnostic::error(
                "this scenario measures nothing: no case calls the built-in `track`",
            );
            return Err(vec![error.help("call `track`, or add a `[measure]` table")]);
        }
        let Usages {
            read,
            mut settings,
            items,
            warnings,
            ..
        } = usages;
        settings
            .iter_mut()
            .for_each(|settings| settings.sort_by(|a, b| a.name.cmp(&b.name)));
        Ok(Self {
            measures,
            positions,
            present,
            programs,
            fingerprints,
            read,
            settings,
            items: items.into_values().collect(),
            night,
            choice,
            warnings: warnings.into_values().collect(),
        })
    }

    pub fn has(&self, run: RunId, measure: MeasureId) -> bool {
        self.present[run.index()].binary_search(&measure).is_ok()
    }

    /// Whether a run's program is the very same as its case's under the first variant.
    pub fn is_as_baseline(&self, grid: &Grid, run: usize) -> bool {
        self.fingerprints[run] == self.fingerprints[grid.baseline(run)]
    }

    /// The fields that `get` looked for in vain, in any variant, each with the roster that lacked it.
    pub fn missing_fields(&self) -> impl Iterator<Item = &(Arc<str>, Option<Arc<str>>)> {
        self.read.iter().flat_map(|read| &read.missing_fields)
    }

    /// The keys that any variant read.
    pub fn keys(&self) -> BTreeSet<&str> {
        self.read
            .iter()
            .flat_map(|read| &read.keys)
            .map(String::as_str)
            .collect()
    }
}

/// Equal for two programs whose listings are equal.
pub(super) fn fingerprint(program: &Program) -> u128 {
    struct Hashing(SipHasher13);
    impl Write for Hashing {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            self.0.write(text.as_bytes());
            Ok(())
        }
    }
    let mut hashing = Hashing(SipHasher13::new());
    write!(hashing, "{program}").expect("hashing cannot fail");
    hashing.0.finish128().as_u128()
}

type Place = (String, u32);

fn place(span: &Span) -> Place {
    (span.source.name.clone(), span.start)
}

/// Each distinct error, with the first run that had it and how many did.
#[derive(Default)]
struct Errors {
    distinct: Vec<(Diagnostic, usize, usize)>,
    positions: FxHashMap<(String, Option<Place>), usize>,
}

impl Errors {
    fn add(&mut self, error: Diagnostic, run: usize) {
        let key = (error.message.clone(), error.place.as_ref().map(place));
        let position = *self.positions.entry(key).or_insert(self.distinct.len());
        match self.distinct.get_mut(position) {
            Some((_, _, runs)) => *runs += 1,
            None => self.distinct.push((error, run, 1)),
        }
    }
}

struct Usages {
    read: Vec<Read>,
    settings: Vec<Vec<SettingInForce>>,
    seen_settings: FxHashSet<(usize, String, String)>,
    items: BTreeMap<(Place, String), UserItem>,
    warnings: BTreeMap<(Option<Place>, String), Diagnostic>,
}

impl Usages {
    fn new(variants: usize) -> Self {
        Self {
            read: (0..variants).map(|_| Read::default()).collect(),
            settings: vec![Vec::new(); variants],
            seen_settings: FxHashSet::default(),
            items: BTreeMap::new(),
            warnings: BTreeMap::new(),
        }
    }

    fn add(&mut self, variant: usize, mut usage: Usage) {
        self.read[variant].add(&mut usage);
        for setting in usage.settings {
            if self
                .seen_settings
                .insert((variant, setting.name.clone(), setting.value.clone()))
            {
                self.settings[variant].push(setting);
            }
        }
        for warning in usage.warnings {
            self.warnings
                .entry((warning.place.as_ref().map(place), warning.message.clone()))
                .or_insert(warning);
        }
        for item in usage.items {
            let used = item.used;
            self.items
                .entry((place(&item.span), item.name.clone()))
                .or_insert(item)
                .used |= used;
        }
    }
}
