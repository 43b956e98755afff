//! The binary operators.

use super::flow::Flow;
use super::lowering::Lowering;
use crate::compile::lint::divisions::Division;
use crate::compile::resolve::item::Home;
use crate::compile::values::kinds::cover;
use crate::compile::values::uneven::is_uneven;
use crate::compile::values::value::{Scalar, Value};
use crate::diagnostic::{Diagnostic, Span};
use crate::language::syntax::{Expr, ExprKind, Operator};
use crate::language::walk::Node;
use crate::program::{BinOp, FaultKind};

impl Lowering<'_> {
    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: &Expr,
        right: &Expr,
        span: &Span,
    ) -> Flow<Value> {
        if matches!(operator, Operator::And | Operator::Or) {
            return self.logic(operator == Operator::And, left, right, span);
        }
        if let (Operator::Divide, ExprKind::Number(a), ExprKind::Number(b)) =
            (operator, &left.kind, &right.kind)
            && *a != 0
            && *b != 0
            && BinOp::Div.apply(*a, *b) == 0
        {
            let error = self.error(
                span,
                format!("`/` between whole numbers rounds down, so {a}/{b} is 0"),
            );
            return Err(error
                .help(format!("write `ratio({a}, {b})` for the exact fraction, or divide last to round down: `x * {a} / {b}`"))
                .into());
        }
        let (mut a, mut b) = match operator {
            Operator::Add => (self.value_or_options(left)?, self.value_or_options(right)?),
            _ => (self.value(left)?, self.value(right)?),
        };
        // A game's rules count on `/` to round down, unless they say `floor`, so a fraction must not change that.
        if operator == Operator::Divide
            && matches!(self.stack.frame().home, Home::Bundled(_))
            && self.flooring != Some(self.stack.frames.len())
        {
            a = Value::Number(self.as_number(&a, &left.span)?);
            b = Value::Number(self.as_number(&b, &right.span)?);
        }
        let result = self.apply(operator, (&a, &left.span), (&b, &right.span), span)?;
        if let (Operator::Divide, Value::Number(quotient), Some(divisor)) =
            (operator, &result, b.scalar())
            && divisor.operand.constant().is_none()
            && a.scalar().and_then(Scalar::value) != Some(0)
            && self.stack.frame().home.is_users()
        {
            self.divisions.push(Division {
                quotient: quotient.operand,
                whole: span.clone(),
                sides: [left.span.clone(), right.span.clone()],
            });
        }
        Ok(result)
    }

    fn logic(&mut self, is_and: bool, left: &Expr, right: &Expr, span: &Span) -> Flow<Value> {
        let first = self.truth(left)?;
        if first.value() == Some(i32::from(!is_and)) {
            self.evidence.skip(Node::Expr(right));
        }
        let rest = |this: &mut Self| this.truth(right).map(Value::Truth);
        let decided = |_: &mut Self| Ok(Value::truth(!is_and));
        if is_and {
            self.choose_branch(first, span, rest, decided)
        } else {
            self.choose_branch(first, span, decided, rest)
        }
    }

    /// Any operator but `and` and `or`, on two values and their places.
    pub(super) fn apply(
        &mut self,
        operator: Operator,
        a: (&Value, &Span),
        b: (&Value, &Span),
        span: &Span,
    ) -> Flow<Value> {
        match (operator, a.0, b.0) {
            (Operator::Equal, ..) => return self.equal(a.0, b.0, span).map(Value::Truth),
            (Operator::NotEqual, ..) => {
                let equal = self.equal(a.0, b.0, span)?;
                return Ok(Value::Truth(Scalar::from(
                    self.builder.not(equal.operand),
                    &[equal],
                )));
            }
            (Operator::Add, x, y) if is_uneven(x) || is_uneven(y) => {
                return self.join_options(x, y, span);
            }
            (Operator::Add, Value::List(x), Value::List(y)) => {
                return self.make_list([&x.values[..], &y.values[..]].concat(), span);
            }
            (Operator::Add, Value::Record(x), Value::Record(y)) => {
                self.spend(x.values.len() * y.values.len() / 8, span)?;
                if self.stack.frame().home.is_users()
                    && !a.0.is_fixed()
                    && x.names.iter().all(|name| y.position(name).is_some())
                {
                    let warning = Diagnostic::warning(
                        "`+` does not add records up: it keeps only the second one's fields",
                    );
                    let field = &x.names[0];
                    self.messages.warn(warning.at(span).help(format!(
                        "add them field by field, as in `sum([it.{field} for it in [first, second]])`"
                    )));
                }
                let kept = x
                    .names
                    .iter()
                    .zip(&x.values)
                    .map(|(name, value)| (name, y.field(name).unwrap_or(value)));
                let added = y
                    .names
                    .iter()
                    .zip(&y.values)
                    .filter(|(name, _)| x.position(name).is_none());
                let fields = kept
                    .chain(added)
                    .map(|(name, value)| (name.clone(), value.clone()))
                    .collect();
                let unbeaten = x
                    .overrides
                    .iter()
                    .filter(|(name, _)| y.position(name).is_none());
                let record = Value::record(fields).with_overrides(unbeaten.chain(&y.overrides));
                return self.within_limits(record, span);
            }
            _ => {}
        }
        let (x, y) = (self.as_fraction(a.0, a.1)?, self.as_fraction(b.0, b.1)?);
        let (a, b, denominator) = match operator {
            _ if !(a.0.is_fraction() || b.0.is_fraction()) => (x.numerator, y.numerator, None),
            Operator::Multiply => return self.product(x, y, span),
            Operator::Divide => return self.quotient(x, y, span),
            _ => {
                let (numerators, denominator) =
                    self.over_one_denominator(&[a.0.clone(), b.0.clone()], span)?;
                (numerators[0], numerators[1], denominator)
            }
        };
        Ok(match operator {
            Operator::Less => Value::Truth(self.combine(BinOp::Lt, a, b)),
            Operator::LessOrEqual => Value::Truth(self.combine(BinOp::Le, a, b)),
            Operator::Greater => Value::Truth(self.combine(BinOp::Lt, b, a)),
            Operator::GreaterOrEqual => Value::Truth(self.combine(BinOp::Le, b, a)),
            _ => {
                let op = match operator {
                    Operator::Subtract => BinOp::Sub,
                    Operator::Multiply => BinOp::Mul,
                    Operator::Divide => BinOp::Div,
                    Operator::Remainder => BinOp::Mod,
                    _ => BinOp::Add,
                };
                let result = self.arithmetic(op, a, b, span)?;
                self.over(result, denominator)
            }
        })
    }

    /// An operation that cannot fail.
    pub(super) fn combine(&mut self, op: BinOp, a: Scalar, b: Scalar) -> Scalar {
        Scalar::from(self.builder.binary(op, a.operand, b.operand), &[a, b])
    }

    /// An operation with the checks that it needs.
    pub(super) fn arithmetic(
        &mut self,
        op: BinOp,
        a: Scalar,
        b: Scalar,
        span: &Span,
    ) -> Flow<Scalar> {
        if matches!(op, BinOp::Div | BinOp::Mod) {
            let divides = self.combine(BinOp::Ne, b, Scalar::fixed(0));
            self.check(divides, 0.into(), span, || FaultKind::DivisionByZero)?;
        }
        let fits = match op {
            BinOp::Add => self.combine(BinOp::AddFits, a, b),
            BinOp::Sub => self.combine(BinOp::SubFits, a, b),
            BinOp::Mul => self.combine(BinOp::MulFits, a, b),
            BinOp::Div => {
                let not_least = self.combine(BinOp::Ne, a, Scalar::fixed(i32::MIN));
                let not_negation = self.combine(BinOp::Ne, b, Scalar::fixed(-1));
                self.combine(BinOp::Or, not_least, not_negation)
            }
            _ => Scalar::fixed(1),
        };
        self.check(fits, 0.into(), span, || FaultKind::Overflow)?;
        Ok(self.combine(op, a, b))
    }

    pub(super) fn equal(&mut self, a: &Value, b: &Value, span: &Span) -> Flow<Scalar> {
        if matches!(a, Value::Label(..))
            && let (place, None) = self.stack.locate(span)
        {
            let frame = self.stack.frame();
            let may_serve_others =
                matches!((frame.home, frame.item), (Home::Module(_), Some((_, 0))));
            self.evidence.tested_for(a);
            self.evidence.tested_for(b);
            self.evidence.compared(a, b, &place, may_serve_others);
            self.evidence.compared(b, a, &place, may_serve_others);
        }
        if let Some(asked) = &mut self.reads.asked {
            asked.compared(a, b);
        }
        self.spend(a.size() + b.size(), span)?;
        let (a, b) = (self.read_whole(a, span)?, self.read_whole(b, span)?);
        let kind = cover(&self.cells, &a, &b).map_err(|difference| {
            self.error(span, format!("these cannot be compared: {difference}"))
                .help("compare two values of one kind; a record's field is read with `.name`")
        })?;
        let (a, b) = (self.in_lowest_terms(&a), self.in_lowest_terms(&b));
        let (mut left, mut right) = (Vec::new(), Vec::new());
        self.spread(&a, &kind, span, &mut left)?;
        self.spread(&b, &kind, span, &mut right)?;
        let mut all = Scalar::fixed(1);
        for (a, b) in left.into_iter().flatten().zip(right.into_iter().flatten()) {
            let same = self.combine(BinOp::Eq, a, b);
            all = self.combine(BinOp::And, all, same);
        }
        Ok(all)
    }
}
