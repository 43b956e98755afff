//! The workloads as a Rust programmer would write them: one trial at a time, with look-up arrays and no
//! needless branch. Each gives its measures in order.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

/// Success Levels by total.
const LEVELS: [i32; 32] = [
    0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 5, 5, 6, 6, 6, 7, 7, 7, 8, 8, 8, 9, 9,
];

/// Runs so many trials of the named workload, and gives the mean of its first measure.
pub fn run(name: &str, trials: u64) -> f64 {
    match name {
        "cast" => tally(trials, cast),
        "pool" => tally(trials, pool),
        "frenzy" => tally(trials, frenzy),
        "duel" => tally(trials, duel),
        "pool-duel" => tally(trials, pool_duel),
        "brawl" => tally(trials, brawl),
        "abilities" => tally(trials, abilities),
        "death-saves" => tally(trials, death_saves),
        "initiative" => tally(trials, initiative),
        _ => panic!("there is no hand-written {name}"),
    }
}

/// Counts whole distributions, as oddsmith does.
pub fn tally<const MEASURES: usize>(
    trials: u64,
    trial: impl Fn(&mut Pcg64Mcg) -> [i32; MEASURES],
) -> f64 {
    let mut rng = Pcg64Mcg::new(0xcafe_f00d_d15e_a5e5_0123_4567_89ab_cdef);
    let mut counts = [[0_u64; 256]; MEASURES];
    for _ in 0..trials {
        for (counts, value) in counts.iter_mut().zip(trial(&mut rng)) {
            counts[usize::from(value as u8)] += 1;
        }
    }
    let counts = std::hint::black_box(counts);
    (0..=u8::MAX)
        .zip(counts[0])
        .map(|(value, count)| f64::from(value as i8) * count as f64)
        .sum::<f64>()
        / trials as f64
}

#[inline(always)]
pub fn die(rng: &mut Pcg64Mcg, sides: i32) -> i32 {
    rng.random_range(1..=sides)
}

fn cast(rng: &mut Pcg64Mcg) -> [i32; 1] {
    [LEVELS[(die(rng, 10) + 7) as usize & 31]]
}

fn pool(rng: &mut Pcg64Mcg) -> [i32; 1] {
    const SCORE: [i32; 16] = [0, -1, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 0];
    [(0..10).map(|_| SCORE[die(rng, 10) as usize & 15]).sum()]
}

fn frenzy(rng: &mut Pcg64Mcg) -> [i32; 1] {
    let mut hour = 1;
    while die(rng, 10) + 8 - hour >= 9 {
        hour += 1;
    }
    [hour]
}

#[inline(always)]
fn strike(rng: &mut Pcg64Mcg, attack: i32, defence: i32, damage: i32) -> i32 {
    let total = die(rng, 10) + attack;
    i32::from(total > die(rng, 10) + defence) * (damage + LEVELS[total as usize & 31])
}

fn duel(rng: &mut Pcg64Mcg) -> [i32; 2] {
    let (mut first, mut second, mut rounds) = (40, 58, 0);
    loop {
        rounds += 1;
        second -= strike(rng, 8, 7, 6);
        if second <= 0 {
            return [1, rounds];
        }
        first -= strike(rng, 8, 7, 6);
        if first <= 0 {
            return [0, rounds];
        }
    }
}

#[inline(always)]
fn successes(rng: &mut Pcg64Mcg, pool: i32, health: i32) -> i32 {
    let (mut left, mut hits) = (pool - (4 - health).max(0), 0);
    while left > 0 {
        let face = die(rng, 10);
        hits += i32::from(face >= 8);
        left -= i32::from(face != 10);
    }
    hits
}

fn pool_duel(rng: &mut Pcg64Mcg) -> [i32; 2] {
    let (mut first, mut second, mut rounds) = (8, 8, 0);
    loop {
        rounds += 1;
        second -= successes(rng, 6, first);
        if second <= 0 {
            return [1, rounds];
        }
        first -= successes(rng, 7, second);
        if first <= 0 {
            return [0, rounds];
        }
    }
}

fn brawl(rng: &mut Pcg64Mcg) -> [i32; 2] {
    let (mut heroes, mut foes) = ([40; 4], [58; 3]);
    // The heroes take the foes in order, so the fallen ones are always the first few.
    let (mut standing, mut fallen, mut rounds) = (4, 0, 0);
    loop {
        rounds += 1;
        for _ in 0..standing {
            foes[fallen] -= strike(rng, 8, 6, 6);
            fallen += usize::from(foes[fallen] <= 0);
            if fallen == foes.len() {
                return [1, rounds];
            }
        }
        for _ in fallen..foes.len() {
            // The standing heroes are kept at the front, so one die finds a target.
            let target = (die(rng, standing) - 1) as usize & 3;
            heroes[target] -= strike(rng, 9, 7, 12);
            if heroes[target] <= 0 {
                standing -= 1;
                heroes[target] = heroes[standing as usize & 3];
                if standing == 0 {
                    return [0, rounds];
                }
            }
        }
    }
}

fn abilities(rng: &mut Pcg64Mcg) -> [i32; 1] {
    let mut score = || {
        let dice = [(); 4].map(|()| die(rng, 6));
        dice.iter().sum::<i32>() - dice.into_iter().fold(6, i32::min)
    };
    [(0..6).map(|_| score()).fold(0, i32::max)]
}

fn death_saves(rng: &mut Pcg64Mcg) -> [i32; 1] {
    let (mut successes, mut failures) = (0, 0);
    while successes < 3 && failures < 3 {
        let save = die(rng, 20);
        failures += i32::from(save < 10) + i32::from(save == 1);
        successes += i32::from(save >= 10) + 2 * i32::from(save == 20);
    }
    [i32::from(failures < 3)]
}

fn initiative(rng: &mut Pcg64Mcg) -> [i32; 1] {
    let mut keys = [0, 1, 2, 3, 4, 5]
        .map(|who| (die(rng, 10) + who) << 24 | rng.random_range(0..1 << 20) << 4 | who);
    keys.sort_unstable();
    [(keys[3] & 15) + 1]
}
