//! The steps that work on a whole list, and so are one statement however long it is.

use std::sync::Arc;

use super::{Operand, Range, Reg, SiteId};

/// Puts numbers in order.
#[derive(Clone, Debug)]
pub(crate) struct Sort {
    pub items: Vec<Operand>,
    /// The places that are read, each with its register. They rise from 0, which is the lowest item's.
    pub outputs: Vec<(usize, Reg)>,
}

/// Takes cards from a deck at random, none twice.
#[derive(Clone, Debug)]
pub(crate) struct Deal {
    /// The cards in the deck, which are no fewer than are `drawn`.
    pub size: usize,
    pub drawn: usize,
    pub fields: Vec<CardField>,
    pub site: SiteId,
}

/// One number that every card has, such as its suit.
#[derive(Clone, Debug)]
pub(crate) struct CardField {
    /// For each card of the deck.
    pub deck: Vec<Operand>,
    /// For each card drawn.
    pub outputs: Vec<Reg>,
}

/// How many of the dice or cards that are `left` in a pool show its next face.
#[derive(Clone, Debug)]
pub(crate) struct Share {
    pub left: Operand,
    pub odds: ShareOdds,
    /// Any more than this count as this many.
    pub enough: u32,
    pub output: Reg,
}

#[derive(Clone, Debug)]
pub(crate) enum ShareOdds {
    /// `weights[face]` has a die's chance of that face and of a later one, in proportion.
    Dice {
        face: Operand,
        weights: Arc<[[f64; 2]]>,
    },
    /// They are dealt from `deck` cards, of which `alike` show the face.
    Cards { alike: Operand, deck: Operand },
    /// None does, but each has this chance of a face so far down an endless tail that it was cut.
    Tail(f64),
}

impl Sort {
    /// Bounds on each place. No item can be the third lowest and lie under the third lowest of the lower bounds.
    pub fn ranges(items: &[Operand], ranges: &[Range]) -> Vec<Range> {
        let sorted = |end: fn(Range) -> i32| {
            let mut ends: Vec<i32> = (items.iter().map(|it| end(Range::of(*it, ranges)))).collect();
            ends.sort_unstable();
            ends
        };
        let ends = sorted(|it| it.low).into_iter().zip(sorted(|it| it.high));
        ends.map(|(low, high)| Range { low, high }).collect()
    }

    /// Leaves the value of each output in `values`.
    pub fn evaluate(&self, read: impl Fn(Operand) -> i32, values: &mut Vec<i32>) {
        values.clear();
        values.extend(self.items.iter().map(|item| read(*item)));
        values.sort_unstable();
        for (output, (place, _)) in self.outputs.iter().enumerate() {
            values[output] = values[*place];
        }
        values.truncate(self.outputs.len());
    }
}

impl Deal {
    /// The value of each output, in the order of `each_output`, when the cards at these positions, from 1, are drawn.
    pub fn values(&self, positions: &[i32], read: impl Fn(Operand) -> i32) -> Vec<i32> {
        let cards = (self.fields.iter())
            .flat_map(|field| positions.iter().map(|at| field.deck[*at as usize - 1]));
        cards.map(read).collect()
    }

    /// Drops the fields and the draws that nothing reads. Any other draw is as likely to be any card as it was.
    pub fn retain(&mut self, is_read: impl Fn(Reg) -> bool) {
        (self.fields).retain(|field| field.outputs.iter().any(|reg| is_read(*reg)));
        let kept: Vec<usize> = (0..self.drawn)
            .filter(|card| self.fields.iter().any(|it| is_read(it.outputs[*card])))
            .collect();
        self.drawn = kept.len();
        for field in &mut self.fields {
            field.outputs = kept.iter().map(|card| field.outputs[*card]).collect();
        }
    }
}

impl CardField {
    /// Bounds on the field of any card.
    pub fn range(deck: &[Operand], ranges: &[Range]) -> Range {
        let each = deck.iter().map(|card| Range::of(*card, ranges));
        each.reduce(Range::join).unwrap_or(Range::exactly(0))
    }
}

impl Share {
    pub fn each_operand(&self, mut visit: impl FnMut(Operand)) {
        visit(self.left);
        match self.odds {
            ShareOdds::Dice { face, .. } => visit(face),
            ShareOdds::Cards { alike, deck } => [alike, deck].into_iter().for_each(visit),
            ShareOdds::Tail(_) => {}
        }
    }
}
