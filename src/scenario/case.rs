//! One case of a scenario: all that the compiler needs to make a program.

use std::sync::Arc;

pub(crate) use super::input::*;
use super::night::Night;
use super::specs::{Objective, Placed};
use crate::cancel::CancelToken;
use crate::diagnostic::Span;
use crate::language::syntax::{Expr, Module, Unit};

#[derive(Clone, Debug)]
pub(crate) struct Case {
    /// Rules and values in the order in which they are taken: the last wins.
    pub layers: Vec<Layer>,
    pub night: Option<Arc<Night>>,
    pub measures: Measures,
    pub objective: Option<Objective>,
    /// The names of the two measures of each joint chart.
    pub pairs: Vec<[Placed<String>; 2]>,
    /// Stops the compiler, which may take a second over a large case.
    pub cancel: CancelToken,
}

#[derive(Clone, Debug)]
pub(crate) enum Layer {
    /// One level of house rules (`use`, `--use`, or a variant's `use`), each module under its own name.
    Modules(Arc<[Module]>),
    /// The scenario's script. Its statements are the trial.
    Script(Arc<Unit>),
    /// A variant's `rules`. A bare name here replaces the script's item of that name, if it has one.
    Rules(Arc<Unit>),
    Value(Arc<Assignment>),
}

/// A value from `[params]`, `[settings]`, an axis, `--set`, or a variant's `set` or `add`.
#[derive(Debug)]
pub(crate) struct Assignment {
    /// The key, split at its dots. The compiler works out whether it is a parameter, a field or a setting.
    pub key: Vec<String>,
    pub value: Input,
    pub origin: Origin,
    /// Where the key is written.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Params,
    Settings,
    Axis,
    SetFlag,
    VariantSet,
    /// Adds to the number that the earlier layers left.
    VariantAdd,
}

#[derive(Clone, Debug)]
pub(crate) enum Measures {
    Named(Arc<[MeasureSpec]>),
    /// For `odds`: the script's last expression, as `result` or as its own fields.
    LastExpression {
        given: Option<Arc<Expr>>,
    },
}

/// One entry of `[measure]`.
#[derive(Debug)]
pub(crate) struct MeasureSpec {
    pub name: String,
    pub value: Expr,
    /// With this, the measure is the mean of `value` over the mean of this.
    pub per: Option<Expr>,
    pub given: Option<Expr>,
    pub label: Option<String>,
    pub better: Option<Better>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Better {
    Higher,
    Lower,
    /// Nearer to the band from the first to the second.
    Within(f64, f64),
}

impl Better {
    /// The less, the better.
    pub fn cost(self, value: f64) -> f64 {
        match self {
            Self::Higher => -value,
            Self::Lower => value,
            Self::Within(low, high) => (low - value).max(value - high).max(0.0),
        }
    }
}
