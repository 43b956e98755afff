//! The value of a setting: its definition, with whatever later layers put over it.

use super::flow::Flow;
use super::lowering::Lowering;
use crate::compile::resolve::item::{Home, ItemId, Version};
use crate::compile::usage::SettingInForce;

use crate::compile::values::kinds::{cover, fraction_kind, with_fractions};
use crate::compile::values::spelling::spelling;
use crate::compile::values::value::Value;
use crate::diagnostic::{Diagnostic, Span};
use crate::language::syntax::{Expr, ExprKind, Pattern, Setting};
use crate::language::walk::Node;
use crate::scenario::case::{Input, Origin};

impl Lowering<'_> {
    pub(super) fn setting(&mut self, id: ItemId, span: &Span) -> Flow<Value> {
        let version = self.stack.version_to_use(&self.items, id, span)?;
        if let Some(value) = self.setting_values.get(&(id, version)) {
            return Ok(value.clone());
        }
        let value = self.setting_version(id, version, span)?;
        if let Version::Setting(original, _) = self.items[id].versions[0]
            && version + 1 == self.items[id].versions.len()
        {
            let (name, text) = (self.items.name(id), spelling(&self.cells, &value, true));
            let changed = version > 0
                && text
                    != self
                        .default_of(id, span)
                        .map(|default| spelling(&self.cells, &default, true))?;
            let (choices, has_only_choices, bounds) = self.choices_of(id, span)?;
            let setting = SettingInForce {
                choices,
                has_only_choices,
                bounds,
                name: name.clone(),
                value: text,
                doc: original.doc.clone(),
                changed,
            };
            self.reads.in_force.insert(name, setting);
        }
        self.setting_values.insert((id, version), value.clone());
        Ok(value)
    }

    /// The single values in its latest declaration, whether that allows nothing else, and the ends of its range.
    fn choices_of(
        &mut self,
        id: ItemId,
        span: &Span,
    ) -> Flow<(Vec<Input>, bool, [Option<Input>; 2])> {
        let mut versions = self.items[id].versions.iter().enumerate().rev();
        let latest = versions.find_map(|(position, version)| match *version {
            Version::Setting(setting, home) if !setting.allowed.is_empty() => {
                Some((position, setting, home))
            }
            _ => None,
        });
        let Some((version, setting, home)) = latest else {
            return Ok((Vec::new(), false, [None, None]));
        };
        self.stack.push_frame(home, Some((id, version)), Some(span));
        let values = setting.allowed.iter().filter_map(|pattern| match pattern {
            Pattern::Value(expr) => Some(self.value(expr)),
            _ => None,
        });
        let values: Flow<Vec<Value>> = values.collect();
        let bounds = match &setting.allowed[..] {
            [Pattern::Range(low, high)] => {
                [low, high].map(|end| self.value(end.as_ref()?).ok()?.to_input())
            }
            _ => [None, None],
        };
        self.stack.pop_frame();
        let choices: Vec<Input> = values?.iter().filter_map(Value::to_input).collect();
        let has_no_other = choices.len() == setting.allowed.len();
        Ok((choices, has_no_other, bounds))
    }

    fn default_of(&mut self, id: ItemId, span: &Span) -> Flow<Value> {
        self.setting_version(id, 0, span)
    }

    fn setting_version(&mut self, id: ItemId, version: usize, span: &Span) -> Flow<Value> {
        self.items.used.insert((id, version));
        let (value, place) = match self.items[id].versions[version] {
            Version::Setting(setting, home) => {
                self.stack.push_frame(home, Some((id, version)), Some(span));
                let value = self.region(|this| this.value(&setting.value));
                self.stack.pop_frame();
                if value.as_ref().is_ok_and(|value| !value.is_fixed()) {
                    let error =
                        Diagnostic::error("a setting cannot be a roll").at(&setting.value.span);
                    return Err(error
                        .help("write a function, or put the dice in quotes and roll them with `roll_text`")
                        .into());
                }
                (value?.as_input(), &setting.value.span)
            }
            Version::Value(assignment, fields) => {
                self.reads.settings_read.push((assignment, fields));
                let builds_on = assignment.origin == Origin::VariantAdd || !fields.is_empty();
                let old = if builds_on {
                    Some(self.setting_version(id, version - 1, span)?)
                } else {
                    None
                };
                // What it overrides was not wasted: it is in force wherever this value is not given.
                for earlier in 0..version {
                    if let Version::Value(assignment, fields) = self.items[id].versions[earlier] {
                        self.reads.settings_read.push((assignment, fields));
                    }
                }
                (
                    self.assigned_value(old, assignment, fields)?,
                    &assignment.span,
                )
            }
            Version::Function(function, _) => (Value::nothing(span), &function.span),
        };
        let value = self.like_earlier_versions(id, version, value, place)?;
        self.check_allowed(id, version, &value, place)?;
        if version > 0 && matches!(self.items[id].home, Home::Bundled(_)) {
            let default = self.default_of(id, span)?;
            if !suits(&default, &value) {
                let name = self.items.name(id);
                let error =
                    Diagnostic::error(format!("`{name}` cannot be {}", value.describe())).at(place);
                return Err(error
                    .help(format!(
                        "give it a value like its usual one, which is {}",
                        spelling(&self.cells, &default, true)
                    ))
                    .into());
            }
        }
        Ok(value)
    }

    /// A whole number laid over a fraction is a fraction. A bundled setting that is whole takes a fraction only if
    /// it declares a decimal, as in `0.0..`, since its rules must then round.
    fn like_earlier_versions(
        &mut self,
        id: ItemId,
        version: usize,
        value: Value,
        place: &Span,
    ) -> Flow<Value> {
        if version == 0 {
            return Ok(value);
        }
        let default = self.default_of(id, place)?;
        let versions = &self.items[id].versions;
        if let (
            Home::Bundled(_),
            Version::Setting(original, _),
            Value::Number(_) | Value::Label(..),
            Value::Fraction(_),
        ) = (self.items[id].home, versions[0], &default, &value)
            && !original.allowed.iter().any(has_a_decimal_end)
        {
            let whole = value.fixed_number().and_then(|it| it.whole());
            return whole
                .map(|whole| Value::number(whole as i32))
                .ok_or_else(|| {
                    let message = format!(
                        "`{}` needs a whole number, but this is {}",
                        self.items.name(id),
                        value.describe()
                    );
                    Diagnostic::error(message)
                        .at(place)
                        .help("give it a whole number; in a house rule, `floor(...)` rounds down")
                        .into()
                });
        }
        let was_a_fraction = versions[1..version].iter().any(|earlier| match earlier {
            Version::Value(assignment, fields) => {
                fields.is_empty() && assignment.value.is_fraction()
            }
            Version::Setting(setting, _) => spells_a_fraction(&setting.value),
            Version::Function(..) => false,
        });
        Ok(match value {
            Value::Number(_) if was_a_fraction => with_fractions(&value, &fraction_kind(None)),
            _ => self.laid_over(&default, value),
        })
    }

    /// Holds a value against what the setting, and each house rule so far, says that it can be.
    fn check_allowed(
        &mut self,
        id: ItemId,
        version: usize,
        value: &Value,
        place: &Span,
    ) -> Flow<()> {
        for declaring in 0..=version {
            let Version::Setting(
                setting @ Setting {
                    allowed_span: Some(written),
                    ..
                },
                home,
            ) = self.items[id].versions[declaring]
            else {
                continue;
            };
            self.stack
                .push_frame(home, Some((id, declaring)), Some(place));
            let fits: Flow<Vec<_>> = setting
                .allowed
                .iter()
                .map(|pattern| self.allows(pattern, value))
                .collect();
            self.stack.pop_frame();
            let (fits, words): (Vec<bool>, Vec<String>) = fits?.into_iter().unzip();
            if !fits.contains(&true) {
                let message = format!(
                    "`{}` cannot be {}",
                    self.items.name(id),
                    spelling(&self.cells, value, true)
                );
                let labels = words
                    .iter()
                    .filter_map(|word| word.strip_prefix('"')?.strip_suffix('"'));
                let error = Diagnostic::error(message)
                    .at(place)
                    .suggest(&spelling(&self.cells, value, false), labels);
                let error = if home.is_users() {
                    error.related(written, "what it can be")
                } else {
                    error
                };
                return Err(error
                    .help(format!("it can be {}", words.join(" or ")))
                    .into());
            }
        }
        Ok(())
    }

    /// Whether the pattern fits, and the pattern in words.
    fn allows(&mut self, pattern: &Pattern, value: &Value) -> Flow<(bool, String)> {
        let number = value.fixed_number();
        Ok(match pattern {
            Pattern::Anything => (true, "anything".into()),
            Pattern::Value(expr) => {
                let own = self.value(expr)?;
                if !own.is_fixed() {
                    return Err(self.not_fixed("a pattern", &expr.span));
                }
                let fits = cover(&self.cells, &own, value).is_ok() && own.has_the_scalars_of(value);
                let is_number_for_truth =
                    matches!((&own, value), (Value::Truth(_), Value::Number(_)));
                (
                    fits && !is_number_for_truth,
                    spelling(&self.cells, &own, true),
                )
            }
            Pattern::Range(low, high) => {
                let [low, high] =
                    [self.range_end(low)?, self.range_end(high)?].map(|end| end?.fixed_number());
                let words = match (low, high) {
                    (Some(low), Some(high)) => format!("a number from {low} to {high}"),
                    (Some(low), None) => format!("a number from {low} up"),
                    (_, high) => format!("a number up to {}", high.unwrap_or(i32::MAX.into())),
                };
                let range = low.unwrap_or(i32::MIN.into())..=high.unwrap_or(i32::MAX.into());
                (number.is_some_and(|number| range.contains(&number)), words)
            }
        })
    }

    /// Works out every value that the user gave to a setting which says what it can be, read or not.
    pub fn check_unread_settings(&mut self) -> Flow<()> {
        for id in self.items.ids() {
            let item = &self.items[id];
            let declares = |version: &Version| matches!(version, Version::Setting(setting, _) if !setting.allowed.is_empty());
            if item.versions.iter().any(declares) {
                let span = &item.name.span;
                for version in usize::from(!item.home.is_users())..item.versions.len() {
                    self.setting_version(id, version, span)?;
                }
            }
        }
        Ok(())
    }
}

/// A label may be dice for `roll_text`, which takes a number too.
fn suits(default: &Value, new: &Value) -> bool {
    matches!(
        (default, new),
        (Value::Number(_), Value::Truth(_) | Value::Fraction(_))
            | (Value::Label(..), Value::Number(_))
    ) || std::mem::discriminant(default) == std::mem::discriminant(new)
}

fn has_a_decimal_end(pattern: &Pattern) -> bool {
    matches!(pattern, Pattern::Range(low, high) if low.iter().chain(high).any(spells_a_fraction))
}

fn spells_a_fraction(expr: &Expr) -> bool {
    let mut found = false;
    Node::Expr(expr).each_expression(&mut |part| {
        found |= match &part.kind {
            ExprKind::Call(name, _) => &*name.name.text == "ratio",
            kind => matches!(kind, ExprKind::Decimal(_)),
        }
    });
    found
        && !matches!(&expr.kind, ExprKind::Call(name, _) if ["floor", "ceil", "round"].contains(&&*name.name.text))
}
