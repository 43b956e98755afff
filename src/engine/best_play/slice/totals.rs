//! Turns running totals into payments, so that they stay out of the situation.
//!
//! Going backwards from the end, it keeps a *form* such that the goal is that form plus all later payments. An
//! addition is substituted into the form. Any other definition of one of its registers is paid there and leaves it.
//! Where two paths part, the form keeps what they have in common, and each pays its own remainder:
//!
//! ```text
//! let offer = d100; let fees = 0
//! while choose(..) == "wait" {      form: -fees
//!   fees += 1; offer = d100         pays -1
//! }                                 pays offer
//! offer - fees                      form: offer - fees
//! ```
//!
//! Nothing reads `fees` any more, so it is pruned away. Each step keeps the goal's value in every trial, so a poor
//! form can cost situations, and never accuracy.

use rustc_hash::FxHashMap;

use super::form::Form;
use crate::engine::best_play::work::{Halt, Work};
use crate::engine::flow::{definitions, outputs};
use crate::program::{BinOp, Block, If, Loop, Op, Operand, Program, Reg, Stmt, has_choices, visit};

/// How many additions are looked through for a total that two forms share.
const MOST_EXPANDED: usize = 64;

#[derive(Clone, Default)]
pub(in crate::engine::best_play) struct Payments {
    /// A `Let` of one of these new registers pays its value so many times.
    pub multiples: FxHashMap<Reg, f64>,
    /// The most that has been paid at any place is this many times the greatest number.
    pub weight: f64,
}

/// The program's body, with payments that add up to `times` × `goal`.
pub(super) fn with_payments(
    program: &Program,
    goal: Operand,
    times: f64,
    work: &mut Work,
) -> Result<(Block, Payments), Halt> {
    let mut pass = Pass {
        definitions: definitions(program),
        payments: Payments::default(),
        work,
    };
    let (body, start) = pass.block(&program.body, Form::of(goal, times))?;
    let body = [pass.paying(&start), body].concat();
    Ok((body, pass.payments))
}

struct Pass<'a, 'c> {
    definitions: Vec<Option<&'a Op>>,
    payments: Payments,
    work: &'a mut Work<'c>,
}

impl Pass<'_, '_> {
    fn payment(&mut self, op: Op, times: f64) -> Stmt {
        let reg = Reg((self.definitions.len() + self.payments.multiples.len()) as u32);
        self.payments.multiples.insert(reg, times);
        Stmt::Let(reg, op)
    }

    fn pay_each(&mut self, form: &Form, op: impl Fn(Operand) -> Op) -> Block {
        let terms = form
            .terms
            .iter()
            .map(|(reg, times)| ((*reg).into(), *times));
        (terms.chain([(1.into(), form.constant)]))
            .filter(|(_, times)| *times != 0.0)
            .map(|(operand, times)| self.payment(op(operand), times))
            .collect()
    }

    fn paying(&mut self, form: &Form) -> Block {
        self.pay_each(form, |operand| Op::Binary(BinOp::Add, operand, 0.into()))
    }

    /// Pays the first form where the condition holds, and the second elsewhere.
    fn paying_either(&mut self, condition: Operand, [then, otherwise]: &[Form; 2]) -> Block {
        let zero = Operand::Const(0);
        let then = self.pay_each(then, |it| Op::Select(condition, it, zero));
        let otherwise = self.pay_each(otherwise, |it| Op::Select(condition, zero, it));
        [then, otherwise].concat()
    }

    /// What two forms have in common, and the remainder of each.
    fn split(&self, a: Form, b: Form) -> (Form, [Form; 2]) {
        let mut common = a.common(&b);
        let rest = [a.less(&common), b.less(&common)];
        let [a, b] = rest.clone().map(|form| self.expanded(form));
        let more = a.common(&b);
        if more.terms.is_empty() {
            return (common, rest);
        }
        common.add_form(&more, 1.0);
        (common, [a.less(&more), b.less(&more)])
    }

    fn expanded(&self, mut form: Form) -> Form {
        let mut kept = Form::default();
        for _ in 0..MOST_EXPANDED {
            let Some((reg, times)) = form.terms.pop_last() else {
                break;
            };
            if !self.definitions[reg.index()].is_some_and(|op| form.add_linear(op, times)) {
                kept.add(reg.into(), times);
            }
        }
        form.add_form(&kept, 1.0);
        form
    }

    /// Takes the form at the block's end, and gives that at its start.
    fn block(&mut self, block: &[Stmt], mut form: Form) -> Result<(Block, Form), Halt> {
        let mut pieces = Vec::new();
        for stmt in block.iter().rev() {
            self.work.spend(100 + 10 * form.terms.len())?;
            let weight = form.terms.values().map(|times| times.abs()).sum::<f64>();
            let weight = weight + form.constant.abs() / f64::from(i32::MAX);
            self.payments.weight = self.payments.weight.max(weight);
            pieces.push(self.statement(stmt, &mut form)?);
        }
        Ok((pieces.into_iter().rev().flatten().collect(), form))
    }

    fn statement(&mut self, stmt: &Stmt, form: &mut Form) -> Result<Block, Halt> {
        let (after, mut own) = (form.clone(), Form::default());
        for reg in outputs(stmt) {
            own.terms.extend(form.terms.remove_entry(&reg));
        }
        let times = own.terms.values().next().copied();
        let chooses = has_choices(std::slice::from_ref(stmt));
        match (stmt, times) {
            (Stmt::Let(_, op), Some(times)) if form.add_linear(op, times) => own.terms.clear(),
            (Stmt::Let(_, Op::Select(condition, a, b)), Some(times)) => {
                let (common, rest) = self.split(Form::of(*a, times), Form::of(*b, times));
                if !common.terms.is_empty() {
                    form.add_form(&common, 1.0);
                    return Ok([vec![stmt.clone()], self.paying_either(*condition, &rest)].concat());
                }
            }
            (Stmt::Choice(_), _) => own.constant = std::mem::take(&mut form.constant),
            (Stmt::If(_) | Stmt::Loop(_), _) if chooses || times.is_some() => {
                let (rewritten, before) = match stmt {
                    Stmt::If(branch) => self.branch(branch, after)?,
                    Stmt::Loop(repeat) => self.repeat(repeat, after)?,
                    _ => unreachable!("the pattern above takes nothing else"),
                };
                // One that no total runs through stays whole, for the exact engine.
                if chooses || before.terms != form.terms || may_be_endless(stmt) {
                    *form = before;
                    return Ok(rewritten);
                }
            }
            _ => {}
        }
        Ok([vec![stmt.clone()], self.paying(&own)].concat())
    }

    fn branch(&mut self, branch: &If, after: Form) -> Result<(Block, Form), Halt> {
        let merges = || branch.results.iter();
        let then = after.with(merges().map(|it| (it.output, it.then)));
        let otherwise = after.with(merges().map(|it| (it.output, it.otherwise)));
        let (then, a) = self.block(&branch.then, then)?;
        let (otherwise, b) = self.block(&branch.otherwise, otherwise)?;
        let (common, [a, b]) = self.split(a, b);
        let branch = If {
            condition: branch.condition,
            then: [self.paying(&a), then].concat(),
            otherwise: [self.paying(&b), otherwise].concat(),
            results: branch.results.clone(),
        };
        Ok((vec![Stmt::If(Box::new(branch))], common))
    }

    /// Paths part before the first turn and at the end of each. The form there starts as all that leaving needs, and
    /// loses whatever another turn would not keep.
    fn repeat(&mut self, repeat: &Loop, after: Form) -> Result<(Block, Form), Halt> {
        let firsts = |form: &Form| form.with(repeat.carried.iter().map(|it| (it.reg, it.first)));
        let nexts = |form: &Form| form.with(repeat.carried.iter().map(|it| (it.reg, it.next)));
        let condition = Form::of(repeat.condition.into(), 1.0);
        let operand = |form: Form| {
            let reg = form.terms.keys().next();
            reg.map_or(Operand::Const(form.constant as i32), |reg| (*reg).into())
        };
        let leaving = nexts(&after);
        let mut common = leaving.common(&leaving);
        let (body, start) = loop {
            let (body, start) = self.block(&repeat.body, common.clone())?;
            let kept = common.common(&nexts(&start));
            if kept == common {
                break (body, start);
            }
            common = kept;
        };
        let rest = [nexts(&start).less(&common), leaving.less(&common)];
        let body = [body, self.paying_either(operand(nexts(&condition)), &rest)].concat();
        let (mut block, before) = match operand(firsts(&condition)) {
            Operand::TRUE => (Block::new(), firsts(&start)),
            enters => {
                let (before, rest) = self.split(firsts(&start), firsts(&after));
                (self.paying_either(enters, &rest), before)
            }
        };
        block.push(Stmt::Loop(Box::new(Loop {
            carried: repeat.carried.clone(),
            body,
            ..*repeat
        })));
        Ok((block, before))
    }
}

fn may_be_endless(stmt: &Stmt) -> bool {
    let mut found = false;
    visit(std::slice::from_ref(stmt), &mut |stmt| {
        found |= matches!(stmt, Stmt::Loop(repeat) if repeat.most_turns.is_none());
    });
    found
}
