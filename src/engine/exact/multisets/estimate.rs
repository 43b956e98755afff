//! Guesses the work of one way to solve some pools, so that the cheapest can be run.
//!
//! It goes through the statements as the planner will. At each roll, the states are no more than the values that are
//! alive can make between them, nor than the rolls so far can. Only what follows from the pools is counted, since the
//! rest is the same for every way. A poor guess costs only time.

use rustc_hash::FxHashMap;

use crate::engine::exact::plan::schedule;
use crate::engine::flow::{Flow, outputs};
use crate::program::{Range, Reading, Reg, Stmt, size};

/// The work of planning and starting a roll and an operation, however few the states.
const LEAST_WORK: (f64, f64) = (10_000.0, 1_500.0);

/// For each die of each sorted list, where a roll goes through them all.
pub(super) const WORK_PER_LISTED_DIE: f64 = 60.0;

/// What is known of a register that follows from the pools.
#[derive(Clone, Copy)]
struct Spread {
    values: f64,
    /// The earliest register that alone decides it.
    base: Reg,
    /// How many states all the registers with that base have between them.
    most: f64,
}

type Tied = FxHashMap<Reg, (Reg, f64)>;

/// `outcomes` has those of each of the pools' rolls, under one of its outputs, and `tied` is as in `Recipe`.
/// No number has more values than `widest`.
pub(super) fn work(
    block: &[Stmt],
    outliving: &[Reg],
    (outcomes, tied): (&FxHashMap<Reg, f64>, &Tied),
    (ranges, widest): (&[Range], f64),
) -> f64 {
    let order = schedule(block);
    let flow = Flow::new(&order);
    let mut last_use = FxHashMap::default();
    for (node, inputs) in flow.inputs.iter().enumerate() {
        last_use.extend(inputs.iter().map(|reg| (*reg, node)));
    }
    last_use.extend(outliving.iter().map(|reg| (*reg, order.len())));
    let (mut spreads, mut alive) = (FxHashMap::<Reg, Spread>::default(), Vec::<Reg>::new());
    let (mut states, mut work) = (1.0_f64, 0.0);
    for (node, stmt) in order.iter().enumerate() {
        let made = outputs(stmt);
        let own = made.iter().find_map(|reg| outcomes.get(reg).copied());
        let read = || flow.inputs[node].iter().filter_map(|reg| spreads.get(reg));
        let Some(ways) = read().map(|it| it.values).chain(own).reduce(|a, b| a * b) else {
            continue;
        };
        let mut base = None;
        if own.is_some() || !matches!(stmt, Stmt::Let(..) | Stmt::Check { .. }) {
            alive.retain(|reg| last_use[reg] >= node);
            states = (states.min(together(&alive, &spreads)) * own.unwrap_or(1.0)).min(1e100);
            let (listed, turns) = match stmt {
                Stmt::Roll(roll) if roll.reading == Reading::Dice => (own.unwrap_or(0.0), 1),
                Stmt::Loop(repeat) if own.is_some() => (0.0, 2 * repeat.most_turns.unwrap_or(1)),
                _ => (0.0, 1),
            };
            let each = 12 + 2 * alive.len() + size(std::slice::from_ref(*stmt));
            work += WORK_PER_LISTED_DIE * listed * made.len() as f64;
            work +=
                LEAST_WORK.0 * f64::from(turns) + states * each as f64 * f64::from(1 + turns / 8);
        } else {
            work += LEAST_WORK.1 + states;
            base = read().next().map(|it| (it.base, it.most));
            base = base.filter(|(base, _)| read().all(|it| it.base == *base));
        }
        for reg in made.into_iter().filter(|reg| last_use.contains_key(reg)) {
            let values = ways.min(widest).min(ranges[reg.index()].count() as f64);
            let (base, most) = tied.get(&reg).copied().or(base).unwrap_or((reg, values));
            spreads.insert(reg, Spread { values, base, most });
            alive.push(reg);
        }
    }
    work
}

/// About how many states these registers make between them. Values from the same dice go together, so all but the
/// widest count only to the power of 3/4.
fn together(alive: &[Reg], spreads: &FxHashMap<Reg, Spread>) -> f64 {
    let mut alive: Vec<Spread> = alive.iter().map(|reg| spreads[reg]).collect();
    alive.sort_by_key(|it| it.base);
    let of_base = |own: &[Spread]| {
        own.iter()
            .map(|it| it.values)
            .product::<f64>()
            .min(own[0].most)
    };
    let each = || alive.chunk_by(|a, b| a.base == b.base).map(of_base);
    let widest = each().fold(1.0, f64::max);
    // Square roots are exact on every machine, as `powf` is not.
    let root = (each().product::<f64>() / widest).sqrt();
    widest * root * root.sqrt()
}
