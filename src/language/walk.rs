//! Walking a syntax tree, whatever the kind of each node.

use std::sync::Arc;

use super::syntax::{Block, Dice, Expr, ExprKind, Faces, NodeId, Pattern, Statement};

#[derive(Clone, Copy)]
pub(crate) enum Node<'s> {
    Block(&'s Block),
    Statement(&'s Statement),
    Expr(&'s Expr),
    Pattern(&'s Expr),
}

impl<'s> Node<'s> {
    /// A statement shares the id of its first expression, which runs whenever the statement does.
    pub fn id(self) -> NodeId {
        match self {
            Self::Block(block) => block.id,
            Self::Expr(expr) | Self::Pattern(expr) => expr.id,
            Self::Statement(statement) => match statement {
                Statement::Let { value: first, .. }
                | Statement::Assign { target: first, .. }
                | Statement::While {
                    condition: first, ..
                }
                | Statement::For { over: first, .. }
                | Statement::Return(Some(first), _)
                | Statement::Expr(first) => first.id,
                Statement::Break(_) | Statement::Continue(_) | Statement::Return(None, _) => {
                    NodeId::BARE
                }
            },
        }
    }

    pub fn children(self) -> Vec<Node<'s>> {
        match self {
            Self::Block(block) => block.statements.iter().map(Self::Statement).collect(),
            Self::Statement(statement) => match statement {
                Statement::Let { value, .. } | Statement::Expr(value) => vec![Self::Expr(value)],
                Statement::Assign { target, value, .. } => {
                    vec![Self::Expr(target), Self::Expr(value)]
                }
                Statement::While {
                    condition: head,
                    body,
                    ..
                }
                | Statement::For {
                    over: head, body, ..
                } => {
                    vec![Self::Expr(head), Self::Block(body)]
                }
                Statement::Return(value, _) => value.iter().map(Self::Expr).collect(),
                Statement::Break(_) | Statement::Continue(_) => Vec::new(),
            },
            Self::Expr(expr) | Self::Pattern(expr) => expression_children(expr),
        }
    }

    pub fn each_expression(self, visit: &mut impl FnMut(&'s Expr)) {
        if let Self::Expr(expr) = self {
            visit(expr);
        }
        self.children()
            .into_iter()
            .for_each(|child| child.each_expression(visit));
    }

    /// Whether it assigns to a variable of this name, or to a part of one.
    pub fn assigns(self, name: &str) -> bool {
        let is_own = |target| root(target).is_some_and(|own| **own == *name);
        matches!(self, Self::Statement(Statement::Assign { target, .. }) if is_own(target))
            || self.children().into_iter().any(|it| it.assigns(name))
    }

    pub fn mentions(self, name: &str) -> bool {
        matches!(self, Self::Expr(Expr { kind: ExprKind::Name(own), .. }) if **own == *name)
            || self
                .children()
                .into_iter()
                .any(|child| child.mentions(name))
    }
}

fn expression_children(expr: &Expr) -> Vec<Node<'_>> {
    let exprs: Vec<&Expr> = match &expr.kind {
        ExprKind::Number(_)
        | ExprKind::Decimal(_)
        | ExprKind::Truth(_)
        | ExprKind::Label(_)
        | ExprKind::Name(_) => Vec::new(),
        ExprKind::List(items) => items.iter().collect(),
        ExprKind::Build {
            item, over, filter, ..
        } => [&**over, item]
            .into_iter()
            .chain(filter.as_deref())
            .collect(),
        ExprKind::Record(fields) => fields.iter().map(|(_, value)| value).collect(),
        ExprKind::Range(a, b) | ExprKind::Index(a, b) | ExprKind::Binary(_, a, b) => vec![a, b],
        ExprKind::Field(inner, _) | ExprKind::Negate(inner) | ExprKind::Not(inner) => vec![inner],
        ExprKind::Call(_, arguments) => arguments.iter().map(|argument| &argument.value).collect(),
        ExprKind::Dice(dice) => dice_children(dice),
        ExprKind::Block(block) => return vec![Node::Block(block)],
        ExprKind::If {
            condition,
            then,
            otherwise,
        } => {
            return [Node::Expr(condition), Node::Block(then)]
                .into_iter()
                .chain(otherwise.iter().map(Node::Block))
                .collect();
        }
        ExprKind::Match { subject, arms } => {
            let mut children = vec![Node::Expr(subject)];
            for arm in arms {
                for pattern in &arm.patterns {
                    match pattern {
                        Pattern::Anything => {}
                        Pattern::Value(value) => children.push(Node::Pattern(value)),
                        Pattern::Range(low, high) => {
                            children.extend(low.iter().chain(high).map(Node::Pattern))
                        }
                    }
                }
                children.push(Node::Block(&arm.body));
            }
            return children;
        }
    };
    exprs.into_iter().map(Node::Expr).collect()
}

fn dice_children(dice: &Dice) -> Vec<&Expr> {
    let faces = match &dice.faces {
        Faces::Sides(sides) => std::slice::from_ref(sides),
        Faces::Listed(faces) => faces,
        Faces::Fate => &[],
    };
    let explode = dice
        .explode
        .as_ref()
        .and_then(|explode| explode.on.as_ref());
    let tests = [
        &dice.reroll_once,
        &dice.reroll,
        &dice.successes,
        &dice.failures,
    ]
    .into_iter()
    .flatten()
    .chain(explode);
    let keeps = dice.keeps.iter().filter_map(|keep| keep.number.as_ref());
    dice.count
        .iter()
        .chain(faces)
        .chain(tests.map(|test| &test.number))
        .chain(keeps)
        .collect()
}

/// The variable at the start of `party[i].life`.
pub(crate) fn root(place: &Expr) -> Option<&Arc<str>> {
    match &place.kind {
        ExprKind::Name(name) => Some(name),
        ExprKind::Field(inner, _) | ExprKind::Index(inner, _) => root(inner),
        _ => None,
    }
}
