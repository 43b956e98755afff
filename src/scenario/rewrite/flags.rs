//! `--set` and `--use` to the keys that do the same.

use toml_edit::{Array, DocumentMut, Item, TableLike, Value};

use super::draft::{parse, put, replace, typed};
use crate::diagnostic::{Diagnostic, Result};
use crate::language::label_key;
use crate::scenario::input::Input;
use crate::scenario::model::{Axis, Scenario};
use crate::scenario::overrides::{Flag, Overrides};

/// `plain` is the scenario that `text` gives with no flags. The paths in `overrides.uses` start from its folder.
/// `left_out` are the positions of the charts for which the flags leave no case.
pub(crate) fn with_flags(
    text: &str,
    plain: &Scenario,
    overrides: &Overrides,
    left_out: &[usize],
) -> Result<String> {
    let mut document = parse(text)?;
    if !overrides.uses.is_empty() {
        let mut files = match document.get("use").and_then(Item::as_value) {
            Some(Value::Array(files)) => files.clone(),
            one => one.into_iter().cloned().collect(),
        };
        files.extend(
            overrides
                .uses
                .iter()
                .map(|path| path.to_string_lossy().into_owned()),
        );
        files.fmt();
        put(document.as_table_mut(), "use", files.into());
    }
    // Rows are changed before any are taken away, so that their positions hold.
    let mut flags = overrides.sets()?;
    let axis_of = |flag: &Flag| {
        plain
            .axes
            .iter()
            .find(|axis| flag.key.starts_with(key(axis)))
    };
    flags.sort_by_key(|flag| axis_of(flag).is_some_and(|axis| key(axis) == flag.key));
    for flag in &flags {
        match axis_of(flag) {
            Some(axis) if key(axis) == flag.key => hold(&mut document, axis, flag)?,
            Some(axis) => change_row(&mut document, axis, flag)?,
            None => fix(&mut document, flag)?,
        }
    }
    for position in left_out.iter().rev() {
        match document.get_mut("chart") {
            Some(Item::ArrayOfTables(charts)) => drop(charts.remove(*position)),
            Some(Item::Value(Value::Array(charts))) => drop(charts.remove(*position)),
            _ => {}
        }
    }
    Ok(document.to_string())
}

fn key(axis: &Axis) -> &[String] {
    &axis.values[0].assignment.key
}

/// Each step of a key may be a table of its own, or several may be one key with dots.
fn find<'t>(table: &'t mut dyn TableLike, key: &[String]) -> Option<&'t mut Item> {
    let is_there = |steps: &usize| table.contains_key(&key[..*steps].join("."));
    let steps = (1..=key.len()).rev().find(is_there)?;
    let item = table.get_mut(&key[..steps].join("."))?;
    match &key[steps..] {
        [] => Some(item),
        rest => find(item.as_table_like_mut()?, rest),
    }
}

fn section<'d>(document: &'d mut DocumentMut, name: &str) -> Result<&'d mut dyn TableLike> {
    let table = document
        .entry(name)
        .or_insert_with(toml_edit::table)
        .as_table_like_mut();
    table.ok_or_else(|| Diagnostic::error(format!("`{name}` must be a table")))
}

fn fix(document: &mut DocumentMut, flag: &Flag) -> Result<()> {
    for name in ["params", "settings"] {
        let table = document.get_mut(name).and_then(Item::as_table_like_mut);
        if let Some(old) = table.and_then(|table| find(table, &flag.key)) {
            replace(old, typed(flag)?);
            return Ok(());
        }
    }
    put(
        section(document, "params")?,
        &flag.key.join("."),
        typed(flag)?,
    );
    Ok(())
}

/// Where the axis's values are written.
fn values<'d>(document: &'d mut DocumentMut, axis: &Axis) -> Result<&'d mut Item> {
    let missing = || Diagnostic::error(format!("cannot find `{}` in `[sweep]`", axis.name));
    let item = find(section(document, "sweep")?, key(axis)).ok_or_else(missing)?;
    Ok(if item.get("values").is_some() {
        &mut item["values"]
    } else {
        item
    })
}

fn position(axis: &Axis, name: &str) -> Option<usize> {
    let name = label_key(name.trim().trim_matches(['"', '\'']));
    let mut values = axis.values.iter();
    values.position(|value| label_key(&value.shown) == name || label_key(&value.id) == name)
}

fn hold(document: &mut DocumentMut, axis: &Axis, flag: &Flag) -> Result<()> {
    let (kept, values) = (position(axis, flag.value.text()), values(document, axis)?);
    let row = kept.map(|kept| &axis.values[kept].assignment.value);
    let listed = values
        .as_array()
        .filter(|all| all.len() == axis.values.len());
    let one = match (listed.zip(kept).and_then(|(all, kept)| all.get(kept)), row) {
        (Some(one), _) => one.clone().decorated("", ""),
        // A roster's rows stay in their file, so a `where` picks the one.
        (None, Some(row @ Input::Record(fields))) => {
            let field = fields
                .iter()
                .find(|(_, value)| Some(value) == row.row_name());
            let (Some((field, _)), Some(name)) = (field, row.row_label()) else {
                return Err(Diagnostic::error(format!(
                    "the rows of `{}` have no names",
                    axis.name
                ))
                .help("give the roster a `Name` column, or save it with all its rows"));
            };
            let own = format!("{}.{field} == {}", axis.name, serde_json::Value::from(name));
            let old = document.get("where").and_then(Item::as_str);
            let both = old.map_or(own.clone(), |old| format!("({old}) and {own}"));
            put(document.as_table_mut(), "where", both.into());
            return Ok(());
        }
        _ => typed(flag)?,
    };
    replace(values, Array::from_iter([one]).into());
    Ok(())
}

/// An axis goes over `[params]`, so a field of its rows is changed in the row, or else by an axis of its own.
fn change_row(document: &mut DocumentMut, axis: &Axis, flag: &Flag) -> Result<()> {
    if let [name, field @ ..] = &flag.key[key(axis).len()..]
        && let Some(row) = position(axis, name)
        && let Some(row) = values(document, axis)?.get_mut(row)
        && let Some(old) = row.as_table_like_mut().and_then(|row| find(row, field))
    {
        replace(old, typed(flag)?);
        return Ok(());
    }
    let only = Array::from_iter([typed(flag)?]);
    put(
        section(document, "sweep")?,
        &flag.key.join("."),
        only.into(),
    );
    Ok(())
}
