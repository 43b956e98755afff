//! Random scripts about two pools of dice or cards, in the spellings that the exact engine solves face by face.

use super::expressions::{Code, Exit, Outcome, Trial, Writer, code};
use super::statements::Script;

/// The lists `a` and `b`.
type Lists = [Vec<i32>; 2];

/// What a question is asked of: the lists `X` and `Y`, a fixed number `K` and a rolled one `t`.
struct Asked<'a> {
    x: &'a [i32],
    y: &'a [i32],
    k: i32,
    t: i32,
}

type Question = (&'static str, fn(&Asked) -> i32);

fn count(list: &[i32], value: i32) -> i32 {
    how_many(list, |item| item == value)
}

fn how_many(list: &[i32], test: impl Fn(i32) -> bool) -> i32 {
    list.iter().filter(|item| test(**item)).count() as i32
}

fn sorted(list: &[i32]) -> Vec<i32> {
    let mut list = list.to_vec();
    list.sort_unstable();
    list
}

fn highest_first(list: &[i32]) -> Vec<i32> {
    sorted(list).into_iter().rev().collect()
}

fn most(values: impl IntoIterator<Item = i32>) -> i32 {
    values.into_iter().max().unwrap()
}

fn sum(list: &[i32]) -> i32 {
    list.iter().sum()
}

/// Every list has at least three items.
const QUESTIONS: &[Question] = &[
    ("sum(X)", |it| sum(it.x)),
    ("max(X) - min(Y)", |it| {
        highest_first(it.x)[0] - sorted(it.y)[0]
    }),
    ("X[2]", |it| it.x[1]),
    ("count(X, K)", |it| count(it.x, it.k)),
    ("count(X, t)", |it| count(it.x, it.t)),
    ("count(X, max(X))", |it| count(it.x, highest_first(it.x)[0])),
    ("count(X, Y[1])", |it| count(it.x, it.y[0])),
    ("sum(highest(X, 2))", |it| sum(&highest_first(it.x)[..2])),
    ("sum(lowest(X + Y, 3))", |it| {
        sum(&sorted(&[it.x, it.y].concat())[..3])
    }),
    ("sum(highest(X + [K, t], 3))", |it| {
        sum(&highest_first(&[it.x, &[it.k, it.t]].concat())[..3])
    }),
    ("sort(X + X)[3]", |it| sorted(it.x)[1]),
    ("sum(highest([(v - K) * (v - K) for v in X], 2))", |it| {
        let squares: Vec<i32> = it.x.iter().map(|v| (v - it.k).pow(2)).collect();
        sum(&highest_first(&squares)[..2])
    }),
    ("sum(lowest([min(v + t, 4) for v in X], 2))", |it| {
        sorted(it.x)[..2].iter().map(|v| (v + it.t).min(4)).sum()
    }),
    ("max([10 * count(X, f) + f for f in 0..4])", |it| {
        most((0..5).map(|f| 10 * count(it.x, f) + f))
    }),
    ("highest([count(X, f) for f in 0..4], 2)[2]", |it| {
        highest_first(&(0..5).map(|f| count(it.x, f)).collect::<Vec<_>>())[1]
    }),
    ("max([count(X, v) for v in X])", |it| {
        most(it.x.iter().map(|v| count(it.x, *v)))
    }),
    ("sum([count(X, v) for v in X])", |it| {
        it.x.iter().map(|v| count(it.x, *v)).sum()
    }),
    ("sum([v for v in X if count(X, v) == 1])", |it| {
        it.x.iter().filter(|v| count(it.x, **v) == 1).sum()
    }),
    ("len([v for v in X if count(Y, v + 1) > 0])", |it| {
        how_many(it.x, |v| it.y.contains(&(v + 1)))
    }),
    ("len([v for v in X if v > min(Y)])", |it| {
        how_many(it.x, |v| v > sorted(it.y)[0])
    }),
    ("sum([sum([v < w for w in Y]) for v in X])", |it| {
        it.x.iter().map(|v| how_many(it.y, |w| *v < w)).sum()
    }),
    ("0 + any([any([v <= w for w in Y]) for v in X])", |it| {
        (sorted(it.x)[0] <= highest_first(it.y)[0]).into()
    }),
    ("0 + all([all([v < w + K for w in Y]) for v in X])", |it| {
        (highest_first(it.x)[0] < sorted(it.y)[0] + it.k).into()
    }),
    ("0 + all([v == X[1] for v in X])", |it| {
        it.x.iter().all(|v| *v == it.x[0]).into()
    }),
    ("sum([min(count(X, f), count(Y, f)) for f in 0..4])", |it| {
        (0..5).map(|f| count(it.x, f).min(count(it.y, f))).sum()
    }),
    ("0 + (sum(X) > sum(Y))", |it| (sum(it.x) > sum(it.y)).into()),
    (
        "sum([i * (X[i] > Y[i]) - (X[i] < Y[i]) for i in 1..3])",
        |it| {
            let place = |i: usize| {
                (i as i32 + 1) * i32::from(it.x[i] > it.y[i]) - i32::from(it.x[i] < it.y[i])
            };
            (0..3).map(place).sum()
        },
    ),
    (
        "0 + all([lowest(X, 2)[i] <= lowest(Y, 2)[i] for i in 1..2])",
        |it| (0..2).all(|i| sorted(it.x)[i] <= sorted(it.y)[i]).into(),
    ),
    (
        "0 + any([highest(X, 3)[i] == highest(Y, 3)[i] for i in 2..3])",
        |it| {
            (1..3)
                .any(|i| highest_first(it.x)[i] == highest_first(it.y)[i])
                .into()
        },
    ),
    ("sum([max(X[i] - Y[i], 0) for i in 1..3])", |it| {
        (0..3).map(|i| (it.x[i] - it.y[i]).max(0)).sum()
    }),
    (
        "sum([sort(X)[i + 1] == sort(X)[i] + 1 for i in 1..2])",
        |it| {
            sorted(it.x)[..3]
                .windows(2)
                .map(|pair| i32::from(pair[1] == pair[0] + 1))
                .sum()
        },
    ),
    ("net(X, K)", |it| {
        how_many(it.x, |v| v > it.k) - how_many(it.x, |v| v <= it.k && v == 1)
    }),
    ("best_odd(X)", |it| {
        most(it.x.iter().copied().filter(|v| v % 2 != 0).chain([0]))
    }),
    ("tally(X)", |it| {
        most((0..3).map(|f| how_many(it.x, |v| v.rem_euclid(3) == f)))
    }),
    ("bought(X, t + 2)", |it| {
        let spent = it.x.iter().scan(0, |spent, v| {
            *spent += v;
            (*spent <= it.t + 2).then_some(())
        });
        spent.count() as i32
    }),
    ("long_loop(X)", |it| (1..=40).map(|i| it.x[i % 3]).sum()),
    ("alike(X)", |it| {
        (0..it.x.len()).map(|i| count(&it.x[..i], it.x[i])).sum()
    }),
];

const FUNCTIONS: &str = "
fn net(xs, k) { let n = 0; for v in xs { if v > k { n += 1 } else if v == 1 { n -= 1 } }; n }
fn best_odd(xs) { let best = 0; for v in xs { if v % 2 == 1 and v > best { best = v } }; best }
fn tally(xs) { let counts = [0, 0, 0]; for v in xs { counts[v % 3 + 1] += 1 }; max(counts) }
fn bought(xs, purse) { let n = 0; for v in xs { if v > purse { break }; purse -= v; n += 1 }; n }
fn long_loop(xs) { let n = 0; for i in 1..40 { n += xs[i % 3 + 1] }; n }
fn alike(xs) { let n = 0; for i in 2..len(xs) { for j in 1..i - 1 { n += xs[i] == xs[j] } }; n }
";

const DECK: [i32; 7] = [1, 1, 1, 2, 3, 3, 4];

fn throws(trial: &mut Trial, sides: &[i32]) -> Outcome<Vec<i32>> {
    sides.iter().map(|sides| trial.throw(*sides)).collect()
}

fn deal<T>(trial: &mut Trial, cards: usize, mut deck: Vec<T>) -> Outcome<Vec<T>> {
    (0..cards)
        .map(|_| Ok(deck.remove(trial.throw(deck.len() as i32)? as usize - 1)))
        .collect()
}

/// Highest first, and cut or filled to `len`.
fn as_list(dice: Vec<i32>, len: usize) -> Vec<i32> {
    let mut dice = highest_first(&dice);
    dice.resize(len, 0);
    dice
}

impl Writer {
    fn pool(&mut self) -> Code<Vec<i32>> {
        type Pool = (&'static str, fn(&mut Trial) -> Outcome<Vec<i32>>);
        let (text, meaning) = self.one_of::<Pool>(&[
            ("dice(3d3)", |t| Ok(as_list(throws(t, &[3; 3])?, 3))),
            ("dice(3d4)", |t| Ok(as_list(throws(t, &[4; 3])?, 3))),
            ("dice(4d3dl1)", |t| Ok(as_list(throws(t, &[3; 4])?, 3))),
            ("dice(4d3dh1, 4)", |t| {
                Ok(as_list(sorted(&throws(t, &[3; 4])?)[..3].to_vec(), 4))
            }),
            ("dice((t + 1)d3, 3)", |t| {
                Ok(as_list(throws(t, &vec![3; t.numbers[0] as usize + 1])?, 3))
            }),
            ("dice((2 * t)d2, 3)", |t| {
                Ok(as_list(throws(t, &vec![2; 2 * t.numbers[0] as usize])?, 3))
            }),
            ("dice((d3)d[-1, 0, 2], 3)", |t| {
                let dice = vec![3; t.throw(3)? as usize];
                Ok(as_list(
                    throws(t, &dice)?
                        .iter()
                        .map(|face| [-1, 0, 2][*face as usize - 1])
                        .collect(),
                    3,
                ))
            }),
            ("[d3 for i in 1..4]", |t| throws(t, &[3; 4])),
            ("sort([d3 for i in 1..3] + [2])", |t| {
                Ok(sorted(&[throws(t, &[3; 3])?, vec![2]].concat()))
            }),
            ("[d2, d3, d4, d2]", |t| throws(t, &[2, 3, 4, 2])),
            ("highest([d2, d3, d4, d2], 3)", |t| {
                Ok(as_list(throws(t, &[2, 3, 4, 2])?, 3))
            }),
            ("[d2 * d2 for i in 1..3]", |t| {
                Ok(throws(t, &[2; 6])?
                    .chunks(2)
                    .map(|it| it[0] * it[1])
                    .collect())
            }),
            ("dice(2d2) + dice(2d3)", |t| {
                Ok([
                    as_list(throws(t, &[2; 2])?, 2),
                    as_list(throws(t, &[3; 2])?, 2),
                ]
                .concat())
            }),
            ("draw(3, [0, 1, 1, 3, 4])", |t| {
                deal(t, 3, vec![0, 1, 1, 3, 4])
            }),
            ("sort(draw(3, [1, 2, 2, 3, 3]))", |t| {
                Ok(sorted(&deal(t, 3, vec![1, 2, 2, 3, 3])?))
            }),
            ("draw(3, [1, 2, t, 4])", |t| {
                deal(t, 3, vec![1, 2, t.numbers[0], 4])
            }),
        ]);
        code(text.into(), meaning)
    }

    fn lists(&mut self) -> Code<Lists> {
        match self.below(8) {
            0 => code(
                format!(
                    "let cards = draw(5, {DECK:?})\nlet a = [cards[i] for i in 1..3]\nlet b = [cards[4], cards[5], 2]"
                ),
                |t| deal(t, 5, DECK.into()).map(|it| [it[..3].to_vec(), vec![it[3], it[4], 2]]),
            ),
            1 => code(
                "let cards = draw(4, [{ rank: n % 4, suit: n / 4 } for n in 0..6])\n\
                 let a = [it.rank for it in cards]\nlet b = [it.suit for it in cards]"
                    .into(),
                |t| {
                    let cards = deal(t, 4, (0..7).collect::<Vec<i32>>())?;
                    Ok([
                        cards.iter().map(|n| n % 4).collect(),
                        cards.iter().map(|n| n / 4).collect(),
                    ])
                },
            ),
            2 => code("let a = [d4!, d4!, d3]\nlet b = sort(a)".into(), |t| {
                let mut dice = vec![0, 0, t.throw(3)?];
                for die in &mut dice[..2] {
                    while *die % 4 == 0 {
                        *die += t.throw(4)?;
                    }
                }
                Ok([dice.clone(), sorted(&dice)])
            }),
            _ => {
                let ((a, first), (b, second)) = (self.pool(), self.pool());
                code(format!("let a = {a}\nlet b = {b}"), move |t| {
                    Ok([first(t)?, second(t)?])
                })
            }
        }
    }

    /// Its meaning takes the lists and `t`.
    fn question(&mut self) -> (String, impl Fn(&Lists, i32) -> i32 + use<>) {
        let ((text, answer), first, k) =
            (self.one_of(QUESTIONS), self.below(2), self.below(4) as i32);
        let names = ["a", "b"];
        let text = text
            .replace('X', names[first])
            .replace('Y', names[1 - first])
            .replace('K', &k.to_string());
        (text, move |lists: &Lists, t| {
            answer(&Asked {
                x: &lists[first],
                y: &lists[1 - first],
                k,
                t,
            })
        })
    }
}

/// Two questions alone, then two together, and then two in the arms of an `if` that rolls or may fault.
pub(super) fn script(tape: Vec<u8>) -> Script {
    let mut writer = Writer {
        tape: tape.into_iter(),
        numbers: 0,
        rolls: 0,
        function: None,
    };
    let (start, lists) = writer.lists();
    let (texts, answers): (Vec<_>, Vec<_>) = (0..6).map(|_| writer.question()).unzip();
    let [p, q, r, s, u, v] = &texts[..] else {
        unreachable!()
    };
    let divides = writer.below(8) == 0;
    let arm = if divides {
        format!("12 / ({u})")
    } else {
        format!("{u} + d2")
    };
    let text = format!(
        "{FUNCTIONS}let t = d2\n{start}\n\
         [{p}, {q}, 100 * ({r}) + ({s}), if ({p}) > 2 {{ {arm} }} else {{ {v} }}]"
    );
    let (_, meaning) = code(String::new(), move |trial| {
        trial.numbers = vec![trial.throw(2)?];
        let (lists, t) = (lists(trial)?, trial.numbers[0]);
        let answer = |question: usize| answers[question](&lists, t);
        let last = match (answer(0) > 2, divides) {
            (false, _) => answer(5),
            (true, false) => answer(4) + trial.throw(2)?,
            (true, true) if answer(4) == 0 => return Err(Exit::Fault("DivisionByZero")),
            (true, true) => (12.0 / f64::from(answer(4))).floor() as i32,
        };
        Ok(vec![
            1,
            answer(0),
            answer(1),
            100 * answer(2) + answer(3),
            last,
        ])
    });
    Script {
        text,
        given: None,
        meaning,
    }
}
