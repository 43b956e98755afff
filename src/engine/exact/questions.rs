//! Sorts a program's measures into those that are solved together, and lists the places that can fault.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::meter::Meter;
use super::slice::Slicer;
use crate::engine::Stop;
use crate::program::{Measure, Operand, Program, Reg, SiteId, Stmt};

/// A statement that may stop a trial.
pub(super) struct Hazard {
    pub node: usize,
    pub site: SiteId,
}

/// In the order in which they end, so that a loop comes after the checks in it.
pub(super) fn hazards(program: &Program, slicer: &Slicer) -> Vec<Hazard> {
    let site = |stmt: &Stmt| match stmt {
        Stmt::Check { ok, site, .. } if program.range(*ok).low == 0 => Some(*site),
        Stmt::Roll(roll) if roll.can_overflow(&program.ranges) => Some(roll.site),
        Stmt::Loop(repeat) if repeat.most_turns.is_none() => Some(repeat.site),
        _ => None,
    };
    let found = slicer.nodes.iter().enumerate().filter_map(|(node, it)| {
        Some(Hazard {
            node,
            site: site(it.stmt)?,
        })
    });
    let mut hazards: Vec<Hazard> = found.collect();
    hazards.sort_by_key(|hazard| (slicer.nodes[hazard.node].end, Reverse(hazard.node)));
    hazards
}

/// Measures share a slice only where that adds no states: where they are read from the results of one
/// statement, such as a whole fight, and one of them already needs all that the others do.
pub(super) fn measure_groups(
    measures: &[Measure],
    slicer: &Slicer,
    meter: &mut Meter,
) -> Result<Vec<Vec<usize>>, Stop> {
    if measures.len() == 1 {
        return Ok(vec![vec![0]]);
    }
    let origins = origins(slicer);
    let origin = |value: Operand| value.reg().and_then(|reg| origins.get(&reg).copied());
    let mut needs = Vec::new();
    for (index, measure) in measures.iter().enumerate() {
        let regs = slicer.slice(&[measure.value, measure.given], &[]).regs;
        meter.spend(slicer.nodes.len() / 8 + 100 * regs.len())?;
        let is_state = |reg: &Reg| {
            slicer
                .definition(*reg)
                .is_some_and(|it| !matches!(slicer.nodes[it].stmt, Stmt::Let(..)))
        };
        let mut state: Vec<Reg> = regs.into_iter().filter(is_state).collect();
        state.sort_unstable();
        needs.push((index, (origin(measure.value), measure.given), state));
    }
    needs.sort_by_key(|(_, _, state)| Reverse(state.len()));
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut leaders: FxHashMap<_, Vec<(usize, &[Reg])>> = FxHashMap::default();
    for (measure, origin, state) in &needs {
        let leaders = leaders.entry(origin).or_default();
        meter.spend(10 * leaders.len())?;
        match leaders
            .iter()
            .find(|(_, theirs)| state.iter().all(|reg| theirs.binary_search(reg).is_ok()))
        {
            Some((group, _)) => groups[*group].push(*measure),
            None => {
                leaders.push((groups.len(), state));
                groups.push(vec![*measure]);
            }
        }
    }
    Ok(groups)
}

/// For each outermost register, the earliest statement whose outputs alone decide it.
fn origins(slicer: &Slicer) -> FxHashMap<Reg, usize> {
    let mut origins = FxHashMap::default();
    for (node, it) in slicer
        .nodes
        .iter()
        .enumerate()
        .filter(|(_, it)| it.parent.is_none())
    {
        let mut sources = Vec::new();
        if let Stmt::Let(_, op) = it.stmt {
            op.each_operand(|operand| {
                sources.extend(operand.reg().and_then(|reg| origins.get(&reg).copied()))
            });
            sources.dedup();
        }
        // Lists of dice and cards are taken a different way for each use of them.
        let is_list = |source: usize| match slicer.nodes[source].stmt {
            Stmt::Roll(it) => it.outputs.len() > 1,
            stmt => matches!(stmt, Stmt::Sort(_) | Stmt::Deal(_)),
        };
        let origin = match sources[..] {
            [source] if !is_list(source) => source,
            _ => node,
        };
        it.stmt.each_output(|reg| origins.extend([(reg, origin)]));
    }
    origins
}
