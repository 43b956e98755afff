//! What each node of the graph is worth, and the best option at each choice.
//!
//! Components are solved from the last back to the first. A node on no cycle takes one sum or one comparison. A
//! `cycle` is solved by policy `iteration`, among the ways of playing that are sure of `ending`.

mod backwards;
mod cycle;
mod ending;
mod iteration;
mod stalling;
mod tolerance;

pub(super) use backwards::{Values, solve};
pub(super) use cycle::Unknown;
