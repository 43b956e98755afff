//! A quick way through expressions that turn out to hold no dice.
//!
//! The body of a function that runs a million times is mostly such as `1@ROLL + BONUS >= 10`. This reads the
//! variables where they lie and makes no values. At a die or a mistake it gives up, having changed nothing, and
//! the expression is worked out in full.

use crate::anydice::dice::{Plain, Value};
use crate::anydice::syntax::{Expr, ExprKind};

/// The work of one operator.
const STEP: usize = 8;

pub(super) struct Shortcut<'a> {
    pub variables: &'a [Option<Value>],
    pub constants: &'a [Option<Value>],
    pub is_lowest_first: bool,
    pub work: &'a mut usize,
}

impl<'a> Shortcut<'a> {
    #[inline(always)]
    fn operand(&mut self, expression: &Expr) -> Option<Plain<'a>> {
        match &expression.kind {
            ExprKind::Number(number) => Some(Plain::Number(*number)),
            ExprKind::Variable(slot) => Plain::of(self.variables[*slot].as_ref()?),
            ExprKind::Sequence(_, Some(constant)) => Plain::of(self.constants[*constant].as_ref()?),
            _ => self.operation(expression).map(Plain::Number),
        }
    }

    pub fn operation(&mut self, expression: &Expr) -> Option<i64> {
        *self.work += STEP;
        match &expression.kind {
            ExprKind::Unary(operator, operand) => {
                self.operand(operand)?.unary(*operator, self.work)?.ok()
            }
            ExprKind::Chain(first, rest) => {
                let (mut left, mut number) = (self.operand(first)?, 0);
                for (operator, right) in rest {
                    *self.work += STEP;
                    let right = self.operand(right)?;
                    number = left
                        .binary(*operator, right, self.is_lowest_first, self.work)?
                        .ok()?;
                    left = Plain::Number(number);
                }
                Some(number)
            }
            _ => None,
        }
    }
}
