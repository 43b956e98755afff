//! Which work is still wanted, and the latest results.
//!
//! A lane is one view of one tab. Only its newest question matters, so that cancels any older one.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::cancel::CancelToken;
use crate::findings::sensitivity::Sensitivity;
use crate::findings::{Balance, Findings};

/// Past this many at work, the oldest is cancelled, so that a new question never waits.
const MOST_AT_WORK: usize = 16;
const MOST_RESULTS: usize = 12;

/// A final answer, kept for its downloads.
pub(super) enum Finished {
    Run(Findings),
    Balance(Balance),
    Sensitivity(Sensitivity),
}

impl Finished {
    pub fn findings(&self) -> &Findings {
        match self {
            Self::Run(findings) => findings,
            Self::Balance(balance) => &balance.today,
            Self::Sensitivity(ranked) => &ranked.baseline,
        }
    }
}

/// The right to work in a lane. Dropping it cancels the work.
pub(super) struct Turn(pub CancelToken);

impl Drop for Turn {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

struct Work {
    lane: String,
    serial: Option<u64>,
    cancel: CancelToken,
}

#[derive(Default)]
pub(super) struct Lanes {
    /// The oldest first.
    at_work: Mutex<VecDeque<Work>>,
    /// One for each lane at most, with its number. The oldest is first.
    results: Mutex<VecDeque<(String, u64, Arc<Finished>)>>,
}

impl Lanes {
    /// Requests may overtake each other on the way here. One whose `serial` shows that is cancelled from the start.
    pub fn enter(&self, lane: &str, serial: Option<u64>) -> Turn {
        let (cancel, mut at_work) = (CancelToken::new(), locked(&self.at_work));
        at_work.retain(|work| !work.cancel.is_cancelled());
        match at_work.iter().find(|work| work.lane == lane) {
            Some(other) if serial.is_some() && other.serial > serial => cancel.cancel(),
            Some(older) => older.cancel.cancel(),
            None if at_work.len() >= MOST_AT_WORK => at_work[0].cancel.cancel(),
            None => {}
        }
        at_work.push_back(Work {
            lane: lane.to_owned(),
            serial,
            cancel: cancel.clone(),
        });
        Turn(cancel)
    }

    /// Gives the number to ask for it by.
    pub fn keep(&self, lane: &str, result: Finished) -> u64 {
        let mut results = locked(&self.results);
        let number = results.back().map_or(1, |(_, last, _)| last + 1);
        results.retain(|(own, ..)| own != lane);
        if results.len() >= MOST_RESULTS {
            results.pop_front();
        }
        results.push_back((lane.to_owned(), number, Arc::new(result)));
        number
    }

    pub fn result(&self, number: u64) -> Option<Arc<Finished>> {
        let results = locked(&self.results);
        let found = results.iter().find(|(_, own, _)| *own == number);
        found.map(|(.., result)| result.clone())
    }
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
