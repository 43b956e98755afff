//! Assigning to a variable, or to a part of one.

use std::sync::Arc;

use super::flow::Flow;
use super::lowering::Lowering;
use super::places::Accessor;
use crate::compile::resolve::item::ItemKind;
use crate::compile::values::kinds::{cover, with_fractions};
use crate::compile::values::uneven::meet_unevenly;
use crate::compile::values::value::Value;
use crate::diagnostic::Span;
use crate::language::syntax::{Expr, Name, Operator};
use crate::language::walk::root;
use crate::program::PathSegment;

impl Lowering<'_> {
    pub(super) fn assign(
        &mut self,
        target: &Expr,
        operator: Option<Operator>,
        source: &Expr,
    ) -> Flow<()> {
        let span = target.span.to(&source.span);
        let (name, variable) = self.assigned_variable(target)?;
        let was_read = self.reads.was_read(variable);
        let mut steps = Vec::new();
        self.path(target, &mut steps)?;
        if operator.is_none() && !was_read {
            self.reads.unmark_read(variable);
        }
        let mut new = match steps.is_empty() {
            true => self.value_or_options(source)?,
            false => self.value(source)?,
        };
        let whole = self.stack.variables[variable].value.clone();
        let mut old = self.follow(&whole, &steps)?;
        if let Some(operator) = operator {
            old = self.read(old, &target.span)?;
            new = self.apply(operator, (&old, &target.span), (&new, &source.span), &span)?;
        }
        if !(steps.is_empty() && meet_unevenly(&old, &new) && self.allows_uneven()) {
            new = self.keep_kind(&old, new, operator.is_some(), &span)?;
        }
        if variable < self.stack.regions[self.stack.regions.len() - 1].base {
            new = new.unfixed();
        }
        if self.narrator().is_some() {
            let path = self.path_to_tell(&whole, &steps, &span);
            self.speaker().change(&name, path, &old, &new);
        }
        self.stack.variables[variable].value = self.replace(&whole, &steps, &new, &span)?;
        Ok(())
    }

    /// The way from a variable to its changed part, with the `name` of each record on it.
    fn path_to_tell(&mut self, whole: &Value, steps: &[Accessor], span: &Span) -> Vec<PathSegment> {
        let field = Name {
            text: "name".into(),
            span: span.clone(),
        };
        let segment = |(taken, step): (usize, &Accessor)| match step {
            Accessor::Field(name) => PathSegment::Field(name.text.clone()),
            Accessor::Item(position, _) => {
                let to_name = [&steps[..=taken], &[Accessor::Field(&field)]].concat();
                let name = self.follow(whole, &to_name).ok();
                PathSegment::Item {
                    position: position.operand,
                    name: name.and_then(|name| self.speaker().shown(&name)),
                }
            }
        };
        steps.iter().enumerate().map(segment).collect()
    }

    fn assigned_variable(&mut self, target: &Expr) -> Flow<(Arc<str>, usize)> {
        let Some(name) = root(target) else {
            return Err(self
                .error(
                    &target.span,
                    "only a variable, or a part of one, can be assigned to",
                )
                .into());
        };
        if let Some(variable) = self.stack.find_variable(name) {
            return Ok((name.clone(), variable));
        }
        let home = self.stack.frame().home;
        if self.items.is_module(home, name)
            || self.items.find(home, ItemKind::Setting, name)?.is_some()
        {
            let error = self.error(&target.span, "a setting cannot change during a trial");
            let help = format!(
                "change it for every trial with `setting {} = ...`, or copy it with `let`",
                target.span.text()
            );
            return Err(error.help(help).into());
        }
        Err(self.unknown_name(name, &target.span))
    }

    /// Arithmetic on a truth makes it a number, as in counting up hits. Nothing else changes a kind.
    fn keep_kind(
        &mut self,
        old: &Value,
        new: Value,
        is_arithmetic: bool,
        span: &Span,
    ) -> Flow<Value> {
        self.spend(new.size(), span)?;
        let difference = match (old, &new) {
            (Value::Number(_), Value::Truth(scalar)) => return Ok(Value::Number(*scalar)),
            (Value::Truth(_), Value::Number(_)) if !is_arithmetic => {
                "true or false and a number".into()
            }
            _ => match cover(&self.cells, old, &new) {
                Ok(kind) => return Ok(with_fractions(&new, &kind)),
                Err(difference) => difference,
            },
        };
        let error = self.error(
            span,
            format!("a variable keeps its kind, but its old and new values are {difference}"),
        );
        Err(error
            .help("start it with a value of the kind that it will hold, or declare a new one with `let`")
            .into())
    }

    /// `value` with `new` in place of the part at `steps`.
    fn replace(
        &mut self,
        value: &Value,
        steps: &[Accessor],
        new: &Value,
        span: &Span,
    ) -> Flow<Value> {
        let Some((step, rest)) = steps.split_first() else {
            return Ok(new.clone());
        };
        let is_stored = matches!(value, Value::List(_)) && steps.iter().any(Accessor::is_rolled);
        let Some(place) = self.fixed_place(value, step)?.filter(|_| !is_stored) else {
            return self.store(value, steps, new, span);
        };
        let mut parts = value
            .parts()
            .map(|parts| parts.values.clone())
            .unwrap_or_default();
        self.spend(parts.len() / 4, span)?;
        parts[place] = self.replace(&parts[place], rest, new, span)?;
        Ok(value.with_parts(parts))
    }
}
