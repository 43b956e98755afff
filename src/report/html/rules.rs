//! What the figures rest on: variants, house rules, values, settings, measures and the script.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::document::paragraphs;
use crate::findings::{Axis, Findings, RulesText, Setting, Value, Variant, VariantId};
use crate::phrases::counted;
use crate::report::text::{plain, plain_lines, shortened};

const LONGEST_VALUE: usize = 400;
const MOST_UNFOLDED: usize = 15;

pub(in crate::report) fn in_force(findings: &Findings) -> Markup {
    let (variants, rules) = (&findings.variants, &findings.rules);
    html! {
        @if variants.len() > 1 || !variants[VariantId::BASELINE].changes_nothing() {
            @for (index, each) in variants.iter().enumerate() {
                (variant(each, index == 0 && variants.len() > 1))
            }
        }
        @if !rules.house_rules.is_empty() {
            h3 { "House rules" @if variants.len() > 1 { " in every variant" } }
            @for text in &rules.house_rules { (house_rules(text)) }
        }
        (values(findings))
        (settings(findings))
        details {
            summary { "What is rolled and measured" }
            @if !rules.script.trim().is_empty() { (code(&rules.script)) }
            @if !rules.definitions.is_empty() {
                @let lines = rules.definitions.iter().map(|measure| {
                    let given = measure.given.as_ref().map(|given| format!(", given {given}"));
                    format!("{}: {}{}\n", measure.name, measure.value, given.unwrap_or_default())
                });
                (code(&lines.collect::<String>()))
            }
        }
        @if !findings.notes.is_empty() {
            details {
                summary { "Which cases and rows were used" }
                @for note in &findings.notes { p.note { (plain(note)) } }
            }
        }
    }
}

fn code(text: &str) -> Markup {
    html! { pre { (plain_lines(text).trim_matches('\n')) } }
}

fn variant(variant: &Variant, is_baseline: bool) -> Markup {
    html! {
        h3 { (plain(&variant.name)) @if is_baseline { " " span.note { "(the baseline)" } } }
        (paragraphs(variant.description.as_deref().unwrap_or_default()))
        @if variant.changes_nothing() && variant.description.is_none() { p { "No changes of its own." } }
        @for change in &variant.changes {
            @let (key, value) = (plain(&change.key), shown(&change.value));
            @if change.adds {
                p { "Adds " code { (value) } " to " code { (key) } "." }
            } @else {
                p { "Sets " code { (key) } " to " code { (value) } "." }
            }
        }
        @for rules in &variant.house_rules { (house_rules(rules)) }
    }
}

fn house_rules(rules: &RulesText) -> Markup {
    let (file, lines) = (rules.file.as_deref().map(plain), rules.text.lines().count());
    html! {
        @if lines > 2 * MOST_UNFOLDED {
            details {
                summary { (file.unwrap_or("Rules".into())) " " span.note { "(" (counted(lines, "line")) ")" } }
                (code(&rules.text))
            }
        } @else {
            @if let Some(file) = file { p.note { (file) } }
            (code(&rules.text))
        }
    }
}

/// Much as the scenario writes it.
fn shown(value: &Value) -> String {
    fn whole(value: &Value) -> String {
        match value {
            Value::Number(number) => number.to_string(),
            Value::Truth(truth) => truth.to_string(),
            Value::Label(label) => format!("\"{label}\""),
            Value::Cell(text) => text.clone(),
            Value::Roster { file, rows } => format!("{file} ({})", counted(rows, "row")),
            Value::List(items) => format!(
                "[{}]",
                items.iter().map(whole).collect::<Vec<_>>().join(", ")
            ),
            Value::Record(fields) => {
                let fields = fields
                    .iter()
                    .map(|(name, value)| format!("{name}: {}", whole(value)));
                format!("{{ {} }}", fields.collect::<Vec<_>>().join(", "))
            }
        }
    }
    shortened(&plain(&whole(value)), LONGEST_VALUE)
}

/// One line for an axis of plain values, or a line for each record or list.
fn swept(axis: &Axis) -> Vec<String> {
    let is_compound = matches!(
        axis.values[0].value,
        Value::Record(_) | Value::List(_) | Value::Roster { .. }
    );
    if is_compound && axis.values.len() <= 2 * MOST_UNFOLDED {
        return axis
            .values
            .iter()
            .map(|value| shown(&value.value))
            .collect();
    }
    let names: Vec<&str> = axis.values.iter().map(|value| &*value.shown).collect();
    vec![shortened(&plain(&names.join(", ")), LONGEST_VALUE)]
}

/// The parameters and axes.
fn values(findings: &Findings) -> Markup {
    let fixed = findings
        .rules
        .fixed
        .iter()
        .map(|(key, value)| (plain(key), vec![shown(value)]));
    let axes = findings
        .axes
        .iter()
        .map(|axis| (plain(&axis.name), swept(axis)));
    let rows: Vec<_> = fixed.chain(axes).collect();
    html! {
        @if !rows.is_empty() {
            h3 { "Values" }
            table.prose { tbody {
                @for (key, lines) in &rows {
                    tr { th { code { (key) } } td { @for (index, line) in lines.iter().enumerate() { @if index > 0 { br; } (line) } } }
                }
            } }
        }
    }
}

/// Every setting that the trials read, with those that were changed first and in bold.
fn settings(findings: &Findings) -> Markup {
    let variants = &findings.variants;
    let mut by_name: BTreeMap<&str, Vec<(VariantId, &Setting)>> = BTreeMap::new();
    for (variant, each) in variants.iter_enumerated() {
        each.settings.iter().for_each(|setting| {
            by_name
                .entry(&setting.name)
                .or_default()
                .push((variant, setting))
        });
    }
    let row = |uses: &Vec<(VariantId, &Setting)>| {
        let values = uses.chunk_by(|a, b| a.0 == b.0).map(|uses| {
            let values: Vec<&str> = uses.iter().map(|(_, setting)| &*setting.value).collect();
            (
                uses[0].0,
                shortened(&plain(&values.join(", ")), LONGEST_VALUE),
            )
        });
        let values: Vec<(VariantId, String)> = values.collect();
        let others = values.iter().filter(|(_, value)| *value != values[0].1);
        html! {
            tr {
                th { code { (plain(&uses[0].1.name)) } }
                td.changed[uses.iter().any(|(_, setting)| setting.changed)] {
                    (values[0].1)
                    @for (variant, value) in others { "; " (value) " with “" (plain(&variants[*variant].name)) "”" }
                }
                td { (plain(&uses[0].1.doc)) }
            }
        }
    };
    let table = |rows: &[&Vec<_>]| {
        html! { table.prose {
            thead { tr { th.name { "Setting" } th.name { "Value" } th.name { "Meaning" } } }
            tbody { @for uses in rows { (row(uses)) } }
        } }
    };
    let (changed, kept): (Vec<_>, Vec<_>) = by_name
        .values()
        .partition(|uses| uses.iter().any(|(_, s)| s.changed));
    html! {
        @if !changed.is_empty() { h3 { "Changed settings" } (table(&changed)) }
        @if !kept.is_empty() {
            details open[kept.len() <= MOST_UNFOLDED] {
                summary { "Settings left at their usual values " span.note { "(" (kept.len()) ")" } }
                (table(&kept))
            }
        }
    }
}
