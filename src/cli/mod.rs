//! The command line: one file for each command. The only place that prints, shows progress or exits.

mod anydice;
mod balance;
mod check;
mod compare;
mod completions;
mod entry;
mod fight;
mod flags;
mod interrupt;
mod list;
mod new;
mod odds;
mod outcome;
mod output;
mod pipeline;
mod progress;
mod rules;
mod run;
mod sensitivity;
mod serve;
mod trace;
mod verify;

pub(crate) use entry::main;
