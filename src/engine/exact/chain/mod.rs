//! Solves a loop as a Markov chain, in which each state is worked out once however many turns may meet it.
//!
//! The loop's body is run on the states that are new, and the `graph` keeps where each one leads. Its nodes are the
//! states at the head of the loop, and those before each roll inside it, nested loops included. The `network` puts
//! them in an order in which chance flows one way, once each cycle is solved by `factoring`.
//!
//! ```text
//! while hp > 0 { hp -= d3 - 1 }      2 ─▶ 2, 1 or 0    becomes    2 ─▶ 1 or 0, at even chances
//!                                    1 ─▶ 1 or 0                  1 ─▶ 0
//! ```
//!
//! A count of rounds would make every state new, so counters are left out of the graph, and so are the values that
//! the loop never reads. Chance is sent through the one network for each of their `levels`, lowest first.

mod components;
mod factoring;
mod graph;
mod heads;
mod levels;
mod network;

pub(super) use graph::{Graph, Patience};
pub(super) use heads::{Chain, Layout};
pub(super) use levels::MOST_COUNT;
