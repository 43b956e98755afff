//! What a program says of itself as it runs, for `trace`.

use std::sync::Arc;

use super::Operand;

#[derive(Clone, Debug)]
pub(crate) enum Note {
    /// A `say`.
    Say(Vec<Phrase>),
    /// A choice has been made, of the number `taken` from the first to the last of `ends`.
    Choice {
        is_opponents: bool,
        ends: [Operand; 2],
        /// For a list, whether each item is open, and its value.
        items: Vec<(Operand, Shown)>,
        taken: Operand,
    },
    /// A function starts. The name has its module, and the arguments include defaults.
    Call {
        function: String,
        arguments: Vec<(Arc<str>, Shown)>,
    },
    /// The latest call ends.
    Return(Option<Shown>),
    /// A `let`, or a loop's variable at the start of a turn.
    Let {
        name: Arc<str>,
        value: Shown,
        starts_turn: bool,
    },
    /// A variable or part of one changes. `path` is the steps after the variable.
    Change {
        variable: Arc<str>,
        path: Vec<PathSegment>,
        before: Shown,
        after: Shown,
    },
}

#[derive(Clone, Debug)]
pub(crate) enum PathSegment {
    Field(Arc<str>),
    /// A position in a list, and the `name` of the record there if it has one.
    Item {
        position: Operand,
        name: Option<Shown>,
    },
}

/// A value of the language, as the operands that hold it.
#[derive(Clone, Debug)]
pub(crate) enum Shown {
    Number(Operand),
    /// A numerator and a denominator.
    Fraction(Operand, Operand),
    Truth(Operand),
    /// An index into `Program::labels`. A roster's cell is shown as the label of its text.
    Label(Operand),
    List(Vec<Shown>),
    Record(Vec<(Arc<str>, Shown)>),
}

impl Shown {
    pub fn each_operand(&self, visit: &mut impl FnMut(Operand)) {
        match self {
            Self::Number(operand) | Self::Truth(operand) | Self::Label(operand) => visit(*operand),
            Self::Fraction(above, below) => [*above, *below].into_iter().for_each(visit),
            Self::List(items) => items.iter().for_each(|item| item.each_operand(visit)),
            Self::Record(fields) => fields.iter().for_each(|(_, it)| it.each_operand(visit)),
        }
    }

    pub fn map(&self, change: &impl Fn(Operand) -> Operand) -> Self {
        let field = |(name, part): &(Arc<str>, Self)| (name.clone(), part.map(change));
        match self {
            Self::Number(operand) => Self::Number(change(*operand)),
            Self::Fraction(above, below) => Self::Fraction(change(*above), change(*below)),
            Self::Truth(operand) => Self::Truth(change(*operand)),
            Self::Label(operand) => Self::Label(change(*operand)),
            Self::List(items) => Self::List(items.iter().map(|item| item.map(change)).collect()),
            Self::Record(fields) => Self::Record(fields.iter().map(field).collect()),
        }
    }
}

/// A part of what is said.
#[derive(Clone, Debug)]
pub(crate) enum Phrase {
    Words(Arc<str>),
    /// With the spelling that it has here of each label that it may be.
    Label(Operand, Vec<(i32, Arc<str>)>),
    Value(Shown),
}
