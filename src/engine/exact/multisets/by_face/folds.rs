//! Rewrites a sum, `min` or `max` with a term for each item as one with a term for each face.
//!
//! Whatever is worked out from one item is a table with an entry for each face. Items with equal tables are alike to
//! the fold, so only their counts matter. `sum([die >= 8 for die in roll])` has the table `[1, 1, 1, 0, 0, ..]` for every
//! die, and becomes the count of the top three faces.

use std::collections::BTreeMap;

use super::counter::{Counter, Leaves};
use crate::engine::Stop;
use crate::engine::exact::multisets::fold::{Fold, MOST_SUM};
use crate::engine::exact::multisets::graph::{Few, Graph};
use crate::engine::exact::multisets::pools::{ItemId, PoolId, Source};
use crate::program::{BinOp, Op, Operand, Range, Reg};

/// Nodes inside one another, which the stack has to hold.
const DEEPEST: usize = 500;

/// All that a fold takes from one item.
#[derive(Default)]
pub(super) struct Term {
    /// For each face.
    pub values: Vec<Operand>,
    /// What it came from.
    pub leaves: Leaves,
}

pub(super) type Terms = BTreeMap<ItemId, Term>;

fn has_several_items(graph: &mut Graph, reg: Reg) -> bool {
    matches!(graph.needs(reg.into()).items, Few::Two(..) | Few::Many)
}

impl Counter<'_, '_> {
    /// The same value from counts, and from whichever items cannot be done without.
    pub fn rewrite(&mut self, node: Operand) -> Result<Operand, Stop> {
        let Some(reg) = node.reg().filter(|reg| has_several_items(self.graph, *reg)) else {
            return Ok(node);
        };
        if let Some(value) = self.rewritten.get(&reg) {
            return Ok(*value);
        }
        self.pay()?;
        if self.depth == DEEPEST {
            return Err(Stop::TooLarge);
        }
        self.depth += 1;
        let value = match self.graph.fold(reg, has_several_items) {
            Some(fold) => self.fold(fold)?,
            None => self.operation(node)?,
        };
        self.depth -= 1;
        self.rewritten.insert(reg, value);
        Ok(value)
    }

    fn operation(&mut self, node: Operand) -> Result<Operand, Stop> {
        let Some(mut op) = self.graph.definition(node).cloned() else {
            return Ok(node);
        };
        // Two hands are dealt together, and the gap between their totals is less to remember than both.
        if let Op::Binary(test @ (BinOp::Lt | BinOp::Le | BinOp::Eq | BinOp::Ne), a, b) = op
            && let Some(deck) = self.deck_summed(a)
            && self.deck_summed(b) == Some(deck)
        {
            op = Op::Binary(test, 0.into(), self.graph.binary(BinOp::Sub, b, a));
        }
        let mut operands = Vec::new();
        op.each_operand(|operand| operands.push(operand));
        let mut values = BTreeMap::new();
        for operand in operands {
            values.insert(operand, self.rewrite(operand)?);
        }
        Ok(self.graph.op(op.map(|operand| values[&operand])))
    }

    /// The deck, if this is a sum over some of its cards.
    fn deck_summed(&mut self, node: Operand) -> Option<PoolId> {
        let reg = node
            .reg()
            .filter(|reg| has_several_items(self.graph, *reg))?;
        let fold = self
            .graph
            .fold(reg, has_several_items)
            .filter(|it| it.op == BinOp::Add)?;
        let Few::One(item) = self.graph.needs(fold.leaves.first()?.0).items else {
            return None;
        };
        matches!(self.graph.pool_of(item).source, Source::Deck)
            .then_some(self.graph.items[item].pool)
    }

    fn fold(&mut self, Fold { op, mut leaves }: Fold) -> Result<Operand, Stop> {
        let (mut terms, mut done) = (Terms::new(), Leaves::new());
        self.compare_lists(op, &mut leaves, &mut done)?;
        if self.pivot.is_none() {
            self.pivot_on_pairs(op, &mut leaves, &mut done)?;
            self.pivot_on_centres(op, &mut leaves, &mut terms)?;
        }
        for (leaf, times) in leaves {
            let value = self.rewrite(leaf)?;
            match self.graph.needs(value).items {
                Few::One(item) => {
                    let values = self.graph.for_each_face(value, item);
                    self.add_term(op, terms.entry(item).or_default(), &values, (leaf, times));
                    self.pay()?;
                }
                _ => done.push((value, times)),
            }
        }
        self.finish(op, terms, done)
    }

    pub fn add_term(
        &mut self,
        op: BinOp,
        term: &mut Term,
        values: &[Operand],
        (leaf, times): (Operand, i32),
    ) {
        self.graph.work += 100 + 5 * values.len();
        for (face, value) in values.iter().enumerate() {
            let value = match times {
                1 => *value,
                _ => self.graph.binary(BinOp::Mul, *value, times),
            };
            match term.values.get_mut(face) {
                Some(own) => *own = self.graph.binary(op, *own, value),
                None => term.values.push(value),
            }
        }
        term.leaves.push((leaf, times));
    }

    /// The whole fold, from its items' terms and the leaves that are `done`.
    pub fn finish(
        &mut self,
        op: BinOp,
        mut terms: Terms,
        mut done: Leaves,
    ) -> Result<Operand, Stop> {
        // Where the compiler has folded a fold's start into its first term, this makes that term like the others.
        let bound = |term: &Term| {
            let ranges = term
                .values
                .iter()
                .map(|value| self.graph.builder.range(*value));
            let range = ranges.reduce(Range::join);
            range.map(|it| if op == BinOp::Max { it.low } else { it.high })
        };
        let start = terms
            .values()
            .filter_map(bound)
            .reduce(|a, b| op.apply(a, b));
        let mut pools: BTreeMap<PoolId, Vec<(ItemId, Vec<Operand>)>> = BTreeMap::new();
        let mut offsets: BTreeMap<PoolId, i32> = BTreeMap::new();
        for (item, term) in &mut terms {
            let (pool, mut values) = (
                self.graph.items[*item].pool,
                std::mem::take(&mut term.values),
            );
            if let Some(first) = values[0]
                .constant()
                .filter(|_| values.iter().all(|it| it.reg().is_none()))
            {
                let (way, by) = match op {
                    BinOp::Add => (BinOp::Sub, first),
                    _ => (op, start.unwrap_or(first)),
                };
                *offsets.entry(pool).or_default() += if op == BinOp::Add { first } else { 0 };
                values
                    .iter_mut()
                    .for_each(|value| *value = self.graph.binary(way, *value, by));
            }
            pools.entry(pool).or_default().push((*item, values));
        }
        for (pool, tables) in pools {
            match self.of_pool(op, pool, &tables)? {
                Some(leaves) => {
                    done.extend(leaves);
                    done.extend(
                        offsets
                            .get(&pool)
                            .filter(|_| op == BinOp::Add)
                            .map(|it| ((*it).into(), 1)),
                    );
                }
                None => {
                    for (leaf, times) in tables.iter().flat_map(|(item, _)| &terms[item].leaves) {
                        done.push((self.rewrite(*leaf)?, *times));
                    }
                }
            }
        }
        // Fixed leaves go last and as one, so that equal folds become one node.
        let fixed = done
            .iter()
            .filter_map(|(leaf, times)| Some(leaf.constant()?.saturating_mul(*times)));
        let fixed = fixed.reduce(|a, b| op.apply(a, b));
        let can_matter = |range: Range| match (op, fixed) {
            (BinOp::Max, Some(fixed)) => range.high > fixed,
            (BinOp::Min, Some(fixed)) => range.low < fixed,
            _ => true,
        };
        done.retain(|(leaf, _)| {
            leaf.reg().is_some() && can_matter(self.graph.builder.range(*leaf))
        });
        done.sort_unstable();
        done.extend(fixed.map(|it| (it.into(), 1)));
        Ok(self.graph.chain(op, &done))
    }

    /// `None` for places of a sorted list that have to be read one by one.
    fn of_pool(
        &mut self,
        op: BinOp,
        id: PoolId,
        tables: &[(ItemId, Vec<Operand>)],
    ) -> Result<Option<Leaves>, Stop> {
        let mut groups: BTreeMap<&[Operand], Vec<ItemId>> = BTreeMap::new();
        (tables.iter()).for_each(|(item, values)| groups.entry(values).or_default().push(*item));
        self.graph.work += tables.len() * (50 + 4 * tables[0].1.len());
        let are_alike = |members: &Vec<ItemId>| {
            let known = usize::from(self.pivot_among(members).is_some());
            self.graph.pools[id].are_alike(members.len() + known)
        };
        if !groups.values().all(are_alike) {
            return if op == BinOp::Add {
                self.by_rank(id, tables)
            } else {
                Ok(None)
            };
        }
        let mut leaves = Leaves::new();
        for (values, members) in groups {
            leaves.extend(self.by_count(op, id, &members, values)?);
        }
        Ok(Some(leaves))
    }

    /// The fold of `members` that each have these values, with a leaf for each different value.
    pub fn by_count(
        &mut self,
        op: BinOp,
        pool: PoolId,
        members: &[ItemId],
        values: &[Operand],
    ) -> Result<Leaves, Stop> {
        let mut faces: BTreeMap<Operand, Vec<usize>> = BTreeMap::new();
        (values.iter().enumerate())
            .for_each(|(face, value)| faces.entry(*value).or_default().push(face));
        let ranges = || faces.keys().map(|value| self.graph.builder.range(*value));
        let (low, high) = ranges().fold((i32::MAX, i32::MIN), |(low, high), it| {
            (low.min(it.low), high.max(it.high))
        });
        if op == BinOp::Add
            && members.len() as i64 * i64::from(low).abs().max(i64::from(high).abs()) > 2 * MOST_SUM
        {
            return Err(Stop::TooLarge);
        }
        // This value needs no count.
        let base = match op {
            BinOp::Max => low,
            BinOp::Min => high,
            _ => {
                let fixed = faces
                    .iter()
                    .filter_map(|(value, own)| Some((own.len(), value.constant()?)));
                fixed
                    .max_by_key(|(len, value)| (*len, -value))
                    .map_or(0, |(_, value)| value)
            }
        };
        let mut leaves = vec![(
            base.into(),
            if op == BinOp::Add {
                members.len() as i32
            } else {
                1
            },
        )];
        let mut faces: Vec<_> = faces
            .into_iter()
            .filter(|(value, _)| *value != base.into())
            .collect();
        // The likeliest to decide an extreme go first.
        faces.sort_by_key(|(value, own)| match (op, value.constant().map(i64::from)) {
            (BinOp::Max, Some(value)) => (-value, 0),
            (BinOp::Min, Some(value)) => (value, 0),
            _ => (0, own[0]),
        });
        for (value, own) in faces {
            let mut set = vec![false; values.len()];
            own.into_iter().for_each(|face| set[face] = true);
            let count = self.count(pool, members, set)?;
            let leaf = if op == BinOp::Add {
                let gain = self.graph.binary(BinOp::Sub, value, base);
                self.graph.binary(BinOp::Mul, count, gain)
            } else {
                let is_shown = self.graph.binary(BinOp::Lt, 0, count);
                self.graph.op(Op::Select(is_shown, value, base.into()))
            };
            leaves.push((leaf, 1));
        }
        Ok(leaves)
    }
}
