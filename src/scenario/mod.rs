//! TOML, sweeps, variants and rosters to a list of cases.
//!
//! `find` turns the command line's words into `Found` scenarios, `Found::load` reads one into a `Scenario`,
//! and `Scenario::case` gives the compiler one variant at one point of the sweep.

pub(crate) mod case;
mod code;
pub(crate) mod copy;
mod document;
pub(crate) mod figures;
mod files;
mod find;
mod folder;
mod fractions;
mod input;
mod inputs;
mod keys;
mod limits;
mod load;
mod model;
pub(crate) mod night;
mod night_file;
mod night_table;
mod objective;
mod overrides;
mod questions;
mod quick;
pub(crate) mod rewrite;
mod roster;
mod roster_path;
mod rosters;
pub(crate) mod samples;
mod specs;
mod sweep;
#[cfg(test)]
mod tests;
pub(crate) mod text;
mod tune;
mod values;
mod variants;

pub use files::{FileSource, MemoryFiles};
pub(crate) use files::{Files, resolved};
pub(crate) use find::{Found, bundled, find};
pub(crate) use inputs::{module_name, read_source};
pub(crate) use load::{from_script, from_text};
pub(crate) use model::*;
pub(crate) use night_file::NightFile;
pub(crate) use overrides::Overrides;
pub(crate) use quick::quick_question;
pub(crate) use roster::{Column, Roster, Spreadsheet};
pub(crate) use roster_path::names_a_roster;
pub(crate) use specs::*;
