//! The steps, and the points at which they stop.

use crate::program::{BinOp, Block, Choice, Op, Operand, Reg, SiteId, Sort, Stmt};

/// A register's number, or a position after those for a constant or a spare.
pub(in crate::engine::best_play) type Slot = u32;

/// Where a step has a result, its slot comes first.
#[derive(Clone)]
pub(in crate::engine::best_play) enum Step {
    Binary(BinOp, Slot, Slot, Slot),
    Select(Slot, Slot, Slot, Slot),
    Other(Slot, Box<Op>),
    Sort(Box<Sort>),
    Copy(Slot, Slot),
    /// Whether it holds, and the value to show if not.
    Check(Slot, Slot, SiteId),
    /// So many times the slot's value.
    Pay(Slot, f64),
    Jump(u32),
    JumpUnless(Slot, u32),
    /// Counts a turn of a loop.
    Turn(SiteId),
    /// At the point of this number.
    Stop(u32),
}

pub(in crate::engine::best_play) struct Code {
    pub steps: Vec<Step>,
    /// The first is the start.
    pub points: Vec<Point>,
    /// What each slot starts with.
    pub slots: Vec<i32>,
}

pub(in crate::engine::best_play) struct Point {
    pub kind: PointKind,
    /// The registers whose values make a situation here, in rising order.
    pub live: Vec<Slot>,
    /// The step after it.
    pub resume: u32,
    /// The innermost loop around it.
    pub inside: Option<SiteId>,
}

pub(in crate::engine::best_play) enum PointKind {
    Start,
    Choice(Choice),
    Stretch(Stretch),
    End(Vec<Operand>),
}

/// Statements with dice and no choice, which the exact engine solves once for each value of the inputs.
pub(in crate::engine::best_play) struct Stretch {
    pub block: Block,
    pub inputs: Vec<Reg>,
    pub outputs: Vec<Reg>,
    /// The statements of the slice that it came from, if it could be cut into smaller stretches.
    pub parts: Vec<StatementId>,
}

/// The address of a statement in its slice, which outlives every attempt to explore it.
pub(in crate::engine::best_play) type StatementId = usize;

pub(super) fn id(stmt: &Stmt) -> StatementId {
    std::ptr::from_ref(stmt).addr()
}

impl Point {
    pub fn choice(&self) -> Option<&Choice> {
        match &self.kind {
            PointKind::Choice(choice) => Some(choice),
            _ => None,
        }
    }

    /// The value of a constant or a live register in the situation with this key.
    pub fn read(&self, key: &[i32], operand: Operand) -> Option<i32> {
        match operand {
            Operand::Const(value) => Some(value),
            Operand::Reg(reg) => Some(key[self.live.binary_search(&reg.0).ok()?]),
        }
    }

    /// The numbers of the options that are open in the situation with this key.
    pub fn open(&self, key: &[i32]) -> impl Iterator<Item = i32> {
        let read = move |operand| self.read(key, operand).unwrap_or(0);
        self.choice().into_iter().flat_map(move |choice| {
            (read(choice.first)..=read(choice.last)).filter(move |number| {
                choice.items.is_empty() || read(choice.items[*number as usize - 1].is_open) != 0
            })
        })
    }
}
