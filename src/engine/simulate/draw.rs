//! The step that draws from a solved table, and hands out the outcome's values.

use super::columns::{Columns, Slot};
use super::dice::{Dice, Die};
use super::lane::Lane;
use super::sampler::{Field, Sampler};
use crate::engine::vectors::vectorised;

pub(super) struct Draw {
    pub sampler: Sampler,
    pub key: Slot,
    /// It picks a bucket.
    pub die: Die,
    pub mask: Slot,
    pub outputs: Vec<(Slot, Field)>,
}

impl Draw {
    pub fn run<L: Lane>(&self, columns: &mut Columns<L>, dice: &mut Dice) {
        let (first, width, mut thrown) = (columns.first, columns.width(), columns.spare());
        let mut codes = std::mem::take(&mut columns.codes);
        codes.resize(width.max(codes.len()), 0);
        let read = [columns.get(self.key), columns.get(self.mask)];
        dice.throw(self.die, &mut thrown[..width], columns, read[1]);
        let drawn = &mut codes[..width];
        vectorised!(columns.level, simd => {
            self.sampler.draw(simd, drawn, &thrown, read, &mut dice.generator)
        });
        for (slot, field) in &self.outputs {
            let (level, out) = (columns.level, columns.slots[*slot].tile_mut(first, width));
            vectorised!(level, _ => field.read(out, drawn));
        }
        columns.codes = codes;
        columns.release(thrown);
    }
}
