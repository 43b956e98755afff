//! Finds the loads at a fixed place that need no column, because they can read the array's own.
//!
//! A scan over a list is a load for each item, so this makes it free. It is safe until something writes over the
//! array, which only a statement that *takes* it can do: a store, a merge or a loop. So every such load is an alias,
//! unless some way through the program reads it after its array is taken.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::simulate::fusion::Fused;
use crate::program::{ArrayOp, Op, Operand, Program, Reg, Stmt};

pub(super) fn find(program: &Program, fused: &Fused) -> FxHashSet<Reg> {
    let mut search = Search {
        program,
        fused,
        aliases: FxHashMap::default(),
        taken: FxHashSet::default(),
    };
    if !program.lengths.is_empty() {
        search.block(&program.body);
        let measured = program.measures.iter().flat_map(|it| [it.value, it.given]);
        measured.for_each(|it| search.read(it));
    }
    search.aliases.into_keys().collect()
}

struct Search<'a> {
    program: &'a Program,
    fused: &'a Fused<'a>,
    /// Each with its array.
    aliases: FxHashMap<Reg, Reg>,
    /// The arrays that may have been written over by now.
    taken: FxHashSet<Reg>,
}

impl Search<'_> {
    fn read(&mut self, operand: Operand) {
        self.fused.each_column(operand, &mut |reg| {
            if (self.aliases.get(&reg)).is_some_and(|array| self.taken.contains(array)) {
                self.aliases.remove(&reg);
            }
        });
    }

    /// Takes an array. A merge or a loop also keeps the column of a plain value, which must therefore be its own.
    fn take(&mut self, operand: Operand) {
        match operand.reg() {
            Some(reg) if self.program.lengths.contains_key(&reg) => _ = self.taken.insert(reg),
            Some(reg) => _ = self.aliases.remove(&reg),
            None => {}
        }
    }

    fn block(&mut self, block: &[Stmt]) {
        for stmt in block {
            match *stmt {
                Stmt::Let(
                    reg,
                    Op::Array(ArrayOp::Load {
                        array: Operand::Reg(array),
                        position: Operand::Const(_),
                    }),
                ) => {
                    self.aliases.insert(reg, array);
                }
                Stmt::Let(
                    _,
                    Op::Array(ArrayOp::Store {
                        array,
                        position,
                        value,
                    }),
                ) => {
                    self.take(array);
                    self.read(position);
                    self.read(value);
                }
                Stmt::If(ref branch) => {
                    self.read(branch.condition);
                    // The arms have different lanes, so neither sees what the other writes.
                    let before = self.taken.clone();
                    self.block(&branch.then);
                    let after_then = std::mem::replace(&mut self.taken, before);
                    self.block(&branch.otherwise);
                    self.taken.extend(after_then);
                    for merge in &branch.results {
                        self.take(merge.then);
                        self.take(merge.otherwise);
                    }
                }
                Stmt::Loop(ref repeat) => {
                    repeat.carried.iter().for_each(|it| self.take(it.first));
                    let before = self.taken.clone();
                    self.block(&repeat.body);
                    repeat.carried.iter().for_each(|it| self.take(it.next));
                    // A turn writes over no array from outside, and the carried ones end as new values.
                    self.taken = before;
                }
                _ => stmt.each_operand(|operand| self.read(operand)),
            }
        }
    }
}
