//! Arrays as plain registers, one for each item: a load becomes a choice, and a store a selection for each.
//!
//! Every other register keeps its number, so a measure or a note still names the same value.

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::model::Program;
use super::op::{ArrayOp, BinOp, Op};
use super::operand::{Operand, Reg};
use super::range::Range;
use super::statement::{Block, Carried, If, Loop, Merge, Stmt};

impl Program {
    /// About how many statements it would gain with no arrays.
    pub fn array_cells(&self) -> usize {
        self.lengths.values().sum()
    }

    pub fn without_arrays(&self) -> Cow<'_, Self> {
        let mut program = Cow::Borrowed(self);
        if !self.lengths.is_empty() {
            program.to_mut().flatten_arrays(|_| true);
        }
        program
    }

    /// `is_picked` must say the same of any two arrays that a store, a merge or a loop connects.
    pub fn flatten_arrays(&mut self, is_picked: impl Fn(Reg) -> bool) {
        let mut flattener = Flattener {
            lengths: self.lengths.extract_if(|reg, _| is_picked(*reg)).collect(),
            builder: Builder::extending(std::mem::take(&mut self.ranges)),
            items: FxHashMap::default(),
        };
        if !flattener.lengths.is_empty() {
            flattener.block(&mut self.body);
        }
        self.ranges = flattener.builder.ranges;
    }
}

struct Flattener {
    builder: Builder,
    /// Of the arrays to flatten.
    lengths: FxHashMap<Reg, usize>,
    items: FxHashMap<Operand, Rc<[Operand]>>,
}

impl Flattener {
    fn item(&self, array: Operand, index: usize) -> Operand {
        self.items.get(&array).map_or(array, |items| items[index])
    }

    fn block(&mut self, block: &mut Block) {
        self.builder.open();
        for mut stmt in std::mem::take(block) {
            if matches!(&stmt, Stmt::Let(reg, Op::Array(op)) if self.operation(*reg, op)) {
                continue;
            }
            match &mut stmt {
                Stmt::If(branch) => self.branch(branch),
                Stmt::Loop(repeat) => self.repeat(repeat),
                _ => {}
            }
            self.builder.push(stmt);
        }
        *block = self.builder.close();
    }

    /// Whether it was on one of our arrays, and has been written afresh.
    fn operation(&mut self, reg: Reg, op: &ArrayOp) -> bool {
        let items = match (op, self.lengths.get(&reg)) {
            (ArrayOp::Of(items), Some(_)) => items[..].into(),
            (
                &ArrayOp::Store {
                    array,
                    position,
                    value,
                },
                Some(&length),
            ) => (0..length)
                .map(|index| {
                    let is_here = self.builder.binary(BinOp::Eq, position, index as i32 + 1);
                    self.builder.select(is_here, value, self.item(array, index))
                })
                .collect(),
            (&ArrayOp::Load { array, position }, _) if self.items.contains_key(&array) => {
                let items = &self.items[&array][..];
                let reached = match position.constant() {
                    Some(place) => &items[Range::exactly(place).places(1, items.len())],
                    None => items,
                };
                self.builder
                    .define(reg, Op::Choose(position, reached.into()));
                return true;
            }
            _ => return false,
        };
        self.items.insert(reg.into(), items);
        true
    }

    fn branch(&mut self, branch: &mut If) {
        self.block(&mut branch.then);
        self.block(&mut branch.otherwise);
        for merge in std::mem::take(&mut branch.results) {
            let Some(&length) = self.lengths.get(&merge.output) else {
                branch.results.push(merge);
                continue;
            };
            let item = |index: usize| {
                let [then, otherwise] =
                    [merge.then, merge.otherwise].map(|it| self.item(it, index));
                if then == otherwise {
                    return then;
                }
                let range = self.builder.range(then).join(self.builder.range(otherwise));
                let output = self.builder.register(range);
                branch.results.push(Merge {
                    output,
                    then,
                    otherwise,
                });
                output.into()
            };
            let items = (0..length).map(item).collect();
            self.items.insert(merge.output.into(), items);
        }
    }

    fn repeat(&mut self, repeat: &mut Loop) {
        let is_array = |carried: &mut Carried| self.lengths.contains_key(&carried.reg);
        let arrays: Vec<Carried> = repeat.carried.extract_if(.., is_array).collect();
        for array in &arrays {
            let range = self.builder.range(array.reg.into());
            let items = (0..self.lengths[&array.reg]).map(|_| self.builder.register(range).into());
            self.items.insert(array.reg.into(), items.collect());
        }
        self.block(&mut repeat.body);
        for array in &arrays {
            let registers = self.items[&array.reg.into()]
                .iter()
                .filter_map(|it| it.reg());
            repeat
                .carried
                .extend(registers.enumerate().map(|(index, reg)| Carried {
                    reg,
                    first: self.item(array.first, index),
                    next: self.item(array.next, index),
                }));
        }
    }
}
