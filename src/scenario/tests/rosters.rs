//! Rosters in the forms that spreadsheets and people give them.

use super::*;
use crate::diagnostic::Source;

const CLEAN: &str = "Name,Hard to Kill,Armed,Weapon\nAnn,2,yes,2d6+3\nBo,-1,no,d8\nCy,0,no,d4\n";
const PARTY: &str = "[{name: 'Ann', hard_to_kill: 2, armed: true, weapon: '2d6+3'}, \
    {name: 'Bo', hard_to_kill: -1, armed: false, weapon: 'd8'}, {name: 'Cy', hard_to_kill: 0, armed: false, weapon: 'd4'}]";

fn roster(text: &str) -> Result<Roster> {
    Roster::from_csv(
        "party.csv",
        &Source::new("party.csv", text),
        &Default::default(),
    )
}

fn rows(text: &str) -> String {
    written(&Input::List(
        roster(text)
            .unwrap_or_else(|error| panic!("{}", error.render(false)))
            .rows,
    ))
}

#[test]
fn ordinary_forms_read_as_the_clean_file() {
    let each_line = |change: &dyn Fn(&str) -> String| {
        CLEAN
            .lines()
            .map(|line| change(line) + "\n")
            .collect::<String>()
    };
    for text in [
        CLEAN.to_owned(),
        CLEAN.trim_end().to_owned(),
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " ,  "),
        CLEAN.replace('\n', "\n\n,,,\n"),
        CLEAN
            .replace("Hard to Kill", "\"HARD\nTO-kill \"")
            .replace("yes", "TRUE")
            .replace("no", "No"),
        CLEAN
            .replace(",2,", ",+2,")
            .replace("-1", "−1.0")
            .replace(",0,", ",0.00E+00,"),
        CLEAN
            .replace(',', ";")
            .replace(";2;", ";2,0;")
            .replace("-1", "-1,00")
            .replace(";0;", ";0,0;"),
        CLEAN.replace("Bo,", "Name,Hard to Kill,Armed,Weapon\nBo,"),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        format!("Our party\n\n{CLEAN}"),
        format!("Our party,,,\nSession:,3,,\n,Body,Gear,\n{CLEAN}"),
        format!(
            "Ann, Bo, Cy, and friends\nSaved 1,2,3\n{}",
            CLEAN.replace(',', ";")
        ),
        each_line(&|line| format!("\"{}\"", line.replace(',', "\", \""))),
        each_line(&|line| format!(",{line},,")),
        each_line(&|line| format!("{},{line}", if line.starts_with("Name") { "" } else { "7" })),
        CLEAN.replace("d8", "d8,"),
        CLEAN.replace(
            "Name,Hard to Kill,Armed,Weapon",
            "Name,Gear,,\n,Hard to Kill,Armed,Weapon",
        ),
        format!("{CLEAN},0,FALSE,\n,0,FALSE,"),
        format!("{CLEAN},,FALSE,"),
        format!("```csv\n{CLEAN}```"),
        each_line(&|line| format!("| {} |", line.replace(',', " | "))).replacen(
            '\n',
            "\n|---|--:|:-:|---|\n",
            1,
        ),
    ] {
        assert_eq!(rows(&text), PARTY, "{text}");
    }
}

#[test]
fn a_header_is_found_without_a_name_column_and_in_a_single_column() {
    assert_eq!(
        rows("Armoury,\n\nWeapon,Damage\naxe,d8\nclub,3"),
        "[{weapon: 'axe', damage: 'd8'}, {weapon: 'club', damage: '3'}]"
    );
    assert_eq!(
        rows("Party\nName\nAnn; the Bold\nBo"),
        "[{name: 'Ann; the Bold'}, {name: 'Bo'}]"
    );
    assert_eq!(
        rows("Table\nname,1,2\nAnn,3,4"),
        "[{name: 'Ann', 1: 3, 2: 4}]"
    );
    assert_eq!(rows("name,life"), "[]");
}

#[test]
fn a_header_may_take_two_rows() {
    assert_eq!(
        rows("Name,Body,,Weapon\n,Str,Dex,\nAnn,3,4,axe"),
        "[{name: 'Ann', str: 3, dex: 4, weapon: 'axe'}]"
    );
    assert_eq!(
        rows("Hero,Body,,,,Armed\n,Str,Dex,Con,Will,\nAnn,3,4,5,6,yes\nBo,1,2,3,4,no"),
        "[{hero: 'Ann', str: 3, dex: 4, con: 5, will: 6, armed: true}, \
         {hero: 'Bo', str: 1, dex: 2, con: 3, will: 4, armed: false}]"
    );
    assert_eq!(
        rows("Party,,by Jo\n,Name,Life\n1,Ann,5\n2,Bo,6"),
        "[{name: 'Ann', life: 5}, {name: 'Bo', life: 6}]"
    );
    assert_eq!(
        rows("name,bonus\naxe,2\n,0"),
        "[{name: 'axe', bonus: 2}, {name: ?, bonus: 0}]"
    );
    assert_eq!(
        rows("level,bonus\n1,2\n,0\n,0"),
        "[{level: 1, bonus: 2}, {level: ?, bonus: 0}, {level: ?, bonus: 0}]"
    );
}

#[test]
fn a_wanted_header_that_only_groups_others_draws_a_warning() {
    let warnings = |sheet: &str| {
        let toml =
            "sweep.hero = 'p.csv'\nmeasure.m = 'get(hero, \"life\", 9) + get(hero, \"str\", 2)'";
        let scenario = loaded(load_among(toml, &[("p.csv", sheet.as_bytes())], &[]));
        Vec::from_iter(scenario.warnings.iter().map(|it| it.message.clone()))
    };
    assert_eq!(
        warnings("Name,Life,,Str\n,Max,Now,\nAnn,5,3,4"),
        ["\"Life\" is read as a heading over \"Max\", and not as a column"]
    );
    assert!(warnings("Name,Body,,Life\n,Str,Dex,\nAnn,5,3,4").is_empty());
}

#[test]
fn quotes_hold_separators_and_stray_ones_are_text() {
    let text = "name,notes\n\"Ann, \"\"Red\"\"\",5'10\"\n\"Big\" Jim,\"a\nb\"";
    assert_eq!(
        rows(text),
        "[{name: 'Ann, \"Red\"', notes: '5'10\"'}, {name: '\"Big\" Jim', notes: 'a b'}]"
    );
}

#[test]
fn a_column_takes_the_kind_of_over_half_of_its_filled_cells() {
    assert_eq!(
        rows("a,b,c\n1,1,yes\n2.5,x,no\nx,,maybe\n,,\n4"),
        "[{a: 1, b: '1', c: true}, {a: ?, b: 'x', c: false}, {a: ?, b: ?, c: ?}, {a: 4, b: ?, c: ?}]"
    );
}

#[test]
fn a_number_that_could_be_read_two_ways_is_not_guessed() {
    for (separator, cell, expected) in [
        (',', "\"1,200\"", "1200"),
        (',', "3.000", "3"),
        (',', "\"3,0\"", "3"),
        (';', "1 200", "1200"),
        (';', "1.200,00", "1200"),
        (';', "1,200,000", "1200000"),
        (';', "1.000", "?"),
        ('\t', "1,000", "?"),
        (';', "1 2", "?"),
        (',', "－１２", "-12"),
        (',', "(2)", "'(2)'"),
        (',', "2147483648", "?"),
    ] {
        assert_eq!(
            rows(&format!("a{separator}b\n{cell}{separator}1")),
            format!("[{{a: {expected}, b: 1}}]"),
            "{cell}"
        );
    }
}

#[test]
fn a_stand_in_for_a_number_is_never_read_as_one() {
    for cell in [
        "NaN",
        "inf",
        "n/a",
        "#DIV/0!",
        "3 (approx)",
        "2-",
        "-",
        "50%",
    ] {
        assert_eq!(
            rows(&format!("a\n1\n2\n{cell}")),
            "[{a: 1}, {a: 2}, {a: ?}]",
            "{cell}"
        );
    }
}

#[test]
fn a_cell_knows_its_row_as_a_spreadsheet_numbers_it() {
    let roster = roster("Party\n\nName,Hard to Kill\n\"Ann\nLee\",1\nHarry, lots \nBo,2").unwrap();
    let Input::Record(fields) = &roster.rows[1] else {
        panic!("a row is a record")
    };
    let Input::Cell(cell) = &fields[1].1 else {
        panic!("a field is a cell")
    };
    assert_eq!(
        (&*cell.place.to_string(), cell.span.text()),
        (
            "row 5 (Harry), column \"Hard to Kill\" of party.csv",
            "lots"
        )
    );
    assert_eq!(roster.row_names, ["Ann Lee", "Harry", "Bo"]);
}

#[test]
fn what_would_be_misread_is_refused() {
    for (text, words) in [
        ("name,life\n\"Ann,1\nBo,2\n", "never closed"),
        ("name,life\n\"Ann,1\n\"Bo\",2\n", "never closed"),
        ("name,life\nAnn,1\nBo,2,5", "row 3 has 3 cells"),
        (
            "name,life,notes\nAnn,1,\nCy,1,\nLee, Bo,2,",
            "row 4 has 4 cells",
        ),
        ("Ann,1,2\nBo,3,4", "no row of headers"),
        (" \n,,\n", "is empty"),
    ] {
        assert_refused(roster(text), words);
    }
}

#[test]
fn a_roster_is_a_list_of_10_000_rows_or_an_axis_of_100_000() {
    for (table, most, limit) in [("params", 10_000, "10,000"), ("sweep", 100_000, "100,000")] {
        let load_rows = |rows: usize| {
            let (toml, csv) = (
                format!("{table}.foe = 'foes.CSV'{MEASURE}"),
                format!("life\n{}", "1\n".repeat(rows)),
            );
            load_in(
                &folder(&[("s.toml", toml.as_bytes()), ("foes.CSV", csv.as_bytes())]),
                "s.toml",
            )
        };
        assert!(load_rows(most).is_ok());
        assert_refused(load_rows(most + 1), limit);
    }
}

#[test]
fn a_fraction_is_exact_and_never_a_whole_number() {
    for (cell, fraction) in [
        ("1/8", Some((1, 8))),
        ("0.25", Some((1, 4))),
        ("-1.1", Some((-11, 10))),
        ("\"2,5\"", Some((5, 2))),
        ("1 1/2", Some((3, 2))),
        ("¾", Some((3, 4))),
        ("45%", Some((9, 20))),
        ("12.5 %", Some((1, 8))),
        ("100%", Some((1, 1))),
        ("0.333", Some((333, 1000))),
        ("12/20", None),
        ("4/2", None),
        ("1/0", None),
        ("1/2/3", None),
        ("1e-300", None),
    ] {
        let roster = loaded(roster(&format!("name,cr\na,{cell}\nb,2\nc,3")));
        let read = first_cell(&roster, "cr");
        assert_eq!((read.number, read.fraction), (None, fraction), "{cell}");
    }
}

#[test]
fn dashes_and_fractions_make_numbers_unless_the_script_spells_them() {
    let cell = |column: &str, script: &str| {
        let csv = format!("x\n{}", column.replace(' ', "\n"));
        let toml = format!("params.p = 'p.csv'\nmeasure.m = '{script}'");
        let scenario = loaded(load_among(&toml, &[("p.csv", csv.as_bytes())], &[]));
        let cell = first_cell(&scenario.rosters[0], "x");
        format!("{:?} {} {:?}", cell.kind, cell.text, cell.number)
    };
    assert_eq!(cell("- – 5", "p[1].x"), "Numbers  None");
    assert_eq!(cell("- - 5", "p[1].x == \"-\""), "Labels - None");
    assert_eq!(cell("- -", "get(p[1], \"x\", 0)"), "Numbers  None");
    assert_eq!(cell("- axe", "p[1].x"), "Labels - None");
    assert_eq!(cell("1/8 1/4 1/2 0.25", "p[1].x"), "Fractions 1/8 None");
    assert_eq!(cell("1/8 1/4 2", "p[1].x == \"1/4\""), "Labels 1/8 None");
    assert_eq!(cell("3 axe club", "p[1].x"), "Labels 3 Some(3)");
}

#[test]
fn a_decimal_comma_anywhere_puts_a_thousand_in_doubt() {
    for (text, words) in [
        ("Name,Gold,Weight\nAnn,1.000,\"2,5\"", "could be 1 or 1000"),
        (
            "Name,Gold\nAnn,\"-1,250\"\nBo,\"1.200,00\"",
            "could be -1.25 or -1250",
        ),
        ("Name;Gold\nAnn;12.500", "could be 12.5 or 12500"),
    ] {
        let roster = loaded(roster(text));
        let cell = first_cell(&roster, "gold");
        assert_eq!((cell.number, cell.fraction), (None, None));
        assert_refused::<()>(Err(cell.refusal().unwrap()), words);
    }
}
