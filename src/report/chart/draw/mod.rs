//! Lays a plot out on a canvas. Every text is measured first, and the canvas grows to hold it all.

mod axis;
mod frame;
mod heatmap;
mod layout;
mod legend;
mod lines;
mod look;
mod marks;
mod option_map;
mod scale;
mod sideways;
mod tornado;
mod upright;
mod whole;

pub(super) use option_map::draw as draw_option_map;
pub(super) use tornado::draw as draw_tornado;
pub(super) use whole::draw;
