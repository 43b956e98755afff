//! What a sort is made of, and which places of each sorted list are read.

use rustc_hash::FxHashSet;

use super::families::MOST_FACES;
use super::graph::{Few, Graph, Rest};
use super::pools::{Group, PoolId, Source};
use crate::program::{Operand, Range, Sort};

impl Graph<'_> {
    pub fn sort_by_pairs(&mut self, sort: &Sort) -> Vec<Operand> {
        self.work += 120 * sort.spelled_size();
        self.builder.sort_by_pairs(sort)
    }

    /// All that a sort's inputs may be, highest first, if they are few and some input is one item's.
    pub fn values_of(&mut self, inputs: &[Operand]) -> Option<Vec<i32>> {
        let (mut values, mut has_item) = (Vec::new(), false);
        let mut range: Option<Range> = None;
        for input in inputs {
            has_item |= matches!(self.needs(*input).items, Few::One(_));
            let own = self.builder.range(*input);
            match (self.table(*input), own.constant()) {
                (Some(table), _) => values.extend_from_slice(&table),
                (None, Some(value)) => values.push(value),
                (None, None) => range = Some(range.map_or(own, |range| range.join(own))),
            }
        }
        values.extend(
            range
                .iter()
                .flat_map(|it| it.low..=it.high)
                .take(MOST_FACES + 1),
        );
        self.work += 10 * values.len();
        values.sort_unstable_by(|a, b| b.cmp(a));
        values.dedup();
        (has_item && values.len() <= MOST_FACES).then_some(values)
    }

    /// A sort's inputs as groups of items that are alike, and the rest.
    pub fn groups(&mut self, inputs: &[Operand]) -> (Vec<Group>, Vec<Operand>) {
        let (mut groups, mut rest) = (Vec::<(Group, Vec<Operand>)>::new(), Vec::new());
        let mut taken = FxHashSet::default();
        for &input in inputs {
            let (Few::One(item), Some(table)) = (self.needs(input).items, self.table(input)) else {
                rest.push(input);
                continue;
            };
            if !taken.insert(item) {
                rest.push(input);
                continue;
            }
            let pool = self.items[item].pool;
            match groups
                .iter_mut()
                .find(|(it, _)| it.pool == pool && it.values == *table)
            {
                Some((group, nodes)) => {
                    group.members.push(item);
                    nodes.push(input);
                }
                None => groups.push((
                    Group {
                        pool,
                        members: vec![item],
                        values: table.to_vec(),
                    },
                    vec![input],
                )),
            }
        }
        groups.retain(|(group, nodes)| {
            let are_alike = self.pools[group.pool].are_alike(group.members.len());
            rest.extend(nodes.iter().filter(|_| !are_alike));
            are_alike
        });
        let sorted = |(mut group, _): (Group, _)| {
            group.members.sort_unstable();
            group
        };
        (groups.into_iter().map(sorted).collect(), rest)
    }

    /// The items that the roots read, and those that any sort reads but the one `left_out`.
    pub fn items_read(&mut self, rest: &Rest, left_out: Option<PoolId>) -> Vec<bool> {
        let mut starts: Vec<Operand> = rest.roots.iter().map(|(_, node)| *node).collect();
        for (_, pool) in self
            .pools
            .iter()
            .enumerate()
            .filter(|(id, _)| Some(*id) != left_out)
        {
            if let Source::Sort { inputs, .. } = &pool.source {
                starts.extend(inputs);
            }
        }
        let mut is_read = vec![false; self.items.len()];
        let cone = self.cone(starts).into_iter();
        cone.filter_map(|reg| self.item(reg.into()))
            .for_each(|item| is_read[item] = true);
        is_read
    }

    /// The most values that any number of the script can have, or any count of its dice.
    pub fn widest(&mut self, rest: &Rest) -> f64 {
        let sizes = self.pools.iter().map(|pool| {
            pool.faces()
                .max(1 + pool.ranking.map_or(pool.items.len(), |it| it.total))
        });
        let most = sizes.max().unwrap_or(0) as u64;
        let cone = self
            .cone(rest.roots.iter().map(|(_, node)| *node))
            .into_iter();
        cone.map(|reg| self.builder.range(reg.into()).count())
            .fold(most, u64::max) as f64
    }

    pub fn choose_ends(&mut self, rest: &Rest) {
        let is_read = self.items_read(rest, None);
        for pool in &mut self.pools {
            let ranks = pool
                .items
                .iter()
                .filter(|item| is_read[**item])
                .map(|item| self.items[*item].rank);
            if let Some(ranking) = &mut pool.ranking {
                let from_top = ranks.clone().max().map_or(0, |rank| rank + 1);
                let from_bottom = ranks.min().map_or(0, |rank| ranking.total - rank);
                ranking.from_top = from_top <= from_bottom || ranking.is_padded;
                ranking.reach = if ranking.from_top {
                    from_top
                } else {
                    from_bottom
                };
            }
        }
    }
}
