//! Tests that hold the solver against brute force, and against answers worked out by hand.

mod boards;
mod cases;
mod scripts;
mod support;
mod trees;
