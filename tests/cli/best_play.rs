//! `choose` and `oppose` as users meet them: the goal, and each command.

mod strategies;

use crate::support::{Done, Folder, Row, number, oddsmith};

const REROLL: &str = "let roll = d6\nif choose(['keep', 'reroll']) == 'reroll' { roll = d6 }\n";

fn odds(script: &str, flags: &[&str]) -> Done {
    oddsmith(&[&["odds"], flags, &["--", script]].concat())
}

fn reroll(last: &str, flags: &[&str]) -> Done {
    odds(&format!("{REROLL}{last}"), flags)
}

/// A scenario of one reroll, with these keys above it and these tables below.
fn scenario(keys: &str, tables: &str) -> Folder {
    let text = format!("{keys}\nscript = '''\n{REROLL}'''\n{tables}");
    Folder::with(&[("reroll.toml", &text)])
}

const TWO_MEASURES: &str = "[measure]\nface = 'roll'\nsix = 'roll == 6'\n";

#[track_caller]
fn assert_estimates(rows: &[Row], measure: &str, expected: &[f64]) {
    let own = rows.iter().filter(|row| row["measure"] == measure);
    let found: Vec<(f64, f64)> = own
        .map(|row| {
            let trials = row["trials"].parse().unwrap_or(f64::INFINITY);
            let error = 5.0 * row["std_dev"].parse().unwrap_or(0.0) / trials.sqrt() + 2e-8;
            (number(row, "estimate"), error)
        })
        .collect();
    let mut pairs = found.iter().zip(expected);
    assert!(
        found.len() == expected.len() && pairs.all(|((it, error), own)| (it - own).abs() <= *error),
        "{measure}: {found:?} in place of {expected:?}"
    );
}

fn csv(folder: &Folder, arguments: &[&str]) -> Vec<Row> {
    let arguments = [arguments, &["--format", "csv"]].concat();
    folder.run(&arguments).succeeds().rows()
}

/// Rerolling 1 to 3 gives 17/4 and a six 1/4 of the time. Rerolling all but a six gives 47/12 and 11/36.
#[test]
fn every_measure_is_taken_under_the_goals_strategy_on_every_engine() {
    let folder = scenario("maximize = 'face'\ntrials = 40000", TWO_MEASURES);
    for engine in ["exact", "auto", "simulate", "every-die"] {
        let run = ["run", "reroll.toml", "--engine", engine];
        for (flags, face, six) in [
            (&[][..], 4.25, 0.25),
            (&["--maximise", "six"], 47.0 / 12.0, 11.0 / 36.0),
            (&["--minimize", "face"], 2.75, 1.0 / 12.0),
        ] {
            let rows = csv(&folder, &[&run[..], flags].concat());
            assert_estimates(&rows, "face", &[face]);
            assert_estimates(&rows, "six", &[six]);
        }
    }
    let manifest: serde_json::Value =
        serde_json::from_str(&folder.read("reports/reroll/run.json")).unwrap();
    assert_eq!(manifest["goal"]["minimise"], "face");
    assert!(
        manifest["command"]
            .to_string()
            .contains(r#""--minimise","face""#)
    );
}

#[test]
fn the_only_measure_is_the_goal_and_that_is_said() {
    let said = "Best play maximises the mean of “result”, since no goal is set";
    reroll("roll", &[])
        .succeeds()
        .prints(said)
        .prints("mean 4.25");
    reroll("roll", &["--format", "csv"]).says("maximises `result`");
    let folder = scenario(
        "engine = 'exact'",
        "[measure]\nface = { value = 'roll', better = 'lower' }",
    );
    assert_estimates(&csv(&folder, &["run", "reroll.toml"]), "face", &[2.75]);
}

#[test]
fn a_goal_that_cannot_be_aimed_at_is_refused() {
    let tables = "[measure]\nface = 'roll'\nword = 'if roll > 3 { \"high\" } else { \"low\" }'\n\
                  rate = { value = 'roll', per = 'd4' }\npair = '[roll, 1]'";
    for (keys, message) in [
        ("", "this choice needs a goal"),
        ("maximise = 'fase'", "did you mean `face`?"),
        ("maximise = 'word'", "it is a label, which has no mean"),
        ("minimise = 'rate'", "it is one mean over another"),
        ("maximise = 'pair'", "`pair` has several parts"),
        ("maximise = true", "must be the name of one measure"),
        (
            "maximise = 'face'\nminimize = 'face'",
            "a scenario has one goal",
        ),
    ] {
        scenario(keys, tables)
            .run(&["check", "reroll.toml"])
            .refuses(message);
    }
    reroll("roll", &["--maximise", "result", "--minimise", "result"])
        .refuses("cannot be used with");
    scenario("", "[measure]\nface = 'roll'\nminimise = 'face'")
        .run(&["check", "reroll.toml"])
        .refuses("`minimise` is below a header");
}

#[test]
fn a_goal_with_no_choice_warns_and_its_keys_are_still_free_names() {
    odds("d6", &["--maximise", "result"])
        .succeeds()
        .says("`maximise` changes nothing");
    let text = "script = 'let roll = d6'\n[measure]\nroll = 'roll'\nmaximise = 'roll'";
    Folder::with(&[("old.toml", text)])
        .run(&["check", "old.toml"])
        .succeeds();
}

/// She still rerolls 1 to 3. Each of 1 to 3 then has 1/12, and a 4 has 1/4.
#[test]
fn given_filters_after_the_strategy_is_solved() {
    for engine in ["exact", "simulate"] {
        let flags = [
            "--given",
            "roll <= 4",
            "--format",
            "csv",
            "--engine",
            engine,
            "--trials",
            "40k",
        ];
        assert_estimates(&reroll("roll", &flags).succeeds().rows(), "result", &[3.0]);
    }
    let folder = scenario(
        "engine = 'exact'",
        "[measure]\nface = { value = 'roll', given = 'roll <= 4' }",
    );
    assert_estimates(&csv(&folder, &["run", "reroll.toml"]), "face", &[3.0]);
}

#[test]
fn choices_and_rolls_that_take_turns_in_a_list_warn() {
    let warning = "choices and rolls take turns in this list";
    let hand = "let hand = dice(2d6)\n";
    for (list, warns) in [
        (
            "max([if choose([true, false]) { face } else { d6 } for face in hand])",
            true,
        ),
        (
            "max([if choose([true, false]) { hand[1] } else { d6 }, choose([0, 1]) * d6])",
            true,
        ),
        (
            "let keep = [choose([true, false]) for i in 1..2]\nmax([if keep[i] { hand[i] } else { d6 } for i in 1..2])",
            false,
        ),
    ] {
        let done = odds(&format!("{hand}{list}"), &[]).succeeds();
        assert_eq!(done.stderr.contains(warning), warns, "{list}");
    }
}

/// A reroll of a die with `sides` faces adds `sides / 8` to its mean, where they are even.
#[test]
fn sweeps_variants_and_the_other_commands_solve_each_case() {
    let text = "maximise = 'face'\nengine = 'exact'\nscript = '''\nfn die(sides) { d(sides) }\nlet roll = die(sides)\n\
        track('face so far', 1, roll)\nif choose(['keep', 'reroll']) == 'reroll' { roll = die(sides) }\n\
        track('face so far', 2, roll)\n'''\n[params]\nsides = 6\n[tune]\nsides = '4..12 by 2'\n\
        [measure]\nface = 'roll'\nlow = 'roll == 1'\nrate = { value = 'roll', per = '2' }\n\
        [[expect]]\nmeasure = 'face'\nat_least = 4\nat_most = 7";
    let folder = Folder::with(&[
        ("die.toml", text),
        ("high.toml", &text.replace("at_least = 4", "at_least = 6.7")),
        ("twice.rules", "fn script.die(sides) { d(sides) + 1 }"),
    ]);
    for engine in ["exact", "simulate"] {
        let rows = csv(
            &folder,
            &[
                "run",
                "die.toml",
                "--sweep",
                "sides=6,8",
                "--engine",
                engine,
                "--trials",
                "40k",
            ],
        );
        assert_estimates(&rows, "face", &[4.25, 5.5]);
        assert_estimates(&rows, "face so far.1", &[3.5, 4.5]);
        assert_estimates(&rows, "face so far.2", &[4.25, 5.5]);
    }
    assert_eq!(folder.rows("reports/die/strategy.csv").len(), 14);
    let rows = csv(&folder, &["compare", "die.toml", "--rules", "twice.rules"]);
    assert_estimates(&rows, "face", &[4.25, 5.25]);
    assert_estimates(&rows, "rate", &[2.125, 2.625]);
    folder
        .run(&["balance", "high.toml"])
        .succeeds()
        .prints("sides = 10");
    // With seven sides she keeps a 4, so a 1 stands 3/7 × 1/7 of the time.
    let rows = csv(&folder, &["sensitivity", "die.toml", "--measure", "low"]);
    let moved = rows.iter().find(|row| row["to"] == "7").unwrap();
    assert!((number(moved, "estimate") - 3.0 / 49.0).abs() < 1e-9);
    let done = folder.run(&["verify", "die.toml", "--trials", "20k"]);
    done.succeeds()
        .prints("the engines agree (1 case, 1 solved exactly");
}

#[test]
fn a_trace_tells_each_choice() {
    let text = "script = '''\nlet roll = d6\nlet first = roll\nsay('A {roll}.')\n\
        if choose(['keep', 'reroll']) == 'reroll' { roll = d6 }\n'''\n[measure]\nface = 'roll'";
    let folder = Folder::with(&[("told.toml", text)]);
    let trace = |flags: &[&str]| {
        folder
            .run(&[&["trace", "told.toml"], flags].concat())
            .succeeds()
    };
    trace(&["--until", "first == 3"]).prints("The player chooses \"reroll\" over \"keep\"");
    trace(&["--until", "first == 4", "--calls"]).prints("chooses \"keep\" over \"reroll\"");
}

#[test]
fn a_night_with_a_house_rule_that_chooses_needs_a_goal_and_then_plays_for_it() {
    let folder = Folder::with(&[
        ("party.csv", "name,hp,ac,to hit,damage\nAnn,4,10,1,2\n"),
        ("rats.csv", "name,hp,ac,to hit,damage\nRat,2,10,0,2\n"),
        (
            "pick.rules",
            "fn srd5.attack_roll(bonus) { if bonus == 1 { choose(['miss', 'hit']) } else if d2 == 1 { 'hit' } else { 'miss' } }",
        ),
    ]);
    let fight = [
        "fight",
        "srd5",
        "party.csv",
        "rats.csv",
        "--use",
        "pick.rules",
        "--trials",
        "2000",
    ];
    folder
        .run(&fight)
        .refuses("this choice needs a goal")
        .says("night.won");
    for (flag, chance) in [("--maximise", 1.0), ("--minimise", 0.0)] {
        let rows = csv(&folder, &[&fight[..], &[flag, "night.won"]].concat());
        assert_estimates(&rows, "night.won", &[chance]);
    }
}

#[test]
fn a_refusal_names_its_cause_and_its_cure() {
    odds("let n = choose(0..2)\nd6 / n", &[])
        .refuses("this divides by zero")
        .says("it arises under the option 0");
    odds(
        "let gold = 0\nwhile choose(['stop', 'dig']) == 'dig' { gold += 1 }\ngold",
        &[],
    )
    .refuses("can take \"dig\" again and again")
    .says("limit how often");
    odds("let n = 0\nwhile n < 5 { n = choose([0, 1]) }\nn", &[]).refuses("may never end");
    odds("choose(1..2000000000) % 7", &[]).refuses("a choice has too many options");
}

#[test]
fn an_uncapped_walk_is_refused_at_a_limit_of_size_and_its_cure_works() {
    let walk = |step| format!("let n = 0\nwhile choose([true, false]) {{ {step} }}\nn >= 5");
    // The whole budget would have gone on the first 32,768 situations.
    odds(&walk("n += 2 * d2 - 3"), &[])
        .refuses("`n` takes too many values")
        .says("(-500000 to ")
        .says("`n = clamp(n, -100, 100)`");
    // A fair walk with a floor is sure to get to 5.
    odds(&walk("n = clamp(n + 2 * d2 - 3, -100, 100)"), &[]).prints("result: 100%");
}

/// Each figure is from a dynamic program written apart from oddsmith, from the games' rules. It also found that each
/// simple tactic is the best of its kind.
#[test]
fn the_bundled_scenarios_match_independent_figures() {
    for (name, flags, measure, expected) in [
        (
            "nwod/when-to-spend-willpower",
            &[][..],
            "passed",
            [4.570669125, 4.618560215333],
        ),
        ("dresden/best-spell", &[], "worth", [18.689, 19.006]),
        (
            "dresden/when-to-feed",
            &[],
            "harm",
            [28.995515970078, 26.791797503920],
        ),
        (
            "dresden/drama-duel",
            &[],
            "won",
            [0.615104790288, 0.671538395626],
        ),
        (
            "gurps/deceptive-attack",
            &["--set", "skill=14", "--set", "defence=10"],
            "hit",
            [0.462962962963, 0.469907407407],
        ),
    ] {
        let done = oddsmith(&[&["run", name, "--format", "csv"], flags].concat());
        assert_estimates(
            &done.succeeds().never_says("warning").rows(),
            measure,
            &expected,
        );
    }
}

#[test]
fn a_tied_option_that_only_stalls_is_never_taken() {
    // She rerolls until a 6, which takes five rerolls on average. Rerolling a 6 ties, and is listed first.
    let script = "let roll = d6; let rerolls = 0
                  while choose(['reroll', 'keep']) == 'reroll' { roll = d6; rerolls += 1 }
                  { roll, rerolls }";
    let command = ["odds", script, "--maximise", "roll", "--engine", "exact"];
    assert_estimates(&csv(&Folder::new(), &command), "rerolls", &[5.0]);
}
