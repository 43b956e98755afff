//! Reads the places of a sorted list from how many of its dice have been *reached* at each face.
//!
//! The best three of some d6 total 3, plus one for each of them that is 2 or more, one more for each that is 3 or
//! more, and so on. If `n` dice are 5 or more, then `min(n, 3)` of the best three are. So the total is a sum with a
//! term for each face, which looks up how many dice have been reached by then. Any score for each place works alike.
//!
//! So does a score for a pair of dice at one place of two lists. By how much one d6 beats another is the number of
//! faces that the first reaches and the second does not. If `a` dice of one list are 5 or more and `b` of the other,
//! then both are at `min(a, b)` places, and the first alone at the rest of its `a`.

use std::collections::BTreeMap;

use super::counter::{Counter, Leaves, Rung};
use crate::engine::Stop;
use crate::engine::exact::multisets::fold::MOST_SUM;
use crate::engine::exact::multisets::graph::Few;
use crate::engine::exact::multisets::pools::{ItemId, PoolId, Ranking};
use crate::program::{BinOp, Operand, Range};

/// Of a face from each of two lists.
const MOST_PAIRS: usize = 40_000;

/// For a level of each of two lists, what a place gains if both lists have reached it by then.
type Gains = Vec<([usize; 2], i64)>;

impl Counter<'_, '_> {
    fn ranking(&self, id: PoolId) -> Ranking {
        (self.graph.pools[id].ranking).unwrap_or(Ranking::new(0, false, false))
    }

    /// How many of a list lie within `level` faces of its end. Past the places that are read, it may be too many.
    fn reached(&mut self, list: PoolId, level: usize) -> Result<Operand, Stop> {
        let (pool, ranking) = (&self.graph.pools[list], self.ranking(list));
        let (members, len) = (pool.items.clone(), pool.faces());
        if level + 1 == len {
            return Ok((ranking.reach as i32).into());
        }
        let faces = (0..len)
            .map(|face| ranking.turned(face, len) <= level)
            .collect();
        self.count_for(list, &members, faces, Some(Rung { list, level }))
    }

    /// An item's place from the nearer end of its list.
    fn place(&self, item: ItemId) -> usize {
        let ranking = self.ranking(self.graph.items[item].pool);
        ranking.turned(self.graph.items[item].rank, ranking.total)
    }

    /// The sum of a score for each of some places. `None` unless the scores are fixed and small.
    pub fn by_rank(
        &mut self,
        list: PoolId,
        tables: &[(ItemId, Vec<Operand>)],
    ) -> Result<Option<Leaves>, Stop> {
        let (ranking, len) = (self.ranking(list), self.graph.pools[list].faces());
        let mut steps = vec![vec![0_i64; ranking.reach]; len];
        self.meter.spend(10 * len * ranking.reach)?;
        for (item, values) in tables {
            let mut next = 0;
            for (level, step) in steps.iter_mut().enumerate().rev() {
                let Some(value) = values[ranking.turned(level, len)].constant().map(i64::from)
                else {
                    return Ok(None);
                };
                step[self.place(*item)] = value - std::mem::replace(&mut next, value);
            }
        }
        if steps.iter().flatten().map(|step| step.abs()).sum::<i64>() > 2 * MOST_SUM {
            return Ok(None);
        }
        self.is_unordered[list] = false;
        let mut leaves = Leaves::new();
        for (level, step) in steps
            .iter()
            .enumerate()
            .filter(|(_, it)| it.iter().any(|step| *step != 0))
        {
            let reached = self.reached(list, level)?;
            leaves.push((self.graph.look_up(reached, &running_totals(step)), 1));
        }
        Ok(Some(leaves))
    }

    /// Folds into `done` the leaves that compare two lists at one place.
    pub fn compare_lists(
        &mut self,
        op: BinOp,
        leaves: &mut Leaves,
        done: &mut Leaves,
    ) -> Result<(), Stop> {
        let mut pairs: BTreeMap<[PoolId; 2], Vec<(usize, Gains)>> = BTreeMap::new();
        for (leaf, times) in std::mem::take(leaves) {
            // `any` and `all` are taken as sums.
            let is_summed = op == BinOp::Add || self.graph.builder.range(leaf).within(Range::TRUTH);
            match is_summed.then(|| self.comparison(leaf, times)).flatten() {
                Some((lists, place, gains)) => pairs.entry(lists).or_default().push((place, gains)),
                None => leaves.push((leaf, times)),
            }
            self.pay()?;
        }
        for (lists, places) in pairs {
            let total = self.total_gain(lists, &places)?;
            let value = match op {
                BinOp::Max => self.graph.binary(BinOp::Lt, 0, total),
                BinOp::Min => self.graph.binary(BinOp::Eq, total, places.len() as i32),
                _ => total,
            };
            done.push((value, 1));
        }
        Ok(())
    }

    /// `None` too for a score that changes all over, since every level would then have to be remembered.
    fn comparison(&mut self, leaf: Operand, times: i32) -> Option<([PoolId; 2], usize, Gains)> {
        let needs = self.graph.needs(leaf);
        let (Few::Two(a, b), Few::None) = (needs.items, needs.others) else {
            return None;
        };
        let lists = [a, b].map(|item| self.graph.items[item].pool);
        let (first, second) = (
            self.graph.pool_of(a).ranking?,
            self.graph.pool_of(b).ranking?,
        );
        let [rows, columns] = lists.map(|list| self.graph.pools[list].faces());
        let are_side_by_side = lists[0] != lists[1]
            && first.from_top == second.from_top
            && self.place(a) == self.place(b);
        if !are_side_by_side || rows * columns > MOST_PAIRS {
            return None;
        }
        let mut scores = vec![vec![0; columns + 1]; rows + 1];
        for (face, row) in self.graph.for_each_face(leaf, a).into_iter().enumerate() {
            let row = match row {
                Operand::Const(_) => vec![row; columns],
                Operand::Reg(_) => self.graph.for_each_face(row, b),
            };
            for (other, score) in row.iter().enumerate() {
                scores[first.turned(face, rows)][second.turned(other, columns)] =
                    i64::from(score.constant()?) * i64::from(times);
            }
        }
        let levels = (0..rows).flat_map(|row| (0..columns).map(move |column| [row, column]));
        let gain = |[i, j]: [usize; 2]| {
            (
                [i, j],
                scores[i][j] - scores[i + 1][j] - scores[i][j + 1] + scores[i + 1][j + 1],
            )
        };
        let gains: Gains = levels.map(gain).filter(|(_, gain)| *gain != 0).collect();
        (gains.len() <= 4 * (rows + columns)).then(|| (lists, self.place(a), gains))
    }

    fn total_gain(
        &mut self,
        [a, b]: [PoolId; 2],
        places: &[(usize, Gains)],
    ) -> Result<Operand, Stop> {
        let reach = self.ranking(a).reach.min(self.ranking(b).reach);
        let (mut steps, mut size) = (BTreeMap::<[usize; 2], Vec<i64>>::new(), 0);
        for (place, gains) in places {
            for (levels, gain) in gains {
                steps.entry(*levels).or_insert_with(|| vec![0; reach])[*place] += gain;
                size += gain.abs();
            }
        }
        if size > 2 * MOST_SUM {
            return Err(Stop::TooLarge);
        }
        (self.is_unordered[a], self.is_unordered[b]) = (false, false);
        let mut leaves = Leaves::new();
        for ([first, second], step) in steps {
            let (first, second) = (self.reached(a, first)?, self.reached(b, second)?);
            let both = self.graph.binary(BinOp::Min, first, second);
            leaves.push((self.graph.look_up(both, &running_totals(&step)), 1));
        }
        Ok(self.graph.chain(BinOp::Add, &leaves))
    }
}

/// The total of the first so many, from none.
fn running_totals(steps: &[i64]) -> Vec<i32> {
    let totals = steps.iter().scan(0, |total, step| {
        *total += step;
        Some(*total as i32)
    });
    [0].into_iter().chain(totals).collect()
}
