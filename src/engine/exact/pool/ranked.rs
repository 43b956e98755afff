//! Rolls in which a die's rank matters, taken face by face: how many dice show the top face, how many of
//! the rest show the next, and so on until every kept die is known. The idea is from Albert Julius Liu's Icepool.
//!
//! For 4d6 keeping three, the number of sixes is binomial. With one six, three dice are unseen and two are
//! still to keep, and each unseen die is a five with a chance of 1/5; and so on down. All that matters of the
//! past is that `Front` and the total so far, so the many ways to reach one front are added up and go on as one.

use std::collections::BTreeMap;

use super::die::Die;
use super::pmf::{Cut, Pmf, Term, binomial};
use crate::engine::Stop;
use crate::engine::exact::meter::{FLOOR, Meter};
use crate::program::Keep;

/// First throws that stand and that explode, then added dice that stand and that explode. Given how
/// many there are of each kind, the dice of a kind are alike and independent.
const KINDS: usize = 4;

/// With more dice rolled and kept than this, it is not worth proving that explosions bring nothing new.
const MOST_TO_CLOSE: usize = 40;

pub(super) struct Ranked<'a> {
    pub die: &'a Die,
    pub count: u32,
    pub keeps: &'a [Keep],
    pub tail: f64,
}

/// How far the faces have got through the dice.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Front {
    unseen: [usize; KINDS],
    /// How many of the next dice are dropped, and how many after those are kept.
    skip: usize,
    take: usize,
    /// The next place in the list, where the dice are wanted as one.
    place: usize,
}

type Fronts = BTreeMap<Front, Pmf>;

impl Ranked<'_> {
    /// The total score of the kept dice, and what was cut from it.
    pub fn total(
        &self,
        score: impl Fn(i128) -> i128,
        meter: &mut Meter,
    ) -> Result<(Pmf, Cut), Stop> {
        let kept = Keep::places(self.keeps, self.count as usize);
        let rising = self.count as usize - kept.start < kept.end;
        let (fronts, lost) = self.start(rising, usize::MAX, meter)?;
        let gain = |face, _, dice| (score(face) * dice as i128, 0);
        Ok((self.sweep(fronts, rising, gain, meter)?, lost))
    }

    /// The sum of each kept die's digit times the unit for its place, and what was cut from it.
    pub fn list(
        &self,
        units: &[i128],
        digit: impl Fn(i128) -> i128,
        meter: &mut Meter,
    ) -> Result<(Pmf, Cut), Stop> {
        let (fronts, lost) = self.start(false, units.len(), meter)?;
        let gain = |face, place, dice| {
            (
                digit(face) * units[place..place + dice].iter().sum::<i128>(),
                place + dice,
            )
        };
        Ok((self.sweep(fronts, false, gain, meter)?, lost))
    }

    fn kinds(&self) -> [&Pmf; KINDS] {
        let Die { first, later, .. } = self.die;
        [
            &first.stands,
            &first.explodes,
            &later.stands,
            &later.explodes,
        ]
    }

    /// How many dice, from one end, decide the result, if that is few. An exploding die beyond them could be
    /// taken away with no effect, so rolls with more added explosions than this give no new result.
    fn deciding(&self, most_kept: usize) -> Option<usize> {
        let (mut dice, mut is_bounded) = match most_kept {
            usize::MAX => (0, false),
            places => (places, true),
        };
        for keep in self.keeps {
            let (Keep::Highest(number)
            | Keep::Lowest(number)
            | Keep::DropHighest(number)
            | Keep::DropLowest(number)) = *keep;
            dice = dice.saturating_add(number as usize);
            is_bounded |= matches!(keep, Keep::Highest(_) | Keep::Lowest(_));
        }
        (is_bounded && dice.saturating_add(self.count as usize) <= MOST_TO_CLOSE).then_some(dice)
    }

    /// A front for each number of dice of each kind.
    fn start(
        &self,
        rising: bool,
        most_kept: usize,
        meter: &mut Meter,
    ) -> Result<(Fronts, Cut), Stop> {
        let count = self.count as usize;
        let [stands, explodes, stands_later, again] = self.kinds().map(Pmf::mass);
        let is_alike = self.kinds()[0].chances == self.kinds()[2].chances;
        let (mut starts, mut lost) = (BTreeMap::new(), 0.0);
        let deciding = self.deciding(most_kept);
        meter.spend(20 * count)?;
        for (exploded, first) in binomial(count, explodes, stands).into_iter().enumerate() {
            // Each chain ends in one die that stands, so the further explosions are negative binomial.
            let mut chance = (0..exploded).fold(first, |chance, _| chance * stands_later);
            if first > 0.0 && chance < f64::MIN_POSITIVE && first >= self.tail {
                return Err(Stop::TooLarge);
            }
            meter.spend(if first > 0.0 { exploded } else { 0 })?;
            for further in (0..).take_while(|_| first > 0.0) {
                meter.spend(150)?;
                let unseen = match is_alike {
                    true => [count, exploded + further, 0, 0],
                    false => [count - exploded, exploded, exploded, further],
                };
                let dice = count + exploded + further;
                let kept = Keep::places(self.keeps, dice);
                let skip = if rising { dice - kept.end } else { kept.start };
                let front = Front {
                    unseen,
                    skip,
                    take: kept.len().min(most_kept),
                    place: 0,
                };
                *starts.entry(front).or_insert(0.0) += chance;
                meter.fit(starts.len(), 60)?;
                let ratio = again * (exploded + further) as f64 / (further + 1) as f64;
                chance *= ratio;
                // The ratios only fall, so a geometric series bounds all that is left.
                let is_negligible = ratio < 1.0 && chance / (1.0 - ratio) < self.tail;
                if is_negligible && (exploded == 0 || further >= deciding.unwrap_or(0)) {
                    lost += chance / (1.0 - ratio);
                    break;
                }
            }
            if explodes == 0.0 {
                break;
            }
        }
        let sure = |chance: f64| Pmf {
            values: vec![0],
            chances: vec![chance.max(FLOOR)],
        };
        Ok((
            starts
                .into_iter()
                .map(|(front, chance)| (front, sure(chance)))
                .collect(),
            match deciding {
                Some(_) => Cut {
                    chance: lost,
                    least: None,
                },
                None => Cut::open(lost),
            },
        ))
    }

    /// Each face of each kind in turn, with its chance and that of the kind's faces still to come.
    fn faces(&self, rising: bool, meter: &Meter) -> Result<Vec<(i128, usize, f64, f64)>, Stop> {
        let mut faces = Vec::new();
        for (kind, pmf) in self.kinds().into_iter().enumerate() {
            let mut last_first: Vec<_> = pmf.pairs().collect();
            if rising {
                last_first.reverse();
            }
            let mut to_come = 0.0;
            for (face, chance) in last_first {
                faces.push((face, kind, chance, to_come));
                to_come += chance;
            }
        }
        meter.sort_by(&mut faces, |a, b| {
            if rising { a.0.cmp(&b.0) } else { b.0.cmp(&a.0) }
        })?;
        Ok(faces)
    }

    /// `gain` gives the score, and the next place, for so many kept dice that show a face from a place on.
    fn sweep(
        &self,
        mut fronts: Fronts,
        rising: bool,
        gain: impl Fn(i128, usize, usize) -> (i128, usize),
        meter: &mut Meter,
    ) -> Result<Pmf, Stop> {
        let (mut finished, mut held, mut merged) = (Vec::new(), 0, 0);
        for (face, kind, chance, to_come) in self.faces(rising, meter)? {
            meter.check_cancel()?;
            if fronts.keys().all(|front| front.unseen[kind] == 0) {
                continue;
            }
            let mut onward: BTreeMap<Front, Vec<Term>> = BTreeMap::new();
            let mut finishing = Vec::new();
            for (front, pmf) in &fronts {
                let chances = binomial(front.unseen[kind], chance, to_come);
                let enough = front.skip + front.take;
                meter.spend(150 + 15 * chances.len() + 100 * enough.min(chances.len()))?;
                for (dice, &scale) in chances
                    .iter()
                    .enumerate()
                    .take(enough)
                    .filter(|(_, it)| **it > 0.0)
                {
                    let kept = dice.saturating_sub(front.skip);
                    let (shift, place) = gain(face, front.place, kept);
                    let skip = front.skip.saturating_sub(dice);
                    let mut next = Front {
                        skip,
                        take: front.take - kept,
                        place,
                        ..*front
                    };
                    next.unseen[kind] -= dice;
                    onward
                        .entry(next)
                        .or_default()
                        .push(Term { pmf, shift, scale });
                }
                let scale: f64 = chances.iter().skip(enough).sum();
                if scale > 0.0 {
                    finishing.push(Term {
                        pmf,
                        shift: gain(face, front.place, front.take).0,
                        scale,
                    });
                }
            }
            let (mut next, mut size) = (Fronts::new(), 0);
            for (front, terms) in onward {
                let pmf = Pmf::mix(&terms, meter)?;
                size += pmf.len();
                meter.fit(size + held, 8)?;
                next.insert(front, pmf);
            }
            let pmf = Pmf::mix(&finishing, meter)?;
            held += pmf.len();
            finished.push(pmf);
            if held > 2 * merged + 100_000 {
                finished = vec![together(&finished, meter)?];
                (held, merged) = (finished[0].len(), finished[0].len());
            }
            fronts = next;
        }
        together(&finished, meter)
    }
}

/// Rolls up to four pools of plain dice as one, and sums each die times the weight of its rank. Ranks run from
/// the highest die, or from the lowest if `rising`. The first `skip` dice and any past the weights count for nothing.
pub(crate) fn weighted_by_rank(
    pools: &[(&Pmf, usize)],
    rising: bool,
    (skip, weights): (usize, &[i128]),
    meter: &mut Meter,
) -> Result<Pmf, Stop> {
    let kind = |at: usize| pools.get(at).map(|it| it.0.clone()).unwrap_or_default();
    let ranked = Ranked {
        die: &Die::of_kinds(std::array::from_fn(kind)),
        count: 0,
        keeps: &[],
        tail: 0.0,
    };
    let front = Front {
        unseen: std::array::from_fn(|at| pools.get(at).map_or(0, |it| it.1)),
        skip,
        take: weights.len(),
        place: 0,
    };
    let mut before = vec![0];
    for weight in weights {
        before.push(before[before.len() - 1] + weight);
    }
    let gain = |face: i128, place: usize, dice: usize| {
        (face * (before[place + dice] - before[place]), place + dice)
    };
    ranked.sweep(Fronts::from([(front, Pmf::sure(0))]), rising, gain, meter)
}

fn together(parts: &[Pmf], meter: &mut Meter) -> Result<Pmf, Stop> {
    Pmf::mix(
        &parts
            .iter()
            .map(|pmf| Term {
                pmf,
                shift: 0,
                scale: 1.0,
            })
            .collect::<Vec<_>>(),
        meter,
    )
}
