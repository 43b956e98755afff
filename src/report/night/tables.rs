//! The tables of a night's odds: fight by fight, hero by hero, and with one thing changed.

use super::sheets;
use super::view::{NightView, full_life, percent};
use crate::analysis::Verdict;
use crate::findings::MeasureId;
use crate::findings::night::{Encounter, Fate, State};
use crate::phrases::{counted, grouped};
use crate::report::amount::{Amount, Unit, bound, points};
use crate::report::colour;
use crate::report::slice::amount;
use crate::report::table::{Entry, Row, Table};
use crate::report::text::{capitalised, plain, words};

const NOT_REACHED: &str = "n/a";

/// With `has_bars`, life is also drawn in text, for where there are no charts.
pub(in crate::report) fn tables(view: NightView, has_bars: bool) -> Vec<Table> {
    let odds = [encounters(view), heroes(view, has_bars)]
        .into_iter()
        .chain(what_ifs(view));
    odds.chain(sheets::stats(view))
        .chain(sheets::tactics(view))
        .collect()
}

fn encounters(view: NightView) -> Table {
    let row = |encounter: &Encounter| Row {
        names: vec![plain(&encounter.name)],
        entries: vec![
            view.entry(encounter.reached),
            view.entry(encounter.won),
            view.risk(encounter.wiped),
            view.risk(encounter.new_death),
            view.entry(encounter.rounds),
        ],
    };
    Table {
        rows: view.night.encounters.iter().map(row).collect(),
        notes: view.note_on_reaching(),
        ..Table::with_headings(
            "Fight by fight",
            &["Encounter"],
            ["Reached", "Won", "Wiped", "A hero dies", "Rounds"],
        )
    }
}

fn heroes(view: NightView, has_bars: bool) -> Table {
    let night = view.night;
    let resources = night
        .heroes
        .first()
        .map_or(&[][..], |hero| &hero.who.resources);
    let of = |state: &State, resource: usize| state.resources.get(resource).copied().flatten();
    let is_had = |resource: &usize| {
        let states = night
            .encounters
            .iter()
            .flat_map(|encounter| &encounter.heroes);
        states
            .filter_map(|state| of(state, *resource))
            .any(|measure| view.value(measure) != 0.0)
    };
    let had: Vec<usize> = (0..resources.len()).filter(is_had).collect();

    let mut rows = Vec::new();
    for (position, hero) in night.heroes.iter().enumerate() {
        for encounter in &night.encounters {
            let (state, full) = (&encounter.heroes[position], full_life(&hero.who));
            let mut life = view.entry(state.life);
            let mut entries = Vec::new();
            if let (Some(full), Some(left)) = (full, view.amount(state.life)) {
                life.text += &format!(" of {}", grouped(full as u64));
                entries.extend(has_bars.then(|| Entry::of(bar(left.value / f64::from(full)))));
            }
            entries.resize(usize::from(has_bars), Entry::default());
            entries.extend([life, view.risk(state.down), view.risk(state.dead)]);
            entries.extend(
                had.iter()
                    .map(|it| of(state, *it).map(|it| view.entry(it)).unwrap_or_default()),
            );
            rows.push(Row {
                names: vec![plain(&hero.who.name), plain(&encounter.name)],
                entries,
            });
        }
    }
    let fixed = ["", "Life left", "Down or dead", "Dead"]
        .map(str::to_owned)
        .into_iter()
        .skip(usize::from(!has_bars));
    let headings = fixed.chain(had.iter().map(|resource| words(&resources[*resource])));
    Table {
        rows,
        notes: vec![
            "Life and what follows Dead are averages, over the nights that reach that fight."
                .into(),
        ],
        ..Table::with_headings("Each hero after each fight", &["Hero", "After"], headings)
    }
}

/// `None` where there is nothing to change.
fn what_ifs(view: NightView) -> Option<Table> {
    fn in_order<T>(fate: Fate<T>) -> [T; 3] {
        [fate.wiped, fate.any_death, fate.won]
    }
    let trials = view.night.what_ifs.first()?.fate.won.0.trials.unwrap_or(0);
    let as_it_stands = in_order(view.night.fate).map(|measure| view.entry(measure));
    let mut rows = vec![Row {
        names: vec!["As it stands".into()],
        entries: as_it_stands.into(),
    }];
    let mut widest = 0f64;
    for what_if in &view.night.what_ifs {
        let helps = [-1.0, -1.0, 1.0];
        let entries =
            in_order(what_if.fate)
                .into_iter()
                .zip(helps)
                .map(|((after, difference), helps)| {
                    widest = widest.max((after.high - after.low) / 2.0);
                    let entry = entry_of(amount(after));
                    match difference.verdict {
                        Verdict::Higher | Verdict::Lower => Entry {
                            shade: Some(colour::change(2.0 * helps * difference.value)),
                            ..entry
                        },
                        Verdict::Unclear | Verdict::Same => Entry {
                            text: format!("({})", entry.text),
                            ..entry
                        },
                    }
                });
        rows.push(Row {
            entries: entries.collect(),
            names: vec![capitalised(&view.change(what_if.change))],
        });
    }
    let note = format!(
        "Each change was played for {}, so its chances are within {}. One in brackets does not \
         clearly differ from the night as it stands.",
        counted(trials, "night"),
        points(&bound(widest * 100.0))
    );
    Some(Table {
        rows,
        notes: vec![note],
        ..Table::with_headings(
            "What would change things",
            &["With"],
            ["Wipe", "A hero dies", "Night won"],
        )
    })
}

impl NightView<'_> {
    fn entry(self, measure: MeasureId) -> Entry {
        self.amount(measure)
            .map_or_else(|| Entry::of(NOT_REACHED), entry_of)
    }

    /// A chance of something bad, shaded by its size.
    fn risk(self, measure: MeasureId) -> Entry {
        Entry {
            shade: Some(colour::change(-self.value(measure))),
            ..self.entry(measure)
        }
    }

    fn note_on_reaching(self) -> Vec<String> {
        let encounters = &self.night.encounters;
        let mut note =
            "The night ends at the first fight that is not won. After Reached, each figure counts \
                        only the nights that get that far."
                .to_owned();
        if encounters.iter().any(|it| self.estimate(it.won).is_none()) {
            note += &format!(" {NOT_REACHED}: none did.");
        }
        if encounters.len() > 1 {
            vec![note]
        } else {
            Vec::new()
        }
    }
}

fn entry_of(amount: Amount) -> Entry {
    Entry {
        text: if amount.unit == Unit::Chance {
            percent(amount)
        } else {
            amount.brief(1)
        },
        shade: None,
        hint: (!amount.is_exact()).then(|| amount.interval()),
    }
}

fn bar(share: f64) -> String {
    const WIDTH: usize = 10;
    let filled = (share.clamp(0.0, 1.0) * WIDTH as f64).round() as usize;
    "█".repeat(filled) + &"░".repeat(WIDTH - filled)
}
