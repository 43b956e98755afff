//! The functions that are part of the compiler.

mod choices;
mod folds;
mod ordering;
pub(in crate::compile) mod registry;
mod roll_text;
mod rounding;
mod sheets;
mod texts;
