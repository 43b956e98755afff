//! `[sweep]` to axes: lists, ranges and rosters, each value with the name that it is shown by.

use std::collections::HashSet;
use std::sync::Arc;

use toml::de::DeValue;

use super::case::{Assignment, Input, Origin};
use super::document::Node;
use super::fractions::make_alike;
use super::keys;
use super::limits::MOST_CASES;
use super::model::{Axis, AxisOrigin, AxisValue};
use super::roster_path::{RosterPath, names_a_roster, without_ending};
use super::values::{Keyed, Values, keyed_to_depth, too_large};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::language::label_key;
use crate::rational::Rational;

const MOST_AXES: usize = 100;
/// Each variant runs every case, so the cases alone do not bound the work.
const MOST_RUNS: usize = 10 * MOST_CASES;

/// A value for an axis, with what `AxisValue` calls it.
pub(super) struct Shown {
    pub text: String,
    pub id: String,
    pub value: Input,
}

impl Shown {
    pub fn called(text: String, value: Input) -> Self {
        let id = text.clone();
        Self { text, id, value }
    }

    /// By itself or its name, or else by its position.
    pub fn new(value: Input, position: usize) -> Self {
        let number = (position + 1).to_string();
        let name = plain(value.row_name().unwrap_or(&value)).filter(|name| !name.is_empty());
        let has_stand_in = value.row_name().is_some() && value.field("name").is_none();
        match name {
            Some(text) if has_stand_in => Self {
                text,
                id: number,
                value,
            },
            name => Self::called(name.unwrap_or(number), value),
        }
    }
}

/// The axes in `renewed` get their values from a flag, whatever the file says.
pub(super) fn axes(
    table: &Node,
    renewed: &[Vec<String>],
    values: &mut Values,
) -> Result<Vec<Axis>> {
    each_axis(table, renewed, values, |axes| {
        match axes.iter().map(|axis| axis.values.len()).sum::<usize>() > MOST_RUNS {
            true => refuse_too_many(axes, 1),
            false => Ok(()),
        }
    })
}

/// `check` sees the axes as they come, since a few lines can ask for more values than memory holds.
pub(super) fn each_axis(
    table: &Node,
    renewed: &[Vec<String>],
    values: &mut Values,
    check: impl Fn(&[Axis]) -> Result<()>,
) -> Result<Vec<Axis>> {
    let mut axes = Vec::new();
    for Keyed { key, span, node } in keyed_to_depth(table, |_, node| has_a_label(node))? {
        if axes.len() == MOST_AXES {
            let error = Diagnostic::error(format!("this is past the limit of {MOST_AXES} axes"));
            return Err(error
                .at(&span)
                .help("move those that have one value to `[params]`"));
        }
        let (label, node) = match has_a_label(&node) {
            true => {
                keys::refuse_unknown(&node, &keys::AXIS)?;
                (
                    node.optional("label", Node::string)?,
                    node.required("values", "1..10")?,
                )
            }
            false => (None, node),
        };
        let shown = match renewed.contains(&key) {
            // This only holds the axis's place.
            true => vec![Shown::called(String::new(), Input::Truth(false))],
            false => axis_values(&node, values)?,
        };
        axes.push(Axis {
            label: label.filter(|label| !label.is_empty()),
            ..axis(
                values.rosters.with_row_names(key),
                AxisOrigin::File,
                &span,
                shown,
                &node.span(),
            )?
        });
        check(&axes)?;
    }
    Ok(axes)
}

/// Whether a table is `{ values = "1..5", label = "Level" }`. If its `label` could be an axis, it is one, as
/// in `wizard.label = ["a", "b"]`.
fn has_a_label(table: &Node) -> bool {
    table.get("label").is_some_and(|label| {
        let is_words = |text: &str| {
            !names_a_roster(text) && !matches!(range(text, &label.span()), Ok(Some(_)))
        };
        label.value.as_str().is_some_and(is_words)
    })
}

fn axis_values(node: &Node, values: &mut Values) -> Result<Vec<Shown>> {
    let help = "an axis is a list such as [\"sword\", \"axe\"], a range such as \"1..10\" or \"0..100 by 5\", or a roster";
    match node.value {
        DeValue::Array(_) => node
            .items()
            .enumerate()
            .map(|(position, item)| list_item(&item, position, values))
            .collect(),
        DeValue::String(path) if names_a_roster(path) => rows(path, &node.span(), values),
        DeValue::String(text) => range(text, &node.span())?.ok_or_else(|| {
            Diagnostic::error(format!("\"{text}\" is not a range or a roster"))
                .at(&node.span())
                .help(help)
        }),
        _ => Err(node
            .must_be("several values")
            .help(help)
            .help("a single value goes in `[params]`")),
    }
}

fn list_item(item: &Node, position: usize, values: &mut Values) -> Result<Shown> {
    let input = values.input(item)?;
    Ok(
        match item.value.as_str().filter(|text| names_a_roster(text)) {
            Some(path) => Shown::called(roster_title(path), input),
            None => Shown::new(input, position),
        },
    )
}

/// What a whole roster is shown by, where an axis goes from one to another.
pub(super) fn roster_title(path: &str) -> String {
    let RosterPath { file, sheet } = RosterPath::new(path);
    let name = match std::path::Path::new(&file).has_root() {
        true => file.rsplit('/').next().unwrap_or(&file),
        false => &file,
    };
    let stem = [".csv", ".xlsx", ".ods"]
        .iter()
        .find_map(|ending| without_ending(name, ending));
    match (stem.unwrap_or(name), sheet) {
        (stem, Some(sheet)) => format!("{stem}#{sheet}"),
        (stem, None) => stem.to_owned(),
    }
}

pub(super) fn rows(path: &str, span: &Span, values: &mut Values) -> Result<Vec<Shown>> {
    let roster = values
        .rosters
        .load(values.inputs, values.folder, path, span)?;
    Ok(roster
        .rows
        .iter()
        .enumerate()
        .map(|(position, row)| Shown::new(row.clone(), position))
        .collect())
}

fn plain(input: &Input) -> Option<String> {
    Some(match input {
        Input::Number(number) => number.to_string(),
        Input::Fraction(_, Some(typed)) => typed.to_string(),
        Input::Fraction(number, None) => number.to_string(),
        Input::Truth(truth) => truth.to_string(),
        Input::Label(label) if label.is_empty() => "\"\"".to_owned(),
        Input::Label(label) => label.to_string(),
        Input::Cell(cell) => cell.text.to_string(),
        Input::List(items) => {
            format!(
                "[{}]",
                items
                    .iter()
                    .map(plain)
                    .collect::<Option<Vec<_>>>()?
                    .join(", ")
            )
        }
        Input::Record(_) => return None,
    })
}

/// `1..10`, `0..100 by 5` or `1..3 by 0.5`. `None` where the text does not even start as a range.
pub(super) fn range(text: &str, span: &Span) -> Result<Option<Vec<Shown>>> {
    let is_numeric =
        |from: &str| from.trim().parse::<f64>().is_ok() || Rational::parse(from).is_some();
    let Some((from, rest)) = text.split_once("..").filter(|(from, _)| is_numeric(from)) else {
        return Ok(None);
    };
    let rest = rest.to_lowercase();
    let (to, step) = rest.split_once("by").unwrap_or((&rest, "1"));
    let help = "a range looks like `1..10`, `0..100 by 5` or `1..3 by 0.5`, and includes both ends";
    let number = |text: &str| {
        Rational::parse(text).ok_or_else(|| match text.trim().replace('_', "").parse::<i128>() {
            Ok(_) => too_large(span),
            Err(_) => Diagnostic::error("this is not a range of numbers")
                .at(span)
                .help(help),
        })
    };
    let (from, to, step) = (number(from)?, number(to)?, number(step)?);
    // Over one denominator, the steps are whole.
    let common = [from, to, step].iter().fold(1, |common, it| {
        num_integer::lcm(common, i128::from(it.denominator()))
    });
    let [first, last, stride] = [from, to, step]
        .map(|it| i128::from(it.numerator()) * (common / i128::from(it.denominator())));
    if stride == 0 || (last - first) * stride.signum() < 0 {
        let (low, high) = (from.min(to), from.max(to));
        return Err(Diagnostic::error(format!(
            "going from {from} in steps of {step} never reaches {to}"
        ))
        .at(span)
        .help(format!(
            "write `{low}..{high}` to count up, or `{high}..{low} by -1` to count down"
        )));
    }
    let count = (last - first) / stride + 1;
    if count > MOST_CASES as i128 {
        return Err(too_many_cases(&count.to_string(), span));
    }
    let is_whole = from.whole().and(step.whole()).is_some();
    let value = |position: i128| {
        let number = Rational::new(
            (first + position * stride).try_into().ok()?,
            common.try_into().ok()?,
        );
        let (numerator, _) = number.parts()?;
        Some(Shown::new(
            if is_whole {
                Input::Number(numerator)
            } else {
                Input::Fraction(number, None)
            },
            0,
        ))
    };
    let values: Option<_> = (0..count).map(value).collect();
    values.map(Some).ok_or_else(|| too_large(span))
}

/// `span` is the key's place, and `written` that of the values.
pub(super) fn axis(
    key: Vec<String>,
    origin: AxisOrigin,
    span: &Span,
    mut shown: Vec<Shown>,
    written: &Span,
) -> Result<Axis> {
    let name = key.join(".");
    if shown.is_empty() {
        let error = Diagnostic::error(format!(
            "the axis `{name}` has no values, which leaves no cases"
        ));
        return Err(error.at(written).help("give it at least one, or remove it"));
    }
    if shown.len() > MOST_CASES {
        return Err(too_many_cases(&shown.len().to_string(), written));
    }
    make_alike(&mut shown.iter_mut().map(|it| &mut it.value).collect::<Vec<_>>());
    let mut seen = HashSet::new();
    let mut values = Vec::new();
    for (
        position,
        Shown {
            text: mut shown,
            mut id,
            value,
        },
    ) in shown.into_iter().enumerate()
    {
        while !seen.insert(label_key(&id)) {
            // Two goblins in a roster are two cases, but a value typed twice is a slip.
            if !matches!(value, Input::Record(_)) {
                let error =
                    Diagnostic::error(format!("the axis `{name}` has the value `{shown}` twice"));
                return Err(error.at(written).help("remove one"));
            }
            shown = format!("{shown} ({})", position + 1);
            id = format!("{id} ({})", position + 1);
        }
        let assignment = Arc::new(Assignment {
            key: key.clone(),
            value,
            origin: Origin::Axis,
            span: span.clone(),
        });
        values.push(AxisValue {
            id,
            shown,
            assignment,
        });
    }
    let rows = values
        .iter()
        .filter_map(|value| value.assignment.value.row_label());
    Ok(Axis {
        row_keys: rows.map(label_key).collect(),
        name,
        label: None,
        origin,
        span: span.clone(),
        values,
    })
}

pub(super) fn refuse_too_many(axes: &[Axis], variants: usize) -> Result<()> {
    let Some(longest) = axes.iter().max_by_key(|axis| axis.values.len()) else {
        return Ok(());
    };
    let lengths = || axes.iter().map(|axis| axis.values.len());
    let cases = lengths().fold(1, usize::saturating_mul);
    if cases > MOST_CASES {
        let product: Vec<_> = lengths().map(|length| length.to_string()).collect();
        return Err(too_many_cases(&product.join(" × "), &longest.span));
    }
    if cases.saturating_mul(variants) > MOST_RUNS {
        let message = format!(
            "{variants} variants of {cases} cases each are past the limit of 1,000,000 in all"
        );
        return Err(Diagnostic::error(message)
            .at(&longest.span)
            .help("sweep fewer values, or compare fewer variants"));
    }
    Ok(())
}

fn too_many_cases(count: &str, span: &Span) -> Diagnostic {
    Diagnostic::error(format!(
        "this makes {count} cases, and the limit for a scenario is 100,000"
    ))
    .at(span)
    .help("sweep fewer values, or take longer steps, as in \"0..100 by 5\"")
}
