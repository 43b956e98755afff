//! Shares the Odds view's values among its rolls, so that `d20 + bonus` can stand beside a plain `3d6`.

use std::collections::BTreeSet;

use super::question::{Odds, Roll};
use crate::anydice;
use crate::cancel::CancelToken;
use crate::compile::{Mode, compile};
use crate::scenario::case::Case;
use crate::scenario::{self, Files, MemoryFiles, Overrides};

/// Each roll gets the values that it reads. One that none reads goes to all, to be refused as a slip.
pub(super) fn for_each(rolls: &[Roll], odds: &Odds, cancel: &CancelToken) -> Vec<Overrides> {
    let all = odds.overrides();
    if rolls.len() == 1 || all.set.is_empty() {
        return vec![all; rolls.len()];
    }
    let read = Vec::from_iter(rolls.iter().map(|roll| keys_read(roll, odds, cancel)));
    let may_read = |keys: &Option<BTreeSet<String>>, value: &str| {
        let key = value.split('=').next().unwrap_or_default().trim();
        keys.as_ref().is_none_or(|keys| keys.contains(key))
    };
    let share = |own| {
        let mut overrides = all.clone();
        (overrides.set)
            .retain(|it| may_read(own, it) || !read.iter().any(|keys| may_read(keys, it)));
        overrides
    };
    read.iter().map(share).collect()
}

/// `None` for a roll with a mistake in it.
fn keys_read(roll: &Roll, odds: &Odds, cancel: &CancelToken) -> Option<BTreeSet<String>> {
    if anydice::recognised(roll.script).is_some() {
        return Some(BTreeSet::new());
    }
    let files = Files::new(MemoryFiles::default());
    let scenario = scenario::quick_question(&files, roll.script, odds.given(), &odds.overrides());
    let case = Case {
        cancel: cancel.clone(),
        ..scenario.ok()?.case(0, 0)
    };
    Some(compile(&case, Mode::Plain).ok()?.usage.keys)
}
