//! Whether a text was meant as an AnyDice program, though it may have mistakes in it.

use super::lexer::{Kind, tokens};

/// It has a statement that only AnyDice would: `output` and then a value, `function:`, or `set "…"`.
pub(in crate::anydice) fn resembles_a_program(text: &str) -> bool {
    // In our own language `#` starts a comment, whose words say nothing.
    let lines = text
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'));
    let text = lines.collect::<Vec<_>>().join("\n");
    let tokens = tokens(&text);
    let is_ours = |at: usize| {
        let declares = tokens[at].is("let") || tokens[at].is("fn") || tokens[at].is("setting");
        declares && tokens[at + 1].kind == Kind::Word && !tokens[at + 1].is("d")
    };
    let is_theirs = |at: usize| {
        let (word, next) = (&tokens[at], &tokens[at + 1]);
        let starts_a_value = matches!(next.kind, Kind::Number | Kind::Variable)
            || ["d", "legacy", "[", "{", "(", "-", "+", "!", "#"]
                .iter()
                .any(|it| next.is(it));
        let is_part_of_a_name = next.kind == Kind::Variable && next.place.start == word.place.end;
        (word.is("output") && starts_a_value && !is_part_of_a_name)
            || (word.is("function") && next.is(":"))
            || (word.is("set") && next.kind == Kind::Text)
    };
    (0..tokens.len() - 1)
        .find(|at| is_ours(*at) || is_theirs(*at))
        .is_some_and(is_theirs)
}
