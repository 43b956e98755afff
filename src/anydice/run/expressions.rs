//! An expression to its value.

use std::ops::RangeInclusive;

use super::machine::Machine;
use super::shortcut::Shortcut;
use crate::anydice::dice::{Held, Items, Value};
use crate::anydice::failure::Failure;
use crate::anydice::limits::MOST_ITEMS;
use crate::anydice::syntax::{Binary, Expr, ExprKind, Place, SequencePart, Slot};
use crate::diagnostic::{Diagnostic, Result};

/// The work of one node of the syntax.
const STEP: usize = 7;

pub(super) const THROUGH_A_FUNCTION: &str = "pass the die to a function that takes a number, as in \
    `function: test N:n { … }` and `[test d20]`: it then runs once for each result";

impl Machine<'_> {
    /// Most nodes are leaves, which this answers without a call.
    #[inline(always)]
    pub fn evaluate(&mut self, expression: &Expr) -> Result<Value> {
        self.unbilled += STEP;
        match &expression.kind {
            ExprKind::Number(number) => Ok(Value::Number(*number)),
            ExprKind::Variable(slot) => self.read(*slot, expression.place),
            ExprKind::Chain(..) | ExprKind::Unary(..) => {
                let mut shortcut = Shortcut {
                    variables: &self.variables,
                    constants: &self.constants,
                    is_lowest_first: self.calculator.is_lowest_first,
                    work: &mut self.unbilled,
                };
                match shortcut.operation(expression) {
                    Some(number) => Ok(Value::Number(number)),
                    None => self.compound(expression),
                }
            }
            _ => self.compound(expression),
        }
    }

    fn compound(&mut self, expression: &Expr) -> Result<Value> {
        let place = expression.place;
        self.bill(2 * STEP, place)?;
        match &expression.kind {
            ExprKind::Number(number) => Ok(Value::Number(*number)),
            ExprKind::Variable(slot) => self.read(*slot, place),
            ExprKind::Chain(first, rest) => self.chain(first, rest),
            ExprKind::Call(signature, arguments) => self.call(*signature, arguments, place),
            ExprKind::Unary(operator, operand) => {
                let operand = self.evaluate(operand)?;
                let result = self.calculator.unary(*operator, operand);
                self.placed(result, place)
            }
            ExprKind::Sequence(parts, None) => self.sequence(parts, place),
            ExprKind::Sequence(parts, Some(constant)) => match &self.constants[*constant] {
                Some(known) => Ok(known.clone()),
                None => {
                    let sequence = self.sequence(parts, place)?;
                    Ok(self.constants[*constant].insert(sequence).clone())
                }
            },
        }
    }

    fn chain(&mut self, first: &Expr, rest: &[(Binary, Expr)]) -> Result<Value> {
        let mut left = self.evaluate(first)?;
        for (operator, operand) in rest {
            let right = self.evaluate(operand)?;
            let result = self.calculator.binary(*operator, left, right);
            left = self.placed(result, first.place.to(operand.place))?;
        }
        Ok(left)
    }

    #[inline(always)]
    pub fn read(&self, slot: Slot, place: Place) -> Result<Value> {
        match &self.variables[slot] {
            Some(value) => Ok(value.clone()),
            None => Err(self.unset(slot, place)),
        }
    }

    #[cold]
    fn unset(&self, slot: Slot, place: Place) -> Diagnostic {
        let name = &self.program.variables[slot];
        let all = self.program.variables.iter().zip(&self.variables);
        let set = all.filter(|(_, value)| value.is_some()).map(|it| it.0);
        let cure = match name.as_str() {
            "_" => "a function's words are parted by spaces, and `_` is a variable".to_owned(),
            _ => format!("give it one before this, as in `{name}: 3`"),
        };
        self.error(format!("`{name}` has no value here"), place)
            .suggest(name, set)
            .help(cure)
    }

    /// For a value that steers the program, so that whatever touched it touches all that follows.
    #[inline(always)]
    pub fn plain(&mut self, expression: &Expr) -> Result<Value> {
        let value = self.evaluate(expression)?;
        if !matches!(value, Value::Touched(_)) {
            return Ok(value);
        }
        let (value, touch) = value.plain();
        self.touch = self.touch.or(touch);
        Ok(value)
    }

    /// A sequence counts as its sum. `what` starts the message for dice.
    fn number(&mut self, expression: &Expr, what: &str) -> Result<i64> {
        match self.plain(expression)? {
            Value::Number(number) => Ok(number),
            Value::Dice(..) => {
                let message = format!("{what} must be a number, and this is a die");
                Err(self
                    .error(message, expression.place)
                    .help(THROUGH_A_FUNCTION))
            }
            sequence => {
                let sum = self.calculator.sum(&sequence);
                self.placed(sum, expression.place)
            }
        }
    }

    pub fn range(&mut self, first: &Expr, last: &Expr) -> Result<RangeInclusive<i64>> {
        Ok(
            self.number(first, "the start of a range")?
                ..=self.number(last, "the end of a range")?,
        )
    }

    /// A sequence that is half built takes memory while its later parts call functions.
    fn hold_if_long(&mut self, items: &[i64], place: Place) -> Result<Option<Held>> {
        const LONG: usize = 100;
        if items.len() < LONG {
            return Ok(None);
        }
        self.bill(0, place)?;
        let held = self.calculator.hold(size_of_val(items));
        self.placed(held, place).map(Some)
    }

    fn sequence(&mut self, parts: &[SequencePart], place: Place) -> Result<Value> {
        let mut items = Items::new();
        let too_long = |machine: &Self| Err(machine.failed(Failure::TooManyItems, place));
        for part in parts {
            let start = items.len();
            let _held = self.hold_if_long(&items, place)?;
            match &part.last {
                Some(last) => {
                    let range = self.range(&part.first, last)?;
                    if length(&range) > (MOST_ITEMS - start) as f64 {
                        return too_long(self);
                    }
                    items.extend(range);
                }
                None => match self.plain(&part.first)? {
                    Value::Number(number) => items.push(number),
                    dice @ Value::Dice(..) => {
                        let totals = self.calculator.totals(&dice);
                        items.extend(
                            self.placed(totals, part.first.place)?
                                .pairs()
                                .map(|it| it.0),
                        );
                    }
                    sequence => items.extend_from_slice(sequence.items()),
                },
            }
            let each = items.len() - start;
            self.unbilled += each;
            if let Some(repeats) = &part.repeats {
                let _held = self.hold_if_long(&items[start..], place)?;
                let repeats = self.number(repeats, "the number of repeats")?.max(0);
                let all = each.saturating_mul(usize::try_from(repeats).unwrap_or(usize::MAX));
                if all > MOST_ITEMS - start {
                    return too_long(self);
                }
                self.unbilled += 2 * all;
                items.truncate(start + all);
                (start..start + all.saturating_sub(each)).for_each(|at| items.push(items[at]));
            }
            if items.len() > MOST_ITEMS {
                return too_long(self);
            }
        }
        let sequence = self.calculator.sequence(items);
        self.placed(sequence, place)
    }
}

pub(super) fn length(range: &RangeInclusive<i64>) -> f64 {
    (i128::from(*range.end()) - i128::from(*range.start()) + 1).max(0) as f64
}
