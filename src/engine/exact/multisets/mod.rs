//! Rewrites pools of dice and hands of cards so that few states are needed, however the script spelled them.
//!
//! Twelve 3d6 can fall in 16^12 ways, and their best six are 54,264 sorted lists. But going down the faces, all that
//! matters is how many scores are unseen and what the best so far total: a few hundred states. The idea is from Albert
//! Julius Liu's Icepool, where the user writes that walk. Here it is worked out from the program:
//!
//! 1. `families` finds the dice and cards that are read together, and `laws` solves one die of each kind.
//! 2. `reading` puts the arithmetic on them into a `graph`, with its `idioms` turned into sums and extremes.
//! 3. `by_face` and `by_item` each offer recipes, which `writer` makes into blocks of ordinary statements.
//! 4. `choice` takes the block that `estimate` finds cheapest, which may be the one written (`spelling`).
//!
//! Every way gives the same odds, so the choice is only one of speed.

mod by_face;
mod by_item;
mod choice;
mod estimate;
mod families;
mod fold;
mod graph;
mod idioms;
mod laws;
mod pools;
mod reading;
mod recipe;
mod sorts;
mod spelling;
mod way;
mod writer;

use super::meter::Meter;
use crate::engine::Stop;
use crate::program::{Block, Builder, Operand, Range, Reading, Reg, Stmt, visit};
use families::Part;
use laws::{Laws, SolveLaw};
pub(super) use pools::Law;
#[cfg(test)]
pub(in crate::engine) use way::{Way, forcing};

/// A block with no sort or deal in it.
pub(super) struct Rewritten {
    pub block: Block,
    /// With those of its new registers.
    pub ranges: Vec<Range>,
    /// Whether a tail was cut that may hold any value at all.
    pub is_open: bool,
}

/// `None` if the block can stay as it is. New registers start from `registers`.
pub(super) fn rewrite(
    block: &[Stmt],
    results: &[Operand],
    (ranges, registers): (&[Range], u32),
    solve: SolveLaw,
    meter: &mut Meter,
) -> Result<Option<Rewritten>, Stop> {
    let mut rewriter = Rewriter {
        ranges,
        registers,
        builder: None,
        laws: Laws::new(solve),
        is_open: false,
        meter,
    };
    let block = rewriter.block(block, results.to_vec())?;
    Ok(block.map(|block| Rewritten {
        block,
        ranges: rewriter
            .builder
            .map_or_else(|| ranges.to_vec(), |it| it.ranges),
        is_open: rewriter.is_open,
    }))
}

struct Rewriter<'a> {
    ranges: &'a [Range],
    registers: u32,
    /// Most blocks need none, and it is as large as the whole program.
    builder: Option<Builder>,
    laws: Laws,
    is_open: bool,
    meter: &'a mut Meter,
}

impl Rewriter<'_> {
    /// The block's own pools go first, since they take in arithmetic from the blocks nested in it.
    fn block(&mut self, block: &[Stmt], outliving: Vec<Operand>) -> Result<Option<Block>, Stop> {
        let outliving: Vec<Reg> = outliving.into_iter().filter_map(Operand::reg).collect();
        let mut new = self.own_pools(block, &outliving)?;
        for at in 0..new.as_ref().map_or(block.len(), Vec::len) {
            let (first, second) = match &new.as_deref().unwrap_or(block)[at] {
                Stmt::If(it) => (
                    self.block(&it.then, it.results.iter().map(|it| it.then).collect())?,
                    self.block(
                        &it.otherwise,
                        it.results.iter().map(|it| it.otherwise).collect(),
                    )?,
                ),
                Stmt::Loop(it) => (
                    self.block(&it.body, it.carried.iter().map(|it| it.next).collect())?,
                    None,
                ),
                _ => continue,
            };
            for (inner, is_first) in [(first, true), (second, false)] {
                let Some(inner) = inner else { continue };
                match &mut new.get_or_insert_with(|| block.to_vec())[at] {
                    Stmt::If(it) if is_first => it.then = inner,
                    Stmt::If(it) => it.otherwise = inner,
                    Stmt::Loop(it) => it.body = inner,
                    _ => {}
                }
            }
        }
        Ok(new)
    }

    fn own_pools(&mut self, block: &[Stmt], outliving: &[Reg]) -> Result<Option<Block>, Stop> {
        let must_change = block
            .iter()
            .any(|stmt| matches!(stmt, Stmt::Sort(_) | Stmt::Deal(_)));
        let (mut rolls, mut size) = (0, 0);
        visit(block, &mut |stmt| {
            size += 1;
            rolls += match stmt {
                Stmt::Roll(roll) if roll.reading == Reading::Dice => roll.outputs.len() + 1,
                stmt => usize::from(matches!(stmt, Stmt::Roll(_) | Stmt::Draw { .. })),
            }
        });
        if !must_change && rolls < 3 {
            return Ok(None);
        }
        self.meter.spend(100 * size)?;
        let ranges = self.builder.as_ref().map_or(self.ranges, |it| &it.ranges);
        let parts = match families::split(block, outliving, ranges) {
            Some(parts) => parts,
            None if must_change => vec![Part {
                block: block.to_vec(),
                ..Part::default()
            }],
            None => return Ok(None),
        };
        if self.builder.is_none() {
            self.meter.spend(10 * self.registers as usize)?;
        }
        let builder = self.builder.get_or_insert_with(|| {
            // Nothing is known of the registers that hoisting made.
            let mut ranges = self.ranges.to_vec();
            ranges.resize(self.registers as usize, Range::ANY);
            Builder::extending(ranges)
        });
        let mut new = Block::new();
        for part in parts {
            let solution = choice::best(part, builder, &mut self.laws, self.meter)?;
            self.is_open |= solution.is_open;
            new.extend(spelling::spell_out(solution.block, builder, self.meter)?.0);
        }
        Ok(Some(new))
    }
}
