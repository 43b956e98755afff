//! Turns back into registers the arrays that gain nothing by being arrays.
//!
//! Arrays that stores, merges and loops connect are a *family*, and share their fate. Once a short loop is
//! unrolled, its stores are at fixed places, where a register is free and keeps its own range. And tables
//! are made only of registers, so short lists are better as those unless a loop keeps storing in them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::{ArrayOp, Op, Operand, Program, Reg, Stmt, visit};

const LONGEST_OUTSIDE_LOOPS: usize = 8;
/// With no more items than this in all its arrays, a whole loop may yet become one table.
const MOST_SOLVABLE: usize = 5;

/// Whether it flattened any, which leaves the registers out of order.
pub(super) fn flatten_needless(program: &mut Program) -> bool {
    if program.lengths.is_empty() {
        return false;
    }
    let mut families = Families::default();
    let (mut rolled, mut in_loops) = (Vec::new(), FxHashSet::default());
    visit(&program.body, &mut |stmt| match stmt {
        Stmt::Let(
            reg,
            Op::Array(ArrayOp::Store {
                array, position, ..
            }),
        ) => {
            families.join(*reg, *array);
            rolled.extend(position.reg().map(|_| *reg));
        }
        Stmt::If(branch) => {
            let arrays = branch.results.iter();
            for merge in arrays.filter(|it| program.lengths.contains_key(&it.output)) {
                families.join(merge.output, merge.then);
                families.join(merge.output, merge.otherwise);
            }
        }
        Stmt::Loop(repeat) => {
            let arrays = repeat.carried.iter();
            for carried in arrays.filter(|it| program.lengths.contains_key(&it.reg)) {
                families.join(carried.reg, carried.first);
                families.join(carried.reg, carried.next);
            }
            visit(&repeat.body, &mut |inner| {
                if let Stmt::Let(reg, Op::Array(ArrayOp::Store { .. })) = inner {
                    in_loops.insert(*reg);
                }
            });
        }
        _ => {}
    });
    let heads: FxHashMap<Reg, Reg> = (program.lengths.keys())
        .map(|reg| (*reg, families.head(*reg)))
        .collect();
    rolled.retain(|reg| in_loops.contains(reg) || program.lengths[reg] > LONGEST_OUTSIDE_LOOPS);
    let kept: FxHashSet<Reg> = rolled.iter().map(|reg| heads[reg]).collect();
    let items: usize = kept.iter().map(|head| program.lengths[head]).sum();
    program.flatten_arrays(|reg| items <= MOST_SOLVABLE || !kept.contains(&heads[&reg]));
    program.lengths.len() < heads.len()
}

/// Union-find.
#[derive(Default)]
struct Families(FxHashMap<Reg, Reg>);

impl Families {
    fn head(&mut self, mut reg: Reg) -> Reg {
        while let Some(&parent) = self.0.get(&reg) {
            let above = self.0.get(&parent).copied().unwrap_or(parent);
            self.0.insert(std::mem::replace(&mut reg, above), above);
        }
        reg
    }

    fn join(&mut self, array: Reg, other: Operand) {
        let head = self.head(array);
        if let Some(other) = other.reg().map(|it| self.head(it)).filter(|it| *it != head) {
            self.0.insert(head, other);
        }
    }
}
