//! `.xlsx` and `.ods` files. The two in `tests/compat` were written by openpyxl and odfpy, with the same cells.

use std::io::{Cursor, Write};

use super::*;
use crate::scenario::case::Flaw;

const BOOKS: [(&str, &[u8]); 2] = [
    (
        "book.xlsx",
        include_bytes!("../../../tests/compat/book.xlsx"),
    ),
    ("book.ods", include_bytes!("../../../tests/compat/book.ods")),
];

fn sheet(path: &str, files: &[(&str, &[u8])]) -> Result<Scenario> {
    load_among(
        &format!("params.p = '{path}'\nmeasure.m = 'p[1].life'"),
        files,
        &[],
    )
}

#[test]
fn a_sheet_reads_as_its_csv_would() {
    for (book, _) in BOOKS {
        let given = |name: &str| values(&loaded(sheet(&format!("{book}#{name}"), &BOOKS)), 0, 0);
        // Zoë's life is stored as 9.000000000000002.
        assert_eq!(
            given("party"),
            "p=[{name: 'Ann', life: 12, armed: true, weapon: '2d6+3'}, {name: 'Zoë', life: 9, armed: false, weapon: 'd8'}]"
        );
        assert_eq!(
            given("Ghouls"),
            "p=[{name: 'Ghoul', life: 20, armed: false}, {name: 'Ghast', life: 30, armed: true}]"
        );
        assert_eq!(given("Old boss"), "p=[{name: 'Lich', life: 99}]");
        let scenario = loaded(sheet(&format!("{book}#Party"), &BOOKS));
        let cell = first_cell(&scenario.rosters[0], "life");
        assert_eq!(
            cell.place.to_string(),
            format!("row 4 (Ann), column \"Life\" (cell C4) of {book}#Party")
        );
        assert_eq!((cell.span.text(), cell.span.line_and_column().0), ("12", 4));
    }
}

#[test]
fn what_a_spreadsheet_made_of_a_cell_is_never_a_whole_number() {
    for (book, _) in BOOKS {
        let scenario = loaded(sheet(&format!("{book}#Slips"), &BOOKS));
        for (field, text, fraction, flaw) in [
            ("damage", "Jan 6, 2026", None, Some(Flaw::Date)),
            ("ratio", "#DIV/0!", None, Some(Flaw::Error)),
            ("sum", "=?", None, Some(Flaw::Uncomputed)),
            ("hit", "100%", Some((1, 1)), None),
            ("cr", "0.125", Some((1, 8)), None),
            ("third", "0.333333333333333", Some((1, 3)), None),
        ] {
            let cell = first_cell(&scenario.rosters[0], field);
            assert_eq!(
                (&*cell.text, cell.number, cell.fraction, cell.flaw),
                (text, None, fraction, flaw),
                "{book}"
            );
        }
    }
}

#[test]
fn several_tables_need_a_name_but_make_a_night() {
    for (book, _) in BOOKS {
        assert_refused(
            sheet(book, &BOOKS),
            "`Party`, `Ghouls`, `Notes`, `Old boss` (hidden), `Slips`",
        );
        assert_refused(
            sheet(&format!("{book}#Gouls"), &BOOKS),
            "did you mean `Ghouls`",
        );
        let toml = format!(
            "night = {{ game = 'gurps', party = '{book}#Party', encounter = [{{ foes = '{book}' }}] }}"
        );
        let scenario = loaded(load_among(&toml, &BOOKS, &[]));
        let encounters = &scenario.night.as_ref().unwrap().encounters;
        assert_eq!(
            encounters.iter().map(|it| &*it.name).collect::<Vec<_>>(),
            ["Ghouls", "Slips"]
        );
        let notes = scenario.notes.join("\n");
        assert!(
            notes.contains("\"Notes\" has no table") && notes.contains("\"Old boss\" is hidden"),
            "{notes}"
        );
    }
}

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A workbook of one sheet with these rows, and one shared text.
fn xlsx(rows: &str, shared: &str) -> Result<Scenario> {
    xlsx_of(&format!("<sheetData>{rows}</sheetData>"), shared, "")
}

fn xlsx_of(worksheet: &str, shared: &str, settings: &str) -> Result<Scenario> {
    sheet(
        "b.xlsx",
        &[("b.xlsx", &xlsx_bytes(worksheet, shared, settings))],
    )
}

/// `settings` come after the workbook's list of sheets.
fn xlsx_bytes(worksheet: &str, shared: &str, settings: &str) -> Vec<u8> {
    zipped(&[
        (
            "_rels/.rels",
            r#"<Relationships><Relationship Id="r" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>"#,
        ),
        (
            "xl/workbook.xml",
            &format!(
                r#"<workbook><sheets><sheet name="Sheet1" r:id="a"/></sheets>{settings}</workbook>"#
            ),
        ),
        (
            "xl/_rels/workbook.xml.rels",
            r#"<Relationships><Relationship Id="a" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet" Target="worksheets/a.xml"/></Relationships>"#,
        ),
        (
            "xl/sharedStrings.xml",
            &format!("<sst><si><t>{shared}</t></si></sst>"),
        ),
        (
            "xl/worksheets/a.xml",
            &format!("<worksheet>{worksheet}</worksheet>"),
        ),
    ])
}

fn ods(rows: &str) -> Result<Scenario> {
    let content = format!(
        r#"<office:document-content><table:table table:name="Sheet1">{rows}</table:table></office:document-content>"#
    );
    let bytes = zipped(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ]);
    sheet("b.ods", &[("b.ods", &bytes)])
}

#[test]
fn an_xlsx_is_held_to_the_limits_once_unpacked() {
    let table =
        r#"<row><c r="A1" t="s"><v>0</v></c></row><row><c r="A2"><f>1+2</f><v>3</v></c></row>"#;
    let far = r#"<row><c r="XFD1048576"><v>1</v></c></row>"#;
    assert_eq!(values(&loaded(xlsx(table, "Life")), 0, 0), "p=[{life: 3}]");
    assert_eq!(
        values(&loaded(xlsx(&format!("{table}{far}"), "Life")), 0, 0),
        "p=[{life: 3}, {life: ?}]"
    );
    assert_refused(xlsx(far, ""), "no row of headers");
    assert_refused(
        xlsx(&" ".repeat(10 << 20), ""),
        "unpacks to more than the limit of 10 MB",
    );
    let shared = r#"<row><c t="s"><v>0</v></c></row>"#.repeat(1000);
    assert_refused(xlsx(&shared, &"x".repeat(20_000)), "limit of 10 MB");
    let diagonal =
        (1..2000).map(|row| format!("<row>{}<c><v>1</v></c></row>", "<c/>".repeat(row % 1100)));
    assert_refused(xlsx(&diagonal.collect::<String>(), ""), "2,000,000 cells");
    assert_refused(xlsx("<row><c", ""), "damaged");
    assert_refused(
        sheet("b.xlsx", &[("b.xlsx", b"Name,Life\nAnn,3")]),
        "is not a workbook",
    );
}

#[test]
fn an_ods_is_held_to_the_limits_once_its_repeats_are_filled_in() {
    let row = |down: u64, across: u64, text: &str| {
        let kind = if text.is_empty() {
            ""
        } else {
            r#"office:value-type="string""#
        };
        format!(
            r#"<table:table-row table:number-rows-repeated="{down}"><table:table-cell table:number-columns-repeated="{across}" {kind}>{text}</table:table-cell></table:table-row>"#
        )
    };
    let header = row(1, 1, "Life");
    let below = |rows: &str| ods(&format!("{header}{rows}"));
    let padded = below(&(row(2, 1, "7") + &row(1_000_000, 16_384, "")));
    assert_eq!(values(&loaded(padded), 0, 0), "p=[{life: 7}, {life: 7}]");
    for vast in [
        row(1_000_000, 16_384, "7"),
        row(u64::MAX, u64::MAX, "7"),
        row(1_000_000, 1, "") + &row(1, 90, "7"),
    ] {
        assert_refused(below(&vast), "2,000,000 cells");
    }
    assert_refused(below(&row(100_000, 1, &"x".repeat(1000))), "limit of 10 MB");
    assert_refused(
        below(&row(1000, 1, r#"<text:s text:c="30000"/>"#)),
        "limit of 10 MB",
    );
}

/// The XML for lines of comma-separated cells. A line that starts with `~` is hidden.
fn sheet_data(lines: &str) -> String {
    let cell = |text: &str| match text {
        "" => "<c/>".to_owned(),
        _ => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
    };
    let row = |line: &str| {
        let cells: String = line.trim_start_matches('~').split(',').map(cell).collect();
        format!(r#"<row hidden="{}">{cells}</row>"#, line.starts_with('~'))
    };
    format!(
        "<sheetData>{}</sheetData>",
        lines.lines().map(row).collect::<String>()
    )
}

fn merged(lines: &str, ranges: &[&str]) -> Result<Scenario> {
    let merges = ranges
        .iter()
        .map(|it| format!(r#"<mergeCell ref="{it}"/>"#));
    let merges: String = merges.collect();
    xlsx_of(
        &format!("{}<mergeCells>{merges}</mergeCells>", sheet_data(lines)),
        "",
        "",
    )
}

#[test]
fn a_merged_value_belongs_to_every_character_beside_it() {
    for (lines, ranges) in [
        ("Name,Life,Armour\nAnn,5,2\nBo,6,", &["C2:C3"][..]),
        (
            "Party\nName,Body,\n,Life,Armour\nAnn,5,2\nBo,6,",
            &["A1:C1", "A2:A3", "B2:C2", "C4:C5"],
        ),
        ("Name,Ann,Bo\nLife,5,6\nArmour,2,", &["B3:C3"]),
    ] {
        assert_eq!(
            values(&loaded(merged(lines, ranges)), 0, 0),
            "p=[{name: 'Ann', life: 5, armour: 2}, {name: 'Bo', life: 6, armour: 2}]",
            "{lines}"
        );
    }
    assert_refused(
        merged("Name,Life,Weapon\nAnn,5,axe\n,,bow", &["A2:A3", "B2:B3"]),
        "row 3 shares its \"Name\" with another, in a merged cell",
    );
    let long = format!(
        "Name,Life\nAnn,{}\n{}",
        "x".repeat(20_000),
        "Bo\n".repeat(1000)
    );
    assert_refused(merged(&long, &["B2:B2000"]), "past the limit");
}

#[test]
fn an_ods_has_merged_cells_and_hidden_rows_too() {
    let cell = |text: &str, more: &str| {
        format!(r#"<table:table-cell office:value-type="string" {more}>{text}</table:table-cell>"#)
    };
    let scenario = loaded(ods(&format!(
        r#"<table:table-row>{}{}</table:table-row><table:table-row>{}{}</table:table-row><table:table-row table:visibility="collapse">{}<table:covered-table-cell/></table:table-row>"#,
        cell("Name", ""),
        cell("Life", ""),
        cell("Ann", ""),
        cell("5", r#"table:number-rows-spanned="2""#),
        cell("Bo", ""),
    )));
    assert_eq!(
        values(&scenario, 0, 0),
        "p=[{name: 'Ann', life: 5}, {name: 'Bo', life: 5}]"
    );
    assert_eq!(
        scenario.warnings[0].message,
        "row 3, which is hidden, is loaded like any other"
    );
}

#[test]
fn a_hidden_character_draws_a_warning() {
    let warnings = |worksheet: String| {
        let scenario = loaded(xlsx_of(&worksheet, "", ""));
        Vec::from_iter(scenario.warnings.iter().map(|it| it.message.clone()))
    };
    assert_eq!(
        warnings(sheet_data("Name,Life\n~Ann,5\nBo,6")),
        ["row 2, which is hidden, is loaded like any other"]
    );
    let third = r#"<cols><col min="3" max="3" hidden="1"/></cols>"#.to_owned();
    assert_eq!(
        warnings(third + &sheet_data("Name,Ann,Bo\nLife,5,6")),
        ["column C, which is hidden, is loaded like any other"]
    );
}

#[test]
fn a_zero_that_only_holds_a_formulas_place_is_no_result() {
    let flaw = |second: u8, settings: &str| {
        let rows = format!(
            r#"<sheetData><row><c t="s"><v>0</v></c></row><row><c><f>B1</f><v>0</v></c></row><row><c><f>B2</f><v>{second}</v></c></row></sheetData>"#
        );
        first_cell(&loaded(xlsx_of(&rows, "Life", settings)).rosters[0], "life").flaw
    };
    let waiting = r#"<calcPr fullCalcOnLoad="1"/>"#;
    assert_eq!(
        [flaw(0, waiting), flaw(7, waiting), flaw(0, "")],
        [Some(Flaw::Uncomputed), None, None]
    );
}

#[test]
fn a_grid_for_the_page_shares_merged_values_but_never_doubles_a_character() {
    let merges = ["B2:B3", "A4:A5", "B4:B5"].map(|it| format!(r#"<mergeCell ref="{it}"/>"#));
    let cells = sheet_data("Name,Life,Weapon\nAnn,5,axe\n~Bo,,club\nCy,7,sword\n,,bow");
    let worksheet = format!("{cells}<mergeCells>{}</mergeCells>", merges.concat());
    let read =
        crate::scenario::Spreadsheet::read("b.xlsx", &xlsx_bytes(&worksheet, "", "")).unwrap();
    let lines = Vec::from_iter(read.sheets[0].1[2..].iter().map(|row| row.join(",")));
    assert_eq!(lines, ["Bo,5,club", "Cy,7,sword", ",,bow"]);
    assert!(
        read.flaws[0]
            .message
            .contains("hidden rows and columns of b")
    );
}
