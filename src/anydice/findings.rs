//! An answer as the findings that every table, chart and report is drawn from: one measure, with a case for each output.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use index_vec::index_vec;

use super::answer::{Answer, Output};
use crate::analysis::Distribution;
use crate::diagnostic::{Diagnostic, Result};
use crate::findings::{
    Axis, AxisValue, Case, CaseId, Chart, Command, Dim, Findings, Group, Kind, Measure, MeasureId,
    Reading, Rules, Run, RunConfig, Value, Variant, VariantId, Verb,
};
use crate::phrases::grouped;
use crate::program::MeasureStep;
use crate::scenario::{ChartKind, EngineChoice, Options};

const MEASURE: &str = "result";
/// Tables work out the gaps between values, which must not overflow.
const LARGEST_SHOWN: u64 = 1_000_000_000_000_000_000;

impl Answer {
    pub fn findings(&self, command: Command) -> Result<Findings> {
        let exact = Options {
            engine: Some(EngineChoice::Exact),
            ..Options::default()
        };
        let config = RunConfig::new(&exact, &Options::default());
        let (measure, count) = (measure(), self.outputs.len());
        let group = Group::single(MeasureId::new(0), &measure);
        let runs = self.outputs.iter().enumerate();
        let runs = runs.map(|(case, output)| run(CaseId::new(case), output, config));
        let file = match &command.verb {
            Verb::AnyDice(file) if file != "-" => Path::new(file).file_name(),
            _ => None,
        };
        let file = file.map(|name| name.to_string_lossy().into_owned());
        let stem = file.as_deref().and_then(|name| Path::new(name).file_stem());
        Ok(Findings {
            name: match (&command.verb, stem) {
                (Verb::Odds { .. }, _) => "odds".to_owned(),
                (_, Some(stem)) => stem.to_string_lossy().into_owned(),
                (_, None) => "anydice".to_owned(),
            },
            title: Some(format!(
                "Odds of {}",
                file.as_deref().unwrap_or("an AnyDice program")
            )),
            description: None,
            is_quick_question: true,
            command,
            config,
            rules: Rules {
                script: self.source.text.clone(),
                definitions: Vec::new(),
                house_rules: Vec::new(),
                fixed: Vec::new(),
                inputs: file.into_iter().collect(),
            },
            axes: vec![axis(&self.outputs)],
            variants: index_vec![Variant {
                name: "base".to_owned(),
                description: None,
                is_written: false,
                changes: Vec::new(),
                house_rules: Vec::new(),
                settings: Vec::new(),
            }],
            cases: (0..count)
                .map(|place| Case {
                    places: vec![place],
                })
                .collect(),
            measures: index_vec![measure],
            runs: runs.collect::<Result<_>>()?,
            comparisons: Vec::new(),
            charts: charts(&group, count),
            groups: vec![group],
            uncharted: 0,
            night: None,
            best_play: None,
            solves: Vec::new(),
            expects: Vec::new(),
            notes: Vec::new(),
            warnings: self.warnings.clone(),
            verdicts: Vec::new(),
        })
    }
}

fn measure() -> Measure {
    Measure {
        name: MEASURE.to_owned(),
        path: vec![MeasureStep::Field(MEASURE.into())],
        entry: MEASURE.to_owned(),
        label: None,
        given: None,
        per: None,
        steps: None,
        better: None,
        is_of_a_night: false,
        kind: Kind::Number,
        outcomes: Vec::new(),
    }
}

/// Outputs that share a name are numbered, so that a legend or a spreadsheet can tell them apart.
fn axis(outputs: &[Output]) -> Axis {
    let (mut taken, mut tries) = (HashSet::new(), HashMap::<String, usize>::new());
    let values = (1..).zip(outputs).map(|(position, output)| {
        let name = match output.name.trim() {
            "" => format!("output {position}"),
            name => name.to_owned(),
        };
        let times = tries.entry(name.clone()).or_insert(1);
        let mut shown = name.clone();
        while !taken.insert(shown.clone()) {
            *times += 1;
            shown = format!("{name} ({times})");
        }
        AxisValue {
            id: shown.clone(),
            value: Value::Cell(shown.clone()),
            shown,
        }
    });
    Axis {
        name: "output".to_owned(),
        short_name: "output".to_owned(),
        label: None,
        values: values.collect(),
    }
}

fn run(case: CaseId, output: &Output, config: RunConfig) -> Result<Run> {
    let ends = [output.chances.first(), output.chances.last()].map(|end| end.map_or(0, |it| it.0));
    if ends.iter().any(|end| end.unsigned_abs() > LARGEST_SHOWN) {
        let message = format!(
            "a result here is past the limit of {} for a table",
            grouped(LARGEST_SHOWN)
        );
        return Err(Diagnostic::error(message)
            .at(&output.place)
            .help("divide it by a large number, or use `--format json` with no `--out`"));
    }
    let distribution = Distribution::exact(&output.chances);
    let reading = Reading {
        kind: Kind::Number,
        estimates: distribution.mean(config.confidence).into_iter().collect(),
        distribution,
        possible: ends.map(|end| end as f64),
    };
    Ok(Run {
        variant: VariantId::BASELINE,
        case,
        engine: EngineChoice::Exact,
        trials: None,
        used_tables: false,
        readings: index_vec![Some(reading)],
        joints: Vec::new(),
    })
}

/// The outputs laid over each other, in both of the ways that AnyDice's users know, and then their averages.
fn charts(group: &Group, outputs: usize) -> Vec<Chart> {
    let by_output = (outputs > 1).then_some(Dim::Axis(0));
    let chart = |kind, title: &str| Chart {
        kind: Some(kind),
        title: Some(title.to_owned()),
        series: by_output.filter(|_| kind != ChartKind::Bar),
        ..Chart::of(group.clone())
    };
    let mut charts = vec![
        chart(ChartKind::Distribution, "The chance of each result"),
        chart(ChartKind::AtLeast, "The chance of each result or more"),
    ];
    charts.extend(by_output.map(|_| chart(ChartKind::Bar, "The average of each output")));
    charts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::{Source, Span};

    #[test]
    fn no_two_outputs_are_shown_by_one_name() {
        let place = Span::whole(&Source::new("program", ""));
        let outputs = ["a", "a", "a (2)", " ", "output 4"].map(|name| Output {
            name: name.to_owned(),
            chances: Vec::new(),
            place: place.clone(),
        });
        let shown = Vec::from_iter(axis(&outputs).values.into_iter().map(|it| it.shown));
        assert_eq!(
            shown,
            ["a", "a (2)", "a (2) (2)", "output 4", "output 4 (2)"]
        );
    }
}
