//! Steps for arrays, which write in place wherever they can.
//!
//! The IR's store makes a new array. But if nothing reads the old one afterwards, the new one takes over its
//! storage, and only the masked lanes of one item change. The arms of an `if` have different lanes, so both may
//! write over the same array, and the merge then costs nothing. Nor does carrying it round a loop:
//!
//! ```text
//! while ...           a is carried, in storage S
//!   if hit
//!     b = Store a     a is not read again in this arm, so b is written in S
//!   c = merge b, a    both are in S, and so is c
//!   a = c             which is in S already
//! ```
//!
//! Any other array is copied, under the mask of the arm or turn that needs it.

use std::sync::Arc;

use super::planner::BatchPlanner;
use super::storage::{Access, StorageId};
use crate::engine::simulate::columns::Slot;
use crate::engine::simulate::inputs::Input;
use crate::engine::simulate::steps::{ColumnStep, LaneAccess, LaneStep, StoreInFew};
use crate::program::{ArrayOp, Operand, Reg};

const READS_COLUMNS: Access = Access {
    writes: false,
    by_column: true,
};
const WRITES_COLUMNS: Access = Access {
    writes: true,
    by_column: true,
};

impl BatchPlanner<'_> {
    pub(super) fn array(
        &mut self,
        reg: Reg,
        op: &ArrayOp,
        mask: Slot,
        is_read_later: impl Fn(Reg) -> bool,
    ) {
        match *op {
            ArrayOp::Of(ref items) => {
                let storage = self.new_storage(items.len());
                for (out, item) in self
                    .storages
                    .access(storage, WRITES_COLUMNS)
                    .iter()
                    .zip(items)
                {
                    let from = self.input(*item);
                    self.push(ColumnStep::Copy { out: *out, from });
                }
                self.storages.give(storage, reg);
            }
            ArrayOp::Load { array, position } => self.load(reg, array, position, mask),
            ArrayOp::Store {
                array,
                position,
                value,
            } => {
                let is_dead = array.reg().is_some_and(|array| !is_read_later(array));
                let storage = self.take_or_copy(array, self.program.lengths[&reg], is_dead);
                self.store(storage, position, value, mask);
                self.storages.give(storage, reg);
            }
        }
    }

    pub(super) fn new_storage(&mut self, length: usize) -> StorageId {
        let items = (0..length).map(|_| self.take()).collect();
        self.storages.add(items)
    }

    /// A storage that holds the array and may be written over.
    pub(super) fn take_or_copy(
        &mut self,
        array: Operand,
        length: usize,
        is_dead: bool,
    ) -> StorageId {
        match self.storages.of(array) {
            Some(storage) if is_dead => self.storages.share(storage),
            Some(storage) => self.copy_of(storage),
            None => self.new_storage(length),
        }
    }

    fn copy_of(&mut self, storage: StorageId) -> StorageId {
        let items = self.storages.access(storage, READS_COLUMNS);
        let copy = self.new_storage(items.len());
        for (out, item) in self
            .storages
            .access(copy, WRITES_COLUMNS)
            .iter()
            .zip(&*items)
        {
            let from = Input::Column(*item);
            self.push(ColumnStep::Copy { out: *out, from });
        }
        copy
    }

    /// Puts each array in its storage, all at once, in the masked lanes.
    pub(super) fn move_arrays(&mut self, moves: &[(Operand, StorageId)], mask: Slot) {
        let needed = moves.iter().filter_map(|(array, into)| {
            let from = self.storages.of(*array)?;
            (from != *into).then_some((from, *into))
        });
        let needed: Vec<_> = needed.collect();
        // As in swapping two lists, a source may be another move's target.
        let saved: Vec<StorageId> = (needed.iter())
            .map(
                |(from, _)| match needed.iter().any(|(_, into)| into == from) {
                    true => self.copy_of(*from),
                    false => self.storages.share(*from),
                },
            )
            .collect();
        for (from, (_, into)) in saved.iter().zip(needed) {
            let items = self.storages.access(*from, READS_COLUMNS);
            for (out, item) in self
                .storages
                .access(into, WRITES_COLUMNS)
                .iter()
                .zip(&*items)
            {
                let (out, from) = (*out, *item);
                self.push(ColumnStep::Overwrite { out, mask, from });
            }
        }
        for storage in saved {
            self.free.extend(self.storages.release(storage));
        }
    }

    /// Notes that a region reads an alias from outside it.
    pub(super) fn reads_alias(&mut self, storage: StorageId) {
        self.storages.access(storage, READS_COLUMNS);
    }

    fn load(&mut self, reg: Reg, array: Operand, position: Operand, mask: Slot) {
        let Some(storage) = self.storages.of(array) else {
            self.define(reg);
            return;
        };
        let length = self.storages.all[storage].items.len();
        let places = self.program.range(position).places(1, length);
        if self.aliases.contains(&reg) {
            let items = self.storages.access(storage, READS_COLUMNS);
            self.slot_of[reg.index()] = items[*places.start()];
            self.storages.share(storage);
            return self.storages.give(storage, reg);
        }
        let (out, position) = (self.define(reg), self.column(position));
        if places.clone().count() > self.most_blended() {
            let access = self.by_lane(storage, [position, mask], false);
            return self.steps.push(LaneStep::Gather { out, access });
        }
        let items = self.storages.access(storage, READS_COLUMNS);
        self.append(self.choice(out, [position, mask], &items, places));
    }

    fn store(&mut self, storage: StorageId, position: Operand, value: Operand, mask: Slot) {
        let length = self.storages.all[storage].items.len();
        let places = self.program.range(position).places(1, length);
        let (position, from) = (self.column(position), self.column(value));
        if places.clone().count() > self.most_blended() {
            let access = self.by_lane(storage, [position, mask], true);
            return self.steps.push(LaneStep::Scatter { from, access });
        }
        let firsts = (*places.start() as i32 + 1..).step_by(4);
        let items = self.storages.access(storage, WRITES_COLUMNS);
        for (first, items) in firsts.zip(items[places].chunks(4)) {
            let items = items.into();
            self.push(ColumnStep::Store(StoreInFew {
                items,
                first,
                position,
                mask,
                from,
            }));
        }
    }

    fn by_lane(
        &mut self,
        storage: StorageId,
        [position, mask]: [Slot; 2],
        writes: bool,
    ) -> LaneAccess {
        let access = Access {
            writes,
            by_column: false,
        };
        let items: Arc<[Slot]> = self.storages.access(storage, access);
        let lanes = self.storages.all[storage]
            .lanes
            .unwrap_or_else(|| self.fresh());
        self.storages.all[storage].lanes = Some(lanes);
        LaneAccess {
            items,
            position,
            lanes,
            mask,
        }
    }
}
