//! Conditions that depend on a roll, and leaving early under them.
//!
//! The IR has no jumps. `break`, `continue` and `return` set flags, which are hidden variables. Once a
//! flag may be set, a *guard* puts the rest of the enclosing *region* (an arm, a turn or a call) under
//! an `if` that it is not.

use std::rc::Rc;

use super::flow::{Flow, Halt};
use super::lowering::Lowering;
use super::stack::{Flag, Fork, Region};
use crate::compile::values::kinds::cover;
use crate::compile::values::value::{Scalar, Value, Void};
use crate::diagnostic::Span;
use crate::program::Arm;
use crate::program::Block;
use crate::program::{Operand, Reg};

/// The state at the end of one side of a condition.
struct Side {
    block: Block,
    variables: Vec<Value>,
    /// `Err` where no trial comes out with a value.
    value: Flow<Value>,
}

impl Lowering<'_> {
    fn fork(&mut self, condition: Operand, variables: usize, span: &Span) -> Fork {
        let inner = self.builder.next_register();
        self.steps += (variables - self.stack.frame().base) / 4;
        self.builder.open();
        Fork {
            condition,
            inner,
            variables: self.stack.snapshot(variables),
            span: span.clone(),
        }
    }

    /// Runs `body` and closes the guards that it opened.
    pub(super) fn region(&mut self, body: impl FnOnce(&mut Self) -> Flow<Value>) -> Flow<Value> {
        let base = self.stack.variables.len();
        self.stack.regions.push(Region {
            base,
            guards: Vec::new(),
        });
        let held = self.choosing.held.len();
        let mut value = body(self);
        self.choosing.held.truncate(held);
        self.stack.variables.truncate(base);
        for guard in self
            .stack
            .regions
            .pop()
            .unwrap_or_default()
            .guards
            .into_iter()
            .rev()
        {
            let went_on = self.side(value)?;
            let left = Side {
                block: Block::new(),
                variables: guard.variables.clone(),
                value: Err(Halt::Left),
            };
            value = self.join(&guard, went_on, left);
        }
        value
    }

    /// Puts the rest of the region under a guard, if some trials may have left it.
    pub(super) fn guard(&mut self, span: &Span) {
        let left = self.stack.flag_operand(Flag::Left);
        if left == Operand::FALSE {
            return;
        }
        let goes_on = self.builder.not(left);
        let region = self.stack.regions.len() - 1;
        let guard = self.fork(goes_on, self.stack.regions[region].base, span);
        self.stack.regions[region].guards.push(guard);
        self.stack.clear_flags();
    }

    /// An `if` with both arms compiled. Its value is never fixed.
    pub(super) fn branch(
        &mut self,
        condition: Operand,
        span: &Span,
        then: impl FnOnce(&mut Self) -> Flow<Value>,
        otherwise: impl FnOnce(&mut Self) -> Flow<Value>,
    ) -> Flow<Value> {
        let fork = self.fork(condition, self.stack.variables.len(), span);
        let value = self.region(then);
        let then = self.side(value)?;
        self.stack.restore(fork.variables.clone());
        self.builder.open();
        let value = self.region(otherwise);
        let otherwise = self.side(value)?;
        let value = self.join(&fork, then, otherwise)?;
        self.guard(span);
        Ok(value.unfixed())
    }

    /// As `branch`, but with only the arm taken where the condition is fixed.
    pub(super) fn choose_branch(
        &mut self,
        condition: Scalar,
        span: &Span,
        then: impl FnOnce(&mut Self) -> Flow<Value>,
        otherwise: impl FnOnce(&mut Self) -> Flow<Value>,
    ) -> Flow<Value> {
        match condition.value() {
            Some(0) => otherwise(self),
            Some(_) => then(self),
            None => self.branch(condition.operand, span, then, otherwise),
        }
    }

    fn side(&mut self, value: Flow<Value>) -> Flow<Side> {
        match value {
            Err(Halt::Error(error)) => Err(Halt::Error(error)),
            value => Ok(Side {
                block: self.builder.close(),
                variables: self.stack.snapshot(self.stack.variables.len()),
                value,
            }),
        }
    }

    /// Writes the `if`, and leaves each variable as whichever side ran left it.
    fn join(&mut self, fork: &Fork, mut then: Side, mut otherwise: Side) -> Flow<Value> {
        let halt = match (&then.value, &otherwise.value) {
            (Err(Halt::Failed(error)), Err(Halt::Failed(_))) => Some(Halt::Failed(error.clone())),
            (Err(_), Err(_)) => Some(Halt::Left),
            _ => None,
        };
        for side in [&mut then, &mut otherwise] {
            side.variables
                .push(side.value.as_ref().map_or(Value::Unset, Value::clone));
        }
        for (a, b) in then.variables.iter_mut().zip(&mut otherwise.variables) {
            self.even_out(a, b);
        }
        let mut kinds = Vec::new();
        for (position, (a, b)) in then.variables.iter().zip(&otherwise.variables).enumerate() {
            if !a.is_same(b) {
                self.spend(a.size(), &fork.span)?;
                let clash = |difference: String| {
                    Value::Void(Rc::new(Void::Clash(fork.span.clone(), difference)))
                };
                kinds.push((position, cover(&self.cells, a, b).unwrap_or_else(clash)));
            }
        }
        let mut variables = then.variables.clone();
        let (then_block, then_scalars) = self.spread_side(then, &kinds, &fork.span)?;
        let (otherwise_block, otherwise_scalars) =
            self.spread_side(otherwise, &kinds, &fork.span)?;
        let pairs = || {
            then_scalars
                .iter()
                .copied()
                .zip(otherwise_scalars.iter().copied())
        };
        let mut arms = [
            Arm {
                block: then_block,
                values: pairs()
                    .map(|(a, b)| operand_for(a, b, fork.inner))
                    .collect(),
            },
            Arm {
                block: otherwise_block,
                values: pairs()
                    .map(|(a, b)| operand_for(b, a, fork.inner))
                    .collect(),
            },
        ];
        let layout = kinds.iter().map(|(_, kind)| kind);
        let arrays = self.merge_as_arrays(layout, [&then_scalars, &otherwise_scalars], &mut arms);
        let [then, otherwise] = arms;
        let mut merged = (self.builder).branch(fork.condition, fork.inner, then, otherwise);
        self.load_merged(&arrays, &mut merged);
        let mut scalars = merged.into_iter().zip(pairs()).map(|(operand, (a, b))| {
            a.filter(|_| a == b)
                .filter(|same| same.fixed)
                .unwrap_or(Scalar::rolled(operand))
        });
        for (position, kind) in kinds {
            variables[position] = kind.map(&mut |_, old| scalars.next().unwrap_or(old));
        }
        let value = variables.pop().unwrap_or(Value::Unset);
        self.stack.restore(variables);
        halt.map_or(Ok(value), Err)
    }

    fn spread_side(
        &mut self,
        side: Side,
        kinds: &[(usize, Value)],
        span: &Span,
    ) -> Flow<(Block, Vec<Option<Scalar>>)> {
        self.builder.reopen(side.block);
        let mut scalars = Vec::new();
        for (position, kind) in kinds {
            self.spread(&side.variables[*position], kind, span, &mut scalars)?;
        }
        Ok((self.builder.close(), scalars))
    }
}

/// A side with no value of its own copies the other's where it can see it, which saves a merge.
fn operand_for(own: Option<Scalar>, other: Option<Scalar>, inner: Reg) -> Operand {
    let visible = |other: &Scalar| other.operand.reg().is_none_or(|reg| reg < inner);
    own.or(other.filter(visible))
        .map_or(Operand::FALSE, |scalar| scalar.operand)
}
