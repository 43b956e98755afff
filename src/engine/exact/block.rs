//! One block from end to end: rewritten, planned and run.

use super::meter::Meter;
use super::multisets::Law;
use super::run::{Body, Pipeline, Step};
use super::slice::Slicer;
use super::states::States;
use super::{hoist, multisets, plan};
use crate::engine::Stop;
use crate::engine::flow::is_random;
use crate::program::{Operand, Range, Reg, Stmt, first_choice, size, visit};

/// How far tails are followed in a table, or in search of a fault.
pub(super) const FAR_TAIL: f64 = 1e-17;

pub(super) struct Solved {
    /// Of a key's position and the results.
    pub states: States,
    /// The chance cut for each key.
    pub lost: Vec<f64>,
    /// Knows what was cut.
    pub plan: Pipeline,
}

/// The `results` for each key, which gives the values of `inputs`.
pub(super) fn solve(
    block: &[Stmt],
    ranges: &[Range],
    (inputs, keys): (&[Reg], &[Box<[i32]>]),
    results: &[Operand],
    meter: &mut Meter,
) -> Result<Solved, Stop> {
    if let Some(choice) = first_choice(block) {
        return Err(Stop::Fault(choice.unsolved()));
    }
    let mut registers = ranges.len() as u32;
    let hoisted = hoist::hoist(block, &mut registers).map(|block| {
        let slicer = Slicer::new(&block);
        slicer.cut(&slicer.slice_with_faults(results, ranges))
    });
    let block = hoisted.as_deref().unwrap_or(block);
    let rewritten = multisets::rewrite(block, results, (ranges, registers), law, meter)?;
    let (block, ranges) =
        (rewritten.as_ref()).map_or((block, ranges), |it| (&it.block, &it.ranges));
    let mut largest_loop = 0;
    visit(block, &mut |stmt| match stmt {
        Stmt::Loop(it) if it.most_turns.is_none_or(|turns| turns > 4) && is_random(stmt) => {
            largest_loop = largest_loop.max(size(&it.body));
        }
        _ => {}
    });
    meter.start(largest_loop);
    let mut lost = vec![0.0; keys.len()];
    let starts = States::tagged(keys, inputs.len());
    let mut plan = plan::plan(block, ranges, inputs, results, meter)?;
    let states = plan.run(starts, &mut lost, meter)?;
    if rewritten.is_some_and(|it| it.is_open) {
        meter.has_open_tail = true;
        plan.cut_after(&vec![Range::ANY; states.width()]);
    }
    Ok(Solved { states, lost, plan })
}

/// The values of a register, from statements that read nothing else.
fn law(block: &[Stmt], ranges: &[Range], value: Reg, meter: &mut Meter) -> Result<Law, Stop> {
    let no_keys = (&[][..], &[Box::default()][..]);
    let Solved { states, lost, .. } = solve(block, ranges, no_keys, &[value.into()], meter)?;
    let values = states.columns[1].iter().copied();
    let mut chances: Vec<(i32, f64)> = values.zip(states.chances.iter().copied()).collect();
    meter.sort_by(&mut chances, |a, b| b.0.cmp(&a.0))?;
    Ok(Law {
        chances,
        cut: lost[0],
        is_open: meter.has_open_tail,
    })
}
