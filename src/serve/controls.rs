//! What a scenario reads, as sliders, switches and menus.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use super::folder::Folder;
use super::posed::Posed;
use super::problems::Outcome;
use super::question::InLane;
use crate::cancel::CancelToken;
use crate::compile::InputRead;
use crate::diagnostic::Result;
use crate::language::syntax::{ExprKind, Module};
use crate::rational::Rational;
use crate::report::words;
use crate::scenario::case::{Input, Layer, Measures};
use crate::scenario::{self, Axis, Files, MemoryFiles, Overrides, Scenario};
use crate::study::adjustable;

const MOST_CONTROLS: usize = 2_000;
const MOST_OPTIONS: usize = 500;

#[derive(Default, Serialize)]
pub(super) struct Control {
    /// As `--set` takes it.
    key: String,
    label: String,
    group: String,
    source: &'static str,
    kind: &'static str,
    value: String,
    /// What the rules allow.
    min: Option<f64>,
    max: Option<f64>,
    /// What is worth sliding over.
    slider: Option<[f64; 2]>,
    step: Option<f64>,
    options: Vec<String>,
    help: String,
}

/// Values are those of the scenario as written. What is read only because of a change comes last.
pub(super) fn of_scenario(folder: &Folder, asked: &InLane, cancel: &CancelToken) -> Outcome<Value> {
    let mut posed = Posed::new(folder, &asked.question)?;
    let changed = (!posed.overrides.set.is_empty()).then(|| posed.load());
    posed.overrides.set.clear();
    let scenario = Arc::new(posed.load()?);
    let mut inputs = adjustable(scenario.clone(), cancel)?;
    // A change that the rules refuse must not take away the control that would undo it.
    let more = changed.and_then(|it| adjustable(Arc::new(it.ok()?), cancel).ok());
    cancel.check()?;
    for input in more.into_iter().flatten().take(MOST_CONTROLS) {
        if inputs.iter().all(|known| known.key != input.key) {
            inputs.push(input);
        }
    }
    let own = inputs
        .iter()
        .take(MOST_CONTROLS)
        .map(|input| of_input(&scenario, input));
    let controls: Vec<_> = scenario.axes.iter().map(of_axis).chain(own).collect();
    let mut measures: Vec<&str> = match &scenario.measures {
        Measures::Named(specs) => specs.iter().map(|spec| spec.name.as_str()).collect(),
        Measures::LastExpression { .. } => Vec::new(),
    };
    if scenario.night.is_some() {
        measures.extend(["night.won", "night.wiped", "night.any_death"]);
    }
    Ok(
        json!({ "controls": controls, "measures": measures, "can_balance": scenario.tune.is_some() }),
    )
}

/// The arguments of a game's `encounter` whose defaults are settings.
pub(super) fn tactics(game: &Module) -> Result<Vec<Control>> {
    let functions = game.units.iter().flat_map(|unit| &unit.functions);
    let encounter =
        functions.filter(|it| it.name.module.is_none() && &*it.name.name.text == "encounter");
    let mut controls = Vec::new();
    for parameter in encounter.flat_map(|it| &it.parameters) {
        let setting = match parameter
            .default
            .as_ref()
            .map(|it| (&it.kind, it.span.text()))
        {
            Some((ExprKind::Name(_), name)) => format!("{}.{name}", game.name),
            Some((ExprKind::Field(..), name)) => name.to_owned(),
            _ => continue,
        };
        let no_files = Files::new(MemoryFiles::default());
        let scenario = Arc::new(scenario::from_script(
            &no_files,
            &setting,
            None,
            &Overrides::default(),
        )?);
        let read = adjustable(scenario.clone(), &CancelToken::new())?;
        controls.extend(
            read.iter()
                .find(|it| it.key.join(".") == setting)
                .map(|input| Control {
                    key: parameter.name.text.to_string(),
                    label: words(&parameter.name.text),
                    group: "Tactics".into(),
                    ..of_input(&scenario, input)
                }),
        );
    }
    Ok(controls)
}

fn of_axis(axis: &Axis) -> Control {
    Control {
        key: axis.name.clone(),
        label: axis.label.clone().unwrap_or_else(|| words(&axis.name)),
        group: "Sweep".into(),
        source: "axis",
        kind: "choice",
        options: axis
            .values
            .iter()
            .take(MOST_OPTIONS)
            .map(|it| it.shown.clone())
            .collect(),
        ..Control::default()
    }
}

fn of_input(scenario: &Scenario, input: &InputRead) -> Control {
    let key = input.key.join(".");
    let (last, above) = input
        .key
        .split_last()
        .map_or(("", &[][..]), |(last, above)| (last, above));
    let (source, group) = match (&input.setting, above) {
        (Some(_), []) => ("setting", "Settings".to_owned()),
        (Some(_), _) => ("setting", format!("Settings: {}", above.join(", "))),
        (None, []) => ("parameter", "Parameters".to_owned()),
        (None, [first, rest @ ..]) => {
            let source = if is_from_a_roster(scenario, first) {
                "cell"
            } else {
                "parameter"
            };
            (source, [&[words(first)], rest].concat().join(": "))
        }
    };
    let declared = input.setting.as_ref().filter(|setting| setting.name == key);
    let bounds = declared.map_or([None, None], |it| {
        it.bounds.each_ref().map(|end| number(end.as_ref()?))
    });
    let own = input.value.as_ref().and_then(typed);
    let mut options: Vec<String> = input.choices.iter().filter_map(typed).collect();
    if let Some(own) = own
        .as_ref()
        .filter(|own| !options.is_empty() && !options.contains(own))
    {
        options.insert(0, own.clone());
    }
    let value = input
        .value
        .as_ref()
        .and_then(number)
        .filter(|_| !input.has_only_choices);
    let kind = match &input.value {
        Some(Input::Truth(_)) => "truth",
        _ if input.has_only_choices => "choice",
        _ if value.is_some() => "number",
        _ => "text",
    };
    let is_whole = [&input.value]
        .into_iter()
        .chain(declared.iter().flat_map(|it| &it.bounds))
        .flatten()
        .all(|it| !it.is_fraction());
    let step = value.map(|value| step(value, is_whole));
    Control {
        label: words(last),
        value: own.unwrap_or_default(),
        min: bounds[0],
        max: bounds[1],
        slider: value.map(|value| slider(value, bounds, is_whole)),
        help: input
            .setting
            .as_ref()
            .map(|it| it.doc.clone())
            .unwrap_or_default(),
        key,
        group,
        source,
        kind,
        step,
        options,
    }
}

fn is_from_a_roster(scenario: &Scenario, name: &str) -> bool {
    fn has_cells(input: &Input) -> bool {
        match input {
            Input::Cell(_) => true,
            Input::List(items) => items.first().is_some_and(has_cells),
            Input::Record(fields) => fields.first().is_some_and(|(_, it)| has_cells(it)),
            _ => false,
        }
    }
    let mut layers = scenario.case(0, 0).layers.into_iter();
    layers
        .any(|layer| matches!(layer, Layer::Value(it) if it.key == [name] && has_cells(&it.value)))
}

fn number(input: &Input) -> Option<f64> {
    match input {
        Input::Number(whole) => Some(f64::from(*whole)),
        Input::Fraction(number, _) => Some(f64::from(*number)),
        _ => None,
    }
}

/// As it would be typed after `--set`.
fn typed(input: &Input) -> Option<String> {
    Some(match input {
        Input::Number(whole) => whole.to_string(),
        Input::Fraction(number, _) => number.to_string(),
        Input::Truth(truth) => truth.to_string(),
        Input::Label(label) if Rational::parse(label).is_some() => format!("'{label}'"),
        Input::Label(label) => label.to_string(),
        _ => return None,
    })
}

fn step(value: f64, is_whole: bool) -> f64 {
    match value.abs() {
        _ if is_whole => 1.0,
        size if size > 0.0 && size < 0.2 => 0.01,
        size if size < 1.0 => 0.05,
        _ => 0.25,
    }
}

/// From 0 to twice the value or so, within what the rules allow. A short declared range is taken whole.
fn slider(value: f64, [min, max]: [Option<f64>; 2], is_whole: bool) -> [f64; 2] {
    let reach = (2.0 * value.abs())
        .ceil()
        .max(if is_whole { 10.0 } else { 1.0 });
    match (min, max) {
        (Some(min), Some(max)) if max - min <= reach.max(100.0) => [min, max],
        _ => {
            let low = if value < 0.0 { -reach } else { 0.0 };
            [
                min.map_or(low, |min| min.max(-reach)),
                max.map_or(reach, |max| max.min(reach)),
            ]
        }
    }
}
