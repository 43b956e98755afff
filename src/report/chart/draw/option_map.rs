//! Panels of cells in the colour of each option, under a key to the colours.

use super::axis::Axis;
use super::layout::{AXIS_TITLE, LABEL, MARGIN, NARROW};
use super::layout::{panel_titles, spans, title_below, title_beside};
use super::whole::framed;
use crate::report::chart::canvas::{Align, Area, Canvas};
use crate::report::chart::option_map::{OptionMap, OptionPanel};
use crate::report::colour::{self, BLANK, Colour, INK, MUTED};

/// Cells at least this large each way are set apart, so that they can be counted.
const PARTED: f64 = 9.0;

pub(in crate::report::chart) fn draw(map: &OptionMap, width: f64) -> Canvas {
    let texts = [&map.title, &map.subtitle, &map.footer];
    framed(texts.map(String::as_str), width, |canvas, top| {
        let top = key(canvas, map, top);
        panels(canvas, map, top)
    })
}

fn colour_of(map: &OptionMap, option: usize) -> Colour {
    colour::of_series(option, map.options.len(), false)
}

/// Returns where it ends.
fn key(canvas: &mut Canvas, map: &OptionMap, top: f64) -> f64 {
    let (right, step) = (canvas.width - MARGIN, LABEL.line_height() + 3.0);
    let (mut x, mut middle) = (MARGIN, top + 8.0);
    for (index, name) in map.options.iter().enumerate() {
        let name = LABEL.shortened(name, right - MARGIN - 18.0);
        let width = 18.0 + LABEL.width(&name);
        if x + width > right + 0.1 {
            (x, middle) = (MARGIN, middle + step);
        }
        let swatch = Area::between((x, middle - 6.0), (x + 12.0, middle + 6.0));
        canvas.fill(swatch, colour_of(map, index));
        canvas.text(&name, (x + 18.0, middle), Align::Left, LABEL, INK);
        x += width + 16.0;
    }
    middle + step
}

fn panels(canvas: &mut Canvas, map: &OptionMap, mut top: f64) -> f64 {
    let columns = if canvas.width < NARROW {
        1
    } else {
        map.panels.len().min(2)
    };
    let rows = map.up.names.len() as f64;
    let most: f64 = if map.panels.len() > 2 { 200.0 } else { 300.0 };
    let row_height = (most / rows).floor().clamp(1.0, 26.0);
    let height = row_height * rows;
    let names: Vec<String> = map
        .up
        .names
        .iter()
        .map(|it| LABEL.shortened(it, 100.0))
        .collect();
    let title = AXIS_TITLE.wrapped(&map.up.title, height.max(80.0), 2);
    let left = MARGIN + AXIS_TITLE.line_height() * title.len() as f64 + LABEL.widest(&names) + 12.0;
    let spans = spans(left, canvas.width - MARGIN, columns);
    let axis = Axis::even(&map.across, spans[0].1 - spans[0].0);
    let every = (LABEL.line_height() / row_height).ceil() as usize;
    for panels in map.panels.chunks(columns) {
        top = panel_titles(canvas, panels.iter().map(|it| &it.title), &spans, top).ceil();
        let bottom = top + height;
        title_beside(canvas, &title, top + height / 2.0);
        for (row, name) in names.iter().enumerate().step_by(every) {
            let middle = bottom - row_height * (row as f64 + 0.5);
            canvas.text(name, (left - 7.0, middle), Align::Right, LABEL, MUTED);
        }
        let mut end = bottom;
        for (panel, &(left, right)) in panels.iter().zip(&spans) {
            cells(
                canvas,
                map,
                panel,
                Area {
                    left,
                    top,
                    right,
                    bottom,
                },
            );
            end = axis.draw(canvas, left, bottom);
        }
        let right = spans[panels.len() - 1].1;
        top = title_below(
            canvas,
            &map.across.title,
            Area {
                left,
                top,
                right,
                bottom: end,
            },
        ) + 12.0;
    }
    top
}

/// Small cells of one colour that lie side by side are drawn as one.
fn cells(canvas: &mut Canvas, map: &OptionMap, panel: &OptionPanel, area: Area) {
    let width = area.width() / map.across.names.len() as f64;
    let height = area.height() / map.up.names.len() as f64;
    let is_parted = width.min(height) >= PARTED;
    let gap = if is_parted { 0.5 } else { 0.0 };
    canvas.fill(area, BLANK);
    for (row, line) in panel.cells.iter().enumerate() {
        let (mut left, bottom) = (area.left, area.bottom - height * row as f64);
        for same in line.chunk_by(|a, b| a == b && !is_parted) {
            let right = left + width * same.len() as f64;
            if let Some(option) = same[0] {
                let cell = Area::between(
                    (left + gap, bottom - height + gap),
                    (right - gap, bottom - gap),
                );
                canvas.fill(cell, colour_of(map, option));
            }
            left = right;
        }
    }
}
