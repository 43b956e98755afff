//! The output folder. A report is written to one side and then put in place, and no other file is touched.

mod destination;
mod draft;
mod names;
mod owner;
mod replace;
#[cfg(test)]
mod tests;

pub(super) use destination::Writer;
pub(crate) use destination::{Destination, ReportFiles};
pub(super) use draft::write_page;
pub(crate) use names::folder_key;
pub(super) use names::{MANIFEST, PAGE, Stems, folders};
pub(super) use owner::SIGNATURE;
