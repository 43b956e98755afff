//! Moves each input of a scenario by itself, and ranks what that does.
//!
//! `moves` lists the changes, `trials` shares out the dice, `play` runs one change, and `rank` puts it together.

mod baseline;
mod moves;
mod play;
mod rank;
mod trials;

pub(super) use moves::is_an_axis;
