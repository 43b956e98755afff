//! Which measures are shown together, and which ones a name in `[[chart]]`, `[[solve]]` or `[[expect]]` means.
//!
//! A measure's *family* is its path without the first list position: `party.2.hp` is of `party.hp`.
//! The measures of one family and kind make a group.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, Result};
use crate::findings::{Group, Items, Kind, Measure, MeasureId, Part, PartKey};
use crate::language::label_key;
use crate::program::{MeasureStep, one_of};
use crate::scenario::{Placed, Scenario};

pub(super) struct Groups<'a> {
    pub measures: &'a [Measure],
    /// Every measure once, in the order written.
    pub all: Vec<Group>,
}

/// A measure on its way into a group.
type Member = (MeasureId, PartKey);

impl<'a> Groups<'a> {
    pub fn new(scenario: &Scenario, measures: &'a [Measure]) -> Self {
        let mut families: Vec<(Vec<MeasureStep>, Vec<Member>)> = Vec::new();
        let mut positions = FxHashMap::default();
        for (index, measure) in measures.iter().enumerate() {
            let mut path = measure.path.clone();
            let key = match first_item(&path).map(|step| path.remove(step)) {
                Some(MeasureStep::Item { position, name }) => PartKey::Item { position, name },
                _ => PartKey::Field(Vec::new()),
            };
            // A measure that is a list in one case and a number in another makes two groups.
            let family = (
                spelt(&path),
                measure.kind,
                matches!(key, PartKey::Item { .. }),
            );
            let position = *positions.entry(family).or_insert(families.len());
            if position == families.len() {
                families.push((path, Vec::new()));
            }
            families[position].1.push((MeasureId::new(index), key));
        }
        let all = families.into_iter().map(|(path, mut members)| {
            members.sort_by_key(|(_, key)| match key {
                PartKey::Item { position, .. } => *position,
                PartKey::Field(_) => 0,
            });
            let mut group = group(measures, path, Items::None, members);
            group.items = items(scenario, measures, &group);
            group
        });
        Self {
            measures,
            all: all.collect(),
        }
    }

    /// A measure, a list, or a record with whatever is in it. There is a group for each kind of value,
    /// since chances and means cannot share an axis. Never none.
    pub fn named(&self, name: &Placed<String>) -> Result<Vec<Group>> {
        let ids = || (0..).map(MeasureId::new).zip(self.measures);
        if let Some((id, measure)) = ids().find(|(_, measure)| measure.name == name.value) {
            return Ok(vec![Group::single(id, measure)]);
        }
        let is_within = |group: &&Group| {
            group.items != Items::None && steps_to(&name.value, &group.path).is_some()
        };
        let mut groups: Vec<Group> = self.all.iter().filter(is_within).cloned().collect();
        let mut is_listed = vec![false; self.measures.len()];
        for part in groups.iter().flat_map(|group| &group.parts) {
            is_listed[part.measure.index()] = true;
        }
        if groups.len() > 1 {
            groups.retain(|group| group.items != Items::Names);
        }
        for kind in [Kind::Truth, Kind::Number, Kind::Label] {
            let rest = ids().filter(|(id, measure)| measure.kind == kind && !is_listed[id.index()]);
            let mut path = Vec::new();
            let fields: Vec<Member> = rest
                .filter_map(|(id, measure)| {
                    let (record, field) =
                        measure.path.split_at(steps_to(&name.value, &measure.path)?);
                    path = record.to_vec();
                    Some((id, PartKey::Field(field.to_vec())))
                })
                .collect();
            if !fields.is_empty() {
                groups.push(group(self.measures, path, Items::Fields, fields));
            }
        }
        if groups.is_empty() {
            let names: Vec<_> = ids()
                .map(|(_, measure)| measure.name.as_str().into())
                .collect();
            let message = format!("there is no measure called `{}`", name.value);
            return Err(one_of(message, &name.value, "the measures are", &names).at(&name.span));
        }
        Ok(groups)
    }

    /// These measures of one kind, as the fields of a record called `name`.
    pub fn record(&self, name: &str, fields: impl Iterator<Item = MeasureId>) -> Group {
        let field = |id: MeasureId| (id, PartKey::Field(self.measures[id.index()].path.clone()));
        let path = vec![MeasureStep::Field(name.into())];
        group(
            self.measures,
            path,
            Items::Fields,
            fields.map(field).collect(),
        )
    }
}

/// The position of an `outcome` among a group's. Labels match as they do in the language.
pub(super) fn find_outcome(group: &Group, outcome: &Placed<String>) -> Result<usize> {
    if group.kind != Kind::Label {
        let message = format!("`{}` is not a label, so it has no outcomes", group.name);
        return Err(Diagnostic::error(message)
            .at(&outcome.span)
            .help("remove `outcome`"));
    }
    let key = label_key(&outcome.value);
    let found = group
        .outcomes
        .iter()
        .position(|known| label_key(known) == key);
    found.ok_or_else(|| {
        let message = format!("`{}` is never \"{}\"", group.name, outcome.value);
        one_of(message, &outcome.value, "its outcomes are", &group.outcomes).at(&outcome.span)
    })
}

pub(super) fn group(
    measures: &[Measure],
    path: Vec<MeasureStep>,
    items: Items,
    members: Vec<Member>,
) -> Group {
    let kind = measures[members[0].0.index()].kind;
    let mut outcomes: Vec<Arc<str>> = Vec::new();
    let mut positions = FxHashMap::default();
    let mut position = |outcome: &Arc<str>| {
        *positions.entry(label_key(outcome)).or_insert_with(|| {
            outcomes.push(outcome.clone());
            outcomes.len() - 1
        })
    };
    let parts = members.into_iter().map(|(measure, key)| Part {
        measure,
        key,
        outcomes: measures[measure.index()]
            .outcomes
            .iter()
            .map(&mut position)
            .collect(),
    });
    Group {
        name: spelt(&path),
        path,
        kind,
        items,
        parts: parts.collect(),
        outcomes,
    }
}

fn items(scenario: &Scenario, measures: &[Measure], family: &Group) -> Items {
    let name = |part: &Part| match &part.key {
        PartKey::Item { name, .. } => name.clone(),
        PartKey::Field(_) => None,
    };
    let only_repeats_its_name = |part: &Part| {
        let outcomes = &measures[part.measure.index()].outcomes;
        name(part).is_some_and(|name| *outcomes == [name])
    };
    match family.parts[0].key {
        PartKey::Field(_) => Items::None,
        _ if family.parts.iter().all(only_repeats_its_name) => Items::Names,
        _ if family.parts.iter().any(|part| name(part).is_some()) => Items::Named,
        _ => Items::InOrder(counted_in(scenario, measures, family)),
    }
}

/// What a position counts, where the scenario says so in one of the two ways that the manual gives:
/// a name like `hunger_by_night`, or "night by night" in the label or a chart's title.
fn counted_in(scenario: &Scenario, measures: &[Measure], list: &Group) -> Option<String> {
    if let Some(counted) = &measures[list.parts[0].measure.index()].steps {
        return Some(counted.to_string());
    }
    let words = |text: &str| -> Vec<String> {
        let words = text.split(|c: char| !c.is_alphanumeric());
        words
            .filter(|word| !word.is_empty())
            .map(str::to_lowercase)
            .collect()
    };
    if let Some(pair) = words(&list.name).windows(2).find(|pair| pair[0] == "by") {
        return Some(pair[1].clone());
    }
    let charts = scenario
        .charts
        .iter()
        .filter(|chart| chart.measure.value == list.name);
    let label = &measures[list.parts[0].measure.index()].label;
    let mut titles = label.iter().chain(charts.flat_map(|chart| &chart.title));
    titles.find_map(|title| {
        let words = words(title);
        let run = words
            .windows(3)
            .find(|run| run[1] == "by" && run[0] == run[2])?;
        Some(run[0].clone())
    })
}

fn first_item(path: &[MeasureStep]) -> Option<usize> {
    path.iter()
        .position(|step| matches!(step, MeasureStep::Item { .. }))
}

/// As a scenario writes it: `party.2.hp`.
fn spelt(path: &[MeasureStep]) -> String {
    let step = |step: &MeasureStep| match step {
        MeasureStep::Field(field) => field.to_string(),
        MeasureStep::Item { position, .. } => position.to_string(),
    };
    path.iter().map(step).collect::<Vec<_>>().join(".")
}

/// How many of the first steps of `path` spell `name`, if some do.
fn steps_to(name: &str, path: &[MeasureStep]) -> Option<usize> {
    (1..=path.len()).find(|&steps| spelt(&path[..steps]) == name)
}
