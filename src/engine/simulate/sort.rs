//! `sort`, a group of lanes at a time: by a network, or for a long list of few values by counting them.

use super::columns::Slot;
use super::lane::{LANE_GROUP, Lane};
use super::machine::Machine;
use super::network::Row;
use super::steps::LaneSort;
use crate::engine::Stop;
use crate::engine::vectors::vectorised;

/// What counting costs for each item and for each value that it may have, in pairs of a network.
const COUNTING_COST: usize = 10;

pub(super) fn sort<L: Lane>(
    machine: &mut Machine<L>,
    sort: &LaneSort,
    mask: Slot,
) -> Result<(), Stop> {
    let (mut rows, mut counts) = (vec![Row::splat(L::ZERO); sort.items.len()], Vec::new());
    // Counting pays where the values span no more than this. It throws no dice, so the choice changes no result.
    let most_span = (sort.network.len() / COUNTING_COST).saturating_sub(rows.len());
    for first in (0..machine.columns.width()).step_by(LANE_GROUP) {
        machine.check_cancel()?;
        let columns = &mut machine.columns;
        let mask = Row::<L>::load(columns, mask, first);
        vectorised!(columns.level, _ => {
            for (row, item) in rows.iter_mut().zip(&sort.items) {
                *row = Row::load(columns, *item, first);
            }
            if most_span == 0 || !sort_by_counting(&mut rows, mask, most_span, &mut counts) {
                sort.network.run(&mut rows);
            }
            for (place, output) in sort.places.iter().zip(&sort.outputs) {
                rows[*place].store(columns, *output, first);
            }
        });
    }
    Ok(())
}

/// False, with nothing changed, if the values of a masked lane lie too far apart.
#[inline(always)]
fn sort_by_counting<L: Lane>(
    rows: &mut [Row<L>],
    mask: Row<L>,
    most_span: usize,
    counts: &mut Vec<[u16; LANE_GROUP]>,
) -> bool {
    let (mut least, mut most) = (rows[0], rows[0]);
    for row in &*rows {
        (least, most) = (least.with(row, L::min), most.with(row, L::max));
    }
    let over = |value: L, lane: usize| value.get().abs_diff(least.0[lane].get()) as usize;
    let masked = (0..LANE_GROUP).filter(|lane| mask.0[*lane] != L::ZERO);
    let span = masked
        .map(|lane| over(most.0[lane], lane))
        .max()
        .unwrap_or(0);
    if span >= most_span {
        return false;
    }
    counts.clear();
    counts.resize(span + 1, [0; LANE_GROUP]);
    for row in &mut *rows {
        for (lane, value) in row.0.iter().enumerate() {
            let above = value.get().wrapping_sub(least.0[lane].get()) as usize;
            counts[above.min(span)][lane] += 1;
        }
        *row = least;
    }
    // Each value is put where its run starts, and the next overwrites one that has no run. The rest is then filled in.
    let (mut starts, last) = ([0; LANE_GROUP], rows.len() - 1);
    for (above, counts) in (0..).zip(&*counts) {
        for (lane, start) in starts.iter_mut().enumerate() {
            let value = L::wrap(least.0[lane].get().wrapping_add(above));
            rows[last.min(*start)].0[lane] = value.min(most.0[lane]);
            *start += usize::from(counts[lane]);
        }
    }
    let mut so_far = least;
    for row in rows {
        so_far = so_far.with(row, L::max);
        *row = so_far;
    }
    true
}
