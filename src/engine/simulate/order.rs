//! `order`: positions from the highest value down, with ties at random.
//!
//! Each item becomes a key of its value, a random tie-breaker and its position, and a network sorts the keys in all
//! lanes at once. A lane where that does not settle the order is done again by itself, with a shuffle and a stable
//! sort, and so is every lane of a long list.

use fearless_simd::prelude::*;

use super::columns::Slot;
use super::dice::one_die;
use super::each_lane::each_lane;
use super::lane::{LANE_GROUP, Lane, read_lanes};
use super::machine::Machine;
use super::network::{Network, Row};
use super::steps::LaneOrder;
use crate::engine::Stop;
use crate::engine::vectors::vectorised;

const THROW_BITS: u32 = 10;
pub(super) const TIE_SIDES: i32 = 1 << THROW_BITS;

/// In a list up to this long, one throw for each item breaks nearly every tie.
const MOST_FOR_ONE_THROW: usize = 16;

pub(super) fn order<L: Lane>(
    machine: &mut Machine<L>,
    order: &LaneOrder,
    mask: Slot,
) -> Result<(), Stop> {
    let mut unsettled = machine.columns.get(mask).to_vec();
    if let Some(network) = &order.network {
        vectorised!(machine.columns.level, simd => by_network(simd, machine, order, network, &mut unsettled))?;
    }
    order_each(machine, order, &unsettled)
}

/// Clears the lanes of `unsettled` that it settles.
#[inline(always)]
fn by_network<S: Simd, L: Lane>(
    simd: S,
    machine: &mut Machine<L>,
    order: &LaneOrder,
    network: &Network,
    unsettled: &mut [L],
) -> Result<(), Stop> {
    let len = order.items.len();
    let (mut least, mut most) = ((!L::LEAST).splat(simd), L::LEAST.splat(simd));
    for item in &order.items {
        let values = machine.columns.get(*item);
        read_lanes!(simd, values, unsettled => {
            let is_idle = unsettled.simd_eq(L::ZERO);
            (least, most) = (is_idle.select(least, least.min(values)), is_idle.select(most, most.max(values)))
        });
    }
    let (least, most) = (least.reduce_min().get(), most.reduce_max().get());
    if least > most {
        return Ok(());
    }
    let position_bits = len.next_power_of_two().ilog2();
    let throws = if len <= MOST_FOR_ONE_THROW { 1 } else { 2 };
    let spare_bits = (most.abs_diff(least).leading_zeros()).checked_sub(position_bits + 1);
    let Some(tie_bits) = spare_bits.map(|bits| bits.min(throws as u32 * THROW_BITS)) else {
        return Ok(());
    };
    let (mut rows, mut ties) = (
        vec![Row::splat(0); len],
        vec![0_i32; throws * len * LANE_GROUP],
    );
    let groups = unsettled.as_chunks_mut::<LANE_GROUP>().0;
    for (first, unsettled) in (0..).step_by(LANE_GROUP).zip(groups) {
        machine.check_cancel()?;
        let Machine { columns, dice, .. } = machine;
        dice.throw_stream(order.ties, &mut ties);
        let ties = ties.as_chunks::<LANE_GROUP>().0;
        for (position, (row, item)) in rows.iter_mut().zip(&order.items).enumerate() {
            let mut key = Row::<i32>::load(columns, *item, first);
            let (low, high) = (&ties[position], &ties[(throws - 1) * len + position]);
            for lane in 0..LANE_GROUP {
                let tie = high[lane].wrapping_sub(1) << THROW_BITS | low[lane].wrapping_sub(1);
                let ranked =
                    most.wrapping_sub(key.0[lane]) << tie_bits | tie & ((1 << tie_bits) - 1);
                key.0[lane] = ranked << position_bits | position as i32;
            }
            *row = key;
        }
        network.run(&mut rows);
        let mut is_tied = [0; LANE_GROUP];
        for pair in rows.windows(2) {
            for (lane, is_tied) in is_tied.iter_mut().enumerate() {
                *is_tied |= i32::from((pair[0].0[lane] ^ pair[1].0[lane]) >> position_bits == 0);
            }
        }
        (0..LANE_GROUP).for_each(|lane| unsettled[lane] &= L::wrap(is_tied[lane]));
        for (row, output) in rows.iter().zip(&order.outputs) {
            let mut positions = *row;
            for key in &mut positions.0 {
                *key = (*key & ((1 << position_bits) - 1)).wrapping_add(1);
            }
            positions.store(columns, *output, first);
        }
    }
    Ok(())
}

fn order_each<L: Lane>(
    machine: &mut Machine<L>,
    order: &LaneOrder,
    wanted: &[L],
) -> Result<(), Stop> {
    let (mut shuffled, mut starts) = (Vec::new(), Vec::new());
    let slots = (&order.items[..], &order.outputs[..]);
    each_lane(machine, slots, wanted, |items, outputs, generator| {
        shuffled.clear();
        for position in 1..=items.len() as i32 {
            shuffled.push(position);
            let other = one_die(position, generator);
            shuffled.swap(position as usize - 1, other as usize - 1);
        }
        let value = |position: i32| items[position as usize - 1];
        let Some(least) = count_values(items, &mut starts) else {
            shuffled.sort_by_key(|position| std::cmp::Reverse(value(*position)));
            return outputs.copy_from_slice(&shuffled);
        };
        for position in &shuffled {
            let place = &mut starts[value(*position).abs_diff(least) as usize];
            *place += 1;
            outputs[items.len() - *place as usize] = *position;
        }
    })
}

/// Where each value first comes in the sorted list, by its distance from the least, which is also given.
/// `None` if the values lie too far apart for counting them to be quick.
fn count_values(values: &[i32], starts: &mut Vec<u32>) -> Option<i32> {
    let least = values.iter().copied().min()?;
    let span = values.iter().copied().max()?.abs_diff(least) as usize;
    if span > 4 * values.len() {
        return None;
    }
    starts.clear();
    starts.resize(span + 2, 0);
    (values.iter()).for_each(|value| starts[value.abs_diff(least) as usize + 1] += 1);
    (1..starts.len()).for_each(|value| starts[value] += starts[value - 1]);
    Some(least)
}
