//! Removes whatever neither a measure nor a fault depends on. It marks what is needed from the last
//! statement back, again until no loop needs more, and then drops the rest.

use crate::program::{Block, Operand, Program, Range, Reg, Stmt};

pub(super) fn remove(program: &mut Program) {
    let mut liveness = Liveness {
        live: vec![false; program.ranges.len()],
        ranges: &program.ranges,
        grew: true,
    };
    for measure in &program.measures {
        liveness.need(measure.value);
        liveness.need(measure.given);
    }
    // A loop's later turns may need what an earlier sweep passed over.
    while std::mem::take(&mut liveness.grew) {
        liveness.mark(&program.body);
    }
    liveness.sweep(&mut program.body);
    program.lengths.retain(|reg, _| liveness.is_live(*reg));
}

struct Liveness<'a> {
    live: Vec<bool>,
    ranges: &'a [Range],
    /// Whether a carried register became live after its loop's body was marked.
    grew: bool,
}

impl Liveness<'_> {
    fn need(&mut self, operand: Operand) {
        if let Operand::Reg(reg) = operand {
            self.live[reg.index()] = true;
        }
    }

    fn is_live(&self, reg: Reg) -> bool {
        self.live[reg.index()]
    }

    /// Whether it has a live output or can fault, leaving aside the statements nested in it.
    fn matters(&self, stmt: &Stmt) -> bool {
        let mut matters = match stmt {
            Stmt::Check { .. } | Stmt::Choice(_) | Stmt::Note(_) => true,
            Stmt::Roll(roll) => roll.can_overflow(self.ranges),
            Stmt::Loop(repeat) => repeat.most_turns.is_none(),
            _ => false,
        };
        stmt.each_output(|reg| matters |= self.is_live(reg));
        matters
    }

    /// Marks what a block needs, and says whether any of it must stay.
    fn mark(&mut self, block: &[Stmt]) -> bool {
        let mut any = false;
        for stmt in block.iter().rev() {
            let mut stays = self.matters(stmt);
            match stmt {
                Stmt::If(branch) => {
                    for merge in &branch.results {
                        if self.is_live(merge.output) {
                            self.need(merge.then);
                            self.need(merge.otherwise);
                        }
                    }
                    stays |= self.mark(&branch.then) | self.mark(&branch.otherwise);
                    if stays {
                        self.need(branch.condition);
                    }
                }
                Stmt::Loop(repeat) => {
                    if stays {
                        self.need(repeat.condition.into());
                    }
                    let mut marked = 0;
                    for carried in &repeat.carried {
                        if self.is_live(carried.reg) {
                            marked += 1;
                            self.need(carried.first);
                            self.need(carried.next);
                        }
                    }
                    stays |= self.mark(&repeat.body);
                    if stays {
                        self.need(repeat.condition.into());
                    }
                    let live = repeat
                        .carried
                        .iter()
                        .filter(|carried| self.is_live(carried.reg))
                        .count();
                    self.grew |= live > marked;
                }
                Stmt::Deal(deal) => {
                    for field in &deal.fields {
                        if field.outputs.iter().any(|reg| self.is_live(*reg)) {
                            field.deck.iter().for_each(|card| self.need(*card));
                        }
                    }
                }
                _ if stays => stmt.each_operand(|operand| self.need(operand)),
                _ => {}
            }
            any |= stays;
        }
        any
    }

    fn sweep(&self, block: &mut Block) {
        block.retain_mut(|stmt| match stmt {
            Stmt::If(branch) => {
                branch.results.retain(|merge| self.is_live(merge.output));
                self.sweep(&mut branch.then);
                self.sweep(&mut branch.otherwise);
                !(branch.results.is_empty()
                    && branch.then.is_empty()
                    && branch.otherwise.is_empty())
            }
            Stmt::Loop(repeat) => {
                repeat.carried.retain(|carried| self.is_live(carried.reg));
                self.sweep(&mut repeat.body);
                self.is_live(repeat.condition)
            }
            Stmt::Sort(sort) => {
                sort.outputs.retain(|(_, reg)| self.is_live(*reg));
                !sort.outputs.is_empty()
            }
            Stmt::Deal(deal) => {
                deal.retain(|reg| self.is_live(reg));
                deal.drawn > 0
            }
            _ => self.matters(stmt),
        });
    }
}
