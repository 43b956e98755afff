//! Solves the independent rolls that pools are made of, once for all that are written alike.

use rustc_hash::FxHashMap;

use super::families::MOST_FACES;
use super::pools::Law;
use crate::engine::Stop;
use crate::engine::exact::meter::Meter;
use crate::program::{Range, Reading, Reg, Roll, Stmt};

/// Gives the law of a register, from statements that read nothing else.
pub(in crate::engine::exact) type SolveLaw =
    fn(&[Stmt], &[Range], Reg, &mut Meter) -> Result<Law, Stop>;

pub(super) struct Laws {
    solve: SolveLaw,
    /// By the listing of their statements.
    known: FxHashMap<String, Option<Law>>,
}

impl Laws {
    pub fn new(solve: SolveLaw) -> Self {
        Self {
            solve,
            known: FxHashMap::default(),
        }
    }

    /// For one of so many `items`. `None` if it is too large, or can fault: it may be that no trial gets there.
    pub fn of(
        &mut self,
        block: &[Stmt],
        value: Reg,
        items: usize,
        ranges: &[Range],
        meter: &mut Meter,
    ) -> Result<Option<Law>, Stop> {
        let listing = crate::program::listing(block, value);
        meter.spend(500 + 20 * listing.len())?;
        if let Some(law) = self.known.get(&listing) {
            return Ok(law.clone());
        }
        let tail = meter.tail;
        meter.tail = tail / items as f64;
        let law = meter.attempt(meter.left / 4, |meter| {
            (self.solve)(block, ranges, value, meter)
        });
        meter.tail = tail;
        let law = law?.ok().filter(|law| {
            (1..=MOST_FACES).contains(&law.chances.len()) && meter.overflow.is_none()
        });
        self.known.insert(listing, law.clone());
        Ok(law)
    }

    /// For one of the dice of a list.
    pub fn of_die(
        &mut self,
        list: &Roll,
        dice: usize,
        ranges: &[Range],
        meter: &mut Meter,
    ) -> Result<Option<Law>, Stop> {
        let value = list.outputs[0];
        let one = Roll {
            count: 1.into(),
            keeps: Vec::new(),
            reading: Reading::Total,
            outputs: vec![value],
            ..list.clone()
        };
        self.of(&[Stmt::Roll(Box::new(one))], value, dice, ranges, meter)
    }
}
