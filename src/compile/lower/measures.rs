//! The whole trial: the script's statements, and then what is measured.

use std::sync::Arc;

use super::flow::Flow;
use super::lowering::Lowering;
use crate::compile::outline::{NightChange, NightOutline};
use crate::compile::values::value::{Scalar, Value};
use crate::diagnostic::{Diagnostic, Span};
use crate::language::syntax::{Expr, ExprKind, Name, Statement};
use crate::language::walk::Node;
use crate::program::MeasureStep;
use crate::program::{Measure, MeasureKind, Operand, Role};
use crate::scenario::case::{Better, MeasureSpec, Measures};

/// The entry of `[measure]` that a value belongs to.
#[derive(Clone, Copy)]
pub(super) struct Entry<'s> {
    pub position: usize,
    pub given: Operand,
    pub span: &'s Span,
}

/// What a whole trial gives.
#[derive(Default)]
pub(in crate::compile) struct Trial {
    pub measures: Vec<Measure>,
    /// For each measure.
    pub paths: Vec<Vec<MeasureStep>>,
    pub night: Option<NightOutline>,
    /// Each entry of `[measure]`, with its value and its `given`: what `--until` can name.
    pub entries: Vec<(Arc<str>, Value, Operand)>,
}

impl Lowering<'_> {
    /// A `change` is to the night, which without it is as that outline says.
    /// A trial that tracks is compiled twice, as the first time only shows what needs room.
    pub fn trial(&mut self, change: Option<(NightChange, &NightOutline)>) -> Flow<Trial> {
        let trial = self.play_with_choices(change)?;
        if self.tracks.all.is_empty() || change.is_some() {
            return Ok(trial);
        }
        let mut again = Self::new(self.case, self.narration, self.shares)?;
        again.choosing.is_on = self.choosing.is_on;
        again.make_room_for(std::mem::take(&mut self.tracks));
        again.take_layers()?;
        let trial = again.play(change)?;
        // The same things were read, and the caller may have asked for more to be noted of them.
        std::mem::swap(&mut again.reads, &mut self.reads);
        *self = again;
        Ok(trial)
    }

    /// Compiles again with `Choosing` on, if the script chooses or may have been about to.
    fn play_with_choices(&mut self, change: Option<(NightChange, &NightOutline)>) -> Flow<Trial> {
        let trial = self.play(change);
        if self.choosing.choices == 0 && !(self.choosing.met_uneven && trial.is_err()) {
            return trial;
        }
        let mut again = Self::new(self.case, self.narration, self.shares)?;
        again.choosing.is_on = true;
        again.take_layers()?;
        again.reads.asked = self.reads.asked.as_ref().map(|_| Default::default());
        let second = again.play(change);
        if again.choosing.choices == 0 && (second.is_ok() || !self.case_mentions_choice()) {
            return trial;
        }
        *self = again;
        second
    }

    /// Whether an error that comes before any choice is in a script that would have made one.
    fn case_mentions_choice(&self) -> bool {
        fn chooses(node: Node) -> bool {
            matches!(node, Node::Expr(Expr { kind: ExprKind::Call(called, _), .. })
                if matches!(&*called.name.text, "choose" | "oppose"))
                || node.children().into_iter().any(chooses)
        }
        (self.case.script().iter()).any(|statement| chooses(Node::Statement(statement)))
    }

    fn play(&mut self, change: Option<(NightChange, &NightOutline)>) -> Flow<Trial> {
        let mut trial = Trial::default();
        match &self.case.measures {
            Measures::Named(specs) => {
                self.top_level(self.case.script())?;
                if let Some(night) = &self.case.night {
                    self.night(night, change, specs.len(), &mut trial)?;
                }
                for (position, spec) in specs.iter().enumerate().filter(|_| change.is_none()) {
                    let is_goal = self.case.objective.as_ref().map_or(specs.len() == 1, |it| {
                        let rest = it.measure.value.strip_prefix(&spec.name);
                        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
                    });
                    let (value, given) = self.given(&spec.value, spec.given.as_ref(), is_goal)?;
                    let entry = Entry {
                        position,
                        given,
                        span: &spec.value.span,
                    };
                    let path = vec![MeasureStep::Field(spec.name.as_str().into())];
                    let divisor = spec
                        .per
                        .as_ref()
                        .map(|per| self.divisor(per, given))
                        .transpose()?;
                    self.measure_parts(&value, divisor.as_ref(), path, entry, &mut trial)?;
                    check_band(spec, &value)?;
                    trial
                        .entries
                        .push((spec.name.as_str().into(), value, given));
                }
                if change.is_none() {
                    self.measure_tracks(Operand::TRUE, &mut trial)?;
                    self.measure_pairs(&mut trial)?;
                }
            }
            Measures::LastExpression { given } => {
                let (last, before) = last_expression(self.case.script())?;
                self.top_level(before)?;
                let (value, given) = self.given(last, given.as_deref(), true)?;
                let path = match value {
                    Value::Record(_) => Vec::new(),
                    _ => vec![MeasureStep::Field("result".into())],
                };
                let entry = Entry {
                    position: 0,
                    given,
                    span: &last.span,
                };
                self.measure(&value, path, entry, &mut trial)?;
                self.measure_tracks(given, &mut trial)?;
            }
        }
        Ok(trial)
    }

    fn top_level(&mut self, statements: &[Statement]) -> Flow<()> {
        for statement in statements {
            let hidden = match statement {
                Statement::Let { name, value } => self
                    .stack
                    .find_variable(&name.text)
                    .map(|variable| (name, value, variable)),
                _ => None,
            };
            self.statement(statement)?;
            if let Some((name, value, variable)) = hidden
                && !self.reads.was_read(variable)
                && !Node::Expr(value).mentions(&name.text)
            {
                return Err(self.hidden_parameter(name, variable).into());
            }
        }
        Ok(())
    }

    fn hidden_parameter(&self, name: &Name, variable: usize) -> Diagnostic {
        let error = Diagnostic::error(format!(
            "this `let` hides the parameter `{}`, which then changes nothing",
            name.text
        ));
        let given = self.reads.parameters[&variable].0.last();
        let error = given.into_iter().fold(error, |error, given| {
            error.related(&given.span, "the parameter")
        });
        error
            .at(&name.span)
            .help("remove the `let`, or give it another name")
    }

    /// The value, worked out only where the condition holds, and the condition. Choices aim at a goal's mean over
    /// all trials, so there it is always worked out, and first, lest a choice in it see the condition's dice.
    fn given(
        &mut self,
        expr: &Expr,
        condition: Option<&Expr>,
        is_goal: bool,
    ) -> Flow<(Value, Operand)> {
        let measured = |this: &mut Self| {
            this.value(expr)
                .and_then(|value| this.read_whole(&value, &expr.span))
        };
        let Some(condition) = condition else {
            return Ok((measured(self)?, Operand::TRUE));
        };
        if is_goal && self.choosing.is_on {
            let count = self.stack.variables.len();
            let before = self.stack.snapshot(count);
            let value = measured(self)?;
            let after = self.stack.snapshot(count);
            self.stack.restore(before);
            let holds = self.truth(condition)?.operand;
            self.stack.restore(after);
            return Ok((value, holds));
        }
        let holds = self.truth(condition)?.operand;
        Ok(
            match self.branch(holds, &condition.span, measured, |_| Ok(Value::Unset))? {
                // It fails in any trial that meets the condition, so no trial will give it a value.
                Value::Unset => (Value::Number(Scalar::fixed(0)), holds),
                value => (value, holds),
            },
        )
    }

    /// Adds a measure for each scalar of `value`, which `path` leads to.
    pub(super) fn measure(
        &mut self,
        value: &Value,
        path: Vec<MeasureStep>,
        entry: Entry,
        trial: &mut Trial,
    ) -> Flow<()> {
        self.measure_parts(value, None, path, entry, trial)
    }

    /// With a `divisor`, each is one mean over another.
    fn measure_parts(
        &mut self,
        value: &Value,
        divisor: Option<&Value>,
        path: Vec<MeasureStep>,
        entry: Entry,
        trial: &mut Trial,
    ) -> Flow<()> {
        let Some(parts) = value.parts().filter(|parts| !parts.values.is_empty()) else {
            return match divisor {
                Some(divisor) => self.measure_ratio(value, divisor, path, entry, trial),
                None => self.measure_as(Role::Plain, value, path, entry, trial),
            };
        };
        let item_names = self.item_names(parts);
        for (position, part) in parts.values.iter().enumerate() {
            let step = match parts.names.get(position) {
                Some(field) if self.reads.is_private(field) => continue,
                Some(field) => MeasureStep::Field(field.clone()),
                None => MeasureStep::Item {
                    position: position + 1,
                    name: item_names.as_ref().map(|names| names[position].clone()),
                },
            };
            self.measure_parts(part, divisor, [&path[..], &[step]].concat(), entry, trial)?;
        }
        Ok(())
    }

    /// Adds one measure.
    pub(super) fn measure_as(
        &mut self,
        role: Role,
        value: &Value,
        path: Vec<MeasureStep>,
        entry: Entry,
        trial: &mut Trial,
    ) -> Flow<()> {
        let name = joined(&path);
        let (operand, kind) = match value {
            Value::Fraction(fraction) => {
                let (code, encoding) = self.encoded(*fraction, entry.given, entry.span)?;
                (code, MeasureKind::Fraction(encoding))
            }
            Value::Number(scalar) => (scalar.operand, MeasureKind::Number),
            Value::Truth(scalar) => (scalar.operand, MeasureKind::Truth),
            Value::Label(scalar, labels) => {
                (scalar.operand, MeasureKind::Label(labels.possible.clone()))
            }
            _ => {
                let error = self.error(
                    entry.span,
                    format!(
                        "there is nothing to measure in `{name}`: it is {}",
                        value.describe()
                    ),
                );
                return Err(error
                    .help("measure a number, a condition, a label, or a list or record of them")
                    .into());
            }
        };
        self.check_length(trial.measures.len() as i64 + 1, entry.span)?;
        trial.paths.push(path);
        trial.measures.push(Measure {
            name,
            entry: entry.position,
            kind,
            value: operand,
            given: entry.given,
            role,
        });
        Ok(())
    }
}

fn check_band(spec: &MeasureSpec, value: &Value) -> Result<(), Diagnostic> {
    match (spec.better, value) {
        (Some(Better::Within(low, high)), Value::Truth(_))
            if spec.per.is_none() && (low < 0.0 || high > 1.0) =>
        {
            let message = format!(
                "`{}` is a chance, so the band in `better` must be from 0 to 1",
                spec.name
            );
            let help = "write percentages in quotes, as `[\"60%\", \"70%\"]`";
            Err(Diagnostic::error(message).at(&spec.value.span).help(help))
        }
        _ => Ok(()),
    }
}

fn joined(path: &[MeasureStep]) -> String {
    let words = path.iter().map(|step| match step {
        MeasureStep::Field(name) => name.to_string(),
        MeasureStep::Item { position, .. } => position.to_string(),
    });
    words.collect::<Vec<_>>().join(".")
}

fn last_expression(script: &[Statement]) -> Result<(&Expr, &[Statement]), Diagnostic> {
    let unfinished = Diagnostic::error("the script must end with what to measure")
        .help("end it with an expression, such as `3d6` or `let x = d6; x >= 4`");
    match script.split_last() {
        Some((
            Statement::Expr(Expr {
                kind: ExprKind::Label(text),
                span,
                ..
            }),
            [],
        )) => {
            let error =
                Diagnostic::error("this is only a label, so there is nothing to roll").at(span);
            Err(error.help(format!(
                "your shell passed the quotes on; leave them out, or use the other kind: {text}"
            )))
        }
        Some((Statement::Expr(last), before)) => Ok((last, before)),
        Some((Statement::Let { name, .. }, _)) => Err(unfinished.at(&name.span)),
        Some((Statement::Assign { target, .. }, _)) => Err(unfinished.at(&target.span)),
        Some((Statement::While { span, .. } | Statement::For { span, .. }, _)) => {
            Err(unfinished.at(span))
        }
        _ => Err(unfinished),
    }
}
