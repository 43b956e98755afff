//! A narrated program without its notes, nor the arithmetic that only they needed: what a search runs.
//!
//! Unlike the optimiser it keeps every roll, so a trial throws the same dice here as when it is told.

use crate::program::{Block, If, Loop, Operand, Program, Stmt};

pub(super) fn without_notes(program: &Program, wanted: Operand) -> Block {
    let mut needed = Needed {
        registers: vec![false; program.ranges.len()],
        grew: false,
    };
    needed.add(wanted);
    // A loop's turn can need what the turn before left, so one backward walk is not always enough.
    loop {
        needed.grew = false;
        let body = needed.keep(&program.body);
        if !needed.grew {
            return body;
        }
    }
}

struct Needed {
    registers: Vec<bool>,
    grew: bool,
}

impl Needed {
    fn add(&mut self, operand: Operand) {
        if let Some(reg) = operand.reg() {
            self.grew |= !std::mem::replace(&mut self.registers[reg.index()], true);
        }
    }

    fn keep(&mut self, block: &[Stmt]) -> Block {
        let mut kept: Block = block
            .iter()
            .rev()
            .filter_map(|stmt| self.statement(stmt))
            .collect();
        kept.reverse();
        kept
    }

    fn statement(&mut self, stmt: &Stmt) -> Option<Stmt> {
        match stmt {
            Stmt::Note(_) => return None,
            Stmt::Let(reg, _) if !self.registers[reg.index()] => return None,
            Stmt::Let(_, op) => op.each_operand(|operand| self.add(operand)),
            Stmt::Roll(roll) => roll.each_operand(|operand| self.add(operand)),
            Stmt::Order { .. } | Stmt::Sort(_) | Stmt::Deal(_) | Stmt::Share(_) => {
                stmt.each_operand(|operand| self.add(operand))
            }
            Stmt::Draw { key, .. } => self.add(*key),
            Stmt::Check { ok, shown, .. } => [*ok, *shown]
                .into_iter()
                .for_each(|operand| self.add(operand)),
            Stmt::Choice(_) => {}
            Stmt::If(branch) => return self.branch(branch),
            Stmt::Loop(repeat) => return Some(self.repeat(repeat)),
        }
        Some(stmt.clone())
    }

    fn branch(&mut self, branch: &If) -> Option<Stmt> {
        let results: Vec<_> = branch
            .results
            .iter()
            .filter(|merge| self.registers[merge.output.index()])
            .copied()
            .collect();
        results
            .iter()
            .flat_map(|merge| [merge.then, merge.otherwise])
            .for_each(|operand| self.add(operand));
        let (then, otherwise) = (self.keep(&branch.then), self.keep(&branch.otherwise));
        if results.is_empty() && then.is_empty() && otherwise.is_empty() {
            return None;
        }
        self.add(branch.condition);
        Some(Stmt::If(Box::new(If {
            condition: branch.condition,
            then,
            otherwise,
            results,
        })))
    }

    fn repeat(&mut self, repeat: &Loop) -> Stmt {
        self.add(repeat.condition.into());
        let carried: Vec<_> = repeat
            .carried
            .iter()
            .filter(|carried| self.registers[carried.reg.index()])
            .copied()
            .collect();
        carried
            .iter()
            .flat_map(|carried| [carried.first, carried.next])
            .for_each(|operand| self.add(operand));
        Stmt::Loop(Box::new(Loop {
            carried,
            body: self.keep(&repeat.body),
            ..*repeat
        }))
    }
}
