//! Sums of multiples of registers.

use std::collections::BTreeMap;

use crate::program::{BinOp, Op, Operand, Reg};

/// Past this, a multiple is not multiplied further, so that all stay whole.
const GREATEST_MULTIPLE: f64 = 1e9;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Form {
    /// No multiple is 0.
    pub terms: BTreeMap<Reg, f64>,
    pub constant: f64,
}

impl Form {
    pub fn of(operand: Operand, times: f64) -> Self {
        let mut form = Self::default();
        form.add(operand, times);
        form
    }

    pub fn add(&mut self, operand: Operand, times: f64) {
        match operand {
            Operand::Const(value) => self.constant += times * f64::from(value),
            Operand::Reg(reg) => {
                let multiple = self.terms.entry(reg).or_default();
                *multiple += times;
                if *multiple == 0.0 {
                    self.terms.remove(&reg);
                }
            }
        }
    }

    pub fn add_form(&mut self, other: &Self, times: f64) {
        self.constant += times * other.constant;
        for (reg, multiple) in &other.terms {
            self.add((*reg).into(), times * multiple);
        }
    }

    pub fn less(mut self, other: &Self) -> Self {
        self.add_form(other, -1.0);
        self
    }

    /// Adds a multiple of the operation if it is linear, and says whether it was.
    pub fn add_linear(&mut self, op: &Op, times: f64) -> bool {
        match *op {
            _ if times.abs() > GREATEST_MULTIPLE => return false,
            Op::Binary(way @ (BinOp::Add | BinOp::Sub), a, b) => {
                self.add(a, times);
                self.add(b, if way == BinOp::Add { times } else { -times });
            }
            Op::Binary(BinOp::Mul, a, Operand::Const(by))
            | Op::Binary(BinOp::Mul, Operand::Const(by), a) => self.add(a, times * f64::from(by)),
            _ => return false,
        }
        true
    }

    /// With each register replaced by its operand, all at once.
    pub fn with(&self, pairs: impl Iterator<Item = (Reg, Operand)>) -> Self {
        let mut form = self.clone();
        for (reg, operand) in pairs {
            if let Some(times) = self.terms.get(&reg) {
                form.add(reg.into(), -times);
                form.add(operand, *times);
            }
        }
        form
    }

    /// The terms that both have.
    pub fn common(&self, other: &Self) -> Self {
        let mut terms = self.terms.clone();
        terms.retain(|reg, times| other.terms.get(reg) == Some(times));
        Self {
            terms,
            constant: 0.0,
        }
    }
}
