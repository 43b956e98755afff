//! The registry of the functions that the language cannot express itself: for each, its arguments, its
//! documentation and its code. The rest are in `rules/prelude.rules`.

use super::{folds, rounding, sheets, texts};
use crate::compile::lower::flow::Flow;
use crate::compile::lower::lowering::Lowering;
use crate::compile::values::value::Value;
use crate::diagnostic::Span;
use crate::language::syntax::{Argument, Expr};
use crate::program::Chooser;

pub(crate) struct Builtin {
    pub name: &'static str,
    /// What a call may name its arguments, by position.
    parameters: &'static [&'static str],
    /// How many arguments it takes, at the least and at the most.
    counts: (usize, usize),
    /// Ways to call it. The first heads its documentation.
    pub forms: &'static [&'static str],
    pub doc: &'static str,
    lower: fn(&mut Lowering, &[&Expr], &Span) -> Flow<Value>,
}

pub(crate) static BUILTINS: &[Builtin] = &[
    Builtin {
        name: "min",
        parameters: &["list"],
        counts: (1, usize::MAX),
        forms: &["min(a, b, ...)", "min(list)"],
        doc: "The least of several numbers, or of one list.",
        lower: folds::min,
    },
    Builtin {
        name: "max",
        parameters: &["list"],
        counts: (1, usize::MAX),
        forms: &["max(a, b, ...)", "max(list)"],
        doc: "The greatest of several numbers, or of one list.",
        lower: folds::max,
    },
    Builtin {
        name: "len",
        parameters: &["list"],
        counts: (1, 1),
        forms: &["len(list)"],
        doc: "How many items the list holds.",
        lower: folds::len,
    },
    Builtin {
        name: "sum",
        parameters: &["list"],
        counts: (1, 1),
        forms: &["sum(list)"],
        doc: "The total of the list. A truth counts as 1 or 0.",
        lower: folds::sum,
    },
    Builtin {
        name: "running_totals",
        parameters: &["list"],
        counts: (1, 1),
        forms: &["running_totals(list)"],
        doc: "For each item, the total up to and including it: `[1, 2, 3]` gives `[1, 3, 6]`.",
        lower: folds::running_totals,
    },
    Builtin {
        name: "any",
        parameters: &["list"],
        counts: (1, 1),
        forms: &["any(list)"],
        doc: "Whether at least one of the list's conditions holds.",
        lower: folds::any,
    },
    Builtin {
        name: "all",
        parameters: &["list"],
        counts: (1, 1),
        forms: &["all(list)"],
        doc: "Whether every one of the list's conditions holds.",
        lower: folds::all,
    },
    Builtin {
        name: "sort",
        parameters: &["list"],
        counts: (1, 1),
        forms: &["sort(list)"],
        doc: "The list's numbers, lowest first.",
        lower: |this, arguments, _| this.sort(arguments[0]),
    },
    Builtin {
        name: "order",
        parameters: &["list"],
        counts: (1, 1),
        forms: &["order(list)"],
        doc: "The positions of the list's numbers, from the highest number down. Ties fall at random.",
        lower: |this, arguments, _| this.order(arguments[0]),
    },
    Builtin {
        name: "dice",
        parameters: &["roll", "length"],
        counts: (1, 2),
        forms: &["dice(roll, length)", "dice(5d10)"],
        doc: "The dice that a roll keeps, as a list with the highest first: `dice(4d6kh3)`. `length` is \
              needed only where the number of dice can vary, and the list is then cut short or filled \
              out with 0.",
        lower: |this, arguments, _| this.dice_list(arguments[0], arguments.get(1).copied()),
    },
    Builtin {
        name: "draw",
        parameters: &["n", "list"],
        counts: (2, 2),
        forms: &["draw(n, list)"],
        doc: "`n` items of the list at random, none of them twice, in the order drawn.",
        lower: |this, arguments, span| this.draw(arguments[0], arguments[1], span),
    },
    Builtin {
        name: "choose",
        parameters: &["options"],
        counts: (1, 1),
        forms: &["choose(options)", "choose(0..n)"],
        doc: "The item of the list that is best for the player, who knows every roll and choice so far and \
              no later one. The ends of a range may be rolled, and an `if` may leave options out: \
              `choose([\"hit\"] + if potions > 0 { [\"heal\"] } else { [] })`.",
        lower: |this, arguments, span| this.choice(Chooser::Player, arguments[0], span),
    },
    Builtin {
        name: "oppose",
        parameters: &["options"],
        counts: (1, 1),
        forms: &["oppose(options)", "oppose(0..n)"],
        doc: "As `choose`, for an opponent: the item that is worst for the player.",
        lower: |this, arguments, span| this.choice(Chooser::Opponent, arguments[0], span),
    },
    Builtin {
        name: "ratio",
        parameters: &["a", "b"],
        counts: (2, 2),
        forms: &["ratio(a, b)"],
        doc: "`a` divided by `b`, as an exact fraction.",
        lower: rounding::ratio,
    },
    Builtin {
        name: "floor",
        parameters: &["n"],
        counts: (1, 1),
        forms: &["floor(n)"],
        doc: "The number, rounded down to a whole one.",
        lower: rounding::floor,
    },
    Builtin {
        name: "ceil",
        parameters: &["n"],
        counts: (1, 1),
        forms: &["ceil(n)"],
        doc: "The number, rounded up to a whole one.",
        lower: rounding::ceil,
    },
    Builtin {
        name: "round",
        parameters: &["n"],
        counts: (1, 1),
        forms: &["round(n)"],
        doc: "The nearest whole number. A half goes away from zero.",
        lower: rounding::round,
    },
    Builtin {
        name: "_made_whole",
        parameters: &["list"],
        counts: (1, 1),
        forms: &["_made_whole(list)"],
        doc: "The list's numbers, each multiplied by the one number that makes them all whole.",
        lower: rounding::made_whole,
    },
    Builtin {
        name: "get",
        parameters: &["record", "field", "default"],
        counts: (3, 3),
        forms: &["get(record, \"field\", default)"],
        doc: "The record's field, or `default` if it has no such field or the roster's cell is empty.",
        lower: |this, arguments, _| this.get(arguments[0], arguments[1], arguments[2], false),
    },
    Builtin {
        name: "roll_text",
        parameters: &["label"],
        counts: (1, 1),
        forms: &["roll_text(label)"],
        doc: "Rolls a label such as `\"2d6+3\"`, `\"1d8 slashing\"` or `\"13 (2d8+4)\"`. A number is \
              given back as it is.",
        lower: |this, arguments, _| this.roll_text(arguments[0]),
    },
    Builtin {
        name: "require",
        parameters: &["condition", "message"],
        counts: (2, 2),
        forms: &["require(condition, \"message\")"],
        doc: "Stops the run with the message unless the condition holds.",
        lower: texts::require,
    },
    Builtin {
        name: "say",
        parameters: &["text"],
        counts: (1, 1),
        forms: &["say(\"text\")"],
        doc: "Tells what happens, for `oddsmith trace`: `say(\"{orc.name} hits for {harm}.\")`. Values go \
              in braces. A text that starts with `#` or `##` is a heading, and one that starts with a \
              space carries on the line before. It changes no number, and costs nothing outside a trace.",
        lower: texts::say,
    },
    Builtin {
        name: "track",
        parameters: &["name", "step", "value"],
        counts: (3, 3),
        forms: &["track(\"name\", step, value)"],
        doc: "Records a number or a condition at a step from 0 to 200: `track(\"life\", round, life)`. That \
              measures `life.1`, `life.2` and so on, each over the trials that got that far. If a step \
              is recorded twice, the last value counts.",
        lower: |this, arguments, span| this.track(arguments, span),
    },
    Builtin {
        name: "text",
        parameters: &["text"],
        counts: (1, 1),
        forms: &["text(\"text\")"],
        doc: "A label with fixed values put in its braces: `text(\"Ghoul {i}\")`.",
        lower: texts::text,
    },
    Builtin {
        name: "mentions",
        parameters: &["label", "words"],
        counts: (2, 2),
        forms: &["mentions(label, \"words\")"],
        doc: "Whether a fixed label holds those whole words: `mentions(\"Fire, cold\", \"fire\")`.",
        lower: texts::mentions,
    },
    Builtin {
        name: "cell",
        parameters: &["row", "headers", "default", "choices"],
        counts: (3, 4),
        forms: &[
            "cell(row, headers, default, choices)",
            "cell(row, [\"strength\", \"str\"], 2)",
        ],
        doc: "A cell as people type it, under any of a list of `headers`, or `default` if all are absent or \
              empty. It is read as the kind of its default: a number (`+3`, `Leather (2)`, `15 (shield)`, \
              `●●●`), a truth (yes, y, x, 1) or a label. `choices` limits a label: give a list, or a \
              record of other spellings, such as `{ human: [\"mortal\"], wolf: [] }`. Every cell that \
              cannot be read is listed in one error, and a filled column of that roster which nothing \
              reads gets a warning.",
        lower: sheets::cell,
    },
    Builtin {
        name: "dice_cell",
        parameters: &["row", "headers", "default"],
        counts: (3, 3),
        forms: &["dice_cell(row, headers, default)"],
        doc: "As `cell`, for a roll. It rolls nothing, and gives `{ dice, bonus }`: for `2d6+3` the label \
              `\"2d6\"`, which `roll_text` takes, and the number 3.",
        lower: sheets::dice_cell,
    },
    Builtin {
        name: "filled",
        parameters: &["row", "headers", "except"],
        counts: (2, 3),
        forms: &["filled(row, headers, except)", "filled(row, headers)"],
        doc: "Whether the row has anything under one of the `headers`, other than the labels in \
              `except`. It is never an error, and those columns then count as read.",
        lower: sheets::filled,
    },
    Builtin {
        name: "refuse_cell",
        parameters: &["row", "headers", "message"],
        counts: (3, 3),
        forms: &["refuse_cell(row, headers, \"message\")"],
        doc: "Adds an error at that cell to those that `cell` lists. The message takes values in braces. \
              Call it only under fixed conditions.",
        lower: sheets::refuse_cell,
    },
    Builtin {
        name: "warn_cell",
        parameters: &["row", "headers", "message"],
        counts: (3, 3),
        forms: &["warn_cell(row, headers, \"message\")"],
        doc: "As `refuse_cell`, but only a warning.",
        lower: sheets::warn_cell,
    },
];

impl Builtin {
    /// The others serve the prelude.
    pub fn is_public(&self) -> bool {
        !self.name.starts_with('_')
    }

    pub(in crate::compile) fn named(name: &str) -> Option<&'static Self> {
        BUILTINS.iter().find(|builtin| builtin.name == name)
    }

    pub(in crate::compile) fn call(
        &self,
        lowering: &mut Lowering,
        arguments: &[Argument],
        span: &Span,
    ) -> Flow<Value> {
        let is_in_place = |(position, argument): (usize, &Argument)| {
            let given = argument.name.as_ref();
            given.is_none_or(|name| self.parameters.get(position) == Some(&&*name.text))
        };
        let (name, count) = (self.name, arguments.len());
        let message = if !arguments.iter().enumerate().all(is_in_place) {
            format!("these are not the arguments that `{name}` takes")
        } else if !(self.counts.0..=self.counts.1).contains(&count) {
            format!("`{name}` does not take {count} arguments")
        } else {
            let values: Vec<_> = arguments.iter().map(|argument| &argument.value).collect();
            return (self.lower)(lowering, &values, span);
        };
        let help = format!("write `{}`", self.forms.join("` or `"));
        Err(lowering.error(span, message).help(help).into())
    }
}
