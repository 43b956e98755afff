//! What to say when the next token does not fit: what was wanted, and what the user probably meant.

use super::cursor::Parser;
use super::operators::{Level, binary_operator};
use crate::diagnostic::Diagnostic;
use crate::language::lexer::{Kind, Token, leading_decimal};
use crate::language::words::{RESERVED, is_name_letter, reads_as_dice};

impl<'a> Parser<'a> {
    pub(super) fn unexpected(&self, wanted: &str) -> Diagnostic {
        let help = self.after_a_value().or_else(|| match wanted {
            "`{`" => Some("the body goes in braces, as in `if x >= 3 { 1 } else { 0 }`".to_owned()),
            "the end of the line" => {
                Some("put an operator between two values, or `;` between two statements".to_owned())
            }
            _ => None,
        });
        help.into_iter()
            .fold(self.expected(wanted), Diagnostic::help)
    }

    fn expected(&self, wanted: &str) -> Diagnostic {
        match self.token.kind {
            Kind::End => Diagnostic::error(format!("expected {wanted}, but the text ends here"))
                .at(&self.since(self.taken_to)),
            Kind::DiceCount => {
                Diagnostic::error(format!("expected {wanted}, but found dice")).at(&self.here())
            }
            _ => Diagnostic::error(format!(
                "expected {wanted}, but found `{}`",
                self.token.text
            ))
            .at(&self.here()),
        }
    }

    pub(super) fn unclosed(&self, open: Token, close: &str) -> Diagnostic {
        let opening = self.passage.span(open.bytes());
        if self.token.kind == Kind::End {
            let error = Diagnostic::error(format!("this `{}` is never closed", open.text));
            return error.at(&opening).help(format!("add a `{close}`"));
        }
        let help = self.after_a_value();
        let help = help.unwrap_or_else(|| {
            format!(
                "close the `{}`, or add a missing `,` or operator",
                open.text
            )
        });
        let error = self.expected(&format!("`{close}`")).help(help);
        if self.passage.text[open.start..self.token.start].contains('\n') {
            return error.related(&opening, "opened here");
        }
        error
    }

    pub(super) fn not_a_value(&self) -> Diagnostic {
        if let Some(error) = leading_decimal(&self.passage.text[self.token.start..]) {
            return error.at(&self.here());
        }
        let text = self.token.text;
        if RESERVED.contains(&text) {
            return Diagnostic::error(format!("`{text}` is a reserved word")).at(&self.here()).help(
                match text {
                    "use" | "import" => {
                        "bundled modules are always there; list your own files in the scenario's `use`"
                    }
                    "const" => "write `let` or `setting`",
                    "loop" => "write `while true { … }`, with a `break`",
                    _ => "choose another name, such as `kind`",
                },
            );
        }
        let is_operator = binary_operator(text).is_some() || text == ".";
        self.expected("a value").help(match text {
            _ if self.passage.text[..self.taken_to].ends_with('%') => {
                "`%` gives a remainder; for a chance of 30%, write `d% <= 30`"
            }
            "/" if self.taken_to == 0 => {
                "leave out chat commands such as `/roll`, and give only the dice"
            }
            _ if is_operator && self.token.starts_line && self.taken_to > 0 => {
                "to carry a line on, end it with the operator, or put the whole expression in `( )`"
            }
            "not" => "put it in brackets: `(not …)`",
            "else" => "`else` goes after the `}` of an `if`, with no `;` between them",
            ")" | "]" | "}" if self.nesting == 0 => "nothing is open here for it to close",
            _ => "a value is a number, dice such as `3d6`, a name, a \"label\", a list or a record",
        })
    }

    pub(super) fn not_a_pattern(&self, wanted: &str) -> Diagnostic {
        self.expected(wanted).help(
            "arms look like `..8 => a`, `9..16 => b`, `17 | 18 => c`, `21.. => e` and `_ => f`",
        )
    }

    pub(super) fn chained(&self, level: Level) -> Diagnostic {
        match level {
            Level::Range => {
                Diagnostic::error("a range has only two ends").help("write it as `1..10`")
            }
            _ => Diagnostic::error("comparisons cannot be chained")
                .help("name the value and compare it twice: `let x = d6; 1 < x and x < 4`"),
        }
        .at(&self.here())
    }

    /// The word, perhaps with fields, that was taken last. Empty if it was something else.
    fn last_word(&self) -> &'a str {
        let taken = &self.passage.text[..self.taken_to];
        &taken[taken
            .trim_end_matches(|letter| is_name_letter(letter) || letter == '.')
            .len()..]
    }

    fn after_a_value(&self) -> Option<String> {
        let (before, text) = (self.last_word(), self.token.text);
        let help = match (before, text) {
            ("output", _) => "leave out `output`: the last expression is the result",
            ("highest" | "lowest" | "middle", _) => {
                "write `4d6kh3` for the highest 3 of 4d6, and `kl` for the lowest"
            }
            ("roll" | "r", _) if self.token.kind == Kind::DiceCount => {
                "give only the dice, as in `3d6`"
            }
            ("def" | "function" | "func", _) => "a function looks like `fn name(a, b) { a + b }`",
            ("var" | "int" | "local" | "mut", _) => {
                "write `let name = value`; any variable can be changed later"
            }
            ("elif" | "elseif" | "elsif", _) | (_, "elif" | "elseif" | "elsif") => {
                "write `else if`"
            }
            (_, "AND" | "OR" | "And" | "Or") | ("NOT" | "Not" | "IF" | "If" | "Let", _) => {
                "the words of the language are in lower case"
            }
            (_, "=") => "write `==` to compare; `=` gives a variable a value",
            (_, "=>") => "write `>=` for \"at least\"",
            (_, "|") => "write `or`",
            (_, ":") => {
                "a record looks like `{ hits: 2 }`, a named argument like `f(bonus = 2)`, and a body goes in `{ }`"
            }
            (_, ",") => {
                "a list looks like `[1, 2]`, a record like `{ a: 1, b: 2 }`, and a thousand like `1_000`"
            }
            (_, "if") => "a choice looks like `if condition { this } else { that }`",
            (_, "in") => "write `count(list, x) > 0` to look for a value in a list",
            (_, "x" | "X") => "write `*` to multiply",
            (_, "advantage" | "adv" | "disadvantage" | "dis" | "disadv") => {
                "write `2d20kh1` for advantage, and `2d20kl1` for disadvantage"
            }
            (_, "mod") => "write `%` for a remainder",
            _ if before.ends_with('.')
                && matches!(self.token.kind, Kind::Number | Kind::Decimal) =>
            {
                "write `list[1]` for the first item of a list"
            }
            _ => return self.spaced_dice(before),
        };
        Some(help.to_owned())
    }

    /// `pool d10`, `3 d6`, `3d 6` and `4d6 kh3`.
    fn spaced_dice(&self, before: &str) -> Option<String> {
        let text = self.token.text;
        if self.token.starts_line {
            return None;
        }
        let is_count = !before.is_empty() && before.bytes().all(|byte| byte.is_ascii_digit());
        if reads_as_dice(before.trim_start_matches(|letter: char| letter.is_ascii_digit())) {
            let joined = format!(
                "{}{text}",
                before.trim_start_matches(|letter: char| letter.is_ascii_digit())
            );
            let is_apart = self.token.kind == Kind::Word || before.ends_with(['d', 'D']);
            return (is_apart && reads_as_dice(&joined))
                .then(|| format!("dice hold no spaces: `{before}{text}`"));
        }
        reads_as_dice(text).then(|| match before {
            _ if is_count => format!("dice hold no spaces: `{before}{text}`"),
            "" => format!("put the whole count in brackets, touching the dice: `(pool + 1){text}`"),
            _ => format!("put the count in brackets, touching the dice: `({before}){text}`"),
        })
    }
}
