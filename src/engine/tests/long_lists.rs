//! Lists that are too long for the brute force: simulated on each side of every change of method, and solved.

use super::{mean, program, simulate, solved};
use crate::engine::exact::{Budget, solve};
use crate::program::size;

/// Each script gives a truth that always holds, and then one with this chance. Half the trials pass it over.
fn assert_simulated(script: &str, chance: f64) {
    const TRIALS: f64 = 1_500.0;
    let script = format!("if d2 == 1 {{ [true, false] }} else {{ {script} }}");
    let tallies = simulate(&program(&script), TRIALS as u64).unwrap();
    assert_eq!(mean(&tallies[0]), 1.0, "{script}");
    let (found, expected) = (mean(&tallies[1]), chance / 2.0);
    assert!(
        (found - expected).abs() < 4.5 * (expected / TRIALS).sqrt(),
        "{found} in {script}"
    );
}

#[test]
fn a_sort_rises_and_keeps_its_items() {
    for (len, sides) in [(7, 6), (81, 100), (521, 6), (521, 1000), (521, 100_000)] {
        let script = format!(
            "let a = [d{sides} - 3 for i in 1..{len}]; let s = sort(a)
             let rises = all([s[i - 1] <= s[i] for i in 2..{len}])
             [rises and sum(s) == sum(a) and count(s, a[1]) == count(a, a[1]), s[{len} / 2 + 1] + 3 > {sides} / 2]"
        );
        assert_simulated(&script, 0.5);
    }
}

#[test]
fn an_order_falls_and_breaks_its_ties_fairly() {
    for (len, step) in [
        (8, 1),
        (8, 1 << 22),
        (8, 1 << 28),
        (80, 1),
        (80, 1 << 14),
        (520, 1),
        (520, 1000),
    ] {
        let script = format!(
            "let a = [{step} * (d3 - 2) for i in 1..{len}]; let o = order(a)
             let falls = all([a[o[i]] >= a[o[i + 1]] for i in [1, 2, {len} / 3, {len} / 2, {len} - 1]])
             [falls and sum([p * p for p in o]) == sum([p * p for p in 1..{len}]), o[1] < o[2]]"
        );
        assert_simulated(&script, 0.5);
    }
}

#[test]
fn a_deal_takes_no_card_twice_and_each_as_often() {
    for (drawn, deck) in [(5, 6), (32, 36), (33, 36), (60, 60), (30, 6000)] {
        let script = format!(
            "let hand = draw({drawn}, [{{ n, square: n * n }} for n in 1..{deck}])
             let s = sort([card.n for card in hand])
             let differ = all([s[i - 1] < s[i] for i in 2..{drawn}])
             [differ and all([card.square == card.n * card.n for card in hand]), hand[{drawn}].n > {deck} / 3]"
        );
        assert_simulated(&script, 2.0 / 3.0);
    }
}

#[test]
fn the_length_of_a_list_does_not_multiply_the_program() {
    let size_of = |script: &str| size(&program(script).body);
    assert!(size_of("sum(draw(10000, 1..10000))") <= 10_000);
    assert!(size_of("highest([d6 for i in 1..10000], 1)") <= 10_001);
}

/// A rare outcome of a pool's tail is followed, or at least not ruled out.
#[test]
fn a_pool_of_endless_dice_keeps_its_tail() {
    let best = |least: i32| {
        mean(
            &solved(&program(&format!(
                "highest([d6! for i in 1..8], 2)[1] > {least}"
            )))[0],
        )
    };
    let expected = 8.0 * 6.0_f64.powi(-18);
    assert!((best(108) / expected - 1.0).abs() < 1e-5, "{}", best(108));
    assert!(best(6000) > 0.0);
}

#[test]
fn pools_and_hands_are_cheap_in_any_spelling() {
    let file: toml::Table = include_str!("../../../tests/answers/multisets.toml")
        .parse()
        .unwrap();
    for case in file["case"].as_array().unwrap() {
        let (name, program) = (&case["name"], program(case["script"].as_str().unwrap()));
        let tallies = solve(&program, Budget::CHEAP, &Default::default());
        let tallies = tallies.unwrap_or_else(|stop| panic!("{name} stopped: {stop:?}"));
        for (measure, tally) in program.measures.iter().zip(&tallies) {
            let expected = case["expect"][measure.name.to_string().as_str()]
                .as_float()
                .unwrap();
            let found = mean(tally);
            assert!(
                (found - expected).abs() < 1e-9 * expected.max(1.0),
                "{name} gives {found}"
            );
        }
    }
}
