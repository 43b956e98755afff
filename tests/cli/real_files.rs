//! Files as Notepad and Excel save them give the same figures as clean ones, and limits hold end to end.

use crate::support::{Folder, number, oddsmith};

const FILES: [(&str, &str); 3] = [
    (
        "fight.toml",
        "use = 'house.rules'\nengine = 'exact'\nscript = '''\nlet zoë = party[\"Zoë Lee\"]\n'''\n\n\
         [params]\nparty = 'party.csv'\n\n[measure]\nblow = 'house.blow(zoë.hard_to_kill, zoë.style) + zoë.armed'\n",
    ),
    (
        "house.rules",
        "# Épées add the bonus twice.\nfn blow(bonus, style) {\n  if style == \"épée\" { d6 + 2 * bonus } else { 0 }\n}\n",
    ),
    (
        "party.csv",
        "Name,Hard to Kill,Style,Armed\nAnn,1,axe,no\nZoë Lee,3,épée,yes\n",
    ),
];

/// 3.5 for the die, twice 3, and 1 for being armed.
#[track_caller]
fn assert_zoes_blow(folder: &Folder) {
    let rows = folder
        .run(&["run", "fight.toml", "--format", "csv"])
        .succeeds()
        .says("2 rows")
        .rows();
    assert!(
        (number(&rows[0], "estimate") - 10.5).abs() < 1e-9,
        "{rows:?}"
    );
}

#[test]
fn every_file_reads_alike_in_any_encoding() {
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{text}").replace('\n', "\r\n").into_bytes(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| {
            encoding_rs::WINDOWS_1252
                .encode(&text.replace(' ', "\u{a0}"))
                .0
                .into_owned()
        },
        |text| {
            text.replace('\n', "\r")
                .replace('ë', "e\u{308}")
                .into_bytes()
        },
    ];
    for form in forms {
        let folder = Folder::new();
        FILES
            .iter()
            .for_each(|(name, text)| folder.write(name, form(text)));
        assert_zoes_blow(&folder);
    }
}

#[test]
fn an_untidy_spreadsheet_reads_as_a_tidy_one() {
    let folder = Folder::with(&FILES);
    folder.write(
        "party.csv",
        "Our party;;;;\n;;;;\n NAME ;HARD-TO-KILL;style;Armed?;\nAnn;1;Axe;FALSE;\n;;;;\nzoë lee ;+3,0;ÉPÉE;TRUE;\n",
    );
    assert_zoes_blow(&folder);
}

#[test]
fn a_total_row_is_pointed_out() {
    let folder = Folder::with(&[
        (
            "s.toml",
            "params.party = 'party.csv'\nmeasure.life = 'pick(party).life'",
        ),
        ("party.csv", "Name,Life\nAnn,1\nTotal,1\n"),
    ]);
    folder
        .run(&["check", "s.toml"])
        .succeeds()
        .says("the row \"Total\" is loaded like any other");
}

#[test]
fn a_pasted_code_fence_is_named() {
    let folder = Folder::with(&[
        ("s.toml", "```toml\nmeasure.m = 'd6'\n```\n"),
        ("house.rules", "```\nfn die() { d6 }\n```\n"),
    ]);
    for words in [
        &["check", "s.toml"][..],
        &["odds", "d6", "--use", "house.rules"],
    ] {
        folder.run(words).refuses("lines of backticks");
    }
}

#[test]
fn a_night_that_is_refused_names_the_likely_cause() {
    let folder = Folder::with(&[
        ("orc.csv", "Name,HP,AC,Attack,Damage\nOrc,15,13,5,d12\n"),
        (
            "heading.csv",
            "Name,HP,AC,Attack,Damage\nFront line\nAnn,9,15,4,d8\n",
        ),
        ("date.csv", "Name,HP,AC,Attack,Damage\nAnn,9,15,4,6-Jan\n"),
    ]);
    let fight = |game, party| folder.run(&["fight", game, party, "orc.csv"]);
    fight("srd5", "heading.csv")
        .refuses("needs `HP`")
        .says("if it is a heading or a note");
    fight("srd5", "date.csv").refuses("holds a date or time");
    fight("date.csv", "orc.csv").refuses("the game comes first");
}

#[test]
fn the_deepest_and_longest_expressions_run_and_one_more_is_refused() {
    let mean = |script: &str| {
        number(
            &oddsmith(&["odds", "--format", "csv", script])
                .succeeds()
                .rows()[0],
            "estimate",
        )
    };
    let nested = |depth: usize| format!("{}d1{}", "1 + (".repeat(depth), ")".repeat(depth));
    let chained = |links: usize| format!("d1{}", " + 1".repeat(links));
    assert_eq!((mean(&nested(200)), mean(&chained(1000))), (201.0, 1001.0));
    oddsmith(&["odds", &nested(201)]).refuses("limit of 200");
    oddsmith(&["odds", &chained(1001)]).refuses("limit of 1000");
}
