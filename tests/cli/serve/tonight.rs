//! The Tonight view.

use super::*;
use crate::support::root;

fn skirmish() -> Value {
    let foes = json!([
        ["Name", "Count", "HP", "AC", "Attack", "Damage"],
        ["Rat, \"giant\"", "2", "7", "12", "+4", "1d4+2"]
    ]);
    json!({
        "view": "night",
        "game": "srd5",
        "trials": "3000",
        "seed": "3",
        "rest": "short",
        "party": [["Name", "HP", "AC", "Attack", "Damage"], ["Ann", "14", "14", "+5", "1d8+3"]],
        "encounters": [{ "name": "cellar", "foes": foes }, { "name": "attic", "foes": foes }],
    })
}

#[test]
fn a_night_gives_the_figures_of_fight_and_its_what_ifs_come_last() {
    let (folder, server) = serve(&[]);
    let answers: Vec<_> = server
        .ask(&skirmish())
        .lines()
        .filter(|line| line["type"] == "answer")
        .collect();
    let has_what_ifs: Vec<_> = answers
        .iter()
        .map(|it| text(&it["tables"]).contains("As it stands"))
        .collect();
    assert_eq!(has_what_ifs, [false, true]);
    assert_has(&answers[0]["tables"], "Ann");
    assert_eq!(answers[1]["unsaved"], true);
    assert_eq!(save(&server, &skirmish(), "tonight")["type"], "saved");
    let sheets = [
        "tonight/party.csv",
        "tonight/cellar.csv",
        "tonight/attic.csv",
    ];
    let flags = ["--rest=short", "--trials=3000", "--seed=3", "--format=csv"];
    let fight = folder
        .run(&[&["fight", "srd5"], &sheets[..], &flags].concat())
        .succeeds();
    assert_eq!(csv(&server, &answers[1]), fight.stdout);
    assert_as_the_command(&folder, &server, &server.answer(&skirmish()));
}

#[test]
fn rests_and_tactics_reach_the_rules() {
    let (folder, server) = serve(&[]);
    let mut night = skirmish();
    night["tactics"] = json!({ "breaking_point": "30", "foe_morale": "flee" });
    night["encounters"][0]["rest"] = "full".into();
    night["encounters"][1]["rest"] = "full".into();
    night["encounters"][1]["tactics"] = json!({ "surprised": "foes" });
    assert_has(&server.answer(&night)["tables"], "flee");
    night["party"][1][0] = "=Ann()".into();
    save(&server, &night, "nights/first.toml");
    let saved: toml::Table = folder.read("nights/first.toml").parse().unwrap();
    let saved = serde_json::to_value(&saved["night"]).unwrap();
    assert_eq!(saved["breaking_point"], 30);
    assert_eq!(
        saved["encounter"],
        json!([
            { "foes": "first/cellar.csv", "name": "cellar" },
            { "foes": "first/attic.csv", "name": "attic", "rest": "full", "surprised": "foes" },
        ])
    );
    assert!(
        folder
            .read("nights/first/party.csv")
            .ends_with("\n =Ann(),14,14,+5,1d8+3\n")
    );
}

#[test]
fn every_bad_cell_is_marked_where_it_is() {
    let (_folder, server) = serve(&[]);
    let mut night = skirmish();
    night["party"] = json!([
        ["", ""],
        ["Name", "HP", "AC", "Attack", "Damage"],
        ["Zoë,\nthe \"Bold\"", "14", "tough", "+5", "1d8+3"]
    ]);
    night["encounters"][1]["foes"][1][5] = "sharp".into();
    let reply = server.answer(&night);
    let cells: Vec<_> = items(&reply["problems"])
        .iter()
        .map(|it| it["cell"].clone())
        .collect();
    assert_eq!(
        cells,
        [
            json!({ "sheet": 0, "row": 2, "column": 2 }),
            json!({ "sheet": 2, "row": 1, "column": 5 })
        ]
    );
    assert_refused(&reply, "tough");
    night["encounters"][0]["foes"] = json!([[""]]);
    let reply = server.answer(&night);
    assert_refused(&reply, "is empty");
    assert_eq!(reply["problems"][0]["cell"]["sheet"], 1);
    night["encounters"] = json!([]);
    assert_refused(&server.answer(&night), "no encounters");
}

#[test]
fn a_story_is_the_one_that_its_command_tells() {
    let (folder, server) = serve(&[]);
    save(&server, &skirmish(), "tonight.toml");
    let story = server
        .post(
            "api/story",
            json!({ "lane": "a", "question": skirmish(), "until": "night.Ann.dead" }),
        )
        .json();
    let words = shell_words(text(&story["command"]).strip_prefix("oddsmith ").unwrap()).unwrap();
    let told = folder
        .run(&words.iter().map(String::as_str).collect::<Vec<_>>())
        .succeeds()
        .stdout;
    let line = |it: &Value| {
        format!(
            "{}{}\n",
            "  ".repeat(it["depth"].as_u64().unwrap() as usize),
            text(&it["text"])
        )
    };
    assert!(items(&story["lines"]).len() > 5);
    assert!(told.contains(&items(&story["lines"]).iter().map(line).collect::<String>()));
}

#[test]
fn each_game_has_samples_and_tactics() {
    let (_folder, server) = serve(&[]);
    let games = server.get("api/games").json();
    assert_eq!(items(&games["games"]).len(), 6);
    for game in items(&games["games"]) {
        assert_eq!(game["samples"][0]["name"], "party");
        let target = items(&game["tactics"])
            .iter()
            .find(|it| it["key"] == "target")
            .unwrap();
        assert!(items(&target["options"]).contains(&json!("weakest")));
    }
    let night = server.sample_night("srd5");
    assert_eq!(
        (&night["party"][1][0], items(&night["encounters"]).len()),
        (&json!("Brannoc"), 3)
    );
}

#[test]
fn files_and_pasted_cells_become_grids() {
    let (_folder, server) = serve(&[]);
    let import = |name: &str, bytes: &[u8]| {
        server
            .send("POST", &format!("api/import?name={name}"), bytes)
            .json()
    };
    let grid = json!([["Name", "HP"], ["Zoë, Jr", "7"]]);
    for (name, bytes) in [
        ("pasted.tsv", "Name\tHP\r\nZoë, Jr\t7\r\n".as_bytes()),
        ("excel.csv", b"Name;HP\r\nZo\xeb, Jr;7\r\n"),
        ("plain.csv", "\u{feff}Name,HP\n\"Zoë, Jr\",7".as_bytes()),
    ] {
        assert_eq!(import(name, bytes)["sheets"][0]["grid"], grid, "{name}");
    }
    assert_eq!(
        import("Red%20Court.csv", b"Name,HP\nA,1")["sheets"][0]["name"],
        "Red Court"
    );
    for name in ["book.xlsx", "book.ods"] {
        let sheets = import(
            name,
            &std::fs::read(root().join("tests/compat").join(name)).unwrap(),
        );
        assert!(items(&sheets["sheets"][0]["grid"]).len() > 1, "{sheets}");
    }
    assert_refused(&import("book.xlsx", b"no zip"), "book.xlsx");
    assert_refused(&import("empty.csv", b"\n"), "has no cells");
    assert_refused(
        &import("wide.csv", "a,b\n".repeat(25_001).as_bytes()),
        "limit of 50,000 cells",
    );
}

#[test]
fn a_number_that_could_be_read_two_ways_is_not_read_at_all() {
    let (_folder, server) = serve(&[]);
    let sheet = server
        .send(
            "POST",
            "api/import?name=a.csv",
            b"Name;HP;AC;Attack;Damage\nAnn;1.000;9;1;d4",
        )
        .json();
    assert_has(
        &sheet["warnings"][0]["message"],
        "cell B2 of a is \"1.000\", which could be 1 or 1000",
    );
    let mut night = skirmish();
    night["party"] = sheet["sheets"][0]["grid"].clone();
    assert_eq!(
        server.answer(&night)["problems"][0]["cell"],
        json!({ "sheet": 0, "row": 1, "column": 1 })
    );
}
