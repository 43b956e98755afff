//! Moves each value that has one reader down to just before it.
//!
//! A script that builds a list and then searches it makes every item before it reads any, so each takes a column of
//! its own, which has left the cache by the time that it is read. Made on the spot, they all take turns in one:
//!
//! ```text
//! a = x * 2                   a = x * 2
//! b = y * 2                   m = min(m, a)
//! m = min(m, a)      becomes  b = y * 2
//! n = min(m, b)               n = min(m, b)
//! ```
//!
//! A value stays where it is if moving it would keep more columns alive than it frees. Nor does it move into a loop,
//! or past a write to an array, which would no longer be free to write in place.

use rustc_hash::FxHashMap;

use crate::engine::simulate::fusion::stretch;
use crate::program::{ArrayOp, Block, Op, Operand, Program, Reg, Stmt, free_registers, use_counts};

/// The most statements that move together.
const MOST_MOVED: usize = 16;

pub(super) fn schedule(program: &mut Program) {
    let mut survey = Survey {
        program,
        last_read: vec![Moment::default(); program.ranges.len()],
        now: Moment::default(),
        made: Vec::new(),
    };
    survey.block(&program.body);
    let measured = program.measures.iter().flat_map(|it| [it.value, it.given]);
    measured.for_each(|it| survey.keep(it));
    let Survey {
        last_read, made, ..
    } = survey;
    let mut mover = Mover {
        uses: use_counts(program),
        made: FxHashMap::from_iter(made),
        is_free: vec![false; last_read.len()],
        last_read,
        waiting: FxHashMap::default(),
    };
    mover.block(&mut program.body);
}

/// Where a statement is in the program as it was written.
#[derive(Clone, Copy, Default)]
struct Moment {
    position: usize,
    /// The `if`s that it is inside.
    depth: usize,
    /// The barriers before it, past which nothing moves.
    barriers: usize,
}

struct Survey<'a> {
    program: &'a Program,
    last_read: Vec<Moment>,
    made: Vec<(Reg, Moment)>,
    now: Moment,
}

impl Survey<'_> {
    fn read(&mut self, operand: Operand) {
        if let Some(reg) = operand.reg() {
            self.last_read[reg.index()] = self.now;
        }
    }

    /// For a reader that is not a statement, so that there is nowhere to move to.
    fn keep(&mut self, operand: Operand) {
        if let Some(reg) = operand.reg() {
            self.last_read[reg.index()] = Moment {
                barriers: usize::MAX,
                ..self.now
            };
        }
    }

    fn block(&mut self, block: &[Stmt]) {
        for stmt in block {
            self.now.position += 1;
            match stmt {
                Stmt::If(branch) => {
                    self.read(branch.condition);
                    self.now.depth += 1;
                    self.block(&branch.then);
                    self.block(&branch.otherwise);
                    self.now.depth -= 1;
                    for merge in &branch.results {
                        self.keep(merge.then);
                        self.keep(merge.otherwise);
                        let is_array = self.program.lengths.contains_key(&merge.output);
                        self.now.barriers += usize::from(is_array);
                    }
                }
                Stmt::Loop(repeat) => {
                    self.now.barriers += 1;
                    self.block(&repeat.body);
                    stmt.each_operand(|it| self.keep(it));
                    self.now.barriers += 1;
                }
                _ => stmt.each_operand(|it| self.read(it)),
            }
            match stmt {
                Stmt::Let(_, Op::Array(ArrayOp::Store { .. })) => self.now.barriers += 1,
                Stmt::Let(_, Op::Array(_) | Op::Choose(..)) => {}
                Stmt::Let(reg, _) => self.made.push((*reg, self.now)),
                _ => {}
            }
        }
    }
}

struct Mover {
    uses: Vec<usize>,
    last_read: Vec<Moment>,
    /// For the registers of the kinds that may move.
    made: FxHashMap<Reg, Moment>,
    /// The items of arrays and the tests of those, which have no column of their own to keep alive.
    is_free: Vec<bool>,
    /// Under each register that is on its way to its reader, the statements that make it.
    waiting: FxHashMap<Reg, Block>,
}

impl Mover {
    fn block(&mut self, block: &mut Block) {
        for mut stmt in std::mem::take(block) {
            let mut group = Vec::new();
            stmt.each_operand(|operand| {
                let made = operand.reg().and_then(|reg| self.waiting.remove(&reg));
                group.extend(made.into_iter().flatten());
            });
            let mut output = None;
            match &mut stmt {
                Stmt::If(branch) => {
                    self.block(&mut branch.then);
                    self.block(&mut branch.otherwise);
                }
                Stmt::Loop(repeat) => self.block(&mut repeat.body),
                Stmt::Let(reg, op) => {
                    self.is_free[reg.index()] = match op {
                        Op::Array(ArrayOp::Load { position, .. }) => position.reg().is_none(),
                        _ => stretch(op).is_some_and(|(tested, ..)| self.is_free[tested.index()]),
                    };
                    output = Some(*reg);
                }
                _ => {}
            }
            group.push(stmt);
            match output.filter(|reg| self.should_move(*reg, &group)) {
                Some(reg) => _ = self.waiting.insert(reg, group),
                None => block.extend(group),
            }
        }
    }

    /// `group` is the statements that would move, of which the last makes `reg`.
    fn should_move(&self, reg: Reg, group: &[Stmt]) -> bool {
        let (Some(made), read) = (self.made.get(&reg), self.last_read[reg.index()]) else {
            return false;
        };
        if self.uses[reg.index()] != 1 || read.barriers != made.barriers || group.len() > MOST_MOVED
        {
            return false;
        }
        // An arm that packs its lanes moves every column that it reads.
        let is_held = |input: &&Reg| {
            read.depth > made.depth
                || !self.is_free[input.index()]
                    && self.last_read[input.index()].position < read.position
        };
        free_registers(group).iter().filter(is_held).count() <= 1
    }
}
