//! Rolls of several dice, a column of dice at a time.
//!
//! Every lane gets a first die, then a second, up to the largest count in the batch, and ignores
//! those past its own. A die that explodes adds one to its lane's count. To keep the best few, each
//! new column is sorted into those held, by a `max` and a `min` with each. The few lanes that reroll,
//! or that have dice left when most have none, go on from a list, which thins until it is empty.

use fearless_simd::prelude::*;

use super::columns::{Column, padded};
use super::kernels::truth;
use super::lane::{Constant, Lane, Mask, SMALL, read_lanes, set_lanes};
use super::lane_list::LaneList;
use super::machine::{Machine, OUTGROWN};
use super::pool::{DicePool, NO_FACE, Ranking, Score};
use crate::engine::Stop;
use crate::engine::vectors::vectorised;
use crate::program::Range;

/// A die from a list costs about as much as this many in a column.
const LISTED_COST: usize = 8;

/// A pool's dice so far, in each lane.
struct Thrown<L> {
    /// How many it has before any explodes, and how many now.
    first: Column<L>,
    counts: Column<L>,
    /// The latest column.
    faces: Column<L>,
    total: Column<L>,
    /// The best, each times `Ranking::sign`.
    ranked: Vec<Column<L>>,
}

pub(super) fn throw_pool<L: Lane>(machine: &mut Machine<L>, pool: &DicePool) -> Result<(), Stop> {
    let work_before = machine.most_work;
    let [first, counts, faces, total] = [(); 4].map(|()| machine.columns.spare());
    let mut dice = Thrown {
        first,
        counts,
        faces,
        total,
        ranked: Vec::new(),
    };
    vectorised!(machine.columns.level, simd => {
        throw_columns(simd, machine, pool, &mut dice)?;
        read_out(simd, machine, pool, &mut dice);
        Ok(())
    })?;
    let columns = [dice.total, dice.faces, dice.counts, dice.first];
    (columns.into_iter()).for_each(|column| machine.columns.release(column));
    // No lane has thrown more dice than the work that was counted.
    let most = (machine.most_work - work_before) * u64::from(pool.largest_face);
    if L::IS_NARROW && most > SMALL.high as u64 {
        return Err(OUTGROWN);
    }
    Ok(())
}

#[inline(always)]
fn shows<S: Simd, L: Lane>(window: Range, faces: L::Vector<S>) -> Mask<S, L> {
    let [low, high] = [window.low, window.high].map(|it| L::of(Constant::saturating(it)));
    faces.simd_ge(low) & faces.simd_le(high)
}

#[inline(always)]
fn throw_columns<S: Simd, L: Lane>(
    simd: S,
    machine: &mut Machine<L>,
    pool: &DicePool,
    dice: &mut Thrown<L>,
) -> Result<(), Stop> {
    let (width, zero) = (machine.columns.width(), L::ZERO.splat(simd));
    let (first, counts) = (&mut dice.first[..width], &mut dice.counts[..width]);
    let (count, mask) = (
        machine.columns.get(pool.count),
        machine.columns.get(pool.mask),
    );
    let mut most = zero;
    // A lane outside the mask holds rubbish for its count, and must roll no dice.
    set_lanes!(simd, first, count, mask => {
        most = most.max(count * mask);
        count * mask
    });
    let (first, most) = (&*first, most.reduce_max().get());
    counts.copy_from_slice(first);
    dice.total[..width].fill(L::ZERO);
    machine.charge(most as u64, pool.site, |lane, _| first[lane].get())?;
    for thrown in 0.. {
        machine.check_cancel()?;
        let place = L::wrap(thrown);
        if thrown >= most {
            if pool.explodes == NO_FACE {
                break;
            }
            if thrown == most {
                let added = |lane: usize| counts[lane].get().min(most) - first[lane].get();
                machine.charge(0, pool.site, |lane, _| added(lane))?;
            }
            let mut going = zero;
            read_lanes!(simd, counts => going += truth::<S, L>(simd, counts.simd_gt(place)));
            if going.reduce_sum().index() * LISTED_COST < width {
                set_lanes!(simd, counts => (counts - place).max(zero));
                return throw_rest(simd, machine, pool, counts, &mut dice.total);
            }
            if L::IS_NARROW && thrown >= SMALL.high {
                return Err(OUTGROWN);
            }
            machine.charge(1, pool.site, |lane, _| (counts[lane] > place).into())?;
        }
        let faces = &mut dice.faces[..width];
        (machine.dice).throw(pool.die, faces, &machine.columns, counts);
        relabel(faces, pool, machine);
        if [pool.reroll_once, pool.reroll, pool.compounds] != [NO_FACE; 3] {
            settle(simd, machine, pool, faces, [first, counts], place)?;
        }
        let Some(ranking) = pool.ranking else {
            let least = pool.least_hit().map(|slot| machine.columns.get(slot));
            score(
                simd,
                pool,
                &mut dice.total[..width],
                [faces, counts],
                least,
                place,
            );
            if pool.explodes != NO_FACE {
                set_lanes!(simd, counts, faces => {
                    counts + truth::<S, L>(simd, shows::<S, L>(pool.explodes, faces) & counts.simd_gt(place))
                });
            }
            continue;
        };
        // A die that a lane does not roll sorts below any that it does.
        let (sign, absent) = (L::wrap(ranking.sign()), L::LEAST.splat(simd));
        set_lanes!(simd, faces, counts => counts.simd_gt(place).select(faces * sign, absent));
        for better in &mut dice.ranked {
            for (high, low) in L::groups_mut(better).iter_mut().zip(L::groups_mut(faces)) {
                let (a, b) = (L::load(simd, high), L::load(simd, low));
                a.max(b).store_slice(high.as_mut());
                a.min(b).store_slice(low.as_mut());
            }
        }
        if dice.ranked.len() < ranking.held {
            let spare = machine.columns.spare();
            dice.ranked.push(std::mem::replace(&mut dice.faces, spare));
        }
    }
    Ok(())
}

/// Scores the dice that were held, and sets the outputs.
#[inline(always)]
fn read_out<S: Simd, L: Lane>(
    simd: S,
    machine: &mut Machine<L>,
    pool: &DicePool,
    dice: &mut Thrown<L>,
) {
    let (columns, zero) = (&mut machine.columns, L::ZERO.splat(simd));
    let (total, counts) = (&mut dice.total[..columns.width()], &dice.counts[..]);
    let (sign, skipped) = (pool.ranking).map_or((1, 0), |it: Ranking| (it.sign(), it.skipped));
    let mut outputs = pool.outputs.iter();
    for (index, mut column) in dice.ranked.drain(..).enumerate() {
        let (faces, place) = (&mut column[..total.len()], L::wrap(index as i32));
        set_lanes!(simd, faces, counts => counts.simd_gt(place).select(faces * L::wrap(sign), zero));
        if index >= skipped {
            if pool.score != Score::Dice {
                let least = pool.least_hit().map(|slot| columns.get(slot));
                score(simd, pool, total, [faces, counts], least, place);
            } else if let Some(output) = outputs.next() {
                std::mem::swap(&mut columns.slots[*output], &mut column);
            }
        }
        columns.release(column);
    }
    // What is left is the one score, or places past the end of a list, for which the total is 0.
    for output in outputs {
        columns.slots[*output][..total.len()].copy_from_slice(total);
    }
}

/// Adds a column of dice to the total, in the lanes that have more than `place` dice.
#[inline(always)]
fn score<S: Simd, L: Lane>(
    simd: S,
    pool: &DicePool,
    total: &mut [L],
    [faces, counts]: [&[L]; 2],
    least: Option<&[L]>,
    place: L,
) {
    let (Score::Count { most, miss, .. }, Some(least)) = (pool.score, least) else {
        let zero = L::ZERO.splat(simd);
        return set_lanes!(simd, total, faces, counts => total + counts.simd_gt(place).select(faces, zero));
    };
    let most = L::of(Constant::saturating(most));
    macro_rules! count {
        ($is_capped:expr, $has_misses:expr) => {
            set_lanes!(simd, total, faces, counts, least => {
                let is_rolled = counts.simd_gt(place);
                let mut hits = is_rolled & faces.simd_ge(least);
                if $is_capped {
                    hits &= faces.simd_le(most);
                }
                let total = hits.select(total + L::ONE, total);
                match $has_misses {
                    true => (is_rolled & shows::<S, L>(miss, faces)).select(total - L::ONE, total),
                    false => total,
                }
            })
        };
    }
    match (most == !L::LEAST, miss == NO_FACE) {
        (true, true) => count!(false, false),
        (true, false) => count!(false, true),
        (false, _) => count!(true, true),
    }
}

/// Turns the numbers of a die's faces into what is written on them.
fn relabel<L: Lane>(faces: &mut [L], pool: &DicePool, machine: &mut Machine<L>) {
    if let Some(listed) = &pool.listed {
        let mut numbers = machine.columns.spare();
        numbers[..faces.len()].copy_from_slice(faces);
        vectorised!(machine.columns.level, simd => listed.read(simd, faces, &numbers));
        machine.columns.release(numbers);
    }
}

/// Throws one more die for each listed lane, into the start of `fresh`.
fn throw_again<L: Lane>(
    machine: &mut Machine<L>,
    pool: &DicePool,
    lanes: &LaneList,
    fresh: &mut [L],
) -> Result<(), Stop> {
    machine.check_cancel()?;
    (machine.dice).throw_some(pool.die, lanes, fresh, &machine.columns);
    relabel(&mut fresh[..padded(lanes.len())], pool, machine);
    machine.charge_listed(lanes, pool.site, 1, |_| 1)
}

/// Takes a column of first throws through its rerolls and its compounding.
#[inline(always)]
fn settle<S: Simd, L: Lane>(
    simd: S,
    machine: &mut Machine<L>,
    pool: &DicePool,
    faces: &mut [L],
    [first, counts]: [&[L]; 2],
    place: L,
) -> Result<(), Stop> {
    let (mut column, mut lanes) = (machine.columns.spare(), machine.columns.spare_list());
    let (again, zero) = (&mut column[..faces.len()], L::ZERO.splat(simd));
    set_lanes!(simd, again, faces, first, counts => {
        let rerolls = shows::<S, L>(pool.reroll_once, faces) & first.simd_gt(place);
        truth::<S, L>(simd, rerolls | shows::<S, L>(pool.reroll, faces) & counts.simd_gt(place))
    });
    // A rerolled face counts for nothing, so its new throw can be added like a compounding one.
    if pool.compounds == NO_FACE {
        lanes.fill(again);
    } else {
        let mut column = machine.columns.spare();
        let goes_on = &mut column[..faces.len()];
        set_lanes!(simd, goes_on, again, faces, counts => {
            again | truth::<S, L>(simd, shows::<S, L>(pool.compounds, faces) & counts.simd_gt(place))
        });
        lanes.fill(goes_on);
        machine.columns.release(column);
    }
    set_lanes!(simd, faces, again => again.simd_eq(zero).select(faces, zero));
    while lanes.len() > 0 {
        throw_again(machine, pool, &lanes, again)?;
        lanes.retain(|lane, position| {
            let face = again[position].get();
            let is_rerolled = pool.reroll.contains(face);
            faces[lane] = L::wrap((faces[lane].get()).wrapping_add(face * i32::from(!is_rerolled)));
            is_rerolled | pool.compounds.contains(face)
        });
    }
    machine.columns.release(column);
    machine.columns.release_list(lanes);
    Ok(())
}

/// Throws the dice that a few lanes have `left`, and those that they add in turn.
#[inline(always)]
fn throw_rest<S: Simd, L: Lane>(
    simd: S,
    machine: &mut Machine<L>,
    pool: &DicePool,
    left: &mut [L],
    total: &mut [L],
) -> Result<(), Stop> {
    let mut spares = [(); 4].map(|()| machine.columns.spare());
    let [faces, scored, least, counts] = spares.each_mut().map(|it| &mut it[..]);
    let mut lanes = machine.columns.spare_list();
    lanes.fill(left);
    while lanes.len() > 0 {
        throw_again(machine, pool, &lanes, faces)?;
        let width = padded(lanes.len());
        let (scored, counts) = (&mut scored[..width], &mut counts[..width]);
        set_lanes!(simd, counts, faces => truth::<S, L>(simd, !shows::<S, L>(pool.reroll, faces)));
        if let Some(slot) = pool.least_hit() {
            lanes.gather(&machine.columns.slots[slot], least);
        }
        scored.fill(L::ZERO);
        score(simd, pool, scored, [faces, counts], Some(least), L::ZERO);
        // From here, whether the lane has one die fewer to throw.
        set_lanes!(simd, counts, faces => counts & truth::<S, L>(simd, !shows::<S, L>(pool.explodes, faces)));
        lanes.retain(|lane, position| {
            total[lane] = L::wrap(total[lane].get().wrapping_add(scored[position].get()));
            left[lane] -= counts[position];
            left[lane] > L::ZERO
        });
    }
    (spares.into_iter()).for_each(|column| machine.columns.release(column));
    machine.columns.release_list(lanes);
    Ok(())
}
