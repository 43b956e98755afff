//! Why a game has no strategy, and what to do about it.

use super::options::name_of;
use super::target::Target;
use crate::diagnostic::Diagnostic;
use crate::engine::best_play::{Growing, Refusal, Taken};
use crate::phrases::{counted, listed};
use crate::program::event::Value;
use crate::program::{ChoicePlace, Chooser, Program, first_choice};

const FIXED_TACTIC: &str = "or put a fixed tactic in place of the choice, as in `pot < limit`, and sweep its number to find the best";

pub(super) fn explain(refusal: Refusal, program: &Program, target: &Target) -> Diagnostic {
    let goal = &target.name;
    let first = first_choice(&program.body).map(|choice| &*choice.place);
    match refusal {
        Refusal::Fault { fault, after } => after_options(program.explain(fault), &after),
        Refusal::TooLarge { situations, growing } => too_large(situations, &growing, first),
        Refusal::Unbounded(taken) => {
            let message = format!(
                "there is no best play: {} can take {} again and again, and move `{goal}` without limit",
                who(&taken.place),
                spelt(&taken.option)
            );
            at(Diagnostic::error(message), Some(&taken.place))
                .help("limit how often it can be taken, as in `while turns < 20 and choose(…)`, or give it a price")
        }
        Refusal::NeverEnds(place) => at(
            Diagnostic::error("there is no best play: however this is chosen, the trial may never end"),
            Some(&place),
        )
        .help("give the loop a way out that the player can make sure of, or stop it after a number of rounds"),
        Refusal::Standoff(taken) => {
            let message = format!(
                "there is no best play: each side does best to wait for the other, as by taking {} here",
                spelt(&taken.option)
            );
            at(Diagnostic::error(message), Some(&taken.place))
                .help("stop the loop after a number of rounds, and say what a stalemate is worth")
        }
        Refusal::EndlessTail(place) => at(
            Diagnostic::error(format!(
                "best play cannot be worked out: `{goal}` rests on the rarest results of a roll that has no limit"
            )),
            place.as_deref().or(first),
        )
        .help("cap the roll, as in `min(d6!, 30)`, or limit how often it can be tried"),
        Refusal::Cancelled => Diagnostic::error("the run was cancelled"),
    }
}

fn at(error: Diagnostic, place: Option<&ChoicePlace>) -> Diagnostic {
    let Some(place) = place else { return error };
    match place.calls.first() {
        Some(call) => error.at(&place.span).related(call, "reached from here"),
        None => error.at(&place.span),
    }
}

fn who(place: &ChoicePlace) -> &'static str {
    match place.chooser {
        Chooser::Player => "the player",
        Chooser::Opponent => "the opponent",
    }
}

fn after_options(error: Diagnostic, after: &[Taken]) -> Diagnostic {
    let Some(last) = after.last() else {
        return error;
    };
    let options: Vec<String> = after.iter().map(|it| spelt(&it.option)).collect();
    let label = format!(
        "after {} takes {} here",
        who(&last.place),
        spelt(&last.option)
    );
    let error = error.related(&last.place.span, label);
    let error = match &options[..] {
        [only] => error.note(format!("it arises under the option {only}")),
        all => error.note(format!(
            "it arises under these options in turn: {}",
            all.join(", ")
        )),
    };
    error.help("every option is tried, even a bad one, so offer an option only where it is allowed: build the list with `if`")
}

fn too_large(situations: usize, growing: &[Growing], first: Option<&ChoicePlace>) -> Diagnostic {
    const MOST_NAMED: usize = 4;
    let Some(widest) = growing.first() else {
        let message = "best play is too large to work out: a choice has too many options, or the dice can fall in too many ways";
        return at(Diagnostic::error(message), first)
            .help("offer fewer options, keep only the total of each roll, or play a shorter scene")
            .help(FIXED_TACTIC);
    };
    let name = &widest.variable.name;
    let stretch = |it: &Growing| {
        format!(
            "`{}` has {} ({} to {})",
            it.variable.name,
            counted(it.distinct, "value"),
            spelt(&it.lowest),
            spelt(&it.highest)
        )
    };
    let stretches: Vec<String> = growing.iter().take(MOST_NAMED).map(stretch).collect();
    let message = format!("best play is too large to work out: `{name}` takes too many values");
    let cap = match (&widest.lowest, &widest.highest) {
        (Value::Number(..-100), Value::Number(101..)) => {
            format!("`{name} = clamp({name}, -100, 100)`")
        }
        (Value::Number(low), Value::Number(high)) if low.unsigned_abs() > high.unsigned_abs() => {
            format!("`{name} = max({name}, -100)`")
        }
        _ => format!("`{name} = min({name}, 100)`"),
    };
    let is_a_number = matches!(widest.highest, Value::Number(_) | Value::Fraction(_));
    let is_plain = name
        .chars()
        .all(|c| c.is_alphanumeric() || "_.[]".contains(c));
    at(Diagnostic::error(message), Some(&widest.place))
        .note(format!(
            "it stopped at {}, in which {}",
            counted(situations, "situation"),
            listed(&stretches)
        ))
        .help(match is_a_number && is_plain && widest.distinct > 200 {
            true => format!("give it a cap, as in {cap}, or count it in larger units"),
            false => "give these a cap or fewer values, or carry fewer of them from one choice to the next".to_owned(),
        })
        .help(FIXED_TACTIC)
}

/// As the language would write it.
fn spelt(value: &Value) -> String {
    match value {
        Value::Number(number) => number.to_string(),
        Value::Fraction(number) => number.to_string(),
        Value::Truth(truth) => truth.to_string(),
        Value::Label(text) => format!("\"{text}\""),
        Value::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(spelt)).join(", ")),
        Value::Record(fields) => match name_of(value) {
            Some(name) => spelt(name),
            None => {
                let fields = fields
                    .iter()
                    .map(|(name, own)| format!("{name}: {}", spelt(own)));
                format!("{{ {} }}", Vec::from_iter(fields).join(", "))
            }
        },
    }
}
