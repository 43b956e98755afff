//! The chance of each value of one measure, among the trials that met `given`.

use std::collections::BTreeMap;

use super::tolerance::TOLERANCE;
use crate::engine::{Rest, Tally};
use crate::program::Encoding;
use crate::rational::Rational;

/// Stands for a chance that is possible, but too small to work out.
pub(super) const FAINT: f64 = f64::MIN_POSITIVE;

/// The greatest chance that is not a certainty.
pub(super) const NEARLY_SURE: f64 = 1.0_f64.next_down();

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
    pub(super) fn rest(&self) -> Rest {
        match self.tally {
            Tally::Counts(_) => Rest::default(),
            Tally::Chances { rest, .. } => rest,
        }
    }

    /// Whether a cut tail may hold a value under the least here, and one over the greatest.
    pub(super) fn open_ends(&self) -> (bool, bool) {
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
}
