//! A note to its event, by reading the registers that it names.

use std::sync::Arc;

use crate::program::event::{Event, Part, Said, Value};
use crate::program::{Note, Operand, PathSegment, Phrase, Shown};
use crate::rational::Rational;

/// Words are shared until they are printed, and then each copy takes its own room.
const LETTERS_IN_A_VALUE: usize = 16;

/// The registers of a trial in play.
pub(super) struct Reader<'a> {
    pub registers: &'a [i32],
    pub labels: &'a [Arc<str>],
    /// How many values have been read, as a measure of the memory that they take.
    pub values: usize,
}

impl Reader<'_> {
    #[inline]
    pub fn number(&self, operand: Operand) -> i32 {
        match operand {
            Operand::Reg(reg) => self.registers[reg.index()],
            Operand::Const(value) => value,
        }
    }

    pub fn value(&mut self, shown: &Shown) -> Value {
        self.values += 1;
        match shown {
            Shown::Number(operand) => Value::Number(self.number(*operand)),
            Shown::Fraction(above, below) => Value::Fraction(Rational::new(
                self.number(*above).into(),
                self.number(*below).into(),
            )),
            Shown::Truth(operand) => Value::Truth(self.number(*operand) != 0),
            Shown::Label(operand) => Value::Label(
                self.labels
                    .get(self.number(*operand) as usize)
                    .cloned()
                    .unwrap_or_default(),
            ),
            Shown::List(items) => Value::List(items.iter().map(|item| self.value(item)).collect()),
            Shown::Record(fields) => Value::Record(self.fields(fields)),
        }
    }

    fn fields(&mut self, fields: &[(Arc<str>, Shown)]) -> Vec<(Arc<str>, Value)> {
        fields
            .iter()
            .map(|(name, shown)| (name.clone(), self.value(shown)))
            .collect()
    }

    pub fn event(&mut self, note: &Note) -> Event {
        match note {
            Note::Say(phrases) => {
                Event::Say(phrases.iter().map(|phrase| self.said(phrase)).collect())
            }
            Note::Choice {
                is_opponents,
                ends,
                items,
                taken,
            } => self.choice(
                *is_opponents,
                ends.map(|it| self.number(it)),
                items,
                self.number(*taken),
            ),
            Note::Call {
                function,
                arguments,
            } => Event::Call {
                function: function.clone(),
                arguments: self.fields(arguments),
            },
            Note::Return(result) => Event::Return(result.as_ref().map(|result| self.value(result))),
            Note::Let {
                name,
                value,
                starts_turn,
            } => Event::Let {
                name: name.clone(),
                value: self.value(value),
                starts_turn: *starts_turn,
            },
            Note::Change {
                variable,
                path,
                before,
                after,
            } => Event::Change {
                variable: variable.clone(),
                path: path.iter().map(|step| self.part(step)).collect(),
                before: self.value(before),
                after: self.value(after),
            },
        }
    }

    fn choice(
        &mut self,
        is_opponents: bool,
        [first, last]: [i32; 2],
        items: &[(Operand, Shown)],
        taken: i32,
    ) -> Event {
        const MOST_TOLD: usize = 6;
        let item = |number: i32| items.get((number as usize).wrapping_sub(1));
        let is_open =
            |it: &i32| *it != taken && item(*it).is_none_or(|(open, _)| self.number(*open) != 0);
        let told: Vec<i32> = (first..=last).filter(is_open).take(MOST_TOLD).collect();
        let closed = items
            .iter()
            .filter(|(open, _)| self.number(*open) == 0)
            .count();
        let more = last.abs_diff(first) as usize - closed - told.len();
        let mut option =
            |number| item(number).map_or(Value::Number(number), |(_, it)| self.value(it));
        Event::Choice {
            is_opponents,
            taken: option(taken),
            others: (told.into_iter().map(option).collect(), more),
        }
    }

    fn said(&mut self, phrase: &Phrase) -> Said {
        match phrase {
            Phrase::Words(words) => {
                self.values += words.len() / LETTERS_IN_A_VALUE;
                Said::Words(words.clone())
            }
            Phrase::Value(shown) => Said::Value(self.value(shown)),
            Phrase::Label(operand, spellings) => {
                let spelt = spellings
                    .iter()
                    .find(|(label, _)| *label == self.number(*operand));
                let text = spelt.map(|(_, text)| text.clone()).unwrap_or_default();
                self.values += 1 + text.len() / LETTERS_IN_A_VALUE;
                Said::Value(Value::Label(text))
            }
        }
    }

    fn part(&mut self, step: &PathSegment) -> Part {
        match step {
            PathSegment::Field(name) => Part::Field(name.clone()),
            PathSegment::Item { position, name } => Part::Item {
                position: self.number(*position),
                name: name.as_ref().map(|name| self.value(name)),
            },
        }
    }
}
