//! What one table or chart is about: a measure, or all the items of a list together.

use std::collections::HashMap;
use std::sync::Arc;

use super::amount::Unit;
use super::text::{capitalised, plain};
use crate::findings::{Findings, Group, Items, Kind, Measure, MeasureId, Part, PartKey};
use crate::program::MeasureStep;
use crate::scenario::case::Better;

#[derive(Clone, Debug)]
pub(super) struct Subject {
    /// `cast`, `spell.levels` or `scores`.
    pub name: String,
    /// For people: the measure's `label`, or else its name in words.
    pub title: String,
    /// Its `given` in words, unless a `label` is there to say it.
    pub condition: Option<String>,
    pub kind: Kind,
    pub better: Option<Better>,
    /// Never empty.
    pub parts: Vec<Part>,
    pub items: Items,
    /// For each part: its position, its name, or its field in words.
    pub part_names: Vec<String>,
    /// A number that is proved not to vary, such as a cost, and so is not called an average.
    pub is_fixed: bool,
    /// Whether it is one mean over another, and so has no values.
    pub is_ratio: bool,
    /// For a label: each that any part can take.
    pub outcomes: Vec<Arc<str>>,
}

impl Subject {
    /// Every measure worth showing, in the order written.
    pub fn all(findings: &Findings) -> Vec<Self> {
        let shown = findings
            .groups
            .iter()
            .filter(|group| group.items != Items::Names);
        shown.map(|group| Self::of(findings, group)).collect()
    }

    /// One measure by itself, though it be an item of a list.
    pub fn single(findings: &Findings, measure: MeasureId) -> Self {
        Self::of(
            findings,
            &Group::single(measure, &findings.measures[measure]),
        )
    }

    pub fn of(findings: &Findings, group: &Group) -> Self {
        let first = &findings.measures[group.parts[0].measure];
        let title = match (&first.label, &group.path[1..]) {
            (Some(label), []) => capitalised(&plain(label)),
            (Some(label), field) => format!("{}: {}", capitalised(&plain(label)), spoken(field)),
            (None, _) => capitalised(&spoken(&group.path)),
        };
        Self {
            name: group.name.clone(),
            title,
            condition: first
                .given
                .as_deref()
                .filter(|_| first.label.is_none())
                .map(plain),
            kind: group.kind,
            better: first.better,
            parts: group.parts.clone(),
            items: group.items.clone(),
            part_names: part_names(&group.parts),
            is_fixed: group.kind == Kind::Number
                && group
                    .parts
                    .iter()
                    .all(|part| is_fixed(findings, part.measure))
                && first.per.is_none(),
            is_ratio: first.per.is_some(),
            outcomes: group.outcomes.clone(),
        }
    }

    pub fn has_items(&self) -> bool {
        self.items != Items::None
    }

    pub fn unit(&self) -> Unit {
        if self.kind == Kind::Number {
            Unit::Number
        } else {
            Unit::Chance
        }
    }

    /// Whether the title already says what sort of figure it is, as "Chance to cast" does.
    pub fn names_its_unit(&self) -> bool {
        let first = self.title.split(' ').next().unwrap_or_default();
        let sorts: &[&str] = match self.unit() {
            Unit::Chance => &["Chance", "Odds", "Probability", "Risk", "Share"],
            Unit::Number => &["Average", "Mean", "Expected"],
        };
        sorts.contains(&first) && first != self.title
    }

    /// "Damage (average, given hit)".
    pub fn heading(&self) -> String {
        let sort = if self.kind == Kind::Number {
            "average"
        } else {
            "chance"
        };
        let sort = (!self.names_its_unit() && !self.is_fixed).then(|| sort.to_owned());
        let asides: Vec<String> = sort
            .into_iter()
            .chain(self.condition.iter().map(|given| format!("given {given}")))
            .collect();
        if asides.is_empty() {
            self.title.clone()
        } else {
            format!("{} ({})", self.title, asides.join(", "))
        }
    }

    /// For the middle of a sentence: "the chance of “Cast”", or of one `outcome` of a label.
    pub fn phrase(&self, outcome: Option<&str>) -> String {
        let title = &self.title;
        let phrase = match outcome.map(|outcome| plain(outcome).replace('_', " ")) {
            Some(outcome) if ["Outcome", "Result"].contains(&title.as_str()) => {
                format!("the chance of “{outcome}”")
            }
            Some(outcome) => format!("the chance of “{outcome}” for “{title}”"),
            None if self.names_its_unit() => {
                format!("the {}{}", title[..1].to_lowercase(), &title[1..])
            }
            None if self.is_fixed => format!("“{title}”"),
            None if self.kind == Kind::Number => format!("the average of “{title}”"),
            None => format!("the chance of “{title}”"),
        };
        match &self.condition {
            Some(given) => format!("{phrase} (given {given})"),
            None => phrase,
        }
    }
}

/// A path in words: "party Harry hit points".
fn spoken(path: &[MeasureStep]) -> String {
    let step = |step: &MeasureStep| match step {
        MeasureStep::Field(field) => plain(field).replace(['_', '.'], " "),
        MeasureStep::Item {
            name: Some(name), ..
        } => plain(name),
        MeasureStep::Item { position, .. } => position.to_string(),
    };
    let steps = path.iter().map(step).collect::<Vec<_>>().join(" ");
    steps.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Items that share a name are told apart by their positions.
fn part_names(parts: &[Part]) -> Vec<String> {
    let mut bearers: HashMap<&str, usize> = HashMap::new();
    for part in parts {
        if let PartKey::Item {
            name: Some(name), ..
        } = &part.key
        {
            *bearers.entry(name).or_default() += 1;
        }
    }
    let name = |part: &Part| match &part.key {
        PartKey::Item {
            name: Some(name), ..
        } if bearers[&**name] == 1 => name.to_string(),
        PartKey::Item {
            name: Some(name),
            position,
        } => format!("{name} ({position})"),
        PartKey::Item { position, .. } => position.to_string(),
        PartKey::Field(path) => capitalised(&spoken(path)),
    };
    parts.iter().map(name).collect()
}

fn is_fixed(findings: &Findings, measure: MeasureId) -> bool {
    let readings = findings
        .runs
        .iter()
        .filter_map(|run| run.readings[measure].as_ref());
    let mut estimates = readings.flat_map(|reading| &reading.estimates).peekable();
    estimates.peek().is_some() && estimates.all(|estimate| estimate.is_fixed)
}

/// Whether a figure can be missing only because a roll has no results at all, as AnyDice's empty die has none.
pub(super) fn has_no_conditions(findings: &Findings) -> bool {
    let is_plain = |it: &Measure| it.given.is_none() && it.per.is_none() && it.steps.is_none();
    findings.is_quick_question && findings.measures.iter().all(is_plain)
}
