//! The next token at an offset of a text.
//!
//! Dice notation has rules of its own and holds whole expressions, so the parser asks for one token at a
//! time and reads dice letter by letter itself.

use std::ops::Range;

use super::mapped_source::MappedSource;
use super::words::{is_name_letter, starts_a_name};
use crate::diagnostic::{Diagnostic, Result};

/// Beside brackets, `,` and `;`. Each comes before any that it starts with.
const SYMBOLS: [&str; 20] = [
    "==", "!=", "<=", ">=", "=>", "+=", "-=", "*=", "..", "=", "<", ">", "+", "-", "*", "/", "%",
    ":", ".", "|",
];

/// Spellings from other languages and from word processors, with ours.
const MISSPELLINGS: [(&[&str], &str); 20] = [
    (&["&&", "&"], "write `and`"),
    (&["||"], "write `or`"),
    (&["===", "≡"], "write `==`"),
    (&["!==", "<>", "~=", "≠"], "write `!=`"),
    (&["=<", "≤"], "write `<=`"),
    (&["≥"], "write `>=`"),
    (
        &["//", "/*"],
        "start a comment with `#`; `/` between whole numbers rounds down",
    ),
    (&["**", "^"], "there are no powers: multiply with `*`"),
    (&["++"], "write `+= 1` to add one"),
    (&["/=", "%="], "write it out, as in `x = x / 2`"),
    (&["..=", "...", "…"], "write `..`, which includes both ends"),
    (&["->", "→"], "write `=>` in a `match`"),
    (&[":="], "write `let name = value`"),
    (
        &["```"],
        "delete the lines of backticks that came with the pasted text",
    ),
    (
        &["“", "”", "„", "‘", "’", "«", "»", "`"],
        "put a label in straight quotes, as in \"botch\" or 'botch'",
    ),
    (&["−", "–", "—"], "write a plain `-`"),
    (&["×", "·"], "write `*`"),
    (&["÷"], "write `/`"),
    (&["?"], "write `if condition { this } else { that }`"),
    (
        &["\\"],
        "a line goes on by itself after an operator and inside brackets",
    ),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Number,
    /// `1.5`.
    Decimal,
    /// The digits before the `d` of `3d6`.
    DiceCount,
    /// A name, a keyword, or dice such as `d6`.
    Word,
    Label,
    Symbol,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    /// A label's includes its quotes, so it is never taken for a symbol or a keyword.
    pub text: &'a str,
    pub start: usize,
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn bytes(&self) -> Range<usize> {
        self.start..self.end()
    }
}

pub(super) fn ends_line(letter: char) -> bool {
    matches!(letter, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

pub(super) fn token_at<'a>(passage: &MappedSource<'a>, from: usize) -> Result<Token<'a>> {
    let rest = without_gap(&passage.text[from..]);
    let start = passage.text.len() - rest.len();
    let (kind, length) =
        measure(rest).map_err(|(length, error)| error.at(&passage.span(start..start + length)))?;
    Ok(Token {
        kind,
        text: &rest[..length],
        start,
        starts_line: passage.text[from..start].contains(ends_line),
    })
}

/// The words of a text, outside its labels and comments, whether or not it parses.
pub(crate) fn words_in(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    loop {
        text = without_gap(text);
        let (kind, length) = measure(text).unwrap_or_else(|(length, _)| (Kind::Symbol, length));
        match kind {
            Kind::End => return words,
            Kind::Word => words.push(&text[..length]),
            _ => {}
        }
        text = &text[length..];
    }
}

/// Skips space and comments, and the marks without width that come along with pasted text.
fn without_gap(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|c: char| {
            c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
        });
        if !text.starts_with('#') {
            return text;
        }
        text = text.trim_start_matches(|letter| !ends_line(letter));
    }
}

/// A token's kind and length, or a mistake's length and message.
type Measured = std::result::Result<(Kind, usize), (usize, Diagnostic)>;

fn measure(text: &str) -> Measured {
    match text.chars().next() {
        None => Ok((Kind::End, 0)),
        Some('0'..='9') => number(text),
        Some(quote @ ('"' | '\'')) => label(text, quote),
        Some(letter) if starts_a_name(letter) => Ok((Kind::Word, run(text, is_name_letter))),
        Some(letter) => symbol(text, letter),
    }
}

pub(super) fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|letter| !belongs(letter)).unwrap_or(text.len())
}

fn number(text: &str) -> Measured {
    let length = run(text, |letter| letter.is_ascii_digit() || letter == '_');
    let rest = &text[length..];
    let decimals = rest
        .strip_prefix('.')
        .map_or(0, |rest| run(rest, |letter| letter.is_ascii_digit()));
    let (kind, length) = match decimals {
        0 => (Kind::Number, length),
        _ => (Kind::Decimal, length + 1 + decimals),
    };
    let rest = &text[length..];
    match run(rest, is_name_letter) {
        0 => Ok((kind, length)),
        _ if rest.starts_with(['d', 'D']) && kind == Kind::Number => Ok((Kind::DiceCount, length)),
        letters if rest.starts_with(['d', 'D']) => {
            let (count, die) = (&text[..length], &rest[..letters]);
            let error = Diagnostic::error(format!("cannot roll {count} dice"));
            Err((
                length + letters,
                error.help(format!("to multiply a roll, write `{count} * {die}`")),
            ))
        }
        letters => {
            let error = Diagnostic::error(format!(
                "`{}` is not a number, dice or a name",
                &text[..length + letters]
            ));
            let help =
                "dice look like `3d6`, `2 * x` multiplies, and a name does not start with a digit";
            Err((length + letters, error.help(help)))
        }
    }
}

fn label(text: &str, quote: char) -> Measured {
    let length = 1 + run(&text[1..], |letter| letter != quote && !ends_line(letter));
    if text[..length].ends_with('\\') {
        let error = Diagnostic::error("a `\\` does not escape anything in a label");
        return Err((
            length,
            error.help("put a label that holds one kind of quote in the other kind"),
        ));
    }
    if text[length..].starts_with(quote) {
        return Ok((Kind::Label, length + 1));
    }
    let error = Diagnostic::error("this label has no closing quote");
    Err((
        length,
        error.help(format!("end it with a straight {quote} on the same line")),
    ))
}

fn symbol(text: &str, first: char) -> Measured {
    // The commonest symbols start no longer one, and can skip both searches.
    if matches!(first, '(' | ')' | '[' | ']' | '{' | '}' | ',' | ';') {
        return Ok((Kind::Symbol, 1));
    }
    if text.starts_with("..=>") {
        return Ok((Kind::Symbol, "..".len()));
    }
    for (spellings, help) in MISSPELLINGS {
        if let Some(typed) = spellings.iter().find(|typed| text.starts_with(**typed)) {
            let error = Diagnostic::error(format!("`{typed}` is not part of the rules language"));
            return Err((typed.len(), error.help(help)));
        }
    }
    if let Some(symbol) = SYMBOLS.iter().find(|symbol| text.starts_with(**symbol)) {
        return Ok((Kind::Symbol, symbol.len()));
    }
    let error = match first {
        '!' => Diagnostic::error("`!` means something only straight after dice").help(
            "write `not` to turn a condition round, or `d6!` with no space for dice that explode",
        ),
        _ if first.is_ascii_graphic() => {
            Diagnostic::error(format!("`{first}` is not part of the rules language"))
                .help("remove it, or put it in quotes if it belongs to a label")
        }
        _ => Diagnostic::error(format!(
            "the character U+{:04X} is not part of the rules language",
            first as u32
        ))
        .help("remove it: it may have come along with pasted text"),
    };
    Err((first.len_utf8(), error))
}

/// The decimal at the start of `text`, such as `.5`, as a mistake.
pub(super) fn leading_decimal(text: &str) -> Option<Diagnostic> {
    let digits = run(text.strip_prefix('.')?, |letter| letter.is_ascii_digit());
    (digits > 0).then(|| {
        let decimal = &text[..=digits];
        Diagnostic::error(format!("`{decimal}` needs a digit before its point"))
            .help(format!("write `0{decimal}`"))
    })
}
