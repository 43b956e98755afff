//! A solved game, and all that can be asked of it.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::decision::Decision;
use super::describe::Describer;
use super::goal::Goal;
use super::graph::Kind;
use super::names::Names;
use super::refusal::Refusal;
use super::replay::{Diagram, Form, Table, replay};
use super::search::{Found, RAREST_JUDGED, search, seek_faults};
use super::slice::{Checks, Slice};
use super::tallies;
use super::work::{Node, Work};
use crate::cancel::CancelToken;
use crate::engine::exact::{self, Budget, Depth};
use crate::engine::{Stop, Tally};
use crate::program::{Choice, Operand, Program, Reg};

/// It holds the whole graph of situations, so drop it once it has been read.
pub(crate) struct Solution<'p> {
    /// The goal's mean under best play.
    pub mean: f64,
    found: Found<'p>,
    /// For each point, the choices there that arise.
    arising: Vec<Vec<Node>>,
    diagrams: OnceCell<FxHashMap<Reg, Diagram>>,
}

pub(crate) fn solve<'p>(
    program: &'p Program,
    goal: Goal,
    budget: Budget,
    cancel: &CancelToken,
) -> Result<Solution<'p>, Refusal> {
    let mut work = Work {
        left: budget.0,
        most_at_once: Budget::FULL.0,
        cancel,
    };
    let found = search(program, goal, &mut work)?;
    let explorer = &found.explorer;
    let mut arising = vec![Vec::new(); explorer.code.points.len()];
    for node in found.visits.nodes(&explorer.graph, Kind::is_choice) {
        arising[explorer.point_of(node)].push(node);
    }
    Ok(Solution {
        mean: found.values.values[0] * found.scale + 0.0,
        found,
        arising,
        diagrams: OnceCell::new(),
    })
}

impl Solution<'_> {
    /// The same program, with the same registers and notes, and with look-ups in place of its choices.
    pub fn replay(&self) -> Program {
        replay(self.found.explorer.program, self.diagrams(), Form::Plain)
    }

    fn diagrams(&self) -> &FxHashMap<Reg, Diagram> {
        let (explorer, policy) = (&self.found.explorer, &self.found.values.policy);
        let row = |node: &Node| {
            let (point, key) = explorer.situation(*node);
            let position = policy[*node as usize] as usize - explorer.graph.edges(*node).start;
            Some((key, point.open(key).nth(position)?))
        };
        self.diagrams.get_or_init(|| {
            let points = explorer.code.points.iter().zip(&self.arising);
            let diagrams = points.filter_map(|(point, nodes)| {
                let output = point.choice().filter(|_| !nodes.is_empty())?.output;
                let table = Table {
                    registers: &point.live,
                    rows: nodes.iter().filter_map(row).collect(),
                };
                Some((output, Diagram::new(table)))
            });
            diagrams.collect()
        })
    }

    /// An exact tally for each measure under the strategy.
    pub fn tallies(
        &self,
        budget: Budget,
        cancel: &CancelToken,
    ) -> Result<Vec<Tally>, exact::Refusal> {
        let tallies = self.some_tallies(&mut Work {
            left: budget.0,
            most_at_once: budget.0.min(Budget::FULL.0),
            cancel,
        });
        let refusal = |stop, costly| exact::Refusal { stop, costly };
        let tallies = tallies.map_err(|stop| refusal(stop, Vec::new()))?;
        let costly = Vec::from_iter((0..tallies.len()).filter(|it| tallies[*it].is_none()));
        let all: Option<Vec<Tally>> = tallies.into_iter().collect();
        all.ok_or(refusal(Stop::TooLarge, costly))
    }

    fn some_tallies(&self, work: &mut Work) -> Result<Vec<Option<Tally>>, Stop> {
        let Found {
            explorer, visits, ..
        } = &self.found;
        let measures = &explorer.program.measures;
        let own = |measure: &crate::program::Measure| {
            let is_goal =
                explorer.slice.results == [measure.value] && measure.given == Operand::TRUE;
            is_goal.then(|| tallies::of_ends(explorer, visits, (measure, 0), |_| true).ok())?
        };
        let mut tallies: Vec<Option<Tally>> = measures.iter().map(own).collect();
        if self.found.is_faultless && tallies.iter().all(Option::is_some) {
            return Ok(tallies);
        }
        let marked = replay(explorer.program, self.diagrams(), Form::Marked);
        if !self.found.is_faultless {
            work.within(work.left / 40, |work| seek_faults_in_play(&marked, work))?;
        }
        tallies::fill(&marked, &mut tallies, work)?;
        // The exact engine can reorder dice across the choices, now that they are only look-ups.
        let missing = Vec::from_iter((0..tallies.len()).filter(|it| tallies[*it].is_none()));
        if !missing.is_empty() {
            let wanted = Vec::from_iter(missing.iter().map(|it| measures[*it].clone()));
            let budget = Budget(work.left.min(Budget::FULL.0));
            let found =
                exact::solve_some(&self.replay(), &wanted, Depth::Figures, budget, work.cancel)?;
            (missing.into_iter().zip(found)).for_each(|(at, tally)| tallies[at] = tally);
        }
        Ok(tallies)
    }

    /// One for each `Choice` statement, in the program's order.
    pub fn decisions(&self) -> Vec<Decision> {
        let Found {
            explorer, visits, ..
        } = &self.found;
        let describer = Describer {
            explorer,
            names: Names::new(explorer.program),
            values: &self.found.values,
            visits: &visits.means,
            scale: self.found.scale,
        };
        let is_cut = !explorer.graph.is_whole() || !explorer.graph.lost.is_empty();
        let points = explorer.code.points.iter().zip(&self.arising);
        let points: FxHashMap<Reg, _> =
            (points.filter_map(|it| Some((it.0.choice()?.output, it)))).collect();
        let decision = |choice: &&Choice| match points.get(&choice.output) {
            Some((point, nodes)) => {
                let mut nodes = nodes.to_vec();
                nodes.retain(|node| !is_cut || visits.means[*node as usize] >= RAREST_JUDGED);
                describer.decision(choice, Some((point, &nodes)))
            }
            None => describer.decision(choice, None),
        };
        describer.names.choices.iter().map(decision).collect()
    }
}

/// Where all play was too much to search for faults, best play alone may not be.
fn seek_faults_in_play(marked: &Program, work: &mut Work) -> Result<(), Stop> {
    let Some(slice) = tallies::tolerated(Slice::new(marked, Vec::new(), Checks::All, work))? else {
        return Ok(());
    };
    match seek_faults(marked, slice, work) {
        Err(Refusal::Fault { fault, .. }) => Err(Stop::Fault(fault)),
        Err(Refusal::Cancelled) => Err(Stop::Cancelled),
        _ => Ok(()),
    }
}
