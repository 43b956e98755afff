//! The part of a page that tells best play.

use maud::{Markup, html};

use super::table::{ROOM, section};
use crate::findings::Findings;
use crate::report::strategy::{self, Section};

/// Empty where nothing chooses. `maps` are the figures to go after the rules.
pub(in crate::report) fn best_play(findings: &Findings, maps: Markup) -> Markup {
    let Some(told) = strategy::told(findings, ROOM) else {
        return html! {};
    };
    html! {
        h2 #strategy { "Best play" }
        p { (told.goal) }
        @for part in &told.sections {
            @match part {
                Section::Sentences { heading, rules } => {
                    h3 { (heading) }
                    ul.findings { @for (instruction, aside) in rules { li { (instruction) " " span { (aside) } } } }
                }
                Section::Table { brief, full } => {
                    (section(brief))
                    @if let Some(full) = full { (section(full)) }
                }
            }
        }
        @for note in &told.notes { p.note { (note) } }
        (maps)
    }
}
