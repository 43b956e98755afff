//! A loop's attempt to take many turns at once, as a `chain`.
//!
//! It is only ever a short cut. On meeting a fault, a state that can never leave, or too many states, it is given
//! up with nothing changed, and the loop goes on turn by turn and finds what it would have found.

use super::step::{Bounds, Step};
use crate::engine::Stop;
use crate::engine::exact::chain::{Chain, Layout, Patience};
use crate::engine::exact::meter::Meter;
use crate::engine::exact::states::States;
use crate::program::{BinOp, Range};

pub(in crate::engine::exact) struct Leaps {
    /// `None` for a loop that takes its turns one by one.
    layout: Option<Layout>,
    chain: Option<Chain>,
    /// Whether the loop is inside another, and so keeps its chain from one run to the next.
    is_nested: bool,
    /// From `Chain::stand_ins`, which must outlast a chain that is given up.
    stand_ins: Vec<(usize, i32, Range, bool)>,
}

impl Leaps {
    pub fn new(layout: Option<Layout>, is_nested: bool) -> Self {
        Self {
            layout,
            chain: None,
            is_nested,
            stand_ins: Vec::new(),
        }
    }

    /// The states after one turn or more, or `None` if the loop must take a plain turn.
    pub(super) fn leap(
        &mut self,
        going: &States,
        limits: (f64, &mut Patience),
        body: &mut impl Step,
        lost: &mut [f64],
        meter: &mut Meter,
    ) -> Result<Option<States>, Stop> {
        // How much chance overflows depends on where the tail is cut, so that is left to plain turns.
        let Some(layout) = self.layout.as_ref().filter(|_| meter.forgiven.is_empty()) else {
            return Ok(None);
        };
        let chain = (self.chain).get_or_insert_with(|| Chain::new(layout.clone(), going));
        meter.spend(lost.len())?;
        let mut now_lost = lost.to_vec();
        let after = meter.attempt(meter.left / 8 * 7, |meter| {
            let explore = |edges, graph: &mut _, meter: &mut _| body.explore(edges, graph, meter);
            chain.leap(going, limits, explore, &mut now_lost, meter)
        })?;
        self.stand_ins = chain.stand_ins().collect();
        match after {
            Ok(_) => lost.copy_from_slice(&now_lost),
            Err(_) => {
                self.layout = None;
                self.forget(meter);
            }
        }
        Ok(after.ok())
    }

    pub(super) fn is_endless(&self) -> bool {
        self.chain.as_ref().is_some_and(Chain::is_endless)
    }

    pub(super) fn end_run(&mut self, meter: &mut Meter) {
        if !self.is_nested {
            self.forget(meter);
        }
    }

    fn forget(&mut self, meter: &mut Meter) {
        meter.held -= self.chain.take().map_or(0, |chain| chain.graph.cells);
    }

    /// Widens the bounds on what a turn cut, since the body saw one value for each column left out of the graph.
    pub(super) fn restore(&self, cut: &mut Bounds) {
        for &(column, base, reach, is_counter) in &self.stand_ins {
            let moved = BinOp::Sub.range(reach, Range::exactly(base));
            cut[column] = cut[column].join(match is_counter {
                true => BinOp::Add.range(cut[column], moved),
                false => reach,
            });
        }
    }
}
