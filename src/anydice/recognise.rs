//! Tells a pasted AnyDice program from a script of our own.

use std::sync::Arc;

use super::answer::Answer;
use super::parser::{parse, resembles_a_program};
use super::run::run;
use crate::cancel::CancelToken;
use crate::diagnostic::{Result, Source};
use crate::language::parse_script;
use crate::scenario::text::decode;

/// What to tell whoever pasted one.
pub(crate) const RECOGNISED: &str =
    "Read as an AnyDice program, and worked out exactly with AnyDice's meanings.";

/// The script's source, if it is an AnyDice program, perhaps with mistakes in it.
///
/// `output (d6 + 1)` parses in both languages. As ours it needs something called `output`, which a text that
/// parses as AnyDice's cannot define. So this is sure only of a script that gets no names from outside.
pub(crate) fn recognised(script: &str) -> Option<Arc<Source>> {
    let source = Source::new("script", decode("script", script.as_bytes()).ok()?);
    let is_theirs = resembles_a_program(&source.text)
        && (parse(&source).is_ok() || parse_script(&source).is_err());
    is_theirs.then_some(source)
}

/// `None` for a script that is not `recognised`.
pub(crate) fn run_if_recognised(script: &str, cancel: &CancelToken) -> Option<Result<Answer>> {
    recognised(script).map(|source| run(&source, cancel))
}
