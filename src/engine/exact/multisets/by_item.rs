//! Solves pools an item at a time: independent dice and cards as they come, and sorted lists rank by rank.
//!
//! All that one rank passes to the next is its face and how many dice are still unseen. For 5d6, roll how many of the
//! five show 6, at 1 in 6 each. If two do, they are the first two ranks. For the third, roll how many of the other
//! three show 5, at 1 in 5 each, and go on down until some do. That suits a list that is gone through in order.

use super::graph::{Graph, Rest};
use super::pools::{Group, PoolId, Source};
use super::recipe::{Recipe, with_later};
use crate::program::{
    BinOp, CardField, Carried, Deal, Loop, Op, Operand, Range, Reg, Share, ShareOdds, SiteId, Sort,
    Stmt,
};

/// The most operations that a sort or a deal is spelled out as.
const MOST_SPELLED: usize = 20_000;

/// The loops and dice that are written here cannot fault, so any place will do for them.
const NO_SITE: SiteId = SiteId(0);

/// How a sorted list is taken.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lists {
    /// As independent dice where their order cannot matter, and sorted by pairs.
    Unsorted,
    FromNearerEnd,
    FromFartherEnd,
}

/// Dice or cards of one kind in a sorted list.
struct Kind {
    count: Operand,
    /// For each of the list's faces.
    weights: Vec<f64>,
    is_dealt: bool,
}

/// `is_unordered` says for each pool whether nothing reads the order of its items.
pub(super) fn recipe(
    graph: &mut Graph,
    rest: &Rest,
    lists: Lists,
    is_unordered: &[bool],
) -> Option<Recipe> {
    let mut recipe = Recipe {
        roots: rest.roots.iter().map(|it| it.1).collect(),
        ..Recipe::default()
    };
    let (mut is_done, mut has_walked) = (vec![false; graph.pools.len()], false);
    // A sort comes after the pools that it reads, and may take them whole.
    for id in (0..graph.pools.len()).rev() {
        let pool = &graph.pools[id];
        if is_done[id] {
            continue;
        }
        let kinds = match pool.source {
            Source::Deck => {
                deal(graph, &mut recipe, id)?;
                continue;
            }
            Source::Dice { count } => {
                let is_plain =
                    lists == Lists::Unsorted && is_unordered[id] && count.constant().is_some();
                if pool.ranking.is_none_or(|it| it.is_whole && is_plain) {
                    let table = graph.die_table(id);
                    for item in graph.pools[id].items.clone() {
                        recipe.roll_alone(graph, &table, item);
                    }
                    continue;
                }
                vec![Kind {
                    count,
                    weights: pool.weights.clone(),
                    is_dealt: false,
                }]
            }
            Source::Sort { .. } => {
                let kinds =
                    (lists != Lists::Unsorted).then(|| kinds(graph, rest, id, &mut is_done));
                let Some(kinds) = kinds.flatten() else {
                    sort(graph, &mut recipe, id)?;
                    continue;
                };
                kinds
            }
        };
        let ranking = graph.pools[id].ranking?;
        let from_top = ranking.is_padded || ranking.from_top != (lists == Lists::FromFartherEnd);
        walk(graph, &mut recipe, id, kinds, from_top)?;
        has_walked = true;
    }
    (has_walked || lists == Lists::Unsorted).then_some(recipe)
}

fn deal(graph: &mut Graph, recipe: &mut Recipe, id: PoolId) -> Option<()> {
    let pool = &graph.pools[id];
    let field = |values: &Vec<i32>| {
        let cards = values.iter().zip(&pool.weights);
        let deck =
            cards.flat_map(|(value, cards)| std::iter::repeat_n((*value).into(), *cards as usize));
        CardField {
            deck: deck.collect(),
            outputs: Vec::new(),
        }
    };
    let fields: Vec<CardField> = pool.fields.iter().map(field).collect();
    let deal = Deal {
        size: fields[0].deck.len(),
        drawn: pool.items.len(),
        fields,
        site: NO_SITE,
    };
    if deal.spelled_size() > MOST_SPELLED {
        return None;
    }
    graph.work += 100 * deal.spelled_size();
    graph.builder.open();
    let values = graph.builder.deal_by_dice(&deal);
    let rolls = graph
        .builder
        .close()
        .into_iter()
        .filter(|stmt| matches!(stmt, Stmt::Roll(_)));
    for (card, (roll, item)) in rolls.zip(&pool.items).enumerate() {
        recipe.add(roll, *item, (deal.size - card) as f64);
        let fields = values[card..].iter().step_by(deal.drawn).copied();
        recipe
            .aliases
            .extend(graph.items[*item].regs.iter().copied().zip(fields));
    }
    Some(())
}

fn sort(graph: &mut Graph, recipe: &mut Recipe, id: PoolId) -> Option<()> {
    let Source::Sort { inputs, .. } = &graph.pools[id].source else {
        return None;
    };
    let items = graph.pools[id].items.iter().map(|item| &graph.items[*item]);
    let outputs = items
        .map(|item| (inputs.len() - 1 - item.rank, item.regs[0]))
        .collect();
    let sort = Sort {
        items: inputs.clone(),
        outputs,
    };
    let values = (sort.spelled_size() <= MOST_SPELLED).then(|| graph.sort_by_pairs(&sort))?;
    recipe
        .aliases
        .extend(sort.outputs.iter().map(|it| it.1).zip(values));
    Some(())
}

/// What a sort is made of, if that is fixed numbers and pools that nothing else reads. Marks those as done.
fn kinds(graph: &mut Graph, rest: &Rest, id: PoolId, is_done: &mut [bool]) -> Option<Vec<Kind>> {
    let is_read = graph.items_read(rest, Some(id));
    let Source::Sort {
        groups,
        rest: others,
        ..
    } = &graph.pools[id].source
    else {
        return None;
    };
    let faces = &graph.pools[id].fields[0];
    let weights = |values: &[i32], own: &[f64]| {
        let mut weights = vec![0.0; faces.len()];
        for (value, weight) in values.iter().zip(own) {
            weights[faces.partition_point(|face| face > value)] += weight;
        }
        weights
    };
    let of_group = |group: &Group| {
        let pool = &graph.pools[group.pool];
        let is_dealt = matches!(pool.source, Source::Deck);
        let is_own = !pool.items.iter().any(|item| is_read[*item])
            && !matches!(pool.source, Source::Sort { .. })
            && pool.ranking.is_none_or(|it| !it.is_padded)
            && (!is_dealt || groups.iter().filter(|it| it.pool == group.pool).count() == 1);
        let count = (group.members.len() as i32).into();
        is_own.then(|| Kind {
            count,
            weights: weights(&group.values, &pool.weights),
            is_dealt,
        })
    };
    let of_other = |other: &Operand| {
        Some(Kind {
            count: 1.into(),
            weights: weights(&[other.constant()?], &[1.0]),
            is_dealt: false,
        })
    };
    let kinds = groups
        .iter()
        .map(of_group)
        .chain(others.iter().map(of_other))
        .collect::<Option<_>>()?;
    groups.iter().for_each(|group| is_done[group.pool] = true);
    Some(kinds)
}

/// Defines each place of a sorted list by a loop that goes on down the faces until it has seen that many dice.
fn walk(
    graph: &mut Graph,
    recipe: &mut Recipe,
    id: PoolId,
    mut kinds: Vec<Kind>,
    from_top: bool,
) -> Option<()> {
    let pool = &graph.pools[id];
    let (ranking, mut values) = (pool.ranking?, pool.fields[0].clone());
    if !from_top {
        values.reverse();
        kinds.iter_mut().for_each(|kind| kind.weights.reverse());
    }
    let place = |rank: usize| {
        if from_top {
            rank
        } else {
            ranking.total - 1 - rank
        }
    };
    let items = pool.items.iter().map(|item| &graph.items[*item]);
    let mut places: Vec<(usize, Reg)> =
        items.map(|item| (place(item.rank), item.regs[0])).collect();
    places.sort_unstable();
    if places.len() * kinds.len() * values.len() > 100 * MOST_SPELLED {
        return None;
    }
    let mut lefts: Vec<Operand> = kinds.iter().map(|kind| kind.count).collect();
    let total = sum(graph, &lefts);
    let most: f64 = (lefts.iter())
        .map(|left| 1.0 + f64::from(graph.builder.range(*left).high.max(0)))
        .product();
    let mut face = Operand::Const(-1);
    for (place, reg) in places {
        // The place is reached once no more than this are unseen.
        let unseen = graph.binary(BinOp::Sub, total, place as i32 + 1);
        let is_there = graph.binary(BinOp::Le, 0, unseen);
        let now = sum(graph, &lefts);
        let is_short = graph.binary(BinOp::Lt, unseen, now);
        let starts = graph.binary(BinOp::And, is_there, is_short);

        let condition = graph.builder.register(Range::TRUTH);
        let at = graph.builder.register(Range {
            low: -1,
            high: values.len() as i32 - 1,
        });
        let range = |left: &Operand| Range {
            low: 0,
            high: graph.builder.range(*left).high.max(0),
        };
        let ranges: Vec<Range> = lefts.iter().map(range).collect();
        let held: Vec<Reg> = ranges
            .into_iter()
            .map(|range| graph.builder.register(range))
            .collect();
        graph.builder.open();
        let next = graph.binary(BinOp::Add, at, 1);
        let step = |(kind, left): (&Kind, &Reg)| take_face(graph, kind, (*left).into(), next);
        let after: Vec<Operand> = kinds.iter().zip(&held).map(step).collect();
        let now = sum(graph, &after);
        let goes_on = graph.binary(BinOp::Lt, unseen, now);
        let body = graph.builder.close();

        let own = [(condition, starts, goes_on), (at, face, next)];
        let counts = held
            .iter()
            .zip(&lefts)
            .zip(&after)
            .map(|((reg, first), next)| (*reg, *first, *next));
        let carried = own
            .into_iter()
            .chain(counts)
            .map(|(reg, first, next)| Carried { reg, first, next });
        let repeat = Loop {
            condition,
            carried: carried.collect(),
            body,
            most_turns: Some(values.len() as u32),
            site: NO_SITE,
        };
        let outcomes = match face {
            Operand::Const(_) => most * values.len() as f64 / 2.0,
            Operand::Reg(_) => 1.0 + most / 2.0,
        };
        recipe.add(Stmt::Loop(Box::new(repeat)), place, outcomes);

        (face, lefts) = (at.into(), held.into_iter().map(Operand::Reg).collect());
        let value = graph.look_up(face, &values);
        recipe
            .aliases
            .insert(reg, graph.op(Op::Select(is_there, value, 0.into())));
    }
    Some(())
}

fn sum(graph: &mut Graph, terms: &[Operand]) -> Operand {
    (terms.iter()).fold(0.into(), |total, term| {
        graph.binary(BinOp::Add, total, *term)
    })
}

/// Rolls how many of a kind show the face, and gives how many are then left.
fn take_face(graph: &mut Graph, kind: &Kind, left: Operand, face: Operand) -> Operand {
    let weights = with_later(&kind.weights);
    graph.work += 300 + 5 * weights.len();
    let odds = if kind.is_dealt {
        let cards =
            |of: fn(&[f64; 2]) -> f64| weights.iter().map(|it| of(it) as i32).collect::<Vec<_>>();
        ShareOdds::Cards {
            alike: graph.look_up(face, &cards(|it| it[0])),
            deck: graph.look_up(face, &cards(|it| it[0] + it[1])),
        }
    } else {
        ShareOdds::Dice {
            face,
            weights: weights.into(),
        }
    };
    let output = graph.builder.register(graph.builder.range(left));
    graph.builder.push(Stmt::Share(Box::new(Share {
        left,
        odds,
        enough: u32::MAX,
        output,
    })));
    graph.less(left, output.into())
}
