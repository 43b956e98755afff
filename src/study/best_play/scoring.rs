//! What there is to say of a rule: how often it applies, what the next best option costs, and where they tie.

use crate::findings::strategy::{Condition, Rule, Situations, Ties};

/// `conditions` are on the variables of `order`, and `rows` are those that meet them.
pub(super) fn scored(
    table: &Situations,
    order: &[usize],
    conditions: Vec<Condition>,
    option: u32,
    rows: &[usize],
) -> Rule {
    let is_taken = |row: &usize| table.rows[*row].option == option;
    let is_best = |row: &usize| is_taken(row) || table.tied(*row).any(|it| it == option);
    let taken: Vec<usize> = rows.iter().copied().filter(is_taken).collect();
    let visits = visits_of(table, rows.iter());
    let mut runners_up = taken.iter().map(|row| table.rows[*row].next_best);
    let next_best = runners_up.next();
    let lost = taken.iter().map(|row| table.rows[*row]);
    let lost: f64 = (lost.filter(|it| it.visits > 0.0))
        .map(|it| it.visits * it.cost)
        .sum();
    Rule {
        conditions,
        option,
        visits,
        right: 1.0
            - share(
                visits_of(table, rows.iter().filter(|it| !is_best(it))),
                visits,
            ),
        next_best: next_best.filter(|first| runners_up.all(|it| it == *first)),
        cost: share(lost, visits_of(table, taken.iter())),
        ties: ties(table, order, &taken),
    }
}

fn visits_of<'a>(table: &Situations, rows: impl Iterator<Item = &'a usize>) -> f64 {
    rows.map(|row| table.rows[*row].visits).sum()
}

fn share(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

fn ties(table: &Situations, order: &[usize], rows: &[usize]) -> Ties {
    let (tied, clear): (Vec<usize>, Vec<usize>) =
        rows.iter().partition(|row| table.rows[**row].cost == 0.0);
    let Some(&first) = tied.first() else {
        return Ties::Never;
    };
    if clear.is_empty() {
        return Ties::Always;
    }
    let ranks = |position: usize| &table.variables[order[position]].ranks;
    let tells = |position: &usize| {
        let is_as_first = |row: &usize| ranks(*position)[*row] == ranks(*position)[first];
        let is_known =
            (ranks(*position)[first] as usize) < table.variables[order[*position]].values.len();
        is_known && tied.iter().all(is_as_first) && !clear.iter().any(is_as_first)
    };
    match (0..order.len()).find(tells) {
        Some(position) => Ties::At(position, ranks(position)[first]),
        None => Ties::Sometimes(share(
            visits_of(table, tied.iter()),
            visits_of(table, rows.iter()),
        )),
    }
}
