//! Numbers, sequences and pools of dice. All are cheap to copy.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use smallvec::SmallVec;

use super::memory::Held;
use super::touch::Touch;
use crate::anydice::failure::{Attempt, Failure};
use crate::engine::exact::Pmf;

pub(in crate::anydice) type Items = SmallVec<[i64; 10]>;

/// Sequences are equal if their items are. Dice are equal only if they were made once, which is quick to see.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::anydice) enum Value {
    Number(i64),
    Sequence(Rc<Sequence>),
    /// So many of one die, and at least one.
    Dice(Rc<Die>, u32),
    /// A number that a depth limit had a part in, such as 1 plus a call that went too deep. It is the one face
    /// of this die. Only operators and mixtures take it as it is: all else calls `plain` first.
    Touched(Rc<Die>),
}

pub(in crate::anydice) struct Sequence {
    pub items: Items,
    pub(super) _held: Held,
}

pub(in crate::anydice) struct Die {
    /// No two dice share one.
    pub id: u64,
    /// Each fits an `i64`, and their chances add up to 1. The empty die has none.
    pub faces: Pmf,
    pub touch: Touch,
    /// 6, if it was written `d6`.
    pub sides: Option<i64>,
    pub(super) _held: Held,
}

impl Die {
    pub fn is_empty(&self) -> bool {
        self.faces.values.is_empty()
    }

    /// Lowest first.
    pub fn pairs(&self) -> impl DoubleEndedIterator<Item = (i64, f64)> {
        self.faces.pairs().map(|(face, it)| (face as i64, it))
    }

    /// 0 for the empty die.
    pub fn greatest(&self) -> i64 {
        self.faces.values.last().map_or(0, |face| *face as i64)
    }
}

impl Value {
    /// With a touched number made an ordinary one, and what had touched it.
    pub fn plain(self) -> (Self, Touch) {
        match self {
            Self::Touched(die) => (Self::Number(die.greatest()), die.touch),
            _ => (self, Touch::NONE),
        }
    }

    pub fn is_dice(&self) -> bool {
        matches!(self, Self::Dice(..))
    }

    pub fn is_empty_die(&self) -> bool {
        matches!(self, Self::Dice(die, _) if die.is_empty())
    }

    pub fn touch(&self) -> Touch {
        match self {
            Self::Dice(die, 1) | Self::Touched(die) => die.touch,
            Self::Dice(die, count) => die.touch.repeated(f64::from(*count)),
            _ => Touch::NONE,
        }
    }

    /// A sequence's items, or a number alone. Dice have none.
    pub fn items(&self) -> &[i64] {
        match self {
            Self::Number(number) => std::slice::from_ref(number),
            Self::Sequence(sequence) => &sequence.items,
            Self::Dice(..) | Self::Touched(_) => &[],
        }
    }

    /// Of its `items`.
    pub fn sum(&self) -> Attempt<i64> {
        checked_sum(self.items().iter().copied())
    }

    /// As the name of an output shows it.
    pub fn shown(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Touched(die) => die.greatest().to_string(),
            Self::Sequence(sequence) if sequence.items.is_empty() => "{}".to_owned(),
            Self::Sequence(_) => "{?}".to_owned(),
            Self::Dice(die, _) if die.is_empty() => "d{}".to_owned(),
            Self::Dice(die, count) => {
                let count = if *count > 1 {
                    count.to_string()
                } else {
                    String::new()
                };
                let sides = die.sides.map_or("{?}".to_owned(), |it| it.to_string());
                format!("{count}d{sides}")
            }
        }
    }
}

pub(super) fn checked_sum(numbers: impl Iterator<Item = i64>) -> Attempt<i64> {
    i64::try_from(numbers.map(i128::from).sum::<i128>()).map_err(|_| Failure::Overflow)
}

impl PartialEq for Sequence {
    fn eq(&self, other: &Self) -> bool {
        self.items == other.items
    }
}

impl Eq for Sequence {}

impl Hash for Sequence {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.items.hash(state);
    }
}

impl PartialEq for Die {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Die {}

impl Hash for Die {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}
