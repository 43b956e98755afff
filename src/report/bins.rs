//! Stretches of values, for showing distributions that have too many values to show one by one.

use num_integer::{gcd, lcm};

use crate::analysis::Point;
use crate::rational::Rational;

/// A tail that is thinner than this in every distribution is not worth its room.
pub(super) const THIN_TAIL: f64 = 0.0005;

/// The values from `low` to `high`, where `None` is no end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bin {
    pub low: Option<Rational>,
    pub high: Option<Rational>,
    /// Whether it stops just short of `high`, as a stretch of fractions does.
    pub is_open: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Bins {
    /// In order, and evenly spaced.
    pub even: Vec<Bin>,
    /// Whether any value lies under them, and over them.
    pub cut: (bool, bool),
    /// The width of each, if they pool values.
    pub step: Option<Rational>,
    /// The least value that could lie over them.
    next: Rational,
    is_whole: bool,
}

/// About `most` bins at most, which hold all but the thin tails of every distribution.
pub(super) fn covering(distributions: &[&[Point]], most: usize) -> Bins {
    let points = || distributions.iter().flat_map(|points| points.iter());
    let ends = |thin: f64| {
        let kept = || {
            points()
                .filter(move |p| p.at_least >= thin && p.at_most >= thin)
                .map(|p| p.value)
        };
        (
            kept().min().unwrap_or_default(),
            kept().max().unwrap_or_default(),
        )
    };
    let in_decimals = || in_decimal_steps(ends(THIN_TAIL), ends(0.0), most);
    // Over one denominator, the values are whole.
    let Some(scale) = points().try_fold(1, |scale, p| {
        Some(lcm(scale, p.value.denominator())).filter(|it| *it <= 1_000_000)
    }) else {
        return in_decimals();
    };
    let whole = |value: Rational| value.numerator() * (scale / value.denominator());
    let ends = |thin: f64| {
        let (first, last) = ends(thin);
        (whole(first), whole(last))
    };
    let (least, greatest) = ends(0.0);
    // Values such as those of `d6 * 10` are spaced apart, and get no empty bins between them.
    let spacing = points()
        .fold(0, |spacing, point| gcd(spacing, whole(point.value) - least))
        .max(1);
    let (first, last) = if (greatest - least) / spacing < most.min(25) as i64 {
        (least, greatest)
    } else {
        ends(THIN_TAIL)
    };
    if scale > 1 && (last - first) / spacing >= most as i64 {
        return in_decimals();
    }
    let step = (0..19)
        .flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)))
        .map_while(|round| round.checked_mul(spacing))
        .find(|step| (last - first) / step < most as i64)
        .unwrap_or(spacing);
    let first = if step > spacing && first != 1 {
        first - first.rem_euclid(step)
    } else {
        first
    };
    let width = if step > spacing { step } else { 1 };
    let lows = (first..=last).step_by(step as usize);
    let end = lows.clone().last().map_or(last, |low| low + width - 1);
    let bin = |low: i64| Bin {
        low: Some(Rational::new(low, scale)),
        high: Some(Rational::new(low + width - 1, scale)),
        is_open: false,
    };
    Bins {
        even: lows.map(bin).collect(),
        cut: (least < first, greatest > end),
        step: (width > 1).then(|| width.into()),
        next: Rational::new(end + if scale == 1 { 1 } else { spacing }, scale),
        is_whole: scale == 1,
    }
}

/// For fractions with no even spacing to follow: stretches such as 0.5 to under 0.6, from `first` to `last`.
fn in_decimal_steps(
    (first, last): (Rational, Rational),
    (least, greatest): (Rational, Rational),
    most: usize,
) -> Bins {
    const PARTS: i64 = 1_000_000;
    let place = |value: Rational, step: i64| {
        (value.numerator() * PARTS)
            .div_euclid(value.denominator())
            .div_euclid(step)
    };
    let mut steps = (0..17).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)));
    let step = steps
        .find(|step| place(last, *step) - place(first, *step) < most.max(2) as i64)
        .unwrap_or(PARTS);
    let places = place(first, step)..=place(last, step);
    let bin = |at: i64| Bin {
        low: Some(Rational::new(at * step, PARTS)),
        high: Some(Rational::new((at + 1) * step, PARTS)),
        is_open: true,
    };
    Bins {
        cut: (
            place(least, step) < *places.start(),
            place(greatest, step) > *places.end(),
        ),
        next: Rational::new((places.end() + 1) * step, PARTS),
        is_whole: false,
        even: places.map(bin).collect(),
        step: Some(Rational::new(step, PARTS)),
    }
}

/// The rows of a table: each value, or past `most` of them, stretches of values with the thin tails pooled.
pub(super) fn listing(distributions: &[&[Point]], most: usize) -> Vec<Bin> {
    let mut values: Vec<Rational> = distributions
        .iter()
        .copied()
        .flatten()
        .map(|point| point.value)
        .collect();
    values.sort_unstable();
    values.dedup();
    if values.len() <= most {
        return values.into_iter().map(Bin::only).collect();
    }
    let mut bins = covering(distributions, most).with_tails();
    bins.retain(|bin| {
        distributions
            .iter()
            .any(|points| bin.pool(points).probability > 0.0)
    });
    bins
}

impl Bins {
    /// With a bin for each tail that was cut, so that every value is in one.
    pub fn with_tails(&self) -> Vec<Bin> {
        let under = self.even.first().filter(|_| self.cut.0).map(|bin| {
            match bin.low.and_then(Rational::whole) {
                Some(low) if self.is_whole => Bin {
                    low: None,
                    high: Some((low - 1).into()),
                    is_open: false,
                },
                _ => Bin {
                    low: None,
                    high: bin.low,
                    is_open: true,
                },
            }
        });
        let over = self.even.last().filter(|_| self.cut.1).map(|_| Bin {
            low: Some(self.next),
            high: None,
            is_open: false,
        });
        under
            .into_iter()
            .chain(self.even.iter().copied())
            .chain(over)
            .collect()
    }
}

impl Bin {
    pub fn only(value: Rational) -> Self {
        Self {
            low: Some(value),
            high: Some(value),
            is_open: false,
        }
    }

    pub fn name(self) -> String {
        match (self.low, self.high) {
            (Some(low), Some(high)) if self.is_open => format!("{low} to under {high}"),
            (None, Some(high)) if self.is_open => format!("under {high}"),
            (Some(low), Some(high)) if low == high => low.to_string(),
            (Some(low), Some(high)) => format!("{low} to {high}"),
            (Some(low), None) => format!("{low} or more"),
            (None, high) => format!("{} or less", high.unwrap_or_default()),
        }
    }

    /// The chance of a value in this bin, of one in it or above, and of one in it or below.
    pub fn pool(self, points: &[Point]) -> Point {
        let start = points.partition_point(|point| self.low.is_some_and(|low| point.value < low));
        let end = points.partition_point(|point| {
            self.high
                .is_none_or(|high| point.value < high || (point.value == high && !self.is_open))
        });
        Point {
            value: self.low.or(self.high).unwrap_or_default(),
            probability: points[start..end]
                .iter()
                .fold(0.0, |sum, point| sum + point.probability)
                .min(1.0),
            at_least: points.get(start).map_or(0.0, |point| point.at_least),
            at_most: end.checked_sub(1).map_or(0.0, |last| points[last].at_most),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn uniform(values: impl Iterator<Item = i32>) -> Vec<Point> {
        let values: Vec<i32> = values.collect();
        let count = values.len() as f64;
        let point = |(value, under): (i32, u32)| Point {
            value: value.into(),
            probability: 1.0 / count,
            at_least: 1.0 - f64::from(under) / count,
            at_most: f64::from(under + 1) / count,
        };
        values.into_iter().zip(0..).map(point).collect()
    }

    #[test]
    fn spaced_values_get_a_bin_each() {
        let bins = covering(&[&uniform([-10, 0, 10, 20].into_iter())], 50);
        assert_eq!(
            bins.even.iter().map(|bin| bin.name()).collect::<Vec<_>>(),
            ["-10", "0", "10", "20"]
        );
    }

    #[test]
    fn bins_with_their_tails_lose_no_chance() {
        for points in [
            uniform(1..=1000),
            uniform(-7000..=9000),
            uniform([i32::MIN, 0, 1, i32::MAX].into_iter()),
        ] {
            let bins = covering(&[&points], 50).with_tails();
            let total: f64 = bins.iter().map(|bin| bin.pool(&points).probability).sum();
            assert!(
                bins.len() <= 53 && (total - 1.0).abs() < 1e-9,
                "{} bins hold {total}",
                bins.len()
            );
        }
    }
}
