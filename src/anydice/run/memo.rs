//! The answers of earlier calls, which turn most recursion from a tree into a table.
//!
//! An answer that never met the depth limit holds at any depth with room for its calls. One that met it holds
//! only at its own depth.
//!
//! Looking costs time too, and a function that is called with a million different rolls never gains by it. So each
//! has credit, which a look spends and a hit earns back. One with none left is not looked up until it has done
//! enough other work for the looks to be a small share.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::anydice::dice::Value;
use crate::anydice::syntax::SignatureId;

const FIRST_CREDIT: i64 = 3_000_000;
const BYTES_OF_AN_ENTRY: usize = 300;

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub signature: SignatureId,
    /// The arguments, and then the free variables.
    pub values: SmallVec<[Option<Value>; 4]>,
    /// Only for an answer that met the limit.
    pub depth: Option<usize>,
}

#[derive(Clone)]
pub(super) struct Entry {
    pub value: Value,
    /// How many levels of calls it took, or tried to, counting its own.
    pub levels: usize,
    pub work: u64,
}

pub(super) struct Memo {
    entries: FxHashMap<Key, Entry>,
    bytes: usize,
    credit: Vec<i64>,
}

impl Key {
    /// Of one look.
    pub fn work(&self) -> usize {
        let items = self.values.iter().flatten().map(|it| it.items().len());
        120 + 15 * self.values.len() + 2 * items.sum::<usize>()
    }
}

impl Memo {
    pub fn new(signatures: usize) -> Self {
        Self {
            entries: FxHashMap::default(),
            bytes: 0,
            credit: vec![FIRST_CREDIT; signatures],
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn forget(&mut self) {
        (self.entries, self.bytes) = (FxHashMap::default(), 0);
    }

    pub fn is_worth_a_look(&self, signature: SignatureId) -> bool {
        self.credit[signature] > 0
    }

    /// For a call that had to be worked out.
    pub fn note_work(&mut self, signature: SignatureId, work: u64) {
        self.earn(signature, work as i64 / 16);
    }

    fn earn(&mut self, signature: SignatureId, work: i64) {
        self.credit[signature] = self.credit[signature].saturating_add(work);
    }

    /// For a call from this depth, with room for so many levels more.
    pub fn find(&mut self, key: &mut Key, depth: usize, room: usize) -> Option<Entry> {
        key.depth = None;
        let found = (self.entries.get(key).filter(|it| it.levels <= room))
            .or_else(|| {
                key.depth = Some(depth);
                self.entries.get(key)
            })
            .cloned();
        let saved = found.as_ref().map_or(0, |entry| entry.work as i64);
        self.earn(key.signature, saved - key.work() as i64);
        found
    }

    pub fn insert(&mut self, key: Key, entry: Entry) {
        self.earn(key.signature, -2 * key.work() as i64);
        self.bytes += BYTES_OF_AN_ENTRY + 16 * key.values.len();
        self.entries.insert(key, entry);
    }
}
