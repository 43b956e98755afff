//! The ways to compile a case: for the engines, for `trace`, and to test a `where`.

use std::sync::Arc;

use super::asked::Asked;
use super::lint::linter::Linter;
use super::lint::{divisions, turns};
use super::lower::flow::settle;
use super::lower::lowering::Lowering;
use super::lower::measures::Trial;
use super::messages::Messages;
use super::narrator::Narration;
use super::outline::{NightChange, NightOutline};
use super::survey::{self, InputRead};
use super::usage::{InForce, Usage};
use super::values::shares::Shares;
use crate::diagnostic::{Diagnostic, Result};
use crate::language::syntax::Expr;
use crate::program::{Measure, Operand, Program};
use crate::scenario::case::{Assignment, Case, Input, Layer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Optimised,
    /// No optimising pass yet. Tests hold the passes against this.
    Plain,
}

#[derive(Debug)]
pub(crate) struct Compiled {
    pub program: Program,
    pub usage: Usage,
}

pub(crate) fn compile(case: &Case, mode: Mode) -> Result<Compiled> {
    let (mut lowering, trial) = lower(case, Narration::None, play)?;
    Linter {
        case,
        items: &mut lowering.items,
        labels: &mut lowering.labels,
        reads: &lowering.reads,
        evidence: &lowering.evidence,
        messages: &mut lowering.messages,
    }
    .run()?;
    let mut usage = Usage {
        paths: trial.paths,
        night: trial.night,
        ..usage(&mut lowering)
    };
    // Last, since working a setting out would count as reading it.
    settle(lowering.check_unread_settings())?;
    let divisions = std::mem::take(&mut lowering.divisions);
    let lists = std::mem::take(&mut lowering.choosing.lists);
    let program = program(lowering, trial.measures);
    let mut messages = Messages {
        warnings: usage.warnings,
        ..Messages::default()
    };
    divisions::warnings(&program, &divisions)
        .into_iter()
        .chain(turns::warnings(&program, &lists))
        .for_each(|warning| messages.warn(warning));
    usage.warnings = messages.warnings;
    case.cancel.check()?;
    let program = if mode == Mode::Optimised {
        super::passes::optimise(program)
    } else {
        program
    };
    Ok(Compiled { program, usage })
}

/// A case's program with only some of its measures, and without the work that only the others need.
pub(crate) fn compile_measuring(
    case: &Case,
    is_wanted: impl FnMut(&Measure) -> bool,
) -> Result<Program> {
    let mut program = compile(case, Mode::Plain)?.program;
    program.measures.retain(is_wanted);
    Ok(super::passes::optimise(program))
}

/// Each parameter, cell and setting that a case reads, down to its single numbers, truths and labels.
pub(crate) fn inputs_read(case: &Case) -> Result<Vec<InputRead>> {
    let (lowering, parameters) = lower(case, Narration::None, |lowering| {
        lowering.reads.asked = Some(Asked::default());
        // The script may change them.
        let given = lowering
            .reads
            .parameters
            .iter()
            .map(|(variable, (assignments, _))| {
                let value = lowering.stack.variables[*variable].value.clone();
                (*variable, (assignments[0].key[0].clone(), value))
            });
        let given: Vec<_> = given.collect();
        play(lowering)?;
        let read = given
            .into_iter()
            .filter(|(variable, _)| lowering.reads.was_read(*variable));
        Ok(read.map(|(_, parameter)| parameter).collect::<Vec<_>>())
    })?;
    Ok(survey::inputs_read(&lowering, &parameters))
}

/// A case's night with one change, measuring only `night.won`, `night.wiped` and `night.any_death`, in that order.
pub(crate) fn compile_changed(
    case: &Case,
    change: NightChange,
    unchanged: &NightOutline,
) -> Result<Program> {
    let (lowering, trial) = lower(case, Narration::None, |lowering| {
        settle(lowering.trial(Some((change, unchanged))))
    })?;
    Ok(super::passes::optimise(program(lowering, trial.measures)))
}

/// The program as written, with its `Note`s and no arrays. Also gives whether `until` holds at the end.
pub(crate) fn narrate(
    case: &Case,
    until: Option<&Expr>,
    narration: Narration,
) -> Result<(Program, Operand)> {
    let (mut lowering, trial) = lower(case, narration, |lowering| {
        lowering.uses_arrays = false;
        play(lowering)
    })?;
    let wanted = until.map_or(Ok(Operand::TRUE), |until| {
        settle(lowering.until(until, &trial))
    })?;
    Ok((program(lowering, trial.measures), wanted))
}

/// Works out a `where`, which sees the case's parameters and settings, and `extra` (such as `variant`).
pub(crate) fn holds(
    case: &Case,
    condition: &Expr,
    extra: &[(&str, Input)],
) -> Result<(bool, Usage)> {
    let (mut lowering, truth) = lower(case, Narration::None, |lowering| {
        for (name, input) in extra {
            let value = lowering.input(input, &condition.span);
            lowering.stack.declare(Arc::from(*name), value);
        }
        let truth = settle(lowering.truth(condition));
        Diagnostic::all_of(std::mem::take(&mut lowering.messages.refusals), truth)
    })?;
    let truth = truth.value().ok_or_else(|| {
        Diagnostic::error("a `where` cannot depend on a roll")
            .at(&condition.span)
            .help("to keep only some trials, give the measure a `given`")
    })?;
    Ok((truth != 0, usage(&mut lowering)))
}

/// The number, truth or label that an assignment would replace, if the case has one.
pub(crate) fn in_force(case: &Case, assignment: &Assignment) -> Result<Option<InForce>> {
    let found = lower(case, Narration::None, |lowering| {
        settle(lowering.replaced_by(assignment))
    });
    found.map(|(_, value)| value)
}

/// The keys and fields that a case read before the rules refused it. `None` where the refusal may rest on others.
pub(crate) fn read_before_refusal(case: &Case) -> Option<Usage> {
    let mut all = Usage::default();
    for shares in [Shares::AsWritten, Shares::Fractions, Shares::Labels] {
        let mut lowering = Lowering::new(case, Narration::None, shares).ok()?;
        settle(lowering.take_layers()).ok()?;
        if play(&mut lowering).is_ok() && lowering.check_unread_settings().is_ok() {
            return None;
        }
        let mut read = usage(&mut lowering);
        all.keys.append(&mut read.keys);
        all.fields.append(&mut read.fields);
    }
    Some(all)
}

/// Does `work` under the first reading of the case's shares that makes sense. If none does, the error is
/// that of the one that got furthest.
fn lower<T>(
    case: &Case,
    narration: Narration,
    work: impl Fn(&mut Lowering) -> Result<T>,
) -> Result<(Lowering<'_>, T)> {
    let attempt = |shares| {
        let mut lowering = Lowering::new(case, narration, shares).map_err(|error| (0, error))?;
        match settle(lowering.take_layers()).and_then(|()| work(&mut lowering)) {
            Ok(result) => Ok((lowering, result)),
            Err(error) => Err((lowering.steps, error)),
        }
    };
    let mut furthest = match attempt(Shares::AsWritten) {
        Ok(done) => return Ok(done),
        Err(failure) => failure,
    };
    for shares in [Shares::Fractions, Shares::Labels] {
        let differs =
            |layer: &Layer| matches!(layer, Layer::Value(given) if shares.changes(&given.value));
        match case.layers.iter().any(differs).then(|| attempt(shares)) {
            Some(Ok(done)) => return Ok(done),
            Some(Err(failure)) if failure.0 > furthest.0 && failure.1.place != furthest.1.place => {
                furthest = failure
            }
            _ => {}
        }
    }
    Err(furthest.1)
}

fn play(lowering: &mut Lowering) -> Result<Trial> {
    let trial = settle(lowering.trial(None));
    Diagnostic::all_of(std::mem::take(&mut lowering.messages.refusals), trial)
}

fn program(mut lowering: Lowering, measures: Vec<Measure>) -> Program {
    Program {
        body: lowering.builder.close(),
        measures,
        ranges: lowering.builder.ranges,
        lengths: lowering.builder.lengths,
        sites: lowering.sites,
        labels: lowering.labels.texts,
    }
}

fn usage(lowering: &mut Lowering) -> Usage {
    let Lowering {
        case,
        reads,
        cells,
        items,
        messages,
        ..
    } = lowering;
    Usage {
        keys: reads.keys_read(case),
        sheets: std::mem::take(&mut cells.sheets),
        columns: std::mem::take(&mut cells.columns_read),
        fields: reads.fields_read.drain().collect(),
        missing_fields: std::mem::take(&mut reads.missing_fields),
        warnings: std::mem::take(&mut messages.warnings),
        settings: std::mem::take(&mut reads.in_force).into_values().collect(),
        items: items.users_items(),
        ..Usage::default()
    }
}
