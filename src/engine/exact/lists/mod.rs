//! Rewrites long lists of dice as smaller rolls, so that the plan can fold each part into its
//! running totals where it would otherwise meet every sorted list.
//!
//! Twenty d10 make ten million sorted lists. If the script only counts the dice of 8 or more and
//! the 1s, `sums` finds that each die is scored alike, and `counts` writes two rolls with 231
//! outcomes between them: how many of the 20 hit, and how many of the rest are 1s. A list that is
//! read in any other way is rolled `one_by_one`, from its highest die down.

mod counts;
mod list;
mod one_by_one;
mod replacements;
mod sums;

use super::meter::Meter;
use super::slice::Slicer;
use crate::engine::Stop;
use crate::program::{Block, Builder, Operand, Range, Stmt, visit};
use list::List;
use replacements::Replacements;
use sums::Sums;

/// With no more sorted lists than this, it is quicker to go through them than to roll one by one.
const FEW_LISTS: f64 = 100_000.0;

/// The block with plain arithmetic and dice for its sorts and deals, or `None` if it has none.
pub(super) fn spell_out(
    block: &[Stmt],
    ranges: &mut Vec<Range>,
    results: &[Operand],
    meter: &mut Meter,
) -> Result<Option<Block>, Stop> {
    let mut steps = Vec::new();
    visit(block, &mut |stmt| match stmt {
        Stmt::Sort(sort) => steps.push((stmt, sort.spelled_size())),
        Stmt::Deal(deal) => steps.push((stmt, deal.spelled_size())),
        _ => {}
    });
    if steps.is_empty() {
        return Ok(None);
    }
    let (mut builder, mut replacements) = (
        Builder::extending(std::mem::take(ranges)),
        Replacements::default(),
    );
    for (stmt, size) in steps {
        meter.spend(2000 * size)?;
        builder.open();
        let values = match stmt {
            Stmt::Sort(sort) => builder.sort_by_pairs(sort),
            Stmt::Deal(deal) => builder.deal_by_dice(deal),
            _ => Vec::new(),
        };
        let outputs = crate::engine::flow::outputs(stmt);
        for (reg, value) in outputs.iter().zip(values) {
            builder.define(
                *reg,
                crate::program::Op::Binary(crate::program::BinOp::Add, value, 0.into()),
            );
        }
        let block = builder.close();
        outputs
            .first()
            .into_iter()
            .for_each(|reg| replacements.insert(*reg, block.clone()));
    }
    *ranges = builder.ranges;
    let block = replacements.apply(block);
    let slicer = Slicer::new(&block);
    Ok(Some(slicer.cut(&slicer.slice_with_faults(results, ranges))))
}

/// The block with its long lists replaced, or `None` if it has none. New registers start from `registers`.
pub(super) fn rewrite(
    block: &[Stmt],
    results: &[Operand],
    ranges: &[Range],
    registers: u32,
    meter: &mut Meter,
) -> Result<Option<Block>, Stop> {
    let (mut lists, mut lets) = (Vec::new(), Vec::new());
    visit(block, &mut |stmt| match stmt {
        Stmt::Roll(roll) => lists.extend(List::new(roll)),
        Stmt::Let(reg, op) if !lists.is_empty() => lets.push((*reg, op)),
        _ => {}
    });
    if lists.is_empty() {
        return Ok(None);
    }
    // Every list is tried as counts. Those that something else still reads are struck off, and the rest tried again.
    let mut counted: Vec<&List> = lists.iter().filter(|list| list.is_whole(ranges)).collect();
    loop {
        let largest = counted
            .iter()
            .map(|list| list.roll.outputs.len() * list.faces.len())
            .max();
        meter.spend(lets.len() * (800 + 2 * largest.unwrap_or(0)))?;
        let mut sums = Sums::default();
        for (index, list) in counted.iter().enumerate() {
            let faces: Vec<i64> = list.padded_faces().map(|(face, _)| face.into()).collect();
            sums.add_list(index, &list.roll.outputs, &faces);
        }
        lets.iter().for_each(|(reg, op)| sums.add(*reg, op));
        // Nothing is known of the registers that hoisting made.
        let mut known = ranges.to_vec();
        known.resize(registers as usize, Range::ANY);
        let (mut builder, mut replacements) = (Builder::extending(known), Replacements::default());
        for (index, list) in counted.iter().enumerate() {
            let own: Vec<_> = sums
                .whole
                .iter()
                .filter(|(_, sum)| sum.list == Some(index))
                .collect();
            counts::write(&mut builder, &mut replacements, list, &own);
        }
        let rewritten = replacements.apply(block);
        let slicer = Slicer::new(&rewritten);
        let slice = slicer.slice_with_faults(results, ranges);
        let places_read = |list: &List| -> Vec<usize> {
            (0..list.roll.outputs.len())
                .filter(|place| slice.regs.contains(&list.roll.outputs[*place]))
                .collect()
        };
        let before = counted.len();
        counted.retain(|list| places_read(list).is_empty());
        if counted.len() < before {
            continue;
        }
        for (list, places) in lists.iter().map(|list| (list, places_read(list))) {
            if list.sorted_lists(places.len()) > FEW_LISTS {
                one_by_one::write(&mut builder, list, &places);
                replacements.insert(list.roll.outputs[0], builder.close());
            }
        }
        return Ok(Some(replacements.apply(&slicer.cut(&slice))));
    }
}
