//! Chooses the quickest step for each statement.

use super::planner::BatchPlanner;
use crate::engine::simulate::columns::Slot;
use crate::engine::simulate::inputs::Tests;
use crate::engine::simulate::packed::PackedTable;
use crate::engine::simulate::pool::DicePool;
use crate::engine::simulate::sampler::{Field, Sampler};
use crate::engine::simulate::steps::LaneStep;
use crate::program::{BinOp, Faces, Op, Operand, Range, Reg, Roll, Stmt, Table};

impl BatchPlanner<'_> {
    pub(super) fn statement(
        &mut self,
        stmt: &Stmt,
        mask: Slot,
        is_read_later: impl Fn(Reg) -> bool,
    ) {
        let step = match stmt {
            Stmt::Let(reg, _) if self.fused.of((*reg).into()).is_some() => return,
            Stmt::Let(reg, op) => {
                let out = self.define(*reg);
                self.op(out, op)
            }
            Stmt::Roll(roll) => self.roll(roll, mask),
            Stmt::Order { items, outputs } => self.order(items, outputs, mask),
            Stmt::Sort(sort) => self.sort(sort, mask),
            Stmt::Deal(deal) => self.deal(deal, mask),
            Stmt::Share(_) => unreachable!("only the exact engine meets a share"),
            Stmt::Draw {
                key,
                table,
                outputs,
            } => return self.draw(*key, table, outputs, mask),
            Stmt::Check { ok, shown, site } => match self.fused.of(*ok) {
                Some(&Op::Binary(op @ (BinOp::AddFits | BinOp::SubFits), a, b)) => {
                    LaneStep::CheckFits {
                        subtracts: op == BinOp::SubFits,
                        a: self.column(a),
                        b: self.column(b),
                        mask,
                        site: *site,
                    }
                }
                _ => LaneStep::Check {
                    fails: self.masked_tests(mask, *ok, false),
                    shown: self.column(*shown),
                    site: *site,
                },
            },
            Stmt::If(branch) => return self.branch(branch, mask),
            Stmt::Loop(repeat) => self.repeat(repeat, mask, is_read_later),
            Stmt::Choice(_) => unreachable!("only the replay of a strategy is simulated"),
            Stmt::Note(_) => return,
        };
        self.steps.push(step);
    }

    fn op(&mut self, out: Slot, op: &Op) -> LaneStep {
        match *op {
            // An `or` holds unless all its parts fail.
            Op::Binary(way @ (BinOp::And | BinOp::Or), a, b) => {
                let mut tests = Tests::new();
                self.tests(&[a, b], way == BinOp::And, &mut tests);
                LaneStep::All {
                    out,
                    tests,
                    flip: (way == BinOp::Or).into(),
                }
            }
            Op::Binary(op, Operand::Const(a), Operand::Reg(b)) => LaneStep::Reversed {
                op,
                out,
                a,
                b: self.column(b.into()),
            },
            Op::Binary(op, a, b) => {
                let (range, a) = (self.program.range(a), self.column(a));
                let quick = b
                    .constant()
                    .filter(|_| op == BinOp::Div)
                    .and_then(|divisor| quick_division(out, a, range, divisor));
                quick.unwrap_or(LaneStep::Binary {
                    op,
                    out,
                    a,
                    b: self.input(b),
                })
            }
            Op::Select(condition, then, otherwise) => LaneStep::Select {
                out,
                condition: self.test(condition),
                then: self.input(then),
                otherwise: self.input(otherwise),
            },
            Op::Choose(position, ref items) => LaneStep::Choose {
                out,
                position: self.column(position),
                items: self.columns(items),
            },
            Op::Lookup {
                index,
                first,
                ref values,
            } => {
                let index = self.column(index);
                match PackedTable::new(first, values) {
                    Some(table) => LaneStep::PackedLookup { out, index, table },
                    None => LaneStep::Lookup {
                        out,
                        index,
                        first,
                        values: values.clone(),
                    },
                }
            }
        }
    }

    fn roll(&mut self, roll: &Roll, mask: Slot) -> LaneStep {
        let outputs: Vec<Slot> = roll.outputs.iter().map(|reg| self.define(*reg)).collect();
        let die = self.die(match &roll.faces {
            Faces::Sides(sides) => *sides,
            Faces::Listed(faces) => (faces.len() as i32).into(),
        });
        if roll.single_die().is_some() {
            return LaneStep::Throw {
                out: outputs[0],
                die,
                mask,
                site: roll.site,
            };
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
        let (key, die, drawn) = (
            self.column(key),
            self.die(sampler.buckets().into()),
            self.take(),
        );
        self.steps.push(LaneStep::Draw {
            out: drawn,
            key,
            die,
            mask,
            sampler: Box::new(sampler),
        });
        for (reg, field) in outputs.iter().zip(fields) {
            let out = self.define(*reg);
            self.steps.push(match field {
                Field::Bits { shift, keep, plus } => LaneStep::Scale {
                    out,
                    from: drawn,
                    less: 0,
                    times: 1,
                    shift,
                    keep,
                    plus,
                },
                Field::Listed(values) => LaneStep::Lookup {
                    out,
                    index: drawn,
                    first: 0,
                    values,
                },
            });
        }
        self.free.push(drawn);
    }
}

/// Division by a constant as a multiplication and a shift, where the range is small enough to be exact.
fn quick_division(out: Slot, from: Slot, range: Range, divisor: i32) -> Option<LaneStep> {
    let divisor = u64::try_from(divisor).ok().filter(|divisor| *divisor > 0)?;
    let plus = i64::from(range.low).div_euclid(divisor as i64);
    let less = i32::try_from(plus * divisor as i64).ok()?;
    let most = u64::from(range.high.abs_diff(less));
    (0..32).find_map(|shift| {
        let times = (1_u64 << shift).div_ceil(divisor);
        // Rounding `times` up adds `excess` for each unit, which must never add up to a whole step.
        let excess = times * divisor - (1 << shift);
        (most * times <= u32::MAX.into() && most * excess < 1 << shift).then_some(LaneStep::Scale {
            out,
            from,
            less,
            times: times as u32,
            shift,
            keep: u32::MAX,
            plus: plus as i32,
        })
    })
}
