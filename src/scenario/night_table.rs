//! `[night]` to a `Night`, and to the parameters that hold its party and foes.

use std::collections::HashSet;
use std::sync::Arc;

use super::case::{Assignment, Origin};
use super::document::{Node, listed};
use super::input::Input;
use super::keys;
use super::night::{Encounter, Night, Rest};
use super::roster::field_name;
use super::samples::Samples;
use super::specs::Placed;
use super::values::Values;
use crate::diagnostic::{Diagnostic, Result, Span, likely_slip};
use crate::language::{bundled_names, label_key, why_not_a_name};

const MOST_ENCOUNTERS: usize = 50;
const PARTY: &str = "party";

type Arguments = Vec<(Placed<String>, Input)>;

/// `modules` are the names of the user's own, and `others` the names that already stand for something.
pub(super) fn read(
    table: &Node,
    modules: &[String],
    others: &[String],
    values: &mut Values,
) -> Result<(Night, Vec<Arc<Assignment>>)> {
    let mut games: Vec<_> = bundled_names().into_iter().map(str::to_owned).collect();
    games.extend_from_slice(modules);
    let game = game(&table.required("game", "dresden")?, &games)?;
    let party = table.required(PARTY, "party.csv")?;
    let tables = encounter_tables(table)?;
    let mut reader = Reader {
        party: party.value.as_str().map(str::to_owned),
        rest: rest(table)?.unwrap_or_default(),
        arguments: arguments(table, &keys::NIGHT, Vec::new(), values)?,
        names: HashSet::from(["night".to_owned()]),
        // A parameter would hide a module of its name, or change a setting.
        taken: games.iter().chain(others).cloned().collect(),
        encounters: Vec::new(),
        parameters: Vec::new(),
    };
    reader.taken.insert(PARTY.to_owned());
    reader.add_parameter(PARTY, &party, party.value.as_str(), values)?;
    for encounter in &tables {
        reader.add_encounters(encounter, values)?;
    }
    let night = Night {
        game,
        party: PARTY.to_owned(),
        encounters: reader.encounters,
        span: table.key_span(),
    };
    Ok((night, reader.parameters))
}

fn game(node: &Node, games: &[String]) -> Result<Placed<String>> {
    let typed = node.string()?;
    let exact = games.iter().find(|game| **game == typed);
    let alike = || {
        games
            .iter()
            .find(|game| label_key(game) == label_key(&typed))
    };
    let bundled = || Vec::from_iter(Samples::all().into_iter().map(|it| it.game));
    match exact.or_else(alike) {
        Some(game) => Ok(Placed {
            value: game.clone(),
            span: node.span(),
        }),
        None => Err(Diagnostic::error(format!("there is no game `{typed}`"))
            .at(&node.span())
            .suggest(&typed, games)
            .help(format!("the bundled games are {}", listed(bundled())))
            .help("for your own, give `fight` its `.rules` file; in a scenario, put that in `use` and give its name here")),
    }
}

fn encounter_tables<'a>(night: &Node<'a>) -> Result<Vec<Node<'a>>> {
    let help =
        "write `[[night.encounter]]` on a line of its own, and below it `foes = \"ghouls.csv\"`";
    let tables: Vec<_> = night
        .get("encounter")
        .iter()
        .flat_map(Node::items)
        .collect();
    if !tables.is_empty() && tables.iter().all(|table| table.value.is_table()) {
        return Ok(tables);
    }
    Err(match night.get("encounter") {
        Some(other) if other.value.is_table() => {
            Diagnostic::error("each encounter needs a header in double brackets")
                .at(&other.key_span())
        }
        _ => Diagnostic::error("this night has no encounters").at(&night.key_span()),
    }
    .help(help))
}

fn rest(table: &Node) -> Result<Option<Rest>> {
    table.optional("rest", |node| node.choice(&Rest::ALL))
}

/// `earlier`, with each key of the table that the reader has no use for itself.
fn arguments(
    table: &Node,
    section: &keys::Section,
    mut earlier: Arguments,
    values: &mut Values,
) -> Result<Arguments> {
    for entry in table.entries() {
        if section.keys.contains(&entry.key) {
            continue;
        }
        if keys::is_top_level(entry.key) {
            return Err(keys::misplaced(&entry, "night"));
        }
        if section.name == keys::ENCOUNTER.name && keys::NIGHT.keys.contains(&entry.key) {
            let message = format!("`{}` belongs to the whole night", entry.key);
            return Err(Diagnostic::error(message)
                .at(&entry.key_span())
                .help("move it up, to just below `[night]`"));
        }
        if let Some(reason) = why_not_a_name(entry.key) {
            let message = format!("`{}` cannot be an argument, because {reason}", entry.key);
            let error = Diagnostic::error(message).at(&entry.key_span());
            return Err(match likely_slip(entry.key, section.keys) {
                Some(key) => error.help(format!("did you mean `{key}`?")),
                None => error.help("`oddsmith rules GAME.encounter` lists the arguments"),
            });
        }
        earlier.retain(|(name, _)| name.value != entry.key);
        let name = Placed {
            value: entry.key.to_owned(),
            span: entry.key_span(),
        };
        earlier.push((name, values.input(&entry)?));
    }
    Ok(earlier)
}

struct Reader {
    /// The path of the party's roster.
    party: Option<String>,
    rest: Rest,
    arguments: Arguments,
    /// The key of each encounter's name.
    names: HashSet<String>,
    /// What a parameter cannot be called.
    taken: HashSet<String>,
    encounters: Vec<Encounter>,
    parameters: Vec<Arc<Assignment>>,
}

impl Reader {
    /// One encounter, or for a whole workbook one for each sheet.
    fn add_encounters(&mut self, table: &Node, values: &mut Values) -> Result<()> {
        let foes = table.required("foes", "ghouls.csv")?;
        let own_rest = rest(table)?;
        if let Some(node) = table.get("rest").filter(|_| self.encounters.is_empty()) {
            return Err(Diagnostic::error("the first encounter has no rest before it")
                .at(&node.key_span())
                .help("`rest` is the rest before an encounter: move it to the next one, or to `[night]` for all"));
        }
        let own_name = table.optional("name", Node::string)?;
        let own_name = own_name.filter(|name| !name.is_empty());
        let arguments = arguments(table, &keys::ENCOUNTER, self.arguments.clone(), values)?;
        let sheets = match foes.value.as_str() {
            Some(path) => {
                let sheets = values.rosters.encounters(
                    values.inputs,
                    values.folder,
                    path,
                    self.party.as_deref(),
                    &foes.span(),
                )?;
                let sheets = sheets.into_iter();
                sheets.map(|(name, path)| (name, Some(path))).collect()
            }
            None => vec![(format!("encounter {}", self.encounters.len() + 1), None)],
        };
        for (sheet, path) in &sheets {
            self.refuse_too_many(&foes.span())?;
            let name = self.distinct_name(&match &own_name {
                Some(name) if sheets.len() > 1 => format!("{name} {sheet}"),
                Some(name) => name.clone(),
                None => sheet.clone(),
            });
            let parameter = self.parameter_for(&name);
            self.add_parameter(&parameter, &foes, path.as_deref(), values)?;
            self.encounters.push(Encounter {
                name,
                foes: parameter,
                rest: match self.encounters.is_empty() {
                    true => Rest::None,
                    false => own_rest.unwrap_or(self.rest),
                },
                arguments: arguments.clone(),
                span: foes.span(),
            });
        }
        Ok(())
    }

    fn refuse_too_many(&self, span: &Span) -> Result<()> {
        if self.encounters.len() < MOST_ENCOUNTERS {
            return Ok(());
        }
        let message = format!("this is past the limit of {MOST_ENCOUNTERS} encounters in a night");
        Err(Diagnostic::error(message)
            .at(span)
            .help("split the night in two, at a full rest"))
    }

    /// `ghouls`, and then `ghouls 2`.
    fn distinct_name(&mut self, wanted: &str) -> String {
        let (mut name, mut number) = (wanted.to_owned(), 1);
        while !self.names.insert(label_key(&name)) {
            number += 1;
            name = format!("{wanted} {number}");
        }
        name
    }

    /// `Red Court` is `red_court`, and `2 ghouls` is `foes_2_ghouls`.
    fn parameter_for(&mut self, encounter: &str) -> String {
        let mut wanted = field_name(encounter);
        if why_not_a_name(&wanted).is_some() {
            wanted = field_name(&format!("foes {wanted}"));
        }
        let (mut name, mut number) = (wanted.clone(), 1);
        while !self.taken.insert(name.clone()) {
            number += 1;
            name = format!("{wanted}_{number}");
        }
        name
    }

    /// A side is never a label, so any text is the `path` of a roster.
    fn add_parameter(
        &mut self,
        name: &str,
        node: &Node,
        path: Option<&str>,
        values: &mut Values,
    ) -> Result<()> {
        let key = vec![name.to_owned()];
        let value = match path {
            Some(_) if values.inputs.is_replaced(&key) => return Ok(()),
            Some(path) => values.roster(path, &node.span())?,
            None if node.value.is_array() || node.value.is_table() => values.input(node)?,
            None => {
                return Err(node
                    .must_be("a roster or a list of records")
                    .help("name a spreadsheet, such as \"party.csv\""));
            }
        };
        self.parameters.push(Arc::new(Assignment {
            key,
            value,
            origin: Origin::Params,
            span: node.key_span(),
        }));
        Ok(())
    }
}
