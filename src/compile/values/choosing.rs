//! What the compiler keeps for a script that chooses.

use std::sync::Arc;

use super::value::Value;
use crate::diagnostic::Span;
use crate::program::Reg;

/// A script is first compiled with this off, so that one with no choice pays nothing and keeps its errors.
#[derive(Default)]
pub(in crate::compile) struct Choosing {
    pub is_on: bool,
    /// How many choices have been written.
    pub choices: usize,
    /// Whether lists of different lengths have met, which would have been allowed had it been on.
    pub met_uneven: bool,
    /// The values that unfinished statements have worked out, which a chooser knows too.
    pub held: Vec<Held>,
    /// In `let keep = [... for i in ...]`: the place of `i`, and `keep`.
    pub being_built: Option<(Span, Arc<str>)>,
    /// The lists in the user's own code.
    pub lists: Vec<ListBuilt>,
}

pub(in crate::compile) struct ListBuilt {
    pub span: Span,
    /// The first register of each item, and the first after the last.
    pub starts: Vec<Reg>,
    pub end: Reg,
}

pub(in crate::compile) struct Held {
    /// `None` where the text of the span is all that it has.
    pub name: Option<Arc<str>>,
    pub span: Span,
    pub value: Value,
}

impl Choosing {
    pub fn hold(&mut self, value: &Value, span: &Span, name: impl FnOnce() -> Option<String>) {
        if self.is_on {
            self.held.push(Held {
                name: name().map(Arc::from),
                span: span.clone(),
                value: value.clone(),
            });
        }
    }
}
