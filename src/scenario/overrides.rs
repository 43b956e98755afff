//! What the command line lays over a scenario, and how `--set` and `--sweep` change its axes.

use std::path::PathBuf;
use std::sync::Arc;

use super::case::{Assignment, Input, Origin};
use super::fractions::like;
use super::limits::MOST_CASES;
use super::model::{Axis, AxisOrigin};
use super::roster_path::names_a_roster;
use super::specs::Direction;
use super::sweep::{self, Shown};
use super::values::{Values, split_key, too_large};
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::language::{label_key, normalised};
use crate::rational::Rational;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Overrides {
    /// Each `--set KEY=VALUE`, as typed.
    pub set: Vec<String>,
    /// Each `--sweep KEY=VALUES`, as typed.
    pub sweep: Vec<String>,
    /// Each `--use`.
    pub uses: Vec<PathBuf>,
    /// Each `--rules` of `compare`: the variants to run in place of the scenario's own.
    pub compare: Vec<PathBuf>,
    /// `--maximise` or `--minimise`, with the measure as typed.
    pub objective: Option<(Direction, String)>,
}

impl Overrides {
    /// Each `--set`, but for those that a later one repeats.
    pub(super) fn sets(&self) -> Result<Vec<Flag>> {
        let mut flags: Vec<Flag> = Vec::new();
        for typed in &self.set {
            let flag = Flag::parse("--set", typed, "willpower=4")?;
            flags.retain(|earlier| earlier.key != flag.key);
            flags.push(flag);
        }
        Ok(flags)
    }

    pub(super) fn sweeps(&self) -> Result<Vec<Flag>> {
        let parse = |typed: &String| Flag::parse("--sweep", typed, "pool=1..10");
        self.sweep.iter().map(parse).collect()
    }

    /// Adds, replaces and fixes axes, and gives the rest of `--set`.
    pub(super) fn apply(
        &self,
        axes: &mut Vec<Axis>,
        values: &mut Values,
    ) -> Result<Vec<Arc<Assignment>>> {
        let mut sweeps: Vec<Span> = Vec::new();
        for mut flag in self.sweeps()? {
            flag.key = values.rosters.with_row_names(flag.key);
            values.inputs.warnings.extend(flag.undoes(&sweeps));
            sweeps.push(flag.key_span.clone());
            let swept = flag.swept(flag.axis_in(axes), values)?;
            flag.give_axis(AxisOrigin::SweepFlag, swept, axes)?;
        }
        let mut set = Vec::new();
        for mut flag in self.sets()? {
            flag.key = values.rosters.with_row_names(flag.key);
            values.inputs.warnings.extend(flag.undoes(&sweeps));
            let axis = flag.axis_in(axes);
            let one = flag.one(flag.value.text(), axis, values)?;
            match axis {
                Some(_) => flag.give_axis(AxisOrigin::SetFlag, vec![one], axes)?,
                None => set.push(Arc::new(Assignment {
                    key: flag.key,
                    value: one.value,
                    origin: Origin::SetFlag,
                    span: flag.key_span,
                })),
            }
        }
        Ok(set)
    }
}

pub(super) struct Flag {
    pub key: Vec<String>,
    key_span: Span,
    pub value: Span,
}

impl Flag {
    fn parse(flag: &str, typed: &str, example: &str) -> Result<Self> {
        let source = Source::new(flag, normalised(typed));
        let Some((key, _)) = source
            .text
            .split_once('=')
            .filter(|(key, _)| !key.trim().is_empty())
        else {
            return Err(
                Diagnostic::error(format!("`{flag}` needs a name, `=` and a value"))
                    .at(&Span::whole(&source))
                    .help(format!("write it with no spaces, as in `{flag} {example}`")),
            );
        };
        let key_span = Span::new(&source, 0..key.len());
        let value = Span::new(&source, key.len() + 1..source.text.len());
        Ok(Self {
            key: split_key(key, &key_span)?,
            key_span,
            value,
        })
    }

    /// A warning if one of these `--sweep` keys is this flag's too.
    fn undoes(&self, sweeps: &[Span]) -> Option<Diagnostic> {
        let sweep = sweeps
            .iter()
            .find(|key| key.text() == self.key_span.text())?;
        let message = format!("this takes the place of `--sweep {}`", sweep.source.text);
        Some(
            Diagnostic::warning(message)
                .at(&self.key_span)
                .help("give each key once"),
        )
    }

    fn axis_in<'a>(&self, axes: &'a [Axis]) -> Option<&'a Axis> {
        axes.iter().find(|axis| axis.name == self.key.join("."))
    }

    /// Adds its axis, or replaces the one of that name, which keeps its place and its label.
    fn give_axis(
        self,
        origin: AxisOrigin,
        mut values: Vec<Shown>,
        axes: &mut Vec<Axis>,
    ) -> Result<()> {
        if let Some(old) = self.axis_in(axes) {
            for new in &mut values {
                new.value = like(&new.value, &old.values[0].assignment.value);
            }
        }
        let axis = sweep::axis(self.key, origin, &self.key_span, values, &self.value)?;
        match axes.iter_mut().find(|old| old.name == axis.name) {
            Some(old) => {
                let label = old.label.take();
                *old = Axis { label, ..axis };
            }
            None => axes.push(axis),
        }
        Ok(())
    }

    /// The parts of a `--sweep`'s value.
    pub fn items(&self) -> Vec<&str> {
        let text = self.value.text().trim();
        let inside = text
            .strip_prefix('[')
            .and_then(|text| text.strip_suffix(']'));
        inside.unwrap_or(text).split(',').collect()
    }

    pub fn sweeps_rows(&self) -> bool {
        self.items().len() == 1 && names_a_roster(self.value.text())
    }

    /// Whether it names only rosters, and so picks nothing from the values that its axis had.
    pub fn names_rosters(&self) -> bool {
        self.items().into_iter().all(names_a_roster)
    }

    /// The values of a `--sweep`. `earlier` is the axis that it replaces.
    fn swept(&self, earlier: Option<&Axis>, values: &mut Values) -> Result<Vec<Shown>> {
        if self.sweeps_rows() {
            return sweep::rows(self.value.text(), &self.value, values);
        }
        let mut swept = Vec::new();
        for item in self.items() {
            match sweep::range(item, &self.value)? {
                Some(numbers) => swept.extend(numbers),
                None => swept.push(self.one(item, earlier, values)?),
            }
            if swept.len() > MOST_CASES {
                break;
            }
        }
        Ok(swept)
    }

    /// One value. Where the key has an axis, it may name one of that axis's values, such as a record.
    fn one(&self, text: &str, axis: Option<&Axis>, values: &mut Values) -> Result<Shown> {
        let text = text.trim();
        let input = self.plain(text)?;
        let name = in_quotes(text).unwrap_or(text);
        let known = axis.map_or(&[][..], |axis| &axis.values);
        let key = label_key(name);
        // Tables show a truth as yes or no.
        let is_of_truths = known
            .first()
            .is_some_and(|value| matches!(value.assignment.value, Input::Truth(_)));
        if is_of_truths && (key == "yes" || key == "no") {
            return Ok(Shown::new(Input::Truth(key == "yes"), 0));
        }
        if let Some(value) = known
            .iter()
            .find(|value| label_key(&value.shown) == key || label_key(&value.id) == key)
        {
            return Ok(Shown {
                text: value.shown.clone(),
                id: value.id.clone(),
                value: value.assignment.value.clone(),
            });
        }
        if names_a_roster(name) {
            return Ok(Shown::called(
                sweep::roster_title(name),
                values.roster(name, &self.value)?,
            ));
        }
        if known.first().is_some_and(|value| {
            matches!(value.assignment.value, Input::Record(_) | Input::List(_))
        }) {
            let names = || known.iter().map(|value| &value.shown);
            return Err(Diagnostic::error(format!(
                "the axis `{}` has no value called `{name}`",
                self.key.join(".")
            ))
            .at(&self.value)
            .suggest(name, names())
            .help(format!(
                "it has {}",
                super::document::listed(names().take(50))
            )));
        }
        Ok(Shown::new(input, 0))
    }

    /// A number, a truth or a label.
    pub fn plain(&self, text: &str) -> Result<Input> {
        let text = text.trim();
        if text.is_empty() {
            return Err(Diagnostic::error("a value is missing here")
                .at(&Span::whole(&self.value.source))
                .help(
                    "a value is a number, `true`, `false` or a label, and commas part the values of a sweep",
                ));
        }
        if let Some(label) = in_quotes(text) {
            return Ok(Input::Label(label.into()));
        }
        let whole = text
            .split_once('.')
            .filter(|(_, zeros)| matches!(*zeros, "0" | "00"))
            .map_or(text, |(whole, _)| whole);
        let digits = whole.strip_prefix(['+', '-']).unwrap_or(whole);
        if digits.starts_with(|c: char| c.is_ascii_digit())
            && digits.chars().all(|c| c.is_ascii_digit() || c == '_')
        {
            return whole
                .replace('_', "")
                .parse()
                .map(Input::Number)
                .map_err(|_| too_large(&self.value));
        }
        if let Some(number) = Rational::parse(text) {
            return Ok(Input::Fraction(number, Some(text.into())));
        }
        Ok(text
            .to_lowercase()
            .parse()
            .map_or_else(|_| Input::Label(text.into()), Input::Truth))
    }
}

fn in_quotes(text: &str) -> Option<&str> {
    ['"', '\'']
        .into_iter()
        .find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote))
}
