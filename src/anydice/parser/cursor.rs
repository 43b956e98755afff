//! The parser's place among the tokens, and what it has gathered so far.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::hints;
use super::lexer::{Kind, Token, tokens};
use crate::anydice::limits::MOST_NESTING;
use crate::anydice::syntax::{Function, Place};
use crate::diagnostic::{Diagnostic, Result, Source};

/// Gives each different name the next number.
#[derive(Default)]
pub(super) struct Names {
    pub all: Vec<String>,
    numbers: FxHashMap<String, usize>,
}

impl Names {
    pub fn number(&mut self, name: &str) -> usize {
        if let Some(known) = self.numbers.get(name) {
            return *known;
        }
        self.numbers.insert(name.to_owned(), self.all.len());
        self.all.push(name.to_owned());
        self.all.len() - 1
    }
}

#[derive(Default)]
pub(super) struct Gathered {
    pub variables: Names,
    pub signatures: Names,
    pub functions: Vec<Function>,
    pub constants: usize,
    pub warnings: Vec<Diagnostic>,
    /// Counts of what has been read, by which to tell whether a stretch held any.
    pub reads_and_calls: usize,
    pub results: usize,
}

pub(super) struct Parser<'a> {
    pub source: &'a Arc<Source>,
    pub gathered: Gathered,
    pub is_in_function: bool,
    /// The greatest nesting since it was last reset.
    pub height: usize,
    nesting: usize,
    tokens: Vec<Token<'a>>,
    at: usize,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a Arc<Source>) -> Self {
        let (mut tokens, mut gathered) = (tokens(&source.text), Gathered::default());
        if let [.., comment, _] = tokens[..]
            && comment.kind == Kind::UnclosedComment
        {
            tokens.remove(tokens.len() - 2);
            gathered.warnings.push(
                Diagnostic::warning("this comment is never closed, so nothing after it was run")
                    .at(&comment.place.span(source))
                    .help("end it with another `\\`"),
            );
        }
        Self {
            source,
            gathered,
            is_in_function: false,
            height: 0,
            nesting: 0,
            tokens,
            at: 0,
        }
    }

    pub fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    pub fn ahead(&self, by: usize) -> Token<'a> {
        self.tokens[(self.at + by).min(self.tokens.len() - 1)]
    }

    pub fn next(&mut self) -> Token<'a> {
        self.at += 1;
        self.tokens[(self.at - 1).min(self.tokens.len() - 1)]
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek().is(text);
        self.at += usize::from(is_next);
        is_next
    }

    /// From `first` to the last token taken.
    pub fn since(&self, first: Place) -> Place {
        first.to(self.tokens[(self.at - 1).min(self.tokens.len() - 1)].place)
    }

    /// `example` shows the whole form.
    pub fn expect(&mut self, text: &str, example: &str) -> Result<()> {
        match self.eat(text) {
            true => Ok(()),
            false => Err(self.unexpected(&format!("`{text}`"), example)),
        }
    }

    pub fn close(&mut self, mark: &str, opening: Token, example: &str) -> Result<()> {
        self.expect(mark, example).map_err(|error| {
            let label = format!("this `{}` is not closed", opening.text);
            error.related(&opening.place.span(self.source), label)
        })
    }

    pub fn error(&self, message: impl Into<String>, place: Place) -> Diagnostic {
        Diagnostic::error(message).at(&place.span(self.source))
    }

    /// The error for the next token, where `wanted` should be.
    pub fn unexpected(&self, wanted: &str, example: &str) -> Diagnostic {
        let found = self.peek();
        let message = match found.kind {
            Kind::End => format!("the program ends where {wanted} should come"),
            Kind::UnclosedText => "these quotes are never closed".to_owned(),
            Kind::Text => format!("expected {wanted}, but found text in quotes"),
            _ => format!("expected {wanted}, but found `{}`", found.text),
        };
        let before = self.at.checked_sub(1).and_then(|at| self.tokens.get(at));
        let cure = hints::cure(before, &found, &self.ahead(1));
        self.error(message, found.place)
            .help(cure.map_or_else(|| format!("write it as in `{example}`"), str::to_owned))
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == MOST_NESTING {
            let message = format!("this nests past the limit of {MOST_NESTING} levels");
            return Err(self
                .error(message, self.peek().place)
                .help("move the inner part into a variable or a function"));
        }
        self.nesting += 1;
        self.height = self.height.max(self.nesting);
        let inner = read(self);
        self.nesting -= 1;
        inner
    }
}
