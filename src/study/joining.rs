//! One list of measures for findings that were run apart, so that their runs can stand in one table.

use index_vec::IndexVec;

use super::groups::group;
use crate::analysis::Estimate;
use crate::findings::{Findings, Group, Kind, Measure, MeasureId, Reading, Run};
use crate::language::label_key;

/// Where one measure is in the joint list, and where each of its outcomes is among that one's.
struct Place {
    measure: MeasureId,
    outcomes: Vec<usize>,
}

pub(super) struct Joining {
    pub measures: IndexVec<MeasureId, Measure>,
    /// For each of the findings, and each of its measures.
    places: Vec<IndexVec<MeasureId, Place>>,
}

impl Joining {
    /// The first findings' measures and outcomes keep their positions.
    pub fn new<'f>(all: impl IntoIterator<Item = &'f Findings>) -> Self {
        let mut measures: IndexVec<MeasureId, Measure> = IndexVec::new();
        let mut place = |own: &Measure| {
            let is_same = |it: &Measure| {
                (&it.name, it.kind, it.per.is_some()) == (&own.name, own.kind, own.per.is_some())
            };
            let measure = measures
                .position(is_same)
                .unwrap_or_else(|| measures.push(own.clone()));
            let known = &mut measures[measure].outcomes;
            let outcomes = own.outcomes.iter().map(|outcome| {
                let key = label_key(outcome);
                known
                    .iter()
                    .position(|it| label_key(it) == key)
                    .unwrap_or_else(|| {
                        known.push(outcome.clone());
                        known.len() - 1
                    })
            });
            Place {
                measure,
                outcomes: outcomes.collect(),
            }
        };
        let places = all
            .into_iter()
            .map(|findings| findings.measures.iter().map(&mut place).collect());
        Self {
            places: places.collect(),
            measures,
        }
    }

    /// A run of the findings at position `from`, with no joint charts.
    pub fn run(&self, from: usize, run: &Run, confidence: f64) -> Run {
        let mut readings: IndexVec<MeasureId, _> = self.measures.iter().map(|_| None).collect();
        for (place, reading) in self.places[from].iter().zip(&run.readings) {
            readings[place.measure] = reading
                .clone()
                .map(|it| self.reading(place, it, confidence));
        }
        Run {
            readings,
            joints: Vec::new(),
            ..run.clone()
        }
    }

    fn reading(&self, place: &Place, mut reading: Reading, confidence: f64) -> Reading {
        let measure = &self.measures[place.measure];
        if measure.kind == Kind::Label && !reading.estimates.is_empty() {
            let never = Estimate::chance(0.0, reading.distribution.trials(), confidence).fixed();
            let own =
                std::mem::replace(&mut reading.estimates, vec![never; measure.outcomes.len()]);
            for (estimate, outcome) in own.into_iter().zip(&place.outcomes) {
                reading.estimates[*outcome] = estimate;
            }
            reading
                .distribution
                .renumber(|own| place.outcomes[own as usize] as i32);
        }
        reading
    }

    /// What these groups of one name become together. Each comes with the position of its findings.
    pub fn group(&self, alike: &[(usize, &Group)]) -> Group {
        let mut members = Vec::new();
        for (from, part) in alike
            .iter()
            .flat_map(|(from, it)| it.parts.iter().map(move |part| (from, part)))
        {
            let measure = self.places[*from][part.measure].measure;
            if members.iter().all(|(known, _)| *known != measure) {
                members.push((measure, part.key.clone()));
            }
        }
        let first = alike[0].1;
        Group {
            name: first.name.clone(),
            ..group(
                &self.measures.raw,
                first.path.clone(),
                first.items.clone(),
                members,
            )
        }
    }
}
