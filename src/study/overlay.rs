//! Quick questions that were each answered alone, as the cases of one set of findings.

use super::joining::Joining;
use crate::findings::{
    Axis, AxisValue, Case, CaseId, Chart, Dim, Findings, Group, Items, Kind, Value,
};
use crate::scenario::ChartKind;

/// Each roll has a name of its own, and one run or else one axis that names its runs. There is one at least.
/// Numbers are drawn as `kind`.
pub(crate) fn overlay(mut rolls: Vec<(String, Findings)>, kind: ChartKind) -> Findings {
    let is_alone = rolls.len() == 1;
    let mut findings = if is_alone {
        rolls.remove(0).1
    } else {
        joined(&rolls)
    };
    findings
        .charts
        .retain(|chart| chart.kind != Some(ChartKind::AtLeast));
    // By itself, a list is best left to the chart that suits it.
    if is_alone && kind == ChartKind::Distribution {
        return findings;
    }
    for chart in &mut findings.charts {
        let is_a_track = findings.measures[chart.group.parts[0].measure]
            .steps
            .is_some();
        if chart.group.kind == Kind::Number && !is_a_track && chart.kind != Some(ChartKind::Bar) {
            (chart.kind, chart.title) = (Some(kind), None);
            chart.series = (findings.runs.len() > 1).then_some(Dim::Axis(0));
        }
    }
    findings
}

fn joined(rolls: &[(String, Findings)]) -> Findings {
    let all: Vec<&Findings> = rolls.iter().map(|(_, findings)| findings).collect();
    let joining = Joining::new(all.iter().copied());
    let (mut findings, mut names) = (all[0].clone(), Vec::new());
    findings.runs.clear();
    for (position, (name, own)) in rolls.iter().enumerate() {
        for run in &own.runs {
            let mut name = own
                .values(run.case)
                .next()
                .map_or(name, |(_, it)| &it.shown)
                .clone();
            while names.contains(&name) {
                name = format!("{name} (roll {})", position + 1);
            }
            let mut run = joining.run(position, run, own.config.confidence);
            run.case = CaseId::new(names.len());
            findings.runs.push(run);
            names.push(name);
        }
    }
    let value = |name: &String| AxisValue {
        shown: name.clone(),
        id: name.clone(),
        value: Value::Cell(name.clone()),
    };
    findings.title = Some(format!("Odds of {} rolls", names.len()));
    findings.axes = vec![Axis {
        name: "roll".into(),
        short_name: "roll".into(),
        label: None,
        values: names.iter().map(value).collect(),
    }];
    findings.cases = (0..names.len())
        .map(|roll| Case { places: vec![roll] })
        .collect();
    let rolled = all.iter().find(|it| it.runs[0].trials.is_some());
    findings.config = rolled.unwrap_or(&all[0]).config;
    findings.groups = groups(&joining, all.iter().map(|it| it.groups.iter().collect()));
    let charted = all
        .iter()
        .map(|it| it.charts.iter().map(|chart| &chart.group).collect());
    findings.charts = groups(&joining, charted)
        .into_iter()
        .map(Chart::of)
        .collect();
    let scripts: Vec<_> = all.iter().map(|it| it.rules.script.trim()).collect();
    findings.rules.script = scripts.join("\n\n");
    findings.warnings = all.iter().flat_map(|it| it.warnings.clone()).collect();
    findings.notes = all.iter().flat_map(|it| it.notes.clone()).collect();
    findings.notes.dedup();
    findings.best_play = None;
    if all.iter().any(|it| it.best_play.is_some()) {
        findings
            .notes
            .push("The strategy of a roll that chooses is shown when that roll is alone.".into());
    }
    findings.measures = joining.measures;
    findings
}

fn groups<'f>(joining: &Joining, each: impl Iterator<Item = Vec<&'f Group>>) -> Vec<Group> {
    let mut families: Vec<Vec<(usize, &Group)>> = Vec::new();
    let key = |it: &'f Group| (&it.name, it.kind, it.items == Items::None);
    for (roll, own) in each.enumerate() {
        for group in own {
            match families
                .iter_mut()
                .find(|family| key(family[0].1) == key(group))
            {
                Some(family) => family.push((roll, group)),
                None => families.push(vec![(roll, group)]),
            }
        }
    }
    families
        .iter()
        .map(|family| joining.group(family))
        .collect()
}
