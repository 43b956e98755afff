//! Games with answers by hand, for what random scripts do not reach.

use super::support::{chances, compiled, goal, solved};
use crate::cancel::CancelToken;
use crate::compile::Mode;
use crate::engine::Tally;
use crate::engine::best_play::{BUDGET, Decision, Refusal, Solution, solve};
use crate::engine::exact::Budget;
use crate::program::event::Value;

fn with<T>(script: &str, read: impl Fn(Result<Solution, Refusal>) -> T) -> [T; 2] {
    [Mode::Plain, Mode::Optimised]
        .map(|mode| read(solved(&compiled(script, mode).unwrap(), goal(true))))
}

#[track_caller]
fn assert_mean(script: &str, wanted: f64) {
    for mean in with(script, |it| it.unwrap().mean) {
        assert!(
            (mean - wanted).abs() < 1e-9 * wanted.abs().max(1.0),
            "{mean} for {script}"
        );
    }
}

fn refusals(script: &str) -> [Refusal; 2] {
    with(script, |it| it.map(|it| it.mean).unwrap_err())
}

fn decisions(script: &str) -> [Vec<Decision>; 2] {
    with(script, |it| it.unwrap().decisions())
}

fn names(decision: &Decision) -> Vec<&str> {
    let variables = decision.parts.iter().map(|part| part.variable.as_ref());
    variables.map(|it| it.map_or("?", |it| &it.name)).collect()
}

fn label(text: &str) -> Value {
    Value::Label(text.into())
}

#[test]
fn options_may_be_built_held_and_passed() {
    // The best is 3, or 6 where it is open: (3 + 6) / 2.
    for options in [
        "let all = [1, 3] + if c { [6] } else { [] }",
        "let all = [3]; if c { all += [6, 2] }",
        "let all = [x for x in [3, 6, 2] if c or x < 4]",
        "fn open(c) { if c { return [6, 1] }; [3] }; let all = open(c)",
        "let all = match d1 + c { 1 => [3], _ => [1, 6] }",
    ] {
        assert_mean(
            &format!("fn best(all) {{ choose(all) }}; let c = d2 == 1; {options}; best(all)"),
            4.5,
        );
    }
    assert_mean(
        "choose([{ dice: 1, plus: 0.5 }, { dice: 2, plus: 2.25 }]).plus",
        2.25,
    );
    assert_mean(
        "let x = d4; let all = [y for y in 1..2 if y >= x]; if len(all) > 0 { choose(all) } else { 0 }",
        1.0,
    );
    assert_mean("oppose(d2..d3 + 2)", 1.5);
}

#[test]
fn a_list_of_varying_length_is_only_for_choosing() {
    let error = compiled(
        "let all = if d2 == 1 { [1] } else { [1, 2] }; choose(all) + all[1]",
        Mode::Plain,
    );
    assert_eq!(
        error.unwrap_err().message,
        "this list's length can change from trial to trial"
    );
}

#[test]
fn a_function_of_the_users_hides_the_built_in_one() {
    let program = compiled(
        "fn choose(list) { list[1] }; let oppose = 2; choose([oppose, 9])",
        Mode::Plain,
    );
    assert_eq!(program.unwrap().measures[0].value, 2.into());
}

#[test]
fn play_that_takes_very_long_is_still_right() {
    assert_mean(
        "let x = 20d6; while choose([true, false]) { x = 20d6 }; x",
        120.0,
    );
    assert_mean(
        "let x = 0; while x == 0 and choose([true, false]) { if d100000 == 1 { x = d4 } }; x",
        2.5,
    );
    // A fair walk gives the same chance however it is played.
    let walk = "let x = 30; while x > 0 and x < 100 { let bet = choose(1..min(x, 100 - x, 3)); \
                x += if d2 == 1 { bet } else { -bet } }; x == 100";
    assert_mean(walk, 0.3);
    // Bold play is best in an unfair game: two wins in a row.
    let bold = "let x = 50; while x > 0 and x < 200 { let bet = choose(0..min(x, 200 - x)); \
                x += if d10 <= 4 { bet } else { -bet } }; x == 200";
    assert_mean(bold, 0.16);
}

#[test]
fn an_option_that_could_never_end_is_passed_over() {
    let script = "let stuck = choose([true, false]); let x = d6; while stuck and x != 7 { x = choose([1, 9]) }; x";
    assert_mean(script, 3.5);
    assert_mean("while oppose([true, false]) { }; d6", 3.5);
}

#[test]
fn endless_tails_and_situations_are_bounded() {
    assert_mean(
        "let x = d6!; if choose([true, false]) { x = d6! }; x",
        4.2 * 4.0 / 6.0 + 5.0 / 6.0 + 10.2 / 6.0,
    );
    assert_mean(
        "let x = 0; while x < 200 and choose([true, false]) { x = d6! }; x >= 200",
        1.0,
    );
    // It overflows after 31 wins. Each try gives back half of the pot, so she never plays.
    assert_mean(
        "let pot = 1; while choose([true, false]) { if d4 > 1 { pot = 0; break }; pot *= 2 }; min(pot, 99)",
        1.0,
    );
    // The count of turns is geometric with a chance of 1/2, so its square has a mean of 6.
    assert_mean(
        "let n = 0; while true { n += choose([0, 1]); if d2 == 1 { break } }; n * n",
        6.0,
    );
}

#[test]
fn a_total_stays_out_of_the_situation_even_when_it_is_returned() {
    let script = "fn play() { let turns = 0; while true { turns += 1; let sides = choose([6, 4]); \
                  if d(sides) == 1 { return turns } } }; 10 - 2 * play()";
    assert_mean(script, 2.0);
    for decisions in decisions(script) {
        assert_eq!(decisions[0].situations.len(), 1);
        assert!((decisions[0].situations[0].visits - 4.0).abs() < 1e-12);
    }
}

#[test]
fn other_measures_follow_the_goals_strategy() {
    let script = "let x = d6; let turns = 1; while choose([\"keep\", \"again\"]) == \"again\" { x = d6; turns += 1 }\n\
                  { x, turns, fast: ratio(x, turns) > 2, rate: ratio(x, turns) }";
    for tallies in with(script, |it| {
        it.unwrap()
            .tallies(BUDGET, &CancelToken::default())
            .unwrap()
    }) {
        for (turns, chance) in &chances(&tallies[1])[..100] {
            assert!((chance * 6.0 / (5.0_f64 / 6.0).powi(turns - 1) - 1.0).abs() < 1e-9);
        }
        assert!(matches!(
            tallies[1],
            Tally::Chances {
                cut_below: false,
                cut_above: true,
                ..
            }
        ));
        assert!((chances(&tallies[2])[1].1 - 11.0 / 36.0).abs() < 1e-12);
    }
}

#[test]
fn situations_have_the_scripts_own_names() {
    let script = "let hero = { life: d6, luck: d6 }; let base = d4 + 3; let weather = d20\n\
                  for i in 1..40 { if choose([false, true]) and d8 < base { hero.life = d6 } }; hero.life * hero.life";
    for decisions in decisions(script) {
        assert_eq!(names(&decisions[0]), ["hero.life", "i", "base"]);
    }
    for decisions in decisions(
        "let keep = [choose([1, 2]) for i in 1..2]; d3 * keep[1] == keep[2] + choose(0..4)",
    ) {
        assert_eq!(names(&decisions[1]), ["keep[1]"]);
        assert_eq!(names(&decisions[2]), ["keep[2]", "d3 * keep[1]"]);
    }
}

#[test]
fn ties_are_marked_and_the_first_is_taken() {
    for decisions in
        decisions("let x = d5; if choose([\"keep\", \"again\"]) == \"again\" { x = d5 }; x")
    {
        let Decision {
            situations,
            worths,
            options,
            ..
        } = &decisions[0];
        let taken = |row: usize| &options[worths[situations[row].taken as usize].option as usize];
        assert_eq!([taken(1), taken(2)], [&label("again"), &label("keep")]);
        assert_eq!(worths.iter().filter(|worth| worth.is_best).count(), 6);
    }
}

#[test]
fn an_error_under_any_option_names_it() {
    let script =
        "let x = choose([\"safe\", \"wild\"]); require(x == \"safe\" or d6 < 6, \"no\"); d6";
    for refusal in refusals(script) {
        assert!(
            matches!(refusal, Refusal::Fault { after, .. } if after[0].option == label("wild"))
        );
    }
}

#[test]
fn games_with_no_answer_are_refused() {
    for refusal in
        refusals("let x = 0; while choose([\"stop\", \"more\"]) == \"more\" { x += d6 }; x")
    {
        assert!(matches!(refusal, Refusal::Unbounded(it) if it.option == label("more")));
    }
    for refusal in refusals("let x = 1; while x > 0 { x = choose(1..3) }; x") {
        assert!(matches!(refusal, Refusal::NeverEnds(_)), "{refusal:?}");
    }
    for refusal in refusals("let x = d6!; while choose([false, true]) { x = d6! }; x") {
        assert!(matches!(refusal, Refusal::EndlessTail(_)), "{refusal:?}");
    }
    let chicken = "let x = 0; while x == 0 { if choose([false, true]) { x = -1 } else if oppose([false, true]) { x = 1 } }; x";
    for refusal in refusals(chicken) {
        assert!(matches!(refusal, Refusal::Standoff(_)), "{refusal:?}");
    }
}

#[test]
fn a_game_that_is_too_large_names_what_grows() {
    let script =
        "let side = d2; let gold = 0; while choose([false, true]) { gold += side }; gold / 2";
    let program = compiled(script, Mode::Optimised).unwrap();
    let cancel = CancelToken::default();
    let refusal = |cancel| solve(&program, goal(true), Budget(5_000_000), cancel).map(|it| it.mean);
    assert!(
        matches!(refusal(&cancel), Err(Refusal::TooLarge { growing, .. }) if &*growing[0].variable.name == "gold")
    );
    cancel.cancel();
    assert!(matches!(refusal(&cancel), Err(Refusal::Cancelled)));
}
