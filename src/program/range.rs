//! Bounds on a register's value, and how each operation moves them.

use super::{ArrayOp, BinOp, Faces, Keep, Op, Operand, Reading, Roll, WORK_LIMIT};

/// Both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range {
    pub low: i32,
    pub high: i32,
}

/// A range before it is cut to 32 bits.
type Wide = (i64, i64);

impl Range {
    pub const ANY: Self = Self {
        low: i32::MIN,
        high: i32::MAX,
    };
    pub const TRUTH: Self = Self { low: 0, high: 1 };

    pub fn exactly(value: i32) -> Self {
        Self {
            low: value,
            high: value,
        }
    }

    pub fn of(operand: Operand, ranges: &[Range]) -> Self {
        match operand {
            Operand::Reg(reg) => ranges[reg.index()],
            Operand::Const(value) => Self::exactly(value),
        }
    }

    pub fn around(values: &[i32]) -> Self {
        values
            .iter()
            .copied()
            .map(Self::exactly)
            .reduce(Self::join)
            .unwrap_or(Self::exactly(0))
    }

    pub fn cut((low, high): Wide) -> Self {
        let cut = |value: i64| value.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        Self {
            low: cut(low),
            high: cut(high),
        }
    }

    pub fn wide(self) -> Wide {
        (self.low.into(), self.high.into())
    }

    /// How many values it holds.
    pub fn count(self) -> u64 {
        u64::from(self.high.abs_diff(self.low)) + 1
    }

    pub fn constant(self) -> Option<i32> {
        (self.low == self.high).then_some(self.low)
    }

    #[inline]
    pub fn contains(self, value: i32) -> bool {
        (self.low <= value) & (value <= self.high)
    }

    pub fn within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }

    /// The values in both. Where there are none, the code is never reached and any answer will do.
    pub fn meet(self, other: Self) -> Self {
        let low = self.low.max(other.low);
        Self {
            low,
            high: self.high.min(other.high).max(low),
        }
    }

    /// Which of `len` items an index in this range can take, where the first item is at `first`.
    pub fn places(self, first: i32, len: usize) -> std::ops::RangeInclusive<usize> {
        let place =
            |index: i32| (i64::from(index) - i64::from(first)).clamp(0, len as i64 - 1) as usize;
        place(self.low)..=place(self.high)
    }

    fn truth(always: bool, never: bool) -> Self {
        Self {
            low: i32::from(always),
            high: i32::from(always || !never),
        }
    }
}

fn fits((low, high): Wide) -> bool {
    i32::try_from(low).is_ok() && i32::try_from(high).is_ok()
}

fn corners(a: Wide, b: Wide, apply: impl Fn(i64, i64) -> i64) -> Wide {
    let values = [
        apply(a.0, b.0),
        apply(a.0, b.1),
        apply(a.1, b.0),
        apply(a.1, b.1),
    ];
    values
        .into_iter()
        .fold((i64::MAX, i64::MIN), |(low, high), value| {
            (low.min(value), high.max(value))
        })
}

impl BinOp {
    pub fn range(self, a: Range, b: Range) -> Range {
        let over = |apply: fn(i64, i64) -> i64| corners(a.wide(), b.wide(), apply);
        let apart = a.high < b.low || b.high < a.low;
        let same = a.constant().is_some() && a == b;
        match self {
            Self::Add => Range::cut(over(|a, b| a + b)),
            Self::Sub => Range::cut(over(|a, b| a - b)),
            Self::Mul => Range::cut(over(|a, b| a * b)),
            Self::Div if b.low > 0 => Range::cut(over(i64::div_euclid)),
            Self::Div => {
                let most = i64::from(a.low.unsigned_abs().max(a.high.unsigned_abs()));
                Range::cut((if a.low >= 0 && b.low >= 0 { 0 } else { -most }, most))
            }
            Self::Mod => Range::cut(((b.wide().0 + 1).min(0), (b.wide().1 - 1).max(0))),
            Self::Gcd => match (a.constant(), b.constant()) {
                (Some(a), Some(b)) => Range::around(&[self.apply(a, b)]),
                (Some(1), _) | (_, Some(1)) => Range::around(&[1]),
                _ => Range {
                    low: 1,
                    high: if b.low > 0 { b.high } else { i32::MAX },
                },
            },
            Self::Min | Self::And => Range {
                low: a.low.min(b.low),
                high: a.high.min(b.high),
            },
            Self::Max | Self::Or => Range {
                low: a.low.max(b.low),
                high: a.high.max(b.high),
            },
            Self::Eq => Range::truth(same, apart),
            Self::Ne => Range::truth(apart, same),
            Self::Lt => Range::truth(a.high < b.low, a.low >= b.high),
            Self::Le => Range::truth(a.high <= b.low, a.low > b.high),
            Self::AddFits => Range::truth(fits(over(|a, b| a + b)), false),
            Self::SubFits => Range::truth(fits(over(|a, b| a - b)), false),
            Self::MulFits => Range::truth(fits(over(|a, b| a * b)), false),
        }
    }
}

impl Op {
    pub fn range(&self, ranges: &[Range]) -> Range {
        let of = |operand: &Operand| Range::of(*operand, ranges);
        match self {
            Self::Binary(op, a, b) => op.range(of(a), of(b)),
            Self::Select(_, a, b) => of(a).join(of(b)),
            Self::Choose(position, items) => {
                let reached = &items[of(position).places(1, items.len())];
                reached
                    .iter()
                    .map(of)
                    .reduce(Range::join)
                    .unwrap_or(Range::ANY)
            }
            Self::Lookup {
                index,
                first,
                values,
            } => Range::around(&values[of(index).places(*first, values.len())]),
            Self::Array(ArrayOp::Of(items)) => items
                .iter()
                .map(of)
                .reduce(Range::join)
                .unwrap_or(Range::ANY),
            Self::Array(ArrayOp::Load { array, .. }) => of(array),
            Self::Array(ArrayOp::Store { array, value, .. }) => of(array).join(of(value)),
        }
    }
}

impl Faces {
    pub fn range(&self, ranges: &[Range]) -> Range {
        match self {
            Self::Sides(sides) => Range {
                low: 1,
                high: Range::of(*sides, ranges).high.max(1),
            },
            Self::Listed(faces) => Range::around(faces),
        }
    }
}

impl Roll {
    /// Bounds on every output.
    pub fn range(&self, ranges: &[Range]) -> Range {
        let kept = self.kept(ranges);
        Range::cut(match self.reading {
            Reading::Total => self.total(ranges),
            Reading::Count { miss, .. } => (if miss.is_some() { -kept.1 } else { 0 }, kept.1),
            Reading::Dice if kept.0 >= self.outputs.len() as i64 => self.die(ranges),
            Reading::Dice => (self.die(ranges).0.min(0), self.die(ranges).1.max(0)),
        })
    }

    pub fn can_overflow(&self, ranges: &[Range]) -> bool {
        !fits(self.die(ranges)) || (self.reading == Reading::Total && !fits(self.total(ranges)))
    }

    /// The work limit bounds what a die can compound to.
    fn die(&self, ranges: &[Range]) -> Wide {
        let compounds = self.explode.is_some_and(|explode| explode.compounds);
        let throws = if compounds { WORK_LIMIT.into() } else { 1 };
        corners(
            self.faces.range(ranges).wide(),
            (1, throws),
            |face, throws| face * throws,
        )
    }

    fn kept(&self, ranges: &[Range]) -> Wide {
        let count = Range::of(self.count, ranges).meet(Range {
            low: 0,
            high: WORK_LIMIT as i32,
        });
        let adds_dice = self.explode.is_some_and(|explode| !explode.compounds);
        let most = if adds_dice {
            WORK_LIMIT as usize
        } else {
            count.high as usize
        };
        let kept = |dice: usize| Keep::places(&self.keeps, dice).len() as i64;
        (kept(count.low as usize), kept(most))
    }

    fn total(&self, ranges: &[Range]) -> Wide {
        let (least, most) = self.kept(ranges);
        let throws = if self.explode.is_some_and(|explode| explode.compounds) {
            WORK_LIMIT.into()
        } else {
            most
        };
        corners(
            self.faces.range(ranges).wide(),
            (least, throws),
            |face, throws| face * throws,
        )
    }
}
