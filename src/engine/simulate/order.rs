//! `order`: positions from the highest value down, with ties at random.
//!
//! Each item becomes a key of its value, a random tie-breaker and its position, and a network sorts the keys in all
//! lanes at once. A lane where that does not settle the order is done again by itself, with a shuffle and a stable
//! sort, and so is every lane of a long list.

use super::columns::{LANE_GROUP, Slot};
use super::dice::one_die;
use super::each_lane::{count_values, each_lane};
use super::kernels::pick;
use super::machine::Machine;
use super::network::Row;
use super::steps::LaneOrder;
use crate::engine::Stop;

const THROW_BITS: u32 = 10;
pub(super) const TIE_SIDES: i32 = 1 << THROW_BITS;

/// In a list up to this long, one throw for each item breaks nearly every tie.
const MOST_FOR_ONE_THROW: usize = 16;

#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx512dq+avx512vbmi2+bmi2+popcnt",
    "x86_64+avx2+bmi2+popcnt"
))]
pub(super) fn order(machine: &mut Machine, order: &LaneOrder, mask: Slot) -> Result<(), Stop> {
    let mut unsettled = machine.columns.get(mask).to_vec();
    let Some(network) = &order.network else {
        return order_each(machine, order, &unsettled);
    };
    let len = order.items.len();
    let (mut least, mut most) = (i32::MAX, i32::MIN);
    for item in &order.items {
        for (value, counts) in machine.columns.get(*item).iter().zip(&unsettled) {
            least = least.min(pick(*counts != 0, *value, i32::MAX));
            most = most.max(pick(*counts != 0, *value, i32::MIN));
        }
    }
    let position_bits = len.next_power_of_two().ilog2();
    let throws = if len <= MOST_FOR_ONE_THROW { 1 } else { 2 };
    let spare_bits = (most.abs_diff(least).leading_zeros()).checked_sub(position_bits + 1);
    let Some(tie_bits) = spare_bits.map(|bits| bits.min(throws as u32 * THROW_BITS)) else {
        return order_each(machine, order, &unsettled);
    };
    let (mut rows, mut ties) = (vec![Row::ZERO; len], vec![0; throws * len * LANE_GROUP]);
    let groups = unsettled.as_chunks_mut::<LANE_GROUP>().0;
    for (first, unsettled) in (0..).step_by(LANE_GROUP).zip(groups) {
        machine.check_cancel()?;
        let Machine { columns, dice, .. } = machine;
        dice.throw_stream(order.ties, &mut ties);
        let ties = ties.as_chunks::<LANE_GROUP>().0;
        for (position, (row, item)) in rows.iter_mut().zip(&order.items).enumerate() {
            let mut key = Row::load(columns, *item, first);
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
        (0..LANE_GROUP).for_each(|lane| unsettled[lane] &= is_tied[lane]);
        for (row, output) in rows.iter().zip(&order.outputs) {
            let mut positions = *row;
            for key in &mut positions.0 {
                *key = (*key & ((1 << position_bits) - 1)).wrapping_add(1);
            }
            positions.store(columns, *output, first);
        }
    }
    order_each(machine, order, &unsettled)
}

fn order_each(machine: &mut Machine, order: &LaneOrder, wanted: &[i32]) -> Result<(), Stop> {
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
