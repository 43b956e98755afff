//! Terms that belong to one item, the *pivot*, but look at the others too.
//!
//! In `max([count(roll, die) for die in roll])`, each term compares every die with one. Take that one to show a 7, and
//! the term is 1 plus the sevens among the rest, which is the count of sevens. Doing so for each face gives the item a
//! table like any other, whose entries are counts.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::counter::{Counter, Leaves, Pivot};
use super::folds::Terms;
use crate::engine::Stop;
use crate::engine::exact::multisets::graph::Few;
use crate::engine::exact::multisets::pools::ItemId;
use crate::program::{BinOp, Operand};

impl Counter<'_, '_> {
    /// Moves to `terms` the leaves that each centre on an item, if several do and they are of one shape.
    pub fn pivot_on_centres(
        &mut self,
        op: BinOp,
        leaves: &mut Leaves,
        terms: &mut Terms,
    ) -> Result<(), Stop> {
        let wide: Vec<usize> = (0..leaves.len())
            .filter(|at| self.graph.needs(leaves[*at].0).items == Few::Many)
            .collect();
        let mut centres = Vec::new();
        for at in wide.iter().filter(|_| wide.len() > 1) {
            centres.extend(
                self.centre(leaves[*at].0)
                    .map(|(item, reads)| (*at, item, reads)),
            );
            self.pay()?;
        }
        let peers: BTreeSet<ItemId> = centres.iter().map(|it| it.1).collect();
        if peers.len() < 2 || centres.iter().any(|it| it.2 != centres[0].2) {
            return Ok(());
        }
        let peers: Vec<ItemId> = peers.into_iter().collect();
        for (at, item, _) in &centres {
            let values = self.pivoted(leaves[*at].0, *item, &peers)?;
            self.add_term(op, terms.entry(*item).or_default(), &values, leaves[*at]);
        }
        centres
            .iter()
            .rev()
            .for_each(|(at, ..)| _ = leaves.remove(*at));
        Ok(())
    }

    /// The item that a node reads in more ways than any other, and how many items it reads.
    fn centre(&mut self, node: Operand) -> Option<(ItemId, usize)> {
        let mut paths = FxHashMap::from_iter([(node, 1.0_f64)]);
        let mut items: BTreeMap<ItemId, f64> = BTreeMap::new();
        for reg in self.graph.cone([node]).into_iter().rev() {
            let own = paths.get(&reg.into()).copied().unwrap_or(0.0);
            self.graph.work += 40;
            match (
                self.graph.needs(reg.into()).items,
                self.graph.definition(reg.into()),
            ) {
                (Few::One(item), _) => *items.entry(item).or_default() += own,
                (_, Some(op)) => {
                    op.each_operand(|operand| *paths.entry(operand).or_default() += own)
                }
                _ => {}
            }
        }
        let most = items.values().copied().fold(0.0, f64::max);
        let mut leaders = items.iter().filter(|(_, paths)| **paths == most);
        let (item, _) = leaders.next()?;
        leaders.next().is_none().then_some((*item, items.len()))
    }

    /// A node's value for each face of `item`.
    fn pivoted(
        &mut self,
        node: Operand,
        item: ItemId,
        peers: &[ItemId],
    ) -> Result<Vec<Operand>, Stop> {
        let mut values = self.graph.for_each_face(node, item);
        for (face, value) in values.iter_mut().enumerate() {
            *value = self.under(
                Some(Pivot {
                    item,
                    face,
                    peers: peers.to_vec(),
                }),
                *value,
            )?;
            // The compiler may have spelled each item's term its own way, but their tables are equal.
            let needs = self.graph.needs(*value);
            if let (Few::None, Few::One(count)) = (needs.items, needs.others)
                && let Some(table) = self.graph.table(*value)
            {
                *value = self.graph.look_up(count.into(), &table);
            }
        }
        Ok(values)
    }

    /// Folds into `done` the leaves that read two items, if there is one for every pair of some items, or for every
    /// pair with one from each of two sets.
    pub fn pivot_on_pairs(
        &mut self,
        op: BinOp,
        leaves: &mut Leaves,
        done: &mut Leaves,
    ) -> Result<(), Stop> {
        let mut partners: BTreeMap<ItemId, BTreeSet<ItemId>> = BTreeMap::new();
        let mut own: BTreeMap<ItemId, Leaves> = BTreeMap::new();
        for leaf in leaves.iter() {
            if let Few::Two(a, b) = self.graph.needs(leaf.0).items {
                for (item, other) in [(a, b), (b, a)] {
                    partners.entry(item).or_default().insert(other);
                    own.entry(item).or_default().push(*leaf);
                }
                self.graph.work += 200;
            }
        }
        let Some(most) = partners
            .values()
            .max_by_key(|it| it.len())
            .filter(|it| it.len() > 1)
        else {
            return Ok(());
        };
        let is_every_pair = partners.values().all(|it| it.len() == partners.len() - 1);
        let pivots: Vec<ItemId> = partners
            .keys()
            .copied()
            .filter(|it| is_every_pair || !most.contains(it))
            .collect();
        let are_two_sets = pivots.iter().all(|it| partners[it] == *most)
            && most.iter().all(|it| partners[it].len() == pivots.len());
        if !is_every_pair && !are_two_sets {
            return Ok(());
        }
        let mut terms = Terms::new();
        for item in &pivots {
            let node = self.graph.chain(op, &own[item]);
            let values = self.pivoted(node, *item, &pivots)?;
            let term = terms.entry(*item).or_default();
            self.add_term(op, term, &values, (node, 1));
            term.leaves.clone_from(&own[item]);
        }
        let total = self.finish(op, terms, Leaves::new())?;
        // Among all pairs, each was taken from both its ends.
        let times = if is_every_pair && op == BinOp::Add {
            2
        } else {
            1
        };
        done.push((self.graph.binary(BinOp::Div, total, times), 1));
        leaves.retain(|leaf| !matches!(self.graph.needs(leaf.0).items, Few::Two(..)));
        Ok(())
    }
}
