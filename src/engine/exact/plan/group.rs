//! Finds the sub-roll that starts at a random statement: the statements that are best solved apart
//! from the rest of the state, once for each value of their inputs.
//!
//! In `hp -= max(3d6 + strength - 10, 0)`, all that is right of `-=` is solved once for each
//! `strength`, and its few outcomes are then spread over the many states of `hp`.
//!
//! A sub-roll keeps states with different inputs apart. That costs nothing while those inputs stay
//! alive anyway, so it grows until it would use one up, as a running total is used up by its next
//! die. Above, the subtraction stays outside, because it is the last to read the old `hp`.
//!
//! A loop holds what it only reads for as long as it runs, so it too loses nothing by being solved for each value of
//! that. And a sub-roll with many inputs starts with a smaller one, of the dice and what few small numbers they need.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::flow::Flow;
use crate::program::{Range, Reg, Stmt};

/// How far back to look for the live values that an input was worked out from.
const DERIVATION_DEPTH: u32 = 6;

/// The most values that the inputs of a sub-roll's first sub-roll may have between them, once it takes more.
const FEW_KEYS: u64 = 256;

/// A block that is partly planned.
pub(super) struct PartlyPlanned<'a> {
    pub block: &'a [&'a Stmt],
    pub flow: Flow,
    pub planned: Vec<bool>,
    /// For each register, the statements still to read it, and one more if it outlives the block.
    pub uses: FxHashMap<Reg, usize>,
    /// The inputs of the sub-roll that this block is, by which its states are already kept apart.
    pub keys: &'a [Reg],
    pub ranges: &'a [Range],
}

#[derive(Default)]
pub(super) struct Group {
    pub members: BTreeSet<usize>,
    /// In order of first use.
    pub inputs: Vec<Reg>,
    /// How many members read each input.
    reads: FxHashMap<Reg, usize>,
}

impl PartlyPlanned<'_> {
    pub fn is_live(&self, reg: Reg) -> bool {
        self.uses.get(&reg).is_some_and(|uses| *uses > 0)
    }

    pub fn mark_planned(&mut self, node: usize) {
        self.planned[node] = true;
        for reg in &self.flow.inputs[node] {
            self.uses.entry(*reg).and_modify(|uses| *uses -= 1);
        }
    }

    /// `None` where the statement is best run on the whole state. `work` counts the statements looked at.
    /// With `fewer_than`, it takes further inputs only while they are fewer than that and have few values.
    pub fn grow(&self, seed: usize, fewer_than: Option<usize>, work: &mut usize) -> Option<Group> {
        let mut group = Group::default();
        self.add(&mut group, &[seed]);
        let mut takes_rolls = self.inputs_survive(&group);
        if !takes_rolls && self.merges_inputs(&group, seed) {
            return None;
        }
        let takes_inputs = takes_rolls;
        let mut users: BTreeSet<usize> = self.flow.users[seed].iter().copied().collect();
        while let Some(user) = users.pop_first() {
            if group.members.contains(&user) {
                continue;
            }
            let needed = self.unplanned_ancestors(&group, user, takes_rolls);
            *work += needed.len() + group.inputs.len();
            let known_inputs = group.inputs.len();
            self.add(&mut group, &needed);
            let has_same_inputs = group.inputs.len() == known_inputs;
            let fits = match takes_inputs {
                true => {
                    (has_same_inputs
                        || fewer_than.is_none_or(|most| self.has_few_keys(&group, most)))
                        && self.inputs_survive(&group)
                }
                false => has_same_inputs,
            };
            if fits && !needed.is_empty() {
                users.extend(needed.iter().flat_map(|node| &self.flow.users[*node]));
            } else {
                self.remove(&mut group, &needed, known_inputs);
                // The refused statement may merge states, and so should run before more dice multiply them.
                takes_rolls = false;
            }
        }
        Some(group)
    }

    /// Whether states that differ in an input may merge while the seed, the group's one member, is running.
    fn merges_inputs(&self, group: &Group, seed: usize) -> bool {
        match self.block[seed] {
            Stmt::If(_) => true,
            Stmt::Loop(it) => (it.carried.iter())
                .filter(|carried| carried.reg != it.condition)
                .filter_map(|carried| carried.first.reg())
                .any(|reg| !self.survives(group, reg, DERIVATION_DEPTH)),
            _ => false,
        }
    }

    fn has_few_keys(&self, group: &Group, fewer_than: usize) -> bool {
        let counts = group
            .inputs
            .iter()
            .map(|it| self.ranges[it.index()].count());
        group.inputs.len() < fewer_than && counts.fold(1, u64::saturating_mul) <= FEW_KEYS
    }

    /// What must join the group with `user`, itself included. Empty if that cannot be done without dice.
    fn unplanned_ancestors(&self, group: &Group, user: usize, takes_rolls: bool) -> Vec<usize> {
        let outside = |node: &usize| !self.planned[*node] && !group.members.contains(node);
        let mut needed = vec![user];
        if self.flow.sources(user).any(|source| outside(&source)) || self.flow.random[user] {
            if !takes_rolls {
                return Vec::new();
            }
            let mut seen = FxHashSet::default();
            let mut next = 0;
            while let Some(&node) = needed.get(next) {
                needed.extend(
                    self.flow
                        .sources(node)
                        .filter(|node| outside(node) && seen.insert(*node)),
                );
                next += 1;
            }
        }
        needed
    }

    fn known_inputs(&self, node: usize) -> impl Iterator<Item = Reg> {
        let is_known = |reg: &Reg| {
            self.flow
                .definition(*reg)
                .is_none_or(|source| self.planned[source])
        };
        self.flow.inputs[node].iter().copied().filter(is_known)
    }

    fn add(&self, group: &mut Group, nodes: &[usize]) {
        group.members.extend(nodes);
        for reg in nodes.iter().flat_map(|node| self.known_inputs(*node)) {
            let reads = group.reads.entry(reg).or_insert(0);
            group.inputs.extend((*reads == 0).then_some(reg));
            *reads += 1;
        }
    }

    fn remove(&self, group: &mut Group, nodes: &[usize], inputs: usize) {
        group.inputs.truncate(inputs);
        for node in nodes {
            group.members.remove(node);
            for reg in self.known_inputs(*node) {
                group.reads.entry(reg).and_modify(|reads| *reads -= 1);
            }
        }
    }

    fn inputs_survive(&self, group: &Group) -> bool {
        group
            .inputs
            .iter()
            .all(|reg| self.survives(group, *reg, DERIVATION_DEPTH))
    }

    /// Whether the states after the group still tell this register's value.
    fn survives(&self, group: &Group, reg: Reg, depth: u32) -> bool {
        if self.uses.get(&reg).unwrap_or(&0) > group.reads.get(&reg).unwrap_or(&0)
            || self.keys.contains(&reg)
        {
            return true;
        }
        let derivation = self
            .flow
            .definition(reg)
            .filter(|node| depth > 0 && !self.flow.random[*node]);
        derivation.is_some_and(|node| {
            // Each step back costs more where there is more to look at, which bounds the search.
            let inputs = &self.flow.inputs[node];
            let depth = (depth - 1).saturating_sub(inputs.len() as u32 / 4);
            inputs.iter().all(|reg| self.survives(group, *reg, depth))
        })
    }
}
