//! Solves a Markov chain in closed form, by Gaussian elimination with no subtraction (Grassmann, Taksar and Heyman).
//!
//! Each node in turn is rewritten to lead only to later ones, by putting in the rows of the earlier nodes that it
//! leads to. What then leads back to the node itself is left out, and the rest is divided by its total, the *pivot*.
//! So a node that stays with chance 1/2, leaves with 1/6 and goes on with 1/3 has a pivot of 1/2, and now leaves with
//! 1/3 and goes on with 2/3. A pivot is a sum, and never 1 less the way round, so rare chances keep their digits.
//!
//! Any question about the chain then takes one pass forward over the nodes, and one back.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::links::Links;

/// A Markov chain that is sure to be left.
#[derive(Default)]
pub(super) struct AbsorbingChain {
    /// Where each node leads, with the chances.
    pub moves: Links,
    /// Each node's chance of leaving.
    pub exits: Vec<f64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Question {
    /// From what each node pays, all that is paid from there on.
    Values,
    /// From what enters at each node, all that passes through it.
    Visits,
}

impl AbsorbingChain {
    pub fn len(&self) -> usize {
        self.exits.len()
    }

    pub fn size(&self) -> usize {
        self.len() + self.moves.count()
    }

    pub fn clear(&mut self) {
        self.moves.clear();
        self.exits.clear();
    }

    /// Ends the node whose moves have been pushed.
    #[inline]
    pub fn end_node(&mut self, exit: f64) {
        self.moves.end_node();
        self.exits.push(exit);
    }
}

/// They are made a row at a time, so that the caller can count the work and give up.
#[derive(Default)]
pub(super) struct Factors {
    /// The multiples of earlier rows that were put into each.
    pub earlier: Links,
    /// Already divided by the pivot.
    pub later: Links,
    pub pivots: Vec<f64>,
    exits: Vec<f64>,
    least: f64,
    /// The row being rewritten, with the places in it that are not 0.
    row: Vec<f64>,
    before: BinaryHeap<Reverse<u32>>,
    after: Vec<u32>,
}

impl Factors {
    /// Forgets any other chain, but keeps its memory. A chance that would fall under `least` is held there.
    pub fn start(&mut self, chain: &AbsorbingChain, least: f64) {
        self.earlier.clear();
        self.later.clear();
        self.pivots.clear();
        self.exits.clear();
        self.least = least;
        self.row.clear();
        self.row.resize(chain.len(), 0.0);
    }

    /// How many links they hold.
    pub fn size(&self) -> usize {
        self.earlier.count() + self.later.count()
    }

    /// Rewrites the next node, and gives the steps that it took.
    pub fn add_row(&mut self, chain: &AbsorbingChain) -> usize {
        let (node, row) = (self.pivots.len(), &mut self.row[..]);
        let (mut exit, mut steps) = (chain.exits[node], 0);
        // The way back to the node itself must never look like a new place.
        row[node] = 1.0;
        let mut add = |row: &mut [f64], before: &mut BinaryHeap<_>, to: usize, chance: f64| {
            if row[to] == 0.0 && chance > 0.0 {
                match to < node {
                    true => before.push(Reverse(to as u32)),
                    false => self.after.push(to as u32),
                }
            }
            row[to] += chance;
        };
        for (to, chance) in chain.moves.of(node) {
            add(row, &mut self.before, to, chance);
        }
        while let Some(Reverse(earlier)) = self.before.pop() {
            let times = std::mem::take(&mut row[earlier as usize]).max(self.least);
            self.earlier.push(earlier, times);
            exit += times * self.exits[earlier as usize];
            let onward = self.later.of(earlier as usize);
            steps += 3 + onward.len();
            onward.for_each(|(to, chance)| add(row, &mut self.before, to, times * chance));
        }
        row[node] = 0.0;

        let onward = self.after.iter().map(|to| row[*to as usize]);
        let pivot = (exit + onward.sum::<f64>()).max(self.least);
        for to in self.after.drain(..) {
            let chance = std::mem::take(&mut row[to as usize]) / pivot;
            self.later.push(to, chance.max(self.least));
        }
        self.earlier.end_node();
        self.later.end_node();
        self.exits.push(exit / pivot);
        self.pivots.push(pivot);
        steps
    }

    /// Replaces `numbers` by the answer.
    pub fn solve(&self, question: Question, numbers: &mut [f64]) {
        let nodes = 0..self.pivots.len();
        if question == Question::Values {
            for node in nodes.clone() {
                numbers[node] =
                    (numbers[node] + self.earlier.dot(node, numbers)) / self.pivots[node];
            }
            for node in nodes.rev() {
                numbers[node] += self.later.dot(node, numbers);
            }
        } else {
            for node in nodes.clone() {
                self.later.spread(node, numbers[node], numbers);
            }
            for node in nodes.rev() {
                numbers[node] /= self.pivots[node];
                self.earlier.spread(node, numbers[node], numbers);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first node is the one above, and the second goes back to it half the time. So the visits from the first
    /// satisfy `a = 1 + a/2 + b/2` and `b = a/3`, and a walk takes 4 steps from the first and 3 from the second.
    #[test]
    fn a_small_chain_gives_its_visits_and_values() {
        let mut chain = AbsorbingChain::default();
        chain.moves.push(0, 1.0 / 2.0);
        chain.moves.push(1, 1.0 / 3.0);
        chain.end_node(1.0 / 6.0);
        chain.moves.push(0, 1.0 / 2.0);
        chain.end_node(1.0 / 2.0);
        let mut factors = Factors::default();
        factors.start(&chain, f64::MIN_POSITIVE);
        factors.add_row(&chain);
        factors.add_row(&chain);
        for (question, mut numbers, expected) in [
            (Question::Visits, [1.0, 0.0], [3.0, 1.0]),
            (Question::Values, [1.0, 1.0], [4.0, 3.0]),
        ] {
            factors.solve(question, &mut numbers);
            let mut gaps = numbers.iter().zip(expected).map(|(a, b)| (a - b).abs());
            assert!(gaps.all(|gap| gap < 1e-14), "{numbers:?}");
        }
    }
}
