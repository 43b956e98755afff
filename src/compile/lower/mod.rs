//! Syntax to IR, by running the script at compile time: what is fixed is worked out, calls are inlined,
//! and what depends on a roll is written to the builder. Each file adds one part of the language.

mod arrays;
mod assignments;
mod branches;
pub(super) mod builtins;
mod calls;
mod cells;
mod dice;
mod effects;
mod expressions;
pub(super) mod flow;
mod fractions;
mod hints;
mod in_force;
mod inputs;
mod lists;
mod loops;
pub(super) mod lowering;
mod matches;
pub(super) mod measures;
mod merging;
mod night;
mod operators;
mod options;
mod packing;
mod pairs;
mod places;
mod settings;
mod stack;
mod statements;
mod stores;
mod tracking;
mod turns;
mod until;

use super::values::value;
use flow::Flow;
use lowering::Lowering;
