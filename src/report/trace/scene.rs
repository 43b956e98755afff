//! A flat list of events to a tree of calls and loop turns.

use crate::program::event::{Event, Value};

/// An event, with what happened inside it if it starts a call or a turn.
pub(super) struct Scene<'e> {
    pub event: &'e Event,
    pub inside: Vec<Scene<'e>>,
    /// Whether a call returned, rather than the trial stopping within it.
    pub is_over: bool,
    pub result: Option<&'e Value>,
    /// Whether chance plays a part in it, or anything is said in it.
    pub is_eventful: bool,
}

pub(super) fn nest(events: &[Event]) -> Vec<Scene<'_>> {
    scenes(&mut events.iter()).0
}

/// The scenes up to the end of the call or turn that they are in, and the event that ends it.
fn scenes<'e>(events: &mut std::slice::Iter<'e, Event>) -> (Vec<Scene<'e>>, Option<&'e Event>) {
    let mut all = Vec::new();
    while let Some(event) = events.next() {
        let (inside, end) = match event {
            Event::Return(_) | Event::TurnOver => return (all, Some(event)),
            Event::Call { .. } | Event::Turn { .. } => scenes(events),
            _ => (Vec::new(), Some(event)),
        };
        let is_eventful = match event {
            Event::Roll(_)
            | Event::Deal { .. }
            | Event::Order { .. }
            | Event::Say(_)
            | Event::Choice { .. } => true,
            _ => inside.iter().any(|scene| scene.is_eventful),
        };
        let result = if let Some(Event::Return(result)) = end {
            result.as_ref()
        } else {
            None
        };
        all.push(Scene {
            event,
            inside,
            is_over: end.is_some(),
            result,
            is_eventful,
        });
    }
    (all, None)
}
