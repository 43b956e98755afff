//! Whole jobs: threads, exact answers, sweeps and starting up.

use oddsmith::{Engine, Scenario};

use crate::timing::{process, race, run};

pub fn threads(script: &str) {
    let scenario = Scenario::from_script(script).unwrap();
    let on = |threads: usize| _ = run(&scenario, Engine::EveryDie, 30_000_000, threads);
    let [one, two] = race([&|| on(1), &|| on(2)]);
    println!(
        "\ntwo threads against one (duel, every-die): {:.2}x",
        one / two
    );
}

pub fn exact(name: &str, script: &str) {
    let scenario = Scenario::from_script(script).unwrap();
    let [seconds] = race([&|| _ = run(&scenario, Engine::Exact, 1, 1)]);
    println!("exact {name}, one thread: {:.1} ms", seconds * 1e3);
}

pub fn sweep(script: &str) {
    let text =
        format!("script = '''\n{script}'''\n[measure]\nnet = 'net + bonus'\n[sweep]\nbonus = ");
    let [one, many] = ["[1]", "'1..1000'"]
        .map(|values| Scenario::from_toml("sweep", &format!("{text}{values}")).unwrap());
    let [one, many] = race([&|| _ = run(&one, Engine::EveryDie, 100_000_000, 2), &|| {
        _ = run(&many, Engine::EveryDie, 100_000, 2)
    }]);
    println!(
        "1,000 cases of 100,000 against one of 100 million (pool, every-die): {:.2}x the time",
        many / one
    );
}

pub fn start_up() {
    for script in ["4d6kh3", "10d10!!k5", "100d10!cs>=8"] {
        let [seconds] = race([&|| process(&["odds", script])]);
        println!("odds {script}, whole process: {:.1} ms", seconds * 1e3);
    }
}
