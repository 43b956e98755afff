//! Putting a list's items in order: sorted, by initiative, or drawn at random.

use crate::compile::lower::flow::Flow;
use crate::compile::lower::lowering::Lowering;
use crate::compile::values::value::{Scalar, Value};
use crate::diagnostic::Span;
use crate::language::syntax::Expr;
use crate::program::{FaultKind, Operand};

impl Lowering<'_> {
    pub(super) fn sort(&mut self, list: &Expr) -> Flow<Value> {
        let (numbers, denominator) = self.numbers_of(list)?;
        if let Some(mut fixed) = numbers
            .iter()
            .map(|number| number.value())
            .collect::<Option<Vec<_>>>()
        {
            fixed.sort_unstable();
            return Ok(Value::list(
                fixed
                    .into_iter()
                    .map(|number| self.over(Scalar::fixed(number), denominator))
                    .collect(),
            ));
        }
        self.builder.written += numbers.len();
        let sorted = self
            .builder
            .sort(numbers.iter().map(|number| number.operand).collect());
        let item = |number| self.over(Scalar::rolled(number), denominator);
        Ok(Value::list(sorted.into_iter().map(item).collect()))
    }

    pub(super) fn order(&mut self, list: &Expr) -> Flow<Value> {
        let (numbers, _) = self.numbers_of(list)?;
        self.builder.written += numbers.len();
        let positions = self
            .builder
            .order(numbers.iter().map(|number| number.operand).collect());
        Ok(Value::list(
            positions
                .into_iter()
                .map(|position| Value::Number(Scalar::rolled(position)))
                .collect(),
        ))
    }

    pub(super) fn draw(&mut self, count: &Expr, list: &Expr, span: &Span) -> Flow<Value> {
        let (count, items) = (
            self.fixed_number(count, "the number drawn")?,
            self.items_of(list)?,
        );
        let Some(count) = usize::try_from(count)
            .ok()
            .filter(|count| *count <= items.len())
        else {
            let message = format!(
                "cannot draw {count} from a list of {}; ask for no more than it holds",
                items.len()
            );
            return Err(self.fail(0.into(), span, FaultKind::Required(message.into())));
        };
        if count == 0 {
            return Ok(Value::list(Vec::new()));
        }
        let (kind, mut scalars) = (self.cover_all(&items, span)?, Vec::new());
        for item in &items {
            self.spread(item, &kind, span, &mut scalars)?;
        }
        let width = scalars.len() / items.len();
        let operand = |it: &Option<Scalar>| it.map_or(Operand::FALSE, |it| it.operand);
        let deck = |field: usize| {
            scalars[field..]
                .iter()
                .step_by(width)
                .map(operand)
                .collect()
        };
        let (decks, site) = (
            (0..width).map(deck).collect(),
            self.site(FaultKind::Overflow, span),
        );
        self.builder.written += count * width;
        self.spend(0, span)?;
        let hands = self.builder.deal((count, items.len()), decks, site);
        let card = |card: usize| {
            let mut fields = hands.iter().map(|hand| hand[card]);
            kind.map(&mut |_, _| Scalar::rolled(fields.next().unwrap_or(Operand::FALSE)))
        };
        Ok(Value::list((0..count).map(card).collect()))
    }
}
