//! Every sorted roll of a pool in turn, with its chance.
//!
//! A roll is a list of positions among the faces that never falls, and the rolls count up like an odometer:
//! 3d3 goes 000, 001, 002, 011, 012, 022, 111 and so on. The chance of the first `k` dice is that of the first
//! `k - 1`, times the face's chance, times `k` over how many dice now show that face. So a step works out only
//! the dice that changed, and allocates nothing.

use std::rc::Rc;

use super::calculator::Calculator;
use super::memory::Held;
use super::value::{Die, Items, Value};
use crate::anydice::failure::Attempt;
use crate::engine::exact::FLOOR;

/// The chance of the first dice of a large pool can be too small for an `f64`, and rise again with the rest.
/// So it is held as a multiple of a power of this.
const SMALL: f64 = 1e-100;

#[derive(Clone, Copy)]
struct Prefix {
    /// Of the last die, among the faces.
    position: usize,
    /// How many dice show that face.
    alike: u32,
    chance: f64,
    smalls: u32,
}

const NO_DICE: Prefix = Prefix {
    position: usize::MAX,
    alike: 0,
    chance: 1.0,
    smalls: 0,
};

pub(in crate::anydice) struct Rolls {
    /// In the order that dice are sorted in.
    faces: Vec<(i64, f64)>,
    /// For no dice, for the first die, for the first two, and so on.
    prefixes: Vec<Prefix>,
    /// The present roll, as a sequence.
    pub roll: Value,
    _held: Held,
}

impl Rolls {
    /// How many there are. Roughly, once that is past any limit.
    pub fn count(die: &Die, dice: u32) -> f64 {
        let (faces, dice) = (die.faces.len() as f64, f64::from(dice));
        let (few, many) = (dice.min(faces - 1.0), dice.max(faces - 1.0));
        let steps = (1..=few.min(100.0) as u32).map(f64::from);
        steps.fold(1.0, |ways, step| (ways * (many + step) / step).min(1e30))
    }

    /// At the first roll. The die must have faces.
    pub fn new(die: &Die, dice: u32, calculator: &mut Calculator) -> Attempt<Self> {
        calculator.spend(100 + 4 * die.faces.len() + 20 * dice as usize)?;
        let bytes = size_of::<(i64, f64)>() * die.faces.len() + size_of::<Prefix>() * dice as usize;
        let _held = calculator.hold(bytes)?;
        let mut faces: Vec<_> = die.pairs().collect();
        if dice > 1 && !calculator.is_lowest_first {
            faces.reverse();
        }
        let mut rolls = Self {
            faces,
            prefixes: vec![NO_DICE; dice as usize + 1],
            roll: calculator.sequence(smallvec::smallvec![0; dice as usize])?,
            _held,
        };
        rolls.fill(0, 0, calculator)?;
        Ok(rolls)
    }

    pub fn chance(&self) -> f64 {
        let all = self.prefixes[self.prefixes.len() - 1];
        match all.smalls {
            0 => all.chance,
            1 => (all.chance * SMALL).max(FLOOR),
            _ => FLOOR,
        }
    }

    /// False if that was the last roll, and then it is back at the first.
    pub fn advance(&mut self, calculator: &mut Calculator) -> Attempt<bool> {
        let last = self.faces.len() - 1;
        let die = self.prefixes[1..].iter().rposition(|it| it.position < last);
        let position = die.map_or(0, |die| self.prefixes[die + 1].position + 1);
        self.fill(die.unwrap_or(0), position, calculator)?;
        Ok(die.is_some())
    }

    /// Turns this die and all after it to one face.
    fn fill(&mut self, from: usize, position: usize, calculator: &mut Calculator) -> Attempt<()> {
        let (face, chance) = self.faces[position];
        calculator.spend(6 * (self.prefixes.len() - from))?;
        let mut prefix = self.prefixes[from];
        (prefix.position, prefix.alike) = (position, 0);
        for dice in from + 1..self.prefixes.len() {
            prefix.alike += 1;
            prefix.chance *= chance * dice as f64 / f64::from(prefix.alike);
            while prefix.chance < SMALL {
                (prefix.chance, prefix.smalls) = (prefix.chance / SMALL, prefix.smalls + 1);
            }
            if prefix.smalls > 0 && prefix.chance > 1.0 {
                (prefix.chance, prefix.smalls) = (prefix.chance * SMALL, prefix.smalls - 1);
            }
            self.prefixes[dice] = prefix;
        }
        if let Value::Sequence(roll) = &mut self.roll
            && let Some(roll) = Rc::get_mut(roll)
        {
            roll.items[from..].fill(face);
            return Ok(());
        }
        // The program has kept the last roll, which must stay as it was.
        let mut items = Items::from_slice(self.roll.items());
        items[from..].fill(face);
        self.roll = calculator.sequence(items)?;
        Ok(())
    }
}
