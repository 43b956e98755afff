//! Finds the comparisons, and the links in chains of `and` or `or`, that need no column, because
//! every step that reads one can make it on the spot.
//!
//! Steps wait on memory far more than on arithmetic. Plainly run, `if hp > 0 and foes != 0` writes
//! four columns: two comparisons, their `and`, and the arm's mask. Fused, one step tests `hp`,
//! `foes` and the outer mask, and writes only the new mask.
//!
//! Every comparison with a constant starts as fused, and is struck off if anything needs its value
//! as a number. A link then joins its only reader, if that has room for its tests.
//! The links of `chains` are fused too.

use rustc_hash::{FxHashMap, FxHashSet};

use super::chains::{self, Chain};
use crate::program::{BinOp, Op, Operand, Program, Reg, Stmt, free_registers, use_counts, visit};

/// The most tests that one step makes.
pub(super) const MOST_TESTS: usize = 4;

pub(super) struct Fused<'a> {
    /// For each register, its operation if that is fused.
    ops: Vec<Option<&'a Op>>,
    chains: FxHashMap<Reg, Chain<'a>>,
}

/// A comparison with a constant, as its register and the first and last value that pass.
pub(super) fn stretch(op: &Op) -> Option<(Reg, i32, i32)> {
    use Operand::{Const, Reg};
    Some(match *op {
        Op::Binary(BinOp::Eq, Reg(reg), Const(value)) => (reg, value, value),
        Op::Binary(BinOp::Ne, Reg(reg), Const(value)) => {
            (reg, value.wrapping_add(1), value.wrapping_sub(1))
        }
        Op::Binary(BinOp::Lt, Reg(reg), Const(bound)) => (reg, i32::MIN, bound.checked_sub(1)?),
        Op::Binary(BinOp::Lt, Const(bound), Reg(reg)) => (reg, bound.checked_add(1)?, i32::MAX),
        _ => return None,
    })
}

impl<'a> Fused<'a> {
    pub fn find(program: &'a Program) -> Self {
        let mut fused = Self {
            ops: vec![None; program.ranges.len()],
            chains: FxHashMap::default(),
        };
        visit(&program.body, &mut |stmt| {
            if let Stmt::Let(reg, op) = stmt
                && (stretch(op).is_some()
                    || matches!(op, Op::Binary(BinOp::AddFits | BinOp::SubFits, ..)))
            {
                fused.ops[reg.index()] = Some(op);
            }
        });
        visit(&program.body, &mut |stmt| match *stmt {
            Stmt::Let(_, Op::Binary(BinOp::And | BinOp::Or, a, b)) => {
                [a, b].into_iter().for_each(|truth| fused.is_tested(truth))
            }
            Stmt::Let(_, Op::Select(condition, a, b)) => {
                fused.is_tested(condition);
                [a, b]
                    .into_iter()
                    .for_each(|value| fused.needs_column(value));
            }
            Stmt::Check { shown, .. } => fused.needs_column(shown),
            Stmt::If(ref branch) => {
                fused.is_tested(branch.condition);
                branch
                    .results
                    .iter()
                    .flat_map(|merge| [merge.then, merge.otherwise])
                    .for_each(|value| fused.needs_column(value));
            }
            _ => stmt.each_operand(|operand| fused.needs_column(operand)),
        });
        program
            .measures
            .iter()
            .flat_map(|measure| [measure.value, measure.given])
            .for_each(|value| fused.needs_column(value));
        let uses = use_counts(program);
        fused.join_chains(&program.body, &uses);

        chains::find(&program.body, &uses, &mut fused.chains);
        for (reg, op) in fused.chains.values().flat_map(|chain| &chain.inner) {
            fused.ops[reg.index()] = Some(op);
        }
        fused
    }

    /// The chain whose last link this is.
    pub fn chain(&self, reg: Reg) -> Option<&Chain<'a>> {
        self.chains.get(&reg)
    }

    /// Fuses each `and` or `or` into its only reader, if that is in the same block and has room for its tests.
    fn join_chains(&mut self, block: &'a [Stmt], uses: &[usize]) {
        let mut links: FxHashMap<Operand, (&'a Op, usize)> = FxHashMap::default();
        for stmt in block {
            // Gives the tests that the operand comes to.
            let mut take =
                |operand: Operand, way: BinOp, room: usize| match (links.get(&operand), operand) {
                    (Some(&(op @ &Op::Binary(own, ..), tests)), Operand::Reg(reg))
                        if own == way && tests <= room =>
                    {
                        self.ops[reg.index()] = Some(op);
                        tests
                    }
                    _ => 1,
                };
            match stmt {
                Stmt::Let(reg, op @ Op::Binary(way @ (BinOp::And | BinOp::Or), a, b)) => {
                    let first = take(*a, *way, MOST_TESTS - 1);
                    let tests = first + take(*b, *way, MOST_TESTS - first);
                    links.extend((uses[reg.index()] == 1).then_some(((*reg).into(), (op, tests))));
                }
                // These two also test their mask.
                Stmt::Check { ok, .. } => _ = take(*ok, BinOp::Or, MOST_TESTS - 1),
                Stmt::If(branch) => {
                    match (branch.then.is_empty(), branch.otherwise.is_empty()) {
                        (false, _) => _ = take(branch.condition, BinOp::And, MOST_TESTS - 1),
                        (true, false) => _ = take(branch.condition, BinOp::Or, MOST_TESTS - 1),
                        _ => {}
                    }
                    [&branch.then, &branch.otherwise]
                        .into_iter()
                        .for_each(|arm| self.join_chains(arm, uses));
                }
                Stmt::Loop(repeat) => self.join_chains(&repeat.body, uses),
                _ => {}
            }
        }
    }

    fn needs_column(&mut self, operand: Operand) {
        if let Some(reg) = operand.reg() {
            self.ops[reg.index()] = None;
        }
    }

    /// Only a check can make an overflow test on the spot.
    fn is_tested(&mut self, truth: Operand) {
        if self.of(truth).and_then(stretch).is_none() {
            self.needs_column(truth);
        }
    }

    pub fn of(&self, operand: Operand) -> Option<&'a Op> {
        self.ops[operand.reg()?.index()]
    }

    /// The registers whose columns are read for an operand.
    pub fn each_column(&self, operand: Operand, visit: &mut impl FnMut(Reg)) {
        match self.of(operand) {
            Some(op) => op.each_operand(|inner| self.each_column(inner, visit)),
            None => operand.reg().into_iter().for_each(visit),
        }
    }

    /// The registers from outside a block whose columns it reads.
    pub fn columns_read(&self, block: &[Stmt]) -> Vec<Reg> {
        let (mut seen, mut read) = (FxHashSet::default(), Vec::new());
        for reg in free_registers(block) {
            self.each_column(reg.into(), &mut |reg| {
                read.extend(seen.insert(reg).then_some(reg))
            });
        }
        read
    }
}
