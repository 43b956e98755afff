//! Solves pools face by face: how many dice show the first face, how many of the rest show the next, and so on.
//!
//! First the graph is rewritten to read *counts* in place of items, each being how many of some items show one of some
//! faces. For 10d10, `max([count(roll, face) for face in 1..10])` becomes the greatest of ten counts. Then `walks`
//! rolls the counts in turn. Each is used up as it comes, so a state is just the dice left and the best so far: about a
//! hundred of them, where the sorted lists are 92,378.
//!
//! | File | Rewrites |
//! |---|---|
//! | `folds` | A sum, `min` or `max` with a term for each item. |
//! | `pivots` | Terms that also look at the other items, such as `count(roll, die)` for each `die`. |
//! | `ranks` | The places of a sorted list, and two such lists compared place by place. |

mod counter;
mod folds;
mod pivots;
mod ranks;
mod walks;

use super::graph::{Graph, Rest};
use super::pools::Source;
use super::recipe::Recipe;
use super::writer::needed;
use crate::engine::Stop;
use crate::engine::exact::meter::Meter;
use crate::program::{BinOp, Operand};
use counter::{Count, Counter};

/// A graph that reads counts, which can be rolled in more than one order.
pub(super) struct Counted {
    recipe: Recipe,
    /// Those that are needed, in the order in which they were asked for.
    counts: Vec<Count>,
    /// For each independent die, whether it is still read by itself.
    is_alone: Vec<bool>,
    /// For each pool, whether nothing reads the order of its items.
    pub is_unordered: Vec<bool>,
}

pub(super) fn count(graph: &mut Graph, rest: &Rest, meter: &mut Meter) -> Result<Counted, Stop> {
    let mut is_alone = vec![false; graph.items.len()];
    let mut counter = Counter::new(graph, meter);
    let roots = rest.roots.iter().map(|(_, node)| counter.rewrite(*node));
    let mut recipe = Recipe {
        roots: roots.collect::<Result<_, _>>()?,
        ..Recipe::default()
    };
    // An item that is still read is worked out from counts too, which may read further items.
    let mut live = loop {
        let (live, known) = (needed(counter.graph, &recipe), recipe.aliases.len());
        counter.graph.work += 40 * live.len();
        for &reg in &live {
            let Some(item) = counter
                .graph
                .item(reg.into())
                .filter(|_| !recipe.aliases.contains_key(&reg))
            else {
                continue;
            };
            let (id, pool) = (counter.graph.items[item].pool, counter.graph.pool_of(item));
            let (is_ranked, is_dealt) =
                (pool.ranking.is_some(), matches!(pool.source, Source::Deck));
            let values = counter.graph.for_each_face(reg.into(), item);
            let leaves = match (is_ranked, is_dealt) {
                (true, _) => counter
                    .by_rank(id, &[(item, values)])?
                    .ok_or(Stop::TooLarge)?,
                (_, true) => counter.by_count(BinOp::Add, id, &[item], &values)?,
                _ => {
                    is_alone[item] = true;
                    continue;
                }
            };
            let value: Operand = counter.graph.chain(BinOp::Add, &leaves);
            recipe.aliases.insert(reg, value);
        }
        if recipe.aliases.len() == known {
            break live;
        }
    };
    live.sort_unstable();
    counter
        .counts
        .retain(|count| live.binary_search(&count.reg).is_ok());
    Ok(Counted {
        recipe,
        counts: counter.counts,
        is_alone,
        is_unordered: counter.is_unordered,
    })
}

impl Counted {
    /// Faces come in the order in which their counts were asked for, or with `backwards` in the opposite one.
    pub fn recipe(&self, graph: &mut Graph, backwards: bool) -> Recipe {
        let (mut recipe, mut counts) =
            (self.recipe.clone(), self.counts.iter().collect::<Vec<_>>());
        if backwards {
            counts.reverse();
        }
        walks::roll(graph, &mut recipe, &counts, &self.is_alone);
        recipe
    }
}
