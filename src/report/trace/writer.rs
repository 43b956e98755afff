//! Chooses what to tell of each scene.
//!
//! The user's own code is told in full. Within the library what matters is what it says, the dice, the public
//! functions and what happens to the characters, so its own variables and private helpers mostly go unmentioned.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::dice;
use super::entrants::entrants;
use super::line::Line;
use super::place::{Difference, differences};
use super::scene::Scene;
use super::scope::{Scope, Verbosity};
use super::story::{Role, Saying};
use super::values::{self, brief, listed, name_of};
use crate::language::bundled_names;
use crate::program::event::{Event, Part, Said, Value};
use crate::report::text::shortened;

/// One library function's argument to another is left out if it takes more letters than this.
const LONGEST_ARGUMENT: usize = 40;
const LONGEST_HEADING: usize = 70;
/// A library call with one line inside it is told on one line, if that is no longer than this.
const LONGEST_FOLDED: usize = 110;

pub(super) struct TraceWriter<'e> {
    pub lines: Vec<Line>,
    pub left_some_out: bool,
    /// The modules to tell briefly.
    library: Vec<&'static str>,
    depth: usize,
    scope: Scope<'e>,
    /// The named records whose fields have been shown, each with how many it had.
    introduced: HashMap<&'e str, HashSet<usize>>,
    /// What the library was last said to make of each place, and whether that was in a copy yet to be put back.
    told: HashMap<String, (String, bool)>,
    /// The latest result told, and how many lines there were then.
    last_result: Option<(&'e Value, usize)>,
}

/// A call, and the variable that its result goes straight into.
struct Call<'s, 'e> {
    scene: &'s Scene<'e>,
    function: &'e str,
    arguments: &'e [(Arc<str>, Value)],
    keeper: Option<&'e str>,
    /// Whether its result goes on to change something.
    has_effect: bool,
    /// The character that it is made for, where its arguments do not say.
    owner: Option<String>,
}

fn names_someone(arguments: &[(Arc<str>, Value)]) -> bool {
    arguments.iter().any(|(_, value)| name_of(value).is_some())
}

impl<'e> TraceWriter<'e> {
    pub fn new(is_full: bool) -> Self {
        Self {
            lines: Vec::new(),
            left_some_out: false,
            library: if is_full { Vec::new() } else { bundled_names() },
            depth: 0,
            scope: Scope::new(Verbosity::Full, &[]),
            introduced: HashMap::new(),
            told: HashMap::new(),
            last_result: None,
        }
    }

    fn write(&mut self, text: String) {
        self.lines.push(Line::new(self.depth, text));
    }

    fn write_complete(&mut self, text: String) {
        self.lines.push(Line {
            is_complete: true,
            ..Line::new(self.depth, text)
        });
    }

    fn said(&mut self, parts: &[Said]) {
        if let Some(Saying { role, text }) = Saying::new(parts) {
            self.write_complete(match role {
                Role::Heading(_) => format!("== {text} =="),
                Role::Line | Role::Continuation => format!("> {text}"),
            });
        }
    }

    fn is_brief(&self) -> bool {
        self.scope.verbosity != Verbosity::Full
    }

    pub fn tell(&mut self, scenes: &[Scene<'e>]) {
        let entrants = entrants(scenes);
        let mut scenes = scenes.iter().enumerate().peekable();
        while let Some((index, scene)) = scenes.next() {
            match scene.event {
                Event::Call {
                    function,
                    arguments,
                } => {
                    let next = scenes.peek().map(|(_, next)| next.event);
                    let has_effect = match next {
                        Some(Event::Change { before, after, .. }) => {
                            Some(after) == scene.result && before != after
                        }
                        _ => false,
                    };
                    let keeper = match next {
                        Some(Event::Let { name, value, .. }) if Some(value) == scene.result => {
                            scenes.next();
                            self.scope.hold(name, value);
                            Some(&**name)
                        }
                        _ => None,
                    };
                    let entrant = entrants.get(&index).filter(|_| !names_someone(arguments));
                    let owner =
                        entrant.and_then(|&(at, of)| Some(self.scope.cast_of(of)?.swap_remove(at)));
                    self.call(&Call {
                        scene,
                        function,
                        arguments,
                        keeper,
                        has_effect,
                        owner,
                    });
                }
                Event::Turn { heading, number } => {
                    let goes_on = scenes.peek().is_some_and(|(_, next)| {
                        matches!(next.event, Event::Turn { number: 2.., .. })
                    });
                    self.turn(scene, heading.text(), *number, *number == 1 && !goes_on);
                }
                Event::Let { name, value, .. } => self.declare(name, value),
                Event::Change {
                    variable,
                    path,
                    before,
                    after,
                } => self.change(variable, path, before, after),
                Event::Roll(rolled) => self.write(dice::roll(rolled)),
                Event::Deal { size, positions } => self.write(dice::deal(*size, positions)),
                Event::Order { numbers, positions } => {
                    let cast = self.scope.cast_of(numbers.len());
                    self.write(dice::order(numbers, positions, cast));
                }
                Event::Say(parts) => self.said(parts),
                Event::Choice {
                    is_opponents,
                    taken,
                    others,
                } => self.write_complete(values::choice(*is_opponents, taken, others)),
                Event::Return(_) | Event::TurnOver => {}
            }
        }
    }

    fn call(&mut self, call: &Call<'_, 'e>) {
        let verbosity = match call
            .function
            .split_once('.')
            .filter(|(module, _)| self.library.contains(module))
        {
            None => Verbosity::Full,
            Some((_, name)) if name.starts_with('_') => Verbosity::Private,
            Some(_) => Verbosity::Public,
        };
        let is_eventful = call.scene.is_eventful || !call.scene.is_over;
        let is_opened = is_eventful
            || verbosity == Verbosity::Full
            || verbosity == Verbosity::Private && call.has_effect;
        // A private helper is worth a heading only if that says whose dice follow.
        let says_who = names_someone(call.arguments) || call.owner.is_some();
        // "fighter(Imp) gives Imp" says nothing, and any change to the Imp is told next.
        let is_an_argument = |name| {
            call.arguments
                .iter()
                .any(|(_, value)| name_of(value) == Some(name))
        };
        let known = call
            .scene
            .result
            .and_then(name_of)
            .filter(|name| self.introduced.contains_key(name));
        let hands_back = self.is_brief() && !is_opened && known.is_some_and(is_an_argument);
        let has_heading =
            !hands_back && (verbosity != Verbosity::Private || is_eventful && says_who);
        self.left_some_out |= !has_heading || !is_opened && !call.scene.inside.is_empty();
        if !self.is_brief() {
            self.told.clear();
        }
        if has_heading {
            self.write(self.heading(call));
            self.depth += 1;
        }
        let first_line = self.lines.len();
        if is_opened {
            let outer = std::mem::replace(&mut self.scope, Scope::new(verbosity, call.arguments));
            self.tell(&call.scene.inside);
            self.scope = outer;
        }
        if has_heading {
            self.ending(call, verbosity, first_line);
            self.depth -= 1;
        }
    }

    fn heading(&self, call: &Call) -> String {
        let arguments = call
            .arguments
            .iter()
            .map(|(name, value)| match brief(value) {
                text if self.is_brief()
                    && text.len() > LONGEST_ARGUMENT
                    && name_of(value).is_none() =>
                {
                    "...".to_owned()
                }
                text => format!("{name} = {text}"),
            });
        let owner = call
            .owner
            .as_ref()
            .map(|owner| format!("{owner}: "))
            .unwrap_or_default();
        format!("{owner}{}({})", call.function, listed(arguments))
    }

    /// Tells the result, on the heading's own line if there is little or nothing between them.
    fn ending(&mut self, call: &Call<'_, 'e>, verbosity: Verbosity, first_line: usize) {
        let Some(result) = call.scene.result else {
            return;
        };
        if verbosity == Verbosity::Private && matches!(result, Value::Record(_) | Value::List(_)) {
            return;
        }
        let is_inner = self.is_brief();
        let value = self.introduce(result);
        let gives = format!(
            "gives {}{value}",
            call.keeper
                .map_or(String::new(), |name| format!("{name} = "))
        );
        // Two numbers may be equal by luck, so they must also be known for one result.
        let is_handed_on = self.last_result == Some((result, self.lines.len()))
            && (matches!(result, Value::Record(_))
                || call
                    .scene
                    .inside
                    .last()
                    .is_some_and(|last| last.result == Some(result)));
        match (&self.lines[first_line..], &call.scene.inside[..]) {
            ([], _) => {
                let heading = &mut self.lines[first_line - 1];
                heading.text += &format!(" {gives}");
                heading.is_complete = true;
            }
            (
                [line],
                [
                    Scene {
                        event: Event::Roll(rolled),
                        ..
                    },
                ],
            ) if matches!((&rolled.result[..], result), ([a], Value::Number(b)) if a == b) => {
                let roll = format!(": {}", line.text);
                self.lines.pop();
                self.lines[first_line - 1].text += &roll;
                if let Some(name) = call.keeper.filter(|_| !self.is_brief()) {
                    self.write_complete(format!("gives {name} = {value}"));
                }
            }
            ([line], _) if is_inner && !line.is_complete => {
                let heading = &self.lines[first_line - 1];
                let folded = Line {
                    text: format!("{}: {}, and {gives}", heading.text, line.text),
                    is_complete: true,
                    ..*heading
                };
                if folded.text.chars().count() <= LONGEST_FOLDED {
                    self.lines.truncate(first_line - 1);
                    self.lines.push(folded);
                } else {
                    self.write_complete(gives);
                }
            }
            _ if is_inner && is_handed_on => {}
            _ => self.write_complete(gives),
        }
        self.last_result = Some((result, self.lines.len()));
    }

    fn turn(&mut self, scene: &Scene<'e>, heading: &str, number: u32, is_alone: bool) {
        let (heading, says_little, inside) = match scene.inside.split_first() {
            Some((
                Scene {
                    event:
                        Event::Let {
                            name,
                            value,
                            starts_turn: true,
                        },
                    ..
                },
                rest,
            )) => {
                self.scope.hold(name, value);
                (
                    format!("for {name} = {}", brief(value)),
                    name.len() == 1,
                    rest,
                )
            }
            _ => {
                let heading = heading.split_whitespace().collect::<Vec<_>>().join(" ");
                let says_little = is_alone && self.scope.verbosity == Verbosity::Private;
                (
                    format!(
                        "turn {number} of `{}`",
                        shortened(&heading, LONGEST_HEADING)
                    ),
                    says_little,
                    &scene.inside[..],
                )
            }
        };
        if self.is_brief() && !scene.is_eventful && scene.is_over {
            self.changes_only(inside);
        } else if self.is_brief() && says_little {
            self.tell(inside);
        } else {
            self.write(heading);
            self.depth += 1;
            self.tell(inside);
            self.depth -= 1;
        }
    }

    fn changes_only(&mut self, scenes: &[Scene<'e>]) {
        for scene in scenes {
            match scene.event {
                Event::Change {
                    variable,
                    path,
                    before,
                    after,
                } => self.change(variable, path, before, after),
                Event::Turn { .. } => self.changes_only(&scene.inside),
                Event::Let { name, value, .. } => self.declare(name, value),
                _ => self.left_some_out = true,
            }
        }
    }

    fn declare(&mut self, name: &'e str, value: &'e Value) {
        self.scope.hold(name, value);
        if self.is_brief() {
            self.left_some_out = true;
        } else {
            let value = self.introduce(value);
            self.write(format!("{name} = {value}"));
        }
    }

    /// A named record with its fields the first time, and by its name from then on.
    fn introduce(&mut self, value: &'e Value) -> String {
        let (Some(name), Value::Record(fields)) = (name_of(value), value) else {
            return brief(value);
        };
        let is_known = self.is_brief() && self.introduced.contains_key(name);
        // To the user's own code, a record with other fields is another thing, as a fighter is to its row.
        if !is_known
            && self
                .introduced
                .entry(name)
                .or_default()
                .insert(fields.len())
        {
            values::with_fields(value)
        } else {
            name.to_owned()
        }
    }

    fn change(&mut self, variable: &'e str, path: &'e [Part], before: &'e Value, after: &'e Value) {
        let mut found = Vec::new();
        differences(self.scope.place(variable, path), before, after, &mut found);
        let is_whole = matches!(after, Value::Record(_) | Value::List(_));
        let is_in_list = path.iter().any(|part| matches!(part, Part::Item { .. }));
        for Difference {
            place,
            before,
            after,
        } in found
        {
            if self.is_brief() {
                if place.is_private
                    || place.is_local() && self.scope.verbosity == Verbosity::Private
                {
                    self.left_some_out = true;
                    continue;
                }
                // The library changes a copy and then puts it back, which would tell the one change twice.
                let earlier = self
                    .told
                    .insert(place.text.clone(), (after.clone(), !is_in_list));
                if earlier.is_some_and(|(told, was_copy)| {
                    told == after && (is_whole || is_in_list && was_copy)
                }) {
                    continue;
                }
            }
            self.write(format!("{} {before} -> {after}", place.text));
        }
        if path.is_empty() {
            self.scope.hold(variable, after);
        }
    }
}
