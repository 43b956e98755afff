//! `oddsmith serve`, with no browser: each route and each guard, against a server that the test starts.

mod client;
mod guards;
mod odds;
mod saving;
mod scenarios;
mod tonight;

use serde_json::{Value, json};

use crate::markdown::shell_words;
use crate::support::Folder;
use client::Server;

fn serve(files: &[(&str, &str)]) -> (Folder, Server) {
    let folder = Folder::with(files);
    let server = Server::start(&folder.path(""));
    (folder, server)
}

fn text(value: &Value) -> &str {
    value
        .as_str()
        .unwrap_or_else(|| panic!("{value} is no text"))
}

fn items(value: &Value) -> &[Value] {
    value
        .as_array()
        .unwrap_or_else(|| panic!("{value} is no list"))
}

#[track_caller]
fn assert_has(value: &Value, part: &str) {
    assert!(text(value).contains(part), "no `{part}` in {value}");
}

#[track_caller]
fn assert_refused(reply: &Value, part: &str) {
    assert_eq!(reply["type"], "error", "{reply}");
    assert_has(&reply["problems"][0]["message"], part);
}

#[track_caller]
fn download(server: &Server, answer: &Value, format: &str) -> Vec<u8> {
    assert_eq!(answer["final"], true, "{answer}");
    let asked = json!({ "result": answer["result"], "format": format });
    server.post("api/download", asked).bytes()
}

#[track_caller]
fn csv(server: &Server, answer: &Value) -> String {
    String::from_utf8(download(server, answer, "csv")).unwrap()
}

/// What a command that the page shows prints as CSV, once a real shell has read it.
#[cfg(unix)]
fn run_as_shown(folder: &Folder, command: &Value) -> String {
    let program = r#"oddsmith() { verb=$1; shift; "$0" "$verb" --format csv "$@"; }"#;
    let mut shell = std::process::Command::new("sh");
    shell.args([
        "-c",
        &format!("{program}\n{}", text(command)),
        env!("CARGO_BIN_EXE_oddsmith"),
    ]);
    let done = shell.current_dir(folder.path("")).output().unwrap();
    assert!(matches!(done.status.code(), Some(0 | 1)), "{done:?}");
    String::from_utf8(done.stdout).unwrap()
}

#[cfg(not(unix))]
fn run_as_shown(folder: &Folder, command: &Value) -> String {
    let words = shell_words(text(command).strip_prefix("oddsmith ").unwrap()).unwrap();
    let mut words: Vec<&str> = words.iter().map(String::as_str).collect();
    words.splice(1..1, ["--format", "csv"]);
    let done = folder.run(&words);
    assert!(matches!(done.status, Some(0 | 1)), "{}", done.stderr);
    done.stdout
}

#[track_caller]
fn assert_as_the_command(folder: &Folder, server: &Server, answer: &Value) {
    assert_eq!(
        csv(server, answer),
        run_as_shown(folder, &answer["commands"][0])
    );
    assert_eq!(answer["unsaved"], false);
}

fn save(server: &Server, question: &Value, path: &str) -> Value {
    server
        .post("api/save", json!({ "question": question, "path": path }))
        .json()
}

const DUEL: &str = r#"title = "A duel"
use = "house.rules"
trials = 20000
script = "let blow = d20 + bonus + hero.skill + house.edge"

[params]
bonus = 2 # For the sword.

[sweep]
hero = "heroes.csv"
armour = [12, 16]

[measure]
hit = "blow >= armour"

[[chart]]
measure = "hit"
where = "armour == 12"

[[chart]]
measure = "hit"
where = "armour == 16"
"#;

fn serve_a_duel() -> (Folder, Server) {
    serve(&[
        ("duel.toml", DUEL),
        (
            "house.rules",
            "## What surprise is worth.\nsetting edge: 0..3 = 1\n",
        ),
        ("heroes.csv", "Name,Skill\nAnn,3\nBo,5\n"),
    ])
}

fn duel(set: Value) -> Value {
    json!({ "view": "scenario", "name": "duel.toml", "set": set })
}

fn rolls(rolls: &[&str]) -> Value {
    json!({ "view": "odds", "rolls": rolls })
}
