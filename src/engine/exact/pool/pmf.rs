//! The distribution of one number, and sums of such numbers.

use crate::engine::Stop;
use crate::engine::exact::meter::{FLOOR, Meter};

/// Values rise, and every chance is above 0. They are wide enough to hold a list of dice as digits.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pmf {
    pub values: Vec<i128>,
    pub chances: Vec<f64>,
}

/// A distribution, moved along and scaled.
#[derive(Clone, Copy)]
pub(crate) struct Term<'a> {
    pub pmf: &'a Pmf,
    pub shift: i128,
    pub scale: f64,
}

/// The ends from which negligible chances may be cut.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ends {
    pub low: bool,
    pub high: bool,
}

/// What was cut from a distribution.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cut {
    pub chance: f64,
    /// No value that only the cut part holds is under this. `None` where it holds no such value.
    pub least: Option<i128>,
}

impl Cut {
    pub const NOTHING: Self = Self {
        chance: 0.0,
        least: None,
    };

    /// A cut that may hold any value.
    pub fn open(chance: f64) -> Self {
        Self {
            chance,
            least: (chance > 0.0).then_some(i128::MIN),
        }
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            chance: self.chance + other.chance,
            least: self.least.into_iter().chain(other.least).min(),
        }
    }

    /// For the sum of `count` dice, any of which can have this cut and none of which is under `least_die`.
    pub fn in_sum(self, count: u32, least_die: i128) -> Self {
        let raised = |least: i128| match least {
            i128::MIN => least,
            _ => least + i128::from(count - 1) * least_die.min(least),
        };
        Self {
            chance: self.chance * f64::from(count),
            least: self.least.map(raised),
        }
    }
}

/// Past this many values, even a bounded sum loses its negligible ends.
const MOST_UNCUT: usize = 12_000;

impl Pmf {
    pub fn sure(value: i128) -> Self {
        Self {
            values: vec![value],
            chances: vec![1.0],
        }
    }

    pub fn from_pairs(mut pairs: Vec<(i128, f64)>) -> Self {
        pairs.sort_by_key(|(value, _)| *value);
        Self::from_runs(&pairs)
    }

    /// From pairs in rising order of value, with repeats.
    fn from_runs(pairs: &[(i128, f64)]) -> Self {
        let runs = pairs.chunk_by(|a, b| a.0 == b.0);
        let sums = runs.map(|run| (run[0].0, run.iter().map(|(_, chance)| chance).sum::<f64>()));
        Self::from_sorted(sums)
    }

    fn from_sorted(pairs: impl Iterator<Item = (i128, f64)>) -> Self {
        let (values, chances) = pairs
            .filter(|(_, it)| *it > 0.0)
            .map(|(value, it)| (value, it.max(FLOOR)))
            .unzip();
        Self { values, chances }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn mass(&self) -> f64 {
        self.chances.iter().sum()
    }

    pub fn pairs(&self) -> impl DoubleEndedIterator<Item = (i128, f64)> {
        self.values
            .iter()
            .copied()
            .zip(self.chances.iter().copied())
    }

    pub fn map(&self, change: impl Fn(i128) -> i128) -> Self {
        Self::from_pairs(
            self.pairs()
                .map(|(value, chance)| (change(value), chance))
                .collect(),
        )
    }

    pub fn filter(&self, keep: impl Fn(i128) -> bool) -> Self {
        Self::from_sorted(self.pairs().filter(|(value, _)| keep(*value)))
    }

    fn ends(&self) -> Option<(i128, i128)> {
        self.values
            .first()
            .copied()
            .zip(self.values.last().copied())
    }

    /// Adds up the chances that the terms give each value.
    pub fn mix(terms: &[Term], meter: &mut Meter) -> Result<Self, Stop> {
        let size: usize = terms.iter().map(|term| term.pmf.len()).sum();
        let ends = terms.iter().filter_map(|it| {
            it.pmf
                .ends()
                .map(|(low, high)| (low + it.shift, high + it.shift))
        });
        let Some((low, high)) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else {
            return Ok(Self::default());
        };
        if high - low > 4 * size as i128 + 64 {
            meter.spend(200 + size.saturating_mul(50))?;
            meter.fit(size, 10)?;
            let mut pairs = Vec::with_capacity(size);
            for Term { pmf, shift, scale } in terms {
                meter.check_cancel()?;
                pairs.extend(pmf.pairs().map(|(value, it)| (value + shift, it * scale)));
            }
            meter.sort_by(&mut pairs, |a, b| a.0.cmp(&b.0))?;
            return Ok(Self::from_runs(&pairs));
        }
        let width = (high - low) as usize + 1;
        meter.fit(width, 2)?;
        meter.spend(200 + 15 * terms.len() + 8 * width + size / 2)?;
        let mut sums = vec![0.0; width];
        for Term { pmf, shift, scale } in terms {
            let Some((first, last)) = pmf.ends() else {
                continue;
            };
            meter.check_cancel()?;
            let sums = &mut sums[(first + shift - low) as usize..];
            if (last - first) as usize + 1 == pmf.len() {
                sums.iter_mut()
                    .zip(&pmf.chances)
                    .for_each(|(sum, chance)| *sum += chance * scale);
            } else {
                meter.spend(pmf.len())?;
                pmf.pairs()
                    .for_each(|(value, chance)| sums[(value - first) as usize] += chance * scale);
            }
        }
        Ok(Self::from_sorted((low..).zip(sums)))
    }

    /// The sum of two independent numbers.
    pub fn plus(&self, other: &Self, meter: &mut Meter) -> Result<Self, Stop> {
        let (short, pmf) = if self.len() < other.len() {
            (self, other)
        } else {
            (other, self)
        };
        let terms: Vec<Term> = short
            .pairs()
            .map(|(shift, scale)| Term { pmf, shift, scale })
            .collect();
        Self::mix(&terms, meter)
    }

    /// The sum of `count` independent copies, by doubling, and what was cut from its `endless` ends.
    pub fn times(self, count: u32, endless: Ends, meter: &mut Meter) -> Result<(Self, Cut), Stop> {
        if count <= 1 {
            return Ok((if count == 0 { Self::sure(0) } else { self }, Cut::NOTHING));
        }
        let (mut sum, mut cut) = (self.clone(), Cut::NOTHING);
        for bit in (0..count.ilog2()).rev() {
            sum = sum.plus(&sum, meter)?;
            if count >> bit & 1 == 1 {
                sum = sum.plus(&self, meter)?;
            }
            let ends = if sum.len() > MOST_UNCUT && bit > 0 {
                Ends {
                    low: true,
                    high: true,
                }
            } else {
                endless
            };
            let mut trimmed = sum.trim(ends, meter.tail / 64.0 / f64::from(1 << bit));
            if let Some(least) = trimmed.least.as_mut().filter(|least| **least > i128::MIN) {
                *least += i128::from(count - (count >> bit)) * self.values[0];
            }
            cut.chance *= 2.0;
            cut = cut.and(trimmed);
        }
        Ok((sum, cut))
    }

    /// Cuts less than `most` from each end.
    fn trim(&mut self, ends: Ends, most: f64) -> Cut {
        let negligible = |chances: &mut dyn Iterator<Item = &f64>| {
            let totals = chances.scan(0.0, |total, chance| {
                *total += chance;
                Some(*total)
            });
            (1..)
                .zip(totals.take_while(|total| *total < most))
                .last()
                .unwrap_or((0, 0.0))
        };
        let low: (usize, f64) = if ends.low {
            negligible(&mut self.chances.iter())
        } else {
            (0, 0.0)
        };
        let high = if ends.high {
            negligible(&mut self.chances.iter().rev())
        } else {
            (0, 0.0)
        };
        let kept = low.0..self.len() - high.0;
        let cut = Cut::open(low.1).and(Cut {
            chance: high.1,
            least: self.values.get(kept.end).copied(),
        });
        *self = Self {
            values: self.values[kept.clone()].to_vec(),
            chances: self.chances[kept].to_vec(),
        };
        cut
    }
}

/// The chance of each number of hits from `dice` dice, where `hit` and `miss` are in proportion to their chances.
pub(super) fn binomial(dice: usize, hit: f64, miss: f64) -> Vec<f64> {
    let mut chances = vec![0.0; dice + 1];
    if hit == 0.0 || miss == 0.0 {
        chances[if hit == 0.0 { 0 } else { dice }] = 1.0;
        return chances;
    }
    // Working out from the likeliest number needs no factorials, and nothing overflows.
    let likeliest = (((dice + 1) as f64 * (hit / (hit + miss))) as usize).min(dice);
    chances[likeliest] = 1.0;
    for hits in likeliest..dice {
        chances[hits + 1] =
            (chances[hits] * ((dice - hits) as f64 / (hits + 1) as f64) * (hit / miss)).max(FLOOR);
    }
    for hits in (0..likeliest).rev() {
        chances[hits] =
            (chances[hits + 1] * ((hits + 1) as f64 / (dice - hits) as f64) * (miss / hit))
                .max(FLOOR);
    }
    let total: f64 = chances.iter().sum();
    chances
        .iter()
        .map(|chance| (chance / total).max(FLOOR))
        .collect()
}
