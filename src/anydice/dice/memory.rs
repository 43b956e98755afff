//! Counts the bytes in the dice and sequences that are alive.

use std::cell::Cell;
use std::rc::Rc;

#[derive(Default)]
pub(super) struct Memory(Rc<Cell<usize>>);

/// A share of the count, which is given back when it is dropped.
pub(in crate::anydice) struct Held {
    total: Rc<Cell<usize>>,
    bytes: usize,
}

impl Memory {
    pub fn bytes(&self) -> usize {
        self.0.get()
    }

    pub fn hold(&self, bytes: usize) -> Held {
        self.0.set(self.0.get() + bytes);
        Held {
            total: self.0.clone(),
            bytes,
        }
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.total.set(self.total.get() - self.bytes);
    }
}
