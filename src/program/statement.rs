//! The statements of a program, and the blocks that nest in them.

use std::sync::Arc;

use super::{Choice, Deal, Note, Op, Operand, Reg, Roll, Share, SiteId, Sort};

pub(crate) type Block = Vec<Stmt>;

#[derive(Clone, Debug)]
pub(crate) enum Stmt {
    Let(Reg, Op),
    Roll(Box<Roll>),
    /// The positions (from 1) of `items`, highest first, with ties in random order.
    Order {
        items: Vec<Operand>,
        outputs: Vec<Reg>,
    },
    Sort(Box<Sort>),
    Deal(Box<Deal>),
    /// Only in what the exact engine writes for itself.
    Share(Box<Share>),
    /// One draw from row `key` of a solved table, in place of the sub-roll that it came from.
    Draw {
        key: Operand,
        table: Arc<Table>,
        outputs: Vec<Reg>,
    },
    /// Stops the run unless `ok`. `shown` is the value that the message names.
    Check {
        ok: Operand,
        shown: Operand,
        site: SiteId,
    },
    Choice(Box<Choice>),
    If(Box<If>),
    Loop(Box<Loop>),
    /// Only in a program compiled for `trace`.
    Note(Box<Note>),
}

#[derive(Clone, Debug)]
pub(crate) struct If {
    pub condition: Operand,
    pub then: Block,
    pub otherwise: Block,
    pub results: Vec<Merge>,
}

/// A register that takes its value from whichever arm ran.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Merge {
    pub output: Reg,
    pub then: Operand,
    pub otherwise: Operand,
}

/// Sets every carried register to its `first`. Then, while `condition` is not 0, runs `body` and sets them
/// all at once to their `next`. They stay visible after the loop, with their last values.
#[derive(Clone, Debug)]
pub(crate) struct Loop {
    /// One of the carried registers.
    pub condition: Reg,
    pub carried: Vec<Carried>,
    pub body: Block,
    /// The most turns that it can take, where that is known. Any other loop may be endless, which is a fault.
    pub most_turns: Option<u32>,
    pub site: SiteId,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Carried {
    pub reg: Reg,
    pub first: Operand,
    pub next: Operand,
}

/// The solved outcomes of a sub-roll.
#[derive(Debug, PartialEq)]
pub(crate) struct Table {
    /// For each key from 0, the chance of each outcome and its value for each output. No row is empty.
    pub rows: Vec<Vec<(f64, Vec<i32>)>>,
}
