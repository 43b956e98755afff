//! One component of the graph as a small game of its own. All that it leads out to has a value already.

use std::ops::Range;

use crate::engine::best_play::graph::{Graph, Kind};
use crate::engine::best_play::work::Node;

/// The bounds on what is not known: a frontier, or a cut tail.
#[derive(Clone, Copy)]
pub(in crate::engine::best_play) struct Unknown {
    /// One of the other two, which this solution takes it to be worth.
    pub taken: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Move {
    /// A node of the cycle, or the `exit`, or the number after that for a cut tail.
    pub to: u32,
    /// In the graph, for an option.
    pub edge: u32,
    pub chance: f64,
    /// What it pays, with the value of where it leads if that is outside.
    pub gain: f64,
}

#[derive(Default)]
pub(super) struct Cycle {
    /// What each of its nodes is in the graph.
    pub nodes: Vec<Node>,
    pub kinds: Vec<Kind>,
    starts: Vec<u32>,
    /// Options after which play may not end are left out. Dice that may lead there have no moves at all.
    pub moves: Vec<Move>,
    /// For each node of the graph, its place here plus 1, while this is being built.
    places: Vec<u32>,
}

impl Cycle {
    /// `values` is NaN where play cannot be sure to end.
    pub fn fill(&mut self, nodes: &[Node], graph: &Graph, values: &[f64], unknown: Unknown) {
        self.places.resize(graph.len(), 0);
        (1..)
            .zip(nodes)
            .for_each(|(place, node)| self.places[*node as usize] = place);
        self.nodes.clear();
        self.nodes.extend(nodes);
        self.kinds.clear();
        self.moves.clear();
        self.starts.clear();
        self.starts.push(0);
        let exit = self.exit();
        for &node in nodes {
            let (kind, start) = (graph.kind(node), self.moves.len());
            let (mut leaving, mut gained) = (0.0, 0.0);
            for edge in graph.edges(node) {
                let (target, chance) = (graph.targets[edge] as usize, graph.chances[edge]);
                let (to, gain) = match self.places[target] {
                    0 => (exit, graph.amount(edge) + values[target]),
                    place => (place - 1, graph.amount(edge)),
                };
                if to == exit && kind == Kind::Chance {
                    (leaving, gained) = (leaving + chance, gained + chance * gain);
                } else if !gain.is_nan() {
                    self.add(to, edge, chance, gain);
                }
            }
            if leaving > 0.0 {
                self.add(exit, 0, leaving, gained / leaving);
            }
            if graph.lost(node) > 0.0 {
                self.add(exit + 1, 0, graph.lost(node), unknown.taken);
            }
            if gained.is_nan() {
                self.moves.truncate(start);
            }
            self.kinds.push(kind);
            self.starts.push(self.moves.len() as u32);
        }
        nodes
            .iter()
            .for_each(|node| self.places[*node as usize] = 0);
    }

    #[inline]
    fn add(&mut self, to: u32, edge: usize, chance: f64, gain: f64) {
        self.moves.push(Move {
            to,
            edge: edge as u32,
            chance,
            gain,
        });
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn size(&self) -> usize {
        self.len() + self.moves.len()
    }

    pub fn exit(&self) -> u32 {
        self.len() as u32
    }

    #[inline]
    pub fn span(&self, node: usize) -> Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    #[inline]
    pub fn moves_of(&self, node: usize) -> &[Move] {
        &self.moves[self.span(node)]
    }

    /// What a move is worth, given each node's value and two zeros after them.
    #[inline]
    pub fn worth(&self, at: usize, values: &[f64]) -> f64 {
        self.moves[at].gain + values[self.moves[at].to as usize]
    }

    /// The first of a choice's best moves, and its worth.
    #[inline]
    pub fn best(&self, node: usize, values: &[f64]) -> (usize, f64) {
        let (span, sign) = (self.span(node), self.kinds[node].sign());
        let mut best = (span.start, self.worth(span.start, values));
        for at in span.skip(1) {
            let worth = self.worth(at, values);
            if sign * worth > sign * best.1 {
                best = (at, worth);
            }
        }
        best
    }

    /// Whether a few sweeps show that play leaves however anyone chooses.
    pub fn is_always_left(&self, is_left: &mut Vec<bool>) -> bool {
        is_left.clear();
        is_left.resize(self.len(), false);
        is_left.extend([true, false]);
        for _ in 0..4 {
            let mut are_all = true;
            for (node, kind) in self.kinds.iter().enumerate() {
                let mut ways = self.moves_of(node).iter().map(|it| is_left[it.to as usize]);
                is_left[node] = match kind {
                    Kind::Chance => ways.any(|it| it),
                    _ => ways.len() > 0 && ways.all(|it| it),
                };
                are_all &= is_left[node];
            }
            if are_all {
                return true;
            }
        }
        false
    }
}
