//! Gaussian elimination with no subtraction, as Grassmann, Taksar and Heyman do it.
//!
//! Each node in turn is rewritten to lead only to later ones, by putting in the rows of the earlier nodes that it
//! leads to. What then leads back to the node itself is left out, and the rest is scaled up to a total of 1. So a
//! node that stays with chance 1/2, leaves with 1/6 and goes on with 1/3 now leaves with 1/3 and goes on with 2/3.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::rows::{Chain, Question, Rows};

#[derive(Default)]
pub(super) struct Factors {
    /// The multiples of earlier rows that were put into each.
    earlier: Rows,
    later: Rows,
    exits: Vec<f64>,
    /// What each row was divided by.
    totals: Vec<f64>,
    /// The row being rewritten, with the places in it that are not 0.
    row: Vec<f64>,
    before: BinaryHeap<Reverse<u32>>,
    after: Vec<u32>,
}

impl Factors {
    /// Gives the steps that it took, or `None` if that would be over `most`.
    pub fn factor(&mut self, chain: &Chain, most: usize) -> Option<usize> {
        const MOST_ENTRIES: usize = 16_000_000;
        self.earlier.clear();
        self.later.clear();
        self.exits.clear();
        self.totals.clear();
        self.row.clear();
        self.row.resize(chain.len(), 0.0);
        let mut steps = 0;
        for node in 0..chain.len() as u32 {
            let mut exit = chain.exits[node as usize];
            for &(to, chance) in chain.moves.row(node as usize) {
                if to < node {
                    steps += self.put_in(to, chance, node, &mut exit);
                } else if to > node {
                    add(&mut self.row, to, chance, || self.after.push(to));
                }
            }
            while let Some(Reverse(to)) = self.before.pop() {
                let chance = std::mem::take(&mut self.row[to as usize]);
                steps += 2 + self.put_in(to, chance, node, &mut exit);
            }
            let onward = self.after.iter().map(|to| self.row[*to as usize]);
            let total = (exit + onward.sum::<f64>()).max(f64::MIN_POSITIVE);
            for to in self.after.drain(..) {
                let chance = std::mem::take(&mut self.row[to as usize]);
                self.later.entries.push((to, chance / total));
            }
            self.earlier.end_row();
            self.later.end_row();
            self.exits.push(exit / total);
            self.totals.push(total);
            let entries = self.earlier.entries.len() + self.later.entries.len();
            if steps > most || entries > MOST_ENTRIES + chain.size() {
                return None;
            }
        }
        Some(steps)
    }

    #[inline]
    fn put_in(&mut self, earlier: u32, times: f64, node: u32, exit: &mut f64) -> usize {
        self.earlier.entries.push((earlier, times));
        *exit += times * self.exits[earlier as usize];
        let row = self.later.row(earlier as usize);
        for &(to, chance) in row.iter().filter(|(to, _)| *to != node) {
            add(&mut self.row, to, times * chance, || match to < node {
                true => self.before.push(Reverse(to)),
                false => self.after.push(to),
            });
        }
        1 + row.len()
    }

    pub fn solve(&self, question: Question, numbers: &mut [f64]) {
        let nodes = 0..self.totals.len();
        if question == Question::Values {
            for node in nodes.clone() {
                numbers[node] =
                    (numbers[node] + self.earlier.dot(node, numbers)) / self.totals[node];
            }
            for node in nodes.rev() {
                numbers[node] += self.later.dot(node, numbers);
            }
        } else {
            for node in nodes.clone() {
                self.later.spread(node, numbers[node], numbers);
            }
            for node in nodes.rev() {
                numbers[node] /= self.totals[node];
                self.earlier.spread(node, numbers[node], numbers);
            }
        }
    }
}

/// Calls `note` if the place was empty.
#[inline]
fn add(row: &mut [f64], at: u32, chance: f64, note: impl FnOnce()) {
    if row[at as usize] == 0.0 && chance > 0.0 {
        note();
    }
    row[at as usize] += chance;
}
