//! A block as it was written, with plain arithmetic and dice for its sorts and deals.

use rustc_hash::FxHashMap;

use crate::engine::Stop;
use crate::engine::exact::meter::Meter;
use crate::engine::flow::outputs;
use crate::program::{BinOp, Block, Builder, Op, Operand, Reg, Stmt};

/// A larger block is spelled out only if there is no other way.
pub(super) const MOST_WEIGHED: usize = 600;

/// Planning and running what is written costs far more than writing it, so a hopeless size is refused at once.
const WORK_PER_OPERATION: usize = 1_000;

/// The operations that spelling out would add, leaving aside nested blocks.
pub(super) fn size(block: &[Stmt]) -> usize {
    let of = |stmt: &Stmt| match stmt {
        Stmt::Sort(sort) => sort.spelled_size(),
        Stmt::Deal(deal) => deal.spelled_size(),
        _ => 0,
    };
    block.iter().map(of).sum()
}

/// Also gives the sides of each die that a deal became.
pub(super) fn spell_out(
    block: Block,
    builder: &mut Builder,
    meter: &mut Meter,
) -> Result<(Block, FxHashMap<Reg, f64>), Stop> {
    let size = size(&block);
    meter.spend(size.saturating_mul(if size > MOST_WEIGHED {
        WORK_PER_OPERATION
    } else {
        100
    }))?;
    let (mut spelled, mut sides) = (Block::new(), FxHashMap::default());
    for stmt in block {
        builder.open();
        let values = match &stmt {
            Stmt::Sort(sort) => Some(builder.sort_by_pairs(sort)),
            Stmt::Deal(deal) => Some(builder.deal_by_dice(deal)),
            _ => None,
        };
        let mut own = builder.close();
        let Some(values) = values else {
            spelled.push(stmt);
            continue;
        };
        let copy =
            |(reg, value): (Reg, Operand)| Stmt::Let(reg, Op::Binary(BinOp::Add, value, 0.into()));
        let copies: Block = outputs(&stmt).into_iter().zip(values).map(copy).collect();
        // A sort holds places that are not read, and the last card leaves a deck that is not.
        let mut is_read = rustc_hash::FxHashSet::default();
        copies
            .iter()
            .for_each(|it| it.each_operand(|operand| is_read.extend(operand.reg())));
        own.reverse();
        own.retain(|it| {
            let stays = outputs(it).iter().any(|reg| is_read.contains(reg));
            it.each_operand(|operand| is_read.extend(operand.reg().filter(|_| stays)));
            if let Stmt::Roll(roll) = it {
                sides.insert(
                    roll.outputs[0],
                    builder.range(roll.outputs[0].into()).count() as f64,
                );
            }
            stays
        });
        spelled.extend(own.into_iter().rev().chain(copies));
    }
    Ok((spelled, sides))
}
