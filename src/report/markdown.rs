//! Findings as Markdown, for a wiki, a forum or a chat.

use super::night::{self, NightView};
use super::strategy::{self, Section};
use super::subject::Subject;
use super::table::{self, Room, Table};
use super::text::markdown as escaped;
use super::{method, naming, preface, story};
use crate::findings::Findings;

const ROOM: Room = Room {
    width: 130,
    rows: 2000,
    rest: "--format csv gives every figure.",
};
const ROOM_FOR_VALUES: Room = Room {
    rest: "With --out, distribution.csv has every figure.",
    ..ROOM
};

pub(crate) fn markdown(findings: &Findings) -> String {
    let subjects = Subject::all(findings);
    let mut text = format!("# {}\n\n", escaped(&naming::title(findings)));
    if let Some(description) = &findings.description {
        text += &format!("{}\n\n", escaped(description).trim());
    }
    preface::lines(findings)
        .iter()
        .for_each(|line| text += &format!("{}\n\n", escaped(line)));
    let tests = story::tests(findings)
        .into_iter()
        .map(|(_, finding)| finding);
    let night = NightView::of(findings);
    for finding in night
        .into_iter()
        .flat_map(night::verdict)
        .chain(story::findings(findings, &subjects))
        .chain(tests)
    {
        text += &format!("- {}\n", escaped(&finding.sentences()));
    }
    let tables = [
        night
            .map(|night| night::tables(night, true))
            .unwrap_or_default(),
        table::estimates(findings, &subjects, ROOM),
        if findings.is_quick_question {
            table::distributions(findings, ROOM_FOR_VALUES)
        } else {
            Vec::new()
        },
        table::differences(findings, &subjects, ROOM),
        table::solutions(findings, ROOM),
        table::expectations(findings, ROOM),
    ];
    for table in tables.iter().flatten() {
        text += &section(table);
    }
    text + &best_play(findings) + &format!("\n{}\n", escaped(&method::full(findings)))
}

fn best_play(findings: &Findings) -> String {
    let Some(told) = strategy::told(findings, ROOM) else {
        return String::new();
    };
    let mut text = format!("\n## Best play\n\n{}\n", escaped(&told.goal));
    for part in &told.sections {
        match part {
            Section::Sentences { heading, rules } => {
                text += &format!("\n## {}\n\n", escaped(heading));
                for (instruction, aside) in rules {
                    text += &format!("- {} {}\n", escaped(instruction), escaped(aside));
                }
            }
            Section::Table { brief, .. } => text += &section(brief),
        }
    }
    for note in &told.notes {
        text += &format!("\n{}\n", escaped(note));
    }
    text
}

/// A table, with its title and notes.
pub(super) fn section(table: &Table) -> String {
    let mut text = format!("\n## {}\n\n{}", escaped(&table.title), grid(table));
    for note in &table.notes {
        text += &format!("\n{}\n", escaped(note));
    }
    text
}

pub(super) fn grid(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let heading = |column: &Vec<String>| {
        let levels =
            table
                .across
                .iter()
                .zip(column)
                .map(|(title, name)| match table::is_bare(name) {
                    true => format!("{title} {}", name.to_lowercase()),
                    false => name.clone(),
                });
        levels.collect::<Vec<_>>().join(", ")
    };
    let headings = table
        .down
        .iter()
        .cloned()
        .chain(table.columns.iter().map(heading));
    let mut text = line(headings.map(|heading| escaped(&heading)).collect());
    text += &line(
        table
            .down
            .iter()
            .map(|_| ":--")
            .chain(table.columns.iter().map(|_| "--:"))
            .map(String::from)
            .collect(),
    );
    for row in &table.rows {
        text += &line(
            row.names
                .iter()
                .chain(row.entries.iter().map(|entry| &entry.text))
                .map(|cell| escaped(cell))
                .collect(),
        );
    }
    text
}
