//! A program as text. It leaves out places, and numbers the registers in order, so that two programs
//! with the same listing have the same odds.

use std::fmt::{Display, Formatter, Result};

use rustc_hash::FxHashMap;

use super::{ArrayOp, Op, Operand, Program, Reg, Stmt, visit};

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let listing = Listing::new(&self.body);
        listing.block(f, &self.body, 0)?;
        for measure in &self.measures {
            let (value, given) = (listing.name(measure.value), listing.name(measure.given));
            writeln!(
                f,
                "measure {} = {value} given {given}: {:?}",
                measure.name, measure.kind
            )?;
        }
        Ok(())
    }
}

struct Listing {
    numbers: FxHashMap<Reg, Reg>,
}

/// A block and the one value that it gives.
pub(crate) fn listing(block: &[Stmt], value: Reg) -> String {
    let listing = Listing::new(block);
    let statements = std::fmt::from_fn(|f| listing.block(f, block, 0));
    format!("{statements}give {}", listing.name(value))
}

impl Listing {
    fn new(block: &[Stmt]) -> Self {
        let mut numbers = FxHashMap::default();
        visit(block, &mut |stmt| {
            stmt.each_output(|reg| numbers.extend([(reg, Reg(numbers.len() as u32))]))
        });
        Self { numbers }
    }

    fn renumber(&self, operand: Operand) -> Operand {
        operand
            .reg()
            .and_then(|reg| self.numbers.get(&reg))
            .map_or(operand, |reg| (*reg).into())
    }

    fn name(&self, operand: impl Into<Operand>) -> String {
        match self.renumber(operand.into()) {
            Operand::Reg(reg) => format!("r{}", reg.0),
            Operand::Const(value) => value.to_string(),
        }
    }

    fn names<T: Copy + Into<Operand>>(&self, operands: &[T]) -> String {
        operands
            .iter()
            .map(|operand| self.name(*operand))
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn op(&self, op: &Op) -> String {
        match op {
            Op::Binary(op, a, b) => format!("{op:?} {}", self.names(&[*a, *b])),
            Op::Select(condition, a, b) => format!("Select {}", self.names(&[*condition, *a, *b])),
            Op::Choose(position, items) => {
                format!("Choose {} of {}", self.name(*position), self.names(items))
            }
            Op::Array(ArrayOp::Of(items)) => format!("Array {}", self.names(items)),
            &Op::Array(ArrayOp::Load { array, position }) => {
                format!("Load {}", self.names(&[array, position]))
            }
            &Op::Array(ArrayOp::Store {
                array,
                position,
                value,
            }) => format!("Store {}", self.names(&[array, position, value])),
            Op::Lookup {
                index,
                first,
                values,
            } => {
                format!("Lookup {} from {first} in {values:?}", self.name(*index))
            }
        }
    }

    fn block(&self, f: &mut Formatter<'_>, block: &[Stmt], depth: usize) -> Result {
        let pad = "  ".repeat(depth.min(40));
        for stmt in block {
            match stmt {
                Stmt::Let(reg, op) => writeln!(f, "{pad}{} = {}", self.name(*reg), self.op(op))?,
                Stmt::Roll(roll) => {
                    let (outputs, roll) = (
                        self.names(&roll.outputs),
                        roll.map(|operand| self.renumber(operand)),
                    );
                    write!(
                        f,
                        "{pad}{outputs} = Roll {:?} of {:?} {:?}",
                        roll.count, roll.faces, roll.reading
                    )?;
                    if !roll.throws_once() || !roll.keeps.is_empty() {
                        write!(
                            f,
                            " {:?}",
                            (roll.reroll_once, roll.reroll, roll.explode, &roll.keeps)
                        )?;
                    }
                    writeln!(f)?;
                }
                Stmt::Order { items, outputs } => writeln!(
                    f,
                    "{pad}{} = Order {}",
                    self.names(outputs),
                    self.names(items)
                )?,
                Stmt::Sort(sort) => {
                    let (places, outputs): (Vec<_>, Vec<_>) = sort.outputs.iter().copied().unzip();
                    let (outputs, items) = (self.names(&outputs), self.names(&sort.items));
                    writeln!(f, "{pad}{outputs} = Sort {places:?} of {items}")?;
                }
                Stmt::Deal(deal) => {
                    writeln!(f, "{pad}deal {} of {}", deal.drawn, deal.size)?;
                    for field in &deal.fields {
                        let (outputs, deck) = (self.names(&field.outputs), self.names(&field.deck));
                        writeln!(f, "{pad}  {outputs} from {deck}")?;
                    }
                }
                Stmt::Share(share) => {
                    let (output, left) = (self.name(share.output), self.name(share.left));
                    writeln!(
                        f,
                        "{pad}{output} = Share {} of {left} by {:?}",
                        share.enough, share.odds
                    )?;
                }
                Stmt::Draw {
                    key,
                    table,
                    outputs,
                } => {
                    writeln!(
                        f,
                        "{pad}{} = Draw {} from {:?}",
                        self.names(outputs),
                        self.name(*key),
                        table.rows
                    )?;
                }
                Stmt::Check { ok, .. } => writeln!(f, "{pad}check {}", self.name(*ok))?,
                Stmt::Choice(choice) => {
                    let mut limits = Vec::new();
                    choice.each_limit(|operand| limits.push(operand));
                    let (output, limits) = (self.name(choice.output), self.names(&limits));
                    writeln!(f, "{pad}{output} = {:?} {limits}", choice.place.chooser)?;
                }
                Stmt::If(branch) => {
                    writeln!(f, "{pad}if {}", self.name(branch.condition))?;
                    self.block(f, &branch.then, depth + 1)?;
                    writeln!(f, "{pad}else")?;
                    self.block(f, &branch.otherwise, depth + 1)?;
                    for merge in &branch.results {
                        writeln!(
                            f,
                            "{pad}merge {} of {}",
                            self.name(merge.output),
                            self.names(&[merge.then, merge.otherwise])
                        )?;
                    }
                    writeln!(f, "{pad}end")?;
                }
                Stmt::Loop(repeat) => {
                    for carried in &repeat.carried {
                        writeln!(
                            f,
                            "{pad}carry {} as {}",
                            self.name(carried.reg),
                            self.names(&[carried.first, carried.next])
                        )?;
                    }
                    writeln!(f, "{pad}while {}", self.name(repeat.condition))?;
                    self.block(f, &repeat.body, depth + 1)?;
                    writeln!(f, "{pad}end")?;
                }
                Stmt::Note(_) => {}
            }
        }
        Ok(())
    }
}
