//! Text to tokens. It never fails: what it cannot read becomes a token that the parser refuses.

use crate::anydice::syntax::Place;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Number,
    /// Lower case: a keyword, `d`, or a word of a function's name.
    Word,
    Variable,
    /// The token's text leaves out the quotes.
    Text,
    Mark,
    UnclosedText,
    /// Runs to the end of the program.
    UnclosedComment,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub place: Place,
}

impl Token<'_> {
    /// Whether it is this word or mark.
    pub fn is(&self, text: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Mark) && self.text == text
    }
}

const LONG_MARKS: [&str; 4] = ["..", "<=", ">=", "!="];
/// What word processors and forums make of `"`.
const CURLY_QUOTES: [char; 3] = ['“', '”', '„'];

pub(super) fn is_variable_letter(letter: char) -> bool {
    letter.is_ascii_uppercase() || letter == '_'
}

/// The last is `End`.
pub(super) fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let (token, length) = read(first, rest);
        let place = Place {
            start,
            end: start + length,
        };
        tokens.extend(token.map(|(kind, text)| Token { kind, text, place }));
        rest = rest[length..].trim_start();
    }
    let end = tokens.last().map_or(0, |last| last.place.end);
    tokens.push(Token {
        kind: Kind::End,
        text: "",
        place: Place { start: end, end },
    });
    tokens
}

/// The token at the start of `rest`, unless that is a comment, and how many bytes it takes.
fn read(first: char, rest: &str) -> (Option<(Kind, &str)>, usize) {
    let whole = |kind, length: usize| (Some((kind, &rest[..length])), length);
    let run =
        |kind, test: fn(char) -> bool| whole(kind, rest.find(|it| !test(it)).unwrap_or(rest.len()));
    let after = &rest[first.len_utf8()..];
    match first {
        '0'..='9' => run(Kind::Number, |it| it.is_ascii_digit()),
        'a'..='z' => run(Kind::Word, |it| it.is_ascii_lowercase()),
        _ if is_variable_letter(first) => run(Kind::Variable, is_variable_letter),
        '\\' => match after.find('\\') {
            Some(end) => (None, end + 2),
            None => whole(Kind::UnclosedComment, rest.len()),
        },
        _ if first == '"' || CURLY_QUOTES.contains(&first) => {
            // Between straight quotes, curly ones are part of the text.
            let closes = |it: char| it == '"' || (first != '"' && CURLY_QUOTES.contains(&it));
            match after.char_indices().find(|(_, it)| closes(*it)) {
                Some((end, last)) => (
                    Some((Kind::Text, &after[..end])),
                    first.len_utf8() + end + last.len_utf8(),
                ),
                None => whole(Kind::UnclosedText, rest.len()),
            }
        }
        '−' | '–' => (Some((Kind::Mark, "-")), first.len_utf8()),
        _ if LONG_MARKS.iter().any(|mark| rest.starts_with(mark)) => whole(Kind::Mark, 2),
        _ => whole(Kind::Mark, first.len_utf8()),
    }
}
