//! The words for a goal, a choice, its conditions and its rules.

use crate::findings::strategy::{
    BestPlay, Condition, Decision, Rule, Ties, Variable, VariableSource, Written,
};
use crate::findings::{Findings, Kind, Value};
use crate::phrases::{either, listed};
use crate::report::amount::{Amount, Unit, fixed};
use crate::report::text::{capitalised, plain, shortened};
use crate::scenario::Direction;

const LONGEST_CHOICE: usize = 60;

pub(super) fn goal(findings: &Findings, play: &BestPlay) -> String {
    let measure = &findings.measures[play.measure];
    let figure = match measure.kind {
        Kind::Truth => "chance",
        _ => "mean",
    };
    let (verb, other) = match play.direction {
        Direction::Maximise => ("maximises", Direction::Minimise),
        Direction::Minimise => ("minimises", Direction::Maximise),
    };
    let mut text = format!(
        "Best play {verb} the {figure} of “{}”",
        plain(&measure.name)
    );
    if measure.given.is_some() {
        text += " over all trials, before any `given`";
    }
    if play.is_assumed {
        let dashes = if findings.is_quick_question { "--" } else { "" };
        text += &format!(", since no goal is set (see {dashes}{})", other.name());
    }
    text + "."
}

/// The unit of a cost.
pub(super) fn unit(findings: &Findings, play: &BestPlay) -> Unit {
    match findings.measures[play.measure].kind {
        Kind::Truth => Unit::Chance,
        _ => Unit::Number,
    }
}

/// `choose(1..6) at line 3 of duel.toml`.
pub(super) fn choice(written: &Written) -> String {
    let text = plain(&written.text);
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let text = shortened(&text, LONGEST_CHOICE);
    format!("{text} at {}", place(written))
}

fn place(written: &Written) -> String {
    match written.file.as_str() {
        "script" => format!("line {}", written.line),
        file => format!(
            "line {} of {}",
            written.line,
            plain(file.rsplit('/').next().unwrap_or(file))
        ),
    }
}

/// The choice, and the variables that it depends on.
pub(super) fn heading(written: &Written, variables: &[&Variable]) -> String {
    let mut variables = variables.to_vec();
    variables.sort_by_key(|it| it.line.unwrap_or(usize::MAX));
    let name = |(index, variable): (usize, &&Variable)| {
        let next = variables.get(index + 1).and_then(|it| it.line);
        match (variable.source, variable.line) {
            (VariableSource::Occasion, _) => {
                "the occasion (which call or turn of a loop it is)".to_owned()
            }
            (_, Some(line)) if next != Some(line) => {
                format!("{} (set at line {line})", plain(&variable.name))
            }
            _ => plain(&variable.name),
        }
    };
    let names: Vec<String> = variables.iter().enumerate().map(name).collect();
    match names.is_empty() {
        true => format!("{} depends on no roll", choice(written)),
        false => format!("{} depends on {}", choice(written), listed(&names)),
    }
}

pub(super) fn value(value: &Value) -> String {
    match value {
        Value::Number(number) => number.to_string(),
        Value::Truth(truth) => truth.to_string(),
        Value::Label(text) | Value::Cell(text) => plain(text),
        Value::Roster { file, .. } => plain(file),
        Value::List(items) => {
            let items: Vec<String> = items.iter().map(self::value).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Record(fields) => {
            let field = |(name, own): &(String, Value)| format!("{name}: {}", self::value(own));
            let fields: Vec<String> = fields.iter().map(field).collect();
            format!("{{ {} }}", fields.join(", "))
        }
    }
}

pub(super) fn option(decision: &Decision, option: u32) -> String {
    value(&decision.situations.options[option as usize])
}

/// "any", "5", "under 20", "3 to 7", "20 or more", "sword or axe".
pub(super) fn condition(variable: &Variable, condition: Condition) -> String {
    if condition.is_any() {
        return "any".to_owned();
    }
    let values = &variable.values[condition.low as usize..=condition.high as usize];
    match (values, condition.is_open) {
        ([Value::Number(low), .., Value::Number(high)], is_open) => match (is_open, high.whole()) {
            ([true, _], Some(high)) if is_whole(variable) => format!("under {}", high + 1),
            ([true, _], _) => format!("{high} or less"),
            ([_, true], _) => format!("{low} or more"),
            _ => format!("{low} to {high}"),
        },
        _ => either(&values.iter().map(value).collect::<Vec<_>>()),
    }
}

fn is_whole(variable: &Variable) -> bool {
    let mut values = variable.values.iter();
    values.all(|it| matches!(it, Value::Number(number) if number.whole().is_some()))
}

/// Times in a trial.
pub(super) fn visits(visits: f64) -> String {
    match visits {
        ..0.0005 => "<0.001".to_owned(),
        ..0.095 => fixed(visits, 3),
        _ => fixed(visits, 2),
    }
}

pub(super) fn cost(rule: &Rule, unit: Unit) -> String {
    let (least, words) = match unit {
        Unit::Chance => (1e-5, "<0.001 points"),
        Unit::Number => (1e-3, "<0.001"),
    };
    match rule.cost {
        _ if rule.ties == Ties::Always => "tied".to_owned(),
        cost if cost < least => words.to_owned(),
        cost if cost.is_finite() => Amount::exact(cost, unit).size(),
        _ => "no end".to_owned(),
    }
}

pub(super) fn percentage(share: f64) -> String {
    Amount::exact(share, Unit::Chance).brief(0)
}

/// "at 20", "at pot 20", "12% of the time". `None` if there are none, or if the cost says that all are tied.
pub(super) fn ties(decision: &Decision, rule: &Rule) -> Option<String> {
    Some(match rule.ties {
        Ties::Never | Ties::Always => return None,
        Ties::Sometimes(share) if share < 0.01 => "rarely".to_owned(),
        Ties::Sometimes(share) => format!("{} of the time", percentage(share)),
        Ties::At(position, rank) => {
            let variable = &decision.situations.variables[decision.depends_on[position]];
            let at = value(&variable.values[rank as usize]);
            match decision.depends_on.len() {
                1 => format!("at {at}"),
                _ => format!("at {} {at}", plain(&variable.name)),
            }
        }
    })
}

/// "Roll while pot is under 20."
pub(super) fn instruction(decision: &Decision, rule: &Rule) -> String {
    let action = match &decision.situations.options[rule.option as usize] {
        Value::Label(label) if !decision.written.is_opponents => plain(label),
        other if decision.written.is_opponents => format!("the opponent picks {}", quoted(other)),
        other => format!("choose {}", value(other)),
    };
    let clause = |(&own, &position): (&Condition, &usize)| {
        let variable = &decision.situations.variables[position];
        (!own.is_any())
            .then(|| format!("{} is {}", plain(&variable.name), condition(variable, own)))
    };
    let pairs = rule.conditions.iter().zip(&decision.depends_on);
    let clauses: Vec<String> = pairs.filter_map(clause).collect();
    // What happens more than once in a trial goes on for a while.
    let word = if rule.visits > 1.5 { "while" } else { "when" };
    match clauses.is_empty() {
        true => format!("{}, every time.", capitalised(&action)),
        false => format!("{} {word} {}.", capitalised(&action), listed(&clauses)),
    }
}

fn quoted(option: &Value) -> String {
    match option {
        Value::Label(label) => format!("“{}”", plain(label)),
        other => value(other),
    }
}

/// How often a rule applies, and what turning from it costs. Only the first rule says what the times are of.
pub(super) fn aside(decision: &Decision, rule: &Rule, unit: Unit, is_first: bool) -> String {
    let times = match (visits(rule.visits), is_first) {
        (once, true) if once == "1.00" => "Once a trial".to_owned(),
        (once, false) if once == "1.00" => "Once".to_owned(),
        (count, true) => format!("{count} times a trial"),
        (count, false) => format!("{count} times"),
    };
    let other = rule.next_best.map_or_else(
        || "the next best".to_owned(),
        |it| quoted(&decision.situations.options[it as usize]),
    );
    let cost = cost(rule, unit);
    match ties(decision, rule) {
        _ if rule.ties == Ties::Always => format!("({times}; {other} is as good.)"),
        None if !rule.cost.is_finite() => format!("({times}; with {other}, play may never end.)"),
        None => format!("({times}; {other} costs {cost}.)"),
        Some(ties) => format!("({times}; {other} costs {cost}; tied {ties}.)"),
    }
}
