//! The flow of values between the statements of one block, with each `if` and loop taken as a whole.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::program::{Op, Program, Reg, Stmt, free_registers, visit};

/// Statements are named by their positions in the block.
pub(super) struct Flow {
    /// The registers that each statement reads, with no repeats.
    pub inputs: Vec<SmallVec<[Reg; 4]>>,
    /// The statements that read each statement's outputs, in order.
    pub users: Vec<SmallVec<[usize; 4]>>,
    /// Whether each statement rolls anything.
    pub random: Vec<bool>,
    definitions: FxHashMap<Reg, usize>,
}

impl Flow {
    pub fn new(block: &[&Stmt]) -> Self {
        let mut flow = Self {
            inputs: block.iter().map(|stmt| inputs(stmt)).collect(),
            users: vec![SmallVec::new(); block.len()],
            random: block.iter().map(|stmt| is_random(stmt)).collect(),
            definitions: FxHashMap::default(),
        };
        for (node, stmt) in block.iter().enumerate() {
            for source in flow.inputs[node]
                .iter()
                .filter_map(|reg| flow.definitions.get(reg))
            {
                if flow.users[*source].last() != Some(&node) {
                    flow.users[*source].push(node);
                }
            }
            stmt.each_output(|reg| flow.definitions.extend([(reg, node)]));
        }
        flow
    }

    pub fn len(&self) -> usize {
        self.inputs.len()
    }

    /// `None` for a register from outside the block.
    pub fn definition(&self, reg: Reg) -> Option<usize> {
        self.definitions.get(&reg).copied()
    }

    /// The statements whose outputs this one reads. One can come twice.
    pub fn sources(&self, node: usize) -> impl Iterator<Item = usize> {
        self.inputs[node]
            .iter()
            .filter_map(|reg| self.definition(*reg))
    }
}

pub(super) fn inputs(stmt: &Stmt) -> SmallVec<[Reg; 4]> {
    if matches!(stmt, Stmt::If(_) | Stmt::Loop(_)) {
        return free_registers(std::slice::from_ref(stmt)).into();
    }
    let mut regs = SmallVec::new();
    stmt.each_operand(|operand| regs.extend(operand.reg()));
    regs.sort_unstable();
    regs.dedup();
    regs
}

pub(super) fn is_random(stmt: &Stmt) -> bool {
    let mut random = false;
    visit(std::slice::from_ref(stmt), &mut |stmt| {
        random |= matches!(
            stmt,
            Stmt::Roll(_) | Stmt::Order { .. } | Stmt::Deal(_) | Stmt::Share(_) | Stmt::Draw { .. }
        );
    });
    random
}

pub(super) fn outputs(stmt: &Stmt) -> SmallVec<[Reg; 4]> {
    let mut regs = SmallVec::new();
    stmt.each_output(|reg| regs.push(reg));
    regs
}

/// For each register, the operation that a `Let` gives it.
pub(super) fn definitions(program: &Program) -> Vec<Option<&Op>> {
    let mut definitions = vec![None; program.ranges.len()];
    visit(&program.body, &mut |stmt| {
        if let Stmt::Let(reg, op) = stmt {
            definitions[reg.index()] = Some(op);
        }
    });
    definitions
}
