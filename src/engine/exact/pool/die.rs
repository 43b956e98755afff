//! One die of a roll, with its rerolls and explosions.

use super::pmf::{Cut, Ends, Pmf, Term};
use crate::engine::Stop;
use crate::engine::exact::meter::Meter;
use crate::program::{Faces, Operand, Roll, Window};

/// The faces in a window, and none where there is no window.
pub(super) fn faces(
    window: Option<Window>,
    read: &impl Fn(Operand) -> i32,
) -> std::ops::RangeInclusive<i128> {
    let (low, high) = window.map_or((1, 0), |window| (read(window.low), read(window.high)));
    low.into()..=high.into()
}

pub(super) struct Die {
    pub first: Throw,
    /// Each throw that an explosion adds.
    pub later: Throw,
    /// The ends of a compounded die that were cut.
    cut: Ends,
}

/// The faces that a throw can settle on, after rerolls. The two halves' chances add up to 1.
#[derive(Default)]
pub(super) struct Throw {
    pub stands: Pmf,
    pub explodes: Pmf,
}

impl Die {
    /// `None` for a die that can never come to rest.
    pub fn new(
        roll: &Roll,
        read: &impl Fn(Operand) -> i32,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let sides = match &roll.faces {
            Faces::Sides(sides) => read(*sides).max(1) as usize,
            Faces::Listed(faces) => faces.len(),
        };
        meter.fit(sides, 24)?;
        meter.spend(1000 + 60 * sides)?;
        let even = 1.0 / sides as f64;
        let all = match &roll.faces {
            Faces::Sides(_) => Pmf {
                values: (1..=sides as i128).collect(),
                chances: vec![even; sides],
            },
            Faces::Listed(faces) => {
                Pmf::from_pairs(faces.iter().map(|it| (i128::from(*it), even)).collect())
            }
        };
        if roll.throws_once() {
            return Ok(Some(Self::plain(all, Ends::default())));
        }
        let (once, always) = (faces(roll.reroll_once, read), faces(roll.reroll, read));
        let explodes = faces(roll.explode.map(|explode| explode.on), read);
        let allowed = all.filter(|face| !always.contains(&face));
        let allowed_mass = allowed.mass();
        let rerolled = all
            .filter(|face| always.contains(&face) || once.contains(&face))
            .mass();
        meter.check_cancel()?;
        let throw = |scale: &dyn Fn(i128) -> f64| {
            let scaled = Pmf::from_pairs(
                allowed
                    .pairs()
                    .map(|(face, it)| (face, it * scale(face)))
                    .collect(),
            );
            Throw {
                stands: scaled.filter(|face| !explodes.contains(&face)),
                explodes: scaled.filter(|face| explodes.contains(&face)),
            }
        };
        let later = throw(&|_| 1.0 / allowed_mass);
        meter.check_cancel()?;
        let first = throw(&|face| f64::from(!once.contains(&face)) + rerolled / allowed_mass);
        Ok((later.stands.len() > 0).then_some(Self {
            first,
            later,
            cut: Ends::default(),
        }))
    }

    fn plain(stands: Pmf, cut: Ends) -> Self {
        Self {
            first: Throw {
                stands,
                explodes: Pmf::default(),
            },
            later: Throw::default(),
            cut,
        }
    }

    /// Stands for unlike dice that are ranked together, each as one of the kinds of throw.
    pub fn of_kinds([a, b, c, d]: [Pmf; 4]) -> Self {
        let throw = |stands, explodes| Throw { stands, explodes };
        Self {
            first: throw(a, b),
            later: throw(c, d),
            cut: Ends::default(),
        }
    }

    /// Every face that it can show, lowest first.
    pub fn faces(&self) -> Vec<i128> {
        let mut faces = [&self.first.stands.values[..], &self.first.explodes.values].concat();
        faces.sort();
        faces
    }

    /// The die whose faces are the totals of this one's explosions, and what was cut from it.
    pub fn compounded(&self, tail: f64, meter: &mut Meter) -> Result<(Self, Cut), Stop> {
        let (totals, lost) = self.chain(|face| face, tail, meter)?;
        Ok((Self::plain(totals, self.endless(|face| face)), lost))
    }

    /// The directions in which its score has no bound.
    pub fn endless(&self, score: impl Fn(i128) -> i128) -> Ends {
        let scores = || self.first.explodes.values.iter().map(|face| score(*face));
        let grows = |end: Option<&i128>| end.is_some_and(|face| score(*face).abs() > 1);
        Ends {
            low: scores().any(|it| it < 0)
                || (self.cut.low && grows(self.first.stands.values.first())),
            high: scores().any(|it| it > 0)
                || (self.cut.high && grows(self.first.stands.values.last())),
        }
    }

    /// The total score of the die and all that it adds, and what was cut from that.
    pub fn chain(
        &self,
        score: impl Fn(i128) -> i128,
        tail: f64,
        meter: &mut Meter,
    ) -> Result<(Pmf, Cut), Stop> {
        let mut ends = vec![self.first.stands.map(&score)];
        let mut going = self.first.explodes.map(&score);
        if going.len() == 0 {
            return Ok((ends.remove(0), Cut::NOTHING));
        }
        let (stands, explodes) = (
            self.later.stands.map(&score),
            self.later.explodes.map(&score),
        );
        let mut held = 0;
        while going.mass() >= tail {
            let end = going.plus(&stands, meter)?;
            held += end.len();
            meter.fit(held / 4, 18)?;
            ends.push(end);
            going = going.plus(&explodes, meter)?;
        }
        let terms: Vec<Term> = ends
            .iter()
            .map(|pmf| Term {
                pmf,
                shift: 0,
                scale: 1.0,
            })
            .collect();
        let least = match explodes.values[..] {
            // Explosions that score nothing lead only to totals that are here already.
            [0] => None,
            [lowest, ..] if lowest >= 0 => Some(going.values[0] + stands.values[0]),
            _ => Some(i128::MIN),
        };
        let chance = going.mass();
        Ok((Pmf::mix(&terms, meter)?, Cut { chance, least }))
    }
}
