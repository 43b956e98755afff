//! Reorders a block so that few values are alive at once: each roll comes as late as it can, and
//! everything else as early as it can, since arithmetic never adds states and often lets some merge.
//!
//! As written, `a = d6; b = d6; c = d6; a + b + c` holds 216 states before it adds anything. In the
//! order `a, b, a + b, c`, it holds 36, merges them to 11, and never has more than 66.
//!
//! So any arithmetic that is ready runs first, and only when there is none does the next roll come,
//! in the order in which a walk back from the results needs them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::engine::flow::Flow;
use crate::program::Stmt;

/// Counting ancestors takes a bit for each pair of statements.
const MOST_COUNTED: usize = 8_000;

pub(in crate::engine::exact) fn schedule(block: &[Stmt]) -> Vec<&Stmt> {
    let block: Vec<&Stmt> = block.iter().collect();
    let flow = Flow::new(&block);
    let mut waiting = vec![0; flow.len()];
    flow.users
        .iter()
        .flatten()
        .for_each(|user| waiting[*user] += 1);
    let mut ready: BinaryHeap<_> = (0..flow.len())
        .filter(|node| waiting[*node] == 0 && !flow.random[*node])
        .map(Reverse)
        .collect();
    let mut rolls = rolls_by_demand(&flow).into_iter();
    let mut order = Vec::with_capacity(flow.len());
    while let Some(node) = ready
        .pop()
        .map(|Reverse(node)| node)
        .or_else(|| rolls.next())
    {
        order.push(block[node]);
        for &user in &flow.users[node] {
            waiting[user] -= 1;
            if waiting[user] == 0 && !flow.random[user] {
                ready.push(Reverse(user));
            }
        }
    }
    order
}

/// The random statements as a walk back from the results meets them. The walk takes the larger operand
/// first, so a running total is brought up to date before its next die is rolled.
fn rolls_by_demand(flow: &Flow) -> Vec<usize> {
    let sizes = ancestor_counts(flow);
    let largest_last = |nodes: &mut [(usize, bool)]| {
        nodes.sort_unstable_by_key(|(node, _)| (sizes[*node], Reverse(*node)));
    };
    let mut stack: Vec<_> = (0..flow.len()).map(|node| (node, false)).collect();
    largest_last(&mut stack);
    let mut seen = vec![false; flow.len()];
    let mut rolls = Vec::new();
    while let Some((node, finished)) = stack.pop() {
        if finished {
            rolls.extend(flow.random[node].then_some(node));
        } else if !std::mem::replace(&mut seen[node], true) {
            stack.push((node, true));
            let start = stack.len();
            stack.extend(flow.sources(node).map(|source| (source, false)));
            largest_last(&mut stack[start..]);
        }
    }
    rolls
}

/// In a very long block, the longest chain of ancestors stands in for their number.
fn ancestor_counts(flow: &Flow) -> Vec<u32> {
    let mut counts: Vec<u32> = Vec::with_capacity(flow.len());
    if flow.len() > MOST_COUNTED {
        for node in 0..flow.len() {
            counts.push(
                flow.sources(node)
                    .map(|source| counts[source] + 1)
                    .max()
                    .unwrap_or(0),
            );
        }
        return counts;
    }
    let words = flow.len().div_ceil(64);
    let mut bits = vec![0_u64; words * flow.len()];
    for node in 0..flow.len() {
        let (earlier, rest) = bits.split_at_mut(node * words);
        let own = &mut rest[..=node / 64];
        own[node / 64] = 1 << (node % 64);
        for source in flow.sources(node) {
            own.iter_mut()
                .zip(&earlier[source * words..])
                .for_each(|(word, theirs)| *word |= theirs);
        }
        counts.push(own.iter().map(|word| word.count_ones()).sum());
    }
    counts
}
