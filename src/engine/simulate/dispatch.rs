//! Runs steps on a batch. A loop takes turns until no lane is left in its mask.

use super::columns::LANE_GROUP;
use super::deal::deal;
use super::inputs::Input;
use super::kernels::{self, count, map, overwrite, update};
use super::machine::Machine;
use super::order::order;
use super::sort::sort;
use super::steps::{LaneLoop, LaneStep};
use super::throw_each::throw_each;
use super::throw_pool::throw_pool;
use crate::engine::Stop;
use crate::program::Fault;

/// The further turns that a loop is expected to take, when weighing whether to pack its lanes.
const TURNS_EXPECTED: usize = 3;
/// After this much work in one loop, a few lanes run ahead, so that an endless loop is found soon.
const SUSPICIOUS_WORK: u64 = 20_000;
/// A step takes some microseconds at most, so a cancel is noticed within a few milliseconds.
const STEPS_BETWEEN_CHECKS: usize = 512;

#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx512dq+avx512vbmi2+bmi2+popcnt",
    "x86_64+avx2+bmi2+popcnt"
))]
pub(super) fn run(machine: &mut Machine, steps: &[LaneStep]) -> Result<(), Stop> {
    if steps.len() > STEPS_BETWEEN_CHECKS {
        let mut parts = steps.chunks(STEPS_BETWEEN_CHECKS);
        return parts.try_for_each(|steps| run(machine, steps));
    }
    machine.check_cancel()?;
    /// A closure would be compiled for the plainest CPU, so the kernel is pasted in.
    macro_rules! write {
        ($slot:expr, |$out:ident, $columns:ident| $kernel:expr) => {{
            let slot = $slot;
            let mut column = machine.columns.take(slot);
            let ($out, $columns) = (&mut column[..machine.columns.width()], &machine.columns);
            $kernel;
            machine.columns.slots[slot] = column;
        }};
    }
    for step in steps {
        match *step {
            LaneStep::Copy {
                out,
                from: Input::Column(from),
            } => {
                write!(out, |out, columns| out.copy_from_slice(columns.get(from)))
            }
            LaneStep::Copy {
                out,
                from: Input::Constant(value),
            } => write!(out, |out, _columns| out.fill(value)),
            LaneStep::Binary { op, out, a, b } => {
                write!(out, |out, columns| kernels::binary(
                    op,
                    out,
                    columns.get(a),
                    b,
                    columns
                ))
            }
            LaneStep::Reversed { op, out, a, b } => {
                write!(out, |out, columns| kernels::reversed(
                    op,
                    out,
                    a,
                    columns.get(b)
                ))
            }
            LaneStep::Scale {
                out,
                from,
                less,
                times,
                shift,
                keep,
                plus,
            } => {
                let scale = |value: i32| {
                    (value.wrapping_sub(less).cast_unsigned().wrapping_mul(times) >> (shift & 31))
                        & keep
                };
                write!(out, |out, columns| map(out, columns.get(from), |value| {
                    scale(value).cast_signed().wrapping_add(plus)
                }));
            }
            LaneStep::All {
                out,
                ref tests,
                flip,
            } => {
                write!(out, |out, columns| kernels::all(out, tests, flip, columns))
            }
            LaneStep::Select {
                out,
                condition,
                then,
                otherwise,
            } => {
                write!(out, |out, columns| kernels::select(
                    out, condition, then, otherwise, columns
                ));
            }
            LaneStep::Choose {
                out,
                position,
                ref items,
            } => {
                write!(out, |out, columns| kernels::choose(
                    out,
                    columns.get(position),
                    items,
                    columns
                ));
            }
            LaneStep::Lookup {
                out,
                index,
                first,
                ref values,
            } => {
                write!(out, |out, columns| kernels::lookup(
                    out,
                    columns.get(index),
                    first,
                    values
                ));
            }
            LaneStep::PackedLookup { out, index, table } => {
                write!(out, |out, columns| table.read(out, columns.get(index)))
            }
            LaneStep::Throw {
                out,
                die,
                mask,
                site,
            } => {
                machine.charge_each(1, mask, site)?;
                write!(out, |out, columns| machine.dice.throw(
                    die,
                    out,
                    columns,
                    columns.get(mask)
                ));
            }
            LaneStep::Draw {
                out,
                key,
                die,
                mask,
                ref sampler,
            } => write!(out, |out, columns| {
                machine.dice.throw(die, out, columns, columns.get(mask));
                sampler.draw(
                    out,
                    columns.get(key),
                    columns.get(mask),
                    &mut machine.dice.generator,
                );
            }),
            LaneStep::Pool(ref pool) => throw_pool(machine, pool)?,
            LaneStep::Roll { ref roll, mask } => throw_each(machine, roll, mask)?,
            LaneStep::Order(ref it, mask) => order(machine, it, mask)?,
            LaneStep::Sort(ref it, mask) => sort(machine, it, mask)?,
            LaneStep::Deal(ref it, mask) => deal(machine, it, mask)?,
            LaneStep::Check {
                ref fails,
                shown,
                site,
            } => {
                if let Some(lane) = kernels::first_to_pass(fails, &machine.columns) {
                    return Err(Stop::Fault(Fault::Failed {
                        site,
                        shown: machine.columns.get(shown)[lane],
                    }));
                }
            }
            LaneStep::CheckFits {
                subtracts,
                a,
                b,
                mask,
                site,
            } => {
                let columns = &machine.columns;
                if kernels::overflows(subtracts, columns.get(a), columns.get(b), columns.get(mask))
                {
                    return Err(Stop::Fault(Fault::Failed { site, shown: 0 }));
                }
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
