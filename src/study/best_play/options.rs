//! What a strategy calls each option. A record goes by its `name`, with any fields that tell it from a namesake.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::best_play::Decision;
use crate::findings::Value;
use crate::program::event;

/// The names of fields.
type Fields<'a> = BTreeSet<&'a str>;

/// The different options of one choice, and for each of its copies, where that copy's options are among them.
pub(super) fn named(copies: &[&Decision]) -> (Vec<Value>, Vec<Vec<u32>>) {
    let (options, positions) = numbered(copies, &Fields::new());
    let mut telling = Fields::new();
    for (copy, positions) in copies.iter().zip(&positions) {
        for (first, second) in namesakes(copy, positions) {
            add_differences(&copy.options[first], &copy.options[second], &mut telling);
        }
    }
    match telling.is_empty() {
        true => (options, positions),
        false => numbered(copies, &telling),
    }
}

pub(super) fn name_of(option: &event::Value) -> Option<&event::Value> {
    let event::Value::Record(fields) = option else {
        return None;
    };
    let (_, name) = fields.iter().find(|(field, _)| &**field == "name")?;
    matches!(name, event::Value::Label(_)).then_some(name)
}

fn numbered(copies: &[&Decision], telling: &Fields) -> (Vec<Value>, Vec<Vec<u32>>) {
    let (mut options, mut known) = (Vec::new(), FxHashMap::default());
    let mut position = |option: &event::Value| {
        *known
            .entry(shown(option, telling))
            .or_insert_with_key(|new| {
                options.push(Value::clone(new));
                options.len() as u32 - 1
            })
    };
    let of_copy = |copy: &&Decision| copy.options.iter().map(&mut position).collect();
    let positions = copies.iter().map(of_copy).collect();
    (options, positions)
}

/// Pairs of a copy's options that share one of these positions, though they are open in the same situation.
fn namesakes(copy: &Decision, positions: &[u32]) -> FxHashSet<(usize, usize)> {
    let (mut pairs, mut firsts) = (FxHashSet::default(), FxHashMap::default());
    if FxHashSet::from_iter(positions).len() == positions.len() {
        return pairs;
    }
    for situation in &copy.situations {
        firsts.clear();
        for worth in copy.open(situation) {
            let option = worth.option as usize;
            let first = *firsts.entry(positions[option]).or_insert(option);
            pairs.extend((first != option).then_some((first, option)));
        }
    }
    pairs
}

fn add_differences<'a>(a: &'a event::Value, b: &event::Value, fields: &mut Fields<'a>) {
    match (a, b) {
        (event::Value::List(a), event::Value::List(b)) => {
            (a.iter().zip(b)).for_each(|(a, b)| add_differences(a, b, fields));
        }
        (event::Value::Record(a), event::Value::Record(b)) => {
            for (field, own) in a {
                let other = b.iter().find(|(name, _)| name == field);
                if let Some((_, other)) = other.filter(|(_, other)| other != own) {
                    fields.insert(field);
                    add_differences(own, other, fields);
                }
            }
        }
        _ => {}
    }
}

fn shown(option: &event::Value, telling: &Fields) -> Value {
    match option {
        event::Value::Number(number) => Value::Number((*number).into()),
        event::Value::Fraction(number) => Value::Number(*number),
        event::Value::Truth(truth) => Value::Truth(*truth),
        event::Value::Label(text) => Value::Label(text.to_string()),
        event::Value::List(items) => {
            Value::List(items.iter().map(|item| shown(item, telling)).collect())
        }
        event::Value::Record(fields) => {
            let name = name_of(option);
            let is_shown =
                |field: &str| name.is_none() || field == "name" || telling.contains(field);
            let kept: Vec<_> = (fields.iter().filter(|(field, _)| is_shown(field)))
                .map(|(field, own)| (field.to_string(), shown(own, telling)))
                .collect();
            match name {
                Some(name) if kept.len() == 1 => shown(name, telling),
                _ => Value::Record(kept),
            }
        }
    }
}
