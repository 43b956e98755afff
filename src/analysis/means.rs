//! A distribution's mean and its chances, each as an estimate with an interval.

use super::distribution::{Distribution, FAINT, NEARLY_SURE};
use super::estimate::Estimate;
use super::rounding::without_dust;
use crate::engine::Tally;
use crate::program::Encoding;
use crate::rational::Rational;

/// A `FAINT` chance is under this many times what the tails left, or else under the second figure.
const FAINT_BOUND: (f64, f64) = (101.0, 1e-135);

impl Distribution {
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
            (Tally::Counts(counts), _) if let Encoding::Over(denominator) = self.encoding() => {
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
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_has_the_sample_spread() {
        let sample = Distribution::new(Tally::Counts(vec![(2, 1), (4, 3), (5, 2), (7, 1), (9, 1)]));
        let mean = sample.mean(0.95).unwrap();
        assert_eq!(
            (mean.value, mean.std_dev, mean.trials),
            (5.0, (32.0_f64 / 7.0).sqrt(), Some(8))
        );
    }
}
