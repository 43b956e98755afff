//! A table with its cells shaded, folded away if it is long.

use maud::{Markup, html};

use crate::phrases::counted;
use crate::report::table::{self, Room, Table};

/// About what fits across a printed page.
pub(in crate::report) const ROOM: Room = Room {
    width: 125,
    rows: 600,
    rest: "The CSV files have every figure.",
};
const LONGEST_UNFOLDED: usize = 32;
/// A longer entry is words and not a figure, so on a phone it may wrap.
const LONGEST_UNBROKEN: usize = 20;

pub(in crate::report) fn section(table: &Table) -> Markup {
    let bands = table.bands(ROOM);
    let content = html! {
        @for band in &bands { div.scroll { (grid(band)) } }
        @for note in &table.notes { p.note { (note) } }
    };
    html! {
        @if table.rows.len() * bands.len() > LONGEST_UNFOLDED {
            details {
                summary { (table.title) " " span.note { "(" (counted(table.rows.len(), "row")) ")" } }
                (content)
            }
        } @else {
            h3 { (table.title) }
            (content)
        }
    }
}

fn grid(table: &Table) -> Markup {
    html! {
        table.grid {
            thead { (headings(table)) }
            tbody {
                @for (index, row) in table.rows.iter().enumerate() {
                    tr {
                        @for (level, name) in row.names.iter().enumerate().skip(table.repeats(index)) {
                            @let below = (index + 1..table.rows.len()).take_while(|&next| table.repeats(next) > level).count();
                            th rowspan=[(below > 0).then_some(below + 1)] { (name) }
                        }
                        @for entry in &row.entries {
                            @let shade = entry.shade.map(|shade| format!("background:{shade}"));
                            @let long = (entry.text.len() > LONGEST_UNBROKEN).then_some("long");
                            td class=[long] style=[shade] title=[&entry.hint] { (entry.text) }
                        }
                    }
                    "\n"
                }
            }
        }
    }
}

/// A row for each level of headings, with those that neighbours share joined up.
fn headings(table: &Table) -> Markup {
    let mut rows: Vec<Vec<(&str, usize)>> = Vec::new();
    for (level, title) in table.across.iter().enumerate() {
        if table
            .columns
            .iter()
            .any(|column| table::is_bare(&column[level]))
        {
            rows.push(
                table
                    .columns
                    .chunk_by(|a, b| a[..level] == b[..level])
                    .map(|run| (&**title, run.len()))
                    .collect(),
            );
        }
        let runs = table.columns.chunk_by(|a, b| a[..=level] == b[..=level]);
        rows.push(runs.map(|run| (&*run[0][level], run.len())).collect());
    }
    html! {
        @for (index, row) in rows.iter().enumerate() {
            tr {
                @for title in &table.down { th.name { @if index + 1 == rows.len() { (title) } } }
                @for (heading, span) in row { th colspan=[(*span > 1).then_some(span)] { (heading) } }
            }
        }
    }
}
