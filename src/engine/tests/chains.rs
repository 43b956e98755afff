//! Loops whose states come round again: some with known answers, and random ones against a plain reckoning.

use std::collections::BTreeMap;
use std::rc::Rc;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::{mean, program, solved, weights, worst_gap};
use crate::cancel::CancelToken;
use crate::engine::exact::{Budget, solve};
use crate::engine::tables::tabulate;
use crate::engine::{Stop, Tally};
use crate::program::Fault;

/// Each must be solved on the small budget, which none could be turn by turn.
fn assert_mean(script: &str, expected: f64) {
    let tallies = solve(&program(script), Budget::CHEAP, &CancelToken::default());
    let found = mean(&tallies.unwrap_or_else(|stop| panic!("{stop:?} for {script}"))[0]);
    assert!(
        (found / expected - 1.0).abs() < 1e-9,
        "{script}: {found}, not {expected}"
    );
}

#[test]
fn a_gamblers_ruin_matches_its_closed_form() {
    let ruin = |wins: i32, measure: &str| {
        format!(
            "let purse = 100; while purse > 0 and purse < 300 {{ purse += if d38 <= {wins} {{ 1 }} else {{ -1 }} }}; {measure}"
        )
    };
    assert_mean(&ruin(19, "purse > 0"), 1.0 / 3.0);
    // A chance of 1e-28 keeps its digits.
    let odds = 22.0_f64 / 16.0;
    let chance = (odds.powi(100) - 1.0) / (odds.powi(300) - 1.0);
    assert_mean(&ruin(16, "purse > 0"), chance);
}

#[test]
fn a_count_of_turns_adds_no_states() {
    let coupons = "
        let seen = [false for i in 1..10]; let rolls = 0
        while not all(seen) { seen[d10] = true; rolls += 1 }
        rolls";
    assert_mean(coupons, (1..=10).map(|left| 10.0 / f64::from(left)).sum());
}

#[test]
fn a_tangle_of_states_is_solved_by_going_round() {
    // Two go round a ring of 24 until one stops on 0, and each has the same chance of doing so on a given turn.
    let race = "
        let a = 1; let b = 1
        while a != 0 and b != 0 { a = (a + d6) % 24; if a != 0 { b = (b + d6) % 24 } }
        a == 0";
    let (mut at, mut chance) = ([0.0; 24], 0.0);
    at[1] = 1.0;
    for _ in 0..1_000 {
        let going: f64 = at.iter().sum();
        at = std::array::from_fn(|to| (1..=6).map(|face| at[(to + 24 - face) % 24] / 6.0).sum());
        chance += going * std::mem::take(&mut at[0]);
    }
    assert_mean(race, chance);
}

#[test]
fn the_fallen_are_all_alike() {
    let goblins = "
        let lives = [7 for i in 1..8]; let blows = 0
        while max(lives) > 0 {
          let target = 1
          while lives[target] <= 0 { target += 1 }
          lives[target] -= d12
          blows += 1
        }
        blows";
    // It takes (1 + 1/n)^(k - 1) throws of n sides to reach k, up to n.
    assert_mean(goblins, 8.0 * (13.0_f64 / 12.0).powi(6));
    // A foe stands if none of the blows, each as likely as not to come, falls on it.
    let volley = "
        let lives = [7 for i in 1..8]
        while d2 == 1 { lives[d8] -= 6 + d20 }
        sum([life > 0 for life in lives])";
    assert_mean(volley, 8.0 * 0.5 / (1.0 - 0.5 * 7.0 / 8.0));
}

#[test]
fn a_total_past_mattering_can_still_overflow() {
    let script = "let lives = [5, 5]; while d6 > 1 { lives[d2] -= 100_000_000 }; lives[1] > 0";
    let stop = solve(&program(script), Budget::CHEAP, &CancelToken::default());
    assert!(matches!(stop, Err(Stop::Fault(Fault::Failed { .. }))));
}

#[test]
fn a_loop_that_may_pass_the_work_limit_is_not_summed_away() {
    let program = program("let n = d2; while d10000000 > 1 { n = 3 - n }; n");
    assert!(solve(&program, Budget::CHEAP, &CancelToken::default()).is_err());
}

#[test]
fn a_fault_or_a_trap_deep_in_a_chain_is_found() {
    let stop = |script: &str| solve(&program(script), Budget::CHEAP, &CancelToken::default());
    let fault = "let at = 1; let n = 0; while at > 0 { at += d3 - 2; n += 60 / (6 - at) }; n";
    assert!(matches!(
        stop(fault),
        Err(Stop::Fault(Fault::Failed { .. }))
    ));
    let overflow = "let n = 2_147_483_600; while d6 > 1 { n += d4 }; n";
    assert!(matches!(
        stop(overflow),
        Err(Stop::Fault(Fault::Failed { .. }))
    ));
    let trap = "let at = 1; let n = 0; while at > 0 { if at < 3 { at += d3 - 2 }; n += 1 }; n";
    assert!(matches!(
        stop(trap),
        Err(Stop::Fault(Fault::TooMuchWork(_)))
    ));
}

#[test]
fn a_count_that_has_an_end_keeps_its_greatest_value() {
    let script = "let left = 40; let hits = 0; while left > 0 { if d2 == 1 { left -= 1; hits += d20 == 20 } }; hits";
    let tally = solved(&program(script)).remove(0);
    assert!(matches!(
        tally,
        Tally::Chances {
            cut_above: false,
            ..
        }
    ));
    let (most, chance) = *weights(&tally).last().unwrap();
    assert!(most == 40 && (chance / 0.05_f64.powi(40) - 1.0).abs() < 1e-9);
}

/// `a` and `b` steer the loops, and `c` and `e` mostly count.
const NAMES: [&str; 4] = ["a", "b", "c", "e"];
type Values = [i32; 4];
type Spread = BTreeMap<Values, f64>;

/// Gives `None` once it has used up the work that is left.
type Meaning = Rc<dyn Fn(Spread, &mut usize) -> Option<Spread>>;

struct Writer(Pcg64Mcg);

fn join(mut spread: Spread, more: Spread) -> Spread {
    for (values, chance) in more {
        *spread.entry(values).or_default() += chance;
    }
    spread
}

fn die(sides: i32) -> Vec<(i32, f64)> {
    let chance = 1.0 / f64::from(sides);
    (1..=sides).map(|face| (face, chance)).collect()
}

/// Sets one variable from the values and a roll.
fn assignment(
    target: usize,
    faces: Vec<(i32, f64)>,
    value: impl Fn(Values, i32) -> i32 + 'static,
) -> Meaning {
    Rc::new(move |spread, work| {
        *work = work.checked_sub(spread.len() * faces.len())?;
        let mut after = Spread::new();
        for (values, chance) in spread {
            for (face, share) in faces.iter().filter(|it| chance * it.1 > 1e-14) {
                let mut next = values;
                next[target] = value(values, *face);
                *after.entry(next).or_default() += chance * share;
            }
        }
        Some(after)
    })
}

type Condition = Rc<dyn Fn(&Values) -> bool>;

impl Writer {
    fn below(&mut self, limit: usize) -> usize {
        self.0.random_range(0..limit as u32) as usize
    }

    fn condition(&mut self) -> (String, Condition) {
        let (at, bound) = ([0, 0, 1, 1, 2][self.below(5)], self.below(4) as i32 - 1);
        let name = NAMES[at];
        match self.below(4) {
            0 => (
                format!("{name} == {bound}"),
                Rc::new(move |v| v[at] == bound),
            ),
            1 => (
                format!("{name} <= {bound}"),
                Rc::new(move |v| v[at] <= bound),
            ),
            2 => (
                format!("max(a, b) > {bound}"),
                Rc::new(move |v| v[0].max(v[1]) > bound),
            ),
            _ => (format!("{name} > {bound}"), Rc::new(move |v| v[at] > bound)),
        }
    }

    fn block(&mut self, depth: u32) -> (String, Meaning) {
        let (texts, steps): (Vec<_>, Vec<_>) =
            (0..=self.below(3)).map(|_| self.statement(depth)).unzip();
        let run = move |spread, work: &mut usize| {
            steps
                .iter()
                .try_fold(spread, |spread, step| step(spread, work))
        };
        (texts.join("\n"), Rc::new(run))
    }

    fn statement(&mut self, depth: u32) -> (String, Meaning) {
        let at = self.below(2);
        let (x, y) = (NAMES[at], NAMES[1 - at]);
        let exploding = || {
            (1..80)
                .filter(|it| it % 4 != 0)
                .map(|it| (it, 0.25_f64.powi(it / 4 + 1)))
                .collect()
        };
        match self.below(if depth == 0 { 11 } else { 15 }) {
            0 | 1 => (
                format!("{x} -= d3 - 1"),
                assignment(at, die(3), move |v, face| v[at] - face + 1),
            ),
            2 => (
                format!("{x} = min({x} + d2, 3)"),
                assignment(at, die(2), move |v, face| (v[at] + face).min(3)),
            ),
            3 => (
                format!("{x} = ({y} + d2) % 4"),
                assignment(at, die(2), move |v, face| (v[1 - at] + face).rem_euclid(4)),
            ),
            4 => (
                format!("{x} = max({x} - d4!, -1)"),
                assignment(at, exploding(), move |v, face| (v[at] - face).max(-1)),
            ),
            5 | 6 => ("c += 1".into(), assignment(2, die(1), |v, _| v[2] + 1)),
            7 => (
                format!("c += ({x} > 1) * d2"),
                assignment(2, die(2), move |v, face| v[2] + i32::from(v[at] > 1) * face),
            ),
            8 => (
                "e -= d2 - 1".into(),
                assignment(3, die(2), |v, face| v[3] - face + 1),
            ),
            9 => (
                format!("e += {x} < 1"),
                assignment(3, die(1), move |v, _| v[3] + i32::from(v[at] < 1)),
            ),
            10 => (
                format!("{x} += d3 - 2"),
                assignment(at, die(3), move |v, face| v[at] + face - 2),
            ),
            11 | 12 => {
                let ((test, holds), (text, then)) = (self.condition(), self.block(depth - 1));
                let (other, otherwise) = self.statement(0);
                let run = move |spread: Spread, work: &mut usize| {
                    let (yes, no) = spread.into_iter().partition(|it| holds(&it.0));
                    Some(join(then(yes, work)?, otherwise(no, work)?))
                };
                (
                    format!("if {test} {{\n{text}\n}} else {{ {other} }}"),
                    Rc::new(run),
                )
            }
            _ => self.repeat(depth - 1),
        }
    }

    /// Each turn is likely to be the last, so every loop ends, and soon.
    fn repeat(&mut self, depth: u32) -> (String, Meaning) {
        let (at, (text, body)) = (self.below(2), self.block(depth));
        let end = assignment(
            at,
            die(4),
            move |v, face| if face > 1 { v[at].min(0) } else { v[at] },
        );
        let run = move |mut going: Spread, work: &mut usize| {
            let mut done = Spread::new();
            while !going.is_empty() {
                let (on, off) = going.into_iter().partition(|it| it.0[at] > 0);
                done = join(done, off);
                going = end(body(on, work)?, work)?;
            }
            Some(done)
        };
        let x = NAMES[at];
        (
            format!("while {x} > 0 {{\n{text}\nif d4 > 1 {{ {x} = min({x}, 0) }}\n}}"),
            Rc::new(run),
        )
    }
}

/// `PROPTEST_CASES` makes a longer search of it.
#[test]
fn random_chains_match_a_plain_reckoning() {
    let cases = std::env::var("PROPTEST_CASES").map_or(150, |it| it.parse().unwrap());
    let measures: [fn(&Values) -> i32; 7] = [
        |v| (v[0] > 0).into(),
        |v| (v[1] < -1).into(),
        |v| v[1],
        |v| v[2],
        |v| (v[2] >= 4).into(),
        |v| v[3],
        |v| v[2] - 2 * v[3],
    ];
    let (mut compared, cancel) = (0, CancelToken::default());
    for seed in 0..cases {
        let mut writer = Writer(Pcg64Mcg::new(
            2 * seed + 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835,
        ));
        let ((first, opening), (second, closing)) = (writer.repeat(2), writer.statement(1));
        let script = format!(
            "let a = d3; let b = 3; let c = d2; let e = 0\n{first}\n{second}\n\
             let results = [a > 0, b < -1, b, c, c >= 4, e, c - 2 * e]\nresults"
        );
        let starts = (0..6).map(|it| ([it / 2 + 1, 3, it % 2 + 1, 0], 1.0 / 6.0));
        let work = &mut 60_000;
        let Some(truth) = opening(starts.collect(), work).and_then(|it| closing(it, work)) else {
            continue;
        };
        compared += 1;
        let plain = program(&script);
        for program in tabulate(&plain, 10_000_000, &cancel).iter().chain([&plain]) {
            let tallies = solve(program, Budget::FULL, &cancel);
            let tallies = tallies.unwrap_or_else(|stop| panic!("{stop:?} for\n{script}"));
            for (item, (measure, tally)) in (1..).zip(measures.iter().zip(&tallies)) {
                let expected: Vec<_> = truth.iter().map(|it| (measure(it.0), *it.1)).collect();
                let gap = worst_gap(&expected, &weights(tally), |a, b| (a - b).abs());
                assert!(gap < 1e-9, "item {item} is out by {gap} in\n{script}");
                let Tally::Chances {
                    chances,
                    cut_below,
                    cut_above,
                    ..
                } = tally
                else {
                    panic!()
                };
                let is_allowed = |(value, _): &(i32, f64)| {
                    (*cut_below || *value >= chances[0].0)
                        && (*cut_above || *value <= chances[chances.len() - 1].0)
                };
                assert!(
                    expected.iter().all(is_allowed),
                    "item {item} has a false end in\n{script}"
                );
            }
        }
    }
    assert!(compared > cases / 2, "only {compared} were compared");
}
