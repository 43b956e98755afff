//! Writes a slice's statements as steps and points.

use rustc_hash::{FxHashMap, FxHashSet};

use super::groups::{Group, Groups, Uses, count_uses};
use super::live;
use super::steps::{Code, Point, PointKind, Slot, StatementId, Step, Stretch, id};
use crate::engine::best_play::slice::Slice;
use crate::engine::best_play::work::{Halt, Work};
use crate::engine::flow::{is_random, outputs};
use crate::program::{If, Loop, Op, Operand, Program, Reg, SiteId, Stmt, free_registers, visit};

/// The statements of stretches that proved too costly. Each of their rolls is now a stretch of its own.
pub(in crate::engine::best_play) type Apart = FxHashSet<StatementId>;

pub(in crate::engine::best_play) fn write(
    program: &Program,
    slice: &Slice,
    apart: &Apart,
    work: &mut Work,
) -> Result<Code, Halt> {
    let mut uses = count_uses(&slice.body);
    for reg in slice.results.iter().filter_map(|it| it.reg()) {
        *uses.entry(reg).or_default() += 1;
    }
    let mut writer = Writer {
        slice,
        apart,
        uses,
        code: Code {
            steps: Vec::new(),
            points: Vec::new(),
            slots: vec![0; program.ranges.len()],
        },
        constants: FxHashMap::default(),
        inside: None,
    };
    writer.point(PointKind::Start);
    writer.block(&slice.body);
    writer.point(PointKind::End(slice.results.clone()));
    let mut code = writer.code;
    work.spend(500 * code.steps.len())?;
    live::mark(&mut code, work)?;
    Ok(code)
}

struct Writer<'s> {
    slice: &'s Slice,
    apart: &'s Apart,
    uses: Uses,
    code: Code,
    constants: FxHashMap<i32, Slot>,
    inside: Option<SiteId>,
}

impl Writer<'_> {
    fn spare(&mut self, value: i32) -> Slot {
        self.code.slots.push(value);
        self.code.slots.len() as Slot - 1
    }

    fn slot(&mut self, operand: Operand) -> Slot {
        match operand {
            Operand::Reg(reg) => reg.0,
            Operand::Const(value) => self.constants.get(&value).copied().unwrap_or_else(|| {
                let slot = self.spare(value);
                self.constants.insert(value, slot);
                slot
            }),
        }
    }

    fn here(&self) -> u32 {
        self.code.steps.len() as u32
    }

    /// Gives its position, for a jump whose place is not known yet.
    fn push(&mut self, step: Step) -> usize {
        self.code.steps.push(step);
        self.code.steps.len() - 1
    }

    fn point(&mut self, kind: PointKind) {
        self.push(Step::Stop(self.code.points.len() as u32));
        self.code.points.push(Point {
            kind,
            live: Vec::new(),
            resume: self.here(),
            inside: self.inside,
        });
    }

    fn is_payment(&self, stmt: &Stmt) -> bool {
        matches!(stmt, Stmt::Let(reg, _) if self.slice.multiple(*reg).is_some())
    }

    /// Whether no stretch can hold it, or be put off past it.
    fn is_barrier(&self, stmt: &Stmt) -> bool {
        let is_nested = matches!(stmt, Stmt::If(_) | Stmt::Loop(_));
        let mut found = is_nested && self.apart.contains(&id(stmt)) && is_random(stmt);
        visit(std::slice::from_ref(stmt), &mut |inner| {
            found |= matches!(inner, Stmt::Choice(_)) || (is_nested && self.is_payment(inner));
        });
        found
    }

    fn block(&mut self, mut block: &[Stmt]) {
        while let Some(barrier) = block.iter().position(|stmt| self.is_barrier(stmt)) {
            self.run(&block[..barrier]);
            self.statement(&block[barrier]);
            block = &block[barrier + 1..];
        }
        self.run(block);
    }

    /// Statements with no barrier among them.
    fn run(&mut self, run: &[Stmt]) {
        let inner = count_uses(run.iter().filter(|stmt| !self.is_payment(stmt)));
        let mut groups = Groups::default();
        for (position, stmt) in run.iter().enumerate() {
            let mut sources = groups.sources(free_registers(std::slice::from_ref(stmt)));
            if let ([source], true) = (&sources[..], self.is_payment(stmt)) {
                groups.all[*source].payments.push(stmt);
                continue;
            }
            let is_apart = self.apart.contains(&id(stmt));
            let sealed = sources.iter().filter(|it| groups.all[**it].is_sealed);
            let joins = if is_random(stmt) {
                let ended = sources.extract_if(.., |it| is_apart || groups.all[*it].is_sealed);
                for source in ended.collect::<Vec<_>>() {
                    self.stretch(groups.take(source));
                }
                // A condition that is known costs nothing to follow.
                !matches!(stmt, Stmt::If(it) if groups.sources(it.condition.reg()).is_empty())
            } else {
                let may_merge = sealed.count() <= 1 && !is_apart;
                !self.is_payment(stmt) && (sources.len() == 1 || (sources.len() > 1 && may_merge))
            };
            if joins {
                let outlives = |reg: &Reg| self.uses.get(reg) > inner.get(reg);
                groups.join(
                    &sources,
                    (position, stmt),
                    outputs(stmt).iter().any(outlives),
                );
            } else {
                (sources.into_iter()).for_each(|source| self.stretch(groups.take(source)));
                self.statement(stmt);
            }
        }
        (0..groups.all.len()).for_each(|group| self.stretch(groups.take(group)));
    }

    fn stretch(&mut self, group: Group) {
        if group.members.is_empty() {
            return;
        }
        let (solved, outputs, after) = group.split(&self.uses);
        let mut rolls = solved.iter().filter(|stmt| is_random(stmt));
        let has_parts = matches!(rolls.next(), Some(Stmt::If(_) | Stmt::Loop(_)));
        let parts = match has_parts || rolls.next().is_some() {
            true => solved.iter().map(|stmt| id(stmt)).collect(),
            false => Vec::new(),
        };
        let block: Vec<Stmt> = solved.into_iter().cloned().collect();
        self.point(PointKind::Stretch(Stretch {
            inputs: free_registers(&block),
            block,
            outputs,
            parts,
        }));
        (after.into_iter().chain(group.payments)).for_each(|stmt| self.statement(stmt));
    }

    fn statement(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Let(reg, op) => {
                let multiple = self.slice.multiple(*reg);
                let out = multiple.map_or(reg.0, |_| self.spare(0));
                let step = match *op {
                    Op::Binary(op, a, b) => Step::Binary(op, out, self.slot(a), self.slot(b)),
                    Op::Select(test, a, b) => {
                        Step::Select(out, self.slot(test), self.slot(a), self.slot(b))
                    }
                    _ => Step::Other(out, Box::new(op.clone())),
                };
                self.push(step);
                (self.code.steps).extend(multiple.map(|times| Step::Pay(out, times)));
            }
            Stmt::Check { ok, shown, site } => {
                let step = Step::Check(self.slot(*ok), self.slot(*shown), *site);
                self.push(step);
            }
            Stmt::Sort(sort) => self.code.steps.push(Step::Sort(sort.clone())),
            Stmt::Choice(only) if only.first == only.last => self.copy(only.output.0, only.first),
            Stmt::Choice(choice) => self.point(PointKind::Choice((**choice).clone())),
            Stmt::If(branch) => self.branch(branch),
            Stmt::Loop(repeat) => self.repeat(repeat),
            _ => unreachable!("dice go in stretches, and notes are pruned"),
        }
    }

    fn copy(&mut self, to: Slot, from: Operand) {
        let from = self.slot(from);
        self.push(Step::Copy(to, from));
    }

    fn branch(&mut self, branch: &If) {
        let (test, condition) = (self.push(Step::Jump(0)), self.slot(branch.condition));
        self.block(&branch.then);
        (branch.results.iter()).for_each(|merge| self.copy(merge.output.0, merge.then));
        let leave = self.push(Step::Jump(0));
        self.code.steps[test] = Step::JumpUnless(condition, self.here());
        self.block(&branch.otherwise);
        (branch.results.iter()).for_each(|merge| self.copy(merge.output.0, merge.otherwise));
        self.code.steps[leave] = Step::Jump(self.here());
    }

    fn repeat(&mut self, repeat: &Loop) {
        (repeat.carried.iter()).for_each(|carried| self.copy(carried.reg.0, carried.first));
        let test = self.push(Step::Jump(0));
        self.push(Step::Turn(repeat.site));
        let outer = self.inside.replace(repeat.site);
        self.block(&repeat.body);
        self.inside = outer;
        // The carried registers change all at once, so one that another reads is first put aside.
        let changing = || repeat.carried.iter().filter(|it| it.next != it.reg.into());
        let changed: FxHashSet<Reg> = changing().map(|it| it.reg).collect();
        let mut copies = Vec::new();
        for carried in changing() {
            let mut from = self.slot(carried.next);
            if carried.next.reg().is_some_and(|reg| changed.contains(&reg)) {
                from = self.spare(0);
                self.copy(from, carried.next);
            }
            copies.push(Step::Copy(carried.reg.0, from));
        }
        self.code.steps.extend(copies);
        self.push(Step::Jump(test as u32));
        self.code.steps[test] = Step::JumpUnless(repeat.condition.0, self.here());
    }
}
