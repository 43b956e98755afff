//! A choice that is still open: `choose` or `oppose`. Only the solver reads one, and the programs that it gives
//! to the other engines have none.

use std::sync::Arc;

use super::{Fault, Operand, Reg, Shown, SiteId};
use crate::diagnostic::Span;

/// Sets `output` to an open number from `first` to `last`. An earlier check ensures that there is one.
/// The chooser knows all that came before, so no roll or choice may be moved across it.
#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub output: Reg,
    pub first: Operand,
    pub last: Operand,
    /// For a list, whose positions are the numbers. Empty for `a..b`, where all are open and stand for themselves.
    pub items: Vec<ChoiceItem>,
    /// All that the script holds here, fixed or not, with the innermost first.
    pub variables: Vec<Variable>,
    pub place: Arc<ChoicePlace>,
    /// For the fault of an engine that meets it unsolved, or with no option open.
    pub site: SiteId,
}

#[derive(Clone, Debug)]
pub(crate) struct ChoiceItem {
    pub is_open: Operand,
    pub value: Shown,
}

/// The copies that a list or an unrolled loop makes of one choice have equal places.
#[derive(Debug, PartialEq)]
pub(crate) struct ChoicePlace {
    pub chooser: Chooser,
    pub span: Span,
    /// The calls that led here, outermost first.
    pub calls: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Chooser {
    Player,
    Opponent,
}

/// One number, fraction, truth or label that the script holds.
#[derive(Clone, Debug)]
pub(crate) struct Variable {
    /// `pot`, `hand.ace` or `pool[2]`. For an expression, its text.
    pub name: Arc<str>,
    pub origin: Origin,
    pub value: Shown,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Origin {
    /// A variable of the function that is `calls_up` calls from the choice. `None` is the script itself.
    Declared {
        calls_up: usize,
        function: Option<Arc<str>>,
    },
    /// A part of an unfinished statement, such as the `d6` of `d6 == choose(1..6)`.
    Expression(Span),
}

impl Choice {
    /// The operands that say which numbers are open.
    pub fn each_limit(&self, visit: impl FnMut(Operand)) {
        let flags = self.items.iter().map(|item| item.is_open);
        [self.first, self.last]
            .into_iter()
            .chain(flags)
            .for_each(visit);
    }

    /// Those, and the ones that are only shown. The passes keep them all, and the solver drops what it can.
    pub fn each_operand(&self, mut visit: impl FnMut(Operand)) {
        self.each_limit(&mut visit);
        let items = self.items.iter().map(|item| &item.value);
        for shown in items.chain(self.variables.iter().map(|variable| &variable.value)) {
            shown.each_operand(&mut visit);
        }
    }

    /// The same choice on other operands. The output stays.
    pub fn map(&self, change: impl Fn(Operand) -> Operand) -> Self {
        let item = |item: &ChoiceItem| ChoiceItem {
            is_open: change(item.is_open),
            value: item.value.map(&change),
        };
        let variable = |variable: &Variable| Variable {
            name: variable.name.clone(),
            origin: variable.origin.clone(),
            value: variable.value.map(&change),
        };
        Self {
            output: self.output,
            first: change(self.first),
            last: change(self.last),
            items: self.items.iter().map(item).collect(),
            variables: self.variables.iter().map(variable).collect(),
            place: self.place.clone(),
            site: self.site,
        }
    }

    pub fn unsolved(&self) -> Fault {
        Fault::Failed {
            site: self.site,
            shown: 0,
        }
    }

    pub fn no_option(&self) -> Fault {
        Fault::Failed {
            site: self.site,
            shown: 1,
        }
    }

    /// How to show the option that has this number.
    pub fn option(&self, number: i32) -> Shown {
        match self.items.is_empty() {
            true => Shown::Number(number.into()),
            false => self.items[number as usize - 1].value.clone(),
        }
    }
}
