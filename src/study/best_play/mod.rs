//! Best play in a study: which measure is the goal, solving a run for it, and its strategy as rules.
//!
//! `situations` joins the solver's tables into one for each choice as it is written. `rules` then finds the exact
//! rules, and `thumb` a few rough ones where those are many.

mod check;
mod decisions;
mod options;
mod origins;
mod refusals;
mod rules;
mod scoring;
mod situations;
mod solving;
mod target;
mod thumb;

pub(super) use check::Promise;
pub(super) use decisions::strategy;
pub(super) use solving::{replay, solve};
pub(super) use target::Target;
