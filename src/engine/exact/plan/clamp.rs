//! Holds each running total at the point past which it makes no difference, so that such states merge.
//!
//! A goblin at -3 life is as dead as one at 0, but six goblins with a dozen ways to be dead have three million.
//! So a walk back from the results finds each register's *window*: a value under it acts as its low end does, and
//! one over it as its high end.
//!
//! ```text
//! alive = life > 0            life's window is 0..1
//! life = before - d8          before's is 1..9, and round a loop that grows to 0 and up
//! ```
//!
//! Each sum that can leave its window is then followed by a `max` or a `min`. Healing would move a window down
//! without end, but a use under `if life > 0` says nothing of the values below 0, and so leaves it be.

use rustc_hash::{FxHashMap, FxHashSet};

use super::counters::{clocks, counters};
use super::drift::sure_fits;
use super::facts::{Conditions, Fact};
use crate::engine::Stop;
use crate::engine::exact::meter::Meter;
use crate::program::{BinOp, Block, Op, Operand, Range, Reg, Stmt, size, visit};

/// An end of a carried window that has moved so often goes all the way.
const MOST_MOVES: u8 = 3;

const MOST_WALKS: usize = 24;
const WORK_PER_STATEMENT: usize = 60;

/// The block with its totals held, or `None` if none can be. New registers are added to `ranges`.
pub(super) fn clamp(
    block: &[Stmt],
    results: &[Operand],
    ranges: &mut Vec<Range>,
    meter: &mut Meter,
) -> Result<Option<Block>, Stop> {
    meter.spend(WORK_PER_STATEMENT * size(block))?;
    let sure = sure_fits(block, ranges);
    let mut walk = Walk {
        sure: &sure,
        conditions: Conditions::new(block, ranges),
        facts: Vec::new(),
        windows: FxHashMap::default(),
        moves: FxHashMap::default(),
        passed_on: FxHashSet::default(),
        has_grown: true,
    };
    results.iter().for_each(|it| walk.need(*it, Range::ANY));
    for _ in 0..MOST_WALKS {
        if std::mem::take(&mut walk.has_grown) {
            meter.spend(WORK_PER_STATEMENT * size(block))?;
            walk.block(block);
        }
    }
    if walk.has_grown {
        return Ok(None);
    }
    let mut held = FxHashMap::default();
    visit(block, &mut |stmt| {
        if let Stmt::Let(reg, Op::Binary(BinOp::Add | BinOp::Sub, ..)) = stmt
            && walk.passed_on.contains(reg)
            && let Some(window) = walk.windows.get(reg)
            && !ranges[reg.index()].within(*window)
        {
            held.insert(*reg, *window);
        }
    });
    if !held.is_empty() {
        spare_counts(block, ranges, true, &mut held);
    }
    Ok((!held.is_empty()).then(|| {
        let mut block = block.to_vec();
        hold(&mut block, &held, &sure, ranges);
        block
    }))
}

/// Counters and clocks cost less as they are, since a loop can tell them for what they are.
fn spare_counts(
    block: &[Stmt],
    ranges: &[Range],
    is_outermost: bool,
    held: &mut FxHashMap<Reg, Range>,
) {
    for stmt in block {
        match stmt {
            Stmt::If(it) => {
                spare_counts(&it.then, ranges, is_outermost, held);
                spare_counts(&it.otherwise, ranges, is_outermost, held);
            }
            Stmt::Loop(it) => {
                clocks(it).for_each(|(_, next)| _ = held.remove(&next));
                if is_outermost {
                    let copies = counters(it, ranges).into_iter().flat_map(|it| it.copies);
                    copies.for_each(|reg| _ = held.remove(&reg));
                }
                spare_counts(&it.body, ranges, false, held);
            }
            _ => {}
        }
    }
}

fn hold(
    block: &mut Block,
    held: &FxHashMap<Reg, Range>,
    sure: &FxHashSet<Reg>,
    ranges: &mut Vec<Range>,
) {
    for mut stmt in std::mem::take(block) {
        match &mut stmt {
            Stmt::If(it) => {
                hold(&mut it.then, held, sure, ranges);
                hold(&mut it.otherwise, held, sure, ranges);
            }
            Stmt::Loop(it) => hold(&mut it.body, held, sure, ranges),
            Stmt::Let(reg, op) if sure.contains(reg) => {
                *op = Op::Binary(BinOp::Or, Operand::TRUE, Operand::TRUE)
            }
            Stmt::Let(reg, op) if held.contains_key(reg) => {
                let (window, range) = (held[reg], ranges[reg.index()]);
                let ends = [
                    (range.low < window.low).then_some((BinOp::Max, window.low)),
                    (range.high > window.high).then_some((BinOp::Min, window.high)),
                ];
                for (limit, end) in ends.into_iter().flatten() {
                    let free = Reg(ranges.len() as u32);
                    ranges.push(range.join(Range::exactly(end)));
                    let limited = Op::Binary(limit, free.into(), end.into());
                    block.push(Stmt::Let(free, std::mem::replace(op, limited)));
                }
            }
            _ => {}
        }
        block.push(stmt);
    }
}

struct Walk<'a> {
    conditions: Conditions<'a>,
    /// The overflow checks that need not be made.
    sure: &'a FxHashSet<Reg>,
    /// What holds at the statement in hand.
    facts: Vec<Fact>,
    windows: FxHashMap<Reg, Range>,
    /// How often each end of a carried window has moved.
    moves: FxHashMap<Reg, [u8; 2]>,
    /// The registers that are more than compared, and so may be held in a state for long.
    passed_on: FxHashSet<Reg>,
    /// Whether a loop must be walked again.
    has_grown: bool,
}

impl Walk<'_> {
    fn need(&mut self, value: Operand, window: Range) {
        let Some(reg) = value.reg() else { return };
        // This use meets no value outside `known`, so one step past it is as far as the window need go.
        let (low, high) = self.conditions.range(value, &self.facts).wide();
        let near = Range::cut((low - 1, high + 1));
        let window = Range {
            low: window.low.clamp(near.low, near.high),
            high: window.high.clamp(near.low, near.high),
        };
        let known = self.windows.entry(reg).or_insert(window);
        *known = known.join(window);
    }

    fn pass_on(&mut self, value: Operand, window: Range) {
        self.passed_on.extend(value.reg());
        self.need(value, window);
    }

    /// `value` becomes `reg`.
    fn flow(&mut self, value: Operand, reg: Reg) {
        if let Some(window) = self.windows.get(&reg) {
            self.pass_on(value, *window);
        }
    }

    fn under(&mut self, facts: Vec<Fact>, walk: impl FnOnce(&mut Self)) {
        let before = self.facts.len();
        self.facts.extend(facts);
        walk(self);
        self.facts.truncate(before);
    }

    fn block(&mut self, block: &[Stmt]) {
        for stmt in block.iter().rev() {
            match stmt {
                Stmt::Let(reg, _) if self.sure.contains(reg) => {}
                Stmt::Let(reg, op) => {
                    if let Some(window) = self.windows.get(reg) {
                        self.operation(op, *window);
                    }
                }
                Stmt::If(it) => {
                    self.need(it.condition, Range::ANY);
                    for (holds, arm) in [(true, &it.then), (false, &it.otherwise)] {
                        self.under(self.conditions.facts(it.condition, holds), |walk| {
                            for merge in &it.results {
                                let value = if holds { merge.then } else { merge.otherwise };
                                walk.flow(value, merge.output);
                            }
                            walk.block(arm);
                        });
                    }
                }
                Stmt::Loop(it) => {
                    self.need(it.condition.into(), Range::ANY);
                    let window = |reg: Reg| self.windows.get(&reg).copied();
                    let before: Vec<_> = it.carried.iter().map(|it| window(it.reg)).collect();
                    self.under(self.conditions.facts_in_turn(it), |walk| {
                        it.carried.iter().for_each(|it| walk.flow(it.next, it.reg));
                        walk.block(&it.body);
                    });
                    for (carried, before) in it.carried.iter().zip(before) {
                        self.widen(carried.reg, before);
                        self.flow(carried.first, carried.reg);
                    }
                }
                _ => stmt.each_operand(|operand| self.need(operand, Range::ANY)),
            }
        }
    }

    fn widen(&mut self, reg: Reg, before: Option<Range>) {
        let Some(window) = self.windows.get_mut(&reg) else {
            return;
        };
        self.has_grown |= before != Some(*window);
        let (before, moves) = (
            before.unwrap_or(*window),
            self.moves.entry(reg).or_default(),
        );
        moves[0] += u8::from(window.low < before.low);
        moves[1] += u8::from(window.high > before.high);
        if moves[0] >= MOST_MOVES {
            window.low = i32::MIN;
        }
        if moves[1] >= MOST_MOVES {
            window.high = i32::MAX;
        }
    }

    /// `window` is that of the result.
    fn operation(&mut self, op: &Op, window: Range) {
        use Operand::Const;
        let range = |value: Operand| self.conditions.range(value, &self.facts);
        let around = |bound: i32, below: i64, above: i64| {
            Range::cut((i64::from(bound) - below, i64::from(bound) + above))
        };
        match *op {
            Op::Binary(BinOp::Lt, Const(bound), value) => self.need(value, around(bound, 0, 1)),
            Op::Binary(BinOp::Lt, value, Const(bound)) => self.need(value, around(bound, 1, 0)),
            Op::Binary(BinOp::Eq | BinOp::Ne, value, Const(bound)) => {
                self.need(value, around(bound, 1, 1));
            }
            // One side is kept exact, so that its range can be trusted for the other.
            Op::Binary(op @ (BinOp::Add | BinOp::Sub), a, b) => {
                let swaps = op == BinOp::Add && range(b).count() > range(a).count();
                let (total, amount) = if swaps { (b, a) } else { (a, b) };
                let (low, high) = range(amount).wide();
                let undone = if op == BinOp::Add {
                    (-high, -low)
                } else {
                    (low, high)
                };
                self.pass_on(total, shifted(window, undone));
                self.need(amount, Range::ANY);
            }
            Op::Binary(op @ (BinOp::Min | BinOp::Max), value, Const(bound)) => {
                let [low, high] = [window.low, window.high].map(|end| op.apply(end, bound));
                self.need(value, Range { low, high });
            }
            Op::Binary(BinOp::Min | BinOp::Max, a, b) => {
                [a, b].into_iter().for_each(|it| self.pass_on(it, window));
            }
            Op::Select(condition, a, b) => {
                self.need(condition, Range::ANY);
                [a, b].into_iter().for_each(|it| self.pass_on(it, window));
            }
            Op::Choose(position, ref items) => {
                self.need(position, Range::ANY);
                items.iter().for_each(|it| self.pass_on(*it, window));
            }
            Op::Lookup {
                index,
                first,
                ref values,
            } => self.need(index, around(first, 0, values.len() as i64 - 1)),
            _ => op.each_operand(|operand| self.need(operand, Range::ANY)),
        }
    }
}

/// An end that is open stays so.
fn shifted(window: Range, (down, up): (i64, i64)) -> Range {
    Range::cut((
        match window.low {
            i32::MIN => i64::MIN,
            low => i64::from(low) + down,
        },
        match window.high {
            i32::MAX => i64::MAX,
            high => i64::from(high) + up,
        },
    ))
}
