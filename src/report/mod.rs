//! Findings to what people read: text for standard output, and a folder of CSV files, charts and a page.
//!
//! `subject` and `slice` arrange the findings; `table`, `story` and `chart` make tables, sentences and
//! pictures of them; each format then has a file of its own. Nothing here prints.

mod amount;
pub(crate) mod balance;
mod bins;
mod chart;
mod chart_data;
mod colour;
mod csv;
mod folder;
mod histogram;
mod html;
mod json;
mod library;
pub(crate) mod live;
mod markdown;
mod method;
mod naming;
mod night;
pub(crate) mod outputs;
mod preface;
pub(crate) mod sensitivity;
mod slice;
mod story;
mod strategy;
mod subject;
mod summary;
mod table;
mod terminal;
mod text;
mod trace;
mod write;

pub(crate) use csv::summary_text as csv;
pub(crate) use folder::{Destination, ReportFiles, folder_key};
pub(crate) use histogram::distributions;
pub(crate) use html::{IndexEntry, command as quoted_command, write_index};
pub(crate) use json::json;
pub(crate) use library::Library;
pub(crate) use markdown::markdown;
pub(crate) use terminal::tables;
pub(crate) use text::{defused, plain, shortened, words};
pub(crate) use trace::{night_story, story_lines, trace};
pub(crate) use write::write;
