//! Random scripts with choices, each with a plain reading that asks for every roll and choice in turn.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

/// Why a reading stopped.
pub(super) enum Exit {
    /// It needs one more answer, from 0 to under this many. A chooser has the sign of what he wants.
    Asks(Option<f64>, usize),
    Fault,
    /// A number might go on to overflow.
    TooGreat,
    Break,
    Continue,
    Return(i32),
}

pub(super) struct Trial<'a> {
    answers: std::slice::Iter<'a, usize>,
    numbers: [i32; 4],
    list: [i32; 3],
}

type Meaning<T> = std::rc::Rc<dyn Fn(&mut Trial) -> Result<T, Exit>>;
type Code<T> = (String, Meaning<T>);

fn code<T>(text: String, meaning: impl Fn(&mut Trial) -> Result<T, Exit> + 'static) -> Code<T> {
    (text, std::rc::Rc::new(meaning))
}

impl Trial<'_> {
    fn ask(&mut self, who: Option<f64>, count: usize) -> Result<usize, Exit> {
        self.answers.next().copied().ok_or(Exit::Asks(who, count))
    }

    fn set(&mut self, variable: usize, value: i32) -> Result<(), Exit> {
        self.numbers[variable] = value;
        if value.abs() < 1_000 {
            Ok(())
        } else {
            Err(Exit::TooGreat)
        }
    }

    fn die(&mut self, sides: i32) -> Result<i32, Exit> {
        Ok(self.ask(None, sides as usize)? as i32 + 1)
    }
}

pub(super) struct Script {
    pub text: String,
    /// The goal, and then other measures.
    meaning: Meaning<[i32; 3]>,
}

impl Script {
    pub fn new(random: &mut Pcg64Mcg) -> Self {
        let mut writer = Writer {
            random,
            asks: 3,
            function: None,
        };
        let ((body, steps), (last, value)) = (writer.block(1, false, true), writer.number(1));
        writer.function = Some(std::rc::Rc::new(move |t| match steps(t) {
            Err(Exit::Return(value)) => Ok(value),
            other => other.and_then(|()| value(t)),
        }));
        writer.asks = 7;
        let ((first, opening), (second, closing)) =
            (writer.block(2, false, false), writer.block(2, false, false));
        let (goal, aim) = match writer.below(4) {
            0 => code("v3".into(), |t| Ok(t.numbers[3])),
            1 => code("2 * v3 - v0 + sum(xs)".into(), |t| {
                Ok(2 * t.numbers[3] - t.numbers[0] + t.list.iter().sum::<i32>())
            }),
            2 => code("0 + (v3 + v1 > v0 + 2)".into(), |t| {
                Ok((t.numbers[3] + t.numbers[1] > t.numbers[0] + 2).into())
            }),
            _ => writer.number(2),
        };
        let text = format!(
            "fn f(v0, v1, v2, v3, xs) {{\n{body}\n0 + {last}\n}}\n\
             let v0 = d2\nlet v1 = 2\nlet v2 = 0\nlet v3 = 0\nlet xs = [1, 3, 2]\n{first}\n{second}\n\
             let results = {{ goal: {goal}, total: v3 - v2, other: v1 * xs[2] }}\nresults"
        );
        let (_, meaning) = code(String::new(), move |t| {
            t.numbers[0] = t.die(2)?;
            opening(t)?;
            closing(t)?;
            Ok([
                aim(t)?,
                t.numbers[3] - t.numbers[2],
                t.numbers[1] * t.list[1],
            ])
        });
        Self { text, meaning }
    }

    pub fn run(&self, answers: &[usize]) -> Result<[i32; 3], Exit> {
        (self.meaning)(&mut Trial {
            answers: answers.iter(),
            numbers: [0, 2, 0, 0],
            list: [1, 3, 2],
        })
    }
}

struct Writer<'r> {
    random: &'r mut Pcg64Mcg,
    /// How many more rolls and choices may be written.
    asks: i32,
    function: Option<Meaning<i32>>,
}

impl Writer<'_> {
    fn below(&mut self, count: usize) -> usize {
        self.random.random_range(0..count as u32) as usize
    }

    fn may_ask(&mut self) -> bool {
        self.asks -= 1;
        self.asks >= 0
    }

    fn chooser(&mut self) -> (&'static str, Option<f64>) {
        [
            ("choose", Some(1.0)),
            ("choose", Some(1.0)),
            ("oppose", Some(-1.0)),
        ][self.below(3)]
    }

    fn number(&mut self, depth: u32) -> Code<i32> {
        let (variable, constant) = (self.below(4), self.below(4) as i32);
        match self.below(if depth == 0 { 4 } else { 14 }) {
            0 => code(constant.to_string(), move |_| Ok(constant)),
            1 if self.may_ask() => {
                let sides = 2 + constant % 2;
                code(format!("d{sides}"), move |t| t.die(sides))
            }
            4..=6 => self.arithmetic(depth - 1),
            7 => {
                let ((c, test), (a, x), (b, y)) = (
                    self.truth(depth - 1),
                    self.number(depth - 1),
                    self.number(depth - 1),
                );
                code(
                    format!("(if {c} {{ 0 + {a} }} else {{ 0 + {b} }})"),
                    move |t| {
                        if test(t)? { x(t) } else { y(t) }
                    },
                )
            }
            8 | 9 if self.may_ask() => {
                let ((name, who), (list, options)) = (self.chooser(), self.options(depth - 1));
                code(format!("{name}({list})"), move |t| {
                    let options = options(t)?;
                    Ok(options[t.ask(who, options.len())?])
                })
            }
            10 if self.may_ask() => {
                let ((name, who), (a, x)) = (self.chooser(), self.number(depth - 1));
                code(format!("{name}(1..1 + {a} % 3)"), move |t| {
                    let count = 1 + x(t)?.rem_euclid(3);
                    Ok(t.ask(who, count as usize)? as i32 + 1)
                })
            }
            11 => {
                let (a, x) = self.number(depth - 1);
                code(format!("xs[1 + {a} % 3]"), move |t| {
                    let list = t.list;
                    Ok(list[x(t)?.rem_euclid(3) as usize])
                })
            }
            12 if self.function.is_some() && self.may_ask() => {
                let ((a, x), function) = (self.number(depth - 1), self.function.clone().unwrap());
                code(format!("f(v1, v2, {a}, v3, xs)"), move |t| {
                    let (numbers, list) = (t.numbers, t.list);
                    t.numbers = [numbers[1], numbers[2], x(t)?, numbers[3]];
                    let result = function(t);
                    (t.numbers, t.list) = (numbers, list);
                    result
                })
            }
            _ => code(format!("v{variable}"), move |t| Ok(t.numbers[variable])),
        }
    }

    fn arithmetic(&mut self, depth: u32) -> Code<i32> {
        let ((a, x), (b, y)) = (self.number(depth), self.number(depth));
        let (text, work): (_, fn(i32, i32) -> Option<i32>) = match self.below(24) {
            0..=6 => (format!("({a} + {b})"), |a, b| Some(a + b)),
            7..=11 => (format!("({a} - {b})"), |a, b| Some(a - b)),
            12..=14 => (format!("({a} - 2 * {b})"), |a, b| Some(a - 2 * b)),
            15..=17 => (format!("min({a}, {b})"), |a, b| Some(a.min(b))),
            18..=20 => (format!("max({a}, {b})"), |a, b| Some(a.max(b))),
            21 | 22 => (format!("({a} * {b} % 5)"), |a, b| {
                Some((a * b).rem_euclid(5))
            }),
            _ => (format!("({a} % abs({b} - 3))"), |a, b| {
                a.checked_rem_euclid(b - 3)
            }),
        };
        code(text, move |t| work(x(t)?, y(t)?).ok_or(Exit::Fault))
    }

    fn options(&mut self, depth: u32) -> Code<Vec<i32>> {
        let ((a, x), (b, y)) = (self.number(depth), self.number(depth));
        match self.below(5) {
            0 => {
                let (c, test) = self.truth(depth);
                code(
                    format!("[{a}] + if {c} {{ [{b}, 3] }} else {{ [] }}"),
                    move |t| {
                        let first = x(t)?;
                        Ok(if test(t)? {
                            vec![first, y(t)?, 3]
                        } else {
                            vec![first]
                        })
                    },
                )
            }
            1 => {
                let (c, test) = self.truth(depth);
                code(
                    format!("if {c} {{ [{a}] }} else {{ [0, {b}] }}"),
                    move |t| {
                        Ok(if test(t)? {
                            vec![x(t)?]
                        } else {
                            vec![0, y(t)?]
                        })
                    },
                )
            }
            2 => code(format!("[x for x in xs if x > v0] + [{a}]"), move |t| {
                let kept = Vec::from_iter(t.list.into_iter().filter(|x| *x > t.numbers[0]));
                Ok([kept, vec![x(t)?]].concat())
            }),
            _ => code(format!("[{a}, {b}]"), move |t| Ok(vec![x(t)?, y(t)?])),
        }
    }

    fn truth(&mut self, depth: u32) -> Code<bool> {
        match self.below(6) {
            0 | 1 if self.may_ask() => {
                let (name, who) = self.chooser();
                code(format!("{name}([\"yes\", \"no\"]) == \"no\""), move |t| {
                    Ok(t.ask(who, 2)? == 1)
                })
            }
            2 if depth > 0 => {
                let ((a, x), (b, y)) = (self.truth(depth - 1), self.truth(depth - 1));
                match self.below(2) {
                    0 => code(format!("({a} and {b})"), move |t| Ok(x(t)? && y(t)?)),
                    _ => code(format!("({a} or {b})"), move |t| Ok(x(t)? || y(t)?)),
                }
            }
            way => {
                let ((a, x), (b, y)) = (self.number(depth), self.number(depth));
                match way {
                    3 => code(format!("{a} == {b}"), move |t| Ok(x(t)? == y(t)?)),
                    _ => code(format!("{a} < {b}"), move |t| Ok(x(t)? < y(t)?)),
                }
            }
        }
    }

    fn block(&mut self, depth: u32, in_loop: bool, in_function: bool) -> Code<()> {
        let statements = (0..=self.below(3)).map(|_| self.statement(depth, in_loop, in_function));
        let (texts, meanings): (Vec<_>, Vec<_>) = statements.unzip();
        code(texts.join("\n"), move |t| {
            meanings.iter().try_for_each(|it| it(t))
        })
    }

    fn statement(&mut self, depth: u32, in_loop: bool, in_function: bool) -> Code<()> {
        let variable = self.below(4);
        match self.below(14) {
            0 | 1 if depth > 0 => {
                let (c, test) = self.truth(1);
                let (a, then) = self.block(depth - 1, in_loop, in_function);
                let (b, otherwise) = self.block(depth - 1, in_loop, in_function);
                code(format!("if {c} {{\n{a}\n}} else {{\n{b}\n}}"), move |t| {
                    if test(t)? { then(t) } else { otherwise(t) }
                })
            }
            2..=4 if depth > 0 => self.repeat(depth - 1, in_function),
            5 | 6 if in_loop => {
                let ((c, test), breaks) = (self.truth(1), self.below(2) == 0);
                let word = if breaks { "break" } else { "continue" };
                code(format!("if {c} {{ {word} }}"), move |t| match test(t)? {
                    true => Err(if breaks { Exit::Break } else { Exit::Continue }),
                    false => Ok(()),
                })
            }
            7 if in_function => {
                let ((c, test), (a, x)) = (self.truth(1), self.number(0));
                code(format!("if {c} {{ return {a} }}"), move |t| {
                    match test(t)? {
                        true => Err(Exit::Return(x(t)?)),
                        false => Ok(()),
                    }
                })
            }
            8 => {
                let ((a, x), (b, y)) = (self.number(1), self.number(1));
                code(format!("xs[1 + {a} % 3] = {b}\nxs = sort(xs)"), move |t| {
                    let place = x(t)?.rem_euclid(3) as usize;
                    t.list[place] = y(t)?;
                    t.list.sort_unstable();
                    Ok(())
                })
            }
            9 | 10 => {
                let (a, x) = self.number(2);
                code(format!("v{variable} = {a}"), move |t| {
                    x(t).and_then(|it| t.set(variable, it))
                })
            }
            way => {
                let ((a, x), variable) = (self.number(2), if way == 11 { variable } else { 3 });
                code(format!("v{variable} += {a}"), move |t| {
                    x(t).and_then(|it| t.set(variable, t.numbers[variable] + it))
                })
            }
        }
    }

    fn repeat(&mut self, depth: u32, in_function: bool) -> Code<()> {
        let is_counted = self.below(2) == 0;
        let (c, test) = if is_counted {
            code(String::new(), |_| Ok(true))
        } else {
            self.truth(0)
        };
        let (turns, (b, body)) = (2 + self.below(2), self.block(depth, true, in_function));
        let text = match is_counted {
            true => format!("for i in 1..{turns} {{\n{b}\n}}"),
            false => format!(
                "let n{depth} = 0\nwhile n{depth} < {turns} and {c} {{\nn{depth} += 1\n{b}\n}}"
            ),
        };
        code(text, move |t| {
            for _ in 0..turns {
                match test(t)?.then(|| body(t)) {
                    None | Some(Err(Exit::Break)) => break,
                    Some(Ok(()) | Err(Exit::Continue)) => {}
                    Some(other) => return other,
                }
            }
            Ok(())
        })
    }
}
