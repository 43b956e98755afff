//! The linear equations of play that is fixed: what each node is worth, and how often each is visited.
//!
//! There are two methods, and neither stops because a step was small. Elimination is exact but for rounding, and
//! quick where few nodes close cycles. `sweeps` has sound bounds, and is quick where play soon leaves. A large
//! component is given to each in turn, with ever more work, until one finishes.

mod solver;
mod sweeps;

pub(super) use solver::ChainSolver;
