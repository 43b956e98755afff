//! A parsed AnyDice program, with every name turned into a number.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Source, Span};

/// A position in `Program::variables`.
pub(super) type Slot = usize;
/// A position in `Program::signatures`.
pub(super) type SignatureId = usize;

/// Stands for each parameter in a signature: `highest ? of ?`.
pub(super) const BLANK: &str = "?";

/// A stretch of the program's text, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub start: usize,
    pub end: usize,
}

impl Place {
    pub fn to(self, last: Self) -> Self {
        Self {
            start: self.start,
            end: last.end,
        }
    }

    pub fn span(self, source: &Arc<Source>) -> Span {
        Span::new(source, self.start..self.end)
    }
}

pub(super) struct Program {
    pub source: Arc<Source>,
    pub body: Vec<Statement>,
    pub functions: Vec<Function>,
    pub variables: Vec<String>,
    /// Of every function that is defined or called.
    pub signatures: Vec<String>,
    /// How many sequences are written with no variable or call in them.
    pub constants: usize,
    pub warnings: Vec<Diagnostic>,
}

pub(super) struct Function {
    pub signature: SignatureId,
    pub slots: Vec<Slot>,
    pub kinds: Vec<ParameterKind>,
    pub body: Vec<Statement>,
    /// How deeply the body nests, which bounds the stack that one call takes.
    pub height: usize,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ParameterKind {
    Any,
    Number,
    Sequence,
    Die,
}

pub(super) enum Statement {
    Assign(Slot, Expr),
    If {
        arms: Vec<(Expr, Vec<Statement>)>,
        otherwise: Vec<Statement>,
    },
    Loop(Loop),
    Result(Expr),
    Output(Expr, Option<Vec<NamePart>>),
    Set(Setting),
    /// A position in `Program::functions`.
    Define(usize),
}

pub(super) struct Loop {
    pub slot: Slot,
    pub over: Expr,
    pub body: Vec<Statement>,
    /// Whether a `result:` may cut it short.
    pub may_leave: bool,
}

pub(super) enum NamePart {
    Text(String),
    Variable(Slot, Place),
}

pub(super) enum Setting {
    LowestFirst(bool),
    FunctionDepth(Expr),
    ExplodeDepth(Expr),
}

pub(super) struct Expr {
    pub kind: ExprKind,
    pub place: Place,
}

pub(super) enum ExprKind {
    Number(i64),
    Variable(Slot),
    /// With its position among the constants, if it is one.
    Sequence(Vec<SequencePart>, Option<usize>),
    Unary(Unary, Box<Expr>),
    /// Applied from left to right. A list keeps a long sum from being a deep tree.
    Chain(Box<Expr>, Vec<(Binary, Expr)>),
    Call(SignatureId, Vec<Expr>),
}

/// `first..last:repeats`.
pub(super) struct SequencePart {
    pub first: Expr,
    pub last: Option<Expr>,
    pub repeats: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Unary {
    Die,
    Plus,
    Minus,
    Not,
    Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Binary {
    Roll,
    At,
    Arithmetic(Arithmetic),
    Compare(Comparison),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Arithmetic {
    Power,
    Times,
    Divide,
    Add,
    Subtract,
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

impl Binary {
    /// The higher, the tighter.
    pub fn binding(self) -> u8 {
        match self {
            Self::Arithmetic(Arithmetic::And | Arithmetic::Or) => 0,
            Self::Compare(_) => 1,
            Self::Arithmetic(Arithmetic::Add | Arithmetic::Subtract) => 2,
            Self::Arithmetic(Arithmetic::Times | Arithmetic::Divide) => 3,
            Self::Arithmetic(Arithmetic::Power) => 4,
            Self::At => 5,
            Self::Roll => 6,
        }
    }
}

impl Comparison {
    pub fn holds(self, order: std::cmp::Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::AtLeast => order.is_ge(),
            Self::Greater => order.is_gt(),
        }
    }
}
