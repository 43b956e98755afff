//! The dice of one trial. Telling and searching both throw from here, so they meet the same trial.

use std::hash::Hasher;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use siphasher::sip128::{Hasher128, SipHasher13};

use crate::engine::throw::DiceSource;
use crate::program::event::Fate;
use crate::program::{Deal, WORK_LIMIT};

pub(super) struct Cup {
    random: Pcg64Mcg,
    /// Loop turns and dice so far.
    pub work: u32,
    /// The throws since this was last cleared.
    pub throws: Vec<(i32, Fate)>,
}

impl Cup {
    /// Each trial has dice of its own, so that one found by a search can be played again alone.
    pub fn new(stream: &[u8], trial: u64) -> Self {
        let mut hasher = SipHasher13::new();
        hasher.write(stream);
        hasher.write(&trial.to_le_bytes());
        Self {
            random: Pcg64Mcg::new(hasher.finish128().as_u128()),
            work: 0,
            throws: Vec::new(),
        }
    }

    /// Counts one more turn or die.
    pub fn is_within_limit(&mut self) -> bool {
        self.work += 1;
        self.work <= WORK_LIMIT
    }

    /// Fills `positions`, from 1, with those of the cards drawn. `None` once the trial has passed its work limit.
    pub fn deal(&mut self, deal: &Deal, positions: &mut Vec<i32>) -> Option<()> {
        positions.clear();
        positions.extend(1..=deal.size as i32);
        for card in 0..deal.drawn {
            let other = self.throw((deal.size - card) as i32)?;
            positions.swap(card, card + other as usize - 1);
        }
        positions.truncate(deal.drawn);
        Some(())
    }

    /// Fills `positions`, from 1, so that they put `count` numbers highest first.
    pub fn order(&mut self, count: usize, number: impl Fn(usize) -> i32, positions: &mut Vec<i32>) {
        positions.clear();
        positions.extend(1..=count as i32);
        // A shuffle and then a stable sort leave the ties in random order.
        for last in 1..count as u32 {
            positions.swap(last as usize, self.random.random_range(0..=last) as usize);
        }
        positions.sort_by_key(|position| std::cmp::Reverse(number(*position as usize - 1)));
    }
}

impl DiceSource for Cup {
    fn throw(&mut self, sides: i32) -> Option<i32> {
        self.is_within_limit()
            .then(|| self.random.random_range(1..=sides))
    }

    fn saw(&mut self, face: i32, fate: Fate) {
        self.throws.push((face, fate));
    }
}
