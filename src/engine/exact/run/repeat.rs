//! Loops: all states take each turn together, until none is left or too little chance is.
//!
//! In `while d6 < 6 { n += 1 }`, a sixth of the chance leaves on each turn and the rest goes round, so after 200
//! turns about 1e-16 is left, and that is cut. Before it is, the loop is followed a little further: if the
//! states end, or only come round again, the cut holds nothing new. A loop whose chance stops falling is
//! searched for a state that can never leave, which is a fault.
//!
//! Where states can come round again, the loop `leaps` over many turns at once, and this deals with what is left.

use rustc_hash::FxHashSet;

use super::leaps::Leaps;
use super::step::{Body, Bounds, Step, truths};
use crate::engine::Stop;
use crate::engine::exact::chain::{Graph, Patience};
use crate::engine::exact::meter::{Meter, NEAR_FLOOR};
use crate::engine::exact::states::{States, bounds};
use crate::program::{Fault, Operand, Range, SiteId, WORK_LIMIT};

/// The work spent past the tail on a loop that has no known bound, to see whether it ends after all.
const HOPEFUL_WORK: u64 = 500_000;

/// The most turns that states may take to come round again, and be seen to.
const SHORT_CYCLE: usize = 2;

pub(in crate::engine::exact) struct Repeat<P> {
    pub condition: Operand,
    /// Leaves the columns that it takes.
    pub body: P,
    /// The columns that are wanted after the loop.
    pub kept: Vec<usize>,
    /// The columns that have any bearing on the condition.
    pub steering: Vec<usize>,
    pub is_bounded: bool,
    /// False once it has been followed past the tail in vain.
    pub may_end: bool,
    pub site: SiteId,
    /// Tells it from the other rolls and loops of a plan.
    pub point: usize,
    /// Whether it counts without a bound, and so would add no end of states to the graph of a loop around it.
    pub counts_freely: bool,
    pub leaps: Leaps,
}

/// The states that have left a loop.
struct Finished {
    states: States,
    /// How many there were when last merged.
    merged: usize,
}

impl<P: Body> Step for Repeat<P> {
    fn run(&mut self, states: States, lost: &mut [f64], meter: &mut Meter) -> Result<States, Stop> {
        let mut finished = Finished {
            states: States::empty(self.kept.len()),
            merged: 0,
        };
        let mut going = self.sift(states, &mut finished, meter)?;
        let (entering, work_before) = (going.mass(), meter.left);
        let negligible = (meter.tail * entering.min(1.0)).max(NEAR_FLOOR);
        let (mut turns, mut earlier_mass, mut earlier_work) = (0_u32, entering, 0);
        let mut patience = Patience::new(negligible / 4.0, meter);
        while !going.is_empty() {
            let mass = going.mass();
            if mass < negligible && turns > 0 {
                self.cut(going, &mut finished, lost, meter)?;
                break;
            }
            if turns >= 16 && turns.is_power_of_two() && !self.is_bounded {
                let has_stalled = mass > 0.999_999 * std::mem::replace(&mut earlier_mass, mass);
                let allowance = (work_before - meter.left) / 4 + 100_000;
                let tags = lost.len();
                if has_stalled
                    && meter.attempt(allowance, |it| self.is_trap(&going, tags, it))? == Ok(true)
                {
                    turns = WORK_LIMIT;
                }
            }
            if turns == WORK_LIMIT {
                return Err(Stop::Fault(Fault::TooMuchWork(self.site)));
            }
            turns += 1;
            let limits = (negligible / 4.0, &mut patience);
            if let Some(states) = (self.leaps).leap(&going, limits, &mut self.body, lost, meter)? {
                going = self.sift(states, &mut finished, meter)?.merged(meter)?;
                continue;
            }
            let left = meter.left;
            going = self.turn(going, &mut finished, lost, meter)?;
            let work = left - meter.left;
            if !self.is_bounded && turns > 1 && work > earlier_work {
                // Each turn is dearer than the last, so stop now if the turns to come cannot be paid for.
                let turns_to_come = match going.mass() / entering {
                    0.999_999.. => 16,
                    0.01.. => 48,
                    _ => 0,
                };
                if work * turns_to_come > meter.left {
                    return Err(Stop::TooLarge);
                }
            }
            earlier_work = work;
        }
        self.leaps.end_run(meter);
        finished.states.merged(meter)
    }

    fn explore(
        &mut self,
        mut edges: States,
        graph: &mut Graph,
        meter: &mut Meter,
    ) -> Result<States, Stop> {
        if self.counts_freely && !edges.is_empty() {
            return Err(Stop::TooLarge);
        }
        let mut left = States::empty(self.kept.len());
        let mut patience = None;
        loop {
            let (going, leaving) = edges.split(self.condition, meter)?;
            left.append(&leaving.project(&self.kept));
            meter.fit_memory(left.len(), left.width())?;
            let fresh = graph.arrive(self.point, going, meter)?;
            if fresh.is_empty() {
                return Ok(left);
            }
            // Only the outermost loop can leave states for later, so one inside it must run out of them.
            let weight = graph.weight(&fresh);
            let patience =
                patience.get_or_insert_with(|| Patience::new(meter.tail * weight, meter));
            if !self.is_bounded && !patience.lasts(weight, meter) {
                return Err(Stop::TooLarge);
            }
            edges = self.body.explore(fresh, graph, meter)?;
        }
    }

    fn carry(&self, bounds: &[Range], meter: &mut Meter) -> Result<Bounds, Stop> {
        let mut bounds = bounds.to_vec();
        if truths(Range::of(self.condition, &bounds)) == (true, false) {
            bounds = self.body.carry(&bounds, meter)?;
        }
        while truths(Range::of(self.condition, &bounds)).0 {
            let next = self.body.carry(&bounds, meter)?;
            if next
                .iter()
                .zip(&bounds)
                .all(|(next, now)| next.within(*now))
            {
                break;
            }
            bounds = bounds.into_iter().zip(next).map(widened).collect();
        }
        Ok(self.kept.iter().map(|column| bounds[*column]).collect())
    }

    fn cuts(&self, meter: &mut Meter) -> Result<Vec<Bounds>, Stop> {
        let mut cuts = self.body.cuts(meter)?;
        cuts.iter_mut().for_each(|cut| self.leaps.restore(cut));
        cuts.iter().map(|cut| self.carry(cut, meter)).collect()
    }
}

/// A bound that moves goes to 0 or 1 if it can, and otherwise all the way, so that a loop's bounds soon settle.
fn widened((now, next): (Range, Range)) -> Range {
    Range {
        low: match next.low {
            low if low >= now.low => now.low,
            0.. => 0,
            _ => i32::MIN,
        },
        high: match next.high {
            high if high <= now.high => now.high,
            ..=1 => 1,
            _ => i32::MAX,
        },
    }
}

impl<P: Body> Repeat<P> {
    fn turn(
        &mut self,
        going: States,
        finished: &mut Finished,
        lost: &mut [f64],
        meter: &mut Meter,
    ) -> Result<States, Stop> {
        let states = self
            .body
            .run_beside(finished.states.cells(), going, lost, meter)?;
        self.sift(states, finished, meter)
    }

    /// Sets aside the states that leave, and gives the rest.
    fn sift(
        &self,
        states: States,
        finished: &mut Finished,
        meter: &mut Meter,
    ) -> Result<States, Stop> {
        let (going, leaving) = states.split(self.condition, meter)?;
        finished.states.append(&leaving.project(&self.kept));
        if finished.states.len() > 2 * finished.merged + 4096 {
            finished.states = finished.states.merged(meter)?;
            finished.merged = finished.states.len();
            meter.fit(finished.merged, self.kept.len())?;
        }
        Ok(going)
    }

    /// Gives up on states whose chance is negligible, unless they can cheaply be seen to end or to repeat.
    fn cut(
        &mut self,
        mut going: States,
        finished: &mut Finished,
        lost: &mut [f64],
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let mut is_open = true;
        if self.is_bounded || meter.seeks_ends {
            let mut late = Finished {
                states: States::empty(self.kept.len()),
                merged: 0,
            };
            let mut late_lost = lost.to_vec();
            match self.follow(going.clone(), &mut late, &mut late_lost, meter) {
                Ok(repeating) => {
                    (going, is_open) = (repeating, false);
                    finished.states.append(&late.states);
                    lost.copy_from_slice(&late_lost);
                }
                Err(Stop::Cancelled) => return Err(Stop::Cancelled),
                Err(Stop::Fault(fault)) if self.is_bounded => return Err(Stop::Fault(fault)),
                // Far enough down an endless tail, every counter overflows. That is no fault of the rules.
                Err(_) => self.may_end = false,
            }
        }
        if is_open {
            meter.has_open_tail = true;
            let cut: Bounds = going.columns.iter().map(|column| bounds(column)).collect();
            self.body.cut_after(&cut);
        }
        (0..going.len()).for_each(|row| lost[going.tag(row)] += going.chances[row]);
        Ok(())
    }

    /// Goes on until the states that are left, which it gives, can lead to nothing new: there are none, or
    /// they only come round again, as in "roll until it is not a 1".
    fn follow(
        &mut self,
        mut going: States,
        finished: &mut Finished,
        lost: &mut [f64],
        meter: &mut Meter,
    ) -> Result<States, Stop> {
        let mut seen = going.merged(meter)?;
        for _ in 0..SHORT_CYCLE {
            going = self.turn(going, finished, lost, meter)?;
            let before = seen.len();
            seen.append(&going);
            seen = seen.merged(meter)?;
            if seen.len() == before {
                return Ok(going);
            }
        }
        let allowance = match (self.may_end && !self.leaps.is_endless(), self.is_bounded) {
            (false, _) => 0,
            (true, false) => HOPEFUL_WORK.min(meter.left / 50),
            (true, true) => meter.left / 4,
        };
        meter.attempt(allowance, |meter| {
            while !going.is_empty() {
                going = self.turn(going, finished, lost, meter)?;
            }
            Ok(going)
        })?
    }

    /// Whether the likeliest state can never leave the loop.
    fn is_trap(&mut self, going: &States, tags: usize, meter: &mut Meter) -> Result<bool, Stop> {
        let likeliest = (0..going.len() as u32)
            .max_by(|a, b| going.chances[*a as usize].total_cmp(&going.chances[*b as usize]));
        let mut frontier = going.select(likeliest.as_slice(), meter)?;
        let (mut seen, mut lost) = (FxHashSet::default(), vec![0.0; tags]);
        while !frontier.is_empty() {
            // Only what is possible matters here, and nothing may be dropped as negligible.
            frontier.chances.fill(1.0);
            let (going, leaving) = self
                .body
                .run(frontier, &mut lost, meter)?
                .split(self.condition, meter)?;
            if !leaving.is_empty() {
                return Ok(false);
            }
            meter.spend(150 * going.len())?;
            let is_new = |row: &u32| seen.insert(going.values(*row as usize, &self.steering));
            frontier = going.select(
                &(0..going.len() as u32).filter(is_new).collect::<Vec<_>>(),
                meter,
            )?;
        }
        Ok(true)
    }
}
