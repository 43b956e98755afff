//! Turns a block into a `Pipeline`: its statements scheduled, its sub-rolls set apart, and its registers
//! given columns for as long as they are alive.

mod clamp;
mod counters;
mod draft;
mod drift;
mod facts;
mod group;
mod ranges;
mod schedule;

use rustc_hash::FxHashMap;

use super::chain::Layout;
use super::meter::Meter;
use super::run::{Branch, Leaps, Pipeline, Repeat, Source, Transition};
use super::slice::Slicer;
use crate::engine::Stop;
use crate::engine::flow::{Flow, outputs};
use crate::program::{If, Loop, Operand, Range, Reg, Stmt, size};
use draft::{Draft, operands};
use group::{Group, PartlyPlanned};
pub(super) use schedule::schedule;

/// Column 0 of every state: which of a sub-roll's keys the state belongs to.
const TAG: Reg = Reg(u32::MAX);

/// Sub-rolls within sub-rolls.
const MOST_DEPTH: usize = 24;

const WORK_PER_STATEMENT: usize = 600;

/// A plan from states of a tag and `inputs` to states of that tag and `results`.
pub(super) fn plan(
    block: &[Stmt],
    ranges: &[Range],
    inputs: &[Reg],
    results: &[Operand],
    meter: &mut Meter,
) -> Result<Pipeline, Stop> {
    meter.spend(ranges.len())?;
    let mut ranges = ranges::extended(block, ranges);
    let clamped = clamp::clamp(block, results, &mut ranges, meter)?;
    let mut planner = Planner {
        meter,
        ranges: &ranges,
        depth: 0,
        points: 0,
        loops: 0,
        has_tags: false,
    };
    planner.sub_roll(
        &schedule(clamped.as_deref().unwrap_or(block)),
        inputs,
        results,
    )
}

struct Planner<'a> {
    meter: &'a mut Meter,
    ranges: &'a [Range],
    depth: usize,
    /// The rolls and loops so far.
    points: usize,
    /// The loops around the block in hand.
    loops: usize,
    /// Whether states may differ in their tags alone, as they do within a sub-roll that has inputs.
    has_tags: bool,
}

impl Planner<'_> {
    fn next_point(&mut self) -> usize {
        self.points += 1;
        self.points
    }

    fn sub_roll(
        &mut self,
        block: &[&Stmt],
        inputs: &[Reg],
        results: &[Operand],
    ) -> Result<Pipeline, Stop> {
        let mut draft = Draft::new([&[TAG], inputs].concat());
        let results = [&[TAG.into()], results].concat();
        let had_tags = std::mem::replace(&mut self.has_tags, !inputs.is_empty());
        self.depth += 1;
        self.block(block, &mut draft, &results, Some(inputs))?;
        self.depth -= 1;
        self.has_tags = had_tags;
        Ok(draft.finish(&results, true))
    }

    /// `keys` are the inputs, if the block is a whole sub-roll.
    fn block(
        &mut self,
        block: &[&Stmt],
        draft: &mut Draft,
        results: &[Operand],
        keys: Option<&[Reg]>,
    ) -> Result<(), Stop> {
        self.meter
            .spend(WORK_PER_STATEMENT * (block.len() + 1) + 20 * results.len())?;
        let flow = Flow::new(block);
        let mut uses = FxHashMap::default();
        for reg in flow
            .inputs
            .iter()
            .flatten()
            .copied()
            .chain(results.iter().filter_map(|it| it.reg()))
        {
            *uses.entry(reg).or_insert(0) += 1;
        }
        let planned = vec![false; block.len()];
        let mut progress = PartlyPlanned {
            block,
            flow,
            planned,
            uses,
            keys: keys.unwrap_or(&[]),
            ranges: self.ranges,
        };
        for (node, stmt) in block.iter().enumerate() {
            if progress.planned[node] {
                continue;
            }
            if matches!(stmt, Stmt::Let(..) | Stmt::Check { .. } | Stmt::Note(_)) {
                draft.compute(stmt);
                progress.mark_planned(node);
                continue;
            }
            self.meter.spend(30 * draft.width())?;
            match self.group(&progress, node, keys.is_some(), draft)? {
                Some(group) => self.set_apart(&group, &mut progress, draft)?,
                None => self.in_place(node, &mut progress, draft)?,
            }
        }
        Ok(())
    }

    fn group(
        &mut self,
        progress: &PartlyPlanned,
        seed: usize,
        is_sub_roll: bool,
        draft: &Draft,
    ) -> Result<Option<Group>, Stop> {
        if !progress.flow.random[seed] || self.depth >= MOST_DEPTH {
            return Ok(None);
        }
        let is_first = is_sub_roll && !progress.flow.random[..seed].contains(&true);
        let mut work = 0;
        // A sub-roll's first group would be that sub-roll again, unless it does without some of the keys.
        let mut group = match is_first && progress.keys.is_empty() {
            true => None,
            false => progress.grow(seed, is_first.then_some(progress.keys.len()), &mut work),
        };
        // One that is keyed by the whole state is solved again for each, and so a smaller one does better.
        if !self.has_tags
            && !matches!(progress.block[seed], Stmt::Loop(_))
            && let Some(whole) = &group
        {
            let state = draft.registers(|reg| reg != TAG && progress.is_live(reg));
            let keys = whole.inputs.len();
            if keys > 0 && keys == state.len() {
                group = progress
                    .grow(seed, Some(keys), &mut work)
                    .filter(|it| it.inputs.len() < keys);
            }
        }
        self.meter.spend(60 * work)?;
        let is_compound = matches!(progress.block[seed], Stmt::If(_) | Stmt::Loop(_));
        Ok(group.filter(|group| {
            (group.members.len() > 1 || is_compound)
                && !(is_first && group.inputs.len() >= progress.keys.len())
        }))
    }

    fn set_apart(
        &mut self,
        group: &Group,
        progress: &mut PartlyPlanned,
        draft: &mut Draft,
    ) -> Result<(), Stop> {
        draft.settle(|reg| progress.is_live(reg));
        group
            .members
            .iter()
            .for_each(|node| progress.mark_planned(*node));
        let members: Vec<&Stmt> = group
            .members
            .iter()
            .map(|node| progress.block[*node])
            .collect();
        let results: Vec<Reg> = members
            .iter()
            .flat_map(|stmt| outputs(stmt))
            .filter(|reg| progress.is_live(*reg))
            .collect();
        let plan = self.sub_roll(&members, &group.inputs, &operands(&results))?;
        draft.spread(
            Source::SubRoll(plan),
            self.next_point(),
            &group.inputs,
            &results,
        );
        Ok(())
    }

    fn in_place(
        &mut self,
        node: usize,
        progress: &mut PartlyPlanned,
        draft: &mut Draft,
    ) -> Result<(), Stop> {
        let stmt = progress.block[node];
        if let Stmt::Loop(repeat) = stmt {
            progress.mark_planned(node);
            return self.repeat(stmt, repeat, progress, draft);
        }
        let before = draft.settle(|reg| progress.is_live(reg));
        progress.mark_planned(node);
        if let Stmt::If(branch) = stmt {
            return self.branch(branch, &before, progress, draft);
        }
        let inputs = &progress.flow.inputs[node];
        let (places, results): (Vec<usize>, Vec<Reg>) = outputs(stmt)
            .into_iter()
            .enumerate()
            .filter(|(_, reg)| progress.is_live(*reg))
            .unzip();
        draft.spread(
            Source::Single {
                stmt: stmt.clone(),
                inputs: inputs.to_vec(),
                places,
            },
            self.next_point(),
            inputs,
            &results,
        );
        Ok(())
    }

    fn branch(
        &mut self,
        branch: &If,
        before: &[Reg],
        progress: &PartlyPlanned,
        draft: &mut Draft,
    ) -> Result<(), Stop> {
        let mut after: Vec<Reg> = before
            .iter()
            .copied()
            .filter(|reg| progress.is_live(*reg))
            .collect();
        let merges = || {
            branch
                .results
                .iter()
                .filter(|merge| progress.is_live(merge.output))
        };
        let mut arm = |block: &[Stmt], values: Vec<Operand>| {
            let mut draft = Draft::new(before.to_vec()).with_settled(branch.condition);
            let results = [operands(&after), values].concat();
            self.block(&schedule(block), &mut draft, &results, None)?;
            Ok(draft.finish(&results, false))
        };
        let then = arm(&branch.then, merges().map(|merge| merge.then).collect())?;
        let otherwise = arm(
            &branch.otherwise,
            merges().map(|merge| merge.otherwise).collect(),
        )?;
        after.extend(merges().map(|merge| merge.output));
        let condition = draft.column(branch.condition);
        draft.push(
            Transition::Branch(Branch {
                condition,
                then,
                otherwise,
                width: after.len(),
            }),
            after,
            false,
        );
        Ok(())
    }

    fn repeat(
        &mut self,
        stmt: &Stmt,
        repeat: &Loop,
        progress: &PartlyPlanned,
        draft: &mut Draft,
    ) -> Result<(), Stop> {
        let mut read = crate::program::free_registers(&repeat.body);
        read.extend(
            repeat
                .carried
                .iter()
                .filter_map(|carried| carried.next.reg()),
        );
        read.sort_unstable();
        let context =
            draft.registers(|reg| progress.is_live(reg) || read.binary_search(&reg).is_ok());
        let with = |value: fn(&crate::program::Carried) -> Operand| {
            [
                operands(&context),
                repeat.carried.iter().map(value).collect(),
            ]
            .concat()
        };
        draft.close(&with(|carried| carried.first), true);

        let layout: Vec<Reg> = with(|carried| carried.reg.into())
            .iter()
            .filter_map(|it| it.reg())
            .collect();
        let mut body = Draft::new(layout.clone()).with_settled(repeat.condition.into());
        let condition = body.column(repeat.condition.into());
        let results = with(|carried| carried.next);
        self.loops += 1;
        self.block(&schedule(&repeat.body), &mut body, &results, None)?;
        self.loops -= 1;

        let steering = Slicer::new(std::slice::from_ref(stmt))
            .slice(&[], &[0])
            .regs;
        let columns = |keep: &dyn Fn(Reg) -> bool| -> Vec<usize> {
            (0..layout.len())
                .filter(|column| keep(layout[*column]))
                .collect()
        };
        let kept = columns(&|reg| progress.is_live(reg));
        let after = kept.iter().map(|column| layout[*column]).collect();
        self.meter
            .spend(20 * size(&repeat.body) * repeat.carried.len().min(8))?;
        let counters: Vec<Reg> = match repeat.most_turns {
            Some(_) => Vec::new(),
            None => counters::counters(repeat, self.ranges)
                .iter()
                .map(|it| it.reg)
                .collect(),
        };
        // No state comes round again in a loop that reads its own count of turns.
        let has_clock = repeat.most_turns.is_some()
            || counters::clocks(repeat).any(|(reg, _)| !counters.contains(&reg));
        let is_passenger = |reg: Reg| context.contains(&reg) && read.binary_search(&reg).is_err();
        let leaps = Leaps::new(
            (!has_clock).then(|| Layout {
                condition: columns(&|reg| reg == repeat.condition)[0],
                passengers: columns(&is_passenger),
                counters: columns(&|reg| counters.contains(&reg)),
                spent: columns(&|reg| {
                    !(progress.is_live(reg) || counters.contains(&reg) || reg == repeat.condition)
                }),
            }),
            self.loops > 0,
        );
        let step = Repeat {
            condition,
            body: body.finish(&results, true),
            kept,
            steering: columns(&|reg| steering.contains(&reg)),
            is_bounded: repeat.most_turns.is_some(),
            may_end: true,
            site: repeat.site,
            point: self.next_point(),
            counts_freely: !counters.is_empty(),
            leaps,
        };
        draft.push(Transition::Repeat(Box::new(step)), after, true);
        Ok(())
    }
}
