//! `cargo bench`: oddsmith beside hand-written Rust, as ratios of medians from interleaved runs.
//! Words after `--` pick the parts or workloads to run, as in `cargo bench -- duel`.

mod by_hand;
mod encounter_by_hand;
mod fights;
mod jobs;
mod lists;
mod programs;
mod timing;

const WORKLOADS: &str = include_str!("../../tests/answers/workloads.toml");

fn main() {
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|word| word == name);
    let file: toml::Table = WORKLOADS.parse().unwrap();
    let cases = file["case"].as_array().unwrap().iter();
    let workloads: Vec<_> = cases
        .map(|case| {
            (
                case["name"].as_str().unwrap(),
                case["script"].as_str().unwrap(),
            )
        })
        .collect();
    let script = |name: &str| workloads.iter().find(|(own, _)| *own == name).unwrap().1;

    for (part, scripts) in [
        ("workloads", &workloads[..]),
        ("others", &programs::OTHERS[..]),
    ] {
        programs::against_rust(
            &scripts
                .iter()
                .copied()
                .filter(|(name, _)| is_wanted(part) || is_wanted(name))
                .collect::<Vec<_>>(),
        );
    }
    let parts: [(&str, &dyn Fn()); 7] = [
        ("threads", &|| jobs::threads(script("duel"))),
        ("exact", &|| {
            ["duel", "pool-duel"]
                .into_iter()
                .for_each(|name| jobs::exact(name, script(name)))
        }),
        ("encounter", &fights::against_rust),
        ("fights", &fights::growth),
        ("lists", &lists::growth),
        ("sweep", &|| jobs::sweep(script("pool"))),
        ("start", &jobs::start_up),
    ];
    parts
        .iter()
        .filter(|(name, _)| is_wanted(name))
        .for_each(|(_, part)| part());
}
