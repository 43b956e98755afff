//! The notes that `trace` tells a trial from. They are written only when asked for.

use std::sync::Arc;

use super::reads::Reads;
use super::values::cells::CellTable;
use super::values::uneven::is_uneven;
use super::values::value::Value;
use crate::program::Builder;
use crate::program::{Note, PathSegment, Phrase, Shown, Stmt};

/// What a program says of itself as it runs. The dice fall alike whichever it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Narration {
    None,
    /// Only what the rules `say`.
    Story,
    /// That, and every call and change.
    Calls,
}

pub(super) struct Narrator<'n> {
    pub builder: &'n mut Builder,
    pub cells: &'n CellTable,
    pub reads: &'n Reads<'n>,
    /// The compiler's count of its work, which showing a large value adds to.
    pub steps: &'n mut usize,
}

impl Narrator<'_> {
    pub fn note(&mut self, note: Note) {
        self.builder.push(Stmt::Note(Box::new(note)));
    }

    pub fn call(&mut self, function: String, arguments: &[(Arc<str>, Value)]) {
        let arguments = self.shown_fields(arguments.iter().map(|(name, value)| (name, value)));
        self.note(Note::Call {
            function,
            arguments,
        });
    }

    pub fn result(&mut self, result: &Value) {
        let result = self.shown(result);
        self.note(Note::Return(result));
    }

    pub fn declaration(&mut self, name: &Arc<str>, value: &Value, starts_turn: bool) {
        if let Some(value) = self.shown(value) {
            self.note(Note::Let {
                name: name.clone(),
                value,
                starts_turn,
            });
        }
    }

    pub fn change(
        &mut self,
        variable: &Arc<str>,
        path: Vec<PathSegment>,
        before: &Value,
        after: &Value,
    ) {
        if let (Some(before), Some(after)) = (self.shown(before), self.shown(after)) {
            self.note(Note::Change {
                variable: variable.clone(),
                path,
                before,
                after,
            });
        }
    }

    pub fn shown(&mut self, value: &Value) -> Option<Shown> {
        *self.steps += 1;
        Some(match value {
            Value::Number(scalar) => Shown::Number(scalar.operand),
            Value::Fraction(it) => Shown::Fraction(it.numerator.operand, it.denominator.operand),
            Value::Truth(scalar) => Shown::Truth(scalar.operand),
            Value::Label(scalar, _) => Shown::Label(scalar.operand),
            Value::Cell(cell, ids) => {
                Shown::Label(
                    self.cells
                        .lookup(self.builder, *cell, ids, |_, label| label),
                )
            }
            Value::List(list) => Shown::List(
                list.values
                    .iter()
                    .filter_map(|item| self.shown(item))
                    .collect(),
            ),
            Value::Record(_) if is_uneven(value) => return None,
            Value::Record(record) => {
                let fields = record.names.iter().zip(&record.values);
                let public: Vec<_> = fields
                    .filter(|(name, _)| !self.reads.is_private(name))
                    .collect();
                Shown::Record(self.shown_fields(public.into_iter()))
            }
            Value::Void(_) | Value::Unset => return None,
        })
    }

    /// A value in the midst of what is said.
    pub fn phrase(&mut self, value: &Value) -> Phrase {
        match value {
            Value::Label(scalar, labels) => Phrase::Label(scalar.operand, labels.possible.clone()),
            other => self
                .shown(other)
                .map_or(Phrase::Words("".into()), Phrase::Value),
        }
    }

    fn shown_fields<'v>(
        &mut self,
        fields: impl Iterator<Item = (&'v Arc<str>, &'v Value)>,
    ) -> Vec<(Arc<str>, Shown)> {
        fields
            .filter_map(|(name, value)| Some((name.clone(), self.shown(value)?)))
            .collect()
    }
}
