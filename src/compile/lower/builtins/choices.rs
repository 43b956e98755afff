//! `choose` and `oppose`, with the names of all that the chooser knows.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::compile::lower::flow::Flow;
use crate::compile::lower::lowering::Lowering;
use crate::compile::narrator::Narration;
use crate::compile::values::uneven::is_uneven;
use crate::compile::values::value::{Scalar, Value};
use crate::diagnostic::{Diagnostic, Span};
use crate::language::syntax::{Expr, ExprKind};
use crate::program::{
    BinOp, Choice, ChoiceItem, ChoicePlace, Chooser, FaultKind, Note, Operand, Origin, Reg, Shown,
    Variable,
};

const NO_OPTION: &str = "there is nothing to choose from; test for that first with `if`, or add an option such as \"pass\"";
const UNSOLVED: &str = "this choice has no goal to aim at here";

/// A fixed value with more parts than this is a table or a sheet, and says nothing of a situation.
const LARGEST_FIXED: usize = 32;

impl Lowering<'_> {
    pub(super) fn choice(&mut self, chooser: Chooser, options: &Expr, span: &Span) -> Flow<Value> {
        let nothing = || FaultKind::Required(NO_OPTION.into());
        if let ExprKind::Range(first, last) = &options.kind {
            let (first, last) = (self.number(first)?, self.number(last)?);
            let has_any = self.combine(BinOp::Le, first, last);
            self.check(has_any, 0.into(), &options.span, nothing)?;
            let ends = [first.operand, last.operand];
            let number = self.write_choice(chooser, ends, Vec::new(), span)?;
            return Ok(Value::Number(Scalar::rolled(number)));
        }
        let slots = self.slots_of(options)?;
        let (mut has_any, mut items, mut values) = (Scalar::fixed(0), Vec::new(), Vec::new());
        for (filled, value) in slots.filled.iter().zip(slots.items) {
            let is_open = self.as_truth(filled, span)?;
            if let Some(shown) = self.speaker().shown(&value) {
                has_any = self.combine(BinOp::Or, has_any, is_open);
                items.push(ChoiceItem {
                    is_open: is_open.operand,
                    value: shown,
                });
                values.push(value);
            }
        }
        self.check(has_any, 0.into(), &options.span, nothing)?;
        let ends = [1.into(), (items.len() as i32).into()];
        let position = self.write_choice(chooser, ends, items, span)?;
        let item = self.item_at(position, &values, &options.span)?;
        self.read(item, span)
    }

    fn write_choice(
        &mut self,
        chooser: Chooser,
        [first, last]: [Operand; 2],
        items: Vec<ChoiceItem>,
        span: &Span,
    ) -> Flow<Operand> {
        let calls = self.stack.frames.iter().filter_map(|it| it.call.clone());
        let place = Arc::new(ChoicePlace {
            chooser,
            span: span.clone(),
            calls: calls.collect(),
        });
        let told = (self.narration != Narration::None)
            .then(|| Vec::from_iter(items.iter().map(|it| (it.is_open, it.value.clone()))));
        let errors =
            [(0, UNSOLVED), (1, NO_OPTION)].map(|(it, text)| (it, Diagnostic::error(text)));
        let choice = Choice {
            output: Reg(0),
            first,
            last,
            items,
            variables: self.variables_held(),
            place,
            site: self.site(FaultKind::OneOf(errors.into()), span),
        };
        self.choosing.choices += 1;
        self.spend(4 * choice.variables.len(), span)?;
        let taken = self.builder.choice(choice);
        if let Some(items) = told {
            self.speaker().note(Note::Choice {
                is_opponents: chooser == Chooser::Opponent,
                ends: [first, last],
                items,
                taken,
            });
        }
        Ok(taken)
    }

    fn variables_held(&mut self) -> Vec<Variable> {
        let mut held = Vec::new();
        let mut end = self.stack.variables.len();
        for (calls_up, frame) in self.stack.frames.iter().rev().enumerate() {
            let function = frame.item.map(|(id, _)| self.items.name(id).into());
            let origin = Origin::Declared { calls_up, function };
            let mut seen = FxHashSet::default();
            let mut own = Vec::new();
            for variable in self.stack.variables[frame.base..end].iter().rev() {
                let Some(name) = &variable.name else { continue };
                let name = match seen.insert(name) {
                    true => name.to_string(),
                    false => format!("the earlier {name}"),
                };
                own.push((name, origin.clone(), variable.value.clone()));
            }
            held.extend(own.into_iter().rev());
            end = frame.base;
        }
        let (named, unnamed): (Vec<_>, Vec<_>) =
            (self.choosing.held.iter()).partition(|it| it.name.is_some());
        for it in named.into_iter().chain(unnamed) {
            if it.name.is_some() || !it.value.is_fixed() {
                let name = it.name.as_deref().unwrap_or(it.span.text()).to_owned();
                held.push((name, Origin::Expression(it.span.clone()), it.value.clone()));
            }
        }
        let mut variables = Vec::new();
        for (name, origin, value) in held {
            if is_uneven(&value) || (value.size() > LARGEST_FIXED && value.is_fixed()) {
                continue;
            }
            if let Some(shown) = self.speaker().shown(&value) {
                add_parts(name, &origin, shown, &mut variables);
            }
        }
        variables
    }
}

fn add_parts(name: String, origin: &Origin, value: Shown, variables: &mut Vec<Variable>) {
    match value {
        Shown::List(items) => {
            for (position, item) in (1..).zip(items) {
                add_parts(format!("{name}[{position}]"), origin, item, variables);
            }
        }
        Shown::Record(fields) => {
            for (field, part) in fields {
                add_parts(format!("{name}.{field}"), origin, part, variables);
            }
        }
        value => variables.push(Variable {
            name: name.into(),
            origin: origin.clone(),
            value,
        }),
    }
}
