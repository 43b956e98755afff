//! `oddsmith anydice`, and AnyDice programs given to `odds`: files, formats and reports.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::Stdio;

use crate::support::{Done, Folder, number, oddsmith};

pub type Chances = BTreeMap<i64, f64>;

const TWO: &str = "output 2d2 named \"pair\"\noutput d4 named \"=single <b>\"\n";

/// Runs a program from standard input, for its JSON.
pub fn run(program: impl AsRef<[u8]>) -> Done {
    let folder = Folder::new();
    let mut command = folder.command(&["anydice", "-", "--format", "json"]);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(program.as_ref())
        .unwrap();
    child.wait_with_output().unwrap().into()
}

pub fn outputs(program: &str) -> Vec<(String, Chances)> {
    #[derive(serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Output {
        name: String,
        distribution: Chances,
    }
    let all: Vec<Output> = serde_json::from_str(&run(program).succeeds().stdout).unwrap();
    all.into_iter()
        .map(|it| (it.name, it.distribution))
        .collect()
}

#[test]
fn the_empty_die_is_said_to_have_no_results() {
    for format in ["table", "markdown"] {
        let done = oddsmith(&["odds", "output d{} output d4", "--format", format]).succeeds();
        let text = &done.stdout;
        assert!(
            text.contains("has no results") && !text.contains("condition"),
            "{text}"
        );
    }
}

#[test]
fn every_format_gives_each_output() {
    let folder = Folder::with(&[("two.txt", TWO)]);
    let print = |format| {
        folder
            .run(&["anydice", "two.txt", "--format", format])
            .succeeds()
    };
    print("table")
        .prints("pair: mean 3")
        .prints("=single <b>: mean 2.5")
        .prints("at least");
    print("markdown")
        .prints("# Odds of two.txt")
        .prints("| 3 | 50");
    print("json").prints(r#"{"name":"pair","distribution":{"2":0.25,"3":0.5,"4":0.25}}"#);
    let rows = print("csv").rows();
    assert_eq!(
        [&rows[0]["output"], &rows[1]["output"]],
        ["pair", "'=single <b>"]
    );
    assert_eq!(
        [number(&rows[0], "estimate"), number(&rows[1], "max")],
        [3.0, 4.0]
    );
}

#[test]
fn a_report_lays_the_outputs_over_each_other() {
    let program = format!("{TWO} output [explode d2] named \"pair\" output d{{}}");
    let folder = Folder::with(&[("two.txt", &program)]);
    folder
        .run(&["anydice", "two.txt", "--out", "out"])
        .succeeds()
        .says("has no results");
    let chart = folder.read("out/two/result-distribution.svg");
    assert!(
        ["pair (2)", "=single &lt;b&gt;"]
            .iter()
            .all(|it| chart.contains(it))
    );
    let page = folder.read("out/two/report.html");
    assert!(
        page.contains("oddsmith anydice two.txt")
            && page.contains("12.5% of")
            && !page.contains("<b>")
    );
    assert_eq!(folder.rows("out/two/distribution.csv").len(), 3 + 4 + 4);
}

#[test]
fn results_past_two_billion_are_shown_whole() {
    oddsmith(&["odds", "output d2 * 10^15"])
        .succeeds()
        .prints("2000000000000000  50.00%");
    oddsmith(&["odds", "output d200^7"])
        .succeeds()
        .prints("to 12800000000000000");
    oddsmith(&["odds", "output 2^62"])
        .refuses("for a table")
        .says("--format json");
}

#[test]
fn a_program_reads_alike_however_it_was_saved() {
    let clean = "X: -1\noutput d2 + X named \"Zoë\"\n";
    let pasted = "\u{feff}X:\u{a0}−1\r\n\toutput\u{a0}d2 +\u{200b} X named “Zoë”\r\n";
    let utf16: Vec<u8> = pasted.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = b"X: \x961\routput d2 + X named \x93Zo\xeb\x94".to_vec();
    let wanted = run(clean)
        .succeeds()
        .prints(r#""Zoë","distribution":{"0":0.5,"1":0.5}"#)
        .stdout;
    let folder = Folder::new();
    for bytes in [pasted.as_bytes().to_vec(), utf16, windows] {
        folder.write("saved.txt", &bytes);
        let from_file = folder.run(&["anydice", "saved.txt", "--format", "json"]);
        assert_eq!([from_file.stdout, run(bytes).stdout], [&*wanted; 2]);
    }
    assert_eq!(
        outputs("output 1 named \"the “big” one\"")[0].0,
        "the “big” one"
    );
}

#[test]
fn what_is_not_a_program_file_is_explained() {
    let folder = Folder::with(&[
        ("attack.txt", "output 1"),
        ("word.rtf", "{\\rtf1 output 1}"),
    ]);
    folder
        .run(&["anydice", "atack.txt"])
        .refuses("did you mean `attack.txt`");
    folder
        .run(&["anydice", "word.rtf"])
        .refuses("save as plain text");
    folder
        .run(&["anydice", "output 3d6"])
        .refuses("give it to `odds`");
    folder
        .run(&["anydice", "https://anydice.com/program/1"])
        .refuses("never goes online");
}

#[test]
fn odds_runs_a_pasted_program_and_says_so() {
    const SAID: &str = "Read as an AnyDice program";
    let programs = [
        "output 2d2",
        "output (d2 + d2)",
        "output -d2 + d2 + 3",
        "\\ let me see \\ X: d2\noutput X + X",
    ];
    for program in programs {
        oddsmith(&["odds", program])
            .succeeds()
            .says(SAID)
            .prints("output 1: mean 3");
    }
    oddsmith(&["odds", "output 3d6 +"])
        .refuses("the program ends where a value should come")
        .says(SAID);
    oddsmith(&["odds", "output 3d6", "--given", "true"]).refuses("no flag can change");
}

#[test]
fn odds_never_takes_a_script_of_ours_for_anydice() {
    let scripts: [&[&str]; 5] = [
        &["let output = 4\noutput -1"],
        &["output (2)\nfn output(n) { n + 1 }"],
        &["output -1", "--set", "output=4"],
        &["# output 3d6\n3"],
        &["{ function: 3 }.function"],
    ];
    for script in scripts {
        oddsmith(&[&["odds"], script].concat())
            .succeeds()
            .never_says("AnyDice")
            .prints("mean 3");
    }
    oddsmith(&["odds", "let output = 4\noutput -1 +"])
        .exits(2)
        .never_says("AnyDice");
}
