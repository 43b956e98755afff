//! Small programs, each against the same in hand-written Rust.

use std::time::Instant;

use oddsmith::{Engine, Scenario};

use crate::by_hand;
use crate::timing::{first_estimate, race, run};

/// How long the hand-written loop runs in each round.
const SECONDS: f64 = 0.3;
/// Programs of other shapes, which show whether the tuning is general.
pub const OTHERS: [(&str, &str); 3] = [
    ("abilities", "max([4d6dl1 for i in 1..6])"),
    (
        "death-saves",
        "let good = 0; let bad = 0
         while good < 3 and bad < 3 {
           match d20 { 1 => { bad += 2 }, 2..9 => { bad += 1 }, 10..19 => { good += 1 }, 20 => break }
         }
         bad < 3",
    ),
    ("initiative", "order([d10 + bonus for bonus in 0..5])[3]"),
];

pub fn against_rust(programs: &[(&str, &str)]) {
    if programs.is_empty() {
        return;
    }
    println!(
        "\n{:<14} {:>9} {:>18} {:>18}",
        "ns a trial", "by hand", "every-die", "simulate"
    );
    let mut products = [1.0; 2];
    for (name, script) in programs {
        let scenario = Scenario::from_script(script).unwrap();
        let start = Instant::now();
        let mean = by_hand::run(name, 1_000_000);
        let trials = (SECONDS / start.elapsed().as_secs_f64() * 1e6) as u64;
        let own = first_estimate(&scenario, Engine::EveryDie, 1_000_000);
        assert!(
            (own.value - mean).abs() < own.std_dev / 100.0,
            "{name}: {mean} by hand, but {}",
            own.value
        );
        let [hand, every_die, simulate] = race([
            &|| _ = by_hand::run(name, trials),
            &|| _ = run(&scenario, Engine::EveryDie, trials, 1),
            &|| _ = run(&scenario, Engine::Simulate, trials, 1),
        ])
        .map(|seconds| seconds * 1e9 / trials as f64);
        products = [
            products[0] * hand / every_die,
            products[1] * hand / simulate,
        ];
        println!(
            "{name:<14} {hand:9.1} {every_die:10.1} {:6.1}x {simulate:10.1} {:6.1}x",
            hand / every_die,
            hand / simulate
        );
    }
    let [every_die, simulate] = products.map(|product| product.powf(1.0 / programs.len() as f64));
    println!(
        "{:<24} {every_die:17.1}x {simulate:17.1}x",
        "geometric mean"
    );
}
