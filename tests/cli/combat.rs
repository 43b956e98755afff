//! What the games' fights share: the order of play, choosing a target, and sides of any size.

use crate::dresden_encounters::{ON_PAPER, after};
use crate::nwod_fights;
use crate::worked::{counts, gives, refused, simulated};

#[test]
fn turns_go_down_the_order_and_pass_over_the_unable() {
    counts("combat.places([3, 1, 4, 2])", &[2, 4, 1, 3]);
    // The first fighter is passed over, and getting up later does not give her the turn back. The second gets up in time.
    counts(
        "let one = combat.next_turn(combat.line_up([3, 1, 4, 2]), [false, false, true, true])
         let two = combat.next_turn(one, [false, false, true, true], again = true)
         let three = combat.next_turn(two, [false, false, true, true])
         let four = combat.next_turn(three, [true, true, true, true])
         let five = combat.next_turn(four, [true, true, true, true])
         let six = combat.next_turn(five, [true, true, true, true])
         [turn.actor for turn in [one, two, three, four, five, six]]",
        &[3, 3, 4, 2, 0, 0],
    );
}

#[test]
fn an_attacker_aims_at_one_side_alone() {
    let field = "let foes = [false, true, false, true, true]
                 let open = [true, false, true, true, true]
                 let ranks = [5, 0, 2, 3, 3]";
    let aims = |at_foes: &str| {
        format!(
            "{field}
             [combat.aim_at_side(tactic, {at_foes}, foes, open, ranks) for tactic in ['weakest', 'first', 'random']]"
        )
    };
    gives(&aims("true"), &[4.0, 4.0, 4.5]);
    gives(&aims("false"), &[3.0, 1.0, 2.0]);
    gives(&aims("d2 == 1"), &[3.5, 2.5, 3.25]);
    counts("combat.lowest_of([false, false], [1, 1])", &[0, 0]);
}

#[test]
fn running_totals_keep_each_step_of_a_sum() {
    gives("running_totals([d6, d2 == 1, -5])", &[3.5, 4.0, -1.0]);
    gives("running_totals([0.5, 2, ratio(d3, 4)])", &[0.5, 2.5, 3.0]);
    counts("len(running_totals([]))", &[0]);
    refused("running_totals(['one'])", "number");
    refused(
        "running_totals([2_000_000_000, d2 * 1_000_000_000])",
        "2,147,483,647",
    );
}

#[test]
fn any_of_picks_evenly_from_a_long_list() {
    // The multiples of 1,000 or 2,000 up to 5,000 have means of 3,000 alike, but only the first has 5,000 itself.
    gives(
        "let step = 1000 * d2
         let chosen = combat.any_of([i % 1000 == 0 and (step == 1000 or i % 2000 == 0) for i in 1..5000])
         [chosen, chosen == 5000]",
        &[3000.0, 0.1],
    );
}

#[test]
fn namesakes_are_numbered_across_rows() {
    counts(
        "let rows = [{ name: 'Orc', count: 2 }, { name: 'Imp', count: 0 }, { name: 'Troll', count: 1 }, { name: 'Orc', count: 100 }]
         let names = [combat.name(one) for one in combat.muster(rows)]
         [len(names), names[1] == 'Orc 1', names[3] == 'Troll', names[4] == 'Orc 3', names[103] == 'Orc 102']",
        &[103, 1, 1, 1, 1],
    );
}

#[test]
fn one_who_is_helped_up_acts_only_if_her_place_is_still_to_come() {
    let first_aid = "
        fn unisystem.choose_target(me) { if me.name == 'Medic' { 2 } else if me.foe { 1 } else { 3 } }
        fn unisystem.choose_action(me, everyone, them) { if me.name == 'Medic' { 'aid' } else { unisystem.choose_action(me, everyone, them) } }
        fn dresden.play_action(action, actor, enemy) { { actor, enemy: enemy + { life: 20, status: 'standing' } } }";
    for (dexterity, life) in [(2, 15), (4, 20)] {
        let side = format!(
            "[brute(20) + {{ name: 'Medic', dexterity: 3, wounds: 0 }}, brute(20) + {{ dexterity: {dexterity}, wounds: 20 }}]"
        );
        let sides = format!("{side}, [dummy(20)]");
        after(1, first_aid, &sides, "e.foes[1].life", &[life]);
    }

    let first_aid = "
        setting nwod.max_rounds = 1
        fn nwod.choose_action(me) { if me.name == 'Bob' { 'aid' } else if me.foe { 'wait' } else { 'attack' } }
        fn nwod.play_action(action, actor, everyone) {
          everyone[2] += { lethal: 0, conscious: true, down: false, gone: false }
          everyone
        }";
    for (composure, life) in [(2, 6), (40, 7)] {
        let script = format!(
            "{first_aid}\n{}
             nwod.encounter([bob + {{ lethal: 0 }}, ann + {{ com: {composure}, willpower: 0, lethal: 7 }}], [ann]).foes[1].life",
            nwod_fights::blows("1", "bashing")
        );
        nwod_fights::CAST.counts(&script, &[life]);
    }
}

/// Each of the forty goes before any foe and fells one with each blow, so no blow may land on one who is down.
#[test]
fn forty_a_side_is_over_in_a_round_if_each_fells_one() {
    let crowd = "fn forty(one) { [one for i in 1..40] }";
    let figures = "[f.won, f.rounds]";
    let unisystem = "let f = unisystem.fight(forty(hero), forty(dummy(5)))";
    assert_eq!(
        ON_PAPER.simulated(20, &format!("{crowd}\n{unisystem}\n{figures}")),
        [1.0, 1.0]
    );
    let blows = nwod_fights::blows("7", "lethal");
    let nwod = "let f = nwod.fight(forty(bob), forty(ann))";
    assert_eq!(
        nwod_fights::CAST.simulated(20, &format!("{crowd}\n{blows}\n{nwod}\n{figures}")),
        [1.0, 1.0]
    );
    for game in [
        "fn vtm.initiative(pool) { pool }
         fn vtm.attack(pool) { pool }
         let post = { str: 0, dex: 0, sta: 0, wits: 0 }
         let f = vtm.fight(forty(post + { wits: 9, brawl: 1, potence: 20 }), forty(post))",
        "fn srd5.attack_roll() { 'hit' }
         let post = { count: 40, hp: 1, ac: 10, attack: 0, damage: '1d4', initiative: 0 }
         let f = srd5.encounter([post + { initiative: 20 }], [post], target = 'random')",
    ] {
        assert_eq!(
            simulated(20, &format!("{crowd}\n{game}\n{figures}")),
            [1.0, 1.0],
            "{game}"
        );
    }
}
