//! A graph laid out in a line, so that one pass from start to end sends all chance to where it comes to rest.
//!
//! A node that is on no cycle takes one position, after all that lead to it. A cycle that has been factored takes
//! two for each node, for the pass forward and the pass back. One that is too tangled for that keeps its links back,
//! and ends in a position that sends the pass round again while any chance is worth it.

use super::components::Components;
use super::factoring::factors;
use super::graph::Graph;
use crate::engine::Stop;
use crate::engine::elimination::{AbsorbingChain, Factors};
use crate::engine::exact::meter::{FLOOR, Meter};
use crate::engine::links::Links;
use crate::program::WORK_LIMIT;

/// A loop that may take more turns than this on average has a fair chance of passing the work limit.
const MOST_MEAN_TURNS: f64 = WORK_LIMIT as f64 / 32.0;

/// A pass skips this many empty positions at a time.
const STRIDE: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Inside,
    /// At the head of the loop, with its row among the heads. Chance rests at one that leads nowhere.
    Head(u32),
    /// At the end of a turn that has moved the counters by the step of this number. Its one edge changes level.
    Step(u32),
}

#[derive(Clone, Copy)]
enum Position {
    Through,
    /// Of the chance that passes, this share is cut.
    Losing(f64),
    Rest(u32),
    /// The end of a tangled cycle, with its start.
    Again(u32),
}

pub(super) struct Network {
    links: Links,
    positions: Vec<Position>,
    /// For each node, where its chance goes in.
    entries: Vec<u32>,
    /// For each `Role::Step` node, the head that it leads to.
    pub heads_after: Vec<u32>,
    /// Whether counters can grow without end.
    pub is_endless: bool,
    masses: Vec<f64>,
    /// For each stride, whether it may hold chance.
    is_wet: Vec<bool>,
}

impl Network {
    /// `None` if some states can never leave, or take too long to.
    pub fn new(graph: &Graph, roles: &[Role], meter: &mut Meter) -> Result<Option<Self>, Stop> {
        let nodes = graph.nodes();
        let is_step = |node: usize| matches!(roles[node], Role::Step(_));
        let has_steps = (0..nodes).any(is_step);
        meter
            .spend((1 + usize::from(has_steps)) * (1_000 + 80 * nodes + 15 * graph.edges.len()))?;
        let (stand_ins, heads_after) = shortcuts(graph, roles);
        let links = Links::from_edges(nodes, &graph.edges, |to| stand_ins[to as usize]);
        let mut components = Components::new(&links, |_| false);
        if has_trap(&links, &components) {
            return Ok(None);
        }
        let is_endless = (0..nodes).any(|node| {
            is_step(node) && components.of[node] == components.of[links.targets(node)[0] as usize]
        });
        if is_endless {
            meter.check_cancel()?;
            components = Components::new(&links, is_step);
        }
        let mut writer = Writer {
            graph,
            roles,
            links: &links,
            components: &components,
            written: Links::default(),
            positions: Vec::new(),
            names: vec![0; nodes],
            visits: vec![0; nodes],
        };
        for component in (0..components.count()).rev() {
            meter.check_cancel_at(component)?;
            writer.component(component, meter)?;
        }
        writer.written.rename(&writer.names);
        let entries = stand_ins.iter().map(|it| writer.names[*it as usize]);
        let count = writer.positions.len();
        let network = Self {
            entries: entries.collect(),
            links: writer.written,
            positions: writer.positions,
            heads_after,
            is_endless,
            masses: vec![0.0; count],
            is_wet: vec![false; count.div_ceil(STRIDE)],
        };
        let mut turns = vec![0.0; count];
        for node in (0..nodes).filter(|node| matches!(roles[*node], Role::Head(_))) {
            turns[writer.visits[stand_ins[node] as usize] as usize] = 1.0;
        }
        Ok(network.ends_in_time(turns).then_some(network))
    }

    /// `turns` starts as 1 where a turn is taken, and ends as the mean number to come from each position.
    fn ends_in_time(&self, mut turns: Vec<f64>) -> bool {
        for at in (0..turns.len()).rev() {
            let onward = self.links.of(at).filter(|(to, _)| *to > at);
            turns[at] += onward.map(|(to, it)| it * turns[to]).sum::<f64>();
        }
        (self.entries.iter()).all(|at| turns[*at as usize] <= MOST_MEAN_TURNS)
    }

    pub fn pour(&mut self, node: u32, mass: f64) {
        let at = self.entries[node as usize] as usize;
        self.masses[at] += mass;
        self.is_wet[at / STRIDE] = true;
    }

    /// Sends on all that was poured in, tells `rest` of each node where some stops, and gives the chance that was
    /// cut. A tangled cycle is left once it holds less than `negligible`.
    pub fn drain(
        &mut self,
        negligible: f64,
        mut rest: impl FnMut(u32, f64),
        meter: &mut Meter,
    ) -> Result<f64, Stop> {
        let (mut lost, mut work, mut next) = (0.0, self.is_wet.len() / 2, 0);
        // Where chance was left behind in the cycle in hand, on the rounds since it became negligible.
        let mut was_left = Vec::new();
        'strides: while let Some(dry) = self.is_wet[next..].iter().position(|is_wet| *is_wet) {
            let stride = next + dry;
            next = stride + 1;
            work += STRIDE;
            for at in stride * STRIDE..self.masses.len().min(next * STRIDE) {
                if self.masses[at] == 0.0 {
                    continue;
                }
                let mass = std::mem::take(&mut self.masses[at]).max(FLOOR);
                let links = self.links.of(at);
                work += 7 + 2 * links.len();
                for (to, weight) in links {
                    self.masses[to] += mass * weight;
                    self.is_wet[to / STRIDE] = true;
                }
                match self.positions[at] {
                    Position::Through => {}
                    Position::Losing(share) => lost += mass * share,
                    Position::Rest(node) => rest(node, mass),
                    Position::Again(start) => {
                        meter.spend(std::mem::take(&mut work))?;
                        let cycle = &mut self.masses[start as usize..at];
                        if mass > negligible || holds_more(cycle, &mut was_left) {
                            next = start as usize / STRIDE;
                            self.is_wet[next..=stride].fill(true);
                            continue 'strides;
                        }
                        lost += mass;
                        cycle.fill(0.0);
                        was_left.clear();
                    }
                }
            }
            self.is_wet[stride] = false;
        }
        meter.spend(work)?;
        Ok(lost)
    }
}

/// Whether chance is left at a position that has not been sent on from before. If not, it can reach nothing new.
fn holds_more(cycle: &[f64], was_left: &mut Vec<bool>) -> bool {
    was_left.resize(cycle.len(), false);
    let mut is_new = false;
    for (mass, was_left) in cycle.iter().zip(was_left) {
        is_new |= *mass > 0.0 && !std::mem::replace(was_left, true);
    }
    is_new
}

/// For each node, the one that stands for it: a head that leads straight to a roll is skipped. And for each step,
/// its head.
fn shortcuts(graph: &Graph, roles: &[Role]) -> (Vec<u32>, Vec<u32>) {
    let mut stand_ins: Vec<u32> = (0..graph.nodes() as u32).collect();
    let mut heads_after = stand_ins.clone();
    for edge in &graph.edges {
        match roles[edge.from as usize] {
            // Nothing is rolled before a head's next node, so this is its only edge.
            Role::Head(_) if roles[edge.to as usize] == Role::Inside => {
                stand_ins[edge.from as usize] = edge.to;
            }
            Role::Step(_) => heads_after[edge.from as usize] = edge.to,
            _ => {}
        }
    }
    (stand_ins, heads_after)
}

/// Whether some nodes lead only to each other.
fn has_trap(links: &Links, components: &Components) -> bool {
    (0..components.count()).any(|component| {
        let members = components.members(component).iter();
        let mut targets = members
            .flat_map(|it| links.targets(*it as usize))
            .peekable();
        targets.peek().is_some()
            && targets.all(|to| components.of[*to as usize] as usize == component)
    })
}

/// Writes links to *names*, which become positions once all are known. The first names are the nodes.
struct Writer<'a> {
    graph: &'a Graph,
    roles: &'a [Role],
    links: &'a Links,
    components: &'a Components,
    written: Links,
    positions: Vec<Position>,
    names: Vec<u32>,
    /// For each node, the position that all its visits pass through.
    visits: Vec<u32>,
}

impl Writer<'_> {
    fn end_position(&mut self, position: Position) {
        self.positions.push(position);
        self.written.end_node();
    }

    /// Ends the position for a node's visits, with its links to the nodes that are `wanted`.
    fn visit(&mut self, node: u32, wanted: impl Fn(usize) -> bool) {
        let index = node as usize;
        self.visits[index] = self.positions.len() as u32;
        let rests = match self.roles[index] {
            Role::Inside => false,
            Role::Head(_) => self.links.targets(index).is_empty(),
            Role::Step(_) => true,
        };
        if rests {
            return self.end_position(Position::Rest(node));
        }
        for (to, chance) in self.links.of(index).filter(|(to, _)| wanted(*to)) {
            self.written.push(to as u32, chance);
        }
        self.end_position(match self.graph.lost[index] {
            0.0 => Position::Through,
            share => Position::Losing(share),
        });
    }

    fn component(&mut self, component: usize, meter: &mut Meter) -> Result<(), Stop> {
        let members = self.components.members(component);
        for (node, at) in members.iter().zip(self.positions.len() as u32..) {
            self.names[*node as usize] = at;
        }
        if let [node] = *members
            && !self.links.targets(node as usize).contains(&node)
        {
            self.visit(node, |_| true);
            return Ok(());
        }
        let start = self.positions.len() as u32;
        let mut cycle = AbsorbingChain::default();
        for node in members.iter().map(|node| *node as usize) {
            let mut leak = self.graph.lost[node];
            for (to, chance) in self.links.of(node) {
                match self.components.of[to] as usize == component {
                    true => cycle.moves.push(self.names[to] - start, chance),
                    false => leak += chance,
                }
            }
            cycle.end_node(leak);
        }
        meter.spend(400 + 10 * cycle.moves.count())?;
        match factors(&cycle, meter)? {
            Some(factors) => self.factored(component, &factors),
            None => self.tangled(members, &cycle),
        }
        meter.fit_memory(self.written.count() / 2, 0)
    }

    fn factored(&mut self, component: usize, factors: &Factors) {
        let (components, start) = (self.components, self.positions.len());
        let members = components.members(component);
        // The pass back takes the members in reverse.
        let first_name = self.names.len();
        let back = |member: usize| (first_name + member) as u32;
        let positions = start + members.len()..start + 2 * members.len();
        self.names.extend(positions.rev().map(|at| at as u32));
        for member in 0..members.len() {
            for (later, share) in factors.later.of(member) {
                self.written.push(members[later], share);
            }
            (self.written).push(back(member), 1.0 / factors.pivots[member]);
            self.end_position(Position::Through);
        }
        for (member, node) in members.iter().enumerate().rev() {
            for (earlier, times) in factors.earlier.of(member) {
                (self.written).push(back(earlier), times / factors.pivots[earlier]);
            }
            self.visit(*node, |to| components.of[to] as usize != component);
        }
    }

    fn tangled(&mut self, members: &[u32], cycle: &AbsorbingChain) {
        let (start, end) = (self.positions.len(), self.names.len() as u32);
        self.names.push((start + members.len()) as u32);
        for (member, node) in members.iter().enumerate() {
            // The end of the cycle thus learns how much chance was left behind.
            let behind = cycle.moves.of(member).filter(|(to, _)| *to <= member);
            let share: f64 = behind.map(|(_, chance)| chance).sum();
            if share > 0.0 {
                self.written.push(end, share);
            }
            self.visit(*node, |_| true);
        }
        self.end_position(Position::Again(start as u32));
    }
}
