//! Making lists, and going over their items.

use std::rc::Rc;
use std::sync::Arc;

use super::flow::Flow;
use super::lowering::{INSTRUCTION_LIMIT, Lowering, NESTING_LIMIT};
use crate::compile::values::choosing::ListBuilt;
use crate::compile::values::kinds::with_fractions;
use crate::compile::values::spelling::spelling;
use crate::compile::values::value::{Parts, Scalar, Value};
use crate::diagnostic::Span;
use crate::language::syntax::{Expr, Name};
use crate::program::Reg;

const LIST_LIMIT: usize = 10_000;

impl Lowering<'_> {
    pub(super) fn make_list(&mut self, mut items: Vec<Value>, span: &Span) -> Flow<Value> {
        self.check_length(items.len() as i64, span)?;
        items = match self.cover_all(&items, span)? {
            Value::Number(_) => items
                .iter()
                .filter_map(Value::scalar)
                .map(Value::Number)
                .collect(),
            kind => items
                .iter()
                .map(|item| with_fractions(item, &kind))
                .collect(),
        };
        self.within_limits(Value::list(items), span)
    }

    pub(super) fn check_length(&self, length: i64, span: &Span) -> Flow<()> {
        if length > LIST_LIMIT as i64 {
            let error = self.error(
                span,
                format!("a list of {length} is past the limit of 10,000 items"),
            );
            return Err(error
                .help("use a shorter list, or keep a running total in a `for` loop")
                .into());
        }
        Ok(())
    }

    pub(super) fn within_limits(&mut self, value: Value, span: &Span) -> Flow<Value> {
        if value
            .parts()
            .is_some_and(|parts| parts.depth > NESTING_LIMIT)
        {
            let error = self.error(span, "lists and records are nested past the limit of 200");
            return Err(error.help("put fewer of them inside one another").into());
        }
        // Each part would need an instruction of its own to be worked on.
        let size = value.size();
        self.spend(
            if size > INSTRUCTION_LIMIT {
                usize::MAX
            } else {
                size / 4
            },
            span,
        )?;
        Ok(value)
    }

    pub(super) fn range_list(&mut self, first: &Expr, last: &Expr, span: &Span) -> Flow<Value> {
        let (first, last) = (
            self.fixed_number(first, "a list's length")?,
            self.fixed_number(last, "a list's length")?,
        );
        self.check_length(i64::from(last) - i64::from(first) + 1, span)?;
        self.within_limits(
            Value::list((first..=last).map(Value::number).collect()),
            span,
        )
    }

    /// What each item of a list is called, if they all have a fixed name.
    pub(super) fn item_names(&self, list: &Parts) -> Option<Rc<[Arc<str>]>> {
        let name = |item: &Value| {
            let name = item
                .parts()?
                .field("name")
                .or(self.cells.name_of_row(item))?;
            let is_text = matches!(name, Value::Label(..) | Value::Cell(..)) && name.is_fixed();
            is_text.then(|| Arc::from(spelling(&self.cells, name, false)))
        };
        let own: Option<_> = list.values.iter().map(name).collect();
        own.or_else(|| list.item_names.clone())
    }

    /// `[item for variable in over]`.
    pub(super) fn build_list(
        &mut self,
        item: &Expr,
        variable: &Name,
        over: &Expr,
        span: &Span,
    ) -> Flow<Value> {
        let source = self.list_of(over)?;
        let mut starts = Vec::new();
        let items = self.each_item(variable, &source.values, |this| {
            this.list_item(item, &mut starts)
        })?;
        self.note_list(starts, span);
        // A library builds too many lists for their names to be worth the time.
        let names = self
            .stack
            .frame()
            .home
            .is_users()
            .then(|| self.item_names(&source));
        Ok(self
            .make_list(items, span)?
            .with_item_names(names.flatten()))
    }

    /// `[a, b, c]`.
    pub(super) fn written_list(&mut self, items: &[Expr], span: &Span) -> Flow<Value> {
        let mut starts = Vec::new();
        let items = items.iter().map(|item| self.list_item(item, &mut starts));
        let items = items.collect::<Flow<_>>()?;
        self.note_list(starts, span);
        self.make_list(items, span)
    }

    fn list_item(&mut self, item: &Expr, starts: &mut Vec<Reg>) -> Flow<Value> {
        starts.extend(self.choosing.is_on.then(|| self.builder.next_register()));
        self.value(item)
    }

    /// For the lint about choices and rolls that take turns.
    fn note_list(&mut self, starts: Vec<Reg>, span: &Span) {
        if starts.len() > 1 && self.stack.frame().home.is_users() {
            let (span, end) = (span.clone(), self.builder.next_register());
            self.choosing.lists.push(ListBuilt { span, starts, end });
        }
    }

    pub(super) fn items_of(&mut self, list: &Expr) -> Flow<Vec<Value>> {
        Ok(self.list_of(list)?.values.clone())
    }

    fn list_of(&mut self, list: &Expr) -> Flow<Rc<Parts>> {
        match self.value(list)? {
            Value::List(parts) => self
                .spend(parts.values.len() / 8, &list.span)
                .map(|()| parts),
            other => {
                let help =
                    "write `[a, b]` or `1..n`; for the separate dice of a roll, write `dice(4d6)`";
                Err(self
                    .wrong_kind("a list", &other, &list.span)
                    .help(help)
                    .into())
            }
        }
    }

    /// As `over_one_denominator` gives them.
    pub(super) fn numbers_of(&mut self, list: &Expr) -> Flow<(Vec<Scalar>, Option<Scalar>)> {
        let items = self.items_of(list)?;
        self.over_one_denominator(&items, &list.span)
    }

    /// What `body` gives with the variable as each item in turn.
    pub(super) fn each_item(
        &mut self,
        variable: &Name,
        items: &[Value],
        mut body: impl FnMut(&mut Self) -> Flow<Value>,
    ) -> Flow<Vec<Value>> {
        let scope = self.stack.variables.len();
        let list = (self.choosing.being_built).take_if(|(place, _)| *place == variable.span);
        let each = |(position, item): (usize, &Value)| {
            self.stack.declare(variable.text.clone(), item.clone());
            let value = body(self);
            self.stack.variables.truncate(scope);
            let name = || match &list {
                Some((_, list)) => Some(format!("{list}[{position}]")),
                None => Some(format!("item {position}")),
            };
            value.inspect(|value| self.choosing.hold(value, &variable.span, name))
        };
        (1..).zip(items).map(each).collect()
    }
}
