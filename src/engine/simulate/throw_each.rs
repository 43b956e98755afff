//! The rolls that have no faster form, thrown in one lane after another.

use super::columns::Slot;
use super::dice::one_die;
use super::lane::{Lane, SMALL};
use super::machine::{Machine, OUTGROWN};
use crate::engine::Stop;
use crate::engine::throw::{DiceSource, throw_roll};
use crate::program::{Operand, Range, Roll, WORK_LIMIT};

struct CountingDice<'a> {
    generator: &'a mut rand_pcg::Pcg64Mcg,
    throws: u32,
}

impl DiceSource for CountingDice<'_> {
    fn throw(&mut self, sides: i32) -> Option<i32> {
        self.throws += 1;
        (self.throws <= WORK_LIMIT).then(|| one_die(sides, self.generator))
    }
}

/// Throws a roll, whose registers are slots, in one lane after another.
pub(super) fn throw_each<L: Lane>(
    machine: &mut Machine<L>,
    roll: &Roll,
    mask: Slot,
) -> Result<(), Stop> {
    let (lanes, mut dice) = (machine.columns.masked_lanes(mask), Vec::new());
    let mut throws = vec![0; machine.columns.width()];
    for lane in lanes.iter() {
        machine.check_cancel()?;
        let mut source = CountingDice {
            generator: &mut machine.dice.generator,
            throws: 0,
        };
        let read = |operand: Operand| match operand {
            Operand::Reg(slot) => machine.columns.slots[slot.index()][lane].get(),
            Operand::Const(value) => value,
        };
        throw_roll(roll, read, &mut source, &mut dice).map_err(Stop::Fault)?;
        throws[lane] = source.throws as i32;
        if L::IS_NARROW && !Range::around(&dice).within(SMALL) {
            return Err(OUTGROWN);
        }
        for (slot, value) in roll.outputs.iter().zip(&dice) {
            machine.columns.slots[slot.index()][lane] = L::wrap(*value);
        }
    }
    let most = throws.iter().copied().max().unwrap_or(0);
    machine.charge_listed(&lanes, roll.site, most as u64, |lane| throws[lane])?;
    machine.columns.release_list(lanes);
    Ok(())
}
