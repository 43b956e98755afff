//! The values of the language while a case is compiled, and their kinds. Nothing here reads syntax.

pub(super) mod cell_errors;
pub(super) mod cells;
pub(super) mod choosing;
pub(super) mod kinds;
pub(super) mod labels;
pub(super) mod layout;
pub(super) mod shares;
pub(super) mod spelling;
pub(super) mod tracks;
pub(super) mod typed_cell;
pub(super) mod uneven;
pub(super) mod value;
