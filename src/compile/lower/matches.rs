//! `match`: a chain of conditions, with a fault at its end.

use std::sync::Arc;

use super::flow::{Flow, Halt};
use super::lowering::Lowering;
use crate::compile::values::value::{Scalar, Value};
use crate::diagnostic::{Diagnostic, Span};
use crate::language::syntax::Arm;
use crate::language::syntax::{Expr, Operator, Pattern};
use crate::language::walk::Node;
use crate::program::{BinOp, FaultKind};

struct Scrutinee<'s> {
    value: Value,
    scalar: Scalar,
    span: &'s Span,
    /// The labels that the arms name.
    taken: Vec<(i32, Arc<str>)>,
}

impl Lowering<'_> {
    pub(super) fn match_arms(&mut self, subject: &Expr, arms: &[Arm]) -> Flow<Value> {
        let value = self.value(subject)?;
        // A fraction has no one scalar, and its error shows none.
        let stand_in = Scalar {
            operand: 0.into(),
            fixed: value.is_fixed(),
        };
        let Some(scalar) = value.scalar().or(value.is_fraction().then_some(stand_in)) else {
            let error = self.wrong_kind("a number or a label", &value, &subject.span);
            return Err(error.help("match on one field or item of it").into());
        };
        let mut subject = Scrutinee {
            value,
            scalar,
            span: &subject.span,
            taken: Vec::new(),
        };
        let mut tested = Vec::new();
        for arm in arms {
            let mut fits = Scalar::fixed(0);
            for pattern in &arm.patterns {
                let this_one = self.pattern(pattern, &mut subject)?;
                fits = if this_one.value() == Some(1) {
                    this_one
                } else {
                    self.combine(BinOp::Or, fits, this_one)
                };
            }
            tested.push((fits, arm));
        }
        if scalar.fixed {
            let chosen = tested.iter().position(|(fits, _)| fits.value() == Some(1));
            for (_, (_, arm)) in tested
                .iter()
                .enumerate()
                .filter(|(position, _)| Some(*position) != chosen)
            {
                self.evidence.skip(Node::Block(&arm.body));
            }
            return match chosen {
                Some(position) => self.block(&arms[position].body),
                None => Err(self.no_arm(&subject)),
            };
        }
        // Checking first lets the last arm stand for "otherwise", and often proves that one always fits.
        let any = tested.iter().fold(Scalar::fixed(0), |any, (fits, _)| {
            self.combine(BinOp::Or, any, *fits)
        });
        if !covers_every_label(&subject) {
            if let Value::Label(_, labels) = &subject.value
                && any.operand.constant().is_none()
                && !self.stack.frame().home.is_users()
            {
                let taken = || subject.taken.iter().map(|(_, text)| text.clone()).collect();
                self.evidence
                    .unmatched
                    .extend(labels.possible.iter().map(|(id, _)| (*id, taken())));
            }
            self.check(
                Scalar::rolled(any.operand),
                scalar.operand,
                subject.span,
                || no_arm_fault(&subject),
            )?;
        }
        self.first_that_fits(&tested, &subject)
    }

    fn first_that_fits(&mut self, arms: &[(Scalar, &Arm)], subject: &Scrutinee) -> Flow<Value> {
        self.spend(1, subject.span)?;
        match arms {
            [] => Err(self.no_arm(subject)),
            [(fits, first), rest @ ..] => self.branch(
                fits.operand,
                subject.span,
                |this| this.block(&first.body),
                |this| match rest {
                    [] => Ok(Value::Unset),
                    [(_, last)] => this.block(&last.body),
                    _ => this.first_that_fits(rest, subject),
                },
            ),
        }
    }

    fn pattern(&mut self, pattern: &Pattern, subject: &mut Scrutinee) -> Flow<Scalar> {
        match pattern {
            Pattern::Anything => Ok(Scalar::fixed(1)),
            Pattern::Value(expr) => {
                let value = self.value(expr)?;
                if !value.is_fixed() {
                    return Err(self.not_fixed("a pattern", &expr.span));
                }
                if let (Some(text), Some(id)) =
                    (value.fixed_label(), value.scalar().and_then(Scalar::value))
                {
                    subject.taken.push((id, text.clone()));
                    if !matches!(subject.value, Value::Label(..)) {
                        let error = self.wrong_kind("a label", &subject.value, subject.span);
                        return Err(error
                            .help(format!("write one in quotes, such as \"{text}\""))
                            .into());
                    }
                }
                self.equal(&subject.value, &value, &expr.span)
            }
            Pattern::Range(low, high) => {
                self.as_fraction(&subject.value, subject.span)?;
                let (low, high) = (self.range_end(low)?, self.range_end(high)?);
                if !subject.value.is_fraction()
                    && [&low, &high]
                        .into_iter()
                        .flatten()
                        .all(|end| !end.is_fraction())
                {
                    let end = |end: Option<Value>| end?.scalar()?.value();
                    let (low, high) = (end(low).unwrap_or(i32::MIN), end(high).unwrap_or(i32::MAX));
                    let fits = self.builder.between(subject.scalar.operand, low, high);
                    return Ok(Scalar::from(fits, &[subject.scalar]));
                }
                let (mut fits, span) = (Scalar::fixed(1), subject.span);
                for (end, operator) in [
                    (low, Operator::GreaterOrEqual),
                    (high, Operator::LessOrEqual),
                ] {
                    let Some(end) = end else { continue };
                    let within =
                        self.apply(operator, (&subject.value, span), (&end, span), span)?;
                    let within = self.as_truth(&within, span)?;
                    fits = self.combine(BinOp::And, fits, within);
                }
                Ok(fits)
            }
        }
    }

    /// A fixed number, whole or not. `None` where the range is open.
    pub(super) fn range_end(&mut self, end: &Option<Expr>) -> Flow<Option<Value>> {
        let Some(expr) = end else { return Ok(None) };
        let value = self.value(expr)?;
        self.as_fraction(&value, &expr.span)?;
        match value.is_fixed() {
            true => Ok(Some(value)),
            false => Err(self.not_fixed("a pattern", &expr.span)),
        }
    }

    fn no_arm(&mut self, subject: &Scrutinee) -> Halt {
        let halt = self.fail(subject.scalar.operand, subject.span, no_arm_fault(subject));
        match (halt, &subject.value) {
            // A label that a library does not take is a slip, even where few trials would get this far.
            (Halt::Failed(error), Value::Label(_, labels))
                if !self.stack.frame().home.is_users() =>
            {
                Halt::Error(match &labels.written {
                    Some(written) => error
                        .at(written)
                        .related(subject.span, "the choice is made here"),
                    None => error,
                })
            }
            (halt, _) => halt,
        }
    }
}

fn covers_every_label(subject: &Scrutinee) -> bool {
    let Value::Label(_, labels) = &subject.value else {
        return false;
    };
    labels
        .possible
        .iter()
        .all(|(id, _)| subject.taken.iter().any(|(taken, _)| taken == id))
}

fn no_arm_fault(subject: &Scrutinee) -> FaultKind {
    match subject.value {
        Value::Label(..) => FaultKind::NoArmForLabel {
            taken: subject.taken.iter().map(|(_, text)| text.clone()).collect(),
        },
        Value::Fraction(_) => {
            let message = format!("no arm of this `match` fits {}", subject.value.describe());
            let help = "a fraction can fall between `..9` and `10..`: match on `floor(...)`, or end with `_ => ...`";
            let error = Diagnostic::error(message).help(help);
            FaultKind::OneOf([(0, error)].into())
        }
        _ => FaultKind::NoArmForNumber,
    }
}
