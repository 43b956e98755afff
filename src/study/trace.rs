//! One trial of one case, played for a person to read: the first, or the first in which a condition holds.

use super::best_play;
use super::prepared::Study;
use crate::compile::{self, Narration};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::engine::Stop;
use crate::engine::trace::{self, Record};
use crate::findings::Measure;
use crate::language::syntax::Expr;
use crate::language::{as_a_name, label_key, parse_expression};
use crate::phrases::counted;
use crate::program::event::{Event, Value};
use crate::program::{self, Fault, MeasureStep, Role, one_of};

pub(crate) struct Play {
    /// `pool = 3, variant "2d6"`, or `None` for a scenario's only case.
    pub case: Option<String>,
    pub seed: u64,
    /// From 1.
    pub trial: u64,
    /// Whether the events are only what was said, with none of the calls and dice.
    pub is_story: bool,
    pub events: Vec<Event>,
    /// Whether the trial went on past its last event.
    pub is_cut: bool,
    /// Whether it passed the work limit, so that its events are mostly the same thing over again.
    pub is_endless: bool,
    /// Each measure, with no value where its `given` failed. Or what went wrong.
    pub end: Result<Vec<(String, Option<Value>)>>,
}

impl Study {
    /// With `Narration::Story`, a trial that says nothing is still told by its calls. Either way it is the same
    /// trial. The inner error says that the search found nothing, which is no mistake of the user's.
    pub fn trace(
        &self,
        variant: Option<&str>,
        until: Option<&Expr>,
        seed: u64,
        narration: Narration,
    ) -> Result<Result<Play>> {
        let run = variant.map_or(Ok(0), |name| self.variant_named(name))? * self.cases();
        let locate = |error| self.grid.locate(error, run);
        let case = self.grid.case(run);
        let (story, wanted) = compile::narrate(&case, until, Narration::Story).map_err(locate)?;
        let solved =
            |program| best_play::replay(program, &self.target, &self.cancel).map_err(locate);
        let story = solved(story)?;
        // The story has compiled, so the calls can fail only by their number.
        let calls = || {
            let too_many = |error: Diagnostic| {
                locate(error)
                    .note("this is too large to tell call by call")
                    .help("trace a part of it, or tell it with `say` and leave out `--calls`")
            };
            let compiled = compile::narrate(&case, until, Narration::Calls);
            solved(compiled.map_err(too_many)?.0)
        };
        let asked_for = (narration == Narration::Calls).then(calls).transpose()?;
        let stream = self.grid.stream(run, seed);
        let never = |what: String| {
            let help = "pick another case with `--set`, or ask for something more likely";
            Ok(Err(locate(Diagnostic::error(what)).help(help)))
        };
        let found = match wanted.constant() {
            Some(0) => return never("the `--until` condition can never hold".into()),
            Some(_) => Ok(0),
            None => trace::search(&story, wanted, &stream, &self.cancel),
        };
        let cancelled = || Diagnostic::error("the trace was cancelled");
        let number = match found {
            _ if self.cancel.is_cancelled() => return Err(cancelled()),
            Ok(number) => number,
            Err(tried) => {
                let tried = counted(tried, "trial");
                return never(format!("the `--until` condition held in none of {tried}"));
            }
        };
        let play = |program, record| trace::play(program, &stream, number, record, &self.cancel);
        let told = asked_for.is_none().then(|| play(&story, Record::Notes));
        let told = told.filter(|trial| trial.events.iter().any(|it| matches!(it, Event::Say(_))));
        let is_story = told.is_some();
        let with_calls;
        let (program, trial) = match told {
            Some(trial) => (&story, trial),
            None => {
                with_calls = asked_for.map_or_else(calls, Ok)?;
                (&with_calls, play(&with_calls, Record::Everything))
            }
        };
        let end = match trial.end {
            Ok(values) => Ok(values),
            Err(Stop::Fault(fault)) => Err(fault),
            Err(_) => return Err(cancelled()),
        };
        let told = |(measure, value): (&program::Measure, Option<_>)| match measure.role {
            Role::Sum | Role::Reach(_) | Role::Pair(..) => None,
            Role::Step(..) if value.is_none() => None,
            _ => Some((measure.name.clone(), value)),
        };
        Ok(Ok(Play {
            case: self.grid.describe(run),
            seed,
            trial: number + 1,
            is_story,
            events: trial.events,
            is_cut: trial.is_cut,
            is_endless: matches!(end, Err(Fault::TooMuchWork(_))),
            end: end
                .map(|values| {
                    program
                        .measures
                        .iter()
                        .zip(values)
                        .filter_map(told)
                        .collect()
                })
                .map_err(|fault| locate(program.explain(fault))),
        }))
    }

    /// The text of `--until`. It may name a night's measure just as the report does, spaces and all.
    pub fn condition(&self, typed: &str) -> Result<Expr> {
        let mut measures: Vec<_> = self
            .measures()
            .iter()
            .filter(|it| it.is_of_a_night)
            .collect();
        measures.sort_by_key(|measure| std::cmp::Reverse(measure.name.len()));
        let as_names = |measure: &Measure| {
            let steps = measure.path.iter().filter_map(|step| match step {
                MeasureStep::Field(name) => Some(as_a_name(name)),
                MeasureStep::Item { .. } => None,
            });
            steps.collect::<Vec<_>>().join(".")
        };
        let text = measures
            .into_iter()
            .fold(typed.to_owned(), |text, measure| {
                text.replace(&measure.name, &as_names(measure))
            });
        parse_expression(&Source::new("--until", text))
    }

    fn variant_named(&self, name: &str) -> Result<usize> {
        let names: Vec<_> = self
            .scenario()
            .variants
            .iter()
            .map(|variant| variant.name.as_str().into())
            .collect();
        let position = |matches: &dyn Fn(&str) -> bool| {
            names
                .iter()
                .position(|own: &std::sync::Arc<str>| matches(own))
        };
        position(&|own| own == name)
            .or_else(|| position(&|own| label_key(own) == label_key(name)))
            .ok_or_else(|| {
                one_of(
                    format!("there is no variant called \"{name}\""),
                    name,
                    "the variants are",
                    &names,
                )
            })
    }
}
