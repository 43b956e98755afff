//! `while` and `for`. Whatever a loop assigns to is carried from turn to turn, and is no longer fixed.

use super::effects::{Effects, effects};
use super::flow::{Flow, Halt};
use super::lowering::Lowering;
use super::stack::Flag;
use super::turns::{Driver, operand};
use crate::compile::values::kinds::{
    cover, is_settled, with_known_denominators, with_open_denominators,
};
use crate::compile::values::value::{Scalar, Value};
use crate::diagnostic::Span;
use crate::language::syntax::{Block, Expr, ExprKind, Name, NodeId};
use crate::language::walk::Node;
use crate::program::{BinOp, Carried, FaultKind, Loop, Operand, Range, Reg, Stmt};

/// A variable that the loop assigns to.
struct Assigned {
    position: usize,
    before: Value,
    /// Covers the value at the start of any turn, as far as is known yet.
    kind: Value,
}

impl Lowering<'_> {
    pub(super) fn while_loop(&mut self, condition: &Expr, body: &Block, span: &Span) -> Flow<()> {
        let effects = effects(Some(condition), None, body);
        self.unfix_assigned(&effects, span)?;
        if self.choosing.is_on && self.chooses_in(condition)? {
            let driver = Driver::Choosing(condition);
            return self.repeat(Scalar::fixed(1), &driver, body, &effects, span);
        }
        let enters = self.loop_condition(condition)?;
        self.repeat(enters, &Driver::While(condition), body, &effects, span)?;
        if enters.value() == Some(1) && effects.returns && !effects.breaks {
            return Err(Halt::Left);
        }
        Ok(())
    }

    pub(super) fn for_loop(
        &mut self,
        variable: &Name,
        over: &Expr,
        body: &Block,
        span: &Span,
    ) -> Flow<()> {
        let (first, last, list) = match &over.kind {
            ExprKind::Range(first, last) => (self.number(first)?, self.number(last)?, None),
            _ => {
                let items = self.items_of(over)?;
                (
                    Scalar::fixed(1),
                    Scalar::fixed(items.len() as i32),
                    Some(items),
                )
            }
        };
        let effects = effects(None, Some(variable), body);
        self.unfix_assigned(&effects, span)?;
        let enters = Scalar::from(
            self.builder.binary(BinOp::Le, first.operand, last.operand),
            &[first, last],
        );
        let driver = Driver::For {
            variable: &variable.text,
            first: first.operand,
            last: last.operand,
            list,
        };
        self.repeat(enters, &driver, body, &effects, span)
    }

    fn assigned_positions(&self, effects: &Effects) -> Vec<usize> {
        effects
            .assigned
            .iter()
            .filter_map(|name| self.stack.find_variable(name))
            .collect()
    }

    fn unfix_assigned(&mut self, effects: &Effects, span: &Span) -> Flow<()> {
        self.spend(effects.size, span)?;
        for position in self.assigned_positions(effects) {
            self.stack.variables[position].value = self.stack.variables[position].value.unfixed();
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        enters: Scalar,
        driver: &Driver,
        body: &Block,
        effects: &Effects,
        span: &Span,
    ) -> Flow<()> {
        if enters.value() == Some(0) {
            self.evidence.skip(Node::Block(body));
            return Ok(());
        }
        let carries_tracks = self.carries_tracks(body.id);
        let assigned = |position: usize| {
            let before = self.stack.variables[position].value.clone();
            Assigned {
                position,
                kind: before.clone(),
                before,
            }
        };
        let (calls, tracked) = (
            self.tracks.calls,
            self.stack.frame().base + Flag::Tracked as usize,
        );
        let mut assigned: Vec<Assigned> = self
            .assigned_positions(effects)
            .into_iter()
            .chain(carries_tracks.then_some(tracked))
            .map(assigned)
            .collect();
        // A turn may widen a kind (one more label, or a truth to a number), and then it is compiled again.
        let mut tries = 0;
        while !self.try_loop(enters.operand, driver, body, &mut assigned, span)? {
            tries += 1;
            // A denominator that still grows, as in `x *= 1.5`, has no end.
            if tries == 3 {
                for variable in &mut assigned {
                    variable.kind = with_open_denominators(&variable.kind);
                }
            }
        }
        if self.tracks.calls > calls {
            self.tracks.loops.insert(body.id);
        }
        self.guard(span);
        Ok(())
    }

    /// Whether the loop with this body tracks, and there is a record to carry.
    fn carries_tracks(&mut self, body: NodeId) -> bool {
        self.tracks.loops.contains(&body) && self.stack.flag(Flag::Tracked).parts().is_some()
    }

    /// Writes the loop, unless a kind turns out wider than was assumed.
    fn try_loop(
        &mut self,
        enters: Operand,
        driver: &Driver,
        body: &Block,
        assigned: &mut [Assigned],
        span: &Span,
    ) -> Flow<bool> {
        let mut firsts = Vec::new();
        for variable in assigned.iter() {
            self.spend(variable.kind.size(), span)?;
            self.spread(&variable.before, &variable.kind, span, &mut firsts)?;
        }
        let written = self.builder.written;
        self.builder.open();
        let mut registers = Vec::new();
        for variable in assigned.iter() {
            self.stack.variables[variable.position].value =
                self.in_new_registers(&variable.kind, &mut registers);
        }
        let mut carried = Vec::new();
        let goes_on = self.turn(driver, body, span, &mut carried)?;

        let mut settled = true;
        let mut nexts = Vec::new();
        for variable in assigned.iter_mut() {
            let after = self.stack.variables[variable.position].value.clone();
            let wider = cover(&self.cells, &variable.kind, &after).map_err(|difference| {
                self.error(
                    span,
                    format!("a variable changes its kind in this loop: {difference}"),
                )
            })?;
            settled &= is_settled(&variable.kind, &wider);
            self.spread(&after, &wider, span, &mut nexts)?;
            variable.kind = wider;
        }
        if !settled {
            self.builder.close();
            self.builder.written = written;
            self.stack.clear_flags();
            return Ok(false);
        }

        let mut state: Vec<Carried> = (registers.into_iter().zip(firsts).zip(nexts))
            .map(|((reg, first), next)| Carried {
                reg,
                first: operand(first),
                next: operand(next),
            })
            .collect();
        let last = |it: &Carried| match it.next == it.reg.into() {
            true => it.first,
            false => it.reg.into(),
        };
        let mut lasts: Vec<Operand> = state.iter().map(last).collect();
        let result = self.carry_return(span, &mut state)?;
        lasts.extend(state[lasts.len()..].iter().map(|it| Operand::Reg(it.reg)));
        let kinds = assigned.iter().map(|it| &it.kind).chain(&result);
        let (body, columns) = self.close_carrying_arrays(kinds, &mut state);
        let arrays = state[state.len() - columns.len()..].iter();
        let arrays: Vec<Operand> = arrays.map(|it| it.reg.into()).collect();
        carried.extend(state);
        let condition = self.builder.register(Range::TRUTH);
        carried.push(Carried {
            reg: condition,
            first: enters,
            next: goes_on,
        });
        let site = self.site(FaultKind::TooMuchWork, span);
        let most_turns = self.most_turns(driver);
        self.builder.push(Stmt::Loop(Box::new(Loop {
            condition,
            carried,
            body,
            most_turns,
            site,
        })));

        self.load_columns(&columns, &arrays, &mut lasts);
        let mut lasts = lasts.into_iter();
        let mut after = |kind: &Value| {
            let last = kind.map(&mut |_, old| lasts.next().map_or(old, Scalar::rolled));
            with_known_denominators(&last, kind)
        };
        for variable in assigned.iter() {
            self.stack.variables[variable.position].value = after(&variable.kind);
        }
        self.set_returned(result.as_ref().map(after));
        Ok(true)
    }

    fn in_new_registers(&mut self, kind: &Value, registers: &mut Vec<Reg>) -> Value {
        let value = kind.map(&mut |part, _| {
            let reg = self.builder.register(if matches!(part, Value::Truth(_)) {
                Range::TRUTH
            } else {
                Range::ANY
            });
            registers.push(reg);
            Scalar::rolled(reg.into())
        });
        with_known_denominators(&value, kind)
    }

    /// Carries a `return`'s flag and value out of the loop, if a turn can return. Gives them as a pair.
    fn carry_return(&mut self, span: &Span, state: &mut Vec<Carried>) -> Flow<Option<Value>> {
        if self.stack.flag_operand(Flag::Returned) == Operand::FALSE {
            return Ok(None);
        }
        let pair = [("returned", Flag::Returned), ("result", Flag::Result)];
        let pair = pair.map(|(name, flag)| (name.into(), self.stack.flag(flag).clone()));
        let pair = Value::record(pair.into());
        let (mut nexts, mut registers) = (Vec::new(), Vec::new());
        self.spread(&pair, &pair, span, &mut nexts)?;
        self.in_new_registers(&pair, &mut registers);
        state.extend(registers.into_iter().zip(nexts).map(|(reg, next)| Carried {
            reg,
            first: Operand::FALSE,
            next: operand(next),
        }));
        Ok(Some(pair))
    }

    /// Sets the flags after a loop, from the pair that `carry_return` carried.
    fn set_returned(&mut self, pair: Option<Value>) {
        let (returned, result) = match pair.as_ref().and_then(Value::parts) {
            Some(pair) => (pair.values[0].clone(), pair.values[1].clone()),
            // A `return` that no trial can reach still says what kind the result is.
            None => (
                self.stack.flag(Flag::Returned).clone(),
                (self.stack.flag(Flag::Result)).map(&mut |_, _| Scalar::rolled(Operand::FALSE)),
            ),
        };
        *self.stack.flag(Flag::Result) = result;
        *self.stack.flag(Flag::Returned) = returned.clone();
        *self.stack.flag(Flag::Left) = returned;
    }
}
