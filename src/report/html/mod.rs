//! `report.html` and `index.html`: pages that need no script, no network and no other file.

mod document;
mod index;
mod page;
mod rules;
mod strategy;
mod table;

pub(super) use document::document;
pub(crate) use index::{IndexEntry, write_index};
pub(crate) use page::command;
pub(super) use page::{figure, header, report, rules_and_command, summary, tables, warnings};
pub(super) use rules::in_force;
pub(super) use strategy::best_play;
pub(super) use table::{ROOM, section};
