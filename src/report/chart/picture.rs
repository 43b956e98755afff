//! Each plot painted in every form that a report needs.

use rayon::prelude::*;
use serde::Serialize;

use super::canvas::Canvas;
use super::option_map::OptionMap;
use super::plan;
use super::plot::Plot;
use super::tornado::Tornado;
use super::{draw, png, svg};
use crate::cancel::CancelToken;
use crate::diagnostic::{Diagnostic, Result};
use crate::findings::Findings;

pub(super) const WIDTH: f64 = 800.0;
pub(super) const PHONE_WIDTH: f64 = 370.0;

pub(in crate::report) struct Picture {
    /// The name of its files, without the extension.
    pub stem: String,
    pub svg: String,
    pub png: Vec<u8>,
    /// The same chart laid out for a phone.
    pub narrow_svg: String,
    /// Whether each of the two had to be wider than was asked.
    pub overflows: [bool; 2],
    /// Where it has a CSV file of its own, its position among the findings' charts.
    pub source: Option<usize>,
}

/// `leading` are plots that go before the findings' own, each with the name of its files.
pub(in crate::report) fn all(
    findings: &Findings,
    leading: Vec<(&str, Plot)>,
    cancel: &CancelToken,
) -> Result<Vec<Picture>> {
    let planned = plan::all(findings, leading, cancel)?;
    planned
        .into_par_iter()
        .map(|one| {
            let picture = paint(one.stem, &one.plot, one.strip.as_ref(), cancel)?;
            Ok(Picture {
                source: one.source,
                ..picture
            })
        })
        .collect()
}

/// Just these plots, each with the name of its files.
pub(in crate::report) fn painted(
    plots: Vec<(String, Plot)>,
    cancel: &CancelToken,
) -> Result<Vec<Picture>> {
    plots
        .into_par_iter()
        .map(|(stem, plot)| paint(stem, &plot, None, cancel))
        .collect()
}

fn paint(stem: String, plot: &Plot, strip: Option<&Plot>, cancel: &CancelToken) -> Result<Picture> {
    cancel.check()?;
    picture(stem, &plot.title, |width| draw::draw(plot, strip, width))
}

pub(in crate::report) fn painted_tornado(stem: String, tornado: &Tornado) -> Result<Picture> {
    picture(stem, &tornado.title, |width| {
        draw::draw_tornado(tornado, width)
    })
}

pub(in crate::report) fn painted_option_map(stem: String, map: &OptionMap) -> Result<Picture> {
    picture(stem, &map.title, |width| draw::draw_option_map(map, width))
}

fn picture(stem: String, title: &str, draw: impl Fn(f64) -> Canvas) -> Result<Picture> {
    let [wide, narrow] = [WIDTH, PHONE_WIDTH].map(draw);
    let png = png::paint(&wide)
        .map_err(|error| Diagnostic::error(format!("cannot draw `{stem}.png`: {error}")))?;
    Ok(Picture {
        stem,
        png,
        source: None,
        svg: svg::paint(&wide, title),
        narrow_svg: svg::paint(&narrow, title),
        overflows: [overflows(&wide, WIDTH), overflows(&narrow, PHONE_WIDTH)],
    })
}

fn overflows(canvas: &Canvas, asked: f64) -> bool {
    canvas.width > asked * 1.3
}

/// Which of a report's two layouts a screen has room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Screen {
    Wide,
    Phone,
}

/// A chart as SVG alone and for one screen, which is quick enough to draw at every change.
#[derive(Debug, Serialize)]
pub(crate) struct Drawing {
    pub stem: String,
    pub title: String,
    pub svg: String,
    pub overflows: bool,
}

impl Drawing {
    fn new(stem: String, title: &str, screen: Screen, draw: impl Fn(f64) -> Canvas) -> Self {
        let width = match screen {
            Screen::Wide => WIDTH,
            Screen::Phone => PHONE_WIDTH,
        };
        let canvas = draw(width);
        Self {
            stem,
            title: title.to_owned(),
            svg: svg::paint(&canvas, title),
            overflows: overflows(&canvas, width),
        }
    }

    pub(in crate::report) fn of(stem: String, plot: &Plot, screen: Screen) -> Self {
        Self::new(stem, &plot.title, screen, |width| {
            draw::draw(plot, None, width)
        })
    }

    pub(in crate::report) fn of_tornado(stem: String, tornado: &Tornado, screen: Screen) -> Self {
        Self::new(stem, &tornado.title, screen, |width| {
            draw::draw_tornado(tornado, width)
        })
    }

    pub(in crate::report) fn of_option_map(stem: String, map: &OptionMap, screen: Screen) -> Self {
        Self::new(stem, &map.title, screen, |width| {
            draw::draw_option_map(map, width)
        })
    }

    /// The charts of `all`, under the same names.
    pub(in crate::report) fn all(
        findings: &Findings,
        leading: Vec<(&str, Plot)>,
        screen: Screen,
        cancel: &CancelToken,
    ) -> Result<Vec<Self>> {
        let planned = plan::all(findings, leading, cancel)?;
        let drawn = planned.into_par_iter().map(|one| {
            cancel.check()?;
            let draw = |width| draw::draw(&one.plot, one.strip.as_ref(), width);
            Ok(Self::new(one.stem.clone(), &one.plot.title, screen, draw))
        });
        drawn.collect()
    }
}
