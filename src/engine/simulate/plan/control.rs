//! Branches and loops to *regions*, which run under a mask of their own and can pack their lanes.
//!
//! Trials in a batch go different ways, so each arm of an `if` runs under the outer mask narrowed by
//! the condition, and a selection then takes each lane's result from its own arm:
//!
//! ```text
//! outer mask  1  1  1  0
//! condition   1  0  1  1
//! then mask   1  0  1  0     gives  5  ?  2  ?
//! else mask   0  1  0  0     gives  ?  9  ?  ?
//! result                            5  9  2  ?
//! ```
//!
//! A loop's mask narrows after each turn, and a lane that has left it keeps its carried values.
//! A region lists the columns that it reads and writes, since packing moves only those.

use rustc_hash::FxHashSet;

use super::planner::BatchPlanner;
use super::storage::StorageId;
use crate::engine::simulate::columns::Slot;
use crate::engine::simulate::inputs::{Input, Test, Tests};
use crate::engine::simulate::steps::{ColumnStep, LaneLoop, LaneStep, Region, Update};
use crate::program::{Carried, If, Loop, Merge, Operand, Reg, Stmt, size};

/// An arm that costs no more than this is run for every lane, with no look at its mask.
const CHEAP_ARM: usize = 10;
/// A turn counts as one more for each so many statements, so that an endless loop is found soon however long it is.
const LONG_TURN: usize = 200;

impl BatchPlanner<'_> {
    /// Plans a block as a region of its own. Also gives its own registers among `results`, which the caller releases.
    /// `finish` plans whatever ends it.
    fn region(
        &mut self,
        (block, mask): (&[Stmt], Slot),
        (results, owned): (&[Operand], &[Reg]),
        finish: impl FnOnce(&mut Self, &[Reg]),
    ) -> (Region, Vec<Reg>) {
        let (outer, mark) = (std::mem::take(&mut self.steps), self.storages.mark());
        let own = self.block(block, mask, results, owned);
        finish(self, &own);
        let steps = std::mem::replace(&mut self.steps, outer);
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for reg in self.fused.columns_read(block) {
            match self.storages.of(reg.into()) {
                None => inputs.push(self.slot_of[reg.index()]),
                Some(storage) if self.aliases.contains(&reg) => self.reads_alias(storage),
                Some(_) => {}
            }
        }
        let is_plain = |reg: &&Reg| !self.program.lengths.contains_key(reg);
        outputs.extend(
            own.iter()
                .filter(is_plain)
                .map(|reg| self.slot_of[reg.index()]),
        );
        self.storages.add_moved(mark, &mut inputs, &mut outputs);
        let region = Region {
            mask,
            cost: steps
                .iter()
                .map(LaneStep::cost)
                .fold(0, usize::saturating_add),
            steps,
            inputs,
            outputs,
        };
        (region, own)
    }

    pub(super) fn branch(
        &mut self,
        (stmt, branch): (&Stmt, &If),
        mask: Slot,
        is_read_later: impl Fn(Reg) -> bool,
    ) {
        let lengths = &self.program.lengths;
        let (arrays, scalars): (Vec<&Merge>, Vec<_>) =
            (branch.results.iter()).partition(|merge| lengths.contains_key(&merge.output));
        let mut owned = Vec::new();
        if !lengths.is_empty() {
            owned = self.fused.columns_read(std::slice::from_ref(stmt));
            owned.retain(|reg| lengths.contains_key(reg) && !is_read_later(*reg));
        }
        // Best of all is the storage of an array that one arm leaves as it was.
        let mut targets = vec![None; arrays.len()];
        for (index, merge) in arrays.iter().enumerate() {
            self.claim(&mut targets, index, &[merge.then, merge.otherwise], &owned);
        }
        let (mut spent, mut masks) = (Vec::new(), Vec::new());
        // An arm's mask tells the arms apart as well as the condition does, which may have no column.
        let mut takes_then = None;
        let mut arms = [(&branch.then, true), (&branch.otherwise, false)];
        arms.sort_by_key(|(arm, _)| arm.is_empty());
        for (arm, taken) in arms {
            let result = |merge: &Merge| if taken { merge.then } else { merge.otherwise };
            let is_in_place = |(merge, target): (&&Merge, &Option<StorageId>)| {
                target.is_some()
                    && self
                        .storages
                        .of(result(merge))
                        .is_none_or(|it| Some(it) == *target)
            };
            if arm.is_empty() && arrays.iter().zip(&targets).all(is_in_place) {
                continue;
            }
            let results: Vec<_> = branch.results.iter().map(result).collect();
            let mask = match masks.first() {
                Some(other) => self.mask_of(Tests::from_iter([
                    Test::truth(mask),
                    Test::truth(*other).not(),
                ])),
                None => self.narrow(mask, branch.condition, taken),
            };
            let (region, own) = self.region((arm, mask), (&results, &owned), |this, own| {
                let mut moves = Vec::new();
                for (index, merge) in arrays.iter().enumerate() {
                    this.claim(&mut targets, index, &[result(merge)], own);
                }
                for (merge, target) in arrays.iter().zip(&mut targets) {
                    let target =
                        target.get_or_insert_with(|| this.new_storage(lengths[&merge.output]));
                    moves.push((result(merge), *target));
                }
                this.move_arrays(&moves, mask);
            });
            spent.extend(own);
            masks.push(mask);
            takes_then = Some(if taken {
                Test::truth(mask)
            } else {
                Test::truth(mask).not()
            });
            if region.cost <= CHEAP_ARM {
                region.steps.into_iter().for_each(|step| self.append(step));
            } else {
                self.steps.push(LaneStep::Guarded(Box::new(region)));
            }
        }
        for merge in scalars {
            let (out, condition) = (
                self.define(merge.output),
                takes_then.unwrap_or_else(|| self.test(branch.condition)),
            );
            let arms = [merge.then, merge.otherwise].map(|arm| self.input(arm));
            self.push(ColumnStep::Select {
                out,
                condition,
                arms,
            });
        }
        for (merge, target) in arrays.iter().zip(targets.into_iter().flatten()) {
            self.storages.give(target, merge.output);
        }
        spent.into_iter().for_each(|reg| self.release(reg));
        self.free.extend(masks);
    }

    /// Gives a merge that has no storage yet that of the first of `arrays` that is `dead` and no other merge has.
    fn claim(
        &mut self,
        targets: &mut [Option<StorageId>],
        index: usize,
        arrays: &[Operand],
        dead: &[Reg],
    ) {
        let is_dead = |array: &&Operand| array.reg().is_some_and(|reg| dead.contains(&reg));
        let mut open = arrays
            .iter()
            .filter(is_dead)
            .filter_map(|it| self.storages.of(*it));
        let found = open.find(|storage| !targets.contains(&Some(*storage)));
        if targets[index].is_none() {
            targets[index] = found.map(|storage| self.storages.share(storage));
        }
    }

    pub(super) fn repeat(
        &mut self,
        repeat: &Loop,
        mask: Slot,
        is_read_later: impl Fn(Reg) -> bool,
    ) -> LaneStep {
        // The mask does the condition's job, unless something reads the condition as a value.
        let mut read: FxHashSet<Reg> = self.fused.columns_read(&repeat.body).into_iter().collect();
        read.extend(
            repeat
                .carried
                .iter()
                .filter_map(|carried| carried.next.reg()),
        );
        let Some(condition) = repeat
            .carried
            .iter()
            .find(|carried| carried.reg == repeat.condition)
        else {
            unreachable!("a loop carries its condition")
        };
        let is_needed =
            |reg: Reg| reg != repeat.condition || read.contains(&reg) || is_read_later(reg);
        let lengths = &self.program.lengths;
        let (arrays, scalars): (Vec<&Carried>, Vec<_>) =
            (repeat.carried.iter()).partition(|carried| lengths.contains_key(&carried.reg));
        for carried in &scalars {
            let (from, out) = (self.input(carried.first), self.define(carried.reg));
            if is_needed(carried.reg) {
                self.push(ColumnStep::Copy { out, from });
            }
        }
        let mut moves = Vec::new();
        for (index, array) in arrays.iter().enumerate() {
            let is_dead = (array.first.reg())
                .is_some_and(|it| !read.contains(&it) && !is_read_later(it))
                && arrays[..index].iter().all(|it| it.first != array.first);
            let storage = self.take_or_copy(array.first, lengths[&array.reg], is_dead);
            self.storages.give(storage, array.reg);
            moves.push((array.next, storage));
        }
        let mask = self.narrow(mask, condition.first, true);
        let nexts: Vec<Operand> = repeat.carried.iter().map(|carried| carried.next).collect();
        let owned: Vec<Reg> = arrays.iter().map(|array| array.reg).collect();
        let (mut turn, own) = self.region((&repeat.body, mask), (&nexts, &owned), |this, _| {
            this.move_arrays(&moves, mask)
        });
        let plain = own.iter().filter(|reg| !lengths.contains_key(reg));
        let own_set: FxHashSet<Slot> = plain.map(|reg| self.slot_of[reg.index()]).collect();
        let mut spare = vec![mask];
        // Of what a turn writes, only what is carried and then read outlives the loop.
        let kept: FxHashSet<Slot> = (arrays.iter().zip(&moves))
            .filter(|(array, _)| is_read_later(array.reg))
            .flat_map(|(_, (_, storage))| self.storages.all[*storage].items.iter().copied())
            .collect();
        turn.outputs.retain(|slot| kept.contains(slot));
        let carried_slots: FxHashSet<Slot> = scalars
            .iter()
            .map(|carried| self.slot_of[carried.reg.index()])
            .collect();
        let mut inputs: FxHashSet<Slot> = turn.inputs.iter().copied().collect();
        let goes_on = self.column(condition.next);
        let mut needs_input = |turn: &mut Region, operand: Operand, slot: Slot| {
            if operand.reg().is_some() && !own_set.contains(&slot) && inputs.insert(slot) {
                turn.inputs.push(slot);
            }
        };
        needs_input(&mut turn, condition.next, goes_on);
        let mut updates = Vec::new();
        let mut swapped = FxHashSet::from_iter([goes_on]);
        for part in scalars.iter().filter(|carried| is_needed(carried.reg)) {
            let (carried, mut next, is_output) = (
                self.slot_of[part.reg.index()],
                self.column(part.next),
                is_read_later(part.reg),
            );
            needs_input(&mut turn, part.next, next);
            needs_input(&mut turn, part.reg.into(), carried);
            let mut can_swap = own_set.contains(&next) && swapped.insert(next);
            if carried_slots.contains(&next) {
                // Every carried column changes at once, so one that feeds another is copied first.
                let out = self.take();
                turn.steps.push(copy(out, next));
                spare.push(out);
                (next, can_swap) = (out, true);
            }
            turn.outputs.extend(is_output.then_some(carried));
            updates.push(Update {
                carried,
                next,
                is_output,
                can_swap,
            });
        }
        // A swap spoils its `next`, so it comes after any other update from that column.
        updates.sort_by_key(|update| update.can_swap);
        let goes_on = if carried_slots.contains(&goes_on) {
            let out = self.take();
            turn.steps.push(copy(out, goes_on));
            spare.push(out);
            out
        } else {
            goes_on
        };
        turn.cost = turn
            .cost
            .saturating_add(updates.iter().filter(|it| it.is_output).count() + 2);
        own.into_iter().for_each(|reg| self.release(reg));
        self.free.extend(spare);
        let work = 1 + (size(&repeat.body) / LONG_TURN) as i32;
        LaneStep::Loop(Box::new(LaneLoop {
            turn,
            goes_on,
            updates,
            work,
            site: repeat.site,
        }))
    }
}

fn copy(out: Slot, from: Slot) -> LaneStep {
    let from = Input::Column(from);
    LaneStep::Straight(vec![ColumnStep::Copy { out, from }])
}
