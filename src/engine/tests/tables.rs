//! What the table pass replaces, and what it must leave alone.

use super::exact::DUEL;
use super::{mean, program, simulate, solved};
use crate::cancel::CancelToken;
use crate::engine::Stop;
use crate::engine::tables::tabulate;
use crate::program::{Program, Stmt, visit};

const TRIALS: u64 = 100_000_000;

const POOL: &str =
    "let net = 0; for i in 1..10 { let die = d10; net += (die >= 7) - (die == 1) }; net";

/// How many draws and how many rolls a program has.
fn draws_and_rolls(program: &Program) -> (usize, usize) {
    let mut counts = (0, 0);
    visit(&program.body, &mut |stmt| match stmt {
        Stmt::Draw { .. } => counts.0 += 1,
        Stmt::Roll(_) => counts.1 += 1,
        _ => {}
    });
    counts
}

fn tabulated(script: &str) -> Program {
    tabulate(&program(script), TRIALS, &CancelToken::default()).unwrap()
}

#[test]
fn a_pool_or_a_small_loop_becomes_one_draw() {
    let frenzy = "let hour = 1; while d10 + 7 - (hour - 1) >= 9 { hour += 1 }; hour";
    for (script, expected) in [(POOL, 3.0), (frenzy, 3.66021568), ("(d8)d10!cs>=8", 1.5)] {
        let program = tabulated(script);
        assert_eq!(draws_and_rolls(&program), (1, 0), "{script}");
        assert!(
            (mean(&solved(&program)[0]) - expected).abs() < 1e-9,
            "{script}"
        );
    }
}

#[test]
fn each_strike_of_a_fight_becomes_a_draw() {
    let rolled = program(&DUEL.replace("d10", "3d6kh2"));
    let drawn = tabulate(&rolled, 200_000, &CancelToken::default()).unwrap();
    assert_eq!(draws_and_rolls(&drawn), (2, 0));
    assert!((mean(&solved(&drawn)[0]) - mean(&solved(&rolled)[0])).abs() < 1e-12);
}

#[test]
fn enough_trials_repay_a_table_of_a_whole_duel() {
    let program = tabulated(DUEL);
    assert_eq!(draws_and_rolls(&program), (1, 0));
    assert!((mean(&solved(&program)[0]) - 0.245299475156).abs() < 1e-9);
}

#[test]
fn a_loop_of_many_turns_repays_its_table_sooner() {
    let walk = program("let at = 60; while at > 0 and at < 120 { at += d3 - 2 }; at");
    let long = tabulate(&walk, 100_000, &CancelToken::default()).unwrap();
    assert_eq!(draws_and_rolls(&long), (1, 0));
    assert!((mean(&solved(&long)[0]) - 60.0).abs() < 1e-9);
    let duel = tabulate(&program(DUEL), 1_000_000, &CancelToken::default()).unwrap();
    assert_eq!(draws_and_rolls(&duel), (1, 0));
}

#[test]
fn a_table_has_a_row_for_each_size_of_pool() {
    let program = tabulated("let big = d1000000; (big % 8 + 1)d10!cs>=8 + big");
    let mut means = Vec::new();
    visit(&program.body, &mut |stmt| {
        if let Stmt::Draw { table, .. } = stmt {
            means.extend(
                table
                    .rows
                    .iter()
                    .map(|row| row.iter().map(|it| it.0 * f64::from(it.1[0])).sum::<f64>()),
            );
        }
    });
    assert_eq!(means.len(), 8);
    assert!(
        means
            .iter()
            .zip(1..)
            .all(|(mean, dice)| (mean - f64::from(dice) / 3.0).abs() < 1e-12)
    );
}

#[test]
fn a_table_keeps_what_a_trillion_trials_could_show() {
    let program = tabulated("5d10!cs>=8");
    let Some(Stmt::Draw { table, .. }) = program.body.first() else {
        panic!()
    };
    assert!((table.rows[0].iter().map(|(chance, _)| chance).sum::<f64>() - 1.0).abs() < 1e-14);
    assert!(table.rows[0].iter().any(|(chance, _)| *chance < 1e-15));
}

#[test]
fn a_single_die_or_a_short_run_is_left_alone() {
    assert!(tabulate(&program("d20 + 5 >= 15"), TRIALS, &CancelToken::default()).is_none());
    assert!(tabulate(&program(POOL), 1_000, &CancelToken::default()).is_none());
    assert!(tabulate(&program(POOL), 100_000, &CancelToken::default()).is_some());
}

#[test]
fn a_fault_survives_beside_a_table() {
    let program = tabulated("60 / (6d6kh3 - 18)");
    assert_eq!(draws_and_rolls(&program), (1, 0));
    let Err(Stop::Fault(fault)) = simulate(&program, 1_000) else {
        panic!("no trial faulted");
    };
    assert_eq!(program.explain(fault).message, "this divides by zero");
}
