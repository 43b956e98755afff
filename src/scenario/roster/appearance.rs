//! How a sheet looks, where that changes what its cells mean and `calamine` does not tell.

use std::collections::{HashMap, HashSet};
use std::io::{Cursor, Read};
use std::ops::Range;

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

/// Rows and columns count from 0.
#[derive(Clone, Default)]
pub(super) struct Appearance {
    pub merges: Vec<Merge>,
    pub hidden: Hidden,
    pub percentages: HashSet<(usize, usize)>,
}

/// Cells that show as one. The file holds the value only in the first.
#[derive(Clone)]
pub(super) struct Merge {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

/// Each in rising order.
#[derive(Clone, Default)]
pub(super) struct Hidden {
    pub rows: Vec<Range<usize>>,
    pub columns: Vec<Range<usize>>,
}

pub(super) fn is_among(runs: &[Range<usize>], line: usize) -> bool {
    let run = runs.get(runs.partition_point(|run| run.end <= line));
    run.is_some_and(|run| run.contains(&line))
}

pub(super) fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    Some(tag.try_get_attribute(name).ok()??.value.into_owned())
}

type Zip<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// What the XML of an `.xlsx` file says beside its cells.
#[derive(Default)]
pub(super) struct XlsxParts {
    /// For each sheet, in the workbook's order.
    pub hidden: Vec<Hidden>,
    /// A program that cannot work formulas out stores 0 for each, and leaves this mark for the spreadsheet.
    pub awaits_calculation: bool,
}

impl XlsxParts {
    /// Damage is left for the reader of the cells to report.
    pub fn read(zip: &mut Zip) -> Self {
        let (mut parts, mut paths) = (Self::default(), HashMap::new());
        each_tag(zip, "xl/_rels/workbook.xml.rels", |_, tag| {
            paths.extend(attribute(tag, "Id").zip(attribute(tag, "Target")));
        });
        let mut ids = Vec::new();
        each_tag(zip, "xl/workbook.xml", |name, tag| match name {
            "sheet" => ids.push(attribute(tag, "r:id")),
            "calcPr" => parts.awaits_calculation = is_on(tag, "fullCalcOnLoad"),
            _ => {}
        });
        // Sheets may share one part, which is read for the first alone.
        let mut seen = HashSet::new();
        for id in ids {
            let path = id.and_then(|id| paths.get(&id));
            let path = path.map(|it| it.strip_prefix('/').map_or(format!("xl/{it}"), Into::into));
            let path = path.filter(|path| seen.insert(path.clone()));
            let hidden = path.map(|path| hidden_in(zip, &path));
            parts.hidden.push(hidden.unwrap_or_default());
        }
        parts
    }
}

fn hidden_in(zip: &mut Zip, path: &str) -> Hidden {
    let (mut hidden, mut row) = (Hidden::default(), 0_usize);
    each_tag(zip, path, |name, tag| {
        let number = |key| attribute(tag, key)?.parse::<usize>().ok();
        let (runs, first, last) = match name {
            "row" => {
                row = number("r").unwrap_or(row.saturating_add(1));
                (&mut hidden.rows, Some(row), Some(row))
            }
            "col" => (&mut hidden.columns, number("min"), number("max")),
            _ => return,
        };
        if let (Some(first @ 1..), Some(last), true) = (first, last, is_on(tag, "hidden")) {
            runs.push(first - 1..last);
        }
    });
    hidden
}

fn is_on(tag: &BytesStart, name: &str) -> bool {
    matches!(attribute(tag, name).as_deref(), Some("1" | "true"))
}

fn each_tag(zip: &mut Zip, path: &str, mut visit: impl FnMut(&str, &BytesStart)) {
    let mut xml = Vec::new();
    if let Ok(mut part) = zip.by_name(path) {
        let _ = part.read_to_end(&mut xml);
    }
    let mut reader = quick_xml::Reader::from_reader(&xml[..]);
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => visit(tag.local_name().as_ref(), &tag),
            Ok(Event::Eof) | Err(_) => return,
            Ok(_) => {}
        }
    }
}
