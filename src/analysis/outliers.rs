//! The signs that a sample rests on a few of its trials.

use super::distribution::Distribution;
use crate::engine::Tally;
use crate::rational::Rational;

impl Distribution {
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

    #[test]
    fn thirty_trials_must_differ_from_the_commonest() {
        assert!(Distribution::new(Tally::Counts(vec![(0, 1000), (5, 29)])).is_too_even());
        assert!(!Distribution::new(Tally::Counts(vec![(0, 1000), (5, 30)])).is_too_even());
    }
}
