//! What `balance` found: the best design beside today's, the runners-up, and the lines to paste in.

mod charts;
mod files;
mod formats;
mod page;
mod paste;
mod tables;
mod words;

pub(crate) use files::{csv, json, write};
pub(crate) use formats::{markdown, terminal};
pub(crate) use page::fragments;
pub(crate) use words::verdict;
