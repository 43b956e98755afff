//! From the graph to the tables that people's reports are made of.

use rustc_hash::FxHashMap;

use super::code::Point;
use super::decision::{Decision, Situation, Worth};
use super::explore::Explorer;
use super::names::Names;
use super::values::Values;
use super::work::Node;
use crate::program::event::Value;
use crate::program::{Choice, Operand, Variable};

pub(super) struct Describer<'a> {
    pub explorer: &'a Explorer<'a>,
    pub names: Names<'a>,
    pub values: &'a Values,
    pub visits: &'a [f64],
    /// Turns a value of the graph into a mean of the goal.
    pub scale: f64,
}

impl Describer<'_> {
    /// `solved` is the choice's point and the nodes there that arise, unless the goal has no use for it.
    pub fn decision(&self, choice: &Choice, solved: Option<(&Point, &[Node])>) -> Decision {
        let fixed = |variable: &Variable| {
            let mut is_fixed = !variable.is_unnamed();
            (variable.value).each_operand(&mut |it| is_fixed &= it.constant().is_some());
            let read = |it: Operand| it.constant().unwrap_or(0);
            is_fixed.then(|| (variable.clone(), self.names.value(&variable.value, read)))
        };
        let mut decision = Decision {
            place: choice.place.clone(),
            matters: solved.is_some(),
            fixed: choice.variables.iter().filter_map(fixed).collect(),
            parts: Vec::new(),
            options: Vec::new(),
            situations: Vec::new(),
            worths: Vec::new(),
        };
        if let Some((point, nodes)) = solved {
            let keys = Vec::from_iter(nodes.iter().map(|node| self.explorer.situation(*node).1));
            decision.parts = self.names.parts(choice, point, &keys);
            self.add_situations(&mut decision, choice, point, nodes);
        }
        decision
    }

    fn add_situations(
        &self,
        decision: &mut Decision,
        choice: &Choice,
        point: &Point,
        nodes: &[Node],
    ) {
        let graph = &self.explorer.graph;
        // Each option by the numbers that show it, and the least position at which it is listed.
        let mut known = FxHashMap::<Vec<i32>, u32>::default();
        let mut options: Vec<(i32, Value)> = Vec::new();
        // For each option, where it was last put among the worths.
        let mut latest: Vec<usize> = Vec::new();
        let mut numbers = Vec::new();
        for &node in nodes {
            let key = self.explorer.situation(node).1;
            let read = |operand| point.read(key, operand).unwrap_or(0);
            let (start, chosen) = (
                decision.worths.len(),
                self.values.policy[node as usize] as usize,
            );
            let (best, mut taken) = (self.values.worth(graph, chosen), start);
            for (edge, number) in graph.edges(node).zip(point.open(key)) {
                numbers.clear();
                match choice.items.get((number as usize).wrapping_sub(1)) {
                    Some(item) => item.value.each_operand(&mut |it| numbers.push(read(it))),
                    None => numbers.push(number),
                }
                let option = known.get(&numbers).copied().unwrap_or_else(|| {
                    options.push((number, self.names.value(&choice.option(number), read)));
                    latest.push(usize::MAX);
                    known.insert(numbers.clone(), known.len() as u32);
                    known.len() as u32 - 1
                });
                let (listed, last) = (
                    &mut options[option as usize].0,
                    &mut latest[option as usize],
                );
                *listed = number.min(*listed);
                // Two items that are alike, as a hand may hold, are one option.
                if !(start..usize::MAX).contains(last) {
                    let worth = self.values.worth(graph, edge);
                    *last = decision.worths.len();
                    decision.worths.push(Worth {
                        option,
                        mean: (!worth.is_nan()).then_some(worth * self.scale + 0.0),
                        is_best: self.values.tolerance.ties(best, worth),
                    });
                }
                if edge == chosen {
                    taken = *last;
                }
            }
            decision.situations.push(Situation {
                visits: self.visits[node as usize],
                open: start as u32..decision.worths.len() as u32,
                taken: taken as u32,
            });
        }
        let mut order: Vec<usize> = (0..options.len()).collect();
        order.sort_by_key(|option| options[*option].0);
        let mut ranks = vec![0; order.len()];
        (0..)
            .zip(&order)
            .for_each(|(rank, option)| ranks[*option] = rank);
        (decision.worths.iter_mut()).for_each(|it| it.option = ranks[it.option as usize]);
        decision.options = order.iter().map(|it| options[*it].1.clone()).collect();
    }
}
