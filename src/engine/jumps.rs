//! Estimates the most that one step of a trial can move each number.
//!
//! A range cannot tell a heavy tail from a light one: a count of rounds may reach a million, as a jackpot may.
//! But a sum of many small steps is almost never far from its mean, while a jackpot gets there in one. So this
//! is interval arithmetic in which adding takes the larger jump and not the sum of both. `if d10000 == 1 { 5000 }
//! else { d6 }` has a jump of about 5,000, `life -= d6` has 5 however long it goes on, and `x *= 3` in a loop
//! has one that grows with every turn. It is a guide to what may be unseen, and proves nothing.

use crate::program::{BinOp, Faces, Keep, Op, Operand, Program, Range, Reading, Reg, Roll, Stmt};

/// Loops are taken through this many turns at most, by when any that multiplies has shown it.
const MOST_SWEEPS: usize = 16;

/// An exploding die counts as this many throws.
const THROWS: f64 = 3.0;

pub(crate) struct Jumps(Vec<Steps>);

#[derive(Clone, Copy, Default)]
struct Steps {
    /// One value that it can have, from which the gap between two arms is judged.
    base: Option<f64>,
    jump: f64,
}

impl Steps {
    fn within(range: Range) -> Self {
        Self {
            base: Some(range.low.into()),
            jump: width(range),
        }
    }

    fn size(self) -> f64 {
        self.base.map_or(0.0, f64::abs)
    }

    fn combine(self, other: Self, base: impl Fn(f64, f64) -> f64) -> Self {
        Self {
            base: self.base.zip(other.base).map(|(a, b)| base(a, b)),
            jump: self.jump.max(other.jump),
        }
    }

    fn or(self, other: Self) -> Self {
        let gap = self
            .base
            .zip(other.base)
            .map_or(0.0, |(a, b)| (a - b).abs());
        Self {
            base: self.base.or(other.base),
            jump: gap.max(self.jump).max(other.jump),
        }
    }

    fn times(self, other: Self) -> Self {
        Self {
            jump: (self.jump * other.size().max(other.jump)).max(other.jump * self.size()),
            ..self.combine(other, |a, b| a * b)
        }
    }
}

fn width(range: Range) -> f64 {
    (range.count() - 1) as f64
}

impl Jumps {
    pub fn new(program: &Program) -> Self {
        let program = &*program.without_arrays();
        let mut sweep = Sweep {
            program,
            jumps: Self(vec![Steps::default(); program.ranges.len()]),
            is_first: true,
            grew: false,
        };
        for _ in 0..MOST_SWEEPS {
            sweep.block(&program.body);
            sweep.is_first = false;
            if !std::mem::take(&mut sweep.grew) {
                break;
            }
        }
        sweep.jumps
    }

    pub fn of(&self, value: Operand) -> f64 {
        self.steps(value).jump
    }

    fn steps(&self, value: Operand) -> Steps {
        match value {
            Operand::Reg(reg) => self.0[reg.index()],
            Operand::Const(value) => Steps::within(Range::exactly(value)),
        }
    }
}

struct Sweep<'a> {
    program: &'a Program,
    jumps: Jumps,
    is_first: bool,
    grew: bool,
}

impl Sweep<'_> {
    fn of(&self, value: Operand) -> Steps {
        self.jumps.steps(value)
    }

    fn set(&mut self, reg: Reg, steps: Steps) {
        let range = self.program.range(reg.into());
        self.jumps.0[reg.index()] = Steps {
            base: (steps.base).map(|it| it.max(range.low.into()).min(range.high.into())),
            jump: steps.jump.min(width(range)),
        };
    }

    fn block(&mut self, block: &[Stmt]) {
        for stmt in block {
            match stmt {
                Stmt::Let(reg, op) => self.set(*reg, self.op(op, *reg)),
                Stmt::Roll(roll) => stmt.each_output(|reg| self.set(reg, self.roll(roll))),
                Stmt::Sort(sort) => {
                    let any = self.any_of(&sort.items);
                    stmt.each_output(|reg| self.set(reg, any));
                }
                Stmt::Deal(deal) => {
                    for field in &deal.fields {
                        let any = self.any_of(&field.deck);
                        field.outputs.iter().for_each(|reg| self.set(*reg, any));
                    }
                }
                Stmt::If(branch) => {
                    self.block(&branch.then);
                    self.block(&branch.otherwise);
                    for it in &branch.results {
                        self.set(it.output, self.either(it.then, it.otherwise));
                    }
                }
                Stmt::Loop(repeat) => {
                    for it in &repeat.carried {
                        let mut steps = self.of(it.first);
                        steps.jump = steps.jump.max(self.of(it.reg.into()).jump);
                        self.set(it.reg, steps);
                    }
                    self.block(&repeat.body);
                    for it in &repeat.carried {
                        let before = self.of(it.reg.into());
                        self.set(it.reg, before.or(self.of(it.next)));
                        self.grew |= self.is_first || self.of(it.reg.into()).jump > before.jump;
                    }
                }
                _ => stmt.each_output(|reg| {
                    self.set(reg, Steps::within(self.program.range(reg.into())))
                }),
            }
        }
    }

    fn any_of(&self, items: &[Operand]) -> Steps {
        let each = items.iter().map(|item| self.of(*item));
        each.reduce(Steps::or).unwrap_or_default()
    }

    /// The base is that of the earlier register, which is the one left as it was, so small changes do not add up.
    fn either(&self, a: Operand, b: Operand) -> Steps {
        self.of(a.min(b)).or(self.of(a.max(b)))
    }

    fn op(&self, op: &Op, reg: Reg) -> Steps {
        match op {
            Op::Binary(op, a, b) => self.binary(*op, *a, *b, reg),
            Op::Select(_, a, b) => self.either(*a, *b),
            Op::Choose(_, items) => {
                let each = || items.iter().map(|item| self.of(*item));
                // In `life[i] -= harm`, the gap between a hero's life and a dragon's is no step of either.
                match items.iter().all(|item| item.reg().is_some()) {
                    true => Steps {
                        base: None,
                        jump: each().map(|it| it.jump).fold(0.0, f64::max),
                    },
                    false => self.any_of(items),
                }
            }
            Op::Lookup { .. } | Op::Array(_) => Steps::within(self.program.range(reg.into())),
        }
    }

    fn binary(&self, op: BinOp, left: Operand, right: Operand, reg: Reg) -> Steps {
        let (a, b) = (self.of(left), self.of(right));
        match op {
            BinOp::Add if left == right => a.times(self.of(2.into())),
            BinOp::Add => a.combine(b, |a, b| a + b),
            BinOp::Sub => a.combine(b, |a, b| a - b),
            BinOp::Min => a.combine(b, f64::min),
            BinOp::Max => a.combine(b, f64::max),
            BinOp::Mul => a.times(b),
            BinOp::Div => {
                let range = self.program.range(right);
                let least = f64::from(range.low).max(-f64::from(range.high)).max(1.0);
                let moved = if b.jump > 0.0 { a.size() } else { 0.0 };
                Steps {
                    jump: (a.jump.max(moved) / least).max(1.0),
                    ..a.combine(b, |a, b| a / b.abs().max(1.0).copysign(b))
                }
            }
            BinOp::Mod => Steps {
                base: Some(0.0),
                jump: b.size() + b.jump,
            },
            _ => Steps::within(self.program.range(reg.into())),
        }
    }

    fn roll(&self, roll: &Roll) -> Steps {
        let mut die = match (&roll.faces, roll.reading) {
            (_, Reading::Count { .. }) => Steps::within(Range::TRUTH),
            (Faces::Listed(faces), _) => Steps::within(Range::around(faces)),
            (Faces::Sides(sides), _) => {
                let sides = self.of(*sides);
                Steps {
                    base: Some((sides.size() + 1.0) / 2.0),
                    jump: sides.size() + sides.jump,
                }
            }
        };
        if roll.explode.is_some() {
            die.jump = THROWS * die.jump.max(die.size());
        }
        if roll.reading == Reading::Dice {
            return die;
        }
        let count = self.of(roll.count);
        let kept = |dice: f64| Keep::places(&roll.keeps, dice as usize).len() as f64;
        Steps {
            base: die.base.zip(count.base).map(|(die, dice)| die * kept(dice)),
            jump: die.jump.max(kept(count.jump) * die.size().max(1.0)),
        }
    }
}
