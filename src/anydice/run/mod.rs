//! Walks a program's syntax, and gathers its outputs.

mod calls;
mod expansion;
mod expressions;
mod free_variables;
mod machine;
mod memo;
mod pace;
mod program;
mod shortcut;
mod statements;
mod warnings;

pub(crate) use program::run;
