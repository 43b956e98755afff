//! Values at and past the edge of what a narrow lane holds. `simulate` holds narrow and wide lanes to the same counts.

use super::{program, simulate, weights};

/// The values that a script gives.
fn values(script: &str, trials: u64) -> Vec<i32> {
    let tallies = simulate(&program(script), trials).unwrap();
    weights(&tallies[0]).iter().map(|it| it.0).collect()
}

#[test]
fn a_value_that_outgrows_a_narrow_lane_is_still_right() {
    for (script, expected) in [
        ("16000 + d2 * 200", &[16_200, 16_400][..]),
        ("let n = 16382 + d2 / 2; n + n + n", &[49_146, 49_149]),
        ("let n = 0 - d2 * 8000; n + n + n", &[-48_000, -24_000]),
        // The low sixteen bits of these look small.
        ("let n = 256 * d2; n * n", &[65_536, 262_144]),
        ("let n = 256 * d2; n * n / 65536 * 3 + 1", &[4, 13]),
        ("(d2 * 4096) * 16 + 1", &[65_537, 131_073]),
        (
            "let n = d2; while n < 9000 { n *= 8 }; n",
            &[32_768, 65_536],
        ),
        ("(d2 * 9)d[4000, 4000]", &[36_000, 72_000]),
        ("(d2 * 35000)d1", &[35_000, 70_000]),
        (
            "sum([if d1000 > 0 { 9000 } else { d2 } for i in 1..8])",
            &[72_000],
        ),
    ] {
        assert_eq!(values(script, 100), expected, "{script}");
    }
}

#[test]
fn a_block_that_outgrows_its_lanes_halfway_counts_each_trial_once() {
    // About five trials of a block's 48,000 are large, so some batches have been counted before the first.
    let script = "let n = d100 * d100; if n == 10000 { n * 13 } else { n % 2 }";
    let counts = weights(&simulate(&program(script), 100_000).unwrap()[0]);
    assert_eq!(counts.iter().map(|it| it.1).sum::<f64>(), 100_000.0);
    assert_eq!(values(script, 100_000), [0, 1, 130_000]);
}

#[test]
fn large_constants_keep_their_order() {
    let one = "[-2000000000, -70000, -16384, -16383, 0, 16383, 16384, 65536, 65541, 2147483647]";
    let choice = |position: &str| {
        let arms = (1..10).map(|at| format!("if {position} == {at} {{ list[{at}] }} else "));
        arms.collect::<String>() + "{ list[10] }"
    };
    let script = format!(
        "let list = {one}; let i = d10; let j = d10; let a = {}; let b = {}
         (a < b) == (i < j) and (a == b) == (i == j) and (a > 20000) == (i > 7) and (a == 5) == false and
           (min(a, b) == a) == (i <= j) and (max(a, -20000) == a) == (i > 2)",
        choice("i"),
        choice("j")
    );
    assert_eq!(values(&script, 2_000), [1]);
}
