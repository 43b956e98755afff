//! Warns of a measure such as `dealt / rounds`, whose mean is too low because each trial rounds down.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Diagnostic, Span};
use crate::program::{ArrayOp, BinOp, Op, Operand, Program, Reg, Stmt, visit};

/// A `/` of the user's, between whole numbers, by one that is rolled.
pub(in crate::compile) struct Division {
    pub quotient: Operand,
    pub whole: Span,
    pub sides: [Span; 2],
}

/// `program` is as written, with no register renumbered.
pub(in crate::compile) fn warnings(program: &Program, divisions: &[Division]) -> Vec<Diagnostic> {
    if divisions.is_empty() {
        return Vec::new();
    }
    let measured = measured(program);
    let shows = |division: &&Division| match division.quotient.reg() {
        Some(reg) => measured.contains(&reg),
        // A quotient that always rounds to the same leaves no trail, unless it is the whole measure.
        None => {
            (program.measures.iter()).any(|it| it.kind.is_number() && it.value == division.quotient)
        }
    };
    let warning = |division: &Division| {
        let ([a, b], whole) = (
            division.sides.each_ref().map(Span::text),
            division.whole.text(),
        );
        Diagnostic::warning("this divides by a roll and rounds down in every trial, which lowers the measure's mean")
            .at(&division.whole)
            .help(format!("write `ratio({a}, {b})` for the exact fraction, or `floor({whole})` if the rules round down"))
    };
    divisions.iter().filter(shows).map(warning).collect()
}

/// The registers whose amounts go into a measured number. One that only decides a test or a roll is not among them.
fn measured(program: &Program) -> FxHashSet<Reg> {
    use BinOp::{Add, Div, Max, Min, Mul, Sub};
    let mut sources: FxHashMap<Reg, Vec<Operand>> = FxHashMap::default();
    visit(&program.body, &mut |stmt| match stmt {
        Stmt::Let(
            reg,
            Op::Binary(Add | Sub | Mul | Div | Min | Max, a, b)
            | Op::Select(_, a, b)
            | Op::Array(ArrayOp::Store {
                array: a, value: b, ..
            }),
        ) => {
            sources.insert(*reg, vec![*a, *b]);
        }
        Stmt::Let(reg, Op::Array(ArrayOp::Load { array, .. })) => {
            sources.insert(*reg, vec![*array]);
        }
        Stmt::Let(reg, Op::Choose(_, items) | Op::Array(ArrayOp::Of(items))) => {
            sources.insert(*reg, items.to_vec());
        }
        Stmt::If(branch) => sources.extend(
            branch
                .results
                .iter()
                .map(|it| (it.output, vec![it.then, it.otherwise])),
        ),
        Stmt::Loop(repeat) => sources.extend(
            repeat
                .carried
                .iter()
                .map(|it| (it.reg, vec![it.first, it.next])),
        ),
        _ => {}
    });
    let numbers = program.measures.iter().filter(|it| it.kind.is_number());
    let mut waiting: Vec<Operand> = numbers.map(|it| it.value).collect();
    let mut found = FxHashSet::default();
    while let Some(operand) = waiting.pop() {
        if let Some(reg) = operand.reg().filter(|reg| found.insert(*reg)) {
            waiting.extend(sources.remove(&reg).unwrap_or_default());
        }
    }
    found
}
