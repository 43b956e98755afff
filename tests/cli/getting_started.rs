//! The commands that help someone find their way: `list`, `new`, `rules` and `completions`.

use crate::support::{Folder, number, oddsmith, root};

fn names(folder: &Folder) -> Vec<String> {
    folder.files("").into_keys().collect()
}

#[test]
fn every_listed_scenario_has_a_title_and_can_be_copied() {
    let listing = oddsmith(&["list"])
        .succeeds()
        .prints("dresden/casting")
        .stdout;
    for line in listing.lines() {
        let (name, title) = line.split_once(' ').unwrap();
        assert!(!title.trim().is_empty(), "{name} has no title");
        let folder = Folder::new();
        folder
            .run(&["new", "game/mine.toml", "--from", name])
            .succeeds();
        assert!(names(&folder).iter().all(|file| file.starts_with("game/")));
    }
}

#[test]
fn a_copy_of_a_bundled_fight_runs_in_an_empty_folder() {
    let folder = Folder::new();
    folder
        .run(&["new", "fight.toml", "--from", "vtm/duel"])
        .succeeds()
        .says("coterie.csv");
    folder
        .run(&[
            "run",
            "fight.toml",
            "--set=duellist=Brujah",
            "--set=rival=Ghoul",
            "--trials=100",
        ])
        .succeeds();
}

#[test]
fn the_starter_runs_without_a_warning_and_so_does_its_suggestion() {
    let folder = Folder::new();
    folder
        .run(&["new", "attack"])
        .succeeds()
        .says("oddsmith run attack.toml");
    let starter = folder.read("attack.toml");
    let (head, suggestion) = starter.split_once("# [[solve]]").unwrap();
    folder.write(
        "attack.toml",
        format!("{head}[[solve]]{}", suggestion.replace("# ", "")),
    );
    let rows = folder
        .run(&["run", "attack.toml", "--engine=exact", "--format=csv"])
        .succeeds()
        .never_says("warning")
        .rows();
    // A d20 reaches 15 on 6 faces, and with +9 on 15.
    assert!((number(&rows[0], "estimate") - 0.3).abs() < 1e-9);
    assert_eq!(
        folder.rows("reports/attack/solutions.csv")[0]["answer"],
        "9"
    );
}

const ORIGINAL: [(&str, &str); 3] = [
    (
        "old/fights/s.toml",
        "use = 'house'\nparams = { party = '../party.csv' }\nmeasure = { life = 'house.twice(party[1].life)' }",
    ),
    ("old/fights/house/a.rules", "fn twice(n) { 2 * n }"),
    ("old/party.csv", "Name,Life\nAnn,7\n"),
];

#[test]
fn a_copy_brings_its_rosters_and_rules_into_its_own_folder() {
    let folder = Folder::with(&ORIGINAL);
    folder
        .run(&["new", "new/a.toml", "--from", "old/fights/s.toml"])
        .succeeds();
    folder
        .run(&["new", "new/b.toml", "--from", "old/fights/s.toml"])
        .succeeds();
    std::fs::remove_dir_all(folder.path("old")).unwrap();
    assert_eq!(
        names(&folder),
        [
            "new/a.toml",
            "new/b.toml",
            "new/house/a.rules",
            "new/oddsmith.schema.json",
            "new/party.csv"
        ]
    );
    folder
        .run(&["trace", "new/b.toml"])
        .succeeds()
        .prints("life = 14");
}

#[test]
fn new_never_overwrites_and_leaves_nothing_half_made() {
    for obstacle in ["a.toml", "party.csv", "house"] {
        let folder = Folder::with(&ORIGINAL);
        folder.write(obstacle, "mine");
        let before = folder.files("");
        folder
            .run(&["new", "a.toml", "--from", "old/fights/s.toml"])
            .refuses(obstacle);
        assert_eq!(folder.files(""), before);
    }
}

#[test]
fn new_refuses_an_unknown_original_and_a_name_for_something_else() {
    let folder = Folder::new();
    folder
        .run(&["new", "a.toml", "--from", "dresden/castng"])
        .refuses("did you mean `dresden/casting`");
    folder
        .run(&["new", "house.rules"])
        .refuses("ends in `.toml`");
    folder.run(&["new", "."]).exits(2);
    assert!(names(&folder).is_empty());
}

#[test]
fn a_new_scenario_points_editors_at_a_schema_and_spares_one_that_is_there() {
    let folder = Folder::new();
    folder.run(&["new", "game/a.toml"]).succeeds();
    let schema = std::fs::read_to_string(root().join("schema/scenario.json")).unwrap();
    assert_eq!(folder.read("game/oddsmith.schema.json"), schema);
    folder.write("game/oddsmith.schema.json", "mine");
    folder
        .run(&["new", "game/b.toml", "--from", "game/a.toml"])
        .succeeds();
    assert_eq!(folder.read("game/oddsmith.schema.json"), "mine");
    let copy = folder.read("game/b.toml");
    assert!(copy.starts_with("#:schema ./oddsmith.schema.json\n"));
    assert_eq!(copy, folder.read("game/a.toml"));
}

#[test]
fn a_new_sheet_is_the_games_party_or_the_sample_of_its_name() {
    let sample =
        |name: &str| std::fs::read_to_string(root().join("samples/gurps").join(name)).unwrap();
    let folder = Folder::new();
    folder
        .run(&["new", "heroes", "--for", "GURPS"])
        .succeeds()
        .says("oddsmith fight gurps heroes.csv")
        .says("wolves");
    folder
        .run(&["new", "Wolves.csv", "--for", "gurps"])
        .succeeds();
    assert_eq!(folder.read("heroes.csv"), sample("party.csv"));
    assert_eq!(folder.read("Wolves.csv"), sample("wolves.csv"));
    let before = folder.files("");
    folder
        .run(&["new", "heroes.csv", "--for", "srd5"])
        .refuses("already exists")
        .says("`second/heroes.csv`");
    folder
        .run(&["new", "party.csv", "--for", "gurp"])
        .refuses("did you mean `gurps`");
    folder
        .run(&["new", "party.xlsx", "--for", "gurps"])
        .refuses("ends in `.csv`");
    folder.run(&["new", "party.csv"]).refuses("--for");
    assert_eq!(folder.files(""), before);
}

#[test]
fn rules_lists_modules_and_explains_their_public_names() {
    oddsmith(&["rules"])
        .succeeds()
        .prints("dresden")
        .prints("backlash_per_point")
        .prints("roll_text");
    let module = oddsmith(&["rules", "vtm"])
        .succeeds()
        .prints("fn vtm.roll(pool, difficulty = 6,");
    assert!(!module.stdout.contains("fn vtm._"));
    oddsmith(&["rules", "dresden.backlash_per_point"])
        .succeeds()
        .prints("setting dresden.backlash_per_point: 0.0.. = 3");
    oddsmith(&["rules", "roll"])
        .succeeds()
        .prints("fn vtm.roll(")
        .prints("fn nwod.roll(");
    oddsmith(&["rules", "clamp"])
        .succeeds()
        .prints("fn clamp(n, low, high)");
    oddsmith(&["rules", "order"])
        .succeeds()
        .prints("Ties fall at random");
}

#[test]
fn rules_shows_source_with_its_comments_and_private_helpers() {
    oddsmith(&["rules", "abs", "--source"])
        .succeeds()
        .prints("\n## ")
        .prints("\nfn abs(n) {");
    oddsmith(&["rules", "gurps", "--source"])
        .succeeds()
        .prints("\nfn roll(skill) {")
        .prints("\nfn _");
}

#[test]
fn rules_suggests_a_near_name() {
    oddsmith(&["rules", "dresden.csat"]).refuses("did you mean `dresden.cast`");
    oddsmith(&["rules", "dresdn"]).refuses("did you mean `dresden`");
    oddsmith(&["rules", "per_point"]).refuses("dresden.backlash_per_point");
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "PowerShell", "elvish"] {
        oddsmith(&["completions", shell])
            .succeeds()
            .prints("trace")
            .prints("precision");
    }
    oddsmith(&["completions", "cmd"]).refuses("powershell");
}

#[test]
fn each_of_these_commands_has_examples_in_its_help() {
    for command in ["trace", "list", "new", "rules", "completions"] {
        oddsmith(&[command, "--help"])
            .succeeds()
            .prints("Examples:")
            .prints(&format!("\n  oddsmith {command}"));
    }
}
