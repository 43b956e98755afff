//! What AnyDice programs mean. Each expected figure is worked out by hand, or by going through every roll here.

use std::collections::BTreeMap;

use crate::anydice::{Chances, outputs, run};

fn assert_near(got: &Chances, wanted: &Chances, what: &str) {
    let total: f64 = wanted.values().sum();
    let is_near = |(a, b): (&f64, &f64)| (a - b / total).abs() < 1e-12;
    assert!(
        got.keys().eq(wanted.keys()) && got.values().zip(wanted.values()).all(is_near),
        "{what}: {got:?}, and not in proportion to {wanted:?}"
    );
}

/// After `setup`, each expression must give these results, all equally likely. One that is listed twice counts twice.
fn gives(setup: &str, cases: &[(&str, &[i64])]) {
    let lines = cases.iter().map(|(value, _)| format!("\noutput {value}"));
    let got = outputs(&(setup.to_owned() + &lines.collect::<String>()));
    assert_eq!(got.len(), cases.len());
    for ((_, got), (value, results)) in got.iter().zip(cases) {
        let mut wanted = BTreeMap::new();
        for result in *results {
            *wanted.entry(*result).or_default() += 1.0;
        }
        assert_near(got, &wanted, value);
    }
}

/// The same as judging every roll of these dice, in the order written.
fn matches_every_roll(program: &str, dice: &[&[i64]], judge: impl Fn(&[i64]) -> i64) {
    let mut wanted = BTreeMap::new();
    for mut code in 0..dice.iter().map(|faces| faces.len()).product() {
        let mut roll = Vec::new();
        for faces in dice {
            roll.push(faces[code % faces.len()]);
            code /= faces.len();
        }
        *wanted.entry(judge(&roll)).or_default() += 1.0;
    }
    assert_near(&outputs(program)[0].1, &wanted, program);
}

fn sorted(roll: &[i64]) -> Vec<i64> {
    let mut roll = roll.to_vec();
    roll.sort_by(|a, b| b.cmp(a));
    roll
}

const D3: &[i64] = &[1, 2, 3];
const D4: &[i64] = &[1, 2, 3, 4];
const D6: &[i64] = &[1, 2, 3, 4, 5, 6];
const LOADED: &[i64] = &[-1, 0, 0, 2, 5];

#[test]
#[rustfmt::skip]
fn operators_bind_and_round_as_in_anydice() {
    gives("\\ a comment, with \"quotes\"\nin it \\", &[
        ("-2^2", &[4]), ("2^3^2", &[64]), ("1 + 2 * 3^2", &[19]), ("10 - 3 - 2", &[5]), ("1 | 0 & 0", &[0]),
        ("3 > 2 > 1", &[0]), ("2 * 2@{5, 7}^2", &[98]), ("#3d2", &[1, 2]), ("#(3d2)", &[3]), ("!0 + 1", &[2]),
        ("2d1d2", &[2, 3, 3, 4]), ("-7 / 2", &[-3]), ("7 / -2", &[-3]), ("7 / 0", &[0]), ("6 / d{0, 4}", &[0, 1]),
        ("(d3 - 4) / 2", &[-1, -1, 0]), ("d{-1, 0, 1, 2}^-1", &[-1, 0, 1, 0]), ("2^-1", &[0]), ("0^0", &[1]),
        ("!d{0, 5, 5}", &[1, 0, 0]), ("d2 & d{0, 3}", &[0, 1]), ("10^12 * d2", &[1_000_000_000_000, 2_000_000_000_000]),
    ]);
}

#[test]
#[rustfmt::skip]
fn sequences_flatten_repeat_and_compare() {
    gives("S: {1, 2, 2, 5}", &[
        ("{1..2:2, {7, 8}:0, 3:-1, {9}}", &[1, 2, 1, 2, 9]), ("3@{1..2:2}", &[1]), ("#{4..1}", &[0]),
        ("{2d2}", &[2, 3, 4]), ("1@{-d3}", &[-3]), ("dS", &[1, 2, 2, 5]), ("S + 0", &[10]), ("-S", &[-10]),
        ("+S", &[1, 2, 2, 5]), ("S = 2", &[2]), ("2 <= S", &[3]), ("S > d{9, 11}", &[1, 0]),
        ("d6 <= {2, 3}", &[1, 1, 1, 1, 1, 0]), ("S < {1, 3}", &[1]), ("{1, 2} < S", &[1]), ("S != S", &[0]),
        ("{4, 4, 0, 9}@S", &[10]), ("#-456", &[3]), ("#0", &[1]), ("2@-456", &[-5]), ("{1, 3, 4}@456", &[10]),
    ]);
}

#[test]
#[rustfmt::skip]
fn dice_roll_afresh_and_pools_stay_pools() {
    gives("X: d2", &[
        ("X + X", &[2, 3, 3, 4]), ("0d6", &[0]), ("d0", &[0]), ("d-2", &[-2, -1]), ("{1, 1}d2", &[2, 3, 3, 4]),
        ("1@(-2)d2", &[-1, -1, -1, -2]), ("1@-(2d2)", &[-1, -1, -1, -2]), ("1@1d(2d2)", &[1, 2, 2, 2]),
        ("#(2d(3d2))", &[2]), ("d{-1, 0}d2", &[-1, -2, 0, 0]), ("#(d2d2)", &[1]), ("2@d6", &[0]), ("#(2d2 + 0)", &[1]),
    ]);
}

#[test]
#[rustfmt::skip]
fn position_order_turns_pools_digits_and_sort_but_not_sequences() {
    let setup = "function: first S:s { result: 1@S } A: 1@2d2 B: [first 2d2] set \"position order\" to \"lowest first\"";
    gives(setup, &[
        ("A", &[1, 2, 2, 2]), ("B", &[1, 2, 2, 2]), ("1@2d2", &[1, 1, 1, 2]), ("[first 2d2]", &[1, 1, 1, 2]),
        ("1@456", &[6]), ("1@[sort {2, 1, 3}]", &[1]), ("1@{2, 1, 3}", &[2]), ("[highest 1 of 2d2]", &[1, 2, 2, 2]),
    ]);
}

#[test]
#[rustfmt::skip]
fn the_empty_die_counts_as_zero_only_beside_plus_minus_and_or() {
    let setup = "E: d{} function: high N:n { if N > 2 { result: N } } function: none N:n { result: {} }";
    gives(setup, &[
        ("E", &[]), ("E + 3", &[3]), ("E - d2", &[-1, -2]), ("4 | E", &[1]), ("E + E", &[]), ("E * 3", &[]),
        ("1 & E", &[]), ("E < 1", &[]), ("2dE", &[]), ("Ed2", &[]), ("1@E", &[]), ("#E", &[0]), ("{}", &[]),
        ("[high 1]", &[]), ("[high d4]", &[3, 4]), ("[high E]", &[]), ("[none d2]", &[0]), ("[middle 1 of E]", &[0]),
        ("[highest of E and 1]", &[]), ("[count 1 in E]", &[]),
    ]);
}

#[test]
#[rustfmt::skip]
fn the_library_gives_anydices_answers() {
    gives("", &[
        ("[absolute d3 - 2]", &[1, 0, 1]), ("[{1, 2} contains 2]", &[1]), ("[2d2 contains 1]", &[1, 1, 1, 0]),
        ("[count {1, 1, 2} in {1, 2, 3}]", &[3]), ("[count {2, 2} in 2d2]", &[0, 2, 2, 4]), ("[count d2 in {1}]", &[1, 0]),
        ("[explode d2]", &[1, 1, 1, 1, 3, 3, 5, 6]), ("[maximum of [explode 2d3]]", &[18]), ("[maximum of 3d-4]", &[-3]),
        ("[highest 9 of 2d2]", &[2, 3, 3, 4]), ("[lowest -1 of 2d2]", &[0]), ("[middle 1 of 2d2]", &[1, 2, 2, 2]),
        ("[highest of 2 and d3]", &[2, 2, 3]), ("[lowest of 2d2 and {1, 2}]", &[2, 3, 3, 3]), ("[lowest of 4 and 3]", &[3]),
        ("1@[reverse {1, 2, 3}]", &[3]), ("2@[sort {1, 3, 2, 4}]", &[3]), ("[sort 2d2]", &[2, 3, 3, 4]),
    ]);
    gives("set \"explode depth\" to 1", &[("[explode d2]", &[1, 1, 3, 4])]);
}

#[test]
fn sorted_dice_match_every_roll() {
    let sum = |dice: &[i64]| dice.iter().sum::<i64>();
    matches_every_roll(
        "output {1, 3, 3}@4d{-1, 0, 0, 2, 5}",
        &[LOADED; 4],
        |roll| sorted(roll)[0] + 2 * sorted(roll)[2],
    );
    matches_every_roll("output {5, 4, 5}@5d3", &[D3; 5], |roll| {
        sorted(roll)[3] + 2 * sorted(roll)[4]
    });
    matches_every_roll("output [middle 2 of 5d4]", &[D4; 5], |roll| {
        sum(&sorted(roll)[1..3])
    });
    matches_every_roll(
        "output [highest 2 of 2d4 and 2d6]",
        &[D4, D4, D6, D6],
        |roll| sum(&sorted(roll)[..2]),
    );
    let three = "output [lowest 3 of d6 and 2d{-1, 0, 0, 2, 5} and 2d3]";
    matches_every_roll(three, &[D6, LOADED, LOADED, D3, D3], |roll| {
        sum(&sorted(roll)[2..])
    });
    matches_every_roll("output (d3)d4", &[D3, D4, D4, D4], |roll| {
        sum(&roll[1..=roll[0] as usize])
    });
}

#[test]
fn a_function_runs_for_every_way_that_its_dice_fall() {
    let program = "function: A:s against B:s plus N:n { result: 100 * 2@A + 10 * (B > 1@A) + N }
                   output [3d{-1, 0, 0, 2, 5} against 2d4 plus 2d3]";
    matches_every_roll(program, &[LOADED, LOADED, LOADED, D4, D4, D3, D3], |roll| {
        let ours = sorted(&roll[..3]);
        let beaten = roll[3..5].iter().filter(|it| **it > ours[0]).count() as i64;
        100 * ours[1] + 10 * beaten + roll[5] + roll[6]
    });
}

#[test]
fn a_pool_whose_rolls_are_each_very_unlikely_still_adds_up() {
    // The number of twos is binomial, with a mean of 1,000 and a variance of 500.
    let twos = &outputs("function: twos S:s { result: S = 2 } output [twos 2000d2]")[0].1;
    let variance: f64 = twos
        .iter()
        .map(|(it, chance)| chance * (it - 1000).pow(2) as f64)
        .sum();
    assert!((variance - 500.0).abs() < 1e-8, "{variance}");
}

#[test]
#[rustfmt::skip]
fn parameters_convert_what_they_are_given() {
    let setup = "function: any X { result: X } function: number X:n { result: X } function: size X:s { result: #X }
                 function: die X:d { result: X + X } function: mix N:n { result: dN } function: list N:n { result: {N, 1} }
                 function: if X set to output { result: 7 } function: twice X X { result: X }
                 function: sort X { result: 1 } function: sort X:n { result: 2 }";
    gives(setup, &[
        ("#[any 3d6]", &[3]), ("[any {1, 5}]", &[1, 5]), ("[number {1, 5}]", &[6]), ("#[number 3d6]", &[1]),
        ("[size 456]", &[1]), ("[size 3d6]", &[3]), ("[die {1, 2}]", &[6]), ("[die d2]", &[2, 3, 3, 4]),
        ("[mix d2]", &[1, 1, 1, 2]), ("[list 4]", &[4, 1]), ("[list d2]", &[2, 3]), ("[list {2, 2}]", &[5]),
        ("[if 1 set to output]", &[7]), ("[twice 1 2]", &[1]), ("[sort 5]", &[2]),
    ]);
}

#[test]
#[rustfmt::skip]
fn scope_is_dynamic_and_locals_last_from_run_to_run() {
    let setup = "X: 1 T: 0 function: inner { result: X } function: outer { X: 5 result: [inner] }
                 function: tally N:n { T: T + N result: T } function: bump N:n by K:n { K: K + N result: K }
                 function: order A:n and B:n { T: T + 1 result: 100 * T + 10 * A + B }
                 function: rolls S:s { T: T + 1 result: 100 * T + 10 * 1@S + 2@S }
                 function: last S:s { R: 10 * 1@P + 2@P P: S result: R } P: {0, 0} loop I over {4, 9} {}";
    gives(setup, &[
        ("[outer]", &[5]), ("X", &[1]), ("[tally d3]", &[1, 3, 6]), ("T", &[0]), ("[bump d3 by 10]", &[11, 12, 13]),
        ("[order d2 and d2]", &[111, 221, 312, 422]), ("[rolls 2d2]", &[122, 221, 221, 311]), ("[rolls d2]", &[110, 220]),
        ("[last 2d2]", &[0, 22, 22, 21]), ("I", &[9]),
    ]);
}

#[test]
fn a_remembered_call_is_never_reused_where_its_answer_would_differ() {
    // Each function gives a die, which is what makes a call worth remembering.
    let program = "function: leaf { result: d1 * X } function: stem { result: [leaf] }
        function: maybe N:n { if N { X: 7 } result: d1 * X } function: under X { result: [stem] }
        X: 1 output [stem] output [maybe 0] X: 2 output [stem] output [maybe 0] output [under 3]
        function: leaf { result: d1 * Y } Y: 4 output [stem] Y: 5 output [stem]
        function: down N:n { if N = 0 { result: d1 } result: 1 + [down N - 1] }
        function: sink N:n { if N = 0 { result: [down 5] } result: [sink N - 1] }
        output [down 5] output [sink 6] output [sink 5] output [down 5]
        set \"maximum function depth\" to 2 output [down 5]
        function: top { result: d1 * [maximum of [explode d2]] }
        output [top] set \"explode depth\" to 3 output [top]";
    let got = outputs(program);
    let got: Vec<i64> = got.iter().flat_map(|it| it.1.keys().copied()).collect();
    assert_eq!(got, [1, 1, 2, 2, 3, 4, 5, 6, 3, 4, 6, 2, 6, 8]);
}

#[test]
fn recursion_that_branches_is_a_table_and_not_a_tree() {
    let setup = "set \"maximum function depth\" to 100
                 function: fib N:n { if N < 2 { result: N } result: [fib N - 1] + [fib N - 2] }";
    gives(setup, &[("[fib 80]", &[23_416_728_348_467_685])]);
}

#[test]
fn a_depth_limit_says_how_much_chance_it_touched() {
    let says = |program: &str, text: &str| run(program).succeeds().says(text);
    // Three sixes running are 1/216, and on either of two dice 1 - (215/216)².
    says(
        "output [explode d6] output 2d[explode d6] named \"two\"",
        "\"explode depth\"",
    )
    .says("0.924% of \"two\" and 0.463% of \"output 1\"");
    // Three fours running.
    let again = "function: again N:n { if N = 4 { result: 4 + [again d4] } result: N }
                 set \"maximum function depth\" to 3 output [again d4]";
    says(again, "\"maximum function depth\" cut some rolls short").says("1.56% of");
    // Ten heads running, since a tail multiplies the rest by 0.
    says(
        "function: run { result: 1 + (d2 = 2) * [run] } output [run]",
        "0.0977% of",
    );
    says("output (d4 = 4) * [explode d2]", "3.12% of");
    let depth = "function: depth { result: 1 + [depth] } if [depth] = 10 { output 1 }";
    says(depth, "no chance can be put on its effect");
    run("X: [explode d6] output d6")
        .succeeds()
        .never_says("warning");
}

#[test]
fn outputs_are_named_and_numbered() {
    let program = "N: 4 P: 2d4 D: d6 S: {1} C: d{1, 3}
        output 1 output 1 named \"[N] [P] [D] [S] [C] [n] [[N]] [] [N\" output 1 loop I over {1..2} { output I named \"é[I]\" }";
    let names: Vec<String> = outputs(program).into_iter().map(|it| it.0).collect();
    let second = "4 2d4 d6 {?} d{?} [n] [4] [] [N";
    assert_eq!(names, ["output 1", second, "output 3", "é1", "é2"]);
}

#[test]
fn a_program_may_be_pasted_as_a_forum_shows_it() {
    let clean = "function: code N:n { result: N >= 3 & N != 4 }\noutput [code d{1..5}] * 2 - 1 named \"`a`\"";
    let wanted = outputs(clean);
    assert_eq!(wanted[0].0, "`a`");
    assert_near(&wanted[0].1, &Chances::from([(-1, 3.0), (1, 2.0)]), clean);
    for pasted in [
        format!("```anydice\r\n{clean}\r\n```\r\n"),
        format!("```{clean}```"),
        format!("`{clean}`"),
        format!("[CODE]{clean}[/CODE]"),
        clean
            .replace(">=", "≥")
            .replace("!=", "≠")
            .replace("..", "…"),
        clean
            .replace('*', "×")
            .replace('-', "—")
            .replace(' ', "\u{a0}"),
        clean.replace('&', "&amp;").replace('>', "&gt;"),
        clean.replace(">=", "> =").replace("..", " . . "),
        clean.replacen('"', "«", 1).replace('"', "»"),
    ] {
        assert_eq!(outputs(&pasted), wanted, "{pasted}");
    }
}
