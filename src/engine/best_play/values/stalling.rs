//! Finds the *stalls* of a cycle: the largest sets of nodes that play can stay in for ever, going all round each.
//! They are known elsewhere as maximal end components.

use super::cycle::Cycle;
use super::ending::Sources;
use crate::engine::best_play::graph::Kind;
use crate::engine::best_play::work::{Halt, Work};
use crate::engine::components::Components;

pub(super) struct Stalls {
    /// The nodes of each.
    pub all: Vec<Vec<usize>>,
    /// For each move, whether it is one by which play stays in a stall.
    pub stays: Vec<bool>,
}

/// With only the moves that `may_make` allows, given their node. Cut tails are ignored.
pub(super) fn find(
    cycle: &Cycle,
    sources: &Sources,
    may_make: impl Fn(usize, usize) -> bool,
    work: &mut Work,
) -> Result<Stalls, Halt> {
    let (count, tail) = (cycle.len(), cycle.exit() + 1);
    let mut stays: Vec<bool> = cycle.moves.iter().map(|it| it.to != tail).collect();
    let mut left: Vec<usize> = (0..count)
        .map(|node| cycle.span(node).filter(|at| stays[*at]).count())
        .collect();
    let moves = || (0..count).flat_map(|node| cycle.span(node).map(move |at| (node, at)));
    let mut dropped: Vec<_> = moves()
        .filter(|(node, at)| cycle.moves[*at].to == cycle.exit() || !may_make(*node, *at))
        .collect();
    loop {
        work.spend(40 * cycle.size())?;
        while let Some((node, at)) = dropped.pop() {
            if std::mem::take(&mut stays[at]) {
                left[node] -= 1;
                if left[node] == 0 {
                    dropped.extend(sources.of(node));
                } else if cycle.kinds[node] == Kind::Chance {
                    dropped.extend(cycle.span(node).find(|at| stays[*at]).map(|at| (node, at)));
                } else if left[node] <= 2 {
                    // Without this, a ladder on whose every rung one can wait would lose a rung a round.
                    let pocket = pocket(cycle, node, (&stays, &left)).unwrap_or_default();
                    let ways_in = pocket.iter().flat_map(|it| sources.of(*it));
                    dropped
                        .extend(ways_in.filter(|(from, at)| stays[*at] && !pocket.contains(from)));
                }
            }
        }
        let roots = (0..count as u32).filter(|node| left[*node as usize] > 0);
        let target = |at: usize| if stays[at] { cycle.moves[at].to } else { tail };
        let components = Components::new(count, roots, |node| cycle.span(node as usize), target);
        let all: Vec<Vec<usize>> = (components.iter())
            .map(|nodes| nodes.iter().map(|node| *node as usize).collect())
            .collect();
        let mut numbers = vec![0; count];
        for (number, nodes) in all.iter().enumerate() {
            nodes.iter().for_each(|node| numbers[*node] = number);
        }
        let crosses =
            |node: usize, at: usize| numbers[node] != numbers[cycle.moves[at].to as usize];
        dropped.extend(moves().filter(|(node, at)| stays[*at] && crosses(*node, *at)));
        if dropped.is_empty() {
            return Ok(Stalls { all, stays });
        }
    }
}

/// All that can be reached from the node, if that is only a few nodes. No way into them can be part of a stall.
fn pocket(cycle: &Cycle, node: usize, (stays, left): (&[bool], &[usize])) -> Option<Vec<usize>> {
    const LARGEST: usize = 8;
    let (mut pocket, mut done) = (vec![node], 0);
    while let Some(&node) = pocket.get(done) {
        if pocket.len() > LARGEST || *left.get(node)? > LARGEST {
            return None;
        }
        for at in cycle.span(node).filter(|at| stays[*at]) {
            let to = cycle.moves[at].to as usize;
            pocket.extend((!pocket.contains(&to)).then_some(to));
        }
        done += 1;
    }
    Some(pocket)
}
