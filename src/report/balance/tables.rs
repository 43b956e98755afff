//! The best design beside today's, knob by knob and goal by goal, and the list of designs.

use super::words::{best_name, goals, knob_name};
use crate::analysis::Standing;
use crate::findings::{Balance, Check, Design, Expect, Knob};
use crate::phrases::counted;
use crate::report::amount::trimmed;
use crate::report::story;
use crate::report::table::{Entry, Row, Table};
use crate::report::text::{plain, words};

/// With at most `rows` designs.
pub(super) fn tables(balance: &Balance, rows: usize) -> [Table; 3] {
    [knobs(balance), by_goal(balance), designs(balance, rows)]
}

fn row(name: String, entries: impl IntoIterator<Item = String>) -> Row {
    Row {
        names: vec![name],
        entries: entries.into_iter().map(Entry::of).collect(),
    }
}

fn shown((knob, place): (&Knob, &usize)) -> String {
    plain(&knob.axis.values[*place].shown)
}

fn knobs(balance: &Balance) -> Table {
    let headings = ["Today", best_name(balance), "Steps"];
    let each = balance.knobs.iter().zip(&balance.designs[0].places);
    let rows = each.map(|(knob, place)| {
        let today = plain(knob.today.as_deref().unwrap_or("n/a"));
        let steps = knob.steps[*place].to_string();
        row(knob_name(knob), [today, shown((knob, place)), steps])
    });
    let mut table = Table::with_headings("The knobs", &["Knob"], headings);
    table.rows = rows.collect();
    if balance.knobs.iter().any(|knob| knob.today.is_none()) {
        let note = "n/a: it has no one value today, so any value counts as a step.";
        table.notes.push(note.to_owned());
    }
    table
}

fn by_goal(balance: &Balance) -> Table {
    let each = balance.today.expects.iter().zip(&balance.best).zip(1..);
    let rows = each.map(|((today, best), number): (_, usize)| {
        let cells = [figures(today), outcome(today), figures(best), outcome(best)];
        row(number.to_string(), cells)
    });
    let headings = ["Today", "Test", best_name(balance), "Test"];
    Table {
        rows: rows.collect(),
        notes: goals(balance),
        ..Table::with_headings("Goal by goal", &["Goal"], headings)
    }
}

/// The least and the greatest over its cases.
fn figures(expect: &Expect) -> String {
    let value = |check: &&Check| check.estimate.map_or(0.0, |estimate| estimate.value);
    let mut known: Vec<_> = (expect.checks.iter())
        .filter(|check| check.estimate.is_some())
        .collect();
    known.sort_by(|a, b| value(a).total_cmp(&value(b)));
    let ends = [known.first(), known.last()].map(|end| story::found(&expect.test, end?));
    match ends {
        [Some(least), Some(most)] if least != most => {
            format!(
                "{} to {most}",
                least.trim_end_matches(" points").trim_end_matches(" point")
            )
        }
        [only, _] => only.unwrap_or("n/a".to_owned()),
    }
}

fn outcome(expect: &Expect) -> String {
    let all = expect.checks.len();
    for (standing, word) in [(Standing::Missed, "missed"), (Standing::TooClose, "unsure")] {
        let alike = expect.checks.iter().filter(|it| it.standing == standing);
        match alike.count() {
            0 => {}
            _ if all == 1 => return word.to_owned(),
            some => return format!("{word} in {some} of {all}"),
        }
    }
    "met".to_owned()
}

fn designs(balance: &Balance, most: usize) -> Table {
    let names: Vec<_> = balance.knobs.iter().map(knob_name).collect();
    // A first part that all share says nothing, and a heading wraps only at its spaces.
    let first = names[0].split_inclusive('.').next().unwrap_or_default();
    let is_shared = first.ends_with('.') && names.iter().all(|name| name.starts_with(first));
    let start = if is_shared { first.len() } else { 0 };
    let knobs = names.iter().map(|name| words(&name[start..]));
    let headings = knobs.chain(["Meets", "Miss", "Change"].map(str::to_owned));
    let line = |(design, rank): (&Design, usize)| {
        let meets = match design.standing {
            Standing::Met => "yes",
            Standing::TooClose => "unsure",
            Standing::Missed => "no",
        };
        let miss = match design.miss {
            miss if miss > 0.0 && miss < 0.001 => "<0.001".to_owned(),
            miss => trimmed(miss, 3),
        };
        let values = balance.knobs.iter().zip(&design.places).map(shown);
        let rest = [meets.to_owned(), miss, design.change.to_string()];
        row(rank.to_string(), values.chain(rest))
    };
    let mut table = Table::with_headings("The leading designs", &["Rank"], headings);
    table.rows = balance
        .designs
        .iter()
        .zip(1..)
        .take(most)
        .map(line)
        .collect();
    if balance.designs.len() > most {
        let rest = counted(balance.designs.len() - most, "more design");
        table.notes.push(format!("balance.csv has {rest}."));
    }
    table
}
