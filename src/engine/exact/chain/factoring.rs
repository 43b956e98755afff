//! Decides whether a cycle of states is worth solving in closed form, and if so factors it.

use crate::engine::Stop;
use crate::engine::elimination::{AbsorbingChain, Factors};
use crate::engine::exact::meter::{FLOOR, Meter};

/// Elimination is first tried with this much work for each link.
const CHEAP_WORK: usize = 40;

const TRIAL_SWEEPS: usize = 24;

/// The most links that the factors may have.
const MOST_FILL: usize = 4_000_000;

/// `None` where it costs less to send the chance round until none is left.
pub(super) fn factors(cycle: &AbsorbingChain, meter: &mut Meter) -> Result<Option<Factors>, Stop> {
    let cheap = CHEAP_WORK * cycle.moves.count() + 1_000;
    if let Some(factors) = eliminate(cycle, cheap, meter)? {
        return Ok(Some(factors));
    }
    let sweep = 2 * cycle.moves.count() + 4 * cycle.len();
    meter.spend(TRIAL_SWEEPS * sweep)?;
    let allowance = (sweeps(cycle) * sweep as f64).min(meter.left as f64 / 2.0) as usize;
    match allowance > 2 * cheap {
        true => eliminate(cycle, allowance, meter),
        false => Ok(None),
    }
}

/// About how many sweeps over the states would leave next to no chance in them.
fn sweeps(cycle: &AbsorbingChain) -> f64 {
    let (mut masses, mut kept) = (vec![1.0; cycle.len()], 0.0);
    for _ in 0..TRIAL_SWEEPS {
        let before: f64 = masses.iter().sum();
        for state in 0..masses.len() {
            let mass = (std::mem::take(&mut masses[state]) / before).max(FLOOR);
            cycle.moves.spread(state, mass, &mut masses);
        }
        kept = masses.iter().sum();
    }
    // Each sweep takes at least this much off the logarithm of what is left.
    45.0 / (1.0 - kept).max(1e-12)
}

fn eliminate(
    cycle: &AbsorbingChain,
    allowance: usize,
    meter: &mut Meter,
) -> Result<Option<Factors>, Stop> {
    let (mut factors, mut spent) = (Factors::default(), 0);
    factors.start(cycle, FLOOR);
    for _ in 0..cycle.len() {
        let before = factors.size();
        let steps = factors.add_row(cycle);
        let work = 20 + steps + 4 * (factors.size() - before);
        meter.spend(work)?;
        spent += work;
        if spent > allowance || factors.size() > MOST_FILL {
            return Ok(None);
        }
    }
    Ok(Some(factors))
}
