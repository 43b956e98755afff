//! The states that a loop has been found to reach, and the chance of going from each to the next.
//!
//! While a loop is explored, its `States` stand for edges: the tag is the node that a row comes from, and the chance
//! is that of the edge.

use rustc_hash::FxHashMap;

use crate::engine::Stop;
use crate::engine::exact::index::Index;
use crate::engine::exact::meter::{FLOOR, Meter};
use crate::engine::exact::states::States;
use crate::engine::links::Edge;
use crate::program::Range;

/// The memory of an edge and of a node, with their copies in a network, in cells.
const EDGE_CELLS: usize = 6;
const NODE_CELLS: usize = 16;

/// What is left of a loop may be followed for this much work, however unlikely, in the hope that it is all.
const HOPEFUL_WORK: u64 = 2_000_000;

#[derive(Default)]
pub(in crate::engine::exact) struct Graph {
    /// The nodes at each point of the plan.
    points: FxHashMap<usize, Point>,
    pub(super) edges: Vec<Edge>,
    /// For each node, the chance that was cut from its roll.
    pub lost: Vec<f64>,
    /// For each node, its chance by the shortest ways there: less than the truth, but a guide to what matters.
    pub(super) weights: Vec<f64>,
    /// Its share of `Meter::held`.
    pub cells: usize,
}

struct Point {
    index: Index,
    nodes: Vec<u32>,
}

/// Rows sorted into nodes.
pub(super) struct Numbered {
    /// For each row, which of `nodes` it is.
    pub kinds: Vec<u32>,
    pub nodes: Vec<u32>,
    /// The states not met before, each sure and tagged with its node.
    pub fresh: States,
}

impl Graph {
    pub(super) fn nodes(&self) -> usize {
        self.lost.len()
    }

    pub(super) fn hold(&mut self, cells: usize, meter: &mut Meter) -> Result<(), Stop> {
        self.cells += cells;
        meter.held += cells;
        meter.fit(0, 0)
    }

    pub(super) fn number(
        &mut self,
        point: usize,
        states: &States,
        meter: &mut Meter,
    ) -> Result<Numbered, Stop> {
        let width = states.width() - 1;
        let (kinds, firsts) = states.classify(&(1..=width).collect::<Vec<_>>(), meter)?;
        let distinct = states.select(&firsts, meter)?;
        let known = self.points.entry(point).or_insert_with(|| Point {
            index: Index::new(&vec![Range::ANY; width], 64),
            nodes: Vec::new(),
        });
        meter.spend(
            600 + distinct.len() * (40 + 4 * width + known.index.work_per_row(known.nodes.len())),
        )?;
        let (mut nodes, mut rows) = (Vec::new(), Vec::new());
        let column = |place: usize| &distinct.columns[place + 1][..];
        (known.index).number(column, distinct.len(), &mut nodes, &mut rows);
        let new = self.lost.len()..self.lost.len() + rows.len();
        known.nodes.extend(new.clone().map(|node| node as u32));
        (nodes.iter_mut()).for_each(|number| *number = known.nodes[*number as usize]);
        self.lost.resize(new.end, 0.0);
        self.weights.resize(new.end, FLOOR);
        let mut fresh = distinct.select(&rows, meter)?;
        fresh.columns[0] = new.map(|node| node as i32).collect();
        fresh.chances.fill(1.0);
        meter.fit(fresh.len(), width)?;
        self.hold(fresh.len() * (NODE_CELLS + 2 * width), meter)?;
        Ok(Numbered {
            kinds,
            nodes,
            fresh,
        })
    }

    /// Ends these edges at nodes of a point, and gives the nodes that are new.
    pub fn arrive(
        &mut self,
        point: usize,
        edges: States,
        meter: &mut Meter,
    ) -> Result<States, Stop> {
        if edges.is_empty() {
            return Ok(edges);
        }
        let (old_nodes, old_edges) = (self.nodes() as u32, self.edges.len());
        let numbered = self.number(point, &edges, meter)?;
        meter.spend(25 * edges.len())?;
        // The rows from one node mostly come together, so this finds most edges that have the same two ends.
        let mut latest = vec![(u32::MAX, 0); numbered.nodes.len()];
        let rows = edges.columns[0].iter().zip(&edges.chances);
        for ((from, &chance), kind) in rows.zip(&numbered.kinds) {
            let (from, to) = (*from as u32, numbered.nodes[*kind as usize]);
            if to >= old_nodes {
                self.weights[to as usize] += self.weights[from as usize] * chance;
            }
            match &mut latest[*kind as usize] {
                (source, edge) if *source == from => self.edges[*edge as usize].chance += chance,
                other => {
                    *other = (from, self.edges.len() as u32);
                    self.edges.push(Edge { from, to, chance });
                }
            }
        }
        self.hold(EDGE_CELLS * (self.edges.len() - old_edges), meter)?;
        Ok(numbered.fresh)
    }

    /// Of the nodes that these states are tagged with.
    pub fn weight(&self, states: &States) -> f64 {
        let nodes = states.columns[0].iter();
        nodes.map(|node| self.weights[*node as usize]).sum()
    }
}

/// Says when to stop exploring a loop that may have no end of states: once those in hand have seemed negligible
/// for as much work again as it took to come to them.
pub(in crate::engine::exact) struct Patience {
    negligible: f64,
    /// The work spent at the start, and by when the states last seemed to matter.
    start: u64,
    mattered: u64,
    least: u64,
}

impl Patience {
    pub fn new(negligible: f64, meter: &Meter) -> Self {
        Self {
            negligible,
            start: meter.spent,
            mattered: meter.spent,
            least: HOPEFUL_WORK.min(meter.left / 16),
        }
    }

    pub fn lasts(&mut self, weight: f64, meter: &Meter) -> bool {
        if weight >= self.negligible {
            self.renew(meter);
        }
        meter.spent - self.mattered <= (self.mattered - self.start).max(self.least)
    }

    /// Starts to wait afresh.
    pub fn renew(&mut self, meter: &Meter) {
        self.mattered = meter.spent;
    }
}
