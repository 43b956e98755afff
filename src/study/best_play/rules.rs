//! Situations to the fewest rules that give the option taken in each.
//!
//! First the variables that make no difference go, one at a time: one can go if no two situations that differ only in
//! it and in those already gone take different options. The rest are put in an order. The values of the first are
//! merged into ranges, for as long as the later variables still settle the option within the range, and each range is
//! then split likewise by the next variable. With `h` for heal and `a` for attack:
//!
//! ```text
//!            life 1  2  3                 foe under 3                  attack
//!     foe 1       a  a  a                 foe 3 or more, life under 3  heal
//!     foe 2       a     a         to      foe 3 or more, life 3        attack
//!     foe 3       h  h  a
//!     foe 4          h  a
//! ```
//!
//! Each row has a key, which is the sum of a hash for each variable still in play, so to leave one out is a
//! subtraction. Two keys that are equal by chance can only keep apart what might have been merged.

use rustc_hash::FxHashMap;

use super::scoring::scored;
use crate::findings::strategy::{Condition, Rule, Situations, Variable, VariableSource};

/// More than this are no use to a reader.
const MOST_RULES: usize = 300;

/// Other sets and orders of variables are tried until this many values have been looked at.
const SEARCH_WORK: usize = 3_000_000;

/// The variables that the decision depends on, and its rules if they are few enough.
///
/// The variables come in the order in which a reader would sooner see them. `fixed` are those that have one value for
/// each statement that the rows came from.
pub(super) fn find(table: &Situations, fixed: &[usize]) -> (Vec<usize>, Option<Vec<Rule>>) {
    let all: Vec<usize> = (0..table.variables.len()).collect();
    let cost = table.rows.len() * all.len().max(1);
    let mut tries = (SEARCH_WORK / cost.max(1)).clamp(1, 200);
    let favourites = (0..all.len().max(1)).take(tries.div_ceil(4));
    let mut layouts: Vec<Layout> = Vec::new();
    for favourite in favourites {
        let mut preferred = all.clone();
        if let Some(first) = preferred.get_mut(..=favourite) {
            first.rotate_right(1);
        }
        let layout = Layout::of(table, &preferred, fixed);
        if !layouts.contains(&layout) {
            layouts.push(layout);
        }
    }
    let unnamed = |layout: &Layout| {
        let sources = layout.order.iter().map(|it| table.variables[*it].source);
        sources.filter(|it| *it != VariableSource::Named).count()
    };
    let fewest = layouts.iter().map(unnamed).min();
    layouts.retain(|layout| Some(unnamed(layout)) == fewest);

    tries = tries.div_ceil(layouts.len());
    let mut best = (layouts[0].order.clone(), None::<Vec<Rule>>);
    for layout in layouts.iter().flat_map(|it| it.orders().take(tries)) {
        let room = best.1.as_ref().map_or(MOST_RULES, |rules| rules.len() - 1);
        if let Some(rules) = layout.rules(table, room) {
            best = (layout.order, Some(rules));
        }
    }
    best
}

/// Variables that settle the option, in the order in which they are split.
#[derive(Clone, PartialEq)]
struct Layout {
    order: Vec<usize>,
    /// How many of the first tell which of the others are known. They stay in front.
    leading: usize,
}

impl Layout {
    fn of(table: &Situations, preferred: &[usize], fixed: &[usize]) -> Self {
        let option = |row: usize| u64::from(table.rows[row].option);
        let has_gaps = |it: &usize| table.variables[*it].ranks.contains(&Variable::UNKNOWN);
        let whole: Vec<usize> = (preferred.iter().copied().filter(|it| !has_gaps(it))).collect();
        let (mut leading, mut rest) = (Vec::new(), Vec::new());
        if whole.len() == preferred.len() || settles(&keys(table, &whole), option) {
            rest = needed(table, &whole, &[], option);
        } else {
            // That a variable is unknown is nothing that a player can look up, so something else must tell her.
            let tellers: Vec<_> = whole.into_iter().filter(|it| fixed.contains(it)).collect();
            leading = needed(table, &tellers, &[], |row| gaps(table, preferred, row));
            let others = preferred.iter().filter(|it| !leading.contains(it));
            rest.extend(others);
            rest = needed(table, &rest, &leading, option);
        }
        // The variable with the most values gains most from being merged last.
        rest.sort_by_key(|it| (table.variables[*it].values.len(), *it));
        Self {
            leading: leading.len(),
            order: [leading, rest].concat(),
        }
    }

    /// Itself, and then every other order of the variables that may move.
    fn orders(&self) -> impl Iterator<Item = Self> {
        let free = self.order.len() - self.leading;
        let count = (1..=free).fold(1, usize::saturating_mul);
        (0..count).map(move |mut number| {
            let mut layout = self.clone();
            for start in self.leading..self.order.len() {
                let choices = self.order.len() - start;
                layout.order[start..=start + number % choices].rotate_right(1);
                number /= choices;
            }
            layout
        })
    }

    fn rules(&self, table: &Situations, room: usize) -> Option<Vec<Rule>> {
        let mut splitter = Splitter {
            table,
            layout: self,
            keys: keys(table, &self.order),
            conditions: vec![Condition::ANY; self.order.len()],
            rules: Vec::new(),
            room,
        };
        splitter.split(&mut Vec::from_iter(0..table.rows.len()), 0)?;
        Some(splitter.rules)
    }
}

fn hash(variable: usize, rank: u32) -> u64 {
    // The finaliser of SplitMix64.
    let mut bits = (variable as u64 + 1) << 32 | u64::from(rank);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

fn keys(table: &Situations, variables: &[usize]) -> Vec<u64> {
    let mut keys = vec![0_u64; table.rows.len()];
    for &variable in variables {
        for (key, rank) in keys.iter_mut().zip(&table.variables[variable].ranks) {
            *key = key.wrapping_add(hash(variable, *rank));
        }
    }
    keys
}

/// Stands for which of these variables are unknown in a row.
fn gaps(table: &Situations, variables: &[usize], row: usize) -> u64 {
    let unknown =
        (variables.iter()).filter(|it| table.variables[**it].ranks[row] == Variable::UNKNOWN);
    unknown.fold(0, |sum, it| sum.wrapping_add(hash(*it, 0)))
}

/// Whether rows with one key always have one answer.
fn settles(keys: &[u64], answer: impl Fn(usize) -> u64) -> bool {
    let mut seen = FxHashMap::default();
    let mut rows = keys.iter().enumerate();
    rows.all(|(row, key)| *seen.entry(*key).or_insert(answer(row)) == answer(row))
}

/// Those of `preferred` that it takes, along with `kept`, to settle the answer. The last are the first to go.
fn needed(
    table: &Situations,
    preferred: &[usize],
    kept: &[usize],
    answer: impl Fn(usize) -> u64,
) -> Vec<usize> {
    let mut with = keys(table, &[preferred, kept].concat());
    let mut needed = preferred.to_vec();
    for &variable in preferred.iter().rev() {
        let pairs = with.iter().zip(&table.variables[variable].ranks);
        let without: Vec<u64> =
            (pairs.map(|(key, rank)| key.wrapping_sub(hash(variable, *rank)))).collect();
        if settles(&without, &answer) {
            with = without;
            needed.retain(|own| *own != variable);
        }
    }
    needed
}

struct Splitter<'a> {
    table: &'a Situations,
    layout: &'a Layout,
    keys: Vec<u64>,
    conditions: Vec<Condition>,
    rules: Vec<Rule>,
    room: usize,
}

impl Splitter<'_> {
    /// `None` once the rules are too many.
    fn split(&mut self, rows: &mut [usize], level: usize) -> Option<()> {
        let (table, order) = (self.table, &self.layout.order);
        if self.is_settled(rows) {
            let (conditions, option) = (self.conditions.clone(), table.rows[rows[0]].option);
            self.rules
                .push(scored(table, order, conditions, option, rows));
            return (self.rules.len() <= self.room).then_some(());
        }
        let variable = *order.get(level)?;
        let ranks = &table.variables[variable].ranks;
        rows.sort_by_key(|row| ranks[*row]);
        for &row in &*rows {
            self.keys[row] = self.keys[row].wrapping_sub(hash(variable, ranks[row]));
        }
        let mut start = 0;
        while start < rows.len() {
            let end = start + self.longest_range(&rows[start..], level);
            self.conditions[level] = Condition {
                low: ranks[rows[start]],
                high: ranks[rows[end - 1]],
                is_open: [start == 0, end == rows.len()],
            };
            self.split(&mut rows[start..end], level + 1)?;
            start = end;
        }
        self.conditions[level] = Condition::ANY;
        Some(())
    }

    fn is_settled(&self, rows: &[usize]) -> bool {
        let option = |row: &usize| self.table.rows[*row].option;
        rows.iter().all(|row| option(row) == option(&rows[0]))
    }

    /// How many of these rows, from the first, can share a range of the variable at this level.
    fn longest_range(&self, rows: &[usize], level: usize) -> usize {
        let (table, order) = (self.table, &self.layout.order);
        let ranks = &table.variables[order[level]].ranks;
        let option = |row: usize| table.rows[row].option;
        let mut seen = FxHashMap::default();
        let (mut length, mut is_settled, mut knows_alike) = (0, true, true);
        for same in rows.chunk_by(|a, b| ranks[*a] == ranks[*b]) {
            is_settled &= same.iter().all(|row| option(*row) == option(rows[0]));
            if level < self.layout.leading {
                let first = gaps(table, order, rows[0]);
                knows_alike &= same.iter().all(|row| gaps(table, order, *row) == first);
            }
            let agrees =
                |row: &usize| *seen.entry(self.keys[*row]).or_insert(option(*row)) == option(*row);
            let fits = same.iter().all(agrees) && (is_settled || knows_alike);
            if !fits {
                return if length == 0 { same.len() } else { length };
            }
            length += same.len();
        }
        length
    }
}
