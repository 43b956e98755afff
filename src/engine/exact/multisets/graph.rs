//! The arithmetic on some pools, as a graph in which equal operations are one node.
//!
//! The nodes are the registers of a `Builder`, which simplifies each as it is made. Nothing is in any order, and every
//! way of solving adds its own nodes: `writer` puts those that are needed into a block.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::pools::{Item, ItemId, Pool, PoolId};
use crate::program::{BinOp, Block, Builder, Op, Operand, Range, Reg};

const WORK_PER_NODE: usize = 120;

pub(super) struct Graph<'b> {
    pub builder: &'b mut Builder,
    pub pools: Vec<Pool>,
    pub items: Vec<Item>,
    /// Counted here and paid by the caller, so that making a node cannot fail.
    pub work: usize,
    /// Earlier registers are the program's own.
    first: Reg,
    item_of: FxHashMap<Reg, ItemId>,
    /// For each node from `first`, as far as they have been asked for.
    needs: Vec<Needs>,
    tables: FxHashMap<Reg, Rc<[i32]>>,
}

/// What is left of a block beside its graph.
#[derive(Default)]
pub(super) struct Rest {
    pub kept: Block,
    /// Each register that the graph must define, with its node.
    pub roots: Vec<(Reg, Operand)>,
}

/// What a node is worked out from.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    pub items: Few<ItemId>,
    pub others: Few<Reg>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Few<T> {
    None,
    One(T),
    /// The lesser comes first.
    Two(T, T),
    Many,
}

impl<T: Copy + Ord> Few<T> {
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::None, it) | (it, Self::None) => it,
            (Self::Many, _) | (_, Self::Many) => Self::Many,
            (Self::One(a), Self::One(b)) if a != b => Self::Two(a.min(b), a.max(b)),
            (Self::One(c), two @ Self::Two(a, b)) | (two @ Self::Two(a, b), Self::One(c))
                if c == a || c == b =>
            {
                two
            }
            (a, b) if a == b => a,
            _ => Self::Many,
        }
    }
}

/// The registers that `starts` lead to and that are not `seen` yet, each after all that it leads to.
pub(super) fn post_order(
    starts: impl IntoIterator<Item = Operand>,
    seen: &mut FxHashSet<Reg>,
    mut leads_to: impl FnMut(Reg, &mut dyn FnMut(Operand)),
) -> Vec<Reg> {
    let (mut order, mut stack) = (Vec::new(), Vec::new());
    for start in starts {
        stack.extend(start.reg().map(|reg| (reg, false)));
        while let Some((reg, is_finished)) = stack.pop() {
            if is_finished {
                order.push(reg);
            } else if seen.insert(reg) {
                stack.push((reg, true));
                let below = stack.len();
                leads_to(reg, &mut |next| {
                    stack.extend(next.reg().map(|it| (it, false)))
                });
                stack[below..].reverse();
            }
        }
    }
    order
}

impl<'b> Graph<'b> {
    pub fn new(builder: &'b mut Builder) -> Self {
        Self {
            first: builder.next_register(),
            builder,
            pools: Vec::new(),
            items: Vec::new(),
            work: 0,
            item_of: FxHashMap::default(),
            needs: Vec::new(),
            tables: FxHashMap::default(),
        }
    }

    /// Gives the new item's registers.
    pub fn add_item(&mut self, pool: PoolId, rank: usize) -> Vec<Reg> {
        let (item, mut regs) = (self.items.len(), Vec::new());
        for values in &self.pools[pool].fields {
            let reg = self.builder.register(Range::around(values));
            self.item_of.insert(reg, item);
            self.tables.insert(reg, values[..].into());
            self.work += WORK_PER_NODE + values.len();
            regs.push(reg);
        }
        self.pools[pool].items.push(item);
        self.items.push(Item {
            pool,
            regs: regs.clone(),
            rank,
        });
        regs
    }

    /// A register that stands for a count up to `most`, until a way to roll it is chosen.
    pub fn add_count(&mut self, most: usize) -> Reg {
        const MOST_TABULATED: usize = 64;
        let reg = self.builder.register(Range::cut((0, most as i64)));
        if most <= MOST_TABULATED {
            self.tables.insert(reg, (0..=most as i32).collect());
        }
        reg
    }

    pub fn item(&self, operand: Operand) -> Option<ItemId> {
        self.item_of.get(&operand.reg()?).copied()
    }

    pub fn pool_of(&self, item: ItemId) -> &Pool {
        &self.pools[self.items[item].pool]
    }

    pub fn definition(&self, operand: Operand) -> Option<&Op> {
        operand.reg().filter(|reg| *reg >= self.first)?;
        self.builder.definition(operand)
    }

    pub fn op(&mut self, op: Op) -> Operand {
        self.work += WORK_PER_NODE
            + match &op {
                Op::Choose(_, items) => 4 * items.len(),
                Op::Lookup { values, .. } => 2 * values.len(),
                _ => 0,
            };
        self.builder.op(match op {
            Op::Binary(test @ (BinOp::Eq | BinOp::Ne | BinOp::Lt | BinOp::Le), a, b) => {
                Op::Binary(test, self.as_far_as(a, b), self.as_far_as(b, a))
            }
            op => op,
        })
    }

    /// An extreme without its last leaves, where they cannot change how it compares with a fixed `bound`. Whether the
    /// highest die is a 7 is then known at the sevens, and not only once every face has been seen.
    fn as_far_as(&self, mut node: Operand, bound: Operand) -> Operand {
        while let (Some(&Op::Binary(way, a, b)), Some(bound)) =
            (self.definition(node), bound.constant())
        {
            let is_moot = |leaf: Operand| match way {
                BinOp::Max => self.builder.range(leaf).high < bound,
                BinOp::Min => self.builder.range(leaf).low > bound,
                _ => false,
            };
            node = match (is_moot(a), is_moot(b)) {
                (_, true) => a,
                (true, _) => b,
                _ => break,
            };
        }
        node
    }

    pub fn binary(&mut self, op: BinOp, a: impl Into<Operand>, b: impl Into<Operand>) -> Operand {
        match (a.into(), b.into()) {
            (Operand::Const(a), Operand::Const(b)) => op.apply(a, b).into(),
            (a, b) => self.op(Op::Binary(op, a, b)),
        }
    }

    /// `values[index]`.
    pub fn look_up(&mut self, index: Operand, values: &[i32]) -> Operand {
        self.op(Op::Lookup {
            index,
            first: 0,
            values: values.into(),
        })
    }

    pub fn needs(&mut self, operand: Operand) -> Needs {
        let Some(last) = operand
            .reg()
            .and_then(|reg| reg.0.checked_sub(self.first.0))
        else {
            return self.known_needs(operand);
        };
        while self.needs.len() <= last as usize {
            let reg = Reg(self.first.0 + self.needs.len() as u32);
            let mut needs = self.known_needs(0.into());
            match (self.builder.definition(reg.into()), self.item_of.get(&reg)) {
                (Some(op), _) => op.each_operand(|operand| {
                    let more = self.known_needs(operand);
                    needs.items = needs.items.and(more.items);
                    needs.others = needs.others.and(more.others);
                }),
                (None, Some(item)) => needs.items = Few::One(*item),
                (None, None) => needs.others = Few::One(reg),
            }
            self.needs.push(needs);
        }
        self.needs[last as usize]
    }

    fn known_needs(&self, operand: Operand) -> Needs {
        match operand.reg() {
            Some(reg) if reg >= self.first => self.needs[(reg.0 - self.first.0) as usize],
            reg => Needs {
                items: Few::None,
                others: reg.map_or(Few::None, Few::One),
            },
        }
    }

    /// All that these nodes are worked out from, themselves included, each after its operands.
    pub fn cone(&mut self, starts: impl IntoIterator<Item = Operand>) -> Vec<Reg> {
        let cone = post_order(starts, &mut FxHashSet::default(), |reg, next| {
            (self.definition(reg.into()).iter()).for_each(|op| op.each_operand(&mut *next))
        });
        self.work += 30 * cone.len();
        cone
    }

    /// A node's value for each face of the one item, or each value of the one small count, that it depends on.
    pub fn table(&mut self, node: Operand) -> Option<Rc<[i32]>> {
        let reg = node.reg()?;
        if let Some(table) = self.tables.get(&reg) {
            return Some(table.clone());
        }
        let needs = self.needs(node);
        let len = match (needs.items, needs.others) {
            (Few::One(item), Few::None) => self.pool_of(item).faces(),
            (Few::None, Few::One(count)) => self.tables.get(&count)?.len(),
            _ => return None,
        };
        let mut is_ready = true;
        let is_known = |operand: Operand| {
            operand
                .reg()
                .is_none_or(|reg| self.tables.contains_key(&reg))
        };
        self.definition(node)?
            .each_operand(|operand| is_ready &= is_known(operand));
        let unknown = match is_ready {
            true => vec![reg],
            false => post_order([node], &mut FxHashSet::default(), |reg, next| {
                let op = self
                    .definition(reg.into())
                    .filter(|_| !is_known(reg.into()));
                op.iter().for_each(|op| op.each_operand(&mut *next))
            }),
        };
        for reg in unknown {
            let Some(op) = self
                .definition(reg.into())
                .filter(|_| !self.tables.contains_key(&reg))
            else {
                continue;
            };
            let mut columns = smallvec::SmallVec::<[&[i32]; 3]>::new();
            let op = op.map(|operand| match operand {
                Operand::Reg(reg) => {
                    columns.push(&self.tables[&reg][..]);
                    Reg(columns.len() as u32 - 1).into()
                }
                fixed => fixed,
            });
            let value = |row: usize| {
                op.evaluate(|operand| match operand {
                    Operand::Reg(column) => columns[column.index()][row],
                    Operand::Const(value) => value,
                })
            };
            let table = (0..len).map(value).collect();
            drop(columns);
            self.tables.insert(reg, table);
            self.work += 2 * WORK_PER_NODE + 5 * len;
        }
        self.tables.get(&reg).cloned()
    }

    /// What a node becomes for each face that an item may show.
    pub fn for_each_face(&mut self, node: Operand, item: ItemId) -> Vec<Operand> {
        let faces = self.pool_of(item).faces();
        if let Some(table) = self
            .table(node)
            .filter(|_| self.needs(node).items == Few::One(item))
        {
            return table.iter().map(|value| (*value).into()).collect();
        }
        let cone = self.cone([node]);
        let mut values = FxHashMap::default();
        let on_face = |face: usize| {
            values.clear();
            let fields = self.items[item].regs.iter().zip(&self.pool_of(item).fields);
            values.extend(fields.map(|(reg, field)| (*reg, Operand::Const(field[face]))));
            self.replace(&cone, &mut values);
            replaced(&values, node)
        };
        (0..faces).map(on_face).collect()
    }

    /// Adds to `values` what each node of a cone becomes, given those that are there already.
    pub fn replace(&mut self, cone: &[Reg], values: &mut FxHashMap<Reg, Operand>) {
        for reg in cone {
            let Some(old) = self.definition((*reg).into()) else {
                continue;
            };
            let new = old.map(|operand| replaced(values, operand));
            if new != *old {
                values.insert(*reg, self.op(new));
            }
        }
        self.work += 20 * cone.len();
    }
}

pub(super) fn replaced(values: &FxHashMap<Reg, Operand>, operand: Operand) -> Operand {
    let known = operand.reg().and_then(|reg| values.get(&reg));
    known.copied().unwrap_or(operand)
}
