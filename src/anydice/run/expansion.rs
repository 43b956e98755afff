//! Running a function's body: once, or once for each way that the dice given to it can fall.
//!
//! Dice given for a number run it for each total, and dice given for a sequence for each sorted roll. The first
//! parameter changes fastest. That order shows, since a variable that one run sets is still there in the next.
//! Parameters alone start afresh.

use std::rc::Rc;

use super::machine::{Callee, Machine};
use super::pace::Pace;
use crate::anydice::dice::{Builtin, Calculator, Die, Limit, Mixture, Rolls, Touch, Value};
use crate::anydice::failure::Attempt;
use crate::anydice::syntax::{ParameterKind, Place};
use crate::diagnostic::Result;
use crate::engine::exact::FLOOR;

/// The work of one run, beside its body's and its parameters'.
const RUN: usize = 25;

/// An argument that is dice, for a parameter that is not.
enum Cases {
    /// With the position of the present one.
    Totals(Rc<Die>, usize),
    Rolls(Rolls),
}

impl Cases {
    fn value_and_chance(&self) -> (Value, f64) {
        match self {
            Self::Totals(die, at) => (
                Value::Number(die.faces.values[*at] as i64),
                die.faces.chances[*at],
            ),
            Self::Rolls(rolls) => (rolls.roll.clone(), rolls.chance()),
        }
    }

    /// False if that was the last, and then it is back at the first.
    fn advance(&mut self, calculator: &mut Calculator) -> Attempt<bool> {
        match self {
            Self::Totals(die, at) => {
                *at = if *at + 1 < die.faces.len() {
                    *at + 1
                } else {
                    0
                };
                Ok(*at > 0)
            }
            Self::Rolls(rolls) => rolls.advance(calculator),
        }
    }
}

/// The arguments that vary, each with its position.
struct Varying {
    cases: Vec<(usize, Cases)>,
    runs: f64,
    /// Whether a sequence was given for a number. AnyDice takes that as a die with one face, so the answer is a die.
    has_a_sum: bool,
    /// Of all the dice that vary, and of the touched numbers that were made plain.
    touch: Touch,
}

impl Machine<'_> {
    pub fn expand(
        &mut self,
        callee: Callee,
        arguments: &mut [Value],
        place: Place,
    ) -> Result<Value> {
        let (kinds, locals, height) = match callee {
            Callee::Builtin(index) => (Builtin::ALL[index].kinds, &[][..], 0),
            Callee::Written(index) => {
                let function = &self.program.functions[index];
                (
                    &function.kinds[..],
                    &self.uses[index].locals[..],
                    function.height,
                )
            }
        };
        // The variables that it shadows take room on a stack too.
        let height = height + locals.len() / 64;
        let varying = self.convert(callee, kinds, arguments);
        let varying = self.placed(varying, place)?;
        let (outer, shadowed) = (self.touch, self.shadowed.len());
        let kept = locals.iter().map(|slot| self.variables[*slot].clone());
        self.shadowed.extend(kept);
        self.unbilled += 8 * locals.len();
        (self.depth, self.height) = (self.depth + 1, self.height + height);

        let value = self.check_nesting(place).and_then(|()| {
            if varying.runs == 0.0 || !varying.cases.is_empty() {
                return self.run_each(callee, arguments, varying, place);
            }
            let mut value = self.run_once(callee, arguments, place)?;
            if varying.has_a_sum {
                let die = self.calculator.total(&value);
                value = Value::Dice(self.placed(die, place)?, 1);
            }
            let value = self.calculator.touched(value, varying.touch.or(self.touch));
            self.placed(value, place)
        });

        (self.depth, self.height) = (self.depth - 1, self.height - height);
        for (slot, value) in locals.iter().zip(self.shadowed.drain(shadowed..)) {
            self.variables[*slot] = value;
        }
        self.touch = outer;
        value
    }

    /// Gives each argument the kind of its parameter, but for those that vary.
    fn convert(
        &mut self,
        callee: Callee,
        kinds: &[ParameterKind],
        arguments: &mut [Value],
    ) -> Attempt<Varying> {
        let calculator = &mut self.calculator;
        let (mut cases, mut runs, mut touch) = (Vec::new(), 1.0, Touch::NONE);
        let mut has_a_sum = false;
        for (position, (argument, kind)) in arguments.iter_mut().zip(kinds).enumerate() {
            let stays_touched = *kind == ParameterKind::Any && matches!(callee, Callee::Written(_));
            if matches!(argument, Value::Touched(_)) && !stays_touched {
                let (number, own) = argument.clone().plain();
                (*argument, touch) = (number, touch.or(own));
            }
            match (kind, &*argument) {
                (ParameterKind::Number | ParameterKind::Sequence, Value::Dice(die, count)) => {
                    touch = touch.or(argument.touch());
                    if die.is_empty() {
                        runs = 0.0;
                    } else if *kind == ParameterKind::Number {
                        let totals = calculator.total(argument)?;
                        runs *= totals.faces.len() as f64;
                        cases.push((position, Cases::Totals(totals, 0)));
                    } else {
                        runs *= Rolls::count(die, *count);
                        cases.push((position, Cases::Rolls(Rolls::new(die, *count, calculator)?)));
                    }
                }
                (ParameterKind::Number, Value::Sequence(_)) => {
                    (*argument, has_a_sum) = (Value::Number(calculator.sum(argument)?), true);
                }
                (ParameterKind::Sequence, Value::Number(number)) => {
                    *argument = calculator.sequence(smallvec::smallvec![*number])?;
                }
                (ParameterKind::Die, Value::Number(_) | Value::Sequence(_)) => {
                    *argument = Value::Dice(calculator.total(argument)?, 1);
                }
                _ => {}
            }
        }
        Ok(Varying {
            cases,
            runs,
            has_a_sum,
            touch,
        })
    }

    #[inline(never)]
    fn run_each(
        &mut self,
        callee: Callee,
        arguments: &mut [Value],
        Varying {
            mut cases,
            runs,
            touch,
            ..
        }: Varying,
        place: Place,
    ) -> Result<Value> {
        let work = RUN + 5 * arguments.len();
        let mut pace = self.placed(Pace::new(runs, work, self.calculator.meter.left), place)?;
        let (mut mixture, mut goes_on) = (Mixture::default(), runs > 0.0);
        while goes_on {
            let mut weight = 1.0;
            for (position, case) in &cases {
                let (value, chance) = case.value_and_chance();
                (arguments[*position], weight) = (value, (weight * chance).max(FLOOR));
            }
            let result = self.run_once(callee, arguments, place)?;
            let added = mixture.add(&result, self.touch, weight, &mut self.calculator);
            self.placed(added, place)?;
            drop(result);
            self.bill(work, place)?;
            self.placed(pace.turn(self.calculator.meter.left), place)?;
            goes_on = false;
            for (position, case) in &mut cases {
                // A roll that nothing else holds can be changed in place.
                arguments[*position] = Value::Number(0);
                if let Callee::Written(index) = callee {
                    self.variables[self.program.functions[index].slots[*position]] = None;
                }
                let advanced = case.advance(&mut self.calculator);
                goes_on = self.placed(advanced, place)?;
                if goes_on {
                    break;
                }
            }
        }
        let die = mixture.finish(touch, &mut self.calculator);
        self.placed(die, place)
    }

    /// Leaves in `self.touch` what steered it.
    #[inline]
    fn run_once(&mut self, callee: Callee, arguments: &[Value], place: Place) -> Result<Value> {
        self.touch = Touch::NONE;
        let result = match callee {
            Callee::Builtin(index) => {
                let result = (Builtin::ALL[index].apply)(&mut self.calculator, arguments);
                // The first die that explosions touch is the first that they made.
                if let Ok(Value::Dice(die, _)) = &result
                    && die.touch.of(Limit::ExplodeDepth) > 0.0
                {
                    self.limits_met[Limit::ExplodeDepth as usize].get_or_insert(place);
                }
                result
            }
            Callee::Written(index) => {
                let function = &self.program.functions[index];
                // Of two parameters with one name, the first counts.
                for (slot, argument) in function.slots.iter().zip(arguments).rev() {
                    self.variables[*slot] = Some(argument.clone());
                }
                if let Some(result) = self.block(&function.body)? {
                    return Ok(result);
                }
                self.without_result.insert(index);
                self.calculator.empty_die()
            }
        };
        self.placed(result, place)
    }
}
