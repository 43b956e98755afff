//! A chain to the step that folds it.

use super::planner::BatchPlanner;
use crate::engine::simulate::chains::neutral;
use crate::engine::simulate::fold::{Fold, FoldTerm, Kind};
use crate::engine::simulate::inputs::Test;
use crate::engine::simulate::steps::ROOT_MASK;
use crate::engine::simulate::terms::Term;
use crate::program::Reg;

impl BatchPlanner<'_> {
    /// `None` unless a chain ends with this register.
    pub(super) fn fold(&mut self, last: Reg) -> Option<Fold> {
        let chain = self.fused.chain(last)?;
        let (op, start, mut terms) = (chain.op, chain.start, chain.terms.clone());
        if terms.len() % 2 == 1 {
            terms.push(idle(terms[0], neutral(op)));
        }
        let kind = match terms[0] {
            Term::Column(_) => Kind::Column,
            Term::Masked { .. } => Kind::Masked,
            Term::Tested(..) => Kind::Tested,
            Term::Equal(..) => Kind::Equal,
            Term::Less(..) => Kind::Less,
            Term::TestedEqual(..) => Kind::TestedEqual,
        };
        Some(Fold {
            op,
            start: self.column(start),
            kind,
            terms: terms.iter().map(|term| self.fold_term(*term)).collect(),
        })
    }

    fn fold_term(&mut self, term: Term) -> FoldTerm {
        let (condition, pair) = term.operands();
        let test = condition.map_or(Test::truth(ROOT_MASK), |it| self.test(it));
        let (test, arms) = match term {
            Term::Column(_) => (test, [0; 2]),
            Term::Masked {
                wanted, otherwise, ..
            } => (if wanted { test } else { test.not() }, [otherwise; 2]),
            Term::Tested(_, arms)
            | Term::Equal(_, arms)
            | Term::Less(_, arms)
            | Term::TestedEqual(.., arms) => (test, arms),
        };
        FoldTerm {
            test,
            pair: pair.map_or([ROOT_MASK; 2], |pair| pair.map(|it| self.column(it))),
            arms: arms.map(|it| self.narrowing.constant(it)),
        }
    }
}

/// A term like this one that changes nothing, to make up the number.
fn idle(like: Term, neutral: i32) -> Term {
    match like {
        Term::Column(_) => Term::Column(neutral.into()),
        // A masked term is one of a `min`, and to take it twice does no harm.
        _ => like.with_arms(|_| [neutral; 2]).unwrap_or(like),
    }
}
