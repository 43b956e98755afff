//! Rolls of several dice, a column of dice at a time.
//!
//! Every lane gets a first die, then a second, up to the largest count in the batch, and ignores
//! those past its own. To keep the best few, each new column is sorted into those held, by a `max`
//! and a `min` with each. The few lanes that reroll or explode go on from a list, which thins
//! until it is empty.

use super::columns::{Column, Lanes, padded};
use super::kernels::{fold2, map, map2, pick, sort_pair, update};
use super::machine::Machine;
use super::pool::{ABSENT, DicePool, NO_FACE, Ranking, Score, shows};
use crate::engine::Stop;
use crate::program::Range;

#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx512dq+avx512vbmi2+bmi2+popcnt",
    "x86_64+avx2+bmi2+popcnt"
))]
pub(super) fn throw_pool(machine: &mut Machine, pool: &DicePool) -> Result<(), Stop> {
    let width = machine.columns.width();
    let [mut counts, mut faces, mut total, mut added] = [(); 4].map(|()| machine.columns.spare());
    // A lane outside the mask holds rubbish for its count, and must roll no dice.
    map2(
        &mut counts[..width],
        machine.columns.get(pool.count),
        machine.columns.get(pool.mask),
        |count, rolls| count.wrapping_mul(rolls),
    );
    let most = fold2(&counts[..width], &counts, 0, |most, count, _| {
        most.max(count)
    });
    machine.charge(most as u64, pool.site, |work, _| {
        update(work, &counts, &counts, |work, count, _| {
            work.wrapping_add(count)
        })
    })?;
    total[..width].fill(0);
    added[..width].fill(0);
    let mut ranked: Vec<Column> = Vec::new();
    for thrown in 0..most {
        machine.check_cancel()?;
        machine
            .dice
            .throw(pool.die, &mut faces[..width], &machine.columns, &counts);
        if let Some(listed) = &pool.listed {
            relabel(&mut faces[..width], listed);
        }
        if [pool.reroll_once, pool.reroll, pool.compounds] != [NO_FACE; 3] {
            settle(machine, pool, &mut faces, &counts, thrown)?;
        }
        let Some(ranking) = pool.ranking else {
            score(pool, &mut total[..width], &faces, &counts, thrown, machine);
            if pool.explodes != NO_FACE {
                let explodes = pool.explodes;
                update(
                    &mut added[..width],
                    &faces,
                    &counts,
                    |added, face, count| {
                        added.wrapping_add(i32::from(shows(explodes, face) & (thrown < count)))
                    },
                );
            }
            continue;
        };
        let sign = ranking.sign();
        update(&mut faces[..width], &counts, &counts, |face, count, _| {
            pick(thrown < count, face.wrapping_mul(sign), ABSENT)
        });
        for better in &mut ranked {
            sort_pair(&mut better[..width], &mut faces);
        }
        if ranked.len() < ranking.held {
            ranked.push(std::mem::replace(&mut faces, machine.columns.spare()));
        }
    }
    if pool.explodes != NO_FACE {
        throw_added(machine, pool, &mut added, &mut total)?;
    }
    let ranking = pool.ranking.unwrap_or(Ranking {
        held: 0,
        skipped: 0,
        lowest: false,
    });
    let sign = ranking.sign();
    let mut outputs = pool.outputs.iter();
    for (place, mut dice) in (0..).zip(ranked) {
        update(&mut dice[..width], &counts, &counts, |face, count, _| {
            pick(place < count, face.wrapping_mul(sign), 0)
        });
        if place as usize >= ranking.skipped {
            if pool.score != Score::Dice {
                score(pool, &mut total[..width], &dice, &counts, place, machine);
            } else if let Some(output) = outputs.next() {
                std::mem::swap(&mut machine.columns.slots[*output], &mut dice);
            }
        }
        machine.columns.release(dice);
    }
    // What is left is the one score, or places past the end of a list, for which the total is 0.
    for output in outputs {
        machine.columns.slots[*output][..width].copy_from_slice(&total[..width]);
    }
    [added, total, faces, counts]
        .into_iter()
        .for_each(|column| machine.columns.release(column));
    Ok(())
}

/// Adds a column of dice to the total, in the lanes that have more than `place` dice.
#[inline(always)]
fn score(
    pool: &DicePool,
    total: &mut [i32],
    faces: &[i32],
    counts: &[i32],
    place: i32,
    machine: &Machine,
) {
    let Score::Count { least, most, miss } = pool.score else {
        return update(total, faces, counts, |total, face, count| {
            total.wrapping_add(pick(place < count, face, 0))
        });
    };
    let width = total.len();
    let (faces, counts, least) = (
        &faces[..width],
        &counts[..width],
        &machine.columns.get(least)[..width],
    );
    for lane in 0..width {
        let hit = shows(
            Range {
                low: least[lane],
                high: most,
            },
            faces[lane],
        );
        let scored = i32::from(hit) - i32::from(shows(miss, faces[lane]));
        total[lane] = total[lane].wrapping_add(pick(place < counts[lane], scored, 0));
    }
}

#[inline(always)]
fn relabel(faces: &mut [i32], listed: &[i32]) {
    faces
        .iter_mut()
        .for_each(|face| *face = listed[(face.wrapping_sub(1) as usize).min(listed.len() - 1)]);
}

/// Throws one more die for each listed lane, into the start of `fresh`.
#[inline(always)]
fn throw_again(
    machine: &mut Machine,
    pool: &DicePool,
    lanes: &Lanes,
    fresh: &mut [i32],
) -> Result<(), Stop> {
    machine.check_cancel()?;
    machine
        .dice
        .throw_some(pool.die, lanes, fresh, &machine.columns);
    if let Some(listed) = &pool.listed {
        relabel(&mut fresh[..lanes.len()], listed);
    }
    machine.charge(1, pool.site, |work, _| {
        lanes.iter().for_each(|lane| work[lane] += 1)
    })
}

/// Takes a column of first throws through its rerolls and its compounding.
#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx512dq+avx512vbmi2+bmi2+popcnt",
    "x86_64+avx2+bmi2+popcnt"
))]
fn settle(
    machine: &mut Machine,
    pool: &DicePool,
    faces: &mut [i32],
    counts: &[i32],
    place: i32,
) -> Result<(), Stop> {
    let (width, once, reroll, compounds) = (
        machine.columns.width(),
        pool.reroll_once,
        pool.reroll,
        pool.compounds,
    );
    let (mut fresh, mut lanes) = (machine.columns.spare(), machine.columns.spare_list());
    let goes_on = |face: i32| shows(once, face) | shows(reroll, face) | shows(compounds, face);
    map2(&mut fresh[..width], faces, counts, |face, count| {
        i32::from(goes_on(face) & (place < count))
    });
    lanes.fill(&fresh[..width]);
    // A rerolled face counts for nothing, so its new throw can be added like a compounding one.
    lanes.iter().for_each(|lane| {
        faces[lane] = pick(
            shows(once, faces[lane]) | shows(reroll, faces[lane]),
            0,
            faces[lane],
        )
    });
    while lanes.len() > 0 {
        throw_again(machine, pool, &lanes, &mut fresh)?;
        lanes.retain(|lane, position| {
            let face = fresh[position];
            faces[lane] = faces[lane].wrapping_add(pick(shows(reroll, face), 0, face));
            shows(reroll, face) | shows(compounds, face)
        });
    }
    machine.columns.release(fresh);
    machine.columns.release_list(lanes);
    Ok(())
}

/// Throws the dice that explosions added, and those that they add in turn.
#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx512dq+avx512vbmi2+bmi2+popcnt",
    "x86_64+avx2+bmi2+popcnt"
))]
fn throw_added(
    machine: &mut Machine,
    pool: &DicePool,
    added: &mut [i32],
    total: &mut [i32],
) -> Result<(), Stop> {
    let [mut fresh, mut scored, mut least] = [(); 3].map(|()| machine.columns.spare());
    let (mut lanes, reroll, explodes) = (machine.columns.spare_list(), pool.reroll, pool.explodes);
    lanes.fill(&added[..machine.columns.width()]);
    while lanes.len() > 0 {
        throw_again(machine, pool, &lanes, &mut fresh)?;
        let width = padded(lanes.len());
        if let Score::Count {
            least: own,
            most,
            miss,
        } = pool.score
        {
            lanes.gather(&machine.columns.slots[own], &mut least);
            map2(&mut scored[..width], &fresh, &least, |face, low| {
                pick(
                    shows(reroll, face),
                    0,
                    i32::from(shows(Range { low, high: most }, face))
                        - i32::from(shows(miss, face)),
                )
            });
        } else {
            map(&mut scored[..width], &fresh, |face| {
                pick(shows(reroll, face), 0, face)
            });
        }
        map(&mut least[..width], &fresh, |face| {
            i32::from(!(shows(reroll, face) | shows(explodes, face)))
        });
        let (scored, is_done) = (&scored[..], &least[..]);
        lanes.retain(|lane, position| {
            total[lane] = total[lane].wrapping_add(scored[position]);
            added[lane] -= is_done[position];
            added[lane] > 0
        });
    }
    [fresh, scored, least]
        .into_iter()
        .for_each(|column| machine.columns.release(column));
    machine.columns.release_list(lanes);
    Ok(())
}
