//! Runs steps on a batch. A loop takes turns until no lane is left in its mask.

use super::by_lane::{gather, scatter};
use super::columns::Columns;
use super::deal::deal;
use super::kernels::{narrow, overwrite};
use super::lane::{LANE_GROUP, Lane};
use super::machine::Machine;
use super::order::order;
use super::sort::sort;
use super::steps::{LaneLoop, LaneStep};
use super::straight::run_straight;
use super::throw_each::throw_each;
use super::throw_pool::throw_pool;
use crate::engine::Stop;
use crate::engine::vectors::vectorised;

/// The further turns that a loop is expected to take, when weighing whether to pack its lanes.
const TURNS_EXPECTED: usize = 3;
/// After this much work in one loop, a few lanes run ahead, so that an endless loop is found soon.
const SUSPICIOUS_WORK: u64 = 20_000;

pub(super) fn run<L: Lane>(machine: &mut Machine<L>, steps: &[LaneStep]) -> Result<(), Stop> {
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
            LaneStep::Guarded(ref region) => {
                match machine.count(machine.columns.get(region.mask)) {
                    0 => {}
                    active if machine.is_worth_packing(region, active, region.cost) => {
                        machine
                            .run_packed(region, active, |machine| run(machine, &region.steps))?;
                    }
                    _ => run(machine, &region.steps)?,
                }
            }
            LaneStep::Loop(ref repeat) => run_loop(machine, repeat, Stage::Unpacked, true)?,
        }
    }
    Ok(())
}

/// Whether a loop has packed its own lanes yet.
#[derive(Clone, Copy)]
enum Stage {
    Unpacked,
    Packed,
}

fn run_loop<L: Lane>(
    machine: &mut Machine<L>,
    repeat: &LaneLoop,
    stage: Stage,
    mut may_scout: bool,
) -> Result<(), Stop> {
    let (turn, work_before) = (&repeat.turn, machine.most_work);
    let mut active = machine.count(machine.columns.get(turn.mask));
    while active > 0 {
        if machine.is_worth_packing(turn, active, turn.cost.saturating_mul(TURNS_EXPECTED)) {
            let rest =
                |machine: &mut Machine<L>| run_loop(machine, repeat, Stage::Packed, may_scout);
            return match stage {
                Stage::Unpacked => machine.run_packed(turn, active, rest),
                Stage::Packed => machine.run_repacked(turn, rest),
            };
        }
        if may_scout && active > LANE_GROUP && machine.most_work - work_before > SUSPICIOUS_WORK {
            may_scout = false;
            machine.run_packed(turn, LANE_GROUP, |machine| {
                run_loop(machine, repeat, Stage::Packed, false)
            })?;
            active -= LANE_GROUP;
            continue;
        }
        machine.charge_each(repeat.work, turn.mask, repeat.site)?;
        run(machine, &turn.steps)?;
        active = end_turn(&mut machine.columns, repeat, active);
    }
    Ok(())
}

/// Gives the carried columns their next values, narrows the mask, and counts the lanes that go on.
fn end_turn<L: Lane>(columns: &mut Columns<L>, repeat: &LaneLoop, active: usize) -> usize {
    let (width, mask) = (columns.width(), repeat.turn.mask);
    for part in &repeat.updates {
        // A swap also changes the lanes that have finished, so they must be none, or unread.
        if part.can_swap && (!part.is_output || active == columns.lanes) {
            columns.slots.swap(part.carried, part.next);
        } else {
            let mut carried = columns.take(part.carried);
            let (mask, next) = (columns.get(mask), columns.get(part.next));
            vectorised!(columns.level, simd => overwrite(simd, &mut carried[..width], mask, next));
            columns.slots[part.carried] = carried;
        }
    }
    let mut going = columns.take(mask);
    let goes_on = columns.get(repeat.goes_on);
    let active = vectorised!(columns.level, simd => narrow(simd, &mut going[..width], goes_on));
    columns.slots[mask] = going;
    active
}
