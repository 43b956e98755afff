//! Numbers as people read them: only to the digits that their interval supports.

use crate::phrases::grouped;

/// What a number counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unit {
    /// A fraction, shown as a percentage.
    Chance,
    Number,
}

/// An estimate with its interval, which has no width for an exact answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Amount {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    pub unit: Unit,
}

/// Exact answers have more digits than anyone wants.
const MOST_DECIMALS: usize = 2;
/// What rounding errors in the exact engine may leave of nothing.
const DUST: f64 = 1e-11;
/// Exact chances are promised to this, so one that is nearer to 0 or 1 is given as a bound.
pub(super) const ACCURACY: f64 = 1e-9;

impl Amount {
    pub fn exact(value: f64, unit: Unit) -> Self {
        Self {
            value,
            low: value,
            high: value,
            unit,
        }
    }

    pub fn is_exact(&self) -> bool {
        self.low == self.high
    }

    /// The value, the half-width of its interval, and the sign to put after them.
    fn scaled(&self) -> (f64, f64, &'static str) {
        let half = (self.high - self.low) / 2.0;
        match self.unit {
            Unit::Chance => (self.value * 100.0, half * 100.0, "%"),
            Unit::Number => (self.value, half, ""),
        }
    }

    /// The decimals that the interval supports: the last is no finer than a fifth of the half-width.
    pub fn decimals(&self) -> usize {
        supported(self.scaled().1).min(MOST_DECIMALS)
    }

    pub fn text(&self) -> String {
        self.text_to(MOST_DECIMALS)
    }

    /// With at most `decimals`, but for what is so near to nothing or to certainty that they would hide it.
    pub fn text_to(&self, decimals: usize) -> String {
        let (value, half, sign) = self.scaled();
        let decimals = decimals.min(self.decimals());
        if self.unit == Unit::Chance {
            if let Some(bound) = self.at_an_end(["under ", "over "]) {
                return bound;
            }
            if value > 50.0 {
                let decimals = decimals.max(first_digit(100.0 - value));
                return format!("{}%", fixed(value, decimals));
            }
        } else if self.is_whole() {
            return fixed(value, 0);
        } else if half >= value.abs() {
            return fixed(value, decimals);
        }
        let first = first_digit(value.abs());
        // A small figure gets a second digit where it is known.
        let small = if first >= MOST_DECIMALS {
            (first + 1).min(supported(half)).max(first)
        } else {
            first
        };
        format!("{}{sign}", fixed(value, decimals.max(small)))
    }

    /// A chance that is 0 or 1 only if that is proved, or else too near to tell and so a bound after one of `words`.
    fn at_an_end(&self, [under, over]: [&str; 2]) -> Option<String> {
        let percent = |distance: f64| distance.max(ACCURACY) * 100.0;
        match self.value {
            _ if self.high <= 0.0 => Some("0%".to_owned()),
            _ if self.low >= 1.0 => Some("100%".to_owned()),
            value if value < ACCURACY => Some(format!("{under}{}%", bound(percent(self.high)))),
            value if 1.0 - value < ACCURACY => {
                Some(format!("{over}{}%", short_of_all(percent(1.0 - self.low))))
            }
            _ => None,
        }
    }

    /// Whether its text is "under" or "over" something, or a proved 0% or 100%.
    pub fn is_bound(&self) -> bool {
        self.unit == Unit::Chance && self.value.min(1.0 - self.value) < ACCURACY
    }

    /// The chance of the opposite, which rounding never makes certain.
    pub fn opposite(&self) -> Self {
        let rest = |chance: f64| match chance {
            0.0 => 1.0,
            _ => (1.0 - chance).min(1.0_f64.next_down()),
        };
        Self {
            value: rest(self.value),
            low: rest(self.high),
            high: rest(self.low),
            ..*self
        }
    }

    /// For a column of a table, where a whole number has as many decimals as its neighbours.
    pub fn aligned(&self, decimals: usize) -> String {
        if self.is_whole() {
            fixed(self.value, decimals)
        } else {
            self.text_to(decimals)
        }
    }

    fn is_whole(&self) -> bool {
        self.unit == Unit::Number
            && (self.value.abs() < DUST
                || (self.is_exact() && (self.value - self.value.round()).abs() < DUST))
    }

    /// For a cell of a chart: `<0.1%` in place of a long row of zeros.
    pub fn brief(&self, decimals: usize) -> String {
        let (value, half, sign) = self.scaled();
        let decimals = decimals.min(supported(half));
        let step = 1.0 / power_of_ten(decimals);
        let settled = self.high <= 0.0 || self.low >= 1.0;
        if self.unit == Unit::Number {
            return fixed(value, decimals);
        }
        if settled {
            return self.text();
        }
        let rare = if self.value <= 0.0 {
            self.high * 100.0
        } else {
            value
        };
        let common = if self.value >= 1.0 {
            self.low * 100.0
        } else {
            value
        };
        if rare < step {
            format!("<{}%", fixed(step, decimals))
        } else if common > 100.0 - step {
            format!(">{}%", fixed(100.0 - step, decimals))
        } else {
            self.at_an_end(["<", ">"])
                .unwrap_or_else(|| format!("{}{sign}", fixed(value, decimals)))
        }
    }

    /// The size of a difference, with no sign: "12.3 points", or "0.45" for a number.
    pub fn size(&self) -> String {
        let (value, half, _) = self.scaled();
        let wanted = if self.unit == Unit::Chance {
            1
        } else {
            MOST_DECIMALS
        };
        let decimals = wanted.min(supported(half)).max(first_digit(value.abs()));
        let size = fixed(value.abs(), decimals);
        match self.unit {
            Unit::Chance => points(&size),
            Unit::Number => size,
        }
    }

    /// A difference with its sign, in points for a chance.
    pub fn signed(&self, decimals: usize) -> String {
        let (value, half, _) = self.scaled();
        let clear = value.abs() > half.max(DUST * 1e4);
        let least = if clear { first_digit(value.abs()) } else { 0 };
        let text = fixed(value, decimals.min(self.decimals()).max(least));
        if value > 0.0 && text.contains(|c| matches!(c, '1'..='9')) {
            format!("+{text}")
        } else {
            text
        }
    }

    /// "45.1% to 45.3%".
    pub fn interval(&self) -> String {
        let (_, half, sign) = self.scaled();
        if !half.is_finite() {
            return "unknown".to_owned();
        }
        let scale = if self.unit == Unit::Chance {
            100.0
        } else {
            1.0
        };
        let decimals = supported(half);
        format!(
            "{}{sign} to {}{sign}",
            fixed(self.low * scale, decimals),
            fixed(self.high * scale, decimals)
        )
    }
}

const FINEST: usize = 15;

/// The decimals for figures seen together: what half of them support, so that most line up, but never two fewer
/// than the best of them would have alone. One that supports fewer shows fewer.
pub(super) fn common_decimals(amounts: impl Iterator<Item = Amount>) -> usize {
    let mut each: Vec<usize> = amounts.map(|amount| supported(amount.scaled().1)).collect();
    each.sort_unstable();
    let best = each.last().map_or(0, |&best| best.min(MOST_DECIMALS));
    each.get(each.len() / 2)
        .map_or(0, |&usual| usual.max(best.saturating_sub(1)))
}

fn supported(half_width: f64) -> usize {
    (0..FINEST)
        .find(|&decimals| half_width * power_of_ten(decimals + 1) > 5.0)
        .unwrap_or(FINEST)
}

/// The decimal place of the first digit that is not 0.
fn first_digit(size: f64) -> usize {
    if size == 0.0 {
        return 0;
    }
    (0..FINEST)
        .find(|&decimals| size * power_of_ten(decimals) >= 0.95)
        .unwrap_or(FINEST)
}

/// By multiplying, since `powi` may differ from one machine to another.
pub(super) fn power_of_ten(exponent: usize) -> f64 {
    (0..exponent).fold(1.0, |power, _| power * 10.0)
}

/// Rounded up to one digit, so that "under" stays true.
pub(super) fn rounded_up(size: f64) -> (f64, usize) {
    let decimals = first_digit(size);
    let scale = power_of_ten(decimals);
    ((size * scale - 1e-9).ceil() / scale, decimals)
}

pub(super) fn bound(size: f64) -> String {
    let (size, decimals) = rounded_up(size);
    trimmed(size, decimals)
}

/// `1 point`, `0.5 points`.
pub(super) fn points(size: &str) -> String {
    format!("{size} point{}", if size == "1" { "" } else { "s" })
}

fn short_of_all(gap: f64) -> String {
    let (gap, decimals) = rounded_up(gap);
    trimmed(100.0 - gap, decimals)
}

/// With commas between thousands, and never "-0".
pub(super) fn fixed(value: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", value.abs());
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let negative = value < 0.0 && digits.contains(|c| matches!(c, '1'..='9'));
    let whole = whole
        .parse::<u64>()
        .map_or_else(|_| whole.to_owned(), grouped);
    format!("{}{whole}{fraction}", if negative { "-" } else { "" })
}

/// As `fixed`, without zeros at the end.
pub(super) fn trimmed(value: f64, decimals: usize) -> String {
    let text = fixed(value, decimals);
    if text.contains('.') {
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    } else {
        text
    }
}

/// A figure that a user chose, such as a goal or a confidence, with all its digits.
pub(super) fn chosen(value: f64, unit: Unit) -> String {
    match unit {
        Unit::Chance => format!("{}%", trimmed(value * 100.0, 10)),
        Unit::Number => trimmed(value, 10),
    }
}

/// For files: every digit that it takes to read the same number back.
pub(super) fn in_full(value: f64) -> String {
    match value {
        0.0 => "0".into(),
        _ if !value.is_finite() => String::new(),
        _ if value.abs() < 1e-9 => format!("{value:e}"),
        _ => value.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chance(value: f64, half: f64) -> Amount {
        Amount {
            value,
            low: (value - half).max(0.0),
            high: (value + half).min(1.0),
            unit: Unit::Chance,
        }
    }

    #[test]
    fn digits_follow_the_interval() {
        assert_eq!(chance(0.456_789, 0.03).text(), "46%");
        assert_eq!(chance(0.456_789, 0.001).text(), "45.7%");
        assert_eq!(chance(0.456_789, 0.0001).text(), "45.68%");
        assert_eq!(chance(0.456_789, 0.0).text(), "45.68%");
    }

    #[test]
    fn a_simulated_zero_is_never_impossible() {
        // No hit in a million trials has the Poisson bound -ln(0.025) / 10^6.
        assert_eq!(chance(0.0, 3.689e-6).text(), "under 0.0004%");
        assert_eq!(chance(1.0, 3.689e-6).text(), "over 99.9996%");
        assert_eq!(chance(0.0, 3.689e-6).brief(0), "<1%");
        assert_eq!(chance(0.0, 0.3085).brief(0), "<31%");
        assert_eq!(chance(0.0, 0.0).text(), "0%");
        assert_eq!(chance(1.0, 0.0).text(), "100%");
    }

    #[test]
    fn rounding_never_makes_a_chance_nothing_or_certain() {
        assert_eq!(chance(1.0 / 46_656.0, 0.0).text(), "0.0021%");
        assert_eq!(chance(1.0 - 1.0 / 46_656.0, 0.0).text(), "99.998%");
        assert_eq!(chance(0.000_003, 0.000_004).text_to(1), "0.0003%");
        assert_eq!(chance(0.9999, 0.0).brief(1), ">99.9%");
        let least = chance(f64::MIN_POSITIVE, 0.0);
        assert_eq!(
            [least.text(), least.brief(1)],
            ["under 0.0000001%", "<0.1%"]
        );
        assert_eq!(
            [least.opposite().text(), least.opposite().brief(1)],
            ["over 99.9999999%", ">99.9%"]
        );
    }

    #[test]
    fn numbers_have_commas_and_no_minus_zero() {
        assert_eq!(
            Amount::exact(-12_345.678, Unit::Number).text(),
            "-12,345.68"
        );
        assert_eq!(Amount::exact(7.0, Unit::Number).text(), "7");
        assert_eq!(
            Amount {
                value: -0.0004,
                low: -0.01,
                high: 0.01,
                unit: Unit::Number
            }
            .text(),
            "0.00"
        );
    }

    #[test]
    fn differences_of_chances_are_in_points() {
        let difference = Amount {
            value: -0.1234,
            low: -0.125,
            high: -0.122,
            unit: Unit::Chance,
        };
        assert_eq!(difference.size(), "12.3 points");
        assert_eq!(difference.signed(1), "-12.3");
    }
}
