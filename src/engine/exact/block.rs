//! One block from end to end: rewritten, planned and run.

use super::meter::Meter;
use super::run::{Pipeline, Step};
use super::slice::Slicer;
use super::states::States;
use super::{hoist, lists, plan};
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
    let mut known = ranges.to_vec();
    let spelled = lists::spell_out(block, &mut known, results, meter)?;
    let (block, ranges) = (spelled.as_deref().unwrap_or(block), &known[..]);
    let mut registers = ranges.len() as u32;
    let hoisted = hoist::hoist(block, &mut registers).map(|block| {
        let slicer = Slicer::new(&block);
        slicer.cut(&slicer.slice_with_faults(results, ranges))
    });
    let block = hoisted.as_deref().unwrap_or(block);
    let rewritten = lists::rewrite(block, results, ranges, registers, meter)?;
    let block = rewritten.as_deref().unwrap_or(block);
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
    Ok(Solved { states, lost, plan })
}
