//! Random scripts that copy, swap and store to lists under conditions and loops, against a plain interpreter.
//!
//! One die starts a sequence of numbers that decides all else. So a script can run long and keep many lists, and
//! the brute force is still one run for each face.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{simulate, try_compile, weights, worst_gap};
use crate::cancel::CancelToken;
use crate::compile::Mode;
use crate::engine::exact::{Budget, solve};
use crate::engine::tables::tabulate;

const FACES: i32 = 40;
/// The first three are plain lists, and the rest are the rows of one list of lists of records.
const LISTS: [&str; 5] = ["a", "b", "c", "g[1]", "g[2]"];

#[derive(Clone)]
struct State {
    s: i32,
    t: i32,
    /// The small one lets the script run in narrow lanes.
    modulus: i32,
    lists: [Vec<i32>; 5],
}

enum Next {
    Statement,
    Turn,
    Out,
}

type Number = (String, Box<dyn Fn(&State) -> i32>);
type Action = (String, Box<dyn Fn(&mut State) -> Next>);

fn number(text: String, meaning: impl Fn(&State) -> i32 + 'static) -> Number {
    (text, Box::new(meaning))
}

fn action(text: String, meaning: impl Fn(&mut State) + 'static) -> Action {
    let run = move |state: &mut State| {
        meaning(state);
        Next::Statement
    };
    (text, Box::new(run))
}

fn stir(state: &mut State) {
    state.s = (state.s * 75 + 74) % state.modulus;
}

struct Writer {
    random: Pcg64Mcg,
    length: i32,
}

impl Writer {
    fn below(&mut self, count: usize) -> usize {
        self.random.random_range(0..count)
    }

    /// From 0.
    fn place(&mut self) -> Number {
        let (n, fixed) = (self.length, self.below(self.length as usize) as i32);
        match self.below(5) {
            0 => number(format!("{}", fixed + 1), move |_| fixed),
            2 => number("s % 3 + 2".into(), |it| it.s % 3 + 1),
            1 => number(format!("t % {n} + 1"), move |it| it.t % n),
            _ => number(format!("(s + {fixed}) % {n} + 1"), move |it| {
                (it.s + fixed) % n
            }),
        }
    }

    /// An item to read or write, and its list and place.
    fn item(&mut self) -> (String, impl Fn(&State) -> (usize, usize) + use<>) {
        let (list, (at, place)) = (self.below(6), self.place());
        let text = match list {
            0..3 => format!("{}[{at}]", LISTS[list]),
            3..5 => format!("{}[{at}].x", LISTS[list]),
            _ => format!("g[s % 2 + 1][{at}].x"),
        };
        let row = move |it: &State| {
            if list < 5 {
                list
            } else {
                3 + it.s as usize % 2
            }
        };
        (text, move |it: &State| (row(it), place(it) as usize))
    }

    fn number(&mut self) -> Number {
        let list = self.below(3);
        match self.below(6) {
            5 => self.search(),
            0 => number("s % 11".into(), |it| it.s % 11),
            1 => number(format!("sum({}) % 13", LISTS[list]), move |it| {
                it.lists[list].iter().sum::<i32>() % 13
            }),
            _ => {
                let (text, item) = self.item();
                number(text, move |it| it.lists[item(it).0][item(it).1])
            }
        }
    }

    /// One of each kind of chain that the simulator folds.
    fn search(&mut self) -> Number {
        let (x, y, n) = (self.below(3), self.below(3), self.length);
        let (one, other) = (LISTS[x], LISTS[y]);
        let pairs = move |it: &State| -> Vec<(i32, i32, i32)> {
            let pairs = it.lists[x].iter().zip(&it.lists[y]);
            pairs.zip(1..).map(|((v, w), i)| (*v, *w, i)).collect()
        };
        let each = |term: &str| {
            let term = term.replace('V', &format!("{one}[i]"));
            format!(
                "[{} for i in 1..{n}]",
                term.replace('W', &format!("{other}[i]"))
            )
        };
        let sum = |term: &str, meaning: fn(i32, i32, i32) -> i32| {
            number(format!("sum({}) % 13", each(term)), move |it| {
                let terms = pairs(it).into_iter().map(|(v, w, _)| meaning(v, w, it.t));
                terms.sum::<i32>().rem_euclid(13)
            })
        };
        let first = |term: &str, holds: fn(i32, i32, i32) -> bool| {
            number(format!("combat.first_of({})", each(term)), move |it| {
                let found = pairs(it).into_iter().find(|(v, w, _)| holds(*v, *w, it.t));
                found.map_or(n, |(.., i)| i)
            })
        };
        match self.below(10) {
            0 => sum("(V > 2) - (W == 1)", |v, w, _| {
                i32::from(v > 2) - i32::from(w == 1)
            }),
            1 => sum("V <= W", |v, w, _| (v <= w).into()),
            2 => sum(
                "if V != t { 3 } else { -2 }",
                |v, _, t| if v != t { 3 } else { -2 },
            ),
            3 => sum("V > 1 and W == t", |v, w, t| (v > 1 && w == t).into()),
            4 => sum("4 - 3 * V", |v, _, _| 4 - 3 * v),
            5 => first("V > 3", |v, _, _| v > 3),
            6 => first("V < W", |v, w, _| v < w),
            7 => first("V > 0 and W > 0 and V == t", |v, w, t| {
                v > 0 && w > 0 && v == t
            }),
            8 => number(format!("max({}) % 13", each("max(V, W)")), move |it| {
                let most = pairs(it).into_iter().map(|(v, w, _)| v.max(w)).max();
                most.unwrap() % 13
            }),
            _ => {
                let (open, ranks) = (each("V > 1"), each("2 * W - 5"));
                number(
                    format!("combat.aim('weakest', {open}, {ranks})"),
                    move |it| {
                        let open = pairs(it).into_iter().filter(|(v, ..)| *v > 1);
                        open.map(|(_, w, i)| (w, i)).min().map_or(n, |(_, i)| i)
                    },
                )
            }
        }
    }

    /// Reads two items, changes one now and then, and writes both back, as a turn of a fight does.
    fn write_back(&mut self) -> Action {
        let (list, (condition, holds)) = (self.below(3), self.truth());
        let ((first, one), (second, other)) = (self.place(), self.place());
        let name = LISTS[list];
        let text = format!(
            "let me = {name}[{first}]\nlet foe = {name}[{second}]\nif {condition} {{ me = (me + 1) % 9 }}
             {name}[{first}] = me\n{name}[{second}] = foe"
        );
        action(text, move |it| {
            let (one, other, changes) = (one(it) as usize, other(it) as usize, holds(it) != 0);
            let list = &mut it.lists[list];
            let (me, foe) = (list[one], list[other]);
            list[one] = if changes { (me + 1) % 9 } else { me };
            list[other] = foe;
        })
    }

    fn truth(&mut self) -> Number {
        let (text, value) = self.number();
        match self.below(4) {
            0 => number("s % 9 == 0".into(), |it| (it.s % 9 == 0).into()),
            1 => number(format!("{text} > 3"), move |it| (value(it) > 3).into()),
            2 => number(format!("{text} > 2 and t > 4"), move |it| {
                (value(it) > 2 && it.t > 4).into()
            }),
            _ => number(format!("{text} > 6 or t < 4"), move |it| {
                (value(it) > 6 || it.t < 4).into()
            }),
        }
    }

    fn block(&mut self, depth: u32, least: usize) -> Action {
        let count = least + self.below(4);
        let (texts, steps): (Vec<_>, Vec<_>) = (0..count).map(|_| self.statement(depth)).unzip();
        let run = move |it: &mut State| {
            let mut ends = steps.iter().map(|step| step(it));
            ends.find(|end| !matches!(end, Next::Statement))
                .unwrap_or(Next::Statement)
        };
        (texts.join("\n"), Box::new(run))
    }

    fn statement(&mut self, depth: u32) -> Action {
        let (x, y) = (self.below(3), self.below(3));
        let (one, other, (value, worth)) = (LISTS[x], LISTS[y], self.number());
        let ((target, item), (condition, holds)) = (self.item(), self.truth());
        match self.below(if depth == 0 { 13 } else { 19 }) {
            0 => action("s = (s * 75 + 74) % modulus".into(), stir),
            1 => action(format!("t = (t + {value}) % 19"), move |it| {
                it.t = (it.t + worth(it)) % 19
            }),
            2 => action(format!("{one} = {other}"), move |it| {
                it.lists[x] = it.lists[y].clone()
            }),
            3 => action(
                format!("let w = {one}\n{one} = {other}\n{other} = w"),
                move |it| it.lists.swap(x, y),
            ),
            4 => action(format!("{one} = [v * t % 7 for v in {other}]"), move |it| {
                it.lists[x] = it.lists[y].iter().map(|v| v * it.t % 7).collect()
            }),
            5 => action("g[s % 2 + 1] = g[t % 2 + 1]".into(), |it| {
                it.lists[3 + it.s as usize % 2] = it.lists[3 + it.t as usize % 2].clone()
            }),
            6 => action(format!("{one} = marked({other}, s)"), move |it| {
                it.lists[x] = it.lists[y].clone();
                let marks = if it.s % 3 == 0 { 0 } else { it.s % 5 }.min(it.s % 4 + 1);
                it.lists[x][..marks as usize].fill(it.s % 7);
            }),
            7 => {
                let breaks = self.below(3) == 0;
                let text = format!(
                    "if {condition} {{ {} }}",
                    if breaks { "break" } else { "continue" }
                );
                let leave = move |it: &mut State| match (holds(it), breaks) {
                    (0, _) => Next::Statement,
                    (_, true) => Next::Out,
                    (_, false) => Next::Turn,
                };
                (text, Box::new(leave))
            }
            8 => action(
                format!("let old = {value}\n{target} += 1\nt = (t + old) % 19"),
                move |it| {
                    let ((list, place), old) = (item(it), worth(it));
                    it.lists[list][place] += 1;
                    it.t = (it.t + old) % 19;
                },
            ),
            9 => self.write_back(),
            10..13 => action(format!("{target} = {value}"), move |it| {
                let (list, place) = item(it);
                it.lists[list][place] = worth(it);
            }),
            13..17 => {
                let ((a, then), (b, otherwise)) =
                    (self.block(depth - 1, 0), self.block(depth - 1, 0));
                let run = move |it: &mut State| {
                    if holds(it) != 0 {
                        then(it)
                    } else {
                        otherwise(it)
                    }
                };
                (
                    format!("if {condition} {{\n{a}\n}} else {{\n{b}\n}}"),
                    Box::new(run),
                )
            }
            _ => {
                let bound = [3, 4, 35][self.below(3)];
                self.repeat(bound, depth - 1)
            }
        }
    }

    fn repeat(&mut self, bound: i32, depth: u32) -> Action {
        let (body, turn) = self.block(depth, 2);
        let text =
            format!("for turn in 1..s % {bound} {{\ns = (s * 75 + 74) % modulus\n{body}\n}}");
        action(text, move |it| {
            for _ in 0..it.s % bound {
                stir(it);
                if matches!(turn(it), Next::Out) {
                    break;
                }
            }
        })
    }
}

/// A script, and what it gives for each face of its die.
fn script(seed: u64) -> (String, Vec<(i32, f64)>) {
    let length = [4, 6, 9, 12, 27][seed as usize % 5];
    let modulus = [211, 211, 65_537][seed as usize % 3];
    let random = Pcg64Mcg::seed_from_u64(seed);
    let (body, run) = Writer { random, length }.repeat(37, 2);
    let text = format!(
        "fn marked(xs, s) {{
           if s % 3 == 0 {{ return xs }}
           for i in 1..s % 5 {{
             xs[i] = s % 7
             if i > s % 4 {{ return xs }}
           }}
           xs
         }}
         let s = d{FACES}
         let t = 0
         let modulus = {modulus}
         let a = 1..{length}
         let b = [0 for i in a]
         let c = [s % i for i in a]
         let g = [[{{ x: i * row, y: true }} for i in a] for row in 1..2]
         {body}
         let all = a + b + c + [one.x for one in g[1] + g[2]]
         t + sum([all[i] % 17 * i % 101 for i in 1..len(all)])"
    );
    let result = |s: i32| {
        let list = |item: &dyn Fn(i32) -> i32| (1..=length).map(item).collect();
        let lists = [
            list(&|i| i),
            list(&|_| 0),
            list(&|i| s % i),
            list(&|i| i),
            list(&|i| 2 * i),
        ];
        let mut state = State {
            s,
            t: 0,
            modulus,
            lists,
        };
        run(&mut state);
        let items = state.lists.iter().flatten().zip(1..);
        let total = state.t + items.map(|(item, i)| item % 17 * i % 101).sum::<i32>();
        (total, 1.0 / f64::from(FACES))
    };
    (text, (1..=FACES).map(result).collect())
}

/// `PROPTEST_CASES` makes a longer search of it.
#[test]
fn arrays_agree_with_the_brute_force_on_random_scripts() {
    // Enough for two tiles.
    const TRIALS: u64 = 2_000;
    let cases = std::env::var("PROPTEST_CASES").map_or(30, |it| it.parse().unwrap());
    let (cancel, mut with_arrays) = (CancelToken::default(), 0);
    for seed in 0..cases {
        let (text, truth) = script(seed);
        for mode in [Mode::Plain, Mode::Optimised] {
            let program = try_compile(&text, None, mode)
                .unwrap_or_else(|it| panic!("{}\n{text}", it.message));
            let tabulated = tabulate(&program, 100_000, &cancel);
            for program in [&program].into_iter().chain(&tabulated) {
                let counts = weights(&simulate(program, TRIALS).unwrap()[0]);
                let excess = |chance: f64, count: f64| {
                    let expected = chance * TRIALS as f64;
                    (count - expected).abs() - 6.0 * expected.sqrt()
                };
                assert!(
                    worst_gap(&truth, &counts, excess) <= 0.0,
                    "simulated, {mode:?}:\n{text}"
                );
            }
            if mode == Mode::Optimised {
                with_arrays += u64::from(!program.lengths.is_empty());
                let chances = weights(&solve(&program, Budget::FULL, &cancel).unwrap()[0]);
                assert!(
                    worst_gap(&truth, &chances, |a, b| (a - b).abs()) < 1e-12,
                    "exact:\n{text}"
                );
            }
        }
    }
    assert!(with_arrays > cases / 2, "only {with_arrays} kept an array");
}

#[test]
fn a_store_adds_the_same_few_statements_at_any_length() {
    let size = |length: usize| {
        let text = format!(
            "let grid = [[0 for x in 1..{length}] for y in 1..{length}]
             for turn in 1..500 {{ if d6 > 2 {{ grid[d{length}][d{length}] += 1 }} }}
             grid[d{length}][1]"
        );
        crate::program::size(&super::program(&text).body)
    };
    assert_eq!(size(10), size(100));
    assert!(size(100) < 40);
}

#[test]
fn a_long_array_read_among_a_few_places_gives_each_trial_its_own_item() {
    let program = super::program(
        "let xs = [0 for i in 1..40]; let own = d6; for turn in 1..50 { xs[d40] = own }
         let item = xs[d3]; item == 0 or item == own",
    );
    let counts = weights(&simulate(&program, 8_000).unwrap()[0]);
    assert_eq!(counts, [(1, 8_000.0)]);
}

#[test]
fn a_counted_loop_reads_and_writes_the_same_item_in_every_lane() {
    // Loops that end together, and ones that are packed as they thin.
    for (turns, more_a_face) in [(700, 0), (100, 100)] {
        let text = format!(
            "let s = d6
             let list = [i % 5 + s for i in 1..60]
             for i in 1..{turns} + {more_a_face} * s {{
               let at = i % 59 + 2
               if (i + s) % 4 > 0 {{ list[at] = (list[at - 1] + list[at] + i) % 23 }}
               if s == 2 {{ list[at - 1] = list[7] }}
             }}
             sum([list[i] * i for i in 1..60])"
        );
        let result = |s: usize| {
            let mut list = Vec::from_iter((0..=60).map(|i| i % 5 + s));
            for i in 1..=turns + more_a_face * s {
                let at = i % 59 + 2;
                if !(i + s).is_multiple_of(4) {
                    list[at] = (list[at - 1] + list[at] + i) % 23;
                }
                if s == 2 {
                    list[at - 1] = list[7];
                }
            }
            (1..=60).map(|i| list[i] * i).sum::<usize>() as i32
        };
        let program = super::program(&text);
        assert!(!program.lengths.is_empty());
        let counts = weights(&simulate(&program, 1_000).unwrap()[0]);
        let expected = std::collections::BTreeSet::from_iter((1..=6).map(result));
        assert!(counts.iter().map(|it| it.0).eq(expected), "{text}");
    }
}
