//! Holds this version to the files in `tests/compat/`, and those files to everything that is public.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::markdown::shell_words;
use crate::support::{Folder, Row, files_below, number, oddsmith, root, rows};

const STORE: &str = "ODDSMITH_STORE_ANSWERS";
/// The columns that may differ from the stored answer, or that are compared as numbers.
const FIGURES: [&str; 11] = [
    "estimate", "ci_low", "ci_high", "std_dev", "min", "p05", "median", "p95", "max", "trials",
    "engine",
];

fn home() -> PathBuf {
    root().join("tests").join("compat")
}

fn text(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn copy() -> Folder {
    let folder = Folder::new();
    for path in files_below(&home()) {
        folder.write(
            path.strip_prefix(home()).unwrap().to_str().unwrap(),
            std::fs::read(&path).unwrap(),
        );
    }
    folder
}

/// Each command's answer and arguments.
fn commands() -> Vec<(String, Vec<String>)> {
    let is_list = |path: &PathBuf| {
        path.file_name()
            .unwrap()
            .to_string_lossy()
            .starts_with("commands")
    };
    let text: String = files_below(&home())
        .into_iter()
        .filter(is_list)
        .map(|path| text(&path))
        .collect();
    let lines = text
        .lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| line.split_once(": "));
    lines
        .map(|(answer, arguments)| (answer.to_owned(), shell_words(arguments).unwrap()))
        .collect()
}

/// The first way in which today's rows fail to match the stored ones.
fn mismatch(mut stored: Vec<Row>, mut today: Vec<Row>) -> Option<String> {
    for rows in [&mut stored, &mut today] {
        // A field that starts with `_` is the library's own.
        rows.retain(|row| !row["measure"].contains("._"));
    }
    if stored.len() != today.len() {
        return Some(format!("{} rows in place of {}", today.len(), stored.len()));
    }
    let differs = |(old, new): &(&Row, &Row)| {
        let same = |column: &str| new.get(column) == old.get(column);
        let names_agree = old
            .keys()
            .all(|column| FIGURES.contains(&column.as_str()) || same(column));
        let quantiles_agree =
            old["engine"] != "exact" || ["p05", "median", "p95"].into_iter().all(same);
        !(names_agree && quantiles_agree && (same("estimate") || is_near(old, new)))
    };
    stored
        .iter()
        .zip(&today)
        .find(differs)
        .map(|(old, new)| format!("{new:?} in place of {old:?}"))
}

fn is_near(old: &Row, new: &Row) -> bool {
    let spread = number(old, "std_dev").max(number(new, "std_dev"));
    // Five standard errors, and a little more for events so rare that one run saw none.
    let error = |row: &Row| {
        row["trials"].parse().map_or(0.0, |trials: f64| {
            5.0 * spread / trials.sqrt() + 5.0 / trials
        })
    };
    let allowed = error(old).hypot(error(new)) + 2e-9 * number(old, "estimate").abs().max(1.0);
    (number(old, "estimate") - number(new, "estimate")).abs() <= allowed
}

#[test]
fn every_command_gives_its_stored_answer() {
    let folder = copy();
    let mut failures = Vec::new();
    for (answer, arguments) in commands() {
        let done = folder.run(&arguments.iter().map(String::as_str).collect::<Vec<_>>());
        let path = home().join("answers").join(format!("{answer}.csv"));
        // What nothing reads is not being tested.
        if done.status != Some(0) || done.stderr.contains("warning: nothing reads") {
            failures.push(format!("{}\n{}", arguments.join(" "), done.stderr));
        } else if answer != "-" {
            if std::env::var_os(STORE).is_some() && !path.exists() {
                std::fs::write(&path, &done.stdout).unwrap();
            }
            let stored = text(&path);
            assert!(
                done.stdout.starts_with(stored.lines().next().unwrap()),
                "{answer}: the header has changed"
            );
            failures
                .extend(mismatch(rows(&stored), done.rows()).map(|how| format!("{answer}: {how}")));
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n\n"));
}

#[test]
fn a_new_run_replaces_an_old_report_and_keeps_the_users_file() {
    let folder = copy();
    let old = folder.files("old-report/keys");
    folder
        .run(&["run", "keys.toml", "--out", "old-report"])
        .succeeds();
    let same = folder.files("old-report/keys");
    assert!(
        old.keys().all(|name| same.contains_key(name)),
        "a file is no longer written"
    );
    for name in old.keys().filter(|name| name.ends_with(".csv")) {
        let [old, new] = [&old, &same].map(|files| String::from_utf8(files[name].clone()).unwrap());
        assert!(
            new.starts_with(old.lines().next().unwrap()),
            "{name}: the header has changed"
        );
        let words = |text: &str| -> Vec<_> {
            rows(text)
                .into_iter()
                .map(|row| ["answer", "verdict"].map(|column| row.get(column).cloned()))
                .collect()
        };
        assert_eq!(words(&new), words(&old), "{name}");
    }

    let folder = copy();
    folder.write("keys.toml", "measure = { roll = 'd6' }");
    for out in ["old-report", "fresh"] {
        folder
            .run(&["run", "keys.toml", "--engine=exact", "--out", out])
            .succeeds();
    }
    let mut expected = folder.files("fresh/keys");
    expected.insert("my-notes.csv".into(), old["my-notes.csv"].clone());
    let replaced = folder.files("old-report/keys");
    assert_eq!(
        replaced.keys().collect::<Vec<_>>(),
        expected.keys().collect::<Vec<_>>()
    );
    assert!(replaced == expected, "a file still has its old contents");
}

/// Names, with any dots or dashes in them.
fn words(text: &str) -> BTreeSet<&str> {
    text.split(|letter: char| !letter.is_alphanumeric() && !"_.-".contains(letter))
        .collect()
}

/// The scenarios and rules, without their comments.
fn sources() -> String {
    let is_source = |path: &PathBuf| {
        path.extension()
            .is_some_and(|extension| extension == "toml" || extension == "rules")
    };
    let all: String = files_below(&home())
        .into_iter()
        .filter(is_source)
        .map(|path| text(&path))
        .collect();
    all.lines()
        .map(|line| line.split('#').next().unwrap().to_owned() + "\n")
        .collect()
}

#[test]
fn every_public_function_and_setting_is_used() {
    let (sources, contents) = (sources(), oddsmith(&["rules"]).succeeds().stdout);
    let (used, mut missing, mut seen) = (words(&sources), Vec::new(), 0);
    for module in contents
        .lines()
        .filter(|line| !line.is_empty() && !line.contains(' '))
    {
        for line in oddsmith(&["rules", module]).succeeds().stdout.lines() {
            let Some(heading) = line.strip_prefix("fn ").or(line.strip_prefix("setting ")) else {
                continue;
            };
            let name = heading.split(['(', ' ', ':']).next().unwrap();
            let is_used = used.contains(name)
                && (line.starts_with("setting") || sources.contains(&format!("{name}(")));
            missing.extend((!is_used).then(|| name.to_owned()));
            let labels = BTreeSet::from_iter(heading.split('"').skip(1).step_by(2)).into_iter();
            let unused = labels.filter(|it| line.starts_with("setting") && !sources.contains(it));
            missing.extend(unused.map(|label| format!("{name}=\"{label}\"")));
            seen += 1;
        }
    }
    assert!(seen > 100, "the library was not read");
    assert!(
        missing.is_empty(),
        "add these to a new file in tests/compat: {}",
        missing.join(" ")
    );
}

#[test]
fn every_scenario_key_is_used_with_each_of_its_words() {
    let schema: serde_json::Value =
        serde_json::from_str(&text(&root().join("schema/scenario.json"))).unwrap();
    let mut known = BTreeSet::new();
    schema_keys(&schema, &mut known);
    let mut used = BTreeSet::new();
    for path in files_below(&home()).iter().filter(|path| {
        path.extension()
            .is_some_and(|extension| extension == "toml")
    }) {
        toml_keys(
            &text(path).parse::<toml::Table>().unwrap().into(),
            &mut used,
        );
    }
    assert!(known.len() > 30, "the schema was not read");
    assert_eq!(
        known.difference(&used).collect::<Vec<_>>(),
        [""; 0],
        "add these to a new file in tests/compat"
    );
}

/// Each key, and `key = word` for each word that it lists.
fn schema_keys(schema: &serde_json::Value, keys: &mut BTreeSet<String>) {
    for (key, property) in schema["properties"].as_object().into_iter().flatten() {
        keys.insert(key.clone());
        let lists = [&property["enum"], &property["anyOf"][0]["enum"]];
        let words = lists.into_iter().filter_map(|it| it.as_array()).flatten();
        keys.extend(words.map(|word| format!("{key} = {}", word.as_str().unwrap())));
    }
    let parts = schema
        .as_object()
        .into_iter()
        .flat_map(|object| object.values());
    parts
        .chain(schema.as_array().into_iter().flatten())
        .for_each(|part| schema_keys(part, keys));
}

fn toml_keys(value: &toml::Value, keys: &mut BTreeSet<String>) {
    for (key, own) in value.as_table().into_iter().flatten() {
        keys.insert(key.clone());
        keys.extend(own.as_str().map(|word| format!("{key} = {word}")));
    }
    let parts = value
        .as_table()
        .into_iter()
        .flat_map(|table| table.values());
    parts
        .chain(value.as_array().into_iter().flatten())
        .for_each(|part| toml_keys(part, keys));
}

#[test]
fn every_command_and_flag_is_used_and_completed() {
    let help = oddsmith(&["--help"]).succeeds().stdout;
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let names: Vec<_> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !name.is_empty())
        .collect();
    assert!(names.contains(&"trace"), "the commands were not read");
    let (commands, mut missing) = (commands(), Vec::new());
    let completions = oddsmith(&["completions", "bash"]).succeeds().stdout;
    let completed = words(&completions);
    for name in names {
        let uses = commands.iter().map(|(_, arguments)| arguments);
        let used: BTreeSet<&str> = uses
            .filter(|arguments| arguments[0] == name)
            .flat_map(|arguments| arguments.iter().take_while(|word| *word != "--"))
            .filter_map(|word| word.split('=').next())
            .collect();
        let help = oddsmith(&["help", name]).succeeds().stdout;
        // A flag starts its line. Elsewhere the help may speak of another command's, or of an alias.
        let flags = help.lines().filter_map(|line| {
            let mut words = line.split_whitespace();
            words
                .find(|word| !(word.len() == 3 && word.ends_with(',')))
                .filter(|word| word.starts_with("--") && !word.ends_with(']'))
        });
        for word in flags.chain([name]) {
            assert!(completed.contains(word), "no completion: {name} {word}");
            missing.extend((!used.contains(word)).then(|| format!("{name} {word}")));
        }
    }
    assert!(
        missing.is_empty(),
        "add these to a new tests/compat/commands-TOPIC.txt: {}",
        missing.join(", ")
    );
}
