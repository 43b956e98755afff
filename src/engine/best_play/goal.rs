//! What the solver is asked.

use crate::engine::exact::Budget;

/// The counted work that a strategy may take, and again that the exact figures under it may.
pub(crate) const BUDGET: Budget = Budget(20_000_000_000);

/// The mean of one measure over all trials, whatever its `given`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
    /// A position in `Program::measures`.
    pub measure: usize,
    /// Whether the player wants it high. The opponent wants the opposite.
    pub is_highest: bool,
}
