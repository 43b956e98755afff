//! Figures as people type them (`10M`, `95%`), for both the scenario's keys and the flags.
//!
//! An error is a whole message, fit for clap's `value_parser`.

use super::specs::{EngineChoice, Seed};

pub(crate) const MOST_TRIALS: u64 = 1_000_000_000_000_000;

const TRIALS_ARE_WHOLE: &str =
    "trials must be a whole number of 1 or more, such as 1000000, 250k or 10M";

pub(crate) const ENGINES: [(&str, EngineChoice); 4] = [
    ("simulate", EngineChoice::Simulate),
    ("every-die", EngineChoice::EveryDie),
    ("exact", EngineChoice::Exact),
    ("auto", EngineChoice::Auto),
];

/// `10M`, `250k`, `1e7`, `1_000_000` or `1,000,000`.
pub(crate) fn trials(text: &str) -> Result<u64, String> {
    let refusal = || TRIALS_ARE_WHOLE.to_owned();
    let lower = text.trim().to_lowercase();
    let (digits, power) = [("k", 3), ("m", 6), ("b", 9), ("g", 9)]
        .into_iter()
        .find_map(|(suffix, power)| Some((lower.strip_suffix(suffix)?.trim_end(), power)))
        .unwrap_or((&lower, 0));
    // `1.000` is a thousand in much of Europe, and must not run a single trial.
    if power == 0
        && !digits.contains('e')
        && digits
            .split_once('.')
            .is_some_and(|(_, end)| end.len() == 3)
    {
        return Err(refusal());
    }
    let digits = without_grouping(digits).ok_or_else(refusal)?;
    let scaled = if power == 0 {
        digits
    } else {
        format!("{digits}e{power}")
    };
    match finite(&scaled) {
        Some(count) if count.fract() == 0.0 => checked_trials(count as u64),
        _ => Err(refusal()),
    }
}

pub(crate) fn checked_trials(count: u64) -> Result<u64, String> {
    match count {
        0 => Err(TRIALS_ARE_WHOLE.to_owned()),
        1..=MOST_TRIALS => Ok(count),
        _ => Err("the limit is 1e15 trials".to_owned()),
    }
}

/// `0.1%` or `0.001`, as a fraction.
pub(crate) fn precision(text: &str) -> Result<f64, String> {
    checked_precision(figure(text).map_or(f64::NAN, |(value, _)| value))
}

pub(crate) fn checked_precision(fraction: f64) -> Result<f64, String> {
    (fraction > 0.0 && fraction < 1.0)
        .then_some(fraction)
        .ok_or_else(|| {
            "precision must be above 0% and below 100%, such as 0.1% or 0.001".to_owned()
        })
}

/// `95%` or `0.95`, as a fraction.
pub(crate) fn confidence(text: &str) -> Result<f64, String> {
    checked_confidence(figure(text).map_or(f64::NAN, |(value, _)| value))
}

pub(crate) fn checked_confidence(fraction: f64) -> Result<f64, String> {
    (0.5..1.0)
        .contains(&fraction)
        .then_some(fraction)
        .ok_or_else(|| {
            "confidence must be at least 50% and below 100%, such as 95% or 0.95".to_owned()
        })
}

pub(crate) fn seed(text: &str) -> Result<Seed, String> {
    if text.trim().eq_ignore_ascii_case("random") {
        return Ok(Seed::Random);
    }
    let number = without_grouping(text.trim()).and_then(|digits| digits.parse().ok());
    number
        .map(Seed::Fixed)
        .ok_or_else(|| "a seed is a whole number of 0 or more, or `random`".to_owned())
}

/// A number or a percentage, and whether it was a percentage.
pub(super) fn figure(text: &str) -> Option<(f64, bool)> {
    match text.trim().strip_suffix('%').map(str::trim_end) {
        // Shifting the point in the text makes `"0.1%"` the very same number as `0.001`.
        Some(digits) => Some((
            finite(&format!("{digits}e-2")).or_else(|| Some(finite(digits)? / 100.0))?,
            true,
        )),
        None => Some((finite(text.trim())?, false)),
    }
}

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Commas must part whole thousands, since `1,5` may mean one and a half.
fn without_grouping(text: &str) -> Option<String> {
    let thousands = text.split(',').skip(1).all(|group| group.len() == 3);
    thousands.then(|| text.replace([',', '_'], ""))
}
