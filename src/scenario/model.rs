//! A scenario once it is read: its axes and variants, and the case at each point.

use std::collections::HashSet;
use std::sync::Arc;

use super::case::{Assignment, Case, Layer, Measures};
use super::input::Input;
use super::night::Night;
use super::roster::Roster;
use super::specs::{ChartSpec, Condition, ExpectSpec, Objective, Options, SolveSpec};
use crate::diagnostic::{Diagnostic, Span};
use crate::language::label_key;
use crate::rational::Rational;

/// A scenario with the command line's overrides applied.
#[derive(Clone, Debug)]
pub(crate) struct Scenario {
    /// The report's folder below `--out`, with `/` between its parts.
    pub name: String,
    pub title: Option<String>,
    pub description: Option<String>,
    /// As the file gives them. The flags win.
    pub options: Options,
    /// The first changes slowest.
    pub axes: Vec<Axis>,
    /// Never empty: a scenario with no variants has one, called `base`. The first is the baseline.
    pub variants: Vec<Variant>,
    /// Only `balance` looks at it.
    pub tune: Option<Tune>,
    /// The top-level `where`.
    pub condition: Option<Condition>,
    pub night: Option<Arc<Night>>,
    /// With a `night`, there may be none.
    pub measures: Measures,
    /// The flag's, or else the file's.
    pub objective: Option<Objective>,
    pub charts: Vec<ChartSpec>,
    pub solves: Vec<SolveSpec>,
    pub expects: Vec<ExpectSpec>,
    pub rosters: Vec<Arc<Roster>>,
    /// Every file read, the scenario's own first, by names that are never absolute.
    pub inputs: Vec<String>,
    /// The `use` and `--use` files, which every variant shares.
    pub house_rules: Vec<HouseRules>,
    /// The script's text.
    pub script: String,
    pub warnings: Vec<Diagnostic>,
    /// The sheets of workbooks that were passed over.
    pub notes: Vec<String>,
    /// `use`, the script, `[settings]`, `[params]` and `--use`.
    pub(super) layers: Vec<Layer>,
    /// `--set`, but for those that fixed an axis.
    pub(super) set: Vec<Arc<Assignment>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Axis {
    /// The key, joined by dots.
    pub name: String,
    /// What reports call it, where the scenario says.
    pub label: Option<String>,
    pub origin: AxisOrigin,
    /// Where the key is written.
    pub span: Span,
    /// Never empty, and no two are shown alike. An axis that `--set` fixed stays, with that one value.
    pub values: Vec<AxisValue>,
    /// Where the values are records, the key of each one's name.
    pub(super) row_keys: HashSet<String>,
}

/// `[tune]`.
#[derive(Clone, Debug)]
pub(crate) struct Tune {
    pub span: Span,
    /// A mistake in them is kept until they are wanted. One that `--set` fixed stays, with that one value.
    pub knobs: Result<Vec<Axis>, Diagnostic>,
}

/// What gave an axis its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AxisOrigin {
    File,
    SweepFlag,
    SetFlag,
}

#[derive(Clone, Debug)]
pub(crate) struct AxisValue {
    /// For tables and charts: `3`, `true`, `evocation`, or a record's name or position.
    pub shown: String,
    /// For CSV and JSON. The same as `shown`, but a row with no `name` field always goes by its position.
    pub id: String,
    pub assignment: Arc<Assignment>,
}

impl Axis {
    /// Whether `--set` or `--sweep` gave its values.
    pub fn is_from_a_flag(&self) -> bool {
        self.origin != AxisOrigin::File
    }

    /// `class.Mage.hp` is, in a case where `class` is the Warrior.
    fn is_for_another_row(&self, layer: &Layer, row: &Assignment) -> bool {
        let Layer::Value(assignment) = layer else {
            return false;
        };
        let Some([name, _, ..]) = assignment.key.strip_prefix(&row.key[..]) else {
            return false;
        };
        let key = label_key(name);
        self.row_keys.contains(&key)
            && row.value.field(name).is_none()
            && row.value.row_label().map(label_key) != Some(key)
    }
}

impl AxisValue {
    pub fn number(&self) -> Option<Rational> {
        match self.assignment.value {
            Input::Number(number) => Some(number.into()),
            Input::Fraction(number, _) => Some(number),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Variant {
    pub name: String,
    pub description: Option<String>,
    /// Where its name is written. `None` for `base`, and for the baseline that `compare` adds.
    pub span: Option<Span>,
    /// Its `use` files and its `rules`.
    pub house_rules: Vec<HouseRules>,
    /// What it lays over the scenario: `use`, `rules`, `set`, then `add`.
    pub layers: Vec<Layer>,
}

/// The text of rules that the user wrote, for the report.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct HouseRules {
    /// The file's name, or `None` for a variant's `rules`.
    pub file: Option<String>,
    pub text: String,
}

impl Scenario {
    /// How many combinations the axes have, before any `where`. One where there are no axes.
    pub fn points(&self) -> usize {
        self.axes.iter().map(|axis| axis.values.len()).product()
    }

    /// For each axis, the position of its value at this point.
    pub fn positions(&self, mut point: usize) -> Vec<usize> {
        let mut positions = vec![0; self.axes.len()];
        for (position, axis) in positions.iter_mut().zip(&self.axes).rev() {
            *position = point % axis.values.len();
            point /= axis.values.len();
        }
        positions
    }

    /// Each axis's value at this point.
    pub fn values(&self, point: usize) -> impl Iterator<Item = &AxisValue> {
        self.axes
            .iter()
            .zip(self.positions(point))
            .map(|(axis, position)| &axis.values[position])
    }

    pub fn case(&self, variant: usize, point: usize) -> Case {
        self.case_under(&[], variant, point)
    }

    /// The scenario with these values given as `--set` gives them.
    pub fn under(&self, design: &[Arc<Assignment>]) -> Self {
        let mut scenario = self.clone();
        scenario.set.extend_from_slice(design);
        scenario
    }

    /// A case of `under(design)`.
    pub fn case_under(&self, design: &[Arc<Assignment>], variant: usize, point: usize) -> Case {
        // Axes come after `--use`, or a house rule could flatten a sweep while its rows kept their labels.
        let swept = self.values(point).map(|value| &value.assignment);
        let mut values: Vec<_> = swept.chain(&self.set).chain(design).cloned().collect();
        // A whole record goes before its fields, which it would otherwise overwrite.
        values.sort_by_key(|assignment| assignment.key.len());
        let mut layers = self.layers.clone();
        layers.extend(values.into_iter().map(Layer::Value));
        layers.extend_from_slice(&self.variants[variant].layers);
        for (axis, row) in self.axes.iter().zip(self.values(point)) {
            if !axis.row_keys.is_empty() {
                layers.retain(|layer| !axis.is_for_another_row(layer, &row.assignment));
            }
        }
        Case {
            layers,
            cancel: Default::default(),
            night: self.night.clone(),
            measures: self.measures.clone(),
            objective: self.objective.clone(),
            pairs: self
                .charts
                .iter()
                .filter_map(|chart| chart.pair())
                .collect(),
        }
    }

    /// The scenario's own layers, and then those of each variant.
    pub fn all_layers(&self) -> impl Iterator<Item = &Layer> {
        self.layers
            .iter()
            .chain(self.variants.iter().flat_map(|variant| &variant.layers))
    }

    /// Every value that the user gave, with one for each axis: what to hold `Usage::keys` against.
    pub fn assignments(&self) -> impl Iterator<Item = &Arc<Assignment>> {
        self.all_layers()
            .filter_map(|layer| match layer {
                Layer::Value(assignment) => Some(assignment),
                _ => None,
            })
            .chain(self.axes.iter().map(|axis| &axis.values[0].assignment))
            .chain(&self.set)
    }
}
