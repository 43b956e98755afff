//! The exact tallies of every measure under a strategy.
//!
//! A measure may need values that the goal did not, so each gets a graph of its own, in which every choice is
//! looked up. Measures that need the same values share one. A running total stays out of its situations here too.

use std::collections::BTreeMap;

use super::explore::{Explorer, Totals};
use super::graph::{Graph, Kind};
use super::slice::{Checks, Slice};
use super::sums::sums;
use super::visits::Visits;
use super::work::{Halt, Work};
use crate::engine::exact::stretch::{allowance, tally};
use crate::engine::{Stop, Tally, VALUE_LIMIT};
use crate::program::{Fault, Measure, Program, Range, SiteId};

/// A graph that does not end is first tried at this size, and then at each four times as large.
const FIRST_SIZE: usize = 1 << 13;

/// No tail is followed further.
pub(super) const FURTHEST_TAIL: f64 = 1e-120;

/// A tally, or what its tail must be multiplied by to be accurate.
type Attempt = Result<Tally, f64>;

/// Fills the tallies that are missing. Those whose graph is too large stay so.
pub(super) fn fill(
    program: &Program,
    tallies: &mut [Option<Tally>],
    work: &mut Work,
) -> Result<(), Stop> {
    let mut groups = BTreeMap::<_, Vec<usize>>::new();
    for (index, measure) in program.measures.iter().enumerate() {
        if tallies[index].is_some() {
            continue;
        }
        let results = vec![measure.given, measure.value];
        let Some(plain) = tolerated(Slice::new(program, results, Checks::Free, work))? else {
            continue;
        };
        let share = work.left / 2;
        tallies[index] = work.within(share, |work| total(program, measure, &plain, work))?;
        if tallies[index].is_none() {
            groups.entry(plain.remembered).or_default().push(index);
        }
    }
    let mut open: Vec<&[usize]> = groups.values().map(Vec::as_slice).collect();
    while let Some(group) = open.pop() {
        let measures: Vec<&Measure> = group.iter().map(|it| &program.measures[*it]).collect();
        let share = work.left / if group.len() > 1 { 4 } else { 2 };
        match work.within(share, |work| together(program, &measures, work))? {
            Some(found) => (group.iter().zip(found)).for_each(|(at, it)| tallies[*at] = Some(it)),
            None if group.len() > 1 => open.extend(group.chunks(1)),
            None => {}
        }
    }
    let is_long = |tally: &Option<Tally>| matches!(tally, Some(Tally::Chances { chances, .. }) if chances.len() > VALUE_LIMIT);
    match tallies.iter().position(is_long) {
        Some(measure) => Err(Stop::TooManyValues { measure }),
        None => Ok(()),
    }
}

/// `None` for all but a fault or a cancellation.
pub(super) fn tolerated<T>(result: Result<T, Halt>) -> Result<Option<T>, Stop> {
    match result {
        Ok(it) => Ok(Some(it)),
        Err(Halt::Cancelled) => Err(Stop::Cancelled),
        Err(Halt::Fault(fault, ..)) => Err(Stop::Fault(fault)),
        Err(_) => Ok(None),
    }
}

/// The loop that dice alone go round for ever, if play gets to this node.
pub(super) fn endless_loop(explorer: &Explorer, node: u32) -> Fault {
    Fault::TooMuchWork(explorer.situation(node).0.inside.unwrap_or(SiteId(0)))
}

/// The tally of a running total. `None` if it is not one, or cannot be had this way.
fn total(
    program: &Program,
    measure: &Measure,
    plain: &Slice,
    work: &mut Work,
) -> Result<Option<Tally>, Stop> {
    if measure.kind.encoding().is_packed() {
        return Ok(None);
    }
    let (paid, results) = ((measure.value, 1.0), vec![measure.given]);
    let slice = tolerated(Slice::paying(program, paid, results, Checks::Free, work))?;
    let Some(slice) = slice.filter(|slice| slice.forgets_more_than(plain)) else {
        return Ok(None);
    };
    let range = program.range(measure.value);
    let found = accurate(program, slice, allowance(range), work, |explorer, work| {
        let counts = |end| explorer.result(end, 0) != 0;
        let sums = sums(&explorer.graph, counts, explorer.tail(), work)?;
        // One that overflows is left to a graph that has the total, and so its checks.
        let fitting = |(total, chance)| Some((i32::try_from(total).ok()?, chance));
        let chances: Option<Vec<_>> = sums.chances.into_iter().map(fitting).collect();
        let chances = chances.ok_or(Halt::TooLarge)?;
        let end =
            |found: Option<&(i32, f64)>, is_open: bool| found.filter(|_| !is_open).map(|it| it.0);
        let reach = Range {
            low: end(chances.first(), sums.is_open[0]).unwrap_or(range.low),
            high: end(chances.last(), sums.is_open[1]).unwrap_or(range.high),
        };
        Ok(vec![tally((program, measure), chances, sums.left, reach)])
    })?;
    Ok(found.and_then(|mut tallies| tallies.pop()))
}

fn together(
    program: &Program,
    measures: &[&Measure],
    work: &mut Work,
) -> Result<Option<Vec<Tally>>, Stop> {
    let results = measures.iter().flat_map(|it| [it.given, it.value]);
    let Some(slice) = tolerated(Slice::new(program, results.collect(), Checks::Free, work))? else {
        return Ok(None);
    };
    let allowances = measures.iter().map(|it| allowance(program.range(it.value)));
    accurate(
        program,
        slice,
        allowances.fold(1.0, f64::min),
        work,
        |explorer, work| {
            let visits = Visits::new(&explorer.graph, &[], work)?;
            let each = |(at, measure): (usize, &&Measure)| {
                let counts = |end| explorer.result(end, 2 * at) != 0;
                of_ends(explorer, &visits, (measure, 2 * at + 1), counts)
            };
            Ok(measures.iter().enumerate().map(each).collect())
        },
    )
}

/// The tally of a measure that is this one of the slice's results, over the ends that it `counts`.
pub(super) fn of_ends(
    explorer: &Explorer,
    visits: &Visits,
    (measure, result): (&Measure, usize),
    counts: impl Fn(u32) -> bool,
) -> Attempt {
    let mut chances = BTreeMap::<i32, f64>::new();
    for end in visits.nodes(&explorer.graph, |kind| kind == Kind::End) {
        if counts(end) {
            let chance = visits.means[end as usize].max(f64::MIN_POSITIVE);
            *chances.entry(explorer.result(end, result)).or_default() += chance;
        }
    }
    let (program, chances) = (explorer.program, chances.into_iter().collect());
    tally(
        (program, measure),
        chances,
        visits.left,
        program.range(measure.value),
    )
}

/// Follows the graph and its tails further, until `attempt` gives every tally.
fn accurate(
    program: &Program,
    slice: Slice,
    allowance: f64,
    work: &mut Work,
    attempt: impl Fn(&Explorer, &mut Work) -> Result<Vec<Attempt>, Halt>,
) -> Result<Option<Vec<Tally>>, Stop> {
    let wanted = (allowance / 1000.0, Totals::Distribution);
    let Some(mut explorer) = tolerated(Explorer::new(program, slice, wanted, work))? else {
        return Ok(None);
    };
    let mut size = FIRST_SIZE;
    loop {
        let grown = explorer.grow(size, work);
        // A fault that next to no trial gets to is cut, as the rest of its tail is.
        if let Err(Halt::Fault(..)) = grown
            && may_be_enough(&explorer.graph)
            && let Some(attempts) = tolerated(attempt(&explorer, work))?
            && let Ok(tallies) = attempts.into_iter().collect()
        {
            return Ok(Some(tallies));
        }
        if tolerated(grown)?.is_none() {
            return Ok(None);
        }
        let mut share: f64 = 1.0;
        if may_be_enough(&explorer.graph) {
            let attempts = match attempt(&explorer, work) {
                Err(Halt::Trap(node)) => return Err(Stop::Fault(endless_loop(&explorer, node))),
                other => tolerated(other)?,
            };
            match attempts.map(|it| it.into_iter().collect()) {
                Some(Ok(tallies)) => return Ok(Some(tallies)),
                Some(Err(needed)) => share = needed,
                None => return Ok(None),
            }
        }
        let is_whole = explorer.graph.is_whole();
        if is_whole && explorer.tail() <= FURTHEST_TAIL {
            return Ok(None);
        }
        if is_whole || (share < 1.0 && !explorer.graph.lost.is_empty()) {
            explorer.start_again((explorer.tail() * share.min(1e-3)).max(FURTHEST_TAIL));
        }
        size *= if is_whole { 1 } else { 4 };
    }
}

/// Whether it is whole, or so little is seen to reach its frontier that it is worth solving as it is.
pub(super) fn may_be_enough(graph: &Graph) -> bool {
    graph.is_whole() || graph.chance_of_frontier() < 1e-13
}
