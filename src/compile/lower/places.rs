//! Parts of values, such as `party[i].life`.

use std::sync::Arc;

use super::flow::{Flow, Halt};
use super::lowering::Lowering;
use crate::compile::resolve::item::ItemKind;
use crate::compile::values::cell_errors::missing_column;
use crate::compile::values::value::{Parts, Scalar, Value};
use crate::diagnostic::Span;
use crate::language::syntax::{Expr, ExprKind, Name};
use crate::program::{BinOp, FaultKind, Op, Operand};
use crate::scenario::case::ColumnKind;

#[derive(Clone, Copy)]
pub(super) enum Accessor<'s> {
    Field(&'s Name),
    /// A position that has been checked.
    Item(Scalar, &'s Span),
}

impl Accessor<'_> {
    pub fn is_rolled(&self) -> bool {
        matches!(self, Self::Item(position, _) if position.value().is_none())
    }
}

impl Lowering<'_> {
    /// A field or item, which is left unread if it is a roster's cell.
    pub(super) fn part(&mut self, expr: &Expr) -> Flow<Value> {
        let mut steps = Vec::new();
        let whole = self.path(expr, &mut steps)?;
        self.follow(&whole, &steps)
    }

    /// The value that a chain of fields and positions starts from, and the steps of the chain.
    pub(super) fn path<'s>(
        &mut self,
        expr: &'s Expr,
        steps: &mut Vec<Accessor<'s>>,
    ) -> Flow<Value> {
        match &expr.kind {
            ExprKind::Field(inner, field) => {
                if let Some(module) = self.module_named(inner)? {
                    let setting = self.items.qualified(
                        self.stack.frame().home,
                        ItemKind::Setting,
                        &module,
                        field,
                    );
                    return self.setting(setting?, &expr.span);
                }
                let whole = self.path(inner, steps)?;

                steps.push(Accessor::Field(field));
                Ok(whole)
            }
            ExprKind::Index(inner, index) => {
                let whole = self.path(inner, steps)?;
                let list = self.follow(&whole, steps)?;
                let position = self.position(&list, &inner.span, index)?;
                steps.push(Accessor::Item(position, &expr.span));
                Ok(whole)
            }
            _ => self.value(expr),
        }
    }

    /// The name, if it is a module's and no variable or setting hides it.
    fn module_named(&mut self, expr: &Expr) -> Flow<Option<Name>> {
        let ExprKind::Name(name) = &expr.kind else {
            return Ok(None);
        };
        let is_module = self.stack.find_variable(name).is_none()
            && self.items.is_module(self.stack.frame().home, name)
            && self
                .items
                .find(self.stack.frame().home, ItemKind::Setting, name)?
                .is_none();
        Ok(is_module.then(|| Name {
            text: name.clone(),
            span: expr.span.clone(),
        }))
    }

    fn position(&mut self, list: &Value, list_span: &Span, index: &Expr) -> Flow<Scalar> {
        let Value::List(parts) = list else {
            let error = self.wrong_kind("a list", list, list_span);
            return Err(error
                .help("`[ ]` picks an item of a list, and `.name` a field of a record")
                .into());
        };
        let (value, span, len) = (self.value(index)?, &index.span, parts.values.len());
        if matches!(value, Value::Label(..)) {
            return self.position_by_name(parts, &value, span);
        }
        let position = self.as_number(&value, span)?;
        let ok = self.builder.between(position.operand, 1, len as i32);
        let ok = if len == 0 {
            Scalar::fixed(0)
        } else {
            Scalar::from(ok, &[position])
        };
        self.check(ok, position.operand, span, || FaultKind::Position { len })?;
        Ok(position)
    }

    pub(super) fn position_by_name(
        &mut self,
        list: &Parts,
        name: &Value,
        span: &Span,
    ) -> Flow<Scalar> {
        let wanted = name.scalar().unwrap_or(Scalar::fixed(0));
        let field = Name {
            text: "name".into(),
            span: span.clone(),
        };
        let (mut position, mut names) = (Scalar::fixed(0), Vec::<Arc<str>>::new());
        self.spend(list.values.len(), span)?;
        for (place, item) in list.values.iter().enumerate().rev() {
            let own = match self.cells.name_of_row(item) {
                Some(own) => own.clone(),
                None => self.follow(item, &[Accessor::Field(&field)])?,
            };
            let own = match own {
                Value::Cell(cell, ids) => {
                    self.read_cell_as(ColumnKind::Labels, cell, &ids, false, span)?
                }
                other => other,
            };
            let Value::Label(own, labels) = own else {
                return Err(self
                    .wrong_kind("each `name` to be a label", &own, span)
                    .into());
            };
            names.extend(labels.possible.iter().map(|(_, text)| text.clone()));
            let same = self.combine(BinOp::Eq, own, wanted);
            if same.value() == Some(1) && position.value().is_some_and(|found| found > 0) {
                let error = self.error(
                    span,
                    format!(
                        "two items of this list have {} as their name",
                        name.describe()
                    ),
                );
                return Err(error
                    .help("give them different names, or pick one by its position")
                    .into());
            }
            let place = Operand::from(place as i32 + 1);
            position = Scalar::from(
                self.builder.select(same.operand, place, position.operand),
                &[same, position],
            );
        }
        names.reverse();
        let found = self.combine(BinOp::Ne, position, Scalar::fixed(0));
        self.check(found, wanted.operand, span, || FaultKind::NoSuchName {
            names,
        })?;
        Ok(position)
    }

    pub(super) fn follow(&mut self, value: &Value, steps: &[Accessor]) -> Flow<Value> {
        let Some((step, rest)) = steps.split_first() else {
            return Ok(value.clone());
        };
        match *step {
            Accessor::Field(name) => {
                let (record, position) = self.field_of(value, name)?;
                self.reads.mark_field(record, &name.text);
                self.follow(&record.values[position], rest)
            }
            Accessor::Item(position, span) => {
                let items = value.parts().map_or(&[][..], |parts| &parts.values);
                if let Some(position) = position.value() {
                    if let Value::Label(..) = items[0] {
                        self.steps += items.len() / 8;
                        self.evidence
                            .passed_over
                            .extend(items.iter().filter_map(|item| item.scalar()?.value()));
                    }
                    return self.follow(&items[position as usize - 1], rest);
                }
                // Taking the part from each item first spares choosing all their other fields.
                let mut targets = Vec::new();
                self.add_targets(value, steps, &mut targets)?;
                let number = self.target_number(value, steps)?;
                self.item_at(number, &targets, span)
            }
        }
    }

    /// Adds each part that the steps can lead to, whatever is rolled.
    fn add_targets(
        &mut self,
        value: &Value,
        steps: &[Accessor],
        into: &mut Vec<Value>,
    ) -> Flow<()> {
        let Some(fixed) = steps.iter().position(Accessor::is_rolled) else {
            into.push(self.follow(value, steps)?);
            return Ok(());
        };
        let list = self.follow(value, &steps[..fixed])?;
        let mut items = list.parts().into_iter().flat_map(|parts| &parts.values);
        items.try_for_each(|item| self.add_targets(item, &steps[fixed + 1..], into))
    }

    /// Which of those they do lead to, from 1. So `grid[x][y]` is one choice, and not one for each row.
    pub(super) fn target_number(&mut self, mut value: &Value, steps: &[Accessor]) -> Flow<Operand> {
        let mut number = Operand::Const(1);
        for step in steps {
            let place = self.fixed_place(value, step)?;
            let parts = value.parts().map_or(&[][..], |parts| &parts.values);
            if let (None, Accessor::Item(position, _)) = (place, step) {
                let earlier = self.builder.binary(BinOp::Sub, number, 1);
                let passed = self.builder.binary(BinOp::Mul, earlier, parts.len() as i32);
                number = self.builder.binary(BinOp::Add, passed, position.operand);
            }
            value = parts.get(place.unwrap_or(0)).unwrap_or(value);
        }
        Ok(number)
    }

    /// The part that a step takes, from 0, unless a roll decides it.
    pub(super) fn fixed_place(&self, value: &Value, step: &Accessor) -> Flow<Option<usize>> {
        Ok(match step {
            Accessor::Field(name) => Some(self.field_of(value, name)?.1),
            Accessor::Item(position, _) => position.value().map(|it| it as usize - 1),
        })
    }

    pub(super) fn field_of<'v>(&self, value: &'v Value, name: &Name) -> Flow<(&'v Parts, usize)> {
        let field = &*name.text;
        let Value::Record(record) = value else {
            let error = self.error(
                &name.span,
                format!(
                    "`.{field}` needs a record, but this is {}",
                    value.describe()
                ),
            );
            let help = match value {
                Value::List(_) => format!("pick an item first, as in `list[1].{field}`"),
                _ => format!("leave out `.{field}`"),
            };
            return Err(error.help(help).into());
        };
        if let Some(position) = record.position(field) {
            return Ok((record, position));
        }
        let (place, call) = self.stack.locate(&name.span);
        Err(Halt::Error(
            match missing_column(&self.cells, record, field) {
                Some(error) if error.place.is_some() => {
                    error.related(&call.unwrap_or(place), "read here")
                }
                Some(error) => error.at(&call.unwrap_or(place)),
                None => {
                    let error =
                        self.error(&name.span, format!("this record has no field `{field}`"));
                    match record
                        .names
                        .iter()
                        .find(|own| own.to_lowercase() == field.to_lowercase())
                    {
                        Some(own) => error.help(format!(
                            "it has `{own}`, and letter case matters: spell the two alike"
                        )),
                        None => error.suggest(field, record.names.iter()),
                    }
                    .help(format!("its fields are {}", record.names.join(", ")))
                }
            },
        ))
    }

    /// The item at a position that is not fixed.
    pub(super) fn item_at(
        &mut self,
        position: Operand,
        items: &[Value],
        span: &Span,
    ) -> Flow<Value> {
        let kind = self.cover_all(items, span)?;
        let mut scalars = Vec::new();
        for item in items {
            self.spread(item, &kind, span, &mut scalars)?;
        }
        let width = scalars.len() / items.len();
        let mut column = 0;
        Ok(kind.map(&mut |_, _| {
            let choices = scalars[column..]
                .iter()
                .step_by(width)
                .flatten()
                .map(|scalar| scalar.operand)
                .collect();
            column += 1;
            Scalar::rolled(self.builder.op(Op::Choose(position, choices)))
        }))
    }
}
