//! Drops all that a question does not need, and finds what each choice must remember.
//!
//! It goes backwards with the set of live registers. A roll or a choice that nothing live depends on goes. A check
//! can be *weak*: it then stays only if it follows from what is live anyway, so that the guard against `turns`
//! overflowing does not put `turns` in the situation.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::best_play::work::{Halt, Work};
use crate::engine::flow::definitions;
use crate::program::{
    Block, Choice, FaultKind, If, Loop, Op, Operand, Program, Range, Reg, Stmt, has_choices,
};

/// How many operations a weak check may bring with it.
const MOST_DERIVED: usize = 48;

type Live = FxHashSet<Reg>;

pub(super) struct Pruned {
    pub body: Block,
    /// Each register that a choice remembers, or a loop with no bound reads from its last turn, after that one's own register.
    pub remembered: BTreeSet<(Reg, Reg)>,
}

/// Keeps what `results` and the payments need, which have registers past the program's. With `seeks_faults`, only
/// the checks of overflow are weak.
pub(super) fn prune(
    (program, body): (&Program, &[Stmt]),
    results: &[Operand],
    seeks_faults: bool,
    work: &mut Work,
) -> Result<Pruned, Halt> {
    let mut pass = Pass {
        program,
        definitions: definitions(program),
        seeks_faults,
        at_heads: FxHashMap::default(),
        remembered: BTreeSet::new(),
        needed: 0,
        work,
    };
    let mut live = results.iter().filter_map(|it| it.reg()).collect();
    Ok(Pruned {
        body: pass.block(body, &mut live)?,
        remembered: pass.remembered,
    })
}

struct Pass<'a, 'c> {
    program: &'a Program,
    definitions: Vec<Option<&'a Op>>,
    seeks_faults: bool,
    /// What was live at each loop's head when it was last met, by its condition.
    at_heads: FxHashMap<Reg, Live>,
    remembered: BTreeSet<(Reg, Reg)>,
    /// Counts the statements kept for more than a weak check.
    needed: usize,
    work: &'a mut Work<'c>,
}

impl Pass<'_, '_> {
    fn block(&mut self, block: &[Stmt], live: &mut Live) -> Result<Block, Halt> {
        self.work.spend(100 * block.len() + 10 * live.len())?;
        let mut kept = Block::new();
        for stmt in block.iter().rev() {
            kept.extend(match stmt {
                Stmt::If(branch) => self.branch(branch, live)?,
                Stmt::Loop(repeat) => self.repeat(repeat, live)?,
                Stmt::Choice(choice) => self.choice(choice, live),
                _ => self.simple(stmt, live),
            });
        }
        kept.reverse();
        Ok(kept)
    }

    fn simple(&mut self, stmt: &Stmt, live: &mut Live) -> Option<Stmt> {
        let is_needed = match stmt {
            Stmt::Let(reg, _) => reg.index() >= self.definitions.len(),
            Stmt::Roll(roll) => self.seeks_faults && roll.can_overflow(&self.program.ranges),
            Stmt::Check { site, .. } => {
                let kind = &self.program.sites[site.0 as usize].kind;
                self.seeks_faults && !matches!(kind, FaultKind::Overflow)
            }
            _ => false,
        };
        let mut stays = is_needed;
        stmt.each_output(|reg| stays |= live.remove(&reg));
        if let Stmt::Check { ok, shown, site } = stmt {
            let wider = match self.program.sites[site.0 as usize].kind {
                FaultKind::DiceCount | FaultKind::Sides | FaultKind::EndlessRoll => {
                    Some(self.with_sources(live))
                }
                _ => None,
            };
            let known = wider.as_ref().unwrap_or(live);
            stays |= self.follows(*ok, known) && self.follows(*shown, known);
        }
        self.needed += usize::from(is_needed);
        stays.then(|| {
            stmt.each_operand(|operand| live.extend(operand.reg()));
            stmt.clone()
        })
    }

    /// With all that they were worked out from. A roll that stays must keep its guards, and the guard on `n + 1`
    /// dice may have been simplified to one on `n`.
    fn with_sources(&self, live: &Live) -> Live {
        let (mut all, mut open) = (Live::default(), Vec::from_iter(live.iter().copied()));
        while let Some(reg) = open.pop() {
            if let (true, Some(op)) = (all.insert(reg), self.definitions[reg.index()]) {
                op.each_operand(|it| open.extend(it.reg()));
            }
        }
        all
    }

    /// Whether a little arithmetic gives the value from what is live.
    fn follows(&self, value: Operand, live: &Live) -> bool {
        let (mut open, mut seen) = (Vec::from_iter(value.reg()), Live::default());
        while let Some(reg) = open.pop() {
            if live.contains(&reg) || !seen.insert(reg) {
                continue;
            }
            let Some(op) = self.definitions[reg.index()].filter(|_| seen.len() <= MOST_DERIVED)
            else {
                return false;
            };
            op.each_operand(|it| open.extend(it.reg()));
        }
        true
    }

    /// The choice keeps only the variables that are live, each register under its first name.
    fn choice(&mut self, choice: &Choice, live: &mut Live) -> Option<Stmt> {
        if !live.remove(&choice.output) {
            return None;
        }
        self.needed += 1;
        let mut kept = Choice {
            variables: Vec::new(),
            items: choice.items.clone(),
            place: choice.place.clone(),
            ..*choice
        };
        kept.each_operand(|operand| live.extend(operand.reg()));
        let mut names = FxHashMap::default();
        for (position, variable) in choice.variables.iter().enumerate().rev() {
            let mut name = |it: Operand| names.extend(it.reg().map(|reg| (reg, position)));
            variable.value.each_operand(&mut name);
        }
        // A number that has no name, such as a loop's next count, is told by the variables that it came from.
        let mut open: Vec<Reg> = live.iter().copied().collect();
        let (mut seen, mut shown) = (Live::default(), BTreeSet::new());
        while let Some(reg) = open.pop() {
            let is_truth = self.program.range(reg.into()).within(Range::TRUTH);
            match (names.get(&reg), self.definitions[reg.index()]) {
                _ if choice.first == choice.last || !seen.insert(reg) => {}
                (Some(position), _) => shown.extend([*position]),
                (None, Some(op)) if !is_truth => op.each_operand(|it| open.extend(it.reg())),
                _ => {}
            }
        }
        kept.variables = (shown.iter().map(|it| choice.variables[*it].clone())).collect();
        kept.each_operand(|operand| live.extend(operand.reg()));
        (self.remembered).extend(live.iter().map(|reg| (choice.output, *reg)));
        Some(Stmt::Choice(Box::new(kept)))
    }

    fn branch(&mut self, branch: &If, live: &mut Live) -> Result<Option<Stmt>, Halt> {
        let mut results = branch.results.clone();
        results.retain(|merge| live.remove(&merge.output));
        let (needed, mut a, mut b) = (self.needed, live.clone(), live.clone());
        a.extend(results.iter().filter_map(|merge| merge.then.reg()));
        b.extend(results.iter().filter_map(|merge| merge.otherwise.reg()));
        let then = self.block(&branch.then, &mut a)?;
        let otherwise = self.block(&branch.otherwise, &mut b)?;
        let has_checks = !(then.is_empty() && otherwise.is_empty());
        if results.is_empty()
            && self.needed == needed
            && !(has_checks && self.follows(branch.condition, live))
        {
            return Ok(None);
        }
        live.extend(a.into_iter().chain(b).chain(branch.condition.reg()));
        Ok(Some(Stmt::If(Box::new(If {
            condition: branch.condition,
            then,
            otherwise,
            results,
        }))))
    }

    fn repeat(&mut self, repeat: &Loop, live: &mut Live) -> Result<Option<Stmt>, Halt> {
        let is_unbounded = repeat.most_turns.is_none();
        let is_read = repeat.carried.iter().any(|it| live.contains(&it.reg));
        // Whether play ends can hang on a choice whose loop gives nothing.
        let must_end = is_unbounded && (self.seeks_faults || has_choices(&repeat.body));
        let needed = self.needed;
        if !is_read && !must_end {
            self.block(&repeat.body, &mut live.clone())?;
            if self.needed == needed {
                return Ok(None);
            }
        }
        self.needed += usize::from(must_end);
        let mut head = self.at_heads.remove(&repeat.condition).unwrap_or_default();
        head.extend(live.iter().chain([&repeat.condition]));
        let own: Live = repeat.carried.iter().map(|it| it.reg).collect();
        let (body, carried) = loop {
            let mut carried = repeat.carried.clone();
            carried.retain(|it| head.contains(&it.reg));
            let mut inner: Live = head.difference(&own).copied().collect();
            inner.extend(carried.iter().filter_map(|it| it.next.reg()));
            let body = self.block(&repeat.body, &mut inner)?;
            if inner.is_subset(&head) {
                let read = inner.intersection(&own).filter(|_| is_unbounded);
                (self.remembered).extend(read.map(|reg| (repeat.condition, *reg)));
                break (body, carried);
            }
            head.extend(inner);
        };
        live.clear();
        live.extend(head.difference(&own));
        live.extend(carried.iter().filter_map(|it| it.first.reg()));
        self.at_heads.insert(repeat.condition, head);
        Ok(Some(Stmt::Loop(Box::new(Loop {
            carried,
            body,
            ..*repeat
        }))))
    }
}
