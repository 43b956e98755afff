//! `draw`: the positions of the cards first, and then each field of the cards at those positions.
//!
//! For a few cards, all lanes go at once. The dice have ever fewer sides, and each picks among the cards that are
//! left: from five cards, throws of 2, 2 and 3 take the second, the third and the fifth. Going back from the last
//! throw, each moves up the later ones that are at or past it. That takes a step for each pair of cards, so
//! many cards are dealt in one lane after another, by the start of a Fisher-Yates shuffle.

use super::columns::Slot;
use super::dice::one_die;
use super::each_lane::each_lane;
use super::kernels::{choose, lookup, map, update};
use super::machine::Machine;
use super::steps::{Cards, LaneDeal};
use crate::engine::Stop;

#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx512dq+avx512vbmi2+bmi2+popcnt",
    "x86_64+avx2+bmi2+popcnt"
))]
pub(super) fn deal(machine: &mut Machine, deal: &LaneDeal, mask: Slot) -> Result<(), Stop> {
    machine.charge_each(deal.positions.len() as i32, mask, deal.site)?;
    if deal.dice.is_empty() {
        shuffle_each(machine, deal, mask)?;
    }
    let Machine { columns, dice, .. } = machine;
    let width = columns.width();
    for (card, die) in deal.dice.iter().enumerate().rev() {
        let mut thrown = columns.take(deal.positions[card]);
        dice.throw(*die, &mut thrown[..width], columns, columns.get(mask));
        for later in &deal.positions[card + 1..] {
            let later = &mut columns.slots[*later][..width];
            update(later, &thrown, &thrown, |later, thrown, _| {
                later.wrapping_add(i32::from(later >= thrown))
            });
        }
        columns.slots[deal.positions[card]] = thrown;
    }
    for (cards, outputs) in &deal.fields {
        for (position, output) in deal.positions.iter().zip(outputs) {
            let mut column = columns.take(*output);
            let (out, position) = (&mut column[..width], columns.get(*position));
            match cards {
                Cards::InOrder(before) => map(out, position, |at| at.wrapping_add(*before)),
                Cards::Packed(table) => table.read(out, position),
                Cards::Fixed(values) => lookup(out, position, 1, values),
                Cards::Rolled(slots) => choose(out, position, slots, columns),
            }
            columns.slots[*output] = column;
        }
    }
    Ok(())
}

fn shuffle_each(machine: &mut Machine, deal: &LaneDeal, mask: Slot) -> Result<(), Stop> {
    let wanted = machine.columns.get(mask).to_vec();
    // A shuffle may start from any order, so each lane takes the deck as the last one left it.
    let mut deck: Vec<i32> = (1..=deal.size as i32).collect();
    let slots = (&[][..], &deal.positions[..]);
    each_lane(machine, slots, &wanted, |_, positions, generator| {
        for (card, position) in positions.iter_mut().enumerate() {
            let other = one_die((deal.size - card) as i32, generator) as usize - 1;
            deck.swap(card, card + other);
            *position = deck[card];
        }
    })
}
