//! What a reader must know of a program's figures: where they were cut short, and what they leave out.

use super::machine::Machine;
use crate::anydice::dice::Limit;
use crate::diagnostic::Diagnostic;
use crate::phrases::{counted, listed};

/// The most outputs, or functions, that one kind of warning names.
const MOST_NAMED: usize = 5;

impl Machine<'_> {
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = self.program.warnings.clone();
        warnings.extend(self.cut_by(Limit::FunctionDepth));
        warnings.extend(self.cut_by(Limit::ExplodeDepth));
        for &function in self.without_result.iter().take(MOST_NAMED) {
            let function = &self.program.functions[function];
            let name = &self.program.signatures[function.signature];
            warnings.push(
                Diagnostic::warning(format!("`[{name}]` sometimes ends with no `result:`"))
                    .at(&function.place.span(&self.program.source))
                    .note("it then gives the empty die, so those rolls are left out and the rest are scaled up to 100%")
                    .help("end it with `result: 0` to count them, or with `result: d{}` if they should be left out"),
            );
        }
        let empty = self.outputs.iter().filter(|it| it.0.chances.is_empty());
        warnings.extend(empty.take(MOST_NAMED).map(|(output, _)| {
            Diagnostic::warning(format!(
                "\"{}\" is the empty die, and has no results",
                output.name
            ))
            .at(&output.place)
        }));
        warnings
    }

    fn cut_by(&self, limit: Limit) -> Option<Diagnostic> {
        let place = self.limits_met[limit as usize]?;
        let (setting, effect) = match limit {
            Limit::FunctionDepth => (
                "maximum function depth",
                "a call past it gives the empty die",
            ),
            Limit::ExplodeDepth => (
                "explode depth",
                "the last roll stands, though it should explode again",
            ),
        };
        let each = self
            .outputs
            .iter()
            .map(|(output, touch)| (&output.name, touch.of(limit)));
        let mut touched: Vec<_> = each.filter(|it| it.1 > 0.0).collect();
        touched.sort_by(|a, b| b.1.total_cmp(&a.1));
        let share = |(name, chance): &(&String, f64)| format!("{} of \"{name}\"", percent(*chance));
        let mut shares: Vec<_> = touched.iter().take(MOST_NAMED).map(share).collect();
        if let Some((_, next)) = touched.get(MOST_NAMED) {
            let others = counted(touched.len() - MOST_NAMED, "other output");
            shares.push(format!("at most {} of {others}", percent(*next)));
        }
        let message = if !shares.is_empty() {
            format!(
                "the \"{setting}\" cut some rolls short, which touched {}",
                listed(&shares)
            )
        } else if self.calculator.untraced.of(limit) > 0.0 || self.touch.of(limit) > 0.0 {
            format!(
                "the \"{setting}\" cut short a value that was then used for its numbers, so no chance can be put on its effect"
            )
        } else {
            return None;
        };
        Some(
            Diagnostic::warning(message)
                .at(&place.span(&self.program.source))
                .note(format!("as in AnyDice, {effect}"))
                .help(format!(
                    "to follow them further, raise it first with `set \"{setting}\" to …`"
                )),
        )
    }
}

/// To three digits.
fn percent(chance: f64) -> String {
    const LEAST_SHOWN: f64 = 1e-9;
    let percent = 100.0 * chance;
    if percent < LEAST_SHOWN {
        return format!("under {LEAST_SHOWN:.9}%");
    }
    let decimals = (2.0 - libm::log10(percent).floor()).max(0.0) as usize;
    let digits = format!("{percent:.decimals$}");
    match digits.contains('.') {
        true => format!("{}%", digits.trim_end_matches('0').trim_end_matches('.')),
        false => format!("{digits}%"),
    }
}
