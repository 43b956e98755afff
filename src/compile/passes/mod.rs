//! The optimising passes. Each takes a `Program` and gives one with the same odds and the same faults.

mod arrays;
mod dead;
mod lookups;
mod ranges;
mod rebuild;
mod unroll;
mod value_sets;

use std::borrow::Cow;

use crate::program::{Measure, Program, Stmt, WORK_LIMIT, has_choices};

pub(super) fn optimise(mut program: Program) -> Program {
    // The work limit counts the turns and dice of the program as written, so none may be optimised away.
    if counted_work(&program.body) > u64::from(WORK_LIMIT) {
        ranges::narrow(&mut program);
        return rebuild::rebuild(&program, false);
    }
    // Each round lays bare more for the next: unrolling shows constants, which narrow ranges, which prove checks.
    for _ in 0..3 {
        dead::remove(&mut program);
        program = rebuild::rebuild(&program, true);
        dead::remove(&mut program);
        if arrays::flatten_needless(&mut program) {
            program = rebuild::rebuild(&program, true);
            dead::remove(&mut program);
        }
        ranges::narrow(&mut program);
        value_sets::settle_comparisons(&mut program);
    }
    program = rebuild::rebuild(&program, true);
    dead::remove(&mut program);
    // A look-up would have a choice remember values that the script has no name for. Its replay gets one.
    if has_choices(&program.body) {
        return program;
    }
    lookups::introduce(&mut program);
    program = rebuild::rebuild(&program, false);
    dead::remove(&mut program);
    program
}

impl Program {
    /// With plain registers only, and optimised as such. `array_cells` says what that will cost.
    pub fn flattened(&self) -> Cow<'_, Program> {
        match self.without_arrays() {
            Cow::Owned(flat) => Cow::Owned(optimise(rebuild::rebuild(&flat, false))),
            unchanged => unchanged,
        }
    }

    /// For a program that an engine has rewritten, such as the replay of a strategy.
    pub fn optimised(self) -> Program {
        optimise(self)
    }

    /// With only some of its measures, and without the work that the others needed.
    pub fn with_measures(&self, keep: impl Fn(&Measure) -> bool) -> Program {
        let mut program = self.clone();
        program.measures.retain(keep);
        if counted_work(&program.body) <= u64::from(WORK_LIMIT) {
            dead::remove(&mut program);
        }
        program
    }
}

/// The most turns and dice that a block can take, as far as its counted loops and fixed pools show.
fn counted_work(block: &[Stmt]) -> u64 {
    let work = |stmt: &Stmt| match stmt {
        Stmt::Roll(roll) => roll.count.constant().map_or(1, |count| count as u64),
        Stmt::Deal(deal) => deal.drawn as u64,
        Stmt::If(branch) => counted_work(&branch.then).max(counted_work(&branch.otherwise)),
        Stmt::Loop(repeat) => counted_work(&repeat.body)
            .saturating_add(1)
            .saturating_mul(repeat.most_turns.unwrap_or(1).into()),
        _ => 0,
    };
    block.iter().map(work).fold(0, u64::saturating_add)
}
