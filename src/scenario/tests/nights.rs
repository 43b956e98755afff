//! `[night]`, and the file that is written for one.

use std::path::{Path, PathBuf};

use super::*;
use crate::scenario::night::Rest;

const SHEET: &[u8] = b"Name,HP\nAnn,3\nDet. Ruiz,4";
const HEAD: &str = "[night]\ngame = 'gurps'\nparty = 'party.csv'\n";

fn night(toml: &str) -> Result<Scenario> {
    let names = [
        "party.csv",
        "ghouls.csv",
        "combat.csv",
        "2 Ogres.csv",
        "night.csv",
    ];
    load_among(
        &format!("{HEAD}{toml}"),
        &names.map(|name| (name, SHEET)),
        &[],
    )
}

fn encounters(files: &[&str]) -> String {
    let table = |file| format!("[[night.encounter]]\nfoes = '{file}.csv'\n");
    files.iter().map(table).collect()
}

#[test]
fn every_encounter_gets_a_name_and_a_parameter_of_its_own() {
    let files = ["ghouls", "ghouls", "party", "combat", "2 Ogres", "night"];
    let scenario = loaded(night(&encounters(&files)));
    let night = scenario.case(0, 0).night.unwrap();
    let names: Vec<_> = night
        .encounters
        .iter()
        .map(|it| (&*it.name, &*it.foes))
        .collect();
    assert_eq!(
        names,
        [
            ("ghouls", "ghouls"),
            ("ghouls 2", "ghouls_2"),
            ("party", "party_2"),
            ("combat", "combat_2"),
            ("2 Ogres", "foes_2_ogres"),
            ("night 2", "night_2")
        ]
    );
    let keys: Vec<_> = scenario.assignments().map(|it| it.key.join(".")).collect();
    assert_eq!(keys[..3], ["party", "ghouls", "ghouls_2"]);
}

#[test]
fn an_encounter_takes_the_nights_rest_and_arguments_unless_it_has_its_own() {
    let [first, next] = [encounters(&["ghouls", "ghouls"]), encounters(&["ghouls"])];
    let toml = format!(
        "rest = 'short'\nsurprised = 'foes'\nrange = 3\n{first}{next}rest = 'full'\nsurprised = 'side'"
    );
    let night = loaded(night(&toml)).night.unwrap();
    let described = night.encounters.iter().map(|it| {
        let arguments = it
            .arguments
            .iter()
            .map(|(name, value)| format!(" {}={}", name.value, written(value)));
        it.rest.name().to_owned() + &arguments.collect::<String>()
    });
    assert_eq!(
        described.collect::<Vec<_>>(),
        [
            "none surprised='foes' range=3",
            "short surprised='foes' range=3",
            "full range=3 surprised='side'"
        ]
    );
}

#[test]
fn dotted_keys_in_params_change_a_cell_of_a_side() {
    let toml = encounters(&["ghouls"]) + "[params]\nghouls.Ann.hp = 6\n'party.Det. Ruiz.hp' = 9";
    let scenario = loaded(night(&toml));
    let keys: Vec<_> = scenario.assignments().map(|it| it.key.join("/")).collect();
    assert_eq!(
        keys,
        ["party", "ghouls", "ghouls/Ann/hp", "party/Det. Ruiz/hp"]
    );
}

#[test]
fn a_night_stops_at_50_encounters() {
    assert!(night(&encounters(&["ghouls"; 50])).is_ok());
    assert_refused(
        night(&encounters(&["ghouls"; 51])),
        "limit of 50 encounters",
    );
}

#[test]
fn a_saved_night_loads_from_its_own_folder_with_its_flags() {
    let foes = "sheets/Bob's = #1 [ë].csv";
    let folder = folder(&[
        ("party.csv", SHEET),
        (foes, SHEET),
        ("mine.rules", b"setting a = 1"),
    ]);
    let path = |name: &str| folder.path().join(name);
    let overrides = Overrides {
        objective: None,
        set: [
            "party.Ann.hp=1",
            "party.Ann.hp=9",
            "word=say \"hi\"\\\n!",
            "flag=TRUE",
        ]
        .map(str::to_owned)
        .into(),
        sweep: ["level=1..3", "kit=axe,5..6"].map(str::to_owned).into(),
        uses: vec![path("mine.rules")],
        compare: Vec::new(),
    };
    let options = Options {
        trials: Some(500),
        precision: Some(0.005),
        confidence: Some(0.9),
        seed: Some(Seed::Fixed(u64::MAX)),
        engine: Some(EngineChoice::EveryDie),
    };
    let file = NightFile {
        game: &module_name(&Files::disk(), &path("mine.rules")),
        party: &path("party.csv"),
        foes: &[path(foes), path(foes)],
        rest: Rest::Short,
        overrides: &overrides,
        options: &options,
    };
    let text = loaded(file.toml(&path("saved/later")));
    assert!(text.contains("party = \"../../party.csv\""), "{text}");
    std::fs::create_dir_all(path("saved/later")).unwrap();
    std::fs::write(path("saved/later/tonight.toml"), text).unwrap();
    let scenario = loaded(load_in(&folder, "saved/later/tonight.toml"));
    assert_eq!(scenario.options, options);
    assert_eq!(
        scenario.night.as_ref().unwrap().encounters[1].rest,
        Rest::Short
    );
    let given = values(&scenario, 0, 8);
    let ending = "word='say \"hi\"\\\n!'; flag=true; party.Ann.hp=9; level=3; kit=6";
    assert!(given.ends_with(ending), "{given}");

    let as_typed = NightFile {
        party: Path::new("sheets/book.xlsx#Party"),
        foes: &[PathBuf::from("../foes.csv")],
        ..file
    };
    let text = loaded(as_typed.toml(Path::new("")));
    assert!(text.contains("\"sheets/book.xlsx#Party\"") && text.contains("\"../foes.csv\""));
}
