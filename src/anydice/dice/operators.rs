//! What each operator does where dice come into it.

use std::cmp::Ordering;

use super::calculator::{Calculator, Operation};
use super::mixture::Mixture;
use super::numbers::{Plain, arithmetic};
use super::pools::mirrored;
use super::value::{Die, Value};
use crate::anydice::failure::{Attempt, Failure};
use crate::anydice::syntax::{Arithmetic, Binary, Comparison, Unary};
use crate::engine::exact::Pmf;

/// The chance that a die, if no limit touched it, is not 0. Otherwise 1.
fn chance_to_matter(die: &Die) -> f64 {
    match die.touch.is_none() && !die.is_empty() {
        true => die.pairs().filter(|it| it.0 != 0).map(|it| it.1).sum(),
        false => 1.0,
    }
}

impl Calculator {
    pub fn unary(&mut self, operator: Unary, value: Value) -> Attempt<Value> {
        let mut work = 0;
        if let Some(number) = Plain::of(&value).and_then(|it| it.unary(operator, &mut work)) {
            self.spend(work)?;
            return number.map(Value::Number);
        }
        let operation = Operation::Unary(operator, value.clone());
        match (operator, &value) {
            (_, Value::Touched(_)) => {
                let (number, touch) = value.plain();
                let result = self.unary(operator, number)?;
                self.touched(result, touch)
            }
            (Unary::Plus, _) | (Unary::Die, Value::Dice(..)) => Ok(value),
            (Unary::Die, _) => {
                self.spend(2 * value.items().len())?;
                self.remembered(operation, |it| it.die_of(&value))
            }
            (Unary::Length, _) if value.is_empty_die() => Ok(Value::Number(0)),
            (Unary::Length, _) => Ok(Value::Number(self.pool(&value)?.1.into())),
            (Unary::Minus, _) => self.remembered(operation, |it| it.negated(&value)),
            (Unary::Not, _) => {
                self.binary(Binary::Compare(Comparison::Equal), value, Value::Number(0))
            }
        }
    }

    pub fn binary(&mut self, operator: Binary, left: Value, right: Value) -> Attempt<Value> {
        let mut work = 10;
        if let Some((a, b)) = Plain::of(&left).zip(Plain::of(&right))
            && let Some(number) = a.binary(operator, b, self.is_lowest_first, &mut work)
        {
            self.spend(work)?;
            return number.map(Value::Number);
        }
        if !left.is_dice() && !right.is_dice() && operator != Binary::Roll {
            return self.apart_from_touch(left, right, |it, a, b| it.binary(operator, a, b));
        }
        self.spend(2 * (left.items().len() + right.items().len()))?;
        let operation = Operation::Binary(operator, left.clone(), right.clone());
        self.remembered(operation, |it| it.with_dice(operator, left, right))
    }

    /// Works on touched numbers as on plain ones, and passes their touch on to the result.
    fn apart_from_touch(
        &mut self,
        left: Value,
        right: Value,
        work_out: impl FnOnce(&mut Self, Value, Value) -> Attempt<Value>,
    ) -> Attempt<Value> {
        let ((left, first), (right, second)) = (left.plain(), right.plain());
        let result = work_out(self, left, right)?;
        self.touched(result, first.or(second))
    }

    fn with_dice(&mut self, operator: Binary, left: Value, right: Value) -> Attempt<Value> {
        match operator {
            Binary::Roll => self.apart_from_touch(left, right, |it, count, faces| {
                let dice = it.unary(Unary::Die, faces)?;
                it.roll(&count, dice)
            }),
            Binary::At if left.is_dice() => Err(Failure::DieAsPosition),
            Binary::At => self.apart_from_touch(left, right, |it, positions, dice| {
                it.at_positions(positions.items(), &dice)
            }),
            Binary::Arithmetic(Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Or)
                if left.is_empty_die() != right.is_empty_die() =>
            {
                let (result, empty) = match left.is_empty_die() {
                    true => (self.binary(operator, Value::Number(0), right)?, left),
                    false => (self.binary(operator, left, Value::Number(0))?, right),
                };
                self.touched(result, empty.touch())
            }
            Binary::Arithmetic(operator) => {
                let (a, b) = (self.total(&left)?, self.total(&right)?);
                self.combine(operator, &a, &b)
            }
            Binary::Compare(test) => {
                let (a, b) = (self.total(&left)?, self.total(&right)?);
                self.compare(test, &a, &b)
            }
        }
    }

    fn combine(&mut self, operator: Arithmetic, a: &Die, b: &Die) -> Attempt<Value> {
        let touch = match operator {
            // `(d20 >= 11) * X` is the usual way to write a miss, and on a miss X has no say.
            Arithmetic::Times | Arithmetic::And => {
                (a.touch.scaled(chance_to_matter(b))).or(b.touch.scaled(chance_to_matter(a)))
            }
            _ => a.touch.or(b.touch),
        };
        let faces = match operator {
            Arithmetic::Add => a.faces.plus(&b.faces, &mut self.meter)?,
            Arithmetic::Subtract => a.faces.plus(&mirrored(&b.faces), &mut self.meter)?,
            _ => {
                self.afford(15.0 * a.faces.len() as f64 * b.faces.len() as f64)?;
                let mut mixture = Mixture::default();
                for (x, first) in a.pairs() {
                    self.spend(15 * b.faces.len())?;
                    for (y, second) in b.pairs() {
                        let result = match arithmetic(operator, x, y) {
                            // As for any other division by a die's 0.
                            Err(Failure::ZeroToNegativePower) => 0,
                            result => result?,
                        };
                        mixture.add_number(result, first * second)?;
                    }
                }
                return mixture.finish(touch, self);
            }
        };
        self.die(faces, touch)
    }

    fn compare(&mut self, test: Comparison, a: &Die, b: &Die) -> Attempt<Value> {
        let mut chances = [0.0; 2];
        for (_, order, chance) in self.contest(a, b)? {
            chances[usize::from(test.holds(order))] += chance;
        }
        let faces = Pmf::from_pairs((0..).zip(chances).collect());
        self.die(faces, a.touch.or(b.touch))
    }

    /// The greater of two dice.
    pub(super) fn greater(&mut self, a: &Die, b: &Die) -> Attempt<Value> {
        let wins = self.contest(a, b)?.into_iter();
        let faces = Pmf::from_pairs(wins.map(|(face, _, chance)| (face, chance)).collect());
        self.die(faces, a.touch.or(b.touch))
    }

    /// Each face that can be the greater of two dice, how the first then compares with the second, and the
    /// chance of that. One pass up both dice finds them, with no subtraction to lose a small chance in.
    fn contest(&mut self, a: &Die, b: &Die) -> Attempt<Vec<(i128, Ordering, f64)>> {
        self.spend(100 + 25 * (a.faces.len() + b.faces.len()))?;
        let (mut a, mut b) = (a.faces.pairs().peekable(), b.faces.pairs().peekable());
        let (mut a_below, mut b_below, mut cases) = (0.0, 0.0, Vec::new());
        while let Some(face) = a.peek().into_iter().chain(b.peek()).map(|it| it.0).min() {
            let x = a.next_if(|it| it.0 == face).map_or(0.0, |it| it.1);
            let y = b.next_if(|it| it.0 == face).map_or(0.0, |it| it.1);
            let here = [
                (face, Ordering::Greater, x * b_below),
                (face, Ordering::Less, y * a_below),
                (face, Ordering::Equal, x * y),
            ];
            cases.extend(here.into_iter().filter(|it| it.2 > 0.0));
            (a_below, b_below) = (a_below + x, b_below + y);
        }
        Ok(cases)
    }
}
