//! The outcomes of one `Roll`, found without going through its dice one combination at a time.
//!
//! First one `die` is solved, with its rerolls and explosions. If every die counts, the roll is that
//! distribution added to itself, by doubling: 100 dice are 1, 2, 3, 6, 12, 25, 50, 100, which is eight sums
//! (`pmf`). If some are dropped, or the dice are wanted as a list, their order matters, and `ranked` goes
//! through the faces. Either way the cost follows the number of totals, and not the 6^100 ways to roll them.
//!
//! A roll can be solved before the checks that guard it, so senseless operands give some answer, and no panic.

mod die;
mod pmf;
mod ranked;
pub(super) mod share;

use super::meter::Meter;
use super::states::States;
use crate::engine::Stop;
use crate::program::{Fault, Operand, Reading, Roll};
use die::{Die, faces};
pub(super) use pmf::Cut;
pub(crate) use pmf::{Ends, Pmf, Term};
use ranked::Ranked;
pub(crate) use ranked::weighted_by_rank;

/// Adds the outcomes for the outputs at `places`, and gives what was cut from them.
pub(super) fn solve(
    roll: &Roll,
    read: impl Fn(Operand) -> i32,
    places: &[usize],
    outcomes: &mut States,
    meter: &mut Meter,
) -> Result<Cut, Stop> {
    let count = read(roll.count).max(0) as u32;
    let die = if count == 0 {
        None
    } else {
        Die::new(roll, &read, meter)?
    };
    let Some(die) = die else {
        outcomes.push(std::iter::repeat(0), 1.0);
        return Ok(Cut::NOTHING);
    };
    // Dice are cheap to follow, and one trial may roll a great many.
    let tail = meter.tail / 100.0 / f64::from(count);
    let (die, compounding) = if roll.explode.is_some_and(|it| it.compounds) {
        die.compounded(tail, meter)?
    } else {
        (die, Cut::NOTHING)
    };
    let overflow = Stop::Fault(Fault::Failed {
        site: roll.site,
        shown: 0,
    });
    let faces_shown = die.faces();
    if faces_shown.iter().any(|face| i32::try_from(*face).is_err()) {
        return Err(overflow);
    }
    let ranked = Ranked {
        die: &die,
        count,
        keeps: &roll.keeps,
        tail,
    };
    let any_die = Cut::open(compounding.chance * f64::from(count));
    let (hit, miss) = match roll.reading {
        Reading::Dice => {
            return Ok(list(&ranked, faces_shown, places, outcomes, meter)?.and(any_die));
        }
        Reading::Count { hit, miss } => (Some(faces(Some(hit), &read)), faces(miss, &read)),
        Reading::Total => (None, faces(None, &read)),
    };
    let score = |face: i128| match &hit {
        Some(hit) => i128::from(hit.contains(&face)) - i128::from(miss.contains(&face)),
        None => face,
    };
    let (total, cut) = if roll.keeps.is_empty() {
        let (one, chain) = die.chain(score, tail, meter)?;
        let each_die = match hit {
            Some(_) => chain.and(Cut::open(compounding.chance)),
            None => chain.and(compounding),
        };
        let dice = each_die.in_sum(count, one.values[0]);
        let (total, cut) = one.times(count, die.endless(score), meter)?;
        (total, cut.and(dice))
    } else {
        let (total, cut) = ranked.total(score, meter)?;
        (total, cut.and(any_die))
    };
    meter.spend(6 * total.len())?;
    for (value, chance) in total.pairs() {
        outcomes.push([i32::try_from(value).map_err(|_| overflow)?], chance);
    }
    Ok(cut)
}

/// A list of dice is solved as a total, with a digit for each place that is wanted. Digit 0 is the padding.
fn list(
    ranked: &Ranked,
    mut faces: Vec<i128>,
    places: &[usize],
    outcomes: &mut States,
    meter: &mut Meter,
) -> Result<Cut, Stop> {
    faces.retain(|face| *face != 0);
    let base = faces.len() as i128 + 1;
    let mut units = vec![0; places.last().map_or(0, |last| last + 1)];
    let mut unit: i128 = 1;
    for place in places.iter().rev() {
        units[*place] = unit;
        unit = unit.checked_mul(base).ok_or(Stop::TooLarge)?;
    }
    let digit = |face: i128| {
        faces
            .binary_search(&face)
            .map_or(0, |index| index as i128 + 1)
    };
    let (lists, cut) = ranked.list(&units, digit, meter)?;
    meter.spend(lists.len() * places.len() * 15)?;
    meter.fit(lists.len(), places.len())?;
    for (row, (mut list, chance)) in lists.pairs().enumerate() {
        meter.check_cancel_at(row)?;
        let dice = places.iter().map(|place| {
            let digit = list / units[*place];
            list -= digit * units[*place];
            (digit as usize)
                .checked_sub(1)
                .map_or(0, |index| faces[index] as i32)
        });
        outcomes.push(dice, chance);
    }
    Ok(cut)
}
