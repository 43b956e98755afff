//! The strategy that is told: its sentences, tables, files and maps.

use super::{TWO_MEASURES, odds, scenario};
use crate::support::{Folder, number};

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

/// She meets the weaker goblin's 3 on four faces of six, and the other's 6 on one.
#[test]
fn options_that_share_a_name_are_told_apart_by_what_differs() {
    let strike = |first: &str, second: &str| {
        let foes =
            format!("[{{ name: '{first}', ac: 6, xp: 1 }}, {{ name: '{second}', ac: 3, xp: 1 }}]");
        odds(&format!("let foe = choose({foes})\nd6 >= foe.ac"), &[]).succeeds()
    };
    strike("Goblin", "Goblin")
        .prints("Choose { name: Goblin, ac: 3 }, every time.")
        .prints("{ name: Goblin, ac: 6 } costs 50.0");
    strike("Orc", "Goblin").prints("Goblin, every time.");
}
