//! Builds and solves the graph for a goal, further and further until what is not known no longer counts.
//!
//! Dice may have endless tails, and situations may go on for ever, as the pot does in a turn of Pig. So the graph
//! is solved twice: once as if all that is unknown were as bad as the goal can be, and once as if it were as good.
//! The truth lies between, and when the two agree that is the answer.

use super::blame::{plainly, refusal};
use super::explore::{Explorer, Totals};
use super::goal::Goal;
use super::graph::{Graph, Kind};
use super::refusal::Refusal;
use super::slice::{Checks, Slice};
use super::tallies::{FURTHEST_TAIL, may_be_enough};
use super::values::{self, Unknown, Values};
use super::visits::Visits;
use super::work::{Halt, Node, Work};
use crate::engine::components::Components;
use crate::program::{Encoding, Fault, FaultKind, Measure, Program};

/// A graph that does not end is first tried at this size, and then at each four times as large. A smaller one is
/// always built whole, so that every error in it is met.
const FIRST_SIZE: usize = 1 << 16;

/// The most that solving a cut graph may take, in all and for each node and edge. A long line of situations, as
/// in an uncapped walk, takes a round of policy iteration for every few of them, and a longer one would be worse.
const CUT_ALLOWANCE: (u64, u64) = (1_500_000_000, 2_000);

/// How closely the two must agree, as a share of the value or of 1.
const AGREEMENT: f64 = 1e-11;

/// In a graph that was cut, a situation that is rarer than this may be too near the cut to be judged.
pub(super) const RAREST_JUDGED: f64 = 1e-12;

/// The chance of a cut tail, times the most that it could move the goal.
const TAIL: f64 = 1e-17;

/// Beyond the budget, a search for faults may take as much work as the solving did, from this to twenty times this.
const LEAST_SEARCH: u64 = 100_000_000;

pub(super) struct Found<'p> {
    pub explorer: Explorer<'p>,
    pub values: Values,
    pub visits: Visits,
    /// Turns a value of the graph into a mean of the goal.
    pub scale: f64,
    /// Whether no play at all can meet a fault.
    pub is_faultless: bool,
}

pub(super) fn search<'p>(
    program: &'p Program,
    goal: Goal,
    work: &mut Work,
) -> Result<Found<'p>, Refusal> {
    let (measure, budget) = (&program.measures[goal.measure], work.left);
    let sign = if goal.is_highest { 1.0 } else { -1.0 };
    let (slice, unchecked) = slices(program, measure, sign, work).map_err(plainly)?;
    let [low, high] = bounds(program, measure, sign, &slice);
    let wanted = (TAIL / (high - low).max(1.0), Totals::Mean);
    let mut explorer = Explorer::new(program, slice, wanted, work).map_err(plainly)?;
    let encoding = measure.kind.encoding();
    let solved = deepen(&mut explorer, (encoding, sign), [low, high], work);
    let (values, visits) = solved.map_err(|halt| refusal(&explorer, halt))?;
    let allowance = (budget - work.left).clamp(LEAST_SEARCH, 20 * LEAST_SEARCH);
    let mut own = Work {
        left: allowance,
        most_at_once: allowance,
        cancel: work.cancel,
    };
    let is_faultless = match unchecked {
        Some(slice) => seek_faults(program, slice, &mut own)?,
        None => true,
    };
    Ok(Found {
        explorer,
        values,
        visits,
        scale: match encoding {
            Encoding::Over(denominator) => sign / f64::from(denominator),
            Encoding::Packed(_) => sign,
        },
        is_faultless,
    })
}

/// The slice to solve, and if that leaves out checks which need more, one that has them.
fn slices(
    program: &Program,
    measure: &Measure,
    sign: f64,
    work: &mut Work,
) -> Result<(Slice, Option<Slice>), Halt> {
    let plain = |checks, work: &mut Work| Slice::new(program, vec![measure.value], checks, work);
    let paying = |checks, work: &mut Work| {
        Slice::paying(program, (measure.value, sign), Vec::new(), checks, work)
    };
    let mut lean = plain(Checks::Free, work)?;
    if !measure.kind.encoding().is_packed() {
        let with_total = paying(Checks::Free, work)?;
        if with_total.forgets_more_than(&lean) {
            lean = with_total;
        }
    }
    let checked = match lean.payments {
        Some(_) => paying(Checks::All, work)?,
        None => plain(Checks::All, work)?,
    };
    Ok(match lean.forgets_more_than(&checked) {
        true => (
            lean,
            Some(Slice::new(program, Vec::new(), Checks::All, work)?),
        ),
        false => (checked, None),
    })
}

/// The least and the most that can still be to come, in the graph's units.
fn bounds(program: &Program, measure: &Measure, sign: f64, slice: &Slice) -> [f64; 2] {
    let range = program.range(measure.value);
    let [a, b] = match measure.kind.encoding() {
        Encoding::Over(_) => [range.low, range.high].map(f64::from),
        packed => packed.bounds(range),
    }
    .map(|end| sign * end);
    let paid = slice.payments.as_ref().map_or(0.0, |it| it.weight);
    let paid = paid * -f64::from(i32::MIN);
    [a.min(b) - paid, a.max(b) + paid]
}

/// Says whether it got to the end of the search, having found none.
pub(super) fn seek_faults(
    program: &Program,
    slice: Slice,
    work: &mut Work,
) -> Result<bool, Refusal> {
    let mut explorer = match Explorer::new(program, slice, (TAIL, Totals::Mean), work) {
        Err(Halt::TooLarge) => return Ok(false),
        other => other.map_err(plainly)?,
    };
    match explorer.grow(usize::MAX, work) {
        Ok(()) => Ok(true),
        Err(Halt::TooLarge) => Ok(false),
        Err(Halt::Fault(fault, node, _)) if is_far_down_a_tail(&explorer, fault, node) => Ok(false),
        Err(halt) => Err(refusal(&explorer, halt)),
    }
}

/// Every counter breaks some limit if play goes on long enough, and that is no fault of the rules.
fn is_far_down_a_tail(explorer: &Explorer, fault: Fault, node: Node) -> bool {
    let (Fault::Failed { site, .. } | Fault::TooMuchWork(site)) = fault;
    let least = match explorer.program.sites[site.0 as usize].kind {
        FaultKind::Overflow => 1e-12,
        _ => 1e-200,
    };
    let way = explorer.graph.way_to(node);
    way.map(|(_, edge)| explorer.graph.chances[edge])
        .product::<f64>()
        < least
}

fn deepen(
    explorer: &mut Explorer,
    reading: (Encoding, f64),
    bounds: [f64; 2],
    work: &mut Work,
) -> Result<(Values, Visits), Halt> {
    let (mut size, mut is_too_slow_cut) = (FIRST_SIZE, false);
    loop {
        match explorer.grow(size, work) {
            Err(halt @ Halt::Fault(fault, node, _))
                if is_far_down_a_tail(explorer, fault, node) =>
            {
                return attempt(explorer, reading, bounds, work).map_err(|other| match other {
                    Halt::Cancelled | Halt::TooLarge => other,
                    _ => halt,
                });
            }
            other => other?,
        }
        let is_whole = explorer.graph.is_whole();
        if is_whole || (!is_too_slow_cut && may_be_enough(&explorer.graph)) {
            let outcome = work.within(allowance(&explorer.graph), |work| {
                let outcome = attempt(explorer, reading, bounds, work);
                is_too_slow_cut |= work.left == 0;
                outcome
            });
            match outcome {
                // It may yet end. If it does not, it soon meets a limit of size.
                Err(Halt::TooLarge) if is_too_slow_cut && !is_whole => {}
                Err(Halt::EndlessTail(_)) if is_whole && explorer.tail() > FURTHEST_TAIL => {
                    explorer.start_again((explorer.tail() * 1e-35).max(FURTHEST_TAIL));
                }
                Err(Halt::EndlessTail(_) | Halt::Standoff(..)) if !is_whole => {}
                other => return other,
            }
        }
        size *= if is_whole { 1 } else { 4 };
    }
}

fn allowance(graph: &Graph) -> u64 {
    let (least, each) = CUT_ALLOWANCE;
    match graph.is_whole() {
        true => u64::MAX,
        false => least.max(each * (graph.len() + graph.targets.len()) as u64),
    }
}

/// Solves the graph as far as it goes. If too much rests on what is unknown, the error is `EndlessTail`.
fn attempt(
    explorer: &Explorer,
    (encoding, sign): (Encoding, f64),
    [low, high]: [f64; 2],
    work: &mut Work,
) -> Result<(Values, Visits), Halt> {
    let graph = &explorer.graph;
    work.spend(30 * (graph.len() + graph.targets.len()))?;
    let edges = |node: Node| graph.edges(node);
    let components = Components::new(graph.len(), [0], edges, |edge| graph.targets[edge]);
    let end = |node: Node| match encoding {
        _ if explorer.slice.payments.is_some() => 0.0,
        Encoding::Over(_) => sign * f64::from(explorer.result(node, 0)),
        packed => sign * f64::from(packed.value(explorer.result(node, 0))),
    };
    let solve = |taken: f64, work: &mut Work| {
        values::solve(graph, &components, end, Unknown { taken, low, high }, work)
    };
    // A frontier is worse than any end, so that no tie leads there for ever.
    let worst = solve(if graph.is_whole() { low } else { low - 1.0 }, work)?;
    if worst.values[0].is_nan() {
        let is_stuck =
            |it: &&Node| graph.kind(**it).is_choice() && worst.values[**it as usize].is_nan();
        return Err(Halt::NeverEnds(
            components.order.iter().find(is_stuck).map_or(0, |it| *it),
        ));
    }
    let mut visits = Visits::new(graph, &worst.policy, work)?;
    if !graph.is_whole() || !graph.lost.is_empty() {
        let best = solve(high, work)?;
        let differ = |edge: usize| {
            let (a, b) = (worst.worth(graph, edge), best.worth(graph, edge));
            (a - b).abs() > AGREEMENT * a.abs().max(1.0)
        };
        let mut judged = visits.nodes(graph, Kind::is_choice);
        // Near a frontier the strategy shies away from it, which must not pass for a greatest value.
        if !graph.is_whole()
            && judged
                .iter()
                .any(|it| visits.means[*it as usize] < RAREST_JUDGED)
        {
            visits.left = visits.left.max(f64::MIN_POSITIVE);
        }
        judged.retain(|node| visits.means[*node as usize] >= RAREST_JUDGED);
        let in_doubt = judged.into_iter().find(|node| edges(*node).any(differ));
        if in_doubt.is_some() || differ(0) {
            return Err(Halt::EndlessTail(in_doubt));
        }
    }
    Ok((worst, visits))
}
