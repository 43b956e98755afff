//! Which of its callers' variables a function can see.
//!
//! Scope is dynamic, so a call's answer depends on more than its arguments. In
//! `function: hit N:n { X: N + BONUS  result: X >= [armour] }`, `X` is always set before it is read, so the answer
//! depends on `BONUS` and on whatever `[armour]` reads. To list too many variables is safe, and only wastes memory.

use std::collections::BTreeSet;

use crate::anydice::syntax::{Expr, ExprKind, Function, SignatureId, Slot, Statement};

/// What one function's own body does.
#[derive(Default)]
pub(super) struct Uses {
    /// Its parameters, and all that it assigns to.
    pub locals: Vec<Slot>,
    /// Those that it may read before it has set them.
    reads: BTreeSet<Slot>,
    calls: BTreeSet<SignatureId>,
}

struct Walk {
    uses: Uses,
    /// The variables that are sure to have been set by this point.
    set: BTreeSet<Slot>,
}

impl Uses {
    pub fn of(function: &Function) -> Self {
        let mut walk = Walk {
            uses: Self::default(),
            set: function.slots.iter().copied().collect(),
        };
        walk.uses.locals = function.slots.clone();
        walk.block(&function.body, None);
        walk.uses.locals.sort_unstable();
        walk.uses.locals.dedup();
        walk.uses
    }

    /// What this function and all that it can reach may read, and how much looking that took.
    pub fn free_variables<'a>(
        &'a self,
        parameters: &[Slot],
        written: impl Fn(SignatureId) -> Option<&'a Self>,
    ) -> (Vec<Slot>, usize) {
        let (mut free, mut seen, mut waiting) = (BTreeSet::new(), BTreeSet::new(), vec![self]);
        let mut looks = parameters.len();
        while let Some(uses) = waiting.pop() {
            looks += 1 + uses.reads.len() + uses.calls.len();
            free.extend(&uses.reads);
            let new = uses.calls.iter().filter(|it| seen.insert(**it));
            waiting.extend(new.filter_map(|it| written(*it)));
        }
        for parameter in parameters {
            free.remove(parameter);
        }
        (free.into_iter().collect(), looks)
    }
}

impl Walk {
    /// A block may not run, so what it sets counts only within it. `counter` is its loop's variable.
    fn block(&mut self, statements: &[Statement], counter: Option<Slot>) {
        let mut newly_set = Vec::new();
        let mut assign = |walk: &mut Self, slot: Slot| {
            walk.uses.locals.push(slot);
            newly_set.extend(walk.set.insert(slot).then_some(slot));
        };
        if let Some(slot) = counter {
            assign(self, slot);
        }
        for statement in statements {
            match statement {
                Statement::Assign(slot, value) => {
                    self.expression(value);
                    assign(self, *slot);
                }
                Statement::If { arms, otherwise } => {
                    for (condition, body) in arms {
                        self.expression(condition);
                        self.block(body, None);
                    }
                    self.block(otherwise, None);
                }
                Statement::Loop(it) => {
                    self.expression(&it.over);
                    self.block(&it.body, Some(it.slot));
                }
                Statement::Result(value) => self.expression(value),
                // No function holds these.
                Statement::Output(..) | Statement::Set(_) | Statement::Define(_) => {}
            }
        }
        for slot in newly_set {
            self.set.remove(&slot);
        }
    }

    fn expression(&mut self, expression: &Expr) {
        match &expression.kind {
            ExprKind::Number(_) => {}
            ExprKind::Variable(slot) if self.set.contains(slot) => {}
            ExprKind::Variable(slot) => {
                self.uses.reads.insert(*slot);
            }
            ExprKind::Sequence(parts, _) => {
                for part in parts {
                    let all = [&part.first]
                        .into_iter()
                        .chain(&part.last)
                        .chain(&part.repeats);
                    all.for_each(|it| self.expression(it));
                }
            }
            ExprKind::Unary(_, operand) => self.expression(operand),
            ExprKind::Chain(first, rest) => {
                self.expression(first);
                rest.iter().for_each(|(_, it)| self.expression(it));
            }
            ExprKind::Call(signature, arguments) => {
                self.uses.calls.insert(*signature);
                arguments.iter().for_each(|it| self.expression(it));
            }
        }
    }
}
