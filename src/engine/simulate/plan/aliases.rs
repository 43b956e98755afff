//! Finds the loads at a fixed place that need no column, because they can read the array's own.
//!
//! A scan over a list is a load for each item, so this makes it free. It is safe while nothing writes over the
//! array, which only a statement that *takes* it can do: a store, a merge or a loop. So statements are numbered
//! in order, and a load is an alias if its last reader comes before the array's first taker.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::simulate::fusion::Fused;
use crate::program::{ArrayOp, Op, Operand, Program, Reg, Stmt};

/// A merge, a loop or a measure keeps the column of what it reads, which must therefore be the load's own.
const KEPT: usize = usize::MAX;

pub(super) fn find(program: &Program, fused: &Fused) -> FxHashSet<Reg> {
    if program.lengths.is_empty() {
        return FxHashSet::default();
    }
    let mut search = Search {
        fused,
        now: 0,
        loads: Vec::new(),
        last_read: vec![0; program.ranges.len()],
        first_taken: FxHashMap::default(),
    };
    search.block(&program.body);
    for measure in &program.measures {
        search.keep(measure.value);
        search.keep(measure.given);
    }
    let is_safe = |(load, array): &&(Reg, Operand)| {
        search.last_read[load.index()] < search.first_taken.get(array).copied().unwrap_or(KEPT)
    };
    search.loads.iter().filter(is_safe).map(|it| it.0).collect()
}

struct Search<'a> {
    fused: &'a Fused<'a>,
    now: usize,
    /// Each with its array.
    loads: Vec<(Reg, Operand)>,
    last_read: Vec<usize>,
    first_taken: FxHashMap<Operand, usize>,
}

impl Search<'_> {
    fn read(&mut self, operand: Operand) {
        self.fused.each_column(operand, &mut |reg| {
            self.last_read[reg.index()] = self.last_read[reg.index()].max(self.now)
        });
    }

    fn keep(&mut self, operand: Operand) {
        if let Some(reg) = operand.reg() {
            self.last_read[reg.index()] = KEPT;
            self.first_taken.entry(operand).or_insert(self.now);
        }
    }

    fn block(&mut self, block: &[Stmt]) {
        for stmt in block {
            self.now += 1;
            match stmt {
                &Stmt::Let(reg, Op::Array(ArrayOp::Load { array, position }))
                    if position.constant().is_some() =>
                {
                    self.loads.push((reg, array))
                }
                Stmt::If(branch) => {
                    // The end of either arm may write over what is merged.
                    self.block(&branch.then);
                    for merge in &branch.results {
                        self.keep(merge.then);
                        self.keep(merge.otherwise);
                    }
                    self.block(&branch.otherwise);
                    self.read(branch.condition);
                }
                Stmt::Loop(repeat) => {
                    repeat.carried.iter().for_each(|it| self.keep(it.first));
                    self.block(&repeat.body);
                    self.now += 1;
                    repeat.carried.iter().for_each(|it| self.keep(it.next));
                    // What any turn reads, the last may read too.
                    let outer = self.fused.columns_read(std::slice::from_ref(stmt));
                    outer.into_iter().for_each(|reg| self.read(reg.into()));
                }
                _ => stmt.each_operand(|operand| self.read(operand)),
            }
            if let Stmt::Let(_, Op::Array(ArrayOp::Store { array, .. })) = stmt {
                self.first_taken.entry(*array).or_insert(self.now);
            }
        }
    }
}
