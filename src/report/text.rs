//! Users' text made safe for each place it may go, and names turned into words.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Characters that move the cursor, restyle a terminal or reorder what is shown, or that XML forbids.
pub(super) fn is_control(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
        || matches!(c, '\u{fffe}' | '\u{ffff}')
}

/// One line with no control characters. Line ends and tabs become spaces.
pub(crate) fn plain(text: &str) -> String {
    text.replace("\r\n", "\n")
        .chars()
        .map(|c| {
            if matches!(c, '\n' | '\r' | '\t') {
                ' '
            } else {
                c
            }
        })
        .filter(|c| !is_control(*c))
        .collect()
}

/// As `plain`, but keeping line ends and tabs.
pub(super) fn plain_lines(text: &str) -> String {
    text.chars()
        .filter(|c| matches!(c, '\n' | '\t') || !is_control(*c))
        .collect()
}

/// A CSV cell that a spreadsheet will not take for a formula. Signed numbers are left alone.
pub(crate) fn defused(text: &str) -> String {
    let text = plain(text);
    let start = text.trim_start();
    let is_number = start.get(1..).is_some_and(|rest| {
        rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') && rest.parse::<f64>().is_ok()
    });
    let risky = start.starts_with(['=', '@']) || (start.starts_with(['+', '-']) && !is_number);
    if risky { format!("'{text}") } else { text }
}

/// Text that Markdown shows as it is, inside a table cell too.
pub(super) fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for c in plain(text).chars() {
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// A name in the rules as people would write it: `power_level` is "Power level".
pub(crate) fn words(name: &str) -> String {
    let spaced = plain(name).replace(['_', '.'], " ");
    capitalised(&spaced.split_whitespace().collect::<Vec<_>>().join(" "))
}

pub(super) fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().map_or_else(String::new, |first| {
        first.to_uppercase().chain(chars).collect()
    })
}

/// A title as it is written inside a sentence. An abbreviation at its start keeps its capitals.
pub(super) fn mid_sentence(title: &str) -> String {
    let mut chars = title.chars();
    match (chars.next(), chars.clone().next()) {
        (Some(first), second) if !second.is_some_and(char::is_uppercase) => {
            first.to_lowercase().chain(chars).collect()
        }
        _ => title.to_owned(),
    }
}

/// Broken between words. A word that is too long is left whole.
pub(super) fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in plain(text).split(' ').filter(|word| !word.is_empty()) {
        match lines.last_mut() {
            Some(line) if line.width() + 1 + word.width() <= width => *line += &format!(" {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// At most `columns` wide in a terminal. The middle goes, since long names tend to differ at an end.
pub(crate) fn shortened(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.to_owned();
    }
    let within = |limit: usize| {
        let mut used = 0;
        move |c: &char| {
            used += c.width().unwrap_or(0);
            used <= limit
        }
    };
    let end: Vec<char> = text.chars().rev().take_while(within(columns / 3)).collect();
    let start = text
        .chars()
        .take_while(within(columns.saturating_sub(columns / 3 + 1)));
    start.chain(['…']).chain(end.into_iter().rev()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terminal_escapes_and_reordering_marks_are_stripped() {
        assert_eq!(plain("\u{1b}[31mred\u{9b}\u{202e}\r\nnext"), "[31mred next");
    }

    #[test]
    fn formulas_are_defused_but_signed_numbers_are_not() {
        for formula in ["=1+1", "+cmd", "-2+3", "@SUM(A1)", " =1", "-inf", "\t=1"] {
            assert!(defused(formula).starts_with('\''), "{formula}");
        }
        for harmless in ["-3", "-0.25", "+2", "-1e-9", "a=b", "Élise", "é"] {
            assert_eq!(defused(harmless), harmless);
        }
    }

    #[test]
    fn markdown_cannot_break_a_table_or_open_a_tag() {
        assert_eq!(
            markdown("<b>a|b</b> [x](y)"),
            r"&lt;b&gt;a\|b&lt;/b&gt; \[x\](y)"
        );
    }

    #[test]
    fn names_become_words() {
        assert_eq!(words("power_level"), "Power level");
        assert_eq!(words("wizard.sorcery"), "Wizard sorcery");
    }

    #[test]
    fn shortening_keeps_both_ends() {
        assert_eq!(shortened("Black Court vampire 12", 12), "Black C…e 12");
    }
}
