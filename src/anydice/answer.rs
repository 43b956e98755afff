//! What a program gave.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Source, Span};

#[derive(Debug)]
pub(crate) struct Answer {
    pub source: Arc<Source>,
    /// Never empty.
    pub outputs: Vec<Output>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug)]
pub(crate) struct Output {
    pub name: String,
    /// Each value, lowest first, with its chance. The empty die has none.
    pub chances: Vec<(i64, f64)>,
    pub place: Span,
}
