//! Lane packing: running a region on just the lanes that need it.
//!
//! A step costs the same however few lanes are in its mask, and late in a loop nearly all have
//! finished. So the masked lanes of the region's inputs are gathered to the front of spare columns,
//! the region runs on that narrower batch, and its outputs are scattered back:
//!
//! ```text
//! mask    0  1  0  0  1  0  1  0     lanes 1, 4 and 6
//! hp      0  7  0  0  3  0  9  0     parked meanwhile
//! packed  7  3  9                    the region runs on three lanes, and leaves 2 0 5
//! hp      0  2  0  0  0  0  5  0
//! ```
//!
//! The spare columns take the slots of the full ones, so the steps need no change, and packing can
//! nest: a loop packs again each time that its lanes have thinned. Packing changes which lane gets
//! which die, so it is decided by counted costs, never by the CPU or the clock.

use super::kernels::count;
use super::lane::{LANE_GROUP, Lane};
use super::lane_list::LaneList;
use super::machine::Machine;
use super::steps::{Region, WORK};
use crate::engine::Stop;
use crate::engine::vectors::vectorised;

/// For one lane, in simple operations: listing the masked lanes, and moving a value by itself or in a shuffle.
const LISTING_COST: usize = 4;
const MOVING_COST: usize = 14;
const SHUFFLING_COST: usize = 3;
/// What it costs to start on a column, however few its lanes.
const COLUMN_COST: usize = 800;

impl<L: Lane> Machine<'_, L> {
    pub fn count(&self, mask: &[L]) -> usize {
        vectorised!(self.columns.level, simd => count(simd, mask))
    }

    /// Whether the lanes saved, each at `saving`, are worth moving the others together and back.
    pub fn is_worth_packing(&self, region: &Region, active: usize, saving: usize) -> bool {
        let (width, moved) = (
            self.columns.width(),
            region.inputs.len() + region.outputs.len(),
        );
        let saved = (width - active.next_multiple_of(LANE_GROUP)).saturating_mul(saving);
        let moving = (active * MOVING_COST).min(width * SHUFFLING_COST);
        saved > width * LISTING_COST + moved * (moving + COLUMN_COST)
    }

    /// Whether a look at the first few lanes shows that a region is needed, and not worth packing.
    #[inline(always)]
    pub fn is_plainly_busy(&self, region: &Region) -> bool {
        const SAMPLE: usize = 128;
        let mask = self.columns.get(region.mask);
        mask.first_chunk::<SAMPLE>().is_some_and(|sample| {
            let fewest_likely =
                self.count(sample).saturating_sub(SAMPLE / 16) * mask.len() / SAMPLE;
            fewest_likely > 0 && !self.is_worth_packing(region, fewest_likely, region.cost)
        })
    }

    /// Runs `body` on the first `most` masked lanes alone, moved together. Any others stay in the mask.
    #[inline(always)]
    pub fn run_packed(
        &mut self,
        region: &Region,
        most: usize,
        body: impl FnOnce(&mut Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (mut lanes, all_lanes) = (self.columns.masked_lanes(region.mask), self.columns.lanes);
        let is_all = lanes.len() <= most;
        lanes.truncate(most);
        self.move_in(region, &lanes);
        body(self)?;
        self.columns.lanes = all_lanes;
        self.move_out(region, &lanes);
        if !is_all {
            lanes
                .iter()
                .for_each(|lane| self.columns.slots[region.mask][lane] = L::ZERO);
        }
        self.columns.release_list(lanes);
        Ok(())
    }

    /// As `run_packed`, for the rest of a loop that is packed already. Its inputs are parked further out, so all
    /// that is set aside is the outputs of the lanes that have finished, and memory does not grow with each packing.
    pub fn run_repacked(
        &mut self,
        region: &Region,
        body: impl FnOnce(&mut Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (columns, work) = (&mut self.columns, self.counts_work.then_some(WORK));
        let (going, mut finished) = (columns.masked_lanes(region.mask), columns.spare_list());
        finished.fill_with_rest(&going);
        let outputs = || region.outputs.iter().copied().chain(work).enumerate();
        let (each, all_lanes) = (finished.len(), columns.lanes);
        let mut saved = vec![L::ZERO; outputs().count() * each + columns.width()];
        for (place, slot) in outputs() {
            finished.gather(&columns.slots[slot], &mut saved[place * each..]);
        }
        for slot in region.inputs.iter().copied().chain(work) {
            let column = columns.pack(&going, slot);
            columns.replace(slot, column);
        }
        self.use_lanes(going.len(), region.mask);
        body(self)?;
        let columns = &mut self.columns;
        columns.lanes = all_lanes;
        for (place, slot) in outputs() {
            let mut column = columns.spare();
            going.scatter(&columns.slots[slot], &mut column);
            finished.scatter(&saved[place * each..], &mut column);
            columns.replace(slot, column);
        }
        columns.release_list(going);
        columns.release_list(finished);
        Ok(())
    }

    fn move_in(&mut self, region: &Region, lanes: &LaneList) {
        for slot in region
            .inputs
            .iter()
            .copied()
            .chain(self.counts_work.then_some(WORK))
            .chain([region.mask])
        {
            let column = match slot == region.mask {
                true => self.columns.spare(),
                false => self.columns.pack(lanes, slot),
            };
            self.parked
                .push(std::mem::replace(&mut self.columns.slots[slot], column));
        }
        self.use_lanes(lanes.len(), region.mask);
    }

    fn move_out(&mut self, region: &Region, lanes: &LaneList) {
        let work = self.counts_work.then_some(WORK);
        // Our parked columns are the last. The packed outputs join them, before the full columns
        // return to slots that may be the same.
        let inputs = self.parked.len() - region.inputs.len() - work.iter().len() - 1;
        for slot in region.outputs.iter().copied().chain(work) {
            let spare = self.columns.spare();
            self.parked
                .push(std::mem::replace(&mut self.columns.slots[slot], spare));
        }
        let mut parked = self.parked.drain(inputs..);
        for (slot, column) in region
            .inputs
            .iter()
            .copied()
            .chain(work)
            .chain([region.mask])
            .zip(&mut parked)
        {
            self.columns.replace(slot, column);
        }
        for (slot, column) in region.outputs.iter().copied().chain(work).zip(parked) {
            lanes.scatter(&column, &mut self.columns.slots[slot]);
            self.columns.release(column);
        }
    }
}
