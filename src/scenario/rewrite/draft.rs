//! A scenario's text as a document to edit.

use std::path::Path;

use toml_edit::{DocumentMut, Item, TableLike, Value};

use crate::diagnostic::{Diagnostic, Result};
use crate::scenario::night_file;
use crate::scenario::overrides::Flag;
use crate::scenario::specs::Options;

pub(super) fn parse(text: &str) -> Result<DocumentMut> {
    text.parse().map_err(not_toml)
}

fn not_toml(error: toml_edit::TomlError) -> Diagnostic {
    Diagnostic::error(format!(
        "this cannot be written as a scenario: {}",
        error.message()
    ))
}

/// What a `--set` gives, as TOML has it.
pub(super) fn typed(flag: &Flag) -> Result<Value> {
    let written = night_file::value(flag, flag.value.text(), Path::new(""))?;
    written.parse().map_err(not_toml)
}

/// Keeps any comment beside the old value.
pub(super) fn replace(old: &mut Item, mut new: Value) {
    if let Some(old) = old.as_value() {
        *new.decor_mut() = old.decor().clone();
    }
    *old = Item::Value(new);
}

pub(super) fn put(table: &mut dyn TableLike, key: &str, value: Value) {
    match table.get_mut(key) {
        Some(old) => replace(old, value),
        None => drop(table.insert(key, Item::Value(value))),
    }
}

/// With a key for each option that is given.
pub(crate) fn with_options(text: &str, options: &Options) -> Result<String> {
    let mut document = parse(text)?;
    for (key, value) in night_file::option_keys(options) {
        put(
            document.as_table_mut(),
            key,
            value.parse().map_err(not_toml)?,
        );
    }
    Ok(document.to_string())
}
