//! A report's folder: which files it holds.

use std::path::PathBuf;

use super::chart::Picture;
use super::folder::{Destination, MANIFEST, PAGE, Stems, Writer};
use super::night::{self, NightView};
use super::subject::Subject;
use super::{chart, chart_data, csv, html, json, strategy};
use crate::cancel::CancelToken;
use crate::diagnostic::Result;
use crate::findings::Findings;

/// Writes the report to its folder below `out`, and returns the path of its page. If it is cancelled,
/// any earlier report stays as it was.
pub(crate) fn write<'a>(
    findings: &Findings,
    out: impl Into<Destination<'a>>,
    cancel: &CancelToken,
) -> Result<PathBuf> {
    let of_the_night = NightView::of(findings).map(night::plots);
    let charts = chart::all(findings, of_the_night.unwrap_or_default(), cancel)?;
    let mut names = Stems::default();
    charts.iter().for_each(|chart| _ = names.claim(&chart.stem));
    let maps = strategy::maps(findings).into_iter();
    let maps = maps.map(|(stem, map)| chart::painted_option_map(names.claim(&stem), &map));
    let maps = maps.collect::<Result<Vec<_>>>()?;
    cancel.check()?;
    let mut draft = Writer::begin(out, &findings.name)?;
    draft.add("summary.csv", |file| csv::summary(findings, file))?;
    draft.add("distribution.csv", |file| csv::distribution(findings, file))?;
    let mut stems = Stems::default();
    for group in &findings.groups {
        cancel.check()?;
        let name = stems.claim(&format!("table-{}", group.name)) + ".csv";
        draft.add(&name, |file| {
            csv::grid(findings, &Subject::of(findings, group), file)
        })?;
    }
    if findings.variants.len() > 1 {
        draft.add("comparison.csv", |file| csv::comparison(findings, file))?;
    }
    if !findings.solves.is_empty() {
        draft.add("solutions.csv", |file| csv::solutions(findings, file))?;
    }
    if let Some(play) = &findings.best_play {
        let name = stems.claim("strategy") + ".csv";
        draft.add(&name, |file| strategy::situations(findings, play, file))?;
    }
    // A chart may have been given the name of one of the files above.
    for name in ["summary", "distribution", "comparison", "solutions"] {
        stems.claim(name);
    }
    for chart in &charts {
        if let Some(source) = chart.source {
            let name = stems.claim(&chart.stem) + ".csv";
            draft.add(&name, |file| {
                chart_data::write(findings, &findings.charts[source], file)
            })?;
        }
    }
    let page = html::report(
        findings,
        &Subject::all(findings),
        [&charts, &maps],
        &draft.files(),
    );
    let charts = Vec::from_iter(charts.into_iter().chain(maps));
    finish(draft, findings, &charts, &page, cancel)
}

/// Adds what every report ends with, puts the folder in place, and returns the path of its page.
pub(super) fn finish(
    mut draft: Writer,
    findings: &Findings,
    charts: &[Picture],
    page: &str,
    cancel: &CancelToken,
) -> Result<PathBuf> {
    for chart in charts {
        draft.add(&format!("{}.svg", chart.stem), |file| {
            file.write_all(chart.svg.as_bytes())
        })?;
        draft.add(&format!("{}.png", chart.stem), |file| {
            file.write_all(&chart.png)
        })?;
    }
    draft.add(PAGE, |file| file.write_all(page.as_bytes()))?;
    let manifest = json::manifest(
        findings,
        &[draft.files(), vec![MANIFEST.to_owned()]].concat(),
    );
    draft.add(MANIFEST, |file| file.write_all(manifest.as_bytes()))?;
    cancel.check()?;
    Ok(draft.finish()?.join(PAGE))
}
