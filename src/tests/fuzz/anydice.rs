//! Random AnyDice programs, small enough to run, and pieces to damage them with.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

#[rustfmt::skip]
pub(super) const PIECES: &[&str] = &[
    "d", "{", "}", "[", "]", "(", ")", "\"", "“", "\\", ":", "..", ",", "@", "#", "é", "−", "_", "result:", "function:",
    " if ", " else ", " output ", " set ", " legacy \"d6\" ", " named \"[A]é[\" ", "```", "`", "[code]", "[/CODE]", "«", "≥",
    "…", "&gt;", "&quot;", ".", "<", "=", "!", "\u{a0}", "\r\n",
];
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "output ", " named ", " loop ", " over ", " to ", "\"explode depth\"", " f ", ":s", "A:", "99999999999999999999",
];
#[rustfmt::skip]
const LEAVES: &[&str] = &[
    "0", "1", "2", "-1", "A", "B", "d2", "2d3", "d{}", "{}", "{1..3}", "{2:2, -1}", "0d2", "9223372036854775807",
];
const OPERATORS: &[&str] = &["+", "-", "*", "/", "^", "@", "<", "=", ">=", "&", "|"];
#[rustfmt::skip]
const FORMS: &[&str] = &[
    "[f X and Y]", "[f X and Y]", "[highest X of Y]", "[lowest 2 of X and Y]", "[middle X of Y]", "[count X in Y]",
    "[X contains Y]", "[lowest of X and Y]", "[explode X]", "[sort X]", "[maximum of X]", "[absolute X]", "{X, Y}",
    "-X", "!X", "#X", "2dX", "(X > 0)d3",
];

fn expression() -> impl Strategy<Value = String> {
    let leaf = select(LEAVES).prop_map(str::to_owned);
    leaf.prop_recursive(2, 6, 2, |inner| {
        let pair = (inner.clone(), inner);
        prop_oneof![
            (pair.clone(), select(OPERATORS))
                .prop_map(|((a, b), sign)| format!("({a} {sign} {b})")),
            (pair, select(FORMS)).prop_map(|((a, b), form)| form.replace('X', &a).replace('Y', &b)),
        ]
    })
}

pub(super) fn program() -> impl Strategy<Value = String> {
    let kinds = vec(select(&["", ":n", ":s", ":d"][..]), 2);
    (kinds, vec(expression(), 4), select(&["lowest", "highest"][..])).prop_map(|(kinds, values, order)| {
        format!(
            "set \"maximum function depth\" to 2 set \"position order\" to \"{order} first\" A: 2 B: d3\n\
             function: f A{} and B{} {{ if #A > 1 {{ result: {} }} loop I over {{1, 2}} {{ B: {} }} result: B }}\n\
             output {} named \"[A] [B]\" \\ a comment \\ output {}",
            kinds[0], kinds[1], values[0], values[1], values[2], values[3]
        )
    })
}

/// Pieces of the language in any order, which reach the errors that a damaged program seldom does.
pub(super) fn jumble() -> impl Strategy<Value = String> {
    let pieces = [PIECES, WORDS, WORDS, LEAVES, OPERATORS].concat();
    vec(select(pieces), 0..12).prop_map(|pieces| pieces.concat())
}
