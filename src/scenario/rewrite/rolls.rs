//! Quick questions to the text of a scenario that measures each.

use toml_edit::{DocumentMut, InlineTable};

use crate::diagnostic::{Result, Source};
use crate::language::parse_script;
use crate::language::syntax::Statement;
use crate::scenario::specs::Direction;
use crate::scenario::text::decode;

/// Each roll is a name for people, and a script that ends with its value. An objective is for a single roll.
pub(crate) fn of_rolls(
    rolls: &[(String, &str)],
    given: Option<&str>,
    objective: Option<&(Direction, String)>,
) -> Result<String> {
    let mut document = DocumentMut::new();
    let (mut script, mut measures) = (String::new(), toml_edit::Table::new());
    for ((label, roll), number) in rolls.iter().zip(1..) {
        let source = Source::new("script", decode("script", roll.as_bytes())?);
        let start = match parse_script(&source)?.statements.last() {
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
    if let Some((direction, measure)) = objective {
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
