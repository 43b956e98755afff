//! The solver's tables for the copies of one choice to a single table, under the script's own names.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::options;
use super::origins::Code;
use crate::engine::best_play::{Decision, Worth};
use crate::findings::Value;
use crate::findings::strategy::{Situation, Situations, Variable, VariableSource};
use crate::program::{self, Origin, event};
use crate::rational::Rational;

/// Also gives the positions of the variables that have one value in each copy.
pub(super) fn joined(copies: &[&Decision], code: &Code) -> (Situations, Vec<usize>) {
    let (options, positions) = options::named(copies);
    let mut table = Situations {
        options,
        ..Situations::default()
    };
    let mut kept: Vec<(&Decision, Vec<usize>)> = Vec::new();
    for (&copy, options) in copies.iter().zip(&positions) {
        let rows = (0..copy.situations.len()).filter(|it| add_row(&mut table, copy, *it, options));
        kept.extend(Some((copy, Vec::from_iter(rows))).filter(|(_, rows)| !rows.is_empty()));
    }
    let mut fixed = Vec::new();
    let mut columns = columns(&kept);
    columns.sort_by_key(|it| (it.key.source, it.calls_up));
    for column in columns {
        let Some(mut variable) = column.variable(&kept) else {
            continue;
        };
        if column.key.source == VariableSource::Named {
            let first = column.copies.iter().position(Option::is_some).unwrap_or(0);
            variable.line =
                code.line_that_sets(&variable.name, &kept[first].0.place, column.calls_up);
        }
        let is_taken = |name: &str| table.variables.iter().any(|it| it.name == name);
        let further = (2..).map(|number| format!("{} ({number})", variable.name));
        let names = [variable.name.clone()]
            .into_iter()
            .chain(column.key.in_full());
        variable.name = names
            .chain(further)
            .find(|it| !is_taken(it))
            .unwrap_or_default();
        if (column.copies.iter()).all(|it| it.as_ref().is_some_and(|it| it.values.len() == 1)) {
            fixed.push(table.variables.len());
        }
        table.variables.push(variable);
    }
    (table, fixed)
}

/// False where only one option is open, which leaves nothing to decide.
fn add_row(table: &mut Situations, copy: &Decision, index: usize, options: &[u32]) -> bool {
    let situation = &copy.situations[index];
    let taken = copy.worths[situation.taken as usize];
    let option = |worth: &Worth| options[worth.option as usize];
    let open = copy.open(situation);
    let others = || open.iter().filter(|it| option(it) != option(&taken));
    let cost = |worth: &Worth| match worth.mean.zip(taken.mean) {
        _ if worth.is_best => 0.0,
        Some((own, best)) => (own - best).abs().max(f64::MIN_POSITIVE),
        None => f64::INFINITY,
    };
    let Some(next_best) = others().min_by(|a, b| cost(a).total_cmp(&cost(b))) else {
        return false;
    };
    let row = table.rows.len() as u32;
    (table.ties).extend(others().filter(|it| it.is_best).map(|it| (row, option(it))));
    table.rows.push(Situation {
        visits: situation.visits,
        option: option(&taken),
        next_best: option(next_best),
        cost: cost(next_best),
    });
    true
}

/// What makes a variable of one copy the same as that of another.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    source: VariableSource,
    name: String,
    function: Option<Arc<str>>,
}

struct Column<'a> {
    key: Key,
    calls_up: usize,
    /// `None` for a copy that does not know it.
    copies: Vec<Option<Values<'a>>>,
}

#[derive(Clone)]
struct Values<'a> {
    values: Vec<Scalar>,
    /// For each situation. Empty where there is one value.
    positions: &'a [u32],
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Scalar {
    Truth(bool),
    Number(Rational),
    Label(Arc<str>),
}

fn columns<'a>(kept: &[(&'a Decision, Vec<usize>)]) -> Vec<Column<'a>> {
    let (mut columns, mut positions) = (Vec::<Column>::new(), FxHashMap::default());
    // The outermost call that is not the same for all.
    let call = |copy: &'a Decision, depth: usize| copy.place.calls.get(depth);
    let deepest = kept.iter().map(|(it, _)| it.place.calls.len()).max();
    let parting = (0..deepest.unwrap_or(0)).find(|depth| {
        kept.iter()
            .any(|(it, _)| call(it, *depth) != call(kept[0].0, *depth))
    });
    for (index, (copy, _)) in kept.iter().enumerate() {
        let mut add = |(mut key, calls_up): (Key, usize), values: Vec<Scalar>, own: &'a [u32]| {
            // Two unfinished expressions of one copy may be spelt alike.
            while (positions.get(&key))
                .is_some_and(|it: &usize| columns[*it].copies[index].is_some())
            {
                key.name += "′";
            }
            let position = *positions.entry(key.clone()).or_insert_with(|| {
                let copies = vec![None; kept.len()];
                columns.push(Column {
                    key,
                    calls_up,
                    copies,
                });
                columns.len() - 1
            });
            columns[position].copies[index] = Some(Values {
                values,
                positions: own,
            });
        };
        for part in &copy.parts {
            let unnamed = || Key::other(VariableSource::Unnamed, "an earlier result");
            let key = part.variable.as_ref().map_or_else(unnamed, Key::of);
            add(
                key,
                part.values.iter().map(Scalar::of).collect(),
                &part.positions,
            );
        }
        for (variable, value) in &copy.fixed {
            add(Key::of(variable), vec![Scalar::of(value)], &[]);
        }
        let number = |number: usize| vec![Scalar::Number((number as i64).into())];
        if let Some(call) = parting.and_then(|depth| call(copy, depth)) {
            let line = call.line_and_column().0;
            add(
                Key::other(VariableSource::Unnamed, "the calling line"),
                number(line),
                &[],
            );
        }
        add(
            Key::other(VariableSource::Occasion, "occasion"),
            number(index + 1),
            &[],
        );
    }
    columns
}

impl Key {
    /// With how many calls up it is.
    fn of(variable: &program::Variable) -> (Self, usize) {
        let name = variable
            .name
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        match &variable.origin {
            Origin::Declared { calls_up, function } => {
                let (source, function) = (VariableSource::Named, function.clone());
                (
                    Self {
                        source,
                        name,
                        function,
                    },
                    *calls_up,
                )
            }
            Origin::Expression(_) => Self::other(VariableSource::Unnamed, &name),
        }
    }

    fn other(source: VariableSource, name: &str) -> (Self, usize) {
        let (name, function) = (name.to_owned(), None);
        (
            Self {
                source,
                name,
                function,
            },
            0,
        )
    }

    /// For a variable whose name a nearer one has taken.
    fn in_full(&self) -> Option<String> {
        let home = self.function.as_deref().unwrap_or("the script");
        (self.source == VariableSource::Named).then(|| format!("{} in {home}", self.name))
    }
}

impl Column<'_> {
    /// `None` if it is the same in all the rows that know it.
    fn variable(&self, kept: &[(&Decision, Vec<usize>)]) -> Option<Variable> {
        let position =
            |own: &Values, row: usize| own.positions.get(row).map_or(0, |it| *it as usize);
        let mut all = BTreeSet::new();
        for (own, (_, rows)) in self.copies.iter().zip(kept) {
            let Some(own) = own else { continue };
            let mut is_met = vec![false; own.values.len()];
            let rows = if own.values.len() == 1 {
                &rows[..1]
            } else {
                rows
            };
            rows.iter()
                .for_each(|row| is_met[position(own, *row)] = true);
            all.extend(
                own.values
                    .iter()
                    .zip(is_met)
                    .filter(|it| it.1)
                    .map(|it| it.0),
            );
        }
        let all = Vec::from_iter(all);
        if all.len() < 2 {
            return None;
        }
        let mut ranks = Vec::new();
        for (own, (_, rows)) in self.copies.iter().zip(kept) {
            match own {
                Some(own) => {
                    let rank = |value: &Scalar| all.partition_point(|it| *it < value) as u32;
                    let by_position: Vec<u32> = own.values.iter().map(rank).collect();
                    ranks.extend(rows.iter().map(|row| by_position[position(own, *row)]));
                }
                None => ranks.extend(rows.iter().map(|_| Variable::UNKNOWN)),
            }
        }
        Some(Variable {
            name: self.key.name.clone(),
            source: self.key.source,
            line: None,
            values: all.into_iter().map(Scalar::value).collect(),
            ranks,
        })
    }
}

impl Scalar {
    fn of(value: &event::Value) -> Self {
        match value {
            event::Value::Number(number) => Self::Number((*number).into()),
            event::Value::Fraction(number) => Self::Number(*number),
            event::Value::Truth(truth) => Self::Truth(*truth),
            event::Value::Label(text) => Self::Label(text.clone()),
            event::Value::List(_) | event::Value::Record(_) => {
                unreachable!("a choice knows lists and records by their parts")
            }
        }
    }

    fn value(&self) -> Value {
        match self {
            Self::Truth(truth) => Value::Truth(*truth),
            Self::Number(number) => Value::Number(*number),
            Self::Label(text) => Value::Label(text.to_string()),
        }
    }
}
