//! Random games that go round in circles, on which the solver must agree with a trial of every strategy.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::support::{chances, compiled, goal, rounds, solved};
use crate::cancel::CancelToken;
use crate::compile::Mode;
use crate::engine::best_play::{BUDGET, Refusal};

const SQUARES: usize = 4;

/// What it pays, and the square that each side of a coin leads to. The square past the last is the end.
type Move = (i32, [usize; 2]);

type Played = [[f64; SQUARES + 2]; SQUARES + 2];

fn ends(row: [f64; SQUARES + 2]) -> bool {
    row[SQUARES] > 1.0 - 1e-9
}

struct Board {
    /// Whether it is the player's, and its two moves.
    squares: [(bool, [Move; 2]); SQUARES],
}

impl Board {
    fn new(random: &mut Pcg64Mcg, has_opponent: bool) -> Self {
        let mut below = |count: usize| random.random_range(0..count as u32) as usize;
        let squares = [(); SQUARES].map(|()| {
            let is_players = !has_opponent || below(2) == 0;
            let moves = [(); 2].map(|()| {
                let to = [below(SQUARES + 1), below(SQUARES + 1)];
                let to = if below(2) == 0 { [to[0]; 2] } else { to };
                // With an opponent only the last move pays, so that no loop does.
                let pays = (!has_opponent || to == [SQUARES; 2]) && below(3) > 0;
                (if pays { below(6) as i32 - 4 } else { 0 }, to)
            });
            (is_players, moves)
        });
        Self { squares }
    }

    fn script(&self) -> String {
        let arm = |(pay, [a, b]): Move| format!("total += {pay}; at = d[{a}, {b}]");
        let arms = self
            .squares
            .iter()
            .enumerate()
            .map(|(at, (is_players, moves))| {
                let (name, [a, b]) = (
                    if *is_players { "choose" } else { "oppose" },
                    moves.map(arm),
                );
                format!("{at} => if {name}([true, false]) {{ {a} }} else {{ {b} }}")
            });
        let arms = Vec::from_iter(arms).join("\n");
        format!(
            "let at = 0\nlet total = 0\nwhile at < {SQUARES} {{ match at {{\n{arms}\n}} }}\ntotal"
        )
    }

    /// Under a strategy with a bit for each square, after 2^40 moves from each square: the chance of being on each,
    /// and last what has been paid.
    fn played(&self, strategy: usize) -> Played {
        let mut step = [[0.0; SQUARES + 2]; SQUARES + 2];
        (step[SQUARES][SQUARES], step[SQUARES + 1][SQUARES + 1]) = (1.0, 1.0);
        for (at, (_, moves)) in self.squares.iter().enumerate() {
            let (pay, to) = moves[strategy >> at & 1];
            step[at][SQUARES + 1] = pay.into();
            to.into_iter().for_each(|to| step[at][to] += 0.5);
        }
        for _ in 0..40 {
            let entry = |row: [f64; SQUARES + 2], to| {
                (0..SQUARES + 2).map(|by| row[by] * step[by][to]).sum()
            };
            step = step.map(|row| std::array::from_fn(|to| entry(row, to)));
        }
        step
    }

    /// For each strategy, its value if it ends from every square where some strategy does. So nobody may threaten
    /// to stall on a square that play then keeps away from.
    fn values(&self) -> Vec<Option<f64>> {
        let all = Vec::from_iter((0..1 << SQUARES).map(|strategy| self.played(strategy)));
        let can_end = |from: usize| all.iter().any(|played| ends(played[from]));
        let counts =
            |played: &Played| (0..SQUARES).all(|at| ends(played[at]) || (at > 0 && !can_end(at)));
        all.iter()
            .map(|it| counts(it).then_some(it[0][SQUARES + 1]))
            .collect()
    }

    /// The values of the strategies that end, and from which neither side gains by a change that ends too.
    fn equilibria(&self) -> Vec<f64> {
        let players: usize = (0..SQUARES)
            .map(|at| usize::from(self.squares[at].0) << at)
            .sum();
        let values = self.values();
        let is_stable = |(strategy, value): &(usize, f64)| {
            values.iter().enumerate().all(|(other, changed)| {
                let gain = changed.map_or(0.0, |changed| changed - value);
                let changers = if gain > 0.0 { players } else { !players };
                gain.abs() < 1e-9 || (strategy ^ other) & !changers != 0
            })
        };
        let ending = values
            .iter()
            .enumerate()
            .filter_map(|(at, it)| Some((at, (*it)?)));
        ending.filter(is_stable).map(|(_, value)| value).collect()
    }

    fn has_gaining_loop(&self) -> bool {
        let gains = |strategy| {
            self.played(strategy)
                .iter()
                .any(|row| row[SQUARES + 1] > 1e8)
        };
        (0..1 << SQUARES).any(gains)
    }

    fn can_always_end(&self) -> bool {
        let can_end = |from| (0..1 << SQUARES).any(|strategy| ends(self.played(strategy)[from]));
        (0..SQUARES).all(can_end)
    }

    /// Whether some play can go round a loop that gains, and still be sure to end.
    fn is_unbounded(&self) -> bool {
        let gains = |strategy| self.played(strategy)[0][SQUARES + 1] > 1e8;
        (0..1 << SQUARES).any(gains) && self.can_always_end()
    }
}

fn check(seed: u64) -> bool {
    let board = Board::new(&mut Pcg64Mcg::seed_from_u64(seed), seed.is_multiple_of(2));
    let (text, equilibria) = (board.script(), board.equilibria());
    let mode = if seed % 4 < 2 {
        Mode::Plain
    } else {
        Mode::Optimised
    };
    let program = compiled(&text, mode).unwrap();
    let context = format!("{equilibria:?}, seed {seed}:\n{text}");
    match solved(&program, goal(true)) {
        Ok(solution) => {
            let is_near = |it: &f64| (it - solution.mean).abs() < 1e-9;
            assert!(
                equilibria.iter().any(is_near),
                "{} for {context}",
                solution.mean
            );
            assert!(
                equilibria.iter().all(is_near),
                "{} is one of {context}",
                solution.mean
            );
            assert!(!board.is_unbounded(), "no refusal for {context}");
            let tallies = solution.tallies(BUDGET, &CancelToken::default()).unwrap();
            let terms = chances(&tallies[0]).iter().map(|it| f64::from(it.0) * it.1);
            assert!(is_near(&terms.sum()), "another tally for {context}");
            return true;
        }
        Err(Refusal::NeverEnds(_)) => assert!(equilibria.is_empty(), "endless for {context}"),
        Err(Refusal::Unbounded(_)) => assert!(board.has_gaining_loop(), "unbounded for {context}"),
        Err(Refusal::Standoff(_)) => assert!(seed.is_multiple_of(2), "a standoff for {context}"),
        // Where both moves of a square are alike, there is no choice in staying there for ever.
        Err(Refusal::Fault { .. }) => assert!(!board.can_always_end(), "a fault for {context}"),
        Err(other) => panic!("{other:?} for {context}"),
    }
    false
}

#[test]
fn cycles_agree_with_a_trial_of_every_strategy() {
    let checked = rounds(150).filter(|seed| check(*seed)).count();
    assert!(
        checked > rounds(150).count() / 2,
        "only {checked} had an answer"
    );
}

#[test]
fn a_standoff_inside_a_larger_stall_is_refused() {
    assert!(!check(3762) && !check(4984));
}
