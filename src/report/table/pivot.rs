//! A slice as a grid, with the dimensions shared between rows and columns so that it is short and still fits.

use unicode_width::UnicodeWidthStr;

use super::extremes::{Extremes, FOOTNOTE};
use super::model::{
    Entry, GAP, NAME_WIDTH, Room, Row, Table, UNSURE, heading_width, not_available,
};
use crate::analysis::Verdict;
use crate::findings::Dim;
use crate::report::amount::{Amount, Unit, common_decimals};
use crate::report::colour;
use crate::report::naming;
use crate::report::slice::{Cell, Slice};

const MOST_COLUMNS: usize = 120;

pub(super) fn estimates(slice: &Slice, room: Room) -> Table {
    let amounts = || slice.cells.iter().filter_map(|cell| cell.amount);
    let unit = slice.subject.unit();
    let decimals = common_decimals(amounts());
    let decimals = decimals.min(if slice.subject.is_fixed {
        0
    } else if unit == Unit::Chance {
        1
    } else {
        2
    });
    let least = amounts().map(|amount| amount.value).fold(0.0, f64::min);
    let most = amounts().map(|amount| amount.value).fold(least, f64::max);
    let extremes = Extremes::of(amounts());
    let entry = |cell: &Cell| match cell.amount {
        None => Entry::of("n/a"),
        Some(amount) => Entry {
            text: extremes
                .text(&amount)
                .unwrap_or_else(|| amount.aligned(decimals)),
            shade: (most > least)
                .then(|| colour::heat((amount.value - least) / (most - least) * 0.55)),
            hint: (!amount.is_exact()).then(|| amount.interval()),
        }
        .unsure_if(slice.is_unsure(cell)),
    };
    let mut table = grid(
        slice,
        slice.varying(),
        room,
        &slice.subject.heading(),
        &entry,
    );
    if slice.cells.iter().any(|cell| cell.amount.is_none()) {
        table.notes.push(not_available(slice.findings));
    }
    if amounts().any(|amount| extremes.text(&amount).is_some()) {
        table.notes.push(FOOTNOTE.to_owned());
    }
    if slice.cells.iter().any(|cell| slice.is_unsure(cell)) {
        table.notes.push(UNSURE.to_owned());
    }
    table
}

pub(super) fn differences(slice: &Slice, room: Room) -> Table {
    let unit = slice.subject.unit();
    let most = slice
        .cells
        .iter()
        .filter_map(|cell| cell.amount)
        .map(|amount| amount.value.abs())
        .fold(0.0, f64::max);
    let signed = |amount: &Amount| amount.signed(if unit == Unit::Chance { 1 } else { 2 });
    let entry = |cell: &Cell| {
        let Some(amount) = cell.amount else {
            return Entry::of("n/a");
        };
        let hint = (!amount.is_exact()).then(|| amount.interval().replace('%', ""));
        match slice.verdict(cell) {
            Verdict::Same if slice.shift(cell).is_some() => Entry::of("same average"),
            Verdict::Same => Entry::of("same"),
            Verdict::Unclear => Entry {
                text: format!("({})", signed(&amount)),
                shade: None,
                hint,
            },
            _ => Entry {
                text: signed(&amount),
                shade: Some(colour::change(amount.value / most)),
                hint,
            },
        }
    };
    let sort = if unit == Unit::Chance {
        "points"
    } else {
        "average"
    };
    let mut table = grid(
        slice,
        slice.varying(),
        room,
        &format!("{} ({sort})", slice.subject.title),
        &entry,
    );
    let points = if unit == Unit::Chance {
        ", in points"
    } else if slice.subject.is_fixed {
        ""
    } else {
        ", on average"
    };
    table.title = format!(
        "{}: {}{points}",
        slice.subject.title,
        naming::change(slice.findings)
    );
    if slice
        .cells
        .iter()
        .any(|cell| cell.amount.is_some() && slice.verdict(cell) == Verdict::Unclear)
    {
        table
            .notes
            .push("A figure in brackets is within sampling error of no change.".to_owned());
    }
    table
}

/// `dims` tell the cells apart. `title` also heads the column, where there is only one.
pub(super) fn grid(
    slice: &Slice,
    dims: Vec<Dim>,
    room: Room,
    title: &str,
    entry: &dyn Fn(&Cell) -> Entry,
) -> Table {
    let sample = slice.cells.iter().step_by(slice.cells.len() / 500 + 1);
    let entry_width = sample
        .map(|cell| entry(cell).text.width())
        .max()
        .unwrap_or(0);
    let (down, across) = arrange(slice, dims, room, entry_width);
    let (rows, columns) = (slice.group(&down), slice.group(&across));
    let names = |dims: &[Dim], key: &[usize]| -> Vec<String> {
        dims.iter()
            .zip(key)
            .map(|(&dim, &place)| slice.name(dim, place))
            .collect()
    };
    let wide = columns.keys.len().min(MOST_COLUMNS);
    let bands = (wide * (entry_width + GAP)).div_ceil(room.width).max(1);
    let long = rows.keys.len().min((room.rows / bands).max(10));
    let mut table = Table {
        title: title.to_owned(),
        down: down.iter().map(|&dim| slice.title(dim)).collect(),
        across: across.iter().map(|&dim| slice.title(dim)).collect(),
        columns: columns.keys[..wide]
            .iter()
            .map(|key| names(&across, key))
            .collect(),
        rows: (rows.keys[..long].iter())
            .map(|key| Row {
                names: names(&down, key),
                entries: vec![Entry::default(); wide],
            })
            .collect(),
        notes: Vec::new(),
    };
    if across.is_empty() {
        (table.across, table.columns) = (vec![String::new()], vec![vec![title.to_owned()]; wide]);
    }
    for (index, cell) in slice.cells.iter().enumerate() {
        if let Some(slot) = table
            .rows
            .get_mut(rows.of[index])
            .and_then(|row| row.entries.get_mut(columns.of[index]))
        {
            *slot = entry(cell);
        }
    }
    for (left_out, noun) in [
        (rows.keys.len() - long, "more row"),
        (columns.keys.len() - wide, "more column"),
    ] {
        if left_out > 0 {
            table.note_cut(left_out, noun, room);
        }
    }
    table
}

/// The dimensions that go down and those that go across: whichever sharing takes the fewest lines.
fn arrange(
    slice: &Slice,
    mut dims: Vec<Dim>,
    room: Room,
    entry_width: usize,
) -> (Vec<Dim>, Vec<Dim>) {
    struct Size {
        dim: Dim,
        count: usize,
        name: usize,
        heading: usize,
    }

    // The longest always goes down, and changes fastest.
    let Some(longest) = slice.longest(&dims) else {
        return (Vec::new(), Vec::new());
    };
    dims.retain(|&dim| dim != longest);
    dims.push(longest);
    let size = |&dim: &Dim| {
        let names: Vec<String> = slice
            .places(dim)
            .into_iter()
            .map(|place| slice.name(dim, place))
            .collect();
        let name = names
            .iter()
            .map(|name| name.width())
            .fold(slice.title(dim).width(), usize::max);
        let heading = names
            .iter()
            .map(|name| heading_width(name))
            .max()
            .unwrap_or(0);
        Size {
            dim,
            count: names.len(),
            name: name.min(NAME_WIDTH),
            heading,
        }
    };
    let sizes: Vec<Size> = dims.iter().map(size).collect();
    let cost = |across: &Vec<usize>| {
        let down = || {
            (0..sizes.len())
                .filter(|index| !across.contains(index))
                .map(|index| &sizes[index])
        };
        let rows = down()
            .map(|size| size.count as f64)
            .product::<f64>()
            .min(slice.cells.len() as f64);
        let columns: f64 = across
            .iter()
            .map(|&index| sizes[index].count as f64)
            .product();
        let column = across
            .iter()
            .map(|&index| sizes[index].heading)
            .fold(entry_width, usize::max)
            + GAP;
        let free = room
            .width
            .saturating_sub(down().map(|size| size.name + GAP).sum());
        let bands = (columns / (free / column).max(1) as f64).ceil();
        // Variants and outcomes are there to be compared, which is easier along a row.
        let apart = down()
            .filter(|size| matches!(size.dim, Dim::Variant | Dim::Outcome))
            .count();
        let split = if bands > 1.0 {
            1.6 * across.len().max(1) as f64
        } else {
            1.0
        };
        bands * (rows + 4.0) * split * (1.0 + 0.6 * apart as f64)
    };
    let others = sizes.len() - 1;
    let pairs =
        (0..others).flat_map(|first| (first + 1..others).map(move |second| vec![first, second]));
    let choices = [vec![]]
        .into_iter()
        .chain((0..others).map(|only| vec![only]))
        .chain(pairs);
    let best = choices
        .min_by(|a, b| cost(a).total_cmp(&cost(b)))
        .unwrap_or_default();
    let mut across: Vec<Dim> = best.iter().map(|&index| dims[index]).collect();
    across.sort_by_key(|&dim| (dim == Dim::Outcome, dim == Dim::Variant));
    dims.retain(|dim| !across.contains(dim));
    (dims, across)
}
