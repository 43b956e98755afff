//! Chooses the quickest step for each statement.

use std::sync::Arc;

use super::planner::BatchPlanner;
use crate::engine::simulate::arithmetic::{Divisor, takes_constant};
use crate::engine::simulate::columns::Slot;
use crate::engine::simulate::draw::Draw;
use crate::engine::simulate::fusion::{scaled, stretch};
use crate::engine::simulate::inputs::{Input, Tests};
use crate::engine::simulate::lane::Constant;
use crate::engine::simulate::lookup::LookupTable;
use crate::engine::simulate::narrowing::Guard;
use crate::engine::simulate::pool::DicePool;
use crate::engine::simulate::sampler::Sampler;
use crate::engine::simulate::steps::{ColumnStep, LaneStep};
use crate::program::{BinOp, Faces, Op, Operand, Reg, Roll, Stmt, Table};

impl BatchPlanner<'_> {
    pub(super) fn statement(
        &mut self,
        stmt: &Stmt,
        mask: Slot,
        is_read_later: impl Fn(Reg) -> bool,
    ) {
        let step = match stmt {
            Stmt::Let(reg, _) if self.fused.of((*reg).into()).is_some() => return,
            Stmt::Let(reg, Op::Array(op)) => return self.array(*reg, op, mask, is_read_later),
            Stmt::Let(reg, Op::Choose(position, items)) => {
                let places = self.program.range(*position).places(1, items.len());
                let (items, position) = (self.columns(items).into(), self.column(*position));
                let out = self.define(*reg);
                self.choice(out, [position, mask], &items, places)
            }
            Stmt::Let(reg, op) => {
                let out = self.define(*reg);
                let step = match self.fold(*reg).map(Box::new) {
                    Some(fold) => ColumnStep::Fold { out, fold },
                    None => self.op(out, op),
                };
                let guard = self.guard(*reg, op, mask);
                LaneStep::Straight([step].into_iter().chain(guard).collect())
            }
            Stmt::Roll(roll) => self.roll(roll, mask),
            Stmt::Order { items, outputs } => self.order(items, outputs, mask),
            Stmt::Sort(sort) => self.sort(sort, mask),
            Stmt::Deal(deal) => return self.deal(deal, mask),
            Stmt::Share(_) => unreachable!("only the exact engine meets a share"),
            Stmt::Draw {
                key,
                table,
                outputs,
            } => return self.draw(*key, table, outputs, mask),
            Stmt::Check { ok, shown, site } => LaneStep::Straight(vec![match self.fused.of(*ok) {
                Some(&Op::Binary(op @ (BinOp::AddFits | BinOp::SubFits), a, b)) => {
                    ColumnStep::CheckFits {
                        subtracts: op == BinOp::SubFits,
                        a: self.column(a),
                        b: self.column(b),
                        mask,
                        site: *site,
                    }
                }
                _ => ColumnStep::Check {
                    fails: self.masked_tests(mask, *ok, false),
                    shown: self.column(*shown),
                    site: *site,
                },
            }]),
            Stmt::If(branch) => return self.branch((stmt, branch), mask, is_read_later),
            Stmt::Loop(repeat) => self.repeat(repeat, mask, is_read_later),
            Stmt::Choice(_) => unreachable!("only the replay of a strategy is simulated"),
            Stmt::Note(_) => return,
        };
        self.append(step);
    }

    fn op(&mut self, out: Slot, op: &Op) -> ColumnStep {
        if let Some(stretch) = stretch(op) {
            let tests = Tests::from_iter([self.comparison(stretch)]);
            return ColumnStep::All {
                out,
                tests,
                flips: false,
            };
        }
        if let Some((product, times, plus)) = scaled(op)
            && let Some(&Op::Binary(BinOp::Mul, from, Operand::Const(factor))) =
                self.fused.of(product.into())
        {
            return ColumnStep::Linear {
                out,
                from: self.column(from),
                times: Constant::saturating(times.wrapping_mul(factor)),
                plus: Constant::saturating(plus),
            };
        }
        match *op {
            // An `or` holds unless all its parts fail.
            Op::Binary(way @ (BinOp::And | BinOp::Or), a, b) => {
                let mut tests = Tests::new();
                self.tests(&[a, b], way == BinOp::And, &mut tests);
                ColumnStep::All {
                    out,
                    tests,
                    flips: way == BinOp::Or,
                }
            }
            Op::Binary(op @ (BinOp::Div | BinOp::Mod), a, Operand::Const(b))
                if let Some(by) = Divisor::new(b) =>
            {
                ColumnStep::Divide {
                    out,
                    from: self.column(a),
                    by,
                    gives_remainder: op == BinOp::Mod,
                }
            }
            Op::Binary(op, a, b) => ColumnStep::Binary {
                op,
                out,
                a: self.column(a),
                b: match takes_constant(op) {
                    true => self.input(b),
                    false => Input::Column(self.column(b)),
                },
            },
            Op::Select(condition, then, otherwise) => ColumnStep::Select {
                out,
                condition: self.test(condition),
                arms: [then, otherwise].map(|arm| self.input(arm)),
            },
            Op::Choose(..) | Op::Array(_) => unreachable!("these have steps of their own"),
            Op::Lookup {
                index,
                first,
                ref values,
            } => ColumnStep::Lookup {
                out,
                index: self.column(index),
                table: Arc::new(LookupTable::new(first, values.clone())),
            },
        }
    }

    fn guard(&mut self, reg: Reg, op: &Op, mask: Slot) -> Option<ColumnStep> {
        let (value, times) = match (self.narrowing.guard(reg)?, op) {
            (Guard::Factors, &Op::Binary(_, a, b)) => (a, Some(b)),
            _ => (reg.into(), None),
        };
        let (value, times) = (self.column(value), times.map(|it| self.column(it)));
        Some(ColumnStep::Guard { value, times, mask })
    }

    fn roll(&mut self, roll: &Roll, mask: Slot) -> LaneStep {
        let outputs: Vec<Slot> = roll.outputs.iter().map(|reg| self.define(*reg)).collect();
        let die = self.die(match &roll.faces {
            Faces::Sides(sides) => *sides,
            Faces::Listed(faces) => (faces.len() as i32).into(),
        });
        if roll.single_die().is_some() {
            return LaneStep::Straight(vec![ColumnStep::Throw {
                out: outputs[0],
                die,
                mask,
                site: roll.site,
            }]);
        }
        let ranges = &self.program.ranges;
        if let Some(pool) = DicePool::new(roll, ranges, die, mask, &outputs, |operand| {
            self.column(operand)
        }) {
            return LaneStep::Pool(Box::new(pool));
        }
        let in_slots = roll.map(|operand| {
            operand
                .reg()
                .map_or(operand, |reg| Reg(self.slot_of[reg.index()] as u32).into())
        });
        LaneStep::Roll {
            roll: Box::new(Roll {
                outputs: outputs.iter().map(|slot| Reg(*slot as u32)).collect(),
                ..in_slots
            }),
            mask,
        }
    }

    fn draw(&mut self, key: Operand, table: &Table, outputs: &[Reg], mask: Slot) {
        let (sampler, fields) = Sampler::new(table);
        let outputs = outputs.iter().map(|reg| self.define(*reg)).zip(fields);
        let draw = Draw {
            outputs: outputs.collect(),
            key: self.column(key),
            die: self.die(sampler.buckets().into()),
            mask,
            sampler,
        };
        self.push(ColumnStep::Draw(Box::new(draw)));
    }
}
