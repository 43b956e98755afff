//! Turns a chain of arithmetic on one small number, such as a table of success levels, into a
//! look-up.
//!
//! A register that depends on just one other, its *root*, is worked out for every value in the
//! root's range. Where the operations that only it needs cost more than a look-up, it becomes one,
//! and the dead-code pass then removes them. With `x` a d6, `min(x * x / 4, 5) + 1` becomes
//! `[1, 2, 3, 5, 6, 6][x]`. No operation can fail, so trying values that no trial has is safe.

use std::rc::Rc;

use crate::program::{BinOp, Block, Op, Operand, Program, Range, Reg, Stmt, use_counts};

const MOST_ENTRIES: u64 = 256;

/// In simple operations. A table of a few small numbers is read from the bits of a word.
fn lookup_cost(values: &[i32]) -> usize {
    if values.len() <= 32 && Range::around(values).count() <= 16 {
        2
    } else {
        5
    }
}

/// A register as a function of one other.
#[derive(Clone)]
struct Derived {
    root: Reg,
    /// For each value in the root's range.
    values: Rc<[i32]>,
    /// The cost of the operations that nothing else needs.
    cost: usize,
}

pub(super) fn introduce(program: &mut Program) {
    let uses = use_counts(program);
    Finder {
        ranges: &program.ranges,
        derived: vec![None; uses.len()],
        uses,
    }
    .block(&mut program.body);
}

struct Finder<'a> {
    ranges: &'a [Range],
    uses: Vec<usize>,
    derived: Vec<Option<Derived>>,
}

impl Finder<'_> {
    fn block(&mut self, block: &mut Block) {
        for stmt in block {
            match stmt {
                Stmt::Let(reg, op) => {
                    let Some(derived) = self.derive(op) else {
                        continue;
                    };
                    if derived.cost > lookup_cost(&derived.values)
                        || Range::around(&derived.values).constant().is_some()
                    {
                        let first = self.ranges[derived.root.index()].low;
                        *op = Op::Lookup {
                            index: derived.root.into(),
                            first,
                            values: derived.values[..].into(),
                        };
                    }
                    self.derived[reg.index()] = Some(derived);
                }
                Stmt::If(branch) => {
                    self.block(&mut branch.then);
                    self.block(&mut branch.otherwise);
                }
                Stmt::Loop(repeat) => self.block(&mut repeat.body),
                _ => {}
            }
        }
    }

    fn derive(&self, op: &Op) -> Option<Derived> {
        if matches!(op, Op::Array(_)) {
            return None;
        }
        let mut inputs = Vec::new();
        op.each_operand(|operand| inputs.extend(operand.reg()));
        let root_of = |reg: Reg| {
            self.derived[reg.index()]
                .as_ref()
                .map_or(reg, |derived| derived.root)
        };
        let root = root_of(*inputs.first()?);
        let range = self.ranges[root.index()];
        if range.count() > MOST_ENTRIES || inputs.iter().any(|reg| root_of(*reg) != root) {
            return None;
        }
        let at = |entry: usize, value: i32| {
            op.evaluate(|operand| match operand {
                Operand::Const(constant) => constant,
                Operand::Reg(reg) => self.derived[reg.index()]
                    .as_ref()
                    .map_or(value, |derived| derived.values[entry]),
            })
        };
        let own_cost = match op {
            Op::Binary(BinOp::Div | BinOp::Mod, ..) => 2,
            Op::Lookup { values, .. } => lookup_cost(values),
            _ => 1,
        };
        let private = inputs.iter().filter(|reg| self.uses[reg.index()] == 1);
        let cost = private
            .filter_map(|reg| self.derived[reg.index()].as_ref())
            .map(|derived| derived.cost)
            .sum::<usize>();
        let values = (range.low..=range.high)
            .enumerate()
            .map(|(entry, value)| at(entry, value))
            .collect();
        Some(Derived {
            root,
            values,
            cost: own_cost + cost,
        })
    }
}
