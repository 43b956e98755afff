//! A value of the language at compile time: its kind, and the operands that will hold it.

use std::rc::Rc;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Span};
use crate::language::label_key;
use crate::program::Operand;
use crate::rational::Rational;
use crate::scenario::case::Input;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::compile) struct Scalar {
    pub operand: Operand,
    /// Fixed as the language means it. A fixed scalar is a constant, but not every constant is fixed.
    pub fixed: bool,
}

/// The denominator is above 0. They need not be in lowest terms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::compile) struct Fraction {
    pub numerator: Scalar,
    pub denominator: Scalar,
}

#[derive(Clone, Debug)]
pub(in crate::compile) enum Value {
    /// A whole number.
    Number(Scalar),
    /// It stays one even where it comes out whole, so that `/` never starts to round.
    Fraction(Fraction),
    Truth(Scalar),
    Label(Scalar, Rc<Labels>),
    List(Rc<Parts>),
    Record(Rc<Parts>),
    /// A roster's cell that has not been read yet: its number in the cell table, and those that it may be.
    Cell(Scalar, Rc<[i32]>),
    /// What a statement gives, or branches that disagree. Using it is an error.
    Void(Rc<Void>),
    /// The value on a path that never gets here.
    Unset,
}

/// The labels that a value may be.
#[derive(Clone, Debug, Default)]
pub(in crate::compile) struct Labels {
    /// Each label's number and its spelling.
    pub possible: Vec<(i32, Arc<str>)>,
    /// Whether any came from a parameter, setting or roster, which another run may change.
    pub from_input: bool,
    /// Where the first was written.
    pub written: Option<Span>,
}

/// The items of a list, or the fields of a record.
#[derive(Debug)]
pub(in crate::compile) struct Parts {
    /// Empty for a list.
    pub names: Rc<[Arc<str>]>,
    pub values: Vec<Value>,
    /// Values inside at any depth. Sharing lets this grow far faster than memory does.
    pub size: usize,
    pub depth: usize,
    /// For a list made from one of named things, such as `[hurt(hero) for hero in party]`: their names.
    pub item_names: Option<Rc<[Arc<str>]>>,
    pub has_fractions: bool,
    /// The fields that an override set, each with its layer of the case. They travel with the record,
    /// so that reading a field of the same name from another record does not count as reading them.
    pub overrides: Vec<(Arc<str>, usize)>,
}

#[derive(Debug)]
pub(in crate::compile) enum Void {
    Nothing(Span),
    Clash(Span, String),
}

impl Scalar {
    pub fn fixed(value: i32) -> Self {
        Self {
            operand: value.into(),
            fixed: true,
        }
    }

    pub fn rolled(operand: Operand) -> Self {
        Self {
            operand,
            fixed: false,
        }
    }

    /// A result that is fixed if all that it came from are.
    pub fn from(operand: Operand, sources: &[Scalar]) -> Self {
        Self {
            operand,
            fixed: sources.iter().all(|source| source.fixed),
        }
    }

    pub fn value(self) -> Option<i32> {
        self.operand.constant().filter(|_| self.fixed)
    }
}

impl Fraction {
    pub fn whole(numerator: Scalar) -> Self {
        Self {
            numerator,
            denominator: Scalar::fixed(1),
        }
    }

    pub fn fixed(number: Rational) -> Self {
        let (numerator, denominator) = number
            .parts()
            .expect("inputs and literals are held to 32 bits");
        Self {
            numerator: Scalar::fixed(numerator),
            denominator: Scalar::fixed(denominator),
        }
    }

    /// `None` unless it is fixed.
    pub fn value(self) -> Option<Rational> {
        Some(Rational::new(
            self.numerator.value()?.into(),
            self.denominator.value()?.into(),
        ))
    }

    /// The denominator, if it is the same in every trial.
    pub fn known_denominator(self) -> Option<i32> {
        self.denominator.operand.constant().filter(|it| *it > 0)
    }
}

impl Parts {
    fn new(
        names: Rc<[Arc<str>]>,
        values: Vec<Value>,
        overrides: Vec<(Arc<str>, usize)>,
    ) -> Rc<Self> {
        let size = values
            .iter()
            .fold(1, |size: usize, value| size.saturating_add(value.size()));
        let depth = values
            .iter()
            .filter_map(Value::parts)
            .map(|parts| parts.depth)
            .max()
            .unwrap_or(0)
            + 1;
        let has_fractions = values.iter().any(|value| {
            value.is_fraction() || value.parts().is_some_and(|parts| parts.has_fractions)
        });
        Rc::new(Self {
            item_names: None,
            has_fractions,
            names,
            values,
            size,
            depth,
            overrides,
        })
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|field| **field == *name)
    }

    /// `key` is a `label_key`.
    pub fn position_of_key(&self, key: &str) -> Option<usize> {
        let is_plain = |name: &str| {
            name.bytes()
                .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
        };
        self.names
            .iter()
            .position(|name| **name == *key || (!is_plain(name) && label_key(name) == key))
    }

    pub fn field(&self, name: &str) -> Option<&Value> {
        self.position(name).map(|position| &self.values[position])
    }

    /// The part that answers to part `position` of `other`: fields go by name, in any order.
    pub fn matching(&self, other: &Parts, position: usize) -> Option<&Value> {
        match other.names.get(position) {
            _ if Rc::ptr_eq(&self.names, &other.names) => self.values.get(position),
            Some(name) if self.names.get(position) != Some(name) => self.field(name),
            _ => self.values.get(position),
        }
    }
}

impl Value {
    pub fn number(value: i32) -> Self {
        Self::Number(Scalar::fixed(value))
    }

    pub fn truth(value: bool) -> Self {
        Self::Truth(Scalar::fixed(value.into()))
    }

    pub fn list(items: Vec<Value>) -> Self {
        Self::List(Parts::new(Rc::new([]), items, Vec::new()))
    }

    pub fn record(fields: Vec<(Arc<str>, Value)>) -> Self {
        let (names, values): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
        Self::Record(Parts::new(names.into(), values, Vec::new()))
    }

    pub fn nothing(span: &Span) -> Self {
        Self::Void(Rc::new(Void::Nothing(span.clone())))
    }

    pub fn parts(&self) -> Option<&Rc<Parts>> {
        match self {
            Self::List(parts) | Self::Record(parts) => Some(parts),
            _ => None,
        }
    }

    /// The same list or record with other values in it.
    pub fn with_parts(&self, values: Vec<Value>) -> Self {
        match self {
            Self::Record(parts) => Self::Record(Parts::new(
                parts.names.clone(),
                values,
                parts.overrides.clone(),
            )),
            Self::List(parts) => Self::list(values).with_item_names(parts.item_names.clone()),
            _ => Self::list(values),
        }
    }

    pub fn with_item_names(mut self, names: Option<Rc<[Arc<str>]>>) -> Self {
        if let Self::List(parts) = &mut self
            && let Some(parts) = Rc::get_mut(parts)
        {
            parts.item_names = names.filter(|names| names.len() == parts.values.len());
        }
        self
    }

    /// The same record with one field set or added.
    pub fn with_field(parts: &Parts, name: &Arc<str>, value: Value) -> Self {
        let mut fields: Vec<_> = parts
            .names
            .iter()
            .cloned()
            .zip(parts.values.iter().cloned())
            .collect();
        match parts.position(name) {
            Some(position) => fields[position].1 = value,
            None => fields.push((name.clone(), value)),
        }
        Self::record(fields).with_overrides(&parts.overrides)
    }

    /// The same record, with these among its `overrides`.
    pub fn with_overrides<'o>(
        self,
        overrides: impl IntoIterator<Item = &'o (Arc<str>, usize)>,
    ) -> Self {
        let Self::Record(parts) = &self else {
            return self;
        };
        let new: Vec<_> = overrides
            .into_iter()
            .filter(|it| !parts.overrides.contains(it))
            .cloned()
            .collect();
        if new.is_empty() {
            return self;
        }
        Self::Record(Parts::new(
            parts.names.clone(),
            parts.values.clone(),
            [&parts.overrides[..], &new].concat(),
        ))
    }

    /// A label from a setting or a sheet may be another in the next run, so comparing with it is never a slip.
    pub fn as_input(&self) -> Self {
        match self {
            Self::Label(scalar, labels) => Self::Label(
                *scalar,
                Rc::new(Labels {
                    from_input: true,
                    ..Labels::clone(labels)
                }),
            ),
            other => other.clone(),
        }
    }

    /// A fixed number, truth or label, as a scenario would give it.
    pub fn to_input(&self) -> Option<Input> {
        match self {
            Self::Number(scalar) => scalar.value().map(Input::Number),
            Self::Truth(scalar) => scalar.value().map(|truth| Input::Truth(truth != 0)),
            Self::Fraction(fraction) => fraction.value().map(|it| Input::Fraction(it, None)),
            _ => self.fixed_label().cloned().map(Input::Label),
        }
    }

    /// Where a label was written.
    pub fn written(&self) -> Option<&Span> {
        match self {
            Self::Label(_, labels) => labels.written.as_ref(),
            _ => None,
        }
    }

    /// Whether two values of one kind are equal in every trial.
    pub fn has_the_scalars_of(&self, other: &Self) -> bool {
        match self.parts().zip(other.parts()) {
            Some((a, b)) => a
                .values
                .iter()
                .zip(&b.values)
                .all(|(a, b)| a.has_the_scalars_of(b)),
            None if self.is_fraction() || other.is_fraction() => {
                self.is_same(other)
                    || self
                        .fixed_number()
                        .is_some_and(|it| Some(it) == other.fixed_number())
            }
            None => self.scalar() == other.scalar(),
        }
    }

    pub fn size(&self) -> usize {
        self.parts().map_or(1, |parts| parts.size)
    }

    pub fn scalar(&self) -> Option<Scalar> {
        match self {
            Self::Number(scalar)
            | Self::Truth(scalar)
            | Self::Label(scalar, _)
            | Self::Cell(scalar, _) => Some(*scalar),
            _ => None,
        }
    }

    /// `None` unless it is a fixed number, whole or not.
    pub fn fixed_number(&self) -> Option<Rational> {
        match self {
            Self::Number(scalar) | Self::Truth(scalar) => scalar.value().map(Rational::from),
            Self::Fraction(fraction) => fraction.value(),
            _ => None,
        }
    }

    pub fn is_fraction(&self) -> bool {
        matches!(self, Self::Fraction(_))
    }

    pub fn is_fixed(&self) -> bool {
        if let Self::Fraction(fraction) = self {
            return fraction.value().is_some();
        }
        match self.parts() {
            Some(parts) => parts.values.iter().all(Self::is_fixed),
            None => self.scalar().is_none_or(|scalar| scalar.fixed),
        }
    }

    /// The spelling, if this is a fixed label.
    pub fn fixed_label(&self) -> Option<&Arc<str>> {
        let Self::Label(scalar, labels) = self else {
            return None;
        };
        labels
            .possible
            .iter()
            .find(|(id, _)| Some(*id) == scalar.value())
            .map(|(_, text)| text)
    }

    /// The same kind of value with other scalars. `change` gets each scalar part in turn.
    pub fn map(&self, change: &mut impl FnMut(&Value, Scalar) -> Scalar) -> Self {
        match self {
            Self::Number(scalar) => Self::Number(change(self, *scalar)),
            Self::Fraction(fraction) => Self::Fraction(Fraction {
                numerator: change(self, fraction.numerator),
                denominator: change(self, fraction.denominator),
            }),
            Self::Truth(scalar) => Self::Truth(change(self, *scalar)),
            Self::Label(scalar, labels) => Self::Label(change(self, *scalar), labels.clone()),
            Self::Cell(scalar, cells) => Self::Cell(change(self, *scalar), cells.clone()),
            Self::List(parts) | Self::Record(parts) => {
                self.with_parts(parts.values.iter().map(|value| value.map(change)).collect())
            }
            Self::Void(_) | Self::Unset => self.clone(),
        }
    }

    pub fn unfixed(&self) -> Self {
        self.map(&mut |_, scalar| Scalar::rolled(scalar.operand))
    }

    /// Whether nothing has happened to the value since `other` was copied from it.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) | (Self::Truth(a), Self::Truth(b)) => a == b,
            (Self::Label(a, x), Self::Label(b, y)) => a == b && Rc::ptr_eq(x, y),
            (Self::Cell(a, x), Self::Cell(b, y)) => a == b && Rc::ptr_eq(x, y),
            (Self::List(a), Self::List(b)) | (Self::Record(a), Self::Record(b)) => Rc::ptr_eq(a, b),
            (Self::Fraction(a), Self::Fraction(b)) => a == b,
            (Self::Unset, Self::Unset) => true,
            _ => false,
        }
    }

    /// Its kind, for messages.
    pub fn describe(&self) -> String {
        match self {
            Self::Number(_) => "a number".into(),
            Self::Fraction(fraction) => fraction
                .value()
                .map_or("a fraction".into(), |it| format!("the fraction {it}")),
            Self::Truth(_) => "true or false".into(),
            Self::Label(..) => self
                .fixed_label()
                .map_or("a label".into(), |text| format!("the label \"{text}\"")),
            Self::List(parts) => format!("a list of {}", parts.values.len()),
            Self::Record(parts) => format!("a record {{ {} }}", parts.names.join(", ")),
            Self::Cell(..) => "a roster's cell".into(),
            Self::Void(_) | Self::Unset => "no value".into(),
        }
    }
}

impl Void {
    pub fn explain(&self, used: &Span) -> Diagnostic {
        let (error, place) = match self {
            Self::Nothing(place) => {
                let help = "end the block with an expression, and give each `if` an `else`";
                (
                    Diagnostic::error("this gives no value, but one is needed").help(help),
                    place,
                )
            }
            Self::Clash(place, difference) => {
                let error = Diagnostic::error(format!(
                    "the branches here give different kinds of value: {difference}"
                ));
                (error.help("make every branch give the same kind"), place)
            }
        };
        if place == used {
            error.at(place)
        } else {
            error.at(place).related(used, "the value is used here")
        }
    }
}
