//! Lists in which choices and rolls take turns, so that a later choice sees what an earlier item rolled.

use crate::compile::values::choosing::ListBuilt;
use crate::diagnostic::Diagnostic;
use crate::program::{Program, Stmt, visit};

/// Registers are numbered in the order of play, so they tell what lies in each item.
pub(in crate::compile) fn warnings(program: &Program, lists: &[ListBuilt]) -> Vec<Diagnostic> {
    if lists.is_empty() {
        return Vec::new();
    }
    let (mut choices, mut rolls) = (Vec::new(), Vec::new());
    visit(&program.body, &mut |stmt| match stmt {
        Stmt::Choice(choice) => choices.push(choice.output.0),
        Stmt::Roll(_) | Stmt::Order { .. } | Stmt::Deal(_) => {
            stmt.each_output(|reg| rolls.push(reg.0))
        }
        _ => {}
    });
    choices.sort_unstable();
    rolls.sort_unstable();
    let first_from =
        |all: &[u32], start: u32| all.get(all.partition_point(|it| *it < start)).copied();
    let takes_turns = |list: &&ListBuilt| {
        let later_choice = || {
            let first = first_from(&choices, list.starts.first()?.0)?;
            let next_item = list.starts.iter().find(|start| start.0 > first)?;
            first_from(&choices, first_from(&rolls, first)?.max(next_item.0))
        };
        later_choice().is_some_and(|it| it < list.end.0)
    };
    let warning = |list: &ListBuilt| {
        Diagnostic::warning("choices and rolls take turns in this list, so each choice sees the dice of the items before it")
            .at(&list.span)
            .help("if the player decides on all the items at once, make the choices in a list of their own first: `let keep = [choose([true, false]) for i in 1..5]`")
            .help("if she really does see each roll before the next choice, write it as a `for` loop")
    };
    lists.iter().filter(takes_turns).map(warning).collect()
}
