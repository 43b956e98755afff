//! One scenario's page: the question, what was found, charts, tables, the rules and how to run it again.

use std::path::Path;

use maud::{Markup, PreEscaped, html};

use super::document::{document, link, paragraphs};
use super::rules;
use super::strategy::best_play;
use super::table::{ROOM, section};
use crate::analysis::Standing;
use crate::diagnostic::Diagnostic;
use crate::findings::Findings;
use crate::phrases::portable;
use crate::report::chart::Picture;
use crate::report::naming::title;
use crate::report::night::{self, NightView};
use crate::report::subject::Subject;
use crate::report::table::{self, Table};
use crate::report::text::{plain, plain_lines};
use crate::report::{method, preface, story};

/// `maps` are of its strategies, and `files` are the CSV files beside it.
pub(in crate::report) fn report(
    findings: &Findings,
    subjects: &[Subject],
    [charts, maps]: [&[Picture]; 2],
    files: &[String],
) -> String {
    let body = html! {
        (header(&title(findings), findings))
        main {
            (summary(findings, subjects))
            (warnings(&findings.warnings))
            p.note { (method::full(findings)) }

            nav {
                @if findings.best_play.is_some() { a href="#strategy" { "Best play" } " " }
                a href="#charts" { "Charts" } " " a href="#tables" { "Tables" } " "
                a href="#rules" { "Rules in force" } " " a href="#again" { "Run it again" }
            }
            (best_play(findings, html! { @for map in maps { (figure(map)) } }))
            h2 #charts { "Charts" }
            @for chart in charts { (figure(chart)) }
            @if findings.uncharted > 0 {
                p.note { "Only the first " (findings.charts.len()) " measures are drawn. Add a [[chart]] for any other." }
            }
            h2 #tables { "Tables" }
            (tables(findings, subjects))
            (rules_and_command(findings, files))
        }
    };
    document(&title(findings), body)
}

pub(in crate::report) fn header(title: &str, findings: &Findings) -> Markup {
    html! {
        header {
            h1 { (title) }
            (paragraphs(findings.description.as_deref().unwrap_or_default()))
            @for line in preface::lines(findings) { p { strong { (line) } } }
        }
    }
}

pub(in crate::report) fn summary(findings: &Findings, subjects: &[Subject]) -> Markup {
    let verdict = NightView::of(findings).into_iter().flat_map(night::verdict);
    let found: Vec<_> = verdict.chain(story::findings(findings, subjects)).collect();
    html! {
        @if let Some((lead, rest)) = found.split_first() {
            div.lead {
                p { strong { (lead.headline) } }
                @if !lead.detail.is_empty() { p { (lead.detail) } }
            }
            @if !rest.is_empty() {
                ul.findings { @for finding in rest { li { (finding.headline) " " span { (finding.detail) } } } }
            }
        }
        @for (standing, finding) in story::tests(findings) {
            p.test.missed[standing == Standing::Missed].close[standing == Standing::TooClose] { (finding.sentences()) }
        }
    }
}

pub(in crate::report) fn tables(findings: &Findings, subjects: &[Subject]) -> Markup {
    let tables = |tables: &[Table]| html! { @for table in tables { (section(table)) } };
    let differences = table::differences(findings, subjects, ROOM);
    html! {
        @if let Some(night) = NightView::of(findings) { (tables(&night::tables(night, false))) }
        (tables(&table::solutions(findings, ROOM)))
        (tables(&table::expectations(findings, ROOM)))
        (tables(&table::estimates(findings, subjects, ROOM)))
        @if findings.is_quick_question { (tables(&table::distributions(findings, ROOM))) }
        @if !differences.is_empty() {
            h2 { "What the variants change" }
            (tables(&differences))
        }
    }
}

const MOST_WARNINGS: usize = 10;

pub(in crate::report) fn warnings<'a>(all: impl IntoIterator<Item = &'a Diagnostic>) -> Markup {
    let all: Vec<_> = all.into_iter().collect();
    html! {
        @for warning in all.iter().take(MOST_WARNINGS) {
            p.warning {
                "Warning: " (with_code(&warning.message))
                @for note in &warning.notes { " (" (with_code(note)) ")" }
                "."
            }
        }
        @if all.len() > MOST_WARNINGS {
            p.warning { "There are " (all.len()) " warnings in all. Run it again to see them." }
        }
    }
}

/// The end of a page. `files` are the CSV files beside it.
pub(in crate::report) fn rules_and_command(findings: &Findings, files: &[String]) -> Markup {
    html! {
        h2 #rules { "Rules in force" }
        (rules::in_force(findings))
        h2 #again { "Run it again" }
        pre { (command(&findings.command.words())) }
        p.note {
            "The same version, files and seed give the same figures. For a spreadsheet: "
            @for (index, file) in files.iter().enumerate() {
                @if index > 0 { ", " }
                a href=(link(std::slice::from_ref(file))) { (file) }
            }
            "."
        }
    }
}

/// A message, in which names are between backticks.
fn with_code(message: &str) -> Markup {
    html! { @for (index, part) in plain(message).split('`').enumerate() { @if index % 2 == 1 { code { (shareable(part)) } } @else { (part) } } }
}

/// A message names a file as it was typed, but a page holds no absolute path.
fn shareable(name: &str) -> String {
    let path = Path::new(name);
    if path.has_root() && path.file_name().is_some() {
        portable(path)
    } else {
        name.to_owned()
    }
}

pub(in crate::report) fn figure(chart: &Picture) -> Markup {
    let file = |extension: &str| link(&[format!("{}.{extension}", chart.stem)]);
    // A page has no use for the namespace, and with it gone the page holds no address at all.
    let inline =
        |svg: &str| PreEscaped(svg.replacen(r#" xmlns="http://www.w3.org/2000/svg""#, "", 1));
    html! {
        figure {
            div.wide.overflows[chart.overflows[0]] { (inline(&chart.svg)) }
            div.narrow.overflows[chart.overflows[1]] { (inline(&chart.narrow_svg)) }
            figcaption { a href=(file("svg")) { "SVG" } " · " a href=(file("png")) { "PNG" } }
        }
    }
}

/// Quoted as bash and PowerShell both read it, but for an apostrophe, on which they differ.
pub(crate) fn command(words: &[String]) -> String {
    let quoted = |word: &String| {
        // A script keeps its line ends, or a comment would swallow the rest of it.
        let word = plain_lines(word);
        if !word.is_empty()
            && word
                .chars()
                .all(|c| c.is_alphanumeric() || "-_./=%+".contains(c))
        {
            word
        } else if word.contains(['"', '$', '`', '!', '\\']) {
            format!("'{}'", word.replace('\'', r"'\''"))
        } else {
            format!("\"{word}\"")
        }
    };
    words.iter().map(quoted).collect::<Vec<_>>().join(" ")
}
