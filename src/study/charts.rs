//! The charts of a study: each `[[chart]]` with its names resolved, or else those that suit the measures.

use super::compiled::CompiledCases;
use super::groups::{Groups, find_outcome};
use super::selection::{Grid, Remarks};
use crate::diagnostic::{Diagnostic, Result};
use crate::findings::{Chart, Dim, Group, Items, Kind, MeasureId, RunId};
use crate::scenario::case::Measures;
use crate::scenario::{ChartKind, ChartSpec, Dimension, Placed};

/// The most charts that are drawn without asking.
const MOST_UNASKED: usize = 40;
/// With more fields than this, one chart of them all is a tangle.
const MOST_OVERLAID: usize = 12;

/// Also gives how many measures were too many to draw. What is wrong goes into `remarks`.
pub(super) fn resolve(
    grid: &Grid,
    compiled: &CompiledCases,
    groups: &Groups,
    remarks: &mut Remarks,
) -> (Vec<Chart>, usize) {
    if grid.scenario.charts.is_empty() {
        let mut charts = unasked(grid, groups);
        let uncharted = charts.len().saturating_sub(MOST_UNASKED);
        charts.truncate(MOST_UNASKED);
        return (charts, uncharted);
    }
    let each = remarks.each("chart", &grid.scenario.charts, |remarks, owner, spec| {
        let mut charts = asked(spec, groups)?;
        if let Some(against) = &spec.against {
            let earlier = grid
                .scenario
                .charts
                .iter()
                .take_while(|other| !std::ptr::eq(*other, spec));
            let number = earlier.filter(|other| other.against.is_some()).count();
            side_of_a_joint(&spec.measure, groups)?;
            charts[0].against = Some((number, side_of_a_joint(against, groups)?));
            charts[0].topic += &format!("-{}", against.value);
        }
        let Some(condition) = &spec.condition else {
            return Ok(charts);
        };
        let picked = grid.pick(owner, true, Some(condition), remarks)?;
        for chart in &mut charts {
            chart.runs = Some(picked.clone().into());
        }
        charts.retain(|chart| has_figures(chart, grid, compiled));
        if charts.is_empty() && picked.contains(&true) {
            let name = &spec.measure.value;
            let message =
                format!("{owner} is left out, since no case that its `where` keeps has `{name}`");
            remarks
                .complaints
                .push(Diagnostic::warning(message).at(&condition.span));
        }
        Ok(charts)
    });
    let mut charts = each.concat();
    // To call `track` is to ask for its chart.
    let is_undrawn_track = |group: &&Group| {
        let first = &groups.measures[group.parts[0].measure.index()];
        first.steps.is_some() && charts.iter().all(|chart| chart.group.name != group.name)
    };
    let tracks = Vec::from_iter(groups.all.iter().filter(is_undrawn_track).cloned());
    charts.extend(tracks.into_iter().map(Chart::of));
    (charts, 0)
}

fn has_figures(chart: &Chart, grid: &Grid, compiled: &CompiledCases) -> bool {
    let parts = chart.group.parts.iter();
    let parts = parts.filter(|part| chart.outcome.is_none_or(|one| part.outcomes.contains(&one)));
    let mut runs = (0..grid.runs())
        .map(RunId::new)
        .filter(|&run| chart.shows(run));
    runs.any(|run| parts.clone().any(|part| compiled.has(run, part.measure)))
}

/// A chart for each group. But a quick question's fields are there to be compared, so they share one.
fn unasked(grid: &Grid, groups: &Groups) -> Vec<Chart> {
    let mut rest: Vec<&Group> = groups
        .all
        .iter()
        .filter(|group| group.items != Items::Names)
        .collect();
    let mut charts = Vec::new();
    let is_quick_question = matches!(grid.scenario.measures, Measures::LastExpression { .. });
    for kind in [Kind::Number, Kind::Truth] {
        let is_field = |group: &&Group| group.kind == kind && group.items == Items::None;
        let fields = || rest.iter().copied().filter(is_field);
        if !is_quick_question || !(2..=MOST_OVERLAID).contains(&fields().count()) {
            continue;
        }
        let record = groups.record("result", fields().map(|field| field.parts[0].measure));
        let is_overlay = kind == Kind::Number && grid.runs() == 1;
        charts.push(Chart {
            kind: is_overlay.then_some(ChartKind::Distribution),
            title: grid.scenario.title.clone(),
            ..Chart::of(record)
        });
        rest.retain(|group| !is_field(group));
    }
    charts.extend(rest.into_iter().cloned().map(Chart::of));
    charts
}

/// One for each group that the `[[chart]]` names. Never none.
fn asked(spec: &ChartSpec, groups: &Groups) -> Result<Vec<Chart>> {
    let named = groups.named(&spec.measure)?;
    let is_ratio = groups.measures[named[0].parts[0].measure.index()]
        .per
        .is_some();
    let needs_values = |kind: &&Placed<ChartKind>| match kind.value {
        ChartKind::Stacked => named[0].items == Items::None,
        kind => matches!(
            kind,
            ChartKind::Distribution | ChartKind::AtLeast | ChartKind::AtMost
        ),
    };
    if is_ratio && spec.kind.as_ref().filter(needs_values).is_some() {
        return Err(has_no_values(&spec.measure));
    }
    if let [only] = &named[..] {
        check_form(spec, only)?;
    }
    let dim = |named: &Option<Placed<Dimension>>| named.as_ref().map(|named| dim(named.value));
    let file_name = spec.name.as_ref().map(|name| {
        let mut stems = [".svg", ".png"]
            .into_iter()
            .filter_map(|end| name.value.strip_suffix(end));
        stems.next().unwrap_or(&name.value).to_owned()
    });
    let chart = |group: Group| {
        let outcome = spec.outcome.as_ref();
        Ok(Chart {
            outcome: outcome
                .map(|outcome| find_outcome(&group, outcome))
                .transpose()?,
            topic: match outcome {
                Some(outcome) => format!("{}-{}", group.name, outcome.value),
                None => group.name.clone(),
            },
            group,
            runs: None,
            kind: spec.kind.as_ref().map(|kind| kind.value),
            x: dim(&spec.x),
            y: dim(&spec.y),
            series: dim(&spec.series),
            panel: dim(&spec.panel),
            title: spec.title.clone(),
            file_name: file_name.clone(),
            against: None,
        })
    };
    // Of a record's parts, an `outcome` picks those that have it.
    let mut charts: Vec<Result<Chart>> = named.into_iter().map(chart).collect();
    if charts.iter().any(Result::is_ok) {
        charts.retain(Result::is_ok);
    }
    charts.into_iter().collect()
}

fn side_of_a_joint(name: &Placed<String>, groups: &Groups) -> Result<MeasureId> {
    let group = &groups.named(name)?[0];
    let id = group.parts[0].measure;
    let measure = &groups.measures[id.index()];
    if group.items != Items::None {
        let message = format!(
            "`{}` has several parts, and a joint chart shows one",
            name.value
        );
        let help = format!("name a part, such as `{}`", measure.name);
        return Err(Diagnostic::error(message).at(&name.span).help(help));
    }
    match measure.per {
        Some(_) => Err(has_no_values(name)),
        None => Ok(id),
    }
}

fn has_no_values(name: &Placed<String>) -> Diagnostic {
    Diagnostic::error(format!(
        "`{}` is one mean over another, so it has no values to chart",
        name.value
    ))
    .at(&name.span)
    .help("use `line` or `bar`, or measure `ratio(a, b)`, which has a value in each trial")
}

pub(super) fn dim(dimension: Dimension) -> Dim {
    match dimension {
        Dimension::Axis(axis) => Dim::Axis(axis),
        Dimension::Variant => Dim::Variant,
        Dimension::Item => Dim::Item,
    }
}

/// Refuses a chart that a lone measure cannot give.
fn check_form(spec: &ChartSpec, group: &Group) -> Result<()> {
    let name = &group.name;
    if group.items != Items::None {
        return Ok(());
    }
    let mut dims = [&spec.x, &spec.y, &spec.series, &spec.panel]
        .into_iter()
        .flatten();
    if let Some(item) = dims.find(|dim| dim.value == Dimension::Item) {
        let message = format!("`item` is the position in a list, but `{name}` is not a list");
        return Err(Diagnostic::error(message)
            .at(&item.span)
            .help("name an axis or `variant` here"));
    }
    let sort = match group.kind {
        Kind::Number => return Ok(()),
        Kind::Truth => "true or false",
        Kind::Label => "a label",
    };
    match &spec.kind {
        Some(kind) if matches!(kind.value, ChartKind::AtLeast | ChartKind::AtMost) => {
            let typed = kind.value.name().replace('-', "_");
            let message = format!("an `{typed}` chart needs a number, but `{name}` is {sort}");
            Err(Diagnostic::error(message)
                .at(&kind.span)
                .help("use `bar` or `stacked`"))
        }
        _ => Ok(()),
    }
}
