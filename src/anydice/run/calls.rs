//! Calling a function: finding it, the depth limit, and the memo.

use std::rc::Rc;

use smallvec::SmallVec;

use super::machine::{Callee, Machine};
use super::memo::{Entry, Key};
use crate::anydice::dice::{Builtin, Limit, Value};
use crate::anydice::limits::{MOST_BYTES_TO_REMEMBER, MOST_CALLS, MOST_HEIGHT};
use crate::anydice::syntax::{Expr, Place, SignatureId, Slot};
use crate::diagnostic::{Diagnostic, Result};
use crate::phrases::grouped;

/// The work of any call, and the further work of one that is not answered at once.
const CALL: usize = 40;
const FRAME: usize = 120;
/// A number that took less work than this is not worth remembering.
const SLIGHT: u64 = 600;

impl Machine<'_> {
    #[inline(never)]
    pub fn call(
        &mut self,
        signature: SignatureId,
        written: &[Expr],
        place: Place,
    ) -> Result<Value> {
        let Some(callee) = self.callees[signature] else {
            return Err(self.unknown(signature, place));
        };
        let mut arguments = SmallVec::<[Value; 4]>::new();
        for argument in written {
            arguments.push(self.evaluate(argument)?);
        }
        self.bill(CALL, place)?;
        self.deepest = self.deepest.max(self.depth + 1);
        if self.depth >= self.most_depth {
            self.limits_met[Limit::FunctionDepth as usize].get_or_insert(place);
            let cut = self.calculator.too_deep();
            return self.placed(cut, place);
        }
        if let Callee::Builtin(index) = callee
            && Builtin::ALL[index].needs_no_dice(&arguments)
        {
            let result = (Builtin::ALL[index].apply)(&mut self.calculator, &arguments);
            return self.placed(result, place);
        }
        let result = self.recall(signature, callee, &mut arguments, place);
        result.map_err(|error| self.blame_outermost(error, callee, place))
    }

    fn recall(
        &mut self,
        signature: SignatureId,
        callee: Callee,
        arguments: &mut [Value],
        place: Place,
    ) -> Result<Value> {
        let room = self.most_depth - self.depth;
        let mut key =
            (self.memo.is_worth_a_look(signature)).then(|| self.key(signature, callee, arguments));
        if let Some(key) = &mut key {
            self.unbilled += key.work();
            if let Some(entry) = self.memo.find(key, self.depth, room) {
                self.deepest = self.deepest.max(self.depth + entry.levels);
                return Ok(entry.value);
            }
        }
        let left = self.calculator.meter.left;
        let deepest = std::mem::replace(&mut self.deepest, self.depth + 1);
        self.growth[signature].enter(self.depth);
        let value = self.expand(callee, arguments, place)?;
        self.bill(FRAME, place)?;
        let (levels, work) = (self.deepest - self.depth, left - self.calculator.meter.left);
        self.deepest = self.deepest.max(deepest);
        let (cut, left) = (
            (levels > room).then_some(levels),
            self.calculator.meter.left,
        );
        let growth = self.growth[signature].leave(self.depth, cut, work, left);
        self.placed(growth, place)?;
        self.memo.note_work(signature, work);
        if let Some(mut key) = key.filter(|_| work > SLIGHT || value.is_dice()) {
            if self.memo.bytes() + self.calculator.bytes() > MOST_BYTES_TO_REMEMBER {
                self.memo.forget();
                self.calculator.forget();
            }
            self.unbilled += 3 * key.work();
            key.depth = cut.map(|_| self.depth);
            let value = value.clone();
            self.memo.insert(
                key,
                Entry {
                    value,
                    levels,
                    work,
                },
            );
        }
        Ok(value)
    }

    fn key(&mut self, signature: SignatureId, callee: Callee, arguments: &[Value]) -> Key {
        let mut values: SmallVec<_> = arguments.iter().cloned().map(Some).collect();
        if let Callee::Written(function) = callee {
            let free = self.free_variables_of(signature, function);
            values.extend(free.iter().map(|slot| self.variables[*slot].clone()));
        }
        Key {
            signature,
            values,
            depth: None,
        }
    }

    fn free_variables_of(&mut self, signature: SignatureId, function: usize) -> Rc<[Slot]> {
        let find = || {
            let written = |signature: SignatureId| match self.callees[signature] {
                Some(Callee::Written(function)) => Some(&self.uses[function]),
                _ => None,
            };
            let parameters = &self.program.functions[function].slots;
            let (free, looks) = self.uses[function].free_variables(parameters, written);
            self.unbilled += 100 + 100 * looks;
            free.into()
        };
        self.free_variables
            .entry(signature)
            .or_insert_with(find)
            .clone()
    }

    /// Refuses a call that the stack might not hold.
    pub fn check_nesting(&self, place: Place) -> Result<()> {
        if self.depth <= MOST_CALLS && self.height <= MOST_HEIGHT {
            return Ok(());
        }
        let message = match self.depth > MOST_CALLS {
            true => format!(
                "calls nest past the limit of {} levels",
                grouped(MOST_CALLS)
            ),
            false => format!(
                "calls, with the brackets and blocks in them, nest past the limit of {} levels",
                grouped(MOST_HEIGHT)
            ),
        };
        Err(self.error(message, place).help(
            "give the function a case that ends it, or set a lower \"maximum function depth\"",
        ))
    }

    /// A mistake inside a function often comes from what the program passed to it.
    #[cold]
    fn blame_outermost(&self, error: Diagnostic, callee: Callee, place: Place) -> Diagnostic {
        let span = place.span(&self.program.source);
        let is_inside = matches!(callee, Callee::Written(_)) && error.place.as_ref() != Some(&span);
        match self.depth == 0 && is_inside {
            true => error.related(&span, "during this call"),
            false => error,
        }
    }

    #[cold]
    fn unknown(&self, signature: SignatureId, place: Place) -> Diagnostic {
        let (program, name) = (self.program, &self.program.signatures[signature]);
        let error = self.error(format!("there is no function `[{name}]` here"), place);
        if let Some(later) = program
            .functions
            .iter()
            .find(|it| it.signature == signature)
        {
            return error
                .related(
                    &later.place.span(&program.source),
                    "this has not been reached",
                )
                .help("move the definition above the line that leads to this call");
        }
        let written = program
            .functions
            .iter()
            .map(|it| program.signatures[it.signature].as_str());
        let known = written.chain(Builtin::ALL.iter().map(|it| it.signature));
        error
            .note("each `?` is a value, and values side by side may read as one, as `3 -1` and `d6 d8` do")
            .suggest(&format!("[{name}]"), known.map(|it| format!("[{it}]")))
            .help("give it the same words as its definition, and put such values in brackets")
    }
}
