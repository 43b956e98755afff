//! The solver: a `Program` with choices and a goal in, the best strategy out.
//!
//! 1. `slice` drops all that the goal does not need, and turns running totals into payments.
//! 2. `code` cuts what is left at each choice and at each stretch of dice.
//! 3. `explore` builds the `graph`. Its nodes are *situations*: a place, and the values that are live there. A
//!    chooser thus knows all of the past that can matter, and nothing of the future.
//! 4. `values` solves the graph backwards, and `search` goes on until what was cut from it no longer counts.
//! 5. The `solution` gives the strategy as tables to `describe`, as a program to `replay`, and as exact `tallies`.
//!
//! `let roll = d6; if choose([false, true]) { roll = d6 }; roll` has a start, a die, six choices, one more die and
//! six ends. The second die is worth 3.5, so the choices are worth 3.5, 3.5, 3.5, 4, 5 and 6, and the start 4.25.

mod blame;
mod chain;
mod code;
mod decision;
mod describe;
mod explore;
mod goal;
mod graph;
mod names;
mod refusal;
mod replay;
mod search;
mod slice;
mod solution;
mod sums;
mod tallies;
#[cfg(test)]
mod tests;
mod values;
mod visits;
mod work;

pub(crate) use decision::{Decision, Worth};
pub(crate) use goal::{BUDGET, Goal};
pub(crate) use refusal::{Growing, Refusal, Taken};
pub(crate) use solution::{Solution, solve};
