//! Reads and writes a long list, where each lane wants a different item. The cost is the same at any length.

use super::columns::{Columns, Slot};
use super::steps::LaneAccess;

/// Leaves rubbish where the position or the lane is.
pub(super) fn gather(columns: &mut Columns, out: Slot, access: &LaneAccess) {
    let (mut column, items) = (columns.take(out), &access.items[..]);
    let (positions, lanes) = (columns.get(access.position), columns.get(access.lanes));
    let place = |position: i32| position.clamp(1, items.len() as i32) as usize - 1;
    let read = |item: &[i32], lane: i32| item.get(lane as usize).copied().unwrap_or(0);
    let each = column.iter_mut().zip(positions).zip(lanes);
    if items.len() < positions.len() {
        let items: Vec<&[i32]> = items.iter().map(|slot| &columns.slots[*slot][..]).collect();
        each.for_each(|((out, position), lane)| *out = read(items[place(*position)], *lane));
    } else {
        each.for_each(|((out, position), lane)| {
            *out = read(&columns.slots[items[place(*position)]], *lane)
        });
    }
    columns.slots[out] = column;
}

/// A position of 0 writes nothing.
pub(super) fn scatter(columns: &mut Columns, from: Slot, access: &LaneAccess) {
    let mut writing = columns.spare_list();
    writing.fill(columns.get(access.position));
    let slots = [access.position, access.lanes, from];
    let taken = slots.map(|slot| columns.take(slot));
    let [positions, numbers, values] = taken.each_ref().map(|column| &column[..]);
    for lane in writing.iter() {
        if let Some(item) = access.items.get((positions[lane] as usize).wrapping_sub(1)) {
            columns.slots[*item][numbers[lane] as usize] = values[lane];
        }
    }
    for (slot, column) in slots.into_iter().zip(taken) {
        columns.slots[slot] = column;
    }
    columns.release_list(writing);
}
