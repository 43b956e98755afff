//! Vampire fighters and fights: tiny fights solved by hand, symmetry, direction and bad input.

use crate::support::Folder;
use crate::worked::Cast;

/// `ann` is an ordinary vampire. A `slayer` has one die to hit, none to soak, and fells anyone he hits.
/// A `post` has no dice at all.
const CAST: Cast = Cast(
    "
let ann = { name: 'Ann', str: 3, dex: 3, sta: 2, wits: 2, brawl: 3, dodge: 1 }
let post = { name: 'Post', str: 0, dex: 0, sta: 0, wits: 0 }
let slayer = post + { name: 'Slayer', brawl: 1, potence: 20 }
",
);

/// House rules that take the dice out of a fight: more Wits go first, any die hits, and Potence is the only damage.
const NO_DICE: &str =
    "fn vtm.roll(pool) { { successes: 0, success: false, botch: false, outcome: 'failure' } }
fn vtm.initiative(pool) { pool }
fn vtm.attack(pool, difficulty, dodge, willpower) { max(pool + willpower - dodge, 0) }";

/// Checks a fight with no dice: its outcome, and its rounds, down and deaths.
#[track_caller]
fn ends(rules: &str, sides: &str, outcome: &str, [rounds, down, deaths]: [i32; 3]) {
    let report = format!("[f.outcome == '{outcome}', f.rounds, f.down, f.deaths]");
    CAST.counts(
        &format!("{NO_DICE}\n{rules}\nlet f = vtm.fight({sides})\n{report}"),
        &[1, rounds, down, deaths],
    );
}

/// A foe who acts first, and deals this many wounds a blow when there are no dice.
fn striker(wounds: i32, more: &str) -> String {
    format!("post + {{ wits: 9, brawl: 1, melee: 1, potence: {wounds}, {more} }}")
}

fn wins(sides: &str) -> f64 {
    CAST.simulated(4_000, &format!("vtm.fight({sides}).won"))[0]
}

#[test]
fn a_fight_can_be_played_under_a_later_edition() {
    let sides = format!("[post + {{ blood: 0 }}], [{}]", striker(4, ""));
    ends("setting vtm.edition = 'v20'", &sides, "lost", [2, 1, 0]);
}

#[test]
fn a_sheet_takes_its_defaults_from_its_template() {
    for (more, sheet) in [
        ("name: 'Ann'", [3, 10, 0, 3]),
        ("generation: 8", [3, 15, 0, 3]),
        ("gen: 10, wp: 6", [3, 13, 0, 6]),
        ("template: 'Mortal'", [3, 0, 0, 3]),
        ("template: 'human', will: 5", [3, 0, 0, 5]),
        ("template: 'ghoul'", [3, 1, 1, 3]),
        ("template: 'rice vampire', potence: 2", [3, 10, 2, 3]),
        ("spirit: 124", [3, 28, 1, 3]),
    ] {
        let twice = format!("let f = vtm.fighter(vtm.fighter(ann + {{ {more} }}))");
        CAST.counts(
            &format!("{twice}; [f.strength, f.blood, f.potence, f.willpower]"),
            &sheet,
        );
    }
}

#[test]
fn a_tiny_duel_matches_the_hand_solution() {
    // One die of Wits goes first with 0.7 + 0.3 / 2. Each blow lands with 0.5, so a round is decisive with 0.75.
    let duel = "let f = vtm.fight([slayer + { wits: 1 }], [slayer + { wits: 0 }])";
    CAST.gives(
        &format!("{duel}; [f.won, f.rounds]"),
        &[(0.85 * 0.5 + 0.15 * 0.25) / 0.75, 4.0 / 3.0],
    );
}

#[test]
fn a_firearm_adds_a_damage_die_for_each_success() {
    // One die hits at 7 with 0.4. The damage is made equal to the dice, and 4 + 1 is just enough.
    let rules = "setting vtm.max_rounds = 1; fn vtm.damage(dice, potence) { dice + potence }";
    let shot = "vtm.fight([post + { firearms: 1, potence: 5, weapon: 'pistol' }], [post]).won";
    CAST.gives(
        &format!("{rules}; setting vtm.wound_penalties = [0, 0, 0, 0]; {shot}"),
        &[0.4],
    );
    CAST.gives(
        &format!("{rules}; setting vtm.wound_penalties = [0, 0, 0, 0, 0]; {shot}"),
        &[0.0],
    );
}

#[test]
fn blood_heals_all_but_aggravated_wounds() {
    // Two wounds a round, of which one heals: 2, 3, 4, 5, 6, 7. With no healing: 2, 4, 6, 7.
    ends(
        "",
        &format!("[post], [{}]", striker(2, "")),
        "lost",
        [6, 1, 0],
    );
    ends(
        "setting vtm.spend_blood = 'never'",
        &format!("[post], [{}]", striker(2, "")),
        "lost",
        [4, 1, 0],
    );
    // Of two blood points, one is kept back: 2, 3, 5, 7.
    ends(
        "",
        &format!("[post + {{ blood: 2 }}], [{}]", striker(2, "")),
        "lost",
        [4, 1, 0],
    );
    // The fourth blow of the claws is one wound more than Incapacitated.
    let claws = striker(2, "weapon: 'claws'");
    ends("", &format!("[post], [{claws}]"), "lost", [4, 1, 1]);
    ends(
        "",
        &format!("[post + {{ spirit: 2 }}], [{claws}]"),
        "lost",
        [6, 1, 0],
    );
}

#[test]
fn a_mortal_dies_one_wound_past_incapacitated() {
    for (wounds, deaths) in [(7, 0), (8, 1)] {
        let sides = format!(
            "[post + {{ template: 'mortal' }}], [{}]",
            striker(wounds, "")
        );
        ends("", &sides, "lost", [1, 1, deaths]);
    }
}

#[test]
fn celerity_lasts_as_long_as_its_fuel() {
    // Seven blows fell a mortal. With fuel to spare they come 3, 3, 1; with one turn's worth, 3, 1, 1, 1, 1.
    for (fuel, rounds) in [
        ("blood: 10", 3),
        ("blood: 2", 5),
        ("spirit: 2", 5),
        ("spirit: 20, blood: 0", 3),
    ] {
        let quick = striker(1, &format!("celerity: 2, {fuel}"));
        ends(
            "",
            &format!("[post + {{ template: 'mortal' }}], [{quick}]"),
            "lost",
            [rounds, 1, 0],
        );
    }
}

#[test]
fn only_an_anne_rice_vampire_loses_her_head_and_only_to_six_successes() {
    for (victim, melee, deaths) in [
        ("spirit: 2", 6, 1),
        ("spirit: 2", 5, 0),
        ("generation: 13", 6, 0),
    ] {
        let sword = format!("slayer + {{ melee: {melee}, weapon: 'sword' }}");
        ends(
            "",
            &format!("[post + {{ {victim} }}], [{sword}]"),
            "lost",
            [1, 1, deaths],
        );
    }
}

#[test]
fn cuts_add_up_against_a_fallen_anne_rice_vampire() {
    // One blow fells her, and two more of three successes each take her head.
    let sides = "[post + { spirit: 2 } for i in 1..2], [slayer + { melee: 3, weapon: 'sword' }]";
    for (rounds, deaths) in [(2, 0), (3, 1)] {
        let rules = format!("setting vtm.max_rounds = {rounds}; setting vtm.finish_fallen = true");
        ends(
            &format!("{rules}; setting vtm.target = 'first'"),
            sides,
            "stalemate",
            [rounds, 1, deaths],
        );
    }
}

#[test]
fn tactics_change_the_fight() {
    let duel = "[slayer], [slayer + { wits: 1 }]";
    ends("", duel, "lost", [1, 1, 0]);
    ends("setting vtm.surprised = 'foes'", duel, "won", [1, 0, 0]);
    ends("setting vtm.finish_fallen = true", duel, "lost", [1, 1, 1]);
    ends(
        "fn vtm.choose_action(me) { if me.foe { 'dodge' } else { 'attack' } }",
        duel,
        "won",
        [1, 0, 0],
    );
    ends(
        "fn vtm.choose_target(me) { if not me.foe { 2 } else { 0 } }",
        duel,
        "won",
        [1, 0, 0],
    );

    // Three dice to attack and three to dodge cancel out, but for Willpower, or the odd die of a split pool.
    let even = "[slayer + { dex: 3, brawl: 0 }], [slayer + { dex: 3, brawl: 0, wits: 1 }]";
    ends("", even, "stalemate", [100, 0, 0]);
    for tactic in [
        "action = 'split'",
        "action = 'attack'",
        "spend_willpower = 'attack'",
    ] {
        ends(&format!("setting vtm.{tactic}"), even, "lost", [1, 1, 0]);
    }
}

#[test]
fn the_target_setting_decides_who_falls_first() {
    let fight =
        "vtm.fight([post + { name: 'Tough', sta: 2 }, post], [slayer]).first_down == 'Tough'";
    for (target, chance) in [("weakest", 0.0), ("first", 1.0), ("random", 0.5)] {
        for setting in ["target", "foe_target"] {
            CAST.gives(
                &format!("{NO_DICE}\nsetting vtm.{setting} = '{target}'; {fight}"),
                &[chance],
            );
        }
    }
}

#[test]
fn finishing_the_fallen_costs_a_blow() {
    // The first blow leaves a mortal Incapacitated, and the second kills him in place of felling the next.
    let sides = format!(
        "[{0}, {0}], [{1}]",
        "post + { template: 'mortal' }",
        striker(7, "")
    );
    ends("setting vtm.max_rounds = 2", &sides, "lost", [2, 2, 0]);
    ends(
        "setting vtm.max_rounds = 2; setting vtm.finish_fallen = true",
        &sides,
        "stalemate",
        [2, 1, 1],
    );
}

#[test]
fn equal_sides_win_equally() {
    let script = "let f = vtm.fight([ann, ann], [ann, ann]); [f.won, f.outcome == 'lost']";
    let found = CAST.simulated(10_000, script);
    // The difference has a standard error of at most 0.01.
    assert!(
        found[0] > 0.45 && (found[0] - found[1]).abs() < 0.04,
        "{found:?}"
    );
}

#[test]
fn a_better_sheet_or_an_ally_helps() {
    let even = wins("[ann], [ann]");
    for better in [
        "str: 5",
        "dex: 5",
        "sta: 4",
        "potence: 1",
        "fortitude: 2",
        "armour: 2",
        "weapon: 'claws'",
    ] {
        assert!(
            wins(&format!("[ann + {{ {better} }}], [ann]")) > even + 0.05,
            "{better}"
        );
    }
    assert!(wins("[ann, ann], [ann]") > even + 0.3);
}

#[test]
fn empty_and_harmless_sides_end_properly() {
    ends("", "[ann], []", "won", [0, 0, 0]);
    ends("", "[], [ann]", "lost", [0, 0, 0]);
    ends("", "[], []", "stalemate", [0, 0, 0]);
    CAST.counts(
        "let f = vtm.fight([post], [post]); [f.rounds, f.first_down == 'nobody']",
        &[100, 1],
    );
}

#[test]
fn an_unknown_label_lists_those_that_exist() {
    CAST.refused("vtm.fighter(ann + { template: 'lupine' }).blood", "ghoul");
    CAST.refused("vtm.fighter(ann + { weapon: 'spoon' }).blood", "shotgun");
    for (tactic, choice) in [
        ("target", "weakest"),
        ("action", "split"),
        ("surprised", "foes"),
        ("spend_blood", "healing"),
        ("spend_willpower", "when wounded"),
    ] {
        CAST.refused(
            &format!("setting vtm.{tactic} = 'oops'; vtm.fight([ann], []).won"),
            choice,
        );
    }
}

#[test]
fn a_house_rule_cannot_aim_at_a_friend() {
    CAST.refused(
        "fn vtm.choose_target(me) { 1 }; vtm.fight([ann], [ann]).won",
        "of a foe",
    );
}

#[test]
fn an_impossible_sheet_is_refused() {
    CAST.refused("vtm.fighter(ann + { str: -1 }).blood", "cannot be negative");
    CAST.refused("vtm.fighter(ann + { generation: 2 }).blood", "from 4 to 15");
    CAST.refused(
        "vtm.fighter(ann + { template: 'mortal', celerity: 1 }).blood",
        "A mortal has no",
    );
}

#[test]
fn a_missing_attribute_names_its_row_and_column() {
    let scenario = "[params]\nparty = 'party.csv'\n[measure]\nwon = 'vtm.fight(party, party).won'";
    let roster = "Name,Str,Dex,Sta,Wits\nAnn,3,3,3,3\nBob,2,,2,2\n";
    let folder = Folder::with(&[("fight.toml", scenario), ("party.csv", roster)]);
    folder
        .run(&["check", "fight.toml"])
        .refuses("Bob")
        .says("Dex");
}

#[test]
fn two_names_for_one_trait_must_agree() {
    let row =
        "let row = { str: 5, dex: 5, sta: 5, wit: 5, wp: 5, gen: 5, blood_pool: 5, armor: 5 }";
    for name in
        "strength dexterity stamina stam wits willpower wil will generation blood armour".split(' ')
    {
        let script = |value| format!("{row}; vtm.fighter(row + {{ {name}: {value} }}).blood");
        CAST.counts(&script(5), &[5]);
        CAST.refused(&script(6), "the one that the roster uses");
    }
}

#[test]
fn a_change_to_a_finished_fighter_works_or_is_refused() {
    for change in ["generation: 4", "template: 'ghoul'", "spirit: 20"] {
        CAST.refused(
            &format!("vtm.fight([vtm.fighter(ann) + {{ {change} }}], [ann]).won"),
            "to the row",
        );
    }
    CAST.refused(
        "vtm.fighter(vtm.fighter(ann) + { gen: 4 }).blood",
        "one trait",
    );
    // Of two blood points, one is kept back: 2, 3, 5, 7.
    ends(
        "",
        &format!("[vtm.fighter(post) + {{ blood: 2 }}], [{}]", striker(2, "")),
        "lost",
        [4, 1, 0],
    );
}

#[test]
fn only_an_anne_rice_vampire_has_spirit() {
    for template in ["vampire", "ghoul", "mortal"] {
        let script = format!("vtm.fighter(ann + {{ template: '{template}', spirit: 900 }}).blood");
        CAST.refused(&script, "'rice vampire'");
    }
}

#[test]
fn a_table_may_let_any_wound_kill_the_bloodless() {
    let rule = "setting vtm.bloodless_wounds_kill = true";
    // Nine wounds are two past Incapacitated, and each of those takes a blood point.
    for (rule, blood, deaths) in [("", 1, 0), (rule, 1, 1), (rule, 2, 0)] {
        ends(
            rule,
            &format!("[post + {{ blood: {blood} }}], [{}]", striker(9, "")),
            "lost",
            [1, 1, deaths],
        );
    }
    // Blows of 7 fell her, take 7 of her 10 blood points, and then kill her.
    for (rounds, deaths) in [(2, 0), (3, 1)] {
        let rules =
            format!("{rule}; setting vtm.finish_fallen = true; setting vtm.max_rounds = {rounds}");
        ends(
            &rules,
            &format!("[post, post], [{}]", striker(7, "")),
            "stalemate",
            [rounds, 1, deaths],
        );
    }
}
