//! Chooses between the methods.

use super::sweeps::Sweeps;
use crate::engine::best_play::work::{Halt, Work};
use crate::engine::components::Components;
use crate::engine::elimination::{AbsorbingChain, Factors, Question};

/// Keeps its memory from one chain to the next, as a game may have a million small ones.
#[derive(Default)]
pub(in crate::engine::best_play) struct ChainSolver {
    factors: Factors,
}

impl ChainSolver {
    /// Replaces `numbers` by the answer. It is quickest where few edges lead to later nodes.
    pub fn solve(
        &mut self,
        chain: &AbsorbingChain,
        question: Question,
        numbers: &mut [f64],
        work: &mut Work,
    ) -> Result<(), Halt> {
        work.spend(20 * chain.size())?;
        if self.factor(chain, 6 * chain.size() + 200).is_some() {
            self.factors.solve(question, numbers);
            return Ok(());
        }
        work.spend(60 * chain.size())?;
        let (count, moves) = (chain.len(), &chain.moves);
        let edges = |node: u32| moves.span(node as usize);
        let components = Components::new(count, 0..count as u32, edges, |it| moves.target(it));
        let mut parts: Vec<&[u32]> = components.iter().collect();
        if question == Question::Visits {
            parts.reverse();
        }
        let (mut places, mut part, mut own) =
            (vec![None; count], AbsorbingChain::default(), Vec::new());
        for nodes in parts {
            (0..)
                .zip(nodes)
                .for_each(|(place, node)| places[*node as usize] = Some(place));
            part.clear();
            own.clear();
            for node in nodes.iter().map(|node| *node as usize) {
                let (mut exit, mut number) = (chain.exits[node], numbers[node]);
                for (to, chance) in moves.of(node) {
                    match places[to] {
                        Some(place) => part.moves.push(place, chance),
                        None if question == Question::Visits => exit += chance,
                        None => (exit, number) = (exit + chance, number + chance * numbers[to]),
                    }
                }
                part.end_node(exit);
                own.push(number);
            }
            self.race(&part, question, &mut own, work)?;
            for (node, number) in nodes
                .iter()
                .zip(&own)
                .filter(|_| question == Question::Visits)
            {
                moves.spread(*node as usize, *number, numbers);
            }
            for (node, number) in nodes.iter().zip(&own) {
                (numbers[*node as usize], places[*node as usize]) = (*number, None);
            }
        }
        Ok(())
    }

    /// Gives the steps that it took, or `None` if that would be over `most`.
    fn factor(&mut self, chain: &AbsorbingChain, most: usize) -> Option<usize> {
        const MOST_FILL: usize = 16_000_000;
        self.factors.start(chain, f64::MIN_POSITIVE);
        let mut steps = 0;
        for _ in 0..chain.len() {
            steps += self.factors.add_row(chain);
            if steps > most || self.factors.size() > MOST_FILL + chain.size() {
                return None;
            }
        }
        Some(steps)
    }

    fn race(
        &mut self,
        chain: &AbsorbingChain,
        question: Question,
        numbers: &mut [f64],
        work: &mut Work,
    ) -> Result<(), Halt> {
        /// Elimination cannot be cancelled, so it is never given longer than this.
        const MOST_STEPS: usize = 300_000_000;
        let (mut sweeps, mut count) = (None, 32);
        loop {
            let most = count * chain.size();
            if most <= MOST_STEPS {
                let steps = self.factor(chain, most);
                work.spend(4 * steps.unwrap_or(most))?;
                if steps.is_some() {
                    self.factors.solve(question, numbers);
                    return Ok(());
                }
            }
            let sweeps = sweeps.get_or_insert_with(|| Sweeps::new(chain, question, numbers));
            for _ in 0..4 * count {
                work.spend(3 * chain.size())?;
                if sweeps.sweep() {
                    numbers.copy_from_slice(&sweeps.answer);
                    return Ok(());
                }
            }
            count *= 4;
        }
    }
}
