//! Moves arithmetic on the results of an `if` or a loop back to where those results are made.
//!
//! "Roll six scores until they total 70, and take the best" would otherwise carry all six out of
//! the loop. With the best worked out beside the total, each score can be forgotten as soon as it
//! is rolled.
//!
//! A result takes one of two values: one for each arm, or a loop's first and next. An operation
//! that reads the results of just one statement is copied for both, and becomes a result itself:
//!
//! ```text
//! before:  a, b, c = if x { d4, d6, d8 } else { 1, 2, 3 };  total = a + b + c
//! after:   total = if x { d4 + d6 + d8 } else { 1 + 2 + 3 }
//! ```
//!
//! For a loop this holds only of results that no turn reads. No operation can fail, so working one
//! out on a turn that is not the last does no harm.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::flow::{is_random, outputs};
use crate::program::{Block, Carried, Merge, Operand, Reg, Sort, Stmt, free_registers};

/// Fewer results than this are cheap to carry.
const MANY_RESULTS: usize = 3;

/// The block with such arithmetic moved, or `None` if it has none. New registers start from `registers`.
/// What is moved may leave results unread, for the caller to cut away.
pub(super) fn hoist(block: &[Stmt], registers: &mut u32) -> Option<Block> {
    let candidates: Vec<Vec<(Reg, [Operand; 2])>> = block.iter().map(movable_results).collect();
    if candidates.iter().all(Vec::is_empty) {
        return None;
    }
    // For each result, its statement and the two values that it may take.
    let mut origins: FxHashMap<Reg, (usize, [Operand; 2])> = FxHashMap::default();
    // Each statement, with those to go before it and the registers that it defines inside.
    let mut places: Vec<(Block, Stmt, FxHashSet<Reg>)> = Vec::new();
    let mut has_moved = false;
    for (stmt, results) in block.iter().zip(candidates) {
        if let Some(place) = only_origin(stmt, &origins) {
            let (before, owner, inside) = &mut places[place];
            let [firsts, seconds] = [0, 1].map(|way| {
                let read =
                    |operand: Operand| operand.reg().map_or(operand, |reg| origins[&reg].1[way]);
                let copy = copied(stmt, read, registers);
                let (made, mut is_inside) = (outputs(&copy), false);
                copy.each_operand(|operand| {
                    is_inside |= operand.reg().is_some_and(|reg| inside.contains(&reg))
                });
                inside.extend(made.iter().filter(|_| is_inside));
                match (&mut *owner, way) {
                    (Stmt::If(it), 0) if is_inside => it.then.push(copy),
                    (Stmt::If(it), _) if is_inside => it.otherwise.push(copy),
                    (Stmt::Loop(it), _) if is_inside => it.body.push(copy),
                    _ => before.push(copy),
                }
                made
            });
            for (reg, copies) in outputs(stmt)
                .into_iter()
                .zip(firsts.into_iter().zip(seconds))
            {
                let values = [copies.0, copies.1].map(Operand::Reg);
                match owner {
                    Stmt::If(it) => it.results.push(Merge {
                        output: reg,
                        then: values[0],
                        otherwise: values[1],
                    }),
                    Stmt::Loop(it) => it.carried.push(Carried {
                        reg,
                        first: values[0],
                        next: values[1],
                    }),
                    _ => {}
                }
                origins.insert(reg, (place, values));
            }
            has_moved = true;
            continue;
        }
        let inside = if results.is_empty() {
            FxHashSet::default()
        } else {
            defined_inside(stmt)
        };
        origins.extend(
            results
                .into_iter()
                .map(|(reg, values)| (reg, (places.len(), values))),
        );
        places.push((Vec::new(), stmt.clone(), inside));
    }
    has_moved.then(|| {
        places
            .into_iter()
            .flat_map(|(before, stmt, _)| before.into_iter().chain([stmt]))
            .collect()
    })
}

/// The results of an `if`, or those of a loop that no turn reads, if they are many and random.
fn movable_results(stmt: &Stmt) -> Vec<(Reg, [Operand; 2])> {
    let results: Vec<_> = match stmt {
        Stmt::If(it) => it
            .results
            .iter()
            .map(|it| (it.output, [it.then, it.otherwise]))
            .collect(),
        Stmt::Loop(it) if it.carried.len() > MANY_RESULTS => {
            let mut read: FxHashSet<Reg> = free_registers(&it.body).into_iter().collect();
            read.extend(it.carried.iter().filter_map(|carried| carried.next.reg()));
            it.carried
                .iter()
                .filter(|it| !read.contains(&it.reg))
                .map(|it| (it.reg, [it.first, it.next]))
                .collect()
        }
        _ => Vec::new(),
    };
    if results.len() >= MANY_RESULTS && is_random(stmt) {
        results
    } else {
        Vec::new()
    }
}

fn defined_inside(stmt: &Stmt) -> FxHashSet<Reg> {
    match stmt {
        Stmt::If(it) => it
            .then
            .iter()
            .chain(&it.otherwise)
            .flat_map(outputs)
            .collect(),
        Stmt::Loop(it) => it.body.iter().chain([stmt]).flat_map(outputs).collect(),
        _ => FxHashSet::default(),
    }
}

/// An operation or a sort on other operands, with new registers for its outputs.
fn copied(stmt: &Stmt, read: impl Fn(Operand) -> Operand, registers: &mut u32) -> Stmt {
    let mut fresh = || Reg(std::mem::replace(registers, *registers + 1));
    match stmt {
        Stmt::Let(_, op) => Stmt::Let(fresh(), op.map(read)),
        Stmt::Sort(sort) => Stmt::Sort(Box::new(Sort {
            items: sort.items.iter().copied().map(read).collect(),
            outputs: sort
                .outputs
                .iter()
                .map(|(place, _)| (*place, fresh()))
                .collect(),
        })),
        other => other.clone(),
    }
}

/// The one statement whose results are all that an operation or a sort reads.
fn only_origin(stmt: &Stmt, origins: &FxHashMap<Reg, (usize, [Operand; 2])>) -> Option<usize> {
    if !matches!(stmt, Stmt::Let(..) | Stmt::Sort(_)) {
        return None;
    }
    let mut places = Vec::new();
    stmt.each_operand(|operand| {
        places.extend(operand.reg().map(|reg| origins.get(&reg).map(|it| it.0)))
    });
    places.dedup();
    if let [place] = places[..] {
        place
    } else {
        None
    }
}
