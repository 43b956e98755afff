//! Writing to a list at a rolled position.
//!
//! A list stays a `Value` with a scalar for each item, so the rest of the compiler knows nothing of arrays. But
//! after a store those scalars are all loads from one array. The builder sees that when they are next chosen among,
//! stored to, merged or carried, and uses the array. The loads that nothing reads are then dead code.

use super::flow::Flow;
use super::lowering::Lowering;
use super::places::Accessor;
use crate::compile::values::layout::{SHORTEST_ARRAY, columns, each_scalar};
use crate::compile::values::value::Value;
use crate::diagnostic::Span;
use crate::program::{BinOp, Op, Operand};

/// The parts of a list that a path can lead to.
#[derive(Default)]
struct Targets {
    count: usize,
    /// For each scalar of the list, the target that it is in and its new value if that is the one.
    writes: Vec<Option<(usize, Operand)>>,
}

/// One scalar of the new value. For each target: its place in the column, or 0, and what it would get.
struct Write {
    places: Vec<i32>,
    values: Vec<Operand>,
}

impl Lowering<'_> {
    /// `list` with `new` in place of the part at `steps`, of which at least one is rolled.
    pub(super) fn store(
        &mut self,
        list: &Value,
        steps: &[Accessor],
        new: &Value,
        span: &Span,
    ) -> Flow<Value> {
        self.spend(list.size() / 8, span)?;
        let (target, mut targets) = (self.target_number(list, steps)?, Targets::default());
        let list = self.widen(list, steps, &new.unfixed(), &mut targets, span)?;
        let mut scalars = Vec::new();
        each_scalar(&list, &mut |scalar| scalars.push(scalar));
        for column in columns([&list]) {
            let writes = targets.writes_to(&column);
            if writes.is_empty() {
                continue;
            }
            let mut items: Vec<Operand> = column.iter().map(|it| scalars[*it].operand).collect();
            // A strategy is told by the script's own values, so each must have a register.
            let uses_arrays = self.uses_arrays && !self.choosing.is_on;
            if uses_arrays && items.len() >= SHORTEST_ARRAY && target.reg().is_some() {
                self.store_in_array(&mut items, target, writes);
            } else {
                self.store_in_registers(&mut items, target, writes);
            }
            for (index, item) in column.into_iter().zip(items) {
                if !scalars[index].fixed {
                    scalars[index].operand = item;
                }
            }
        }
        let mut scalars = scalars.into_iter();
        Ok(list.map(&mut |_, old| scalars.next().unwrap_or(old)))
    }

    /// Gives each target a kind that covers `new` too, and notes what it would be written.
    fn widen(
        &mut self,
        value: &Value,
        steps: &[Accessor],
        new: &Value,
        targets: &mut Targets,
        span: &Span,
    ) -> Flow<Value> {
        let Some((step, rest)) = steps.split_first() else {
            targets.count += 1;
            return self.pair_up(new, value, span, |_, new, old| {
                targets.writes.push(Some((targets.count - 1, new)));
                old
            });
        };
        let only = self.fixed_place(value, step)?;
        let mut parts = Vec::new();
        for (place, part) in value.parts().iter().flat_map(|it| &it.values).enumerate() {
            parts.push(if only.is_none_or(|only| only == place) {
                self.widen(part, rest, new, targets, span)?
            } else {
                each_scalar(part, &mut |_| targets.writes.push(None));
                part.clone()
            });
        }
        Ok(value.with_parts(parts))
    }

    fn store_in_array(&mut self, items: &mut [Operand], target: Operand, writes: Vec<Write>) {
        let builder = &mut self.builder;
        let before = builder.array_of(items);
        let mut array = before;
        for Write { places, values } in writes {
            let position = builder.evenly_spaced(target, &places).unwrap_or_else(|| {
                builder.op(Op::Choose(
                    target,
                    places.into_iter().map(Operand::Const).collect(),
                ))
            });
            let value = builder.op(Op::Choose(target, values.into()));
            array = builder.store(array, position, value);
        }
        if array != before {
            for (place, item) in (1..).zip(items) {
                *item = builder.load(array, place.into());
            }
        }
    }

    fn store_in_registers(&mut self, items: &mut [Operand], target: Operand, writes: Vec<Write>) {
        for Write { places, values } in writes {
            let each = (1..).zip(places).zip(values);
            for ((number, place), value) in each.filter(|((_, place), _)| *place > 0) {
                let is_here = self.builder.binary(BinOp::Eq, target, number);
                let item = &mut items[place as usize - 1];
                *item = self.builder.select(is_here, value, *item);
            }
        }
    }
}

impl Targets {
    /// One for each scalar that a target has in this column. Where the new value is a list, that is several.
    fn writes_to(&self, column: &[usize]) -> Vec<Write> {
        let mut writes: Vec<Write> = Vec::new();
        let mut latest = None;
        for (place, index) in (1..).zip(column) {
            let Some((target, value)) = self.writes[*index] else {
                continue;
            };
            let nth = match latest {
                Some((last, nth)) if last == target => nth + 1,
                _ => 0,
            };
            latest = Some((target, nth));
            if nth == writes.len() {
                writes.push(Write {
                    places: vec![0; self.count],
                    values: vec![value; self.count],
                });
            }
            (writes[nth].places[target], writes[nth].values[target]) = (place, value);
        }
        writes
    }
}
