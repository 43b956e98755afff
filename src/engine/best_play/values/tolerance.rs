//! When two values count as the same.

/// Values closer than this share of their size tie. It is well over rounding, and a thousand such steps are still
/// well under the accuracy that is promised.
const TIE: f64 = 2e-13;

/// An option has to gain this share for policy iteration to take it.
const GAIN: f64 = 2e-14;

/// A gain under this share could come from rounding in a long sum.
const NOISE: f64 = 1e-11;

/// Tiny chances are compared by their own size. Where values can cancel, sizes are at least `floor`.
#[derive(Clone, Copy)]
pub(in crate::engine::best_play) struct Tolerance {
    pub floor: f64,
}

impl Tolerance {
    #[inline]
    pub fn ties(self, a: f64, b: f64) -> bool {
        (a - b).abs() <= TIE * a.abs().max(self.floor)
    }

    #[inline]
    pub fn is_gain(self, gain: f64, value: f64) -> bool {
        gain > GAIN * value.abs().max(self.floor)
    }

    #[inline]
    pub fn is_past_doubt(self, gain: f64, value: f64) -> bool {
        gain > NOISE * value.abs().max(self.floor)
    }
}
