//! Errors and warnings: what is wrong, where, and how to mend it. Every stage makes them.

mod render;
mod source;

use std::collections::BTreeSet;

pub(crate) use source::{Source, Span};

pub(crate) type Result<T> = std::result::Result<T, Diagnostic>;

/// One error or warning. Boxed, so that a `Result` stays small.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Details {
    pub is_warning: bool,
    /// What is wrong, in a player's words: lower case, with no full stop.
    pub message: String,
    pub place: Option<Span>,
    /// Other places that matter, such as the user's call that led into a library.
    pub related: Vec<(Span, String)>,
    pub notes: Vec<String>,
    /// How to mend it.
    pub help: Vec<String>,
    /// Errors that were found along with this one, and are shown after it.
    pub others: Vec<Diagnostic>,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            message: message.into(),
            ..Details::default()
        }))
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            is_warning: true,
            message: message.into(),
            ..Details::default()
        }))
    }

    pub fn at(mut self, place: &Span) -> Self {
        self.0.place = Some(place.clone());
        self
    }

    pub fn related(mut self, place: &Span, label: impl Into<String>) -> Self {
        self.0.related.push((place.clone(), label.into()));
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help.push(help.into());
        self
    }

    /// With more to show after it.
    pub fn followed_by(mut self, others: impl IntoIterator<Item = Self>) -> Self {
        self.0.others.extend(others);
        self
    }

    /// The outcome of some work, unless errors were put aside along the way: then all of them, as one.
    pub fn all_of<T>(put_aside: Vec<Self>, outcome: Result<T>) -> Result<T> {
        let mut errors = put_aside.into_iter();
        let Some(first) = errors.next() else {
            return outcome;
        };
        Err(first.followed_by(errors.chain(outcome.err())))
    }

    /// Adds "did you mean" where one of the `known` names is near the one `typed`.
    pub fn suggest<S: AsRef<str>>(self, typed: &str, known: impl IntoIterator<Item = S>) -> Self {
        fn bare(name: &str) -> &str {
            name.rsplit('.').next().unwrap_or(name)
        }
        let known: Vec<S> = known.into_iter().collect();
        let Some(near) = nearest(typed, &known) else {
            return self;
        };
        // Several modules may have an item of that name, and any may be meant.
        let is_alike = |name: &&str| {
            *name == near
                || (!typed.contains('.') && near.contains('.') && bare(name) == bare(&near))
        };
        let alike: BTreeSet<&str> = known.iter().map(AsRef::as_ref).filter(is_alike).collect();
        self.help(format!(
            "did you mean `{}`?",
            Vec::from_iter(alike).join("` or `")
        ))
    }
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

/// The known name that `typed` is most likely a slip for. A name's module does not count against it.
pub(crate) fn nearest<S: AsRef<str>>(
    typed: &str,
    known: impl IntoIterator<Item = S>,
) -> Option<String> {
    const LONGEST_COMPARED: usize = 200;
    let typed = typed.to_lowercase();
    let allowed = (typed.chars().count() + 1) / 3;
    let distance = |name: &str| {
        let name = name.to_lowercase();
        let bare = name.rsplit('.').next().unwrap_or(&name);
        strsim::osa_distance(&typed, &name).min(strsim::osa_distance(&typed, bare))
    };
    known
        .into_iter()
        .filter(|name| name.as_ref().len().max(typed.len()) <= LONGEST_COMPARED)
        .map(|name| (distance(name.as_ref()), name.as_ref().to_owned()))
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, name)| name)
}

/// As `nearest`, where no error says that there is a slip at all. Short names are too often alike by chance.
pub(crate) fn likely_slip<S: AsRef<str>>(
    typed: &str,
    known: impl IntoIterator<Item = S>,
) -> Option<String> {
    const SHORTEST: usize = 5;
    let is_close = |name: &String| strsim::osa_distance(typed, name) <= 1 + typed.len() / 10;
    nearest(typed, known)
        .filter(|name| name != typed && name.len().max(typed.len()) >= SHORTEST && is_close(name))
}
