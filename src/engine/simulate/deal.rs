//! `draw`: the positions of the cards. Other steps then read each field of the cards at those positions.
//!
//! For a few cards, all lanes go at once. The dice have ever fewer sides, and each picks among the cards that are
//! left: from five cards, throws of 2, 2 and 3 take the second, the third and the fifth. Going back from the last
//! throw, each moves up the later ones that are at or past it. That takes a step for each pair of cards, so
//! many cards are dealt in one lane after another, by the start of a Fisher-Yates shuffle.

use fearless_simd::prelude::*;

use super::columns::Slot;
use super::dice::one_die;
use super::each_lane::each_lane;
use super::lane::{Lane, set_lanes};
use super::machine::Machine;
use super::steps::LaneDeal;
use crate::engine::Stop;
use crate::engine::vectors::vectorised;

pub(super) fn deal<L: Lane>(
    machine: &mut Machine<L>,
    deal: &LaneDeal,
    mask: Slot,
) -> Result<(), Stop> {
    machine.charge_each(deal.positions.len() as i32, mask, deal.site)?;
    if deal.dice.is_empty() {
        return shuffle_each(machine, deal, mask);
    }
    let Machine { columns, dice, .. } = machine;
    let width = columns.width();
    for (card, die) in deal.dice.iter().enumerate().rev() {
        let mut thrown = columns.take(deal.positions[card]);
        dice.throw(*die, &mut thrown[..width], columns, columns.get(mask));
        vectorised!(columns.level, simd => for later in &deal.positions[card + 1..] {
            let later = &mut columns.slots[*later][..width];
            set_lanes!(simd, later, thrown => thrown.simd_gt(later).select(later, later + L::ONE));
        });
        columns.slots[deal.positions[card]] = thrown;
    }
    Ok(())
}

fn shuffle_each<L: Lane>(
    machine: &mut Machine<L>,
    deal: &LaneDeal,
    mask: Slot,
) -> Result<(), Stop> {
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
