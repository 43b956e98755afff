//! Takes a sum, a `min` or a `max` apart into its leaves, and puts leaves together again.

use std::collections::BTreeMap;

use super::graph::Graph;
use crate::program::{BinOp, Op, Operand, Reg};

/// No sum is taken apart unless it stays under this however its terms are grouped.
pub(super) const MOST_SUM: i64 = 1 << 29;

/// A sum, a `min` or a `max`, in whatever order it was written.
pub(super) struct Fold {
    pub op: BinOp,
    /// Each with what it is multiplied by, which is 1 unless this is a sum.
    pub leaves: Vec<(Operand, i32)>,
}

/// The fold that an operation is a step of. On truths, `and` is `min` and `or` is `max`.
pub(super) fn fold_of(op: &Op) -> Option<BinOp> {
    match op {
        Op::Binary(BinOp::Add | BinOp::Sub, ..) | Op::Binary(BinOp::Mul, _, Operand::Const(_)) => {
            Some(BinOp::Add)
        }
        Op::Binary(BinOp::Min | BinOp::And, ..) => Some(BinOp::Min),
        Op::Binary(BinOp::Max | BinOp::Or, ..) => Some(BinOp::Max),
        _ => None,
    }
}

impl Graph<'_> {
    /// The leaves of a fold as one value, taken in the order given.
    pub fn chain(&mut self, op: BinOp, leaves: &[(Operand, i32)]) -> Operand {
        let mut total = None;
        for &(leaf, times) in leaves {
            total = Some(match total {
                None => self.binary(BinOp::Mul, leaf, times),
                Some(total) if times == -1 => self.binary(BinOp::Sub, total, leaf),
                Some(total) if times == 1 => self.binary(op, total, leaf),
                Some(total) => {
                    let part = self.binary(BinOp::Mul, leaf, times);
                    self.binary(op, total, part)
                }
            });
        }
        total.unwrap_or(0.into())
    }

    /// The fold that ends at `root`, taken apart at each node that `opens`. `None` for a sum that could overflow.
    pub fn fold(&mut self, root: Reg, opens: impl Fn(&mut Self, Reg) -> bool) -> Option<Fold> {
        let op = fold_of(self.definition(root.into())?)?;
        let (mut waiting, mut leaves) = (BTreeMap::from([(Operand::Reg(root), 1_i64)]), Vec::new());
        let mut size = 0;
        // Constants sort last, and then each node comes before its operands.
        while let Some((node, times)) = waiting.pop_last() {
            self.work += 60;
            if times.abs() > MOST_SUM {
                return None;
            }
            let step = self
                .definition(node)
                .filter(|it| fold_of(it) == Some(op))
                .cloned();
            let step = step.filter(|_| {
                node.reg()
                    .is_some_and(|reg| reg == root || opens(self, reg))
            });
            let parts = match step {
                Some(Op::Binary(BinOp::Mul, a, Operand::Const(factor))) => {
                    [Some((a, i64::from(factor))), None]
                }
                Some(Op::Binary(way, a, b)) => [
                    Some((a, 1)),
                    Some((b, if way == BinOp::Sub { -1 } else { 1 })),
                ],
                _ => {
                    let (low, high) = self.builder.range(node).wide();
                    size += times.abs() * low.abs().max(high.abs());
                    if op == BinOp::Add && size > MOST_SUM {
                        return None;
                    }
                    size = size.min(MOST_SUM);
                    leaves.extend((times != 0).then_some((node, times as i32)));
                    continue;
                }
            };
            for (part, factor) in parts.into_iter().flatten() {
                let own = waiting.entry(part).or_insert(0);
                *own = if op == BinOp::Add {
                    own.saturating_add(times * factor)
                } else {
                    1
                };
            }
        }
        leaves.reverse();
        Some(Fold { op, leaves })
    }
}
