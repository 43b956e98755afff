//! The ranking for a terminal, as Markdown, and as a report's folder.

use std::path::PathBuf;

use maud::{Markup, html};

use super::ranking::{Ranking, rankings};
use super::{charts, data, table, words};
use crate::cancel::CancelToken;
use crate::diagnostic::Result;
use crate::findings::sensitivity::Sensitivity;
use crate::report::chart::{self, Drawing, Picture, Screen};
use crate::report::folder::{Destination, Stems, Writer};
use crate::report::html::{document, figure, header, rules_and_command, section, warnings};
use crate::report::live::Fragments;
use crate::report::terminal::{opening, paragraph, room, table_text};
use crate::report::text::markdown as escaped;
use crate::report::write::finish;
use crate::report::{csv, naming, preface};

fn title(all: &Sensitivity) -> String {
    format!("What matters most: {}", naming::title(&all.baseline))
}

/// The first ranking, and last, where the eye lands, what was found.
pub(crate) fn terminal(all: &Sensitivity, width: usize) -> String {
    const MOST_ROWS: usize = 15;
    let (room, rankings) = (room(width), rankings(all));
    let mut text = opening(&title(all), &all.baseline, room);
    text += &paragraph(&words::method(all).join(" "), "", room);
    if let Some(first) = rankings.first() {
        text += &table_text(table::effects(first, MOST_ROWS).as_slice(), room);
        if let Some(tornado) = charts::tornado(first) {
            text += &format!("\n{}", charts::in_text(&tornado, room.width));
        }
    }
    text += "\n";
    for line in found(&rankings) {
        text += &paragraph(&line, "• ", room);
    }
    text
}

/// The lead of the first ranking, and the headline of each other.
fn found(rankings: &[Ranking]) -> Vec<String> {
    let others = rankings
        .iter()
        .skip(1)
        .map(|it| words::lead(Some(it)).remove(0));
    words::lead(rankings.first())
        .into_iter()
        .chain(others)
        .collect()
}

const MOST_ROWS_ON_A_PAGE: usize = 30;

pub(crate) fn markdown(all: &Sensitivity) -> String {
    let rankings = rankings(all);
    let mut text = format!("# {}\n\n", escaped(&title(all)));
    for line in preface::lines(&all.baseline) {
        text += &format!("{}\n\n", escaped(&line));
    }
    for line in found(&rankings) {
        text += &format!("- {}\n", escaped(&line));
    }
    for table in rankings
        .iter()
        .filter_map(|it| table::effects(it, MOST_ROWS_ON_A_PAGE))
    {
        let grid = crate::report::markdown::grid(&table);
        text += &format!(
            "\n## {}\n\n{grid}\n{}\n",
            escaped(&table.title),
            escaped(&table.notes.join(" "))
        );
    }
    text + &format!("\n{}\n", escaped(&words::method(all).join(" ")))
}

/// Writes the report to the scenario's folder below `out`, and returns the path of its page.
pub(crate) fn write<'a>(all: &Sensitivity, out: impl Into<Destination<'a>>) -> Result<PathBuf> {
    let (findings, rankings, mut stems) = (&all.baseline, rankings(all), Stems::default());
    let tornadoes = rankings.iter().filter_map(charts::tornado);
    let pictures = tornadoes.map(|it| chart::painted_tornado(stems.claim("tornado"), &it));
    let pictures = pictures.collect::<Result<Vec<Picture>>>()?;
    let mut draft = Writer::begin(out, &findings.name)?;
    draft.add("sensitivity.csv", |file| data::write_csv(all, file))?;
    draft.add("summary.csv", |file| csv::summary(findings, file))?;
    let page = page(all, &rankings, &pictures, &draft.files());
    finish(draft, findings, &pictures, &page, &CancelToken::new())
}

fn page(all: &Sensitivity, rankings: &[Ranking], pictures: &[Picture], files: &[String]) -> String {
    let findings = &all.baseline;
    let body = html! {
        (header(&title(all), findings))
        main {
            (lead(rankings))
            (warnings(&findings.warnings))
            p.note { (words::method(all).join(" ")) }
            @if !pictures.is_empty() {
                h2 #charts { "Charts" }
                @for picture in pictures { (figure(picture)) }
                h2 #tables { "Tables" }
                (tables(rankings))
            }
            (refusals(all))
            (rules_and_command(findings, files))
        }
    };
    document(&title(all), body)
}

/// The same page in parts.
pub(crate) fn fragments(all: &Sensitivity, screen: Screen) -> Fragments {
    let (rankings, mut stems) = (rankings(all), Stems::default());
    let tornadoes = rankings.iter().filter_map(charts::tornado);
    let drawn = tornadoes.map(|it| Drawing::of_tornado(stems.claim("tornado"), &it, screen));
    Fragments {
        title: title(all),
        method: words::method(all).join(" "),
        summary: lead(&rankings).into(),
        charts: drawn.collect(),
        tables: html! { (tables(&rankings)) (refusals(all)) }.into(),
        ..Fragments::about(&all.baseline)
    }
}

fn lead(rankings: &[Ranking]) -> Markup {
    let found = found(rankings);
    html! {
        div.lead { p { strong { (found[0]) } } }
        @if found.len() > 1 { ul.findings { @for line in &found[1..] { li { (line) } } } }
    }
}

fn tables(rankings: &[Ranking]) -> Markup {
    let tables = rankings
        .iter()
        .filter_map(|it| table::effects(it, MOST_ROWS_ON_A_PAGE));
    html! { @for table in tables { (section(&table)) } }
}

fn refusals(all: &Sensitivity) -> Markup {
    let refusals = table::refusals(all);
    html! {
        @if !refusals.is_empty() {
            details {
                summary { "Values that the rules refuse" }
                @for line in &refusals { p.note { (line) } }
            }
        }
    }
}
