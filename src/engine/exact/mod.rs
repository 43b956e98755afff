//! The exact engine: a `Program` in, the chance of each value of each measure out.
//!
//! Each measure is cut down to its own `slice`, `multisets` turns its pools into counts, `plan` orders
//! what is left and sets sub-rolls apart, and `run` pushes a distribution through it, with `pool` for rolls
//! and a `chain` for loops. The `solver` does so again until the `tails` that were cut are small enough.

mod block;
mod chain;
mod hoist;
mod index;
mod meter;
mod multisets;
mod plan;
mod pool;
mod questions;
mod run;
mod series;
mod slice;
mod solver;
mod states;
pub(super) mod stretch;
mod tails;

use std::borrow::Cow;

use super::{Stop, Tally};
use crate::cancel::CancelToken;
use crate::program::{Measure, Operand, Program, Range, Reg, Stmt, Table};
use block::{FAR_TAIL, Solved};
pub(crate) use meter::{Budget, FLOOR, Meter, NEAR_FLOOR};
#[cfg(test)]
pub(super) use multisets::{Way, forcing};
pub(crate) use pool::{Ends, Pmf, Term, weighted_by_rank};
pub(crate) use solver::Depth;
use solver::Solver;

/// Why a program has no exact answer.
#[derive(Debug)]
pub(crate) struct Refusal {
    pub stop: Stop,
    /// For one that is too large, the measures that made it so. None if the search for faults did.
    pub costly: Vec<usize>,
}

/// A tally for each measure.
pub(crate) fn solve(
    program: &Program,
    budget: Budget,
    cancel: &CancelToken,
) -> Result<Vec<Tally>, Stop> {
    solve_or_blame(program, budget, cancel).map_err(|refusal| refusal.stop)
}

/// As `solve`, and says which measures cost too much.
pub(crate) fn solve_or_blame(
    program: &Program,
    budget: Budget,
    cancel: &CancelToken,
) -> Result<Vec<Tally>, Refusal> {
    let program = &*flattened(program, budget).ok_or(Refusal {
        stop: Stop::TooLarge,
        costly: Vec::new(),
    })?;
    let mut solver = Solver::new(program, &program.measures, budget, cancel);
    let tallies = match solver.tallies() {
        Ok(tallies) => solver.find_fault(None).map(|()| tallies),
        Err(Stop::Fault(fault)) => solver.find_fault(Some(fault)).map(|()| Vec::new()),
        Err(stop) => Err(stop),
    };
    let mut tallies = tallies.map_err(|stop| Refusal {
        stop,
        costly: std::mem::take(&mut solver.costly),
    })?;
    for tally in &mut tallies {
        if let Tally::Chances { rest, .. } = tally {
            rest.overflow = solver.overflow;
        }
    }
    Ok(tallies)
}

/// A tally for each of these measures that its share of the budget can solve, with no search for faults
/// elsewhere in the program. The only error is a cancellation.
pub(crate) fn solve_some(
    program: &Program,
    measures: &[Measure],
    depth: Depth,
    budget: Budget,
    cancel: &CancelToken,
) -> Result<Vec<Option<Tally>>, Stop> {
    if program.lengths.is_empty() {
        return Solver::new(program, measures, budget, cancel).some_tallies(depth);
    }
    let measured = Program {
        measures: measures.to_vec(),
        ..program.clone()
    };
    match flattened(&measured, budget) {
        Some(flat) => Solver::new(&flat, &flat.measures, budget, cancel).some_tallies(depth),
        None => Ok(vec![None; measures.len()]),
    }
}

/// With no arrays, unless that alone would pass the budget.
pub(super) fn flattened(program: &Program, budget: Budget) -> Option<Cow<'_, Program>> {
    const WORK_FOR_A_CELL: u64 = 10_000;
    (program.array_cells() as u64 * WORK_FOR_A_CELL <= budget.0).then(|| program.flattened())
}

/// A row of the outcomes of `results` for each key, which gives the values of `inputs`. Spends from `budget`.
pub(super) fn solve_table(
    block: &[Stmt],
    ranges: &[Range],
    (inputs, keys): (&[Reg], &[Box<[i32]>]),
    results: &[Operand],
    budget: &mut Budget,
    cancel: &CancelToken,
) -> Result<Table, Stop> {
    let mut meter = Meter::new(budget.0, cancel);
    meter.tail = FAR_TAIL;
    let solved = block::solve(block, ranges, (inputs, keys), results, &mut meter);
    budget.0 = meter.left;
    let Solved { states, lost, .. } = solved?;
    if lost.iter().any(|lost| *lost > 100.0 * FAR_TAIL) {
        return Err(Stop::TooLarge);
    }
    let columns: Vec<usize> = (1..states.width()).collect();
    let mut rows = vec![Vec::new(); keys.len()];
    for (row, chance) in states.chances.iter().enumerate() {
        meter.check_cancel_at(row)?;
        rows[states.tag(row)].push((*chance, states.values(row, &columns).into_vec()));
    }
    Ok(Table { rows })
}
