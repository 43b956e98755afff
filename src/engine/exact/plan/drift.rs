//! Finds overflow checks that cannot fail, since a check on a total makes all of its digits matter.
//!
//! Ranges lose track of totals that pass through a list, as in `lives[target] -= d8`. But however values are chosen
//! and swapped, none can move further than all the additions of a trial put together, and the work limit bounds those.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::{BinOp, Op, Operand, Range, Reg, Stmt, WORK_LIMIT};

/// A value of this size, moved by twice as much and then by as much again, still fits.
const SMALL: u64 = (1 << 29) - 1;

/// The results of `AddFits` and `SubFits` that are always true.
pub(super) fn sure_fits(block: &[Stmt], ranges: &[Range]) -> FxHashSet<Reg> {
    let mut search = Search {
        ranges,
        heirs: FxHashMap::default(),
        followed: FxHashSet::default(),
        drift: 0,
        fits: Vec::new(),
    };
    search.block(block, 1);
    if search.fits.is_empty() || search.drift > 2 * SMALL {
        return FxHashSet::default();
    }
    let sources = search.heirs.keys().copied();
    let mut open: Vec<Reg> = sources.filter(|it| !search.is_followed(*it)).collect();
    while let Some(reg) = open.pop() {
        let heirs = search.heirs.remove(&reg).unwrap_or_default();
        open.extend(heirs.into_iter().filter(|it| search.followed.remove(it)));
    }
    let sure = (search.fits.iter()).filter(|(_, total)| search.is_followed(*total));
    sure.map(|(fits, _)| *fits).collect()
}

struct Search<'a> {
    ranges: &'a [Range],
    /// For each register, the large ones that may take its value, or that and a little more.
    heirs: FxHashMap<Reg, Vec<Reg>>,
    /// The large registers that are made in no other way.
    followed: FxHashSet<Reg>,
    drift: u64,
    /// Each check of a small amount, with its total.
    fits: Vec<(Reg, Reg)>,
}

impl Search<'_> {
    fn size(&self, value: Operand) -> u64 {
        let range = Range::of(value, self.ranges);
        range
            .low
            .unsigned_abs()
            .max(range.high.unsigned_abs())
            .into()
    }

    fn is_followed(&self, reg: Reg) -> bool {
        self.size(reg.into()) <= SMALL || self.followed.contains(&reg)
    }

    fn inherit(&mut self, reg: Reg, sources: &[Operand]) {
        let is_huge = |it: &Operand| it.constant().is_some() && self.size(*it) > SMALL;
        if self.size(reg.into()) > SMALL && !sources.iter().any(is_huge) {
            self.followed.insert(reg);
            for source in sources.iter().filter_map(|it| it.reg()) {
                self.heirs.entry(source).or_default().push(reg);
            }
        }
    }

    /// `times` is how often the block may run in a trial.
    fn block(&mut self, block: &[Stmt], times: u64) {
        for stmt in block {
            match stmt {
                Stmt::Let(reg, op) => self.operation(*reg, op, times),
                Stmt::If(it) => {
                    self.block(&it.then, times);
                    self.block(&it.otherwise, times);
                    (it.results.iter())
                        .for_each(|it| self.inherit(it.output, &[it.then, it.otherwise]));
                }
                Stmt::Loop(it) => {
                    let turns = u64::from(it.most_turns.unwrap_or(WORK_LIMIT));
                    self.block(&it.body, (times * turns).min(WORK_LIMIT.into()));
                    (it.carried.iter()).for_each(|it| self.inherit(it.reg, &[it.first, it.next]));
                }
                _ => {}
            }
        }
    }

    fn operation(&mut self, reg: Reg, op: &Op, times: u64) {
        match *op {
            Op::Binary(BinOp::Min | BinOp::Max, a, b) | Op::Select(_, a, b) => {
                self.inherit(reg, &[a, b])
            }
            Op::Choose(_, ref items) => self.inherit(reg, items),
            Op::Binary(op, a, b) => {
                let (total, amount) = if self.size(a) < self.size(b) {
                    (b, a)
                } else {
                    (a, b)
                };
                let drift = self.size(amount) * times;
                match op {
                    _ if drift > SMALL || times == 0 => {}
                    BinOp::AddFits | BinOp::SubFits => {
                        self.fits.extend(total.reg().map(|total| (reg, total)))
                    }
                    BinOp::Add | BinOp::Sub if self.size(reg.into()) > SMALL => {
                        self.drift += drift;
                        self.inherit(reg, &[total]);
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
}
