//! Saving and exporting a question as a scenario.

use super::*;
use crate::support::{number, rows};

fn estimates(csv: &str) -> Vec<f64> {
    rows(csv)
        .iter()
        .map(|row| number(row, "estimate"))
        .collect()
}

fn run(folder: &Folder, name: &str) -> Vec<f64> {
    estimates(&folder.run(&["run", name, "--format=csv"]).succeeds().stdout)
}

#[test]
fn a_saved_scenario_has_the_controls_written_in() {
    let (folder, server) = serve_a_duel();
    let mut question =
        duel(json!({ "bonus": "4", "hero": "Bo", "armour": "16", "hero.Bo.skill": "7" }));
    question["engine"] = "exact".into();
    question["use"] = json!(["extra.rules"]);
    question["files"] = json!({ "extra.rules": "setting house.edge = 2" });
    assert_eq!(
        save(&server, &question, "later/second")["name"],
        "later/second.toml"
    );
    assert!(
        folder
            .read("later/second.toml")
            .contains("bonus = 4 # For the sword.")
    );
    // d20 + 13 reaches 16 on 18 faces.
    assert_eq!(run(&folder, "later/second.toml"), [0.9]);
    assert_eq!(folder.read("duel.toml"), DUEL);
}

#[test]
fn a_bundled_scenario_is_saved_with_the_same_simulated_figures() {
    let (folder, server) = serve(&[]);
    let set = json!({ "wizard": "Master", "focus": "true", "method": "evocation", "wizard.Master.sorcery": "2", "dresden.focus_bonus": "1" });
    let question = json!({ "view": "scenario", "name": "dresden/casting", "bundled": true, "set": set, "trials": "500", "seed": "9" });
    assert_eq!(save(&server, &question, "mine.toml")["type"], "saved");
    assert_eq!(
        run(&folder, "mine.toml"),
        estimates(&csv(&server, &server.answer(&question)))
    );
}

#[test]
fn changes_that_would_mean_something_else_in_the_file_are_not_saved() {
    let scenario = "settings = { 'srd5.heal_at' = 10 }\nmeasure = { x = 'd6 + srd5.heal_at' }";
    let (folder, server) = serve(&[
        ("duel.toml", scenario),
        ("extra.rules", "setting srd5.heal_at = 20"),
    ]);
    let question = json!({ "view": "scenario", "name": "duel.toml", "use": ["extra.rules"] });
    assert_refused(
        &save(&server, &question, "copy.toml"),
        "would mean something else",
    );
    assert!(!folder.path("copy.toml").exists());
}

#[test]
fn rolls_become_a_scenario() {
    let (folder, server) = serve(&[]);
    let mut question = rolls(&["let x = d6 # A die.\n((x + 1) * 2)", "let x = d4; x"]);
    question["given"] = "x > 2".into();
    save(&server, &question, "rolls.toml");
    assert_eq!(run(&folder, "rolls.toml"), [11.0, 3.5]);
    let file = server.post("api/export", json!({ "question": question }));
    assert_eq!(file.header("x-file-name"), Some("odds.toml"));
    assert_eq!(file.text(), folder.read("rolls.toml"));
}

#[test]
fn rolls_that_would_change_each_other_are_not_saved_together() {
    let (folder, server) = serve(&[]);
    let saved = |first: &str, second: &str| {
        let mut question = rolls(&[first, second]);
        question["set"] = json!(["bonus=2"]);
        save(&server, &question, "rolls.toml")
    };
    for (first, second) in [
        (
            "fn unisystem.die() { 2d6 }; unisystem.die() + bonus",
            "unisystem.die()",
        ),
        ("abs(-d6) + bonus", "fn abs(n) { 0 }; abs(d6)"),
        ("let bonus = bonus + 1; d6 + bonus", "d6 + bonus"),
        ("if d2 == 1 { bonus += 1 }; d6 + bonus", "d6 + bonus"),
    ] {
        assert_refused(&saved(first, second), "would hold for the other rolls");
    }
    saved("fn die() { d6 }; die() + bonus", "bonus += 1; d4 + bonus");
    assert_eq!(run(&folder, "rolls.toml"), [5.5, 5.5]);
}

#[test]
fn a_scenario_that_needs_other_files_is_exported_with_them() {
    let (_folder, server) = serve_a_duel();
    let file = server.post("api/export", json!({ "question": duel(json!({})) }));
    assert_eq!(file.header("x-file-name"), Some("duel.zip"));
    let other = Folder::new();
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(file.bytes())).unwrap();
    zip.extract(other.path("")).unwrap();
    assert_eq!(run(&other, "duel.toml").len(), 4);
}

#[test]
fn a_file_that_changed_on_disk_is_overwritten_only_once_that_is_known() {
    let (folder, server) = serve_a_duel();
    let versions = |files: &Value| -> Value {
        items(files)
            .iter()
            .map(|it| (text(&it["path"]), it["version"].clone()))
            .collect()
    };
    let mut seen = versions(
        &server
            .post("api/open", json!({ "name": "duel.toml" }))
            .json()["files"],
    );
    let mut question = duel(json!({}));
    question["files"] =
        json!({ "duel.toml": format!("{DUEL}# Mine.\n"), "house.rules": "setting edge = = 2" });
    folder.write("house.rules", "setting edge = 3");
    let before = folder.files("");
    let save = |seen: &Value| {
        server
            .post(
                "api/save",
                json!({ "question": question, "path": "duel.toml", "versions": seen }),
            )
            .json()
    };

    assert_eq!(items(&save(&json!({}))["files"]).len(), 2);
    let conflict = save(&seen);
    assert_eq!(
        (&conflict["type"], items(&conflict["files"]).len()),
        (&json!("conflict"), 1)
    );
    assert_eq!(conflict["files"][0]["text"], "setting edge = 3");
    assert_eq!(folder.files(""), before);

    seen["house.rules"] = conflict["files"][0]["version"].clone();
    assert_eq!(save(&seen)["type"], "saved");
    assert_eq!(folder.read("house.rules"), "setting edge = = 2");
    assert!(folder.read("duel.toml").ends_with("# Mine.\n"));
    assert!(folder.files("").keys().eq(before.keys()));
}

#[test]
fn only_the_products_own_files_are_saved_and_a_failure_changes_none() {
    let (folder, server) = serve_a_duel();
    let before = folder.files("");
    for path in ["run.sh", ".cargo/config.toml"] {
        let mut question = duel(json!({}));
        question["files"] = json!({ path: "text", "a.rules": "" });
        assert_refused(
            &save(&server, &question, "copy.toml"),
            "saves only scenarios",
        );
    }
    assert_refused(
        &save(&server, &rolls(&["d6"]), "notes.txt"),
        "no name for a scenario",
    );
    assert_refused(
        &save(&server, &rolls(&["d6"]), "heroes.csv/a.toml"),
        "cannot save",
    );
    assert_eq!(folder.files(""), before);
}
