//! The state of one case as it is compiled, with the checks and limits that every part of the language uses.

use rustc_hash::FxHashMap;

use super::flow::{Flow, Halt};
use super::stack::{CallStack, Region};
use crate::compile::lint::divisions::Division;
use crate::compile::lint::evidence::Evidence;
use crate::compile::messages::Messages;
use crate::compile::narrator::{Narration, Narrator};
use crate::compile::reads::Reads;
use crate::compile::resolve::item::{Home, ItemId};
use crate::compile::resolve::items::Items;
use crate::compile::values::cells::CellTable;
use crate::compile::values::choosing::Choosing;
use crate::compile::values::labels::LabelTable;
use crate::compile::values::shares::Shares;
use crate::compile::values::tracks::Tracks;
use crate::compile::values::value::{Scalar, Value};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::phrases::grouped;
use crate::program::Builder;
use crate::program::{FaultKind, Operand, Site, SiteId};
use crate::scenario::case::Case;

pub(super) const INSTRUCTION_LIMIT: usize = 1_000_000;
/// Fixed work writes no instruction, so it has a limit of its own.
const STEP_LIMIT: usize = 20_000_000;
pub(super) const NESTING_LIMIT: usize = 200;
/// Expressions and blocks inside one another once calls are inlined, which the stack has to hold.
const DEPTH_LIMIT: usize = 5_000;

pub(in crate::compile) struct Lowering<'a> {
    pub case: &'a Case,
    pub builder: Builder,
    pub sites: Vec<Site>,
    pub stack: CallStack,
    pub items: Items<'a>,
    pub labels: LabelTable,
    pub cells: CellTable,
    pub setting_values: FxHashMap<(ItemId, usize), Value>,
    /// What is recorded here is judged later, by `lint` and by the study.
    pub reads: Reads<'a>,
    pub evidence: Evidence,
    pub divisions: Vec<Division>,
    /// How many frames were open at the innermost `floor(...)` that is being worked out.
    pub flooring: Option<usize>,
    pub shares: Shares,
    pub tracks: Tracks,
    pub choosing: Choosing,
    pub messages: Messages,
    pub narration: Narration,
    pub uses_arrays: bool,
    pub steps: usize,
    pub depth: usize,
}

impl<'a> Lowering<'a> {
    /// With none of the case's layers taken yet.
    pub fn new(case: &'a Case, narration: Narration, shares: Shares) -> Result<Self> {
        let mut stack = CallStack::default();
        stack.regions.push(Region::default());
        stack.push_frame(Home::Script, None, None);
        Ok(Self {
            case,
            builder: Builder::default(),
            sites: Vec::new(),
            stack,
            items: Items::new(case)?,
            labels: LabelTable::default(),
            cells: CellTable::default(),
            setting_values: FxHashMap::default(),
            reads: Reads::default(),
            evidence: Evidence::default(),
            divisions: Vec::new(),
            flooring: None,
            shares,
            tracks: Tracks::default(),
            choosing: Choosing::default(),
            messages: Messages::default(),
            narration,
            uses_arrays: true,
            steps: 0,
            depth: 0,
        })
    }

    pub fn error(&self, span: &Span, message: impl Into<String>) -> Diagnostic {
        self.stack.error(span, message)
    }

    /// `None` unless calls and changes are being told. Those of the prelude never are.
    pub fn narrator(&mut self) -> Option<Narrator<'_>> {
        let is_told =
            self.narration == Narration::Calls && self.stack.frame().home != Home::Prelude;
        is_told.then(|| self.speaker())
    }

    /// A narrator for `say`, which speaks under any narration.
    pub fn speaker(&mut self) -> Narrator<'_> {
        Narrator {
            builder: &mut self.builder,
            cells: &self.cells,
            reads: &self.reads,
            steps: &mut self.steps,
        }
    }

    pub fn site(&mut self, kind: FaultKind, span: &Span) -> SiteId {
        let (span, call) = self.stack.locate(span);
        self.sites.push(Site { kind, span, call });
        SiteId(self.sites.len() as u32 - 1)
    }

    /// Stops any trial that gets here without `ok`.
    pub fn check(
        &mut self,
        ok: Scalar,
        shown: Operand,
        span: &Span,
        kind: impl FnOnce() -> FaultKind,
    ) -> Flow<()> {
        if ok.value() == Some(0) {
            return Err(self.fail(shown, span, kind()));
        }
        if self.builder.needs_check(ok.operand) {
            let site = self.site(kind(), span);
            self.builder.check(ok.operand, shown, site);
        }
        Ok(())
    }

    /// Stops every trial that gets here.
    pub fn fail(&mut self, shown: Operand, span: &Span, kind: FaultKind) -> Halt {
        let site = self.site(kind, span);
        self.builder.check(Operand::FALSE, shown, site);
        let example = self.builder.range(shown).high;
        let error = self.sites[site.0 as usize].explain(example, &self.labels.texts);
        let subject = self
            .stack
            .row_in_hand(&self.cells)
            .filter(|_| self.stack.locate(span).1.is_some());
        Halt::Failed(subject.into_iter().fold(error, |error, row| {
            error.note(format!("this is about {row}"))
        }))
    }

    /// Counts compile-time work, and refuses a program that outgrows the limits.
    pub fn spend(&mut self, steps: usize, span: &Span) -> Flow<()> {
        self.case.cancel.check()?;
        self.steps = self.steps.saturating_add(steps);
        if self.builder.written > INSTRUCTION_LIMIT || self.steps > STEP_LIMIT {
            let limit = match self.steps > STEP_LIMIT {
                true => format!("{} steps of compiling", grouped(STEP_LIMIT)),
                false => format!("{} instructions", grouped(INSTRUCTION_LIMIT)),
            };
            let error = self.error(span, format!("this case is past the limit of {limit}"));
            let note =
                "each call is a copy of its function, and each item of a list is worked out apart";
            return Err(error
                .note(note)
                .help("use a `for` loop for repeated calls, or shorter lists")
                .into());
        }
        if self.depth + self.builder.depth() > DEPTH_LIMIT
            || self.stack.frames.len() > NESTING_LIMIT + 1
        {
            let error = self.error(span, "calls and blocks are nested past the limit of 200");
            return Err(error
                .help("use a loop, or fewer functions that call one another")
                .into());
        }
        Ok(())
    }
}
