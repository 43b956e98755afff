//! The parts of the simulator that no distribution of a few million trials could hold to account.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::Level;
use rand::{Rng, RngExt};
use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::arithmetic::{self, Divisor};
use super::columns::Columns;
use super::dice::{Dice, Die, STREAM_LENGTH};
use super::inputs::Input;
use super::lane::{Lane, SMALL};
use super::lane_list::LaneList;
use super::lookup::LookupTable;
use super::sampler::Sampler;
use super::steps::LaneStep;
use super::{Simulation, generators};
use crate::cancel::CancelToken;
use crate::engine::tests::program;
use crate::engine::vectors::{levels, vectorised};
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
    let mut columns = Columns::new(Level::new(), 1, a.len());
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
        vectorised!(columns.level, simd => arithmetic::binary(simd, op, &mut out, (&a, Input::Column(0)), &columns));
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
fn dividing_by_a_constant_rounds_down_in_either_width() {
    fn check<L: Lane>(by: i32, values: impl Iterator<Item = i32>) {
        let values: Vec<L> = values.map(L::wrap).collect();
        let (mut quotients, mut rests) = (values.clone(), values.clone());
        let divisor = Divisor::new(by).unwrap();
        divisor.divide(&mut quotients, &values, false);
        divisor.divide(&mut rests, &values, true);
        for ((value, quotient), rest) in values.iter().zip(quotients).zip(rests) {
            let value = value.get();
            let expected = (value.div_euclid(by), value.rem_euclid(by));
            assert_eq!((quotient.get(), rest.get()), expected, "{value} / {by}");
        }
    }
    for by in (2..70).chain([127, 128, 129, 1_000, 8_191, 8_192, 8_193, SMALL.high]) {
        check::<i16>(by, SMALL.low..=SMALL.high);
    }
    for by in (2..70).chain([46_341, 65_537, 1 << 30, (1 << 30) + 1, i32::MAX]) {
        let multiples = [i32::MIN, i32::MAX].map(|end| end / by * by);
        let near = multiples.map(|it| it.saturating_sub(1)..=it.saturating_add(1));
        check::<i32>(by, near.into_iter().flatten().chain(EDGES));
    }
}

#[test]
fn a_table_in_pages_reads_as_the_plain_one() {
    fn check<L: Lane>(level: Level, values: &[i32]) {
        let indices: Vec<L> = (-20..300).map(L::wrap).collect();
        let (mut out, table) = (indices.clone(), LookupTable::new(-3, values.into()));
        vectorised!(level, simd => table.read(simd, &mut out, &indices));
        for (index, found) in indices.iter().zip(out) {
            let place = (index.get() + 3).clamp(0, values.len() as i32 - 1);
            assert_eq!(found.get(), values[place as usize], "{values:?}");
        }
    }
    for len in [1, 3, 16, 17, 33, 128, 129, 256, 257] {
        for spread in [2, 256, 257, 16_000, 70_000, 20_000_000] {
            let values: Vec<i32> = (0..len).map(|at| at * 1_007_919 % spread - 5).collect();
            for level in levels() {
                check::<i32>(level, &values);
                if spread < SMALL.high {
                    check::<i16>(level, &values);
                }
            }
        }
    }
}

#[test]
fn listed_lanes_move_together_and_back() {
    fn check<L: Lane>(level: Level, chance: f64) {
        let [mut generator, _] = generators(b"lanes", 0);
        let mask: Vec<L> = (0..320)
            .map(|_| generator.random_bool(chance).into())
            .collect();
        let values: Vec<L> = (1..=320).map(L::wrap).collect();
        let (mut lanes, mut packed) = (LaneList::new(level), vec![L::ZERO; 320]);
        lanes.fill(&mask);
        lanes.gather(&values, &mut packed);
        let chosen: Vec<usize> = (0..320).filter(|lane| mask[*lane] == L::ONE).collect();
        assert_eq!(lanes.iter().collect::<Vec<_>>(), chosen);
        assert!((chosen.iter().zip(&packed)).all(|(lane, value)| *value == values[*lane]));
        let mut spread = vec![L::LEAST; 320];
        lanes.scatter(&packed, &mut spread);
        let expected = |lane: usize| [L::LEAST, values[lane]][mask[lane].index()];
        assert!((0..320).all(|lane| spread[lane] == expected(lane)));
    }
    for level in levels() {
        for chance in [0.0, 0.05, 0.5, 0.95, 1.0] {
            check::<i16>(level, chance);
            check::<i32>(level, chance);
        }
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
    let ([mut generator, _], mut seen) = (generators(b"table", 0), [0.0; 4]);
    let buckets: Vec<i32> = (1..=sampler.buckets())
        .cycle()
        .take(STREAM_LENGTH)
        .collect();
    for _ in 0..4_000 {
        let (mut out, ones) = ([0; STREAM_LENGTH], &[1; STREAM_LENGTH][..]);
        vectorised!(Level::new(), simd => sampler.draw(simd, &mut out, &buckets, [ones; 2], &mut generator));
        out.into_iter().for_each(|code| seen[code as usize] += 1.0);
    }
    for (seen, chance) in seen.into_iter().zip(chances) {
        let expected: f64 = chance * 4_000.0 * STREAM_LENGTH as f64;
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
        let (mut dice, columns) = (
            Dice::new(Level::new(), &[sides]),
            Columns::<i32>::new(Level::new(), 0, 0),
        );
        dice.restart(&generators(b"pairs", 0));
        let mut pairs = vec![0.0; (sides * sides) as usize];
        for _ in 0..500 {
            let [first, second] = [(); 2].map(|()| {
                let mut faces = [0; STREAM_LENGTH];
                dice.throw(Die::Stream(0), &mut faces, &columns, &[]);
                faces
            });
            first
                .iter()
                .zip(second)
                .for_each(|(a, b)| pairs[((a - 1) * sides + b - 1) as usize] += 1.0);
        }
        let each = (500 * STREAM_LENGTH) as f64 / pairs.len() as f64;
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
fn neighbouring_generators_share_no_bits() {
    let agreeing = |block: u64| {
        let [[mut a, second], [next, _]] = [block, block + 1].map(|it| generators(b"seed", it));
        let mut b = if block.is_multiple_of(2) {
            second
        } else {
            next
        };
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
    assert_eq!(simulation(COSTLY).block_trials, 4_000);
    assert_eq!(simulation("1000d6").block_trials, 12_000);
    assert_eq!(simulation("d20 + 5 >= 15").block_trials, 48_000);
}

#[test]
fn neither_threads_nor_stops_on_the_way_change_a_result() {
    for (script, stops) in [
        ("3d6", [10_000, 70_001, 110_000]),
        (COSTLY, [7, 4_500, 12_100]),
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

#[test]
fn a_large_constant_that_is_only_compared_leaves_the_lanes_narrow() {
    let is_narrow = |script: &str| simulation(script).plan.starts_narrow;
    let grows = "let n = d6; while d6 > 1 { n *= 2 }";
    assert!(is_narrow(
        "min([if d2 == 1 { d6 } else { 999999 } for i in 1..3]) == 2"
    ));
    assert!(is_narrow(&format!(
        "{grows}; clamp(n, -999999, 999999) + 1"
    )));
    assert!(!is_narrow(&format!("{grows}; max(n, 999999) + 1")));
}

/// Of the 65,536 fractions, each number of sides here leaves some over, which must be drawn again.
#[test]
fn every_face_of_a_streamed_die_is_as_likely() {
    for sides in [3, 7, 10, 41, 255, 1_000, 4_095] {
        let (mut dice, mut faces) = (Dice::new(Level::new(), &[sides]), vec![0_i16; 4 << 20]);
        dice.restart(&generators(b"faces", 0));
        dice.throw_stream(0, &mut faces);
        let mut seen = vec![0.0; sides as usize];
        faces
            .iter()
            .for_each(|face| seen[*face as usize - 1] += 1.0);
        let each = faces.len() as f64 / f64::from(sides);
        let statistic: f64 = seen.iter().map(|it| (it - each) * (it - each) / each).sum();
        let chance = ChiSquared::new(f64::from(sides - 1)).unwrap().sf(statistic);
        assert!((1e-4..1.0 - 1e-4).contains(&chance), "d{sides}: {chance}");
    }
}
