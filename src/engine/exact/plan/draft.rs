//! A plan as it is being written: the steps so far, and an open stage that gathers arithmetic.

use rustc_hash::FxHashMap;

use crate::engine::exact::run::{Action, Kernel, Pipeline, Source, Stage, Transition};
use crate::program::{Operand, Reg, Stmt};

#[derive(Default)]
pub(super) struct Draft {
    steps: Vec<Transition>,
    /// The register in each slot of the open stage: first the columns, then the kernel's, then those computed.
    slots: Vec<Reg>,
    places: FxHashMap<Reg, usize>,
    /// How many slots are not computed.
    given: usize,
    kernel: Option<Kernel>,
    actions: Vec<Action>,
    /// Whether the states that reach the open stage may hold repeats.
    has_repeats: bool,
    /// A column that is the same in every state, so that no states merge for its loss.
    settled: Option<Reg>,
}

pub(super) fn operands(regs: &[Reg]) -> Vec<Operand> {
    regs.iter().copied().map(Operand::Reg).collect()
}

impl Draft {
    pub fn new(columns: Vec<Reg>) -> Self {
        let mut draft = Self::default();
        draft.open(columns);
        draft
    }

    pub fn with_settled(self, condition: Operand) -> Self {
        Self {
            settled: condition.reg(),
            ..self
        }
    }

    pub fn width(&self) -> usize {
        self.slots.len()
    }

    /// The operand with its slot in place of its register.
    pub fn column(&self, operand: Operand) -> Operand {
        operand
            .reg()
            .map_or(operand, |reg| Reg(self.places[&reg] as u32).into())
    }

    pub fn registers(&self, keep: impl Fn(Reg) -> bool) -> Vec<Reg> {
        self.slots
            .iter()
            .copied()
            .filter(|reg| keep(*reg))
            .collect()
    }

    pub fn compute(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Let(reg, op) => {
                self.actions
                    .push(Action::Compute(op.map(|operand| self.column(operand))));
                self.define(*reg);
            }
            Stmt::Check { ok, shown, site } => {
                self.actions.push(Action::Check {
                    ok: self.column(*ok),
                    shown: self.column(*shown),
                    site: *site,
                });
            }
            _ => {}
        }
    }

    /// Ends the open stage with equal states merged, and gives the columns that are left.
    pub fn settle(&mut self, is_live: impl Fn(Reg) -> bool) -> Vec<Reg> {
        let is_idle = self.kernel.is_none() && self.actions.is_empty();
        let columns = self.registers(|reg| is_live(reg) || (is_idle && self.settled == Some(reg)));
        self.close(&operands(&columns), true);
        self.open(columns.clone());
        columns
    }

    /// Starts the open stage, which must be fresh from `settle`, by drawing `results` for each state.
    pub fn spread(&mut self, source: Source, point: usize, inputs: &[Reg], results: &[Reg]) {
        self.kernel = Some(Kernel::new(
            source,
            point,
            inputs.iter().map(|reg| self.places[reg]).collect(),
            results.len(),
        ));
        results.iter().for_each(|reg| self.define(*reg));
        self.given = self.slots.len();
    }

    /// Adds a step that leaves `columns`. The open stage must be closed, or fresh.
    pub fn push(&mut self, step: Transition, columns: Vec<Reg>, is_merged: bool) {
        self.steps.push(step);
        self.open(columns);
        self.has_repeats = !is_merged;
    }

    pub fn finish(mut self, results: &[Operand], must_merge: bool) -> Pipeline {
        self.close(results, must_merge);
        Pipeline { steps: self.steps }
    }

    /// Ends the open stage with these values as the new columns.
    pub fn close(&mut self, values: &[Operand], must_merge: bool) {
        let results: Vec<Operand> = values.iter().map(|value| self.column(*value)).collect();
        let mut is_kept: Vec<bool> = self
            .slots
            .iter()
            .map(|reg| self.settled == Some(*reg))
            .collect();
        results
            .iter()
            .filter_map(|it| it.reg())
            .for_each(|slot| is_kept[slot.index()] = true);
        let may_repeat = self.has_repeats || is_kept[..self.given].contains(&false);
        let merges = may_repeat && (must_merge || self.kernel.is_some());
        let changes = !results
            .iter()
            .copied()
            .eq((0..self.slots.len()).map(|slot| Reg(slot as u32).into()));
        if merges || changes || self.kernel.is_some() || !self.actions.is_empty() {
            let actions = std::mem::take(&mut self.actions);
            self.steps.push(Transition::Stage(Box::new(Stage::new(
                self.kernel.take(),
                actions,
                results,
                merges,
            ))));
        }
        self.has_repeats = false;
    }

    fn open(&mut self, columns: Vec<Reg>) {
        self.slots.clear();
        self.places.clear();
        self.given = columns.len();
        columns.into_iter().for_each(|reg| self.define(reg));
    }

    fn define(&mut self, reg: Reg) {
        self.places.insert(reg, self.slots.len());
        self.slots.push(reg);
    }
}
