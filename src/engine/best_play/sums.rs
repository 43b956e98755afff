//! The distribution of a running total, on a graph that has no choices left.
//!
//! Each node holds the chance of each total so far, and passes those on along its edges, moved by what each pays.
//! A cycle is swept until next to nothing is left in it. That is the work of a graph with the total in its
//! situations, but as plain loops over short rows.

use super::graph::{Graph, Kind};
use super::work::{Halt, Node, SPARE_BYTES, Work};
use crate::engine::components::Components;

/// The chances of the totals from `first` up, in steps.
#[derive(Clone, Default)]
struct Row {
    first: i64,
    chances: Vec<f64>,
}

pub(super) struct Sums {
    /// Rising totals and their chances.
    pub chances: Vec<(i64, f64)>,
    pub left: f64,
    /// Whether what was left may hold lower totals, and higher ones.
    pub is_open: [bool; 2],
}

impl Row {
    /// Gives how many more chances it has room for.
    fn add(&mut self, other: &Self, shift: i64, times: f64) -> Result<usize, Halt> {
        let (first, room) = (other.first + shift, self.chances.capacity());
        if self.chances.is_empty() {
            self.first = first;
        }
        let end = (first + other.chances.len() as i64).max(self.first + self.chances.len() as i64);
        let length = (end - first.min(self.first)) as usize;
        if length > SPARE_BYTES / 64 {
            return Err(Halt::TooLarge);
        }
        if first < self.first {
            let zeros = std::iter::repeat_n(0.0, (self.first - first) as usize);
            self.chances.splice(..0, zeros);
            self.first = first;
        }
        self.chances.resize(length, 0.0);
        let own = &mut self.chances[(first - self.first) as usize..];
        (own.iter_mut().zip(&other.chances)).for_each(|(own, chance)| *own += times * chance);
        Ok(self.chances.capacity() - room)
    }

    /// Drops chances under `least` from those ends, but not all of them, and gives their sum.
    fn trim(&mut self, least: f64, [below, above]: [bool; 2]) -> f64 {
        let mut dropped = 0.0;
        while above && self.chances.len() > 1 && self.chances[self.chances.len() - 1] < least {
            dropped += self.chances.pop().unwrap_or(0.0);
        }
        let spare = self.chances[..self.chances.len() - 1].iter();
        let count = spare.take_while(|chance| below && **chance < least).count();
        self.first += count as i64;
        dropped + self.chances.drain(..count).sum::<f64>()
    }

    fn last(&self) -> i64 {
        self.first + self.chances.len() as i64 - 1
    }
}

/// Over the trials that finish at an end that `counts`. About `tail` of the chance is left unfollowed.
pub(super) fn sums(
    graph: &Graph,
    counts: impl Fn(Node) -> bool,
    tail: f64,
    work: &mut Work,
) -> Result<Sums, Halt> {
    let edges = |node: Node| graph.edges(node);
    let components = Components::new(graph.len(), [0], edges, |edge| graph.targets[edge]);
    work.spend(30 * graph.targets.len())?;
    // The start has one edge, which may pay anything.
    let (start, later) = (graph.amounts[0] as i64, &graph.amounts[1..]);
    if graph.amounts.iter().any(|amount| amount.abs() > 1e10) {
        return Err(Halt::TooLarge);
    }
    let step = (later.iter()).fold(0, |step, it| num_integer::gcd(step, *it as i64));
    let shift = |edge: usize| {
        if edge == 0 {
            0
        } else {
            graph.amounts[edge] as i64 / step.max(1)
        }
    };
    let is_cut = !graph.is_whole() || !graph.lost.is_empty();
    let mut is_open = [is_cut; 2];
    let mut rows = vec![Row::default(); graph.len()];
    let mut passed = vec![[i64::MAX, i64::MIN]; graph.len()];
    let mut is_inside = vec![false; graph.len()];
    let (mut ended, mut row, mut left, mut held) = (Row::default(), Row::default(), 0.0, 1);
    rows[0].chances = vec![1.0];
    let least = tail / (100.0 * graph.len() as f64);
    for nodes in components.iter().rev() {
        nodes
            .iter()
            .for_each(|node| is_inside[*node as usize] = true);
        for edge in nodes.iter().flat_map(|node| edges(*node)) {
            if is_inside[graph.targets[edge] as usize] && shift(edge) != 0 {
                is_open[usize::from(shift(edge) > 0)] = true;
            }
        }
        let mut earlier = f64::INFINITY;
        for sweep in 0_u64.. {
            for &node in nodes.iter().rev() {
                if rows[node as usize].chances.is_empty() {
                    continue;
                }
                row.chances.clear();
                std::mem::swap(&mut row, &mut rows[node as usize]);
                left += row.trim(least, is_open);
                work.spend((30 + row.chances.len() / 2) * (1 + edges(node).len()))?;
                let [low, high] = &mut passed[node as usize];
                (*low, *high) = (row.first.min(*low), row.last().max(*high));
                for edge in edges(node) {
                    let target = &mut rows[graph.targets[edge] as usize];
                    let before = target.chances.len();
                    held += target.add(&row, shift(edge), graph.chances[edge])?;
                    work.spend(target.chances.len() - before)?;
                }
                if graph.cut(node) > 0.0 {
                    let chance: f64 = row.chances.iter().sum();
                    left += (chance * graph.cut(node)).max(f64::MIN_POSITIVE);
                }
                if graph.kind(node) == Kind::End && counts(node) {
                    ended.add(&row, 0, 1.0)?;
                }
                if 8 * held > SPARE_BYTES {
                    return Err(Halt::TooLarge);
                }
            }
            // An end of the totals that is not open is exact, so whatever could still move it is followed.
            let is_new = |node: &Node| {
                let (row, [low, high]) = (&rows[*node as usize], passed[*node as usize]);
                let moves = [
                    row.first < low && !is_open[0],
                    row.last() > high && !is_open[1],
                ];
                !row.chances.is_empty() && moves.contains(&true)
            };
            let inside = nodes.iter().flat_map(|node| &rows[*node as usize].chances);
            let inside: f64 = inside.sum();
            if inside <= 50.0 * least * nodes.len() as f64 && !nodes.iter().any(is_new) {
                left += inside;
                break;
            }
            // At this rate it would take millions of sweeps.
            if sweep % 4_096 == 4_095 && inside > 0.9 * std::mem::replace(&mut earlier, inside) {
                return Err(Halt::TooLarge);
            }
        }
        for node in nodes.iter().map(|node| *node as usize) {
            held -= std::mem::take(&mut rows[node]).chances.capacity();
            is_inside[node] = false;
        }
    }
    let totals = (ended.first..).map(|steps| start + steps * step.max(1));
    Ok(Sums {
        chances: totals.zip(ended.chances).filter(|it| it.1 > 0.0).collect(),
        left,
        is_open,
    })
}
