//! A report's page in parts, for a page that lays them out itself and replaces them as the figures sharpen.

use maud::{Markup, html};
use serde::Serialize;

pub(crate) use super::chart::{Drawing, Screen};
use super::folder::Stems;
use super::histogram::{MOST_DRAWN, headline};
use super::html::{self, ROOM, section};
use super::night::{self, NightView};
use super::subject::Subject;
use super::text::plain_lines;
use super::{method, naming, strategy, table};
use crate::cancel::CancelToken;
use crate::diagnostic::Result;
use crate::findings::{Findings, Kind};
use crate::scenario::ChartKind;

/// The styles of a report's page, which the fragments' classes are from.
pub(crate) const STYLE: &str = include_str!("html/style.css");

const MOST_HEADLINES: usize = 12;

/// Escaped, and fit for a page whose policy allows no `style` attribute.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Html(String);

impl From<Markup> for Html {
    fn from(markup: Markup) -> Self {
        // Quotes in users' text are escaped, so never match.
        Self(markup.0.replace(" style=\"background:", " data-shade=\""))
    }
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct Fragments {
    pub title: String,
    pub description: String,
    /// How far the figures can be trusted.
    pub method: String,
    pub summary: Html,
    pub charts: Vec<Drawing>,
    pub tables: Html,
    pub rules: Html,
}

impl Fragments {
    /// With no figures yet.
    pub(super) fn about(findings: &Findings) -> Self {
        Self {
            title: naming::title(findings),
            description: plain_lines(findings.description.as_deref().unwrap_or_default()),
            method: method::full(findings),
            rules: match findings.config.is_rough {
                true => Html::default(),
                false => html::in_force(findings).into(),
            },
            ..Self::default()
        }
    }

    pub fn of(findings: &Findings, screen: Screen, cancel: &CancelToken) -> Result<Self> {
        let subjects = Subject::all(findings);
        let (charts, (summary, tables)) = rayon::join(
            || drawings(findings, screen, cancel),
            || {
                (
                    html::summary(findings, &subjects),
                    html::tables(findings, &subjects),
                )
            },
        );
        Ok(Self {
            summary: html! { (summary) (html::best_play(findings, html! {})) }.into(),
            charts: charts?,
            tables: tables.into(),
            ..Self::about(findings)
        })
    }

    /// For a comparison that is shown under another result, so that its description is a caveat.
    pub fn of_comparison(
        findings: &Findings,
        screen: Screen,
        cancel: &CancelToken,
    ) -> Result<Self> {
        let mut own = Self::of(findings, screen, cancel)?;
        let caveat =
            html! { @if let Some(caveat) = &findings.description { p.warning { (caveat) } } };
        own.summary.0.insert_str(0, &caveat.0);
        Ok(own)
    }

    /// For quick questions, with a case for each: the lines that `odds` prints, and the chance of each value.
    pub fn of_rolls(
        findings: &Findings,
        kind: ChartKind,
        screen: Screen,
        cancel: &CancelToken,
    ) -> Result<Self> {
        let lines = headlines(findings);
        let values = table::distributions_as(findings, kind, ROOM);
        let mut subjects = Subject::all(findings);
        if !lines.is_empty() {
            subjects.retain(|subject| subject.kind != Kind::Number);
        }
        let others = table::estimates(findings, &subjects, ROOM);
        Ok(Self {
            summary: html! {
                @if !lines.is_empty() { div.lead { @for line in &lines { p { (line) } } } }
                (html::best_play(findings, html! {}))
            }
            .into(),
            charts: drawings(findings, screen, cancel)?,
            tables: html! { @for table in values.iter().chain(&others) { (section(table)) } }
                .into(),
            ..Self::about(findings)
        })
    }
}

/// The report's charts and then its strategies' maps, each under the name that it has there.
fn drawings(findings: &Findings, screen: Screen, cancel: &CancelToken) -> Result<Vec<Drawing>> {
    let of_the_night = NightView::of(findings).map(night::plots);
    let mut charts = Drawing::all(findings, of_the_night.unwrap_or_default(), screen, cancel)?;
    let mut names = Stems::default();
    charts.iter().for_each(|chart| _ = names.claim(&chart.stem));
    let maps = strategy::maps(findings).into_iter();
    charts.extend(maps.map(|(stem, map)| Drawing::of_option_map(names.claim(&stem), &map, screen)));
    Ok(charts)
}

/// None where there are so many rolls, or a roll has so many measures, that a table says more.
fn headlines(findings: &Findings) -> Vec<String> {
    let mut lines = Vec::new();
    for run in &findings.runs {
        let readings = findings.measures.iter().zip(&run.readings);
        let own: Vec<_> = readings
            .filter_map(|(measure, it)| Some((measure, it.as_ref()?)))
            .collect();
        if own.len() > MOST_DRAWN || findings.runs.len() > MOST_HEADLINES {
            return Vec::new();
        }
        let roll = findings
            .values(run.case)
            .next()
            .map(|(_, roll)| &roll.shown);
        for (measure, reading) in own
            .iter()
            .filter(|(measure, _)| measure.kind != Kind::Label)
        {
            let name = match (roll, own.len()) {
                (None, _) => measure.name.clone(),
                (Some(roll), 1) => roll.clone(),
                (Some(roll), _) => format!("{roll}, {}", measure.name),
            };
            lines.push(headline(findings, &name, measure, reading));
        }
    }
    lines
}
