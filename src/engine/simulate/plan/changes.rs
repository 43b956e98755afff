//! Has a store to a long array write only the lanes where the item changes.
//!
//! Rules read a whole fighter, change a field or none, and write the whole fighter back. Each lane's write misses the
//! cache, while to compare the new value with the one that was read costs next to nothing.

use rustc_hash::FxHashMap;

use crate::program::{ArrayOp, BinOp, Block, If, Merge, Op, Operand, Program, Range, Reg, Stmt};

/// How many stores back the search for a load goes.
const MOST_STORES_BETWEEN: usize = 3;

/// It leaves alone the stores that can reach no more than `most_blended` places.
pub(super) fn store_changes_only(program: &mut Program, most_blended: usize) {
    let mut body = std::mem::take(&mut program.body);
    let mut rewriter = Rewriter {
        program,
        most_blended,
        loads: FxHashMap::default(),
        stores: FxHashMap::default(),
    };
    rewriter.block(&mut body);
    program.body = body;
}

/// An array and a position in it.
type Place = (Operand, Operand);

struct Rewriter<'a> {
    program: &'a mut Program,
    most_blended: usize,
    /// Those that the block being rewritten can see.
    loads: FxHashMap<Place, Reg>,
    /// For each array that a store made, where it wrote and what.
    stores: FxHashMap<Operand, (Place, Operand)>,
}

impl Rewriter<'_> {
    fn block(&mut self, block: &mut Block) {
        let mut own_loads = Vec::new();
        for mut stmt in std::mem::take(block) {
            match stmt {
                Stmt::If(ref mut branch) => {
                    self.block(&mut branch.then);
                    self.block(&mut branch.otherwise);
                }
                Stmt::Loop(ref mut repeat) => self.block(&mut repeat.body),
                Stmt::Let(reg, Op::Array(ArrayOp::Load { array, position })) => {
                    self.loads.insert((array, position), reg);
                    own_loads.push((array, position));
                }
                Stmt::Let(
                    reg,
                    Op::Array(ArrayOp::Store {
                        array,
                        position,
                        value,
                    }),
                ) => {
                    self.stores.insert(reg.into(), ((array, position), value));
                    let rewritten = self.store(reg, (array, position), value, block);
                    stmt = rewritten.unwrap_or(stmt);
                }
                _ => {}
            }
            block.push(stmt);
        }
        own_loads.iter().for_each(|it| _ = self.loads.remove(it));
    }

    /// The store inside an `if`, whose condition it adds to `block`.
    fn store(&mut self, reg: Reg, place: Place, value: Operand, block: &mut Block) -> Option<Stmt> {
        let ((array, position), length) = (place, self.program.lengths[&reg]);
        if self.program.range(position).places(1, length).count() <= self.most_blended {
            return None;
        }
        let old = self.item(place, MOST_STORES_BETWEEN, block)?;
        // As in `list[i] += 1`, which changes it in every lane.
        if let Some(Stmt::Let(made, Op::Binary(BinOp::Add, from, Operand::Const(_)))) = block.last()
            && (value, *from) == ((*made).into(), old)
        {
            return None;
        }
        let changes = self.write(Op::Binary(BinOp::Ne, old, value), block);
        let stored = self.register(self.program.ranges[reg.index()]);
        self.program.lengths.insert(stored, length);
        let store = ArrayOp::Store {
            array,
            position,
            value,
        };
        Some(Stmt::If(Box::new(If {
            condition: changes,
            then: vec![Stmt::Let(stored, Op::Array(store))],
            otherwise: Vec::new(),
            results: vec![Merge {
                output: reg,
                then: stored.into(),
                otherwise: array,
            }],
        })))
    }

    /// What is at a place, if that is known with no further load.
    fn item(&mut self, place: Place, stores_left: usize, block: &mut Block) -> Option<Operand> {
        if let Some(loaded) = self.loads.get(&place) {
            return Some((*loaded).into());
        }
        let ((earlier, written), value) = *self.stores.get(&place.0)?;
        if written == place.1 {
            return Some(value);
        }
        let before = self.item((earlier, place.1), stores_left.checked_sub(1)?, block)?;
        let (a, b) = (written.min(place.1), written.max(place.1));
        let is_same = self.write(Op::Binary(BinOp::Eq, a, b), block);
        Some(self.write(Op::Select(is_same, value, before), block))
    }

    fn write(&mut self, op: Op, block: &mut Block) -> Operand {
        let reg = self.register(op.range(&self.program.ranges));
        block.push(Stmt::Let(reg, op));
        reg.into()
    }

    fn register(&mut self, range: Range) -> Reg {
        self.program.ranges.push(range);
        Reg(self.program.ranges.len() as u32 - 1)
    }
}
