//! Reads and writes a long list, where each lane wants a different item. The cost is the same at any length.

use fearless_simd::prelude::*;

use super::columns::{Columns, Slot, padded};
use super::kernels::{count, overwrite};
use super::lane::{Lane, read_lanes, set_lanes};
use super::steps::LaneAccess;
use crate::engine::vectors::vectorised;

/// A position past either end takes that end.
pub(super) fn gather<L: Lane>(columns: &mut Columns<L>, out: Slot, access: &LaneAccess) {
    let (mask, width) = (columns.get(access.mask), columns.width());
    let wanted = vectorised!(columns.level, simd => count(simd, mask));
    let mut column = columns.take(out);
    if let Some(position) = shared_position(columns, access) {
        let item = access.items[position.clamp(1, access.items.len() as i32) as usize - 1];
        column[..width].copy_from_slice(columns.get(item));
    } else if wanted * 3 > width * 2 {
        let read = [access.position, access.lanes].map(|it| columns.get(it));
        fetch(columns, &access.items, &mut column[..width], read);
    } else {
        let (lanes, mut values) = (columns.masked_lanes(access.mask), columns.spare());
        let packed = [access.position, access.lanes].map(|it| columns.pack(&lanes, it));
        let read = packed.each_ref().map(|it| &it[..]);
        fetch(columns, &access.items, &mut values[..padded(wanted)], read);
        lanes.scatter(&values, &mut column);
        (packed.into_iter().chain([values])).for_each(|it| columns.release(it));
        columns.release_list(lanes);
    }
    columns.slots[out] = column;
}

fn fetch<L: Lane>(
    columns: &Columns<L>,
    items: &[Slot],
    out: &mut [L],
    [position, numbers]: [&[L]; 2],
) {
    let last = L::wrap(items.len() as i32);
    vectorised!(columns.level, simd => {
        set_lanes!(simd, out, position => position.max(L::ONE).min(last) - L::ONE)
    });
    // A lane outside the mask may have rubbish for its number.
    let read = |item: &[L], number: &L| item.get(number.index()).copied().unwrap_or(L::ZERO);
    let are_many = items.len() < out.len();
    let each = out.iter_mut().zip(numbers);
    if are_many {
        let items: Vec<&[L]> = items.iter().map(|slot| &columns.slots[*slot][..]).collect();
        each.for_each(|(place, number)| *place = read(items[place.index()], number));
    } else {
        each.for_each(|(place, number)| {
            *place = read(&columns.slots[items[place.index()]], number)
        });
    }
}

/// A position past either end writes nothing.
pub(super) fn scatter<L: Lane>(columns: &mut Columns<L>, from: Slot, access: &LaneAccess) {
    if let Some(position) = shared_position(columns, access) {
        if let Some(item) = access.items.get((position as usize).wrapping_sub(1)) {
            write_column(columns, *item, [access.mask, from]);
        }
        return;
    }
    let writing = columns.masked_lanes(access.mask);
    let taken = [access.position, access.lanes, from].map(|it| columns.pack(&writing, it));
    let [positions, numbers, values] = taken.each_ref().map(|it| &it[..writing.len()]);
    for ((position, number), value) in positions.iter().zip(numbers).zip(values) {
        if let Some(item) = access.items.get(position.index().wrapping_sub(1)) {
            columns.slots[*item][number.index()] = *value;
        }
    }
    taken.into_iter().for_each(|it| columns.release(it));
    columns.release_list(writing);
}

/// The position, if all the masked lanes have the same one and are where the items have them, as in a counted loop.
fn shared_position<L: Lane>(columns: &Columns<L>, access: &LaneAccess) -> Option<i32> {
    let [mask, position, numbers] =
        [access.mask, access.position, access.lanes].map(|it| columns.get(it));
    let mut masked = (position.iter().zip(mask)).filter(|it| *it.1 != L::ZERO);
    let first = *masked.next()?.0;
    if masked.take(3).any(|it| *it.0 != first) {
        return None;
    }
    let is_shared = vectorised!(columns.level, simd => {
        let (first, mut strays) = (first.splat(simd), L::ZERO.splat(simd));
        read_lanes!(simd, mask, position => strays |= position.simd_eq(first).select(strays, mask));
        let moved = numbers.iter().zip(0_i16..).fold(0, |moved, it| moved | (it.0.get() as i16 ^ it.1));
        moved == 0 && strays.reduce_sum() == L::ZERO
    });
    is_shared.then_some(first.get())
}

/// By way of a spare, since the item may itself be one of the columns that are read.
fn write_column<L: Lane>(columns: &mut Columns<L>, item: Slot, read: [Slot; 2]) {
    let (mut spare, width) = (columns.spare(), columns.width());
    let ([mask, from], new) = (read.map(|it| columns.get(it)), &mut spare[..width]);
    new.copy_from_slice(columns.get(item));
    vectorised!(columns.level, simd => overwrite(simd, new, mask, from));
    columns.slots[item][..width].copy_from_slice(&spare[..width]);
    columns.release(spare);
}
