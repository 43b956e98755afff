//! The Scenarios view.

use std::io::{Cursor, Read};

use super::*;

#[test]
fn scenarios_are_listed_and_open_with_their_files() {
    let (folder, server) = serve_a_duel();
    folder.write("Cargo.toml", "[package]");
    folder.write(
        "old/broken.toml",
        "use = '../house.rules'\nscript = 'let'\nmeasure = { x = 'd6' }",
    );
    let listed = server.get("api/scenarios").json();
    assert_eq!(
        listed["scenarios"][0],
        json!({ "name": "duel.toml", "bundled": false, "title": "A duel" })
    );
    assert_eq!(listed["scenarios"][1]["name"], "old/broken.toml");
    assert!(
        items(&listed["scenarios"])[2..]
            .iter()
            .all(|it| it["bundled"] == true && it["title"].is_string())
    );
    let paths = |name: &str, bundled: bool| {
        let opened = server
            .post("api/open", json!({ "name": name, "bundled": bundled }))
            .json();
        items(&opened["files"])
            .iter()
            .map(|it| text(&it["path"]).to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        paths("duel.toml", false),
        ["duel.toml", "house.rules", "heroes.csv"]
    );
    assert_eq!(
        paths("old/broken.toml", false),
        ["old/broken.toml", "house.rules"]
    );
    assert_eq!(
        paths("srd5/ogres", true),
        ["srd5/ogres.toml", "srd5/party.csv"]
    );
}

#[test]
fn what_is_read_becomes_a_control_that_changes_the_figures() {
    let (folder, server) = serve_a_duel();
    let asked = json!({ "lane": "a", "question": duel(json!({ "house.edge": "9" })) });
    let reply = server.post("api/controls", asked).json();
    let keys: Vec<_> = items(&reply["controls"])
        .iter()
        .map(|it| text(&it["key"]))
        .collect();
    let control = |key: &str| &reply["controls"][keys.iter().position(|it| *it == key).expect(key)];
    assert_eq!(keys.len(), 6, "{keys:?}");
    assert_eq!(control("hero")["options"], json!(["Ann", "Bo"]));
    assert_eq!(
        (
            &control("hero.Bo.skill")["source"],
            &control("hero.Bo.skill")["value"]
        ),
        (&json!("cell"), &json!("5"))
    );
    assert_eq!(control("bonus")["kind"], "number");
    let edge = control("house.edge");
    assert_eq!(
        (&edge["value"], &edge["slider"]),
        (&json!("1"), &json!([0.0, 3.0]))
    );
    assert_eq!(edge["help"], "What surprise is worth.");

    let mut question = duel(
        json!({ "hero": "Bo", "armour": "16", "hero.Bo.skill": "7", "house.edge": "3", "bonus": "0" }),
    );
    assert_as_the_command(&folder, &server, &server.answer(&question));
    question["engine"] = "exact".into();
    // d20 + 10 reaches 16 on 15 faces.
    assert_has(&server.answer(&question)["tables"], "75.00%");
}

#[test]
fn a_bundled_scenario_gives_the_commands_figures_and_files() {
    let (folder, server) = serve(&[]);
    let answer = server.answer(&json!({ "view": "scenario", "name": "srd5/advantage", "bundled": true, "trials": "3000", "seed": "random" }));
    assert_as_the_command(&folder, &server, &answer);
    let written = folder.files("reports/srd5/advantage");
    assert!(download(&server, &answer, "report") == written["report.html"]);
    let stem = text(&answer["charts"][0]["stem"]);
    assert_eq!(
        text(&answer["charts"][0]["svg"]).as_bytes(),
        written[&format!("{stem}.svg")]
    );
    for format in ["svg", "png"] {
        let asked = json!({ "result": answer["result"], "format": format, "chart": stem });
        assert!(server.post("api/download", asked).bytes() == written[&format!("{stem}.{format}")]);
    }
    let mut zip = zip::ZipArchive::new(Cursor::new(download(&server, &answer, "zip"))).unwrap();
    assert_eq!(zip.len(), written.len());
    let mut summary = Vec::new();
    zip.by_name("summary.csv")
        .unwrap()
        .read_to_end(&mut summary)
        .unwrap();
    assert!(summary == written["summary.csv"]);

    server.answer(&rolls(&["d6"]));
    let asked = json!({ "result": answer["result"], "format": "csv" });
    assert_refused(&server.post("api/download", asked).json(), "no longer kept");
}

#[test]
fn unsaved_edits_count_and_leave_the_disk_alone() {
    let (folder, server) = serve_a_duel();
    let (before, mut question) = (
        folder.files(""),
        duel(json!({ "hero": "Ann", "armour": "16" })),
    );
    question["engine"] = "exact".into();
    question["files"] = json!({ "house.rules": "setting edge = 4" });
    let answer = server.answer(&question);
    // d20 + 9 reaches 16 on 14 faces.
    assert_has(&answer["tables"], "70.00%");
    assert_eq!(answer["unsaved"], true);
    question["files"] = json!({ "house.rules": "\nsetting edge = = 4" });
    let place = &server.answer(&question)["problems"][0]["place"];
    assert_eq!(
        (&place["file"], &place["line"]),
        (&json!("house.rules"), &json!(2))
    );
    assert_eq!(folder.files(""), before);
}

#[test]
fn the_command_for_an_edited_bundled_scenario_never_runs_the_original() {
    let (folder, server) = serve(&[]);
    let files = json!({ "srd5/advantage.toml": "trials = 10\nmeasure = { x = 'd6' }" });
    let answer = server.answer(
        &json!({ "view": "scenario", "name": "srd5/advantage", "bundled": true, "files": files }),
    );
    assert_eq!(
        (&answer["unsaved"], &answer["commands"][0]),
        (&json!(true), &json!("oddsmith run advantage.toml --seed 1"))
    );
    folder
        .run(&["run", "advantage.toml"])
        .refuses("there is no file");
}

fn compared(server: &Server, mut pinned: Value, mut now: Value) -> Value {
    (pinned["engine"], now["engine"]) = ("exact".into(), "exact".into());
    let asked = json!({ "lane": "a", "question": now, "pinned": pinned });
    server.post("api/ask", asked).lines().last().unwrap()["comparison"].clone()
}

#[test]
fn a_pinned_result_is_the_baseline_case_by_case() {
    let (_folder, server) = serve_a_duel();
    // Bo hits armour 16 with d20 + 8 on 13 faces, and with d20 + 11 on 16.
    let change = compared(
        &server,
        duel(json!({})),
        duel(json!({ "bonus": "5", "hero": "Bo", "armour": "16" })),
    );
    assert_has(&change["summary"], "from 65.0% to 80.0%");
    assert_has(&change["tables"], "+15");
    assert!(
        items(&change["charts"])
            .iter()
            .any(|it| it["stem"] == "hit-difference")
    );
    let held = |armour| duel(json!({ "hero": "Bo", "armour": armour }));
    assert_has(
        &compared(&server, held("16"), held("12"))["summary"],
        "from 65.0% to 85.0%",
    );
    assert_has(
        &compared(&server, duel(json!({})), rolls(&["d6"]))["note"],
        "an axis or variants that this one lacks",
    );
    assert_has(
        &compared(&server, rolls(&["d6"]), rolls(&["d6 > 3"]))["note"],
        "none of these measures",
    );
}

#[test]
fn variants_are_each_compared_with_their_pinned_selves() {
    let scenario =
        "script = 'setting die = 4'\nparams = { need = 4 }\nmeasure = { hit = 'd(die) >= need' }
        variant = [{ name = 'small' }, { name = 'large', set = { die = 10 } }]";
    let (_folder, server) = serve(&[("duel.toml", scenario)]);
    let change = compared(&server, duel(json!({})), duel(json!({ "need": "3" })));
    assert_has(&change["summary"], "from 25.0% to 50.0%");
    assert_has(&change["tables"], "+10");
}

#[test]
fn balance_and_sensitivity_give_their_commands_figures() {
    let scenario =
        "params = { bonus = 2 }\ntune = { bonus = '0..9' }\nmeasure = { hit = 'd20 + bonus >= 16' }
        expect = [{ measure = 'hit', at_least = '58%', at_most = '62%' }]";
    let (folder, server) = serve(&[("duel.toml", scenario)]);
    for (task, part) in [("balance", "bonus = 7"), ("sensitivity", "bonus")] {
        let answer = server.answer(
            &json!({ "view": "scenario", "name": "duel.toml", "task": task, "trials": "20000" }),
        );
        assert_has(&answer["summary"], part);
        assert_has(&answer["charts"][0]["svg"], "<svg");
        assert_as_the_command(&folder, &server, &answer);
        assert!(
            download(&server, &answer, "report") == folder.files("reports/duel")["report.html"]
        );
    }
}

#[test]
fn best_play_is_told_and_another_goal_is_another_result() {
    let scenario = |goal: &str| {
        let script = "let roll = d6; let kept = if choose([false, true]) { d6 } else { roll }";
        let text = format!("{goal} = 'kept'\nscript = '{script}'\nmeasure = {{ kept = 'kept' }}");
        json!({ "view": "scenario", "name": "a.toml", "files": { "a.toml": text }, "trials": "1000" })
    };
    let (_folder, server) = serve(&[]);
    assert_has(
        &server.answer(&scenario("maximise"))["summary"],
        "Best play",
    );
    // Half of the rolls are kept, at 5 or at 2, and the others become 3.5.
    assert_has(
        &compared(&server, scenario("maximise"), scenario("minimise"))["summary"],
        "from 4.25 to 2.75",
    );
}

#[test]
fn nothing_that_changed_drops_out_of_a_comparison_unsaid() {
    let (_folder, server) = serve_a_duel();
    let fewer = compared(&server, duel(json!({ "hero": "Bo" })), duel(json!({})));
    assert_has(&fewer["summary"], "only 2 of these 4 cases");
    let other = compared(&server, rolls(&["d8", "2d6"]), rolls(&["d12", "2d6"]));
    assert_has(&other["summary"], "d8 → d12");
    assert_has(&other["summary"], "from 4.50 to 6.50");
}
