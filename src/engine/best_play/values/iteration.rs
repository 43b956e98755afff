//! Policy iteration on one cycle: fix an option at each choice, solve the equations, take any option that then
//! does better, and repeat. With two players the opponent answers in full before the player changes anything.
//!
//! It starts from play that ends. A change that gains something can make play endless only by closing a loop that
//! gains for ever, and then the goal has no bound. In `while choose(["wait", "go"]) == "wait" { }; -d6`, it starts
//! from "go" and -3.5. Waiting is then worth -3.5 too, which is no gain, where iteration from 0 would have said 0.

use super::cycle::{Cycle, Unknown};
use super::ending::Sources;
use super::stalling;
use super::tolerance::Tolerance;
use crate::engine::best_play::chain::ChainSolver;
use crate::engine::best_play::graph::Kind;
use crate::engine::best_play::work::{Halt, Work};
use crate::engine::elimination::{AbsorbingChain, Question};

/// Both sides change at once for this many rounds. That is quicker, but could go round in circles.
const HASTY_ROUNDS: usize = 6;

/// It stops after this many rounds whose every gain could be rounding.
const MOST_IDLE_ROUNDS: usize = 12;

/// Why a cycle has no value, in its own numbers.
pub(super) enum Trouble {
    Halt(Halt),
    /// A node and its move.
    Unbounded(usize, usize),
    Standoff(usize, usize),
    EndlessTail(usize),
}

impl From<Halt> for Trouble {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

struct Change {
    node: usize,
    from: u32,
    is_past_doubt: bool,
}

/// Keeps its memory from one cycle to the next.
pub(super) struct Iteration {
    pub cycle: Cycle,
    /// `None` where play ends however anyone chooses.
    pub sources: Option<Sources>,
    /// For each node, and then two zeros.
    pub values: Vec<f64>,
    /// For each choice, its move.
    pub policy: Vec<u32>,
    tolerance: Tolerance,
    unknown: Unknown,
    changes: Vec<Change>,
    chain: AbsorbingChain,
    solver: ChainSolver,
}

impl Iteration {
    pub fn new(tolerance: Tolerance, unknown: Unknown) -> Self {
        Self {
            cycle: Cycle::default(),
            sources: None,
            values: Vec::new(),
            policy: Vec::new(),
            tolerance,
            unknown,
            changes: Vec::new(),
            chain: AbsorbingChain::default(),
            solver: ChainSolver::default(),
        }
    }

    /// Every node of the cycle must have a way to the exit.
    pub fn solve(&mut self, work: &mut Work) -> Result<(), Trouble> {
        self.start();
        let (mut round, mut idle) = (0, 0);
        loop {
            self.evaluate(work)?;
            round += 1;
            let has_changed = match self.sources {
                None if round <= HASTY_ROUNDS => self.improve(None),
                _ => {
                    self.improve_side(Kind::Opponent, work)?
                        || self.improve_side(Kind::Player, work)?
                }
            };
            if !has_changed {
                break;
            }
            idle += usize::from(!self.changes.iter().any(|it| it.is_past_doubt));
            if idle > MOST_IDLE_ROUNDS {
                self.evaluate(work)?;
                break;
            }
        }
        self.check_stalls(work)?;
        Ok(self.settle_ties(work)?)
    }

    /// A first policy that ends: a guess, and where play can go on for ever, one that the opponent cannot prolong.
    fn start(&mut self) {
        let cycle = &self.cycle;
        let near = cycle.moves.iter().find(|it| it.to == cycle.exit());
        self.values.clear();
        self.values
            .resize(cycle.len(), near.map_or(0.0, |it| it.gain));
        self.values.extend([0.0; 2]);
        self.policy.clear();
        (self.policy).extend((0..cycle.len()).map(|node| cycle.span(node).start as u32));
        self.chain.clear();
        self.improve(None);
        self.improve(None);
        if let Some(sources) = &self.sources {
            let (cycle, policy) = (&self.cycle, &mut self.policy);
            let is_player = |node: usize, _| cycle.kinds[node] == Kind::Player;
            sources.steer(
                cycle,
                vec![cycle.len()],
                policy,
                Some(Kind::Opponent),
                is_player,
            );
            sources.steer(cycle, vec![cycle.len()], policy, None, |_, _| true);
        }
    }

    fn evaluate(&mut self, work: &mut Work) -> Result<(), Halt> {
        let (cycle, chain) = (&self.cycle, &mut self.chain);
        work.spend(10 * cycle.size())?;
        chain.clear();
        for (node, kind) in cycle.kinds.iter().enumerate() {
            let moves = match kind {
                Kind::Chance => cycle.moves_of(node),
                _ => &cycle.moves[self.policy[node] as usize..][..1],
            };
            let (mut exit, mut gain) = (0.0, 0.0);
            for it in moves {
                gain += it.chance * it.gain;
                if it.to < cycle.exit() {
                    chain.moves.push(it.to, it.chance);
                } else {
                    exit += it.chance;
                }
            }
            chain.end_node(exit);
            self.values[node] = gain;
        }
        let values = &mut self.values[..cycle.len()];
        self.solver.solve(chain, Question::Values, values, work)
    }

    /// One sweep in which that side, or both, take any option that gains. Says whether any did.
    fn improve(&mut self, side: Option<Kind>) -> bool {
        let (cycle, values) = (&self.cycle, &mut self.values);
        self.changes.clear();
        for (node, kind) in cycle.kinds.iter().copied().enumerate() {
            if kind == Kind::Chance {
                // Once the equations are solved, it has its value until something changes.
                if !self.changes.is_empty() || self.chain.len() == 0 {
                    let terms = cycle
                        .span(node)
                        .map(|at| cycle.moves[at].chance * cycle.worth(at, values));
                    values[node] = terms.sum();
                }
                continue;
            }
            let (from, (best, worth)) = (self.policy[node], cycle.best(node, values));
            let now = cycle.worth(from as usize, values);
            let gain = kind.sign() * (worth - now);
            let size = now.abs().max(cycle.moves[best].gain.abs());
            let changes =
                side.is_none_or(|side| side == kind) && self.tolerance.is_gain(gain, size);
            if changes {
                self.policy[node] = best as u32;
                self.changes.push(Change {
                    node,
                    from,
                    is_past_doubt: self.tolerance.is_past_doubt(gain, size),
                });
            }
            // The player must not count on more than the opponent would leave her.
            values[node] = if changes || kind == Kind::Opponent {
                worth
            } else {
                now
            };
        }
        !self.changes.is_empty()
    }

    /// As `improve`, keeping to play that ends.
    fn improve_side(&mut self, side: Kind, work: &mut Work) -> Result<bool, Trouble> {
        if !self.cycle.kinds.contains(&side) {
            return Ok(false);
        }
        if !self.improve(Some(side)) && !self.wait_for_best(side, work)? {
            return Ok(false);
        }
        let (cycle, Some(sources)) = (&self.cycle, &self.sources) else {
            return Ok(true);
        };
        loop {
            work.spend(20 * cycle.size())?;
            let may_break =
                |node: usize, _| side == Kind::Player && cycle.kinds[node] == Kind::Opponent;
            let ends = sources.steer(cycle, vec![cycle.len()], &mut self.policy, None, may_break);
            let is_doubtful = |it: &mut Change| !ends[it.node] && !it.is_past_doubt;
            let doubtful = self.changes.extract_if(.., is_doubtful);
            if doubtful.map(|it| self.policy[it.node] = it.from).count() == 0 {
                return match self.changes.iter().find(|it| !ends[it.node]) {
                    Some(it) => Err(Trouble::Unbounded(it.node, self.policy[it.node] as usize)),
                    None => Ok(true),
                };
            }
        }
    }

    /// Where one side can stall for nothing, with the other's options as they are.
    fn free_stalls(
        &self,
        sources: &Sources,
        side: Kind,
        work: &mut Work,
    ) -> Result<stalling::Stalls, Halt> {
        let cycle = &self.cycle;
        let is_free = |node: usize, at: usize| {
            let is_open = [side, Kind::Chance].contains(&cycle.kinds[node]);
            cycle.moves[at].gain == 0.0 && (is_open || self.policy[node] as usize == at)
        };
        stalling::find(cycle, sources, is_free, work)
    }

    /// All of a free stall is worth as much as its best node. One step shows no gain where that node is very
    /// rare, as when 20d6 may be rerolled for ever, so here the chooser is steered to it.
    fn wait_for_best(&mut self, side: Kind, work: &mut Work) -> Result<bool, Halt> {
        let Some(sources) = &self.sources else {
            return Ok(false);
        };
        let (cycle, stalls) = (&self.cycle, self.free_stalls(sources, side, work)?);
        let worth = |node: &usize| side.sign() * self.values[*node];
        let (mut goals, mut waiting) = (Vec::new(), Vec::new());
        for nodes in &stalls.all {
            let best = nodes.iter().map(worth).fold(f64::NEG_INFINITY, f64::max);
            if (nodes.iter()).any(|it| self.tolerance.is_past_doubt(best - worth(it), best)) {
                let leaves = |node: usize| !stalls.stays[self.policy[node] as usize];
                for node in nodes.iter().filter(|node| cycle.kinds[**node] == side) {
                    let is_goal = leaves(*node) && self.tolerance.ties(best, worth(node));
                    if is_goal { &mut goals } else { &mut waiting }.push(*node);
                }
            }
        }
        let mut policy = self.policy.clone();
        for node in &waiting {
            let stay = cycle.span(*node).find(|at| stalls.stays[*at]);
            policy[*node] = stay.map_or(policy[*node], |at| at as u32);
        }
        let is_own = |node: usize, at: usize| cycle.kinds[node] == side && stalls.stays[at];
        let gets_there = sources.steer(cycle, goals, &mut policy, None, is_own);
        for node in waiting.into_iter().filter(|node| gets_there[*node]) {
            let from = std::mem::replace(&mut self.policy[node], policy[node]);
            self.changes
                .extend((from != policy[node]).then_some(Change {
                    node,
                    from,
                    is_past_doubt: false,
                }));
        }
        Ok(!self.changes.is_empty())
    }

    fn is_best(&self, node: usize, at: usize) -> bool {
        let best = self.values[node];
        self.tolerance
            .ties(best, self.cycle.worth(at, &self.values))
    }

    /// Refuses the stalls that leave the value open.
    fn check_stalls(&self, work: &mut Work) -> Result<(), Trouble> {
        let (cycle, Some(sources)) = (&self.cycle, &self.sources) else {
            return Ok(());
        };
        let has_tail = |node: &usize| cycle.moves_of(*node).iter().any(|it| it.to > cycle.exit());
        let sides = [
            (Kind::Player, self.unknown.high),
            (Kind::Opponent, self.unknown.low),
        ];
        for (side, hope) in sides
            .into_iter()
            .filter(|_| (0..cycle.len()).any(|it| has_tail(&it)))
        {
            let could_gain = |node: &&usize| {
                let gain = side.sign() * (hope - self.values[**node]);
                cycle.kinds[**node] == side && self.tolerance.is_past_doubt(gain, hope)
            };
            let stalls = self.free_stalls(sources, side, work)?.all;
            let with_tails = stalls.iter().filter(|nodes| nodes.iter().any(has_tail));
            if let Some(node) = with_tails.flatten().find(could_gain) {
                return Err(Trouble::EndlessTail(*node));
            }
        }
        if !sides.iter().all(|(side, _)| cycle.kinds.contains(side)) {
            return Ok(());
        }
        (sides.iter()).try_for_each(|(side, _)| self.check_standoff(sources, *side, work))
    }

    /// Refuses a stall that the other side can keep play in at no loss, and that this side would lose by leaving.
    fn check_standoff(
        &self,
        sources: &Sources,
        side: Kind,
        work: &mut Work,
    ) -> Result<(), Trouble> {
        let cycle = &self.cycle;
        let mut can_leave = vec![false; cycle.len()];
        loop {
            let is_tied = |node: usize, at: usize| {
                !can_leave[node] && (!cycle.kinds[node].is_choice() || self.is_best(node, at))
            };
            let stalls = stalling::find(cycle, sources, is_tied, work)?;
            let own = (stalls.all.iter().flatten()).filter(|node| cycle.kinds[**node] == side);
            let moves = own.flat_map(|node| cycle.span(*node).map(|at| (*node, at)));
            let (free, costly): (Vec<_>, Vec<_>) = moves
                .filter(|(_, at)| !stalls.stays[*at])
                .partition(|(node, at)| self.is_best(*node, *at));
            if free.is_empty() {
                return costly.first().map_or(Ok(()), |(node, _)| {
                    Err(Trouble::Standoff(*node, self.policy[*node] as usize))
                });
            }
            free.iter().for_each(|(node, _)| can_leave[*node] = true);
        }
    }

    /// Takes the first of the best options that makes progress, unless tiny losses would add up.
    fn settle_ties(&mut self, work: &mut Work) -> Result<(), Halt> {
        let cycle = &self.cycle;
        let first_best = |node: usize| {
            let span = cycle.span(node).start..self.policy[node] as usize;
            let first = span.into_iter().find(|at| self.is_best(node, *at));
            first.map_or(self.policy[node], |at| at as u32)
        };
        if self.sources.is_none() && (0..cycle.len()).all(|it| first_best(it) == self.policy[it]) {
            return Ok(());
        }
        let mut policy: Vec<u32> = (0..cycle.len()).map(first_best).collect();
        if let Some(sources) = &self.sources {
            let is_best = |node, at| self.is_best(node, at) || self.policy[node] as usize == at;
            sources.steer(cycle, vec![cycle.len()], &mut policy, None, is_best);
        }
        let before = (
            std::mem::replace(&mut self.policy, policy),
            self.values.clone(),
        );
        self.evaluate(work)?;
        let mut pairs = before.1.iter().zip(&self.values);
        if pairs.any(|(old, new)| self.tolerance.is_past_doubt((old - new).abs(), *old)) {
            (self.policy, self.values) = before;
        }
        Ok(())
    }
}
