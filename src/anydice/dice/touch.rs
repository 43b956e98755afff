//! How much of a roll's chance met one of AnyDice's two depth limits.
//!
//! Each die carries this beside its faces. `[explode d6]` stops after three sixes, so it is touched 1/216 of
//! the time, and two such dice 1 - (215/216)². It is not kept face by face, so it is only an estimate once a
//! function has picked out some faces of a touched die.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::anydice) enum Limit {
    FunctionDepth,
    ExplodeDepth,
}

/// A chance for each `Limit`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::anydice) struct Touch([f64; 2]);

impl Touch {
    pub const NONE: Self = Self([0.0; 2]);

    pub fn surely(limit: Limit) -> Self {
        let mut touch = Self::NONE;
        touch.0[limit as usize] = 1.0;
        touch
    }

    pub fn of(self, limit: Limit) -> f64 {
        self.0[limit as usize]
    }

    pub fn is_none(self) -> bool {
        self == Self::NONE
    }

    /// Of two independent rolls, either one.
    pub fn or(self, other: Self) -> Self {
        Self([0, 1].map(|at| self.0[at] + other.0[at] * (1.0 - self.0[at])))
    }

    /// Of two cases that cannot both happen, either one.
    pub fn plus(self, other: Self) -> Self {
        Self([0, 1].map(|at| (self.0[at] + other.0[at]).min(1.0)))
    }

    pub fn scaled(self, by: f64) -> Self {
        Self(self.0.map(|chance| (chance * by).min(1.0)))
    }

    /// Certain, for each limit that has any chance.
    pub fn whole(self) -> Self {
        Self(self.0.map(f64::ceil))
    }

    /// Of so many independent rolls, any one.
    pub fn repeated(self, times: f64) -> Self {
        Self(self.0.map(|chance| match chance > 0.0 && times > 0.0 {
            true => -libm::expm1(times * libm::log1p(-chance)),
            false => 0.0,
        }))
    }
}
