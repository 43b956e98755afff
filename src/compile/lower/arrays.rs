//! Lets an `if` or a loop pass on a whole array, where it would otherwise merge or carry each item.
//! `stores` says how a list comes to be one.

use rustc_hash::FxHashMap;

use super::lowering::Lowering;
use crate::compile::values::layout::{SHORTEST_ARRAY, columns};
use crate::compile::values::value::{Scalar, Value};
use crate::program::{Arm, ArrayOp, Block, Carried, Op, Operand, Range, Reg, Stmt};

/// The indices of an array's items, among the scalars of all that is merged or carried.
pub(super) type Column = Vec<usize>;

fn pick<T: Copy>(column: &[usize], all: &[T]) -> Vec<T> {
    column.iter().map(|index| all[*index]).collect()
}

impl Lowering<'_> {
    fn array_columns<'v>(
        &self,
        kinds: impl IntoIterator<Item = &'v Value>,
        is_wanted: impl Fn(&[usize]) -> bool,
    ) -> Vec<Column> {
        if self.builder.lengths.is_empty() {
            return Vec::new();
        }
        let mut columns = columns(kinds);
        columns.retain(|column| column.len() >= SHORTEST_ARRAY && is_wanted(column));
        columns
    }

    /// Takes the items of arrays out of what the arms give, and adds the arrays at the end.
    /// `scalars` has `None` where an arm has no value.
    pub(super) fn merge_as_arrays<'v>(
        &mut self,
        kinds: impl IntoIterator<Item = &'v Value>,
        scalars: [&[Option<Scalar>]; 2],
        arms: &mut [Arm; 2],
    ) -> Vec<Column> {
        let is_missing = |side: usize, column: &[usize]| scalars[side][column[0]].is_none();
        let columns = self.array_columns(kinds, |column| {
            let [then, otherwise] = [0, 1].map(|side| pick(column, &arms[side].values));
            let differing = then.iter().zip(&otherwise).filter(|(a, b)| a != b);
            2 * differing.count() > column.len()
                && (self.builder.source_of(&then))
                    .or(self.builder.source_of(&otherwise))
                    .is_some()
        });
        let mut arrays = vec![[None; 2]; columns.len()];
        for (side, arm) in arms.iter_mut().enumerate() {
            self.builder.reopen(std::mem::take(&mut arm.block));
            for (column, pair) in columns.iter().zip(&mut arrays) {
                if !is_missing(side, column) {
                    pair[side] = Some(self.builder.array_of(&pick(column, &arm.values)));
                }
                (column.iter()).for_each(|index| arm.values[*index] = Operand::FALSE);
            }
            arm.block = self.builder.close();
        }
        // `return fighters` gives the result the same array as the variable. If they also share what the other
        // arm gives, there is one merge, and nothing to copy.
        let whole = arrays.iter().filter_map(|[a, b]| a.zip(*b));
        let partners: FxHashMap<_, _> = whole
            .flat_map(|(a, b)| [((1, a), b), ((0, b), a)])
            .collect();
        for pair in arrays {
            for (side, arm) in arms.iter_mut().enumerate() {
                let partner = || partners.get(&(side, pair[1 - side]?)).copied();
                let array = pair[side].or_else(partner);
                arm.values.push(array.unwrap_or(Operand::FALSE));
            }
        }
        columns
    }

    /// Puts loads from the merged arrays, which `merged` ends with, in their items' places.
    pub(super) fn load_merged(&mut self, columns: &[Column], merged: &mut Vec<Operand>) {
        let arrays = merged.split_off(merged.len() - columns.len());
        self.load_columns(columns, &arrays, merged);
    }

    pub(super) fn load_columns(
        &mut self,
        columns: &[Column],
        arrays: &[Operand],
        into: &mut [Operand],
    ) {
        for (column, array) in columns.iter().zip(arrays) {
            for (place, index) in (1..).zip(column) {
                into[*index] = self.builder.load(*array, place.into());
            }
        }
    }

    /// Closes a loop's body, which was written with `state` as a register for each scalar of `kinds`. Where a turn
    /// ends with an array, that is carried in place of its items, and they are loaded from it as a turn starts.
    /// The arrays end `state`, and are in the order of the columns.
    pub(super) fn close_carrying_arrays<'v>(
        &mut self,
        kinds: impl IntoIterator<Item = &'v Value>,
        state: &mut Vec<Carried>,
    ) -> (Block, Vec<Column>) {
        let part = |column: &[usize], part: fn(&Carried) -> Operand| -> Vec<Operand> {
            column.iter().map(|index| part(&state[*index])).collect()
        };
        let columns = self.array_columns(kinds, |column| {
            self.builder
                .source_of(&part(column, |it| it.next))
                .is_some()
        });
        let nexts: Vec<Operand> = (columns.iter())
            .map(|column| self.builder.array_of(&part(column, |it| it.next)))
            .collect();
        let turn = self.builder.close();
        let (mut body, mut arrays) = (Block::new(), Vec::new());
        let mut is_loaded = vec![false; state.len()];
        for (column, next) in columns.iter().zip(nexts) {
            let first = self.builder.array_of(&part(column, |it| it.first));
            let items: Vec<Reg> = column.iter().map(|index| state[*index].reg).collect();
            let ranges = items.iter().map(|item| self.builder.range((*item).into()));
            let range = ranges.reduce(Range::join).unwrap_or(Range::ANY);
            let reg = self.builder.array_register(range, items.len());
            body.extend((1..).zip(items).map(|(place, item)| {
                let (array, position) = (reg.into(), Operand::Const(place));
                Stmt::Let(item, Op::Array(ArrayOp::Load { array, position }))
            }));
            column.iter().for_each(|index| is_loaded[*index] = true);
            arrays.push(Carried { reg, first, next });
        }
        body.extend(turn);
        let mut is_loaded = is_loaded.into_iter();
        state.retain(|_| is_loaded.next() != Some(true));
        state.extend(arrays);
        (body, columns)
    }
}
