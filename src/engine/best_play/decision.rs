//! What best play does at one choice, as plain tables.

use std::ops::Range;
use std::sync::Arc;

use crate::program::event::Value;
use crate::program::{ChoicePlace, Variable};

/// One `Choice` statement.
#[derive(Clone, Debug)]
pub(crate) struct Decision {
    pub place: Arc<ChoicePlace>,
    /// False if the goal cannot depend on it. The first open option is then taken, and no situation is listed.
    pub matters: bool,
    /// The variables that are the same in every trial, which tell the copies of one place apart.
    pub fixed: Vec<(Variable, Value)>,
    /// What the chooser goes by. No two situations agree in all of these.
    pub parts: Vec<Part>,
    /// Every option that is open in some situation, in the order listed.
    pub options: Vec<Value>,
    /// Those that arise under best play. Empty if play never gets here.
    pub situations: Vec<Situation>,
    /// They may leave out a running total so far, so only their differences mean anything.
    pub worths: Vec<Worth>,
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    /// `None` for something that the script no longer has a name for.
    pub variable: Option<Variable>,
    /// Its different values. Numbers rise, and `false` is before `true`.
    pub values: Vec<Value>,
    /// For each situation, a position in `values`.
    pub positions: Vec<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Situation {
    /// How many times a trial meets it, on average.
    pub visits: f64,
    /// Its open options in the order listed, as positions in `Decision::worths`.
    pub open: Range<u32>,
    /// The one of those that is taken.
    pub taken: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Worth {
    /// A position in `Decision::options`.
    pub option: u32,
    /// The goal's mean after this option and best play. `None` if play could then not be sure to end.
    pub mean: Option<f64>,
    /// True of the option taken, and of those that tie with it.
    pub is_best: bool,
}

impl Decision {
    /// The worth of each option that is open in one of its situations.
    pub fn open(&self, situation: &Situation) -> &[Worth] {
        &self.worths[situation.open.start as usize..situation.open.end as usize]
    }
}
