//! Searches of a list, which the simulator folds several items at a time, and labels that a value can never be.
//! One die decides everything, so each trial is held to an answer worked out here.

use crate::support::{number, oddsmith};

const FACES: i32 = 60;

/// The script's `found` is as expected for each face `s`, on both simulators and the exact engine.
#[track_caller]
fn agrees(script: &str, expected: impl Fn(i32) -> Vec<i32>) {
    let expected: Vec<_> = (1..=FACES).map(expected).collect();
    let script = format!("let s = d{FACES}\n{script}\nfound == {expected:?}[s]");
    for engine in ["every-die", "simulate", "exact"] {
        let flags = ["--engine", engine, "--trials", "3000", "--format", "csv"];
        let done = oddsmith(&[&["odds"], &flags[..], &[&script]].concat()).succeeds();
        assert_eq!(
            number(&done.rows()[0], "estimate"),
            1.0,
            "{engine}: {script}"
        );
    }
}

#[test]
fn every_kind_of_search_gives_what_a_loop_does() {
    for length in [2, 3, 4, 5, 6, 9, 14, 23] {
        // The second die changes nothing, but keeps the list from being a look-up on the first.
        let script = format!(
            "let t = s + 1009 * d1000
             let list = [6 - t % 1009 * (2 * i + 1) % 13 for i in 1..{length}]
             let other = [3 - t % 1009 * (i + 5) % 7 for i in 1..{length}]
             let mark = 4 - t % 1009 % 9
             let places = 1..{length}
             let found = [
               min(list), max(list), sum(list),
               min([if list[i] == mark {{ i }} else {{ 99 }} for i in places]),
               min([if list[i] != other[i] {{ 99 }} else {{ -i }} for i in places]),
               min([if list[i] < mark {{ i }} else {{ 50 + i }} for i in places]),
               sum([list[i] <= other[i] for i in places]),
               sum([if other[i] == mark {{ i }} else {{ -1 }} for i in places]),
               max([if other[i] > mark {{ i }} else {{ 0 }} for i in places]),
               min([if other[i] > 0 {{ list[i] }} else {{ 40 + i }} for i in places]),
               min([if other[i] == 1 {{ 77 }} else {{ list[i] }} for i in places]),
               sum([if i % 3 == 0 {{ other[i] }} else {{ other[i] < list[1] }} for i in places]),
             ]"
        );
        agrees(&script, |s| {
            let list = |i: i32| 6 - s * (2 * i + 1) % 13;
            let other = |i: i32| 3 - s * (i + 5) % 7;
            let mark = 4 - s % 9;
            let min = |term: &dyn Fn(i32) -> i32| (1..=length).map(term).min().unwrap();
            let max = |term: &dyn Fn(i32) -> i32| (1..=length).map(term).max().unwrap();
            let sum = |term: &dyn Fn(i32) -> i32| (1..=length).map(term).sum();
            vec![
                min(&list),
                max(&list),
                sum(&list),
                min(&|i| if list(i) == mark { i } else { 99 }),
                min(&|i| if list(i) != other(i) { 99 } else { -i }),
                min(&|i| if list(i) < mark { i } else { 50 + i }),
                sum(&|i| (list(i) <= other(i)).into()),
                sum(&|i| if other(i) == mark { i } else { -1 }),
                max(&|i| if other(i) > mark { i } else { 0 }),
                min(&|i| if other(i) > 0 { list(i) } else { 40 + i }),
                min(&|i| if other(i) == 1 { 77 } else { list(i) }),
                sum(&|i| {
                    if i % 3 == 0 {
                        other(i)
                    } else {
                        (other(i) < list(1)).into()
                    }
                }),
            ]
        });
    }
}

/// The 5 reaches `seen` only through a store, a load and a later turn, and nothing ever holds the 3.
#[test]
fn a_comparison_is_settled_only_if_no_copy_can_bring_the_value() {
    let script = "let list = [1 for i in 1..10]
                  let seen = 9
                  let found = [0, 0]
                  for turn in 1..s {
                    found[1] += seen == 5
                    found[2] += seen != 3
                    seen = list[turn * 3 % 10 + 1]
                    if turn % 4 == 0 { list[turn % 10 + 1] = 5 }
                  }";
    agrees(script, |s| {
        let (mut list, mut seen, mut fives) = ([1; 10], 9, 0);
        for turn in 1..=s as usize {
            fives += i32::from(seen == 5);
            seen = list[turn * 3 % 10];
            if turn % 4 == 0 {
                list[turn % 10] = 5;
            }
        }
        vec![fives, s]
    });
}
