//! One worker's state: its columns, its dice, and the work that its trials have done.

use fearless_simd::Level;

use super::columns::{Column, Columns, Slot};
use super::dice::Dice;
use super::lane::Lane;
use super::lane_list::LaneList;
use super::steps::{BatchPlan, WORK};
use crate::cancel::CancelToken;
use crate::engine::Stop;
use crate::program::{Fault, SiteId, WORK_LIMIT};

/// After this much work in one batch, its block starts again and counts each trial's own.
const UNCOUNTED_WORK: u64 = 100_000;

/// Why a narrow machine stops when a value is too large for it.
pub(super) const OUTGROWN: Stop = Stop::TooLarge;

pub(super) struct Machine<'a, L> {
    pub plan: &'a BatchPlan,
    pub cancel: &'a CancelToken,
    pub columns: Columns<L>,
    pub dice: Dice,
    /// No trial of this batch has done more work than this.
    pub most_work: u64,
    /// Whether each trial's own work is being counted, in the column `WORK`. Only wide lanes can.
    pub counts_work: bool,
    /// The full columns that packed regions have set aside, and their results on the way back.
    pub parked: Vec<Column<L>>,
}

impl<'a, L: Lane> Machine<'a, L> {
    pub fn new(plan: &'a BatchPlan, level: Level, cancel: &'a CancelToken) -> Self {
        let mut columns = Columns::new(level, plan.slots, plan.lanes);
        plan.constants
            .iter()
            .for_each(|(slot, value)| columns.slots[*slot].fill(L::of(*value)));
        for slot in &plan.lane_numbers {
            (columns.slots[*slot].iter_mut().zip(0..))
                .for_each(|(cell, lane)| *cell = L::wrap(lane));
        }
        Self {
            plan,
            cancel,
            columns,
            dice: Dice::new(level, &plan.dice),
            most_work: 0,
            counts_work: false,
            parked: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn check_cancel(&self) -> Result<(), Stop> {
        if self.cancel.is_cancelled() {
            Err(Stop::Cancelled)
        } else {
            Ok(())
        }
    }

    pub fn use_lanes(&mut self, lanes: usize, mask: Slot) {
        self.columns.lanes = lanes;
        let width = self.columns.width();
        self.columns.slots[mask][..lanes].fill(L::ONE);
        self.columns.slots[mask][lanes..width].fill(L::ZERO);
    }

    /// Counts work: at `most` this much in any lane. `each` gives a lane's true amount, if that is asked for.
    #[inline(always)]
    pub fn charge(
        &mut self,
        most: u64,
        site: SiteId,
        each: impl Fn(usize, &Columns<L>) -> i32,
    ) -> Result<(), Stop> {
        self.charge_lanes(most, site, 0..self.columns.lanes, each)
    }

    #[inline(always)]
    pub fn charge_listed(
        &mut self,
        lanes: &LaneList,
        site: SiteId,
        most: u64,
        each: impl Fn(usize) -> i32,
    ) -> Result<(), Stop> {
        self.charge_lanes(most, site, lanes.iter(), |lane, _| each(lane))
    }

    /// As `charge`, for the same amount in each masked lane. Every turn of a loop pays this, so it must vectorise.
    #[inline(always)]
    pub fn charge_each(&mut self, amount: i32, mask: Slot, site: SiteId) -> Result<(), Stop> {
        self.charge_with(amount as u64, site, |work, columns| {
            let mut passed = false;
            for (work, is_on) in work[..columns.lanes].iter_mut().zip(columns.get(mask)) {
                passed |= add_work(work, amount & -is_on.get());
            }
            passed
        })
    }

    #[inline(always)]
    fn charge_lanes(
        &mut self,
        most: u64,
        site: SiteId,
        lanes: impl Iterator<Item = usize>,
        each: impl Fn(usize, &Columns<L>) -> i32,
    ) -> Result<(), Stop> {
        self.charge_with(most, site, |work, columns| {
            lanes.fold(false, |passed, lane| {
                passed | add_work(&mut work[lane], each(lane, columns))
            })
        })
    }

    /// `add` adds to each trial's own work, and says whether any has passed the limit.
    #[inline(always)]
    fn charge_with(
        &mut self,
        most: u64,
        site: SiteId,
        add: impl FnOnce(&mut [L], &Columns<L>) -> bool,
    ) -> Result<(), Stop> {
        // Every tile of a batch does the same.
        if self.columns.first == 0 {
            self.most_work += most;
        }
        let mut passed = self.most_work > UNCOUNTED_WORK;
        if !L::IS_NARROW && self.counts_work {
            let mut work = self.columns.take(WORK);
            let tile = work.tile_mut(self.columns.first, self.columns.width());
            passed = add(tile, &self.columns);
            self.columns.slots[WORK] = work;
        }
        if passed {
            Err(Stop::Fault(Fault::TooMuchWork(site)))
        } else {
            Ok(())
        }
    }
}

/// Whether the trial has now passed the limit.
#[inline(always)]
fn add_work<L: Lane>(work: &mut L, more: i32) -> bool {
    let done = work.get().wrapping_add(more);
    *work = L::wrap(done);
    done > WORK_LIMIT as i32
}
