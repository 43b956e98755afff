//! Chooses how a whole list is sorted, ordered, dealt or chosen from: in all lanes at once, or in one after another.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::planner::BatchPlanner;
use crate::engine::simulate::columns::Slot;
use crate::engine::simulate::dice::Die;
use crate::engine::simulate::inputs::Input;
use crate::engine::simulate::lane::Constant;
use crate::engine::simulate::lookup::LookupTable;
use crate::engine::simulate::network::Network;
use crate::engine::simulate::order::TIE_SIDES;
use crate::engine::simulate::steps::{
    ColumnStep, LANE_NUMBERS, LaneAccess, LaneDeal, LaneOrder, LaneSort, LaneStep,
};
use crate::program::{BinOp, Deal, Operand, Reg, Sort};

/// Past this many items, `order` is quicker in each lane than by a network.
const MOST_IN_A_NETWORK: usize = 512;

/// Past this many cards, a shuffle in each lane is quicker than a step for each pair.
const MOST_DEALT_AT_ONCE: usize = 64;

/// One field of every card in a deck.
enum Cards {
    /// The numbers after this one.
    InOrder(i32),
    Fixed(Arc<LookupTable>),
    Rolled(Arc<[Slot]>),
}

impl BatchPlanner<'_> {
    pub(super) fn sort(&mut self, sort: &Sort, mask: Slot) -> LaneStep {
        let places: Vec<usize> = sort.outputs.iter().map(|(place, _)| *place).collect();
        let len = sort.items.len();
        let sort = LaneSort {
            outputs: sort.outputs.iter().map(|it| self.define(it.1)).collect(),
            items: self.columns(&sort.items),
            network: Network::new(len, places.iter().copied()),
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

    pub(super) fn deal(&mut self, deal: &Deal, mask: Slot) {
        let positions: Vec<Slot> = (0..deal.drawn).map(|_| self.take()).collect();
        let dice = (0..deal.drawn).filter(|_| deal.drawn <= MOST_DEALT_AT_ONCE);
        let dice = dice.map(|taken| self.die(((deal.size - taken) as i32).into()));
        let step = LaneDeal {
            size: deal.size,
            dice: dice.collect(),
            positions: positions.clone(),
            site: deal.site,
        };
        self.append(LaneStep::Deal(Box::new(step), mask));
        for field in &deal.fields {
            let cards = self.cards(&field.deck);
            for (reg, &position) in field.outputs.iter().zip(&positions) {
                let out = self.define(*reg);
                match &cards {
                    Cards::InOrder(before) => {
                        let (op, a, b) = (
                            BinOp::Add,
                            position,
                            Input::Constant(Constant::saturating(*before)),
                        );
                        self.push(ColumnStep::Binary { op, out, a, b });
                    }
                    Cards::Fixed(table) => {
                        let (index, table) = (position, table.clone());
                        self.push(ColumnStep::Lookup { out, index, table });
                    }
                    Cards::Rolled(items) => {
                        self.append(self.choice(out, [position, mask], items, 0..=items.len() - 1))
                    }
                }
            }
        }
        self.free.extend(positions);
    }

    fn cards(&mut self, deck: &[Operand]) -> Cards {
        let values: Option<Vec<i32>> = deck.iter().map(|card| card.constant()).collect();
        match values {
            None => Cards::Rolled(self.columns(deck).into()),
            Some(values) if values.is_sorted_by(|a, b| a.checked_add(1) == Some(*b)) => {
                Cards::InOrder(values[0].wrapping_sub(1))
            }
            Some(values) => Cards::Fixed(Arc::new(LookupTable::new(1, values.into()))),
        }
    }

    /// Takes the item at each lane's position, which can reach only those at `places`.
    pub(super) fn choice(
        &self,
        out: Slot,
        [position, mask]: [Slot; 2],
        items: &Arc<[Slot]>,
        places: RangeInclusive<usize>,
    ) -> LaneStep {
        let (first, reached) = (*places.start() as i32 + 1, &items[places]);
        if reached.len() > self.most_blended() {
            let (items, lanes) = (items.clone(), LANE_NUMBERS);
            let access = LaneAccess {
                items,
                position,
                lanes,
                mask,
            };
            return LaneStep::Gather { out, access };
        }
        LaneStep::Straight(vec![match *reached {
            [item] => ColumnStep::Copy {
                out,
                from: Input::Column(item),
            },
            _ => ColumnStep::Choose {
                out,
                position,
                first,
                items: reached.into(),
            },
        }])
    }
}
