//! A chain to the step that folds it.

use super::planner::BatchPlanner;
use crate::engine::simulate::chains::{Comparison, Term, neutral};
use crate::engine::simulate::fold::{Fold, Terms};
use crate::program::Reg;

impl BatchPlanner<'_> {
    /// `None` unless a chain ends with this register.
    pub(super) fn fold(&mut self, last: Reg) -> Option<Fold> {
        let chain = self.fused.chain(last)?;
        let (op, start, mut terms) = (chain.op, chain.start, chain.terms.clone());
        if terms.len() % 2 == 1 {
            terms.push(idle(terms[0], neutral(op)));
        }
        let (mut columns, mut masked, mut compared) = (Vec::new(), Vec::new(), Vec::new());
        for term in &terms {
            match *term {
                Term::Column(column) => columns.push(self.column(column)),
                Term::Masked {
                    condition,
                    wanted,
                    value,
                    otherwise,
                } => {
                    let test = self.test(condition);
                    masked.push((
                        if wanted { test } else { test.not() },
                        self.column(value),
                        otherwise,
                    ));
                }
                Term::Equal(it) | Term::Less(it) => compared.push(Comparison {
                    a: self.column(it.a),
                    b: self.column(it.b),
                    then: it.then,
                    otherwise: it.otherwise,
                }),
            }
        }
        let terms = match terms[0] {
            Term::Column(_) => Terms::Columns(columns),
            Term::Masked { .. } => Terms::Masked(masked),
            Term::Equal(_) => Terms::Equal(compared),
            Term::Less(_) => Terms::Less(compared),
        };
        Some(Fold {
            op,
            start: self.column(start),
            terms,
        })
    }
}

/// A term like this one that changes nothing, to make up the number.
fn idle(like: Term, neutral: i32) -> Term {
    let (then, otherwise) = (neutral, neutral);
    match like {
        Term::Column(_) => Term::Column(neutral.into()),
        // Taking the least twice does no harm.
        Term::Masked { .. } => like,
        Term::Equal(it) => Term::Equal(Comparison {
            then,
            otherwise,
            ..it
        }),
        Term::Less(it) => Term::Less(Comparison {
            then,
            otherwise,
            ..it
        }),
    }
}
