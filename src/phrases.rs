//! Counts and file names as people read them, for messages and reports alike.

use std::fmt::Display;
use std::path::Path;

/// A whole number of 0 or more, with commas: `1,200`.
pub(crate) fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (place, digit) in digits.chars().enumerate() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 case`, `1,200 cases`.
pub(crate) fn counted(count: impl Display, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// An absolute path is cut to its last part, since a report is made to be passed around.
pub(crate) fn portable(path: &Path) -> String {
    let path = if path.has_root() {
        path.file_name().map_or(Path::new("."), Path::new)
    } else {
        path
    };
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// "a", "a and b", "a, b and c".
pub(crate) fn listed(items: &[String]) -> String {
    joined(items, "and")
}

/// Names as code, with no more than `most` of them: "`a`, `b` and 3 more".
pub(crate) fn some_names(names: impl IntoIterator<Item: Display>, most: usize) -> String {
    let mut names = names.into_iter();
    let mut shown: Vec<String> = (names.by_ref().take(most))
        .map(|name| format!("`{name}`"))
        .collect();
    if let more @ 1.. = names.count() {
        shown.push(format!("{more} more"));
    }
    listed(&shown)
}

/// "a", "a or b", "a, b or c".
pub(crate) fn either(items: &[String]) -> String {
    joined(items, "or")
}

fn joined(items: &[String], word: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [rest @ .., last] => format!("{} {word} {last}", rest.join(", ")),
    }
}
