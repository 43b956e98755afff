//! Cuts a program down to what one question needs, so that situations hold as little as they can.

mod form;
mod prune;
mod sliced;
mod totals;

pub(super) use sliced::{Checks, Slice};
