//! Makes play reach somewhere, by working back from it.
//!
//! Play is sure to end if, from every node, the options taken leave some chance of reaching the exit. A cut tail
//! does not count as one.

use super::cycle::Cycle;
use crate::engine::best_play::graph::Kind;

/// For each node of a cycle, the moves that lead to it.
pub(super) struct Sources {
    starts: Vec<u32>,
    /// A node and its move.
    moves: Vec<(u32, u32)>,
}

impl Sources {
    pub fn new(cycle: &Cycle) -> Self {
        let mut starts = vec![0; cycle.len() + 3];
        (cycle.moves.iter()).for_each(|it| starts[it.to as usize] += 1);
        for at in 1..starts.len() {
            starts[at] += starts[at - 1];
        }
        let mut moves = vec![(0, 0); cycle.moves.len()];
        for node in 0..cycle.len() {
            for at in cycle.span(node) {
                let start = &mut starts[cycle.moves[at].to as usize];
                *start -= 1;
                moves[*start as usize] = (node as u32, at as u32);
            }
        }
        Self { starts, moves }
    }

    pub fn of(&self, node: usize) -> impl Iterator<Item = (usize, usize)> {
        let moves = &self.moves[self.starts[node] as usize..self.starts[node + 1] as usize];
        moves
            .iter()
            .map(|(node, at)| (*node as usize, *at as usize))
    }

    /// Says which nodes can reach `goals`. Where the option that `policy` takes cannot, it is changed to the first
    /// that can and that `may_take` allows. A chooser who is `stubborn` gets there only if all his options do.
    pub fn steer(
        &self,
        cycle: &Cycle,
        goals: Vec<usize>,
        policy: &mut [u32],
        stubborn: Option<Kind>,
        may_take: impl Fn(usize, usize) -> bool,
    ) -> Vec<bool> {
        let mut reaches = vec![false; cycle.len() + 2];
        let mut counted = vec![0; cycle.len()];
        let (mut open, mut could_change) = (goals, Vec::new());
        while !open.is_empty() {
            open.iter().for_each(|node| reaches[*node] = true);
            while let Some(reached) = open.pop() {
                for (node, at) in self.of(reached) {
                    counted[node] += 1;
                    let gets_there = match cycle.kinds[node] {
                        Kind::Chance => true,
                        kind if Some(kind) == stubborn => counted[node] == cycle.span(node).len(),
                        _ => policy[node] as usize == at,
                    };
                    if !gets_there && may_take(node, at) {
                        could_change.push(node);
                    } else if gets_there && !std::mem::replace(&mut reaches[node], true) {
                        open.push(node);
                    }
                }
            }
            // All change at once, so that the result does not depend on how the nodes are numbered.
            could_change.sort_unstable();
            could_change.dedup();
            for node in could_change.drain(..).filter(|node| !reaches[*node]) {
                let helps =
                    |at: &usize| reaches[cycle.moves[*at].to as usize] && may_take(node, *at);
                policy[node] = cycle
                    .span(node)
                    .find(helps)
                    .map_or(policy[node], |at| at as u32);
                open.push(node);
            }
        }
        reaches.truncate(cycle.len());
        reaches
    }
}
