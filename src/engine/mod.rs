//! Three readers of one `Program`: the simulator, the exact engine, and the tracer.

pub(crate) mod best_play;
mod components;
pub(crate) mod exact;
mod flow;
pub(crate) mod jumps;
pub(crate) mod simulate;
pub(crate) mod tables;
mod tally;
#[cfg(test)]
mod tests;
mod throw;
pub(crate) mod trace;

pub(crate) use tally::{Rest, Stop, Tally, VALUE_LIMIT};
