//! Each variant's figures against the first variant's.

use index_vec::IndexVec;

use crate::analysis::{Difference, DistributionShift, Verdict};
use crate::cancel::CancelToken;
use crate::diagnostic::Result;
use crate::findings::{Comparison, Kind, Measure, Run, RunId, VariantId, figures};

/// `is_as_baseline` says whether a run's program is the very same as its baseline's.
pub(super) fn with_baseline(
    measures: &[Measure],
    runs: &IndexVec<RunId, Run>,
    confidence: f64,
    cancel: &CancelToken,
    is_as_baseline: impl Fn(RunId) -> bool,
) -> Result<Vec<Comparison>> {
    let baseline_of = |run: RunId| &runs[runs[run].case.index()];
    let mut comparisons = Vec::new();
    for (id, run) in runs
        .iter_enumerated()
        .filter(|(_, run)| run.variant != VariantId::BASELINE)
    {
        let baseline = baseline_of(id);
        let shared = figures(measures).filter(|figure| {
            run.readings[figure.measure].is_some() && baseline.readings[figure.measure].is_some()
        });
        comparisons.extend(shared.map(|figure| Comparison {
            run: id,
            figure,
            estimate: run.estimate(figure),
            baseline: baseline.estimate(figure),
            difference: None,
            shift: None,
        }));
    }
    let rows = comparisons.len();
    for comparison in &mut comparisons {
        cancel.check()?;
        let Some((estimate, baseline)) = comparison.estimate.zip(comparison.baseline) else {
            continue;
        };
        let (run, measure) = (comparison.run, comparison.figure.measure);
        let mut difference = Difference::between(&estimate, &baseline, confidence, rows);
        if is_as_baseline(run) {
            difference.verdict = Verdict::Same;
        } else if measures[measure.index()].kind == Kind::Number
            && let Some(before) = &baseline_of(run).readings[measure]
            && let Some(after) = &runs[run].readings[measure]
        {
            let pair = [&before.distribution, &after.distribution];
            comparison.shift = DistributionShift::between(pair, confidence, rows);
        }
        comparison.difference = Some(difference);
    }
    Ok(comparisons)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use crate::analysis::Verdict;
    use crate::findings::{Command, RunConfig};
    use crate::scenario::{Options, Overrides, Seed, from_text};
    use crate::study::{Progress, Study, Thoroughness};

    /// At 95%, 20 of 400 runs may raise a false alarm, give or take 4.4. Unadjusted, over half would.
    #[test]
    fn variants_with_equal_odds_are_told_apart_no_more_than_the_confidence_allows() {
        let text = r#"
            script = "fn die() { d20 }"
            sweep = { bonus = "1..8" }
            measure = { total = "die() + bonus", hit = "die() + bonus >= 15" }
            variant = [{ name = "a" }, { name = "b", rules = "fn die() { 10 * (d2 - 1) + d10 }" }]
        "#;
        let scenario = Arc::new(
            from_text(
                &crate::scenario::Files::disk(),
                "equal",
                text,
                &Overrides::default(),
            )
            .unwrap(),
        );
        let raises_an_alarm = |seed: &u64| {
            let flags = Options {
                trials: Some(1000),
                seed: Some(Seed::Fixed(*seed)),
                ..Options::default()
            };
            let study = Study::prepare(
                scenario.clone(),
                Thoroughness::FirstError,
                &Default::default(),
            )
            .unwrap();
            let findings = study
                .run(
                    RunConfig::new(&flags, &scenario.options),
                    Command::default(),
                    &Progress::default(),
                )
                .unwrap();
            assert!(
                findings.comparisons.iter().all(|row| row.shift.is_none()),
                "seed {seed}"
            );
            findings
                .comparisons
                .iter()
                .any(|row| row.difference.unwrap().verdict != Verdict::Unclear)
        };
        let alarms = (0..400).filter(raises_an_alarm).count();
        assert!((5..=33).contains(&alarms), "{alarms}");
    }
}
