//! The outcomes of a `Share`: how many of a pool's dice or cards show its next face.

use super::pmf::{Cut, binomial};
use crate::engine::Stop;
use crate::engine::exact::meter::{FLOOR, Meter};
use crate::engine::exact::states::States;
use crate::program::{Operand, Share, ShareOdds};

/// Adds the outcomes, and gives what was cut from them.
pub(in crate::engine::exact) fn solve(
    share: &Share,
    read: impl Fn(Operand) -> i32,
    outcomes: &mut States,
    meter: &mut Meter,
) -> Result<Cut, Stop> {
    let read = |operand: Operand| read(operand).max(0) as usize;
    let left = read(share.left);
    meter.spend(60 + 20 * left)?;
    meter.fit(left, 0)?;
    let mut cut = Cut::NOTHING;
    let mut chances = match &share.odds {
        ShareOdds::Dice { face, weights } => {
            let [hit, miss] = weights[read(*face).min(weights.len() - 1)];
            binomial(left, hit, miss)
        }
        ShareOdds::Cards { alike, deck } => hypergeometric(left, read(*alike), read(*deck)),
        ShareOdds::Tail(chance) => {
            cut.chance = chance * left as f64;
            vec![1.0]
        }
    };
    let enough = (share.enough as usize).min(chances.len() - 1);
    chances[enough] = chances[enough..].iter().sum();
    for (count, chance) in (0..).zip(&chances[..=enough]).filter(|it| *it.1 > 0.0) {
        outcomes.push([count], *chance);
    }
    Ok(cut)
}

/// The chance of each number of the `alike` cards being in a `hand` from a `deck`.
fn hypergeometric(hand: usize, alike: usize, deck: usize) -> Vec<f64> {
    let (hand, alike) = (hand.min(deck), alike.min(deck));
    let (least, most) = ((hand + alike).saturating_sub(deck), hand.min(alike));
    let ratio = |hits: usize| {
        ((alike - hits) * (hand - hits)) as f64
            / ((hits + 1) * (deck + hits + 1 - alike - hand)) as f64
    };
    let likeliest = ((hand + 1) * (alike + 1) / (deck + 2)).clamp(least, most);
    let mut chances = vec![0.0; most + 1];
    chances[likeliest] = 1.0;
    (likeliest..most).for_each(|hits| chances[hits + 1] = (chances[hits] * ratio(hits)).max(FLOOR));
    (least..likeliest)
        .rev()
        .for_each(|hits| chances[hits] = (chances[hits + 1] / ratio(hits)).max(FLOOR));
    let total: f64 = chances.iter().sum();
    (chances[least..].iter_mut()).for_each(|chance| *chance = (*chance / total).max(FLOOR));
    chances
}
