//! A few rules that are mostly right, for a decision whose exact rules are too many to learn.
//!
//! It is a small decision tree. Each situation weighs as much as is at stake in it: how often it arises, times what
//! the next best option costs. A tree is grown by the cut that best parts the options (by Gini's impurity), and then
//! pruned to the fewest leaves that lose hardly more than the most allowed would.

use super::scoring::scored;
use crate::findings::strategy::{Condition, Rule, Situations, Variable};

const MOST_RULES: usize = 8;
const DEEPEST: usize = 5;

/// A further rule must save this share of what a single rule would lose.
const WORTH_A_RULE: f64 = 0.02;

/// So that where all options tie, the one taken still wins.
const LEAST_STAKE: f64 = 1e-12;
/// In place of a cost without end.
const GREATEST_STAKE: f64 = 1e12;

#[derive(Clone)]
struct Leaf {
    conditions: Vec<Condition>,
    option: u32,
}

/// Rules for some rows, and the weight of those in which they go wrong.
#[derive(Clone)]
struct Pruned {
    leaves: Vec<Leaf>,
    loss: f64,
}

pub(super) fn find(table: &Situations, order: &[usize]) -> Vec<Rule> {
    let stakes = table.rows.iter();
    let tree = Tree {
        table,
        order,
        weights: (stakes.map(|it| it.visits * it.cost.clamp(LEAST_STAKE, GREATEST_STAKE)))
            .collect(),
    };
    let rows = Vec::from_iter(0..table.rows.len());
    let sizes = tree.grow(&rows, vec![Condition::ANY; order.len()], DEEPEST);
    let price = |it: &Pruned| it.loss + WORTH_A_RULE * sizes[0].loss * it.leaves.len() as f64;
    let best = sizes.iter().min_by(|a, b| price(a).total_cmp(&price(b)));
    let rule = |leaf: &Leaf| {
        let meets = |row: &usize| {
            let mut pairs = leaf.conditions.iter().zip(order);
            pairs.all(|(condition, variable)| {
                (condition.low..=condition.high).contains(&table.variables[*variable].ranks[*row])
            })
        };
        let own: Vec<usize> = rows.iter().copied().filter(meets).collect();
        scored(table, order, leaf.conditions.clone(), leaf.option, &own)
    };
    best.iter().flat_map(|it| &it.leaves).map(rule).collect()
}

struct Tree<'a> {
    table: &'a Situations,
    order: &'a [usize],
    weights: Vec<f64>,
}

impl Tree<'_> {
    /// The best rules for these rows with one leaf, with two, and so on.
    fn grow(&self, rows: &[usize], conditions: Vec<Condition>, depth: usize) -> Vec<Pruned> {
        let mut totals = vec![0.0; self.table.options.len()];
        for &row in rows {
            totals[self.option(row)] += self.weights[row];
        }
        let heaviest = |best: usize, it: usize| if totals[it] > totals[best] { it } else { best };
        let option = (0..totals.len()).fold(self.option(rows[0]), heaviest);
        let others = totals.iter().enumerate().filter(|(it, _)| *it != option);
        let mut sizes = vec![Pruned {
            loss: others.map(|(_, weight)| weight).sum(),
            leaves: vec![Leaf {
                conditions: conditions.clone(),
                option: option as u32,
            }],
        }];
        let cut = (depth > 0 && sizes[0].loss > 0.0).then(|| self.best_cut(rows, &totals));
        let Some((position, last)) = cut.flatten() else {
            return sizes;
        };
        let variable = &self.table.variables[self.order[position]];
        let (below, above): (Vec<usize>, Vec<usize>) =
            rows.iter().partition(|row| variable.ranks[**row] <= last);
        let (mut lower, mut upper) = (conditions.clone(), conditions);
        (lower[position].high, lower[position].is_open[1]) = (last, false);
        (upper[position].low, upper[position].is_open[0]) = (last + 1, false);
        upper[position].high = upper[position].high.min(variable.values.len() as u32 - 1);
        let lower = self.grow(&below, lower, depth - 1);
        let upper = self.grow(&above, upper, depth - 1);
        for (a, b) in (lower.iter()).flat_map(|a| upper.iter().map(move |b| (a, b))) {
            let both = Pruned {
                leaves: [&a.leaves[..], &b.leaves].concat(),
                loss: a.loss + b.loss,
            };
            match sizes.get_mut(both.leaves.len() - 1) {
                Some(known) if both.loss < known.loss => *known = both,
                None if both.leaves.len() <= MOST_RULES => sizes.push(both),
                _ => {}
            }
        }
        sizes
    }

    fn option(&self, row: usize) -> usize {
        self.table.rows[row].option as usize
    }

    /// A position in `order`, and the last rank on the lower side. `totals` is the weight of each option.
    fn best_cut(&self, rows: &[usize], totals: &[f64]) -> Option<(usize, u32)> {
        let whole: f64 = totals.iter().sum();
        let mut best = (0.0, None);
        for (position, variable) in self.order.iter().enumerate() {
            let ranks = &self.table.variables[*variable].ranks;
            if rows.iter().any(|row| ranks[*row] == Variable::UNKNOWN) {
                continue;
            }
            let sorted = by_rank(rows, &self.table.variables[*variable]);
            // For each side, its weight and the sum of the squares of its options' weights.
            let mut below = vec![0.0; totals.len()];
            let (mut weight, mut squares) = (0.0, [0.0, totals.iter().map(|it| it * it).sum()]);
            for pair in sorted.windows(2) {
                let (option, moved) = (self.option(pair[0].1), self.weights[pair[0].1]);
                squares[0] += moved * (2.0 * below[option] + moved);
                squares[1] -= moved * (2.0 * (totals[option] - below[option]) - moved);
                below[option] += moved;
                weight += moved;
                // What rounding leaves of the upper side must not pass for a cut.
                if pair[0].0 != pair[1].0 && weight.min(whole - weight) > 1e-6 * whole {
                    let purity = squares[0] / weight + squares[1] / (whole - weight);
                    if purity > best.0 {
                        best = (purity, Some((position, pair[0].0)));
                    }
                }
            }
        }
        best.1
    }
}

/// Each row with its rank, from the lowest. A counting sort, since rows are many and ranks few.
fn by_rank(rows: &[usize], variable: &Variable) -> Vec<(u32, usize)> {
    let mut starts = vec![0; variable.values.len() + 1];
    for &row in rows {
        starts[variable.ranks[row] as usize + 1] += 1;
    }
    for rank in 1..starts.len() {
        starts[rank] += starts[rank - 1];
    }
    let mut sorted = vec![(0, 0); rows.len()];
    for &row in rows {
        let rank = variable.ranks[row];
        sorted[starts[rank as usize]] = (rank, row);
        starts[rank as usize] += 1;
    }
    sorted
}
