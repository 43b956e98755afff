//! Quick questions that were each answered alone, as the cases of one set of findings.

use super::joining::Joining;
use crate::findings::{
    Axis, AxisValue, Case, CaseId, Chart, Dim, Findings, Group, Items, Kind, Value,
};
use crate::scenario::ChartKind;

/// Each roll has one run, and comes with a name of its own. There is one at least. Numbers are drawn as `kind`.
pub(crate) fn overlay(mut rolls: Vec<(String, Findings)>, kind: ChartKind) -> Findings {
    let is_alone = rolls.len() == 1;
    let mut findings = if is_alone {
        rolls.remove(0).1
    } else {
        joined(&rolls)
    };
    for chart in &mut findings.charts {
        let first = &findings.measures[chart.group.parts[0].measure];
        // By itself, a list is best left to the chart that suits it.
        let is_usual = is_alone && kind == ChartKind::Distribution;
        if chart.group.kind == Kind::Number && first.steps.is_none() && !is_usual {
            chart.kind = Some(kind);
            chart.series = (!is_alone).then_some(Dim::Axis(0));
        }
    }
    findings
}

fn joined(rolls: &[(String, Findings)]) -> Findings {
    let all: Vec<&Findings> = rolls.iter().map(|(_, findings)| findings).collect();
    let joining = Joining::new(all.iter().copied());
    let value = |(name, _): &(String, Findings)| AxisValue {
        shown: name.clone(),
        id: name.clone(),
        value: Value::Label(name.clone()),
    };
    let mut findings = all[0].clone();
    findings.title = Some(format!("Odds of {} rolls", rolls.len()));
    findings.axes = vec![Axis {
        name: "roll".into(),
        short_name: "roll".into(),
        label: None,
        values: rolls.iter().map(value).collect(),
    }];
    findings.cases = (0..all.len())
        .map(|roll| Case { places: vec![roll] })
        .collect();
    findings.runs.clear();
    for (roll, own) in all.iter().enumerate() {
        let mut run = joining.run(roll, &own.runs[0], own.config.confidence);
        run.case = CaseId::new(roll);
        findings.runs.push(run);
    }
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
