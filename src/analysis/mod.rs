//! Tallies to estimates, intervals, comparisons, solutions and checks.

mod agreement;
mod critical;
mod difference;
mod distribution;
mod doubt;
mod estimate;
mod goal;
mod means;
mod outliers;
mod ratio;
mod rounding;
mod shift;
mod statistic;
mod tolerance;

pub(crate) use agreement::{Sample, agreement};
pub(crate) use difference::{Difference, Verdict};
pub(crate) use distribution::{Distribution, Point};
pub(crate) use doubt::Sampled;
pub(crate) use estimate::{Doubt, Estimate};
pub(crate) use goal::{Aim, FALSE_ALARM, Standing, meets, nearest, search, standing, ties};
pub(crate) use ratio::ratio;
pub(crate) use rounding::without_dust;
pub(crate) use shift::DistributionShift;
pub(crate) use statistic::Bounded;
