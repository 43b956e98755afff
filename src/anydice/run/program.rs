//! A program's text to its answer.

use std::sync::Arc;

use super::free_variables::Uses;
use super::machine::Machine;
use crate::anydice::answer::Answer;
use crate::anydice::parser::parse;
use crate::cancel::CancelToken;
use crate::diagnostic::{Diagnostic, Result, Source, Span};

/// Calls nest deeply, so this needs the stack of a thread of the `Pool`.
pub(crate) fn run(source: &Arc<Source>, cancel: &CancelToken) -> Result<Answer> {
    let program = parse(source)?;
    let uses: Vec<_> = program.functions.iter().map(Uses::of).collect();
    let mut machine = Machine::new(&program, &uses, cancel);
    machine.block(&program.body)?;
    if machine.outputs.is_empty() {
        let end = source.text.trim_end().len();
        let error = Diagnostic::error("this program gives no output")
            .at(&Span::new(source, end..end))
            .help("show a roll with a line such as `output 3d6`");
        let comments = program.warnings.iter();
        return Err(comments.fold(error, |error, it| error.note(&it.message)));
    }
    Ok(Answer {
        source: source.clone(),
        warnings: machine.warnings(),
        outputs: machine.outputs.into_iter().map(|it| it.0).collect(),
    })
}
