//! Answers a question with a line of JSON for each look at it, from rough to final.
//!
//! A rough look is a run of its own with few trials. The last is the very run that the command would make.

use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedSender;

use super::folder::Folder;
use super::job::{Job, Played};
use super::lanes::{Finished, Lanes, locked};
use super::posed::Posed;
use super::problems::{Outcome, Problems};
use super::question::{Question, Task, View};
use crate::cancel::CancelToken;
use crate::findings::{Command, Findings, RunConfig, Verb};
use crate::pool::Pool;
use crate::report::live::{Fragments, Screen};
use crate::report::{self, quoted_command};
use crate::study::{Progress, Side, Study, Thoroughness, Tuning, against_pinned};

/// An exact answer that comes this soon needs no rough one to flicker before it.
const WAIT_FOR_EXACT: Duration = Duration::from_millis(50);
const BETWEEN_PROGRESS: Duration = Duration::from_millis(250);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Ask {
    pub lane: String,
    pub serial: Option<u64>,
    question: Question,
    pinned: Option<Question>,
    #[serde(default)]
    narrow: bool,
}

/// Takes no line after the last, so a late rough look never follows the final one.
pub(super) struct Sink(Mutex<Option<UnboundedSender<String>>>);

impl Sink {
    pub fn new(sender: UnboundedSender<String>) -> Self {
        Self(Mutex::new(Some(sender)))
    }

    fn send(&self, line: &Value) {
        let line = line.to_string();
        // It fails only if the client has gone, which cancels the work.
        let _ = locked(&self.0).as_ref().map(|sender| sender.send(line));
    }

    pub fn finish(&self, line: &Value) {
        let _ = locked(&self.0)
            .take()
            .map(|sender| sender.send(line.to_string()));
    }
}

struct Answering<'a> {
    folder: &'a Folder,
    lanes: &'a Lanes,
    ask: &'a Ask,
    sink: &'a Sink,
    cancel: &'a CancelToken,
    progress: Progress,
}

/// An error is left for the caller to send.
pub(super) fn stream(
    folder: &Folder,
    lanes: &Lanes,
    ask: &Ask,
    sink: &Sink,
    cancel: &CancelToken,
) -> Outcome<()> {
    let answering = Answering {
        folder,
        lanes,
        ask,
        sink,
        cancel,
        progress: Progress::default(),
    };
    let pool = Pool::new(None)?;
    let outcome = thread::scope(|scope| {
        let (_at_work, waiting) = mpsc::channel::<()>();
        let progress = &answering.progress;
        scope.spawn(move || {
            while waiting.recv_timeout(BETWEEN_PROGRESS) == Err(RecvTimeoutError::Timeout) {
                sink.send(&json!({ "type": "progress", "share": progress.share_done() }));
            }
        });
        match ask.question.task() {
            Task::Run => answering.run(&pool),
            Task::Balance => pool.install(|| answering.balance()),
            Task::Sensitivity => pool.install(|| answering.sensitivity()),
        }
    });
    outcome.map_err(|problems| ask.question.marked(problems))
}

impl Answering<'_> {
    fn screen(&self) -> Screen {
        if self.ask.narrow {
            Screen::Phone
        } else {
            Screen::Wide
        }
    }

    fn run(&self, pool: &Pool) -> Outcome<()> {
        let tell = |rolls| {
            self.sink
                .send(&json!({ "type": "readings", "rolls": rolls }))
        };
        let prepare = |question| Job::prepare(self.folder, question, self.cancel, drop);
        let (job, pinned) = pool.install(|| {
            let now = || Job::prepare(self.folder, &self.ask.question, self.cancel, tell);
            rayon::join(now, || self.ask.pinned.as_ref().map(prepare))
        });
        let (job, pinned) = (&job?, pinned.as_ref());
        // Any error of theirs is the full run's to tell.
        let rough_looks = || {
            job.looks()
                .into_iter()
                .try_for_each(|trials| self.look(job, pinned, Some(trials)))
        };
        if !job.may_be_exact() {
            let _ = pool.install(rough_looks);
            return pool.install(|| self.look(job, pinned, None));
        }
        thread::scope(|scope| {
            let (_at_work, waiting) = mpsc::channel::<()>();
            scope.spawn(move || {
                if waiting.recv_timeout(WAIT_FOR_EXACT) == Err(RecvTimeoutError::Timeout) {
                    let _ = Pool::new(None).map(|pool| pool.install(rough_looks));
                }
            });
            let outcome = pool.install(|| self.look(job, pinned, None));
            if let (Err(problems), false) = (&outcome, self.cancel.is_cancelled()) {
                // Ending the stream cancels the rough looks, which the scope waits for.
                self.sink
                    .finish(&self.ask.question.marked(problems.clone()).to_json());
            }
            outcome
        })
    }

    fn look(&self, job: &Job, pinned: Option<&Outcome<Job>>, trials: Option<u64>) -> Outcome<()> {
        let unwatched = Progress::default();
        let played = job.play(
            trials,
            if trials.is_none() {
                &self.progress
            } else {
                &unwatched
            },
        )?;
        let findings = &played.findings;
        let fragments = match job.chart {
            Some(kind) => Fragments::of_rolls(findings, kind, self.screen(), self.cancel)?,
            None => Fragments::of(findings, self.screen(), self.cancel)?,
        };
        let mut line = self.line(fragments, findings, played.problems.clone(), job.is_unsaved);
        line["commands"] = json!(played.commands);
        line["comparison"] =
            json!(pinned.map(|pinned| self.comparison(job, &played, pinned, trials)));
        self.cancel.check()?;
        match trials {
            Some(_) => self.sink.send(&line),
            None => self.finish(line, Finished::Run(played.findings)),
        }
        Ok(())
    }

    fn comparison(
        &self,
        job: &Job,
        now: &Played,
        pinned: &Outcome<Job>,
        trials: Option<u64>,
    ) -> Value {
        let compared = || -> Outcome<Fragments> {
            let pinned = pinned.as_ref().map_err(Problems::clone)?;
            let earlier = pinned.play(trials, &Progress::default())?;
            let both = against_pinned(
                Side {
                    findings: &now.findings,
                    fingerprints: &job.fingerprints(now)?,
                },
                Side {
                    findings: &earlier.findings,
                    fingerprints: &pinned.fingerprints(&earlier)?,
                },
                self.cancel,
            )?;
            Ok(Fragments::of_comparison(&both, self.screen(), self.cancel)?)
        };
        let (it, note) = match compared() {
            Ok(fragments) => (fragments, None),
            Err(problems) => (
                Fragments::default(),
                Some(format!(
                    "These cannot be compared: {}.",
                    problems.first_message()
                )),
            ),
        };
        json!({ "summary": it.summary, "charts": it.charts, "tables": it.tables, "note": note })
    }

    fn balance(&self) -> Outcome<()> {
        let posed = Posed::new(self.folder, &self.ask.question)?;
        let tuning = Tuning::prepare(posed.load()?, self.cancel)?;
        let study = Study::prepare(tuning.today().into(), Thoroughness::FirstError, self.cancel)?;
        let config = RunConfig::of(&self.ask.question.flags()?, study.scenario());
        let command = Command::new(Verb::Balance(posed.target), &posed.overrides);
        let today = study.run(config, command, &Progress::default())?;
        let balance = tuning.search(today, &self.progress)?;
        self.cancel.check()?;
        let warnings = Problems::of(balance.today.warnings.iter().chain(&balance.warnings));
        let fragments = report::balance::fragments(&balance, self.screen());
        let line = self.line(fragments, &balance.today, warnings, posed.is_unsaved);
        self.finish(line, Finished::Balance(balance));
        Ok(())
    }

    fn sensitivity(&self) -> Outcome<()> {
        let question = &self.ask.question;
        let (posed, flags) = (Posed::new(self.folder, question)?, question.flags()?);
        let measures = match &question.view {
            View::Scenario(edited) => &edited.measures[..],
            _ => &[],
        };
        let study = Study::prepare(posed.load()?.into(), Thoroughness::FirstError, self.cancel)?;
        let config = RunConfig::of_sensitivity(&flags, study.scenario());
        let verb = Verb::Sensitivity {
            scenario: posed.target,
            measures: measures.to_vec(),
        };
        let command = Command::new(verb, &posed.overrides).of_sensitivity(
            config,
            &flags,
            &study.scenario().options,
        );
        let ranked = study.sensitivity(
            measures,
            config,
            flags.leaves_trials_open(),
            command,
            &self.progress,
        )?;
        self.cancel.check()?;
        let warnings = Problems::of(&ranked.baseline.warnings);
        let fragments = report::sensitivity::fragments(&ranked, self.screen());
        let line = self.line(fragments, &ranked.baseline, warnings, posed.is_unsaved);
        self.finish(line, Finished::Sensitivity(ranked));
        Ok(())
    }

    fn line(
        &self,
        fragments: Fragments,
        findings: &Findings,
        warnings: Problems,
        is_unsaved: bool,
    ) -> Value {
        json!({
            "type": "answer",
            "final": false,
            "result": null,
            "trials": findings.runs.iter().filter_map(|run| run.trials).max(),
            "title": fragments.title,
            "description": fragments.description,
            "method": fragments.method,
            "summary": fragments.summary,
            "charts": fragments.charts,
            "tables": fragments.tables,
            "rules": fragments.rules,
            "warnings": self.ask.question.marked(warnings),
            "notes": findings.notes,
            "commands": [quoted_command(&findings.command.words())],
            "unsaved": is_unsaved,
            "comparison": null,
        })
    }

    fn finish(&self, mut line: Value, result: Finished) {
        line["final"] = json!(true);
        line["result"] = json!(self.lanes.keep(&self.ask.lane, result));
        self.sink.finish(&line);
    }
}
