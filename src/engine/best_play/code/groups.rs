//! Which statements are solved together as one stretch.
//!
//! A roll takes in what is worked out from it, so that `d20 >= 8` has two outcomes and not twenty. Two rolls join
//! where something reads both, unless each has already given a value that outlives them. The hero's blow and the
//! foe's would have 9 × 7 outcomes together, and have 9 + 7 apart.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::flow::{is_random, outputs};
use crate::program::{BinOp, Op, Operand, Reg, Stmt, visit};

/// For each register, how many times some statements read it.
pub(super) type Uses = FxHashMap<Reg, usize>;

pub(super) fn count_uses<'s>(block: impl IntoIterator<Item = &'s Stmt>) -> Uses {
    let mut uses = Uses::default();
    for stmt in block {
        visit(std::slice::from_ref(stmt), &mut |stmt| {
            stmt.each_operand(|operand| {
                (operand.reg().into_iter()).for_each(|reg| *uses.entry(reg).or_default() += 1)
            })
        });
    }
    uses
}

#[derive(Default)]
pub(super) struct Group<'s> {
    /// With their positions in the block.
    pub members: Vec<(usize, &'s Stmt)>,
    /// Those of its values, which come straight after it.
    pub payments: Vec<&'s Stmt>,
    /// Whether it gives a value that is read past the next choice.
    pub is_sealed: bool,
}

/// The groups that later statements may still join.
#[derive(Default)]
pub(super) struct Groups<'s> {
    pub all: Vec<Group<'s>>,
    owners: FxHashMap<Reg, usize>,
}

impl<'s> Groups<'s> {
    /// The groups that define any of these.
    pub fn sources(&self, registers: impl IntoIterator<Item = Reg>) -> Vec<usize> {
        let owners = registers
            .into_iter()
            .filter_map(|reg| self.owners.get(&reg));
        let mut sources: Vec<usize> = owners.copied().collect();
        sources.sort_unstable();
        sources.dedup();
        sources
    }

    /// Makes one group of these and the statement.
    pub fn join(&mut self, sources: &[usize], member: (usize, &'s Stmt), seals: bool) {
        let largest = sources.iter().max_by_key(|it| self.all[**it].members.len());
        let into = largest.copied().unwrap_or_else(|| {
            self.all.push(Group::default());
            self.all.len() - 1
        });
        let mut added = Group {
            members: vec![member],
            payments: Vec::new(),
            is_sealed: seals,
        };
        for source in sources.iter().filter(|source| **source != into) {
            added.absorb(std::mem::take(&mut self.all[*source]));
        }
        let defined = added.members.iter().flat_map(|(_, stmt)| outputs(stmt));
        self.owners.extend(defined.map(|reg| (reg, into)));
        self.all[into].absorb(added);
    }

    pub fn take(&mut self, group: usize) -> Group<'s> {
        let mut group = std::mem::take(&mut self.all[group]);
        for (_, stmt) in &group.members {
            stmt.each_output(|reg| _ = self.owners.remove(&reg));
        }
        group.members.sort_by_key(|(position, _)| *position);
        group
    }
}

impl<'s> Group<'s> {
    fn absorb(&mut self, other: Self) {
        self.members.extend(other.members);
        self.payments.extend(other.payments);
        self.is_sealed |= other.is_sealed;
    }

    /// The statements to solve, the outputs that are read elsewhere, and the statements to run afterwards. Those
    /// merge no outcomes, as `life - harm` does not, and would only add inputs.
    pub fn split(&self, uses: &Uses) -> (Vec<&'s Stmt>, Vec<Reg>, Vec<&'s Stmt>) {
        let members = || self.members.iter().map(|(_, stmt)| *stmt);
        let mut inner = count_uses(members());
        let defined: FxHashMap<Reg, &Stmt> = members()
            .flat_map(|stmt| outputs(stmt).into_iter().map(move |reg| (reg, stmt)))
            .collect();
        let is_output = |reg: Reg, inner: &Uses| uses.get(&reg) > inner.get(&reg).or(Some(&0));
        let follows = |value: Operand, inner: &Uses| {
            let (mut open, mut seen) = (Vec::from_iter(value.reg()), FxHashSet::default());
            while let Some(reg) = open.pop() {
                match defined.get(&reg) {
                    None => {}
                    _ if is_output(reg, inner) || !seen.insert(reg) => {}
                    Some(Stmt::Let(_, op)) if seen.len() < 16 => {
                        op.each_operand(|it| open.extend(it.reg()))
                    }
                    _ => return false,
                }
            }
            true
        };
        let is_own = |it: Operand| it.reg().is_some_and(|reg| defined.contains_key(&reg));
        let (mut solved, mut after, mut guards_dice) = (Vec::new(), Vec::new(), false);
        for stmt in members().rev() {
            let mut adds_nothing = true;
            stmt.each_operand(|operand| adds_nothing &= follows(operand, &inner));
            let waits = match stmt {
                Stmt::Check { .. } => adds_nothing && !guards_dice,
                Stmt::Let(reg, _) if inner.get(reg).is_some_and(|uses| *uses > 0) => false,
                Stmt::Let(_, Op::Binary(BinOp::Add | BinOp::Sub, a, b)) => {
                    adds_nothing || is_own(*a) != is_own(*b)
                }
                Stmt::Let(..) => adds_nothing,
                _ => false,
            };
            guards_dice |= is_random(stmt);
            if waits {
                for (reg, count) in count_uses([stmt]) {
                    *inner.entry(reg).or_default() -= count;
                }
            }
            if waits { &mut after } else { &mut solved }.push(stmt);
        }
        solved.reverse();
        after.reverse();
        let given = solved.iter().flat_map(|stmt| outputs(stmt));
        let given = given.filter(|reg| is_output(*reg, &inner)).collect();
        (solved, given, after)
    }
}
