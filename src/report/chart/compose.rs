//! A slice and what was asked of it, to a plot with its titles.

use super::plot::{Categories, Form, Panel, Plot, Tint};
use super::roles::{ChartOptions, Roles};
use super::values;
use crate::findings::{Dim, Kind, VariantId};
use crate::phrases::listed;
use crate::report::amount::{Unit, common_decimals};
use crate::report::method;
use crate::report::naming;
use crate::report::slice::{Groups, Slice};
use crate::report::text::mid_sentence;
use crate::scenario::ChartKind;

/// Returns the kind too, since that may have been left open. `slice` has a cell at least.
pub(super) fn estimates(mut slice: Slice, options: ChartOptions) -> (ChartKind, Plot) {
    let mut roles = Roles::choose(&slice, options);
    let cut = roles.make_room(&mut slice);
    let title = format!("{}{}", what(&slice, &roles), by(&slice, &roles));
    let (values, pooled) = roles
        .of_values
        .then(|| values::spread(&mut slice, roles.kind))
        .unzip();
    let mut plot = assemble(&slice, &roles, values.as_ref(), [pooled.flatten(), cut]);
    plot.title = title;
    let (series, is_numeric) = (plot.series.names.len(), plot.x.numbers.is_some());
    plot.form = match roles.kind {
        ChartKind::Line => Form::Lines,
        ChartKind::Bar => Form::Bars,
        ChartKind::Stacked => Form::Stacked,
        ChartKind::Heatmap | ChartKind::Joint => Form::Heatmap,
        _ if !is_numeric => Form::Bars,
        // Fields are different rolls, whose shapes are easier to compare as outlines.
        ChartKind::Distribution if series > 1 && roles.series == [Dim::Item] => Form::Lines,
        ChartKind::Distribution if series == 1 || series * plot.x.names.len() <= 36 => {
            Form::Histogram
        }
        ChartKind::Distribution | ChartKind::AtLeast | ChartKind::AtMost => Form::Lines,
    };
    let subject = slice.subject;
    plot.value_title = match (roles.kind, plot.unit) {
        (ChartKind::AtLeast, _) => "Chance of at least this".to_owned(),
        (ChartKind::AtMost, _) => "Chance of at most this".to_owned(),
        (_, Unit::Chance) => "Chance".to_owned(),
        _ if subject.is_fixed || (subject.names_its_unit() && subject.title.len() <= 48) => {
            subject.title.clone()
        }
        _ if subject.title.len() <= 38 => format!("{} (average)", subject.title),
        _ => "Average".to_owned(),
    };
    (roles.kind, plot)
}

/// Each variant less the baseline.
pub(super) fn differences(mut slice: Slice, like: ChartOptions) -> Plot {
    let varying = slice.varying();
    let kept = |dim: Option<Dim>| dim.filter(|dim| varying.contains(dim));
    let options = ChartOptions {
        kind: Some(ChartKind::Line),
        x: kept(like.x),
        series: kept(like.series),
        panel: kept(like.panel),
        ..ChartOptions::default()
    };
    let mut roles = Roles::choose(&slice, options);
    let is_line = roles
        .x
        .is_some_and(|x| slice.is_numeric(x) && slice.count(x) > 2);
    roles.kind = if is_line {
        ChartKind::Line
    } else {
        ChartKind::Bar
    };
    let cut = roles.make_room(&mut slice);
    let mut plot = assemble(&slice, &roles, None, [cut, None]);
    plot.title = format!(
        "{}: {}",
        what(&slice, &roles),
        naming::change(slice.findings)
    );
    plot.form = Form::Differences;
    plot.value_title = if plot.unit == Unit::Chance {
        "Change in chance (points)"
    } else {
        "Change in the average"
    }
    .into();
    plot.x.numbers = plot.x.numbers.filter(|_| is_line);
    plot
}

/// What the figures are of.
fn what(slice: &Slice, roles: &Roles) -> String {
    let title = &slice.subject.title;
    match (slice.subject.kind, roles.kind) {
        (Kind::Label, _) if slice.count(Dim::Outcome) == 1 => {
            format!(
                "{title}: {}",
                slice
                    .name(Dim::Outcome, slice.cells[0].outcome)
                    .to_lowercase()
            )
        }
        (Kind::Number, ChartKind::Distribution) => format!("{title}: the chance of each value"),
        (Kind::Number, ChartKind::AtLeast) => format!("{title}: the chance of each value or more"),
        (Kind::Number, ChartKind::AtMost) => format!("{title}: the chance of each value or less"),
        _ => title.clone(),
    }
}

/// ", by power level and method".
fn by(slice: &Slice, roles: &Roles) -> String {
    let dims = roles.x.iter().chain(&roles.series).chain(&roles.panels);
    let dims = dims.filter(|&&dim| dim != Dim::Outcome && slice.count(dim) > 1);
    let titles: Vec<String> = dims.map(|&dim| mid_sentence(&slice.title(dim))).collect();
    if titles.is_empty() {
        String::new()
    } else {
        format!(", by {}", listed(&titles))
    }
}

fn assemble(
    slice: &Slice,
    roles: &Roles,
    values: Option<&Categories>,
    notes: [Option<String>; 2],
) -> Plot {
    let x = Vec::from_iter(roles.x);
    let [along, series, panels] = [&x, &roles.series, &roles.panels].map(|dims| slice.group(dims));
    let blank = vec![vec![None; along.keys.len()]; series.keys.len()];
    let panel = |key: &Vec<usize>| Panel {
        title: slice.names(&roles.panels, key).join(", "),
        amounts: blank.clone(),
    };
    let mut filled: Vec<Panel> = panels.keys.iter().map(panel).collect();
    for (index, cell) in slice.cells.iter().enumerate() {
        filled[panels.of[index]].amounts[series.of[index]][along.of[index]] = cell.amount;
    }
    let categories = |dims: &[Dim], groups: &Groups| match (dims, values) {
        ([Dim::Outcome], Some(values)) => values.clone(),
        _ => categories(slice, dims, groups),
    };
    let unit = if values.is_some() {
        Unit::Chance
    } else {
        slice.subject.unit()
    };
    let amounts = || slice.cells.iter().filter_map(|cell| cell.amount);
    let greatest = amounts()
        .map(|amount| amount.value.abs())
        .fold(0.0, f64::max);
    // Each of these sizes that every figure is under calls for one more decimal.
    let sizes = match unit {
        Unit::Chance => [f64::MAX, 0.01, 0.001, 1e-4, 1e-5],
        Unit::Number => [100.0, 10.0, 0.1, 0.01, 0.001],
    };
    let wanted = if greatest > 0.0 {
        sizes.into_iter().filter(|&size| greatest < size).count()
    } else {
        1
    };
    let subtitle = held(slice, roles.x)
        .into_iter()
        .chain(notes.into_iter().flatten());
    Plot {
        title: String::new(),
        subtitle: subtitle.collect::<Vec<_>>().join(" "),
        footer: footer(slice, roles.kind),
        form: Form::Lines,
        x: categories(&x, &along),
        series: categories(&roles.series, &series),
        value_title: String::new(),
        unit,
        decimals: if unit == Unit::Number && slice.subject.is_fixed {
            0
        } else {
            wanted.min(common_decimals(amounts()))
        },
        tints: tints(slice, &roles.series, &series),
        panels_across: roles
            .panels
            .iter()
            .skip(1)
            .next_back()
            .map(|&dim| slice.count(dim)),
        panels: filled,
    }
}

fn categories(slice: &Slice, dims: &[Dim], groups: &Groups) -> Categories {
    let [dim] = *dims else {
        let names = groups
            .keys
            .iter()
            .map(|key| slice.names(dims, key).join(", "));
        return Categories {
            names: names.collect(),
            ..Categories::default()
        };
    };
    Categories {
        title: slice.title(dim),
        names: groups
            .keys
            .iter()
            .map(|key| slice.name(dim, key[0]))
            .collect(),
        numbers: groups
            .keys
            .iter()
            .map(|key| slice.number(dim, key[0]))
            .collect(),
    }
}

fn tints(slice: &Slice, dims: &[Dim], series: &Groups) -> Vec<Tint> {
    let tint = |(position, key): (usize, &Vec<usize>)| {
        let (index, count) = match dims {
            [Dim::Variant] => (key[0], slice.findings.variants.len()),
            _ => (position, series.keys.len()),
        };
        Tint { index, count }
    };
    series.keys.iter().enumerate().map(tint).collect()
}

/// What is the same all over the chart, and said nowhere else on it.
fn held(slice: &Slice, x: Option<Dim>) -> Option<String> {
    // The title of a chart of differences names a lone variant.
    let is_titled = slice.cells[0].comparison.is_some() && slice.findings.variants.len() == 2;
    let is_shown = |&dim: &Dim| {
        dim == Dim::Outcome
            || slice.count(dim) > 1
            || x == Some(dim)
            || (dim == Dim::Variant && is_titled)
    };
    let dims = slice.dims().into_iter().filter(|dim| !is_shown(dim));
    let held = dims.map(|dim| {
        format!(
            "{}: {}.",
            slice.title(dim),
            slice.name(dim, slice.place(&slice.cells[0], dim))
        )
    });
    let given = slice
        .subject
        .condition
        .iter()
        .map(|given| format!("Only the trials where {given}."));
    Some(held.chain(given).collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
}

fn footer(slice: &Slice, kind: ChartKind) -> String {
    let findings = slice.findings;
    let is_difference = slice.cells.iter().any(|cell| cell.comparison.is_some());
    let runs = slice.cells.iter().map(|cell| &findings.runs[cell.run]);
    let baselines = runs
        .clone()
        .filter(|_| is_difference)
        .map(|run| findings.run(VariantId::BASELINE, run.case));
    let method = method::brief(findings, runs.chain(baselines));
    let is_exact = slice
        .cells
        .iter()
        .filter_map(|cell| cell.amount)
        .all(|amount| amount.is_exact());
    if is_exact || matches!(kind, ChartKind::Heatmap | ChartKind::Stacked) {
        return format!("{method}.");
    }
    let together = if is_difference {
        " over all comparisons together"
    } else {
        ""
    };
    format!(
        "{method}. Any bands or whiskers are {} intervals{together}.",
        method::confidence(findings)
    )
}
