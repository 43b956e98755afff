//! Sorts and deals written as plain arithmetic and dice, for engines that follow every state.
//!
//! Each is written so that little need be remembered on the way. A sort takes one item at a time and holds only as
//! many as it takes to reach the last place that is read. A deal remembers which cards are gone, but not their order.

use super::{BinOp, Builder, Deal, Faces, Op, Operand, Roll, Sort};

/// With more kinds of card than this, it is less work to remember the cards taken than the number left of each kind.
const MOST_KINDS: usize = 32;

impl Sort {
    /// Whether the places read are nearer the highest item than the lowest, and how many items from that end they span.
    pub fn nearer_end(&self) -> (bool, usize) {
        let from_top = self.outputs.first().map_or(0, |it| self.items.len() - it.0);
        let from_bottom = self.outputs.last().map_or(0, |it| it.0 + 1);
        (from_top <= from_bottom, from_top.min(from_bottom))
    }

    /// About how many operations `Builder::sort_by_pairs` writes.
    pub fn spelled_size(&self) -> usize {
        2 * self.items.len() * self.nearer_end().1
    }
}

impl Deal {
    /// About how many operations and operands `Builder::deal_by_dice` writes.
    pub fn spelled_size(&self) -> usize {
        let kinds = self.kinds().len();
        let (steps, choices) = match self.is_by_kind(kinds) {
            true => (3 * kinds, kinds),
            false => (2 * self.drawn, self.size),
        };
        self.drawn * (1 + steps + self.fields.len() * (1 + choices / 16))
    }

    fn is_by_kind(&self, kinds: usize) -> bool {
        kinds <= MOST_KINDS && kinds < self.size
    }

    /// The different cards, each as its fields, and how many there are of each.
    pub fn kinds(&self) -> Vec<(Vec<Operand>, i32)> {
        let card = |at: usize| self.fields.iter().map(|field| field.deck[at]).collect();
        let mut cards: Vec<Vec<Operand>> = (0..self.size).map(card).collect();
        cards.sort_unstable();
        let kinds = cards.chunk_by(|a, b| a == b);
        kinds.map(|it| (it[0].clone(), it.len() as i32)).collect()
    }
}

impl Builder {
    /// The value of each of a sort's outputs.
    pub fn sort_by_pairs(&mut self, sort: &Sort) -> Vec<Operand> {
        let (from_top, wanted) = sort.nearer_end();
        let [better, worse] = match from_top {
            true => [BinOp::Max, BinOp::Min],
            false => [BinOp::Min, BinOp::Max],
        };
        let mut held: Vec<Operand> = Vec::new();
        for mut item in sort.items.iter().copied() {
            for (place, own) in (1..).zip(&mut held) {
                let kept = self.binary(better, *own, item);
                if place < wanted {
                    item = self.binary(worse, *own, item);
                }
                *own = kept;
            }
            held.extend((held.len() < wanted).then_some(item));
        }
        let last = sort.items.len() - 1;
        let value = |place: usize| held[if from_top { last - place } else { place }];
        sort.outputs.iter().map(|it| value(it.0)).collect()
    }

    /// The value of each of a deal's outputs, in the order of `each_output`.
    pub fn deal_by_dice(&mut self, deal: &Deal) -> Vec<Operand> {
        let kinds = deal.kinds();
        let by_kind = deal.is_by_kind(kinds.len());
        let positions = match by_kind {
            true => self.draw_kinds(deal, kinds.iter().map(|(_, count)| *count)),
            false => self.draw_positions(deal),
        };
        let mut values = Vec::new();
        for (index, field) in deal.fields.iter().enumerate() {
            let cards: Box<[Operand]> = match by_kind {
                true => kinds.iter().map(|(card, _)| card[index]).collect(),
                false => field.deck[..].into(),
            };
            let card = |at: &Operand| self.op(Op::Choose(*at, cards.clone()));
            values.extend(positions.iter().map(card));
        }
        values
    }

    fn next_card(&mut self, deal: &Deal, taken: usize) -> Operand {
        let faces = Faces::Sides(((deal.size - taken) as i32).into());
        self.roll(Roll::plain(1.into(), faces, deal.site), 1)[0]
    }

    /// Each throw picks among the places left, stepping over those taken, which are kept sorted.
    fn draw_positions(&mut self, deal: &Deal) -> Vec<Operand> {
        let (mut taken, mut positions) = (Vec::<Operand>::new(), Vec::new());
        while positions.len() < deal.drawn {
            let mut position = self.next_card(deal, positions.len());
            for earlier in &taken {
                let past = self.binary(BinOp::Le, *earlier, position);
                position = self.binary(BinOp::Add, position, past);
            }
            positions.push(position);
            for earlier in &mut taken {
                let lower = self.binary(BinOp::Min, *earlier, position);
                position = self.binary(BinOp::Max, *earlier, position);
                *earlier = lower;
            }
            taken.push(position);
        }
        positions
    }

    /// Gives each draw's kind, from 1. All that is kept is where each kind ends among the cards left.
    fn draw_kinds(&mut self, deal: &Deal, counts: impl Iterator<Item = i32>) -> Vec<Operand> {
        let running = |total: &mut i32, count: i32| {
            *total += count;
            Some(Operand::from(*total))
        };
        let mut ends: Vec<Operand> = counts.scan(0, running).collect();
        let (last, mut kinds) = (Operand::from(ends.len() as i32), Vec::new());
        ends.pop();
        while kinds.len() < deal.drawn {
            let (card, mut kind) = (self.next_card(deal, kinds.len()), last);
            for end in &mut ends {
                let within = self.binary(BinOp::Le, card, *end);
                kind = self.binary(BinOp::Sub, kind, within);
                *end = self.binary(BinOp::Sub, *end, within);
            }
            kinds.push(kind);
        }
        kinds
    }
}
