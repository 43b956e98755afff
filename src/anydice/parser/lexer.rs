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

/// AnyDice allows spaces within these.
const LONG_MARKS: [&str; 4] = ["..", "<=", ">=", "!="];
/// What word processors and web pages make of a mark, and that mark.
#[rustfmt::skip]
const STAND_INS: [(&str, &str); 14] = [
    ("−", "-"), ("–", "-"), ("—", "-"), ("‐", "-"), ("‑", "-"), ("×", "*"), ("÷", "/"), ("…", ".."),
    ("≤", "<="), ("≥", ">="), ("≠", "!="), ("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&"),
];
/// What word processors and forums make of `"`.
const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '«', '»'];

pub(super) fn is_variable_letter(letter: char) -> bool {
    letter.is_ascii_uppercase() || letter == '_'
}

/// The last is `End`.
pub(super) fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut rest) = (Vec::<Token>::new(), text.trim_start());
    // Anywhere else, this is a call.
    rest = after_tag(rest, "[code]").unwrap_or(rest).trim_start();
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let (token, length) = read(first, rest);
        let place = Place {
            start,
            end: start + length,
        };
        if let Some((kind, text)) = token {
            push(&mut tokens, Token { kind, text, place });
        }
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

/// Joins the halves of a long mark.
fn push<'a>(tokens: &mut Vec<Token<'a>>, token: Token<'a>) {
    let joined = |last: &Token| {
        let is_made = |mark: &&str| last.is(&mark[..1]) && token.is(&mark[1..]);
        LONG_MARKS.into_iter().find(is_made)
    };
    match tokens
        .last_mut()
        .and_then(|last| Some((joined(last)?, last)))
    {
        Some((mark, last)) => (last.text, last.place.end) = (mark, token.place.end),
        None => tokens.push(token),
    }
}

fn after_tag<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(tag.len())?;
    start.eq_ignore_ascii_case(tag).then_some(rest)
}

/// What follows the marks that a forum puts around code, if the text starts with some.
fn after_fence(text: &str) -> Option<&str> {
    let Some(opened) = text.strip_prefix("```") else {
        return text
            .strip_prefix('`')
            .or_else(|| after_tag(text, "[/code]"));
    };
    let after_language = opened.trim_start_matches(|it: char| it.is_ascii_alphabetic());
    Some(after_language.strip_prefix('\n').unwrap_or(opened))
}

/// The token at the start of `rest`, unless that is a comment or a fence, and how many bytes it takes.
fn read(first: char, rest: &str) -> (Option<(Kind, &str)>, usize) {
    if let Some(after) = after_fence(rest) {
        return (None, rest.len() - after.len());
    }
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
        _ => match STAND_INS
            .iter()
            .find(|(pasted, _)| rest.starts_with(pasted))
        {
            Some((pasted, mark)) => (Some((Kind::Mark, mark)), pasted.len()),
            None => whole(Kind::Mark, first.len_utf8()),
        },
    }
}
