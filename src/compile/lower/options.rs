//! Lists of options that are not always open. They can be built, joined, counted, held and passed on.

use super::flow::{Flow, Halt};
use super::lowering::Lowering;
use crate::compile::values::uneven::{Slots, meet_unevenly};
use crate::compile::values::value::{Scalar, Value};
use crate::diagnostic::Span;
use crate::language::syntax::{Expr, Name};
use crate::language::walk::Node;
use crate::program::BinOp;

impl Lowering<'_> {
    /// Whether a list's length may vary, as it may in a script that chooses.
    pub(super) fn allows_uneven(&mut self) -> bool {
        self.choosing.met_uneven = true;
        self.choosing.is_on
    }

    /// Gives the two sides of a condition the same slots, if they are lists that differ in length.
    pub(super) fn even_out(&mut self, a: &mut Value, b: &mut Value) {
        if meet_unevenly(a, b)
            && self.allows_uneven()
            && let Some((x, y)) = Slots::of(a).zip(Slots::of(b))
        {
            let length = x.items.len().max(y.items.len());
            (*a, *b) = (x.padded(length).into_value(), y.padded(length).into_value());
        }
    }

    /// `a + b`, where one is uneven.
    pub(super) fn join_options(&mut self, a: &Value, b: &Value, span: &Span) -> Flow<Value> {
        let Some((mut joined, more)) = Slots::of(a).zip(Slots::of(b)) else {
            return Err(self.misused_options(span));
        };
        joined.filled.extend(more.filled);
        joined.items.extend(more.items);
        self.check_length(joined.items.len() as i64, span)?;
        self.within_limits(joined.into_value(), span)
    }

    pub(in crate::compile) fn slots_of(&mut self, list: &Expr) -> Flow<Slots> {
        let value = self.value_or_options(list)?;
        self.spend(value.size() / 8, &list.span)?;
        Slots::of(&value).ok_or_else(|| {
            let error = self.wrong_kind("a list", &value, &list.span);
            error.help("write `[a, b]` or `1..n`").into()
        })
    }

    /// `len` of any list, in a script that chooses.
    pub(super) fn count_options(&mut self, list: &Expr) -> Flow<Value> {
        let mut count = Scalar::fixed(0);
        for filled in self.slots_of(list)?.filled {
            let filled = self.as_truth(&filled, &list.span)?;
            count = self.combine(BinOp::Add, count, filled);
        }
        Ok(Value::Number(count))
    }

    /// `[item for variable in over if filter]`.
    pub(super) fn filtered_options(
        &mut self,
        (item, variable, over): (&Expr, &Name, &Expr),
        filter: &Expr,
    ) -> Flow<Value> {
        let source = self.slots_of(over)?;
        let mut were_filled = source.filled.iter();
        let mut filled = Vec::new();
        let items = self.each_item(variable, &source.items, |this| {
            let was_filled = were_filled.next().unwrap_or(&Value::Unset);
            let was_filled = this.as_truth(was_filled, &over.span)?;
            let test = |this: &mut Self| this.truth(filter).map(Value::Truth);
            let stays =
                this.choose_branch(was_filled, &filter.span, test, |_| Ok(Value::truth(false)))?;
            let stays = this.as_truth(&stays, &filter.span)?;
            if stays.value() == Some(0) {
                this.evidence.skip(Node::Expr(item));
            }
            filled.push(Value::Truth(stays));
            let value = |this: &mut Self| this.value(item);
            this.choose_branch(stays, &filter.span, value, |_| Ok(Value::Unset))
        })?;
        let (filled, items) = (filled.into_iter().zip(items))
            .filter(|(_, item)| !matches!(item, Value::Unset))
            .unzip();
        self.within_limits(Slots { filled, items }.into_value(), &item.span)
    }

    pub(super) fn misused_options(&self, span: &Span) -> Halt {
        self.error(span, "this list's length can change from trial to trial")
            .note("only `choose`, `oppose` and `len` take such a list")
            .help("choose from it, or give it the same number of items every time")
            .into()
    }
}
