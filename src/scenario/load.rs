//! Puts a scenario together from its file or script and the command line.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::case::{Input, Layer, Measures, Origin};
use super::document::{self, Node};
use super::files::Files;
use super::folder::Location;
use super::inputs::{Inputs, Named};
use super::model::{Scenario, Variant};
use super::night_file::NightFile;
use super::overrides::Overrides;
use super::questions::{self, Subjects};
use super::roster_path::without_ending;
use super::rosters::Rosters;
use super::specs::Options;
use super::values::{Values, given_twice, is_library_settings, keyed};
use super::{code, figures, keys, night_table, objective, sweep, text, tune, variants};
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::language::syntax::{ExprKind, Statement, Unit};
use crate::language::{parse_expression, parse_script, words_in};

/// The scenario of an `odds` question, named `odds`.
pub(crate) fn from_script(
    files: &Files,
    script: &str,
    given: Option<&str>,
    overrides: &Overrides,
) -> Result<Scenario> {
    let source = Source::new("script", text::decode("script", script.as_bytes())?);
    let unit = parse_script(&source)?;
    refuse_no_question(&unit, &source)?;
    let mut inputs = Inputs::new(files);
    let mut rosters = Rosters::new(code::in_script(&source, given, overrides, &mut inputs));
    let given = given
        .map(|given| parse_expression(&Source::new("--given", given)).map(Arc::new))
        .transpose()?;
    let mut scenario = Scenario::bare("odds", Measures::LastExpression { given });
    scenario.script = source.text.clone();
    scenario.layers.push(Layer::Script(Arc::new(unit)));
    scenario.take_flags(overrides, &mut inputs, &mut rosters)?;
    scenario.finish(inputs, rosters)
}

fn refuse_no_question(unit: &Unit, source: &Arc<Source>) -> Result<()> {
    match &unit.statements[..] {
        [Statement::Expr(only)] if matches!(only.kind, ExprKind::Label(_)) && only.span.text() == source.text.trim() => {
            Err(Diagnostic::error("this script is only a label in quotes, so there is nothing to roll")
                .at(&only.span)
                .help("the shell passed the quotes on: use one pair only, and double quotes in cmd, as in `odds \"3d6\"`"))
        }
        [.., Statement::Expr(_)] => Ok(()),
        _ => {
            let end = source.text.trim_end().len();
            Err(Diagnostic::error("the script must end with the value to measure")
                .at(&Span::new(source, end..end))
                .help("write a roll such as `3d6`, or end with a variable, as in `let x = d6; x`"))
        }
    }
}

pub(super) fn from_file(
    files: &Files,
    name: &str,
    file: &Location,
    overrides: &Overrides,
) -> Result<Scenario> {
    let for_rules = match overrides.compare.is_empty() {
        true => "add house rules to a scenario with `--use`",
        false => "give each file a `--rules` of its own",
    };
    let for_rosters = "name a roster in a scenario's `[params]`";
    for (ending, help) in [
        (".rules", for_rules),
        (".csv", for_rosters),
        (".xlsx", for_rosters),
        (".ods", for_rosters),
    ] {
        if without_ending(&file.file_name(), ending).is_some() {
            return Err(
                Diagnostic::error(format!("`{}` is not a scenario", file.shown())).help(help),
            );
        }
    }
    let mut inputs = Inputs::new(files);
    let source = inputs.source(&Named::own_file(file))?;
    from_source(name, &source, &file.parent(), inputs, overrides)
}

impl NightFile<'_> {
    /// The night as a scenario, with the flags laid over it.
    pub fn load(&self, files: &Files, name: &str, overrides: &Overrides) -> Result<Scenario> {
        let source = Source::generated(self.toml(Path::new(""))?);
        from_source(
            name,
            &source,
            &Location::new(files, ""),
            Inputs::new(files),
            overrides,
        )
    }
}

/// A scenario that is in no file. Its paths start from the current folder.
pub(crate) fn from_text(
    files: &Files,
    name: &str,
    toml: &str,
    overrides: &Overrides,
) -> Result<Scenario> {
    let source = Source::new(name, text::decode(name, toml.as_bytes())?);
    from_source(
        name,
        &source,
        &Location::new(files, ""),
        Inputs::new(files),
        overrides,
    )
}

fn from_source(
    name: &str,
    source: &Arc<Source>,
    folder: &Location,
    mut inputs: Inputs,
    overrides: &Overrides,
) -> Result<Scenario> {
    let document = document::parse(source)?;
    let root = Node::root(source, &document);
    keys::refuse_unknown(&root, &keys::SCENARIO)?;
    keys::refuse_misplaced(&root)?;
    let measures = questions::measures(&root)?;
    let mut rosters = Rosters::new(code::in_scenario(&root, folder, overrides, &mut inputs));
    let mut values = Values {
        inputs: &mut inputs,
        rosters: &mut rosters,
        folder,
    };
    let mut scenario = Scenario {
        title: root.optional("title", Node::string)?,
        description: root.optional("description", Node::string)?,
        options: options(&root)?,
        condition: questions::condition(&root)?,
        objective: objective::read(&root)?,
        ..Scenario::bare(name, Measures::Named(measures.clone()))
    };
    scenario.read_rules_and_values(&root, overrides, &mut values)?;
    scenario.take_flags(overrides, values.inputs, values.rosters)?;
    if overrides.compare.is_empty() {
        scenario.variants = variants::from_file(&root, &scenario.known_names(), &mut values)?;
    }
    scenario.tune = tune::read(&root, &scenario, &mut values);
    let subjects = Subjects {
        axes: &scenario.axes,
        measures: &measures,
        variants: scenario.variants.len().max(1),
    };
    let mut sections = |section| {
        let tables = keys::sections(&root, section)?.into_iter();
        Ok(tables
            .filter(|table| overrides.compare.is_empty() || suits_compare(table, values.inputs))
            .collect::<Vec<_>>())
    };
    scenario.charts = sections(&keys::CHART)?
        .iter()
        .map(|table| subjects.chart(table))
        .collect::<Result<_>>()?;
    scenario.solves = sections(&keys::SOLVE)?
        .iter()
        .map(|table| subjects.solve(table))
        .collect::<Result<_>>()?;
    scenario.expects = sections(&keys::EXPECT)?
        .iter()
        .map(|table| subjects.expect(table))
        .collect::<Result<_>>()?;
    scenario.finish(inputs, rosters)
}

/// A question about the scenario's own variants has no answer once `compare` has put others in their place.
fn suits_compare(table: &Node, inputs: &mut Inputs) -> bool {
    let names_variant = |node: &Node| {
        node.value
            .as_str()
            .is_some_and(|text| words_in(text).contains(&"variant"))
    };
    let Some(condition) = table.get("where").filter(names_variant) else {
        return true;
    };
    let message = format!(
        "this `[[{}]]` is left out, since `compare` replaces the variants that it picks from",
        table.key
    );
    inputs
        .warnings
        .push(Diagnostic::warning(message).at(&condition.span()));
    false
}

fn options(root: &Node) -> Result<Options> {
    fn figure<T>(
        root: &Node,
        key: &str,
        read: fn(&str) -> std::result::Result<T, String>,
    ) -> Result<Option<T>> {
        root.optional(key, |node| {
            read(&node.spelling()?).map_err(|message| Diagnostic::error(message).at(&node.span()))
        })
    }
    Ok(Options {
        trials: figure(root, "trials", figures::trials)?,
        precision: figure(root, "precision", figures::precision)?,
        confidence: figure(root, "confidence", figures::confidence)?,
        seed: figure(root, "seed", figures::seed)?,
        engine: root.optional("engine", |node| node.choice(&figures::ENGINES))?,
    })
}

impl Scenario {
    fn bare(name: &str, measures: Measures) -> Self {
        Self {
            name: name.to_owned(),
            title: None,
            description: None,
            options: Options::default(),
            axes: Vec::new(),
            variants: Vec::new(),
            tune: None,
            condition: None,
            night: None,
            measures,
            objective: None,
            charts: Vec::new(),
            solves: Vec::new(),
            expects: Vec::new(),
            rosters: Vec::new(),
            inputs: Vec::new(),
            house_rules: Vec::new(),
            script: String::new(),
            warnings: Vec::new(),
            notes: Vec::new(),
            layers: Vec::new(),
            set: Vec::new(),
        }
    }

    fn add_house_rules(&mut self, files: &[Named], inputs: &mut Inputs) -> Result<()> {
        if !files.is_empty() {
            self.layers.push(Layer::Modules(
                inputs.modules(files, &mut self.house_rules)?.into(),
            ));
        }
        Ok(())
    }

    fn read_rules_and_values(
        &mut self,
        root: &Node,
        overrides: &Overrides,
        values: &mut Values,
    ) -> Result<()> {
        self.add_house_rules(&variants::used_files(root, values.folder)?, values.inputs)?;
        self.script = root.optional("script", Node::string)?.unwrap_or_default();
        let script = root.optional("script", |node| node.passage()?.script())?;
        self.layers
            .push(Layer::Script(Arc::new(script.unwrap_or_default())));
        let mut flags = overrides.sweeps()?;
        flags.extend(overrides.sets()?);
        values.inputs.replaced = flags.iter().map(|flag| flag.key.clone()).collect();
        if let Some(table) = root.table("night")? {
            self.read_night(&table, root, overrides, values)?;
        }
        if let Some(table) = root.table("settings")? {
            let settings = values.assignments(keyed(&table, |_| false)?, Origin::Settings)?;
            self.layers.extend(settings.into_iter().map(Layer::Value));
        }
        if let Some(table) = root.table("params")? {
            // Under the name of a night's party or foes, dotted keys lead to a cell.
            let is_whole =
                |node: &Node| !is_library_settings(node) && self.side_called(node.key).is_none();
            let params = values.assignments(keyed(&table, is_whole)?, Origin::Params)?;
            for param in params.iter().filter(|param| param.key.len() == 1) {
                let is_a_side = matches!(param.value, Input::List(_));
                if let Some(first) = self.side_called(&param.key[0]).filter(|_| !is_a_side) {
                    return Err(given_twice(&param.key[0], &param.span, first));
                }
            }
            self.layers.extend(params.into_iter().map(Layer::Value));
        }
        if let Some(table) = root.table("sweep")? {
            // A later flag may pick from the values that an earlier one left, so only the first counts.
            let mut seen = HashSet::new();
            flags.retain(|flag| seen.insert(flag.key.clone()) && flag.names_rosters());
            let renewed: Vec<_> = flags.into_iter().map(|flag| flag.key).collect();
            self.axes = sweep::axes(&table, &renewed, values)?;
        }
        Ok(())
    }

    fn read_night(
        &mut self,
        table: &Node,
        root: &Node,
        overrides: &Overrides,
        values: &mut Values,
    ) -> Result<()> {
        let by_flags = overrides
            .uses
            .iter()
            .map(|path| values.inputs.by_flag(path));
        let files = variants::used_files(root, values.folder)?
            .into_iter()
            .chain(by_flags);
        let modules: Vec<_> = files.map(|file| file.module_name()).collect();
        let others: Vec<_> = self.known_names().into_iter().collect();
        let (night, sides) = night_table::read(table, &modules, &others, values)?;
        self.layers.extend(sides.into_iter().map(Layer::Value));
        self.night = Some(Arc::new(night));
        Ok(())
    }

    /// Where the night's party or foes are given, if this is the name of their parameter.
    fn side_called(&self, name: &str) -> Option<&Span> {
        let night = self.night.as_ref()?;
        let foes = night.encounters.iter().find(|it| it.foes == name);
        foes.map(|it| &it.span)
            .or((night.party == name).then_some(&night.span))
    }

    fn take_flags(
        &mut self,
        overrides: &Overrides,
        inputs: &mut Inputs,
        rosters: &mut Rosters,
    ) -> Result<()> {
        let files: Vec<_> = overrides
            .uses
            .iter()
            .map(|path| inputs.by_flag(path))
            .collect();
        self.add_house_rules(&files, inputs)?;
        self.set = overrides.apply(
            &mut self.axes,
            &mut Values {
                folder: &inputs.here.clone(),
                rosters,
                inputs,
            },
        )?;
        self.variants = variants::from_rules_files(&overrides.compare, inputs)?;
        if let Some((direction, measure)) = &overrides.objective {
            self.objective = Some(objective::from_flag(*direction, measure));
        }
        Ok(())
    }

    /// The first parts of the keys that already stand for something.
    fn known_names(&self) -> HashSet<String> {
        let mut names: HashSet<_> = self
            .assignments()
            .map(|assignment| assignment.key[0].clone())
            .collect();
        for layer in &self.layers {
            match layer {
                Layer::Modules(modules) => {
                    names.extend(modules.iter().map(|module| module.name.clone()))
                }
                Layer::Script(unit) => names.extend(
                    unit.settings
                        .iter()
                        .map(|setting| setting.name.name.text.to_string()),
                ),
                _ => {}
            }
        }
        names
    }

    fn finish(mut self, inputs: Inputs, mut rosters: Rosters) -> Result<Self> {
        if self.variants.is_empty() {
            self.variants.push(Variant::unchanged("base"));
        }
        sweep::refuse_too_many(&self.axes, self.variants.len())?;
        variants::refuse_setting_axes(&self.variants, &self.axes)?;
        let notes = std::mem::take(&mut rosters.notes);
        let swept = self
            .axes
            .iter()
            .flat_map(|axis| &axis.values)
            .map(|value| &value.assignment);
        let encounters = self.night.iter().flat_map(|night| &night.encounters);
        let arguments = encounters
            .flat_map(|it| &it.arguments)
            .map(|(_, value)| value);
        let values = self.assignments().chain(swept).map(|it| &it.value);
        let rosters = rosters.in_use(values.chain(arguments));
        let warnings = rosters.iter().flat_map(|roster| roster.warnings.clone());
        Ok(Self {
            inputs: inputs.names,
            warnings: warnings.chain(inputs.warnings).collect(),
            rosters,
            notes,
            ..self
        })
    }
}
