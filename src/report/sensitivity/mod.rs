//! The report of `oddsmith sensitivity`: which inputs matter, in words, tables, tornado charts and a CSV file.

mod charts;
mod data;
mod formats;
mod ranking;
mod table;
mod words;

pub(crate) use data::{csv, json};
pub(crate) use formats::{fragments, markdown, terminal, write};
pub(crate) use words::method;
