//! Gives each register a column, which is used again once the register is dead.
//!
//! A column is 4 or 8 KB, and steps are quick only while their columns stay in the cache. So each block
//! finds the last statement that reads each of its registers, and frees the column after it. An
//! `if` or a loop counts as one reader of all that it reads, so no turn frees what the next needs.
//!
//! ```text
//! a = d6       column 2
//! b = d6       column 3
//! c = a + b    column 4, and then 2 and 3 are free
//! e = c * 2    column 3
//! ```
//!
//! A statement's outputs get their columns before its inputs are freed, so the two never overlap.

use rustc_hash::{FxHashMap, FxHashSet};

use super::storage::Storages;
use crate::engine::simulate::columns::Slot;
use crate::engine::simulate::dice::{Die, FRACTIONS, MOST_FEW_SIDES, MOST_STREAMED_SIDES};
use crate::engine::simulate::fusion::{Fused, Relation, stretch};
use crate::engine::simulate::inputs::{Input, Test, Tests};
use crate::engine::simulate::narrowing::Narrowing;
use crate::engine::simulate::steps::{ColumnStep, LaneStep};
use crate::program::{BinOp, Op, Operand, Program, Reg, Stmt};

/// Up to this many narrow items, a pass over every one is quicker than going to each lane's own.
pub(super) const MOST_BLENDED: usize = 24;

pub(super) struct BatchPlanner<'a> {
    pub program: &'a Program,
    pub fused: Fused<'a>,
    pub narrowing: Narrowing,
    pub aliases: FxHashSet<Reg>,
    pub storages: Storages,
    pub slot_of: Vec<Slot>,
    /// The latest to be freed is used first, while it is still in the cache.
    pub free: Vec<Slot>,
    pub slots: usize,
    pub constants: FxHashMap<i32, Slot>,
    pub dice: Vec<i32>,
    pub steps: Vec<LaneStep>,
}

impl BatchPlanner<'_> {
    pub fn push(&mut self, step: ColumnStep) {
        self.append(LaneStep::Straight(vec![step]));
    }

    pub fn append(&mut self, step: LaneStep) {
        match (self.steps.last_mut(), step) {
            (Some(LaneStep::Straight(steps)), LaneStep::Straight(more)) => steps.extend(more),
            (_, step) => self.steps.push(step),
        }
    }

    /// Frees the column or the storage of a register that is dead.
    pub fn release(&mut self, reg: Reg) {
        match self.storages.of(reg.into()) {
            Some(storage) => self.free.extend(self.storages.release(storage)),
            None => self.free.push(self.slot_of[reg.index()]),
        }
    }

    pub fn fresh(&mut self) -> Slot {
        self.slots += 1;
        self.slots - 1
    }

    pub fn take(&mut self) -> Slot {
        self.free.pop().unwrap_or_else(|| self.fresh())
    }

    pub fn define(&mut self, reg: Reg) -> Slot {
        self.slot_of[reg.index()] = self.take();
        self.slot_of[reg.index()]
    }

    pub fn input(&self, operand: Operand) -> Input {
        match operand {
            Operand::Reg(reg) => Input::Column(self.slot_of[reg.index()]),
            Operand::Const(value) => Input::Constant(self.narrowing.constant(value)),
        }
    }

    pub fn column(&mut self, operand: Operand) -> Slot {
        match operand {
            Operand::Reg(reg) => self.slot_of[reg.index()],
            Operand::Const(value) => self.constants.get(&value).copied().unwrap_or_else(|| {
                let slot = self.fresh();
                self.constants.insert(value, slot);
                slot
            }),
        }
    }

    pub fn columns(&mut self, operands: &[Operand]) -> Vec<Slot> {
        operands
            .iter()
            .map(|operand| self.column(*operand))
            .collect()
    }

    pub fn die(&mut self, sides: Operand) -> Die {
        let die = match sides.constant() {
            Some(sides @ 1..=MOST_STREAMED_SIDES) => self.stream(sides).map(Die::Stream),
            None if self.program.range(sides).high <= MOST_FEW_SIDES => {
                let stream = self.stream(FRACTIONS);
                stream.map(|stream| Die::FewSides(self.column(sides), stream))
            }
            _ => None,
        };
        die.unwrap_or_else(|| Die::Sides(self.column(sides)))
    }

    fn stream(&mut self, sides: i32) -> Option<usize> {
        const MOST_STREAMS: usize = 256;
        if !self.dice.contains(&sides) && self.dice.len() < MOST_STREAMS {
            self.dice.push(sides);
        }
        self.dice.iter().position(|known| *known == sides)
    }

    pub fn test(&mut self, truth: Operand) -> Test {
        match self.fused.of(truth).and_then(stretch) {
            Some(stretch) => self.comparison(stretch),
            None => Test::truth(self.column(truth)),
        }
    }

    pub fn comparison(&self, (reg, relation, value): (Reg, Relation, i32)) -> Test {
        let (slot, value) = (self.slot_of[reg.index()], self.narrowing.constant(value));
        match relation {
            Relation::Equal => Test::equals(slot, value),
            Relation::Unequal => Test::equals(slot, value).not(),
            Relation::Below => Test::below(slot, value),
            Relation::Above => Test::above(slot, value),
        }
    }

    pub fn most_blended(&self) -> usize {
        if self.narrowing.is_possible {
            MOST_BLENDED
        } else {
            MOST_BLENDED / 2
        }
    }

    /// Tests that all pass just where these truths are all as `wanted`.
    pub fn tests(&mut self, truths: &[Operand], wanted: bool, tests: &mut Tests) {
        for truth in truths {
            match self.fused.of(*truth) {
                Some(&Op::Binary(BinOp::And | BinOp::Or, a, b)) => {
                    self.tests(&[a, b], wanted, tests)
                }
                _ if wanted => tests.push(self.test(*truth)),
                _ => tests.push(self.test(*truth).not()),
            }
        }
    }

    pub fn masked_tests(&mut self, mask: Slot, truth: Operand, wanted: bool) -> Tests {
        let mut tests = Tests::from_iter([Test::truth(mask)]);
        self.tests(&[truth], wanted, &mut tests);
        tests
    }

    /// A new mask: the lanes of `mask` where the condition is as `wanted`.
    pub fn narrow(&mut self, mask: Slot, condition: Operand, wanted: bool) -> Slot {
        let tests = self.masked_tests(mask, condition, wanted);
        self.mask_of(tests)
    }

    pub fn mask_of(&mut self, tests: Tests) -> Slot {
        let out = self.take();
        self.push(ColumnStep::All {
            out,
            tests,
            flips: false,
        });
        out
    }

    /// Plans a block, and gives the registers of its own among `results`, for the caller to release.
    /// It may write over the outer arrays in `owned`, which nothing after it reads.
    pub fn block(
        &mut self,
        block: &[Stmt],
        mask: Slot,
        results: &[Operand],
        owned: &[Reg],
    ) -> Vec<Reg> {
        let mut last_use: FxHashMap<Reg, usize> = owned.iter().map(|reg| (*reg, 0)).collect();
        let mut own = Vec::new();
        for (position, stmt) in block.iter().enumerate() {
            let mut used = |reg: Reg| {
                last_use
                    .get_mut(&reg)
                    .into_iter()
                    .for_each(|last| *last = position)
            };
            match stmt {
                Stmt::Let(reg, _) if self.fused.of((*reg).into()).is_some() => continue,
                Stmt::If(_) | Stmt::Loop(_) => self
                    .fused
                    .columns_read(std::slice::from_ref(stmt))
                    .into_iter()
                    .for_each(used),
                _ => stmt.each_operand(|operand| self.fused.each_column(operand, &mut used)),
            }
            stmt.each_output(|reg| {
                last_use.insert(reg, position);
                own.push(reg);
            });
        }
        for reg in results.iter().filter_map(|result| result.reg()) {
            last_use.entry(reg).and_modify(|last| *last = block.len());
        }
        own.sort_by_key(|reg| last_use[reg]);
        let mut dying = own.into_iter().peekable();
        for (position, stmt) in block.iter().enumerate() {
            self.statement(stmt, mask, |reg| {
                last_use.get(&reg).is_none_or(|last| *last > position)
            });
            while let Some(reg) = dying.next_if(|reg| last_use[reg] == position) {
                self.release(reg);
            }
        }
        dying.collect()
    }
}
