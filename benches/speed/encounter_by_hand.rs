//! The four-a-side `srd5.encounter` of fights.toml, as a Rust programmer would write it: one fight at a time, with
//! stat blocks in an array, a count of those who stand, and no rule that these eight do not use.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use crate::by_hand::{die, tally};

const SIDE: usize = 4;
const MAX_ROUNDS: i32 = 100;

struct Block {
    life: i32,
    ac: i32,
    initiative: i32,
    attack: i32,
    attacks: i32,
    dice: i32,
    sides: i32,
    bonus: i32,
}

#[rustfmt::skip]
const BLOCKS: [Block; SIDE] = [
    Block { life: 44, ac: 18, initiative: 1, attack: 7, attacks: 2, dice: 1, sides: 8, bonus: 6 },
    Block { life: 33, ac: 16, initiative: 4, attack: 7, attacks: 1, dice: 4, sides: 6, bonus: 4 },
    Block { life: 38, ac: 18, initiative: 0, attack: 6, attacks: 1, dice: 1, sides: 6, bonus: 3 },
    Block { life: 27, ac: 15, initiative: 2, attack: 7, attacks: 1, dice: 2, sides: 10, bonus: 0 },
];

/// The share of so many fights that the heroes win.
pub fn run(trials: u64) -> f64 {
    tally(trials, fight)
}

/// Whether the heroes, who are side 0, win, and in how many rounds.
fn fight(rng: &mut Pcg64Mcg) -> [i32; 2] {
    let mut lives = [BLOCKS.each_ref().map(|block| block.life); 2];
    let mut standing = [SIDE as i32; 2];
    // Each key is the roll, a number that breaks ties, and the fighter.
    let mut turns: [i32; 2 * SIDE] = std::array::from_fn(|who| {
        let roll = die(rng, 20) + BLOCKS[who % SIDE].initiative;
        roll << 24 | rng.random_range(0..1 << 20) << 4 | who as i32
    });
    turns.sort_unstable();
    for round in 1..=MAX_ROUNDS {
        for key in turns.iter().rev() {
            let who = *key as usize % (2 * SIDE);
            let (side, me) = (who / SIDE, who % SIDE);
            if lives[side][me] <= 0 {
                continue;
            }
            let (block, enemy) = (&BLOCKS[me], 1 - side);
            for _ in 0..block.attacks {
                let mut open = (0..SIDE).filter(|them| lives[enemy][*them] > 0);
                let them = match side {
                    0 => open.min_by_key(|them| lives[enemy][*them]),
                    _ => open.nth(die(rng, standing[enemy]) as usize - 1),
                };
                let them = them.unwrap();
                lives[enemy][them] -= swing(rng, block, BLOCKS[them].ac);
                standing[enemy] -= i32::from(lives[enemy][them] <= 0);
                if standing[enemy] == 0 {
                    return [i32::from(side == 0), round];
                }
            }
        }
    }
    [0, MAX_ROUNDS]
}

fn swing(rng: &mut Pcg64Mcg, block: &Block, ac: i32) -> i32 {
    let dice = match die(rng, 20) {
        20 => 2 * block.dice,
        face if face > 1 && face + block.attack >= ac => block.dice,
        _ => return 0,
    };
    (0..dice).map(|_| die(rng, block.sides)).sum::<i32>() + block.bonus
}
