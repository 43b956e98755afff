//! Replaces small sub-rolls by draws from tables that the exact engine solves: a `Program` in, and
//! one with the same odds and faults out.
//!
//! In `(pool)d10!cs>=8`, with `pool` from 1 to 10, the dice matter only through the count. So the
//! count is solved once for each of the ten values of `pool`, which is the table's *key*, and a
//! trial makes one draw from its row in place of a dozen throws.
//!
//! `grow` offers ever larger sub-rolls from each random statement, and `cost` says what each would
//! save, with a `pilot` to count the turns of loops. The one that gains most is solved first. If it is too large, one of half the size is
//! tried, and if it can fault, one that stops short of the fault, which thus stays in the program.
//! Inner blocks go first, so a table can be solved from smaller ones. Solving has a budget of
//! counted work, never of time, so the same tables are made on every machine.

mod cost;
mod grow;
mod pilot;

use std::sync::Arc;

use super::Stop;
use super::exact::{Budget, solve_table};
use crate::cancel::CancelToken;
use crate::program::{BinOp, Block, Builder, Fault, Operand, Program, Reg, Stmt, Table, visit};
use grow::{BlockGraph, Candidate, Growth};
use pilot::Turns;

/// The share of the trials' cost that may go on solving.
const SOLVING_SHARE: f64 = 0.5;

/// A table may take half of what it would save, up to this much work. Beyond it, a third.
const SMALL_WORK: f64 = 500_000.0;
const MOST_WORK: f64 = 150_000_000.0;

/// A pilot is a small share of a run that has this many trials, and seems to have this much work.
const LEAST_PILOTED: (u64, f64) = (10_000, 200_000.0);

/// Work that gives no table counts this many times over, so a program that offers none loses little.
const WASTE_PENALTY: u64 = 6;

/// About the least work that solving takes, for each statement and for each row of each statement.
const LEAST_WORK: (f64, f64) = (1_000.0, 60.0);

const MOST_OUTCOMES: usize = 65_536;

/// A 64-bit threshold cannot tell a smaller chance from none.
const LEAST_CHANCE: f64 = 1e-20;

/// The program with tables wherever they pay over this many trials, or `None` where none does
/// or the work is cancelled.
pub(crate) fn tabulate(program: &Program, trials: u64, cancel: &CancelToken) -> Option<Program> {
    let cost = |turns: &Turns| trials as f64 * cost::block(&program.body, &program.ranges, turns);
    let is_long = trials >= LEAST_PILOTED.0 && cost(&Turns::default()) >= LEAST_PILOTED.1;
    let turns = is_long.then(|| pilot::turns(program, cancel));
    let turns = turns.flatten().unwrap_or_default();
    let work = SOLVING_SHARE * cost(&turns);
    let budget = Budget((work as u64).min(Budget::CHEAP.0 * 4));
    let mut pass = Tabulator {
        builder: Builder::extending(program.ranges.clone()),
        turns,
        budget,
        cancel: cancel.clone(),
        tables: Vec::new(),
    };
    pass.builder.lengths.clone_from(&program.lengths);
    let outliving = registers(
        program
            .measures
            .iter()
            .flat_map(|measure| [measure.value, measure.given]),
    );
    let mut program = program.clone();
    pass.block(&mut program.body, &outliving, trials as f64);
    (!pass.tables.is_empty() && !cancel.is_cancelled()).then_some(Program {
        ranges: pass.builder.ranges,
        ..program
    })
}

fn registers(operands: impl Iterator<Item = Operand>) -> Vec<Reg> {
    operands.filter_map(Operand::reg).collect()
}

struct Tabulator {
    builder: Builder,
    turns: Turns,
    budget: Budget,
    cancel: CancelToken,
    /// Equal tables are shared, which keeps them in the cache.
    tables: Vec<Arc<Table>>,
}

impl Tabulator {
    /// `visits` is about how often the block runs, over all trials.
    fn block(&mut self, block: &mut Block, outliving: &[Reg], visits: f64) {
        for stmt in block.iter_mut() {
            if !self.spend(0) {
                return;
            }
            match stmt {
                Stmt::If(it) => {
                    let visits = visits * cost::ARM_SHARE;
                    self.block(
                        &mut it.then,
                        &registers(it.results.iter().map(|it| it.then)),
                        visits,
                    );
                    self.block(
                        &mut it.otherwise,
                        &registers(it.results.iter().map(|it| it.otherwise)),
                        visits,
                    );
                }
                Stmt::Loop(it) => {
                    let visits = visits * cost::turns(it, &self.turns);
                    self.block(
                        &mut it.body,
                        &registers(it.carried.iter().map(|it| it.next)),
                        visits,
                    );
                }
                _ => {}
            }
        }
        if !self.spend(200 * block.len()) {
            return;
        }
        let mut graph = BlockGraph::new(block, outliving, &self.builder.lengths);
        let mut draws: Vec<Block> = vec![Vec::new(); block.len()];
        let mut seed = 0;
        while seed < block.len() && self.budget.0 > 0 {
            if graph.flow.random[seed] && !graph.taken[seed] {
                let growth = graph.grow(seed, &self.builder.ranges, &self.turns);
                self.spend(300 * growth.members.len());
                if let Some((candidate, draw)) = self.best_draw(&graph, &growth, visits) {
                    growth.members[..candidate.members]
                        .iter()
                        .for_each(|node| graph.taken[*node] = true);
                    draws[candidate.after] = draw;
                    // The keys must stay where they are, so no later sub-roll may start before them.
                    seed = candidate.after;
                }
            }
            seed += 1;
        }
        let taken = graph.taken;
        let places = std::mem::take(block).into_iter().zip(taken).zip(draws);
        block.extend(places.flat_map(|((stmt, is_taken), draw)| {
            (!is_taken).then_some(stmt).into_iter().chain(draw)
        }));
    }

    /// Whether any budget is left. A cancel takes it all, which ends every search.
    fn spend(&mut self, work: usize) -> bool {
        if self.cancel.is_cancelled() {
            self.budget.0 = 0;
        }
        self.budget.0 = self.budget.0.saturating_sub(work as u64);
        self.budget.0 > 0
    }

    /// Tries the candidate that gains most, and then smaller ones.
    fn best_draw(
        &mut self,
        graph: &BlockGraph,
        growth: &Growth,
        visits: f64,
    ) -> Option<(Candidate, Block)> {
        let gain = |it: &Candidate| {
            it.saving * visits - it.members as f64 * (LEAST_WORK.0 + LEAST_WORK.1 * it.rows as f64)
        };
        let mut most_members = usize::MAX;
        loop {
            let open = growth
                .candidates
                .iter()
                .filter(|it| it.members <= most_members && gain(it) > 0.0);
            let candidate = *open.max_by(|a, b| gain(a).total_cmp(&gain(b)))?;
            let members = &growth.members[..candidate.members];
            let block: Block = members
                .iter()
                .map(|node| graph.block[*node].clone())
                .collect();
            let (keys, results) = (&growth.keys[..candidate.keys], graph.results(members));
            most_members = match self.solve(&block, keys, &results, candidate, visits) {
                Ok(table) => return Some((candidate, self.draw(keys, table, results))),
                Err(Stop::Fault(fault)) => block
                    .iter()
                    .position(|stmt| can_raise(stmt, fault))
                    .unwrap_or(0),
                Err(Stop::Cancelled) => return None,
                Err(_) => members.len() / 2,
            };
        }
    }

    fn solve(
        &mut self,
        block: &[Stmt],
        keys: &[Reg],
        results: &[Reg],
        candidate: Candidate,
        visits: f64,
    ) -> Result<Table, Stop> {
        let saving = candidate.saving * visits;
        let allowed = ((saving / 2.0)
            .min(SMALL_WORK)
            .max(saving / 3.0)
            .min(MOST_WORK) as u64)
            .min(self.budget.0);
        let mut budget = Budget(allowed);
        let rows: Vec<Box<[i32]>> = (0..candidate.rows)
            .map(|row| self.key_values(keys, row as u64))
            .collect();
        let operands: Vec<Operand> = results.iter().copied().map(Operand::Reg).collect();
        let solved = solve_table(
            block,
            &self.builder.ranges,
            (keys, &rows),
            &operands,
            &mut budget,
            &self.cancel,
        );
        let spent = allowed - budget.0;
        self.spend(match solved {
            Ok(_) => spent,
            // One large failure must leave something for the small tables that are sure to pay.
            Err(_) => (spent * WASTE_PENALTY).min(spent.max(self.budget.0 / 8 * 7)),
        } as usize);
        let mut table = solved?;
        for row in &mut table.rows {
            row.retain(|(chance, _)| *chance >= LEAST_CHANCE);
            row.sort_by(|a, b| a.1.cmp(&b.1));
            // A row that no trial can reach may hold values that the program's ranges rule out.
            for (value, reg) in row
                .iter_mut()
                .flat_map(|(_, values)| values.iter_mut().zip(results))
            {
                *value = (*value)
                    .max(self.builder.ranges[reg.index()].low)
                    .min(self.builder.ranges[reg.index()].high);
            }
        }
        let outcomes: usize = table.rows.iter().map(Vec::len).sum();
        let is_whole = table.rows.iter().all(|row| !row.is_empty());
        let pays =
            candidate.saving > cost::search(&table) + 2.0 * outcomes as f64 / MOST_OUTCOMES as f64;
        if is_whole && outcomes <= MOST_OUTCOMES && pays {
            Ok(table)
        } else {
            Err(Stop::TooLarge)
        }
    }

    /// The keys are the digits of a row's number, with the last changing fastest.
    fn key_values(&self, keys: &[Reg], mut row: u64) -> Box<[i32]> {
        let mut values = vec![0; keys.len()];
        for (value, key) in values.iter_mut().zip(keys).rev() {
            let range = self.builder.ranges[key.index()];
            *value = range.low + (row % range.count()) as i32;
            row /= range.count();
        }
        values.into()
    }

    /// The statements that work out the row and draw from it.
    fn draw(&mut self, keys: &[Reg], table: Table, outputs: Vec<Reg>) -> Block {
        self.builder.open();
        let mut row = Operand::Const(0);
        for key in keys {
            let range = self.builder.ranges[key.index()];
            let digit = self.builder.binary(BinOp::Sub, *key, range.low);
            let earlier = self.builder.binary(BinOp::Mul, row, range.count() as i32);
            row = self.builder.binary(BinOp::Add, digit, earlier);
        }
        let known = self
            .tables
            .iter()
            .position(|known| **known == table)
            .unwrap_or(self.tables.len());
        if known == self.tables.len() {
            self.tables.push(Arc::new(table));
        }
        self.builder.push(Stmt::Draw {
            key: row,
            table: self.tables[known].clone(),
            outputs,
        });
        self.builder.close()
    }
}

fn can_raise(
    stmt: &Stmt,
    (Fault::Failed { site: raised, .. } | Fault::TooMuchWork(raised)): Fault,
) -> bool {
    let mut found = false;
    visit(std::slice::from_ref(stmt), &mut |stmt| match stmt {
        Stmt::Check { site, .. } => found |= *site == raised,
        Stmt::Roll(roll) => found |= roll.site == raised,
        Stmt::Loop(repeat) => found |= repeat.site == raised,
        _ => {}
    });
    found
}
