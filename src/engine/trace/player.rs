//! Runs a program's statements for one trial, a die at a time.

use super::cup::Cup;
use super::reader::Reader;
use crate::cancel::CancelToken;
use crate::engine::Stop;
use crate::engine::throw::throw_roll;
use crate::program::event::{Die, Event, Rolled, Value};
use crate::program::{
    Deal, Fault, Loop, MeasureKind, Operand, Program, Reg, Roll, Shown, Sort, Stmt,
};

/// The events kept of one trial may hold this many values, which bounds their memory.
const ROOM: usize = 5_000_000;
/// What an event takes of that room before its values.
const EVENT_SIZE: usize = 10;

/// Which events of a trial are kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Record {
    /// Those of the program's own notes.
    Notes,
    /// Those, and every roll and every turn of a loop.
    Everything,
}

struct Player<'p> {
    program: &'p Program,
    record: Record,
    cancel: &'p CancelToken,
    registers: Vec<i32>,
    cup: Cup,
    scratch: Vec<i32>,
    events: Vec<Event>,
    /// What is left of `ROOM`.
    room: usize,
}

/// One trial, as it was played.
pub(crate) struct Trial {
    pub events: Vec<Event>,
    /// Whether the trial went on past the events that there was room for.
    pub is_cut: bool,
    /// Each measure's value, or `None` where its `given` failed.
    pub end: Result<Vec<Option<Value>>, Stop>,
}

/// Plays the trial of that number, from 0. `stream` is the bytes that name the random stream.
pub(crate) fn play(
    program: &Program,
    stream: &[u8],
    number: u64,
    record: Record,
    cancel: &CancelToken,
) -> Trial {
    let mut player = Player {
        program,
        record,
        cancel,
        registers: vec![0; program.ranges.len()],
        cup: Cup::new(stream, number),
        scratch: Vec::new(),
        events: Vec::new(),
        room: ROOM,
    };
    Trial {
        end: player.block(&program.body).map(|()| player.measures()),
        is_cut: player.room == 0,
        events: player.events,
    }
}

impl Player<'_> {
    fn measures(&self) -> Vec<Option<Value>> {
        let values = self.program.measures.iter().map(|measure| {
            let shown = match measure.kind {
                MeasureKind::Number => Shown::Number(measure.value),
                MeasureKind::Fraction(encoding) => {
                    let value = Value::Fraction(encoding.value(self.read(measure.value)));
                    return (self.read(measure.given) != 0).then_some(value);
                }
                MeasureKind::Truth => Shown::Truth(measure.value),
                MeasureKind::Label(_) => Shown::Label(measure.value),
            };
            (self.read(measure.given) != 0).then(|| self.reader().value(&shown))
        });
        values.collect()
    }

    fn reader(&self) -> Reader<'_> {
        Reader {
            registers: &self.registers,
            labels: &self.program.labels,
            values: 0,
        }
    }

    #[inline]
    fn read(&self, operand: Operand) -> i32 {
        self.reader().number(operand)
    }

    #[inline]
    fn tell(&mut self, event: impl FnOnce(&Self, &mut Reader) -> Event) {
        if self.record == Record::Everything {
            self.keep(event);
        }
    }

    fn keep(&mut self, event: impl FnOnce(&Self, &mut Reader) -> Event) {
        if self.room > 0 {
            let mut reader = self.reader();
            let event = event(self, &mut reader);
            self.room = self.room.saturating_sub(EVENT_SIZE + reader.values);
            self.events.push(event);
        }
    }

    fn block(&mut self, block: &[Stmt]) -> Result<(), Stop> {
        for stmt in block {
            match stmt {
                Stmt::Let(reg, op) => {
                    self.registers[reg.index()] = op.evaluate(|operand| self.read(operand))
                }
                Stmt::Roll(roll) => self.roll(roll).map_err(Stop::Fault)?,
                Stmt::Order { items, outputs } => self.order(items, outputs),
                Stmt::Sort(sort) => self.sort(sort),
                Stmt::Deal(deal) => self.deal(deal).map_err(Stop::Fault)?,
                Stmt::Draw { .. } | Stmt::Share(_) => {
                    unreachable!("no engine has rewritten a narrated program")
                }
                Stmt::Check { ok, shown, site } => {
                    if self.read(*ok) == 0 {
                        return Err(Stop::Fault(Fault::Failed {
                            site: *site,
                            shown: self.read(*shown),
                        }));
                    }
                }
                Stmt::If(branch) => {
                    let holds = self.read(branch.condition) != 0;
                    self.block(if holds {
                        &branch.then
                    } else {
                        &branch.otherwise
                    })?;
                    for merge in &branch.results {
                        self.registers[merge.output.index()] =
                            self.read(if holds { merge.then } else { merge.otherwise });
                    }
                }
                Stmt::Loop(repeat) => self.repeat(repeat)?,
                Stmt::Choice(choice) => return Err(Stop::Fault(choice.unsolved())),
                Stmt::Note(note) => self.keep(|_, reader| reader.event(note)),
            }
        }
        Ok(())
    }

    fn repeat(&mut self, repeat: &Loop) -> Result<(), Stop> {
        for carried in &repeat.carried {
            self.registers[carried.reg.index()] = self.read(carried.first);
        }
        let mut number = 0;
        while self.registers[repeat.condition.index()] != 0 {
            if !self.cup.is_within_limit() {
                return Err(Stop::Fault(Fault::TooMuchWork(repeat.site)));
            }
            if self.cancel.is_cancelled() {
                return Err(Stop::Cancelled);
            }
            number += 1;
            self.tell(|this, _| Event::Turn {
                heading: this.program.sites[repeat.site.0 as usize].span.clone(),
                number,
            });
            self.block(&repeat.body)?;
            self.tell(|_, _| Event::TurnOver);
            let reader = Reader {
                registers: &self.registers,
                labels: &[],
                values: 0,
            };
            self.scratch.clear();
            self.scratch.extend(
                repeat
                    .carried
                    .iter()
                    .map(|carried| reader.number(carried.next)),
            );
            self.store(repeat.carried.iter().map(|carried| carried.reg));
        }
        Ok(())
    }

    fn roll(&mut self, roll: &Roll) -> Result<(), Fault> {
        self.cup.throws.clear();
        let reader = Reader {
            registers: &self.registers,
            labels: &[],
            values: 0,
        };
        let thrown = throw_roll(
            roll,
            |operand| reader.number(operand),
            &mut self.cup,
            &mut self.scratch,
        );
        self.tell(|this, reader| {
            reader.values += 2 * this.cup.throws.len();
            Event::Roll(Box::new(Rolled {
                written: this.program.sites[roll.site.0 as usize].span.clone(),
                roll: roll.map(|operand| this.read(operand).into()),
                dice: Die::gather(roll, &this.cup.throws),
                result: if thrown.is_ok() {
                    this.scratch.clone()
                } else {
                    Vec::new()
                },
            }))
        });
        thrown.map(|()| self.store(roll.outputs.iter().copied()))
    }

    fn order(&mut self, items: &[Operand], outputs: &[Reg]) {
        let numbers: Vec<i32> = items.iter().map(|item| self.read(*item)).collect();
        (self.cup).order(numbers.len(), |at| numbers[at], &mut self.scratch);
        self.tell(|this, reader| {
            reader.values += numbers.len();
            Event::Order {
                numbers,
                positions: this.scratch.clone(),
            }
        });
        self.store(outputs.iter().copied());
    }

    fn sort(&mut self, sort: &Sort) {
        let mut values = std::mem::take(&mut self.scratch);
        sort.evaluate(|item| self.read(item), &mut values);
        self.scratch = values;
        self.store(sort.outputs.iter().map(|(_, reg)| *reg));
    }

    fn deal(&mut self, deal: &Deal) -> Result<(), Fault> {
        (self.cup.deal(deal, &mut self.scratch)).ok_or(Fault::TooMuchWork(deal.site))?;
        self.tell(|this, reader| {
            reader.values += deal.drawn;
            Event::Deal {
                size: deal.size,
                positions: this.scratch.clone(),
            }
        });
        self.scratch = deal.values(&self.scratch, |card| self.read(card));
        self.store(deal.fields.iter().flat_map(|field| &field.outputs).copied());
        Ok(())
    }

    fn store(&mut self, outputs: impl Iterator<Item = Reg>) {
        for (reg, value) in outputs.zip(&self.scratch) {
            self.registers[reg.index()] = *value;
        }
    }
}
