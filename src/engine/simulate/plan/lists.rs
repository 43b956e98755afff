//! Chooses how a whole list is sorted, ordered or dealt: in all lanes at once, or in one after another.

use super::planner::BatchPlanner;
use crate::engine::simulate::columns::Slot;
use crate::engine::simulate::dice::Die;
use crate::engine::simulate::network::Network;
use crate::engine::simulate::order::TIE_SIDES;
use crate::engine::simulate::packed::PackedTable;
use crate::engine::simulate::steps::{Cards, LaneDeal, LaneOrder, LaneSort, LaneStep};
use crate::program::{CardField, Deal, Operand, Reg, Sort};

/// Past this many items, counting in each lane is quicker than a network.
const MOST_IN_A_NETWORK: usize = 512;

/// Past this many cards, a shuffle in each lane is quicker than a step for each pair.
const MOST_DEALT_AT_ONCE: usize = 32;

impl BatchPlanner<'_> {
    pub(super) fn sort(&mut self, sort: &Sort, mask: Slot) -> LaneStep {
        let places: Vec<usize> = sort.outputs.iter().map(|(place, _)| *place).collect();
        let len = sort.items.len();
        // A network beats sorting each lane at any length, so only counting is worth the change.
        let values = CardField::range(&sort.items, &self.program.ranges).count();
        let counts = len > MOST_IN_A_NETWORK && values <= 4 * len as u64;
        let sort = LaneSort {
            outputs: sort.outputs.iter().map(|it| self.define(it.1)).collect(),
            items: self.columns(&sort.items),
            network: (!counts).then(|| Network::new(len, places.iter().copied())),
            places,
        };
        LaneStep::Sort(Box::new(sort), mask)
    }

    pub(super) fn order(&mut self, items: &[Operand], outputs: &[Reg], mask: Slot) -> LaneStep {
        let (len, ties) = (items.len(), self.die(TIE_SIDES.into()));
        let (ties, is_streamed) = match ties {
            Die::Stream(stream) => (stream, true),
            Die::Sides(_) | Die::FewSides(..) => (0, false),
        };
        let order = LaneOrder {
            outputs: outputs.iter().map(|reg| self.define(*reg)).collect(),
            items: self.columns(items),
            network: (is_streamed && len <= MOST_IN_A_NETWORK).then(|| Network::new(len, 0..len)),
            ties,
        };
        LaneStep::Order(Box::new(order), mask)
    }

    pub(super) fn deal(&mut self, deal: &Deal, mask: Slot) -> LaneStep {
        let positions: Vec<Slot> = (0..deal.drawn).map(|_| self.take()).collect();
        let field = |field: &CardField| {
            let outputs = field.outputs.iter().map(|reg| self.define(*reg)).collect();
            (self.cards(&field.deck), outputs)
        };
        let fields = deal.fields.iter().map(field).collect();
        let dice = (0..deal.drawn).filter(|_| deal.drawn <= MOST_DEALT_AT_ONCE);
        let dice = dice.map(|taken| self.die(((deal.size - taken) as i32).into()));
        let dice = dice.collect();
        self.free.extend(&positions);
        let deal = LaneDeal {
            size: deal.size,
            dice,
            positions,
            fields,
            site: deal.site,
        };
        LaneStep::Deal(Box::new(deal), mask)
    }

    fn cards(&mut self, deck: &[Operand]) -> Cards {
        let values: Option<Vec<i32>> = deck.iter().map(|card| card.constant()).collect();
        let Some(values) = values else {
            return Cards::Rolled(self.columns(deck));
        };
        if values.is_sorted_by(|a, b| a.checked_add(1) == Some(*b)) {
            return Cards::InOrder(values[0].wrapping_sub(1));
        }
        PackedTable::new(1, &values).map_or(Cards::Fixed(values), Cards::Packed)
    }
}
