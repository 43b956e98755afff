//! A roll, or an order with its ties, as one line.

use super::values::listed;
use crate::program::event::{Die, Fate, Rolled};
use crate::program::{Faces, Keep, Operand, Reading, Roll, Window};

/// `4d6kh3 rolls 5, 3, 1 (dropped), 6 = 14`.
pub(super) fn roll(rolled: &Rolled) -> String {
    let written = rolled.written.text();
    // What is written as `(pool)d10` is told with the numbers that it had this time.
    let notation = if written.contains(['(', '\n']) {
        notation(&rolled.roll)
    } else {
        written.to_owned()
    };
    let compounds = rolled.roll.explode.is_some_and(|explode| explode.compounds);
    let dice = match &rolled.dice[..] {
        [] => "no dice".to_owned(),
        dice => listed(dice.iter().map(|one| die(one, compounds))),
    };
    let is_one_throw =
        matches!(&rolled.dice[..], [die] if die.throws.len() == 1 && !die.is_dropped);
    let result = match (rolled.roll.reading, &rolled.result[..]) {
        (Reading::Count { .. }, [count]) => format!(", which count as {count}"),
        (Reading::Total, [total]) if !is_one_throw => format!(" = {total}"),
        _ => String::new(),
    };
    format!("{notation} rolls {dice}{result}")
}

fn die(die: &Die, compounds: bool) -> String {
    let throws = die.throws.iter().map(|(face, fate)| match fate {
        Fate::Rerolled => format!("{face} (rerolled) "),
        Fate::Exploded if compounds => format!("{face} (explodes) + "),
        Fate::Exploded => format!("{face} (explodes)"),
        Fate::Stands => face.to_string(),
    });
    throws
        .chain(die.is_dropped.then(|| " (dropped)".to_owned()))
        .collect()
}

fn notation(roll: &Roll) -> String {
    let count = if number(roll.count) == 1 {
        String::new()
    } else {
        number(roll.count).to_string()
    };
    let (faces, top) = match &roll.faces {
        Faces::Sides(sides) => (number(*sides).to_string(), number(*sides)),
        Faces::Listed(faces) if **faces == [-1, 0, 1] => ("F".to_owned(), 1),
        Faces::Listed(faces) => (
            format!("[{}]", listed(faces.iter())),
            faces.iter().copied().max().unwrap_or(0),
        ),
    };
    let mut text = format!("{count}d{faces}");
    text.extend(roll.reroll_once.map(|on| format!("ro{}", condition(on))));
    text.extend(roll.reroll.map(|on| format!("rr{}", condition(on))));
    if let Some(explode) = roll.explode {
        text += if explode.compounds { "!!" } else { "!" };
        text.extend((number(explode.on.low) != top).then(|| condition(explode.on)));
    }
    text.extend(roll.keeps.iter().map(|keep| match keep {
        Keep::Highest(number) => format!("kh{number}"),
        Keep::Lowest(number) => format!("kl{number}"),
        Keep::DropHighest(number) => format!("dh{number}"),
        Keep::DropLowest(number) => format!("dl{number}"),
    }));
    if let Reading::Count { hit, miss } = roll.reading {
        text += &format!("cs{}", condition(hit));
        text.extend(miss.map(|miss| format!("f{}", condition(miss))));
    }
    text
}

fn condition(window: Window) -> String {
    match (number(window.low), number(window.high)) {
        (i32::MIN, high) => format!("<={high}"),
        (low, i32::MAX) => format!(">={low}"),
        (face, _) => face.to_string(),
    }
}

fn number(operand: Operand) -> i32 {
    operand
        .constant()
        .expect("an event's roll holds only constants")
}

/// `draw takes items 17, 3, 40 of 52`.
pub(super) fn deal(size: usize, positions: &[i32]) -> String {
    let items = if positions.len() == 1 {
        "item"
    } else {
        "items"
    };
    format!("draw takes {items} {} of {size}", listed(positions.iter()))
}

/// `order of [7, 9, 7] is [2, 3, 1], with the tie at 7 broken at random`, or by name where there are names.
pub(super) fn order(numbers: &[i32], positions: &[i32], names: Option<Vec<String>>) -> String {
    let sorted: Vec<i32> = positions
        .iter()
        .map(|position| numbers[*position as usize - 1])
        .collect();
    let tied: Vec<i32> = sorted
        .chunk_by(|a, b| a == b)
        .filter(|run| run.len() > 1)
        .map(|run| run[0])
        .collect();
    let ties = match tied.len() {
        0 => String::new(),
        1 => format!(", with the tie at {} broken at random", tied[0]),
        _ => format!(
            ", with the ties at {} broken at random",
            listed(tied.iter())
        ),
    };
    let Some(names) = names else {
        return format!(
            "order of [{}] is [{}]{ties}",
            listed(numbers.iter()),
            listed(positions.iter())
        );
    };
    let places = positions
        .iter()
        .zip(sorted)
        .map(|(position, number)| format!("{} ({number})", names[*position as usize - 1]));
    format!("order: {}{ties}", listed(places))
}
