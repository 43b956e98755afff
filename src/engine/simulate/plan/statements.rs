//! Chooses the quickest step for each statement.

use super::planner::BatchPlanner;
use crate::engine::simulate::columns::Slot;
use crate::engine::simulate::inputs::{Input, Tests};
use crate::engine::simulate::packed::PackedTable;
use crate::engine::simulate::pool::DicePool;
use crate::engine::simulate::sampler::{Field, Sampler};
use crate::engine::simulate::steps::{ColumnStep, LANE_NUMBERS, LaneAccess, LaneStep};
use crate::program::{BinOp, Faces, Op, Operand, Range, Reg, Roll, Stmt, Table};

/// A choice among more items than this goes to each lane's own.
const MOST_BLENDED: usize = 16;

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
            Stmt::Let(reg, Op::Choose(position, items)) if items.len() > MOST_BLENDED => {
                let access = LaneAccess {
                    items: self.columns(items).into(),
                    position: self.column(*position),
                    lanes: LANE_NUMBERS,
                };
                LaneStep::Gather {
                    out: self.define(*reg),
                    access,
                }
            }
            Stmt::Let(reg, op) => {
                let out = self.define(*reg);
                LaneStep::Straight(vec![match self.fold(*reg).map(Box::new) {
                    Some(fold) => ColumnStep::Fold { out, fold },
                    None => self.op(out, op),
                }])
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
        match *op {
            // An `or` holds unless all its parts fail.
            Op::Binary(way @ (BinOp::And | BinOp::Or), a, b) => {
                let mut tests = Tests::new();
                self.tests(&[a, b], way == BinOp::And, &mut tests);
                ColumnStep::All {
                    out,
                    tests,
                    flip: (way == BinOp::Or).into(),
                }
            }
            Op::Binary(op, Operand::Const(a), Operand::Reg(b)) => ColumnStep::Reversed {
                op,
                out,
                a,
                b: self.column(b.into()),
            },
            Op::Binary(op, a, b) => {
                let (range, a) = (self.program.range(a), self.column(a));
                let quick = b.constant().and_then(|divisor| match op {
                    BinOp::Div => quick_division(out, a, range, divisor),
                    BinOp::Mod => self.quick_remainder(out, a, range, divisor),
                    _ => None,
                });
                quick.unwrap_or(ColumnStep::Binary {
                    op,
                    out,
                    a,
                    b: self.input(b),
                })
            }
            Op::Select(condition, then, otherwise) => ColumnStep::Select {
                out,
                condition: self.test(condition),
                then: self.input(then),
                otherwise: self.input(otherwise),
            },
            Op::Choose(position, ref items) => ColumnStep::Choose {
                out,
                position: self.column(position),
                items: self.columns(items),
            },
            Op::Array(_) => unreachable!("arrays have steps of their own"),
            Op::Lookup {
                index,
                first,
                ref values,
            } => {
                let (range, index) = (self.program.range(index), self.column(index));
                match PackedTable::new(first, values) {
                    Some(table) => ColumnStep::PackedLookup {
                        out,
                        index,
                        table: table.for_indices(range),
                    },
                    None => ColumnStep::Lookup {
                        out,
                        index,
                        first,
                        values: values.clone(),
                    },
                }
            }
        }
    }

    /// Plans all but the last step of a remainder, and gives that.
    fn quick_remainder(
        &mut self,
        out: Slot,
        from: Slot,
        range: Range,
        divisor: i32,
    ) -> Option<ColumnStep> {
        if divisor > 0 && divisor.count_ones() == 1 {
            let (op, b) = (BinOp::And, Input::Constant(divisor - 1));
            return Some(ColumnStep::Binary {
                op,
                out,
                a: from,
                b,
            });
        }
        let quotient = quick_division(out, from, range, divisor)?;
        let multiple = self.take();
        self.push(quotient);
        self.push(ColumnStep::Binary {
            op: BinOp::Mul,
            out: multiple,
            a: out,
            b: Input::Constant(divisor),
        });
        self.free.push(multiple);
        Some(ColumnStep::Binary {
            op: BinOp::Sub,
            out,
            a: from,
            b: Input::Column(multiple),
        })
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
        let (key, die, drawn) = (
            self.column(key),
            self.die(sampler.buckets().into()),
            self.take(),
        );
        self.push(ColumnStep::Draw {
            out: drawn,
            key,
            die,
            mask,
            sampler: Box::new(sampler),
        });
        for (reg, field) in outputs.iter().zip(fields) {
            let out = self.define(*reg);
            self.push(match field {
                Field::Bits { shift, keep, plus } => ColumnStep::Scale {
                    out,
                    from: drawn,
                    less: 0,
                    times: 1,
                    shift,
                    keep,
                    plus,
                },
                Field::Listed(values) => ColumnStep::Lookup {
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
fn quick_division(out: Slot, from: Slot, range: Range, divisor: i32) -> Option<ColumnStep> {
    let divisor = u64::try_from(divisor).ok().filter(|divisor| *divisor > 0)?;
    let plus = i64::from(range.low).div_euclid(divisor as i64);
    let less = i32::try_from(plus * divisor as i64).ok()?;
    let most = u64::from(range.high.abs_diff(less));
    (0..32).find_map(|shift| {
        let times = (1_u64 << shift).div_ceil(divisor);
        // Rounding `times` up adds `excess` for each unit, which must never add up to a whole step.
        let excess = times * divisor - (1 << shift);
        (most * times <= u32::MAX.into() && most * excess < 1 << shift).then_some(
            ColumnStep::Scale {
                out,
                from,
                less,
                times: times as u32,
                shift,
                keep: u32::MAX,
                plus: plus as i32,
            },
        )
    })
}
