//! The Odds view.

use super::*;
use crate::support::{number, rows};

#[test]
fn a_roll_is_read_out_and_solved_as_its_command_solves_it() {
    let (folder, server) = serve(&[]);
    let lines: Vec<_> = server.ask(&rolls(&["4d6kh3"])).lines().collect();
    let readings = lines
        .iter()
        .find(|line| line["type"] == "readings")
        .unwrap();
    assert_has(
        &readings["rolls"][0]["dice"][0]["words"],
        "keep the highest 3",
    );
    let answer = lines.last().unwrap();
    // 15,869 / 1,296, and 21 ways in 1,296 to roll 18.
    assert_has(&answer["summary"], "mean 12.24");
    assert_has(&answer["tables"], "1.62%");
    assert_eq!(answer["trials"], Value::Null);
    assert_as_the_command(&folder, &server, answer);
}

#[cfg(unix)]
#[test]
fn a_simulated_roll_sharpens_to_the_figures_of_its_quoted_command() {
    let (folder, server) = serve(&[]);
    let mut question = rolls(&["let x = d6 # $HOME's `die`!\nif x > 2 { \"a b\" } else { 'c' }"]);
    for (key, value) in [
        ("engine", "simulate"),
        ("trials", "100k"),
        ("seed", "7"),
        ("given", "x != 6"),
    ] {
        question[key] = value.into();
    }
    let answers: Vec<_> = server
        .ask(&question)
        .lines()
        .filter(|line| line["type"] == "answer")
        .collect();
    let trials: Vec<_> = answers
        .iter()
        .map(|it| (it["trials"].clone(), it["final"] == true))
        .collect();
    assert_eq!(
        trials,
        [
            (json!(2_000), false),
            (json!(20_000), false),
            (json!(100_000), true)
        ]
    );
    assert_has(&answers[0]["method"], "Each chance is within");
    assert_as_the_command(&folder, &server, &answers[2]);
}

#[test]
fn rolls_are_laid_over_each_other_in_each_mode() {
    let (_folder, server) = serve(&[]);
    // For 2d6 and for d12: exactly 7, 10 or more, and 3 or less.
    for (mode, title, value, chances) in [
        ("chances", "each value,", 7, ["16.67%", "8.33%"]),
        ("at_least", "or more", 10, ["16.67%", "25%"]),
        ("at_most", "or less", 3, ["8.33%", "25%"]),
    ] {
        let answer =
            server.answer(&json!({ "view": "odds", "rolls": ["2d6", " ", "d12"], "mode": mode }));
        assert_eq!(items(&answer["charts"]).len(), 1);
        assert_has(&answer["charts"][0]["title"], title);
        assert_has(&answer["charts"][0]["svg"], "d12");
        assert_has(
            &answer["tables"],
            &format!(
                "<th>{value}</th><td>{}</td><td>{}",
                chances[0],
                chances[1].trim_end_matches('%')
            ),
        );
        assert_eq!(
            answer["commands"],
            json!([
                "oddsmith odds --seed 1 -- 2d6",
                "oddsmith odds --seed 1 -- d12"
            ])
        );
    }
}

#[test]
fn rolls_of_different_kinds_keep_their_own_figures() {
    let (_folder, server) = serve(&[]);
    let scripts = [
        "if d4 == 1 { 'a' } else { 'b' }",
        "d10 > 7",
        "if d5 == 1 { 'c' } else { 'a' }",
        "d8",
    ];
    let answer = server.answer(&rolls(&scripts));
    let rows = rows(&csv(&server, &answer));
    let found: Vec<_> = rows
        .iter()
        .map(|row| (&*row["outcome"], number(row, "estimate")))
        .collect();
    let expected = [
        ("a", 0.25),
        ("b", 0.75),
        ("c", 0.0),
        ("", 0.3),
        ("a", 0.8),
        ("b", 0.0),
        ("c", 0.2),
        ("", 4.5),
    ];
    assert_eq!(found, expected);
    assert!(download(&server, &answer, "report").starts_with(b"<!DOCTYPE"));
}

#[test]
fn a_mistake_has_its_place_and_cure_and_spares_the_other_rolls() {
    let (_folder, server) = serve(&[]);
    let lines: Vec<_> = server
        .ask(&rolls(&["d6", "let é = 1\né + mx(d6, 2)"]))
        .lines()
        .collect();
    let readings = lines
        .iter()
        .find(|line| line["type"] == "readings")
        .unwrap();
    let problem = &readings["rolls"][1]["problems"][0];
    assert_eq!(
        problem["place"],
        json!({ "file": "script", "line": 2, "column": 5, "end_line": 2, "end_column": 7 })
    );
    assert_has(&problem["help"][0], "`max`");
    assert_has(&lines.last().unwrap()["summary"], "mean 3.5");
    assert_refused(&server.answer(&rolls(&["d6 / (d2 - 1)"])), "zero");
    assert_refused(&server.answer(&rolls(&[""])), "no roll yet");
    assert_refused(&server.answer(&rolls(&["d6"; 13])), "limit of 12");
    let answer = server.answer(&json!({ "view": "odds", "rolls": ["d6"], "trials": "many" }));
    assert_eq!(answer["problems"][0]["place"]["file"], "--trials");
}

#[test]
fn the_library_completes_with_arguments_and_help() {
    let (_folder, server) = serve(&[]);
    let library = server.get("api/library").json();
    let entry = |name: &str| {
        items(&library["entries"])
            .iter()
            .find(|it| it["name"] == name)
            .unwrap()
    };
    assert_has(&entry("vtm.roll")["signature"], "vtm.roll(pool, difficulty");
    assert!(text(&entry("max")["help"]).len() > 10);
    assert_eq!(entry("srd5.target")["kind"], "setting");
}

#[test]
fn a_phone_gets_the_reports_narrow_chart() {
    let (_folder, server) = serve(&[]);
    let asked = json!({ "lane": "a", "narrow": true, "question": rolls(&["3d6"]) });
    let answer = server.post("api/ask", asked).lines().last().unwrap();
    assert_has(&answer["charts"][0]["svg"], "width=\"370\"");
}

#[test]
fn a_pasted_anydice_program_is_run_and_said_to_be_one() {
    let (folder, server) = serve(&[]);
    let program = "output [highest 3 of 4d6] named \"stat\"\noutput 3d6";
    let lines: Vec<_> = server.ask(&rolls(&[program])).lines().collect();
    let readings = lines
        .iter()
        .find(|line| line["type"] == "readings")
        .unwrap();
    assert_eq!(readings["rolls"][0]["is_anydice"], true);
    let answer = lines.last().unwrap();
    assert_has(&answer["notes"][0], "AnyDice");
    assert_has(&answer["summary"], "stat: mean 12.24");
    assert_as_the_command(&folder, &server, answer);

    let mixed =
        server.answer(&json!({ "view": "odds", "rolls": [program, "d20"], "mode": "at_most" }));
    assert_eq!(text(&mixed["summary"]).matches("mean").count(), 3);
    assert_has(&mixed["charts"][0]["title"], "or less");
    assert_refused(
        &server.answer(&json!({ "view": "odds", "rolls": [program], "given": "true" })),
        "no condition",
    );
    assert_refused(
        &save(&server, &rolls(&[program]), "a.toml"),
        "cannot be saved",
    );
}

#[test]
fn each_roll_takes_the_values_that_it_reads_and_a_slip_is_refused() {
    let (_folder, server) = serve(&[]);
    let mut question = rolls(&["d20 + bonus", "3d6", "output d4"]);
    question["set"] = json!(["bonus=2"]);
    let answer = server.answer(&question);
    let rows = crate::support::rows(&csv(&server, &answer));
    let means = Vec::from_iter(rows.iter().map(|row| &*row["estimate"]));
    assert_eq!(means, ["12.5", "10.5", "2.5"]);
    assert_has(&answer["commands"][0], "--set bonus=2");
    assert_eq!(answer["commands"][1], "oddsmith odds --seed 1 -- 3d6");

    question["set"] = json!(["bonus=2", "edge=1"]);
    let last = server.ask(&question).lines().last().unwrap();
    assert_refused(&last, "nothing reads `edge`");
}
