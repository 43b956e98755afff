//! Writes a program again through the builder, which folds whatever has become known. On the way it
//! drops carried values that never change, unrolls short loops, and turns cheap `if`s into selections.

use super::unroll::turns_to_unroll;
use crate::program::{Arm, Builder, has_choices};
use crate::program::{
    ArrayOp, BinOp, Carried, If, Loop, Measure, Op, Operand, Program, Range, Reg, Stmt,
};

/// Both arms of an `if` are worked out in every trial where they have no more than this.
const MOST_FLATTENED: usize = 24;
/// No loop is unrolled once the program has grown to this.
const MOST_GROWN: usize = 100_000;

pub(super) fn rebuild(program: &Program, unrolls: bool) -> Program {
    let mut copier = Copier {
        old: program,
        builder: Builder::default(),
        values: vec![Operand::FALSE; program.ranges.len()],
        unrolls,
        flattens: !has_choices(&program.body),
        excused: Operand::FALSE,
    };
    copier.block(&program.body);
    let copy = |measure: &Measure| Measure {
        value: copier.get(measure.value),
        given: copier.get(measure.given),
        ..measure.clone()
    };
    Program {
        measures: program.measures.iter().map(copy).collect(),
        body: copier.builder.close(),
        ranges: copier.builder.ranges,
        lengths: copier.builder.lengths,
        sites: program.sites.clone(),
        labels: program.labels.clone(),
    }
}

struct Copier<'a> {
    old: &'a Program,
    builder: Builder,
    /// What each old register has become.
    values: Vec<Operand>,
    unrolls: bool,
    /// The solver follows one arm of an `if`, but would have to remember both sides of a selection.
    flattens: bool,
    /// In an arm that every trial works out: the trials that are not really in it, and so cannot fault.
    excused: Operand,
}

impl Copier<'_> {
    fn get(&self, operand: Operand) -> Operand {
        operand
            .reg()
            .map_or(operand, |reg| self.values[reg.index()])
    }

    fn set(&mut self, reg: Reg, value: Operand) {
        self.values[reg.index()] = self.constant(reg).map_or(value, Operand::Const);
    }

    fn constant(&self, reg: Reg) -> Option<i32> {
        let constant = self.old.ranges[reg.index()].constant();
        constant.filter(|_| !self.old.lengths.contains_key(&reg))
    }

    fn set_all(&mut self, registers: impl IntoIterator<Item = Reg>, values: Vec<Operand>) {
        registers
            .into_iter()
            .zip(values)
            .for_each(|(reg, value)| self.set(reg, value));
    }

    fn block(&mut self, block: &[Stmt]) {
        for stmt in block {
            match stmt {
                Stmt::Let(reg, op) => {
                    let value = self.builder.op(op.map(|operand| self.get(operand)));
                    self.set(*reg, value);
                }
                Stmt::Roll(roll) => {
                    let values = self
                        .builder
                        .roll(roll.map(|operand| self.get(operand)), roll.outputs.len());
                    self.set_all(roll.outputs.iter().copied(), values);
                }
                Stmt::Order { items, outputs } => {
                    let values = self
                        .builder
                        .order(items.iter().map(|item| self.get(*item)).collect());
                    self.set_all(outputs.iter().copied(), values);
                }
                Stmt::Sort(sort) => {
                    let items = sort.items.iter().map(|item| self.get(*item)).collect();
                    let sorted = self.builder.sort(items);
                    (sort.outputs.iter()).for_each(|(place, reg)| self.set(*reg, sorted[*place]));
                }
                Stmt::Deal(deal) => {
                    let decks = (deal.fields.iter())
                        .map(|field| field.deck.iter().map(|card| self.get(*card)).collect())
                        .collect();
                    let hands = self.builder.deal((deal.drawn, deal.size), decks, deal.site);
                    for (field, hand) in deal.fields.iter().zip(hands) {
                        self.set_all(field.outputs.iter().copied(), hand);
                    }
                }
                Stmt::Check { ok, shown, site } => {
                    let ok = self.builder.binary(BinOp::Or, self.excused, self.get(*ok));
                    self.builder.check(ok, self.get(*shown), *site);
                }
                Stmt::Choice(choice) => {
                    let value = self.builder.choice(choice.map(|operand| self.get(operand)));
                    self.set(choice.output, value);
                }
                Stmt::If(branch) => self.branch(branch),
                Stmt::Loop(repeat) => self.repeat(repeat),
                Stmt::Draw {
                    key,
                    table,
                    outputs,
                } => {
                    let fresh = |old: &Reg| self.builder.register(self.old.ranges[old.index()]);
                    let drawn: Vec<Reg> = outputs.iter().map(fresh).collect();
                    (outputs.iter().zip(&drawn))
                        .for_each(|(old, new)| self.set(*old, (*new).into()));
                    let (key, table) = (self.get(*key), table.clone());
                    self.builder.push(Stmt::Draw {
                        key,
                        table,
                        outputs: drawn,
                    });
                }
                Stmt::Share(_) | Stmt::Note(_) => {
                    unreachable!("shares and notes are never optimised")
                }
            }
        }
    }

    fn branch(&mut self, branch: &If) {
        let condition = self.get(branch.condition);
        let arm = |this: &mut Self, taken: bool| {
            this.block(if taken {
                &branch.then
            } else {
                &branch.otherwise
            });
            branch
                .results
                .iter()
                .map(|merge| this.get(if taken { merge.then } else { merge.otherwise }))
                .collect()
        };
        let has_arrays =
            (branch.results.iter()).any(|it| self.old.lengths.contains_key(&it.output));
        let values =
            if self.flattens && is_cheap(branch) && !has_arrays && condition.constant().is_none() {
                self.excused = self.builder.not(condition);
                let then: Vec<_> = arm(self, true);
                self.excused = condition;
                let otherwise: Vec<_> = arm(self, false);
                self.excused = Operand::FALSE;
                then.into_iter()
                    .zip(otherwise)
                    .map(|(a, b)| self.builder.select(condition, a, b))
                    .collect()
            } else {
                self.under(condition, arm)
            };
        self.set_all(branch.results.iter().map(|merge| merge.output), values);
    }

    /// Writes `arm` for each way that the condition can go.
    fn under(
        &mut self,
        condition: Operand,
        arm: impl Fn(&mut Self, bool) -> Vec<Operand>,
    ) -> Vec<Operand> {
        if let Some(truth) = condition.constant() {
            return arm(self, truth != 0);
        }
        let inner = self.builder.next_register();
        let [then, otherwise] = [true, false].map(|taken| {
            self.builder.open();
            let values = arm(self, taken);
            Arm {
                block: self.builder.close(),
                values,
            }
        });
        self.builder.branch(condition, inner, then, otherwise)
    }

    fn repeat(&mut self, repeat: &Loop) {
        let registers = || repeat.carried.iter().map(|carried| carried.reg);
        let condition = registers()
            .position(|reg| reg == repeat.condition)
            .unwrap_or_default();
        let state: Vec<Operand> = repeat
            .carried
            .iter()
            .map(|carried| self.get(carried.first))
            .collect();
        if state[condition] == Operand::FALSE {
            return self.set_all(registers(), state);
        }
        if let Some(turns) =
            turns_to_unroll(repeat).filter(|_| self.unrolls && self.builder.written < MOST_GROWN)
        {
            let state = self.turns(repeat, condition, state, turns);
            return self.set_all(registers(), state);
        }
        self.builder.open();
        let mut changing = Vec::new();
        for (old, first) in repeat.carried.iter().zip(state) {
            let range = self.old.ranges[old.reg.index()];
            let never_changes = old.next == old.reg.into()
                || old.next == old.first
                || self.constant(old.reg).is_some();
            if never_changes && old.reg != repeat.condition {
                self.set(old.reg, first);
            } else {
                let reg = self.builder.register(if old.reg == repeat.condition {
                    Range::TRUTH
                } else {
                    range
                });
                let length = self.old.lengths.get(&old.reg);
                self.builder.lengths.extend(length.map(|it| (reg, *it)));
                self.values[old.reg.index()] = reg.into();
                changing.push(Carried {
                    reg,
                    first,
                    next: old.next,
                });
            }
        }
        self.block(&repeat.body);
        let carried = changing
            .into_iter()
            .map(|carried| Carried {
                next: self.get(carried.next),
                ..carried
            })
            .collect();
        let (body, condition) = (
            self.builder.close(),
            self.get(repeat.condition.into())
                .reg()
                .unwrap_or(repeat.condition),
        );
        self.builder.push(Stmt::Loop(Box::new(Loop {
            condition,
            carried,
            body,
            ..*repeat
        })));
    }

    /// Each turn goes inside the one before, where a counter is still a constant. Gives the last state.
    fn turns(
        &mut self,
        repeat: &Loop,
        condition: usize,
        state: Vec<Operand>,
        turns: u32,
    ) -> Vec<Operand> {
        if turns == 0 {
            return state;
        }
        self.under(state[condition], |this, goes_on| {
            if !goes_on {
                return state.clone();
            }
            this.set_all(
                repeat.carried.iter().map(|carried| carried.reg),
                state.clone(),
            );
            this.block(&repeat.body);
            let next = repeat
                .carried
                .iter()
                .map(|carried| this.get(carried.next))
                .collect();
            this.turns(repeat, condition, next, turns - 1)
        })
    }
}

fn is_cheap(branch: &If) -> bool {
    branch.then.len() + branch.otherwise.len() <= MOST_FLATTENED
        && branch
            .then
            .iter()
            .chain(&branch.otherwise)
            .all(|stmt| match stmt {
                Stmt::Let(_, Op::Array(op)) => matches!(op, ArrayOp::Load { .. }),
                _ => matches!(stmt, Stmt::Let(..) | Stmt::Check { .. }),
            })
}
