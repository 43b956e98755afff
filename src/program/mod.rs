//! The small structured IR that the compiler writes and every engine reads.
//!
//! A program is one trial. Each register is an `i32` that one statement defines. It is visible to the
//! end of that statement's block, in nested blocks too. A truth is 0 or 1, and a label is a small number.
//! A register may instead hold one of the `arrays`, which only the simulator runs.

mod arrays;
mod builder;
mod choice;
mod encoding;
pub(crate) mod event;
mod fault;
mod flatten;
mod list_steps;
mod listing;
mod measure;
mod model;
mod note;
mod op;
mod operand;
mod path;
mod range;
mod roll;
mod showing;
mod simplify;
mod spell_out;
mod statement;
mod walk;

pub(crate) use builder::{Arm, Builder};
pub(crate) use choice::{Choice, ChoiceItem, ChoicePlace, Chooser, Origin, Variable};
pub(crate) use encoding::Encoding;
pub(crate) use fault::{Fault, FaultKind, Site, SiteId, WORK_LIMIT, one_of};
pub(crate) use list_steps::{CardField, Deal, Share, ShareOdds, Sort};
pub(crate) use listing::listing;
pub(crate) use measure::{LAST_STEP, Measure, MeasureKind, Role};
pub(crate) use model::Program;
pub(crate) use note::{Note, PathSegment, Phrase, Shown};
pub(crate) use op::{ArrayOp, BinOp, Op};
pub(crate) use operand::{Operand, Reg};
pub(crate) use path::MeasureStep;
pub(crate) use range::Range;
pub(crate) use roll::{Explode, Faces, Keep, Reading, Roll, Window};
pub(crate) use statement::{Block, Carried, If, Loop, Merge, Stmt, Table};
pub(crate) use walk::{first_choice, free_registers, has_choices, size, use_counts, visit};
