//! Grows a sub-roll forward from one random statement, the *seed*.
//!
//! The statements that read the sub-roll join it in order, each with any later rolls that feed it.
//! Whatever else they read becomes a key, and growth ends when the keys would make too many rows.
//! Every stage is a candidate for a table, if its draw can stand after all its keys and before any
//! use of its results.
//!
//! ```text
//! a = d20              seed            1 row
//! hit = a + bonus > 15 key: bonus      6 rows, for a bonus of 0 to 5
//! harm = hit * 2d6     takes the 2d6   6 rows, and now only `harm` is read outside
//! hp = hp - harm       key: hp         600 rows, which is too many
//! ```

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cost;
use super::pilot::Turns;
use crate::engine::flow::{Flow, outputs};
use crate::program::{Op, Range, Reg, Stmt, visit};

const MOST_ROWS: u64 = 256;
const MOST_MEMBERS: usize = 2_000;
const MOST_INPUTS: usize = 200;

/// A block in which sub-rolls are sought.
pub(super) struct BlockGraph<'a> {
    pub block: &'a [Stmt],
    pub flow: Flow,
    /// The statements that a table has already replaced.
    pub taken: Vec<bool>,
    /// Those that use an array, which the solver cannot take.
    has_arrays: Vec<bool>,
    /// Whether each statement depends on a roll in this block, and if so the last such.
    last_roll: Vec<Option<usize>>,
    /// For each register, the statements that read it, and one more if it outlives the block.
    uses: FxHashMap<Reg, usize>,
}

#[derive(Default)]
pub(super) struct Growth {
    /// In the order taken in, which is an order that they can run in.
    pub members: Vec<usize>,
    /// The inputs, whose values pick the row.
    pub keys: Vec<Reg>,
    pub candidates: Vec<Candidate>,
    inside: FxHashSet<usize>,
}

/// The first so many members and keys of a growth.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub members: usize,
    pub keys: usize,
    pub rows: usize,
    /// The draw goes after this statement: after its keys, and before any use.
    pub after: usize,
    /// Nanoseconds saved each time that it is reached.
    pub saving: f64,
}

impl<'a> BlockGraph<'a> {
    pub fn new(block: &'a [Stmt], outliving: &[Reg], lengths: &FxHashMap<Reg, usize>) -> Self {
        let flow = Flow::new(&block.iter().collect::<Vec<_>>());
        let mut uses = FxHashMap::default();
        flow.inputs
            .iter()
            .flatten()
            .chain(outliving)
            .for_each(|reg| *uses.entry(*reg).or_insert(0) += 1);
        let mut last_roll: Vec<Option<usize>> = Vec::with_capacity(block.len());
        for node in 0..block.len() {
            let inherited = flow
                .sources(node)
                .filter_map(|source| last_roll[source])
                .max();
            last_roll.push(if flow.random[node] {
                Some(node)
            } else {
                inherited
            });
        }
        Self {
            block,
            flow,
            has_arrays: block.iter().map(|it| has_arrays(it, lengths)).collect(),
            taken: vec![false; block.len()],
            last_roll,
            uses,
        }
    }

    pub fn grow(&self, seed: usize, ranges: &[Range], turns: &Turns) -> Growth {
        let mut growth = Growth::default();
        let mut users = BTreeSet::from([seed]);
        // How many reads from outside each of the sub-roll's registers still has.
        let mut results: FxHashMap<Reg, usize> = FxHashMap::default();
        let mut work = 0.0;
        while let Some(user) = users.pop_first() {
            if self.defines_any(user, &growth.keys) {
                break;
            }
            let within_limits = |(needed, keys): &(Vec<usize>, Vec<Reg>)| {
                rows(keys, ranges) <= MOST_ROWS
                    && growth.members.len() + needed.len() <= MOST_MEMBERS
            };
            let mut ways = [true, false]
                .into_iter()
                .filter_map(|deep| self.needs(&growth, seed, user, deep, ranges));
            let Some((needed, keys)) = ways.find(within_limits) else {
                break;
            };
            if needed.iter().any(|node| {
                self.has_arrays[*node] || remembers_too_much(&self.block[*node], ranges)
            }) {
                break;
            }
            growth.keys = keys;
            for &node in &needed {
                for reg in &self.flow.inputs[node] {
                    if results
                        .get_mut(reg)
                        .is_some_and(|reads| std::mem::replace(reads, *reads - 1) == 1)
                    {
                        results.remove(reg);
                    }
                }
                results.extend(
                    outputs(&self.block[node])
                        .iter()
                        .filter_map(|it| Some((*it, *self.uses.get(it)?))),
                );
                work += cost::statement(&self.block[node], ranges, turns);
                users.remove(&node);
                users.extend(&self.flow.users[node]);
                growth.members.push(node);
                growth.inside.insert(node);
            }
            let after = growth
                .keys
                .iter()
                .filter_map(|key| self.flow.definition(*key))
                .fold(seed, usize::max);
            if users.first().is_some_and(|first_use| *first_use <= after) || results.is_empty() {
                continue;
            }
            let rows = rows(&growth.keys, ranges) as usize;
            let keying = cost::SIMPLE_OP * (3 * growth.keys.len()).saturating_sub(2) as f64;
            let saving = work - keying - cost::draw(rows, results.len());
            let (members, keys) = (growth.members.len(), growth.keys.len());
            growth.candidates.push(Candidate {
                members,
                keys,
                rows,
                after,
                saving,
            });
        }
        growth
    }

    /// The statements that must join with `user`, in order, and all the keys after that. A `deep` search takes
    /// in later rolls that feed it, where a shallow one treats their results as keys.
    fn needs(
        &self,
        growth: &Growth,
        seed: usize,
        user: usize,
        deep: bool,
        ranges: &[Range],
    ) -> Option<(Vec<usize>, Vec<Reg>)> {
        let (mut needed, mut keys) = (BTreeSet::from([user]), growth.keys.clone());
        let mut stack = vec![user];
        while let Some(node) = stack.pop() {
            // A long sort would be gone through again from each of its items.
            if self.flow.inputs[node].len() > MOST_INPUTS {
                return None;
            }
            for reg in &self.flow.inputs[node] {
                let source = self.flow.definition(*reg);
                if source.is_some_and(|source| growth.inside.contains(&source))
                    || keys.contains(reg)
                {
                    continue;
                }
                let joins = |source: &usize| {
                    let is_wanted = self.last_roll[*source] >= Some(seed)
                        || ranges[reg.index()].count() > MOST_ROWS;
                    deep && *source > seed
                        && !self.taken[*source]
                        && !self.has_arrays[*source]
                        && is_wanted
                        && !self.defines_any(*source, &keys)
                };
                match source.filter(|source| needed.contains(source) || joins(source)) {
                    Some(source) => stack.extend(needed.insert(source).then_some(source)),
                    None => keys.push(*reg),
                }
            }
            if rows(&keys, ranges) > MOST_ROWS || needed.len() > MOST_MEMBERS {
                break;
            }
        }
        Some((needed.into_iter().collect(), keys))
    }

    fn defines_any(&self, node: usize, regs: &[Reg]) -> bool {
        regs.iter()
            .any(|reg| self.flow.definition(*reg) == Some(node))
    }

    /// The registers of these statements that others read.
    pub fn results(&self, members: &[usize]) -> Vec<Reg> {
        let mut reads: FxHashMap<Reg, usize> = FxHashMap::default();
        members
            .iter()
            .flat_map(|it| &self.flow.inputs[*it])
            .for_each(|reg| *reads.entry(*reg).or_insert(0) += 1);
        let defined = members.iter().flat_map(|node| outputs(&self.block[*node]));
        defined
            .filter(|reg| self.uses.get(reg) > reads.get(reg))
            .collect()
    }
}

fn has_arrays(stmt: &Stmt, lengths: &FxHashMap<Reg, usize>) -> bool {
    let mut found = false;
    if !lengths.is_empty() {
        visit(std::slice::from_ref(stmt), &mut |stmt| {
            found |= matches!(stmt, Stmt::Let(_, Op::Array(_)));
            stmt.each_output(|reg| found |= lengths.contains_key(&reg));
        });
    }
    found
}

/// Whether it holds a loop that keeps more running totals than the solver could follow, as a party's fight does,
/// or an `order` of as many dice.
fn remembers_too_much(stmt: &Stmt, ranges: &[Range]) -> bool {
    const MOST_TOTALS: usize = 5;
    let mut found = false;
    visit(std::slice::from_ref(stmt), &mut |stmt| {
        if let Stmt::Loop(repeat) = stmt {
            let totals = repeat
                .carried
                .iter()
                .filter(|it| ranges[it.reg.index()].count() > MOST_ROWS);
            found |= totals.count() > MOST_TOTALS;
        }
        found |= matches!(stmt, Stmt::Order { items, .. } if items.len() > MOST_TOTALS);
    });
    found
}

fn rows(keys: &[Reg], ranges: &[Range]) -> u64 {
    keys.iter().fold(1, |rows: u64, key| {
        rows.saturating_mul(ranges[key.index()].count())
    })
}
