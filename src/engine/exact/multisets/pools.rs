//! Pools: dice or cards that are alike, with the faces that they can show.

use std::sync::Arc;

use crate::program::{Operand, Reg, Table};

/// Positions in `Graph::pools` and `Graph::items`.
pub(super) type PoolId = usize;
pub(super) type ItemId = usize;

/// The values of one independent roll.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::engine::exact) struct Law {
    /// Highest first.
    pub chances: Vec<(i32, f64)>,
    /// The chance in an endless tail that was cut.
    pub cut: f64,
    /// Whether that tail may hold other values.
    pub is_open: bool,
}

pub(super) struct Pool {
    pub source: Source,
    pub items: Vec<ItemId>,
    /// For each field, its value on each face. Only cards have several. A sorted list's faces are highest first.
    pub fields: Vec<Vec<i32>>,
    /// Each face's chance, or its number of cards. A sort has none of its own.
    pub weights: Vec<f64>,
    /// Where the items are the places of a sorted list, and so are not alike.
    pub ranking: Option<Ranking>,
}

pub(super) enum Source {
    Dice {
        count: Operand,
    },
    Deck,
    /// The items of other pools, and any other numbers, in order.
    Sort {
        inputs: Vec<Operand>,
        groups: Vec<Group>,
        rest: Vec<Operand>,
    },
}

/// Items of one pool that a sort takes in alike.
#[derive(Clone)]
pub(super) struct Group {
    pub pool: PoolId,
    pub members: Vec<ItemId>,
    /// What is sorted, for each face.
    pub values: Vec<i32>,
}

#[derive(Clone, Copy)]
pub(super) struct Ranking {
    /// The most numbers that are sorted.
    pub total: usize,
    /// Whether each of them is an item.
    pub is_whole: bool,
    /// Whether the last face is the 0 that fills a list of too few dice.
    pub is_padded: bool,
    /// The end that the places read are nearer to, and how many places from there they span.
    pub from_top: bool,
    pub reach: usize,
}

/// One die or card, or one place of a sorted list.
pub(super) struct Item {
    pub pool: PoolId,
    /// One for each field.
    pub regs: Vec<Reg>,
    /// In a sorted list, how many come before it from the top.
    pub rank: usize,
}

impl Pool {
    pub fn faces(&self) -> usize {
        self.fields[0].len()
    }

    /// Whether the order of these items cannot matter to anything that treats them all alike.
    pub fn are_alike(&self, members: usize) -> bool {
        (self.ranking).is_none_or(|it| it.is_whole && members == self.items.len())
    }
}

impl Ranking {
    pub fn new(total: usize, is_whole: bool, is_padded: bool) -> Self {
        Self {
            total,
            is_whole,
            is_padded,
            from_top: true,
            reach: total,
        }
    }

    /// Counts one of `len` faces or places from the nearer end and not from the top, or the other way about.
    pub fn turned(self, index: usize, len: usize) -> usize {
        if self.from_top {
            index
        } else {
            len - 1 - index
        }
    }
}

/// The table that one die is drawn from.
pub(super) fn die_table(chances: impl Iterator<Item = (i32, f64)>) -> Arc<Table> {
    let rows = vec![
        chances
            .map(|(value, chance)| (chance, vec![value]))
            .collect(),
    ];
    Table { rows }.into()
}

/// How many ways there are for so many sorted dice to show so many faces.
pub(super) fn sorted_lists(dice: usize, faces: f64) -> f64 {
    (1..=dice)
        .map(|die| (faces - 1.0 + die as f64) / die as f64)
        .product()
}
