//! The one way from a program that chooses to one that an engine can run.

use std::sync::{Mutex, TryLockError};
use std::time::Duration;

use super::refusals;
use super::target::Target;
use crate::cancel::CancelToken;
use crate::diagnostic::Result;
use crate::engine::best_play::{self, BUDGET, Refusal, Solution};
use crate::engine::exact::Budget;
use crate::program::{Program, has_choices};

/// A game within this takes little memory, so any number may be solved at once.
const SMALL: Budget = Budget(BUDGET.0 / 100);

/// What `read` makes of the solution. It must start no parallel work, which might wait for this very call.
///
/// A solution can take 2 GB, so however many threads there are, only one large one exists at a time.
pub(in crate::study) fn solve<T>(
    program: &Program,
    target: &Result<Target>,
    cancel: &CancelToken,
    is_needed: &dyn Fn() -> bool,
    read: impl FnOnce(&Solution) -> T,
) -> Result<T> {
    static LANE: Mutex<()> = Mutex::new(());
    let target = target.as_ref().map_err(Clone::clone)?;
    let goal = target.goal_in(program)?;
    let mut may_be_small = true;
    let (solved, _lane) = loop {
        let lane = LANE.try_lock();
        if cancel.is_cancelled() || !is_needed() {
            break (Err(Refusal::Cancelled), None);
        } else if !matches!(lane, Err(TryLockError::WouldBlock)) {
            break (best_play::solve(program, goal, BUDGET, cancel), Some(lane));
        } else if std::mem::take(&mut may_be_small) {
            match best_play::solve(program, goal, SMALL, cancel) {
                Ok(solution) => break (Ok(solution), None),
                // Only the full budget gives the same words on every run.
                Err(_) => continue,
            }
        }
        std::thread::sleep(Duration::from_millis(5));
    };
    let solution = solved.map_err(|refusal| refusals::explain(refusal, program, target))?;
    Ok(read(&solution))
}

/// The program under best play, with its registers and notes as they were.
pub(in crate::study) fn replay(
    program: Program,
    target: &Result<Target>,
    cancel: &CancelToken,
) -> Result<Program> {
    match has_choices(&program.body) {
        true => solve(&program, target, cancel, &|| true, |it| it.replay()),
        false => Ok(program),
    }
}
