//! The inner loop of the exact engine: spread each state over the outcomes of a roll, do some arithmetic,
//! and merge equal states. It goes in small batches, so the unmerged product is never held in memory.
//!
//! For `life -= d6` with 40 values of `life`, that is 240 rows which merge into 45 states. Merging after every
//! roll is what keeps the cost to the number of situations, and not the number of histories.

use super::batch::Batch;
use super::columns::{self, Slots};
use super::kernel::{Kernel, Span};
use super::step::{Bounds, Step, include, truths};
use crate::engine::Stop;
use crate::engine::exact::chain::Graph;
use crate::engine::exact::index::Index;
use crate::engine::exact::meter::Meter;
use crate::engine::exact::states::{States, bounds, gather};
use crate::program::{Fault, Op, Operand, Range, Reg, SiteId};

const BATCH_ROWS: usize = 1024;
const BATCH_CELLS: usize = 1 << 18;

/// Its slots are the columns that come in, then the kernel's results, then one for each `Compute`.
pub(in crate::engine::exact) struct Stage<P> {
    kernel: Option<Kernel<P>>,
    actions: Vec<Action>,
    /// The slots that become the new columns.
    results: Vec<usize>,
    /// Results that are fixed. They go through as copies of the tag, and are filled in at the end.
    constants: Vec<(usize, i32)>,
    merges: bool,
    /// Bounds on all the states that have come in.
    seen: Bounds,
    /// Whether states that overflowed here were cut.
    has_forgiven: bool,
}

pub(in crate::engine::exact) enum Action {
    Compute(Op),
    Check {
        ok: Operand,
        shown: Operand,
        site: SiteId,
    },
}

impl<P: Step> Stage<P> {
    pub fn new(
        kernel: Option<Kernel<P>>,
        actions: Vec<Action>,
        results: Vec<Operand>,
        merges: bool,
    ) -> Self {
        let constants = results
            .iter()
            .enumerate()
            .filter_map(|(place, it)| Some((place, it.constant()?)));
        let constants = constants.collect();
        let results = results
            .iter()
            .map(|result| result.reg().map_or(0, Reg::index))
            .collect();
        Self {
            kernel,
            actions,
            results,
            constants,
            merges,
            seen: Bounds::new(),
            has_forgiven: false,
        }
    }

    /// The edges of a graph are merged where they end, and not here.
    fn push(
        &mut self,
        states: &States,
        are_edges: bool,
        lost: &mut [f64],
        meter: &mut Meter,
    ) -> Result<States, Stop> {
        let mut merged = States::empty(self.results.len());
        if states.is_empty() {
            return Ok(merged);
        }
        let spans = self
            .kernel
            .as_mut()
            .map(|kernel| kernel.look_up(states, lost, meter))
            .transpose()?;
        let rows = spans
            .as_ref()
            .map_or(states.len(), |spans| spans.iter().map(Span::len).sum());
        let ranges = self.ranges(states);
        include(&mut self.seen, &ranges[..states.width()]);
        meter.spend(
            300 + 50 * ranges.len() + rows.saturating_mul(self.work_per_row(states.width())),
        )?;
        let result_ranges: Vec<Range> = self.results.iter().map(|slot| ranges[*slot]).collect();
        let mut index = (self.merges && !are_edges).then(|| Index::new(&result_ranges, rows));
        meter.spend(index.as_ref().map_or(0, Index::work_to_make))?;

        let stride = (BATCH_CELLS / ranges.len())
            .clamp(16, BATCH_ROWS)
            .min(rows.max(1));
        let mut cells = vec![0; stride * ranges.len()];
        let (mut batch, mut numbers, mut fresh) = (Batch::default(), Vec::new(), Vec::new());
        while batch.next.0 < states.len() {
            match self.kernel.as_ref().zip(spans.as_ref()) {
                Some((kernel, spans)) => {
                    batch.spread(states, spans, &kernel.outcomes, &mut cells, stride)
                }
                None => batch.copy(states, &mut cells, stride),
            }
            let (chances, width) = (&mut batch.chances, states.width());
            self.has_forgiven |= self.act(width, (&mut cells, stride), chances, lost, meter)?;
            let rows = batch.chances.len();
            let slots = Slots {
                cells: &cells,
                stride,
                rows,
            };
            let result = |place: usize| slots.slot(self.results[place]);
            let new_columns = merged.columns.iter_mut().enumerate();
            if let Some(index) = &mut index {
                index.number(result, rows, &mut numbers, &mut fresh);
                new_columns
                    .for_each(|(place, column)| column.extend(gather(result(place), &fresh)));
                merged.chances.resize(merged.len() + fresh.len(), 0.0);
                numbers
                    .iter()
                    .zip(&batch.chances)
                    .for_each(|(row, it)| merged.chances[*row as usize] += it);
                meter.spend(
                    rows * index.work_per_row(merged.len())
                        + fresh.len() * (4 + 2 * merged.width()),
                )?;
            } else {
                new_columns.for_each(|(place, column)| column.extend(result(place)));
                merged.chances.extend(&batch.chances);
                meter.spend(rows * (2 + merged.width()))?;
            }
            match are_edges {
                true => meter.fit_memory(merged.len(), 2 * merged.width())?,
                false => meter.fit(merged.len(), merged.width())?,
            }
        }
        for (place, value) in &self.constants {
            merged.columns[*place].fill(*value);
        }
        Ok(merged)
    }

    /// Bounds on each slot for these states, which are far tighter than the program's own.
    fn ranges(&self, states: &States) -> Vec<Range> {
        let mut ranges = Vec::with_capacity(states.width() + self.actions.len() + 2);
        ranges.extend(states.columns.iter().map(|column| bounds(column)));
        ranges.extend(self.kernel.iter().flat_map(|kernel| &kernel.ranges));
        for action in &self.actions {
            if let Action::Compute(op) = action {
                ranges.push(op.range(&ranges));
            }
        }
        ranges
    }

    /// Bounds on the new columns, from bounds on the old ones and on the kernel's results.
    fn bound(
        &self,
        states: &[Range],
        outcomes: &[Range],
        meter: &mut Meter,
    ) -> Result<Bounds, Stop> {
        meter.spend(100 + 10 * (states.len() + self.actions.len()))?;
        let mut slots = [states, outcomes].concat();
        for action in &self.actions {
            let Action::Compute(op) = action else {
                continue;
            };
            slots.push(match *op {
                Op::Select(condition, a, b) => match truths(Range::of(condition, &slots)) {
                    (true, false) => Range::of(a, &slots),
                    (false, true) => Range::of(b, &slots),
                    _ => op.range(&slots),
                },
                _ => op.range(&slots),
            });
        }
        let mut bounds: Bounds = self.results.iter().map(|slot| slots[*slot]).collect();
        for (place, value) in &self.constants {
            bounds[*place] = Range::exactly(*value);
        }
        Ok(bounds)
    }

    fn work_per_row(&self, width: usize) -> usize {
        let actions = self.actions.iter().map(|action| match action {
            Action::Compute(op) => columns::work(op),
            Action::Check { .. } => 1,
        });
        1 + width
            + self
                .kernel
                .as_ref()
                .map_or(0, |kernel| 2 + kernel.ranges.len())
            + actions.sum::<usize>()
    }

    /// Does the arithmetic and the checks for a batch. Says whether it cut rows that failed a forgiven check.
    fn act(
        &self,
        width: usize,
        (cells, stride): (&mut [i32], usize),
        chances: &mut Vec<f64>,
        lost: &mut [f64],
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        let mut next = width + self.kernel.as_ref().map_or(0, |kernel| kernel.ranges.len());
        let mut has_forgiven = false;
        for action in &self.actions {
            let rows = chances.len();
            let (known, rest) = cells.split_at_mut(next * stride);
            let slots = Slots {
                cells: known,
                stride,
                rows,
            };
            match *action {
                Action::Compute(ref op) => {
                    columns::evaluate(slots, op, &mut rest[..rows]);
                    next += 1;
                }
                Action::Check { ok, shown, site } => {
                    let Some(row) = (0..rows).find(|row| slots.read(ok, *row) == 0) else {
                        continue;
                    };
                    let shown = slots.read(shown, row);
                    let fault = Fault::Failed { site, shown };
                    if !meter.forgiven.contains(&site) {
                        return Err(Stop::Fault(fault));
                    }
                    meter.overflow.get_or_insert(fault);
                    (meter.has_open_tail, has_forgiven) = (true, true);
                    let (kept, failed): (Vec<usize>, Vec<usize>) =
                        (0..rows).partition(|row| slots.read(ok, *row) != 0);
                    for row in failed {
                        lost[slots.slot(0)[row] as usize] += chances[row];
                    }
                    for slot in known.chunks_exact_mut(stride) {
                        (0..)
                            .zip(&kept)
                            .for_each(|(to, from)| slot[to] = slot[*from]);
                    }
                    *chances = kept.iter().map(|row| chances[*row]).collect();
                }
            }
        }
        Ok(has_forgiven)
    }
}

impl<P: Step> Step for Stage<P> {
    fn run(&mut self, states: States, lost: &mut [f64], meter: &mut Meter) -> Result<States, Stop> {
        self.push(&states, false, lost, meter)
    }

    fn explore(
        &mut self,
        mut edges: States,
        graph: &mut Graph,
        meter: &mut Meter,
    ) -> Result<States, Stop> {
        if let Some(kernel) = &self.kernel {
            edges = graph.arrive(kernel.point, edges, meter)?;
        }
        self.push(&edges, true, &mut graph.lost, meter)
    }

    fn carry(&self, bounds: &[Range], meter: &mut Meter) -> Result<Bounds, Stop> {
        let outcomes = self.kernel.as_ref().map(|it| it.carry(bounds, meter));
        self.bound(bounds, &outcomes.transpose()?.unwrap_or_default(), meter)
    }

    fn cuts(&self, meter: &mut Meter) -> Result<Vec<Bounds>, Stop> {
        if self.seen.is_empty() {
            return Ok(Vec::new());
        }
        let mut cuts = Vec::new();
        if let Some(kernel) = &self.kernel {
            for outcomes in kernel.cuts(meter)? {
                cuts.push(self.bound(&self.seen, &outcomes, meter)?);
            }
        }
        if self.has_forgiven {
            cuts.push(self.carry(&self.seen, meter)?);
        }
        Ok(cuts)
    }
}
