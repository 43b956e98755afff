//! The keys that each part of a scenario takes, and the errors for one that is unknown or misplaced.

use std::collections::HashSet;

use super::document::{Node, listed};
use super::{figures, objective};
use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::language::words_in;

pub(super) struct Section {
    pub name: &'static str,
    pub keys: &'static [&'static str],
}

pub(super) const SCENARIO: Section = Section {
    name: "scenario",
    keys: &[
        "title",
        "description",
        "use",
        "script",
        "where",
        "trials",
        "precision",
        "confidence",
        "seed",
        "engine",
        "maximise",
        "maximize",
        "minimise",
        "minimize",
        "params",
        "settings",
        "sweep",
        "tune",
        "measure",
        "variant",
        "chart",
        "solve",
        "expect",
        "night",
    ],
};
pub(super) const MEASURE: Section = Section {
    name: "measure",
    keys: &["value", "per", "given", "label", "better"],
};
pub(super) const VARIANT: Section = Section {
    name: "variant",
    keys: &["name", "description", "set", "add", "rules", "use"],
};
pub(super) const CHART: Section = Section {
    name: "chart",
    keys: &[
        "kind", "measure", "outcome", "x", "y", "series", "panel", "where", "title", "name",
    ],
};
pub(super) const SOLVE: Section = Section {
    name: "solve",
    keys: &[
        "find",
        "measure",
        "outcome",
        "at_least",
        "at_most",
        "closest_to",
        "best",
        "pick",
        "where",
    ],
};
pub(super) const EXPECT: Section = Section {
    name: "expect",
    keys: &[
        "measure",
        "outcome",
        "statistic",
        "at_least",
        "at_most",
        "across",
        "gap_at_most",
        "where",
    ],
};

pub(super) const AXIS: Section = Section {
    name: "axis",
    keys: &["values", "label"],
};
/// It and `ENCOUNTER` take other keys too, as arguments.
pub(super) const NIGHT: Section = Section {
    name: "night",
    keys: &["game", "party", "rest", "encounter"],
};
pub(super) const ENCOUNTER: Section = Section {
    name: "encounter",
    keys: &["foes", "name", "rest"],
};

/// Words that people use for a key, too far from it for a spelling check.
const SYNONYMS: [(&str, &str); 14] = [
    ("parameters", "params"),
    ("measurements", "measure"),
    ("name", "title"),
    ("title", "name"),
    ("type", "kind"),
    ("rules", "script"),
    ("script", "rules"),
    ("params", "set"),
    ("settings", "set"),
    ("iterations", "trials"),
    ("min", "at_least"),
    ("max", "at_most"),
    ("gap", "gap_at_most"),
    ("stat", "statistic"),
];

/// Whether a key belongs above the first header, and so is no name for a measure or a parameter. Those of the goal
/// were free names in 0.1.0, and stay so.
pub(super) fn is_top_level(key: &str) -> bool {
    let mut keys = SCENARIO.keys.iter().take_while(|&&key| key != "params");
    keys.any(|&own| own == key) && !objective::is_key(key)
}

/// Each `[[section]]`, with its keys checked.
pub(super) fn sections<'a>(root: &Node<'a>, section: &Section) -> Result<Vec<Node<'a>>> {
    let Some(array) = root.get(section.name) else {
        return Ok(Vec::new());
    };
    if !array.value.is_array() || array.items().any(|item| !item.value.is_table()) {
        return Err(Diagnostic::error(format!(
            "each {} needs a header in double brackets",
            section.name
        ))
        .at(&array.key_span())
        .help(format!(
            "write `[[{}]]` on a line of its own, and its keys below it",
            section.name
        )));
    }
    array
        .items()
        .map(|item| refuse_unknown(&item, section).map(|()| item))
        .collect()
}

pub(super) fn refuse_unknown(table: &Node, section: &Section) -> Result<()> {
    let Some(entry) = table
        .entries()
        .find(|entry| !section.keys.contains(&entry.key))
    else {
        return Ok(());
    };
    let synonym = SYNONYMS
        .iter()
        .find(|(word, key)| *word == entry.key && section.keys.contains(key));
    let near = synonym
        .map(|(_, key)| (*key).to_owned())
        .or_else(|| nearest(entry.key, section.keys));
    let belongs_above = is_top_level(entry.key) || objective::is_key(entry.key);
    let mut error = match belongs_above && !table.is_in_braces() {
        true => misplaced(&entry, section.name),
        false => Diagnostic::error(format!(
            "this {} has an unknown key, `{}`",
            section.name, entry.key
        ))
        .at(&entry.key_span()),
    };
    if let Some(near) = near {
        return Err(error.help(format!("did you mean `{near}`?")));
    }
    match section.name {
        "scenario" if entry.key.starts_with("encounter") => {
            error = error.help("an encounter's header is `[[night.encounter]]`")
        }
        "scenario" if !entry.value.is_table() => {
            error = error.help("a parameter goes below `[params]`")
        }
        "variant" => error = error.help("a parameter or setting goes in `set = { name = 2 }`"),
        "measure" if !table.is_in_braces() => {
            error = error.help("a measure's name that has a dot goes in quotes")
        }
        _ => {}
    }
    Err(error.help(format!("the keys here are {}", listed(section.keys))))
}

pub(super) fn misplaced(entry: &Node, section: &str) -> Diagnostic {
    Diagnostic::error(format!(
        "`{}` is below a header, so TOML takes it as part of `{section}`",
        entry.key
    ))
    .at(&entry.key_span())
    .help("move it to the top of the file, above the first `[header]`")
}

/// Finds a top-level key in a table whose keys the user chooses. A parameter may well be called `precision`,
/// so it is a mistake only where no rule mentions it.
pub(super) fn refuse_misplaced(root: &Node) -> Result<()> {
    let measures: Vec<_> = root.get("measure").iter().flat_map(Node::entries).collect();
    if let Some(entry) = measures
        .iter()
        .find(|entry| is_option_among_measures(entry))
    {
        return Err(
            misplaced(entry, "measure").help("if it is meant as a measure, give it another name")
        );
    }
    let parts = measures
        .iter()
        .flat_map(|measure| ["value", "per", "given"].map(|key| measure.get(key)));
    let texts = parts
        .chain([root.get("script"), root.get("where")])
        .flatten()
        .chain(measures.iter().cloned());
    let mentioned: HashSet<_> = texts
        .filter_map(|node| node.value.as_str())
        .flat_map(words_in)
        .collect();
    let variants = root
        .get("variant")
        .into_iter()
        .flat_map(|variants| variants.items());
    let changes = variants.flat_map(|variant| [variant.get("set"), variant.get("add")]);
    let tables = ["params", "settings", "sweep", "tune"]
        .map(|key| root.get(key))
        .into_iter()
        .chain(changes);
    let tables: Vec<_> = tables.flatten().collect();
    if mentioned.contains("choose") || mentioned.contains("oppose") {
        for table in tables.iter().chain(&root.get("measure")) {
            refuse_stray_objective(table, &measures, &mentioned)?;
        }
    }
    (tables.iter()).try_for_each(|table| refuse_unmentioned(table, &mentioned, false))
}

/// `maximise = "won"` below a header, where `won` is a measure.
fn refuse_stray_objective(
    table: &Node,
    measures: &[Node],
    mentioned: &HashSet<&str>,
) -> Result<()> {
    let names_a_measure = |entry: &Node| {
        let first = (entry.value.as_str()).and_then(|name| name.trim().split('.').next());
        (measures.iter()).any(|it| Some(it.key) == first && it.key != entry.key)
    };
    let stray = table.entries().find(|entry| {
        objective::is_key(entry.key) && !mentioned.contains(entry.key) && names_a_measure(entry)
    });
    match stray.filter(|_| !table.is_in_braces()) {
        Some(entry) => Err(misplaced(&entry, table.key)),
        None => Ok(()),
    }
}

fn is_option_among_measures(entry: &Node) -> bool {
    let text = entry.value.as_str();
    match entry.key {
        _ if entry.value.is_table() => false,
        "trials" | "precision" | "confidence" | "seed" => text.is_none_or(|text| {
            figures::trials(text).is_ok() || figures::figure(text).is_some() || text == "random"
        }),
        "engine" => figures::ENGINES.iter().any(|(name, _)| Some(*name) == text),
        key => is_top_level(key),
    }
}

fn refuse_unmentioned(table: &Node, mentioned: &HashSet<&str>, is_record: bool) -> Result<()> {
    for entry in table.entries().filter(|_| !table.is_in_braces()) {
        let describes_record = is_record && matches!(entry.key, "title" | "description");
        if is_top_level(entry.key) && !describes_record && !mentioned.contains(entry.key) {
            return Err(misplaced(&entry, table.key));
        }
        // The keys that come before a header are the only ones that can have strayed below it.
        for inner in entry
            .items()
            .chain([entry.clone()])
            .filter(|inner| inner.span().text().starts_with('['))
        {
            refuse_unmentioned(&inner, mentioned, true)?;
        }
    }
    Ok(())
}
