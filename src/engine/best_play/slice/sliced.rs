//! A program as one question sees it.

use std::collections::BTreeSet;

use super::prune::{Pruned, prune};
use super::totals::{Payments, with_payments};
use crate::engine::best_play::work::{Halt, Work};
use crate::program::{Block, Operand, Program, Reg};

/// Which checks a slice keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::engine::best_play) enum Checks {
    /// Those that cost no situations.
    Free,
    All,
}

pub(in crate::engine::best_play) struct Slice {
    pub body: Block,
    /// What the ends of a trial are told apart by.
    pub results: Vec<Operand>,
    /// `None` unless it has a running total.
    pub payments: Option<Payments>,
    /// Two slices that agree in this have the same situations.
    pub remembered: BTreeSet<(Reg, Reg)>,
}

impl Slice {
    pub fn new(
        program: &Program,
        results: Vec<Operand>,
        checks: Checks,
        work: &mut Work,
    ) -> Result<Self, Halt> {
        let whole = (program, &program.body[..]);
        let Pruned { body, remembered } = prune(whole, &results, checks == Checks::All, work)?;
        Ok(Self {
            body,
            results,
            payments: None,
            remembered,
        })
    }

    /// The slice in which `times` × `total` is paid on the way, in place of being a result.
    pub fn paying(
        program: &Program,
        (total, times): (Operand, f64),
        results: Vec<Operand>,
        checks: Checks,
        work: &mut Work,
    ) -> Result<Self, Halt> {
        let (body, payments) = with_payments(program, total, times, work)?;
        let seeks_faults = checks == Checks::All;
        let Pruned { body, remembered } = prune((program, &body), &results, seeks_faults, work)?;
        Ok(Self {
            body,
            results,
            payments: Some(payments),
            remembered,
        })
    }

    /// Whether it does without something that the other has to remember.
    pub fn forgets_more_than(&self, other: &Self) -> bool {
        !other.remembered.is_subset(&self.remembered)
    }

    /// How many times this register's value is paid, if it is a payment.
    pub fn multiple(&self, reg: Reg) -> Option<f64> {
        self.payments.as_ref()?.multiples.get(&reg).copied()
    }
}
