//! A whole chart from top to bottom: titles, legend, panels and footer.

use super::layout::{LABEL, MARGIN, NARROW, SMALL, SMALL_TITLE, TITLE};
use super::{heatmap, legend, sideways, upright};
use crate::report::chart::canvas::{Align, Canvas};
use crate::report::chart::plot::{Form, Plot};
use crate::report::colour::{INK, MUTED};

/// At least `width` wide. A `strip` goes under a plot of lines, and has the same x, series and panels.
pub(in crate::report::chart) fn draw(plot: &Plot, strip: Option<&Plot>, width: f64) -> Canvas {
    let width = if plot.form == Form::Heatmap {
        width.max(heatmap::least_width(plot, width)).ceil()
    } else {
        width
    };
    let texts = [&plot.title, &plot.subtitle, &plot.footer];
    framed(texts.map(String::as_str), width, |canvas, y| {
        if plot.amounts().next().is_none() {
            let lines = LABEL.wrapped(
                "This measure has no results, so there is nothing to draw.",
                width - 2.0 * MARGIN,
                3,
            );
            canvas.lines(&lines, (width / 2.0, y + 50.0), Align::Centre, LABEL, INK) + 50.0
        } else if plot.form == Form::Heatmap {
            heatmap::draw(canvas, plot, y)
        } else {
            let top = legend::draw(canvas, plot, y);
            match upright::columns(plot, width) {
                Some(columns) => upright::draw(canvas, plot, strip, top, columns),
                None => sideways::draw(canvas, plot, top),
            }
        }
    })
}

/// `body` draws from a height downwards, and returns where it ends.
pub(super) fn framed(
    [title, subtitle, footer]: [&str; 3],
    width: f64,
    body: impl FnOnce(&mut Canvas, f64) -> f64,
) -> Canvas {
    let mut canvas = Canvas {
        width,
        ..Canvas::default()
    };
    let room = width - 2.0 * MARGIN;
    let font = if width < NARROW { SMALL_TITLE } else { TITLE };
    let mut y = canvas.lines(
        &font.wrapped(title, room, 4),
        (MARGIN, 14.0),
        Align::Left,
        font,
        INK,
    );
    y = canvas.lines(
        &LABEL.wrapped(subtitle, room, 10),
        (MARGIN, y + 2.0),
        Align::Left,
        LABEL,
        MUTED,
    ) + 8.0;
    y = body(&mut canvas, y);
    y = canvas.lines(
        &SMALL.wrapped(footer, room, 4),
        (MARGIN, y),
        Align::Left,
        SMALL,
        MUTED,
    );
    canvas.height = (y + 12.0).ceil();
    canvas
}
