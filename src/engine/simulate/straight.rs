//! Runs steps that have no branch among them, a *tile* of lanes at a time.
//!
//! Only four whole columns fit in the CPU's first cache. A tile of each of sixteen does, so most steps find
//! their inputs there.

use super::columns::{Column, padded};
use super::inputs::Input;
use super::kernels::{self, map};
use super::machine::Machine;
use super::steps::ColumnStep;
use crate::engine::Stop;
use crate::program::Fault;

const SMALLEST_TILE: usize = 512;
/// A step takes some microseconds at most, so a cancel is noticed within a few milliseconds.
const STEPS_BETWEEN_CHECKS: usize = 512;

pub(super) fn run_straight(machine: &mut Machine, steps: &[ColumnStep]) -> Result<(), Stop> {
    let (lanes, width) = (machine.columns.lanes, machine.columns.width());
    let tiles = if steps.len() > 2 {
        (width / SMALLEST_TILE).max(1)
    } else {
        1
    };
    let tile = padded(width / tiles);
    let outcome = (0..width).step_by(tile).try_for_each(|first| {
        (machine.columns.first, machine.columns.lanes) = (first, tile.min(lanes - first));
        steps
            .chunks(STEPS_BETWEEN_CHECKS)
            .try_for_each(|steps| run_tile(machine, steps))
    });
    (machine.columns.first, machine.columns.lanes) = (0, lanes);
    outcome
}

#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx512dq+avx512vbmi2+bmi2+popcnt",
    "x86_64+avx2+bmi2+popcnt"
))]
fn run_tile(machine: &mut Machine, steps: &[ColumnStep]) -> Result<(), Stop> {
    machine.check_cancel()?;
    let mut column = Column::default();
    /// A closure would be compiled for the plainest CPU, so the kernel is pasted in.
    macro_rules! write {
        ($slot:expr, |$out:ident, $columns:ident| $kernel:expr) => {{
            let slot = $slot;
            std::mem::swap(&mut column, &mut machine.columns.slots[slot]);
            let $columns = &machine.columns;
            let $out = column.tile_mut($columns.first, $columns.width());
            $kernel;
            std::mem::swap(&mut column, &mut machine.columns.slots[slot]);
        }};
    }
    for step in steps {
        match *step {
            ColumnStep::Copy {
                out,
                from: Input::Column(from),
            } => {
                write!(out, |out, columns| out.copy_from_slice(columns.get(from)))
            }
            ColumnStep::Copy {
                out,
                from: Input::Constant(value),
            } => write!(out, |out, _columns| out.fill(value)),
            ColumnStep::Binary { op, out, a, b } => {
                write!(out, |out, columns| kernels::binary(
                    op,
                    out,
                    columns.get(a),
                    b,
                    columns
                ))
            }
            ColumnStep::Reversed { op, out, a, b } => {
                write!(out, |out, columns| kernels::reversed(
                    op,
                    out,
                    a,
                    columns.get(b)
                ))
            }
            ColumnStep::Scale {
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
            ColumnStep::All {
                out,
                ref tests,
                flip,
            } => {
                write!(out, |out, columns| kernels::all(out, tests, flip, columns))
            }
            ColumnStep::Select {
                out,
                condition,
                then,
                otherwise,
            } => {
                write!(out, |out, columns| kernels::select(
                    out, condition, then, otherwise, columns
                ));
            }
            ColumnStep::Overwrite {
                out,
                condition,
                from,
            } => {
                write!(out, |out, columns| kernels::overwrite_where(
                    out, condition, from, columns
                ));
            }
            ColumnStep::Fold { out, ref fold } => {
                write!(out, |out, columns| super::fold::fold(out, fold, columns))
            }
            ColumnStep::StoreInFour {
                items,
                first,
                position,
                from,
            } => {
                let columns = &mut machine.columns;
                let mut taken = items.map(|slot| columns.take(slot));
                let [a, b, c, d] = taken
                    .each_mut()
                    .map(|it| it.tile_mut(columns.first, columns.width()));
                kernels::store_in_four(a, b, c, d, first, columns.get(position), columns.get(from));
                for (slot, column) in items.into_iter().zip(taken) {
                    columns.slots[slot] = column;
                }
            }
            ColumnStep::Choose {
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
            ColumnStep::Lookup {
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
            ColumnStep::PackedLookup { out, index, table } => {
                write!(out, |out, columns| table.read(out, columns.get(index)))
            }
            ColumnStep::Throw {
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
            ColumnStep::Draw {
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
            ColumnStep::Check {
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
            ColumnStep::CheckFits {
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
        }
    }
    Ok(())
}
