//! From a halt in the graph to a refusal in the script's terms.

use std::cmp::Reverse;

use super::explore::Explorer;
use super::names::Names;
use super::refusal::{Growing, Refusal, Taken};
use super::tallies::endless_loop;
use super::work::{Halt, Node};
use crate::program::first_choice;

const MOST_TAKEN: usize = 4;
const MOST_GROWING: usize = 4;

/// For a halt before there is any graph.
pub(super) fn plainly(halt: Halt) -> Refusal {
    match halt {
        Halt::Cancelled => Refusal::Cancelled,
        _ => Refusal::TooLarge {
            situations: 0,
            growing: Vec::new(),
        },
    }
}

pub(super) fn refusal(explorer: &Explorer, halt: Halt) -> Refusal {
    let names = Names::new(explorer.program);
    let taken = |(node, option): (Node, usize)| {
        let (point, key) = explorer.situation(node);
        let (choice, number) = (point.choice()?, point.open(key).nth(option)?);
        Some(Taken {
            place: choice.place.clone(),
            option: names.value(&choice.option(number), |it| names.read(point, key, it)),
        })
    };
    let fault = |fault, last: (Node, usize)| {
        let option = |(node, edge): (Node, usize)| (node, edge - explorer.graph.edges(node).start);
        let way = [last]
            .into_iter()
            .chain(explorer.graph.way_to(last.0).map(option));
        let mut after = Vec::from_iter(way.filter_map(taken).take(MOST_TAKEN));
        after.reverse();
        Some(Refusal::Fault { fault, after })
    };
    let place = |node: Node| Some(explorer.situation(node).0.choice()?.place.clone());
    let found = match halt {
        Halt::TooLarge => Some(too_large(explorer, &names)),
        Halt::Cancelled => None,
        Halt::Fault(it, node, option) => fault(it, (node, option)),
        Halt::Trap(node) => fault(endless_loop(explorer, node), (node, 0)),
        Halt::Unbounded(node, option) => taken((node, option)).map(Refusal::Unbounded),
        Halt::Standoff(node, option) => taken((node, option)).map(Refusal::Standoff),
        Halt::NeverEnds(node) => place(node)
            .or_else(|| Some(first_choice(&explorer.program.body)?.place.clone()))
            .map(Refusal::NeverEnds),
        Halt::EndlessTail(node) => Some(Refusal::EndlessTail(node.and_then(place))),
    };
    found.unwrap_or(plainly(halt))
}

fn too_large(explorer: &Explorer, names: &Names) -> Refusal {
    let points = explorer.code.points.iter().zip(&explorer.situations);
    let (mut growing, mut situations) = (Vec::<Growing>::new(), 0);
    for (point, rows) in points {
        let Some(choice) = point.choice() else {
            continue;
        };
        let keys = Vec::from_iter((0..rows.len()).map(|row| rows.key(row)));
        situations += keys.len();
        for variable in &choice.variables {
            let values = names.part(None, &variable.value, point, &keys).values;
            if let [lowest, .., highest] = &values[..] {
                growing.push(Growing {
                    place: choice.place.clone(),
                    variable: variable.clone(),
                    lowest: lowest.clone(),
                    highest: highest.clone(),
                    distinct: values.len(),
                });
            }
        }
    }
    growing.sort_by_key(|it| Reverse(it.distinct));
    if growing.iter().any(|it| !it.variable.is_unnamed()) {
        growing.retain(|it| !it.variable.is_unnamed());
    }
    let mut seen = rustc_hash::FxHashSet::default();
    growing.retain(|it| seen.insert(it.variable.name.clone()));
    growing.truncate(MOST_GROWING);
    Refusal::TooLarge {
        situations,
        growing,
    }
}
