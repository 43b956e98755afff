//! Calls. A function is compiled afresh at each, so a fixed argument stays fixed inside it.

use std::sync::Arc;

use super::builtins::registry::{BUILTINS, Builtin};
use super::flow::{Flow, Halt};
use super::hints;
use super::lowering::Lowering;
use super::stack::Flag;
use crate::compile::resolve::item::{Home, ItemId, ItemKind, Version, full_name, signature};
use crate::compile::values::value::Value;
use crate::diagnostic::{Diagnostic, Span};
use crate::language::syntax::{Argument, Function, ItemName, Name};

impl<'a> Lowering<'a> {
    pub(super) fn call(
        &mut self,
        name: &ItemName,
        arguments: &[Argument],
        span: &Span,
    ) -> Flow<Value> {
        let Some(id) = self.items.function(self.stack.frame().home, name)? else {
            if let Some(builtin) = Builtin::named(&name.name.text)
                .filter(|builtin| builtin.is_public() || self.stack.frame().home == Home::Prelude)
            {
                return builtin.call(self, arguments, span);
            }
            let text = &name.name.text;
            let error = self.error(
                &name.name.span,
                format!("there is no function called `{text}`"),
            );
            if let Some(help) = hints::for_function(text) {
                return Err(error.help(help).into());
            }
            let mut known = self
                .items
                .visible_names(self.stack.frame().home, ItemKind::Function);
            known.extend(
                BUILTINS
                    .iter()
                    .filter(|builtin| builtin.is_public())
                    .map(|builtin| builtin.name.to_owned()),
            );
            return Err(error
                .suggest(text, known)
                .help("`oddsmith rules` lists the library")
                .into());
        };
        let version = self.stack.version_to_use(&self.items, id, span)?;
        let mut given = self.bind(self.function(id, 0).0, name, arguments)?;
        if self.stack.frame().item.is_some_and(|(own, _)| own == id) {
            for (given, passed) in given.iter_mut().zip(&self.stack.frame().passed) {
                *given = given.take().or_else(|| passed.clone());
            }
        }
        self.inline(id, version, given, span)
    }

    /// A call that is in no script. A named argument takes the place of an earlier one.
    pub(super) fn call_with(
        &mut self,
        id: ItemId,
        positional: Vec<Value>,
        named: Vec<(Name, Value)>,
        span: &Span,
    ) -> Flow<Value> {
        let (function, name) = (self.function(id, 0).0, self.items.name(id));
        let form = format!("it is `{name}({})`", signature(function));
        if positional.len() > function.parameters.len() {
            let message = format!("`{name}` must take {} arguments", positional.len());
            return Err(Diagnostic::error(message)
                .at(&function.name.name.span)
                .help(form)
                .into());
        }
        let first_named = positional.len();
        let mut given: Vec<_> = positional.into_iter().map(Some).collect();
        given.resize(function.parameters.len(), None);
        for (key, value) in named {
            let Some(place) = self
                .parameter_of(id, &key.text)
                .filter(|place| *place >= first_named)
            else {
                let known = function.parameters[first_named..]
                    .iter()
                    .map(|parameter| &parameter.name.text);
                let error =
                    Diagnostic::error(format!("`{name}` has no argument called `{}`", key.text));
                return Err(error
                    .at(&key.span)
                    .suggest(&key.text, known)
                    .help(form)
                    .into());
            };
            given[place] = Some(value);
        }
        self.inline(id, self.items[id].versions.len() - 1, given, span)
    }

    pub(super) fn parameter_of(&self, id: ItemId, name: &str) -> Option<usize> {
        let parameters = &self.function(id, 0).0.parameters;
        parameters
            .iter()
            .position(|parameter| *parameter.name.text == *name)
    }

    fn function(&self, id: ItemId, version: usize) -> (&'a Function, Home) {
        match self.items[id].versions[version] {
            Version::Function(function, home) => (function, home),
            _ => unreachable!("only functions replace a function"),
        }
    }

    /// Works out the arguments in the order written, and puts each in its parameter's place.
    fn bind(
        &mut self,
        function: &Function,
        name: &ItemName,
        arguments: &[Argument],
    ) -> Flow<Vec<Option<Value>>> {
        let parameters = &function.parameters;
        let mut given = vec![None; parameters.len()];
        for (position, argument) in arguments.iter().enumerate() {
            let span = argument
                .name
                .as_ref()
                .map_or(&argument.value.span, |name| &name.span);
            let place = match &argument.name {
                Some(name) => parameters
                    .iter()
                    .position(|parameter| parameter.name.text == name.text),
                None => Some(position).filter(|position| *position < parameters.len()),
            };
            let error = match (place, &argument.name) {
                (Some(place), _) if given[place].is_none() => {
                    given[place] = Some(self.value_or_options(&argument.value)?);
                    continue;
                }
                (Some(place), _) => self.error(
                    span,
                    format!("`{}` is given twice", parameters[place].name.text),
                ),
                (None, Some(named)) => self
                    .error(
                        span,
                        format!(
                            "`{}` has no argument called `{}`",
                            full_name(name),
                            named.text
                        ),
                    )
                    .suggest(
                        &named.text,
                        parameters.iter().map(|parameter| &parameter.name.text),
                    ),
                (None, None) => self.error(
                    span,
                    format!("this is one argument too many for `{}`", full_name(name)),
                ),
            };
            return Err(error
                .help(format!(
                    "it is `{}({})`",
                    full_name(name),
                    signature(function)
                ))
                .into());
        }
        Ok(given)
    }

    fn inline(
        &mut self,
        id: ItemId,
        version: usize,
        mut given: Vec<Option<Value>>,
        span: &Span,
    ) -> Flow<Value> {
        let (function, home) = self.function(id, version);
        self.items.used.insert((id, version));
        let named = function.parameters.len();
        for position in 0..named {
            if given[position].is_none() {
                given[position] =
                    Some(self.default_argument(id, version, &given[..position], span)?);
            }
        }
        let arguments: Vec<(Arc<str>, Value)> = (function.parameters.iter().zip(&mut given))
            .filter_map(|(parameter, value)| Some((parameter.name.text.clone(), value.take()?)))
            .collect();
        self.stack.push_frame(home, Some((id, version)), Some(span));
        if self.narrator().is_some() {
            let function = self.items.name(id);
            self.speaker().call(function, &arguments);
        }
        self.stack.frame_mut().is_function = true;
        self.stack.frame_mut().passed = given;
        let ended = self.region(|this| {
            arguments
                .into_iter()
                .for_each(|(name, value)| this.stack.declare(name, value));
            *this.stack.flag(Flag::Result) = this.block(&function.body)?;
            Ok(Value::Unset)
        });
        let result = match (ended, self.stack.flag(Flag::Result).clone()) {
            (Err(Halt::Error(error)), _) => Err(Halt::Error(error)),
            (Err(Halt::Failed(error)), _) => Err(Halt::Failed(error)),
            (_, Value::Unset) => Ok(Value::nothing(&function.body.span)),
            (_, result) => Ok(result),
        };
        if let (Ok(result), Some(mut narrator)) = (&result, self.narrator()) {
            narrator.result(result);
        }
        self.stack.pop_frame();
        result
    }

    /// The next argument's default, from the latest version that has one, in that version's own words.
    fn default_argument(
        &mut self,
        id: ItemId,
        version: usize,
        earlier: &[Option<Value>],
        span: &Span,
    ) -> Flow<Value> {
        let position = earlier.len();
        let found = (0..=version).rev().find_map(|version| {
            let (function, home) = self.function(id, version);
            Some((
                function.parameters.get(position)?.default.as_ref()?,
                function,
                home,
                version,
            ))
        });
        let Some((default, function, home, version)) = found else {
            let (name, original) = (self.items.name(id), self.function(id, 0).0);
            let error = self.error(
                span,
                format!(
                    "`{name}` needs its `{}`",
                    original.parameters[position].name.text
                ),
            );
            return Err(error
                .help(format!("it is `{name}({})`", signature(original)))
                .into());
        };
        self.stack.push_frame(home, Some((id, version)), Some(span));
        for (parameter, value) in function.parameters.iter().zip(earlier.iter().flatten()) {
            self.stack
                .declare(parameter.name.text.clone(), value.clone());
        }
        let value = self.region(|this| this.value(default));
        self.stack.pop_frame();
        value
    }
}
