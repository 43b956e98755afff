//! Runs steps that have no branch among them, a *tile* of lanes at a time.
//!
//! Few whole columns fit in the CPU's first cache. A tile of each of sixteen does, so most steps find their inputs there.

use fearless_simd::Simd;

use super::arithmetic::{self, magnitude};
use super::columns::{Column, Slot, padded};
use super::inputs::Input;
use super::kernels;
use super::lane::{Lane, SMALL};
use super::machine::{Machine, OUTGROWN};
use super::steps::{ColumnStep, StoreInFew};
use crate::engine::Stop;
use crate::engine::vectors::vectorised;
use crate::program::Fault;

/// A step takes some microseconds at most, so a cancel is noticed within a few milliseconds.
const STEPS_BETWEEN_CHECKS: usize = 512;

pub(super) fn run_straight<L: Lane>(
    machine: &mut Machine<L>,
    steps: &[ColumnStep],
) -> Result<(), Stop> {
    let (lanes, width) = (machine.columns.lanes, machine.columns.width());
    let tiles = if steps.len() > 2 {
        (width / machine.plan.smallest_tile).max(1)
    } else {
        1
    };
    let tile = padded(width / tiles);
    let outcome = (0..width).step_by(tile).try_for_each(|first| {
        (machine.columns.first, machine.columns.lanes) = (first, tile.min(lanes - first));
        steps.chunks(STEPS_BETWEEN_CHECKS).try_for_each(
            |steps| vectorised!(machine.columns.level, simd => run_tile(simd, machine, steps)),
        )
    });
    (machine.columns.first, machine.columns.lanes) = (0, lanes);
    outcome
}

#[inline(always)]
fn run_tile<S: Simd, L: Lane>(
    simd: S,
    machine: &mut Machine<L>,
    steps: &[ColumnStep],
) -> Result<(), Stop> {
    machine.check_cancel()?;
    let mut column = Column::default();
    /// A closure would be compiled for the plainest CPU, so the kernel is pasted in.
    macro_rules! write {
        ($out:ident, $columns:ident => $kernel:expr) => {{
            let slot = $out;
            std::mem::swap(&mut column, &mut machine.columns.slots[slot]);
            let $columns = &machine.columns;
            let $out = column.tile_mut($columns.first, $columns.width());
            $kernel;
            std::mem::swap(&mut column, &mut machine.columns.slots[slot]);
        }};
    }
    for step in steps {
        match *step {
            ColumnStep::Copy { out, from } => write!(out, columns => match from {
                Input::Column(from) => out.copy_from_slice(columns.get(from)),
                Input::Constant(value) => out.fill(L::of(value)),
            }),
            ColumnStep::Binary { op, out, a, b } => {
                write!(out, columns => arithmetic::binary(simd, op, out, (columns.get(a), b), columns))
            }
            ColumnStep::Linear {
                out,
                from,
                times,
                plus,
            } => {
                write!(out, columns => arithmetic::linear(simd, out, columns.get(from), [times, plus]))
            }
            ColumnStep::Divide {
                out,
                from,
                by,
                gives_remainder,
            } => write!(out, columns => by.divide(out, columns.get(from), gives_remainder)),
            ColumnStep::All {
                out,
                ref tests,
                flips,
            } => write!(out, columns => kernels::all(simd, out, tests, flips, columns)),
            ColumnStep::Select {
                out,
                condition,
                arms,
            } => write!(out, columns => kernels::select(simd, out, condition, arms, columns)),
            ColumnStep::Overwrite { out, mask, from } => {
                write!(out, columns => kernels::overwrite(simd, out, columns.get(mask), columns.get(from)))
            }
            ColumnStep::Fold { out, ref fold } => {
                write!(out, columns => super::fold::fold(out, fold, columns))
            }
            ColumnStep::Store(ref it) => match it.items[..] {
                [a] => store(simd, machine, it, [a]),
                [a, b] => store(simd, machine, it, [a, b]),
                [a, b, c] => store(simd, machine, it, [a, b, c]),
                [a, b, c, d] => store(simd, machine, it, [a, b, c, d]),
                _ => unreachable!("a step stores in one to four items"),
            },
            ColumnStep::Choose {
                out,
                position,
                first,
                ref items,
            } => {
                write!(out, columns => kernels::choose(simd, out, (columns.get(position), first), items, columns))
            }
            ColumnStep::Lookup {
                out,
                index,
                ref table,
            } => write!(out, columns => table.read(simd, out, columns.get(index))),
            ColumnStep::Throw {
                out,
                die,
                mask,
                site,
            } => {
                machine.charge_each(1, mask, site)?;
                write!(out, columns => machine.dice.throw(die, out, columns, columns.get(mask)));
            }
            ColumnStep::Draw(ref draw) => draw.run(&mut machine.columns, &mut machine.dice),
            ColumnStep::Check {
                ref fails,
                shown,
                site,
            } => {
                if let Some(lane) = kernels::first_to_pass(simd, fails, &machine.columns) {
                    let shown = machine.columns.get(shown)[lane].get();
                    return Err(Stop::Fault(Fault::Failed { site, shown }));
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
                let read = [columns.get(a), columns.get(b), columns.get(mask)];
                if !L::IS_NARROW && arithmetic::overflows(simd, subtracts, read) {
                    return Err(Stop::Fault(Fault::Failed { site, shown: 0 }));
                }
            }
            ColumnStep::Guard { value, times, mask } if L::IS_NARROW => {
                let (columns, mask) = (&machine.columns, machine.columns.get(mask));
                let mut most = magnitude(simd, columns.get(value), mask);
                if let Some(times) = times {
                    most *= magnitude(simd, columns.get(times), mask);
                }
                if most > SMALL.high.into() {
                    return Err(OUTGROWN);
                }
            }
            ColumnStep::Guard { .. } => {}
        }
    }
    Ok(())
}

#[inline(always)]
fn store<S: Simd, L: Lane, const ITEMS: usize>(
    simd: S,
    machine: &mut Machine<L>,
    step: &StoreInFew,
    items: [Slot; ITEMS],
) {
    let columns = &mut machine.columns;
    let mut taken = items.map(|slot| columns.take(slot));
    let tiles = (taken.each_mut()).map(|it| it.tile_mut(columns.first, columns.width()));
    let read = [
        columns.get(step.position),
        columns.get(step.mask),
        columns.get(step.from),
    ];
    kernels::store(simd, tiles, step.first, read);
    for (slot, column) in items.into_iter().zip(&mut taken) {
        std::mem::swap(&mut columns.slots[slot], column);
    }
}
