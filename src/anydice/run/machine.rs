//! The state of a running program.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::free_variables::Uses;
use super::memo::Memo;
use super::pace::Growth;
use crate::anydice::answer::Output;
use crate::anydice::dice::{Builtin, Calculator, Touch, Value};
use crate::anydice::failure::{Attempt, Failure};
use crate::anydice::syntax::{Place, Program, SignatureId, Slot};
use crate::cancel::CancelToken;
use crate::diagnostic::{Diagnostic, Result};

/// A position in `Program::functions` or in `Builtin::ALL`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Callee {
    Written(usize),
    Builtin(usize),
}

pub(super) struct Machine<'a> {
    pub program: &'a Program,
    pub calculator: Calculator,
    /// What each name means now. Scope is dynamic, so a call only has to put back what it changed.
    pub variables: Vec<Option<Value>>,
    /// What the calls in progress will put back.
    pub shadowed: Vec<Option<Value>>,
    pub constants: Vec<Option<Value>>,
    /// For each signature.
    pub callees: Vec<Option<Callee>>,
    /// For each function as written.
    pub uses: &'a [Uses],
    /// For each signature, once it has been needed since the last definition.
    pub free_variables: FxHashMap<SignatureId, Rc<[Slot]>>,
    pub memo: Memo,
    /// For each signature.
    pub growth: Vec<Growth>,
    pub depth: usize,
    pub most_depth: usize,
    /// The greatest depth that the present call has reached, or tried to.
    pub deepest: usize,
    /// The nesting of the bodies of all the calls in progress.
    pub height: usize,
    /// Of the touched numbers that have steered the present run of a function.
    pub touch: Touch,
    /// Work that is too slight to count step by step.
    pub unbilled: usize,
    pub outputs: Vec<(Output, Touch)>,
    pub output_values: usize,
    /// For each `Limit`, where it was first met.
    pub limits_met: [Option<Place>; 2],
    /// The functions that have ended with no `result:`.
    pub without_result: BTreeSet<usize>,
}

impl<'a> Machine<'a> {
    pub fn new(program: &'a Program, uses: &'a [Uses], cancel: &CancelToken) -> Self {
        let builtin = |signature: &String| {
            let found = Builtin::ALL.iter().position(|it| it.signature == signature);
            found.map(Callee::Builtin)
        };
        Self {
            program,
            calculator: Calculator::new(cancel),
            variables: vec![None; program.variables.len()],
            shadowed: Vec::new(),
            constants: vec![None; program.constants],
            callees: program.signatures.iter().map(builtin).collect(),
            uses,
            free_variables: FxHashMap::default(),
            memo: Memo::new(program.signatures.len()),
            growth: vec![Growth::default(); program.signatures.len()],
            depth: 0,
            most_depth: 10,
            deepest: 0,
            height: 0,
            touch: Touch::NONE,
            unbilled: 0,
            outputs: Vec::new(),
            output_values: 0,
            limits_met: [None; 2],
            without_result: BTreeSet::new(),
        }
    }

    /// Counts this work, and all that is unbilled.
    #[inline]
    pub fn bill(&mut self, work: usize, place: Place) -> Result<()> {
        let work = work + std::mem::take(&mut self.unbilled);
        let spent = self.calculator.spend(work);
        self.placed(spent, place)
    }

    #[inline]
    pub fn placed<T>(&self, attempt: Attempt<T>, place: Place) -> Result<T> {
        attempt.map_err(|failure| self.failed(failure, place))
    }

    #[cold]
    pub fn failed(&self, failure: Failure, place: Place) -> Diagnostic {
        failure.explain().at(&place.span(&self.program.source))
    }

    #[cold]
    pub fn error(&self, message: impl Into<String>, place: Place) -> Diagnostic {
        Diagnostic::error(message).at(&place.span(&self.program.source))
    }
}
