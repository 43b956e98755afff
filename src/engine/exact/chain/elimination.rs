//! Solves a cycle of states in closed form, by Gaussian elimination.
//!
//! The visits `x` to the states satisfy `x = b + xP`, where `b` is the chance that enters. Factoring `I - P` turns
//! that into one pass forward over the states and one back. Each pivot is the sum of the ways out of its state, and
//! never 1 less the way round (Grassmann, Taksar and Heyman), so nothing is subtracted and rare chances keep their
//! digits. A state that comes round one time in three has a pivot of 2/3, and so 1.5 visits.

use super::links::Links;
use crate::engine::Stop;
use crate::engine::exact::meter::{FLOOR, Meter};

/// Elimination is first tried with this much work for each link.
const CHEAP_WORK: usize = 40;

const TRIAL_SWEEPS: usize = 24;

/// The most links that the factors may have.
const MOST_FILL: usize = 4_000_000;

/// The states of a component, numbered from 0.
pub(super) struct Cycle {
    pub links: Links,
    /// For each state, its chance of going anywhere else.
    pub leaks: Vec<f64>,
}

pub(super) struct Factors {
    /// To later states, already divided by the pivot.
    pub forward: Links,
    pub pivots: Vec<f64>,
    /// To earlier states.
    pub backward: Links,
}

impl Cycle {
    /// `None` where it costs less to send the chance round until none is left.
    pub fn factors(&self, meter: &mut Meter) -> Result<Option<Factors>, Stop> {
        let cheap = CHEAP_WORK * self.links.count() + 1_000;
        if let Some(factors) = self.eliminate(cheap, meter)? {
            return Ok(Some(factors));
        }
        let sweep = 2 * self.links.count() + 4 * self.leaks.len();
        meter.spend(TRIAL_SWEEPS * sweep)?;
        let allowance = (self.sweeps() * sweep as f64).min(meter.left as f64 / 2.0) as usize;
        match allowance > 2 * cheap {
            true => self.eliminate(allowance, meter),
            false => Ok(None),
        }
    }

    /// About how many sweeps over the states would leave next to no chance in them.
    fn sweeps(&self) -> f64 {
        let (mut masses, mut kept) = (vec![1.0; self.leaks.len()], 0.0);
        for _ in 0..TRIAL_SWEEPS {
            let before: f64 = masses.iter().sum();
            for state in 0..masses.len() {
                let mass = (std::mem::take(&mut masses[state]) / before).max(FLOOR);
                (self.links.of(state)).for_each(|(to, chance)| masses[to] += mass * chance);
            }
            kept = masses.iter().sum();
        }
        // Each sweep takes at least this much off the logarithm of what is left.
        45.0 / (1.0 - kept).max(1e-12)
    }

    fn eliminate(&self, allowance: usize, meter: &mut Meter) -> Result<Option<Factors>, Stop> {
        let (mut forward, mut backward) = (Links::new(), Links::new());
        let (mut pivots, mut leaks) = (Vec::<f64>::new(), Vec::<f64>::new());
        let (mut row, mut spent) = (vec![0.0; self.leaks.len()], 0);
        for state in 0..row.len() {
            let (mut first, mut last, mut leak) = (state, state, self.leaks[state]);
            for (to, chance) in self.links.of(state) {
                row[to] += chance;
                (first, last) = (first.min(to), last.max(to));
            }
            let mut work = 20;
            for earlier in first..state {
                if row[earlier] == 0.0 {
                    continue;
                }
                let chance = std::mem::take(&mut row[earlier]).max(FLOOR);
                backward.push(earlier as u32, chance / pivots[earlier]);
                leak += chance * leaks[earlier];
                (forward.of(earlier)).for_each(|(to, share)| row[to] += chance * share);
                let targets = forward.targets(earlier);
                last = targets.last().map_or(last, |to| last.max(*to as usize));
                work += 8 + targets.len();
            }
            row[state] = 0.0;
            let pivot = (leak + row[state + 1..=last].iter().sum::<f64>()).max(FLOOR);
            for (later, chance) in row.iter_mut().enumerate().take(last + 1).skip(state + 1) {
                if *chance > 0.0 {
                    forward.push(later as u32, (std::mem::take(chance) / pivot).max(FLOOR));
                }
            }
            forward.end_node();
            backward.end_node();
            pivots.push(pivot);
            leaks.push(leak / pivot);
            work += 2 * (last - first);
            meter.spend(work)?;
            spent += work;
            if spent > allowance || forward.count() + backward.count() > MOST_FILL {
                return Ok(None);
            }
        }
        Ok(Some(Factors {
            forward,
            pivots,
            backward,
        }))
    }
}
