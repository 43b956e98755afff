//! `sort`: by a network in all lanes at once, or for a long list by counting each lane's values.

use super::columns::{LANE_GROUP, Slot};
use super::each_lane::{count_values, each_lane};
use super::machine::Machine;
use super::network::{Network, Row};
use super::steps::LaneSort;
use crate::engine::Stop;

#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx512dq+avx512vbmi2+bmi2+popcnt",
    "x86_64+avx2+bmi2+popcnt"
))]
pub(super) fn sort(machine: &mut Machine, sort: &LaneSort, mask: Slot) -> Result<(), Stop> {
    let Some(network): Option<&Network> = sort.network.as_ref() else {
        return sort_each(machine, sort, mask);
    };
    let mut rows = vec![Row::ZERO; sort.items.len()];
    for first in (0..machine.columns.width()).step_by(LANE_GROUP) {
        machine.check_cancel()?;
        for (row, item) in rows.iter_mut().zip(&sort.items) {
            *row = Row::load(&machine.columns, *item, first);
        }
        network.run(&mut rows);
        for (place, output) in sort.places.iter().zip(&sort.outputs) {
            rows[*place].store(&mut machine.columns, *output, first);
        }
    }
    Ok(())
}

fn sort_each(machine: &mut Machine, sort: &LaneSort, mask: Slot) -> Result<(), Stop> {
    let (wanted, mut starts) = (machine.columns.get(mask).to_vec(), Vec::new());
    let slots = (&sort.items[..], &sort.outputs[..]);
    each_lane(machine, slots, &wanted, |items, outputs, _| {
        match count_values(items, &mut starts) {
            Some(least) => (starts.windows(2).zip(least..=i32::MAX))
                .for_each(|(run, value)| items[run[0] as usize..run[1] as usize].fill(value)),
            None => items.sort_unstable(),
        }
        (outputs.iter_mut().zip(&sort.places)).for_each(|(out, place)| *out = items[*place]);
    })
}
