//! The chance of each value of one measure, among the trials that met `given`.

use std::collections::BTreeMap;

use super::estimate::Estimate;
use super::rounding::without_dust;
use super::tolerance::TOLERANCE;
use crate::engine::{Rest, Tally};
use crate::program::Encoding;
use crate::rational::Rational;

/// Stands for a chance that is possible, but too small to work out.
const FAINT: f64 = f64::MIN_POSITIVE;

/// Such a chance is under this many times what the tails left, or else under the second figure.
const FAINT_BOUND: (f64, f64) = (101.0, 1e-135);

/// The greatest chance that is not a certainty.
const NEARLY_SURE: f64 = 1.0_f64.next_down();

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Distribution {
    /// In rising order of the values that its codes stand for.
    pub(super) tally: Tally,

    encoding: Encoding,
    /// The value of each code, where the values may be too large to be their own.
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<Vec<i64>>,
    /// Whether it stands for a ratio of means, which has trials but no value in any one of them.
    is_of_a_ratio: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Point {
    pub value: Rational,
    pub probability: f64,
    pub at_least: f64,
    pub at_most: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Quantiles {
    /// `None` where the tail on that side was cut.
    pub min: Option<Rational>,
    pub p05: Rational,
    pub median: Rational,
    pub p95: Rational,
    pub max: Option<Rational>,
}

impl Distribution {
    /// For whole numbers, truths and labels.
    pub fn new(tally: Tally) -> Self {
        Self::decoded(tally, Encoding::WHOLE)
    }

    /// Whole numbers of any size, lowest first, each with its exact chance.
    pub fn exact(chances: &[(i64, f64)]) -> Self {
        let tally = Tally::Chances {
            chances: (0..).zip(chances.iter().map(|it| it.1)).collect(),
            left: 0.0,
            cut_below: false,
            cut_above: false,
            rest: Rest::default(),
        };
        Self {
            values: Some(chances.iter().map(|it| it.0).collect()),
            ..Self::new(tally)
        }
    }

    pub fn decoded(mut tally: Tally, encoding: Encoding) -> Self {
        match (&mut tally, encoding) {
            (Tally::Counts(counts), Encoding::Packed(_)) => {
                counts.sort_by_cached_key(|it| encoding.value(it.0))
            }
            (Tally::Chances { chances, .. }, Encoding::Packed(_)) => {
                chances.sort_by_cached_key(|it| encoding.value(it.0))
            }
            (Tally::Chances { rest, .. }, Encoding::Over(denominator)) => {
                let denominator = f64::from(denominator);
                rest.sum /= denominator;
                rest.squares /= denominator * denominator;
            }
            _ => {}
        }
        Self {
            tally,
            encoding,
            values: None,
            is_of_a_ratio: false,
        }
    }

    /// The same trials, with no `points` or `quantiles`.
    pub fn of_a_ratio(&self) -> Self {
        Self {
            is_of_a_ratio: true,
            ..self.clone()
        }
    }

    /// The trials that met `given`, or for an exact answer its chance.
    pub fn weight(&self) -> f64 {
        self.weights().1 + self.rest().below + self.rest().above
    }

    pub(super) fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// Whether an end that is missing may only be unproved, where for other numbers it would mean an endless tail.
    pub fn has_unknown_ends(&self) -> bool {
        self.encoding.is_packed()
    }

    /// Gives each value another number, as when a program's labels become positions in a list of outcomes.
    pub fn renumber(&mut self, renumbered: impl Fn(i32) -> i32) {
        fn apply<W: Copy + std::ops::AddAssign>(
            weights: &mut Vec<(i32, W)>,
            renumbered: impl Fn(i32) -> i32,
        ) {
            weights
                .iter_mut()
                .for_each(|(value, _)| *value = renumbered(*value));
            weights.sort_by_key(|(value, _)| *value);
            weights.dedup_by(|later, kept| {
                let same = later.0 == kept.0;
                if same {
                    kept.1 += later.1;
                }
                same
            });
        }
        match &mut self.tally {
            Tally::Counts(counts) => apply(counts, renumbered),
            Tally::Chances { chances, .. } => apply(chances, renumbered),
        }
    }

    /// Each value with its count or its undivided chance, and their total. An `f64` holds any count exactly.
    pub(super) fn weights(&self) -> (Vec<(Rational, f64)>, f64) {
        let weights: Vec<_> = match &self.tally {
            Tally::Counts(counts) => counts
                .iter()
                .map(|&(code, count)| (self.encoding.value(code), count as f64))
                .collect(),
            Tally::Chances { chances, .. } => chances
                .iter()
                .map(|&(code, chance)| match &self.values {
                    Some(values) => (values[code as usize].into(), chance),
                    None => (self.encoding.value(code), chance),
                })
                .collect(),
        };
        let total = weights.iter().map(|(_, weight)| weight).sum();
        (weights, total)
    }

    /// What is known of the values that an exact answer does not list.
    fn rest(&self) -> Rest {
        match self.tally {
            Tally::Counts(_) => Rest::default(),
            Tally::Chances { rest, .. } => rest,
        }
    }

    /// Whether a cut tail may hold a value under the least here, and one over the greatest.
    fn open_ends(&self) -> (bool, bool) {
        match self.tally {
            Tally::Counts(_) => (false, false),
            Tally::Chances {
                cut_below,
                cut_above,
                ..
            } => (cut_below, cut_above),
        }
    }

    /// In rising order of value, with none at a chance of 0. Empty where no trial met `given`.
    /// Only a certainty has a chance of 1.
    pub fn points(&self) -> Vec<Point> {
        if self.is_of_a_ratio {
            return Vec::new();
        }
        let ((weights, listed), rest) = (self.weights(), self.rest());
        let (total, (cut_below, cut_above)) = (listed + rest.below + rest.above, self.open_ends());
        let share = |weight: f64, is_all: bool| match weight {
            _ if is_all => 1.0,
            FAINT => FAINT,
            _ => (weight / total).min(NEARLY_SURE),
        };
        let is_sure = weights.len() == 1 && !cut_below && !cut_above;
        let mut below = rest.below;
        let mut points: Vec<Point> = (weights.iter().zip(1..))
            .map(|(&(value, weight), count)| {
                below += weight;
                Point {
                    value,
                    probability: share(weight, is_sure),
                    at_least: 1.0,
                    at_most: share(below, count == weights.len() && !cut_above),
                }
            })
            .collect();
        // Summed from the top, so that a far tail keeps its digits.
        let mut above = rest.above;
        for (at, (point, (_, weight))) in points.iter_mut().zip(&weights).enumerate().rev() {
            above += weight;
            point.at_least = share(above, at == 0 && !cut_below);
        }
        points
    }

    /// `None` where no trial met `given`.
    pub fn quantiles(&self) -> Option<Quantiles> {
        let points = self.points();
        let (least, greatest) = (points.first()?.value, points.last()?.value);
        let quantile = |share: f64| {
            points
                .iter()
                .find(|point| point.at_most >= share - TOLERANCE)
                .map_or(greatest, |point| point.value)
        };
        let (cut_below, cut_above) = self.open_ends();
        Some(Quantiles {
            min: (!cut_below).then_some(least),
            p05: quantile(0.05),
            median: quantile(0.5),
            p95: quantile(0.95),
            max: (!cut_above).then_some(greatest),
        })
    }

    /// The trials that met `given`, or `None` for an exact answer.
    pub fn trials(&self) -> Option<u64> {
        match &self.tally {
            Tally::Counts(counts) => Some(counts.iter().map(|(_, count)| count).sum()),
            Tally::Chances { .. } => None,
        }
    }

    /// The chance, over all trials, in the endless tails that the exact engine did not follow.
    pub fn left(&self) -> f64 {
        match self.tally {
            Tally::Counts(_) => 0.0,
            Tally::Chances { left, .. } => left,
        }
    }

    /// At most this chance of a number growing too large was left out of an exact answer.
    pub fn overflow(&self) -> f64 {
        self.rest().overflow
    }

    /// Whether an exact answer has no figures because `given` is too rare to work out, and not impossible.
    pub fn is_too_rare(&self) -> bool {
        matches!(&self.tally, Tally::Chances { chances, .. } if chances.is_empty())
            && self.open_ends() != (false, false)
    }

    /// The interval of one of this distribution's chances, as a chart draws it.
    pub fn interval(&self, chance: f64, confidence: f64) -> (f64, f64) {
        let estimate = Estimate::chance(
            chance,
            self.trials().filter(|trials| *trials > 0),
            confidence,
        );
        (estimate.low, estimate.high)
    }

    /// The chance of each of these values. Empty where no trial met `given`.
    pub fn chances(&self, values: impl Iterator<Item = i32>, confidence: f64) -> Vec<Estimate> {
        let (weights, total) = self.weights();
        if weights.is_empty() {
            return Vec::new();
        }
        let trials = self.trials();
        let weight = |value| {
            weights
                .binary_search_by_key(&value, |entry| entry.0)
                .map_or(0.0, |at| weights[at].1)
        };
        let estimate = |value: Rational| match (trials, weight(value)) {
            (Some(_), own) => Estimate::chance(own / total, trials, confidence),
            (None, own) if own == 0.0 || weights.len() == 1 => {
                Estimate::chance(own / total, None, confidence).fixed()
            }
            (None, own) => {
                // 1 less a chance near 1 would be mere rounding.
                let others = match own > total / 2.0 {
                    true => weights
                        .iter()
                        .filter(|it| it.0 != value)
                        .map(|it| it.1)
                        .sum(),
                    false => total - own,
                };
                let [chance, against] = [own, others].map(|it| self.exact_chance(it, total));
                let bound = (FAINT_BOUND.0 * self.left()).max(FAINT_BOUND.1) / total;
                Estimate {
                    low: if against == FAINT {
                        chance.min(1.0 - bound)
                    } else {
                        chance
                    },
                    high: if chance == FAINT { bound } else { chance },
                    is_chance: true,
                    ..Estimate::exact(chance, (chance * against).sqrt())
                }
            }
        };
        values.map(Rational::from).map(estimate).collect()
    }

    /// To 14 digits or, if the tails that were cut leave it under nine, to those that are right.
    fn exact_chance(&self, weight: f64, total: f64) -> f64 {
        if weight == FAINT {
            return FAINT;
        }
        let (chance, left) = (weight / total, self.left() / total);
        let scale = if chance < 1e9 * left {
            1e15 * left
        } else {
            chance
        };
        without_dust(chance, scale).clamp(FAINT, NEARLY_SURE)
    }

    /// `None` where no trial met `given`.
    pub fn mean(&self, confidence: f64) -> Option<Estimate> {
        let ((weights, listed), rest) = (self.weights(), self.rest());
        let sum = |term: &dyn Fn(f64) -> f64| -> f64 {
            weights
                .iter()
                .map(|&(value, weight)| term(value.into()) * weight)
                .sum()
        };
        let unlisted = rest.below + rest.above;
        let total = listed + unlisted;
        let mean = match (&self.tally, weights.as_slice()) {
            (_, []) => return None,
            (_, [(only, _)]) if unlisted == 0.0 => f64::from(*only),
            (Tally::Counts(counts), _) if let Encoding::Over(denominator) = self.encoding => {
                let sum: i128 = counts
                    .iter()
                    .map(|&(value, count)| i128::from(value) * i128::from(count))
                    .sum();
                sum as f64 / (total * f64::from(denominator))
            }
            _ => (sum(&|value| value) + rest.sum) / total,
        };
        let squares = sum(&|value| (value - mean) * (value - mean));
        if let trials @ Some(_) = self.trials() {
            let spread = (squares / (total - 1.0).max(1.0)).sqrt();
            return Some(Estimate::mean(mean, spread, trials, confidence));
        }
        let more = (rest.squares - 2.0 * mean * rest.sum + mean * mean * unlisted).max(0.0);
        let spread = match rest.hides_spread {
            true => f64::NAN,
            false => ((squares + more) / total).sqrt(),
        };
        // Values either side of zero cancel, and leave dust of their own size.
        let size = (sum(&f64::abs) + rest.sum.abs()) / total;
        Some(Estimate {
            is_fixed: weights.len() == 1 && self.open_ends() == (false, false),
            ..Estimate::exact(without_dust(mean, size), spread)
        })
    }

    /// Whether both are exact, and give every value the same chance.
    pub fn is_exactly(&self, other: &Self) -> bool {
        if self.trials().is_some() || other.trials().is_some() || self.is_of_a_ratio {
            return false;
        }
        let mut gaps: BTreeMap<Rational, f64> = self
            .points()
            .iter()
            .map(|point| (point.value, point.probability))
            .collect();
        other
            .points()
            .iter()
            .for_each(|point| *gaps.entry(point.value).or_default() -= point.probability);
        gaps.values().all(|gap| gap.abs() <= TOLERANCE)
    }

    /// How many trials differ from the commonest value. `None` for an exact answer, or with no trials.
    fn differing(&self) -> Option<u64> {
        let Tally::Counts(counts) = &self.tally else {
            return None;
        };
        Some(self.trials()? - counts.iter().map(|(_, count)| *count).max()?)
    }

    /// Whether so few trials differ from the commonest value that the mean's interval may be too narrow.
    pub fn is_too_even(&self) -> bool {
        const FEWEST_DIFFERENT: u64 = 30;
        self.differing()
            .is_some_and(|trials| trials < FEWEST_DIFFERENT)
    }

    /// Whether over half of the variance comes from ten trials, or in a small sample from one in a hundred of
    /// those that differ. Of an exploding die's variance, half comes from about one trial in twenty.
    pub(super) fn is_carried_by_few(&self) -> bool {
        let Some(differing) = self.differing().filter(|_| !self.is_too_even()) else {
            return false;
        };
        let (weights, total) = self.weights();
        let mean = weights.iter().map(|it| f64::from(it.0) * it.1).sum::<f64>() / total;
        let square = |value: Rational| (f64::from(value) - mean) * (f64::from(value) - mean);
        let (mut few, mut carried) = ((differing / 100).clamp(1, 10) as f64, 0.0);
        let mut others = &weights[..];
        while let (Some(low), Some(high), true) = (others.first(), others.last(), few > 0.0) {
            let (furthest, nearer) = match square(low.0) > square(high.0) {
                true => (low, &others[1..]),
                false => (high, &others[..others.len() - 1]),
            };
            carried += square(furthest.0) * furthest.1.min(few);
            (few, others) = (few - furthest.1, nearer);
        }
        2.0 * carried > weights.iter().map(|it| square(it.0) * it.1).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exact(chances: Vec<(i32, f64)>, cut_above: bool) -> Distribution {
        Distribution::new(Tally::Chances {
            chances,
            left: 0.0,
            cut_below: false,
            cut_above,
            rest: Rest::default(),
        })
    }

    #[test]
    fn a_quantile_is_the_least_value_that_reaches_it_despite_rounding() {
        let d20 = exact((1..=20).map(|face| (face, 0.05)).collect(), false);
        let expected = Quantiles {
            min: Some(1.into()),
            p05: 1.into(),
            median: 10.into(),
            p95: 19.into(),
            max: Some(20.into()),
        };
        assert_eq!(d20.quantiles(), Some(expected));
    }

    #[test]
    fn a_cut_tail_has_no_end() {
        let found = exact(vec![(1, 0.5), (2, 0.5)], true).quantiles().unwrap();
        assert_eq!((found.min, found.max), (Some(1.into()), None));
    }

    #[test]
    fn chances_are_among_the_trials_that_met_given() {
        let points = exact(vec![(1, 0.125), (2, 0.375)], false).points();
        assert_eq!(
            points[1],
            Point {
                value: 2.into(),
                probability: 0.75,
                at_least: 0.75,
                at_most: 1.0
            }
        );
    }

    #[test]
    fn a_sample_has_the_sample_spread() {
        let sample = Distribution::new(Tally::Counts(vec![(2, 1), (4, 3), (5, 2), (7, 1), (9, 1)]));
        let mean = sample.mean(0.95).unwrap();
        assert_eq!(
            (mean.value, mean.std_dev, mean.trials),
            (5.0, (32.0_f64 / 7.0).sqrt(), Some(8))
        );
    }

    #[test]
    fn thirty_trials_must_differ_from_the_commonest() {
        assert!(Distribution::new(Tally::Counts(vec![(0, 1000), (5, 29)])).is_too_even());
        assert!(!Distribution::new(Tally::Counts(vec![(0, 1000), (5, 30)])).is_too_even());
    }
}
