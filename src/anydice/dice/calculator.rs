//! Makes values within the limits, and remembers what was made from what.
//!
//! A function that runs for each of a million rolls may say `2d6 + 3` every time. The first run works it out,
//! and the rest get the very same die, so that whatever is built on that die is remembered too.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::memory::{Held, Memory};
use super::touch::{Limit, Touch};
use super::value::{Die, Items, Sequence, Value};
use crate::anydice::failure::{Attempt, Failure};
use crate::anydice::limits::{
    MOST_BYTES, MOST_BYTES_TO_REMEMBER, MOST_ITEMS, MOST_VALUES, MOST_WORK,
};
use crate::anydice::syntax::{Binary, Unary};
use crate::cancel::CancelToken;
use crate::engine::exact::{Meter, Pmf};

const BYTES_OF_AN_ENTRY: usize = 150;

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Operation {
    Unary(Unary, Value),
    Binary(Binary, Value, Value),
    Total(Value),
    Constant(i64),
    Empty,
    TooDeep,
}

pub(in crate::anydice) struct Calculator {
    pub meter: Meter,
    pub is_lowest_first: bool,
    pub explode_depth: usize,
    /// What touched the dice whose faces became numbers or sequences, which have no chances.
    pub untraced: Touch,
    memory: Memory,
    dice_made: u64,
    known: FxHashMap<Operation, Value>,
}

impl Calculator {
    pub fn new(cancel: &CancelToken) -> Self {
        let mut meter = Meter::new(MOST_WORK, cancel);
        // Nothing here is endless, and a program can see every face, so none is too rare to keep.
        meter.tail = 0.0;
        Self {
            meter,
            is_lowest_first: false,
            explode_depth: 2,
            untraced: Touch::NONE,
            memory: Memory::default(),
            dice_made: 0,
            known: FxHashMap::default(),
        }
    }

    pub fn spend(&mut self, work: usize) -> Attempt<()> {
        Ok(self.meter.spend(work)?)
    }

    /// Refuses at once what is sure to cost more than is left.
    pub fn afford(&self, least_work: f64) -> Attempt<()> {
        match least_work <= self.meter.left as f64 {
            true => Ok(()),
            false => Err(Failure::TooMuchWork),
        }
    }

    /// In values and remembered operations.
    pub fn bytes(&self) -> usize {
        self.memory.bytes() + BYTES_OF_AN_ENTRY * self.known.len()
    }

    pub fn forget(&mut self) {
        self.known = FxHashMap::default();
    }

    pub(super) fn remembered(
        &mut self,
        operation: Operation,
        work_out: impl FnOnce(&mut Self) -> Attempt<Value>,
    ) -> Attempt<Value> {
        self.spend(30)?;
        if let Some(known) = self.known.get(&operation) {
            return Ok(known.clone());
        }
        let value = work_out(self)?;
        if self.bytes() > MOST_BYTES_TO_REMEMBER {
            self.forget();
        }
        self.spend(200)?;
        self.known.insert(operation, value.clone());
        Ok(value)
    }

    pub fn hold(&self, bytes: usize) -> Attempt<Held> {
        match self.memory.bytes() + bytes <= MOST_BYTES {
            true => Ok(self.memory.hold(bytes)),
            false => Err(Failure::TooMuchMemory),
        }
    }

    pub fn sequence(&mut self, items: Items) -> Attempt<Value> {
        if items.len() > MOST_ITEMS {
            return Err(Failure::TooManyItems);
        }
        let _held = self.hold(size_of::<Sequence>() + 8 * items.capacity())?;
        self.spend(40 + items.len())?;
        Ok(Value::Sequence(Rc::new(Sequence { items, _held })))
    }

    /// The chances need only be in proportion.
    pub(super) fn make_die(
        &mut self,
        mut faces: Pmf,
        touch: Touch,
        sides: Option<i64>,
    ) -> Attempt<Rc<Die>> {
        if faces.len() > MOST_VALUES {
            return Err(Failure::TooManyValues);
        }
        let mut ends = faces.values.first().into_iter().chain(faces.values.last());
        if ends.any(|face| i64::try_from(*face).is_err()) {
            return Err(Failure::Overflow);
        }
        let _held = self.hold(200 + 24 * faces.values.capacity())?;
        self.spend(250 + 4 * faces.len())?;
        // Left alone, a rounding error in the total doubles each time that a die is combined with itself.
        let mass = faces.mass();
        if (mass - 1.0).abs() > 1e-14 || faces.len() == 1 {
            faces.chances.iter_mut().for_each(|it| *it /= mass);
        }
        self.dice_made += 1;
        Ok(Rc::new(Die {
            id: self.dice_made,
            faces,
            touch,
            sides,
            _held,
        }))
    }

    pub fn die(&mut self, faces: Pmf, touch: Touch) -> Attempt<Value> {
        Ok(Value::Dice(self.make_die(faces, touch, None)?, 1))
    }

    pub fn empty_die(&mut self) -> Attempt<Value> {
        self.remembered(Operation::Empty, |it| it.die(Pmf::default(), Touch::NONE))
    }

    /// What a call past the depth limit gives.
    pub fn too_deep(&mut self) -> Attempt<Value> {
        self.remembered(Operation::TooDeep, |it| {
            it.die(Pmf::default(), Touch::surely(Limit::FunctionDepth))
        })
    }

    /// The die that always shows this.
    pub fn constant(&mut self, number: i64) -> Attempt<Value> {
        self.remembered(Operation::Constant(number), |it| {
            it.die(Pmf::sure(number.into()), Touch::NONE)
        })
    }

    /// The same value, which a depth limit had this further part in.
    pub fn touched(&mut self, value: Value, touch: Touch) -> Attempt<Value> {
        if touch.is_none() {
            return Ok(value);
        }
        Ok(match value {
            Value::Number(number) => {
                Value::Touched(self.make_die(Pmf::sure(number.into()), touch, None)?)
            }
            Value::Touched(die) => {
                Value::Touched(self.make_die(die.faces.clone(), die.touch.or(touch), None)?)
            }
            Value::Dice(die, count) => {
                let each = die.touch.or(touch.repeated(1.0 / f64::from(count)));
                Value::Dice(self.make_die(die.faces.clone(), each, die.sides)?, count)
            }
            Value::Sequence(_) => {
                self.untraced = self.untraced.or(touch);
                value
            }
        })
    }
}
