//! What a scenario asks: `[measure]`, `[[chart]]`, `[[solve]]` and `[[expect]]`, to their specs.

use std::sync::Arc;

use super::case::{Better, MeasureSpec};
use super::document::{Node, listed};
use super::model::Axis;
use super::specs::{
    Aim, ChartKind, ChartSpec, Condition, Dimension, ExpectSpec, GapSpec, Goal, Pick, Placed,
    SolveSpec, Statistic,
};
use super::{figures, keys};
use crate::diagnostic::{Diagnostic, Result};
use crate::language::syntax::Expr;
use crate::language::words_in;

pub(super) const KINDS: [(&str, ChartKind); 8] = [
    ("line", ChartKind::Line),
    ("bar", ChartKind::Bar),
    ("stacked", ChartKind::Stacked),
    ("heatmap", ChartKind::Heatmap),
    ("distribution", ChartKind::Distribution),
    ("at_least", ChartKind::AtLeast),
    ("at_most", ChartKind::AtMost),
    ("joint", ChartKind::Joint),
];
pub(super) const BETTER: [(&str, Better); 2] =
    [("higher", Better::Higher), ("lower", Better::Lower)];
pub(super) const PICKS: [(&str, Pick); 2] = [("first", Pick::First), ("last", Pick::Last)];
pub(super) const STATISTICS: [(&str, Statistic); 7] = [
    ("mean", Statistic::Mean),
    ("median", Statistic::Median),
    ("p05", Statistic::P05),
    ("p95", Statistic::P95),
    ("min", Statistic::Min),
    ("max", Statistic::Max),
    ("std_dev", Statistic::StdDev),
];
/// Whether it is the highest.
pub(super) const BEST: [(&str, bool); 2] = [("highest", true), ("lowest", false)];

pub(super) fn measures(root: &Node) -> Result<Arc<[MeasureSpec]>> {
    let table = root.table("measure")?;
    let measures: Arc<[_]> = table
        .iter()
        .flat_map(Node::entries)
        .map(|entry| measure(&entry))
        .collect::<Result<_>>()?;
    if measures.is_empty() && root.get("night").is_none() && !may_track(root) {
        return Err(Diagnostic::error("this scenario measures nothing")
            .at(&table.as_ref().unwrap_or(root).span())
            .help("write `[measure]` on a line of its own, and below it a line such as `hit = \"d20 + 5 >= 15\"`"));
    }
    Ok(measures)
}

/// Whether `track` may stand in for `[measure]`, which only compiling can settle.
fn may_track(root: &Node) -> bool {
    let script = root.get("script").and_then(|script| script.value.as_str());
    script.is_some_and(|script| root.get("use").is_some() || words_in(script).contains(&"track"))
}

fn measure(entry: &Node) -> Result<MeasureSpec> {
    if entry.key.trim().is_empty() {
        let error = Diagnostic::error("a measure's name cannot be empty");
        return Err(error
            .at(&entry.key_span())
            .help("name it for what it counts, such as `damage`"));
    }
    keys::refuse_unknown(entry, &keys::MEASURE)?;
    let value = if entry.value.is_table() {
        entry.required("value", "d6")?
    } else {
        entry.clone()
    };
    Ok(MeasureSpec {
        name: entry.key.to_owned(),
        value: expression(&value)?,
        per: entry.optional("per", expression)?,
        given: entry.optional("given", expression)?,
        label: entry.optional("label", Node::string)?,
        better: entry.optional("better", better)?,
    })
}

/// A way, or a band: `[0.6, 0.7]`, `["60%", "70%"]` or `"60%..70%"`.
fn better(node: &Node) -> Result<Better> {
    const BAND: &str = "a band is written `[\"60%\", \"70%\"]`, or for a mean `[3, 5]`";
    let ends: Vec<String> = match node.value.as_str() {
        _ if node.value.is_array() => node
            .items()
            .map(|end| end.spelling())
            .collect::<Result<_>>()?,
        Some(text) if text.contains("..") => text.split("..").map(str::to_owned).collect(),
        _ => return node.choice(&BETTER).map_err(|error| error.help(BAND)),
    };
    let ends: Vec<_> = ends.iter().map(|end| figures::figure(end)).collect();
    let (message, help) = match ends[..] {
        [Some((low, false)), Some((_, true))] if low > 1.0 => (
            "only one end of this band is a percentage",
            "give each end its `%`",
        ),
        [Some((low, _)), Some((high, _))] if low <= high => return Ok(Better::Within(low, high)),
        [Some(_), Some(_)] => ("this band starts above its end", "swap them"),
        _ => ("a band has two ends, each a number or a percentage", BAND),
    };
    Err(Diagnostic::error(message).at(&node.span()).help(help))
}

fn expression(node: &Node) -> Result<Expr> {
    node.passage()?.expression()
}

pub(super) fn condition(table: &Node) -> Result<Option<Condition>> {
    table.optional("where", |node| expression(node).map(Arc::new))
}

fn placed<T>(node: &Node, value: T) -> Placed<T> {
    Placed {
        value,
        span: node.span(),
    }
}

fn placed_text(node: &Node) -> Result<Placed<String>> {
    Ok(placed(node, node.string()?))
}

fn goal(node: &Node) -> Result<Goal> {
    match figures::figure(&node.spelling()?) {
        Some((value, is_percentage)) => Ok(Goal {
            value,
            is_percentage,
            span: node.span(),
        }),
        None => Err(
            Diagnostic::error(format!("`{}` must be a number or a percentage", node.key))
                .at(&node.span())
                .help("write a chance as \"75%\" or 0.75, and an average as a number such as 12.5"),
        ),
    }
}

/// What the questions may name.
pub(super) struct Subjects<'a> {
    pub axes: &'a [Axis],
    pub measures: &'a [MeasureSpec],
    pub variants: usize,
}

impl Subjects<'_> {
    fn measure(&self, table: &Node) -> Result<Placed<String>> {
        match (table.get("measure"), self.measures) {
            (None, [only]) => Ok(placed(table, only.name.clone())),
            _ => {
                let example = self.measures.first().map_or("night.won", |it| &it.name);
                placed_text(&table.required("measure", example)?)
            }
        }
    }

    fn dimension(&self, node: &Node, others: &[&str]) -> Result<Placed<Dimension>> {
        let typed = node.text()?.trim();
        let dimension = match self.axes.iter().position(|axis| axis.name == typed) {
            Some(position) if typed != "variant" || self.variants == 1 => Dimension::Axis(position),
            _ if typed == "variant" => Dimension::Variant,
            _ if others.contains(&typed) => Dimension::Item,
            _ => {
                let names = || {
                    self.axes
                        .iter()
                        .map(|axis| &*axis.name)
                        .chain(others.iter().copied())
                };
                return Err(Diagnostic::error(format!(
                    "`{}` must name an axis, and `{typed}` is not one",
                    node.key
                ))
                .at(&node.span())
                .suggest(typed, names())
                .help(format!(
                    "add it to `[sweep]`, or choose from {}",
                    listed(names())
                )));
            }
        };
        Ok(placed(node, dimension))
    }

    /// Its `x` and `y` name measures, and `measure` may stand for either.
    fn joint_chart(&self, table: &Node, kind: Placed<ChartKind>) -> Result<ChartSpec> {
        if let Some(key) = ["series", "outcome"]
            .into_iter()
            .find_map(|key| table.get(key))
        {
            return Err(
                Diagnostic::error(format!("a joint chart has no `{}`", key.key))
                    .at(&key.key_span())
                    .help("remove it: each case gets a panel, and `where` picks the cases"),
            );
        }
        let mut names = Vec::new();
        for node in ["x", "measure", "y"]
            .into_iter()
            .filter_map(|key| table.get(key))
        {
            match node.value.is_array() {
                true => names.extend(node.items()),
                false => names.push(node),
            }
        }
        let mut names = names.iter().map(placed_text).collect::<Result<Vec<_>>>()?;
        names.dedup_by(|a, b| a.value == b.value);
        if names.is_empty() && self.measures.len() == 2 {
            names.extend(
                self.measures
                    .iter()
                    .map(|it| placed(table, it.name.clone())),
            );
        }
        let Ok([measure, against]) = <[_; 2]>::try_from(names) else {
            return Err(
                Diagnostic::error("a joint chart shows two different measures")
                    .at(&kind.span)
                    .help(
                        "name one in `x` and one in `y`, as in `x = \"hits\"` and `y = \"ones\"`",
                    ),
            );
        };
        Ok(ChartSpec {
            kind: Some(kind),
            measure,
            against: Some(against),
            outcome: None,
            x: None,
            y: None,
            series: None,
            panel: table.optional("panel", |node| self.dimension(node, &["variant"]))?,
            condition: condition(table)?,
            title: table.optional("title", Node::string)?,
            name: table.optional("name", placed_text)?,
        })
    }

    pub fn chart(&self, table: &Node) -> Result<ChartSpec> {
        let kind = table.optional("kind", |node| Ok(placed(node, node.choice(&KINDS)?)))?;
        if let Some(joint) = kind.clone().filter(|kind| kind.value == ChartKind::Joint) {
            return self.joint_chart(table, joint);
        }
        let dimension =
            |key| table.optional(key, |node| self.dimension(node, &["variant", "item"]));
        let mut chart = ChartSpec {
            kind,
            against: None,
            measure: self.measure(table)?,
            outcome: table.optional("outcome", placed_text)?,
            x: dimension("x")?,
            y: dimension("y")?,
            series: dimension("series")?,
            panel: dimension("panel")?,
            condition: condition(table)?,
            title: table.optional("title", Node::string)?,
            name: table.optional("name", placed_text)?,
        };
        let named: Vec<_> = [&chart.x, &chart.y, &chart.series, &chart.panel]
            .into_iter()
            .flatten()
            .collect();
        for (position, later) in named.iter().enumerate() {
            if let Some(first) = named[..position]
                .iter()
                .find(|first| first.value == later.value)
            {
                return Err(Diagnostic::error(format!(
                    "this chart uses {} twice",
                    later.span.text()
                ))
                .at(&later.span)
                .related(&first.span, "and here")
                .help("`x`, `y`, `series` and `panel` must each name a different axis"));
            }
        }
        if let Some(y) = &chart.y {
            let kind = chart.kind.get_or_insert(Placed {
                value: ChartKind::Heatmap,
                span: y.span.clone(),
            });
            if kind.value != ChartKind::Heatmap {
                let error = Diagnostic::error(
                    "only a heatmap has a `y`: other charts put the measure up the side",
                );
                return Err(error
                    .at(&y.span)
                    .help("write `series` or `panel`, or `kind = \"heatmap\"`"));
            }
        }
        Ok(chart)
    }

    pub fn solve(&self, table: &Node) -> Result<SolveSpec> {
        let example = self.axes.first().map_or("variant", |axis| &axis.name);
        Ok(SolveSpec {
            find: self.dimension(&table.required("find", example)?, &["variant"])?,
            measure: self.measure(table)?,
            outcome: table.optional("outcome", placed_text)?,
            aim: aim(table)?,
            condition: condition(table)?,
        })
    }

    pub fn expect(&self, table: &Node) -> Result<ExpectSpec> {
        let ((at_least, at_most), gap) = (limits(table)?, self.gap(table)?);
        if at_least.is_none() && at_most.is_none() && gap.is_none() {
            return Err(Diagnostic::error("this test expects nothing")
                .at(&table.span())
                .help("add `at_least` or `at_most`, as in `at_least = \"50%\"`"));
        }
        Ok(ExpectSpec {
            measure: self.measure(table)?,
            outcome: table.optional("outcome", placed_text)?,
            statistic: table.optional("statistic", |node| {
                Ok(placed(node, node.choice(&STATISTICS)?))
            })?,
            at_least,
            at_most,
            gap,
            condition: condition(table)?,
            span: table.span(),
        })
    }

    fn gap(&self, table: &Node) -> Result<Option<GapSpec>> {
        if table.get("across").is_none() && table.get("gap_at_most").is_none() {
            return Ok(None);
        }
        let example = self.axes.first().map_or("variant", |axis| &axis.name);
        let across = self.dimension(&table.required("across", example)?, &["variant"])?;
        let at_most = goal(&table.required("gap_at_most", "5%")?)?;
        if at_most.value < 0.0 {
            return Err(
                Diagnostic::error("a gap is never below 0, so nothing could pass")
                    .at(&at_most.span)
                    .help(
                        "a gap is the largest figure less the smallest: leave out the minus sign",
                    ),
            );
        }
        Ok(Some(GapSpec { across, at_most }))
    }
}

/// `at_least` and `at_most`.
fn limits(table: &Node) -> Result<(Option<Goal>, Option<Goal>)> {
    match (
        table.optional("at_least", goal)?,
        table.optional("at_most", goal)?,
    ) {
        (Some(low), Some(high)) if low.value > high.value => {
            let error = Diagnostic::error("`at_least` is above `at_most`, so nothing could pass");
            Err(error
                .at(&low.span)
                .related(&high.span, "at most this")
                .help("swap them"))
        }
        limits => Ok(limits),
    }
}

fn aim(table: &Node) -> Result<Aim> {
    const AIMS: [&str; 4] = ["at_least", "at_most", "closest_to", "best"];
    let (at_least, at_most) = limits(table)?;
    // The two limits together are one goal.
    let given: Vec<_> = table
        .entries()
        .filter(|entry| AIMS.contains(&entry.key))
        .filter(|entry| entry.key != "at_most" || at_least.is_none())
        .collect();
    let [node] = &given[..] else {
        return Err(Diagnostic::error(format!(
            "a `[[solve]]` takes one goal, and this has {}",
            given.len()
        ))
        .at(&given.get(1).map_or_else(|| table.span(), Node::key_span))
        .help(format!("give one of {}", listed(AIMS))));
    };
    let pick = table
        .optional("pick", |node| node.choice(&PICKS))?
        .unwrap_or(Pick::First);
    match (node.key, table.get("pick")) {
        ("at_least", _) => Ok(match at_most {
            Some(at_most) => Aim::Between(goal(node)?, at_most, pick),
            None => Aim::AtLeast(goal(node)?, pick),
        }),
        ("at_most", _) => Ok(Aim::AtMost(goal(node)?, pick)),
        (key, Some(pick)) => Err(Diagnostic::error(format!(
            "`pick` does not go with `{key}`, which has one answer"
        ))
        .at(&pick.key_span())
        .help("remove it, or use `at_least` or `at_most`")),
        ("closest_to", None) => Ok(Aim::ClosestTo(goal(node)?)),
        _ => Ok(if node.choice(&BEST)? {
            Aim::Highest
        } else {
            Aim::Lowest
        }),
    }
}
