//! A set of rows of numbers, all of one width, each with a number of its own.

const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

pub(in crate::engine::best_play) struct Keys {
    width: usize,
    /// Each key and then its number, in the order added.
    cells: Vec<i32>,
    /// Open addressing: the top half of a hash, over a row + 1. It is 0 where empty.
    slots: Vec<u64>,
    len: usize,
}

impl Keys {
    pub fn new(width: usize) -> Self {
        Self {
            width,
            cells: Vec::new(),
            slots: vec![0; 8],
            len: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bytes(&self) -> usize {
        4 * self.cells.len() + 8 * self.slots.len()
    }

    #[inline]
    pub fn key(&self, row: usize) -> &[i32] {
        &self.cells[row * (self.width + 1)..][..self.width]
    }

    /// The number that the key has, which is `number` if it is new.
    #[inline]
    pub fn insert(&mut self, key: &[i32], number: u32) -> u32 {
        let mix = |hash: u64, cell: &i32| {
            (hash.rotate_left(23) ^ u64::from(*cell as u32)).wrapping_mul(MIXER)
        };
        let hash = key.iter().fold(MIXER, mix) >> 32 << 32;
        let mut at = self.home(hash);
        while self.slots[at] != 0 {
            if self.slots[at] >> 32 << 32 == hash {
                let row = &self.cells[(self.slots[at] as u32 as usize - 1) * (self.width + 1)..];
                if key.iter().zip(row).all(|(a, b)| a == b) {
                    return row[self.width] as u32;
                }
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
        self.cells.extend(key);
        self.cells.push(number as i32);
        self.len += 1;
        self.slots[at] = hash | self.len as u64;
        if 8 * self.len > 5 * self.slots.len() {
            self.grow();
        }
        number
    }

    /// From the top bits, so that growing reads and writes in order.
    #[inline]
    fn home(&self, hash: u64) -> usize {
        (hash >> (64 - self.slots.len().trailing_zeros())) as usize
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![0; 2 * self.slots.len()];
        for slot in std::mem::replace(&mut self.slots, larger) {
            if slot != 0 {
                let mut at = self.home(slot);
                while self.slots[at] != 0 {
                    at = (at + 1) & (self.slots.len() - 1);
                }
                self.slots[at] = slot;
            }
        }
    }
}
