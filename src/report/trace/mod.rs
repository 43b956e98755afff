//! The events of one trial to an account of play, in one of two views.
//!
//! `story` tells only what the rules `say`. For the view of calls, `scene` nests the events, `writer` chooses what
//! to tell of them, and `dice`, `values` and `place` find the words.

mod dice;
mod entrants;
mod line;
mod place;
mod scene;
mod scope;
mod story;
mod values;
mod writer;

use super::text::{plain, shortened};
use crate::study::Play;
use line::Line;
use writer::TraceWriter;

/// How much is shown of a trial that would never have ended.
const LINES_OF_AN_ENDLESS_TRIAL: usize = 200;
const LONGEST_OF_ITS_LINES: usize = 500;

/// One night as play, with no measures.
pub(crate) fn night_story(play: &Play) -> String {
    let mut head = vec![Line::new(
        0,
        format!(
            "Night {} with seed {}. For another, add --seed random.",
            play.trial, play.seed
        ),
    )];
    head.extend((play.case.iter()).map(|case| Line::new(0, format!("Case: {case}"))));
    format!("{}\n{}", written(&head), trace_story(play))
}

/// What the rules say of a trial, with how far each line is indented.
pub(crate) fn story_lines(play: &Play) -> Vec<(usize, String)> {
    let lines = within_reason(story::lines(&play.events), play);
    let each = lines.iter().map(|line| (line.depth, plain(&line.text)));
    each.collect()
}

fn trace_story(play: &Play) -> String {
    written(&within_reason(story::lines(&play.events), play))
}

/// The trial with its title and its measures. With `is_full`, the view of calls also tells the library's steps
/// that throw no dice.
pub(crate) fn trace(name: &str, play: &Play, is_full: bool) -> String {
    let title = format!("{name}: trial {} with seed {}", play.trial, play.seed);
    let mut head = vec![Line::new(0, title)];
    head.extend((play.case.iter()).map(|case| Line::new(0, format!("Case: {case}"))));

    let (account, advice) = if play.is_story {
        let advice = "Add --calls to see every call and die behind the story.";
        (trace_story(play), Some(advice))
    } else {
        let mut writer = TraceWriter::new(is_full);
        writer.tell(&scene::nest(&play.events));
        let advice = "Add --full to see the library's working between the dice too.";
        (
            written(&within_reason(writer.lines, play)),
            writer.left_some_out.then_some(advice),
        )
    };

    let mut foot = Vec::new();
    if let Ok(measures) = &play.end {
        foot.extend([Line::default(), Line::new(0, "Measures")]);
        foot.extend(measures.iter().map(|(name, value)| match value {
            Some(value) => Line::new(1, format!("{name} = {}", values::brief(value))),
            None => Line::new(
                1,
                format!("{name} is not counted: its `given` does not hold"),
            ),
        }));
    }
    if let Some(advice) = advice {
        foot.extend([Line::default(), Line::new(0, advice)]);
    }
    format!("{}\n{account}{}", written(&head), written(&foot))
}

/// Cuts an endless trial short, and says if any of the trial is missing.
fn within_reason(mut lines: Vec<Line>, play: &Play) -> Vec<Line> {
    let mut is_cut = play.is_cut;
    if play.is_endless {
        is_cut |= lines.len() > LINES_OF_AN_ENDLESS_TRIAL;
        lines.truncate(LINES_OF_AN_ENDLESS_TRIAL);
        for line in &mut lines {
            line.text = shortened(&line.text, LONGEST_OF_ITS_LINES);
        }
    }
    if is_cut {
        lines.push(Line::new(
            0,
            "... the rest of this trial is too long to show",
        ));
    }
    lines
}

fn written(lines: &[Line]) -> String {
    lines.iter().map(Line::to_string).collect()
}
