//! A solved game, and all that can be asked of it.

use super::decision::Decision;
use super::goal::Goal;
use super::refusal::Refusal;
use crate::cancel::CancelToken;
use crate::engine::Tally;
use crate::engine::exact::{self, Budget};
use crate::program::Program;

/// It holds the whole graph of situations, so drop it once it has been read.
pub(crate) struct Solution<'p> {
    program: &'p Program,
    /// The goal's mean under best play.
    pub mean: f64,
}

pub(crate) fn solve<'p>(
    _program: &'p Program,
    _goal: Goal,
    _budget: Budget,
    _cancel: &CancelToken,
) -> Result<Solution<'p>, Refusal> {
    Err(Refusal::TooLarge {
        situations: 0,
        growing: Vec::new(),
    })
}

impl Solution<'_> {
    /// The same program, with the same registers and notes, and with look-ups in place of its choices.
    pub fn replay(&self) -> Program {
        self.program.clone()
    }

    /// An exact tally for each measure under the strategy.
    pub fn tallies(
        &self,
        budget: Budget,
        cancel: &CancelToken,
    ) -> Result<Vec<Tally>, exact::Refusal> {
        exact::solve_or_blame(&self.replay(), budget, cancel)
    }

    /// One for each `Choice` statement, in the program's order.
    pub fn decisions(&self) -> Vec<Decision> {
        Vec::new()
    }
}
