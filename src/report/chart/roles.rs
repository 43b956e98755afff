//! Which dimension goes along the bottom, which makes the series and which the panels.
//!
//! Every dimension along which the cells differ gets a role, so that no two cases are ever mixed.
//! What there is no room for is left out, and the chart says so.

use crate::findings::{Chart, Dim, Kind};
use crate::phrases::{counted, listed};
use crate::report::slice::{Cell, Slice};
use crate::report::text::mid_sentence;
use crate::scenario::ChartKind;

const MOST_PANELS: usize = 16;
/// The most series that a chart takes on by itself. The user may name a dimension with more.
const FEW_SERIES: usize = 12;
const MOST_SERIES: usize = 30;

#[derive(Clone, Debug)]
pub(super) struct Roles {
    pub kind: ChartKind,
    pub x: Option<Dim>,
    /// The rows, in a heatmap.
    pub series: Vec<Dim>,
    pub panels: Vec<Dim>,
    /// Whether `Dim::Outcome` stands for the values of a distribution, which are yet to be worked out.
    pub of_values: bool,
}

/// What a `[[chart]]` names.
#[derive(Clone, Copy, Default)]
pub(super) struct ChartOptions {
    pub kind: Option<ChartKind>,
    pub x: Option<Dim>,
    pub y: Option<Dim>,
    pub series: Option<Dim>,
    pub panel: Option<Dim>,
}

impl ChartOptions {
    pub fn of(chart: &Chart) -> Self {
        Self {
            kind: chart.kind,
            x: chart.x,
            y: chart.y,
            series: chart.series,
            panel: chart.panel,
        }
    }
}

/// The kind that suits a measure and its axes.
fn suited(slice: &Slice, options: ChartOptions, dims: &[Dim]) -> ChartKind {
    let x = options.x.or_else(|| along(slice, dims, options));
    let is_long = |dim: &&Dim| slice.is_numeric(**dim) && slice.count(**dim) > 8;
    let only_variants = dims
        .iter()
        .all(|&dim| dim == Dim::Variant && slice.count(dim) <= 4);
    match x {
        _ if options.y.is_some() => ChartKind::Heatmap,
        _ if dims == [Dim::Outcome] => ChartKind::Bar,
        _ if dims.contains(&Dim::Outcome) => ChartKind::Stacked,
        _ if slice.subject.kind == Kind::Number
            && !slice.subject.is_ratio
            && only_variants
            && options.x.is_none() =>
        {
            ChartKind::Distribution
        }
        _ if dims.iter().filter(is_long).count() >= 2 && options.series.is_none() => {
            ChartKind::Heatmap
        }
        Some(x) if slice.is_numeric(x) && slice.count(x) > 2 => ChartKind::Line,
        _ => ChartKind::Bar,
    }
}

/// For the bottom: the longest run of numbers, or else the longest dimension.
fn along(slice: &Slice, dims: &[Dim], options: ChartOptions) -> Option<Dim> {
    let named = [options.y, options.series, options.panel];
    let free: Vec<Dim> = dims
        .iter()
        .copied()
        .filter(|&dim| !named.contains(&Some(dim)))
        .collect();
    let numeric: Vec<Dim> = free
        .iter()
        .copied()
        .filter(|&dim| slice.is_numeric(dim) && slice.count(dim) > 2)
        .collect();
    slice.longest(&numeric).or_else(|| slice.longest(&free))
}

/// Whether the items of a list make a whole: numbers have a sum, but chances only if they come to 100%.
fn parts_add_up(slice: &Slice) -> bool {
    let is_whole = |case: &[Cell]| {
        let total: Option<f64> = case.iter().map(|cell| Some(cell.amount?.value)).sum();
        total.is_none_or(|total| (total - 1.0).abs() < 1e-9)
    };
    match slice.subject.kind {
        Kind::Number => true,
        Kind::Truth => slice.cells.chunk_by(|a, b| a.run == b.run).all(is_whole),
        Kind::Label => false,
    }
}

impl Roles {
    pub fn choose(slice: &Slice, options: ChartOptions) -> Self {
        let mut free = slice.varying();
        let mut kind = options
            .kind
            .unwrap_or_else(|| suited(slice, options, &free));
        let is_label = slice.subject.kind == Kind::Label;
        let is_spread = matches!(
            kind,
            ChartKind::Distribution | ChartKind::AtLeast | ChartKind::AtMost
        );
        let has_parts = free.contains(&Dim::Item)
            && options.x != Some(Dim::Item)
            && options.panel != Some(Dim::Item);
        let stacks_own = kind == ChartKind::Stacked && !(has_parts && parts_add_up(slice));

        let (mut x, mut series) = (options.x, Vec::from_iter(options.y.or(options.series)));
        let mut panels = Vec::from_iter(
            options
                .panel
                .into_iter()
                .chain(options.series.filter(|_| options.y.is_some())),
        );
        if is_spread {
            // The values go along the bottom, so what was named for it tells the distributions apart.
            if series.is_empty() {
                &mut series
            } else {
                &mut panels
            }
            .extend(x.replace(Dim::Outcome));
            kind = if is_label { ChartKind::Bar } else { kind };
        } else if kind == ChartKind::Stacked {
            // Only the parts of one whole are piled up, so any other series gets stacks of its own.
            let layers = if stacks_own { Dim::Outcome } else { Dim::Item };
            panels.append(&mut series);
            panels.retain(|&dim| dim != layers);
            series.push(layers);
        }
        free.retain(|dim| x != Some(*dim) && !series.contains(dim) && !panels.contains(dim));
        x = x.or_else(|| along(slice, &free, options));
        if kind == ChartKind::Stacked && x.is_none() {
            x = options
                .series
                .or(options.y)
                .filter(|dim| panels.contains(dim));
            panels.retain(|&dim| x != Some(dim));
        }
        free.retain(|&dim| x != Some(dim));

        if series.is_empty() {
            let most = if kind == ChartKind::Heatmap {
                usize::MAX
            } else {
                FEW_SERIES
            };
            let few: Vec<Dim> = free
                .iter()
                .copied()
                .filter(|&dim| slice.count(dim) <= most)
                .collect();
            let compared = [Dim::Outcome, Dim::Variant]
                .into_iter()
                .find(|dim| few.contains(dim));
            let compared = compared.filter(|_| kind != ChartKind::Heatmap);
            series.extend(
                compared
                    .or_else(|| slice.longest(&few))
                    .or_else(|| slice.longest(&free)),
            );
            free.retain(|dim| !series.contains(dim));
        }
        panels.extend(free);
        let can_share = !matches!(kind, ChartKind::Heatmap | ChartKind::Stacked);
        while can_share && panels.len() > 1 && slice.group(&panels).keys.len() > MOST_PANELS {
            let shared = [&series[..], &panels[panels.len() - 1..]].concat();
            if slice.group(&shared).keys.len() > FEW_SERIES {
                break;
            }
            series.extend(panels.pop());
        }
        Self {
            kind,
            x,
            series,
            panels,
            of_values: !is_label && (is_spread || stacks_own),
        }
    }

    /// Cuts the slice down to what a chart can show. Returns a sentence on what went.
    pub fn make_room(&mut self, slice: &mut Slice) -> Option<String> {
        let mut shown = Vec::new();
        while self.panels.len() > 1 && slice.group(&self.panels).keys.len() > MOST_PANELS {
            let dim = self.panels.pop()?;
            let places = slice.places(dim);
            *slice = slice.only(|cell| slice.place(cell, dim) == places[(places.len() - 1) / 2]);
            shown.push(format!(
                "1 of {} of {}",
                counted(places.len(), "value"),
                mid_sentence(&slice.title(dim))
            ));
        }
        let (most_x, most_series) = match self.kind {
            ChartKind::Heatmap => (40, 60),
            ChartKind::Line if self.x.is_some_and(|x| slice.is_numeric(x)) => (500, MOST_SERIES),
            _ => (60, MOST_SERIES),
        };
        let x = Vec::from_iter(self.x);
        shown.extend(keep_commonest(
            slice,
            if x == [Dim::Outcome] {
                most_x
            } else {
                most_series
            },
        ));
        for (dims, most) in [(&self.series, most_series), (&x, most_x)] {
            shown.extend(thin(slice, dims, most));
        }
        // Panels go one under another where each is big, and a chart must still fit on a page or two.
        let each = slice.group(&x).keys.len() * slice.group(&self.series).keys.len();
        let budget = if matches!(self.kind, ChartKind::Bar) {
            600
        } else {
            2400
        };
        shown.extend(thin(
            slice,
            &self.panels,
            (budget / each.max(1)).clamp(1, MOST_PANELS),
        ));
        (!shown.is_empty()).then(|| {
            format!(
                "There is room for only {}; the CSV files have the rest.",
                listed(&shown)
            )
        })
    }
}

/// Keeps the `most` outcomes of a label that have the greatest figures.
fn keep_commonest(slice: &mut Slice, most: usize) -> Option<String> {
    let mut outcomes = Some(slice.places(Dim::Outcome)).filter(|outcomes| outcomes.len() > most)?;
    let mut totals = vec![0.0; slice.outcomes.len()];
    slice.cells.iter().for_each(|cell| {
        totals[cell.outcome] += cell.amount.map_or(0.0, |amount| amount.value.abs())
    });
    outcomes.sort_by(|&a, &b| totals[b].total_cmp(&totals[a]));
    slice
        .cells
        .retain(|cell| outcomes[..most].contains(&cell.outcome));
    Some(format!(
        "the top {most} of {}",
        counted(outcomes.len(), "outcome")
    ))
}

/// Keeps at most `most` of the places along `dims`, evenly spread.
fn thin(slice: &mut Slice, dims: &[Dim], most: usize) -> Option<String> {
    let groups = slice.group(dims);
    let every = groups.keys.len().div_ceil(most);
    if every <= 1 {
        return None;
    }
    let mut kept = groups.of.iter().map(|group| group % every == 0);
    slice.cells.retain(|_| kept.next() == Some(true));
    let titles: Vec<String> = dims
        .iter()
        .map(|&dim| mid_sentence(&slice.title(dim)))
        .collect();
    let count = groups.keys.len();
    Some(format!(
        "{} of {} of {}",
        count.div_ceil(every),
        counted(count, "value"),
        listed(&titles)
    ))
}
