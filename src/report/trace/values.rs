//! Values in a few words.

use crate::phrases;
use crate::program::event::Value;

pub(super) fn listed<T: ToString>(items: impl Iterator<Item = T>) -> String {
    items
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(", ")
}

/// A record's `name`.
pub(super) fn name_of(value: &Value) -> Option<&str> {
    let Value::Record(fields) = value else {
        return None;
    };
    fields
        .iter()
        .find_map(|(field, value)| as_name(value).filter(|_| &**field == "name"))
}

/// The name of a list's item, numbered among any others that share it: `Ghoul #2`.
pub(super) fn name_at(items: &[Value], index: usize) -> Option<String> {
    let name = name_of(items.get(index)?)?;
    let namesakes = |items: &[Value]| {
        items
            .iter()
            .filter(|item| name_of(item) == Some(name))
            .count()
    };
    Some(if namesakes(items) > 1 {
        format!("{name} #{}", namesakes(&items[..=index]))
    } else {
        name.to_owned()
    })
}

pub(super) fn as_name(value: &Value) -> Option<&str> {
    match value {
        Value::Label(name) if !name.is_empty() => Some(name),
        _ => None,
    }
}

/// As the language would write it, but a record that has a name goes by it.
pub(super) fn brief(value: &Value) -> String {
    name_of(value).map_or_else(|| with_fields(value), str::to_owned)
}

/// `the player chooses "roll" over "hold"`.
pub(super) fn choice(
    is_opponents: bool,
    taken: &Value,
    (others, more): &(Vec<Value>, usize),
) -> String {
    let who = if is_opponents { "opponent" } else { "player" };
    let mut others: Vec<String> = others.iter().map(brief).collect();
    others.extend((*more > 0).then(|| format!("{more} more")));
    match others.is_empty() {
        true => format!("the {who} can only choose {}", brief(taken)),
        false => format!(
            "the {who} chooses {} over {}",
            brief(taken),
            phrases::listed(&others)
        ),
    }
}

/// As `brief`, but with the fields of the outermost record whether it has a name or not.
pub(super) fn with_fields(value: &Value) -> String {
    match value {
        Value::Number(number) => number.to_string(),
        Value::Fraction(number) => number.to_string(),
        Value::Truth(truth) => truth.to_string(),
        Value::Label(text) => format!("\"{text}\""),
        Value::List(items) => format!("[{}]", listed(items.iter().map(brief))),
        Value::Record(fields) => {
            format!(
                "{{ {} }}",
                listed(
                    fields
                        .iter()
                        .map(|(name, value)| format!("{name}: {}", brief(value)))
                )
            )
        }
    }
}
