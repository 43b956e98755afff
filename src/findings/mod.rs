//! Everything that a study found, as plain data that can be serialised.
//!
//! It holds no scenario and no syntax, and every name in it has been resolved. So a format only draws it,
//! and never works a fact out again.

mod balance;
mod chart;
mod command;
mod config;
mod goal;
mod index;
mod measure;
pub(crate) mod night;
mod run;
pub(crate) mod sensitivity;
mod serialise;
mod setup;
pub(crate) mod strategy;
mod whole;

pub(crate) use balance::{Balance, Design, Effort, Home, Knob};
pub(crate) use chart::Chart;
pub(crate) use command::{Change, Command, Verb};
pub(crate) use config::RunConfig;
pub(crate) use goal::{Aim, Candidate, Check, Edge, Expect, Solution, Solve, Test};
pub(crate) use index::{CaseId, MeasureId, RunId, VariantId};
pub(crate) use measure::{Figure, Group, Items, Kind, Measure, Part, PartKey, figures};
pub(crate) use run::{Comparison, Joint, Reading, Run};
pub(crate) use setup::{
    Axis, AxisValue, Case, Definition, Dim, Rules, RulesText, Setting, Value, Variant,
    VariantChange,
};
pub(crate) use whole::Findings;
