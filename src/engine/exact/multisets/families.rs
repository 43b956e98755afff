//! Finds the pools in a block, and splits it into parts that can each be solved their own way.
//!
//! A statement is *sealed* if it gives one value, reads nothing from outside the block, and all that it is worked out
//! from serves it alone.
//! Its value is then a die in its own right, whatever function made it. In `highest([score() for i in 1..6], 3)`
//! each `score()` is sealed, and so is the whole. The sealed values directly under one sealed statement, with the lists
//! of dice and the deals there, are a *family*. They are worth pooling only if they are read together or many times
//! over: a plain running total is best left as it is.

use rustc_hash::FxHashSet;

use super::pools::sorted_lists;
use super::way::forced;
use crate::engine::flow::{Flow, outputs};
use crate::program::{Block, Range, Reading, Reg, Roll, Stmt};

const MOST_ITEMS: usize = 1_000;
pub(super) const MOST_FACES: usize = 2_000;

/// With no more ways for a family to fall, going through them all is as quick as finding a better way.
const FEW_WAYS: f64 = 1_500.0;

#[derive(Default)]
pub(super) struct Part {
    /// Without the statements of `rolled`.
    pub block: Block,
    /// What later parts read.
    pub outliving: Vec<Reg>,
    /// Independent values, each with the statements that make it.
    pub rolled: Vec<(Reg, Block)>,
    /// Whether it is worth looking for a better way than the one written.
    pub has_family: bool,
}

/// Whether a statement gives a list of dice, or cards, whose faces are known.
pub(super) fn is_pool(stmt: &Stmt) -> bool {
    match stmt {
        Stmt::Roll(roll) => {
            let mut is_known = true;
            let one = Roll {
                count: 1.into(),
                ..(**roll).clone()
            };
            one.each_operand(|operand| is_known &= operand.reg().is_none());
            is_known
                && roll.reading == Reading::Dice
                && (2..=MOST_ITEMS).contains(&roll.outputs.len())
                && roll.explode.is_none_or(|it| it.compounds)
                && (roll.keeps.is_empty() || roll.count.constant().is_some())
        }
        Stmt::Deal(deal) => {
            let mut cards = deal.fields.iter().flat_map(|field| &field.deck);
            (2..=MOST_ITEMS).contains(&deal.drawn)
                && !deal.fields.is_empty()
                && cards.all(|card| card.reg().is_none())
        }
        _ => false,
    }
}

/// The parts in an order in which they can run, or `None` if the block has no family.
pub(super) fn split(block: &[Stmt], outliving: &[Reg], ranges: &[Range]) -> Option<Vec<Part>> {
    let tree = Tree::new(block, outliving);
    let end = block.len();
    let mut members = vec![Vec::new(); end + 1];
    for node in 0..end {
        if is_pool(&block[node]) || tree.value(node).is_some() {
            members[tree.sealed_above[node]].push(node);
        }
    }
    // From the outside in, as a family takes whatever lies inside its members.
    let mut owners = vec![Owner::Part(end); end + 1];
    let mut has_family = vec![false; end + 1];
    for node in (0..=end).rev() {
        if node < end && owners[node] != Owner::Item(node) {
            owners[node] = owners[tree.above[node]];
        }
        if matches!(owners[node], Owner::Part(_))
            && let Some(items) = tree.family(&members[node], ranges)
        {
            (owners[node], has_family[node]) = (Owner::Part(node), true);
            items
                .into_iter()
                .for_each(|item| owners[item] = Owner::Item(item));
        }
    }
    if !has_family.contains(&true) {
        return None;
    }
    let mut blocks = vec![Block::new(); end + 1];
    let mut rolled = vec![Vec::new(); end + 1];
    let mut parts = Vec::new();
    for node in 0..=end {
        let (Owner::Part(owner) | Owner::Item(owner)) = owners[node];
        blocks[owner].extend(block.get(node).cloned());
        let own = std::mem::take(&mut blocks[node]);
        if owners[node] == Owner::Item(node) {
            rolled[tree.sealed_above[node]].extend(tree.value(node).map(|reg| (reg, own)));
        } else if owner == node {
            parts.push(Part {
                block: own,
                outliving: block
                    .get(node)
                    .map_or(outliving.to_vec(), |it| tree.read_outputs(it)),
                rolled: std::mem::take(&mut rolled[node]),
                has_family: has_family[node],
            });
        }
    }
    Some(parts)
}

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Part(usize),
    Item(usize),
}

/// Statements are named by their positions, and the position past the last stands for the block's end.
struct Tree<'a> {
    block: &'a [Stmt],
    flow: Flow,
    read: FxHashSet<Reg>,
    /// The first statement that all uses of each one lead through.
    above: Vec<usize>,
    sealed_above: Vec<usize>,
    is_sealed: Vec<bool>,
    is_rolled: Vec<bool>,
}

impl<'a> Tree<'a> {
    fn new(block: &'a [Stmt], outliving: &[Reg]) -> Self {
        let (flow, end) = (Flow::new(&block.iter().collect::<Vec<_>>()), block.len());
        let mut outlives = vec![false; end];
        let sources = outliving.iter().filter_map(|reg| flow.definition(*reg));
        sources.for_each(|node| outlives[node] = true);
        let mut above = vec![end; end];
        for node in (0..end).rev().filter(|node| !outlives[*node]) {
            let meeting = flow.users[node].iter().copied().reduce(|mut a, mut b| {
                while a != b {
                    (a, b) = (above[a.min(b)], a.max(b));
                }
                a
            });
            above[node] = meeting.unwrap_or(end);
        }
        // How far the uses of a statement's sources reach. Anything from outside reaches past the end.
        let (mut reach, mut is_rolled) = (vec![0; end], flow.random.clone());
        for node in 0..end {
            for source in flow.inputs[node].iter().map(|reg| flow.definition(*reg)) {
                let own = source.map_or(end, |source| above[source].max(reach[source]));
                reach[node] = reach[node].max(own);
                is_rolled[node] |= source.is_some_and(|source| is_rolled[source]);
            }
        }
        let read: FxHashSet<Reg> = flow
            .inputs
            .iter()
            .flatten()
            .chain(outliving)
            .copied()
            .collect();
        let gives = |node: usize| {
            outputs(&block[node])
                .iter()
                .filter(|reg| read.contains(reg))
                .count()
        };
        let is_sealed: Vec<bool> = (0..end)
            .map(|node| reach[node] <= node && gives(node) <= 1)
            .collect();
        let mut sealed_above = vec![end; end];
        for node in (0..end).rev().filter(|node| above[*node] < end) {
            let next = above[node];
            sealed_above[node] = if is_sealed[next] {
                next
            } else {
                sealed_above[next]
            };
        }
        Self {
            block,
            flow,
            read,
            above,
            sealed_above,
            is_sealed,
            is_rolled,
        }
    }

    fn read_outputs(&self, stmt: &Stmt) -> Vec<Reg> {
        let regs = outputs(stmt).into_iter();
        regs.filter(|reg| self.read.contains(reg)).collect()
    }

    /// The one value of a statement that is a die in its own right.
    fn value(&self, node: usize) -> Option<Reg> {
        if !self.is_sealed[node] || !self.is_rolled[node] {
            return None;
        }
        match self.read_outputs(&self.block[node])[..] {
            [value] => Some(value),
            _ => None,
        }
    }

    /// The members that become independent items, if these are worth pooling.
    fn family(&self, members: &[usize], ranges: &[Range]) -> Option<Vec<usize>> {
        let (mut items, lists): (Vec<usize>, Vec<usize>) = members
            .iter()
            .partition(|node| self.value(**node).is_some());
        let users = |node: &usize| &self.flow.users[*node];
        let is_gathered = |node: &usize| {
            let is_wide = |user: &usize| {
                matches!(self.block[*user], Stmt::Sort(_)) || self.flow.inputs[*user].len() > 3
            };
            // It may get there through a little arithmetic with other values, as in `d12 + bonus`.
            let only_user = |node: &usize| match users(node)[..] {
                [user]
                    if matches!(self.block[user], Stmt::Let(..))
                        && self.flow.inputs[user].len() <= 2 =>
                {
                    Some(user)
                }
                _ => None,
            };
            let path = std::iter::successors(Some(*node), only_user).take(4);
            path.flat_map(|node| &self.flow.users[node]).any(is_wide)
        };
        items.retain(|node| users(node).len() > 1 || is_gathered(node));
        let count = |test: &dyn Fn(&usize) -> bool| items.iter().filter(|node| test(node)).count();
        let is_worth_it = items.len() >= 8
            || count(&|node| users(node).len() > 2) >= 4
            || count(&is_gathered) >= if lists.is_empty() { 3 } else { 1 };
        if !is_worth_it || items.len() > MOST_ITEMS {
            items.clear();
        }
        let values = |reg: Reg| ranges.get(reg.index()).unwrap_or(&Range::ANY).count() as f64;
        let of_item = |node: &usize| self.value(*node).map_or(1.0, values);
        let of_list = |node: &usize| match &self.block[*node] {
            Stmt::Deal(deal) => {
                std::iter::repeat_n(deal.kinds().len() as f64, deal.drawn).product()
            }
            stmt => {
                let read = self.read_outputs(stmt);
                read.first()
                    .map_or(1.0, |reg| sorted_lists(read.len(), values(*reg)))
            }
        };
        let ways: f64 = items
            .iter()
            .map(of_item)
            .chain(lists.iter().map(of_list))
            .product();
        (ways > if forced().is_some() { 1.0 } else { FEW_WAYS }).then_some(items)
    }
}
