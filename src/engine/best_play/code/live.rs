//! Finds the registers that are live at each point, by walking back from each read to a write.

use smallvec::SmallVec;

use super::steps::{Code, PointKind, Slot, Step};
use crate::engine::best_play::work::{Halt, Work};
use crate::program::Operand;

type Slots = SmallVec<[Slot; 4]>;

pub(super) fn mark(code: &mut Code, work: &mut Work) -> Result<(), Halt> {
    let count = code.steps.len();
    let mut before = vec![SmallVec::<[u32; 2]>::new(); count + 1];
    let mut readers = vec![Vec::new(); code.slots.len()];
    let mut is_written = vec![false; code.slots.len()];
    let mut writes = Vec::new();
    for (at, step) in (0..).zip(&code.steps) {
        if let Step::Jump(to) | Step::JumpUnless(_, to) = step {
            before[*to as usize].push(at);
        }
        if !matches!(step, Step::Jump(_)) {
            before[at as usize + 1].push(at);
        }
        let (read, written) = effects(code, step);
        (read.iter()).for_each(|slot| readers[*slot as usize].push(at));
        (written.iter()).for_each(|slot| is_written[*slot as usize] = true);
        writes.push(written);
    }
    let mut marks = vec![Slot::MAX; count];
    for (slot, mut open) in (0..).zip(readers) {
        while let Some(at) = open.pop().filter(|_| is_written[slot as usize]) {
            if std::mem::replace(&mut marks[at as usize], slot) == slot {
                continue;
            }
            work.spend(20)?;
            if let Step::Stop(point) = code.steps[at as usize] {
                code.points[point as usize].live.push(slot);
            }
            let earlier = before[at as usize].iter();
            open.extend(earlier.filter(|it| !writes[**it as usize].contains(&slot)));
        }
    }
    Ok(())
}

/// The slots that a step reads, and those that it writes.
fn effects(code: &Code, step: &Step) -> (Slots, Slots) {
    let (mut read, mut written) = (Slots::new(), Slots::new());
    let mut reads = |operand: Operand| read.extend(operand.reg().map(|reg| reg.0));
    match step {
        Step::Binary(_, out, a, b) => return ([*a, *b][..].into(), [*out][..].into()),
        Step::Select(out, test, a, b) => return ([*test, *a, *b][..].into(), [*out][..].into()),
        Step::Copy(out, from) => return ([*from][..].into(), [*out][..].into()),
        Step::Other(out, op) => {
            op.each_operand(reads);
            written.push(*out);
        }
        Step::Sort(sort) => {
            sort.items.iter().copied().for_each(reads);
            written.extend(sort.outputs.iter().map(|(_, reg)| reg.0));
        }
        Step::Check(ok, shown, _) => read.extend([*ok, *shown]),
        Step::Pay(slot, _) | Step::JumpUnless(slot, _) => read.push(*slot),
        Step::Jump(_) | Step::Turn(_) => {}
        Step::Stop(point) => match &code.points[*point as usize].kind {
            PointKind::Start => {}
            PointKind::Choice(choice) => {
                choice.each_operand(reads);
                written.push(choice.output.0);
            }
            PointKind::Stretch(stretch) => {
                stretch.inputs.iter().for_each(|reg| reads((*reg).into()));
                written.extend(stretch.outputs.iter().map(|reg| reg.0));
            }
            PointKind::End(results) => results.iter().copied().for_each(reads),
        },
    }
    (read, written)
}
