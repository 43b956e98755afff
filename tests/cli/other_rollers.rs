//! Spellings that mean something else in another dice roller, and the spellings that are offered in their place.
//!
//! Each figure is worked out by hand. An exploding d6 averages 4.2, and the higher of 2d6 averages 161/36.

use crate::support::{Done, Folder, number, oddsmith};

fn odds(script: &str) -> Done {
    oddsmith(&["odds", "--format", "csv", "--", script])
}

#[track_caller]
fn averages(done: &Done, script: &str, expected: f64) {
    let found = number(&done.rows()[0], "estimate");
    assert!(
        (found - expected).abs() < 1e-8,
        "{script} gives {found}, and not {expected}"
    );
}

/// Whatever the help puts in backticks runs with no warning, and gives these figures in turn.
#[track_caller]
fn offers(done: &Done, expected: &[f64]) {
    let help = done
        .stderr
        .lines()
        .filter_map(|line| line.split_once("= help:"));
    let offered: Vec<_> = help
        .flat_map(|(_, help)| help.split('`').skip(1).step_by(2))
        .collect();
    assert_eq!(offered.len(), expected.len(), "{}", done.stderr);
    for (spelling, expected) in offered.into_iter().zip(expected) {
        averages(
            &odds(spelling).succeeds().never_says("warning"),
            spelling,
            *expected,
        );
    }
}

#[track_caller]
fn warns(roll: &str, here: f64, words: &str, offered: &[f64]) {
    let done = odds(roll).succeeds().says("warning").says(words);
    averages(&done, roll, here);
    offers(&done, offered);
}

#[track_caller]
fn hints(roll: &str, words: &str, offered: &[f64]) {
    offers(&odds(roll).refuses(words), offered);
}

#[test]
fn a_strict_sign_with_no_spaces_warns_in_a_whole_question() {
    warns("d20>10", 0.5, "Roll20", &[0.5, 0.55]);
    warns("1d100<30", 0.29, "Roll20", &[0.29, 0.3]);
    warns("2d20kh>10", 0.75, "Roll20", &[0.75, 1.0 - 0.45 * 0.45]);
    warns("{d20+5}>15", 0.5, "Roll20", &[0.5, 0.55]);
}

#[test]
fn modifiers_out_of_order_warn() {
    let (best, six) = (161.0 / 36.0, 11.0 / 36.0);
    warns("2d6kh1x", best, "Foundry", &[best, best + six * 4.2]);
    warns("3d6xrr1", 15.0, "Foundry", &[15.0, 14.4]);
    // The better of two dice with no 1s averages 4.8. One roll in 36 keeps a 1, which then averages 4.
    warns("2d6kh1rr1", 4.8, "Foundry", &[4.8, best + 3.0 / 36.0]);
    warns("2dkh1rr1cs>=6", 0.36, "Foundry", &[0.36, six + 0.2 / 36.0]);
    // In our order a first 3 stands, and the rest end as 2 or 3. As written, half are 3s and half a plain d3.
    warns("d3rr1ro2", 8.0 / 3.0, "Foundry", &[8.0 / 3.0, 2.5]);
    warns("3d10cs>=8!", 1.0, "write the rule out", &[1.0]);
}

#[test]
fn a_critical_range_warns() {
    warns("d20cs20+5", 5.05, "Roll20", &[5.05, 15.5]);
    warns("1d20cs>=19+5", 5.1, "Roll20", &[5.1, 15.5]);
    warns("d20cs20", 0.05, "Roll20", &[0.05, 10.5]);
    warns("3 + 2d20khcs20 - d4", 0.5975, "Roll20", &[0.5975, 14.325]);
    warns("d10cs10+2", 2.1, "Roll20", &[2.1, 7.5]);
}

#[test]
fn a_limit_on_rerolls_warns() {
    // A 1 or 2 comes one time in ten, and the other faces average 11.5.
    let once = 0.9 * 11.5 + 0.1 * 10.5;
    warns("1d20rr1<3", 1.0 / 19.0, "Foundry", &[1.0 / 19.0, once]);
    warns(
        "1d20rr1<=2+5",
        6.0 / 19.0,
        "Foundry",
        &[6.0 / 19.0, once + 5.0],
    );
    warns(
        "d20rr2<3",
        1.0 / 19.0,
        "2 times",
        &[1.0 / 19.0, 0.9 * 11.5 + 0.1 * once],
    );
}

#[test]
fn rolled_sides_warn() {
    warns("2d(2d2)", 4.0, "AnyDice", &[4.0, 6.0]);
    warns("d(d4+1)", 2.25, "AnyDice", &[2.25, 3.5]);
    warns("(d2)d(2d2)", 3.0, "AnyDice", &[3.0, 4.5]);
}

#[test]
fn a_count_of_a_face_that_no_die_shows_warns() {
    // A die reaches 10 by a 6 and then 4 or more.
    warns("28d6!cs>=10", 0.0, "can show", &[28.0 / 12.0, 1.0]);
    warns("3d6cs>=11", 0.0, "can show", &[0.5]);
    warns("2d6rr1cs1", 0.0, "can show", &[0.0]);
    warns("4dFcs>=4", 0.0, "can show", &[1.0 / 81.0]);
    warns("5d10cs>=7f0", 2.0, "`f`", &[2.0]);
}

#[test]
fn a_rulebooks_spellings_warn() {
    warns("3d6x5", 12.6, "multiply", &[52.5, 12.6]);
    warns("(3d6X5)", 12.6, "multiply", &[52.5, 12.6]);
    warns("d66", 33.5, "one die", &[38.5, 33.5]);
}

#[test]
fn plain_spellings_draw_no_warning() {
    let script = "let n = 7; let hit = d20>10; let rolls = [d20 + 5 > 15, d20>=11, d20>d20, 4d6rr1!kh3, 4d6cs6kh2, \
                  5d10cs>=8 + 1, d10cs>=8, n + d10cs>=8, d6!!cs>=10, 3d6cs>=(n), 2d(n), (d4)d6, d20rr1 < 3]\n\
                  rolls[1] + hit > 1";
    odds(script).succeeds().never_says("warning");
}

#[test]
fn measures_conditions_and_cells_are_warned_of_too() {
    let scenario = r#"
        script = "fn hit(bonus = d(d4)) { bonus }\nlet x = hit() + roll_text(foes[1].damage)"
        params = { foes = "foes.csv" }
        measure = { a = "d20>10", b = { value = "x", given = "x > d20cs20+1" } }"#;
    Folder::with(&[
        ("s.toml", scenario),
        ("foes.csv", "Name,Damage\nImp,2d6kh1x\n"),
    ])
    .run(&["check", "s.toml"])
    .succeeds()
    .says("`d20 >= 10`")
    .says("colours a critical")
    .says("AnyDice")
    .says("`2d6xkh1`")
    .says("foes.csv");
}

#[test]
fn a_count_or_a_total_is_offered_whole() {
    hints("5d6>=4f1", "`5d6cs>=4f1`", &[10.0 / 6.0]);
    hints("6d10>6f<2", "`6d10cs>=6f<=2`", &[1.8, 1.2]);
    hints("3d10>=8!", "`3d10!cs>=8`", &[1.0]);
    hints("2d6>4", "Roll20", &[1.0, 2.0 / 3.0, 30.0 / 36.0]);
    hints("2dF>=-1", "`2dFcs>=-1`", &[2.0, 8.0 / 9.0]);
    hints("2d6<=(1 + 1)", "`2d6cs<=(1 + 1)`", &[2.0 / 3.0, 1.0 / 36.0]);
    hints("d10>=6f1", "`d10cs>=6f1`", &[0.4]);
    hints("6d10cs>=6df1", "`6d10cs>=6f1`", &[2.4]);
}

#[test]
fn a_reroll_or_explosion_is_offered_whole() {
    hints("d4r1", "disagree", &[2.875, 3.0]);
    hints("d4r<2", "disagree", &[2.875, 3.5]);
    hints("d4ro<2", "disagree", &[3.0, 2.875]);
    hints("d4ro<(2)", "disagree", &[3.0, 2.875]);
    hints("d2!=1", "two things", &[0.5, 3.0]);
    hints("4d2d1", "drop the lowest", &[79.0 / 16.0, 6.0]);
}

#[test]
fn anydices_notation_is_translated() {
    hints("1@3d6", "`dice(3d6)[1]`", &[119.0 / 24.0]);
    hints("{1,2}@3d6", "`3d6kh2`", &[203.0 / 24.0]);
    hints("{1,3}@3d6", "by place", &[7.0]);
    hints("3d{0,0,1}", "`3d[0,0,1]`", &[1.0]);
    hints("2 + d{1:3, 4..5}", "`d[1, 1, 1, 4, 5]`", &[2.4]);
    hints("[explode d6]", "`d6!`", &[4.2]);
    hints("[lowest 1 of 2d6]", "`2d6kl1`", &[91.0 / 36.0]);
    hints("[highest of d6 and d6]", "max", &[161.0 / 36.0]);
    hints("3d6[2]", "`dice(3d6)[2]`", &[3.5]);
}

#[test]
fn a_chat_rollers_notation_is_translated() {
    // With the d8 at 6 or less it is the higher of 2d6, and otherwise 7.5.
    let better = 0.75 * 161.0 / 36.0 + 0.25 * 7.5;
    for roll in ["{1d6,1d8}kh", "{d6, d8}dl1", "1d6 + 1d8 k1", "(d6+d8)kh1"] {
        hints(roll, "`max(d6, d8)`", &[better]);
    }
    hints("{1d6,1d8}kl", "`min(d6, d8)`", &[8.0 - better]);
    hints("d6 + 2d6 kh2", "highest 2", &[203.0 / 24.0, 7.0]);
    hints("1d20min10", "`max(d20, 10)`", &[12.75]);
    hints("2d6max2 + 1", "at most 2", &[22.0 / 6.0]);
    hints("2d6min2kh", "at least 2", &[4.5]);
    for roll in ["2d6[fire]", "2d6 [fire damage] + 3"] {
        hints(roll, "drop the note", &[7.0]);
    }
    hints("[[2d6]]d6", "`(2d6)d6`", &[24.5]);
    hints("d20 adv", "for advantage", &[13.825, 7.175]);
    hints("4d6sd", "sorting", &[14.0]);
    hints("1d20cf1", "fumble", &[10.5]);
    hints("6d6cf1", "fumble", &[21.0, 1.0]);
    odds("d20min10").refuses("`max(d20, 10)`");
    odds("d20+@{strength}").refuses("--set strength=3");
}
