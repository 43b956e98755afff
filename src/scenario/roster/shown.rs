//! A workbook's value to the text that a CSV file would have for it.

use calamine::Data;

use super::grid::Stored;
use crate::scenario::input::Flaw;

const MONTHS: [&str; 12] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
];

/// `6-Jan` or `Jan-20`, which is how Excel saves a `1-6` or a `1-20` to CSV.
pub(super) fn is_a_short_date(text: &str) -> bool {
    let is_one = |month: &str, number: &str| {
        MONTHS.contains(&month) && number.len() <= 2 && number.parse::<u8>().is_ok()
    };
    (text.split_once('-')).is_some_and(|(a, b)| is_one(a, b) || is_one(b, a))
}

pub(super) fn uncomputed() -> (String, Stored) {
    ("=?".to_owned(), Stored::Flawed(Flaw::Uncomputed))
}

pub(super) fn shown(value: &Data, is_percentage: bool) -> (String, Stored) {
    let date = Stored::Flawed(Flaw::Date);
    match value {
        Data::Empty => (String::new(), Stored::Text),
        Data::String(text) => (text.clone(), Stored::Text),
        Data::Bool(truth) => (truth.to_string().to_uppercase(), Stored::Text),
        Data::Int(number) => shown(&Data::Float(*number as f64), is_percentage),
        Data::Float(share) if is_percentage => (rounded(share * 100.0) + "%", Stored::Number),
        Data::Float(number) => (rounded(*number), Stored::Number),
        Data::Error(error) => (error.to_string(), Stored::Flawed(Flaw::Error)),
        Data::DateTime(time) => {
            let (year, month, day, hour, minute, ..) = time.to_ymd_hms_milli();
            match time.as_f64() < 1.0 {
                true => (format!("{hour}:{minute:02}"), date),
                false => (day_in_words(&format!("{year}-{month}-{day}")), date),
            }
        }
        Data::DateTimeIso(text) | Data::DurationIso(text) => (day_in_words(text), date),
    }
}

/// A spreadsheet shows 15 digits, so a sum that came to 2.9999999999999996 is 3.
fn rounded(number: f64) -> String {
    let number: f64 = format!("{number:.14e}").parse().unwrap_or(number);
    (number + 0.0).to_string()
}

/// `2026-01-06` could be read as a sum, and `Jan 6, 2026` cannot.
fn day_in_words(iso: &str) -> String {
    let mut parts = iso.split(['-', 'T']).map(|part| part.parse::<usize>().ok());
    let mut words = || {
        let (year, month, day) = (parts.next()??, parts.next()??, parts.next()??);
        Some(format!(
            "{} {day}, {year}",
            MONTHS.get(month.checked_sub(1)?)?
        ))
    };
    words().unwrap_or_else(|| iso.to_owned())
}
