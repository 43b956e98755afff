//! A slice as flat steps, which run from one *point* to the next. A point is a choice, a stretch of dice, or the end.

mod groups;
mod live;
mod steps;
mod writer;

pub(super) use steps::{Code, Point, PointKind, Slot, Step, Stretch};
pub(super) use writer::{Apart, write};
