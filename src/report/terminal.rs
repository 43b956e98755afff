//! Findings as plain text for a terminal.

use std::fmt::Write;

use comfy_table::{CellAlignment, LineStyle, TableStyle};
use unicode_width::UnicodeWidthStr;

use super::night::{self, NightView};
use super::strategy::{self, Section};
use super::subject::Subject;
use super::table::{self, Room, Table};
use super::text::{shortened, wrapped};
use super::{method, naming, preface, story};
use crate::findings::Findings;

const MOST_ROWS: usize = 150;
const MOST_RULES: usize = 60;
const MOST_ROWS_OF_DIFFERENCES: usize = 20;

pub(super) fn room(width: usize) -> Room {
    Room {
        width: width.clamp(40, 200),
        rows: MOST_ROWS,
        rest: "`--format csv` gives every figure.",
    }
}

/// A scenario's title, its tables, and last, where the eye lands, what was found.
pub(crate) fn tables(findings: &Findings, width: usize) -> String {
    let (room, subjects) = (room(width), Subject::all(findings));
    let mut text = opening(&naming::title(findings), findings, room);
    let night = NightView::of(findings);
    for finding in night.into_iter().flat_map(night::verdict) {
        text += &paragraph(&finding.sentences(), "• ", room);
    }
    text += if night.is_some() { "\n" } else { "" };
    text += &paragraph(&method::full(findings), "", room);
    let mut differences = table::differences(findings, &subjects, room);
    // Long grids of differences would double the output, and the page has them.
    differences.retain(|table| table.rows.len() <= MOST_ROWS_OF_DIFFERENCES);
    let all = [
        night
            .map(|night| night::tables(night, true))
            .unwrap_or_default(),
        table::estimates(findings, &subjects, room),
        differences,
        table::solutions(findings, room),
        table::expectations(findings, room),
    ];
    text += &(table_text(&all.concat(), room) + "\n");
    let tests = story::tests(findings)
        .into_iter()
        .map(|(_, finding)| finding);
    for finding in story::findings(findings, &subjects)
        .into_iter()
        .chain(tests)
    {
        text += &paragraph(&finding.sentences(), "• ", room);
    }
    text + &best_play(findings, room)
}

/// Empty where nothing chooses.
pub(super) fn best_play(findings: &Findings, room: Room) -> String {
    let room = Room {
        rows: MOST_RULES,
        ..room
    };
    let Some(told) = strategy::told(findings, room) else {
        return String::new();
    };
    let mut text = format!("\n{}", paragraph(&told.goal, "", room));
    for section in told.sections {
        match section {
            Section::Sentences { heading, rules } => {
                text += &format!("\n{}", paragraph(&format!("{heading}:"), "", room));
                for (instruction, aside) in rules {
                    text += &paragraph(&format!("{instruction} {aside}"), "• ", room);
                }
            }
            Section::Table { brief, .. } => text += &table_text(&[brief], room),
        }
    }
    for note in &told.notes {
        text += &format!("\n{}", paragraph(note, "", room));
    }
    text
}

/// The title, underlined, and the preface.
pub(super) fn opening(title: &str, findings: &Findings, room: Room) -> String {
    let title = wrapped(title, room.width);
    let rule = "═".repeat(title.iter().map(|line| line.width()).max().unwrap_or(0));
    let mut text = format!("{}\n{rule}\n", title.join("\n"));
    for line in preface::lines(findings) {
        text += &paragraph(&line, "", room);
    }
    text
}

pub(super) fn table_text(tables: &[Table], room: Room) -> String {
    let mut text = String::new();
    for table in tables {
        if table.columns != [[table.title.clone()]] {
            text += &format!("\n{}", paragraph(&table.title, "", room));
        }
        for band in table.bands(room) {
            let _ = writeln!(text, "\n{}", grid(&band));
        }
        table
            .notes
            .iter()
            .for_each(|note| text += &paragraph(note, "", room));
    }
    text
}

fn grid(table: &Table) -> String {
    let mut grid = comfy_table::Table::new();
    grid.load_style(TableStyle::new().header_separator(LineStyle::none().fill('─')));
    let names = table.down.len();
    let widths = (0..names).map(|level| table.name_width(level));
    let widths: Vec<usize> = widths
        .chain((0..table.columns.len()).map(|column| table.column_width(column)))
        .collect();
    let (header, banners) = header(table, &widths);
    grid.set_header(header);
    for (index, row) in table.rows.iter().enumerate() {
        let repeats = table.repeats(index);
        let name = |level| {
            row.names
                .get(level)
                .filter(|_| level >= repeats)
                .map_or("", String::as_str)
        };
        let cells = (0..names)
            .map(name)
            .chain(row.entries.iter().map(|entry| entry.text.as_str()));
        grid.add_row(
            cells
                .zip(&widths)
                .map(|(text, &width)| shortened(text, width)),
        );
    }
    for (index, column) in grid.column_iter_mut().enumerate() {
        column.set_padding((if index == 0 { 0 } else { 2 }, 0));
        if index >= names {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    let drawn: Vec<usize> = grid
        .column_max_content_widths()
        .into_iter()
        .map(|width| usize::from(width) + 2)
        .collect();
    let (indent, span) = (
        drawn[..names].iter().sum::<usize>(),
        drawn[names..].iter().sum::<usize>(),
    );
    let mut lines: Vec<String> = grid.trim_fmt().lines().map(str::to_owned).collect();
    for (line, title) in banners.into_iter().rev() {
        lines.insert(
            line.min(lines.len()),
            " ".repeat(indent) + &banner(title, span.saturating_sub(2)),
        );
    }
    lines.join("\n")
}

/// A title that spans its columns: "──── Silver ────".
fn banner(title: &str, width: usize) -> String {
    match width.saturating_sub(title.width() + 2) {
        0 | 1 => title.to_owned(),
        spare => format!(
            "{} {title} {}",
            "─".repeat(spare / 2),
            "─".repeat(spare - spare / 2)
        ),
    }
}

/// Each column's lines, a few for each level of headings. Also the titles of the levels whose headings mean
/// nothing alone, each with the line that it goes above.
fn header<'s>(table: &'s Table, widths: &[usize]) -> (Vec<String>, Vec<(usize, &'s str)>) {
    let (mut columns, mut banners) = (vec![Vec::new(); widths.len()], Vec::new());
    for (level, title) in table.across.iter().enumerate() {
        if !title.is_empty()
            && table
                .columns
                .iter()
                .any(|column| table::is_bare(&column[level]))
        {
            banners.push((columns.first().map_or(0, Vec::len), title.as_str()));
        }
        let is_last = level + 1 == table.across.len();
        let down = table
            .down
            .iter()
            .map(|title| if is_last { title.as_str() } else { "" });
        let texts = down.chain(table.columns.iter().map(|column| column[level].as_str()));
        let lines: Vec<Vec<String>> = texts
            .zip(widths)
            .map(|(text, &width)| heading(text, width))
            .collect();
        let height = lines.iter().map(Vec::len).max().unwrap_or(0);
        for (column, lines) in columns.iter_mut().zip(lines) {
            column.extend(
                vec![String::new(); height - lines.len()]
                    .into_iter()
                    .chain(lines),
            );
        }
    }
    (
        columns.into_iter().map(|lines| lines.join("\n")).collect(),
        banners,
    )
}

fn heading(text: &str, width: usize) -> Vec<String> {
    const MOST_LINES: usize = 5;
    let mut lines = wrapped(text, width);
    if lines.len() > MOST_LINES {
        let rest = lines.split_off(MOST_LINES - 1).join(" ");
        lines.push(rest);
    }
    lines.iter().map(|line| shortened(line, width)).collect()
}

pub(super) fn paragraph(text: &str, bullet: &str, room: Room) -> String {
    let indent = format!("\n{}", " ".repeat(bullet.width()));
    format!(
        "{bullet}{}\n",
        wrapped(text, room.width.min(100) - bullet.width()).join(&indent)
    )
}
