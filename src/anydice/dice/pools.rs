//! Making pools with `d`, and reading their totals and their sorted dice.

use std::ops::Range;
use std::rc::Rc;

use super::calculator::{Calculator, Operation};
use super::mixture::Mixture;
use super::touch::Touch;
use super::value::{Die, Value};
use crate::anydice::failure::{Attempt, Failure};
use crate::anydice::limits::{MOST_ITEMS, MOST_VALUES};
use crate::engine::exact::{Ends, Pmf, weighted_by_rank};

/// A die, and how many of it.
pub(super) type Pool = (Rc<Die>, u32);

impl Calculator {
    /// Of a sequence's items, or a number itself.
    pub fn sum(&mut self, value: &Value) -> Attempt<i64> {
        self.spend(value.items().len())?;
        value.sum()
    }

    /// A number, or a sequence's sum, is one die with one face.
    pub(super) fn pool(&mut self, value: &Value) -> Attempt<Pool> {
        match value {
            Value::Dice(die, count) => Ok((die.clone(), *count)),
            Value::Touched(die) => Ok((die.clone(), 1)),
            _ => {
                let sum = self.sum(value)?;
                let die = self.constant(sum)?;
                self.pool(&die)
            }
        }
    }

    /// The value as one die.
    pub fn total(&mut self, value: &Value) -> Attempt<Rc<Die>> {
        let (die, count) = self.pool(value)?;
        if count == 1 {
            return Ok(die);
        }
        let total = self.remembered(Operation::Total(value.clone()), |it| {
            let faces = it.sum_of(&die.faces, count)?;
            it.die(faces, value.touch())
        })?;
        self.total(&total)
    }

    /// As `total`, for a caller that wants the faces without their chances.
    pub fn totals(&mut self, dice: &Value) -> Attempt<Rc<Die>> {
        self.untraced = self.untraced.or(dice.touch());
        self.total(dice)
    }

    pub(super) fn sum_of(&mut self, faces: &Pmf, count: u32) -> Attempt<Pmf> {
        let least_values = f64::from(count) * (faces.len() as f64 - 1.0);
        if least_values > MOST_VALUES as f64 {
            return Err(Failure::TooManyValues);
        }
        // The last doubling alone pairs each value of one half with each of the other.
        let half = f64::from(count / 2) * (faces.len() as f64 - 1.0);
        self.afford(half * half / 2.0)?;
        let (sum, _) = (faces.clone()).times(count, Ends::default(), &mut self.meter)?;
        Ok(sum)
    }

    /// `d6`, `d{1, 1, 2}`, or dice as they are.
    pub fn die_of(&mut self, faces: &Value) -> Attempt<Value> {
        let (faces, sides) = match faces {
            Value::Dice(..) | Value::Touched(_) => {
                let (die, count) = self.pool(faces)?;
                return Ok(Value::Dice(die, count));
            }
            Value::Number(0) => return self.constant(0),
            Value::Number(sides) if sides.unsigned_abs() > MOST_VALUES as u64 => {
                return Err(Failure::TooManyValues);
            }
            Value::Number(sides) => {
                let (count, lowest) = (sides.unsigned_abs() as usize, *sides.min(&1));
                let faces = Pmf {
                    values: (i128::from(lowest)..).take(count).collect(),
                    chances: vec![1.0 / count as f64; count],
                };
                (faces, Some(*sides).filter(|it| *it > 0))
            }
            Value::Sequence(sequence) => {
                self.spend(30 * sequence.items.len())?;
                let mut items = sequence.items.to_vec();
                items.sort_unstable();
                let share =
                    |alike: &[i64]| (alike[0].into(), alike.len() as f64 / items.len() as f64);
                let pairs = items.chunk_by(|a, b| a == b).map(share);
                (Pmf::from_pairs(pairs.collect()), None)
            }
        };
        Ok(Value::Dice(self.make_die(faces, Touch::NONE, sides)?, 1))
    }

    /// `count` d `dice`, where the latter are dice already.
    pub(super) fn roll(&mut self, count: &Value, dice: Value) -> Attempt<Value> {
        if dice.is_empty_die() {
            return self.touched(dice, count.touch());
        }
        if count.is_dice() {
            let (counts, die) = (self.total(count)?, self.total(&dice)?);
            return self.roll_each(&counts, &die);
        }
        match self.sum(count)? {
            0 => self.constant(0),
            1 => Ok(dice),
            count => {
                let pool = Value::Dice(self.total(&dice)?, pool_size(count)?);
                if count < 0 {
                    self.negated(&pool)
                } else {
                    Ok(pool)
                }
            }
        }
    }

    /// A rolled number of dice. Each total is built on the one before.
    fn roll_each(&mut self, counts: &Die, die: &Die) -> Attempt<Value> {
        let mut cases: Vec<_> = counts.pairs().collect();
        cases.sort_by_key(|(count, _)| count.unsigned_abs());
        let most = cases.last().map_or(Ok(0), |(count, _)| pool_size(*count))?;
        let half = f64::from(most / 2) * (die.faces.len() as f64 - 1.0);
        self.afford(half * half / 2.0)?;
        let (mut mixture, mut sum, mut rolled) = (Mixture::default(), Pmf::sure(0), 0);
        for (count, chance) in cases {
            let size = pool_size(count)?;
            let more = self.sum_of(&die.faces, size - rolled)?;
            (sum, rolled) = (sum.plus(&more, &mut self.meter)?, size);
            let faces = if count < 0 {
                mirrored(&sum)
            } else {
                sum.clone()
            };
            let total = self.die(faces, die.touch.repeated(f64::from(size)))?;
            mixture.add(&total, Touch::NONE, chance, self)?;
        }
        mixture.finish(counts.touch, self)
    }

    /// Each die of a pool, with the sign of its faces changed.
    pub(super) fn negated(&mut self, dice: &Value) -> Attempt<Value> {
        let (die, count) = self.pool(dice)?;
        let die = self.make_die(mirrored(&die.faces), die.touch, None)?;
        Ok(Value::Dice(die, count))
    }

    /// `positions` @ `dice`.
    pub(super) fn at_positions(&mut self, positions: &[i64], dice: &Value) -> Attempt<Value> {
        if dice.is_empty_die() {
            return Ok(dice.clone());
        }
        let pool = self.pool(dice)?;
        let count = pool.1 as usize;
        let present = positions
            .iter()
            .filter(|it| (1..=count as i64).contains(it));
        let ranks = present.map(|position| match self.is_lowest_first {
            true => count - *position as usize,
            false => *position as usize - 1,
        });
        let ranks: Vec<usize> = ranks.collect();
        let (first, last) = (ranks.iter().min(), ranks.iter().max());
        let (Some(&first), Some(&last)) = (first, last) else {
            return self.constant(0);
        };
        self.spend(10 * (positions.len() + last - first))?;
        let mut weights = vec![0; last - first + 1];
        ranks.iter().for_each(|rank| weights[rank - first] += 1);
        self.ranked(&[pool], first, weights)
    }

    /// The sum of the dice of these ranks, where 0 is the highest of all the pools' dice.
    pub(super) fn kept(&mut self, pools: &[Pool], ranks: Range<usize>) -> Attempt<Value> {
        if ranks.is_empty() {
            return self.constant(0);
        }
        self.spend(10 * ranks.len())?;
        self.ranked(pools, ranks.start, vec![1; ranks.len()])
    }

    /// The sum of each die times its weight, after the `skip` highest.
    fn ranked(&mut self, pools: &[Pool], skip: usize, mut weights: Vec<i128>) -> Attempt<Value> {
        let dice: usize = pools.iter().map(|(_, count)| *count as usize).sum();
        let below = dice - skip - weights.len();
        if let [(die, count)] = pools
            && skip + below == 0
            && weights.iter().all(|weight| *weight == 1)
        {
            let total = self.total(&Value::Dice(die.clone(), *count))?;
            return Ok(Value::Dice(total, 1));
        }
        // It is quicker from the end that is nearer the dice that count.
        let rising = below < skip;
        if rising {
            weights.reverse();
        }
        let skip = skip.min(below);
        if let [(die, _)] = pools {
            // At each face, every number of dice seen so far leads to every greater one, with all its totals.
            let faces = die.faces.len().saturating_sub(2) as f64;
            let reach = (skip + weights.len()) as f64;
            let kept = weights.iter().filter(|weight| **weight > 0).count() as f64;
            self.afford(faces * (25.0 * reach * reach + faces * kept * kept * kept / 30.0))?;
        }
        let kinds = pools
            .iter()
            .map(|(die, count)| (&die.faces, *count as usize));
        let kinds: Vec<_> = kinds.collect();
        let faces = weighted_by_rank(&kinds, rising, (skip, &weights), &mut self.meter)?;
        let each = |(die, count): &Pool| die.touch.repeated(f64::from(*count));
        self.die(faces, pools.iter().map(each).fold(Touch::NONE, Touch::or))
    }
}

fn pool_size(count: i64) -> Attempt<u32> {
    match count.unsigned_abs() {
        size if size <= MOST_ITEMS as u64 => Ok(size as u32),
        _ => Err(Failure::TooManyDice),
    }
}

pub(super) fn mirrored(faces: &Pmf) -> Pmf {
    let (values, chances) = faces.pairs().rev().map(|(face, it)| (-face, it)).unzip();
    Pmf { values, chances }
}
