//! Finds the chains of `min`, `max` or `+` that one step can work out several links of.
//!
//! A search of a list is such a chain, with a term for each item. Plainly run, the position of the least takes
//! three steps an item: `life == least`, a selection of its place, and a `min`. A *fold* makes four of those terms
//! on the spot, and writes only the result:
//!
//! ```text
//! a = x == least    p = if a { 1 } else { 9 }
//! b = y == least    q = if b { 2 } else { 9 }    m = min(p, q)
//! c = z == least    r = if c { 3 } else { 9 }    n = min(m, r)     one step, which reads x, y, z and least
//! ```

use std::mem::discriminant;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::terms::{Term, Terms};
use crate::program::{BinOp, Op, Operand, Reg, Stmt};

pub(super) const MOST_TERMS: usize = 4;

/// `op` of `start` and all the terms, which are of one kind.
pub(super) struct Chain<'a> {
    pub op: BinOp,
    pub start: Operand,
    pub terms: SmallVec<[Term; MOST_TERMS]>,
    /// The links and the parts of terms that need no column.
    pub inner: Vec<(Reg, &'a Op)>,
}

/// The chains of a block and those nested in it, each under its last link.
/// `tests` is the comparisons with a constant, which any number of readers can make on the spot.
pub(super) fn find<'a>(
    block: &'a [Stmt],
    (uses, tests): (&[usize], &FxHashSet<Reg>),
    chains: &mut FxHashMap<Reg, Chain<'a>>,
) {
    let mut search = Search {
        terms: Terms {
            private: FxHashMap::default(),
            tests,
        },
        chains: FxHashMap::default(),
    };
    for stmt in block {
        match stmt {
            Stmt::Let(reg, op) => {
                let chain = search.ending_with(op);
                search.chains.extend(chain.map(|it| (*reg, it)));
                let is_private = uses[reg.index()] == 1;
                search
                    .terms
                    .private
                    .extend(is_private.then_some((*reg, op)));
            }
            Stmt::If(branch) => {
                find(&branch.then, (uses, tests), chains);
                find(&branch.otherwise, (uses, tests), chains);
            }
            Stmt::Loop(repeat) => find(&repeat.body, (uses, tests), chains),
            _ => {}
        }
    }
    chains.extend((search.chains.into_iter()).filter(|(_, chain)| chain.steps_saved() > 0));
}

struct Search<'a, 'b> {
    terms: Terms<'a, 'b>,
    chains: FxHashMap<Reg, Chain<'a>>,
}

impl<'a> Search<'a, '_> {
    fn ending_with(&mut self, op: &Op) -> Option<Chain<'a>> {
        use BinOp::{Add, Max, Min, Sub};
        let (op, a, b) = match *op {
            Op::Binary(op @ (Min | Max | Add), a, b) => (op, a, self.lone(op, b)),
            Op::Binary(Sub, a, b) => (Add, a, self.lone(Add, b).negated()?),
            _ => return None,
        };
        let a = self.lone(op, a);
        let pairs = (a.0.iter().flatten()).flat_map(|a| b.0.iter().flatten().map(move |b| (a, b)));
        let joined = pairs.filter_map(|(a, b)| a.joined(b));
        let chain = joined.max_by_key(Chain::steps_saved)?;
        for (link, _) in &chain.inner {
            self.chains.remove(link);
        }
        Some(chain)
    }

    fn lone(&self, op: BinOp, operand: Operand) -> Readings<'a> {
        let chain = |start: Operand, terms, inner| Chain {
            op,
            start,
            terms,
            inner,
        };
        let earlier = operand.reg().and_then(|reg| {
            let (link, earlier) = (*self.terms.private.get(&reg)?, self.chains.get(&reg)?);
            let inner = [&earlier.inner[..], &[(reg, link)]].concat();
            (earlier.op == op).then(|| chain(earlier.start, earlier.terms.clone(), inner))
        });
        let term = operand.reg().map(|reg| {
            let (term, parts) = self.terms.of(op, reg);
            chain(neutral(op).into(), smallvec![term], parts)
        });
        Readings([earlier, term, Some(chain(operand, smallvec![], Vec::new()))])
    }
}

/// The ways to take an operand as a chain: as the one that ends with it, as a term, and as a start.
struct Readings<'a>([Option<Chain<'a>>; 3]);

impl Readings<'_> {
    /// Only a term that is one of two constants can be taken away.
    fn negated(self) -> Option<Self> {
        let [_, term, _] = self.0;
        let mut term = term?;
        term.terms[0] = term.terms[0].negated()?;
        Some(Self([None, Some(term), None]))
    }
}

impl<'a> Chain<'a> {
    fn steps_saved(&self) -> usize {
        let tests = self
            .terms
            .iter()
            .filter(|it| matches!(it, Term::Tested(..)));
        self.inner.len() + tests.count()
    }

    /// `None` unless one step can do the work of both.
    fn joined(&self, other: &Self) -> Option<Self> {
        let start = match (self.start, other.start) {
            (start, idle) | (idle, start) if idle == neutral(self.op).into() => start,
            _ => return None,
        };
        let terms: SmallVec<_> = self.terms.iter().chain(&other.terms).copied().collect();
        let is_alike = |term: &Term| discriminant(term) == discriminant(&terms[0]);
        if !(1..=MOST_TERMS).contains(&terms.len()) || !terms.iter().all(is_alike) {
            return None;
        }
        let mut chain = Self {
            op: self.op,
            start,
            terms,
            inner: [&self.inner[..], &other.inner].concat(),
        };
        // A plain column is a start for nothing, which leaves room for one more.
        if let [Term::Column(first), _, ..] = chain.terms[..]
            && start == neutral(self.op).into()
        {
            chain.start = first;
            chain.terms.remove(0);
        }
        Some(chain)
    }
}

/// The value that leaves a fold as it was.
pub(super) fn neutral(op: BinOp) -> i32 {
    match op {
        BinOp::Min => i32::MAX,
        BinOp::Max => i32::MIN,
        _ => 0,
    }
}
