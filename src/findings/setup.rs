//! What the figures rest on: axes, cases, variants, and the rules and values in force.

use crate::rational::Rational;
use serde::Serialize;

/// A direction along which figures differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Dim {
    Variant,
    /// A position in `Findings::axes`.
    Axis(usize),
    /// The parts of a group.
    Item,
    /// A label's outcome, or a value in a distribution.
    Outcome,
}

/// A value that the user gave.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Value {
    Number(Rational),
    Truth(bool),
    Label(String),
    /// A roster's cell, as typed.
    Cell(String),
    List(Vec<Value>),
    Record(Vec<(String, Value)>),
    Roster {
        file: String,
        rows: usize,
    },
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Axis {
    /// The key, joined by dots.
    pub name: String,
    /// The name without its module, for a setting that no other axis could be taken for. Or else the name.
    pub short_name: String,
    /// What reports call it, where the scenario says.
    pub label: Option<String>,
    /// Never empty.
    pub values: Vec<AxisValue>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct AxisValue {
    /// `3`, `true`, `evocation`, or a record's name or position.
    pub shown: String,
    /// For files that programs read. It is `shown`, but for a roster's row with no `Name`, which goes by position.
    pub id: String,
    pub value: Value,
}

impl AxisValue {
    pub fn number(&self) -> Option<Rational> {
        match self.value {
            Value::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn truth(&self) -> Option<bool> {
        match self.value {
            Value::Truth(truth) => Some(truth),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Case {
    /// For each axis, the position of its value.
    pub places: Vec<usize>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Variant {
    pub name: String,
    pub description: Option<String>,
    /// False for `base`, and for the baseline that `compare` adds.
    pub is_written: bool,
    pub changes: Vec<VariantChange>,
    pub house_rules: Vec<RulesText>,
    /// Those that it read, in order of name. One that is swept appears once for each value.
    pub settings: Vec<Setting>,
}

impl Variant {
    pub fn changes_nothing(&self) -> bool {
        self.changes.is_empty() && self.house_rules.is_empty()
    }
}

/// One key of a variant's `set` or `add`.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct VariantChange {
    pub key: String,
    pub value: Value,
    pub adds: bool,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct RulesText {
    /// `None` for a variant's `rules`.
    pub file: Option<String>,
    pub text: String,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Setting {
    /// `dresden.backlash_per_point`, or a bare name for the script's own.
    pub name: String,
    /// As the language would write it.
    pub value: String,
    pub doc: String,
    /// Whether anything overrode the value that its module gives it.
    pub changed: bool,
}

/// What all the variants share.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Rules {
    pub script: String,
    pub definitions: Vec<Definition>,
    pub house_rules: Vec<RulesText>,
    /// Each key that `[params]` or `--set` fixes, with the value in force.
    pub fixed: Vec<(String, Value)>,
    /// Every file read, the scenario's own first, by names that are never absolute.
    pub inputs: Vec<String>,
}

/// An entry of `[measure]`, as written.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Definition {
    pub name: String,
    pub value: String,
    pub given: Option<String>,
}
