//! Tables for people, before they become terminal text, Markdown or HTML.

mod extremes;
mod goals;
mod lists;
mod measures;
mod model;
mod pivot;
mod values;

pub(super) use goals::{expectations, solutions};
pub(super) use measures::{differences, estimates};
pub(super) use model::{Entry, Room, Row, Table, is_bare};
pub(super) use values::{distributions, distributions_as};
