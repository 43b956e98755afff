//! From the operands that hold a value to the value itself.

use std::sync::Arc;

use super::event::Value;
use super::{Operand, Shown};
use crate::rational::Rational;

impl Shown {
    /// What it stands for, where `read` gives its operands.
    pub fn value(&self, read: &impl Fn(Operand) -> i32, labels: &[Arc<str>]) -> Value {
        let field = |(name, part): &(Arc<str>, Self)| (name.clone(), part.value(read, labels));
        match self {
            Self::Number(it) => Value::Number(read(*it)),
            Self::Fraction(above, below) => Value::Fraction(Rational::new(
                read(*above).into(),
                read(*below).max(1).into(),
            )),
            Self::Truth(it) => Value::Truth(read(*it) != 0),
            Self::Label(it) => {
                Value::Label(labels.get(read(*it) as usize).cloned().unwrap_or_default())
            }
            Self::List(items) => {
                Value::List(items.iter().map(|it| it.value(read, labels)).collect())
            }
            Self::Record(fields) => Value::Record(fields.iter().map(field).collect()),
        }
    }
}
