//! One trial of a night or a scenario, told as play.

use serde_json::{Value, json};

use super::folder::Folder;
use super::posed::Posed;
use super::problems::Outcome;
use super::question::{InLane, filled};
use crate::cancel::CancelToken;
use crate::compile::Narration;
use crate::findings::{Command, RunConfig, Verb};
use crate::report::{self, quoted_command};
use crate::study::{Study, Thoroughness};

pub(super) fn tell(folder: &Folder, asked: &InLane, cancel: &CancelToken) -> Outcome<Value> {
    let posed = Posed::new(folder, &asked.question)?;
    let mut scenario = posed.load()?;
    // These speak of other cases, which a control may have taken away.
    (scenario.charts, scenario.solves, scenario.expects) = Default::default();
    let seed = RunConfig::of(&asked.question.flags()?, &scenario).seed;
    let study = Study::prepare(scenario.into(), Thoroughness::FirstError, cancel)?;
    let typed = filled(&asked.until);
    let until = typed.map(|typed| study.condition(typed)).transpose()?;
    let play = study.trace(None, until.as_ref(), seed, Narration::Story)??;
    let lines = match play.is_story {
        true => report::story_lines(&play),
        false => {
            let calls = report::trace(&study.scenario().name, &play, false);
            calls
                .lines()
                .map(|line| {
                    (
                        (line.len() - line.trim_start().len()) / 2,
                        line.trim().to_owned(),
                    )
                })
                .collect()
        }
    };
    play.end?;

    let mut words = Command::new(Verb::Run(posed.target), &posed.overrides).words();
    words[1] = "trace".into();
    words.extend(typed.map(|until| format!("--until={until}")));
    words.extend(["--seed".into(), seed.to_string()]);
    let lines = lines
        .into_iter()
        .map(|(depth, text)| json!({ "depth": depth, "text": text }));
    Ok(json!({
        "lines": lines.collect::<Vec<_>>(),
        "command": quoted_command(&words),
        "unsaved": posed.is_unsaved,
    }))
}
