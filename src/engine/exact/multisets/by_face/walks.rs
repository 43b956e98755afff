//! Rolls the counts that a graph needs, one kind of face after another.
//!
//! Items that every count treats alike are a *class*, such as one hand of a deal, and faces that every count treats
//! alike are a *kind*. Of a class's dice that are left, the number that show the next kind is binomial, and for cards
//! it is hypergeometric.

use std::collections::BTreeMap;

use super::counter::Count;
use crate::engine::exact::multisets::graph::Graph;
use crate::engine::exact::multisets::pools::{ItemId, PoolId, Source, sorted_lists};
use crate::engine::exact::multisets::recipe::{Recipe, with_later};
use crate::program::{BinOp, Op, Operand, Reg, ShareOdds};

struct Class<'a> {
    pool: PoolId,
    size: Operand,
    counts: Vec<&'a Count>,
}

/// Faces that are in just the same counts: one of them, and the weight of them all.
type Kind = (usize, f64);

/// Defines every count, and every die that `is_alone`.
pub(super) fn roll(graph: &mut Graph, recipe: &mut Recipe, counts: &[&Count], is_alone: &[bool]) {
    let mut walker = Walker {
        graph,
        recipe,
        parts: BTreeMap::new(),
    };
    let mut lists: BTreeMap<PoolId, Vec<Class>> = BTreeMap::new();
    for pool in 0..walker.graph.pools.len() {
        let own: Vec<&Count> = counts
            .iter()
            .copied()
            .filter(|it| it.pool == pool)
            .collect();
        let classes = walker.classes(pool, &own, is_alone);
        if matches!(walker.graph.pools[pool].source, Source::Deck) {
            walker.deal(&classes, &own);
            continue;
        }
        for class in classes {
            match only_list(&class) {
                Some(list) => lists.entry(list).or_default().push(class),
                None => walker.throw(&class),
            }
        }
    }
    for (list, classes) in lists {
        walker.throw_until_reached(list, &classes);
    }
    for (reg, parts) in walker.parts {
        recipe.aliases.insert(reg, graph.chain(BinOp::Add, &parts));
    }
}

/// The sorted list, if all that is asked of a class is how far into that list it has reached.
fn only_list(class: &Class) -> Option<PoolId> {
    let list = class.counts[0].rung?.list;
    let mut counts = class.counts.clone();
    counts.sort_by_key(|count| count.rung.map(|it| it.level));
    let grows = |a: &&Count, b: &&Count| {
        a.rung != b.rung && a.faces.iter().zip(&b.faces).all(|(a, b)| a <= b)
    };
    let is_of_list = |count: &&Count| count.rung.is_some_and(|it| it.list == list);
    (counts.iter().all(is_of_list) && counts.is_sorted_by(grows)).then_some(list)
}

fn dice(weights: [f64; 2]) -> ShareOdds {
    ShareOdds::Dice {
        face: 0.into(),
        weights: [weights].into(),
    }
}

struct Walker<'a, 'b> {
    graph: &'a mut Graph<'b>,
    recipe: &'a mut Recipe,
    /// What each class adds to each count.
    parts: BTreeMap<Reg, Vec<(Operand, i32)>>,
}

impl Walker<'_, '_> {
    fn add(&mut self, count: &Count, part: Operand) {
        self.parts.entry(count.reg).or_default().push((part, 1));
    }

    /// Those that some count needs. A die that is read alone is in none, and is rolled here.
    fn classes<'c>(
        &mut self,
        id: PoolId,
        counts: &[&'c Count],
        is_alone: &[bool],
    ) -> Vec<Class<'c>> {
        let pool = &self.graph.pools[id];
        if let (Source::Dice { count }, Some(_)) = (&pool.source, pool.ranking) {
            let class = Class {
                pool: id,
                size: *count,
                counts: counts.to_vec(),
            };
            return (!counts.is_empty()).then_some(class).into_iter().collect();
        }
        let (items, mut table) = (pool.items.clone(), None);
        self.graph.work += 20 * items.len() * counts.len();
        let mut classes: Vec<(Vec<usize>, i32)> = Vec::new();
        for item in items {
            let is_in = |at: &usize| counts[*at].members.binary_search(&item).is_ok();
            let own: Vec<usize> = (0..counts.len()).filter(is_in).collect();
            if is_alone[item] {
                let table = table.get_or_insert_with(|| self.graph.die_table(id));
                let die = self.recipe.roll_alone(self.graph, table, item);
                own.iter()
                    .for_each(|at| self.add_die(counts[*at], item, die));
            } else if let Some((_, size)) = classes.iter_mut().find(|(known, _)| *known == own) {
                *size += 1;
            } else if !own.is_empty() {
                classes.push((own, 1));
            }
        }
        let class = |(own, size): (Vec<usize>, i32)| Class {
            pool: id,
            size: size.into(),
            counts: own.iter().map(|at| counts[*at]).collect(),
        };
        classes.into_iter().map(class).collect()
    }

    fn add_die(&mut self, count: &Count, item: ItemId, die: Operand) {
        let (values, mut first) = (self.graph.pool_of(item).fields[0].clone(), 0);
        for run in count.faces.chunk_by(|a, b| a == b) {
            let (high, low) = (values[first], values[first + run.len() - 1]);
            first += run.len();
            if run[0] {
                let shows = self.graph.builder.between(die, low, high);
                self.add(count, shows);
            }
        }
    }

    /// Those in the first count come first, and among equals those in the second, and so on.
    fn kinds(&mut self, pool: PoolId, counts: &[&Count]) -> Vec<Kind> {
        let mut kinds: BTreeMap<Vec<bool>, Kind> = BTreeMap::new();
        for (face, weight) in self.graph.pools[pool]
            .weights
            .iter()
            .enumerate()
            .filter(|it| *it.1 > 0.0)
        {
            let is_out = counts.iter().map(|count| !count.faces[face]).collect();
            kinds.entry(is_out).or_insert((face, 0.0)).1 += weight;
            self.graph.work += 100 + 4 * counts.len();
        }
        kinds.into_values().collect()
    }

    fn throw(&mut self, class: &Class) {
        let kinds = self.kinds(class.pool, &class.counts);
        let weights = with_later(&kinds.iter().map(|kind| kind.1).collect::<Vec<_>>());
        let (mut shares, mut lefts) = (Vec::new(), vec![class.size]);
        for (time, weights) in weights[..kinds.len() - 1].iter().enumerate() {
            shares.push(self.recipe.share(
                self.graph,
                lefts[time],
                dice(*weights),
                usize::MAX,
                time,
            ));
            lefts.push(self.graph.less(lefts[time], shares[time]));
        }
        self.add_class(class, &kinds, &shares, &lefts);
    }

    /// Each hand in turn takes its share of a kind, from the cards that the hands before it do not hold.
    fn deal(&mut self, classes: &[Class], counts: &[&Count]) {
        let Some(first) = classes.first() else {
            return;
        };
        let kinds = self.kinds(first.pool, counts);
        let cards = with_later(&kinds.iter().map(|kind| kind.1).collect::<Vec<_>>());
        let mut hands: Vec<_> = classes
            .iter()
            .map(|class| (Vec::new(), vec![class.size]))
            .collect();
        for (kind, [own, later]) in cards[..kinds.len() - 1].iter().enumerate() {
            let (mut alike, mut deck) = (
                Operand::Const(*own as i32),
                Operand::Const((own + later) as i32),
            );
            for (hand, (shares, lefts)) in hands.iter_mut().enumerate() {
                let (odds, time) = (
                    ShareOdds::Cards { alike, deck },
                    kind * classes.len() + hand,
                );
                let share = self
                    .recipe
                    .share(self.graph, lefts[kind], odds, usize::MAX, time);
                shares.push(share);
                lefts.push(self.graph.less(lefts[kind], share));
                (alike, deck) = (
                    self.graph.less(alike, share),
                    self.graph.binary(BinOp::Sub, deck, lefts[kind]),
                );
            }
        }
        for (class, (shares, lefts)) in classes.iter().zip(hands) {
            self.add_class(class, &kinds, &shares, &lefts);
        }
    }

    /// `lefts` has how many are left before each kind, which for the last is its share.
    fn add_class(&mut self, class: &Class, kinds: &[Kind], shares: &[Operand], lefts: &[Operand]) {
        for count in &class.counts {
            self.graph.work += 5 * kinds.len();
            let is_in: Vec<bool> = kinds.iter().map(|(face, _)| count.faces[*face]).collect();
            let mut first = 0;
            for run in is_in.chunk_by(|a, b| a == b) {
                let (start, end) = (first, first + run.len());
                first = end;
                // What is left is remembered anyway, so a run at either end needs no total of its own.
                if !run[0] {
                } else if end == kinds.len() {
                    self.add(count, lefts[start]);
                } else if start == 0 && end > 1 {
                    let seen = self.graph.binary(BinOp::Sub, class.size, lefts[end]);
                    self.add(count, seen);
                } else {
                    shares[start..end]
                        .iter()
                        .for_each(|share| self.add(count, *share));
                }
            }
        }
    }

    /// Goes down the faces of a sorted list. Once the places that are read have been reached, all the dice count as
    /// seen, so that the states which differ only in what is left become one.
    fn throw_until_reached(&mut self, list: PoolId, classes: &[Class]) {
        let reach = self.graph.pools[list].ranking.map_or(0, |it| it.reach);
        let mut levels: BTreeMap<usize, Vec<(usize, &Count)>> = BTreeMap::new();
        for (index, class) in classes.iter().enumerate() {
            for count in &class.counts {
                levels
                    .entry(count.rung.map_or(0, |it| it.level))
                    .or_default()
                    .push((index, count));
            }
        }
        let sizes: Vec<(Operand, i32)> = classes.iter().map(|class| (class.size, 1)).collect();
        let total = self.graph.chain(BinOp::Add, &sizes);
        let spare = self.graph.binary(BinOp::Sub, total, reach as i32);
        let unfinished = sorted_lists(reach.saturating_sub(1), classes.len() as f64 + 1.0);
        let can_finish_early = self.graph.builder.range(spare).high > 0;
        let (mut lefts, mut taken) = (sizes, vec![&[][..]; classes.len()]);
        for (level, counts) in levels {
            for &(index, count) in &counts {
                let mut weights = [0.0; 2];
                let pool = &self.graph.pools[classes[index].pool];
                for (face, (weight, is_in)) in pool.weights.iter().zip(&count.faces).enumerate() {
                    weights[usize::from(!is_in)] += if taken[index].get(face) == Some(&true) {
                        0.0
                    } else {
                        *weight
                    };
                }
                self.graph.work += 3 * count.faces.len();
                taken[index] = &count.faces[..];
                if weights[0] == 0.0 {
                    continue;
                }
                let share =
                    self.recipe
                        .share(self.graph, lefts[index].0, dice(weights), reach, level);
                lefts[index].0 = self.graph.less(lefts[index].0, share);
                if can_finish_early {
                    let unseen = self.graph.chain(BinOp::Add, &lefts);
                    let goes_on = self.graph.binary(BinOp::Lt, spare, unseen);
                    for (left, _) in &mut lefts {
                        *left = self.graph.op(Op::Select(goes_on, *left, 0.into()));
                        self.recipe.tied.extend(
                            left.reg()
                                .zip(goes_on.reg().map(|set| (set, unfinished + 1.0))),
                        );
                    }
                }
            }
            for (index, count) in counts {
                let seen = self
                    .graph
                    .binary(BinOp::Sub, classes[index].size, lefts[index].0);
                self.add(count, seen);
            }
        }
    }
}
