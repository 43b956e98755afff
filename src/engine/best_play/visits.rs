//! How often a trial meets each node, once every choice is fixed.

use super::chain::ChainSolver;
use super::graph::{Graph, Kind};
use super::work::{Halt, Node, Work};
use crate::engine::components::Components;
use crate::engine::elimination::{AbsorbingChain, Question};

pub(super) struct Visits {
    /// Of the nodes that arise.
    pub components: Components,
    /// For each node of the graph.
    pub means: Vec<f64>,
    /// The chance of a cut tail or of the frontier.
    pub left: f64,
}

impl Visits {
    pub fn new(graph: &Graph, policy: &[u32], work: &mut Work) -> Result<Self, Halt> {
        let edges = |node: Node| graph.edges_taken(node, policy);
        let components = Components::new(graph.len(), [0], edges, |edge| graph.targets[edge]);
        let (mut means, mut left) = (vec![0.0; graph.len()], 0.0);
        means[0] = 1.0;
        let (mut chain, mut solver) = (AbsorbingChain::default(), ChainSolver::default());
        let (mut places, mut own) = (vec![0; graph.len()], Vec::new());
        for nodes in components.iter().rev() {
            work.spend(100 * nodes.len())?;
            (1..)
                .zip(nodes)
                .for_each(|(place, node)| places[*node as usize] = place);
            if nodes.len() > 1 || graph.targets[edges(nodes[0])].contains(&nodes[0]) {
                chain.clear();
                own.clear();
                let mut is_left = false;
                for &node in nodes {
                    let mut exit = graph.lost(node);
                    for edge in edges(node) {
                        match places[graph.targets[edge] as usize] {
                            0 => (exit, is_left) = (exit + graph.chances[edge], true),
                            place => chain.moves.push(place - 1, graph.chances[edge]),
                        }
                    }
                    chain.end_node(exit);
                    own.push(means[node as usize]);
                }
                if !is_left {
                    return Err(Halt::Trap(nodes[nodes.len() - 1]));
                }
                solver.solve(&chain, Question::Visits, &mut own, work)?;
                (nodes.iter().zip(&own)).for_each(|(node, mean)| means[*node as usize] = *mean);
            }
            for &node in nodes {
                let mean = means[node as usize];
                if graph.cut(node) > 0.0 {
                    left += (mean * graph.cut(node)).max(f64::MIN_POSITIVE);
                }
                for edge in edges(node) {
                    let target = graph.targets[edge] as usize;
                    if places[target] == 0 {
                        means[target] += mean * graph.chances[edge];
                    }
                }
            }
            nodes.iter().for_each(|node| places[*node as usize] = 0);
        }
        Ok(Self {
            components,
            means,
            left,
        })
    }

    /// Those of one kind that arise.
    pub fn nodes(&self, graph: &Graph, is_wanted: impl Fn(Kind) -> bool) -> Vec<Node> {
        let mut nodes = self.components.order.clone();
        nodes.retain(|node| is_wanted(graph.kind(*node)) && !graph.is_frontier(*node));
        nodes.sort_unstable();
        nodes
    }
}
