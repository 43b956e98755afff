//! Many results, each with a weight, to one die.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::calculator::Calculator;
use super::touch::Touch;
use super::value::{Die, Value};
use crate::anydice::failure::{Attempt, Failure};
use crate::anydice::limits::MOST_VALUES;
use crate::engine::exact::{FLOOR, NEAR_FLOOR, Pmf, Term};

/// Dice that wait to be added in may hold this many faces, besides a share of what is there already.
const MOST_WAITING: usize = 200_000;

/// The empty die is left out, and the rest rescaled.
#[derive(Default)]
pub(in crate::anydice) struct Mixture {
    numbers: FxHashMap<i64, f64>,
    /// Each die once, so that one which comes up many times is added in once.
    waiting: Vec<(Rc<Die>, f64)>,
    places: FxHashMap<u64, usize>,
    waiting_faces: usize,
    added: Pmf,
    touch: Touch,
    /// The weight of the empty dice that a depth limit left.
    cut: f64,
}

impl Mixture {
    pub fn add_number(&mut self, number: i64, weight: f64) -> Attempt<()> {
        *self.numbers.entry(number).or_default() += weight.max(FLOOR);
        match self.numbers.len() <= MOST_VALUES {
            true => Ok(()),
            false => Err(Failure::TooManyValues),
        }
    }

    /// A sequence counts as its sum, and a pool as its total. `touch` is beside the value's own.
    pub fn add(
        &mut self,
        value: &Value,
        mut touch: Touch,
        weight: f64,
        calculator: &mut Calculator,
    ) -> Attempt<()> {
        match value {
            Value::Number(number) => self.add_number(*number, weight)?,
            Value::Sequence(_) => self.add_number(calculator.sum(value)?, weight)?,
            Value::Dice(..) | Value::Touched(_) => {
                let die = calculator.total(value)?;
                touch = touch.or(die.touch);
                if !die.is_empty() {
                    self.add_die(die, weight.max(FLOOR), calculator)?;
                } else if !touch.is_none() {
                    // The whole of this case is lost, however little of it met the limit.
                    touch = touch.whole();
                    self.cut += weight;
                }
            }
        }
        if !touch.is_none() {
            self.touch = self.touch.plus(touch.scaled(weight));
        }
        Ok(())
    }

    fn add_die(&mut self, die: Rc<Die>, weight: f64, calculator: &mut Calculator) -> Attempt<()> {
        let place = *self.places.entry(die.id).or_insert(self.waiting.len());
        if place < self.waiting.len() {
            self.waiting[place].1 += weight;
            return Ok(());
        }
        self.waiting_faces += die.faces.len() + 10;
        self.waiting.push((die, weight));
        if self.waiting_faces > MOST_WAITING + self.added.len() {
            self.add_waiting(&Pmf::default(), calculator)?;
        }
        Ok(())
    }

    fn add_waiting(&mut self, also: &Pmf, calculator: &mut Calculator) -> Attempt<()> {
        let dice = self.waiting.iter().map(|(die, it)| (&die.faces, *it));
        let terms: Vec<Term> = (dice.chain([(&self.added, 1.0), (also, 1.0)]))
            .map(|(pmf, scale)| Term {
                pmf,
                shift: 0,
                scale,
            })
            .collect();
        self.added = Pmf::mix(&terms, &mut calculator.meter)?;
        self.waiting.clear();
        self.places.clear();
        self.waiting_faces = 0;
        match self.added.len() <= MOST_VALUES {
            true => Ok(()),
            false => Err(Failure::TooManyValues),
        }
    }

    /// `touch` is that of the rolls which chose among the results.
    pub fn finish(mut self, touch: Touch, calculator: &mut Calculator) -> Attempt<Value> {
        calculator.spend(100 + 100 * self.numbers.len())?;
        let numbers = self
            .numbers
            .iter()
            .map(|(it, weight)| (i128::from(*it), *weight));
        let numbers = Pmf::from_pairs(numbers.collect());
        let faces = if self.waiting.is_empty() && self.added.len() == 0 {
            numbers
        } else {
            self.add_waiting(&numbers, calculator)?;
            self.added
        };
        let kept = faces.mass();
        if faces.len() > 1 && kept < NEAR_FLOOR {
            return Err(Failure::TooRare);
        }
        let own = self.touch.scaled(1.0 / (kept + self.cut).max(FLOOR));
        calculator.die(faces, touch.or(own))
    }
}
