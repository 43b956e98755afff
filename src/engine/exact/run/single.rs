//! The outcomes of one `Roll`, `Share`, `Order` or `Draw`.

use super::order;
use crate::engine::Stop;
use crate::engine::exact::meter::Meter;
use crate::engine::exact::pool::{self, Cut};
use crate::engine::exact::states::States;
use crate::program::{Operand, Range, Reg, Stmt};

/// Adds the outcomes of one statement, and gives what was cut from them.
pub(super) fn solve(
    stmt: &Stmt,
    read: impl Fn(Operand) -> i32,
    places: &[usize],
    outcomes: &mut States,
    meter: &mut Meter,
) -> Result<Cut, Stop> {
    let mut own = States::empty(places.len());
    match stmt {
        Stmt::Roll(roll) => return pool::solve(roll, read, places, outcomes, meter),
        Stmt::Share(share) => return pool::share::solve(share, read, outcomes, meter),
        Stmt::Order { items, .. } => {
            own = order::solve(
                &items.iter().map(|item| read(*item)).collect::<Vec<_>>(),
                places,
                meter,
            )?;
        }
        Stmt::Draw { key, table, .. } => {
            let row = &table.rows[(read(*key).max(0) as usize).min(table.rows.len() - 1)];
            meter.spend(row.len() * (5 + 3 * places.len()))?;
            row.iter().for_each(|(chance, values)| {
                own.push(places.iter().map(|it| values[*it]), *chance)
            });
        }
        _ => own.chances.push(1.0),
    }
    outcomes.append(&own);
    Ok(Cut::NOTHING)
}

/// Bounds on the output at `place`, where the `inputs`, which are in order, keep within `bounds`.
pub(super) fn range(stmt: &Stmt, inputs: &[Reg], bounds: &[Range], place: usize) -> Range {
    match stmt {
        Stmt::Roll(roll) => {
            let by_position = |operand: Operand| match operand.reg() {
                Some(reg) => inputs
                    .binary_search(&reg)
                    .map_or(0.into(), |at| Reg(at as u32).into()),
                None => operand,
            };
            roll.map(by_position).range(bounds)
        }
        Stmt::Share(share) => {
            let left = share
                .left
                .reg()
                .and_then(|reg| inputs.binary_search(&reg).ok());
            let most = left.map_or(share.left.constant().unwrap_or(0), |at| bounds[at].high);
            Range::cut((0, most.max(0).into()))
        }
        Stmt::Order { items, .. } => Range::cut((1, items.len() as i64)),
        Stmt::Draw { table, .. } => {
            let values = table.rows.iter().flatten().map(|(_, values)| values[place]);
            values
                .map(Range::exactly)
                .reduce(Range::join)
                .unwrap_or(Range::ANY)
        }
        _ => Range::ANY,
    }
}
