//! Pushes a distribution over states through a `Pipeline`.
//!
//! A pipeline holds stages, branches and loops, and those hold pipelines in turn. Each knows the pipeline
//! inside it only as a `Step`.

mod batch;
mod columns;
mod kernel;
mod leaps;
mod order;
mod pipeline;
mod repeat;
mod single;
mod stage;
mod step;

pub(super) use leaps::Leaps;
pub(super) use pipeline::{Branch, Pipeline, Transition};
pub(super) use stage::Action;
pub(super) use step::{Body, Step};

pub(super) type Kernel = kernel::Kernel<Pipeline>;
pub(super) type Source = kernel::Source<Pipeline>;
pub(super) type Repeat = repeat::Repeat<Pipeline>;
pub(super) type Stage = stage::Stage<Pipeline>;
