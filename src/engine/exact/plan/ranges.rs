//! Bounds for the registers that the engine's own rewrites have made.

use crate::program::{Range, Reg, Stmt, visit};

/// `known`, and then bounds on each later register of the block.
pub(super) fn extended(block: &[Stmt], known: &[Range]) -> Vec<Range> {
    let mut count = known.len();
    visit(block, &mut |stmt| {
        stmt.each_output(|reg| count = count.max(reg.index() + 1));
    });
    let mut ranges = known.to_vec();
    ranges.resize(count, Range::ANY);
    let is_new = |reg: &Reg| reg.index() >= known.len();
    visit(block, &mut |stmt| match stmt {
        Stmt::Let(reg, op) if is_new(reg) => ranges[reg.index()] = op.range(&ranges),
        Stmt::Roll(roll) => {
            for reg in roll.outputs.iter().filter(|reg| is_new(reg)) {
                ranges[reg.index()] = roll.range(&ranges);
            }
        }
        _ => {}
    });
    ranges
}
