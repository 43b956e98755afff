//! Steps one after another, and a choice between two such.

use super::repeat::Repeat;
use super::stage::Stage;
use super::step::{Body, Bounds, Step, include, truths};
use crate::engine::Stop;
use crate::engine::exact::chain::Graph;
use crate::engine::exact::meter::Meter;
use crate::engine::exact::states::States;
use crate::program::{Operand, Range};

/// Cuts are bounded apart, since a high tail and a low one together would hold everything between. Past this
/// many they are joined.
const MOST_CUTS: usize = 6;

/// In a plan, an operand's register is the number of a column.
pub(in crate::engine::exact) struct Pipeline {
    pub steps: Vec<Transition>,
}

pub(in crate::engine::exact) enum Transition {
    Stage(Box<Stage<Pipeline>>),
    Branch(Branch),
    Repeat(Box<Repeat<Pipeline>>),
    Cut(CutHere),
}

/// Changes no state, and marks where some within these bounds were cut.
pub(in crate::engine::exact) struct CutHere(Bounds);

/// Both arms leave the same `width` columns.
pub(in crate::engine::exact) struct Branch {
    pub condition: Operand,
    pub then: Pipeline,
    pub otherwise: Pipeline,
    pub width: usize,
}

impl Transition {
    fn step(&self) -> &dyn Step {
        match self {
            Self::Stage(stage) => &**stage,
            Self::Branch(branch) => branch,
            Self::Repeat(repeat) => &**repeat,
            Self::Cut(cut) => cut,
        }
    }

    fn step_mut(&mut self) -> &mut dyn Step {
        match self {
            Self::Stage(stage) => &mut **stage,
            Self::Branch(branch) => branch,
            Self::Repeat(repeat) => &mut **repeat,
            Self::Cut(cut) => cut,
        }
    }
}

impl Step for Pipeline {
    fn run(
        &mut self,
        mut states: States,
        lost: &mut [f64],
        meter: &mut Meter,
    ) -> Result<States, Stop> {
        for step in &mut self.steps {
            states = step.step_mut().run(states, lost, meter)?;
        }
        Ok(states)
    }

    fn explore(
        &mut self,
        mut edges: States,
        graph: &mut Graph,
        meter: &mut Meter,
    ) -> Result<States, Stop> {
        for step in &mut self.steps {
            edges = step.step_mut().explore(edges, graph, meter)?;
        }
        Ok(edges)
    }

    fn carry(&self, bounds: &[Range], meter: &mut Meter) -> Result<Bounds, Stop> {
        self.steps.iter().try_fold(bounds.to_vec(), |bounds, it| {
            it.step().carry(&bounds, meter)
        })
    }

    fn cuts(&self, meter: &mut Meter) -> Result<Vec<Bounds>, Stop> {
        let mut cuts: Vec<Bounds> = Vec::new();
        for step in self.steps.iter().map(Transition::step) {
            for cut in &mut cuts {
                *cut = step.carry(cut, meter)?;
            }
            cuts.extend(step.cuts(meter)?);
            cuts.dedup();
            for extra in cuts.split_off(cuts.len().min(MOST_CUTS)) {
                include(&mut cuts[MOST_CUTS - 1], &extra);
            }
        }
        Ok(cuts)
    }
}

impl Body for Pipeline {
    fn cut_after(&mut self, bounds: &[Range]) {
        match self.steps.last_mut() {
            Some(Transition::Cut(cut)) => include(&mut cut.0, bounds),
            _ => self.steps.push(Transition::Cut(CutHere(bounds.to_vec()))),
        }
    }
}

impl Step for CutHere {
    fn run(&mut self, states: States, _: &mut [f64], _: &mut Meter) -> Result<States, Stop> {
        Ok(states)
    }

    fn explore(&mut self, edges: States, _: &mut Graph, _: &mut Meter) -> Result<States, Stop> {
        Ok(edges)
    }

    fn carry(&self, bounds: &[Range], _: &mut Meter) -> Result<Bounds, Stop> {
        Ok(bounds.to_vec())
    }

    fn cuts(&self, _: &mut Meter) -> Result<Vec<Bounds>, Stop> {
        Ok(vec![self.0.clone()])
    }
}

impl Step for Branch {
    fn run(&mut self, states: States, lost: &mut [f64], meter: &mut Meter) -> Result<States, Stop> {
        let (holding, failing) = states.split(self.condition, meter)?;
        let mut joined = match holding.is_empty() {
            true => States::empty(self.width),
            false => self
                .then
                .run_beside(failing.cells(), holding, lost, meter)?,
        };
        if !failing.is_empty() {
            joined.append(
                &self
                    .otherwise
                    .run_beside(joined.cells(), failing, lost, meter)?,
            );
        }
        Ok(joined)
    }

    fn explore(
        &mut self,
        edges: States,
        graph: &mut Graph,
        meter: &mut Meter,
    ) -> Result<States, Stop> {
        let (holding, failing) = edges.split(self.condition, meter)?;
        let mut joined = match holding.is_empty() {
            true => States::empty(self.width),
            false => self.then.explore(holding, graph, meter)?,
        };
        if !failing.is_empty() {
            joined.append(&self.otherwise.explore(failing, graph, meter)?);
        }
        Ok(joined)
    }

    fn carry(&self, bounds: &[Range], meter: &mut Meter) -> Result<Bounds, Stop> {
        let (can_hold, can_fail) = truths(Range::of(self.condition, bounds));
        let mut joined = Bounds::new();
        for (is_taken, arm) in [(can_hold, &self.then), (can_fail, &self.otherwise)] {
            if is_taken {
                include(&mut joined, &arm.carry(bounds, meter)?);
            }
        }
        Ok(joined)
    }

    fn cuts(&self, meter: &mut Meter) -> Result<Vec<Bounds>, Stop> {
        Ok([self.then.cuts(meter)?, self.otherwise.cuts(meter)?].concat())
    }
}
