//! Why a game has no strategy.

use std::sync::Arc;

use crate::program::event::Value;
use crate::program::{ChoicePlace, Fault, Variable};

#[derive(Clone, Debug)]
pub(crate) enum Refusal {
    /// Some play meets an error. A loop with no choice in it that never ends is `Fault::TooMuchWork`.
    Fault {
        fault: Fault,
        /// The last few choices on a short way there, in the order made. Empty if it comes before any.
        after: Vec<Taken>,
    },
    /// The budget or the memory ran out.
    TooLarge {
        situations: usize,
        /// Those with the most values first. Empty if the dice, and not the situations, were too many.
        growing: Vec<Growing>,
    },
    /// Taking this option again and again makes the goal as high, or as low, as its chooser likes.
    Unbounded(Taken),
    /// No way of playing is sure to end. The choice is one that play can be stuck at.
    NeverEnds(Arc<ChoicePlace>),
    /// Both sides do best to wait for the other, so the answer depends on who has to give way.
    Standoff(Taken),
    /// The answer rests on the far end of an endless roll, as when `d6!` may be rerolled for nothing.
    EndlessTail(Option<Arc<ChoicePlace>>),
    Cancelled,
}

/// One option of one choice.
#[derive(Clone, Debug)]
pub(crate) struct Taken {
    pub place: Arc<ChoicePlace>,
    pub option: Value,
}

/// A variable that has many values among the situations of one choice.
#[derive(Clone, Debug)]
pub(crate) struct Growing {
    pub place: Arc<ChoicePlace>,
    pub variable: Variable,
    pub lowest: Value,
    pub highest: Value,
    pub distinct: usize,
}
