//! Best play as people read it, and as programs do.
//!
//! `sections` decides what is told of each choice, in `words`. Each format then sets that out.

mod data;
mod maps;
mod sections;
mod words;

pub(super) use data::{goal, of_run, situations};
pub(super) use maps::maps;
pub(super) use sections::{Section, told};
