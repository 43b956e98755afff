//! Solves the components in turn.

use super::cycle::Unknown;
use super::ending::Sources;
use super::iteration::{Iteration, Trouble};
use super::tolerance::Tolerance;
use crate::engine::best_play::graph::{Graph, Kind};
use crate::engine::best_play::work::{Halt, Node, SPARE_BYTES, Work};
use crate::engine::components::Components;

/// What a cycle takes for each of its nodes and edges, with its equations.
const CYCLE_BYTES: usize = 64;

pub(in crate::engine::best_play) struct Values {
    /// What is still to come at each node. NaN where play cannot be sure to end.
    pub values: Vec<f64>,
    /// For each choice, the edge to take.
    pub policy: Vec<u32>,
    pub tolerance: Tolerance,
}

impl Values {
    /// What an edge pays, and all after it.
    #[inline]
    pub fn worth(&self, graph: &Graph, edge: usize) -> f64 {
        graph.amount(edge) + self.values[graph.targets[edge] as usize]
    }
}

/// `end` gives the value of each end.
pub(in crate::engine::best_play) fn solve(
    graph: &Graph,
    components: &Components,
    end: impl Fn(Node) -> f64,
    unknown: Unknown,
    work: &mut Work,
) -> Result<Values, Halt> {
    let value = |node: Node| match graph.kind(node) {
        Kind::End => end(node),
        _ if graph.is_frontier(node) => unknown.taken,
        _ => 0.0,
    };
    let values: Vec<f64> = (0..graph.len() as Node).map(value).collect();
    let numbers = || values.iter().chain(&graph.amounts);
    let floor = match numbers().any(|it| *it > 0.0) && numbers().any(|it| *it < 0.0) {
        true => 1.0,
        false if !graph.lost.is_empty() => 1e-2,
        false => 0.0,
    };
    let tolerance = Tolerance { floor };
    let mut solved = Values {
        values,
        policy: vec![0; graph.len()],
        tolerance,
    };
    let mut iteration = Iteration::new(tolerance, unknown);
    let mut marks = Vec::new();
    for nodes in components.iter() {
        match *nodes {
            [node] if !graph.targets[graph.edges(node)].contains(&node) => {
                work.spend(10 + 10 * graph.edges(node).len())?;
                solved.single(graph, node, unknown);
            }
            _ => solved.cycle(graph, nodes, unknown, (&mut iteration, &mut marks), work)?,
        }
    }
    Ok(solved)
}

impl Values {
    fn single(&mut self, graph: &Graph, node: Node, unknown: Unknown) {
        let (kind, edges) = (graph.kind(node), graph.edges(node));
        let worth = |edge: usize| self.worth(graph, edge);
        self.values[node as usize] = if edges.is_empty() {
            return;
        } else if kind == Kind::Chance {
            let known: f64 = edges.map(|edge| graph.chances[edge] * worth(edge)).sum();
            known + graph.lost(node) * unknown.taken
        } else {
            // `max` passes over a NaN.
            let best = edges.clone().map(|edge| kind.sign() * worth(edge));
            let best = kind.sign() * best.fold(f64::NAN, f64::max);
            let first = (edges.clone()).find(|edge| self.tolerance.ties(best, worth(*edge)));
            let taken = first.unwrap_or(edges.start);
            let value = worth(taken);
            self.policy[node as usize] = taken as u32;
            value
        };
    }

    fn cycle(
        &mut self,
        graph: &Graph,
        nodes: &[Node],
        unknown: Unknown,
        (iteration, marks): (&mut Iteration, &mut Vec<bool>),
        work: &mut Work,
    ) -> Result<(), Halt> {
        let size: usize = nodes.iter().map(|node| 1 + graph.edges(*node).len()).sum();
        if size * CYCLE_BYTES > SPARE_BYTES {
            return Err(Halt::TooLarge);
        }
        let cycle = &mut iteration.cycle;
        cycle.fill(nodes, graph, &self.values, unknown);
        let stays = |node| cycle.moves_of(node).iter().any(|it| it.to != cycle.exit());
        if !cycle.kinds.iter().any(|kind| kind.is_choice())
            && !cycle.moves.iter().any(|it| it.to == cycle.exit())
            && (0..cycle.len()).all(stays)
        {
            return Err(Halt::Trap(nodes[nodes.len() - 1]));
        }
        iteration.sources = loop {
            work.spend(30 * cycle.size())?;
            if cycle.is_always_left(marks) {
                break None;
            }
            let (sources, mut policy) = (Sources::new(cycle), vec![u32::MAX; cycle.len()]);
            let ends = sources.steer(cycle, vec![cycle.len()], &mut policy, None, |_, _| true);
            if !ends.contains(&false) {
                break Some(sources);
            }
            let mut rest = Vec::new();
            for (node, can_end) in cycle.nodes.iter().zip(ends) {
                match can_end {
                    true => rest.push(*node),
                    false => self.values[*node as usize] = f64::NAN,
                }
            }
            cycle.fill(&rest, graph, &self.values, unknown);
        };
        let solved = iteration.solve(work);
        let cycle = &iteration.cycle;
        let option = |node: usize, at: usize| {
            cycle.moves[at].edge as usize - graph.edges(cycle.nodes[node]).start
        };
        solved.map_err(|trouble| match trouble {
            Trouble::Halt(halt) => halt,
            Trouble::Unbounded(node, at) => Halt::Unbounded(cycle.nodes[node], option(node, at)),
            Trouble::Standoff(node, at) => Halt::Standoff(cycle.nodes[node], option(node, at)),
            Trouble::EndlessTail(node) => Halt::EndlessTail(Some(cycle.nodes[node])),
        })?;
        for (place, node) in cycle.nodes.iter().enumerate() {
            self.values[*node as usize] = iteration.values[place];
            self.policy[*node as usize] = cycle.moves[iteration.policy[place] as usize].edge;
        }
        Ok(())
    }
}
