//! Values that meet, laid out alike so that the IR can choose between them part by part.

use super::flow::Flow;
use super::lowering::Lowering;
use crate::compile::values::kinds::{cover, label_count};
use crate::compile::values::value::{Scalar, Value};
use crate::diagnostic::Span;
use crate::program::{Builder, Operand};

impl Lowering<'_> {
    /// The kind that covers every one of `values`.
    pub(super) fn cover_all(&mut self, values: &[Value], span: &Span) -> Flow<Value> {
        let mut kind = Value::Unset;
        for value in values {
            self.spend(value.size() + label_count(&kind) / 8, span)?;
            kind = cover(&self.cells, &kind, value).map_err(|difference| {
                self.error(
                    span,
                    format!("a list holds one kind of item, but this has {difference}"),
                )
                .help("make the items alike, or use a record for things of different kinds")
            })?;
        }
        Ok(kind)
    }

    pub(super) fn either(
        &mut self,
        condition: Operand,
        then: &Value,
        otherwise: &Value,
        span: &Span,
    ) -> Flow<Value> {
        if condition == Operand::TRUE {
            return Ok(then.clone());
        }
        self.pair_up(then, otherwise, span, |builder, a, b| {
            builder.select(condition, a, b)
        })
    }

    /// A value of the kind that covers both, with what `combine` makes of each pair of their scalars.
    pub(super) fn pair_up(
        &mut self,
        new: &Value,
        old: &Value,
        span: &Span,
        mut combine: impl FnMut(&mut Builder, Operand, Operand) -> Operand,
    ) -> Flow<Value> {
        let kind = self.cover_all(&[old.clone(), new.clone()], span)?;
        let (mut news, mut olds) = (Vec::new(), Vec::new());
        self.spread(new, &kind, span, &mut news)?;
        self.spread(old, &kind, span, &mut olds)?;
        let (mut news, mut olds) = (news.into_iter().flatten(), olds.into_iter().flatten());
        Ok(kind.map(&mut |_, any| {
            let (new, old) = (news.next().unwrap_or(any), olds.next().unwrap_or(any));
            Scalar::rolled(combine(&mut self.builder, new.operand, old.operand))
        }))
    }

    /// Adds the scalars of `value` in the order of `kind`, which covers it. `Unset` gives `None`s.
    pub(super) fn spread(
        &mut self,
        value: &Value,
        kind: &Value,
        span: &Span,
        into: &mut Vec<Option<Scalar>>,
    ) -> Flow<()> {
        match (value, kind) {
            (_, Value::Void(_) | Value::Unset) => {}
            (_, Value::List(parts) | Value::Record(parts)) => {
                for (position, kind) in parts.values.iter().enumerate() {
                    let part = value.parts().and_then(|own| own.matching(parts, position));
                    self.spread(part.unwrap_or(&Value::Unset), kind, span, into)?;
                }
            }
            (Value::Cell(cell, cells), Value::Fraction(_)) => {
                let read = self.read_cell(Scalar::rolled(cell.operand), cells, span)?;
                self.spread(&read, kind, span, into)?;
            }
            (Value::Unset, Value::Fraction(_)) => into.extend([None, None]),
            (_, Value::Fraction(kind)) => {
                let mut fraction = self.as_fraction(value, span)?;
                if let Some(common) = kind.known_denominator() {
                    fraction = self.scaled_to(fraction, Scalar::fixed(common), span)?;
                }
                into.extend([Some(fraction.numerator), Some(fraction.denominator)]);
            }
            (Value::Cell(cell, cells), Value::Number(_) | Value::Truth(_) | Value::Label(..)) => {
                // The other side may be the one that runs, so an unreadable cell is a fault of the trial.
                into.push(
                    self.read_cell(Scalar::rolled(cell.operand), cells, span)?
                        .scalar(),
                );
            }
            _ => into.push(value.scalar()),
        }
        Ok(())
    }
}
