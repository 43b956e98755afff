//! The readers of a `Program`: the simulator, the exact engine, the solver of best play, and the tracer.

pub(crate) mod best_play;
mod components;
mod elimination;
pub(crate) mod exact;
mod flow;
pub(crate) mod jumps;
mod links;
pub(crate) mod simulate;
pub(crate) mod tables;
mod tally;
#[cfg(test)]
mod tests;
mod throw;
pub(crate) mod trace;
mod vectors;

pub(crate) use tally::{Rest, Stop, Tally, VALUE_LIMIT};
