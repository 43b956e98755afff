//! One worker's state: its columns, its dice, and the work that its trials have done.

use super::columns::{Column, Columns, LANE_GROUP, MOST_LANES, Slot};
use super::dice::Dice;
use super::steps::{BatchPlan, WORK};
use crate::cancel::CancelToken;
use crate::engine::Stop;
use crate::program::{Fault, SiteId, WORK_LIMIT};

/// After this much work in one batch, its block starts again and counts each trial's own.
const UNCOUNTED_WORK: u64 = 100_000;

/// Any mask of the first so many lanes is a stretch of this.
static ONES_THEN_ZEROS: [i32; MOST_LANES + LANE_GROUP] = {
    let (mut mask, mut lane) = ([0; MOST_LANES + LANE_GROUP], 0);
    while lane < MOST_LANES {
        mask[lane] = 1;
        lane += 1;
    }
    mask
};

pub(super) struct Machine<'a> {
    pub plan: &'a BatchPlan,
    pub cancel: &'a CancelToken,
    pub columns: Columns,
    pub dice: Dice,
    /// No trial of this batch has done more work than this.
    pub most_work: u64,
    /// Whether each trial's own work is being counted, in the column `WORK`.
    pub counts_work: bool,
    /// The full columns that packed regions have set aside, and their results on the way back.
    pub parked: Vec<Column>,
}

impl<'a> Machine<'a> {
    pub fn new(plan: &'a BatchPlan, cancel: &'a CancelToken) -> Self {
        let mut columns = Columns::new(plan.slots, plan.lanes);
        plan.constants
            .iter()
            .for_each(|(slot, value)| columns.slots[*slot].fill(*value));
        for slot in &plan.lane_numbers {
            (columns.slots[*slot].iter_mut().zip(0..)).for_each(|(cell, lane)| *cell = lane);
        }
        Self {
            plan,
            cancel,
            columns,
            dice: Dice::new(&plan.dice),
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
        self.columns.slots[mask][..width]
            .copy_from_slice(&ONES_THEN_ZEROS[MOST_LANES - lanes..][..width]);
    }

    /// Counts work: at `most` this much in any lane. `each` adds the true amounts to a column, if asked.
    #[inline(always)]
    pub fn charge(
        &mut self,
        most: u64,
        site: SiteId,
        each: impl FnOnce(&mut [i32], &Columns),
    ) -> Result<(), Stop> {
        // Every tile of a batch does the same.
        if self.columns.first == 0 {
            self.most_work += most;
        }
        let mut passed = self.most_work
            > if self.counts_work {
                WORK_LIMIT.into()
            } else {
                UNCOUNTED_WORK
            };
        if self.counts_work {
            let mut work = self.columns.take(WORK);
            let tile = work.tile_mut(self.columns.first, self.columns.width());
            each(tile, &self.columns);
            passed &= tile[..self.columns.lanes]
                .iter()
                .any(|work| *work > WORK_LIMIT as i32);
            self.columns.slots[WORK] = work;
        }
        if passed {
            Err(Stop::Fault(Fault::TooMuchWork(site)))
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    pub fn charge_each(&mut self, amount: i32, mask: Slot, site: SiteId) -> Result<(), Stop> {
        self.charge(amount as u64, site, |work, columns| {
            work.iter_mut()
                .zip(columns.get(mask))
                .for_each(|(work, counts)| *work = work.wrapping_add(amount * counts));
        })
    }
}
