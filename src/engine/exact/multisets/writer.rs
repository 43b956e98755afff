//! Writes a recipe as a block, with each fold regrouped so that it takes its leaves as they are rolled.
//!
//! `max(count(roll, 3), count(roll, 1), count(roll, 2))` would hold the first two counts until the third face is
//! reached. In the order of the faces it holds one number. Comparisons that share a side are joined too:
//! `a < x or b < x` is `min(a, b) < x`, so that `a` and `b` need not both be remembered until `x` is rolled.

use rustc_hash::{FxHashMap, FxHashSet};

use super::fold::{Fold, fold_of};
use super::graph::{Graph, Rest, post_order, replaced};
use super::recipe::Recipe;
use crate::program::{BinOp, Block, Op, Operand, Reg, Stmt, free_registers};

pub(super) fn write(graph: &mut Graph, rest: &Rest, recipe: &Recipe) -> Block {
    let roots = resolve(graph, recipe);
    let roots = regroup(graph, recipe, &roots);
    let copies: FxHashMap<Reg, Operand> = rest.roots.iter().map(|it| it.0).zip(roots).collect();
    let (mut block, mut seen) = (Block::new(), FxHashSet::default());
    let mut is_rolled = vec![false; recipe.rolls.len()];
    let mut define = |regs: Vec<Reg>, block: &mut Block| {
        let stmt_of = |reg: Reg| match (copies.get(&reg), recipe.roll_of.get(&reg)) {
            (Some(node), _) => Some(Stmt::Let(reg, Op::Binary(BinOp::Add, *node, 0.into()))),
            (None, Some(roll)) => Some(recipe.rolls[*roll].stmt.clone()),
            (None, None) => Some(Stmt::Let(reg, graph.definition(reg.into())?.clone())),
        };
        let order = post_order(
            regs.into_iter().map(Operand::Reg),
            &mut seen,
            |reg, next| match stmt_of(reg) {
                Some(stmt @ Stmt::Loop(_)) => {
                    (free_registers(&[stmt]).into_iter()).for_each(|reg| next(reg.into()))
                }
                stmt => stmt.iter().for_each(|stmt| stmt.each_operand(&mut *next)),
            },
        );
        let mut is_new = |reg: &Reg| {
            (recipe.roll_of.get(reg))
                .is_none_or(|roll| !std::mem::replace(&mut is_rolled[*roll], true))
        };
        block.extend(
            order
                .into_iter()
                .filter(|reg| is_new(reg))
                .filter_map(stmt_of),
        );
    };
    for stmt in &rest.kept {
        define(free_registers(std::slice::from_ref(stmt)), &mut block);
        block.push(stmt.clone());
    }
    define(rest.roots.iter().map(|it| it.0).collect(), &mut block);
    graph.work += 200 * block.len();
    block
}

/// All that the roots need, through aliases.
pub(super) fn needed(graph: &Graph, recipe: &Recipe) -> Vec<Reg> {
    post_order(
        recipe.roots.iter().copied(),
        &mut FxHashSet::default(),
        |reg, next| match recipe.aliases.get(&reg) {
            Some(node) => next(*node),
            None => {
                (graph.definition(reg.into()).iter()).for_each(|op| op.each_operand(&mut *next))
            }
        },
    )
}

/// The roots with no aliases left in them.
fn resolve(graph: &mut Graph, recipe: &Recipe) -> Vec<Operand> {
    let mut values = FxHashMap::default();
    for reg in needed(graph, recipe) {
        match recipe.aliases.get(&reg) {
            Some(node) => _ = values.insert(reg, replaced(&values, *node)),
            None => graph.replace(&[reg], &mut values),
        }
    }
    recipe
        .roots
        .iter()
        .map(|root| replaced(&values, *root))
        .collect()
}

fn regroup(graph: &mut Graph, recipe: &Recipe, roots: &[Operand]) -> Vec<Operand> {
    let mut steering = Vec::new();
    (recipe.rolls.iter()).for_each(|roll| roll.stmt.each_operand(|operand| steering.push(operand)));
    // What the rolls read stays as it is, or it would be worked out twice.
    let pinned: FxHashSet<Reg> = graph.cone(steering).into_iter().collect();
    let cone = graph.cone(roots.iter().copied());
    // For each node, the fold of its one user, where it has just one.
    let mut used_by: FxHashMap<Reg, Option<BinOp>> = roots
        .iter()
        .filter_map(|it| Some((it.reg()?, None)))
        .collect();
    for op in cone
        .iter()
        .filter_map(|reg| graph.definition((*reg).into()))
    {
        op.each_operand(|operand| {
            if let Some(reg) = operand.reg() {
                used_by
                    .entry(reg)
                    .and_modify(|it| *it = None)
                    .or_insert(fold_of(op));
            }
        });
    }
    let is_inner = |graph: &mut Graph, reg: Reg| {
        let own = graph.definition(reg.into()).and_then(fold_of);
        own.is_some() && own == used_by[&reg] && !pinned.contains(&reg)
    };
    let mut regrouper = Regrouper {
        graph,
        recipe,
        times: FxHashMap::default(),
    };
    let mut values = FxHashMap::default();
    for &reg in &cone {
        let graph = &mut *regrouper.graph;
        let is_whole = !pinned.contains(&reg) && !is_inner(graph, reg);
        let fold = is_whole.then(|| graph.fold(reg, is_inner)).flatten();
        match fold.filter(|fold| fold.leaves.len() > 2) {
            Some(mut fold) => {
                (fold.leaves.iter_mut()).for_each(|(leaf, _)| *leaf = replaced(&values, *leaf));
                values.insert(reg, regrouper.in_order(fold));
            }
            None => graph.replace(&[reg], &mut values),
        }
    }
    roots.iter().map(|root| replaced(&values, *root)).collect()
}

struct Regrouper<'a, 'b> {
    graph: &'a mut Graph<'b>,
    recipe: &'a Recipe,
    /// Of the last roll that each node waits for, if it waits for any.
    times: FxHashMap<Reg, Option<usize>>,
}

impl Regrouper<'_, '_> {
    fn time(&mut self, node: Operand) -> Option<usize> {
        let reg = node.reg()?;
        if let Some(time) = self.times.get(&reg) {
            return *time;
        }
        let unknown = post_order([node], &mut FxHashSet::default(), |reg, next| {
            let op = self
                .graph
                .definition(reg.into())
                .filter(|_| !self.times.contains_key(&reg));
            op.iter().for_each(|op| op.each_operand(&mut *next))
        });
        self.graph.work += 60 * unknown.len();
        for reg in unknown {
            let mut time = self
                .recipe
                .roll_of
                .get(&reg)
                .map(|roll| self.recipe.rolls[*roll].time);
            if let Some(op) = self
                .graph
                .definition(reg.into())
                .filter(|_| !self.times.contains_key(&reg))
            {
                op.each_operand(|it| time = time.max(it.reg().and_then(|reg| self.times[&reg])));
            }
            self.times.entry(reg).or_insert(time);
        }
        self.times[&reg]
    }

    /// Whatever comes from outside the pools goes last, so that they can be solved apart from it.
    fn in_order(&mut self, mut fold: Fold) -> Operand {
        if fold.op != BinOp::Add {
            self.join_comparisons(&mut fold);
        }
        (fold.leaves).sort_by_cached_key(|(leaf, _)| self.time(*leaf).unwrap_or(usize::MAX));
        self.graph.chain(fold.op, &fold.leaves)
    }

    fn join_comparisons(&mut self, fold: &mut Fold) {
        // By the comparison, its later side and whether that is on the right: the earlier sides.
        let mut groups = std::collections::BTreeMap::<_, Vec<(Operand, i32)>>::new();
        fold.leaves.retain(|(leaf, _)| {
            let Some(&Op::Binary(op @ (BinOp::Lt | BinOp::Le), a, b)) =
                self.graph.definition(*leaf)
            else {
                return true;
            };
            let Some((left, right)) = self.time(a).zip(self.time(b)).filter(|(a, b)| a != b) else {
                return true;
            };
            let (earlier, later) = if left < right { (a, b) } else { (b, a) };
            groups
                .entry((op == BinOp::Lt, later, left < right))
                .or_default()
                .push((earlier, 1));
            false
        });
        for ((is_strict, later, is_right), mut leaves) in groups {
            let way = if is_right == (fold.op == BinOp::Max) {
                BinOp::Min
            } else {
                BinOp::Max
            };
            leaves.sort_by_cached_key(|(leaf, _)| self.time(*leaf));
            let earlier = self.graph.chain(way, &leaves);
            let (a, b) = if is_right {
                (earlier, later)
            } else {
                (later, earlier)
            };
            let op = if is_strict { BinOp::Lt } else { BinOp::Le };
            fold.leaves.push((self.graph.binary(op, a, b), 1));
        }
    }
}
