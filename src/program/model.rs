//! A whole program: its statements and measures, and what their numbers stand for.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Block, Fault, FaultKind, Measure, Operand, Range, Reg, Site};
use crate::diagnostic::Diagnostic;

#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub body: Block,
    pub measures: Vec<Measure>,
    /// For each register, bounds on its value in any trial that reaches it without a fault.
    pub ranges: Vec<Range>,
    /// The length of each register that holds an array.
    pub lengths: FxHashMap<Reg, usize>,
    /// The places that `SiteId`s name.
    pub sites: Vec<Site>,
    /// The text of each label, by its number.
    pub labels: Vec<Arc<str>>,
}

impl Program {
    pub fn range(&self, operand: Operand) -> Range {
        Range::of(operand, &self.ranges)
    }

    pub fn explain(&self, fault: Fault) -> Diagnostic {
        match fault {
            Fault::Failed { site, shown } => {
                self.sites[site.0 as usize].explain(shown, &self.labels)
            }
            Fault::TooMuchWork(site) => Site {
                kind: FaultKind::TooMuchWork,
                ..self.sites[site.0 as usize].clone()
            }
            .explain(0, &[]),
        }
    }
}
