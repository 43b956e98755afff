//! Runs programs in the language of AnyDice (anydice.com, by Jasper Flick).
//!
//! Its variables hold whole distributions, where ours hold what one trial rolled, so it has an interpreter of its
//! own. `parser` reads a program, `run` walks it, and `dice` works out each step with the exact engine's
//! arithmetic. The `Answer` then becomes the `Findings` that every report is drawn from.

mod answer;
mod dice;
mod failure;
mod findings;
mod limits;
mod parser;
mod recognise;
mod run;
mod syntax;

pub(crate) use answer::Answer;
pub(crate) use recognise::{RECOGNISED, recognised, run_if_recognised};
pub(crate) use run::run;
