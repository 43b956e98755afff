//! The parts of the simulator that no distribution of a few million trials could hold to account.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rand::Rng;
use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::columns::{Columns, MOST_LANES};
use super::dice::{Dice, Die};
use super::inputs::Input;
use super::kernels;
use super::packed::PackedTable;
use super::sampler::Sampler;
use super::steps::LaneStep;
use super::{Simulation, generator};
use crate::cancel::CancelToken;
use crate::engine::tests::program;
use crate::engine::{Stop, Tally};
use crate::program::{BinOp, Table};

const EDGES: [i32; 16] = [
    i32::MIN,
    i32::MIN + 1,
    -46_341,
    -65_536,
    -7,
    -2,
    -1,
    0,
    1,
    2,
    3,
    7,
    32_768,
    46_341,
    i32::MAX - 1,
    i32::MAX,
];

fn euclid(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { euclid(b, a % b) }
}

#[test]
fn vector_arithmetic_agrees_with_wide_integers() {
    let (a, b): (Vec<i32>, Vec<i32>) = EDGES.iter().flat_map(|a| EDGES.map(|b| (*a, b))).unzip();
    let mut columns = Columns::new(1, a.len());
    columns.slots[0][..b.len()].copy_from_slice(&b);
    let floor = |a: i64, b: i64| {
        (b != 0).then(|| {
            if b > 0 {
                a.div_euclid(b)
            } else {
                (-a).div_euclid(-b)
            }
        })
    };
    let fits = |value: i64| Some(i64::from(i32::try_from(value).is_ok()));
    for op in [
        BinOp::Div,
        BinOp::Mod,
        BinOp::AddFits,
        BinOp::SubFits,
        BinOp::MulFits,
        BinOp::Gcd,
    ] {
        let mut out = vec![0; a.len()];
        kernels::binary(op, &mut out, &a, Input::Column(0), &columns);
        for ((&a, &b), found) in a.iter().zip(&b).zip(out) {
            let (x, y) = (i64::from(a), i64::from(b));
            let expected = match op {
                BinOp::Div => floor(x, y),
                BinOp::Mod => floor(x, y).map(|quotient| x - quotient * y),
                BinOp::AddFits => fits(x + y),
                BinOp::SubFits => fits(x - y),
                BinOp::Gcd => Some(euclid(x.abs(), y.abs()).clamp(1, i32::MAX.into())),
                _ => fits(x * y),
            };
            if let Some(expected) = expected.and_then(|value| i32::try_from(value).ok()) {
                assert_eq!(
                    (found, op.apply(a, b)),
                    (expected, expected),
                    "{a} {op:?} {b}"
                );
            }
        }
    }
}

#[test]
fn a_packed_table_reads_as_the_plain_one() {
    for (len, spread) in [
        (3, 60_000),
        (10, 7),
        (11, 7),
        (8, 16),
        (16, 200),
        (32, 9),
        (128, 2),
    ] {
        let values: Vec<i32> = (0..len).map(|place| place * 7_919 % spread - 5).collect();
        let indices: Vec<i32> = (-9..140).chain(EDGES).collect();
        let mut out = vec![0; indices.len()];
        PackedTable::new(-3, &values)
            .unwrap()
            .read(&mut out, &indices);
        let plain =
            |index: &i32| values[(i64::from(*index) + 3).clamp(0, i64::from(len) - 1) as usize];
        assert_eq!(out, indices.iter().map(plain).collect::<Vec<_>>());
    }
}

#[test]
fn a_table_keeps_outcomes_that_fill_no_bucket() {
    let chances = [1e-4, 0.5, 0.0015, 0.4984];
    let row = |shift: i32| {
        (0..)
            .zip(chances)
            .map(|(value, chance)| (chance, vec![value + shift]))
            .collect()
    };
    let (sampler, _) = Sampler::new(&Table {
        rows: vec![row(4), row(0)],
    });
    let (mut generator, mut seen) = (generator(b"table", 0), [0.0; 4]);
    for _ in 0..4_000 {
        let mut out: Vec<i32> = (1..=sampler.buckets()).cycle().take(MOST_LANES).collect();
        sampler.draw(&mut out, &[1; MOST_LANES], &[1; MOST_LANES], &mut generator);
        out.into_iter().for_each(|code| seen[code as usize] += 1.0);
    }
    for (seen, chance) in seen.into_iter().zip(chances) {
        let expected: f64 = chance * 4_000.0 * MOST_LANES as f64;
        assert!(
            (seen - expected).abs() < 4.0 * expected.sqrt(),
            "{seen} for {chance}"
        );
    }
}

/// Dice that come from one random number are a whole column apart.
#[test]
fn dice_from_one_random_number_are_independent() {
    for sides in [2, 3, 6, 10, 20, 100] {
        let (mut dice, columns) = (Dice::new(&[sides]), Columns::new(0, MOST_LANES));
        dice.restart(&generator(b"pairs", 0));
        let mut pairs = vec![0.0; (sides * sides) as usize];
        for _ in 0..500 {
            let [first, second] = [(); 2].map(|()| {
                let mut faces = [0; MOST_LANES];
                dice.throw(Die::Stream(0), &mut faces, &columns, &[]);
                faces
            });
            first
                .iter()
                .zip(second)
                .for_each(|(a, b)| pairs[((a - 1) * sides + b - 1) as usize] += 1.0);
        }
        let each = (500 * MOST_LANES) as f64 / pairs.len() as f64;
        let statistic: f64 = pairs
            .iter()
            .map(|seen| (seen - each) * (seen - each) / each)
            .sum();
        let chance = ChiSquared::new(pairs.len() as f64 - 1.0)
            .unwrap()
            .sf(statistic);
        assert!((1e-4..1.0 - 1e-4).contains(&chance), "d{sides}: {chance}");
    }
}

#[test]
fn neighbouring_blocks_share_no_bits() {
    let agreeing = |block: u64| {
        let (mut a, mut b) = (generator(b"seed", block), generator(b"seed", block + 1));
        (0..1_000)
            .map(|_| (a.next_u64() ^ b.next_u64()).count_zeros())
            .sum::<u32>()
    };
    // 64,000 fair bits have a standard deviation of 126.5.
    assert!((0..50).all(|block| agreeing(block).abs_diff(32_000) < 570));
}

#[test]
fn a_long_turn_counts_for_more_so_that_an_endless_loop_is_found_soon() {
    let work = |terms: usize| {
        let script = format!(
            "let n = d6; while n != 3 {{ n = sum([d(n % 7 + i) for i in 1..{terms}]) }}; n"
        );
        super::plan::plan(&program(&script))
            .steps
            .iter()
            .find_map(|step| match step {
                LaneStep::Loop(repeat) => Some(repeat.work),
                _ => None,
            })
    };
    assert_eq!(work(2), Some(1));
    assert!(work(1_000) >= Some(10));
}

const COSTLY: &str =
    "let n = 30; while n > 0 { n -= max([d6 * d6 % (i + 1) for i in 1..20]) / 4 + 1 }; n";

fn simulation(script: &str) -> Simulation {
    Simulation::new(&program(script), b"seed")
}

fn total(simulation: &Simulation) -> u64 {
    match &simulation.tallies()[0] {
        Tally::Counts(counts) => counts.iter().map(|(_, count)| count).sum(),
        Tally::Chances { .. } => panic!("the simulator counts"),
    }
}

#[test]
fn costly_trials_come_in_small_blocks_and_cheap_ones_in_large() {
    assert_eq!(simulation(COSTLY).block_trials, 2_000);
    assert_eq!(simulation("1000d6").block_trials, 10_000);
    assert_eq!(simulation("d20 + 5 >= 15").block_trials, 50_000);
}

#[test]
fn neither_threads_nor_stops_on_the_way_change_a_result() {
    for (script, stops) in [
        ("3d6", [10_000, 70_001, 110_000]),
        (COSTLY, [7, 2_500, 6_100]),
    ] {
        let run = |threads: usize, stops: &[u64]| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
            let (pool, heard) = (pool.build().unwrap(), AtomicU64::new(0));
            let hear = |trials| _ = heard.fetch_add(trials, Relaxed);
            let mut simulation = simulation(script);
            for &stop in stops {
                let ran = pool.install(|| simulation.run_to(stop, &CancelToken::new(), &hear));
                assert_eq!(ran, Ok(()));
                assert_eq!((total(&simulation), heard.load(Relaxed)), (stop, stop));
            }
            simulation.tallies()
        };
        assert_eq!(run(1, &stops[2..]), run(3, &stops), "{script}");
    }
}

#[test]
fn a_block_that_starts_again_to_count_work_records_each_trial_once() {
    // About one batch in two has a trial that is long enough to start its block again.
    let script = "let n = 0; if d3000 == 1 { while n < 100001 { n += d1 + d2 / 3 } }; n";
    let mut simulation = simulation(script);
    let ran = simulation.run_to(10_000, &CancelToken::new(), &|_| {});
    assert_eq!((ran, total(&simulation)), (Ok(()), 10_000));
    assert!(matches!(&simulation.tallies()[0], Tally::Counts(counts) if counts.len() == 2));
}

#[test]
fn a_cancel_stops_the_simulator_inside_a_block() {
    // The first block of each takes many seconds, and no block ends.
    for script in [
        "let n = 0; while n < 900000 { n += max([d6 % (i + 1) for i in 1..3]) / 9 + 1 - d2 / 2 * (n % 2) }; n",
        "(d2 + 90000)d6rr<=5",
        "(d2 + 90000)d6kh5000",
    ] {
        let (cancel, mut simulation) = (CancelToken::new(), simulation(script));
        let ran = std::thread::scope(|scope| {
            scope.spawn(|| {
                std::thread::sleep(std::time::Duration::from_millis(20));
                cancel.cancel();
            });
            simulation.run_to(50_000, &cancel, &|_| panic!("{script} ended a block"))
        });
        assert_eq!(ran, Err(Stop::Cancelled), "{script}");
    }
}

#[test]
fn a_die_with_rolled_sides_is_fair() {
    // Scaling 65,536 fractions gives 536 of 1,000 faces one more than the rest, which would be 54.0% of all throws.
    let program = crate::engine::tests::program("d(if d1000000 == 1 { 2 } else { 1000 })");
    let mut simulation = Simulation::new(&program, b"fair");
    simulation
        .run_to(2_000_000, &CancelToken::default(), &|_| {})
        .unwrap();
    let Tally::Counts(counts) = &simulation.tallies()[0] else {
        panic!("a simulation counts");
    };
    let up_to = |face: i32| (face * 65_536 + 999) / 1000;
    let favoured = counts
        .iter()
        .filter(|(face, _)| up_to(*face) - up_to(face - 1) == 66);
    let share = favoured.map(|(_, count)| count).sum::<u64>() as f64 / 2e6;
    assert!((share - 0.536).abs() < 0.0015, "{share}");
}
