//! The one writer of statements, for the compiler, its passes and the engines' own rewrites.
//!
//! It writes into nested blocks and gives each new register its range. `op` writes as little as it
//! can: an operation is simplified, becomes a constant if its range is one value, and is reused if
//! an enclosing block has computed it. So with `x` a d6, `x + 1 + 2` is `x + 3`, and `x < 7` is
//! true and writes nothing. What a block computed is forgotten when it closes.

use rustc_hash::FxHashMap;

use super::{
    ArrayOp, BinOp, Block, CardField, Choice, Deal, If, Merge, Op, Operand, Range, Reg, Roll,
    SiteId, Sort, Stmt, has_choices,
};

#[derive(Default)]
pub(crate) struct Builder {
    block: Block,
    /// The blocks around the current one, each with how much of `history` belongs to it.
    outer: Vec<(Block, usize)>,
    pub ranges: Vec<Range>,
    pub lengths: FxHashMap<Reg, usize>,
    definitions: Vec<Option<Op>>,
    /// The operations and checks in scope. `history` has them in order, to forget at a block's end.
    known: FxHashMap<Known, Operand>,
    history: Vec<Known>,
    /// Statements written so far.
    pub written: usize,
    /// Whether any of them is a choice.
    has_chosen: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Known {
    Value(Op),
    Checked(Operand),
    /// With the first of the registers, one for each place, that hold these in order.
    Sorted(Box<[Operand]>),
}

/// A finished arm of an `if`, and the values that it gives.
pub(crate) struct Arm {
    pub block: Block,
    pub values: Vec<Operand>,
}

impl Builder {
    /// For adding to a program whose registers have these ranges.
    pub fn extending(ranges: Vec<Range>) -> Self {
        Self {
            definitions: vec![None; ranges.len()],
            ranges,
            ..Self::default()
        }
    }

    /// How many conditions and loops enclose the current block.
    pub fn depth(&self) -> usize {
        self.outer.len()
    }

    pub fn open(&mut self) {
        self.reopen(Block::new());
    }

    pub fn reopen(&mut self, block: Block) {
        self.outer.push((
            std::mem::replace(&mut self.block, block),
            self.history.len(),
        ));
    }

    /// Ends the current block, or the whole program where none is open.
    pub fn close(&mut self) -> Block {
        let (outer, kept) = self.outer.pop().unwrap_or_default();
        for known in self.history.drain(kept..) {
            self.known.remove(&known);
        }
        std::mem::replace(&mut self.block, outer)
    }

    /// The register that will be made next. All earlier ones compare as less.
    pub fn next_register(&self) -> Reg {
        Reg(self.ranges.len() as u32)
    }

    pub fn register(&mut self, range: Range) -> Reg {
        let reg = self.next_register();
        self.ranges.push(range);
        self.definitions.push(None);
        reg
    }

    pub fn range(&self, operand: Operand) -> Range {
        Range::of(operand, &self.ranges)
    }

    pub fn definition(&self, operand: Operand) -> Option<&Op> {
        self.definitions[operand.reg()?.index()].as_ref()
    }

    pub fn push(&mut self, stmt: Stmt) {
        self.written += 1;
        self.block.push(stmt);
    }

    fn remember(&mut self, known: Known, value: Operand) {
        self.history.push(known.clone());
        self.known.insert(known, value);
    }

    pub fn op(&mut self, op: Op) -> Operand {
        let op = match self.simplify(op) {
            Ok(value) => return value,
            Err(op) => op,
        };
        let range = op.range(&self.ranges);
        let length = match &op {
            Op::Array(ArrayOp::Of(items)) => Some(items.len()),
            Op::Array(ArrayOp::Store { array, .. }) => self.length(*array),
            _ => None,
        };
        if let (Some(value), None) = (range.constant(), length) {
            return value.into();
        }
        let known = Known::Value(op.clone());
        if let Some(value) = self.known.get(&known) {
            return *value;
        }
        let reg = self.register(range);
        self.lengths.extend(length.map(|length| (reg, length)));
        self.remember(known, reg.into());
        self.define(reg, op);
        reg.into()
    }

    /// Writes the definition of a register that exists already.
    pub fn define(&mut self, reg: Reg, op: Op) {
        self.definitions[reg.index()] = Some(op.clone());
        self.push(Stmt::Let(reg, op));
    }

    /// Adds statements that were written earlier.
    pub fn append(&mut self, block: Block) {
        self.block.extend(block);
    }

    pub fn binary(&mut self, op: BinOp, a: impl Into<Operand>, b: impl Into<Operand>) -> Operand {
        self.op(Op::Binary(op, a.into(), b.into()))
    }

    pub fn not(&mut self, truth: Operand) -> Operand {
        self.binary(BinOp::Eq, truth, 0)
    }

    pub fn select(&mut self, condition: Operand, then: Operand, otherwise: Operand) -> Operand {
        self.op(Op::Select(condition, then, otherwise))
    }

    pub fn between(
        &mut self,
        value: Operand,
        low: impl Into<Operand>,
        high: impl Into<Operand>,
    ) -> Operand {
        let above = self.binary(BinOp::Le, low, value);
        let below = self.binary(BinOp::Le, value, high);
        self.binary(BinOp::And, above, below)
    }

    /// Whether a check of `ok` could fail here.
    pub fn needs_check(&self, ok: Operand) -> bool {
        ok != Operand::TRUE && !self.known.contains_key(&Known::Checked(ok))
    }

    pub fn check(&mut self, ok: Operand, shown: Operand, site: SiteId) {
        if self.needs_check(ok) {
            self.remember(Known::Checked(ok), ok);
            self.push(Stmt::Check { ok, shown, site });
        }
    }

    /// Rolls into `outputs` new registers.
    pub fn roll(&mut self, mut roll: Roll, outputs: usize) -> Vec<Operand> {
        roll.outputs = vec![Reg(0); outputs];
        let range = roll.range(&self.ranges);
        roll.outputs = (0..outputs).map(|_| self.register(range)).collect();
        let values = roll
            .outputs
            .iter()
            .map(|reg| range.constant().map_or((*reg).into(), Operand::Const));
        let values = values.collect();
        self.push(Stmt::Roll(Box::new(roll)));
        values
    }

    /// The items from the lowest up.
    pub fn sort(&mut self, items: Vec<Operand>) -> Vec<Operand> {
        if let [a, b] = items[..] {
            return [BinOp::Min, BinOp::Max]
                .map(|op| self.binary(op, a, b))
                .into();
        }
        if items.len() < 2 {
            return items;
        }
        let ranges = Sort::ranges(&items, &self.ranges);
        let known = Known::Sorted(items[..].into());
        let first = self.known.get(&known).and_then(|first| first.reg());
        let first = first.unwrap_or_else(|| {
            let first = self.next_register();
            let outputs = ranges.iter().map(|range| self.register(*range));
            let outputs = outputs.enumerate().collect();
            self.remember(known, first.into());
            self.push(Stmt::Sort(Box::new(Sort { items, outputs })));
            first
        });
        let value =
            |(reg, range): (u32, &Range)| range.constant().map_or(Reg(reg).into(), Operand::Const);
        (first.0..).zip(&ranges).map(value).collect()
    }

    /// Takes `drawn` of `size` cards. `decks` has each field of every card, and the result has each of those drawn.
    pub fn deal(
        &mut self,
        (drawn, size): (usize, usize),
        decks: Vec<Vec<Operand>>,
        site: SiteId,
    ) -> Vec<Vec<Operand>> {
        let mut fields = Vec::new();
        let field = |deck: Vec<Operand>| {
            if deck.iter().all(|card| *card == deck[0]) {
                return deck[..drawn].to_vec();
            }
            let range = CardField::range(&deck, &self.ranges);
            let outputs: Vec<Reg> = (0..drawn).map(|_| self.register(range)).collect();
            let values = outputs.iter().map(|reg| (*reg).into()).collect();
            fields.push(CardField { deck, outputs });
            values
        };
        let values = decks.into_iter().map(field).collect();
        self.push(Stmt::Deal(Box::new(Deal {
            size,
            drawn,
            fields,
            site,
        })));
        values
    }

    pub fn order(&mut self, items: Vec<Operand>) -> Vec<Operand> {
        if items.len() < 2 {
            return vec![1.into(); items.len()];
        }
        let positions = Range {
            low: 1,
            high: items.len() as i32,
        };
        let outputs: Vec<Reg> = items.iter().map(|_| self.register(positions)).collect();
        let values = outputs.iter().map(|reg| (*reg).into()).collect();
        self.push(Stmt::Order { items, outputs });
        values
    }

    /// Chooses into a new register.
    pub fn choice(&mut self, mut choice: Choice) -> Operand {
        let low = self.range(choice.first).low;
        let high = self.range(choice.last).high.max(low);
        let output = self.register(Range { low, high });
        choice.output = output;
        self.has_chosen = true;
        self.push(Stmt::Choice(Box::new(choice)));
        output.into()
    }

    /// Writes an `if` and gives its merged values. `inner` is the first register made inside the arms.
    pub fn branch(
        &mut self,
        condition: Operand,
        inner: Reg,
        then: Arm,
        otherwise: Arm,
    ) -> Vec<Operand> {
        if let Some(truth) = condition.constant() {
            let taken = if truth != 0 { then } else { otherwise };
            self.append(taken.block);
            return taken.values;
        }
        let is_outer = |operand: Operand| operand.reg().is_none_or(|reg| reg < inner);
        // A selection afterwards would make a chooser remember the condition and the other arm's values.
        let chooses =
            self.has_chosen && (has_choices(&then.block) || has_choices(&otherwise.block));
        let mut results: Vec<Merge> = Vec::new();
        let mut merged: FxHashMap<(Operand, Operand), Operand> = FxHashMap::default();
        let mut values = Vec::with_capacity(then.values.len());
        for (&then, &otherwise) in then.values.iter().zip(&otherwise.values) {
            let length = self.length(then).or(self.length(otherwise));
            let are_outer = is_outer(then) && is_outer(otherwise);
            values.push(
                if are_outer && length.is_some() && then.reg().xor(otherwise.reg()).is_some() {
                    // No trial reads the array that is a constant, and registers sort first.
                    then.min(otherwise)
                } else if are_outer && (!chooses && length.is_none() || then == otherwise) {
                    self.select(condition, then, otherwise)
                } else {
                    *merged.entry((then, otherwise)).or_insert_with(|| {
                        let output = self.register(self.range(then).join(self.range(otherwise)));
                        self.lengths.extend(length.map(|length| (output, length)));
                        results.push(Merge {
                            output,
                            then,
                            otherwise,
                        });
                        output.into()
                    })
                },
            );
        }
        if !(then.block.is_empty() && otherwise.block.is_empty() && results.is_empty()) {
            self.push(Stmt::If(Box::new(If {
                condition,
                then: then.block,
                otherwise: otherwise.block,
                results,
            })));
        }
        values
    }
}
