//! Cures for the slips that people bring from other languages.

use super::lexer::{Kind, Token};

/// For a token that the parser did not expect, if it and its neighbours show what was meant.
pub(super) fn cure(before: Option<&Token>, found: &Token, after: &Token) -> Option<&'static str> {
    let touching = before.filter(|before| before.place.end == found.place.start);
    let follows = |text: &str| touching.is_some_and(|it| it.is(text));
    let follows_a = |kind: Kind| touching.is_some_and(|it| it.kind == kind);
    Some(match (found.kind, found.text) {
        (Kind::UnclosedText, _) => "end the text with another `\"`",
        (Kind::Mark, "=") if follows("=") => "compare with a single `=`",
        (Kind::Mark, "=") if before.is_some_and(|it| it.kind == Kind::Variable) => {
            "give a variable its value with a colon, as in `X: 3`"
        }
        (Kind::Mark, "<" | ">") if follows("=") => "write `<=` or `>=`, with the `=` last",
        (Kind::Mark, "&" | "|") if follows(found.text) => "write a single `&` or `|`",
        (Kind::Mark, "/") if follows("/") || after.is("/") || after.is("*") => {
            "put a comment between backslashes: `\\ like this \\`"
        }
        (Kind::Mark, "%") if follows("d") => "write `d100`",
        (Kind::Mark, "%") => "AnyDice has no remainder: write `A - A / B * B`",
        (Kind::Mark, ">") if before.is_none() => "take the `>` of the quotation off each line",
        (Kind::Word, "quot") if follows("&") => "write `\"` for each `&quot;`",
        (Kind::Mark, ".") if follows("..") => "write a range with two dots, as in `{1..6}`",
        (Kind::Mark, ".") => {
            "AnyDice has only whole numbers: for one and a half times, write `X * 3 / 2`"
        }
        (Kind::Mark, ";") => "leave out the `;`",
        (Kind::Mark, "'" | "‘" | "’") => "put text in double quotes",
        (Kind::Mark, "!") if follows_a(Kind::Number) => "explode a die with `[explode d6]`",
        (Kind::Word, "and") => "write `&` for \"and\"",
        (Kind::Word, "or") => "write `|` for \"or\"",
        (Kind::Word, "elseif" | "elsif" | "elif") => "write `else if`",
        (Kind::Word, "return") => "write `result:`",
        (Kind::Word, "k" | "kh" | "kl" | "dl" | "dh") if follows_a(Kind::Number) => {
            "keep dice with `[highest 3 of 4d6]` or `[lowest 1 of 2d20]`"
        }
        (Kind::Variable, "D") if after.kind == Kind::Number => {
            "write dice with a small `d`, as in `3d6`"
        }
        (Kind::Word | Kind::Number, _) if follows_a(Kind::Variable) => {
            "a variable's name has only capitals and `_`, and keywords and functions only small letters"
        }
        (Kind::Word, _) if after.is(":") && !found.is("result") => {
            "write a variable's name in capitals, as in `BONUS: 3`"
        }
        _ => return None,
    })
}
