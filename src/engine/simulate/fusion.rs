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
use super::narrowing::Narrowing;
use crate::program::{BinOp, Op, Operand, Program, Reg, Stmt, free_registers, use_counts, visit};

/// The most tests that one step makes.
pub(super) const MOST_TESTS: usize = 4;

pub(super) struct Fused<'a> {
    /// For each register, its operation if that is fused.
    ops: Vec<Option<&'a Op>>,
    chains: FxHashMap<Reg, Chain<'a>>,
}

/// How a register must compare with a constant.
#[derive(Clone, Copy)]
pub(super) enum Relation {
    Equal,
    Unequal,
    Below,
    Above,
}

/// A comparison with a constant that can go either way.
pub(super) fn stretch(op: &Op) -> Option<(Reg, Relation, i32)> {
    use Operand::{Const, Reg};
    Some(match *op {
        Op::Binary(BinOp::Eq, Reg(reg), Const(value)) => (reg, Relation::Equal, value),
        Op::Binary(BinOp::Ne, Reg(reg), Const(value)) => (reg, Relation::Unequal, value),
        Op::Binary(BinOp::Lt, Reg(reg), Const(bound)) if bound > i32::MIN => {
            (reg, Relation::Below, bound)
        }
        Op::Binary(BinOp::Lt, Const(bound), Reg(reg)) if bound < i32::MAX => {
            (reg, Relation::Above, bound)
        }
        _ => return None,
    })
}

/// A register times 1 or -1, plus a constant.
pub(super) fn scaled(op: &Op) -> Option<(Reg, i32, i32)> {
    match *op {
        Op::Binary(BinOp::Add, Operand::Reg(reg), Operand::Const(plus)) => Some((reg, 1, plus)),
        Op::Binary(BinOp::Sub, Operand::Const(plus), Operand::Reg(reg)) => Some((reg, -1, plus)),
        _ => None,
    }
}

impl<'a> Fused<'a> {
    pub fn find(program: &'a Program, narrowing: &Narrowing) -> Self {
        let mut fused = Self {
            ops: vec![None; program.ranges.len()],
            chains: FxHashMap::default(),
        };
        let mut tests = FxHashSet::default();
        visit(&program.body, &mut |stmt| match stmt {
            Stmt::Let(reg, op) if stretch(op).is_some() => {
                fused.ops[reg.index()] = Some(op);
                tests.insert(*reg);
            }
            Stmt::Let(reg, op @ Op::Binary(BinOp::AddFits | BinOp::SubFits, ..)) => {
                fused.ops[reg.index()] = Some(op)
            }
            _ => {}
        });
        let mut uses = use_counts(program);
        // A guard reads its register's column, or those of its factors.
        visit(&program.body, &mut |stmt| {
            if let Stmt::Let(reg, _) = stmt
                && narrowing.guard(*reg).is_some()
            {
                uses[reg.index()] += 1;
            }
        });
        let mut chains = FxHashMap::default();
        chains::find(&program.body, (&uses, &tests), &mut chains);
        let inner = chains.values().flat_map(|chain| &chain.inner);
        let mut folded: FxHashSet<Reg> = inner.clone().map(|(reg, _)| *reg).collect();
        folded.extend(chains.keys());
        fused.strike_off(program, &folded);
        for chain in chains.values() {
            fused.needs_column(chain.start);
            for (condition, pair) in chain.terms.iter().map(|term| term.operands()) {
                condition.into_iter().for_each(|it| fused.is_tested(it));
                (pair.into_iter().flatten()).for_each(|it| fused.needs_column(it));
            }
        }
        fused.join_links(&program.body, &uses, &folded);
        inner.for_each(|(reg, op)| fused.ops[reg.index()] = Some(op));
        Self { chains, ..fused }
    }

    /// Gives a column to each comparison whose value is needed, other than by the statements that are `folded`.
    fn strike_off(&mut self, program: &Program, folded: &FxHashSet<Reg>) {
        visit(&program.body, &mut |stmt| match *stmt {
            Stmt::Let(reg, _) if folded.contains(&reg) => {}
            Stmt::Let(_, Op::Binary(BinOp::And | BinOp::Or, a, b)) => {
                [a, b].into_iter().for_each(|truth| self.is_tested(truth))
            }
            Stmt::Let(_, Op::Select(condition, a, b)) => {
                self.is_tested(condition);
                [a, b].into_iter().for_each(|it| self.needs_column(it));
            }
            Stmt::Check { shown, .. } => self.needs_column(shown),
            Stmt::If(ref branch) => {
                self.is_tested(branch.condition);
                let values = branch.results.iter().flat_map(|it| [it.then, it.otherwise]);
                values.for_each(|it| self.needs_column(it));
            }
            _ => stmt.each_operand(|operand| self.needs_column(operand)),
        });
        let measured = program.measures.iter().flat_map(|it| [it.value, it.given]);
        measured.for_each(|it| self.needs_column(it));
    }

    /// The chain whose last link this is.
    pub fn chain(&self, reg: Reg) -> Option<&Chain<'a>> {
        self.chains.get(&reg)
    }

    /// Fuses each `and` or `or` into its only reader, if that is in the same block and has room for its tests.
    /// A product with a constant joins the sum with a constant in the same way.
    fn join_links(&mut self, block: &'a [Stmt], uses: &[usize], folded: &FxHashSet<Reg>) {
        let mut products: FxHashMap<Reg, &'a Op> = FxHashMap::default();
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
                Stmt::Let(reg, _) if folded.contains(reg) => {}
                Stmt::Let(reg, op @ Op::Binary(BinOp::Mul, _, Operand::Const(_))) => {
                    products.extend((uses[reg.index()] == 1).then_some((*reg, op)))
                }
                Stmt::Let(_, op) if let Some((product, ..)) = scaled(op) => {
                    if let Some(op) = products.get(&product) {
                        self.ops[product.index()] = Some(op);
                    }
                }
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
                        .for_each(|arm| self.join_links(arm, uses, folded));
                }
                Stmt::Loop(repeat) => self.join_links(&repeat.body, uses, folded),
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
