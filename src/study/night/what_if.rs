//! Plays a night again with one thing changed: a foe more or fewer, another rest, or other targets.
//!
//! There may be a dozen of these, and they need only show which changes matter. So each gets a small share of
//! the trials that the night itself had, and its interval says so.

use crate::analysis::{Difference, Distribution, Estimate};
use crate::compile::{self, NightChange, NightOutline, Targeting};
use crate::diagnostic::Result;
use crate::engine::simulate::Simulation;
use crate::findings::RunConfig;
use crate::findings::night::{Fate, WhatIf};
use crate::scenario::night::{Night, Rest};
use crate::study::prepared::Study;
use crate::study::{best_play, workers};

/// The share of the night's own trials, and the limits on the number that this comes to.
const SHARE: u64 = 20;
const TRIALS: (u64, u64) = (2_000, 250_000);

pub(super) fn all(
    study: &Study,
    night: &Night,
    outline: &NightOutline,
    as_it_stands: Fate<Estimate>,
    config: RunConfig,
) -> Result<Vec<WhatIf>> {
    let (case, changes) = (study.grid.case(0), changes(night, outline));
    let trials = as_it_stands
        .won
        .trials
        .map_or(TRIALS.1 / 10, |own| (own / SHARE).clamp(TRIALS.0, TRIALS.1));
    let played = workers::in_order(changes.len(), |index, _| {
        let change = changes[index];
        study.cancel.check()?;
        // A night that the rules refuse, such as one with a foe too many, is no reason to withhold the real one.
        let Ok(program) = compile::compile_changed(&case, change, outline) else {
            return Ok(None);
        };
        // Nor is a goal that it does not measure, or a strategy that is out of reach.
        let Ok(program) = best_play::replay(program, &study.target, &study.cancel) else {
            return Ok(None);
        };
        let stream = [
            study.grid.stream(0, config.seed),
            format!("{change:?}").into_bytes(),
        ]
        .concat();
        let mut simulation = Simulation::new(&program, &stream);
        if simulation.run_to(trials, &study.cancel, &|_| {}).is_err() {
            return Ok(None);
        }
        let mut tallies = simulation.tallies().into_iter();
        let fate = as_it_stands.map(|before| {
            let tally = tallies
                .next()
                .expect("a changed night measures its fate, in order");
            let after = Distribution::new(tally).chances(1..2, config.confidence)[0];
            (
                after,
                Difference::between(&after, &before, config.confidence, changes.len()),
            )
        });
        Ok(Some(WhatIf { change, fate }))
    })?;
    Ok(played.into_iter().flatten().collect())
}

fn changes(night: &Night, outline: &NightOutline) -> Vec<NightChange> {
    let mut changes = Vec::new();
    for (position, encounter) in outline.encounters.iter().enumerate() {
        if encounter.commonest_foe.is_some() {
            changes
                .extend((encounter.foes.len() > 1).then_some(NightChange::OneFoeFewer(position)));
            changes.push(NightChange::OneFoeMore(position));
        }
    }
    let is_new = |rest: &Rest| {
        night.encounters[1..]
            .iter()
            .any(|encounter| encounter.rest != *rest)
    };
    changes.extend(
        Rest::ALL
            .map(|(_, rest)| rest)
            .into_iter()
            .filter(is_new)
            .map(NightChange::Rest),
    );

    // Whom to attack is a choice only where there are several.
    let has_a_choice = [
        outline.encounters.iter().any(|it| it.foes.len() > 1),
        outline.heroes.len() > 1,
    ];
    for (side, change) in [
        (1, NightChange::FoesTarget as fn(_) -> _),
        (0, NightChange::HeroesTarget),
    ] {
        let now = || {
            outline
                .encounters
                .iter()
                .filter_map(|it| Some(it.targeting?[side]))
        };
        let is_new = |other: &Targeting| has_a_choice[side] && now().any(|own| own != *other);
        changes.extend(Targeting::ALL.into_iter().filter(is_new).map(change));
    }
    changes
}
