//! The line that last gave a variable a rolled value before a choice, which is where to look for a leak.

use crate::diagnostic::Span;
use crate::language::syntax::{ExprKind, Statement, Unit};
use crate::language::walk::{Node, root};
use crate::program::ChoicePlace;
use crate::scenario::Scenario;
use crate::scenario::case::Layer;

/// The user's own code.
pub(super) struct Code<'a>(Vec<&'a Unit>);

impl<'a> Code<'a> {
    pub fn of(scenario: &'a Scenario) -> Self {
        let mut units = Vec::new();
        for layer in scenario.all_layers() {
            match layer {
                Layer::Modules(modules) => units.extend(modules.iter().flat_map(|it| &*it.units)),
                Layer::Script(unit) | Layer::Rules(unit) => units.push(&**unit),
                Layer::Value(_) => {}
            }
        }
        Self(units)
    }

    /// The last line above the choice that sets `variable` by dice or by a call, in the function `calls_up` from it.
    pub fn line_that_sets(
        &self,
        variable: &str,
        place: &ChoicePlace,
        calls_up: usize,
    ) -> Option<usize> {
        let name = variable.split(['.', '[']).next()?;
        let here = (place.calls.iter().chain([&place.span])).nth_back(calls_up)?;
        let holds_it = |span: &Span| {
            span.source == here.source && (span.start..span.end).contains(&here.start)
        };
        let mut functions = self.0.iter().flat_map(|unit| &unit.functions);
        let statements: Vec<&Statement> = match functions.find(|it| holds_it(&it.span)) {
            Some(function) => function.body.statements.iter().collect(),
            None => self.0.iter().flat_map(|unit| &unit.statements).collect(),
        };
        let mut waiting: Vec<Node> = statements.into_iter().map(Node::Statement).collect();
        let mut last: Option<&Span> = None;
        while let Some(node) = waiting.pop() {
            waiting.extend(node.children());
            let value = match node {
                Node::Statement(Statement::Let { name: own, value }) if *own.text == *name => value,
                Node::Statement(Statement::Assign { target, value, .. })
                    if root(target).is_some_and(|own| **own == *name) =>
                {
                    value
                }
                _ => continue,
            };
            let mut may_roll = false;
            Node::Expr(value).each_expression(&mut |it| {
                may_roll |= matches!(it.kind, ExprKind::Dice(_) | ExprKind::Call(..));
            });
            let is_above = value.span.end <= here.start && value.span.source == here.source;
            if may_roll && is_above && last.is_none_or(|it| it.start < value.span.start) {
                last = Some(&value.span);
            }
        }
        last.map(|span| span.line_and_column().0)
    }
}
