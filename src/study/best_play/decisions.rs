//! The solver's tables to a run's strategy, with a decision for each choice as it is written.

use std::path::Path;

use super::origins::Code;
use super::{rules, situations, thumb};
use crate::diagnostic::Result;
use crate::engine::best_play;
use crate::findings::RunId;
use crate::findings::strategy::{Decision, Situations, Strategy, Written};
use crate::phrases::portable;
use crate::program::{ChoicePlace, Chooser};
use crate::study::selection::Grid;

/// A whole study keeps no more situations than this, shared equally between its runs.
const MOST_KEPT: usize = 5_000_000;

/// More exact rules than this are hard to keep in mind.
const MOST_LEARNT: usize = 12;

/// `copies` are the statements that inlining and unrolling made of the choices.
pub(in crate::study) fn strategy(
    grid: &Grid,
    run: usize,
    value: f64,
    copies: &[best_play::Decision],
) -> Result<Strategy> {
    let code = Code::of(&grid.scenario);
    let mut places: Vec<Vec<&best_play::Decision>> = Vec::new();
    for copy in copies {
        match (places.iter_mut()).find(|it| it[0].place.span == copy.place.span) {
            Some(alike) => alike.push(copy),
            None => places.push(vec![copy]),
        }
    }
    let all: usize = copies.iter().map(|it| it.situations.len()).sum();
    let share = (MOST_KEPT / grid.runs()) as f64 / all as f64;
    let (mut decisions, mut idle) = (Vec::new(), Vec::new());
    for alike in places {
        let written = written(&alike[0].place);
        if alike.iter().any(|it| !it.matters) {
            idle.push(written.clone());
        }
        let (mut situations, fixed) = situations::joined(&alike, &code);
        let count = situations.rows.len();
        if count == 0 {
            continue;
        }
        grid.cancel.check()?;
        let (depends_on, rules) = rules::find(&situations, &fixed);
        grid.cancel.check()?;
        let is_long = rules.as_ref().is_none_or(|it| it.len() > MOST_LEARNT);
        let rules_of_thumb = is_long.then(|| thumb::find(&situations, &depends_on));
        if share < 1.0 {
            keep_commonest(&mut situations, (share * count as f64).ceil() as usize);
        }
        decisions.push(Decision {
            written,
            situations,
            depends_on,
            rules,
            rules_of_thumb,
            count,
        });
    }
    Ok(Strategy {
        run: RunId::new(run),
        value,
        decisions,
        idle,
    })
}

fn written(place: &ChoicePlace) -> Written {
    let (line, column) = place.span.line_and_column();
    Written {
        text: place.span.text().to_owned(),
        file: portable(Path::new(&place.span.source.name)),
        line,
        column,
        is_opponents: place.chooser == Chooser::Opponent,
    }
}

fn keep_commonest(table: &mut Situations, count: usize) {
    let mut kept = Vec::from_iter(0..table.rows.len());
    kept.sort_by(|a, b| table.rows[*b].visits.total_cmp(&table.rows[*a].visits));
    kept.truncate(count);
    let ties = (0..)
        .zip(&kept)
        .flat_map(|(new, old)| table.tied(*old).map(move |it| (new, it)));
    table.ties = ties.collect();
    table.rows = kept.iter().map(|it| table.rows[*it]).collect();
    for variable in &mut table.variables {
        variable.ranks = kept.iter().map(|it| variable.ranks[*it]).collect();
    }
}
