//! One turn of a loop: its counter or its condition, its body, and whether another follows.

use std::sync::Arc;

use super::flow::{Flow, Halt};
use super::lowering::Lowering;
use super::stack::{Flag, Variable};
use crate::compile::values::value::{Scalar, Value};
use crate::diagnostic::Span;
use crate::language::syntax::{Block, Expr};
use crate::program::{BinOp, Carried, Operand, Range, WORK_LIMIT};

/// What makes a loop turn.
pub(super) enum Driver<'s> {
    While(&'s Expr),
    /// Tests as each turn starts, so that the program has one copy of a choice in the condition. With a second
    /// before the loop, going from one to the other would pass for progress, and "wait" would be taken once.
    Choosing(&'s Expr),
    /// Counts from `first` to `last`. With a list, the variable is the item at that position.
    For {
        variable: &'s Arc<str>,
        first: Operand,
        last: Operand,
        list: Option<Vec<Value>>,
    },
}

impl Lowering<'_> {
    /// Finds out by writing the condition, and throws that away.
    pub(super) fn chooses_in(&mut self, condition: &Expr) -> Flow<bool> {
        let before = self.choosing.choices;
        let variables = self.stack.snapshot(self.stack.variables.len());
        self.builder.open();
        stop_on_error(self.region(|this| this.loop_condition(condition).map(Value::Truth)))?;
        self.builder.close();
        self.stack.restore(variables);
        Ok(self.choosing.choices > before)
    }

    pub(super) fn loop_condition(&mut self, condition: &Expr) -> Flow<Scalar> {
        let outer = self.stack.frame_mut().loop_flag.take();
        let truth = self.truth(condition);
        self.stack.frame_mut().loop_flag = outer;
        truth
    }

    pub(super) fn most_turns(&self, driver: &Driver) -> Option<u32> {
        let Driver::For { first, last, .. } = driver else {
            return None;
        };
        let turns = i64::from(self.builder.range(*last).high)
            - i64::from(self.builder.range(*first).low)
            + 1;
        u32::try_from(turns.max(0))
            .ok()
            .filter(|turns| *turns <= WORK_LIMIT)
    }

    /// One turn. Gives whether there is another.
    pub(super) fn turn(
        &mut self,
        driver: &Driver,
        body: &Block,
        span: &Span,
        carried: &mut Vec<Carried>,
    ) -> Flow<Operand> {
        let flag = self.stack.variables.len();
        self.stack.variables.push(Variable {
            name: None,
            value: Value::truth(true),
        });
        let outer = self.stack.frame_mut().loop_flag.replace(flag);
        let mut more = Operand::TRUE;
        let mut counter = Operand::FALSE;
        if let Driver::For { first, last, .. } = *driver {
            let (from, to) = (self.builder.range(first), self.builder.range(last));
            let reg = self.builder.register(Range {
                low: from.low,
                high: from.high.max(to.high),
            });
            counter = reg.into();
            // The counter stays at the last value, so that it can neither overflow nor leave its range.
            more = self.builder.binary(BinOp::Lt, reg, last);
            carried.push(Carried {
                reg,
                first,
                next: self.builder.binary(BinOp::Add, reg, more),
            });
        }
        let ended = self.region(|this| {
            if let Driver::For { variable, list, .. } = driver {
                let value = match list {
                    Some(items) => this.item_at(counter, items, span)?,
                    None => Value::Number(Scalar::rolled(counter)),
                };
                if list.is_some() {
                    let position = Value::Number(Scalar::rolled(counter));
                    let name = || Some(format!("the position of {variable}"));
                    this.choosing.hold(&position, span, name);
                }
                if let Some(mut narrator) = this.narrator() {
                    narrator.declaration(variable, &value, true);
                }
                this.stack.declare(Arc::clone(variable), value);
            }
            if let Driver::Choosing(condition) = driver {
                let holds = this.loop_condition(condition)?;
                let leave = |this: &mut Self| Err(this.leave_turn("break", false, span));
                this.choose_branch(holds, span, |_| Ok(Value::nothing(span)), leave)?;
            }
            this.block(body)?;
            Ok(Value::Unset)
        });
        self.stack.frame_mut().loop_flag = outer;
        stop_on_error(ended)?;
        *self.stack.flag(Flag::Left) = self.stack.flag(Flag::Returned).clone();
        if let Driver::While(condition) = driver {
            let tested = self.region(|this| {
                this.guard(span);
                let unbroken = this.stack.variables[flag]
                    .value
                    .scalar()
                    .unwrap_or(Scalar::fixed(0));
                let test = |this: &mut Self| this.loop_condition(condition).map(Value::Truth);
                this.stack.variables[flag].value =
                    this.choose_branch(unbroken, span, test, |_| Ok(Value::truth(false)))?;
                Ok(Value::Unset)
            });
            stop_on_error(tested)?;
        }
        let unbroken = operand(
            self.stack
                .variables
                .pop()
                .and_then(|flag| flag.value.scalar()),
        );
        let returned = self.stack.flag_operand(Flag::Returned);
        let stays = self.builder.not(returned);
        let goes_on = self.builder.binary(BinOp::And, unbroken, stays);
        Ok(self.builder.binary(BinOp::And, goes_on, more))
    }
}

pub(super) fn operand(scalar: Option<Scalar>) -> Operand {
    scalar.map_or(Operand::FALSE, |scalar| scalar.operand)
}

/// A turn that always leaves or fails is no reason to stop compiling: the loop may not run at all.
fn stop_on_error(flow: Flow<Value>) -> Flow<()> {
    match flow {
        Err(Halt::Error(error)) => Err(Halt::Error(error)),
        _ => Ok(()),
    }
}
