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

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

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

#[derive(Clone, Copy)]
pub(super) enum Term {
    Column(Operand),
    /// `value` where the condition is as `wanted`, and a constant elsewhere.
    Masked {
        condition: Operand,
        wanted: bool,
        value: Operand,
        otherwise: i32,
    },
    Equal(Comparison),
    Less(Comparison),
}

/// One of two constants, by how two columns compare.
#[derive(Clone, Copy)]
pub(super) struct Comparison<Column = Operand> {
    pub a: Column,
    pub b: Column,
    pub then: i32,
    pub otherwise: i32,
}

/// The chains of a block and those nested in it, each under its last link.
pub(super) fn find<'a>(block: &'a [Stmt], uses: &[usize], chains: &mut FxHashMap<Reg, Chain<'a>>) {
    let mut search = Search {
        private: FxHashMap::default(),
        chains: FxHashMap::default(),
    };
    for stmt in block {
        match stmt {
            Stmt::Let(reg, op) => {
                if let Op::Binary(op @ (BinOp::Min | BinOp::Max | BinOp::Add), a, b) = *op
                    && let (Some(a), Some(b)) = (a.reg(), b.reg())
                {
                    let chain = search.link(op, a, b);
                    search.chains.insert(*reg, chain);
                }
                search
                    .private
                    .extend((uses[reg.index()] == 1).then_some((*reg, op)));
            }
            Stmt::If(branch) => {
                find(&branch.then, uses, chains);
                find(&branch.otherwise, uses, chains);
            }
            Stmt::Loop(repeat) => find(&repeat.body, uses, chains),
            _ => {}
        }
    }
    chains.extend((search.chains.into_iter()).filter(|(_, chain)| !chain.inner.is_empty()));
}

struct Search<'a> {
    /// The registers of this block that have one reader.
    private: FxHashMap<Reg, &'a Op>,
    chains: FxHashMap<Reg, Chain<'a>>,
}

impl<'a> Search<'a> {
    /// The chain that ends with `op` of these two: an earlier one with a term more, or else a new one.
    fn link(&mut self, op: BinOp, a: Reg, b: Reg) -> Chain<'a> {
        let is_alike = |a: &Term, b: &Term| discriminant(a) == discriminant(b);
        for (earlier, item) in [(a, b), (b, a)] {
            let (term, parts) = self.term(op, item);
            let has_room = |chain: &Chain| {
                chain.op == op && chain.terms.len() < MOST_TERMS && is_alike(&chain.terms[0], &term)
            };
            if let Some(&link) = self.private.get(&earlier)
                && self.chains.get(&earlier).is_some_and(has_room)
                && let Some(mut chain) = self.chains.remove(&earlier)
            {
                chain.terms.push(term);
                chain.inner.push((earlier, link));
                chain.inner.extend(parts);
                return chain;
            }
        }
        let ((first, first_parts), (second, second_parts)) = (self.term(op, a), self.term(op, b));
        let (start, terms, inner) = if first_parts.is_empty() {
            (a.into(), smallvec![second], second_parts)
        } else if is_alike(&first, &second) {
            let inner = [first_parts, second_parts].concat();
            (neutral(op).into(), smallvec![first, second], inner)
        } else {
            (b.into(), smallvec![first], first_parts)
        };
        Chain {
            op,
            start,
            terms,
            inner,
        }
    }

    /// How a register would be made as a term, and the statements that this would replace.
    fn term(&self, op: BinOp, reg: Reg) -> (Term, Vec<(Reg, &'a Op)>) {
        use Operand::Const;
        let made = self
            .private
            .get(&reg)
            .filter(|_| op != BinOp::Max)
            .and_then(|&own| {
                let masked = |condition, wanted, value, otherwise| {
                    let term = Term::Masked {
                        condition,
                        wanted,
                        value,
                        otherwise,
                    };
                    (op == BinOp::Min).then(|| (term, vec![(reg, own)]))
                };
                match *own {
                    Op::Select(condition, Const(then), Const(otherwise)) => {
                        let condition = condition.reg()?;
                        let test = *self.private.get(&condition)?;
                        Some((
                            comparison(test, then, otherwise)?,
                            vec![(reg, own), (condition, test)],
                        ))
                    }
                    Op::Select(condition, value, Const(otherwise)) => {
                        masked(condition, true, value, otherwise)
                    }
                    Op::Select(condition, Const(otherwise), value) => {
                        masked(condition, false, value, otherwise)
                    }
                    _ => Some((comparison(own, 1, 0)?, vec![(reg, own)])),
                }
            });
        made.unwrap_or((Term::Column(reg.into()), Vec::new()))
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

fn comparison(test: &Op, then: i32, otherwise: i32) -> Option<Term> {
    let &Op::Binary(op, a @ Operand::Reg(_), b @ Operand::Reg(_)) = test else {
        return None;
    };
    let plain = Comparison {
        a,
        b,
        then,
        otherwise,
    };
    let opposite = Comparison {
        a: b,
        b: a,
        then: otherwise,
        otherwise: then,
    };
    Some(match op {
        BinOp::Eq => Term::Equal(plain),
        BinOp::Ne => Term::Equal(opposite),
        BinOp::Lt => Term::Less(plain),
        BinOp::Le => Term::Less(opposite),
        _ => return None,
    })
}
