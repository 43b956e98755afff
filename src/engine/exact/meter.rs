//! Counts the work and memory of a solution, so that a refusal never depends on the machine.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use crate::cancel::CancelToken;
use crate::engine::Stop;
use crate::program::{Fault, SiteId};

/// How much counted work a solution may take. A unit is about a nanosecond.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget(pub u64);

impl Budget {
    /// For `--engine exact` and `verify`.
    pub const FULL: Self = Self(3_000_000_000);
    /// For `--engine auto`.
    pub const CHEAP: Self = Self(150_000_000);
}

/// A long loop over rows looks for a cancellation after this many.
pub(super) const STRETCH: usize = 1 << 15;

/// No chance falls below this. Rare outcomes then stay possible, and no product of two chances underflows.
pub(crate) const FLOOR: f64 = 1e-150;

/// A chance under this may owe more to `FLOOR` than to the dice.
pub(crate) const NEAR_FLOOR: f64 = 1e-135;

const MOST_ROWS: usize = 4_000_000;

/// Four-byte cells in all the states and remembered answers that are held at once.
const MOST_CELLS: usize = 60_000_000;

/// A unit of work is about a nanosecond.
#[derive(Clone, Debug)]
pub(crate) struct Meter {
    pub left: u64,
    /// Unlike `left`, this is not moved by an `attempt`.
    pub spent: u64,
    /// The most states in one distribution.
    pub most_rows: usize,
    /// Cells that are in use further up the stack, or remembered.
    pub held: usize,
    /// An endless tail is cut where its chance falls below this.
    pub tail: f64,
    /// Whether to follow a loop past `tail`, in the hope that it ends and so has a known greatest value.
    pub seeks_ends: bool,
    /// Whether a tail has been cut that may hold outcomes not seen elsewhere.
    pub has_open_tail: bool,
    /// The checks at which a state that fails is cut like a tail.
    pub forgiven: FxHashSet<SiteId>,
    /// The first fault that was forgiven.
    pub overflow: Option<Fault>,
    cancel: CancelToken,
}

impl Meter {
    pub fn new(work: u64, cancel: &CancelToken) -> Self {
        Self {
            left: work,
            spent: 0,
            most_rows: MOST_ROWS,
            held: 0,
            tail: 1e-16,
            seeks_ends: false,
            has_open_tail: false,
            forgiven: FxHashSet::default(),
            overflow: None,
            cancel: cancel.clone(),
        }
    }

    pub fn check_cancel(&self) -> Result<(), Stop> {
        match self.cancel.is_cancelled() {
            true => Err(Stop::Cancelled),
            false => Ok(()),
        }
    }

    /// As `check_cancel`, once in each stretch of rows.
    #[inline]
    pub fn check_cancel_at(&self, row: usize) -> Result<(), Stop> {
        match row % STRETCH {
            0 => self.check_cancel(),
            _ => Ok(()),
        }
    }

    /// A stable sort that can be cancelled. It sorts ever longer pieces, and each is two sorted runs, which
    /// the standard sort only has to merge.
    pub fn sort_by<T>(
        &self,
        items: &mut [T],
        compare: impl Fn(&T, &T) -> Ordering,
    ) -> Result<(), Stop> {
        let mut length = STRETCH;
        loop {
            for piece in items.chunks_mut(length) {
                self.check_cancel()?;
                piece.sort_by(&compare);
            }
            if length >= items.len() {
                return Ok(());
            }
            length *= 2;
        }
    }

    pub fn spend(&mut self, work: usize) -> Result<(), Stop> {
        self.check_cancel()?;
        self.left = self.left.checked_sub(work as u64).ok_or(Stop::TooLarge)?;
        self.spent += work as u64;
        Ok(())
    }

    /// Refuses a distribution that would take too much memory.
    pub fn fit(&self, rows: usize, width: usize) -> Result<(), Stop> {
        match rows <= self.most_rows {
            true => self.fit_memory(rows, width),
            false => Err(Stop::TooLarge),
        }
    }

    /// As `fit`, for rows that no loop will have to take through its turns.
    pub fn fit_memory(&self, rows: usize, width: usize) -> Result<(), Stop> {
        let fits = self.held + cells(rows, width) <= MOST_CELLS;
        if fits { Ok(()) } else { Err(Stop::TooLarge) }
    }

    /// Starts on a slice whose largest random loop has so many statements. More states than can be pushed
    /// through a few turns of that loop are hopeless, and seeing so early makes the refusal quick.
    pub fn start(&mut self, largest_loop: usize) {
        let affordable = self.left / (16 * largest_loop.max(1) as u64);
        self.most_rows = affordable.min(MOST_ROWS as u64) as usize;
        self.held = 0;
        self.has_open_tail = false;
        self.overflow = None;
    }

    /// Runs something that may fail harmlessly, on at most `allowance` of the work. The outer error is a
    /// cancellation, which is never harmless.
    pub fn attempt<T>(
        &mut self,
        allowance: u64,
        run: impl FnOnce(&mut Self) -> Result<T, Stop>,
    ) -> Result<Result<T, Stop>, Stop> {
        let kept_back = self.left.saturating_sub(allowance);
        self.left -= kept_back;
        let result = run(self);
        self.left += kept_back;
        self.check_cancel().map(|()| result)
    }
}

/// Each row also has a chance, and a share of an index.
pub(super) fn cells(rows: usize, width: usize) -> usize {
    rows.saturating_mul(width + 6)
}
