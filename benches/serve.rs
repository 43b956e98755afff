//! How soon `oddsmith serve` draws a picture after a change, and whether its memory grows: `cargo bench --bench serve`.
//!
//! Each change is sent as soon as the last one's first picture is in, so that one is still at work and has to be
//! cancelled, as when a slider is dragged. It fails if a target is missed.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/cli/serve/client.rs"]
mod client;

use std::process::ExitCode;
use std::time::Instant;

use client::Server;
use serde_json::{Value, json};

const TIMED_CHANGES: usize = 21;
const CHANGES: usize = 1_000;
/// Memory is flat if the last fifth of the changes needs no more than this many times the second fifth's.
/// The allocator alone moves it up and down by a tenth.
const MOST_GROWTH: f64 = 1.2;

fn casting(change: usize) -> Value {
    let set = json!({ "dresden.focus_bonus": (change % 7).to_string(), "dresden.side_effect_damage": change.to_string() });
    json!({ "view": "scenario", "name": "dresden/casting", "bundled": true, "set": set })
}

/// The first hero gets another figure in that column.
fn changed(night: &Value, column: &str, change: usize) -> Value {
    let headers = night["party"][0].as_array().unwrap();
    let column = headers.iter().position(|it| it == column).unwrap();
    let mut night = night.clone();
    night["party"][1][column] = (2 + change % 4).to_string().into();
    night
}

/// The rest of the answer, which is cancelled when it is dropped.
fn first_picture(server: &Server, question: &Value) -> impl Iterator<Item = Value> + use<> {
    let mut lines = server.ask(question).lines();
    let first = lines
        .find(|line| !matches!(line["type"].as_str(), Some("progress" | "readings")))
        .unwrap();
    assert!(first["charts"][0]["svg"].is_string(), "{first}");
    lines
}

fn milliseconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64() * 1e3, result)
}

fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

fn is_quick(server: &Server, name: &str, target: f64, question: impl Fn(usize) -> Value) -> bool {
    let (whole, _) = milliseconds(|| server.answer(&question(0)));
    let (mut times, mut _at_work) = (Vec::new(), None);
    for change in 1..=TIMED_CHANGES {
        let (time, rest) = milliseconds(|| first_picture(server, &question(change)));
        times.push(time);
        _at_work = Some(rest);
    }
    let (slowest, median) = (times.iter().copied().fold(0.0, f64::max), median(times));
    println!(
        "| {name} | {median:.0} ms | {slowest:.0} ms | {target} ms | {whole:.0} ms | {:.1}× |",
        whole / median
    );
    median <= target
}

/// Only Linux says.
fn megabytes(server: &Server) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(line.trim().strip_suffix(" kB")?.parse::<f64>().ok()? / 1024.0)
}

/// Most changes are cancelled, and every fourth is played to its end and kept.
fn is_flat(server: &Server, night: &Value) -> bool {
    let mut used = Vec::new();
    for change in 0..CHANGES {
        let mut question = match change % 10 {
            0 => changed(night, "Attack", change / 10),
            1..=4 => json!({ "view": "odds", "rolls": [format!("4d6kh3 + {change}"), "3d6"] }),
            _ => casting(change),
        };
        question["trials"] = "10000".into();
        let rest = first_picture(server, &question);
        if change % 4 == 0 {
            rest.for_each(drop);
        }
        used.extend(megabytes(server));
    }
    if used.is_empty() {
        println!("Memory is measured only on Linux.");
        return true;
    }
    let fifths: Vec<f64> = used
        .chunks(CHANGES / 5)
        .map(|fifth| median(fifth.to_vec()))
        .collect();
    println!("Median memory in each fifth of {CHANGES} changes: {fifths:.1?} MB");
    fifths[4] <= MOST_GROWTH * fifths[1]
}

fn main() -> ExitCode {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path());
    let [srd5, dresden] = ["srd5", "dresden"].map(|game| server.sample_night(game));
    println!(
        "| After a change to | First picture, median | Slowest | Target | Final answer | Sooner by |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    let met = [
        is_quick(&server, "`dresden/casting`", 100.0, casting),
        is_quick(&server, "Three `srd5` fights", 500.0, |change| {
            changed(&srd5, "Attack", change)
        }),
        is_quick(&server, "Three `dresden` fights", 500.0, |change| {
            changed(&dresden, "Will", change)
        }),
        is_flat(&server, &srd5),
    ];
    ExitCode::from(u8::from(met.contains(&false)))
}
