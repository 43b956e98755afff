//! What is told of each choice, over all the runs that have it: a few sentences, or else a table.

use super::words;
use crate::findings::strategy::{BestPlay, Decision, Rule, Variable};
use crate::findings::{Dim, Findings, RunId};
use crate::phrases::{counted, grouped};
use crate::report::amount::Unit;
use crate::report::naming;
use crate::report::table::{Entry, Room, Row, Table};
use crate::report::text::plain;

const MOST_SENTENCES: usize = 4;
/// Past this many for one choice, rules of thumb stand in for the longer lists.
const MOST_EXACT_RULES: usize = 40;
const MOST_CHOICES: usize = 20;

const CAUTION: &str = "A choice knows every roll made before it. If it depends on something that the player \
    could not see, roll that after the choice.";

/// One choice in each run that has it.
pub(super) type Alike<'a> = Vec<(RunId, &'a Decision)>;

pub(in crate::report) enum Section {
    /// Each rule is an instruction and an aside.
    Sentences {
        heading: String,
        rules: Vec<(String, String)>,
    },
    Table {
        brief: Table,
        /// The exact rules, where `brief` has rules of thumb and they are not too many.
        full: Option<Box<Table>>,
    },
}

pub(in crate::report) struct Told {
    pub goal: String,
    pub sections: Vec<Section>,
    pub notes: Vec<String>,
}

/// `None` where nothing chooses.
pub(in crate::report) fn told(findings: &Findings, room: Room) -> Option<Told> {
    let play = findings.best_play.as_ref()?;
    let rest = match findings.is_quick_question {
        true => "With --out, strategy.csv has every situation.",
        false => "strategy.csv has every situation.",
    };
    let teller = Teller {
        findings,
        unit: words::unit(findings, play),
        room: Room { rest, ..room },
    };
    let choices = choices(play);
    let shown = choices.iter().take(MOST_CHOICES);
    let sections: Vec<Section> = shown.map(|alike| teller.section(alike)).collect();
    let mut notes = Vec::new();
    for written in play.strategies.iter().flat_map(|it| &it.idle) {
        let choice = words::choice(written);
        let note = format!("Where {choice} cannot touch the goal, it takes its first open option.");
        if notes.len() < MOST_CHOICES && !notes.contains(&note) {
            notes.push(note);
        }
    }
    if choices.is_empty() && notes.is_empty() {
        notes.push("No choice with two options open ever arises.".to_owned());
    }
    if choices.len() > MOST_CHOICES {
        let more = counted(choices.len() - MOST_CHOICES, "more choice");
        notes.push(format!("Not shown: {more}. {rest}"));
    }
    if (sections.iter()).any(|it| matches!(it, Section::Table { .. })) {
        notes.push(format!(
            "The rules cover only the situations that arise under best play. A cost is what taking the next best \
             option once does to the goal, on average. {CAUTION}"
        ));
    }
    let decisions = choices.iter().flatten();
    if (decisions.into_iter()).any(|(_, it)| it.situations.rows.len() < it.count) {
        notes.push(
            "There are too many situations to keep, so strategy.csv has only the commonest of each case. \
             Pick one case with --set for more."
                .to_owned(),
        );
    }
    Some(Told {
        goal: words::goal(findings, play),
        sections,
        notes,
    })
}

/// In the order in which they are first met.
pub(super) fn choices(play: &BestPlay) -> Vec<Alike<'_>> {
    let mut choices: Vec<Alike> = Vec::new();
    for strategy in &play.strategies {
        for decision in &strategy.decisions {
            let own = (strategy.run, decision);
            match (choices.iter_mut()).find(|it| it[0].1.written == decision.written) {
                Some(alike) => alike.push(own),
                None => choices.push(vec![own]),
            }
        }
    }
    choices
}

/// The variant and each axis, where the findings have several values for them, with the run's place along each.
pub(super) fn places(findings: &Findings, run: RunId) -> Vec<(Dim, usize)> {
    let run = &findings.runs[run];
    let variant = (findings.variants.len() > 1).then_some((Dim::Variant, run.variant.index()));
    let axes = findings.cases[run.case].places.iter().enumerate();
    let axes = axes.filter(|(axis, _)| findings.axes[*axis].values.len() > 1);
    (variant.into_iter())
        .chain(axes.map(|(axis, place)| (Dim::Axis(axis), *place)))
        .collect()
}

struct Teller<'a> {
    findings: &'a Findings,
    unit: Unit,
    room: Room,
}

/// The rules shown for one run.
struct Shown<'a> {
    run: RunId,
    decision: &'a Decision,
    rules: &'a [Rule],
    is_exact: bool,
}

impl Teller<'_> {
    fn section(&self, alike: &Alike) -> Section {
        let lengths = alike.iter().map(|(_, it)| it.rules.as_ref().map(Vec::len));
        let are_few = lengths
            .sum::<Option<usize>>()
            .is_some_and(|it| it <= MOST_EXACT_RULES);
        let brief: Vec<Shown> = (alike.iter())
            .map(|&(run, decision)| {
                let rough = decision.rules_of_thumb.as_deref().filter(|_| !are_few);
                Shown {
                    run,
                    decision,
                    rules: rough.or(decision.rules.as_deref()).unwrap_or_default(),
                    is_exact: rough.is_none(),
                }
            })
            .collect();
        let variables = variables(alike);
        let heading = words::heading(&alike[0].1.written, &variables) + &self.shared_case(alike);
        if let [only] = &brief[..]
            && only.is_exact
            && only.rules.len() <= MOST_SENTENCES
        {
            let told = |(index, rule)| {
                let aside = words::aside(only.decision, rule, self.unit, index == 0);
                (words::instruction(only.decision, rule), aside)
            };
            let rules = only.rules.iter().enumerate().map(told).collect();
            return Section::Sentences { heading, rules };
        }
        let rough = || brief.iter().filter(|it| !it.is_exact);
        let full: Vec<Shown> = rough()
            .filter_map(|it| {
                let rules = it.decision.rules.as_deref()?;
                Some(Shown {
                    rules,
                    is_exact: true,
                    ..*it
                })
            })
            .collect();
        let mut table = self.table(&heading, &brief, alike, &variables);
        table
            .notes
            .extend(self.about_rules_of_thumb(&rough().collect::<Vec<_>>()));
        let title = format!("The exact rules of {}", words::choice(&alike[0].1.written));
        Section::Table {
            brief: table,
            full: (!full.is_empty())
                .then(|| Box::new(self.table(&title, &full, alike, &variables))),
        }
    }

    /// The dimensions along which the runs that have a choice differ.
    fn varying(&self, alike: &Alike) -> Vec<bool> {
        let first = places(self.findings, alike[0].0);
        let mut varying = vec![false; first.len()];
        for (run, _) in alike {
            let pairs = first.iter().zip(places(self.findings, *run));
            (varying.iter_mut().zip(pairs)).for_each(|(varies, (a, b))| *varies |= *a != b);
        }
        varying
    }

    /// ", where the variant is “Best play”", if only some runs have the choice.
    fn shared_case(&self, alike: &Alike) -> String {
        let pairs = places(self.findings, alike[0].0)
            .into_iter()
            .zip(self.varying(alike));
        let shared = pairs.filter(|(_, varies)| !varies);
        let clauses: Vec<String> = (shared
            .map(|((dim, place), _)| naming::clause(self.findings, dim, &[place])))
        .collect();
        match clauses.is_empty() {
            true => String::new(),
            false => format!(", where {}", crate::phrases::listed(&clauses)),
        }
    }

    fn table(&self, title: &str, shown: &[Shown], alike: &Alike, variables: &[&Variable]) -> Table {
        let varying = self.varying(alike);
        let case = |run: RunId| {
            let pairs = places(self.findings, run).into_iter().zip(&varying);
            pairs.filter(|(_, varies)| **varies).map(|(place, _)| place)
        };
        let rules = || {
            shown
                .iter()
                .flat_map(|it| it.rules.iter().map(move |rule| (it, rule)))
        };
        let has_rough = shown.iter().any(|it| !it.is_exact);
        // Rules of thumb leave some variables out.
        let is_used = |wanted: &&Variable| {
            rules().any(|(it, rule)| {
                let mut pairs = it.decision.depends_on.iter().zip(&rule.conditions);
                let all = &it.decision.situations.variables;
                pairs.any(|(at, own)| all[*at].name == wanted.name && !own.is_any())
            })
        };
        let variables: Vec<&Variable> = variables.iter().copied().filter(is_used).collect();
        let has_ties = rules().any(|(it, rule)| words::ties(it.decision, rule).is_some());
        let wanted = [true, true, has_rough, true, true, has_ties];
        let picked =
            |all: [String; 6]| all.into_iter().zip(wanted).filter(|it| it.1).map(|it| it.0);
        let who = if alike[0].1.written.is_opponents {
            "Opponent picks"
        } else {
            "Choose"
        };
        let headings = [
            who,
            "Times a trial",
            "Right",
            "Next best",
            "Its cost",
            "Tied",
        ];
        let mut table = Table::with_headings(title, &[], picked(headings.map(String::from)));
        table.down = (case(alike[0].0).map(|(dim, _)| naming::dimension(self.findings, dim)))
            .chain(variables.iter().map(|it| plain(&it.name)))
            .collect();
        for (Shown { run, decision, .. }, rule) in rules().take(self.room.rows) {
            let condition = |wanted: &&Variable| {
                let own = decision
                    .depends_on
                    .iter()
                    .map(|it| &decision.situations.variables[*it]);
                let found = own
                    .zip(&rule.conditions)
                    .find(|(it, _)| it.name == wanted.name);
                found.map_or("any".to_owned(), |(it, own)| words::condition(it, *own))
            };
            let case = case(*run).map(|(dim, at)| plain(naming::shown(self.findings, dim, at)));
            let entries = picked([
                words::option(decision, rule.option),
                words::visits(rule.visits),
                words::percentage(rule.right),
                (rule.next_best).map_or("varies".to_owned(), |it| words::option(decision, it)),
                words::cost(rule, self.unit),
                words::ties(decision, rule).unwrap_or_default(),
            ]);
            table.rows.push(Row {
                names: case.chain(variables.iter().map(condition)).collect(),
                entries: entries.map(Entry::of).collect(),
            });
        }
        if let Some(more @ 1..) = rules().count().checked_sub(self.room.rows) {
            let more = counted(more, "more rule");
            table
                .notes
                .push(format!("Not shown: {more}. {}", self.room.rest));
        }
        table
    }

    fn about_rules_of_thumb(&self, rough: &[&Shown]) -> Option<String> {
        let right = |shown: &&Shown| {
            let visits = |weight: fn(&Rule) -> f64| -> f64 {
                shown.rules.iter().map(|it| it.visits * weight(it)).sum()
            };
            visits(|it| it.right) / visits(|_| 1.0)
        };
        let least = words::percentage(rough.iter().map(right).min_by(f64::total_cmp)?);
        let rest = self.room.rest;
        Some(match rough {
            [only] if self.findings.runs.len() == 1 => format!(
                "These are rules of thumb, right in {least} of decisions. The figures are those of best play \
                 itself, over {} situations. {rest}",
                grouped(only.decision.count)
            ),
            _ => format!(
                "Rows that are not always right are rules of thumb, which in the worst case are right in {least} of \
                 decisions. The figures are those of best play itself. {rest}"
            ),
        })
    }
}

/// Those that the choice depends on in any run, each name once.
fn variables<'a>(alike: &Alike<'a>) -> Vec<&'a Variable> {
    let mut all: Vec<&Variable> = Vec::new();
    for (_, decision) in alike {
        for variable in decision
            .depends_on
            .iter()
            .map(|it| &decision.situations.variables[*it])
        {
            if all.iter().all(|known| known.name != variable.name) {
                all.push(variable);
            }
        }
    }
    all
}
