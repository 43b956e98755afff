//! Random scripts, on which the solver must agree with a search of the whole game tree.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::scripts::{Exit, Script};
use super::support::{chances, compiled, goal, rounds, solved};
use crate::cancel::CancelToken;
use crate::compile::Mode;
use crate::engine::best_play::{BUDGET, Refusal};
use crate::engine::exact::{self, Budget};
use crate::program::has_choices;

/// The goal's mean, and each measure's chances, under best play from some node of the tree.
#[derive(Default)]
struct Best {
    mean: f64,
    measures: [BTreeMap<i32, f64>; 3],
    can_fault: bool,
}

/// `None` once it has looked at `room` nodes.
fn search(script: &Script, sign: f64, answers: &mut Vec<usize>, room: &mut usize) -> Option<Best> {
    *room = room.checked_sub(1)?;
    let mut best = Best::default();
    match script.run(answers) {
        Ok(values) => {
            best.mean = values[0].into();
            best.measures = values.map(|value| [(value, 1.0)].into());
        }
        Err(Exit::Asks(who, count)) => {
            for answer in 0..count {
                answers.push(answer);
                let next = search(script, sign, answers, room)?;
                answers.pop();
                best.can_fault |= next.can_fault;
                if who.is_none() {
                    best.mean += next.mean / count as f64;
                    for (all, some) in best.measures.iter_mut().zip(next.measures) {
                        for (value, chance) in some {
                            *all.entry(value).or_default() += chance / count as f64;
                        }
                    }
                } else if answer == 0 || who? * sign * (next.mean - best.mean) > 1e-11 {
                    (best.mean, best.measures) = (next.mean, next.measures);
                }
            }
        }
        Err(Exit::TooGreat) => return None,
        Err(_) => best.can_fault = true,
    }
    Some(best)
}

fn check(seed: u64) -> bool {
    let script = Script::new(&mut Pcg64Mcg::seed_from_u64(seed));
    let (sign, text) = (
        if seed.is_multiple_of(3) { -1.0 } else { 1.0 },
        &script.text,
    );
    let Some(best) = search(&script, sign, &mut Vec::new(), &mut 4_000) else {
        return false;
    };
    for mode in [Mode::Plain, Mode::Optimised] {
        let context = format!("seed {seed}, {mode:?}:\n{text}");
        let program = match compiled(text, mode) {
            Ok(program) if !has_choices(&program.body) => return false,
            Ok(program) => program,
            Err(_) if best.can_fault => return false,
            Err(error) => panic!("{} for {context}", error.message),
        };
        let solution = match solved(&program, goal(sign > 0.0)) {
            Err(Refusal::Fault { .. }) if best.can_fault => continue,
            Ok(solution) if !best.can_fault => solution,
            other => panic!("{:?} for {context}", other.map(|it| it.mean)),
        };
        let (mean, wanted) = (solution.mean, best.mean);
        assert!(
            (mean - wanted).abs() < 1e-10,
            "{mean} for {wanted}, {context}"
        );
        let cancel = CancelToken::default();
        let replayed = exact::solve(&solution.replay().optimised(), Budget::FULL, &cancel);
        for tallies in [
            solution.tallies(BUDGET, &cancel).unwrap(),
            replayed.unwrap(),
        ] {
            for (tally, wanted) in tallies.iter().zip(&best.measures) {
                let agree =
                    |(a, b): (&(i32, f64), (&i32, &f64))| a.0 == *b.0 && (a.1 - b.1).abs() < 1e-10;
                let found = chances(tally);
                let is_right = found.len() == wanted.len() && found.iter().zip(wanted).all(agree);
                assert!(is_right, "{found:?} for {wanted:?}, {context}");
            }
        }
        for decision in solution.decisions() {
            let row = |row| Vec::from_iter(decision.parts.iter().map(|it| it.positions[row]));
            let mut rows = Vec::from_iter((0..decision.situations.len()).map(row));
            rows.sort();
            assert!(
                rows.windows(2).all(|it| it[0] != it[1]),
                "twin rows for {context}"
            );
        }
    }
    true
}

#[test]
fn the_solver_agrees_with_the_game_tree() {
    let checked = rounds(150).filter(|seed| check(*seed)).count();
    assert!(
        checked > rounds(150).count() / 2,
        "only {checked} were small enough"
    );
}
