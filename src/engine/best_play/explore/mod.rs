//! Builds the graph of situations, breadth first, by running the code from each situation to those after it.

mod explorer;
mod keys;
mod machine;
mod stretches;

pub(super) use explorer::{Explorer, Totals};
pub(super) use keys::Keys;
