//! Mistakes that compile, but would give a quietly wrong number.

mod checks;
pub(super) mod divisions;
pub(super) mod evidence;
pub(super) mod linter;
mod namesakes;
mod reach;
pub(super) mod turns;
