//! A quick question, as `odds` asks it.

use super::files::Files;
use super::load::from_script;
use super::model::Scenario;
use super::overrides::Overrides;
use super::specs::EngineChoice;
use crate::diagnostic::Result;

/// It is solved exactly where that is cheap, and titled after its script.
pub(crate) fn quick_question(
    files: &Files,
    script: &str,
    given: Option<&str>,
    overrides: &Overrides,
) -> Result<Scenario> {
    let mut scenario = from_script(files, script, given, overrides)?;
    scenario.options.engine = Some(EngineChoice::Auto);
    scenario.title = Some(title(script, given));
    Ok(scenario)
}

/// The heading of its Markdown and its page.
fn title(script: &str, given: Option<&str>) -> String {
    const LONGEST_SCRIPT: usize = 80;
    let script = script.trim();
    let is_short = !script.contains('\n') && script.chars().count() <= LONGEST_SCRIPT;
    let given = given
        .map(|given| format!(", given {given}"))
        .unwrap_or_default();
    format!(
        "Odds of {}{given}",
        if is_short { script } else { "a script" }
    )
}
