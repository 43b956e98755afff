//! The columns that hold arrays, which registers share them, and what each region does with them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::engine::simulate::columns::Slot;
use crate::program::{Operand, Reg};

/// A position in `Storages::all`.
pub(super) type StorageId = usize;

/// A column for each item. The successive values of one list share one, as each writes over the last.
pub(super) struct Storage {
    pub items: Arc<[Slot]>,
    /// Each lane's own number, once a step needs it. A region that packs this can leave the items where they are.
    pub lanes: Option<Slot>,
    holders: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Access {
    pub writes: bool,
    /// Whether it takes an item as a whole column, and not lane by lane through `Storage::lanes`.
    pub by_column: bool,
}

#[derive(Default)]
pub(super) struct Storages {
    pub all: Vec<Storage>,
    /// For the arrays that are alive, and the loads that are aliases of their items.
    held: FxHashMap<Reg, StorageId>,
    accesses: Vec<(StorageId, Access)>,
}

/// How far planning had got.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    storages: usize,
    accesses: usize,
}

impl Storages {
    /// The caller is its one holder.
    pub fn add(&mut self, items: Arc<[Slot]>) -> StorageId {
        self.all.push(Storage {
            items,
            lanes: None,
            holders: 1,
        });
        self.all.len() - 1
    }

    /// `None` for a plain register, or for an array that no trial reads.
    pub fn of(&self, operand: Operand) -> Option<StorageId> {
        self.held.get(&operand.reg()?).copied()
    }

    /// Makes the caller one more of its holders.
    pub fn share(&mut self, storage: StorageId) -> StorageId {
        self.all[storage].holders += 1;
        storage
    }

    /// Passes the caller's hold to a register.
    pub fn give(&mut self, storage: StorageId, reg: Reg) {
        self.held.insert(reg, storage);
    }

    /// Ends a hold, and gives the columns that this frees.
    pub fn release(&mut self, storage: StorageId) -> &[Slot] {
        let storage = &mut self.all[storage];
        storage.holders -= 1;
        if storage.holders == 0 {
            &storage.items
        } else {
            &[]
        }
    }

    /// The items, for a step that is about to be planned.
    pub fn access(&mut self, storage: StorageId, access: Access) -> Arc<[Slot]> {
        self.accesses.push((storage, access));
        self.all[storage].items.clone()
    }

    pub fn mark(&self) -> Mark {
        Mark {
            storages: self.all.len(),
            accesses: self.accesses.len(),
        }
    }

    /// Adds the columns that packing must move, for the steps planned since `mark`.
    pub fn add_moved(&self, mark: Mark, inputs: &mut Vec<Slot>, outputs: &mut Vec<Slot>) {
        let mut older: FxHashMap<StorageId, Access> = FxHashMap::default();
        for (storage, access) in &self.accesses[mark.accesses..] {
            if *storage < mark.storages {
                let all = older.entry(*storage).or_default();
                all.writes |= access.writes;
                all.by_column |= access.by_column;
            }
        }
        for (storage, access) in older {
            let Storage { items, lanes, .. } = &self.all[storage];
            if !access.by_column {
                inputs.extend(lanes);
                continue;
            }
            inputs.extend(&items[..]);
            if access.writes {
                outputs.extend(&items[..]);
            }
        }
        let newer = self.all[mark.storages..].iter().filter(|it| it.holders > 0);
        outputs.extend(newer.flat_map(|it| &it.items[..]));
    }
}
