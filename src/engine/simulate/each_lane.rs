//! Hands a long list to plain code, one lane at a time.
//!
//! A lane's items lie a column apart, so reading them in turn would miss the cache at each. A group of lanes is
//! therefore turned on its side, worked on, and turned back.

use rand_pcg::Pcg64Mcg;

use super::columns::Slot;
use super::lane::{LANE_GROUP, Lane};
use super::machine::Machine;
use crate::engine::Stop;

/// For each lane that is not 0 in `wanted`, `work` gets the values of `inputs` and fills those of `outputs`.
pub(super) fn each_lane<L: Lane>(
    machine: &mut Machine<L>,
    (inputs, outputs): (&[Slot], &[Slot]),
    wanted: &[L],
    mut work: impl FnMut(&mut [i32], &mut [i32], &mut Pcg64Mcg),
) -> Result<(), Stop> {
    let (reads, writes) = (inputs.len(), outputs.len());
    let (mut given, mut made) = (Vec::new(), Vec::new());
    for (first, wanted) in (0..).step_by(LANE_GROUP).zip(wanted.chunks(LANE_GROUP)) {
        if wanted.iter().fold(L::ZERO, |any, it| any | *it) == L::ZERO {
            continue;
        }
        let lanes: Vec<usize> = (0..wanted.len())
            .filter(|it| wanted[*it] != L::ZERO)
            .collect();
        machine.check_cancel()?;
        given.resize(LANE_GROUP * reads, 0);
        made.resize(LANE_GROUP * writes, 0);
        for (item, slot) in inputs.iter().enumerate() {
            let values = &machine.columns.slots[*slot][first..][..LANE_GROUP];
            (lanes.iter()).for_each(|lane| given[lane * reads + item] = values[*lane].get());
        }
        for lane in &lanes {
            work(
                &mut given[lane * reads..][..reads],
                &mut made[lane * writes..][..writes],
                &mut machine.dice.generator,
            );
        }
        for (item, slot) in outputs.iter().enumerate() {
            let values = &mut machine.columns.slots[*slot][first..][..LANE_GROUP];
            (lanes.iter()).for_each(|lane| values[*lane] = L::wrap(made[lane * writes + item]));
        }
    }
    Ok(())
}
