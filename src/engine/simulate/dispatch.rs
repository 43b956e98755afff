//! Runs steps on a batch. A loop takes turns until no lane is left in its mask.

use super::by_lane::{gather, scatter};
use super::columns::LANE_GROUP;
use super::deal::deal;
use super::kernels::{self, count, overwrite, update};
use super::machine::Machine;
use super::order::order;
use super::sort::sort;
use super::steps::{LaneLoop, LaneStep};
use super::straight::run_straight;
use super::throw_each::throw_each;
use super::throw_pool::throw_pool;
use crate::engine::Stop;

/// The further turns that a loop is expected to take, when weighing whether to pack its lanes.
const TURNS_EXPECTED: usize = 3;
/// After this much work in one loop, a few lanes run ahead, so that an endless loop is found soon.
const SUSPICIOUS_WORK: u64 = 20_000;

#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx512dq+avx512vbmi2+bmi2+popcnt",
    "x86_64+avx2+bmi2+popcnt"
))]
pub(super) fn run(machine: &mut Machine, steps: &[LaneStep]) -> Result<(), Stop> {
    for step in steps {
        machine.check_cancel()?;
        match *step {
            LaneStep::Straight(ref steps) => run_straight(machine, steps)?,
            LaneStep::Gather { out, ref access } => gather(&mut machine.columns, out, access),
            LaneStep::Scatter { from, ref access } => scatter(&mut machine.columns, from, access),
            LaneStep::Pool(ref pool) => throw_pool(machine, pool)?,
            LaneStep::Roll { ref roll, mask } => throw_each(machine, roll, mask)?,
            LaneStep::Order(ref it, mask) => order(machine, it, mask)?,
            LaneStep::Sort(ref it, mask) => sort(machine, it, mask)?,
            LaneStep::Deal(ref it, mask) => deal(machine, it, mask)?,
            LaneStep::Guarded(ref region) if machine.is_plainly_busy(region) => {
                run(machine, &region.steps)?
            }
            LaneStep::Guarded(ref region) => match count(machine.columns.get(region.mask)) {
                0 => {}
                active if machine.is_worth_packing(region, active, region.cost) => {
                    machine.run_packed(region, active, |machine| run(machine, &region.steps))?;
                }
                _ => run(machine, &region.steps)?,
            },
            LaneStep::Loop(ref repeat) => run_loop(machine, repeat, true)?,
        }
    }
    Ok(())
}

#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx512dq+avx512vbmi2+bmi2+popcnt",
    "x86_64+avx2+bmi2+popcnt"
))]
fn run_loop(machine: &mut Machine, repeat: &LaneLoop, mut may_scout: bool) -> Result<(), Stop> {
    let (turn, work_before) = (&repeat.turn, machine.most_work);
    let mut active = count(machine.columns.get(turn.mask));
    while active > 0 {
        if machine.is_worth_packing(turn, active, turn.cost.saturating_mul(TURNS_EXPECTED)) {
            return machine
                .run_packed(turn, active, |machine| run_loop(machine, repeat, may_scout));
        }
        if may_scout && active > LANE_GROUP && machine.most_work - work_before > SUSPICIOUS_WORK {
            may_scout = false;
            machine.run_packed(turn, LANE_GROUP, |machine| run_loop(machine, repeat, false))?;
            active -= LANE_GROUP;
            continue;
        }
        machine.charge_each(repeat.work, turn.mask, repeat.site)?;
        run(machine, &turn.steps)?;
        let columns = &mut machine.columns;
        let width = columns.width();
        for part in &repeat.updates {
            // A swap also changes the lanes that have finished, so they must be none, or unread.
            if part.can_swap && (!part.is_output || active == columns.lanes) {
                columns.slots.swap(part.carried, part.next);
            } else {
                let mut carried = columns.take(part.carried);
                update(
                    &mut carried[..width],
                    columns.get(turn.mask),
                    columns.get(part.next),
                    overwrite,
                );
                columns.slots[part.carried] = carried;
            }
        }
        let mut mask = columns.take(turn.mask);
        active = kernels::narrow(&mut mask[..width], columns.get(repeat.goes_on));
        columns.slots[turn.mask] = mask;
    }
    Ok(())
}
