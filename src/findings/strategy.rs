//! Best play: what it aims at, and what each choice does in each run.

use serde::Serialize;

use super::index::{MeasureId, RunId};
use super::setup::Value;
use crate::scenario::Direction;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct BestPlay {
    pub direction: Direction,
    pub measure: MeasureId,
    /// Whether no goal was given, so that the only measure was taken for it.
    pub is_assumed: bool,
    /// For each run whose script chooses, in order.
    pub strategies: Vec<Strategy>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Strategy {
    pub run: RunId,
    /// The goal's mean over all trials, as the solver found it.
    pub value: f64,
    /// Each choice that arises with more than one option open.
    pub decisions: Vec<Decision>,
    /// The choices that somewhere cannot touch the goal, and there take their first open option.
    pub idle: Vec<Written>,
}

/// A `choose` or an `oppose` as it is written, however many calls and turns of a loop reach it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Written {
    pub text: String,
    /// Never an absolute path. A quick question's is `script`.
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub is_opponents: bool,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Decision {
    pub written: Written,
    pub situations: Situations,
    /// The positions of the variables that are enough to tell what to do. A rule has a condition for each.
    pub depends_on: Vec<usize>,
    /// They give the option taken in every situation. `None` where they would be too many to read.
    pub rules: Option<Vec<Rule>>,
    /// Where the exact rules are many, a few that are mostly right.
    pub rules_of_thumb: Option<Vec<Rule>>,
    /// How many situations arise. Only a vast study keeps fewer in `situations`, and then the commonest.
    pub count: usize,
}

/// Those that arise under best play, with more than one option open.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Situations {
    pub variables: Vec<Variable>,
    pub options: Vec<Value>,
    pub rows: Vec<Situation>,
    /// Each row with each other option that is as good as the one taken, in order.
    pub ties: Vec<(u32, u32)>,
}

/// Something that the chooser knows, and that is not the same in every situation.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Variable {
    pub name: String,
    pub source: VariableSource,
    /// The last line above the choice that may give it a rolled value.
    pub line: Option<usize>,
    /// From the lowest. A value's position here is its rank.
    pub values: Vec<Value>,
    /// For each row, the rank of its value, or `UNKNOWN` where nothing that follows depends on it.
    pub ranks: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum VariableSource {
    /// The script names it.
    Named,
    /// It is part of an expression that is still being worked out.
    Unnamed,
    /// It numbers the calls and turns of a loop that reach the choice, where no variable tells them apart.
    Occasion,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Situation {
    /// How many times it arises in a trial, on average.
    pub visits: f64,
    /// This and `next_best` are positions in `options`.
    pub option: u32,
    pub next_best: u32,
    /// What the goal's mean loses here to `next_best`, with best play afterwards. 0 for a tie.
    pub cost: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Rule {
    pub conditions: Vec<Condition>,
    pub option: u32,
    /// Of all its situations together.
    pub visits: f64,
    /// The share of those in which its option is best: 1, but for a rule of thumb.
    pub right: f64,
    /// `None` where it differs between them.
    pub next_best: Option<u32>,
    /// The mean over the visits in which its option is the one taken.
    pub cost: f64,
    pub ties: Ties,
}

/// A stretch of a variable's ranks. An open end is one past which no other rule lies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Condition {
    pub low: u32,
    pub high: u32,
    pub is_open: [bool; 2],
}

/// Where in a rule another option is as good.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ties {
    Never,
    Always,
    /// Just where the one variable of `depends_on` at this position has this rank.
    At(usize, u32),
    /// In this share of the visits.
    Sometimes(f64),
}

impl Variable {
    pub const UNKNOWN: u32 = u32::MAX;
}

impl Condition {
    pub const ANY: Self = Self {
        low: 0,
        high: Variable::UNKNOWN,
        is_open: [true; 2],
    };

    pub fn is_any(&self) -> bool {
        self.is_open == [true; 2]
    }
}

impl Situations {
    /// The other options that are as good as the one taken in this row.
    pub fn tied(&self, row: usize) -> impl Iterator<Item = u32> + '_ {
        let start = self.ties.partition_point(|(own, _)| (*own as usize) < row);
        let own = self.ties[start..].iter();
        own.take_while(move |(own, _)| *own as usize == row)
            .map(|(_, option)| *option)
    }
}
