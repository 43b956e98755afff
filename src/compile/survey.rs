//! Lists each single value that a case read, under the key that `--set` takes for it, with what else it could be.

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::asked::{CellUse, Choices};
use super::lower::lowering::Lowering;
use super::usage::SettingInForce;
use super::values::spelling::spelling;
use super::values::typed_cell;
use super::values::value::{Parts, Value};
use crate::language::label_key;
use crate::rational::Rational;
use crate::scenario::case::{Cell, ColumnKind, Input, Layer, Origin};

/// A label cell with no list of choices moves to no more of its column's other values than this.
const MOST_FROM_A_COLUMN: usize = 12;

/// A number, truth or label that a case read.
#[derive(Clone, Debug)]
pub(crate) struct InputRead {
    pub key: Vec<String>,
    /// The setting that it is, or is a part of.
    pub setting: Option<SettingInForce>,
    /// `None` for an empty cell that holds a label, or whose worth is not known.
    pub value: Option<Input>,
    /// Whether it is an empty cell, so that `value` is only what such a cell usually counts as.
    pub is_empty: bool,
    /// The other values that it is known to take.
    pub choices: Vec<Input>,
    /// Whether it can be nothing but one of those.
    pub has_only_choices: bool,
}

/// `parameters` are those that were read, as they stood before the script ran.
pub(super) fn inputs_read(lowering: &Lowering, parameters: &[(String, Value)]) -> Vec<InputRead> {
    let mut survey = Survey {
        lowering,
        columns: OnceCell::new(),
        found: Vec::new(),
    };
    for (name, value) in parameters {
        survey.walk(vec![name.clone()], value, None);
    }
    for id in lowering.items.ids() {
        let last = lowering.items[id].versions.len().saturating_sub(1);
        let Some(value) = lowering.setting_values.get(&(id, last)) else {
            continue;
        };
        let name = lowering.items.name(id);
        let key: Vec<String> = name.split('.').map(str::to_owned).collect();
        if let Some(setting) = lowering.reads.in_force.get(&name) {
            survey.walk(key, value, Some(setting));
        }
    }
    survey.found
}

type Columns<'l> = FxHashMap<(&'l str, &'l str), Vec<Arc<str>>>;

struct Survey<'l, 'a> {
    lowering: &'l Lowering<'a>,
    /// The first few distinct texts of each roster's each column.
    columns: OnceCell<Columns<'l>>,
    found: Vec<InputRead>,
}

impl<'l> Survey<'l, '_> {
    fn walk(&mut self, key: Vec<String>, value: &Value, setting: Option<&SettingInForce>) {
        let with = |step: &str| [&key[..], &[step.to_owned()]].concat();
        match value {
            Value::List(list) => {
                for (step, item) in self.item_keys(list).into_iter().zip(&list.values) {
                    if let Some(step) = step {
                        self.walk(with(&step), item, setting);
                    }
                }
            }
            Value::Record(record) => {
                for (name, field) in record.names.iter().zip(&record.values) {
                    if self.is_movable(record, name) {
                        self.walk(with(name), field, setting);
                    }
                }
            }
            _ => {
                let declared =
                    setting.filter(|it| !it.choices.is_empty() && it.name == key.join("."));
                let Some(mut input) = self.single(key, value) else {
                    return;
                };
                input.setting = setting.cloned();
                if let Some(setting) = declared {
                    input.choices = setting.choices.clone();
                    input.has_only_choices = setting.has_only_choices;
                }
                self.found.push(input);
            }
        }
    }

    /// Whether a field was read, and is neither a name nor an axis.
    fn is_movable(&self, record: &Parts, field: &Arc<str>) -> bool {
        let Lowering { case, reads, .. } = self.lowering;
        let is_swept = record.overrides.iter().any(|(own, layer)| {
            own == field
                && matches!(&case.layers[*layer], Layer::Value(it) if it.origin == Origin::Axis)
        });
        &**field != "name" && reads.fields_read.contains(field) && !is_swept
    }

    /// Each item by its name, where that picks it out, and otherwise by its position.
    fn item_keys(&self, list: &Parts) -> Vec<Option<String>> {
        let cells = &self.lowering.cells;
        let name = |item: &Value| {
            let own = item.parts()?.field("name").or(cells.name_of_row(item))?;
            Some((spelling(cells, own, false), matches!(own, Value::Cell(..))))
        };
        let names: Vec<_> = list.values.iter().map(name).collect();
        let mut bearers: FxHashMap<String, usize> = FxHashMap::default();
        for (name, _) in names.iter().flatten() {
            *bearers.entry(label_key(name).to_string()).or_default() += 1;
        }
        let bearers_of = |name: &str| {
            bearers
                .get(&label_key(name).to_string())
                .copied()
                .unwrap_or(0)
        };
        let all_are_named = names.iter().all(Option::is_some);
        let key = |(name, position): (&Option<(String, bool)>, usize)| match name {
            Some((name, is_cell))
                if all_are_named && bearers_of(name) == 1 && fits_in_a_key(name, *is_cell) =>
            {
                Some(name.clone())
            }
            _ => Some(position.to_string()).filter(|position| bearers_of(position) == 0),
        };
        names.iter().zip(1..).map(key).collect()
    }

    fn single(&self, key: Vec<String>, value: &Value) -> Option<InputRead> {
        let Lowering { cells, reads, .. } = self.lowering;
        let (id, cell) = match value {
            Value::Cell(_, ids) if cells.was_read(ids[0]) => {
                (Some(ids[0]), Some(cells.cell(ids[0])))
            }
            Value::Cell(..) => return None,
            _ => (None, None),
        };
        if cell.is_some_and(|cell| cell.names_row) {
            return None;
        }
        let (asked, unused) = (reads.asked.as_ref()?, CellUse::default());
        let field = Arc::from(key.last()?.as_str());
        let used = asked.cells.get(&(id, field)).unwrap_or(&unused);
        let text = spelling(cells, value, false);
        let is_empty = cell.is_some() && typed_cell::is_blank(&text);
        let own = match cell {
            Some(cell) if is_empty => when_empty(cell, used),
            Some(cell) => Some(of_cell(cell, used)),
            None => match value.to_input()? {
                Input::Label(text) => Some(of_text(&text, used)),
                other => Some(other),
            },
        };
        let labels = match (&own, &used.choices, cell) {
            (Some(Input::Number(_) | Input::Fraction(..) | Input::Truth(_)), ..) => Vec::new(),
            (_, Some(choices), _) => other_choices(choices, &text),
            (_, None, Some(cell)) => self.others_in_column(cell),
            (_, None, None) => asked.rivals_of(value),
        };
        Some(InputRead {
            key,
            setting: None,
            value: own,
            is_empty,
            choices: labels.into_iter().map(Input::Label).collect(),
            has_only_choices: false,
        })
    }

    fn others_in_column(&self, own: &Cell) -> Vec<Arc<str>> {
        let is_alike = |a: &str, b: &str| label_key(a) == label_key(b);
        let lowering: &'l Lowering = self.lowering;
        let columns = self.columns.get_or_init(|| {
            let mut columns = Columns::default();
            for cell in lowering.cells.all() {
                let texts = columns.entry((&*cell.roster, &*cell.column)).or_default();
                if texts.len() <= MOST_FROM_A_COLUMN
                    && !typed_cell::is_blank(&cell.text)
                    && !texts.iter().any(|text| is_alike(text, &cell.text))
                {
                    texts.push(cell.text.clone());
                }
            }
            columns
        });
        let texts = columns.get(&(&*own.roster, &*own.column)).cloned();
        let others = texts
            .into_iter()
            .flatten()
            .filter(|text| !is_alike(text, &own.text));
        others.take(MOST_FROM_A_COLUMN).collect()
    }
}

/// `--set` splits at `=` and at dots, and joins up again only a roster's names, such as `Det. Ruiz`.
fn fits_in_a_key(name: &str, is_cell: bool) -> bool {
    let parts: Vec<&str> = name.split('.').map(str::trim).collect();
    !name.contains('=') && !parts.contains(&"") && parts.len() <= if is_cell { 3 } else { 1 }
}

fn when_empty(cell: &Cell, used: &CellUse) -> Option<Input> {
    match (
        used.as_number.as_ref().or(used.as_truth.as_ref()),
        cell.kind,
    ) {
        (Some(default), _) => default.to_input(),
        _ if used.choices.is_some() => None,
        (None, ColumnKind::Numbers) => Some(Input::Number(0)),
        (None, ColumnKind::Fractions) => Some(Input::Fraction(Rational::default(), None)),
        (None, ColumnKind::Truths) => Some(Input::Truth(false)),
        (None, ColumnKind::Labels) => None,
    }
}

fn of_cell(cell: &Cell, used: &CellUse) -> Input {
    let wants_a_fraction = used.as_number.as_ref().is_some_and(Value::is_fraction);
    let is_only_a_truth = used.as_truth.is_some() && used.as_number.is_none();
    match (cell.ratio(), cell.number) {
        _ if is_only_a_truth || used.choices.is_some() => of_text(&cell.text, used),
        (_, Some(number)) if cell.kind == ColumnKind::Truths && used.as_number.is_none() => {
            Input::Truth(number != 0)
        }
        (Some((above, below)), number)
            if wants_a_fraction || cell.kind == ColumnKind::Fractions || number.is_none() =>
        {
            Input::Fraction(Rational::new(above.into(), below.into()), None)
        }
        (_, Some(number)) if cell.kind == ColumnKind::Numbers => Input::Number(number),
        _ => of_text(&cell.text, used),
    }
}

/// `Leather (2)` is its number where the rules asked for one.
fn of_text(text: &Arc<str>, used: &CellUse) -> Input {
    let number = typed_cell::number(text).filter(|_| used.as_number.is_some());
    let truth = typed_cell::truth(text).filter(|_| used.as_truth.is_some());
    let found = number.map(Input::Number).or(truth.map(Input::Truth));
    found.unwrap_or_else(|| Input::Label(text.clone()))
}

fn other_choices(choices: &Choices, own: &str) -> Vec<Arc<str>> {
    let is_own = |spelling: &Arc<str>| label_key(spelling) == label_key(own);
    let others = choices
        .iter()
        .filter(|(label, spellings)| !is_own(label) && !spellings.iter().any(is_own));
    others.map(|(label, _)| label.clone()).collect()
}
