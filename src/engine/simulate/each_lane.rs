//! Hands a long list to plain code, one lane at a time.
//!
//! A lane's items lie a column apart, so reading them in turn would miss the cache at each. A group of lanes is
//! therefore turned on its side, worked on, and turned back.

use rand_pcg::Pcg64Mcg;

use super::columns::Slot;
use super::machine::Machine;
use crate::engine::Stop;

/// The lanes in a line of the cache.
const LANES: usize = 16;

/// For each lane that is not 0 in `wanted`, `work` gets the values of `inputs` and fills those of `outputs`.
pub(super) fn each_lane(
    machine: &mut Machine,
    (inputs, outputs): (&[Slot], &[Slot]),
    wanted: &[i32],
    mut work: impl FnMut(&mut [i32], &mut [i32], &mut Pcg64Mcg),
) -> Result<(), Stop> {
    let (reads, writes) = (inputs.len(), outputs.len());
    let (mut given, mut made) = (Vec::new(), Vec::new());
    for (first, wanted) in (0..).step_by(LANES).zip(wanted.chunks(LANES)) {
        let lanes: Vec<usize> = (0..wanted.len()).filter(|it| wanted[*it] != 0).collect();
        if lanes.is_empty() {
            continue;
        }
        machine.check_cancel()?;
        given.resize(LANES * reads, 0);
        made.resize(LANES * writes, 0);
        for (item, slot) in inputs.iter().enumerate() {
            let values = &machine.columns.slots[*slot][first..][..LANES];
            (lanes.iter()).for_each(|lane| given[lane * reads + item] = values[*lane]);
        }
        for lane in &lanes {
            work(
                &mut given[lane * reads..][..reads],
                &mut made[lane * writes..][..writes],
                &mut machine.dice.generator,
            );
        }
        for (item, slot) in outputs.iter().enumerate() {
            let values = &mut machine.columns.slots[*slot][first..][..LANES];
            (lanes.iter()).for_each(|lane| values[*lane] = made[lane * writes + item]);
        }
    }
    Ok(())
}

/// Where each value first comes in the sorted list, by its distance from the least, which is also given.
/// `None` if the values lie too far apart for counting them to be quick.
pub(super) fn count_values(values: &[i32], starts: &mut Vec<u32>) -> Option<i32> {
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
