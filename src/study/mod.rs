//! Runs a scenario's cases and gives its findings.
//!
//! `Study::prepare` compiles every case and refuses whatever is wrong, before any die is rolled.
//! `Study::run` then asks an engine about each case, and draws the conclusions.

mod adjustable;
mod answer;
mod balance;
mod best_play;
mod charts;
mod compare;
mod compiled;
mod execute;
mod goals;
mod groups;
mod house_rules;
mod joining;
mod lints;
mod measures;
mod night;
mod overlay;
mod pairs;
mod pinned;
mod precision;
mod prepared;
mod progress;
mod rosters;
mod rough;
mod run;
mod selection;
mod sensitivity;
mod settle;
mod setup;
#[cfg(test)]
mod tests;
mod trace;
mod tracks;
mod unread;
mod verdicts;
mod verify;
mod warnings;
pub(crate) mod workers;

pub(crate) use adjustable::adjustable;
pub(crate) use balance::Tuning;
pub(crate) use compiled::Thoroughness;
pub(crate) use overlay::overlay;
pub(crate) use pinned::{Side, against_pinned};
pub(crate) use prepared::Study;
pub(crate) use progress::Progress;
pub(crate) use trace::Play;
pub(crate) use verify::Verification;
