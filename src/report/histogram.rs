//! The answer to a quick question: each distribution drawn with bars in the terminal.

use unicode_width::UnicodeWidthStr;

use super::amount::{Amount, Unit, fixed};
use super::slice::Slice;
use super::subject::Subject;
use super::table::{self, Room};
use super::text::{plain, shortened};
use super::{bins, method, slice, terminal};
use crate::analysis::Point;
use crate::findings::{Findings, Kind, Measure, Reading};

/// With more measures than this, grids say more than a scroll of bars.
pub(super) const MOST_DRAWN: usize = 6;
const MOST_BARS: usize = 100;

pub(crate) fn distributions(findings: &Findings, width: usize) -> String {
    let (room, subjects) = (terminal::room(width), Subject::all(findings));
    let mut text = String::new();
    if findings.runs.len() > 1 || findings.measures.len() > MOST_DRAWN {
        text += &terminal::table_text(&table::estimates(findings, &subjects, room), room);
        if (2..=MOST_BARS).contains(&findings.runs.len()) {
            let numbers = subjects
                .iter()
                .filter(|subject| subject.kind == Kind::Number && !subject.has_items());
            text.extend(
                numbers
                    .take(MOST_DRAWN)
                    .map(|subject| outlines(&Slice::estimates(findings, subject), room)),
            );
        }
    } else {
        for (index, reading) in findings.runs[0].readings.iter_enumerated() {
            let Some(reading) = reading else { continue };
            text += &format!(
                "\n{}",
                drawn(findings, &findings.measures[index], reading, room)
            );
        }
    }
    format!(
        "{text}\n{}{}",
        terminal::paragraph(&method::full(findings), "", room),
        terminal::best_play(findings, room)
    )
    .trim_start_matches('\n')
    .to_owned()
}

/// One line for each case of a sweep, with the values across and their chances as heights.
fn outlines(slice: &Slice, room: Room) -> String {
    const HEIGHTS: [&str; 9] = [" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];
    let (dims, measure) = (slice.varying(), slice.subject.parts[0].measure);
    let name = |cell| {
        shortened(
            &slice.names(&dims, &slice.key(cell, &dims)).join(", "),
            room.width / 3,
        )
    };
    let names: Vec<String> = slice.cells.iter().map(name).collect();
    let readings = slice
        .cells
        .iter()
        .filter_map(|cell| slice.findings.runs[cell.run].readings[measure].as_ref());
    let points: Vec<Vec<Point>> = readings
        .map(|reading| reading.distribution.points())
        .collect();
    let indent = names.iter().map(|name| name.width()).max().unwrap_or(0) + 2;
    let bins = bins::covering(
        &points.iter().map(Vec::as_slice).collect::<Vec<_>>(),
        room.width - indent - 2,
    )
    .even;
    let thick = ((room.width - indent) / bins.len()).clamp(1, 4);

    let mut text = format!(
        "\n{}: the shape of each case's distribution\n\n",
        plain(&slice.subject.name)
    );
    for (name, points) in names.iter().zip(&points) {
        let chances: Vec<f64> = bins
            .iter()
            .map(|bin| bin.pool(points).probability)
            .collect();
        let most = chances.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let bars = chances
            .iter()
            .map(|chance| HEIGHTS[(chance / most * 8.0).round() as usize].repeat(thick));
        let line = format!(
            "{name}{}{}",
            " ".repeat(indent - name.width()),
            bars.collect::<String>()
        );
        text += &format!("{}\n", line.trim_end());
    }
    let values: Vec<String> = bins
        .iter()
        .map(|bin| bin.low.unwrap_or_default().to_string())
        .collect();
    let every = (values.iter().map(String::len).max().unwrap_or(0) + 1).div_ceil(thick);
    let axis: String = values
        .iter()
        .step_by(every)
        .map(|value| format!("{value:<0$}", every * thick))
        .collect();
    format!("{text}{}{}\n", " ".repeat(indent), axis.trim_end())
}

/// "result: mean 10.5, spread 2.96, median 10, from 3 to 18", under that `name`.
pub(super) fn headline(
    findings: &Findings,
    name: &str,
    measure: &Measure,
    reading: &Reading,
) -> String {
    let given = measure
        .given
        .as_ref()
        .map(|given| format!(", given {}", plain(given)))
        .unwrap_or_default();
    let name = format!("{}{given}", plain(name));
    let Some(&estimate) = reading.estimates.first() else {
        return match measure.given.is_some() || measure.per.is_some() {
            true => format!("{name}: no trial met the condition"),
            false => format!("{name}: no results"),
        };
    };
    let estimate_text = match slice::amount(estimate) {
        _ if estimate.value == f64::MIN_POSITIVE => {
            "possible, but too small to work out".to_owned()
        }
        amount if estimate.is_unsure() => {
            format!("{} (unsure: rare results may carry it)", amount.text())
        }
        amount if amount.is_exact() => amount.text(),
        amount => {
            format!(
                "{} ({} interval {})",
                amount.text(),
                method::confidence(findings),
                amount.interval()
            )
        }
    };
    match measure.kind {
        Kind::Truth => format!("{name}: {estimate_text}"),
        Kind::Label => name,
        Kind::Number => {
            let spread = match estimate.std_dev.is_finite() {
                true => format!(", spread {}", fixed(estimate.std_dev, 2)),
                false => String::new(),
            };
            format!("{name}: mean {estimate_text}{spread}{}", middle(reading))
        }
    }
}

pub(super) fn drawn(
    findings: &Findings,
    measure: &Measure,
    reading: &Reading,
    room: Room,
) -> String {
    let summary = headline(findings, &measure.name, measure, reading);
    let Some(&estimate) = reading.estimates.first() else {
        return summary + "\n";
    };
    let chance = |value: f64| {
        let (low, high) = reading
            .distribution
            .interval(value, findings.config.confidence);
        Amount {
            value,
            low,
            high,
            unit: Unit::Chance,
        }
        .text()
    };
    let row = |name: &str, chance: Amount| {
        (
            vec![shortened(&plain(name), 30), chance.text()],
            chance.value,
        )
    };
    let (header, rows): (&[&str], Vec<_>) = match measure.kind {
        Kind::Truth => {
            let chance = slice::amount(estimate);
            let rows = vec![row("true", chance), row("false", chance.opposite())];
            (&["value", "chance"], rows)
        }
        Kind::Label => {
            let rows = measure
                .outcomes
                .iter()
                .zip(&reading.estimates)
                .map(|(name, chance)| row(name, slice::amount(*chance)));
            (&["outcome", "chance"], rows.collect())
        }
        Kind::Number => {
            let points = reading.distribution.points();
            let rows = bins::listing(&[&points], MOST_BARS).into_iter().map(|bin| {
                let (name, point) = (bin.name(), bin.pool(&points));
                let cells = vec![
                    name,
                    chance(point.probability),
                    chance(point.at_least),
                    chance(point.at_most),
                ];
                (cells, point.probability)
            });
            (&["value", "chance", "at least", "at most"], rows.collect())
        }
    };
    format!(
        "{}\n{}",
        terminal::paragraph(&summary, "", room),
        with_bars(header, &rows, room)
    )
}

fn middle(reading: &Reading) -> String {
    let Some(quantiles) = reading.distribution.quantiles() else {
        return String::new();
    };
    let seen = if reading.distribution.trials().is_some() {
        "seen "
    } else {
        ""
    };
    let range = match (quantiles.min, quantiles.max) {
        (Some(min), Some(max)) => format!("{seen}from {min} to {max}"),
        (Some(min), None) => format!("from {min} up"),
        (None, Some(max)) => format!("from {max} down"),
        (None, None) if reading.distribution.has_unknown_ends() => {
            return format!(", median {}", quantiles.median);
        }
        (None, None) => "with no end either way".to_owned(),
    };
    format!(", median {}, {range}", quantiles.median)
}

fn with_bars(header: &[&str], rows: &[(Vec<String>, f64)], room: Room) -> String {
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let width = |column: usize| {
        rows.iter()
            .map(|(cells, _)| cells[column].width())
            .fold(header[column].len(), usize::max)
    };
    let widths: Vec<usize> = (0..header.len()).map(width).collect();
    let longest = room
        .width
        .saturating_sub(widths.iter().map(|width| width + 2).sum())
        .clamp(5, 50);
    let most = rows
        .iter()
        .map(|(_, chance)| *chance)
        .fold(f64::MIN_POSITIVE, f64::max);
    let line = |cells: Vec<&str>, chance: f64| {
        let eighths = (chance / most * longest as f64 * 8.0).round() as usize;
        let cells = cells
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!("{}{cell}  ", " ".repeat(width - cell.width())));
        let line = cells.collect::<String>() + &"█".repeat(eighths / 8) + EIGHTHS[eighths % 8];
        format!("{}\n", line.trim_end())
    };
    let lines = rows
        .iter()
        .map(|(cells, chance)| line(cells.iter().map(String::as_str).collect(), *chance));
    line(header.to_vec(), 0.0) + &lines.collect::<String>()
}
