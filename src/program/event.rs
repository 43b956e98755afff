//! What happened in one trial of a program: notes and rolls, with the values that their registers held.

use std::sync::Arc;

use super::{Keep, Roll};
use crate::diagnostic::Span;
use crate::rational::Rational;

#[derive(Debug)]
pub(crate) enum Event {
    /// The parts of a `say`, in order.
    Say(Vec<Said>),
    Choice {
        is_opponents: bool,
        taken: Value,
        /// The first few of the other options that were open, and how many more there were.
        others: (Vec<Value>, usize),
    },
    Call {
        function: String,
        arguments: Vec<(Arc<str>, Value)>,
    },
    Return(Option<Value>),
    /// A loop starts its turn of this number, from 1. `heading` is the loop's first line.
    Turn {
        heading: Span,
        number: u32,
    },
    TurnOver,
    Let {
        name: Arc<str>,
        value: Value,
        starts_turn: bool,
    },
    Change {
        variable: Arc<str>,
        path: Vec<Part>,
        before: Value,
        after: Value,
    },
    Roll(Box<Rolled>),
    /// The cards at `positions`, from 1, were taken from a deck of `size`.
    Deal {
        size: usize,
        positions: Vec<i32>,
    },
    /// `positions` count from 1, and put `numbers` highest first.
    Order {
        numbers: Vec<i32>,
        positions: Vec<i32>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Number(i32),
    Fraction(Rational),
    Truth(bool),
    Label(Arc<str>),
    List(Vec<Value>),
    Record(Vec<(Arc<str>, Value)>),
}

#[derive(Debug)]
pub(crate) enum Said {
    /// As the rules wrote them.
    Words(Arc<str>),
    Value(Value),
}

/// A step from a variable to a part of it.
#[derive(Debug)]
pub(crate) enum Part {
    Field(Arc<str>),
    Item { position: i32, name: Option<Value> },
}

#[derive(Debug)]
pub(crate) struct Rolled {
    pub written: Span,
    /// With constants for all its operands.
    pub roll: Roll,
    /// In the order thrown.
    pub dice: Vec<Die>,
    /// Empty if the roll failed.
    pub result: Vec<i32>,
}

#[derive(Debug, Default)]
pub(crate) struct Die {
    /// Several where it was rerolled, or where explosions add into it.
    pub throws: Vec<(i32, Fate)>,
    pub is_dropped: bool,
}

/// What became of one throw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Rerolled,
    Exploded,
    Stands,
}

impl Die {
    fn value(&self) -> i64 {
        self.throws
            .iter()
            .filter(|(_, fate)| *fate != Fate::Rerolled)
            .map(|(face, _)| i64::from(*face))
            .sum()
    }

    /// Gathers a roll's throws into its dice, and marks those that it does not keep.
    pub fn gather(roll: &Roll, throws: &[(i32, Fate)]) -> Vec<Self> {
        let compounds = roll.explode.is_some_and(|explode| explode.compounds);
        let ends_a_die = |(_, fate): &(i32, Fate)| {
            *fate == Fate::Stands || *fate == Fate::Exploded && !compounds
        };
        let mut dice: Vec<_> = throws
            .split_inclusive(ends_a_die)
            .map(|throws| Self {
                throws: throws.to_vec(),
                is_dropped: false,
            })
            .collect();
        let kept = Keep::places(&roll.keeps, dice.len());
        let mut highest_first: Vec<_> = dice.iter_mut().collect();
        highest_first.sort_by_cached_key(|die| -die.value());
        for (place, die) in highest_first.into_iter().enumerate() {
            die.is_dropped = !kept.contains(&place);
        }
        dice
    }
}
