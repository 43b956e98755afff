//! `maximise` and `minimise`: the measure whose mean the player's choices aim at.

use super::document::Node;
use super::specs::{Direction, Objective, Placed};
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::language::normalised;

pub(super) const KEYS: [(&str, Direction); 4] = [
    ("maximise", Direction::Maximise),
    ("maximize", Direction::Maximise),
    ("minimise", Direction::Minimise),
    ("minimize", Direction::Minimise),
];

pub(super) fn is_key(key: &str) -> bool {
    KEYS.iter().any(|(own, _)| *own == key)
}

pub(super) fn read(root: &Node) -> Result<Option<Objective>> {
    let mut given = (KEYS.iter()).filter_map(|&(key, direction)| Some((root.get(key)?, direction)));
    let Some((node, direction)) = given.next() else {
        return Ok(None);
    };
    if let Some((second, _)) = given.next() {
        let message = format!(
            "a scenario has one goal, and this has both `{}` and `{}`",
            node.key, second.key
        );
        return Err(Diagnostic::error(message)
            .at(&second.key_span())
            .related(&node.key_span(), "the other")
            .help("keep one; to weigh two things, give them one measure, such as `worth = \"10 * won - wounds\"`"));
    }
    let name = node.value.as_str().ok_or_else(|| {
        let example = format!("write it as `{} = \"won\"`", node.key);
        node.must_be("the name of one measure").help(example)
    })?;
    Ok(Some(objective(direction, name, node.span())))
}

pub(super) fn from_flag(direction: Direction, typed: &str) -> Objective {
    let source = Source::new(format!("--{}", direction.name()), normalised(typed));
    objective(direction, &source.text, Span::whole(&source))
}

fn objective(direction: Direction, name: &str, span: Span) -> Objective {
    let value = name.trim().to_owned();
    Objective {
        direction,
        measure: Placed { value, span },
    }
}
