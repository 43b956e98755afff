//! Cuts a block down to the statements that some registers, or some faults, depend on.
//!
//! The exact engine's cost multiplies with each value that it must keep, so each measure is solved
//! from its own *slice*. That is found by walking back from the measure: a register needs the
//! statement that defines it, and a statement needs its operands and the conditions of the `if`s
//! and loops around it. Their results are followed one by one, so a loop can lose some of its
//! carried values.
//!
//! In `while hp > 0 { hp -= d6; gold += d100; rounds += 1 }`, the slice for `rounds` keeps `hp`,
//! which steers the loop, and drops `gold` with its d100.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::{Block, If, Loop, Operand, Range, Reg, Stmt};

/// How many operations a check may add to a slice that it joins.
const RIDER_DEPTH: u32 = 8;

/// Every statement of a block at any depth, numbered with each before those nested in it.
pub(super) struct Slicer<'a> {
    block: &'a [Stmt],
    pub nodes: Vec<Node<'a>>,
    /// The statement that defines a register, and which of its outputs that is.
    definitions: FxHashMap<Reg, (usize, usize)>,
}

pub(super) struct Node<'a> {
    pub stmt: &'a Stmt,
    pub parent: Option<usize>,
    /// The number after that of its last nested statement.
    pub end: usize,
}

#[derive(Clone)]
pub(super) struct Slice {
    pub nodes: Vec<bool>,
    pub regs: FxHashSet<Reg>,
}

impl<'a> Slicer<'a> {
    pub fn new(block: &'a [Stmt]) -> Self {
        let mut slicer = Self {
            block,
            nodes: Vec::new(),
            definitions: FxHashMap::default(),
        };
        slicer.number(block, None);
        slicer
    }

    fn number(&mut self, block: &'a [Stmt], parent: Option<usize>) {
        for stmt in block {
            let node = self.nodes.len();
            self.nodes.push(Node {
                stmt,
                parent,
                end: 0,
            });
            let mut place = 0;
            stmt.each_output(|reg| {
                self.definitions.insert(reg, (node, place));
                place += 1;
            });
            match stmt {
                Stmt::If(branch) => {
                    self.number(&branch.then, Some(node));
                    self.number(&branch.otherwise, Some(node));
                }
                Stmt::Loop(repeat) => self.number(&repeat.body, Some(node)),
                _ => {}
            }
            self.nodes[node].end = self.nodes.len();
        }
    }

    pub fn definition(&self, reg: Reg) -> Option<usize> {
        self.definitions.get(&reg).map(|(node, _)| *node)
    }

    /// The first statement that cannot run before this one.
    pub fn first_after(&self, node: usize) -> usize {
        let around = std::iter::successors(Some(node), |node| self.nodes[*node].parent);
        let outermost = around
            .filter(|node| matches!(self.nodes[*node].stmt, Stmt::Loop(_)))
            .last();
        self.nodes[outermost.unwrap_or(node)].end
    }

    /// What it takes to know these values and to run these statements.
    pub fn slice(&self, values: &[Operand], nodes: &[usize]) -> Slice {
        let mut slice = Slice {
            nodes: vec![false; self.nodes.len()],
            regs: FxHashSet::default(),
        };
        self.extend(&mut slice, values, nodes);
        slice
    }

    /// What it takes to know these values, and to meet any fault that the block could raise.
    pub fn slice_with_faults(&self, values: &[Operand], ranges: &[Range]) -> Slice {
        let may_fault = |node: &usize| match self.nodes[*node].stmt {
            // The engine's own rolls, which have no ranges, only count dice.
            Stmt::Roll(it) => {
                it.outputs.iter().all(|reg| reg.index() < ranges.len()) && it.can_overflow(ranges)
            }
            stmt => matches!(stmt, Stmt::Check { .. } | Stmt::Loop(_)),
        };
        self.slice(
            values,
            &(0..self.nodes.len()).filter(may_fault).collect::<Vec<_>>(),
        )
    }

    pub fn extend(&self, slice: &mut Slice, values: &[Operand], nodes: &[usize]) {
        let (mut values, mut nodes) = (values.to_vec(), nodes.to_vec());
        loop {
            if let Some(node) = nodes.pop() {
                if std::mem::replace(&mut slice.nodes[node], true) {
                    continue;
                }
                nodes.extend(self.nodes[node].parent);
                match self.nodes[node].stmt {
                    Stmt::If(branch) => values.push(branch.condition),
                    Stmt::Loop(repeat) => values.push(repeat.condition.into()),
                    stmt => stmt.each_operand(|operand| values.push(operand)),
                }
            } else if let Some(value) = values.pop() {
                let fresh = value.reg().filter(|reg| slice.regs.insert(*reg));
                let Some(&(node, place)) = fresh.and_then(|reg| self.definitions.get(&reg)) else {
                    continue;
                };
                nodes.push(node);
                match self.nodes[node].stmt {
                    Stmt::If(it) => {
                        values.extend([it.results[place].then, it.results[place].otherwise])
                    }
                    Stmt::Loop(it) => {
                        values.extend([it.carried[place].first, it.carried[place].next])
                    }
                    _ => {}
                }
            } else {
                return;
            }
        }
    }

    /// The checks that a slice can make with a little arithmetic and no further dice.
    pub fn riders(&self, slice: &Slice) -> Vec<usize> {
        let mut depths: FxHashMap<Reg, u32> = FxHashMap::default();
        let mut riders = Vec::new();
        let mut node = 0;
        while let Some(Node { stmt, end, .. }) = self.nodes.get(node) {
            let depth_of =
                |operand: Operand| match operand.reg().filter(|reg| !slice.regs.contains(reg)) {
                    Some(reg) => depths.get(&reg).copied().unwrap_or(RIDER_DEPTH),
                    None => 0,
                };
            let mut depth = 0;
            match stmt {
                Stmt::If(branch) => depth = depth_of(branch.condition),
                Stmt::Let(..) | Stmt::Check { .. } => {
                    stmt.each_operand(|it| depth = depth.max(depth_of(it)))
                }
                _ if slice.nodes[node] => {}
                _ => depth = RIDER_DEPTH,
            }
            match stmt {
                Stmt::Let(reg, _) if depth < RIDER_DEPTH => depths.extend([(*reg, depth + 1)]),
                Stmt::Check { .. } if depth < RIDER_DEPTH => riders.push(node),
                _ => {}
            }
            node = if depth < RIDER_DEPTH { node + 1 } else { *end };
        }
        riders
    }

    pub fn cut(&self, slice: &Slice) -> Block {
        self.cut_from(self.block, &mut 0, slice)
    }

    fn cut_from(&self, block: &[Stmt], next: &mut usize, slice: &Slice) -> Block {
        let mut kept = Vec::new();
        for stmt in block {
            let node = *next;
            *next += 1;
            if !slice.nodes[node] {
                *next = self.nodes[node].end;
                continue;
            }
            kept.push(match stmt {
                Stmt::If(it) => Stmt::If(Box::new(If {
                    condition: it.condition,
                    then: self.cut_from(&it.then, next, slice),
                    otherwise: self.cut_from(&it.otherwise, next, slice),
                    results: it
                        .results
                        .iter()
                        .filter(|it| slice.regs.contains(&it.output))
                        .copied()
                        .collect(),
                })),
                Stmt::Loop(it) => Stmt::Loop(Box::new(Loop {
                    carried: it
                        .carried
                        .iter()
                        .filter(|it| slice.regs.contains(&it.reg))
                        .copied()
                        .collect(),
                    body: self.cut_from(&it.body, next, slice),
                    ..**it
                })),
                Stmt::Sort(it) => {
                    let mut sort = it.clone();
                    sort.outputs.retain(|(_, reg)| slice.regs.contains(reg));
                    Stmt::Sort(sort)
                }
                Stmt::Deal(it) => {
                    let mut deal = it.clone();
                    deal.retain(|reg| slice.regs.contains(&reg));
                    Stmt::Deal(deal)
                }
                other => other.clone(),
            });
        }
        kept
    }
}
