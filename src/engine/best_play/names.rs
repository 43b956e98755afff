//! Tells the situations of a choice apart in the script's own words.
//!
//! Most of what a choice remembers is some variable. The rest is the compiler's own: a condition that it worked
//! out earlier, or the roll that a variable was made from. That is left out where the variables settle it.
//! Otherwise it is told by the variables that follow from it, or else written out, as `roll > 9`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::code::Point;
use super::decision::Part;
use super::explore::Keys;
use crate::program::event::Value;
use crate::program::{
    BinOp, Choice, Op, Operand, Origin, Program, Range, Reg, Shown, Stmt, Variable, visit,
};

/// How many operations are looked through for what a register came from.
const DEEPEST: usize = 6;

pub(super) struct Names<'p> {
    program: &'p Program,
    definitions: FxHashMap<Reg, &'p Op>,
    /// As the program has them, with all their variables.
    pub choices: Vec<&'p Choice>,
}

impl<'p> Names<'p> {
    pub fn new(program: &'p Program) -> Self {
        let (mut definitions, mut choices) = (FxHashMap::default(), Vec::new());
        visit(&program.body, &mut |stmt| match stmt {
            Stmt::Let(reg, op) => definitions.extend([(*reg, op)]),
            Stmt::Choice(choice) => choices.push(&**choice),
            _ => {}
        });
        Self {
            program,
            definitions,
            choices,
        }
    }

    /// Of something whose operands `read` gives.
    pub fn value(&self, shown: &Shown, read: impl Fn(Operand) -> i32) -> Value {
        shown.value(&read, &self.program.labels)
    }

    /// The value in a situation, which the operand must follow from.
    pub fn read(&self, point: &Point, key: &[i32], operand: Operand) -> i32 {
        point.read(key, operand).unwrap_or_else(|| {
            let op = operand.reg().and_then(|reg| self.definitions.get(&reg));
            op.map_or(0, |op| op.evaluate(|it| self.read(point, key, it)))
        })
    }

    /// Whether it can be worked out from the registers that are `known`.
    fn follows(&self, operand: Operand, known: &impl Fn(Reg) -> bool, depth: usize) -> bool {
        let Some(reg) = operand.reg().filter(|reg| !known(*reg)) else {
            return true;
        };
        let Some(op) = self.definitions.get(&reg).filter(|_| depth > 0) else {
            return false;
        };
        let (mut all, next) = (
            true,
            if matches!(op, Op::Choose(..)) {
                0
            } else {
                depth - 1
            },
        );
        op.each_operand(|it| all = all && self.follows(it, known, next));
        all
    }

    /// The parts of the situations with these keys. `choice` is the point's, as the program has it.
    pub fn parts(&self, choice: &Choice, point: &Point, keys: &[&[i32]]) -> Vec<Part> {
        let named = point.choice().map_or(&[][..], |it| &it.variables);
        let part = |variable: &Variable| self.part(Some(variable), &variable.value, point, keys);
        let (mut parts, mut told) = (Vec::new(), Vec::new());
        // Expressions come last, and may say nothing new, as the condition of an `if` around the choice does not.
        for variable in named {
            let mut registers = Vec::new();
            (variable.value).each_operand(&mut |operand| registers.extend(operand.reg()));
            let is_settled = |reg: &Reg| {
                let column = point.live.partition_point(|slot| *slot < reg.0);
                settle(&parts, keys, column)
            };
            if !(variable.is_unnamed() && registers.iter().all(is_settled)) {
                parts.push(part(variable));
            }
            told.extend(registers);
        }
        let is_live = |reg: Reg| point.live.binary_search(&reg.0).is_ok();
        for (column, reg) in point.live.iter().map(|slot| Reg(*slot)).enumerate() {
            let is_told = |it: Reg| told.contains(&it);
            if self.follows(reg.into(), &is_told, DEEPEST) || settle(&parts, keys, column) {
                continue;
            }
            let mut heirs = choice.variables.iter().filter(|variable| {
                let (mut follows, mut needs_it) = (true, false);
                variable.value.each_operand(&mut |operand| {
                    follows &= self.follows(operand, &is_live, DEEPEST);
                    needs_it |= !self.follows(operand, &|it| it != reg && is_live(it), DEEPEST);
                });
                follows && needs_it
            });
            let settles = |variable: &Variable| {
                parts.push(part(variable));
                settle(&parts, keys, column) || parts.pop().is_none()
            };
            if !heirs.any(settles) {
                let value = match self.program.range(reg.into()).within(Range::TRUTH) {
                    true => Shown::Truth(reg.into()),
                    false => Shown::Number(reg.into()),
                };
                let variable = self.spelling(reg.into(), choice, 3).map(|name| Variable {
                    name: name.into(),
                    origin: Origin::Expression(choice.place.span.clone()),
                    value: value.clone(),
                });
                parts.push(self.part(variable.as_ref(), &value, point, keys));
            }
            told.push(reg);
        }
        parts
    }

    pub fn part(
        &self,
        variable: Option<&Variable>,
        shown: &Shown,
        point: &Point,
        keys: &[&[i32]],
    ) -> Part {
        let (above, below) = match *shown {
            Shown::Fraction(above, below) => (above, below),
            Shown::Number(it) | Shown::Truth(it) | Shown::Label(it) => (it, 1.into()),
            _ => unreachable!("a variable is one number, truth or label"),
        };
        let mut seen = Keys::new(2);
        let mut positions = Vec::with_capacity(keys.len());
        for key in keys {
            let mut pair = [above, below].map(|operand| self.read(point, key, operand));
            if pair[1] > 1 {
                let common = BinOp::Gcd.apply(pair[0], pair[1]);
                pair = pair.map(|it| it / common);
            }
            positions.push(seen.insert(&[pair[0], pair[1].max(1)], seen.len() as u32));
        }
        let mut order: Vec<usize> = (0..seen.len()).collect();
        let times = |a: usize, b: usize| i64::from(seen.key(a)[0]) * i64::from(seen.key(b)[1]);
        order.sort_unstable_by(|a, b| times(*a, *b).cmp(&times(*b, *a)));
        let mut ranks = vec![0; order.len()];
        (0..).zip(&order).for_each(|(rank, row)| ranks[*row] = rank);
        let value = |row: &usize| match (shown, seen.key(*row)) {
            (Shown::Fraction(..), pair) => self
                .value(&Shown::Fraction(pair[0].into(), pair[1].into()), |it| {
                    it.constant().unwrap_or(0)
                }),
            (_, pair) => self.value(shown, |_| pair[0]),
        };
        Part {
            variable: variable.cloned(),
            values: order.iter().map(value).collect(),
            positions: positions.iter().map(|row| ranks[*row as usize]).collect(),
        }
    }

    /// The operand as an expression of the choice's variables.
    fn spelling(&self, operand: Operand, choice: &Choice, depth: usize) -> Option<String> {
        let Operand::Reg(reg) = operand else {
            return operand.constant().map(|value| value.to_string());
        };
        let variable = |wanted: Operand| {
            choice
                .variables
                .iter()
                .find(|variable| match variable.value {
                    Shown::Number(own) | Shown::Truth(own) | Shown::Label(own) => own == wanted,
                    _ => false,
                })
        };
        if let Some(variable) = variable(operand) {
            return Some(variable.name.to_string());
        }
        let &&Op::Binary(op, a, b) = self.definitions.get(&reg).filter(|_| depth > 0)? else {
            return None;
        };
        let side = |side: Operand| {
            let text = self.spelling(side, choice, depth - 1)?;
            Some(if text.contains(' ') {
                format!("({text})")
            } else {
                text
            })
        };
        let (left, mut right) = (side(a)?, side(b)?);
        if let (Some(Shown::Label(_)), Some(label)) =
            (variable(a).map(|it| &it.value), b.constant())
        {
            let text: &Arc<str> = self.program.labels.get(label as usize)?;
            right = format!("\"{text}\"");
        }
        let sign = match op {
            BinOp::Lt if a.constant().is_some() => return Some(format!("{right} > {left}")),
            BinOp::Add => "+",
            BinOp::Sub => "-",
            BinOp::Mul => "*",
            BinOp::Div => "/",
            BinOp::Mod => "%",
            BinOp::Eq => "==",
            BinOp::Ne => "!=",
            BinOp::Lt => "<",
            BinOp::Le => "<=",
            BinOp::And => "and",
            BinOp::Or => "or",
            _ => return None,
        };
        Some(format!("{left} {sign} {right}"))
    }
}

/// Whether the situations that agree in these parts agree in this column too.
fn settle(parts: &[Part], keys: &[&[i32]], column: usize) -> bool {
    if keys.iter().all(|key| key[column] == keys[0][column]) {
        return true;
    }
    let (mut seen, mut row) = (Keys::new(parts.len()), Vec::new());
    keys.iter().enumerate().all(|(at, key)| {
        row.clear();
        row.extend(parts.iter().map(|part| part.positions[at] as i32));
        keys[seen.insert(&row, at as u32) as usize][column] == key[column]
    })
}

impl Variable {
    /// Whether the text of an expression is all the name that it has.
    pub(super) fn is_unnamed(&self) -> bool {
        matches!(&self.origin, Origin::Expression(span) if *self.name == *span.text())
    }
}
