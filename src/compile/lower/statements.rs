//! Blocks and the statements in them.

use super::flow::{Flow, Halt};
use super::lowering::Lowering;
use super::stack::Flag;
use crate::compile::values::value::Value;
use crate::diagnostic::Span;
use crate::language::syntax::{Block, Expr, ExprKind, Statement};
use crate::language::walk::Node;

impl Lowering<'_> {
    pub(super) fn block(&mut self, block: &Block) -> Flow<Value> {
        let scope = self.stack.variables.len();
        self.depth += 1;
        let value = self.statements(&block.statements);
        self.depth -= 1;
        self.stack.variables.truncate(scope);
        Ok(value?.unwrap_or_else(|| Value::nothing(&block.span)))
    }

    /// The value of the last statement, if it is an expression.
    fn statements(&mut self, statements: &[Statement]) -> Flow<Option<Value>> {
        let mut last = None;
        for (position, statement) in statements.iter().enumerate() {
            last = self.statement(statement).inspect_err(|_| {
                statements[position + 1..]
                    .iter()
                    .for_each(|rest| self.evidence.skip(Node::Statement(rest)));
            })?;
        }
        Ok(last)
    }

    pub(super) fn statement(&mut self, statement: &Statement) -> Flow<Option<Value>> {
        let held = self.choosing.held.len();
        let value = self.execute(statement);
        self.choosing.held.truncate(held);
        value
    }

    fn execute(&mut self, statement: &Statement) -> Flow<Option<Value>> {
        match statement {
            Statement::Expr(expr) => return self.value_or_void(expr).map(Some),
            Statement::Let { name, value } => {
                if let (true, ExprKind::Build { variable, .. }) = (self.choosing.is_on, &value.kind)
                {
                    self.choosing.being_built = Some((variable.span.clone(), name.text.clone()));
                }
                let value = self.value_or_options(value)?;
                if let Some(mut narrator) = self.narrator() {
                    narrator.declaration(&name.text, &value, false);
                }
                self.stack.declare(name.text.clone(), value);
            }
            Statement::Assign {
                target,
                operator,
                value,
            } => self.assign(target, *operator, value)?,
            Statement::While {
                condition,
                body,
                span,
            } => self.while_loop(condition, body, span)?,
            Statement::For {
                variable,
                over,
                body,
                span,
            } => self.for_loop(variable, over, body, span)?,
            Statement::Break(span) => return Err(self.leave_turn("break", false, span)),
            Statement::Continue(span) => return Err(self.leave_turn("continue", true, span)),
            Statement::Return(value, span) => self.leave_function(value.as_ref(), span)?,
        }
        Ok(None)
    }

    pub(super) fn leave_turn(&mut self, keyword: &str, goes_on: bool, span: &Span) -> Halt {
        let Some(flag) = self.stack.frame().loop_flag else {
            let error = self.error(
                span,
                format!("`{keyword}` belongs in the body of a `for` or `while`"),
            );
            return error.help("to leave a function, use `return`").into();
        };
        if !goes_on {
            self.stack.variables[flag].value = Value::truth(false);
        }
        *self.stack.flag(Flag::Left) = Value::truth(true);
        Halt::Left
    }

    fn leave_function(&mut self, value: Option<&Expr>, span: &Span) -> Flow<()> {
        if !self.stack.frame().is_function {
            let error = self.error(span, "`return` belongs inside a function");
            return Err(error
                .help("use `if` and `else`, or move these lines into a `fn`")
                .into());
        }
        let value = match value {
            Some(value) => self.value_or_void(value)?,
            None => Value::nothing(span),
        };
        *self.stack.flag(Flag::Result) = value;
        *self.stack.flag(Flag::Returned) = Value::truth(true);
        *self.stack.flag(Flag::Left) = Value::truth(true);
        Err(Halt::Left)
    }
}
