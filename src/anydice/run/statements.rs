//! What each statement does.

use super::expressions::{THROUGH_A_FUNCTION, length};
use super::machine::{Callee, Machine};
use super::pace::{Pace, Trend};
use crate::anydice::answer::Output;
use crate::anydice::dice::{Touch, Value};
use crate::anydice::limits::{MOST_OUTPUT_VALUES, MOST_OUTPUTS};
use crate::anydice::syntax::{Expr, ExprKind, Loop, NamePart, SequencePart, Setting, Statement};
use crate::diagnostic::Result;
use crate::phrases::grouped;

/// The work of one turn of a loop, beside its body's.
const TURN: usize = 10;

impl Machine<'_> {
    /// Gives the function's result, if a `result:` was reached.
    pub fn block(&mut self, statements: &[Statement]) -> Result<Option<Value>> {
        for statement in statements {
            let result = match statement {
                Statement::Assign(slot, expression) => {
                    self.variables[*slot] = Some(self.evaluate(expression)?);
                    None
                }
                Statement::If { arms, otherwise } => {
                    let chosen = self.choose(arms)?;
                    self.block(chosen.unwrap_or(otherwise))?
                }
                Statement::Loop(it) => self.repeat(it)?,
                Statement::Result(expression) => Some(self.evaluate(expression)?),
                Statement::Output(value, name) => {
                    self.output(value, name.as_deref()).map(|()| None)?
                }
                Statement::Set(setting) => self.set(setting).map(|()| None)?,
                Statement::Define(function) => self.define(*function).map(|()| None)?,
            };
            if result.is_some() {
                return Ok(result);
            }
        }
        Ok(None)
    }

    #[inline]
    fn choose<'s>(
        &mut self,
        arms: &'s [(Expr, Vec<Statement>)],
    ) -> Result<Option<&'s [Statement]>> {
        for (condition, body) in arms {
            let (found, cure) = match self.plain(condition)? {
                Value::Number(0) => continue,
                Value::Number(_) => return Ok(Some(body)),
                Value::Dice(..) => ("a die", THROUGH_A_FUNCTION),
                _ => (
                    "a sequence",
                    "compare it with something, or sum it with `0 + …`",
                ),
            };
            let message = format!("`if` needs a number, and this is {found}");
            return Err(self.error(message, condition.place).help(cure));
        }
        Ok(None)
    }

    fn repeat(&mut self, it: &Loop) -> Result<Option<Value>> {
        // A plain range need never be held as a sequence.
        if let ExprKind::Sequence(parts, _) = &it.over.kind
            && let [
                SequencePart {
                    first,
                    last: Some(last),
                    repeats: None,
                },
            ] = &parts[..]
        {
            let range = self.range(first, last)?;
            return self.turns(it, length(&range), range);
        }
        let (found, cure) = match self.plain(&it.over)? {
            Value::Sequence(sequence) => {
                let items = &sequence.items;
                return self.turns(it, items.len() as f64, items.iter().copied());
            }
            Value::Dice(..) => (
                "a die",
                "for each of its results, put it in braces, as in `{d6}`",
            ),
            _ => (
                "a number",
                "to count up to it, write a range, as in `{1..N}`",
            ),
        };
        let message = format!("`loop` needs a sequence, and this is {found}");
        Err(self.error(message, it.over.place).help(cure))
    }

    fn turns(
        &mut self,
        it: &Loop,
        count: f64,
        items: impl Iterator<Item = i64>,
    ) -> Result<Option<Value>> {
        let (sure, place) = (if it.may_leave { 0.0 } else { count }, it.over.place);
        let mut pace = self.placed(Pace::new(sure, TURN, self.calculator.meter.left), place)?;
        let mut trend = Trend::new(sure, self.calculator.meter.left);
        for item in items {
            self.variables[it.slot] = Some(Value::Number(item));
            if let result @ Some(_) = self.block(&it.body)? {
                return Ok(result);
            }
            self.bill(TURN, place)?;
            let left = self.calculator.meter.left;
            self.placed(pace.turn(left).and_then(|()| trend.turn(left)), place)?;
        }
        Ok(None)
    }

    #[inline(never)]
    fn output(&mut self, expression: &Expr, name: Option<&[NamePart]>) -> Result<()> {
        // A touched number that steered an earlier statement may have changed anything since.
        let before = std::mem::replace(&mut self.touch, Touch::NONE);
        self.calculator.untraced = self.calculator.untraced.or(before);
        let (value, place) = (self.evaluate(expression)?, expression.place);
        let die = match value {
            Value::Sequence(_) => self.calculator.die_of(&value),
            _ => Ok(value),
        };
        let die = die.and_then(|die| self.calculator.total(&die));
        let die = self.placed(die, place)?;
        let name = match name {
            Some(parts) => parts
                .iter()
                .map(|part| self.name_part(part))
                .collect::<Result<_>>()?,
            None => format!("output {}", self.outputs.len() + 1),
        };
        self.output_values += die.faces.len() + name.len() / 16;
        if self.outputs.len() == MOST_OUTPUTS || self.output_values > MOST_OUTPUT_VALUES {
            let [outputs, values] = [MOST_OUTPUTS, MOST_OUTPUT_VALUES].map(grouped);
            let message = format!(
                "this is past the limit of {outputs} outputs, or of {values} results in them all"
            );
            return Err(self
                .error(message, place)
                .help("use a shorter loop, or split the program in two"));
        }
        let output = Output {
            name,
            chances: die.pairs().collect(),
            place: place.span(&self.program.source),
        };
        let steered = std::mem::replace(&mut self.touch, Touch::NONE);
        self.outputs.push((output, die.touch.or(steered)));
        self.bill(200 + 5 * die.faces.len(), place)
    }

    fn name_part(&self, part: &NamePart) -> Result<String> {
        Ok(match part {
            NamePart::Text(text) => text.clone(),
            NamePart::Variable(slot, place) => self.read(*slot, *place)?.shown(),
        })
    }

    #[inline(never)]
    fn set(&mut self, setting: &Setting) -> Result<()> {
        match setting {
            Setting::LowestFirst(is_lowest_first) => {
                self.calculator.is_lowest_first = *is_lowest_first;
                self.calculator.forget();
                self.constants.fill(None);
                self.unbilled += self.constants.len();
            }
            Setting::FunctionDepth(depth) => self.most_depth = self.depth_setting(depth)?,
            Setting::ExplodeDepth(depth) => {
                self.calculator.explode_depth = self.depth_setting(depth)?
            }
        }
        self.unbilled += 50;
        self.memo.forget();
        Ok(())
    }

    fn depth_setting(&mut self, expression: &Expr) -> Result<usize> {
        match self.plain(expression)? {
            Value::Number(depth @ 1..) => Ok(depth.min(i32::MAX.into()) as usize),
            _ => Err(self
                .error("a depth must be a number, of 1 or more", expression.place)
                .help("write it as in `set \"explode depth\" to 5`")),
        }
    }

    /// Any function may call the new one, so what is known of them all is out of date.
    #[inline(never)]
    fn define(&mut self, index: usize) -> Result<()> {
        let function = &self.program.functions[index];
        let callee = Some(Callee::Written(index));
        if std::mem::replace(&mut self.callees[function.signature], callee) != callee {
            self.memo.forget();
            self.free_variables = Default::default();
        }
        self.bill(50, function.place)
    }
}
