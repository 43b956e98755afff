//! The graph of situations, as numbers alone. The player wants a high value. Node 0 is the start.

use std::ops::Range;

use super::work::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Chance,
    Player,
    Opponent,
    End,
}

#[derive(Default)]
pub(super) struct Graph {
    pub kinds: Vec<Kind>,
    /// A node's edges lie between its entry and the next. Nodes past the last entry are the *frontier*: they
    /// have been met, and not yet followed.
    pub starts: Vec<u32>,
    /// A choice has an edge for each open option, in order.
    pub targets: Vec<Node>,
    /// 1 for an option.
    pub chances: Vec<f64>,
    /// What each edge pays. Empty if none does.
    pub amounts: Vec<f64>,
    /// For each node, the chance in cut tails. It stops at the last that has any.
    pub lost: Vec<f64>,
}

impl Kind {
    pub fn is_choice(self) -> bool {
        matches!(self, Self::Player | Self::Opponent)
    }

    /// What a value is multiplied by, to be one that this chooser wants high.
    pub fn sign(self) -> f64 {
        if self == Self::Opponent { -1.0 } else { 1.0 }
    }
}

impl Graph {
    pub fn len(&self) -> usize {
        self.kinds.len()
    }

    /// How many nodes have been followed.
    pub fn followed(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn is_whole(&self) -> bool {
        self.followed() == self.len()
    }

    #[inline]
    pub fn kind(&self, node: Node) -> Kind {
        self.kinds[node as usize]
    }

    #[inline]
    pub fn edges(&self, node: Node) -> Range<usize> {
        match self.starts.get(node as usize..node as usize + 2) {
            Some(ends) => ends[0] as usize..ends[1] as usize,
            None => 0..0,
        }
    }

    /// Those that play takes, where `policy` has each choice's edge.
    #[inline]
    pub fn edges_taken(&self, node: Node, policy: &[u32]) -> Range<usize> {
        let edges = self.edges(node);
        if self.kind(node).is_choice() && !edges.is_empty() {
            let edge = policy[node as usize] as usize;
            return edge..edge + 1;
        }
        edges
    }

    #[inline]
    pub fn amount(&self, edge: usize) -> f64 {
        self.amounts.get(edge).copied().unwrap_or(0.0)
    }

    #[inline]
    pub fn lost(&self, node: Node) -> f64 {
        self.lost.get(node as usize).copied().unwrap_or(0.0)
    }

    /// Whether what follows it is not known.
    #[inline]
    pub fn is_frontier(&self, node: Node) -> bool {
        node as usize >= self.followed() && self.kind(node) != Kind::End
    }

    /// The chance that play goes on from this node in ways that are not known.
    #[inline]
    pub fn cut(&self, node: Node) -> f64 {
        if self.is_frontier(node) {
            1.0
        } else {
            self.lost(node)
        }
    }

    /// Each node on a shortest way from the start to this one, last first, with the edge out of it.
    pub fn way_to(&self, node: Node) -> impl Iterator<Item = (Node, usize)> {
        // Nodes are numbered as they are first met.
        let mut sources = vec![(0, 0)];
        for node in 0..self.followed() as Node {
            for edge in self.edges(node) {
                let met = sources.len().max(self.targets[edge] as usize + 1);
                sources.resize(met, (node, edge as u32));
            }
        }
        let before = move |(node, _): &(Node, usize)| {
            let (source, edge) = sources.get(*node as usize).filter(|_| *node > 0)?;
            Some((*source, *edge as usize))
        };
        std::iter::successors(Some((node, 0)), before).skip(1)
    }

    /// At least this much chance gets to the frontier if every choice is made at random.
    pub fn chance_of_frontier(&self) -> f64 {
        let mut chances = vec![0.0; self.len()];
        chances[0] = 1.0;
        for node in 0..self.followed() as Node {
            let (edges, mut chance) = (self.edges(node), chances[node as usize]);
            if self.kind(node).is_choice() {
                chance /= edges.len() as f64;
            }
            for edge in edges {
                chances[self.targets[edge] as usize] += chance * self.chances[edge];
            }
        }
        let frontier = (self.followed()..self.len()).filter(|it| self.is_frontier(*it as Node));
        frontier.map(|node| chances[node]).sum()
    }
}
