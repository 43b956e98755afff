//! Which measure the choices aim at, and the errors for one that they cannot.

use crate::diagnostic::{Diagnostic, Result, Span};
use crate::engine::best_play::Goal;
use crate::findings::{Kind, Measure, MeasureId};
use crate::phrases::some_names;
use crate::program::{Program, Role};
use crate::scenario::case::{Better, Measures};
use crate::scenario::{Direction, Objective, Scenario};

#[derive(Clone, Debug)]
pub(in crate::study) struct Target {
    pub name: String,
    pub measure: MeasureId,
    pub direction: Direction,
    /// Whether no goal was given, so that the only measure was taken for it.
    pub is_assumed: bool,
}

impl Target {
    /// `choice` is one that the script makes, if any.
    pub fn of(scenario: &Scenario, measures: &[Measure], choice: Option<&Span>) -> Result<Self> {
        let Some(Objective { direction, measure }) = &scenario.objective else {
            return Self::assumed(scenario, measures).map_err(|error| match choice {
                Some(choice) => error.at(choice),
                None => error,
            });
        };
        let position = measures.iter().position(|it| it.name == measure.value);
        let position = position.ok_or_else(|| no_such_measure(&measure.value, measures));
        (position.and_then(|position| Self::new(measures, position, *direction, false)))
            .map_err(|error| error.at(&measure.span))
    }

    fn assumed(scenario: &Scenario, measures: &[Measure]) -> Result<Self> {
        let whole: Vec<usize> = (0..measures.len())
            .filter(|it| measures[*it].steps.is_none())
            .collect();
        match whole[..] {
            [only] if !matches!(measures[only].better, Some(Better::Within(..))) => {
                let direction = match measures[only].better {
                    Some(Better::Lower) => Direction::Minimise,
                    _ => Direction::Maximise,
                };
                Self::new(measures, only, direction, true)
            }
            _ => Err(no_goal(scenario, measures)),
        }
    }

    fn new(
        measures: &[Measure],
        position: usize,
        direction: Direction,
        is_assumed: bool,
    ) -> Result<Self> {
        let measure = &measures[position];
        match why_not(measure) {
            Some(error) => Err(error),
            None => Ok(Self {
                name: measure.name.clone(),
                measure: MeasureId::new(position),
                direction,
                is_assumed,
            }),
        }
    }

    pub fn goal_in(&self, program: &Program) -> Result<Goal> {
        let mut measures = program.measures.iter();
        let measure = measures.position(|it| it.name == self.name && it.role == Role::Plain);
        let lacking = || {
            Diagnostic::error(format!(
                "the goal is `{}`, and there is no such measure here",
                self.name
            ))
            .help("aim at a measure that every case has")
        };
        Ok(Goal {
            measure: measure.ok_or_else(lacking)?,
            is_highest: self.direction == Direction::Maximise,
        })
    }

    /// For a goal that was assumed.
    pub fn note(&self) -> String {
        format!(
            "no goal is set, so best play {}s `{}`",
            self.direction.name(),
            self.name
        )
    }

    /// For a goal that was given to a scenario in which nothing chooses.
    pub fn is_idle(objective: &Objective) -> Diagnostic {
        let message = format!(
            "`{}` changes nothing, since no measure depends on a `choose` or an `oppose`",
            objective.direction.name()
        );
        Diagnostic::warning(message).at(&objective.measure.span).help(
            "write the decision into the script, as in `choose([\"hold\", \"roll\"])`; to find the best value of an axis, use `[[solve]]`",
        )
    }
}

fn why_not(measure: &Measure) -> Option<Diagnostic> {
    let name = &measure.name;
    let (what, cure) = if measure.kind == Kind::Label {
        let outcome = measure.outcomes.first().map_or("win", |it| it);
        (
            "a label, which has no mean",
            format!(
                "aim at the chance of one outcome, with a measure that ends `== \"{outcome}\"`, or give each outcome a score with `match`"
            ),
        )
    } else if measure.per.is_some() {
        (
            "one mean over another, which no single trial has",
            "aim at the ratio within each trial, as in `ratio(dealt, rounds)`, or charge a price, as in `dealt - 3 * rounds`".to_owned(),
        )
    } else if measure.steps.is_some() {
        (
            "a step of a `track`, which a trial may never reach",
            "aim at a measure that is taken at the end of the trial".to_owned(),
        )
    } else if measure.is_of_a_night && !name.starts_with("night.") {
        (
            "a figure of one encounter, which a night may never reach",
            "aim at a figure of the whole night, such as `night.won`".to_owned(),
        )
    } else {
        return None;
    };
    Some(Diagnostic::error(format!("the goal cannot be `{name}`: it is {what}")).help(cure))
}

fn candidates(measures: &[Measure]) -> impl Iterator<Item = &String> + Clone {
    let fit = measures.iter().filter(|it| why_not(it).is_none());
    fit.map(|it| &it.name)
}

fn with_candidates(error: Diagnostic, measures: &[Measure]) -> Diagnostic {
    const MOST_NAMED: usize = 8;
    let names = some_names(candidates(measures), MOST_NAMED);
    match names.is_empty() {
        true => error.help("add a measure that is a number or a truth"),
        false => error.help(format!("the measures that can be the goal are {names}")),
    }
}

fn no_such_measure(name: &str, measures: &[Measure]) -> Diagnostic {
    let is_part = |it: &Measure| {
        it.name
            .strip_prefix(name)
            .is_some_and(|rest| rest.starts_with('.'))
    };
    let error = match measures.iter().find(|it| is_part(it)) {
        Some(part) => Diagnostic::error(format!(
            "the goal must be one number or truth, and `{name}` has several parts"
        ))
        .help(format!(
            "name one, such as `{}`, or measure their `sum`",
            part.name
        )),
        None => Diagnostic::error(format!(
            "the goal is `{name}`, and there is no such measure"
        ))
        .suggest(name, measures.iter().map(|it| &it.name)),
    };
    with_candidates(error, measures)
}

fn no_goal(scenario: &Scenario, measures: &[Measure]) -> Diagnostic {
    let first = candidates(measures).next().map_or("won", |it| it);
    let example = (candidates(measures).find(|it| *it == "night.won")).map_or(first, |it| it);
    let cure = match scenario.measures {
        Measures::LastExpression { .. } => {
            format!("name it with `--maximise {example}` or `--minimise {example}`")
        }
        Measures::Named(_) => format!(
            "name it with `--maximise` or `--minimise`, or with `maximise = \"{example}\"` above the scenario's first `[header]`"
        ),
    };
    let error = Diagnostic::error("this choice needs a goal: the one measure to make high or low");
    with_candidates(error.help(cure), measures)
}
