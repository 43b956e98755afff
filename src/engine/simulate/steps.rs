//! What the machine runs: steps over numbered columns.
//!
//! A *mask* is a column with 1 for each lane whose trial is really at this step. Other lanes are
//! worked on too and hold rubbish, so no step may panic on any value, and only a masked lane can
//! fault. Nor may rubbish decide how many random numbers are drawn: it depends on what the thread
//! ran before.

use std::sync::Arc;

use super::columns::Slot;
use super::dice::Die;
use super::fold::Fold;
use super::inputs::{Input, Test, Tests};
use super::network::Network;
use super::packed::PackedTable;
use super::pool::DicePool;
use super::sampler::Sampler;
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
    /// Columns that hold one value throughout.
    pub constants: Vec<(Slot, i32)>,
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
    /// A constant on the left.
    Reversed {
        op: BinOp,
        out: Slot,
        a: i32,
        b: Slot,
    },
    /// `((from - less) * times >> shift & keep) + plus`, unsigned: a quick division, or a field of bits.
    Scale {
        out: Slot,
        from: Slot,
        less: i32,
        times: u32,
        shift: u32,
        keep: u32,
        plus: i32,
    },
    /// Whether all the tests pass, or where `flip` is 1 whether they do not. A `bool` there vectorises badly.
    All {
        out: Slot,
        tests: Tests,
        flip: i32,
    },
    Select {
        out: Slot,
        condition: Test,
        then: Input,
        otherwise: Input,
    },
    /// Lanes that fail the condition keep what they had.
    Overwrite {
        out: Slot,
        condition: Test,
        from: Input,
    },
    Fold {
        out: Slot,
        fold: Box<Fold>,
    },
    /// Overwrites the item at each lane's position, where these four are at `first` and the next three.
    StoreInFour {
        items: [Slot; 4],
        first: i32,
        position: Slot,
        from: Slot,
    },
    Choose {
        out: Slot,
        position: Slot,
        items: Vec<Slot>,
    },
    Lookup {
        out: Slot,
        index: Slot,
        first: i32,
        values: Arc<[i32]>,
    },
    PackedLookup {
        out: Slot,
        index: Slot,
        table: PackedTable,
    },
    Throw {
        out: Slot,
        die: Die,
        mask: Slot,
        site: SiteId,
    },
    Draw {
        out: Slot,
        key: Slot,
        die: Die,
        mask: Slot,
        sampler: Box<Sampler>,
    },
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
}

/// With no network, each lane is done by itself.
pub(super) struct LaneOrder {
    pub items: Vec<Slot>,
    pub outputs: Vec<Slot>,
    pub network: Option<Network>,
    /// The stream of dice that breaks ties for the network.
    pub ties: usize,
}

/// With no network, each lane is done by itself.
pub(super) struct LaneSort {
    pub items: Vec<Slot>,
    /// Each output's place among the sorted items.
    pub places: Vec<usize>,
    pub outputs: Vec<Slot>,
    pub network: Option<Network>,
}

pub(super) struct LaneDeal {
    pub size: usize,
    /// One for each card drawn, or none if each lane is done by itself.
    pub dice: Vec<Die>,
    /// Columns to work in, one for each card drawn.
    pub positions: Vec<Slot>,
    /// Each field of the deck, with its outputs.
    pub fields: Vec<(Cards, Vec<Slot>)>,
    pub site: SiteId,
}

/// One field of every card in a deck.
pub(super) enum Cards {
    /// The numbers after this one.
    InOrder(i32),
    Packed(PackedTable),
    Fixed(Vec<i32>),
    Rolled(Vec<Slot>),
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
            Self::Gather { .. } | Self::Scatter { .. } => 10,
            Self::Pool(pool) => pool.cost(),
            Self::Roll { .. } => 8,
            Self::Order(order, _) => order.items.len() * 12,
            Self::Sort(sort, _) => (sort.network.as_ref())
                .map_or(sort.items.len() * 30, |it| it.len() + sort.items.len()),
            Self::Deal(deal, _) => {
                deal.positions.len()
                    * (4 + deal.positions.len().min(64) / 2 + 4 * deal.fields.len())
            }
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
            }
            | Self::Reversed {
                op: BinOp::Div | BinOp::Mod,
                ..
            } => 12,
            Self::Choose { items, .. } => items.len().min(32) / 2 + 1,
            Self::All { tests, .. } | Self::Check { fails: tests, .. } => tests.len().div_ceil(2),
            Self::Fold { fold, .. } => fold.cost(),
            Self::StoreInFour { .. } => 3,
            Self::Lookup { .. } => 8,
            Self::PackedLookup { .. } => 2,
            Self::Throw {
                die: Die::Stream(_),
                ..
            } => 3,
            Self::Throw {
                die: Die::FewSides(..),
                ..
            } => 8,
            Self::Throw { .. } => 30,
            Self::Draw { .. } => 18,
            _ => 1,
        }
    }
}
