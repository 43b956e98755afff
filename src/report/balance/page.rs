//! A search's `report.html`.

use maud::{Markup, html};

use super::charts::plots;
use super::paste::{HOW, OR_TRY, paste};
use super::tables::tables;
use super::words::{effort, verdict};
use crate::findings::Balance;
use crate::report::chart::{Drawing, Picture, Screen};
use crate::report::html::{command, document, figure, header, section, warnings};
use crate::report::live::Fragments;
use crate::report::naming;

const DESIGNS: usize = 30;

pub(super) fn page(balance: &Balance, charts: &[Picture]) -> String {
    let today = &balance.today;
    let title = naming::title(today);
    let [knobs, goals, designs] = tables(balance, DESIGNS);
    let body = html! {
        (header(&title, today))
        main {
            (lead(balance))
            (warnings(balance.warnings.iter().chain(&today.warnings)))
            p.note { (effort(balance)) }
            (section(&knobs))
            (section(&goals))
            (lines_to_paste(balance))
            h2 { "Charts" }
            @for chart in charts { (figure(chart)) }
            @if charts.len() < balance.best.len() {
                p.note { "Only the first " (charts.len()) " goals are drawn." }
            }
            h2 { "Other designs" }
            (section(&designs))
            h2 { "Run it again" }
            pre { (command(&today.command.words())) }
            p.note {
                "The same version, files and seed give the same designs. For a spreadsheet: "
                a href="balance.csv" { "balance.csv" } ", and today's figures in "
                a href="summary.csv" { "summary.csv" } "."
            }
        }
    };
    document(&title, body)
}

/// The same page in parts.
pub(crate) fn fragments(balance: &Balance, screen: Screen) -> Fragments {
    let [knobs, goals, designs] = tables(balance, DESIGNS);
    let charts = plots(balance).into_iter();
    Fragments {
        method: effort(balance),
        summary:
            html! { (lead(balance)) (section(&knobs)) (section(&goals)) (lines_to_paste(balance)) }
                .into(),
        charts: charts
            .map(|(stem, plot)| Drawing::of(stem, &plot, screen))
            .collect(),
        tables: section(&designs).into(),
        ..Fragments::about(&balance.today)
    }
}

fn lead(balance: &Balance) -> Markup {
    let verdict = verdict(balance);
    html! {
        div.lead {
            p { strong { (verdict[0]) } }
            @for line in &verdict[1..] { p { (line) } }
        }
    }
}

fn lines_to_paste(balance: &Balance) -> Markup {
    html! {
        @if let Some(paste) = paste(balance) {
            h2 { (paste.title) }
            p { (HOW) }
            pre { (paste.lines) }
            p { (OR_TRY) }
            pre { (paste.command) }
        }
    }
}
