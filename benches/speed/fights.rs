//! The games' fights: how fast they are, and how they grow with the sides.

use oddsmith::{Engine, Scenario};

use crate::encounter_by_hand;
use crate::timing::{first_estimate, race, run};

const FIGHTS: &str = include_str!("fights.toml");

/// Each game's function, with the rows that its sides are made of.
fn games() -> Vec<(String, String)> {
    let file: toml::Table = FIGHTS.parse().unwrap();
    let mut games = Vec::new();
    for side in file["side"].as_array().unwrap() {
        let rows = side["rows"].as_str().unwrap();
        let functions = side["meets_in"].as_array().unwrap().iter();
        games.extend(functions.map(|function| (function.as_str().unwrap().into(), rows.into())));
    }
    games
}

fn scenario(function: &str, rows: &str, a_side: usize) -> Scenario {
    let script = format!(
        "let rows = {rows}
         let side = [rows[(place - 1) % len(rows) + 1] for place in 1..{a_side}]
         let fight = {function}(side, side)
         {{ won: fight.won, rounds: fight.rounds }}"
    );
    Scenario::from_script(&script).unwrap()
}

pub fn against_rust() {
    const TRIALS: u64 = 500_000;
    let mut games = games().into_iter();
    let (function, rows) = games.find(|game| game.0 == "srd5.encounter").unwrap();
    let scenario = scenario(&function, &rows, 4);
    let won = encounter_by_hand::run(TRIALS);
    let own = first_estimate(&scenario, Engine::Simulate, TRIALS);
    assert!(
        (own.value - won).abs() < own.std_dev / 100.0,
        "{function}: {won} won by hand, but {}",
        own.value
    );
    let [hand, simulate] = race([&|| _ = encounter_by_hand::run(TRIALS), &|| {
        _ = run(&scenario, Engine::Simulate, TRIALS, 1)
    }])
    .map(|seconds| seconds * 1e9 / TRIALS as f64);
    println!(
        "\n{function}, four a side, one thread: {hand:.0} ns by hand, {simulate:.0} ns simulated, {:.2}x",
        hand / simulate
    );
}

/// Four a side against forty, on one thread. The times include compiling.
pub fn growth() {
    const TRIALS: u64 = 40_000;
    println!(
        "\n{:<18} {:>12} {:>12} {:>9}",
        "µs a fight", "4 a side", "40 a side", "the time"
    );
    for (function, rows) in games() {
        let [few, many] = [4, 40].map(|a_side| scenario(&function, &rows, a_side));
        let play = |scenario| _ = run(scenario, Engine::Simulate, TRIALS, 1);
        let [few, many] =
            race([&|| play(&few), &|| play(&many)]).map(|seconds| seconds * 1e6 / TRIALS as f64);
        println!("{function:<18} {few:12.1} {many:12.1} {:8.1}x", many / few);
    }
}
