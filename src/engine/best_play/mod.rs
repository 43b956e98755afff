//! The solver: a `Program` with choices and a goal in, the best strategy out.

mod decision;
mod goal;
mod refusal;
mod solution;

pub(crate) use decision::{Decision, Part, Situation, Worth};
pub(crate) use goal::{BUDGET, Goal};
pub(crate) use refusal::{Growing, Refusal, Taken};
pub(crate) use solution::{Solution, solve};
