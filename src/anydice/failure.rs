//! Why a step could not be worked out, before its place is known.

use super::limits::{MOST_BYTES, MOST_ITEMS, MOST_VALUES, MOST_WORK};
use crate::cancel::cancelled;
use crate::diagnostic::Diagnostic;
use crate::engine::Stop;
use crate::phrases::grouped;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Failure {
    TooMuchWork,
    TooMuchMemory,
    TooManyValues,
    TooManyItems,
    TooManyDice,
    TooRare,
    Overflow,
    ZeroToNegativePower,
    DieAsPosition,
    Cancelled,
}

pub(super) type Attempt<T> = Result<T, Failure>;

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Cancelled => Self::Cancelled,
            _ => Self::TooMuchWork,
        }
    }
}

impl Failure {
    pub fn explain(self) -> Diagnostic {
        const SMALLER: &str = "use fewer or smaller dice";
        let past = |what: &str, most: usize, unit: &str| {
            Diagnostic::error(format!(
                "{what} is past the limit of {} {unit}",
                grouped(most)
            ))
        };
        match self {
            Self::TooMuchWork => Diagnostic::error("this is too large to work out")
                .note(format!(
                    "the limit for a program is {} billion steps of work, which take about as many seconds",
                    MOST_WORK / 1_000_000_000
                ))
                .help("use fewer dice or a shorter loop, or relabel a die so that faces which count alike are one, as in `d{0:6, 1:4}`")
                .help("or write the roll in oddsmith's own language, which can simulate it"),
            Self::TooMuchMemory => past("this program", MOST_BYTES / 1_000_000, "MB of memory")
                .help("hold fewer large dice and long sequences at once"),
            Self::TooManyValues => past("this roll", MOST_VALUES, "different results").help(SMALLER),
            Self::TooManyItems => past("this sequence", MOST_ITEMS, "items")
                .help("use a shorter range, or fewer repeats"),
            Self::TooManyDice => past("this pool", MOST_ITEMS, "dice").help(SMALLER),
            Self::TooRare => {
                Diagnostic::error("the rolls that give a result here are too rare to work out")
                    .help("give `d{}` for fewer of them")
            }
            Self::Overflow => Diagnostic::error("a number here grows too large")
                .note(format!("the limit is {} either way", grouped(i64::MAX)))
                .help("divide sooner, or use smaller numbers"),
            Self::ZeroToNegativePower => Diagnostic::error("0 has no negative power")
                .help("test for 0 with an `if` first"),
            Self::DieAsPosition => {
                Diagnostic::error("the position before `@` must be a number or a sequence, and this is a die")
                    .help("roll it through a function, as in `function: pick N:n of DICE:d { result: N@DICE }`")
            }
            Self::Cancelled => cancelled(),
        }
    }
}
