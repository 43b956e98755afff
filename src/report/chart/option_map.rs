//! What a map of a strategy shows: the option taken at each pair of values.

use super::plot::Categories;

pub(in crate::report) struct OptionMap {
    pub title: String,
    pub subtitle: String,
    pub footer: String,
    pub across: Categories,
    pub up: Categories,
    pub options: Vec<String>,
    /// Never empty.
    pub panels: Vec<OptionPanel>,
}

pub(in crate::report) struct OptionPanel {
    pub title: String,
    /// For each value of `up` and then of `across`, a position in `options`.
    pub cells: Vec<Vec<Option<usize>>>,
}
