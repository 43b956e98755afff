//! Findings to charts, as SVG and PNG.
//!
//! `plan`, `roles` and `compose` decide what a chart shows (a `Plot`), `draw` decides where (a `Canvas`), and
//! `svg` and `png` paint that. A new kind needs a `Form`, and its marks in `draw`.

mod canvas;
mod compose;
mod draw;
mod font;
mod joint;
mod option_map;
mod picture;
mod plan;
mod plot;
mod png;
mod roles;
mod svg;
#[cfg(test)]
mod tests;
mod tornado;
mod track;
mod values;

pub(super) use option_map::{OptionMap, OptionPanel};
pub(crate) use picture::{Drawing, Screen};
pub(super) use picture::{Picture, all, painted, painted_option_map, painted_tornado};
pub(super) use plot::{Categories, Form, Panel, Plot, Tint};
pub(super) use tornado::{Tornado, TornadoBar, TornadoRow};
