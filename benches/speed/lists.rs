//! How the work on a list grows with its length.

use oddsmith::{Engine, Scenario};

use crate::timing::{race, run};

const TRIALS: u64 = 20_000;
const LENGTHS: [usize; 2] = [100, 1_000];
/// Each script has `n` for the length.
const JOBS: [(&str, &str); 4] = [
    (
        "writes in order",
        "let list = [0 for i in 1..n]
         for i in 1..n { list[i] = d6 }
         list[d(n)]",
    ),
    (
        "writes at random",
        "let list = [0 for i in 1..n]
         for i in 1..n { list[d(n)] += 1 }
         max(list)",
    ),
    ("draw", "draw(n, 1..n)[d(n)]"),
    ("sort", "sort([d100 for i in 1..n])[d(n)]"),
];

/// Ten times the items, die by die on one thread. The times include compiling.
pub fn growth() {
    let [few, many] = LENGTHS.map(|length| format!("{length} items"));
    println!(
        "\n{:<18} {few:>12} {many:>12} {:>9}",
        "µs a trial", "the time"
    );
    for (name, script) in JOBS {
        let [few, many] = LENGTHS
            .map(|length| Scenario::from_script(&format!("let n = {length}\n{script}")).unwrap());
        let play = |scenario| _ = run(scenario, Engine::EveryDie, TRIALS, 1);
        let [few, many] =
            race([&|| play(&few), &|| play(&many)]).map(|seconds| seconds * 1e6 / TRIALS as f64);
        println!("{name:<18} {few:12.2} {many:12.2} {:8.1}x", many / few);
    }
}
