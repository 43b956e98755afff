//! Counted work and memory, and the ways in which solving can stop.

use crate::cancel::CancelToken;
use crate::program::Fault;

/// The bytes that a graph may take while it is built, which leaves room to solve it within 2 GB.
pub(super) const GRAPH_BYTES: usize = 900_000_000;

/// The bytes that may be held beside a graph.
pub(super) const SPARE_BYTES: usize = 600_000_000;

/// A position in a `Graph`.
pub(super) type Node = u32;

/// A `Refusal` in the graph's own terms.
#[derive(Clone, Copy, Debug)]
pub(super) enum Halt {
    TooLarge,
    Cancelled,
    /// On the way out of this node, by this option if it is a choice.
    Fault(Fault, Node, usize),
    /// Dice alone go round this node for ever.
    Trap(Node),
    /// A choice, and the position of one of its open options.
    Unbounded(Node, usize),
    Standoff(Node, usize),
    NeverEnds(Node),
    EndlessTail(Option<Node>),
}

/// A unit is about a nanosecond.
pub(super) struct Work<'c> {
    pub left: u64,
    /// The most that the exact engine may take on one stretch. It does not shrink with `left`, so that a strategy
    /// found on a small budget is the very one that a large budget finds.
    pub most_at_once: u64,
    pub cancel: &'c CancelToken,
}

impl Work<'_> {
    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), Halt> {
        if self.cancel.is_cancelled() {
            return Err(Halt::Cancelled);
        }
        self.left = self.left.saturating_sub(work as u64);
        if self.left == 0 {
            Err(Halt::TooLarge)
        } else {
            Ok(())
        }
    }

    /// Runs something on at most `allowance` of what is left.
    pub fn within<T>(&mut self, allowance: u64, run: impl FnOnce(&mut Self) -> T) -> T {
        let kept_back = self.left.saturating_sub(allowance);
        self.left -= kept_back;
        let result = run(self);
        self.left += kept_back;
        result
    }
}
