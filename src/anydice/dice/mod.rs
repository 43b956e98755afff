//! AnyDice's values, and what its operators and built-in functions do to them. Nothing here knows of variables.

mod builtins;
mod calculator;
mod memory;
mod mixture;
mod numbers;
mod operators;
mod pools;
mod rolls;
mod touch;
mod value;

pub(super) use builtins::Builtin;
pub(super) use calculator::Calculator;
pub(super) use memory::Held;
pub(super) use mixture::Mixture;
pub(super) use numbers::Plain;
pub(super) use rolls::Rolls;
pub(super) use touch::{Limit, Touch};
pub(super) use value::{Die, Items, Value};
