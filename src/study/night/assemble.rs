//! The outline of a night and the measures of its run, to `findings::Night`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::what_if;
use crate::compile::Combatant;
use crate::diagnostic::Result;
use crate::findings::night::{Encounter, Fate, Hero, Night, State};
use crate::findings::{Figure, MeasureId, Run, RunConfig};
use crate::program::MeasureStep;
use crate::scenario::night::NIGHT;
use crate::study::prepared::Study;

/// `None` unless the study is one night, with one case and one variant.
pub(in crate::study) fn findings(
    study: &Study,
    run: &Run,
    config: RunConfig,
) -> Result<Option<Night>> {
    let (Some(night), Some(outline), 1) = (
        &study.scenario().night,
        &study.compiled.night,
        study.grid.runs(),
    ) else {
        return Ok(None);
    };
    let ids = (0..).map(MeasureId::new);
    let by_path: FxHashMap<_, _> = study
        .measures()
        .iter()
        .map(|it| &it.path[..])
        .zip(ids)
        .collect();
    let find = |fields: &[&str]| {
        let path: Vec<_> = fields
            .iter()
            .map(|field| MeasureStep::Field(Arc::from(*field)))
            .collect();
        by_path.get(&path[..]).copied()
    };
    let id = |fields: &[&str]| find(fields).expect("the compiler measures this in every night");

    let encounters = night
        .encounters
        .iter()
        .zip(&outline.encounters)
        .map(|(asked, found)| {
            let name = &*asked.name;
            let state = |hero: &Combatant| State {
                down: id(&[name, &hero.name, "down"]),
                dead: id(&[name, &hero.name, "dead"]),
                life: id(&[name, &hero.name, "life"]),
                resources: hero
                    .resources
                    .iter()
                    .map(|field| find(&[name, &hero.name, field]))
                    .collect(),
            };
            Encounter {
                name: asked.name.clone(),
                rest: asked.rest,
                tactics: found.tactics.clone(),
                reached: id(&[name, "reached"]),
                won: id(&[name, "won"]),
                wiped: id(&[name, "wiped"]),
                rounds: id(&[name, "rounds"]),
                new_death: id(&[name, "new_death"]),
                heroes: outline.heroes.iter().map(state).collect(),
                foes: found.foes.clone(),
                commonest_foe: found.commonest_foe.clone(),
            }
        });
    let hero = |who: &Combatant| Hero {
        dead: id(&[NIGHT, &who.name, "dead"]),
        who: who.clone(),
    };
    let fate = Fate {
        won: "won",
        wiped: "wiped",
        any_death: "any_death",
    }
    .map(|field| id(&[NIGHT, field]));
    let as_it_stands = fate.map(|measure| {
        run.estimate(Figure {
            measure,
            outcome: None,
        })
        .expect("every trial counts towards the night")
    });
    Ok(Some(Night {
        heroes: outline.heroes.iter().map(hero).collect(),
        encounters: encounters.collect(),
        what_ifs: match config.is_rough {
            true => Vec::new(),
            false => what_if::all(study, night, outline, as_it_stands, config)?,
        },
        fate,
    }))
}
