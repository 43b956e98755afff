//! Iteration with sound bounds, after Quatmann and Katoen's "sound value iteration".
//!
//! After some sweeps, a node's value is what has been `paid` so far, plus the chance of still being `inside` times
//! some mix of the nodes' own values. Applied to the best and the worst node, that shows all values to lie between
//! the least and the greatest of `paid / (1 - inside)`. It stops once that doubt no longer counts.

use crate::engine::elimination::{AbsorbingChain, Question};

/// What is left in doubt, as a share of the greatest value.
const DOUBT: f64 = 1e-15;
/// The share of what entered that is left unfollowed.
const UNFOLLOWED: f64 = 1e-22;

pub(super) struct Sweeps<'a> {
    chain: &'a AbsorbingChain,
    question: Question,
    given: Vec<f64>,
    /// What has been paid, or the visits so far.
    pub answer: Vec<f64>,
    inside: Vec<f64>,
    /// `1 - inside`, with all its digits.
    outside: Vec<f64>,
}

impl<'a> Sweeps<'a> {
    pub fn new(chain: &'a AbsorbingChain, question: Question, given: &[f64]) -> Self {
        Self {
            chain,
            question,
            given: given.to_vec(),
            answer: vec![0.0; given.len()],
            inside: match question {
                Question::Values => vec![1.0; given.len()],
                Question::Visits => given.to_vec(),
            },
            outside: vec![0.0; given.len()],
        }
    }

    /// Says whether the answer is now complete.
    pub fn sweep(&mut self) -> bool {
        match self.question {
            Question::Values => self.sweep_values(),
            Question::Visits => self.sweep_visits(),
        }
    }

    fn sweep_values(&mut self) -> bool {
        let (mut low, mut high, mut most_inside) = (f64::INFINITY, f64::NEG_INFINITY, 0.0_f64);
        for node in 0..self.chain.len() {
            let (mut paid, mut inside, mut outside) =
                (self.given[node], 0.0, self.chain.exits[node]);
            for (to, chance) in self.chain.moves.of(node) {
                paid += chance * self.answer[to];
                inside += chance * self.inside[to];
                outside += chance * self.outside[to];
            }
            (self.answer[node], self.inside[node], self.outside[node]) = (paid, inside, outside);
            most_inside = most_inside.max(if outside > 0.0 { inside } else { f64::INFINITY });
            (low, high) = (low.min(paid / outside), high.max(paid / outside));
        }
        let is_done = most_inside <= 1.0 && most_inside * (high - low) <= DOUBT * high.max(-low);
        if is_done {
            for (paid, inside) in self.answer.iter_mut().zip(&self.inside) {
                *paid += inside * (low + high) / 2.0;
            }
        }
        is_done
    }

    fn sweep_visits(&mut self) -> bool {
        for node in (0..self.chain.len()).rev() {
            let chance = std::mem::take(&mut self.inside[node]);
            self.answer[node] += chance;
            self.chain.moves.spread(node, chance, &mut self.inside);
        }
        self.inside.iter().sum::<f64>() <= UNFOLLOWED * self.given.iter().sum::<f64>()
    }
}
