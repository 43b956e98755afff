//! What statements read and define, for passes and engines that follow the flow of values.

use rustc_hash::FxHashSet;

use super::{ArrayOp, Choice, Op, Operand, Program, Reg, Stmt};

impl Stmt {
    /// The registers that it defines for the rest of its block.
    pub fn each_output(&self, mut visit: impl FnMut(Reg)) {
        match self {
            Self::Let(reg, _) => visit(*reg),
            Self::Roll(roll) => roll.outputs.iter().copied().for_each(visit),
            Self::Order { outputs, .. } | Self::Draw { outputs, .. } => {
                outputs.iter().copied().for_each(visit)
            }
            Self::Sort(sort) => sort.outputs.iter().for_each(|(_, reg)| visit(*reg)),
            Self::Deal(deal) => {
                (deal.fields.iter().flat_map(|field| &field.outputs)).for_each(|reg| visit(*reg))
            }
            Self::Share(share) => visit(share.output),
            Self::Choice(choice) => visit(choice.output),
            Self::If(branch) => branch.results.iter().for_each(|merge| visit(merge.output)),
            Self::Loop(repeat) => repeat.carried.iter().for_each(|carried| visit(carried.reg)),
            Self::Check { .. } | Self::Note(_) => {}
        }
    }

    /// The operands that it names itself, leaving out notes and the statements nested in it.
    pub fn each_operand(&self, mut visit: impl FnMut(Operand)) {
        match self {
            Self::Let(_, op) => op.each_operand(visit),
            Self::Roll(roll) => roll.each_operand(visit),
            Self::Order { items, .. } => items.iter().copied().for_each(visit),
            Self::Sort(sort) => sort.items.iter().copied().for_each(visit),
            Self::Deal(deal) => {
                (deal.fields.iter().flat_map(|field| &field.deck)).for_each(|card| visit(*card))
            }
            Self::Share(share) => share.each_operand(visit),
            Self::Draw { key, .. } => visit(*key),
            Self::Check { ok, shown, .. } => [*ok, *shown].into_iter().for_each(visit),
            Self::Choice(choice) => choice.each_operand(visit),
            Self::If(branch) => {
                visit(branch.condition);
                branch
                    .results
                    .iter()
                    .flat_map(|merge| [merge.then, merge.otherwise])
                    .for_each(visit);
            }
            Self::Loop(repeat) => {
                repeat
                    .carried
                    .iter()
                    .flat_map(|carried| [carried.first, carried.next])
                    .for_each(visit);
            }
            Self::Note(_) => {}
        }
    }

    /// Each output that is only ever a copy, with each operand that it may be a copy of. An array counts as all its items.
    pub fn each_copy(&self, copy: &mut impl FnMut(Reg, Operand)) {
        match self {
            Self::Let(reg, op) => {
                let from = |operand: Operand| copy(*reg, operand);
                match op {
                    Op::Select(_, a, b) => [*a, *b].into_iter().for_each(from),
                    Op::Choose(_, items) | Op::Array(ArrayOp::Of(items)) => {
                        items.iter().copied().for_each(from)
                    }
                    Op::Lookup { values, .. } => {
                        values.iter().map(|it| (*it).into()).for_each(from)
                    }
                    Op::Array(ArrayOp::Load { array, .. }) => [*array].into_iter().for_each(from),
                    Op::Array(ArrayOp::Store { array, value, .. }) => {
                        [*array, *value].into_iter().for_each(from)
                    }
                    Op::Binary(..) => {}
                }
            }
            Self::If(branch) => {
                for merge in &branch.results {
                    copy(merge.output, merge.then);
                    copy(merge.output, merge.otherwise);
                }
            }
            Self::Loop(repeat) => {
                for carried in &repeat.carried {
                    copy(carried.reg, carried.first);
                    copy(carried.reg, carried.next);
                }
            }
            _ => {}
        }
    }
}

/// Every statement of a block at any depth, each before those nested in it.
pub(crate) fn visit<'a>(block: &'a [Stmt], each: &mut impl FnMut(&'a Stmt)) {
    for stmt in block {
        each(stmt);
        match stmt {
            Stmt::If(branch) => {
                visit(&branch.then, each);
                visit(&branch.otherwise, each);
            }
            Stmt::Loop(repeat) => visit(&repeat.body, each),
            _ => {}
        }
    }
}

/// At any depth.
pub(crate) fn first_choice(block: &[Stmt]) -> Option<&Choice> {
    let mut found = None;
    visit(block, &mut |stmt| {
        if let Stmt::Choice(choice) = stmt {
            found = found.or(Some(&**choice));
        }
    });
    found
}

pub(crate) fn has_choices(block: &[Stmt]) -> bool {
    first_choice(block).is_some()
}

/// The number of statements at any depth.
pub(crate) fn size(block: &[Stmt]) -> usize {
    let mut size = 0;
    visit(block, &mut |_| size += 1);
    size
}

/// The registers that a block reads and does not define, in order of first use.
pub(crate) fn free_registers(block: &[Stmt]) -> Vec<Reg> {
    let mut known = FxHashSet::default();
    visit(block, &mut |stmt| {
        stmt.each_output(|reg| known.extend([reg]))
    });
    let mut free = Vec::new();
    visit(block, &mut |stmt| {
        stmt.each_operand(|operand| free.extend(operand.reg().filter(|reg| known.insert(*reg))));
    });
    free
}

/// For each register, how many times a statement or a measure reads it.
pub(crate) fn use_counts(program: &Program) -> Vec<usize> {
    let mut uses = vec![0; program.ranges.len()];
    let mut count = |operand: Operand| {
        operand
            .reg()
            .into_iter()
            .for_each(|reg| uses[reg.index()] += 1)
    };
    visit(&program.body, &mut |stmt| stmt.each_operand(&mut count));
    program
        .measures
        .iter()
        .flat_map(|measure| [measure.value, measure.given])
        .for_each(count);
    uses
}
