//! The built-in functions that make one value of a list: `min`, `max`, `len`, `sum`, `any` and `all`.
//! `running_totals` is `sum` with every step kept.

use crate::compile::lower::flow::Flow;
use crate::compile::lower::lowering::Lowering;
use crate::compile::values::value::{Scalar, Value};
use crate::diagnostic::Span;
use crate::language::syntax::{Expr, ExprKind};
use crate::language::walk::Node;
use crate::program::{BinOp, FaultKind};

#[derive(Clone, Copy)]
enum Fold {
    Count,
    Sum,
    Any,
    All,
}

pub(super) fn min(this: &mut Lowering, arguments: &[&Expr], span: &Span) -> Flow<Value> {
    extreme(this, BinOp::Min, arguments, span)
}

pub(super) fn max(this: &mut Lowering, arguments: &[&Expr], span: &Span) -> Flow<Value> {
    extreme(this, BinOp::Max, arguments, span)
}

pub(super) fn len(this: &mut Lowering, arguments: &[&Expr], span: &Span) -> Flow<Value> {
    match arguments[0].kind {
        ExprKind::Build {
            filter: Some(_), ..
        } => fold(this, Fold::Count, arguments[0], span),
        _ if this.choosing.is_on => this.count_options(arguments[0]),
        _ => Ok(Value::number(this.items_of(arguments[0])?.len() as i32)),
    }
}

pub(super) fn sum(this: &mut Lowering, arguments: &[&Expr], span: &Span) -> Flow<Value> {
    fold(this, Fold::Sum, arguments[0], span)
}

pub(super) fn any(this: &mut Lowering, arguments: &[&Expr], span: &Span) -> Flow<Value> {
    fold(this, Fold::Any, arguments[0], span)
}

pub(super) fn all(this: &mut Lowering, arguments: &[&Expr], span: &Span) -> Flow<Value> {
    fold(this, Fold::All, arguments[0], span)
}

/// A comprehension can do this only by adding up each beginning of the list afresh.
pub(super) fn running_totals(this: &mut Lowering, arguments: &[&Expr], span: &Span) -> Flow<Value> {
    let (terms, denominator) = this.numbers_of(arguments[0])?;
    let (mut total, mut totals) = (Scalar::fixed(0), Vec::new());
    for term in terms {
        total = this.arithmetic(BinOp::Add, total, term, span)?;
        totals.push(this.over(total, denominator));
    }
    Ok(Value::list(totals))
}

fn extreme(this: &mut Lowering, op: BinOp, arguments: &[&Expr], span: &Span) -> Flow<Value> {
    let (numbers, denominator) = match arguments {
        [list] => this.numbers_of(list)?,
        _ => {
            let number = |argument: &&Expr| {
                let value = this.value(argument)?;
                this.as_fraction(&value, &argument.span).map(|_| value)
            };
            let values: Vec<_> = arguments.iter().map(number).collect::<Flow<_>>()?;
            this.over_one_denominator(&values, span)?
        }
    };
    let extreme = numbers.into_iter().reduce(|a, b| this.combine(op, a, b));
    let message = "an empty list has no least or greatest item; add one to fall back on, as in `max(list + [0])`";
    extreme
        .map(|extreme| this.over(extreme, denominator))
        .ok_or_else(|| this.fail(0.into(), span, FaultKind::Required(message.into())))
}

/// Over a list that may leave items out.
fn fold(this: &mut Lowering, fold: Fold, list: &Expr, span: &Span) -> Flow<Value> {
    let (op, neutral) = match fold {
        Fold::Any => (BinOp::Or, Value::truth(false)),
        Fold::All => (BinOp::And, Value::truth(true)),
        Fold::Count | Fold::Sum => (BinOp::Add, Value::number(0)),
    };
    let checked = |this: &Lowering, value: &Value, span: &Span| match fold {
        Fold::Count => Ok(Value::number(1)),
        Fold::Sum if value.is_fraction() => Ok(value.clone()),
        Fold::Sum => this.as_number(value, span).map(Value::Number),
        Fold::Any | Fold::All => this.as_truth(value, span).map(Value::Truth),
    };
    let terms = match &list.kind {
        ExprKind::Build {
            item,
            variable,
            over,
            filter: Some(filter),
        } => {
            let items = this.items_of(over)?;
            this.each_item(variable, &items, |this| {
                let counts = this.truth(filter)?;
                if counts.value() == Some(0) {
                    this.evidence.skip(Node::Expr(item));
                }
                let term = |this: &mut Lowering| {
                    this.value(item)
                        .and_then(|value| checked(this, &value, &item.span))
                };
                this.choose_branch(counts, &filter.span, term, |_| Ok(neutral.clone()))
            })?
        }
        _ => this
            .items_of(list)?
            .iter()
            .map(|item| checked(this, item, &list.span))
            .collect::<Flow<_>>()?,
    };
    let (terms, denominator) = this.over_one_denominator(&terms, span)?;
    let mut total = neutral.scalar().unwrap_or(Scalar::fixed(0));
    for term in terms {
        total = this.arithmetic(op, total, term, span)?;
    }
    Ok(match fold {
        Fold::Count | Fold::Sum => this.over(total, denominator),
        Fold::Any | Fold::All => Value::Truth(total),
    })
}
