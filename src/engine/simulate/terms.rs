//! The values that a fold can make on the spot, as terms of its chain.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::{BinOp, Op, Operand, Reg};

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
    Tested(Operand, Arms),
    Equal([Operand; 2], Arms),
    Less([Operand; 2], Arms),
    /// The condition holds, and the two are equal.
    TestedEqual(Operand, [Operand; 2], Arms),
}

/// The constant for where a term's condition holds, and the one for elsewhere.
pub(super) type Arms<Number = i32> = [Number; 2];

impl Term {
    /// `None` unless it is one of two constants.
    pub fn with_arms(self, change: impl Fn(Arms) -> Arms) -> Option<Self> {
        Some(match self {
            Self::Column(_) | Self::Masked { .. } => return None,
            Self::Tested(condition, arms) => Self::Tested(condition, change(arms)),
            Self::Equal(pair, arms) => Self::Equal(pair, change(arms)),
            Self::Less(pair, arms) => Self::Less(pair, change(arms)),
            Self::TestedEqual(test, pair, arms) => Self::TestedEqual(test, pair, change(arms)),
        })
    }

    pub fn negated(self) -> Option<Self> {
        self.with_arms(|arms| arms.map(i32::wrapping_neg))
    }

    /// The truth that it tests, and the operands whose columns it reads.
    pub fn operands(self) -> (Option<Operand>, Option<[Operand; 2]>) {
        match self {
            Self::Column(value) => (None, Some([value; 2])),
            Self::Masked {
                condition, value, ..
            } => (Some(condition), Some([value; 2])),
            Self::Tested(condition, _) => (Some(condition), None),
            Self::Equal(pair, _) | Self::Less(pair, _) => (None, Some(pair)),
            Self::TestedEqual(condition, pair, _) => (Some(condition), Some(pair)),
        }
    }
}

/// A term, and the statements that it would replace.
type Made<'a> = (Term, Vec<(Reg, &'a Op)>);

pub(super) struct Terms<'a, 'b> {
    /// The registers of this block that have one reader.
    pub private: FxHashMap<Reg, &'a Op>,
    /// The comparisons with a constant.
    pub tests: &'b FxHashSet<Reg>,
}

impl<'a> Terms<'a, '_> {
    /// How a register would be made as a term of a chain of `op`.
    pub fn of(&self, op: BinOp, reg: Reg) -> Made<'a> {
        let made = match op {
            BinOp::Max => None,
            _ => self.selection(op, reg).or_else(|| self.truth(reg, [1, 0])),
        };
        made.unwrap_or((Term::Column(reg.into()), Vec::new()))
    }

    fn selection(&self, op: BinOp, reg: Reg) -> Option<Made<'a>> {
        use Operand::Const;
        let own = *self.private.get(&reg)?;
        let masked = |condition, wanted, value, otherwise| {
            let term = Term::Masked {
                condition,
                wanted,
                value,
                otherwise,
            };
            (op == BinOp::Min).then_some((term, Vec::new()))
        };
        let (term, mut parts) = match *own {
            Op::Select(condition, Const(then), Const(otherwise)) => {
                let made = self.truth(condition.reg()?, [then, otherwise]);
                made.unwrap_or((Term::Tested(condition, [then, otherwise]), Vec::new()))
            }
            Op::Select(condition, value, Const(otherwise)) => {
                masked(condition, true, value, otherwise)?
            }
            Op::Select(condition, Const(otherwise), value) => {
                masked(condition, false, value, otherwise)?
            }
            _ => return None,
        };
        parts.push((reg, own));
        Some((term, parts))
    }

    fn truth(&self, reg: Reg, arms: Arms) -> Option<Made<'a>> {
        if self.tests.contains(&reg) {
            return Some((Term::Tested(reg.into(), arms), Vec::new()));
        }
        let (own, op, [a, b]) = self.pair(reg.into())?;
        let (opposite, mut parts) = ([arms[1], arms[0]], vec![(reg, own)]);
        let term = match op {
            BinOp::Eq => Term::Equal([a, b], arms),
            BinOp::Ne => Term::Equal([a, b], opposite),
            BinOp::Lt => Term::Less([a, b], arms),
            BinOp::Le => Term::Less([b, a], opposite),
            BinOp::And => [(a, b), (b, a)].into_iter().find_map(|(test, equal)| {
                let (op, _, pair) = self.pair(equal).filter(|it| it.1 == BinOp::Eq)?;
                parts.push((equal.reg()?, op));
                Some(Term::TestedEqual(test, pair, arms))
            })?,
            _ => return None,
        };
        Some((term, parts))
    }

    /// An operation on two registers that has one reader.
    fn pair(&self, operand: Operand) -> Option<(&'a Op, BinOp, [Operand; 2])> {
        match *self.private.get(&operand.reg()?)? {
            own @ &Op::Binary(op, a @ Operand::Reg(_), b @ Operand::Reg(_)) => {
                Some((own, op, [a, b]))
            }
            _ => None,
        }
    }
}
