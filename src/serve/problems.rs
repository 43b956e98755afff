//! Errors and warnings as data, so that the page can show each at its place.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use crate::diagnostic::{Diagnostic, Span};
use crate::language::bundled_module;

pub(super) type Outcome<T> = Result<T, Problems>;

#[derive(Clone, Default, Serialize)]
pub(super) struct Problems(pub Vec<Problem>);

#[derive(Clone, Serialize)]
pub(super) struct Problem {
    severity: &'static str,
    message: String,
    notes: Vec<String>,
    help: Vec<String>,
    /// As the terminal prints it.
    text: String,
    roll: Option<usize>,
    pub place: Option<Place>,
    pub cell: Option<Cell>,
    #[serde(skip)]
    pub span: Option<Span>,
}

/// Lines and characters count from 1, and the end is just past it.
#[derive(Clone, Serialize)]
pub(super) struct Place {
    pub file: String,
    pub line: usize,
    pub column: usize,
    end_line: usize,
    end_column: usize,
}

/// In the grids of a night, each from 0. The party is the first sheet.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Cell {
    pub sheet: usize,
    pub row: usize,
    pub column: usize,
}

impl Problems {
    pub fn of<'d>(all: impl IntoIterator<Item = &'d Diagnostic>) -> Self {
        let each = all.into_iter().flat_map(|one| {
            [Problem::of(one)]
                .into_iter()
                .chain(Self::of(&one.others).0)
        });
        Self(each.collect())
    }

    pub fn in_roll(mut self, roll: Option<usize>) -> Self {
        self.0.iter_mut().for_each(|problem| problem.roll = roll);
        self
    }

    /// For errors that stop nothing yet.
    pub fn into_warnings(mut self) -> Self {
        self.0
            .iter_mut()
            .for_each(|problem| problem.severity = "warning");
        self
    }

    pub fn first_message(&self) -> &str {
        self.0.first().map_or("", |problem| &problem.message)
    }

    pub fn to_json(&self) -> Value {
        json!({ "type": "error", "problems": self })
    }
}

impl From<Diagnostic> for Problems {
    fn from(error: Diagnostic) -> Self {
        Self::of([&error])
    }
}

impl From<Vec<Diagnostic>> for Problems {
    fn from(errors: Vec<Diagnostic>) -> Self {
        Self::of(&errors)
    }
}

impl Problem {
    /// An error inside the library is placed at the user's call, since that is what she can change.
    fn of(diagnostic: &Diagnostic) -> Self {
        let related = diagnostic.related.iter().map(|(span, _)| span);
        let own = diagnostic
            .place
            .iter()
            .chain(related)
            .find(|span| !is_in_library(span));
        let span = own.or(diagnostic.place.as_ref());
        Self {
            severity: if diagnostic.is_warning {
                "warning"
            } else {
                "error"
            },
            message: diagnostic.message.clone(),
            notes: diagnostic.notes.clone(),
            help: diagnostic.help.clone(),
            text: diagnostic.render_alone(false),
            roll: None,
            place: span.map(Place::of),
            cell: None,
            span: span.cloned(),
        }
    }
}

impl Place {
    fn of(span: &Span) -> Self {
        let (line, column) = span.line_and_column();
        let end = Span {
            start: span.end,
            ..span.clone()
        };
        let (end_line, end_column) = end.line_and_column();
        Self {
            file: span.source.name.replace('\\', "/"),
            line,
            column,
            end_line,
            end_column,
        }
    }
}

fn is_in_library(span: &Span) -> bool {
    let steps = span.source.name.split(['/', '.']);
    let modules = steps.filter_map(|name| bundled_module(name)?.ok());
    let mut units = modules.flat_map(|module| module.units.iter());
    units.any(|unit| {
        let settings = unit.settings.iter().map(|it| &it.span);
        let mut items = unit.functions.iter().map(|it| &it.span).chain(settings);
        items.any(|item| Arc::ptr_eq(&item.source, &span.source))
    })
}
