//! What a scenario asks for beyond its measures: options, charts, solutions and balance tests.
//!
//! The reader has checked the names of axes. What needs a measure's kind, fields or labels is left to
//! whoever has compiled the cases, so those names keep their places.

use std::sync::Arc;

use crate::diagnostic::Span;
use crate::language::syntax::Expr;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Placed<T> {
    pub value: T,
    pub span: Span,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Options {
    pub trials: Option<u64>,
    /// A fraction: 0.001 for `"0.1%"`.
    pub precision: Option<f64>,
    pub confidence: Option<f64>,
    pub seed: Option<Seed>,
    pub engine: Option<EngineChoice>,
}

impl Options {
    pub fn leaves_trials_open(&self) -> bool {
        self.trials.is_none() && self.precision.is_none()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seed {
    Fixed(u64),
    Random,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EngineChoice {
    Simulate,
    EveryDie,
    Exact,
    Auto,
}

/// What `choose` aims at: the mean of one measure.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Objective {
    pub direction: Direction,
    pub measure: Placed<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Direction {
    Maximise,
    Minimise,
}

impl Direction {
    /// As a key, and after `--` as a flag.
    pub fn name(self) -> &'static str {
        match self {
            Self::Maximise => "maximise",
            Self::Minimise => "minimise",
        }
    }
}

/// A `where`. Its span gives its text.
pub(crate) type Condition = Arc<Expr>;

/// What `x`, `y`, `series`, `panel` and `find` name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dimension {
    /// A position in `Scenario::axes`.
    Axis(usize),
    Variant,
    /// The position in a list measure. Never for `find`.
    Item,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ChartKind {
    Line,
    Bar,
    Stacked,
    Heatmap,
    Distribution,
    AtLeast,
    AtMost,
    Joint,
}

/// No dimension is named twice, and only a heatmap has `y`.
#[derive(Clone, Debug)]
pub(crate) struct ChartSpec {
    /// Where absent, the kind that suits the measure.
    pub kind: Option<Placed<ChartKind>>,
    /// `cast`, `spell.levels` or `scores`. Where the file has one measure and names none, that one.
    pub measure: Placed<String>,
    pub outcome: Option<Placed<String>>,
    pub x: Option<Placed<Dimension>>,
    pub y: Option<Placed<Dimension>>,
    pub series: Option<Placed<Dimension>>,
    pub panel: Option<Placed<Dimension>>,
    pub condition: Option<Condition>,
    pub title: Option<String>,
    /// Of the file, as typed: not yet made safe.
    pub name: Option<Placed<String>>,
    /// In a joint chart, the measure up the side. `measure` is then the one along the bottom.
    pub against: Option<Placed<String>>,
}

impl ChartSpec {
    pub fn pair(&self) -> Option<[Placed<String>; 2]> {
        let against = self.against.clone()?;
        Some([self.measure.clone(), against])
    }
}

/// `"75%"`, `0.75` or `12`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Goal {
    pub value: f64,
    pub is_percentage: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct SolveSpec {
    pub find: Placed<Dimension>,
    pub measure: Placed<String>,
    pub outcome: Option<Placed<String>>,
    pub aim: Aim,
    pub condition: Option<Condition>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Aim {
    AtLeast(Goal, Pick),
    AtMost(Goal, Pick),
    /// At least the first, and at most the second.
    Between(Goal, Goal, Pick),
    ClosestTo(Goal),
    Highest,
    Lowest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pick {
    First,
    Last,
}

/// Which figure of a number a goal is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Statistic {
    /// Or the chance, for a truth or a label.
    Mean,
    Median,
    P05,
    P95,
    Min,
    Max,
    StdDev,
}

/// How far apart the largest and the smallest figure along an axis may be.
#[derive(Clone, Debug)]
pub(crate) struct GapSpec {
    pub across: Placed<Dimension>,
    pub at_most: Goal,
}

/// It has at least one of its three goals, and `at_least` is not above `at_most`.
#[derive(Clone, Debug)]
pub(crate) struct ExpectSpec {
    pub measure: Placed<String>,
    pub outcome: Option<Placed<String>>,
    pub at_least: Option<Goal>,
    pub at_most: Option<Goal>,
    pub gap: Option<GapSpec>,
    pub statistic: Option<Placed<Statistic>>,
    pub condition: Option<Condition>,
    pub span: Span,
}
