//! A TOML file as values that know their place, so that every complaint can point at it.

use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::language::{MappedSource, label_key};

pub(super) fn parse(source: &Arc<Source>) -> Result<Spanned<DeValue<'_>>> {
    match DeTable::parse(&source.text) {
        Ok(table) => Ok(Spanned::new(0..0, DeValue::Table(table.into_inner()))),
        Err(error) => {
            let span = Span::new(source, error.span().unwrap_or_default());
            Err(not_toml(error.message(), &span))
        }
    }
}

fn not_toml(message: &str, span: &Span) -> Diagnostic {
    let line = span
        .source
        .text
        .lines()
        .nth(span.line_and_column().0 - 1)
        .unwrap_or_default();
    let help = if line.contains(['“', '”', '‘', '’']) {
        "use straight quotes, \" or ', and not a word processor's curly ones"
    } else if line.starts_with("```") {
        "delete the lines of backticks that came with the pasted text"
    } else if message.contains("duplicate") {
        "give each key and each `[table]` once; a variant, chart, solve or expect takes double brackets: `[[variant]]`"
    } else if message.contains("escape") || message.contains("unicode") {
        "write a path with `/`, or put text that has a `\\` in single quotes"
    } else if message.contains("recurs") {
        "lists and tables in TOML have a limit of 80 levels"
    } else if message.contains("multi-line") {
        "a text that opens with three quotes must close with the same three"
    } else {
        "a line looks like `name = 3` or `name = \"text\"`; dice, ranges and percentages go in quotes, and a script between ''' and '''"
    };
    Diagnostic::error(format!("this is not valid TOML: {message}"))
        .at(span)
        .help(help)
}

/// A value, with the key that it was given to. An item of an array has the array's key.
#[derive(Clone)]
pub(super) struct Node<'a> {
    pub key: &'a str,
    pub value: &'a DeValue<'a>,
    source: &'a Arc<Source>,
    key_bytes: Range<usize>,
    bytes: Range<usize>,
}

impl<'a> Node<'a> {
    pub fn root(source: &'a Arc<Source>, root: &'a Spanned<DeValue<'a>>) -> Self {
        Self {
            key: "",
            value: root.get_ref(),
            source,
            key_bytes: 0..0,
            bytes: 0..0,
        }
    }

    pub fn span(&self) -> Span {
        Span::new(self.source, self.bytes.clone())
    }

    pub fn key_span(&self) -> Span {
        Span::new(self.source, self.key_bytes.clone())
    }

    /// Whether it is a table written in braces, as against one made by a header or by dotted keys.
    pub fn is_in_braces(&self) -> bool {
        self.span().text().starts_with('{')
    }

    pub fn must_be(&self, wanted: &str) -> Diagnostic {
        let found = match self.value {
            DeValue::String(_) => "text",
            DeValue::Integer(_) | DeValue::Float(_) => "a number",
            DeValue::Boolean(_) => "true or false",
            DeValue::Datetime(_) => "a date",
            DeValue::Array(_) => "a list",
            DeValue::Table(_) => "a table",
        };
        Diagnostic::error(format!(
            "`{}` must be {wanted}, and this is {found}",
            self.key
        ))
        .at(&self.span())
    }

    /// A table's entries in the order written. None for anything else.
    pub fn entries(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let source = self.source;
        self.value
            .as_table()
            .into_iter()
            .flatten()
            .map(move |(key, value)| Node {
                key: key.get_ref(),
                value: value.get_ref(),
                source,
                key_bytes: key.span(),
                bytes: value.span(),
            })
    }

    /// An array's items. None for anything else.
    pub fn items(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let array = self.clone();
        let items = self.value.as_array().into_iter().flatten();
        items.map(move |item| Node {
            value: item.get_ref(),
            bytes: item.span(),
            ..array.clone()
        })
    }

    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        self.entries().find(|entry| entry.key == key)
    }

    /// What `read` makes of a key's value, if the key is there.
    pub fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Node<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).as_ref().map(read).transpose()
    }

    pub fn required(&self, key: &str, example: &str) -> Result<Node<'a>> {
        self.get(key).ok_or_else(|| {
            let error = Diagnostic::error(format!("`{key}` is missing here")).at(&self.span());
            error.help(format!("add a line such as `{key} = \"{example}\"`"))
        })
    }

    /// The table under a key, if the key is there.
    pub fn table(&self, key: &str) -> Result<Option<Node<'a>>> {
        self.optional(key, |node| match node.value {
            DeValue::Table(_) => Ok(node.clone()),
            _ => Err(node.must_be("a table").help(match self.key {
                "" => format!(
                    "write `[{key}]` on a line of its own, and each `name = value` below it"
                ),
                _ => format!("write it as `{key} = {{ name = 2 }}`"),
            })),
        })
    }

    pub fn text(&self) -> Result<&'a str> {
        self.value
            .as_str()
            .ok_or_else(|| self.must_be("text").help("put it in quotes"))
    }

    pub fn string(&self) -> Result<String> {
        Ok(self.text()?.trim().to_owned())
    }

    /// A number's or a text's own spelling, for what may be written as either.
    pub fn spelling(&self) -> Result<String> {
        match self.value {
            DeValue::String(text) => Ok(text.to_string()),
            DeValue::Float(number) => Ok(number.as_str().to_owned()),
            DeValue::Integer(number) => Ok(i128::from_str_radix(number.as_str(), number.radix())
                .map_or_else(|_| number.as_str().to_owned(), |number| number.to_string())),
            _ => Err(self.must_be("a number or text")),
        }
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let typed = self.text()?;
        let chosen = choices
            .iter()
            .find(|(name, _)| label_key(name) == label_key(typed));
        chosen.map(|&(_, choice)| choice).ok_or_else(|| {
            let names = || choices.iter().map(|(name, _)| name);
            Diagnostic::error(format!("`{}` cannot be \"{typed}\"", self.key))
                .at(&self.span())
                .suggest(typed, names())
                .help(format!("it is one of {}", listed(names())))
        })
    }

    /// A text in the rules language, whose places are those in this file.
    pub fn passage(&self) -> Result<MappedSource<'a>> {
        let text = self.text()?;
        Ok(MappedSource::within(
            self.source,
            text,
            anchors(self.span().text(), self.bytes.start, text),
        ))
    }
}

pub(super) fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    names
        .into_iter()
        .map(|name| format!("`{}`", name.as_ref()))
        .collect::<Vec<_>>()
        .join(", ")
}

/// Where `text` and its spelling `written`, which starts at `start`, fall into step: after the opening
/// quotes, and again after each escape.
fn anchors(written: &str, start: usize, text: &str) -> Vec<(usize, usize)> {
    let mut at = match written.as_bytes() {
        [b'"', b'"', b'"', b'\n', ..] | [b'\'', b'\'', b'\'', b'\n', ..] => 4,
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => 3,
        _ => 1,
    };
    let mut in_text = 0;
    let mut anchors = vec![(in_text, start + at)];
    while let Some(plain) = written
        .get(at..)
        .filter(|_| written.starts_with('"'))
        .and_then(|rest| rest.find('\\'))
    {
        in_text += plain;
        at += plain + 1;
        let escape = &written[at..];
        let gap = escape.len() - escape.trim_start_matches([' ', '\t', '\n']).len();
        if gap == 0 {
            in_text += text
                .get(in_text..)
                .and_then(|rest| rest.chars().next())
                .map_or(0, char::len_utf8);
        }
        at += match escape.bytes().next() {
            Some(b'x') => 3,
            Some(b'u') => 5,
            Some(b'U') => 9,
            _ => gap.max(1),
        };
        anchors.push((in_text, start + at));
    }
    anchors
}
