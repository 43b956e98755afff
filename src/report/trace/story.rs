//! What the rules `say` in a trial, as lines of a story.
//!
//! Only a text's own words can shape the story: `#` or `##` starts a heading, and a space carries on the line
//! before. The values in it come from rosters and flags, so they are always plain text.

use super::line::Line;
use super::values::{choice, listed, name_of};
use crate::program::event::{Event, Said, Value};
use crate::report::text::{capitalised, plain};

/// One `say`.
pub(super) struct Saying {
    pub role: Role,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// With the number of its `#` signs.
    Heading(usize),
    Line,
    Continuation,
}

impl Saying {
    /// `None` if it comes to no words at all.
    pub fn new(parts: &[Said]) -> Option<Self> {
        let (opening, rest) = match parts {
            [Said::Words(words), rest @ ..] => (&**words, rest),
            _ => ("", parts),
        };
        let words = opening.trim_start_matches('#');
        let role = match opening.len() - words.len() {
            0 if words.starts_with(' ') => Role::Continuation,
            0 => Role::Line,
            signs => Role::Heading(signs),
        };
        let text = rest.iter().fold(words.to_owned(), |text, part| match part {
            Said::Words(words) => text + words,
            Said::Value(value) => text + &in_prose(value),
        });
        let text = plain(&text).trim().to_owned();
        (!text.is_empty()).then_some(Self { role, text })
    }
}

pub(super) fn lines(events: &[Event]) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    // The level of each heading that the next line comes under.
    let mut headings: Vec<usize> = Vec::new();
    let sayings = events.iter().filter_map(|event| match event {
        Event::Say(parts) => Saying::new(parts),
        Event::Choice {
            is_opponents,
            taken,
            others,
        } => Some(Saying {
            role: Role::Line,
            text: capitalised(&plain(&choice(*is_opponents, taken, others))) + ".",
        }),
        _ => None,
    });
    for Saying { role, text } in sayings {
        match (role, lines.last_mut()) {
            (Role::Continuation, Some(last)) => last.text.extend([" ", &text]),
            (Role::Heading(level), last) => {
                headings.retain(|outer| *outer < level);
                if level == 1 && last.is_some() {
                    lines.push(Line::default());
                }
                lines.push(Line::new(headings.len(), text));
                headings.push(level);
            }
            _ => lines.push(Line::new(headings.len(), text)),
        }
    }
    lines
}

/// With no quotes, and brackets only where one list is inside another.
fn in_prose(value: &Value) -> String {
    let inner = |value: &Value| match value {
        Value::List(_) => format!("[{}]", in_prose(value)),
        _ => in_prose(value),
    };
    match (value, name_of(value)) {
        (_, Some(name)) => name.to_owned(),
        (Value::Number(number), _) => number.to_string(),
        (Value::Fraction(number), _) => number.to_string(),
        (Value::Truth(truth), _) => truth.to_string(),
        (Value::Label(text), _) => text.to_string(),
        (Value::List(items), _) => listed(items.iter().map(inner)),
        (Value::Record(fields), _) => {
            let fields = fields
                .iter()
                .map(|(name, value)| format!("{name}: {}", inner(value)));
            format!("{{ {} }}", listed(fields))
        }
    }
}
