//! A night's file with what `fight` has no flags for: each encounter's name, rest and tactics.

use std::collections::BTreeMap;

use toml_edit::Table;

use super::draft::{parse, put, typed};
use crate::diagnostic::Result;
use crate::scenario::overrides::Overrides;

/// Arguments for the game's `encounter`, each typed as for `--set`.
type Tactics = BTreeMap<String, String>;

pub(crate) struct Fight<'a> {
    pub name: &'a str,
    pub rest: Option<&'a str>,
    pub tactics: &'a Tactics,
}

/// `text` is that of a `NightFile`, with an encounter for each of `fights`.
pub(crate) fn with_fights(text: &str, tactics: &Tactics, fights: &[Fight]) -> Result<String> {
    let mut document = parse(text)?;
    let Some(night) = document["night"].as_table_mut() else {
        return Ok(text.to_owned());
    };
    add(night, tactics)?;
    let tables = night
        .get_mut("encounter")
        .and_then(|it| it.as_array_of_tables_mut());
    for (table, fight) in tables.into_iter().flat_map(|it| it.iter_mut()).zip(fights) {
        put(table, "name", fight.name.into());
        if let Some(rest) = fight.rest {
            put(table, "rest", rest.into());
        }
        add(table, fight.tactics)?;
    }
    Ok(document.to_string())
}

fn add(table: &mut Table, tactics: &Tactics) -> Result<()> {
    let given = tactics.iter().filter(|(_, value)| !value.trim().is_empty());
    let flags = Overrides {
        set: given.map(|(key, value)| format!("{key}={value}")).collect(),
        ..Overrides::default()
    };
    for flag in flags.sets()? {
        put(table, &flag.key.join("."), typed(&flag)?);
    }
    Ok(())
}
