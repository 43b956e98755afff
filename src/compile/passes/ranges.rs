//! Narrows the range of each register, above all of those that loops carry. Narrow ranges prove
//! checks needless, and let a value be the key of a table.
//!
//! A carried register starts with the range of its first value. Each sweep works out every range
//! from those before it, and widens each carried one to hold its next value. Once a sweep changes
//! nothing, the ranges hold on every turn. If that never happens, the old ranges stay.
//!
//! A running total would grow for ever, so it is bounded by its *drift*, which is how far one turn
//! can move it, times the most turns there can be. In `hp = 20; for round in 1..50 { hp -= d8 }`,
//! `hp` drifts down by at most 8 and never up, so it stays in `-380..20` and cannot overflow.
//! A loop with no bound of its own has the work limit for one.
//!
//! That can overshoot: `wounds = min(wounds + d6, 7)` has no drift, and is given a huge range. So the sweeps
//! are made once more with the arithmetic held at the ranges just found, which leaves only the values put there.

use rustc_hash::FxHashMap;

use crate::program::{
    ArrayOp, BinOp, CardField, Carried, Loop, Op, Operand, Program, Range, Reg, Sort, Stmt,
    WORK_LIMIT, visit,
};

/// Sweeps before a range that still grows is bounded by its drift, and before it is given up on.
const PATIENT_SWEEPS: usize = 2;
const HOPEFUL_SWEEPS: usize = 7;
const MOST_SWEEPS: usize = 24;
/// Tried before every number for a value with no drift, since a `min` further on may hold it in. Sums of such fit.
const LARGE: Range = Range {
    low: -(1 << 24),
    high: 1 << 24,
};

pub(super) fn narrow(program: &mut Program) {
    let mut origins = vec![Origin::Other; program.ranges.len()];
    let mut has_loop = false;
    visit(&program.body, &mut |stmt| match stmt {
        Stmt::Let(reg, op) => origins[reg.index()] = Origin::Op(op),
        Stmt::If(branch) => {
            branch.results.iter().for_each(|merge| {
                origins[merge.output.index()] = Origin::Either(merge.then, merge.otherwise)
            });
        }
        Stmt::Loop(repeat) => {
            has_loop = true;
            repeat
                .carried
                .iter()
                .for_each(|carried| origins[carried.reg.index()] = Origin::Carried(*carried));
        }
        _ => {}
    });
    if !has_loop {
        return;
    }
    let mut known = program.ranges.clone();
    for only_copies in [false, true] {
        let mut analysis = Analysis {
            known: &known,
            ranges: known.clone(),
            origins: &origins,
            only_copies,
            sweep: 0,
            grew: true,
        };
        while analysis.sweep < MOST_SWEEPS && std::mem::take(&mut analysis.grew) {
            analysis.block(&program.body);
            analysis.sweep += 1;
        }
        if !analysis.grew {
            known = analysis.ranges;
        }
    }
    program.ranges = known;
}

#[derive(Clone, Copy)]
enum Origin<'a> {
    Op(&'a Op),
    Either(Operand, Operand),
    Carried(Carried),
    Other,
}

struct Analysis<'a> {
    /// What was already known, which no range need go past.
    known: &'a [Range],
    ranges: Vec<Range>,
    origins: &'a [Origin<'a>],
    /// Whether arithmetic keeps the ranges that are known, so that nothing can grow for ever.
    only_copies: bool,
    sweep: usize,
    grew: bool,
}

/// How far a value can lie below and above a carried register.
#[derive(Clone, Copy)]
struct Drift {
    down: i64,
    up: i64,
    /// Whether an inner loop adds to it, whose turns are bounded only by the work limit.
    through_loop: bool,
}

type Drifts = FxHashMap<(Reg, Reg), Option<Drift>>;

impl Drift {
    const NONE: Self = Self {
        down: 0,
        up: 0,
        through_loop: false,
    };

    fn plus(self, other: Self) -> Self {
        let through_loop = self.through_loop || other.through_loop;
        Self {
            down: self.down.saturating_add(other.down),
            up: self.up.saturating_add(other.up),
            through_loop,
        }
    }

    fn either(self, other: Self) -> Self {
        let through_loop = self.through_loop || other.through_loop;
        Self {
            down: self.down.max(other.down),
            up: self.up.max(other.up),
            through_loop,
        }
    }

    fn by(low: i64, high: i64) -> Self {
        Self {
            down: (-low).max(0),
            up: high.max(0),
            through_loop: false,
        }
    }
}

impl Analysis<'_> {
    fn of(&self, operand: Operand) -> Range {
        Range::of(operand, &self.ranges)
    }

    fn set(&mut self, reg: Reg, range: Range) {
        let known = self.known[reg.index()];
        let clamp = |value: i32| value.clamp(known.low, known.high);
        self.ranges[reg.index()] = Range {
            low: clamp(range.low),
            high: clamp(range.high),
        };
    }

    fn block(&mut self, block: &[Stmt]) {
        for stmt in block {
            match stmt {
                Stmt::Let(_, Op::Binary(..)) if self.only_copies => {}
                Stmt::Let(reg, op) => self.set(*reg, op.range(&self.ranges)),
                Stmt::Roll(roll) => {
                    let range = roll.range(&self.ranges);
                    roll.outputs.iter().for_each(|reg| self.set(*reg, range));
                }
                Stmt::Sort(sort) => {
                    let ranges = Sort::ranges(&sort.items, &self.ranges);
                    (sort.outputs.iter()).for_each(|(place, reg)| self.set(*reg, ranges[*place]));
                }
                Stmt::Deal(deal) => {
                    for field in &deal.fields {
                        let range = CardField::range(&field.deck, &self.ranges);
                        field.outputs.iter().for_each(|reg| self.set(*reg, range));
                    }
                }
                Stmt::If(branch) => {
                    self.block(&branch.then);
                    self.block(&branch.otherwise);
                    for merge in &branch.results {
                        self.set(
                            merge.output,
                            self.of(merge.then).join(self.of(merge.otherwise)),
                        );
                    }
                }
                Stmt::Loop(repeat) => self.repeat(repeat),
                _ => {}
            }
        }
    }

    fn repeat(&mut self, repeat: &Loop) {
        for carried in &repeat.carried {
            let first = self.of(carried.first);
            self.set(
                carried.reg,
                if self.sweep == 0 {
                    first
                } else {
                    first.join(self.of(carried.reg.into()))
                },
            );
        }
        self.block(&repeat.body);
        let mut drifts = Drifts::default();
        let grown: Vec<Range> = repeat
            .carried
            .iter()
            .map(|carried| self.grown(carried, repeat, &mut drifts))
            .collect();
        for (carried, range) in repeat.carried.iter().zip(grown) {
            let before = self.of(carried.reg.into());
            self.set(carried.reg, range);
            self.grew |= before != self.of(carried.reg.into());
        }
    }

    fn grown(&self, carried: &Carried, repeat: &Loop, drifts: &mut Drifts) -> Range {
        let (now, next) = (self.of(carried.reg.into()), self.of(carried.next));
        if next.within(now) || self.sweep < PATIENT_SWEEPS || self.only_copies {
            return now.join(next);
        }
        let mut bound = if next.within(LARGE) {
            LARGE
        } else {
            Range::ANY
        };
        if let Some(drift) = self.drift(carried.next, carried.reg, drifts, 0) {
            let turns = i64::from(
                repeat
                    .most_turns
                    .filter(|_| !drift.through_loop)
                    .unwrap_or(WORK_LIMIT),
            );
            let (low, high) = self.of(carried.first).wide();
            bound = Range::cut((
                low.saturating_sub(drift.down.saturating_mul(turns)),
                high.saturating_add(drift.up.saturating_mul(turns)),
            ));
            if bound.within(now) {
                return now;
            }
        }
        if self.sweep >= HOPEFUL_SWEEPS {
            bound = Range::ANY;
        }
        Range {
            low: if (0..now.low).contains(&next.low) {
                0
            } else if next.low < now.low {
                bound.low.min(now.low)
            } else {
                now.low
            },
            high: if next.high > now.high {
                bound.high.max(now.high)
            } else {
                now.high
            },
        }
    }

    /// How far one item moves, if this selection is its part of `list[i] += x` or `list[i] -= x`.
    fn step_in_place(&self, is_here: Operand, new: Operand, old: Operand) -> Option<Drift> {
        let op = |operand: Operand| match self.origins[operand.reg()?.index()] {
            Origin::Op(op) => Some(op),
            _ => None,
        };
        let &Op::Binary(BinOp::Eq, position, Operand::Const(place)) = op(is_here)? else {
            return None;
        };
        let &Op::Binary(way @ (BinOp::Add | BinOp::Sub), a, b) = op(new)? else {
            return None;
        };
        let is_the_item = |operand: Operand| {
            let item = usize::try_from(place)
                .ok()
                .and_then(|place| place.checked_sub(1));
            matches!(op(operand), Some(Op::Choose(at, items)) if *at == position && item.and_then(|item| items.get(item)) == Some(&old))
        };
        let amount = if is_the_item(a) {
            b
        } else {
            Some(a).filter(|_| way == BinOp::Add && is_the_item(b))?
        };
        let (low, high) = self.of(amount).wide();
        Some(if way == BinOp::Add {
            Drift::by(low, high)
        } else {
            Drift::by(-high, -low)
        })
    }

    /// How far `value` can be from `base`, where it comes from it by adding and taking away.
    fn drift(&self, value: Operand, base: Reg, drifts: &mut Drifts, depth: usize) -> Option<Drift> {
        const DEEPEST: usize = 2_000;
        // Registers are numbered in order, so an earlier one cannot come from `base`.
        let reg = value.reg().filter(|reg| *reg >= base && depth < DEEPEST)?;
        if reg == base {
            return Some(Drift::NONE);
        }
        // Until it is known, a register that is met again counts as unrelated.
        if let Some(drift) = drifts.insert((reg, base), None) {
            drifts.insert((reg, base), drift);
            return drift;
        }
        let mut from = |value: Operand, base: Reg| self.drift(value, base, drifts, depth + 1);
        let adding =
            |amount: Operand| Drift::by(self.of(amount).low.into(), self.of(amount).high.into());
        let taking = |amount: Operand| {
            Drift::by(
                -i64::from(self.of(amount).high),
                -i64::from(self.of(amount).low),
            )
        };
        let drift = match self.origins[reg.index()] {
            Origin::Op(&Op::Binary(BinOp::Add, a, b)) => from(a, base)
                .map(|drift| drift.plus(adding(b)))
                .or_else(|| Some(from(b, base)?.plus(adding(a)))),
            Origin::Op(&Op::Binary(BinOp::Sub, a, b)) => {
                from(a, base).map(|drift| drift.plus(taking(b)))
            }
            Origin::Op(&Op::Select(is_here, new, old))
                if let Some(step) = self.step_in_place(is_here, new, old) =>
            {
                from(old, base).map(|drift| drift.plus(step))
            }
            // An array drifts as far as its items do from the nearest that it had.
            Origin::Op(&Op::Array(ArrayOp::Load { array, .. })) => from(array, base),
            Origin::Op(Op::Array(ArrayOp::Of(items))) => (items.iter())
                .try_fold(Drift::NONE, |drift, item| {
                    Some(drift.either(from(*item, base)?))
                }),
            Origin::Op(
                &Op::Select(_, a, b)
                | &Op::Array(ArrayOp::Store {
                    array: a, value: b, ..
                }),
            )
            | Origin::Either(a, b) => from(a, base).and_then(|a| Some(a.either(from(b, base)?))),
            Origin::Carried(inner) => from(inner.first, base).and_then(|first| {
                Some(Drift {
                    through_loop: true,
                    ..first.plus(from(inner.next, inner.reg)?)
                })
            }),
            _ => None,
        };
        drifts.insert((reg, base), drift);
        drift
    }
}
