//! What the conditions around a statement tell of the values that it reads: in `while hp > 0`, `hp` is at least 1.

use rustc_hash::FxHashMap;

use crate::program::{BinOp, Loop, Op, Operand, Range, Reg, Stmt, visit};

/// How many conditions are looked into, where several are joined by `and`.
const MOST_PARTS: usize = 64;

pub(super) type Fact = (Reg, Range);

pub(super) struct Conditions<'a> {
    definitions: FxHashMap<Reg, (BinOp, Operand, Operand)>,
    ranges: &'a [Range],
}

impl<'a> Conditions<'a> {
    pub fn new(block: &[Stmt], ranges: &'a [Range]) -> Self {
        let mut definitions = FxHashMap::default();
        visit(block, &mut |stmt| {
            if let Stmt::Let(reg, Op::Binary(op @ (BinOp::Lt | BinOp::And | BinOp::Or), a, b)) =
                stmt
            {
                definitions.insert(*reg, (*op, *a, *b));
            }
        });
        Self {
            definitions,
            ranges,
        }
    }

    /// The bounds on a value where these facts hold.
    pub fn range(&self, value: Operand, facts: &[Fact]) -> Range {
        let own = facts.iter().filter(|(reg, _)| value == (*reg).into());
        own.fold(Range::of(value, self.ranges), |range, fact| {
            range.meet(fact.1)
        })
    }

    /// What follows where a condition has this truth.
    pub fn facts(&self, condition: Operand, holds: bool) -> Vec<Fact> {
        let from = |low: i64| Range::cut((low, i64::MAX));
        let up_to = |high: i64| Range::cut((i64::MIN, high));
        let (mut facts, mut parts) = (Vec::new(), vec![condition]);
        for _ in 0..MOST_PARTS {
            let Some(part) = parts.pop() else { break };
            let definition = part.reg().and_then(|reg| self.definitions.get(&reg));
            match (definition, holds) {
                (Some(&(BinOp::And, a, b)), true) | (Some(&(BinOp::Or, a, b)), false) => {
                    parts.extend([a, b]);
                }
                (Some(&(BinOp::Lt, Operand::Const(bound), Operand::Reg(reg))), _) => {
                    let bound = i64::from(bound);
                    facts.push((reg, if holds { from(bound + 1) } else { up_to(bound) }));
                }
                (Some(&(BinOp::Lt, Operand::Reg(reg), Operand::Const(bound))), _) => {
                    let bound = i64::from(bound);
                    facts.push((reg, if holds { up_to(bound - 1) } else { from(bound) }));
                }
                _ => {}
            }
        }
        facts
    }

    /// What holds of a loop's carried values as any turn starts, the first or a later one.
    pub fn facts_in_turn(&self, repeat: &Loop) -> Vec<Fact> {
        let Some(condition) = repeat.carried.iter().find(|it| it.reg == repeat.condition) else {
            return Vec::new();
        };
        let [first, next] = [condition.first, condition.next].map(|it| self.facts(it, true));
        let told = (repeat.carried.iter())
            .filter(|it| next.iter().any(|(reg, _)| it.next == (*reg).into()));
        told.map(|it| {
            let range = self
                .range(it.first, &first)
                .join(self.range(it.next, &next));
            (it.reg, range)
        })
        .collect()
    }
}
