//! The search for the first trial worth telling.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::cup::Cup;
use super::flat::{Flat, FlatStep};
use super::quiet;
use crate::cancel::CancelToken;
use crate::engine::throw::throw_roll;
use crate::program::{Operand, Program, Stmt};

/// A search gives up after this many trials or this many steps, so its result never depends on time.
const MOST_TRIALS: u64 = 10_000_000;
const MOST_STEPS: u64 = 2_000_000_000;
/// About how many steps are taken between looks at those limits.
const STEPS_IN_A_ROUND: u64 = 50_000_000;
/// A die takes about as long as this many steps.
const STEPS_IN_A_DIE: u64 = 4;

/// The number of the first trial in which `wanted` holds or something goes wrong, or else how many were tried.
/// A cancelled search ends at once, and its result means nothing.
pub(crate) fn search(
    program: &Program,
    wanted: Operand,
    stream: &[u8],
    cancel: &CancelToken,
) -> Result<u64, u64> {
    let body = quiet::without_notes(program, wanted);
    let flat = Flat::new(&body, program.ranges.len());
    // Trials past one that is found need no playing, and every trial before it is still played.
    let found = AtomicU64::new(u64::MAX);
    let try_trial = |runner: &mut Runner, number: u64| {
        if number > found.load(Relaxed) {
            return 0;
        }
        let steps = runner.run(&flat, Cup::new(stream, number), cancel);
        if steps.is_none() || read(&runner.slots, wanted) != 0 || cancel.is_cancelled() {
            found.fetch_min(number, Relaxed);
        }
        steps.unwrap_or(0)
    };
    let runner = || Runner {
        slots: flat.slots.clone(),
        scratch: Vec::new(),
    };
    let (mut trials, mut steps, mut round) = (0, 0, 8);
    while trials < MOST_TRIALS && steps < MOST_STEPS {
        let end = MOST_TRIALS.min(trials + round);
        let taken = (trials..end).into_par_iter().map_init(runner, try_trial);
        steps += taken.sum::<u64>();
        if found.load(Relaxed) < end {
            return Ok(found.load(Relaxed));
        }
        trials = end;
        round = (STEPS_IN_A_ROUND * trials / steps.max(1)).clamp(8, trials);
    }
    Err(trials)
}

struct Runner {
    slots: Vec<i32>,
    scratch: Vec<i32>,
}

fn read(slots: &[i32], operand: Operand) -> i32 {
    match operand {
        Operand::Reg(reg) => slots[reg.index()],
        Operand::Const(value) => value,
    }
}

impl Runner {
    /// The steps that the trial took, or `None` if it went wrong or was cancelled.
    fn run(&mut self, flat: &Flat, mut cup: Cup, cancel: &CancelToken) -> Option<u64> {
        let (slots, scratch) = (&mut self.slots[..], &mut self.scratch);
        let (mut next, mut taken) = (0, 0);
        while let Some(step) = flat.steps.get(next) {
            next += 1;
            taken += 1;
            match *step {
                FlatStep::Binary(op, out, a, b) => {
                    slots[out as usize] = op.apply(slots[a as usize], slots[b as usize]);
                }
                FlatStep::Select(out, test, a, b) => {
                    let holds = slots[test as usize] != 0;
                    slots[out as usize] =
                        slots[std::hint::select_unpredictable(holds, a, b) as usize];
                }
                FlatStep::Choose(out, position, start, count) => {
                    let position = slots[position as usize].max(1) as u32;
                    let chosen = flat.choices[(start + position.min(count) - 1) as usize];
                    slots[out as usize] = slots[chosen as usize];
                }
                FlatStep::Other(out, op) => slots[out as usize] = op.evaluate(|it| read(slots, it)),
                FlatStep::Copy(out, from) => slots[out as usize] = slots[from as usize],
                FlatStep::Check(ok) if slots[ok as usize] == 0 => return None,
                FlatStep::Turn if !cup.is_within_limit() || cancel.is_cancelled() => return None,
                FlatStep::Jump(to) => next = to as usize,
                FlatStep::JumpUnless(test, to) if slots[test as usize] == 0 => next = to as usize,
                FlatStep::Roll(roll) => {
                    cup.throws.clear();
                    throw_roll(roll, |it| read(slots, it), &mut cup, scratch).ok()?;
                    taken += STEPS_IN_A_DIE * cup.throws.len() as u64 + scratch.len() as u64;
                    (roll.outputs.iter().zip(&*scratch))
                        .for_each(|(reg, value)| slots[reg.index()] = *value);
                }
                FlatStep::Order(Stmt::Order { items, outputs }) => {
                    cup.order(items.len(), |at| read(slots, items[at]), scratch);
                    taken += STEPS_IN_A_DIE * items.len() as u64;
                    (outputs.iter().zip(&*scratch))
                        .for_each(|(reg, value)| slots[reg.index()] = *value);
                }
                FlatStep::Sort(sort) => {
                    sort.evaluate(|it| read(slots, it), scratch);
                    taken += STEPS_IN_A_DIE * sort.items.len() as u64;
                    (sort.outputs.iter().zip(&*scratch))
                        .for_each(|((_, reg), value)| slots[reg.index()] = *value);
                }
                FlatStep::Deal(deal) => {
                    cup.deal(deal, scratch)?;
                    taken += STEPS_IN_A_DIE * deal.drawn as u64 + deal.size as u64 / 8;
                    let outputs = deal.fields.iter().flat_map(|field| &field.outputs);
                    (outputs.zip(deal.values(scratch, |it| read(slots, it))))
                        .for_each(|(reg, value)| slots[reg.index()] = value);
                }
                FlatStep::Check(_)
                | FlatStep::Turn
                | FlatStep::JumpUnless(..)
                | FlatStep::Order(_) => {}
            }
        }
        Some(taken)
    }
}
