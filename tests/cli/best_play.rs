//! `choose` and `oppose` as users meet them: the goal, each command, and the strategy that is told.

use crate::support::{Done, Folder, Row, number, oddsmith};

const REROLL: &str = "let roll = d6\nif choose(['keep', 'reroll']) == 'reroll' { roll = d6 }\n";

const PIG: &str = "let pot = 0
while pot < 100 and choose([\"hold\", \"roll\"]) == \"roll\" {
  let roll = d6
  if roll == 1 { pot = 0; break }
  pot += roll
}
pot";

const DUEL: &str = "let hero = 24
let foe = 60
let potions = 2
while hero > 0 {
  if potions > 0 and choose(['attack', 'heal']) == 'heal' {
    potions -= 1
    hero = min(hero + 4d4 + 4, 24)
  } else if d20 >= 8 { foe -= d8 + 2 }
  if foe <= 0 { break }
  if d20 >= 10 { hero -= d6 + 3 }
}
foe <= 0";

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
fn the_pig_turn_takes_three_lines() {
    let printed = odds(PIG, &["--maximise", "result"]).succeeds().stdout;
    let lines: Vec<_> = printed
        .lines()
        .skip_while(|it| !it.starts_with("choose("))
        .collect();
    assert_eq!(lines.len(), 3, "{printed}");
    assert!(lines[0].ends_with("at line 2 depends on pot:"), "{printed}");
    assert!(
        lines[1].contains("Roll while pot is under 20."),
        "{printed}"
    );
    assert!(
        lines[2].contains("Hold when pot is 20 or more."),
        "{printed}"
    );
    assert!(lines[2].contains("tied at 20"), "{printed}");
}

/// Keeping a face in place of rerolling it changes the mean by the face less 3.5.
#[test]
fn each_format_has_the_rules_and_the_csv_every_situation() {
    let folder = scenario("maximise = 'face'\nengine = 'exact'", TWO_MEASURES);
    let rule = "Reroll when roll is under 4.";
    let run = |format| {
        folder
            .run(&["run", "reroll.toml", "--format", format])
            .succeeds()
    };
    run("table")
        .prints(rule)
        .prints("0.50 times a trial; “keep” costs 1.50");
    run("markdown").prints(rule);
    assert!(folder.read("reports/reroll/report.html").contains(rule));
    let json: serde_json::Value = serde_json::from_str(&run("json").stdout).unwrap();
    let choice = &json[0]["strategy"]["choices"][0];
    assert_eq!(choice["depends_on"], serde_json::json!(["roll"]));
    assert_eq!(choice["rules"][1]["when"]["roll"]["at_least"], 4);
    assert_eq!(choice["rules"][1]["option"], "keep");

    let rows = folder.rows("reports/reroll/strategy.csv");
    assert_eq!(rows.len(), 6);
    for (row, face) in rows.iter().zip(1..) {
        assert_eq!(row["when_roll"], face.to_string());
        assert_eq!(row["option"], if face < 4 { "reroll" } else { "keep" });
        assert!((number(row, "times_a_trial") - 1.0 / 6.0).abs() < 1e-9);
        assert!((number(row, "cost") - (f64::from(face) - 3.5).abs()).abs() < 1e-9);
    }
}

#[test]
fn a_decision_names_what_it_depends_on_and_nothing_else() {
    odds(
        "let bonus = d4\nlet roll = d6\nif choose([true, false]) { roll = d6 }\nroll * bonus",
        &[],
    )
    .prints("at line 3 depends on roll (set at line 2):");
    odds("let secret = d2\nchoose(1..2) == secret", &[])
        .prints("depends on secret (set at line 1):");
    odds("d2 == choose(1..2)", &[]).prints("depends on d2:");
    odds("choose(1..2) == d2", &[])
        .prints("depends on no roll:")
        .prints("2 is as good");
    odds("let mine = d2\nmine == oppose(1..2)", &[]).prints("The opponent picks 2 when mine is 1.");
}

/// Every situation must meet exactly one rule, and that rule must give its option.
#[test]
fn the_rules_give_the_option_of_every_situation() {
    let willpower = "let points = 2\nlet total = 0\nfor pool in [2, 6, 1, 4, 3] {\n  let luck = d3\n  \
        let spend = points > 0 and choose([false, true])\n  if spend { points -= 1 }\n  \
        total += (pool + luck + 3 * spend)d10cs>=8 > 0\n}\ntotal";
    let yahtzee = "let hand = sort(dice(3d4))\nfor throw in 1..2 {\n  \
        let keep = [choose([true, false]) for i in 1..3]\n  \
        hand = sort([if keep[i] { hand[i] } else { d4 } for i in 1..3])\n}\nhand[1] == hand[3]";
    for script in [DUEL, willpower, yahtzee] {
        let folder = Folder::new();
        let printed = folder
            .run(&["odds", script, "--format", "json", "--out", "."])
            .succeeds();
        let json: serde_json::Value = serde_json::from_str(&printed.stdout).unwrap();
        let rules = json[0]["strategy"]["choices"][0]["rules"]
            .as_array()
            .unwrap();
        let rows = folder.rows("odds/strategy.csv");
        assert!(rules.len() > 2 && rules.len() < rows.len());
        let mut visits = vec![0.0; rules.len()];
        for row in &rows {
            let holds = |(name, test): (&String, &serde_json::Value)| {
                let value = &row[&format!("when_{name}")];
                match (test["one_of"].as_array(), value.parse::<f64>()) {
                    (Some(all), _) => all
                        .iter()
                        .any(|it| it.to_string().trim_matches('"') == value),
                    (None, Ok(value)) => {
                        test["at_least"].as_f64().is_none_or(|low| low <= value)
                            && test["at_most"].as_f64().is_none_or(|high| value <= high)
                    }
                    _ => false,
                }
            };
            let met: Vec<_> = (0..rules.len())
                .filter(|it| rules[*it]["when"].as_object().unwrap().iter().all(holds))
                .collect();
            assert_eq!(met.len(), 1, "{row:?}");
            assert_eq!(
                rules[met[0]]["option"].to_string().trim_matches('"'),
                row["option"]
            );
            visits[met[0]] += number(row, "times_a_trial");
        }
        for (rule, visits) in rules.iter().zip(visits) {
            assert!((rule["times_a_trial"].as_f64().unwrap() - visits).abs() < 1e-9);
        }
    }
}

#[test]
fn a_long_strategy_gets_rules_of_thumb_and_a_map() {
    let folder = Folder::new();
    let script =
        "let a = d40\nlet b = d40\nif choose(['a', 'b']) == 'a' { 2 * a } else { 2 * b + 1 }";
    let printed = folder.run(&["odds", script, "--out", "."]).succeeds();
    let printed = printed
        .prints("rules of thumb")
        .prints("1,600 situations")
        .stdout;
    assert!(
        printed
            .lines()
            .filter(|it| it.contains('%') && it.contains("  a  "))
            .count()
            <= 8
    );
    assert_eq!(folder.rows("odds/strategy.csv").len(), 1600);
    assert!(
        folder
            .read("odds/strategy-1.svg")
            .contains("The best option, by")
    );
    assert!(
        folder
            .read("odds/report.html")
            .contains("The exact rules of")
    );
}

#[test]
fn labels_stay_text_in_the_page_and_the_spreadsheet() {
    let folder = Folder::new();
    let script = "let roll = d2\n(choose(['=1+1', '<b>']) == '<b>') == (roll == 1)";
    folder.run(&["odds", script, "--out", "."]).succeeds();
    assert!(!folder.read("odds/report.html").contains("<b>"));
    assert_eq!(folder.rows("odds/strategy.csv")[1]["option"], "'=1+1");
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
