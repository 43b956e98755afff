//! Expressions: the dispatch on their form, names, and asking for a value of one kind.

use std::sync::Arc;

use super::flow::{Flow, Halt};
use super::hints;
use super::lowering::Lowering;
use crate::compile::resolve::item::ItemKind;
use crate::compile::values::cell_errors::not_a_figure;
use crate::compile::values::uneven::is_uneven;
use crate::compile::values::value::{Fraction, Scalar, Value};
use crate::diagnostic::{Diagnostic, Span};
use crate::language::syntax::{Block, Expr, ExprKind, Name, Operator};
use crate::language::walk::Node;

impl Lowering<'_> {
    pub(super) fn value(&mut self, expr: &Expr) -> Flow<Value> {
        match self.value_or_options(expr)? {
            value if is_uneven(&value) => Err(self.misused_options(&expr.span)),
            value => Ok(value),
        }
    }

    /// For where it may be a list whose length varies.
    pub(super) fn value_or_options(&mut self, expr: &Expr) -> Flow<Value> {
        match self.value_or_void(expr)? {
            Value::Void(void) => Err(match self.stack.locate(&expr.span) {
                (place, Some(call)) => void
                    .explain(&place)
                    .related(&call, "reached from here")
                    .into(),
                (place, None) => void.explain(&place).into(),
            }),
            value => Ok(value),
        }
    }

    /// For where the value may go unused.
    pub(super) fn value_or_void(&mut self, expr: &Expr) -> Flow<Value> {
        self.spend(1, &expr.span)?;
        self.depth += 1;
        let held = self.choosing.held.len();
        let value = self.evaluate(expr);
        self.choosing.held.truncate(held);
        if let Ok(value) = &value {
            self.choosing.hold(value, &expr.span, || None);
        }
        self.depth -= 1;
        value
    }

    fn evaluate(&mut self, expr: &Expr) -> Flow<Value> {
        let span = &expr.span;
        match &expr.kind {
            ExprKind::Number(value) => Ok(Value::number(*value)),
            ExprKind::Decimal(value) => Ok(Value::Fraction(Fraction::fixed(*value))),
            ExprKind::Truth(value) => Ok(Value::truth(*value)),
            ExprKind::Label(text) => {
                let label = self.labels.value(text, false, span);
                self.evidence
                    .wrote(&label, self.stack.frame().home.is_users());
                Ok(label)
            }
            ExprKind::Name(name) => self.name(name, span),
            ExprKind::List(items) => self.written_list(items, span),
            ExprKind::Build {
                item,
                variable,
                over,
                filter: Some(filter),
            } if self.allows_uneven() => self.filtered_options((item, variable, over), filter),
            ExprKind::Build {
                filter: Some(filter),
                ..
            } => Err(self
                .error(
                    &filter.span,
                    "a list's length must be fixed, so it cannot leave items out",
                )
                .help("`if` works only directly inside `sum`, `any`, `all` or `len`")
                .into()),
            ExprKind::Build {
                item,
                variable,
                over,
                filter: None,
            } => self.build_list(item, variable, over, span),
            ExprKind::Record(fields) => self.record(fields, span),
            ExprKind::Range(first, last) => self.range_list(first, last, span),
            ExprKind::Field(..) | ExprKind::Index(..) => {
                let part = self.part(expr)?;
                self.read(part, span)
            }
            ExprKind::Call(name, arguments) => self.call(name, arguments, span),
            ExprKind::Negate(inner) => {
                let value = self.value(inner)?;
                self.apply(
                    Operator::Subtract,
                    (&Value::number(0), span),
                    (&value, &inner.span),
                    span,
                )
            }
            ExprKind::Not(inner) => {
                let truth = self.truth(inner)?;
                Ok(Value::Truth(Scalar::from(
                    self.builder.not(truth.operand),
                    &[truth],
                )))
            }
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, span),
            ExprKind::Dice(dice) => self.dice_total(dice, span),
            ExprKind::If {
                condition,
                then,
                otherwise,
            } => self.condition(condition, then, otherwise.as_ref(), span),
            ExprKind::Match { subject, arms } => self.match_arms(subject, arms),
            ExprKind::Block(block) => self.block(block),
        }
    }

    pub(super) fn name(&mut self, name: &str, span: &Span) -> Flow<Value> {
        if let Some(position) = self.stack.find_variable(name) {
            self.reads.mark_read(position);
            return Ok(self.stack.variables[position].value.clone());
        }
        match self
            .items
            .find(self.stack.frame().home, ItemKind::Setting, name)?
        {
            Some(setting) => self.setting(setting, span),
            None => Err(self.unknown_name(name, span)),
        }
    }

    pub(super) fn unknown_name(&mut self, name: &str, span: &Span) -> Halt {
        let home = self.stack.frame().home;
        let error = self.error(span, format!("nothing here is called `{name}`"));
        let (outer, own) = self.stack.variables.split_at(self.stack.frame().base);
        if outer
            .iter()
            .any(|variable| variable.name.as_deref() == Some(name))
        {
            let help = "a function sees only its arguments and settings: pass it as an argument, or make it a `setting`";
            return error.help(help).into();
        }
        if matches!(self.items.find(home, ItemKind::Function, name), Ok(Some(_))) {
            return error
                .help(format!("to call the function, write `{name}(...)`"))
                .into();
        }
        let mut known: Vec<String> = own
            .iter()
            .filter_map(|variable| variable.name.as_deref().map(String::from))
            .collect();
        known.extend(self.items.visible_names(home, ItemKind::Setting));
        known.extend(self.items.module_names());
        known.extend(["true".into(), "false".into()]);
        known.retain(|known| known != name);
        let help = hints::for_variable(name, &span.source.name).unwrap_or_else(|| {
            format!(
                "declare it with `let {name} = ...`, give it as a parameter, or for a label write \"{name}\""
            )
        });
        error.suggest(name, known).help(help).into()
    }

    fn record(&mut self, fields: &[(Name, Expr)], span: &Span) -> Flow<Value> {
        let mut values: Vec<(Arc<str>, Value)> = Vec::new();
        for (name, value) in fields {
            self.spend(values.len() / 16, span)?;
            if values.iter().any(|(other, _)| *other == name.text) {
                let error = self.error(
                    &name.span,
                    format!("this record has two fields called `{}`", name.text),
                );
                return Err(error.help("rename or remove one").into());
            }
            if self.stack.frame().home.is_users() {
                self.reads
                    .fields_written
                    .entry(name.text.clone())
                    .or_insert_with(|| name.span.clone());
            }
            values.push((name.text.clone(), self.value(value)?));
        }
        self.within_limits(Value::record(values), span)
    }

    fn condition(
        &mut self,
        condition: &Expr,
        then: &Block,
        otherwise: Option<&Block>,
        span: &Span,
    ) -> Flow<Value> {
        let truth = self.truth(condition)?;
        match (truth.value(), otherwise) {
            (Some(0), _) => self.evidence.skip(Node::Block(then)),
            (Some(_), Some(otherwise)) => self.evidence.skip(Node::Block(otherwise)),
            _ => {}
        }
        let head = span.to(&condition.span);
        self.choose_branch(
            truth,
            &head,
            |this| {
                this.block(then).map(|value| {
                    if otherwise.is_some() {
                        value
                    } else {
                        Value::nothing(&head)
                    }
                })
            },
            |this| otherwise.map_or_else(|| Ok(Value::nothing(&head)), |block| this.block(block)),
        )
    }

    pub(super) fn number(&mut self, expr: &Expr) -> Flow<Scalar> {
        let value = self.value(expr)?;
        self.as_number(&value, &expr.span)
    }

    pub(super) fn as_number(&self, value: &Value, span: &Span) -> Flow<Scalar> {
        let help = match value {
            Value::Number(scalar) | Value::Truth(scalar) => return Ok(*scalar),
            Value::Fraction(fraction) => {
                return match fraction.value().and_then(|it| it.whole()) {
                    Some(whole) => Ok(Scalar::fixed(whole as i32)),
                    None if fraction.known_denominator() == Some(1) => Ok(fraction.numerator),
                    None => Err(self.not_whole(value, span).into()),
                };
            }
            Value::Label(..) => return Err(self.label_for("a number", value, span)),
            Value::Record(parts) if !parts.names.is_empty() => {
                format!("pick a field, such as `.{}`", parts.names[0])
            }
            _ => "use `sum(...)`, `max(...)`, or one item such as `[1]`".into(),
        };
        Err(self.wrong_kind("a number", value, span).help(help).into())
    }

    /// A library makes no fractions of its own, so there the user's call is to blame.
    fn not_whole(&self, fraction: &Value, span: &Span) -> Diagnostic {
        let error = match self.stack.locate(span) {
            (place, Some(call)) => Diagnostic::error(format!(
                "this needs whole numbers, but it meets {}",
                fraction.describe()
            ))
            .at(&call)
            .related(&place, "a whole number is needed here"),
            _ => self.wrong_kind("a whole number", fraction, span),
        };
        error.help(hints::ROUND_IT)
    }

    pub fn truth(&mut self, expr: &Expr) -> Flow<Scalar> {
        let value = self.value(expr)?;
        self.as_truth(&value, &expr.span)
    }

    pub(super) fn as_truth(&self, value: &Value, span: &Span) -> Flow<Scalar> {
        let help = match value {
            Value::Truth(scalar) => return Ok(*scalar),
            Value::Number(_) | Value::Fraction(_) => {
                "a number is never a condition: compare it, as in `n > 0`"
            }
            Value::Label(..) => return Err(self.label_for("true or false", value, span)),
            Value::Record(_) => "pick a field that is true or false, such as `.success`",
            _ => "use `any(...)` or `all(...)`",
        };
        Err(self
            .wrong_kind("true or false", value, span)
            .help(help)
            .into())
    }

    /// The error for a label where a number or a truth is `wanted`.
    fn label_for(&self, wanted: &str, value: &Value, span: &Span) -> Halt {
        if let Value::Label(_, labels) = value
            && let Some(error) = not_a_figure(&self.cells, labels)
        {
            let (place, call) = self.stack.locate(span);
            return error.related(&call.unwrap_or(place), "read here").into();
        }
        let help = hints::for_label(
            value.fixed_label().map_or("", |text| text),
            wanted == "a number",
        );
        self.wrong_kind(wanted, value, span).help(help).into()
    }

    pub(super) fn wrong_kind(&self, wanted: &str, found: &Value, span: &Span) -> Diagnostic {
        let error = self.error(
            span,
            format!("this needs {wanted}, but it is {}", found.describe()),
        );
        match found {
            Value::Label(_, labels) => match &labels.written {
                Some(written) if written != span => {
                    error.related(written, "the label comes from here")
                }
                _ => error,
            },
            _ => error,
        }
    }

    /// `what` starts a sentence, as in "the length of a list".
    pub(super) fn fixed_number(&mut self, expr: &Expr, what: &str) -> Flow<i32> {
        self.number(expr)?
            .value()
            .ok_or_else(|| self.not_fixed(what, &expr.span))
    }

    /// `what` starts a sentence, as in "a field's name".
    pub(super) fn fixed_text(&mut self, expr: &Expr, what: &str) -> Flow<Arc<str>> {
        let value = self.value(expr)?;
        match (&value, value.fixed_label()) {
            (_, Some(text)) => Ok(text.clone()),
            (Value::Label(..), None) => Err(self.not_fixed(what, &expr.span)),
            _ => Err(self
                .wrong_kind("a label", &value, &expr.span)
                .help(format!("write {what} in quotes"))
                .into()),
        }
    }

    pub(super) fn not_fixed(&self, what: &str, span: &Span) -> Halt {
        self.error(span, format!("{what} must be fixed, but this can change from trial to trial"))
            .note("a value is not fixed if it comes from a roll, or was assigned in a loop or under a rolled condition")
            .help("use a number, a parameter or a setting; a `for` loop can run a rolled number of times")
            .into()
    }
}
