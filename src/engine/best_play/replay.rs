//! Writes a strategy into its program, as ordinary look-ups that every engine can run.
//!
//! The table of one choice is a decision diagram with a level for each register of the situation. A level is
//! `state = entries[state + value]`, and the last state is the option. Rows that are alike are shared, and a level
//! that never matters is left out.

use rustc_hash::FxHashMap;

use crate::program::{BinOp, Block, Builder, Choice, Op, Operand, Program, Range, Reg, Stmt};

/// A register with values too far apart for a row is taken in digits of this many bits.
const DIGIT_BITS: u32 = 4;

/// The option to take in each situation that arises at one choice.
pub(super) struct Table<'k> {
    pub registers: &'k [u32],
    pub rows: Vec<(&'k [i32], i32)>,
}

/// What stands in the place of a choice.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Plain,
    /// A choice of the one option, so that the solver still sees where its stretches end.
    Marked,
}

/// A choice with no table takes its first open option.
pub(super) fn replay(program: &Program, diagrams: &FxHashMap<Reg, Diagram>, form: Form) -> Program {
    let mut program = program.clone();
    let mut builder = Builder::extending(std::mem::take(&mut program.ranges));
    rewrite(&mut program.body, &mut |choice| {
        builder.open();
        let number = option(&mut builder, choice, diagrams.get(&choice.output));
        match form {
            Form::Plain => builder.define(choice.output, Op::Binary(BinOp::Add, number, 0.into())),
            Form::Marked => builder.push(Stmt::Choice(Box::new(Choice {
                first: number,
                last: number,
                items: Vec::new(),
                variables: Vec::new(),
                place: choice.place.clone(),
                ..*choice
            }))),
        }
        builder.close()
    });
    program.ranges = builder.ranges;
    program
}

fn rewrite(block: &mut Block, replace: &mut impl FnMut(&Choice) -> Block) {
    for mut stmt in std::mem::take(block) {
        match &mut stmt {
            Stmt::Choice(choice) => {
                block.extend(replace(choice));
                continue;
            }
            Stmt::If(branch) => {
                rewrite(&mut branch.then, replace);
                rewrite(&mut branch.otherwise, replace);
            }
            Stmt::Loop(repeat) => rewrite(&mut repeat.body, replace),
            _ => {}
        }
        block.push(stmt);
    }
}

/// A situation in a cut tail is in no table, and may read any entry. It still gets an option that is open.
fn option(builder: &mut Builder, choice: &Choice, diagram: Option<&Diagram>) -> Operand {
    let mut number = diagram.map_or(choice.first, |diagram| diagram.write(builder));
    number = builder.binary(BinOp::Max, number, choice.first);
    number = builder.binary(BinOp::Min, number, choice.last);
    let flags: Box<[Operand]> = choice.items.iter().map(|item| item.is_open).collect();
    if flags.iter().all(|flag| *flag == Operand::TRUE) {
        return number;
    }
    let mut first = choice.last;
    for (position, flag) in flags.iter().enumerate().rev() {
        first = builder.select(*flag, (position as i32 + 1).into(), first);
    }
    let is_open = builder.op(Op::Choose(number, flags));
    builder.select(is_open, number, first)
}

/// A register, or some of its bits.
#[derive(Clone, Copy)]
struct Digit {
    column: usize,
    shift: u32,
    is_top: bool,
}

impl Digit {
    fn of(self, key: &[i32]) -> i32 {
        let bits = key[self.column] >> self.shift;
        if self.is_top {
            bits
        } else {
            bits & ((1 << DIGIT_BITS) - 1)
        }
    }
}

struct Level {
    reg: Reg,
    digit: Digit,
    /// The digit's least value.
    low: i32,
    entries: Vec<i32>,
}

pub(super) struct Diagram {
    first: i32,
    levels: Vec<Level>,
}

impl Diagram {
    /// The table must have a row.
    pub fn new(mut table: Table) -> Self {
        table.rows.sort_unstable();
        let (mut states, mut levels) = (table.rows, Vec::new());
        for (column, reg) in table.registers.iter().enumerate().rev() {
            let mut digit = Digit {
                column,
                shift: 0,
                is_top: true,
            };
            loop {
                let spans = runs(&states, digit).map(|run| span(run, digit).count());
                let whole = Range::around(&Vec::from_iter(states.iter().map(|it| digit.of(it.0))));
                let room = (1 << DIGIT_BITS) * states.len() as u64 + 1_000;
                digit.is_top = spans.sum::<u64>() <= room && whole.count() <= 1 << 28;
                levels.extend(level(&mut states, Reg(*reg), digit));
                if digit.is_top {
                    break;
                }
                (digit.shift, digit.is_top) = (digit.shift + DIGIT_BITS, true);
            }
        }
        levels.reverse();
        Self {
            first: states[0].1,
            levels,
        }
    }

    fn write(&self, builder: &mut Builder) -> Operand {
        let mut state = Operand::Const(self.first);
        for level in &self.levels {
            let mut digit = builder.binary(BinOp::Div, level.reg, 1 << level.digit.shift);
            if !level.digit.is_top {
                digit = builder.binary(BinOp::Mod, digit, 1 << DIGIT_BITS);
            }
            let place = builder.binary(BinOp::Sub, digit, level.low);
            let index = builder.binary(BinOp::Add, state, place);
            let lookup = Op::Lookup {
                index,
                first: 0,
                values: level.entries[..].into(),
            };
            state = match index {
                Operand::Const(index) => lookup.evaluate(|_| index).into(),
                _ => builder.op(lookup),
            };
        }
        state
    }
}

/// A key, and what it leads to.
type State<'k> = (&'k [i32], i32);

/// The states that agree in all before this digit.
fn runs<'a, 'k>(states: &'a [State<'k>], digit: Digit) -> impl Iterator<Item = &'a [State<'k>]> {
    let above = move |key: &[i32]| match digit.is_top {
        true => 0,
        false => i64::from(key[digit.column]) >> (digit.shift + DIGIT_BITS),
    };
    states.chunk_by(move |(a, _), (b, _)| {
        above(a) == above(b) && a.iter().zip(*b).take(digit.column).all(|(a, b)| a == b)
    })
}

fn span(run: &[State], digit: Digit) -> Range {
    Range {
        low: digit.of(run[0].0),
        high: digit.of(run[run.len() - 1].0),
    }
}

/// Makes each run of states into one, which leads to its row. `None` if the digit never matters.
fn level(states: &mut Vec<State>, reg: Reg, digit: Digit) -> Option<Level> {
    if runs(states, digit).all(|run| run.iter().all(|state| state.1 == run[0].1)) {
        *states = runs(states, digit).map(|run| run[0]).collect();
        return None;
    }
    let low = states.iter().map(|(key, _)| digit.of(key)).min()?;
    let (mut entries, mut starts) = (Vec::new(), FxHashMap::<Vec<i32>, i32>::default());
    let merged = runs(states, digit).map(|run| {
        let (first, mut row) = (span(run, digit).low, Vec::new());
        for (key, next) in run {
            row.resize((digit.of(key) - first + 1) as usize, *next);
        }
        let start = starts.entry(row).or_insert_with_key(|row| {
            entries.extend(row);
            (entries.len() - row.len()) as i32
        });
        (run[0].0, *start - (first - low))
    });
    *states = merged.collect();
    Some(Level {
        reg,
        digit,
        low,
        entries,
    })
}
