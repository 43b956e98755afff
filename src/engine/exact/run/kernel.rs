//! The outcomes of a roll or sub-roll for each value of its inputs, solved when first met and remembered.

use rustc_hash::FxHashMap;

use super::single;
use super::step::{Bounds, Step, include};
use crate::engine::Stop;
use crate::engine::exact::meter::{Meter, cells};
use crate::engine::exact::states::{States, bounds};
use crate::program::{Operand, Range, Reg, Stmt};

/// Past this many pairs of a state and an outcome, it is worth leaving out the negligible ones.
const MANY_PAIRS: usize = 50_000;

pub(in crate::engine::exact) enum Source<P> {
    /// A `Roll`, `Order` or `Draw`, of which only the outputs at `places` are wanted.
    Single {
        stmt: Stmt,
        inputs: Vec<Reg>,
        places: Vec<usize>,
    },
    SubRoll(P),
}

pub(in crate::engine::exact) struct Kernel<P> {
    source: Source<P>,
    /// Tells it from the other rolls and loops of a plan.
    pub(super) point: usize,
    /// The columns that hold its inputs.
    inputs: Vec<usize>,
    /// For each key met, its outcomes and the chance that was cut from them.
    known: FxHashMap<Box<[i32]>, (Span, f64)>,
    /// Those of a key whose tail was cut are in falling order of chance.
    pub(super) outcomes: States,
    /// For each such outcome, its chance and that of those after it.
    remainders: Vec<f64>,
    /// Bounds on each column of `outcomes`.
    pub(super) ranges: Vec<Range>,
    /// Bounds on the outcomes that were cut from a single statement, or passed over as negligible.
    cut: Bounds,
}

/// Rows of a kernel's outcomes.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn len(&self) -> usize {
        (self.end - self.start) as usize
    }
}

impl<P: Step> Kernel<P> {
    pub fn new(source: Source<P>, point: usize, inputs: Vec<usize>, results: usize) -> Self {
        let (outcomes, ranges) = (States::empty(results), vec![Range::exactly(0); results]);
        Self {
            source,
            point,
            inputs,
            known: FxHashMap::default(),
            outcomes,
            remainders: Vec::new(),
            ranges,
            cut: Bounds::new(),
        }
    }

    /// Bounds on its outcomes, for any state within `bounds`.
    pub(super) fn carry(&self, bounds: &[Range], meter: &mut Meter) -> Result<Bounds, Stop> {
        let key = self.inputs.iter().map(|column| bounds[*column]);
        match &self.source {
            Source::SubRoll(plan) => {
                let start: Bounds = [Range::exactly(0)].into_iter().chain(key).collect();
                Ok(plan.carry(&start, meter)?.split_off(1))
            }
            Source::Single {
                stmt,
                inputs,
                places,
            } => {
                let key: Bounds = key.collect();
                let range = |place: &usize| single::range(stmt, inputs, &key, *place);
                Ok(places.iter().map(range).collect())
            }
        }
    }

    /// Bounds on the outcomes that it lacks.
    pub(super) fn cuts(&self, meter: &mut Meter) -> Result<Vec<Bounds>, Stop> {
        let mut cuts = match &self.source {
            Source::SubRoll(plan) => plan.cuts(meter)?,
            Source::Single { .. } => Vec::new(),
        };
        cuts.iter_mut().for_each(|cut| *cut = cut.split_off(1));
        if !self.cut.is_empty() {
            cuts.push(self.cut.clone());
        }
        Ok(cuts)
    }

    /// The outcomes of each state.
    pub(super) fn look_up(
        &mut self,
        states: &States,
        lost: &mut [f64],
        meter: &mut Meter,
    ) -> Result<Vec<Span>, Stop> {
        let (numbers, firsts) = match self.inputs.is_empty() {
            true => (vec![0; states.len()], vec![0]),
            false => states.classify(&self.inputs, meter)?,
        };
        meter.spend(firsts.len() * (80 + 6 * self.inputs.len()) + 2 * states.len())?;
        let (mut keys, mut fresh) = (Vec::with_capacity(firsts.len()), Vec::new());
        for row in &firsts {
            meter.check_cancel_at(keys.len())?;
            let key = states.values(*row as usize, &self.inputs);
            if !self.known.contains_key(&key) {
                fresh.push(key.clone());
            }
            keys.push(key);
        }
        if !fresh.is_empty() {
            self.learn(fresh, states.cells(), meter)?;
        }
        let mut answers: Vec<(Span, f64)> = Vec::with_capacity(keys.len());
        for key in keys {
            meter.check_cancel_at(answers.len())?;
            answers.push(self.known[&key]);
        }
        let mut spans: Vec<Span> = numbers
            .iter()
            .map(|number| answers[*number as usize].0)
            .collect();
        if answers.iter().all(|(_, cut)| *cut == 0.0) {
            return Ok(spans);
        }
        // Most pairs of one long tail with another are negligible, and all such together are less than a tail.
        let pairs: usize = spans.iter().map(Span::len).sum();
        let negligible = meter.tail / pairs as f64;
        let mut is_thinned = false;
        meter.spend(spans.len() * if pairs > MANY_PAIRS { 30 } else { 3 })?;
        for (row, (span, number)) in spans.iter_mut().zip(numbers).enumerate() {
            meter.check_cancel_at(row)?;
            let (chance, mut cut) = (states.chances[row], answers[number as usize].1);
            if cut > 0.0 && pairs > MANY_PAIRS {
                let outcomes = &self.outcomes.chances[span.start as usize..span.end as usize];
                let kept = outcomes.partition_point(|outcome| chance * outcome >= negligible);
                if kept < span.len() {
                    is_thinned = true;
                    span.end = span.start + kept as u32;
                    cut += self.remainders[span.end as usize];
                }
            }
            lost[states.tag(row)] += chance * cut;
        }
        if is_thinned {
            meter.has_open_tail = true;
            include(&mut self.cut, &self.ranges);
        }
        Ok(spans)
    }

    fn learn(
        &mut self,
        keys: Vec<Box<[i32]>>,
        waiting: usize,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let width = self.outcomes.width();
        let key_cells = 2 * cells(keys.len(), 8 + self.inputs.len());
        meter.spend(200 * keys.len())?;
        let mut lost = vec![0.0; keys.len()];
        let mut counts = vec![0; keys.len()];
        let mut solved = States::empty(width);
        match &mut self.source {
            Source::SubRoll(plan) => {
                let starts = States::tagged(&keys, self.inputs.len());
                let ends = plan.run_beside(waiting + key_cells, starts, &mut lost, meter)?;
                meter.spend(ends.len() * (10 + 2 * width))?;
                let mut rows: Vec<u32> = (0..ends.len() as u32).collect();
                meter.sort_by(&mut rows, |a, b| {
                    ends.tag(*a as usize).cmp(&ends.tag(*b as usize))
                })?;
                (0..ends.len()).for_each(|row| counts[ends.tag(row)] += 1);
                solved = ends.select(&rows, meter)?;
                solved.columns.remove(0);
            }
            Source::Single {
                stmt,
                inputs,
                places,
            } => {
                for (tag, key) in keys.iter().enumerate() {
                    let read = |operand: Operand| match operand {
                        Operand::Const(value) => value,
                        Operand::Reg(reg) => {
                            inputs.binary_search(&reg).map_or(0, |place| key[place])
                        }
                    };
                    let before = solved.len();
                    let cut = single::solve(stmt, read, places, &mut solved, meter)?;
                    lost[tag] = cut.chance;
                    if let Some(least) = cut.least {
                        meter.has_open_tail = true;
                        let key: Bounds = key.iter().copied().map(Range::exactly).collect();
                        let mut range = single::range(stmt, inputs, &key, 0);
                        range.low = least.clamp(range.low.into(), range.high.into()) as i32;
                        include(&mut self.cut, &vec![range; width]);
                    }
                    counts[tag] = (solved.len() - before) as u32;
                    meter.fit(solved.len(), width)?;
                }
            }
        }
        meter.held += solved.cells() + key_cells;
        meter.fit(0, 0)?;
        for (range, column) in self.ranges.iter_mut().zip(&solved.columns) {
            *range = if self.outcomes.is_empty() {
                bounds(column)
            } else {
                range.join(bounds(column))
            };
        }
        let mut rows: Vec<u32> = (0..solved.len() as u32).collect();
        let mut start = self.outcomes.len() as u32;
        self.remainders
            .resize(self.outcomes.len() + solved.len(), 0.0);
        for ((key, count), lost) in keys.into_iter().zip(counts).zip(lost) {
            meter.check_cancel_at(self.known.len())?;
            if lost > 0.0 {
                let own = &mut rows[start as usize - self.outcomes.len()..][..count as usize];
                meter.sort_by(own, |a, b| {
                    solved.chances[*b as usize].total_cmp(&solved.chances[*a as usize])
                })?;
                let mut total = 0.0;
                for (row, remainder) in own.iter().zip(&mut self.remainders[start as usize..]).rev()
                {
                    total += solved.chances[*row as usize];
                    *remainder = total;
                }
            }
            self.known.insert(
                key,
                (
                    Span {
                        start,
                        end: start + count,
                    },
                    lost,
                ),
            );
            start += count;
        }
        self.outcomes.append(&solved.select(&rows, meter)?);
        Ok(())
    }
}
