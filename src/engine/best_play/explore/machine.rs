//! Runs steps from one point to the next.

use crate::engine::best_play::code::{Slot, Step};
use crate::program::{BinOp, Fault, Operand, WORK_LIMIT};

pub(super) struct Machine {
    pub slots: Vec<i32>,
    /// How many steps it has run.
    pub steps_run: usize,
    sorted: Vec<i32>,
}

impl Machine {
    pub fn new(slots: &[i32]) -> Self {
        Self {
            slots: slots.to_vec(),
            steps_run: 0,
            sorted: Vec::new(),
        }
    }

    #[inline]
    pub fn load(&mut self, slots: &[Slot], values: &[i32]) {
        for (slot, value) in slots.iter().zip(values) {
            self.slots[*slot as usize] = *value;
        }
    }

    /// Gives the point that it stops at, and what was paid on the way.
    #[inline]
    pub fn run(&mut self, steps: &[Step], from: u32) -> Result<(usize, f64), Fault> {
        let slots = &mut self.slots[..];
        let (mut at, mut paid, mut turns, mut count) = (from as usize, 0.0, 0, 0);
        let read = |slots: &[i32], operand: Operand| match operand {
            Operand::Reg(reg) => slots[reg.index()],
            Operand::Const(value) => value,
        };
        loop {
            let step = &steps[at];
            (at, count) = (at + 1, count + 1);
            match *step {
                Step::Binary(op, out, a, b) => {
                    let (a, b) = (slots[a as usize], slots[b as usize]);
                    // The commonest are named, so that they are worked out in line.
                    slots[out as usize] = match op {
                        BinOp::Add => BinOp::Add.apply(a, b),
                        BinOp::Lt => BinOp::Lt.apply(a, b),
                        BinOp::Eq => BinOp::Eq.apply(a, b),
                        _ => op.apply(a, b),
                    };
                }
                Step::Select(out, test, a, b) => {
                    let taken = if slots[test as usize] != 0 { a } else { b };
                    slots[out as usize] = slots[taken as usize];
                }
                Step::Other(out, ref op) => slots[out as usize] = op.evaluate(|it| read(slots, it)),
                Step::Sort(ref sort) => {
                    sort.evaluate(|it| read(slots, it), &mut self.sorted);
                    for ((_, reg), value) in sort.outputs.iter().zip(&self.sorted) {
                        slots[reg.index()] = *value;
                    }
                    count += 4 * sort.items.len();
                }
                Step::Copy(to, from) => slots[to as usize] = slots[from as usize],
                Step::Check(ok, shown, site) if slots[ok as usize] == 0 => {
                    let shown = slots[shown as usize];
                    return Err(Fault::Failed { site, shown });
                }
                Step::Check(..) => {}
                Step::Pay(slot, times) => paid += times * f64::from(slots[slot as usize]),
                Step::Jump(to) => at = to as usize,
                Step::JumpUnless(test, to) if slots[test as usize] == 0 => at = to as usize,
                Step::JumpUnless(..) => {}
                Step::Turn(site) if turns == WORK_LIMIT => return Err(Fault::TooMuchWork(site)),
                Step::Turn(_) => turns += 1,
                Step::Stop(point) => {
                    self.steps_run += count;
                    return Ok((point as usize, paid));
                }
            }
        }
    }
}
