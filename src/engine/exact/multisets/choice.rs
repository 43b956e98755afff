//! Tries each way to solve one family of pools, and takes the one that looks cheapest.

use rustc_hash::FxHashMap;

use super::by_item::{self, Lists};
use super::families::{MOST_FACES, Part, is_pool};
use super::graph::{Graph, Rest};
use super::laws::Laws;
use super::pools::{Law, die_table, sorted_lists};
use super::reading::Reader;
use super::recipe::Recipe;
use super::way::{Way, forced};
use super::{by_face, estimate, spelling, writer};
use crate::engine::Stop;
use crate::engine::exact::meter::Meter;
use crate::engine::flow::{inputs, outputs};
use crate::program::{Block, Builder, Operand, Range, Reg, Share, ShareOdds, Stmt};

/// Weighing a way costs about this much, and this much more for each statement of the part.
const WEIGHING: (f64, f64) = (250_000.0, 6_000.0);

/// With more sorted lists than this to go through, there is no need to weigh the way that is written.
const MANY_LISTS: f64 = 50_000.0;

/// A part as it is to be run, though it may still have a sort or a deal to spell out.
pub(super) struct Solution {
    pub block: Block,
    /// Whether a tail was cut that may hold values not seen elsewhere.
    pub is_open: bool,
}

pub(super) fn best(
    mut part: Part,
    builder: &mut Builder,
    laws: &mut Laws,
    meter: &mut Meter,
) -> Result<Solution, Stop> {
    if !part.has_family {
        return Ok(Solution {
            block: part.block,
            is_open: false,
        });
    }
    let family = Family::new(&mut part, builder, laws, meter)?;
    let mut written = family.as_written(&part, builder);
    let mut least = f64::INFINITY;
    if spelling::size(&written.block) <= spelling::MOST_WEIGHED {
        let (block, mut outcomes) = spelling::spell_out(written.block, builder, meter)?;
        family.add_outcomes(&part, &mut outcomes);
        let lists = family
            .lists
            .keys()
            .map(|first| outcomes[first])
            .fold(0.0, f64::max);
        least = if lists > MANY_LISTS {
            20.0 * estimate::WORK_PER_LISTED_DIE * lists
        } else {
            meter.spend(500 * block.len())?;
            estimate::work(
                &block,
                &part.outliving,
                (&outcomes, &FxHashMap::default()),
                (&builder.ranges, f64::INFINITY),
            )
        };
        written.block = block;
    }
    if !is_worth_bettering(least, &part) {
        return Ok(written);
    }
    builder.open();
    let found = family.search(&part, &mut Graph::new(builder), least, meter);
    builder.close();
    let lists = family.lists.values().map(|(law, dice)| (law, *dice));
    let laws = family.rolled.iter().map(|(_, law)| (law, 1)).chain(lists);
    Ok(found?.map_or(written, |block| with_tails(block, laws, builder)))
}

fn is_worth_bettering(work: f64, part: &Part) -> bool {
    work > 2.0 * (WEIGHING.0 + WEIGHING.1 * part.block.len() as f64) || forced().is_some()
}

/// The laws of a part's dice.
#[derive(Default)]
struct Family {
    rolled: Vec<(Reg, Law)>,
    /// By a list's first output, with the most dice that it has.
    lists: FxHashMap<Reg, (Law, usize)>,
}

impl Family {
    /// An item whose law cannot be had is put back among the other statements.
    fn new(
        part: &mut Part,
        builder: &Builder,
        laws: &mut Laws,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let (mut family, mut unsolved) = (Self::default(), Block::new());
        let items = part.rolled.len();
        for (reg, block) in std::mem::take(&mut part.rolled) {
            match laws.of(&block, reg, items, &builder.ranges, meter)? {
                Some(law) => {
                    family.rolled.push((reg, law));
                    part.rolled.push((reg, block));
                }
                None => unsolved.extend(block),
            }
        }
        part.block.splice(0..0, unsolved);
        for stmt in part.block.iter().filter(|stmt| is_pool(stmt)) {
            if let Stmt::Roll(roll) = stmt {
                let dice = builder
                    .range(roll.count)
                    .high
                    .clamp(1, crate::program::WORK_LIMIT as i32)
                    as usize;
                let law = laws.of_die(roll, dice, &builder.ranges, meter)?;
                family
                    .lists
                    .extend(law.map(|law| (roll.outputs[0], (law, dice))));
            }
        }
        Ok(family)
    }

    fn add_outcomes(&self, part: &Part, outcomes: &mut FxHashMap<Reg, f64>) {
        outcomes.extend(
            self.rolled
                .iter()
                .map(|(reg, law)| (*reg, law.chances.len() as f64)),
        );
        let mut read = part.outliving.clone();
        (part.block.iter()).for_each(|stmt| read.extend(inputs(stmt)));
        read.sort_unstable();
        for regs in part.block.iter().map(outputs) {
            if let Some((law, _)) = regs.first().and_then(|first| self.lists.get(first)) {
                let places = regs
                    .iter()
                    .filter(|reg| read.binary_search(reg).is_ok())
                    .count();
                outcomes.insert(regs[0], sorted_lists(places, law.chances.len() as f64));
            }
        }
    }

    fn read(&self, part: &Part, graph: &mut Graph) -> Rest {
        let mut reader = Reader::new(graph);
        reader.add_rolled(
            &self
                .rolled
                .iter()
                .map(|(reg, law)| (*reg, law))
                .collect::<Vec<_>>(),
        );
        for stmt in &part.block {
            match stmt {
                Stmt::Roll(roll) if let Some((law, _)) = self.lists.get(&roll.outputs[0]) => {
                    reader.add_list(roll, law)
                }
                Stmt::Deal(deal) if is_pool(stmt) && deal.kinds().len() <= MOST_FACES => {
                    reader.add_deal(deal)
                }
                _ => reader.read(stmt),
            }
        }
        reader.finish(&part.outliving)
    }

    /// The best way that looks cheaper than `least`. Looking may take a share of what it could save.
    fn search(
        &self,
        part: &Part,
        graph: &mut Graph,
        mut least: f64,
        meter: &mut Meter,
    ) -> Result<Option<Block>, Stop> {
        let rest = self.read(part, graph);
        meter.spend(std::mem::take(&mut graph.work) + 300 * part.block.len())?;
        if forced().is_some() {
            least = f64::INFINITY;
        }
        let widest = graph.widest(&rest);
        let allowance = (least as u64).min(meter.left / 4);
        let counted = meter
            .attempt(allowance, |meter| by_face::count(graph, &rest, meter))?
            .ok();
        let is_unordered = counted
            .as_ref()
            .map_or(vec![false; graph.pools.len()], |it| it.is_unordered.clone());
        let mut best = None;
        for way in Way::ALL
            .into_iter()
            .filter(|way| forced().is_none_or(|it| it == *way))
        {
            let recipe = match way {
                Way::Faces | Way::FacesBackwards => counted
                    .as_ref()
                    .map(|it| it.recipe(graph, way != Way::Faces)),
                Way::Items => by_item::recipe(graph, &rest, Lists::Unsorted, &is_unordered),
                Way::Ranks => by_item::recipe(graph, &rest, Lists::FromNearerEnd, &is_unordered),
                Way::RanksBackwards => {
                    by_item::recipe(graph, &rest, Lists::FromFartherEnd, &is_unordered)
                }
            };
            let Some(recipe) = recipe else {
                continue;
            };
            let block = writer::write(graph, &rest, &recipe);
            meter.spend(std::mem::take(&mut graph.work) + 500 * block.len())?;
            let ranges = (&graph.builder.ranges[..], widest);
            let work = estimate::work(
                &block,
                &part.outliving,
                (&outcomes(&recipe), &recipe.tied),
                ranges,
            );
            if work < least {
                (best, least) = (Some(block), work);
            }
            if !is_worth_bettering(least / 2.0, part) {
                break;
            }
        }
        #[cfg(test)]
        super::way::count_taken(best.is_some());
        Ok(best)
    }

    /// Items are drawn from their laws, but for the simple ones with a tail, whose own statements can bound it.
    fn as_written(&self, part: &Part, builder: &mut Builder) -> Solution {
        let (mut block, mut used) = (Block::new(), Vec::new());
        for ((reg, law), (_, own)) in self.rolled.iter().zip(&part.rolled) {
            if law.cut > 0.0 && own.len() <= 3 {
                block.extend_from_slice(own);
            } else {
                block.push(Stmt::Draw {
                    key: 0.into(),
                    table: die_table(law.chances.iter().copied()),
                    outputs: vec![*reg],
                });
                used.push((law, 1));
            }
        }
        block.extend_from_slice(&part.block);
        with_tails(block, used.into_iter(), builder)
    }
}

/// Adds a statement that accounts for what was left out of these laws, each of which serves so many dice.
fn with_tails<'a>(
    mut block: Block,
    laws: impl Iterator<Item = (&'a Law, usize)>,
    builder: &mut Builder,
) -> Solution {
    let (mut cut, mut is_open) = (0.0, false);
    for (law, dice) in laws {
        cut += law.cut * dice as f64;
        is_open |= law.is_open;
    }
    if cut > 0.0 {
        let output = builder.register(Range::exactly(0));
        let share = Share {
            left: Operand::Const(1),
            odds: ShareOdds::Tail(cut),
            enough: 0,
            output,
        };
        block.push(Stmt::Share(Box::new(share)));
    }
    Solution { block, is_open }
}

fn outcomes(recipe: &Recipe) -> FxHashMap<Reg, f64> {
    let rolls = recipe.roll_of.iter();
    rolls
        .map(|(reg, roll)| (*reg, recipe.rolls[*roll].outcomes))
        .collect()
}
