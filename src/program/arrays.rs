//! Arrays: registers that hold one field of a whole list, so that a store costs the same at any length.
//!
//! They are values like any other. A store gives a new array and leaves the old one as it was, and an `if`
//! or a loop merges or carries them. It is for an engine to see that the old one is dead, and to write over it.
//!
//! ```text
//! life[them] -= 3      before = Array a, b, c      old = Load before, them
//!                      new = Add old, -3           after = Store before, them, new
//! ```
//!
//! An array's range bounds all its items. A constant in place of an array is one that no trial reads.

use super::builder::Builder;
use super::op::{ArrayOp, BinOp, Op};
use super::operand::{Operand, Reg};
use super::range::Range;

impl Builder {
    /// `None` unless it is an array.
    pub fn length(&self, operand: Operand) -> Option<usize> {
        self.lengths.get(&operand.reg()?).copied()
    }

    pub fn array_register(&mut self, range: Range, length: usize) -> Reg {
        let reg = self.register(range);
        self.lengths.insert(reg, length);
        reg
    }

    pub fn load(&mut self, array: Operand, position: Operand) -> Operand {
        self.op(Op::Array(ArrayOp::Load { array, position }))
    }

    pub fn store(&mut self, array: Operand, position: Operand, value: Operand) -> Operand {
        self.op(Op::Array(ArrayOp::Store {
            array,
            position,
            value,
        }))
    }

    pub fn array_of(&mut self, items: &[Operand]) -> Operand {
        self.op(Op::Array(ArrayOp::Of(items.into())))
    }

    /// The array that over half of these items were loaded from, each from its own place.
    pub fn source_of(&self, items: &[Operand]) -> Option<Operand> {
        let sources = || {
            (1..).zip(items).filter_map(|(place, item)| {
                let (array, from) = self.fixed_load(*item)?;
                (from == place && self.length(array) == Some(items.len())).then_some(array)
            })
        };
        let source = sources().next()?;
        (2 * sources().filter(|it| *it == source).count() > items.len()).then_some(source)
    }

    /// The array and place that an operand was loaded from, if the place is a constant.
    fn fixed_load(&self, operand: Operand) -> Option<(Operand, i32)> {
        match self.definition(operand)? {
            Op::Array(ArrayOp::Load { array, position }) => Some((*array, position.constant()?)),
            _ => None,
        }
    }

    /// None of these reads an array from before a store, which would make an engine copy it.
    pub(super) fn simplify_array(&mut self, op: &ArrayOp) -> Option<Operand> {
        match *op {
            ArrayOp::Of(ref items) => {
                let source = self.source_of(items)?;
                let mut array = source;
                for (place, item) in (1..).zip(items) {
                    if self.fixed_load(*item) != Some((source, place)) {
                        array = self.store(array, place.into(), *item);
                    }
                }
                Some(array)
            }
            ArrayOp::Load { array, position } => match self.definition(array)? {
                Op::Array(ArrayOp::Of(items)) => Some(match position.constant() {
                    Some(place) => items[*Range::exactly(place).places(1, items.len()).start()],
                    None => self.op(Op::Choose(position, items.clone())),
                }),
                &Op::Array(ArrayOp::Store {
                    position: stored,
                    value,
                    ..
                }) => (stored == position).then_some(value),
                _ => None,
            },
            // A record is often put back with most of its fields as they were.
            ArrayOp::Store {
                array,
                position,
                value,
            } => (array.reg().is_none() || self.is_item(array, position, value)).then_some(array),
        }
    }

    /// Whether `value` is what the array holds at `position`.
    fn is_item(&self, array: Operand, position: Operand, value: Operand) -> bool {
        let load = Op::Array(ArrayOp::Load { array, position });
        match (self.definition(array), self.definition(value)) {
            (_, Some(op)) if *op == load => true,
            (Some(Op::Array(ArrayOp::Of(items))), Some(Op::Choose(at, from))) => {
                *at == position && from == items
            }
            (
                Some(Op::Array(ArrayOp::Of(items))),
                Some(Op::Lookup {
                    index,
                    first: 1,
                    values,
                }),
            ) => {
                let listed = values.iter().map(|value| Operand::Const(*value));
                *index == position && listed.eq(items.iter().copied())
            }
            _ => value
                .constant()
                .is_some_and(|it| self.range(array) == Range::exactly(it)),
        }
    }

    /// A choice among evenly spaced items of one array, as a load from it.
    pub(super) fn choose_by_load(
        &mut self,
        position: Operand,
        items: &[Operand],
    ) -> Option<Operand> {
        let (array, _) = self.fixed_load(items[0])?;
        let place = |item: &Operand| {
            let (from, place) = self.fixed_load(*item)?;
            (from == array).then_some(place)
        };
        let places: Vec<i32> = items.iter().map(place).collect::<Option<_>>()?;
        let position = self.evenly_spaced(position, &places)?;
        Some(self.load(array, position))
    }

    /// `places[position]` by arithmetic, if they rise or fall by equal steps.
    pub fn evenly_spaced(&mut self, position: Operand, places: &[i32]) -> Option<Operand> {
        let step = places.get(1).map_or(0, |second| second - places[0]);
        (places.windows(2).all(|pair| pair[1] - pair[0] == step)).then(|| {
            let scaled = self.binary(BinOp::Mul, position, step);
            self.binary(BinOp::Add, scaled, places[0] - step)
        })
    }
}
