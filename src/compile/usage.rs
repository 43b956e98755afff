//! What compiling a case showed about its inputs.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::outline::NightOutline;
use crate::diagnostic::{Diagnostic, Span};
use crate::program::MeasureStep;
use crate::scenario::case::Input;

/// What a case read. Whether anything is unused shows only over all cases, so the caller joins these up.
#[derive(Clone, Debug, Default)]
pub(crate) struct Usage {
    /// The keys, joined by dots, of the assignments whose parameter, field or setting was read.
    pub keys: BTreeSet<String>,
    /// The roster and field name of each column that was read.
    pub columns: BTreeSet<(Arc<str>, Arc<str>)>,
    /// The name of each field that was read, from whatever record.
    pub fields: BTreeSet<Arc<str>>,
    /// Each field that `get` looked for in vain, with the roster if the record was a row of one.
    pub missing_fields: BTreeSet<(Arc<str>, Option<Arc<str>>)>,
    /// The rosters that `cell` read, in which any unread column may matter.
    pub sheets: BTreeSet<Arc<str>>,
    /// For each of the program's measures, the steps that its name spells.
    pub paths: Vec<Vec<MeasureStep>>,
    pub night: Option<NightOutline>,
    pub warnings: Vec<Diagnostic>,
    /// Each setting that was read, in order of name.
    pub settings: Vec<SettingInForce>,
    /// Each `fn` and `setting` that the user wrote, replacements included.
    pub items: Vec<UserItem>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SettingInForce {
    /// `dresden.backlash_per_point`, or a bare name for the script's own.
    pub name: String,
    /// As the language would write it.
    pub value: String,
    pub doc: String,
    /// Whether anything overrode the value that its module gives it.
    pub changed: bool,
    /// The single values among those that it is declared to take.
    pub choices: Vec<Input>,
    /// Whether it is declared to take nothing else.
    pub has_only_choices: bool,
    /// The least and the most, where it is declared to take one range.
    pub bounds: [Option<Input>; 2],
}

#[derive(Clone, Debug)]
pub(crate) struct UserItem {
    /// As written: `die`, or `unisystem.die`.
    pub name: String,
    pub is_function: bool,
    /// Whether it replaces or changes another module's or the script's item.
    pub replaces: bool,
    pub used: bool,
    /// Where its name is written.
    pub span: Span,
}

/// The value that a key has in a case.
#[derive(Clone, Debug)]
pub(crate) struct InForce {
    pub value: Input,
    pub is_setting: bool,
}
