//! Which rolls can be thrown a column of dice at a time, and what each then has to do.

use super::columns::Slot;
use super::dice::Die;
use super::lookup::LookupTable;
use crate::program::{Faces, Keep, Operand, Range, Reading, Roll, SiteId, Window};

/// The most dice that are held in order, each in a column.
const MOST_RANKED: usize = 32;
pub(super) const NO_FACE: Range = Range { low: 1, high: 0 };

pub(super) struct DicePool {
    pub die: Die,
    pub listed: Option<LookupTable>,
    /// The furthest from 0 that a face can be.
    pub largest_face: u32,
    pub count: Slot,
    pub most_dice: usize,
    pub reroll_once: Range,
    pub reroll: Range,
    /// The faces that add into their die, and those that add another.
    pub compounds: Range,
    pub explodes: Range,
    pub ranking: Option<Ranking>,
    pub score: Score,
    pub outputs: Vec<Slot>,
    pub mask: Slot,
    pub site: SiteId,
}

/// Which dice are kept: of the best `held`, all but the first `skipped`.
#[derive(Clone, Copy)]
pub(super) struct Ranking {
    pub held: usize,
    pub skipped: usize,
    /// Whether the best are the lowest.
    pub lowest: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Score {
    Total,
    /// The least face that hits may differ from lane to lane.
    Count {
        least: Slot,
        most: i32,
        miss: Range,
    },
    Dice,
}

impl DicePool {
    /// `None` where the roll has to be thrown lane by lane.
    pub fn new(
        roll: &Roll,
        ranges: &[Range],
        die: Die,
        mask: Slot,
        outputs: &[Slot],
        mut column: impl FnMut(Operand) -> Slot,
    ) -> Option<Self> {
        let fixed = |window: Option<Window>| {
            window.map_or(Some(NO_FACE), |window| {
                Some(Range {
                    low: window.low.constant()?,
                    high: window.high.constant()?,
                })
            })
        };
        let on = fixed(roll.explode.map(|explode| explode.on))?;
        let (compounds, explodes) = if roll.explode.is_some_and(|explode| explode.compounds) {
            (on, NO_FACE)
        } else {
            (NO_FACE, on)
        };
        let is_ranked = !roll.keeps.is_empty() || roll.reading == Reading::Dice;
        if roll.can_overflow(ranges)
            || (is_ranked && (explodes != NO_FACE || roll.faces.range(ranges).low == i32::MIN))
        {
            return None;
        }
        // Lane by lane, the first trial of a roll that hardly ever ends shows that it passes the work limit.
        let repeating =
            faces_in(&roll.faces, ranges, on) + faces_in(&roll.faces, ranges, fixed(roll.reroll)?);
        if repeating > 0.99 {
            return None;
        }
        let most_dice = Range::of(roll.count, ranges).high.max(0) as usize;
        let faces = roll.faces.range(ranges);
        Some(Self {
            die,
            listed: match &roll.faces {
                Faces::Listed(faces) => Some(LookupTable::new(1, faces.clone())),
                Faces::Sides(_) => None,
            },
            largest_face: faces
                .low
                .unsigned_abs()
                .max(faces.high.unsigned_abs())
                .max(1),
            most_dice,
            reroll_once: fixed(roll.reroll_once)?,
            reroll: fixed(roll.reroll)?,
            compounds,
            explodes,
            ranking: if is_ranked {
                Some(Ranking::of(roll, most_dice)?)
            } else {
                None
            },
            score: match roll.reading {
                Reading::Total => Score::Total,
                Reading::Dice => Score::Dice,
                Reading::Count { hit, miss } => Score::Count {
                    most: hit.high.constant()?,
                    miss: fixed(miss)?,
                    least: column(hit.low),
                },
            },
            count: column(roll.count),
            outputs: outputs.to_vec(),
            mask,
            site: roll.site,
        })
    }

    /// The column of the least face that hits, if hits are counted.
    pub fn least_hit(&self) -> Option<Slot> {
        match self.score {
            Score::Count { least, .. } => Some(least),
            Score::Total | Score::Dice => None,
        }
    }

    pub fn can_run_long(&self) -> bool {
        self.most_dice > MOST_RANKED
    }

    pub fn cost(&self) -> usize {
        let lists = [self.reroll_once, self.reroll, self.compounds]
            .iter()
            .filter(|faces| **faces != NO_FACE)
            .count();
        let each = 8 + 20 * lists + self.ranking.map_or(0, |ranking| ranking.held);
        self.most_dice.min(12) * each + if self.explodes == NO_FACE { 2 } else { 25 }
    }
}

/// The share of a die's faces in a window, on the smallest such die that has a face outside it.
fn faces_in(faces: &Faces, ranges: &[Range], window: Range) -> f64 {
    match faces {
        Faces::Listed(faces) => {
            faces.iter().filter(|face| window.contains(**face)).count() as f64 / faces.len() as f64
        }
        Faces::Sides(sides) => {
            let sides = Range::of(*sides, ranges);
            let sides = window.high.saturating_add(1).clamp(sides.low, sides.high);
            (f64::from(window.high.min(sides)) - f64::from(window.low.max(1)) + 1.0).max(0.0)
                / f64::from(sides)
        }
    }
}

impl Ranking {
    /// What faces are multiplied by to put the best first.
    pub fn sign(self) -> i32 {
        if self.lowest { -1 } else { 1 }
    }

    fn of(roll: &Roll, most_dice: usize) -> Option<Self> {
        let kept = Keep::places(&roll.keeps, most_dice);
        let wanted = if roll.reading == Reading::Dice {
            kept.end.min(kept.start + roll.outputs.len())
        } else {
            kept.end
        };
        let from_top = Self {
            held: wanted,
            skipped: kept.start,
            lowest: false,
        };
        let from_bottom = Self {
            held: most_dice - kept.start,
            skipped: most_dice - kept.end,
            lowest: true,
        };
        // Where the count varies, only keeps that count from one end mean the same places for every count.
        let is_fixed = roll.count.constant().is_some();
        let top_works = is_fixed
            || roll
                .keeps
                .iter()
                .all(|keep| matches!(keep, Keep::Highest(_) | Keep::DropHighest(_)));
        let bottom_works = roll.reading != Reading::Dice
            && (is_fixed
                || roll
                    .keeps
                    .iter()
                    .all(|keep| matches!(keep, Keep::Lowest(_) | Keep::DropLowest(_))));
        let ways = [
            top_works.then_some(from_top),
            bottom_works.then_some(from_bottom),
        ];
        ways.into_iter()
            .flatten()
            .min_by_key(|way| way.held)
            .filter(|way| way.held <= MOST_RANKED)
    }
}
