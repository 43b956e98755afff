//! A `Program` to a `BatchPlan`: steps, and the columns that they need.

mod aliases;
mod arrays;
mod changes;
mod control;
mod folds;
mod lists;
mod planner;
mod schedule;
mod statements;
mod storage;

use rustc_hash::FxHashMap;

use super::columns::padded;
use super::fusion::Fused;
use super::lane::LANE_GROUP;
use super::lane_list::MOST_LANES;
use super::narrowing::Narrowing;
use super::steps::{BatchPlan, LANE_NUMBERS, Measured, ROOT_MASK};
use crate::program::{Operand, Program};
use planner::BatchPlanner;
use storage::Storages;

/// The values that all the columns may hold together, so that a huge program still fits in memory.
const MOST_CELLS: usize = 4 << 20;
/// The bytes of all the columns that stay near the CPU's second cache, and those of one array that stay in it.
const CACHED_BYTES: usize = 1 << 22;
const AT_RANDOM_BYTES: usize = 1 << 20;
/// Those of one column in a tile.
const TILE_BYTES: usize = 1984;
/// With fewer, choosing a step takes as long as running it.
const FEW_LANES: usize = 256;

pub(super) fn plan(program: &Program) -> BatchPlan {
    let mut program = program.clone();
    changes::store_changes_only(&mut program, planner::MOST_BLENDED);
    schedule::schedule(&mut program);
    let program = &program;
    let narrowing = Narrowing::of(program);
    let fused = Fused::find(program, &narrowing);
    let mut planner = BatchPlanner {
        program,
        aliases: aliases::find(program, &fused),
        fused,
        narrowing,
        storages: Storages::default(),
        slot_of: vec![ROOT_MASK; program.ranges.len()],
        free: Vec::new(),
        slots: LANE_NUMBERS + 1,
        constants: FxHashMap::default(),
        dice: Vec::new(),
        steps: Vec::new(),
    };
    let measured: Vec<Operand> = program
        .measures
        .iter()
        .flat_map(|measure| [measure.value, measure.given])
        .collect();
    planner.block(&program.body, ROOT_MASK, &measured, &[]);
    let mut masks = FxHashMap::from_iter([(Operand::TRUE, ROOT_MASK)]);
    let measures = (program.measures.iter())
        .map(|measure| {
            let mask = *masks
                .entry(measure.given)
                .or_insert_with(|| planner.narrow(ROOT_MASK, measure.given, true));
            Measured {
                value: planner.column(measure.value),
                bounds: program.range(measure.value),
                mask,
            }
        })
        .collect();
    let BatchPlanner {
        slots,
        constants,
        dice,
        steps,
        storages,
        narrowing,
        ..
    } = planner;
    let lane_bytes = if narrowing.is_possible { 2 } else { 4 };
    BatchPlan {
        steps,
        slots,
        lanes: lanes(slots, &storages, lane_bytes),
        smallest_tile: TILE_BYTES / lane_bytes,
        starts_narrow: narrowing.is_possible,
        lane_numbers: storages
            .all
            .iter()
            .filter_map(|it| it.lanes)
            .chain([LANE_NUMBERS])
            .collect(),
        constants: constants
            .into_iter()
            .map(|(value, slot)| (slot, narrowing.constant(value)))
            .collect(),
        dice,
        measures,
    }
}

/// Arrays that are read at random need the cache more than other columns, which are read in order.
fn lanes(slots: usize, storages: &Storages, lane_bytes: usize) -> usize {
    let cached = CACHED_BYTES / lane_bytes;
    let at_random = storages.all.iter().filter(|it| it.lanes.is_some());
    let longest = at_random.map(|it| it.items.len()).max().unwrap_or(1);
    let lanes = (cached / slots)
        .min(AT_RANDOM_BYTES / lane_bytes / longest)
        .max(FEW_LANES);
    padded(lanes.min(MOST_CELLS / slots)).clamp(LANE_GROUP, MOST_LANES)
}
