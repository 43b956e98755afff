//! The states at the head of a loop: how they enter its graph, and how they come out with their chances.

use rustc_hash::FxHashMap;

use super::graph::{Graph, Patience};
use super::levels::{Levels, Values};
use super::network::{Network, Role};
use crate::engine::Stop;
use crate::engine::exact::meter::Meter;
use crate::engine::exact::states::{States, bounds};
use crate::engine::links::Edge;
use crate::program::{Range, Reg, WORK_LIMIT};

/// Points that no step of a plan has.
const HEAD: usize = usize::MAX;
const END_OF_TURN: usize = usize::MAX - 1;

/// If no state has come round again after so many turns, it is cheaper to keep no graph.
const TURNS_TO_RECUR: u32 = 8;

/// What a loop does with each of its columns.
#[derive(Clone)]
pub(in crate::engine::exact) struct Layout {
    pub condition: usize,
    /// Those that it never reads, the tag first.
    pub passengers: Vec<usize>,
    pub counters: Vec<usize>,
    /// Those that are neither, and are not wanted afterwards.
    pub spent: Vec<usize>,
}

impl Layout {
    /// The columns that make a level.
    fn left_out(&self) -> impl Iterator<Item = usize> {
        self.passengers.iter().chain(&self.counters).copied()
    }
}

pub(in crate::engine::exact) struct Chain {
    layout: Layout,
    pub graph: Graph,
    roles: Vec<Role>,
    /// Tagged with their nodes.
    heads: States,
    /// The heads that have yet to take their turn.
    frontier: States,
    /// For each column left out, the one value that it has in every head, and bounds on the values that it stands for.
    base: Values,
    reach: Vec<Range>,
    /// The ways in which one turn can move the counters, and their numbers.
    steps: Vec<Values>,
    step_numbers: FxHashMap<Values, u32>,
    /// Of the graph as it stands.
    network: Option<Network>,
    turns: u32,
    /// For each node, whether it ends a turn that another follows, and whether any such has been met in two turns.
    goes_on: Vec<bool>,
    has_recurred: bool,
}

impl Chain {
    /// `going` are some states that enter the loop.
    pub fn new(layout: Layout, going: &States) -> Self {
        let reach: Vec<Range> = (layout.left_out())
            .map(|column| bounds(&going.columns[column]))
            .collect();
        Self {
            layout,
            graph: Graph::default(),
            roles: Vec::new(),
            heads: States::empty(going.width()),
            frontier: States::empty(going.width()),
            base: reach.iter().map(|range| range.low).collect(),
            reach,
            steps: Vec::new(),
            step_numbers: FxHashMap::default(),
            network: None,
            turns: 0,
            goes_on: Vec::new(),
            has_recurred: false,
        }
    }

    /// For each column left out, its value in the graph and bounds on its true ones, and whether it is a counter.
    pub fn stand_ins(&self) -> impl Iterator<Item = (usize, i32, Range, bool)> {
        let columns = self.layout.left_out().enumerate();
        columns.map(|(at, column)| {
            let is_counter = at >= self.layout.passengers.len();
            (column, self.base[at], self.reach[at], is_counter)
        })
    }

    /// Takes states through any number of turns, with `explore` to run the body. It gives those that have left the
    /// loop, and those that it did not follow. `TooLarge` means only that the loop is not to be solved in this way.
    pub fn leap(
        &mut self,
        going: &States,
        (negligible, patience): (f64, &mut Patience),
        mut explore: impl FnMut(States, &mut Graph, &mut Meter) -> Result<States, Stop>,
        lost: &mut [f64],
        meter: &mut Meter,
    ) -> Result<States, Stop> {
        let (known, mut waited) = (self.graph.nodes() as u32, self.frontier.len());
        let mut nodes = self.number_heads(going.clone(), meter)?;
        if known > 0 && nodes.iter().all(|node| *node >= known) {
            // The loop is on new ground, as for the next foe, and the old would only be laid out again.
            meter.held -= self.graph.cells;
            *self = Self {
                base: self.base.clone(),
                reach: self.reach.clone(),
                ..Self::new(self.layout.clone(), going)
            };
            (nodes, waited) = (self.number_heads(going.clone(), meter)?, 0);
        }
        for (node, chance) in nodes.iter().zip(&going.chances) {
            self.graph.weights[*node as usize] += chance;
        }
        if self.frontier.len() > waited || self.graph.weight(&self.frontier) >= negligible {
            patience.renew(meter);
            while !self.frontier.is_empty()
                && patience.lasts(self.graph.weight(&self.frontier), meter)
            {
                self.count_turn()?;
                if self.turns > TURNS_TO_RECUR && !self.has_recurred {
                    return Err(Stop::TooLarge);
                }
                self.network = None;
                let frontier = std::mem::replace(&mut self.frontier, States::empty(going.width()));
                let edges = explore(frontier, &mut self.graph, meter)?;
                let (old_nodes, old_edges) = (self.graph.nodes(), self.graph.edges.len());
                self.end_turn(edges, meter)?;
                let mut ends = self.graph.edges[old_edges..]
                    .iter()
                    .map(|it| it.to as usize);
                self.has_recurred =
                    self.has_recurred || ends.any(|to| to < old_nodes && self.goes_on[to]);
            }
        }
        let mut network = match self.network.take() {
            Some(network) => network,
            None => Network::new(&self.graph, &self.roles, meter)?.ok_or(Stop::TooLarge)?,
        };
        let mut levels =
            Levels::new(self.layout.counters.len(), &self.steps).ok_or(Stop::TooLarge)?;
        self.enter(going, &nodes, &mut levels, meter)?;
        let after = self.flow(&mut network, levels, negligible, lost, meter)?;
        self.network = Some(network);
        Ok(after)
    }

    /// Whether some states are known to count on for ever.
    pub fn is_endless(&self) -> bool {
        self.network.as_ref().is_some_and(|it| it.is_endless)
    }

    /// The work limit is for the plain way to meet.
    fn count_turn(&mut self) -> Result<(), Stop> {
        self.turns += 1;
        (self.turns < WORK_LIMIT / 2)
            .then_some(())
            .ok_or(Stop::TooLarge)
    }

    /// The node of each state.
    fn number_heads(&mut self, mut states: States, meter: &mut Meter) -> Result<Vec<u32>, Stop> {
        for (column, value) in self.layout.left_out().zip(&self.base) {
            states.columns[column].fill(*value);
        }
        let numbered = self.graph.number(HEAD, &states, meter)?;
        self.add_heads(numbered.fresh, meter)?;
        let kinds = numbered.kinds.iter();
        Ok(kinds.map(|kind| numbered.nodes[*kind as usize]).collect())
    }

    fn add_heads(&mut self, fresh: States, meter: &mut Meter) -> Result<(), Stop> {
        self.roles.resize(self.graph.nodes(), Role::Inside);
        for row in 0..fresh.len() {
            self.roles[fresh.tag(row)] = Role::Head((self.heads.len() + row) as u32);
        }
        self.note_going(&fresh);
        self.heads.append(&fresh);
        let (going, _) = fresh.split(Reg(self.layout.condition as u32).into(), meter)?;
        self.frontier.append(&going);
        Ok(())
    }

    fn note_going(&mut self, fresh: &States) {
        self.goes_on.resize(self.graph.nodes(), false);
        for (row, truth) in fresh.columns[self.layout.condition].iter().enumerate() {
            self.goes_on[fresh.tag(row)] = *truth != 0;
        }
    }

    fn end_turn(&mut self, mut edges: States, meter: &mut Meter) -> Result<(), Stop> {
        let goes_on = edges.columns[self.layout.condition].clone();
        for column in &self.layout.spent {
            let values = edges.columns[*column].iter_mut().zip(&goes_on);
            // A value that it could have keeps the column's bounds narrow.
            let usual = self.heads.columns[*column][0];
            values.for_each(|(value, on)| *value = if *on != 0 { *value } else { usual });
        }
        if self.layout.counters.is_empty() {
            let fresh = self.graph.arrive(HEAD, edges, meter)?;
            return self.add_heads(fresh, meter);
        }
        let ends = self.graph.arrive(END_OF_TURN, edges, meter)?;
        meter.spend(40 * ends.len())?;
        self.note_going(&ends);
        let old_nodes = self.graph.nodes() as u32;
        let heads = self.number_heads(ends.clone(), meter)?;
        let bases = &self.base[self.layout.passengers.len()..];
        for (row, to) in heads.into_iter().enumerate() {
            let from = ends.tag(row);
            self.graph.edges.push(Edge {
                from: from as u32,
                to,
                chance: 1.0,
            });
            if to >= old_nodes {
                self.graph.weights[to as usize] += self.graph.weights[from];
            }
            let counts = self.layout.counters.iter().zip(bases);
            let step: Values = counts
                .map(|(column, base)| ends.columns[*column][row].saturating_sub(*base))
                .collect();
            if step.iter().any(|amount| *amount != 0) {
                let number = self.step_numbers.entry(step).or_insert_with_key(|step| {
                    self.steps.push(step.clone());
                    self.steps.len() as u32 - 1
                });
                self.roles[from] = Role::Step(*number);
            }
        }
        Ok(())
    }

    fn enter(
        &self,
        going: &States,
        nodes: &[u32],
        levels: &mut Levels,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let columns: Vec<usize> = self.layout.left_out().collect();
        let (kinds, firsts) = going.classify(&columns, meter)?;
        meter.spend(10 * going.len() + 300 * firsts.len())?;
        let mut heads = vec![Vec::new(); firsts.len()];
        for ((kind, node), chance) in kinds.iter().zip(nodes).zip(&going.chances) {
            heads[*kind as usize].push((*node, *chance));
        }
        for (row, heads) in firsts.iter().zip(heads) {
            let values = going.values(*row as usize, &columns);
            (levels.add(Values::from_slice(&values), &heads)).ok_or(Stop::TooLarge)?;
        }
        Ok(())
    }

    fn flow(
        &mut self,
        network: &mut Network,
        mut levels: Levels,
        negligible: f64,
        lost: &mut [f64],
        meter: &mut Meter,
    ) -> Result<States, Stop> {
        let mut after = States::empty(self.heads.width());
        let (mut stepping, mut steps_taken) = (vec![Vec::new(); self.steps.len()], Vec::new());
        let (mut resting, mut done) = (Vec::new(), None);
        let mut patience = Patience::new(1.0, meter);
        let turns = self.turns;
        while let Some(progress) = levels.progress() {
            if done.replace(progress).is_some_and(|done| done < progress) {
                self.count_turn()?;
                // Counters that have an end are followed to it if that is cheap, which tells their last values.
                let matters = !levels.holds_less_than(negligible);
                let lasts = patience.lasts(f64::from(matters), meter);
                if !matters && (network.is_endless || !lasts) {
                    break;
                }
            }
            let Some((values, waiting)) = levels.pop() else {
                break;
            };
            (waiting.heads.iter()).for_each(|(node, mass)| network.pour(*node, *mass));
            resting.clear();
            let rest = |node: u32, mass: f64| resting.push((node, mass));
            lost[values[0] as usize] += network.drain(1e-4 * negligible, rest, meter)?;
            meter.spend(200 + 2 * waiting.heads.len() + 4 * resting.len())?;
            resting.retain(|&(node, mass)| {
                let Role::Step(step) = self.roles[node as usize] else {
                    return true;
                };
                let heads = &mut stepping[step as usize];
                steps_taken.extend(heads.is_empty().then_some(step as usize));
                heads.push((network.heads_after[node as usize], mass));
                false
            });
            meter.spend(120 * steps_taken.len())?;
            for step in steps_taken.drain(..) {
                let mut next = values.clone();
                for (count, amount) in next.iter_mut().rev().zip(self.steps[step].iter().rev()) {
                    *count = count.saturating_add(*amount);
                }
                levels.add(next, &stepping[step]).ok_or(Stop::TooLarge)?;
                stepping[step].clear();
            }
            self.write(&values, &resting, &mut after, meter)?;
            meter.fit_memory(levels.rows, 0)?;
        }
        self.turns = turns;
        while let Some((values, waiting)) = levels.pop() {
            self.write(&values, &waiting.heads, &mut after, meter)?;
        }
        Ok(after)
    }

    /// Adds the states that these heads stand for at a level.
    fn write(
        &mut self,
        values: &[i32],
        heads: &[(u32, f64)],
        states: &mut States,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        for (reach, value) in self.reach.iter_mut().zip(values) {
            *reach = reach.join(Range::exactly(*value));
        }
        meter.spend(heads.len() * (4 + 2 * states.width()))?;
        let before = states.len();
        for (column, known) in states.columns.iter_mut().zip(&self.heads.columns) {
            column.extend(heads.iter().map(|it| match self.roles[it.0 as usize] {
                Role::Head(row) => known[row as usize],
                _ => unreachable!("chance waits and rests only at heads"),
            }));
        }
        for (column, value) in self.layout.left_out().zip(values) {
            states.columns[column][before..].fill(*value);
        }
        states.chances.extend(heads.iter().map(|(_, mass)| mass));
        meter.fit_memory(states.len(), states.width())
    }
}
