//! Which figures a sensitivity study is about, and their findings in the scenario as it stands.

use crate::diagnostic::{Diagnostic, Result};
use crate::findings::sensitivity::NIGHT_WON;
use crate::findings::{Command, Figure, Findings, Measure, Run, RunConfig, figures};
use crate::phrases::some_names;
use crate::study::prepared::Study;
use crate::study::{night, setup, warnings};

/// In the order of `names`. With none, every measure but the steps of tracks, or for a night the chance of winning it.
pub(super) fn chosen(study: &Study, names: &[String]) -> Result<Vec<Figure>> {
    let (measures, mut chosen) = (study.measures(), Vec::new());
    let default = [NIGHT_WON.to_owned()];
    let names = match names {
        [] if study.scenario().night.is_some() => &default[..],
        [] => {
            let is_a_step = |figure: &Figure| measures[figure.measure.index()].steps.is_some();
            let (steps, others): (Vec<_>, Vec<_>) = figures(measures).partition(is_a_step);
            return Ok(if others.is_empty() { steps } else { others });
        }
        names => names,
    };
    for name in names {
        let is_named = |figure: &Figure| {
            let rest = measures[figure.measure.index()]
                .name
                .strip_prefix(name.trim());
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let mut named: Vec<Figure> = figures(measures).filter(is_named).collect();
        if named.is_empty() {
            return Err(no_such_measure(name, measures));
        }
        named.retain(|figure| !chosen.contains(figure));
        chosen.append(&mut named);
    }
    Ok(chosen)
}

fn no_such_measure(name: &str, measures: &[Measure]) -> Diagnostic {
    const MOST_NAMED: usize = 12;
    let names = measures.iter().map(|measure| &measure.name);
    let some = some_names(names.clone(), MOST_NAMED);
    Diagnostic::error(format!(
        "`--measure` names `{name}`, and there is no such measure"
    ))
    .suggest(name, names)
    .help(format!("this scenario measures {some}"))
}

/// With no charts, goals or comparisons, since the runs hold only some of the measures.
pub(super) fn findings(
    study: Study,
    answers: Vec<(Run, bool)>,
    config: RunConfig,
    command: Command,
) -> Findings {
    let (runs, imprecise): (Vec<Run>, Vec<bool>) = answers.into_iter().unzip();
    let (grid, compiled) = (&study.grid, &study.compiled);
    let mut warnings = study.warnings.clone();
    warnings.extend(warnings::about_figures(
        grid,
        &compiled.measures,
        &runs,
        &study.cancel,
    ));
    warnings.extend(warnings::about_precision(grid, &imprecise, config));
    let scenario = &*grid.scenario;
    Findings {
        name: scenario.name.clone(),
        title: scenario.title.clone().or_else(|| night::title(grid)),
        night: None,
        best_play: None,
        description: scenario.description.clone(),
        is_quick_question: false,
        command,
        config,
        rules: setup::rules(scenario),
        axes: setup::axes(scenario, &compiled.settings),
        variants: setup::variants(scenario, &compiled.settings),
        cases: setup::cases(grid),
        verdicts: Vec::new(),
        measures: compiled.measures.clone().into(),
        groups: Vec::new(),
        runs: runs.into(),
        comparisons: Vec::new(),
        charts: Vec::new(),
        uncharted: 0,
        solves: Vec::new(),
        expects: Vec::new(),
        notes: study.notes.clone(),
        warnings,
    }
}
