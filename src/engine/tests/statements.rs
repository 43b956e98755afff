//! Random statements and whole scripts, each with its meaning, as `expressions` writes expressions.

use super::brute::Throws;
use super::expressions::{Code, Exit, Meaning, Outcome, Trial, Writer, arithmetic, code, place};

/// Where a statement stands.
#[derive(Clone, Copy)]
struct Within {
    function: bool,
    repeat: bool,
    depth: u32,
}

pub(super) struct Script {
    pub text: String,
    pub given: Option<&'static str>,
    /// Whether `given` holds, and then the measures.
    pub meaning: Meaning<Vec<i32>>,
}

impl Script {
    pub fn new(tape: Vec<u8>) -> Self {
        let mut writer = Writer {
            tape: tape.into_iter(),
            numbers: 2,
            rolls: 2,
            function: None,
        };
        let given = writer.one_of(&[None, None, Some("v0 % 2 == 1")]);
        let (body, steps) = writer.block(Within {
            function: true,
            repeat: false,
            depth: 1,
        });
        let (last, value) = writer.number(1);
        writer.function = Some(std::rc::Rc::new(move |t| match steps(t) {
            Err(Exit::Return(value)) => Ok(value),
            other => other.and_then(|()| value(t)),
        }));
        (writer.numbers, writer.rolls) = (3, 8);
        let top = Within {
            function: false,
            repeat: false,
            depth: 2,
        };
        let ((start, list), (first, opening), (second, closing)) =
            (writer.list(0), writer.block(top), writer.block(top));
        let ((a, x), (b, y)) = (writer.number(2), writer.number(1));
        let text = format!(
            "fn f(v0, xs, r, v1 = 0) {{\n{body}\n{last}\n}}\nlet v0 = d3\nlet v1 = 2\nlet v2 = 0\nlet r = {{ a: d2, b: 1 }}\n\
             let xs = [1, 3, 2, 2]\nxs = {start}\n{first}\n{second}\n\
             let results = [{a}, {b}, v1, v2, xs[2], r.b, f(0, xs, r)]\nresults"
        );
        let calls = writer.function.unwrap();
        let (_, meaning) = code(String::new(), move |t| {
            t.numbers = vec![t.throw(3)?, 2, 0];
            t.record = [t.throw(2)?, 1];
            t.list = list(t)?;
            opening(t)?;
            closing(t)?;
            let is_met = given.is_none() || t.numbers[0] % 2 != 0;
            let mut values = vec![
                is_met.into(),
                x(t)?,
                y(t)?,
                t.numbers[1],
                t.numbers[2],
                t.list[1],
                t.record[1],
            ];
            t.numbers = vec![0, 0];
            values.push(calls(t)?);
            Ok(values)
        });
        Self {
            text,
            given,
            meaning,
        }
    }

    pub fn run(&self, throws: &mut Throws) -> Outcome<Vec<i32>> {
        (self.meaning)(&mut Trial {
            throws,
            numbers: Vec::new(),
            list: vec![1, 3, 2, 2],
            record: [0; 2],
        })
    }
}

/// Whether a loop goes on after a turn that ended so.
fn goes_on(outcome: Outcome<()>) -> Outcome<bool> {
    match outcome {
        Ok(()) | Err(Exit::Continue) => Ok(true),
        Err(Exit::Break) => Ok(false),
        Err(exit) => Err(exit),
    }
}

fn each(
    trial: &mut Trial,
    items: impl IntoIterator<Item = i32>,
    body: &Meaning<()>,
) -> Outcome<()> {
    for item in items {
        if !goes_on(trial.with(item, body))? {
            break;
        }
    }
    Ok(())
}

impl Writer {
    fn block(&mut self, within: Within) -> Code<()> {
        let (texts, steps): (Vec<_>, Vec<_>) =
            (0..=self.below(3)).map(|_| self.statement(within)).unzip();
        code(texts.join("\n"), move |t| {
            steps.iter().try_for_each(|step| step(t))
        })
    }

    fn statement(&mut self, within: Within) -> Code<()> {
        let inner = Within {
            depth: within.depth.saturating_sub(1),
            ..within
        };
        match self.below(if within.depth == 0 { 9 } else { 16 }) {
            3 => {
                let ((at, position), (a, x)) = (self.small(4, 1), self.number(1));
                code(format!("xs[{at}] -= {a}"), move |t| {
                    let (position, value) = (position(t)?, x(t)?);
                    t.list[place(position)?] = arithmetic("-", t.list[place(position)?], value)?;
                    Ok(())
                })
            }
            4 => {
                let (list, items) = self.list(2);
                code(format!("xs = {list}"), move |t| {
                    items(t).map(|items| t.list = items)
                })
            }
            5 => {
                let (a, x) = self.number(2);
                code(format!("r = r + {{ a: r.b, b: {a} }}"), move |t| {
                    x(t).map(|b| t.record = [t.record[1], b])
                })
            }
            6..9 if within.function || within.repeat => {
                let ((c, holds), (a, x)) = (self.truth(1), self.number(0));
                match self.below(3) {
                    0 if within.repeat => code(format!("if {c} {{ break }}"), move |t| {
                        exit_if(holds(t)?, Exit::Break)
                    }),
                    _ if !within.function => code(format!("if {c} {{ continue }}"), move |t| {
                        exit_if(holds(t)?, Exit::Continue)
                    }),
                    _ => code(format!("if {c} {{ return {a} }}"), move |t| {
                        if holds(t)? {
                            Err(Exit::Return(x(t)?))
                        } else {
                            Ok(())
                        }
                    }),
                }
            }
            8 => {
                let (a, x) = self.number(1);
                code(format!(r#"require({a} != 6, "no sixes")"#), move |t| {
                    exit_if(x(t)? == 6, Exit::Fault("Required"))
                })
            }
            9 | 10 => {
                let ((c, holds), (a, then), (b, otherwise)) =
                    (self.truth(1), self.block(inner), self.block(inner));
                code(format!("if {c} {{\n{a}\n}} else {{\n{b}\n}}"), move |t| {
                    if holds(t)? { then(t) } else { otherwise(t) }
                })
            }
            11..16 => self.repeat(Within {
                repeat: true,
                ..inner
            }),
            _ => {
                let (index, op, (a, x)) = (
                    self.below(self.numbers.min(3)),
                    self.one_of(&["+", "", "-", "", "*"]),
                    self.number(2),
                );
                // In a function the third number is a loop's own, which is left alone.
                let index = if within.function { index % 2 } else { index };
                code(format!("v{index} {op}= {a}"), move |t| {
                    let value = x(t)?;
                    t.numbers[index] = if op.is_empty() {
                        value
                    } else {
                        arithmetic(op, t.numbers[index], value)?
                    };
                    Ok(())
                })
            }
        }
    }

    fn repeat(&mut self, within: Within) -> Code<()> {
        // A roll in a loop is rolled many times.
        let spare = self.rolls - self.rolls.min(1);
        self.rolls -= spare;
        let (name, (body, steps)) = self.with(|writer| writer.block(within));
        self.rolls = (self.rolls + spare).saturating_sub(2 * (1 - self.rolls));
        match self.below(5) {
            0 => code(format!("for {name} in 1..2 {{\n{body}\n}}"), move |t| {
                each(t, 1..=2, &steps)
            }),
            1 => {
                let ((a, x), (b, y)) = (self.small(2, 0), self.small(3, 1));
                code(format!("for {name} in {a}..{b} {{\n{body}\n}}"), move |t| {
                    let items = x(t)?..=y(t)?;
                    each(t, items, &steps)
                })
            }
            2 => {
                let (list, items) = self.list(1);
                code(format!("for {name} in {list} {{\n{body}\n}}"), move |t| {
                    let items = items(t)?;
                    each(t, items, &steps)
                })
            }
            choice => {
                let endless = choice == 3 && self.may_roll(3);
                let (c, holds) = if endless {
                    code("d4 == 1".into(), |t| Ok(t.throw(4)? == 1))
                } else {
                    self.truth(1)
                };
                let (turns, most) = (
                    format!("turns{}", self.numbers),
                    if endless { i32::MAX } else { 3 },
                );
                let bound = if endless {
                    String::new()
                } else {
                    format!("{turns} < 3 and ")
                };
                let text = format!(
                    "let {turns} = 0\nwhile {bound}{c} {{\n{turns} += 1\nlet {name} = {turns}\n{body}\n}}"
                );
                code(text, move |t| {
                    for turn in 1..=most {
                        if !holds(t)? || !goes_on(t.with(turn, &steps))? {
                            break;
                        }
                    }
                    Ok(())
                })
            }
        }
    }
}

fn exit_if(holds: bool, exit: Exit) -> Outcome<()> {
    if holds { Err(exit) } else { Ok(()) }
}
