//! What the solver of best play asks of the exact engine: the outcomes of a stretch with no choice in it, and
//! a tally for chances that it has found itself.

use super::block::{self, Solved};
use super::meter::{Budget, Meter};
use super::tails::{self, Found};
use crate::cancel::CancelToken;
use crate::engine::jumps::Jumps;
use crate::engine::{Stop, Tally};
use crate::program::{Fault, FaultKind, Measure, Operand, Program, Range, Reg, SiteId, Stmt};

/// Trials that overflow far down a tail are cut with it, if they have less chance than this.
const NEGLIGIBLE_OVERFLOW: f64 = 1e-12;

/// The outcomes of a stretch for each of its keys so far.
pub(in crate::engine) struct Outcomes {
    /// Those of a key lie between its entry and the next.
    pub starts: Vec<usize>,
    pub chances: Vec<f64>,
    /// Each outcome's outputs in turn.
    pub values: Vec<i32>,
    /// For each key, the chance in cut tails that may hold other outcomes.
    pub lost: Vec<f64>,
}

impl Outcomes {
    pub fn new() -> Self {
        Self {
            starts: vec![0],
            chances: Vec::new(),
            values: Vec::new(),
            lost: Vec::new(),
        }
    }

    /// Adds the outcomes for more keys, which give the values of `inputs`. Spends from `budget`.
    pub fn solve(
        &mut self,
        (program, block): (&Program, &[Stmt]),
        keys: (&[Reg], &[Box<[i32]>]),
        outputs: &[Reg],
        (tail, budget): (f64, &mut Budget),
        cancel: &CancelToken,
    ) -> Result<(), Stop> {
        let results: Vec<Operand> = outputs.iter().map(|reg| (*reg).into()).collect();
        let mut meter = Meter::new(budget.0, cancel);
        (meter.tail, meter.seeks_ends) = (tail, true);
        let solve = |meter: &mut Meter| block::solve(block, &program.ranges, keys, &results, meter);
        let is_overflow =
            |site: &SiteId| matches!(program.sites[site.0 as usize].kind, FaultKind::Overflow);
        let mut solved = solve(&mut meter);
        if let Err(Stop::Fault(Fault::Failed { site, .. })) = solved
            && is_overflow(&site)
        {
            let sites = (0..program.sites.len() as u32).map(SiteId);
            meter.forgiven = sites.filter(is_overflow).collect();
            let is_negligible = |it: &Solved| it.lost.iter().all(|it| *it < NEGLIGIBLE_OVERFLOW);
            if let Some(again) = solve(&mut meter).ok().filter(is_negligible) {
                solved = Ok(again);
            }
        }
        budget.0 = meter.left;
        let Solved { states, lost, .. } = solved?;

        let mut rows: Vec<usize> = (0..states.len()).collect();
        rows.sort_by_key(|row| states.tag(*row));
        let mut rows = rows.into_iter().peekable();
        let counts = results.iter().map(|it| program.range(*it).count());
        let possible = counts.fold(1, u64::saturating_mul);
        let is_open = meter.has_open_tail || meter.overflow.is_some();
        for (key, lost) in lost.into_iter().enumerate() {
            let start = self.chances.len();
            while let Some(row) = rows.next_if(|row| states.tag(*row) == key) {
                self.chances.push(states.chances[row]);
                (self.values).extend(states.columns[1..].iter().map(|column| column[row]));
            }
            let has_all = (self.chances.len() - start) as u64 >= possible;
            self.starts.push(self.chances.len());
            self.lost.push(if is_open && !has_all { lost } else { 0.0 });
        }
        Ok(())
    }
}

/// The chance that may be left unfollowed of a measure with this range, where every trial counts.
pub(in crate::engine) fn allowance(range: Range) -> f64 {
    tails::allowance(range, 0.0)
}

/// The tally of rising `chances`, beside which `left` was cut. That lies within `reach`. If it is too much, the
/// error is what it must be multiplied by.
pub(in crate::engine) fn tally(
    (program, measure): (&Program, &Measure),
    chances: Vec<(i32, f64)>,
    left: f64,
    reach: Range,
) -> Result<Tally, f64> {
    let is_cut = left > 0.0;
    let found = Found {
        chances,
        left,
        tail: left,
        reach: is_cut.then_some(reach).into_iter().collect(),
        kind: measure.kind.clone(),
        range: program.range(measure.value),
        jump: match is_cut && measure.kind.is_number() {
            true => Jumps::new(program).of(measure.value),
            false => 0.0,
        },
        has_overflowed: false,
    };
    match found.needed_share() {
        _ if found.is_only_in_tail() => Err(left),
        share if share < 1.0 => Err(share),
        _ => Ok(found.tally()),
    }
}
