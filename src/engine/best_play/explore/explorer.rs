//! The graph so far, with the point and the values that each of its nodes stands for.

use super::keys::Keys;
use super::machine::Machine;
use super::stretches::Solved;
use crate::engine::Stop;
use crate::engine::best_play::code::{self, Apart, Code, Point, PointKind};
use crate::engine::best_play::graph::{Graph, Kind};
use crate::engine::best_play::slice::Slice;
use crate::engine::best_play::work::{GRAPH_BYTES, Halt, Node, Work};
use crate::program::{Chooser, Program, WORK_LIMIT};

/// For its place in the graph, and in all that solves it.
const BYTES_FOR_A_NODE: usize = 72;
const WORK_FOR_AN_EDGE: usize = 60;

/// Dice with more outcomes than this have their edges sorted, to merge those that lead to one place.
const FEW_EDGES: usize = 12;

/// What is wanted of payments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::engine::best_play) enum Totals {
    /// Edges to one node are merged, whatever they pay.
    Mean,
    Distribution,
}

pub(in crate::engine::best_play) struct Explorer<'p> {
    pub program: &'p Program,
    pub slice: Slice,
    pub code: Code,
    pub graph: Graph,
    /// For each point, its situations, each with its node.
    pub situations: Vec<Keys>,
    /// For each node, its point and its row there.
    places: Vec<(u32, u32)>,
    solved: Vec<Option<Solved>>,
    apart: Apart,
    /// How many edges from the start the node being followed is, and the first node that is further.
    depth: (u32, usize),
    /// Endless dice are cut where their chance falls below this.
    tail: f64,
    totals: Totals,
    /// A target, a chance and an amount for each edge of the node being followed.
    edges: Vec<(Node, f64, f64)>,
    keys: [Vec<i32>; 2],
}

impl<'p> Explorer<'p> {
    pub fn new(
        program: &'p Program,
        slice: Slice,
        (tail, totals): (f64, Totals),
        work: &mut Work,
    ) -> Result<Self, Halt> {
        let apart = Apart::default();
        let mut explorer = Self {
            program,
            code: code::write(program, &slice, &apart, work)?,
            slice,
            graph: Graph::default(),
            situations: Vec::new(),
            places: Vec::new(),
            solved: Vec::new(),
            apart,
            depth: (0, 1),
            tail,
            totals,
            edges: Vec::new(),
            keys: Default::default(),
        };
        explorer.start_again(tail);
        Ok(explorer)
    }

    /// Forgets all but the start.
    pub fn start_again(&mut self, tail: f64) {
        let points = || self.code.points.iter();
        let solved = |point: &Point| match &point.kind {
            PointKind::Stretch(stretch) => Some(Solved::new(point, stretch)),
            _ => None,
        };
        (self.tail, self.depth) = (tail, (0, 1));
        self.solved = points().map(solved).collect();
        self.situations = points().map(|it| Keys::new(it.live.len())).collect();
        self.situations[0].insert(&[], 0);
        self.places = vec![(0, 0)];
        self.graph = Graph {
            kinds: vec![Kind::Chance],
            starts: vec![0],
            ..Graph::default()
        };
    }

    pub fn tail(&self) -> f64 {
        self.tail
    }

    /// The number of a node's point.
    pub fn point_of(&self, node: Node) -> usize {
        self.places[node as usize].0 as usize
    }

    pub fn situation(&self, node: Node) -> (&Point, &[i32]) {
        let (point, row) = self.places[node as usize];
        let key = self.situations[point as usize].key(row as usize);
        (&self.code.points[point as usize], key)
    }

    /// One of the slice's results, at an end.
    pub fn result(&self, node: Node, result: usize) -> i32 {
        let (point, key) = self.situation(node);
        point.read(key, self.slice.results[result]).unwrap_or(0)
    }

    /// Follows nodes until it has done this many, or all.
    pub fn grow(&mut self, most: usize, work: &mut Work) -> Result<(), Halt> {
        let mut machine = Machine::new(&self.code.slots);
        let mut until_weighed = 0;
        while self.graph.followed() < self.graph.len().min(most) {
            let node = self.graph.followed() as Node;
            if node as usize == self.depth.1 {
                self.depth = (self.depth.0 + 1, self.graph.len());
                // No trial may go on so long, so some variable is growing without end.
                if self.depth.0 > WORK_LIMIT {
                    return Err(Halt::TooLarge);
                }
            }
            match self.follow(node, &mut machine, work) {
                Err(Halt::TooLarge) if work.left > 0 && self.take_apart(node) => {
                    self.code = code::write(self.program, &self.slice, &self.apart, work)?;
                    self.start_again(self.tail);
                    machine = Machine::new(&self.code.slots);
                    continue;
                }
                other => other?,
            }
            let done = WORK_FOR_AN_EDGE * self.edges.len() + 2 * machine.steps_run + 60;
            machine.steps_run = 0;
            work.spend(done)?;
            self.keep_edges();
            until_weighed += done;
            if until_weighed > 1_000_000 + 100 * self.situations.len() {
                until_weighed = 0;
                if self.bytes() > GRAPH_BYTES {
                    return Err(Halt::TooLarge);
                }
            }
        }
        Ok(())
    }

    fn bytes(&self) -> usize {
        let graph = &self.graph;
        let tables = self.situations.iter().map(Keys::bytes);
        let outcomes = self.solved.iter().flatten().map(Solved::bytes);
        let edges = 12 * graph.targets.len() + 8 * (graph.amounts.len() + graph.lost.len());
        BYTES_FOR_A_NODE * graph.len() + edges + tables.chain(outcomes).sum::<usize>()
    }

    /// Says whether the node is at a stretch that had parts.
    fn take_apart(&mut self, node: Node) -> bool {
        let before = self.apart.len();
        if let PointKind::Stretch(stretch) =
            &self.code.points[self.places[node as usize].0 as usize].kind
        {
            self.apart.extend(&stretch.parts);
        }
        self.apart.len() > before
    }

    /// Leaves the node's edges in `edges`.
    fn follow(&mut self, node: Node, machine: &mut Machine, work: &mut Work) -> Result<(), Halt> {
        let (at, row) = self.places[node as usize];
        let (at, row, code) = (at as usize, row as usize, &self.code);
        let (point, [key, next]) = (&code.points[at], &mut self.keys);
        key.clear();
        key.extend(self.situations[at].key(row));
        self.edges.clear();
        let mut outcomes = 0..0;
        if let (PointKind::Stretch(stretch), Some(solved)) = (&point.kind, &mut self.solved[at]) {
            let situation = (&self.situations[at], row);
            let found = solved.of(situation, (self.program, stretch), self.tail, work);
            let lost;
            (outcomes, lost) = found.map_err(|stop| match stop {
                Stop::Fault(fault) => Halt::Fault(fault, node, 0),
                Stop::Cancelled => Halt::Cancelled,
                _ => Halt::TooLarge,
            })?;
            if lost > 0.0 {
                self.graph.lost.resize(node as usize, 0.0);
                self.graph.lost.push(lost);
            }
        }
        let mut go_on = |machine: &mut Machine, chance: f64| {
            let stopped = machine.run(&code.steps, point.resume);
            let (to, paid) = stopped.map_err(|fault| Halt::Fault(fault, node, self.edges.len()))?;
            let reached = &code.points[to];
            next.clear();
            next.extend(reached.live.iter().map(|it| machine.slots[*it as usize]));
            let (situations, new) = (&mut self.situations[to], self.places.len() as Node);
            let target = situations.insert(next, new);
            if target == new {
                self.places.push((to as u32, situations.len() as u32 - 1));
                self.graph.kinds.push(kind(reached));
            }
            self.edges.push((target, chance, paid));
            // One node may have millions of edges, or long loops on them.
            if machine.steps_run > 1 << 20 {
                work.spend(2 * std::mem::take(&mut machine.steps_run))?;
                if self.edges.len() * (2 * BYTES_FOR_A_NODE + 4 * next.len()) > GRAPH_BYTES / 2 {
                    return Err(Halt::TooLarge);
                }
            }
            Ok(())
        };
        match (&point.kind, &self.solved[at]) {
            (PointKind::Start, _) => go_on(machine, 1.0)?,
            (PointKind::Choice(choice), _) => {
                for number in point.open(key) {
                    machine.load(&point.live, key);
                    machine.slots[choice.output.index()] = number;
                    go_on(machine, 1.0)?;
                }
                if self.edges.is_empty() {
                    return Err(Halt::Fault(choice.no_option(), node, 0));
                }
            }
            (PointKind::Stretch(stretch), Some(solved)) => {
                for outcome in outcomes {
                    machine.load(&point.live, key);
                    let values = &solved.outcomes.values[outcome * stretch.outputs.len()..];
                    for (reg, value) in stretch.outputs.iter().zip(values) {
                        machine.slots[reg.index()] = *value;
                    }
                    go_on(machine, solved.outcomes.chances[outcome])?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn keep_edges(&mut self) {
        let (graph, totals) = (&mut self.graph, self.totals);
        if graph.kinds[graph.followed()] == Kind::Chance {
            if self.edges.len() > FEW_EDGES {
                self.edges.sort_by_key(|(target, ..)| *target);
            }
            self.edges.dedup_by(|(target, chance, paid), kept| {
                let merges = *target == kept.0 && (*paid == kept.2 || totals == Totals::Mean);
                if merges {
                    kept.1 += *chance;
                    kept.2 += (*paid - kept.2) * (*chance / kept.1);
                }
                merges
            });
        }
        graph.targets.extend(self.edges.iter().map(|edge| edge.0));
        graph.chances.extend(self.edges.iter().map(|edge| edge.1));
        if self.slice.payments.is_some() {
            graph.amounts.extend(self.edges.iter().map(|edge| edge.2));
        }
        graph.starts.push(graph.targets.len() as u32);
    }
}

fn kind(point: &Point) -> Kind {
    match &point.kind {
        PointKind::Start | PointKind::Stretch(_) => Kind::Chance,
        PointKind::Choice(choice) if choice.place.chooser == Chooser::Player => Kind::Player,
        PointKind::Choice(_) => Kind::Opponent,
        PointKind::End(_) => Kind::End,
    }
}
