//! What the machine runs: steps over numbered columns.
//!
//! A *mask* is a column with 1 for each lane whose trial is really at this step. Other lanes are
//! worked on too and hold rubbish, so no step may panic on any value, and only a masked lane can
//! fault. Nor may rubbish decide how many random numbers are drawn: it depends on what the thread
//! ran before.

use std::sync::Arc;

use smallvec::SmallVec;

use super::arithmetic::Divisor;
use super::columns::Slot;
use super::dice::Die;
use super::draw::Draw;
use super::fold::Fold;
use super::inputs::{Input, Test, Tests};
use super::lane::Constant;
use super::lookup::LookupTable;
use super::network::Network;
use super::pool::DicePool;
use crate::program::{BinOp, Range, Roll, SiteId};

/// The mask of the whole batch.
pub(super) const ROOT_MASK: Slot = 0;
/// Each trial's loop turns and dice, when they are being counted one by one.
pub(super) const WORK: Slot = 1;
/// Each lane's own number. It is never packed.
pub(super) const LANE_NUMBERS: Slot = 2;

pub(super) struct BatchPlan {
    pub steps: Vec<LaneStep>,
    pub slots: usize,
    /// Trials in a batch.
    pub lanes: usize,
    pub smallest_tile: usize,
    /// Whether to try narrow lanes first.
    pub starts_narrow: bool,
    /// Columns that hold one value throughout.
    pub constants: Vec<(Slot, Constant)>,
    /// Columns that hold each lane's own number.
    pub lane_numbers: Vec<Slot>,
    /// The sides of each die that has a stream of its own.
    pub dice: Vec<i32>,
    pub measures: Vec<Measured>,
}

pub(super) struct Measured {
    pub value: Slot,
    pub bounds: Range,
    /// The trials that count.
    pub mask: Slot,
}

/// A step's `out` is never one of its inputs.
pub(super) enum ColumnStep {
    Copy {
        out: Slot,
        from: Input,
    },
    Binary {
        op: BinOp,
        out: Slot,
        a: Slot,
        b: Input,
    },
    Linear {
        out: Slot,
        from: Slot,
        times: Constant,
        plus: Constant,
    },
    Divide {
        out: Slot,
        from: Slot,
        by: Divisor,
        gives_remainder: bool,
    },
    /// Whether all the tests pass, or with `flips` whether they do not.
    All {
        out: Slot,
        tests: Tests,
        flips: bool,
    },
    Select {
        out: Slot,
        condition: Test,
        /// For the lanes that pass, and for the rest.
        arms: [Input; 2],
    },
    /// Lanes outside the mask keep what they had.
    Overwrite {
        out: Slot,
        mask: Slot,
        from: Slot,
    },
    Fold {
        out: Slot,
        fold: Box<Fold>,
    },
    Store(StoreInFew),
    /// The items start at the position `first`.
    Choose {
        out: Slot,
        position: Slot,
        first: i32,
        items: Arc<[Slot]>,
    },
    Lookup {
        out: Slot,
        index: Slot,
        table: Arc<LookupTable>,
    },
    Throw {
        out: Slot,
        die: Die,
        mask: Slot,
        site: SiteId,
    },
    Draw(Box<Draw>),
    /// Faults in any lane that passes all the tests, of which the first is its mask.
    Check {
        fails: Tests,
        shown: Slot,
        site: SiteId,
    },
    /// A check that a sum or difference does not overflow.
    CheckFits {
        subtracts: bool,
        a: Slot,
        b: Slot,
        mask: Slot,
        site: SiteId,
    },
    /// Stops a narrow machine unless the value, or its product with another, is sure to be small.
    Guard {
        value: Slot,
        times: Option<Slot>,
        mask: Slot,
    },
}

/// Overwrites the item at each masked lane's position, where these are at `first` and the places after it.
pub(super) struct StoreInFew {
    pub items: SmallVec<[Slot; 4]>,
    pub first: i32,
    pub position: Slot,
    pub mask: Slot,
    pub from: Slot,
}

pub(super) enum LaneStep {
    /// Steps with no branch among them, which can run on a few lanes at a time.
    Straight(Vec<ColumnStep>),
    Gather {
        out: Slot,
        access: LaneAccess,
    },
    Scatter {
        from: Slot,
        access: LaneAccess,
    },
    Pool(Box<DicePool>),
    /// A roll with no faster form. Its registers are slots.
    Roll {
        roll: Box<Roll>,
        mask: Slot,
    },
    /// Each of these three comes with its mask.
    Order(Box<LaneOrder>, Slot),
    Sort(Box<LaneSort>, Slot),
    Deal(Box<LaneDeal>, Slot),
    Guarded(Box<Region>),
    Loop(Box<LaneLoop>),
}

/// An item of a long list for each lane.
pub(super) struct LaneAccess {
    pub items: Arc<[Slot]>,
    pub position: Slot,
    /// Where each lane is in the items' columns, which packing may have left as they were.
    pub lanes: Slot,
    pub mask: Slot,
}

/// With no network, each lane is done by itself.
pub(super) struct LaneOrder {
    pub items: Vec<Slot>,
    pub outputs: Vec<Slot>,
    pub network: Option<Network>,
    /// The stream of dice that breaks ties for the network.
    pub ties: usize,
}

pub(super) struct LaneSort {
    pub items: Vec<Slot>,
    /// Each output's place among the sorted items.
    pub places: Vec<usize>,
    pub outputs: Vec<Slot>,
    pub network: Network,
}

pub(super) struct LaneDeal {
    pub size: usize,
    /// One for each card drawn, or none if each lane is done by itself.
    pub dice: Vec<Die>,
    /// Where each card drawn is in the deck.
    pub positions: Vec<Slot>,
    pub site: SiteId,
}

/// Steps that are passed over where no lane needs them, and run on the masked lanes alone where few do.
pub(super) struct Region {
    pub mask: Slot,
    pub steps: Vec<LaneStep>,
    pub inputs: Vec<Slot>,
    pub outputs: Vec<Slot>,
    /// For one lane, in simple operations.
    pub cost: usize,
}

/// The region's inputs include the carried columns, and its outputs are those read after the loop.
pub(super) struct LaneLoop {
    pub turn: Region,
    pub goes_on: Slot,
    pub updates: Vec<Update>,
    /// What a turn counts for against the work limit.
    pub work: i32,
    pub site: SiteId,
}

/// A carried column taking its next value.
pub(super) struct Update {
    pub carried: Slot,
    pub next: Slot,
    /// Whether lanes that have finished must keep their value.
    pub is_output: bool,
    /// Whether nothing else needs `next`, so that the two columns can simply change places.
    pub can_swap: bool,
}

impl LaneStep {
    /// Whether its work depends on the dice, and so may be far more than `cost` says.
    pub fn can_run_long(&self) -> bool {
        match self {
            Self::Loop(_) | Self::Roll { .. } => true,
            Self::Pool(pool) => pool.can_run_long(),
            Self::Guarded(region) => region.steps.iter().any(Self::can_run_long),
            _ => false,
        }
    }

    /// For one lane, in simple operations.
    pub fn cost(&self) -> usize {
        match self {
            Self::Straight(steps) => steps.iter().map(ColumnStep::cost).sum(),
            // These pass over the lanes outside their mask, so packing saves little.
            Self::Gather { .. } | Self::Scatter { .. } => 4,
            Self::Pool(pool) => pool.cost(),
            Self::Roll { .. } => 8,
            Self::Order(order, _) => order.items.len() * 24,
            Self::Sort(sort, _) => {
                (2 * sort.network.len() + sort.items.len()).min(sort.items.len() * 40)
            }
            Self::Deal(deal, _) => deal.positions.len() * (6 + deal.positions.len().min(128) / 2),
            Self::Guarded(region) => 1 + region.cost / 2,
            Self::Loop(repeat) => repeat.turn.cost.saturating_mul(4),
        }
    }
}

impl ColumnStep {
    fn cost(&self) -> usize {
        match self {
            Self::Binary {
                op: BinOp::Div | BinOp::Mod,
                ..
            } => 12,
            Self::Divide { .. } => 2,
            Self::Choose { items, .. } => items.len().next_multiple_of(4),
            Self::All { tests, .. } | Self::Check { fails: tests, .. } => tests.len(),
            Self::Fold { fold, .. } => fold.cost(),
            Self::Store(store) => 1 + store.items.len(),
            Self::Lookup { table, .. } => table.cost(),
            Self::Throw {
                die: Die::Stream(_),
                ..
            } => 5,
            Self::Throw {
                die: Die::FewSides(..),
                ..
            } => 14,
            Self::Throw { .. } => 60,
            Self::Draw(_) => 36,
            _ => 1,
        }
    }
}
