//! AnyDice's function library.
//!
//! Where it has a function run once for each roll of a pool, as `count` does, the parameter here takes the
//! dice whole, and the answer comes from their faces. So `[count 6 in 100d6]` is one sum and not 96 million runs.

use super::calculator::Calculator;
use super::pools::Pool;
use super::touch::{Limit, Touch};
use super::value::{Items, Value};
use crate::anydice::failure::{Attempt, Failure};
use crate::anydice::limits::MOST_VALUES;
use crate::anydice::syntax::{Binary, Comparison, ParameterKind, Unary};
use crate::engine::exact::{FLOOR, Pmf};

pub(in crate::anydice) struct Builtin {
    pub signature: &'static str,
    pub kinds: &'static [ParameterKind],
    /// The arguments are of those kinds, but that a number may stand for a sequence. None is a touched number.
    pub apply: fn(&mut Calculator, &[Value]) -> Attempt<Value>,
}

impl Builtin {
    pub const ALL: &[Self] = {
        use ParameterKind::{Any, Die, Number, Sequence};
        const fn row(
            signature: &'static str,
            kinds: &'static [ParameterKind],
            apply: fn(&mut Calculator, &[Value]) -> Attempt<Value>,
        ) -> Builtin {
            Builtin {
                signature,
                kinds,
                apply,
            }
        }
        &[
            row("absolute ?", &[Number], absolute),
            row("? contains ?", &[Any, Number], contains),
            row("count ? in ?", &[Sequence, Any], count),
            row("explode ?", &[Die], explode),
            row("highest ? of ?", &[Number, Die], highest),
            row("highest ? of ? and ?", &[Number, Die, Die], highest),
            row(
                "highest ? of ? and ? and ?",
                &[Number, Die, Die, Die],
                highest,
            ),
            row("lowest ? of ?", &[Number, Die], lowest),
            row("lowest ? of ? and ?", &[Number, Die, Die], lowest),
            row(
                "lowest ? of ? and ? and ?",
                &[Number, Die, Die, Die],
                lowest,
            ),
            row("middle ? of ?", &[Number, Die], middle),
            row("highest of ? and ?", &[Any, Any], greater),
            row("lowest of ? and ?", &[Any, Any], lesser),
            row("maximum of ?", &[Die], maximum),
            row("reverse ?", &[Any], reverse),
            row("sort ?", &[Any], sort),
        ]
    };

    /// Whether these arguments hold no dice and stand for none, so that `apply` can take them as they are.
    pub fn needs_no_dice(&self, arguments: &[Value]) -> bool {
        self.kinds.iter().zip(arguments).all(|pair| match pair {
            (ParameterKind::Die, _) | (ParameterKind::Number, Value::Sequence(_)) => false,
            (_, value) => matches!(value, Value::Number(_) | Value::Sequence(_)),
        })
    }
}

fn absolute(_: &mut Calculator, arguments: &[Value]) -> Attempt<Value> {
    let size = arguments[0].sum()?.checked_abs();
    size.map(Value::Number).ok_or(Failure::Overflow)
}

fn contains(calculator: &mut Calculator, arguments: &[Value]) -> Attempt<Value> {
    let found = count(calculator, &[arguments[1].clone(), arguments[0].clone()])?;
    calculator.binary(
        Binary::Compare(Comparison::Greater),
        found,
        Value::Number(0),
    )
}

/// A target that is listed twice counts twice.
fn count(calculator: &mut Calculator, arguments: &[Value]) -> Attempt<Value> {
    let (targets, among) = (arguments[0].items(), &arguments[1]);
    let hits = |item: i64| targets.iter().filter(|it| **it == item).count() as i64;
    let Value::Dice(die, dice) = among else {
        calculator.spend(among.items().len() * (2 + targets.len()))?;
        return Ok(Value::Number(
            among.items().iter().map(|it| hits(*it)).sum(),
        ));
    };
    calculator.spend(die.faces.len() * (20 + targets.len()))?;
    let one = die.faces.map(|face| hits(face as i64).into());
    let all = calculator.sum_of(&one, *dice)?;
    calculator.die(all, among.touch())
}

/// A pool explodes as one die, on its greatest total. The last roll stands, whatever it shows.
fn explode(calculator: &mut Calculator, arguments: &[Value]) -> Attempt<Value> {
    let (die, depth) = (calculator.total(&arguments[0])?, calculator.explode_depth);
    let Some((top, again)) = die.faces.pairs().next_back() else {
        return Ok(arguments[0].clone());
    };
    let size = depth.saturating_add(1).saturating_mul(die.faces.len());
    if size > 4 * MOST_VALUES {
        return Err(Failure::TooManyValues);
    }
    calculator.spend(40 * size)?;
    let (mut pairs, mut reached) = (Vec::with_capacity(size), 1.0);
    let mut touch = Touch::surely(Limit::ExplodeDepth);
    for extra in 0..=depth {
        let stands = die.faces.pairs().filter(|it| it.0 != top || extra == depth);
        pairs.extend(stands.map(|(face, it)| (face + top * extra as i128, it * reached)));
        reached = (reached * again).max(FLOOR);
        touch = die.touch.or(touch.scaled(again));
    }
    calculator.die(Pmf::from_pairs(pairs), touch)
}

/// `skipped` gives how many of the highest dice are passed over, out of those that are not kept.
fn keep(
    calculator: &mut Calculator,
    arguments: &[Value],
    skipped: fn(usize) -> usize,
) -> Attempt<Value> {
    let (mut pools, mut lost): (Vec<Pool>, _) = (Vec::new(), Touch::NONE);
    for dice in &arguments[1..] {
        match dice.is_empty_die() {
            true => lost = lost.or(dice.touch()),
            false => pools.push(calculator.pool(dice)?),
        }
    }
    let dice: usize = pools.iter().map(|(_, count)| *count as usize).sum();
    let kept = arguments[0].sum()?.clamp(0, dice as i64) as usize;
    let first = skipped(dice - kept);
    let total = calculator.kept(&pools, first..first + kept)?;
    calculator.touched(total, lost)
}

fn highest(calculator: &mut Calculator, arguments: &[Value]) -> Attempt<Value> {
    keep(calculator, arguments, |_| 0)
}

fn lowest(calculator: &mut Calculator, arguments: &[Value]) -> Attempt<Value> {
    keep(calculator, arguments, |others| others)
}

fn middle(calculator: &mut Calculator, arguments: &[Value]) -> Attempt<Value> {
    keep(calculator, arguments, |others| others / 2)
}

fn greater(calculator: &mut Calculator, arguments: &[Value]) -> Attempt<Value> {
    let (a, b) = (&arguments[0], &arguments[1]);
    if let (Value::Number(a), Value::Number(b)) = (a, b) {
        return Ok(Value::Number(*a.max(b)));
    }
    let (a, b) = (calculator.total(a)?, calculator.total(b)?);
    calculator.greater(&a, &b)
}

fn lesser(calculator: &mut Calculator, arguments: &[Value]) -> Attempt<Value> {
    let (a, b) = (&arguments[0], &arguments[1]);
    if let (Value::Number(a), Value::Number(b)) = (a, b) {
        return Ok(Value::Number(*a.min(b)));
    }
    let mut opposite = |value: &Value| {
        let die = calculator.total(value)?;
        calculator.unary(Unary::Minus, Value::Dice(die, 1))
    };
    let opposites = [opposite(a)?, opposite(b)?];
    let most = greater(calculator, &opposites)?;
    calculator.negated(&most)
}

fn maximum(calculator: &mut Calculator, arguments: &[Value]) -> Attempt<Value> {
    let (die, count) = calculator.pool(&arguments[0])?;
    calculator.untraced = calculator.untraced.or(die.touch);
    let most = die.greatest().checked_mul(count.into());
    most.map(Value::Number).ok_or(Failure::Overflow)
}

fn reverse(calculator: &mut Calculator, arguments: &[Value]) -> Attempt<Value> {
    reorder(calculator, &arguments[0], <[i64]>::reverse)
}

fn sort(calculator: &mut Calculator, arguments: &[Value]) -> Attempt<Value> {
    let length = arguments[0].items().len();
    calculator.spend(2 * length * (length + 1).ilog2() as usize)?;
    let order: fn(&mut [i64]) = match calculator.is_lowest_first {
        true => <[i64]>::sort_unstable,
        false => |items| items.sort_unstable_by(|a, b| b.cmp(a)),
    };
    reorder(calculator, &arguments[0], order)
}

/// Each roll of a pool would be put in order and then summed, so a pool gives its total.
fn reorder(calculator: &mut Calculator, value: &Value, order: fn(&mut [i64])) -> Attempt<Value> {
    if value.is_dice() {
        return Ok(Value::Dice(calculator.total(value)?, 1));
    }
    let mut items = Items::from_slice(value.items());
    order(&mut items);
    calculator.sequence(items)
}
