//! A program as one flat list of small steps, which a search runs much faster than nested statements.
//!
//! Constants get slots after the registers, so no step asks which it has. `if` and loops become jumps:
//!
//! ```text
//! x = if c { a + 1 } else { b }      0: unless c, go to 4    1: t = a + one    2: x = t    3: go to 5    4: x = b
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::{BinOp, Deal, If, Loop, Op, Operand, Reg, Roll, Sort, Stmt};

/// A position among the registers and constants.
pub(super) type Slot = u32;

/// Where a step has a result, its slot comes first.
#[derive(Clone, Copy)]
pub(super) enum FlatStep<'p> {
    Binary(BinOp, Slot, Slot, Slot),
    Select(Slot, Slot, Slot, Slot),
    /// By a position from 1, among so many of `Flat::choices` from a start.
    Choose(Slot, Slot, u32, u32),
    Other(Slot, &'p Op),
    Copy(Slot, Slot),
    Check(Slot),
    Jump(u32),
    JumpUnless(Slot, u32),
    /// Counts a turn of a loop.
    Turn,
    Roll(&'p Roll),
    /// A `Stmt::Order`.
    Order(&'p Stmt),
    Sort(&'p Sort),
    Deal(&'p Deal),
}

pub(super) struct Flat<'p> {
    pub steps: Vec<FlatStep<'p>>,
    pub choices: Vec<Slot>,
    /// What each slot starts with.
    pub slots: Vec<i32>,
    constants: FxHashMap<i32, Slot>,
}

impl<'p> Flat<'p> {
    pub fn new(body: &'p [Stmt], registers: usize) -> Self {
        let mut flat = Self {
            steps: Vec::new(),
            choices: Vec::new(),
            slots: vec![0; registers],
            constants: FxHashMap::default(),
        };
        flat.block(body);
        flat
    }

    fn slot(&mut self, operand: Operand) -> Slot {
        match operand {
            Operand::Reg(reg) => reg.0,
            Operand::Const(value) => *self.constants.entry(value).or_insert_with(|| {
                self.slots.push(value);
                self.slots.len() as Slot - 1
            }),
        }
    }

    fn block(&mut self, block: &'p [Stmt]) {
        for stmt in block {
            let step = match stmt {
                Stmt::Let(reg, op) => self.operation(reg.0, op),
                Stmt::Roll(roll) => FlatStep::Roll(roll),
                Stmt::Order { .. } => FlatStep::Order(stmt),
                Stmt::Check { ok, .. } => FlatStep::Check(self.slot(*ok)),
                Stmt::Sort(sort) => FlatStep::Sort(sort),
                Stmt::Deal(deal) => FlatStep::Deal(deal),
                Stmt::Draw { .. } | Stmt::Share(_) => {
                    unreachable!("no engine has rewritten a narrated program")
                }
                Stmt::Choice(_) => FlatStep::Check(self.slot(Operand::FALSE)),
                Stmt::Note(_) => continue,
                Stmt::If(branch) => {
                    self.branch(branch);
                    continue;
                }
                Stmt::Loop(repeat) => {
                    self.repeat(repeat);
                    continue;
                }
            };
            self.steps.push(step);
        }
    }

    fn operation(&mut self, out: Slot, op: &'p Op) -> FlatStep<'p> {
        match op {
            Op::Binary(op, a, b) => FlatStep::Binary(*op, out, self.slot(*a), self.slot(*b)),
            Op::Select(test, a, b) => {
                FlatStep::Select(out, self.slot(*test), self.slot(*a), self.slot(*b))
            }
            Op::Choose(position, items) => {
                let start = self.choices.len() as u32;
                for item in items {
                    let slot = self.slot(*item);
                    self.choices.push(slot);
                }
                FlatStep::Choose(out, self.slot(*position), start, items.len() as u32)
            }
            _ => FlatStep::Other(out, op),
        }
    }

    fn copy(&mut self, to: Reg, from: Operand) {
        let from = self.slot(from);
        self.steps.push(FlatStep::Copy(to.0, from));
    }

    /// Leaves room for a jump to a place that is not known yet.
    fn gap(&mut self) -> usize {
        self.steps.push(FlatStep::Jump(0));
        self.steps.len() - 1
    }

    fn here(&self) -> u32 {
        self.steps.len() as u32
    }

    fn branch(&mut self, branch: &'p If) {
        let (test, condition) = (self.gap(), self.slot(branch.condition));
        self.block(&branch.then);
        (branch.results.iter()).for_each(|merge| self.copy(merge.output, merge.then));
        let leave = self.gap();
        self.steps[test] = FlatStep::JumpUnless(condition, self.here());
        self.block(&branch.otherwise);
        (branch.results.iter()).for_each(|merge| self.copy(merge.output, merge.otherwise));
        self.steps[leave] = FlatStep::Jump(self.here());
    }

    fn repeat(&mut self, repeat: &'p Loop) {
        (repeat.carried.iter()).for_each(|carried| self.copy(carried.reg, carried.first));
        let test = self.gap();
        self.steps.push(FlatStep::Turn);
        self.block(&repeat.body);
        // The carried registers change all at once, so one that another reads is first put aside.
        let changing = (repeat.carried.iter()).filter(|carried| carried.next != carried.reg.into());
        let changed: FxHashSet<Reg> = changing.clone().map(|carried| carried.reg).collect();
        let mut copies = Vec::new();
        for carried in changing {
            let mut next = carried.next;
            if next.reg().is_some_and(|reg| changed.contains(&reg)) {
                let aside = Reg(self.slots.len() as u32);
                self.slots.push(0);
                self.copy(aside, std::mem::replace(&mut next, aside.into()));
            }
            copies.push((carried.reg, next));
        }
        copies
            .into_iter()
            .for_each(|(to, from)| self.copy(to, from));
        self.steps.push(FlatStep::Jump(test as u32));
        self.steps[test] = FlatStep::JumpUnless(repeat.condition.0, self.here());
    }
}
