//! Quick questions to the text of a scenario that measures each.

use toml_edit::{DocumentMut, InlineTable};

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::language::syntax::{Statement, Unit};
use crate::language::walk::Node;
use crate::language::{parse_script, words_in};
use crate::scenario::overrides::Overrides;
use crate::scenario::text::decode;

/// Each roll is a name for people, and a script that ends with its value. Of the flags, it writes only the goal.
pub(crate) fn of_rolls(
    rolls: &[(String, &str)],
    given: Option<&str>,
    flags: &Overrides,
) -> Result<String> {
    let mut document = DocumentMut::new();
    let (mut script, mut measures) = (String::new(), toml_edit::Table::new());
    for ((label, roll), number) in rolls.iter().zip(1..) {
        let source = Source::new("script", decode("script", roll.as_bytes())?);
        let unit = parse_script(&source)?;
        if rolls.len() > 1 {
            keep_apart(&unit, number - 1, rolls, flags)?;
        }
        let start = match unit.statements.last() {
            Some(Statement::Expr(last)) => last.span.start as usize,
            _ => 0,
        };
        // An expression's place leaves out any brackets that it opens with.
        let start = source.text[..start].trim_end_matches(['(', ' ']).len();
        let (before, last) = source.text.split_at(start);
        let name = match rolls.len() {
            1 => "result".to_owned(),
            _ => format!("roll_{number}"),
        };
        let mut measure = InlineTable::from_iter([("value", &name), ("label", label)]);
        if !before.trim().is_empty() {
            script += &format!("{}\n", before.trim());
        }
        if let Some(given) = given {
            script += &format!("let {name}_counts = {given}\n");
            measure.insert("given", format!("{name}_counts").into());
        }
        script += &format!("let {name} = {}\n", last.trim());
        measures.insert(&name, toml_edit::value(measure));
    }
    if let Some((direction, measure)) = &flags.objective {
        // A quick question measures a record's fields under their bare names.
        document[direction.name()] = toml_edit::value(match measure.split('.').next() {
            Some("result") => measure.clone(),
            _ => format!("result.{measure}"),
        });
    }
    document["engine"] = toml_edit::value("auto");
    document["script"] = toml_edit::value(script);
    document["measure"] = measures.into();
    Ok(document.to_string())
}

/// The rolls will share one script, in which the one at `position` must change nothing for the others.
fn keep_apart(
    unit: &Unit,
    position: usize,
    rolls: &[(String, &str)],
    flags: &Overrides,
) -> Result<()> {
    let refuse = |message: String| Err(Diagnostic::error(message).help("save one roll at a time"));
    if flags.objective.is_some() {
        return refuse("a scenario has one goal, and each of these rolls has its own".to_owned());
    }
    let mention = |some: &[(String, &str)], name: &str| {
        (some.iter()).any(|(_, script)| words_in(script).contains(&name))
    };
    let (earlier, later) = (&rolls[..position], &rolls[position + 1..]);
    let functions = unit.functions.iter().map(|it| &it.name);
    let mut items = functions.chain(unit.settings.iter().map(|it| &it.name));
    let item = items.find(|it| {
        it.module.is_some() || mention(earlier, &it.name.text) || mention(later, &it.name.text)
    });
    let is_changed = |name: &&str| {
        unit.statements.iter().any(|statement| {
            matches!(statement, Statement::Let { name: own, .. } if *own.text == **name)
                || Node::Statement(statement).assigns(name)
        })
    };
    let values = flags.sets()?;
    let value = (values.iter().map(|it| it.key[0].as_str()))
        .find(|name| is_changed(name) && mention(later, name));
    match item.map(|it| &*it.name.text).or(value) {
        Some(name) => refuse(format!(
            "in one scenario, the `{name}` of “{}” would hold for the other rolls too",
            rolls[position].0
        )),
        None => Ok(()),
    }
}
