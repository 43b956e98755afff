//! A diagnostic to text for a terminal: the message, the lines that it concerns, and the cure.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Span};

/// How much of a line is shown on either side of the place, and of the place itself, in characters.
const CONTEXT: usize = 160;
const LONGEST_MESSAGE: usize = 2000;

impl Diagnostic {
    /// Several lines, with no line end after the last. The user's text cannot send the terminal commands.
    pub fn render(&self, colour: bool) -> String {
        let others = self.others.iter();
        others.fold(self.render_alone(colour), |text, other| {
            text + "\n" + &other.render(colour)
        })
    }

    /// Without the errors that were found along with it.
    pub fn render_alone(&self, colour: bool) -> String {
        let level = if self.is_warning {
            Level::WARNING
        } else {
            Level::ERROR
        };
        let mut group = Group::with_title(level.primary_title(tidy(&self.message)));
        let places = self.place.iter().map(|span| (span, None));
        for (span, label) in
            places.chain(self.related.iter().map(|(span, label)| (span, Some(label))))
        {
            if span.source.is_generated {
                continue;
            }
            group = show(group, span, label.map(|label| tidy(label)));
        }
        let notes = self
            .notes
            .iter()
            .map(|note| Level::NOTE.message(tidy(note)));
        let help = self.help.iter().map(|help| Level::HELP.message(tidy(help)));
        let renderer = if colour {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        renderer.render(&[group.elements(notes).elements(help)])
    }
}

/// Adds the first line of `span` to the group, underlined.
fn show<'a>(group: Group<'a>, span: &Span, label: Option<String>) -> Group<'a> {
    let (line, column) = span.line_and_column();
    let (text, underlined) = excerpt(span);
    let name = printable(&span.source.name);
    let kind = if label.is_some() {
        AnnotationKind::Context
    } else {
        AnnotationKind::Primary
    };
    let snippet = Snippet::source(text)
        .line_start(line)
        .annotation(kind.span(underlined).label(label));
    if column <= CONTEXT {
        group.element(snippet.path(name))
    } else {
        // The excerpt has lost the start of its line, so the renderer would miscount the column.
        group
            .element(Origin::path(name).line(line).char_column(column))
            .element(snippet)
    }
}

/// The line on which `span` starts, cut down if it is huge, and where the span is in it.
fn excerpt(span: &Span) -> (String, Range<usize>) {
    let text = &span.source.text;
    let start = text.floor_char_boundary(span.start as usize);
    let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
    let line_end = start + text[start..].lines().next().map_or(0, str::len);
    let end = text
        .floor_char_boundary(span.end as usize)
        .clamp(start, line_end);
    let before = &text[line_start..start];
    let cut = before
        .char_indices()
        .nth_back(CONTEXT)
        .map_or(0, |(at, _)| at);
    let mut shown = printable(&before[cut..]);
    let from = shown.len();
    shown.extend(text[start..end].chars().take(CONTEXT).map(visible));
    let underlined = from..shown.len();
    if text[start..end].chars().nth(CONTEXT).is_none() {
        shown.extend(text[end..line_end].chars().take(CONTEXT).map(visible));
    }
    (shown, underlined)
}

fn tidy(message: &str) -> String {
    let lines = message.chars().filter(|&letter| letter != '\r');
    let mut letters = lines.map(|letter| {
        if letter == '\n' {
            letter
        } else {
            visible(letter)
        }
    });
    let mut text: String = letters.by_ref().take(LONGEST_MESSAGE).collect();
    if letters.next().is_some() {
        text.push('…');
    }
    text
}

fn printable(text: &str) -> String {
    text.chars().map(visible).collect()
}

/// One character for one, so that columns stay true.
fn visible(letter: char) -> char {
    match letter {
        '\t' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        _ if letter.is_control() => '\u{fffd}',
        _ => letter,
    }
}
