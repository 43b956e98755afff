//! Writes into a scenario's text what was given beside it, and keeps its comments and layout.

mod draft;
mod flags;
mod night;
mod rolls;

pub(crate) use draft::with_options;
pub(crate) use flags::with_flags;
pub(crate) use night::{Fight, with_fights};
pub(crate) use rolls::of_rolls;
