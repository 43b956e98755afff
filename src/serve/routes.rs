//! Each request to the code that answers it. `docs/serve.md` lists the routes.
//!
//! A user's mistake is an ordinary answer, with the status 200. Other statuses are for what the page never sends.

use std::convert::Infallible;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::{Method, Request, StatusCode};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::answer::{self, Ask, Sink};
use super::folder::Folder;
use super::guard::Guard;
use super::lanes::Lanes;
use super::problems::{Outcome, Problems};
use super::question::InLane;
use super::reply::{self, Reply};
use super::{assets, catalogue, controls, download, export, save, story};
use crate::cancel::CancelToken;
use crate::diagnostic::Diagnostic;
use crate::pool::Pool;

const LARGEST_BODY: usize = 16 << 20;
const TIME_FOR_A_BODY: Duration = Duration::from_secs(30);

pub(super) struct Site {
    pub guard: Guard,
    pub folder: Folder,
    pub lanes: Lanes,
}

/// Why a request is none that the page would send.
struct Refusal(StatusCode, String);

pub(super) async fn respond(
    site: Arc<Site>,
    request: Request<Incoming>,
) -> Result<Reply, Infallible> {
    let routed = route(site, request).await;
    Ok(routed.unwrap_or_else(|Refusal(status, reason)| reply::refusal(status, &reason)))
}

async fn route(site: Arc<Site>, request: Request<Incoming>) -> Result<Reply, Refusal> {
    let admitted = site.guard.admit(&request);
    let path = admitted.map_err(|reason| Refusal(StatusCode::FORBIDDEN, reason.into()))?;
    let Some(path) = path.strip_prefix('/').map(str::to_owned) else {
        // The page's own links are relative, and need the slash.
        return Ok(reply::redirect(&site.guard.address()));
    };
    match *request.method() {
        Method::GET | Method::HEAD => get(site, &path).await,
        Method::POST => post(site, &path, request).await,
        _ => Err(Refusal(
            StatusCode::METHOD_NOT_ALLOWED,
            "Use GET or POST.".into(),
        )),
    }
}

fn not_found() -> Refusal {
    Refusal(StatusCode::NOT_FOUND, "There is nothing here.".into())
}

async fn get(site: Arc<Site>, path: &str) -> Result<Reply, Refusal> {
    Ok(match path {
        "api/about" => reply::json(&json!({
            "version": env!("CARGO_PKG_VERSION"),
            "folder": site.folder.root().to_string_lossy(),
        })),
        "api/library" => as_json(catalogue::library).await,
        "api/games" => as_json(catalogue::games).await,
        "api/scenarios" => as_json(move || catalogue::scenarios(&site.folder)).await,
        _ => assets::get(path).ok_or_else(not_found)?,
    })
}

async fn post(site: Arc<Site>, path: &str, request: Request<Incoming>) -> Result<Reply, Refusal> {
    let query = request.uri().query().unwrap_or_default().to_owned();
    let body = read(request.into_body()).await?;
    Ok(match path {
        "api/ask" => ask(site, parse(&body)?),
        "api/controls" => in_lane(site, parse(&body)?, controls::of_scenario).await,
        "api/story" => in_lane(site, parse(&body)?, story::tell).await,
        "api/open" => {
            let asked = parse(&body)?;
            as_json(move || catalogue::open(&site.folder, &asked)).await
        }
        "api/import" => {
            let name = form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == "name");
            let name = name.map_or("pasted.tsv".into(), |(_, name)| name.into_owned());
            as_json(move || catalogue::import(&name, &body)).await
        }
        "api/save" => {
            let asked = parse(&body)?;
            as_json(move || save::save(&site.folder, &asked)).await
        }
        "api/export" => {
            let asked = parse(&body)?;
            as_file(move || export::download(&site.folder, &asked)).await
        }
        "api/download" => {
            let asked = parse(&body)?;
            as_file(move || download::file(&site.lanes, &asked)).await
        }
        _ => return Err(not_found()),
    })
}

async fn read(body: Incoming) -> Result<Bytes, Refusal> {
    let too_large = || {
        Refusal(
            StatusCode::PAYLOAD_TOO_LARGE,
            "This is past the limit of 16 MB for a request.".into(),
        )
    };
    if body.size_hint().lower() > LARGEST_BODY as u64 {
        return Err(too_large());
    }
    match tokio::time::timeout(TIME_FOR_A_BODY, Limited::new(body, LARGEST_BODY).collect()).await {
        Ok(Ok(whole)) => Ok(whole.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        _ => Err(Refusal(
            StatusCode::REQUEST_TIMEOUT,
            "The request never came whole.".into(),
        )),
    }
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(body).map_err(|error| {
        Refusal(
            StatusCode::BAD_REQUEST,
            format!("This request cannot be read: {error}."),
        )
    })
}

fn ask(site: Arc<Site>, ask: Ask) -> Reply {
    let turn = site.lanes.enter(&ask.lane, ask.serial);
    let (sender, lines) = tokio::sync::mpsc::unbounded_channel();
    let (sink, cancel) = (Sink::new(sender), turn.0.clone());
    tokio::task::spawn_blocking(move || {
        let outcome = caught(|| answer::stream(&site.folder, &site.lanes, &ask, &sink, &cancel));
        if let Err(problems) = outcome {
            sink.finish(&failure(problems, &cancel));
        }
    });
    reply::lines(lines, turn)
}

async fn in_lane(
    site: Arc<Site>,
    asked: InLane,
    work: fn(&Folder, &InLane, &CancelToken) -> Outcome<Value>,
) -> Reply {
    let turn = site.lanes.enter(&asked.lane, asked.serial);
    let cancel = turn.0.clone();
    as_json(move || {
        let outcome = work(&site.folder, &asked, &cancel);
        Ok(outcome.unwrap_or_else(|problems| failure(asked.question.marked(problems), &cancel)))
    })
    .await
}

/// Work that is cut short may fail in any way, so the token and not the message says why it did.
fn failure(problems: Problems, cancel: &CancelToken) -> Value {
    match cancel.is_cancelled() {
        true => json!({ "type": "cancelled" }),
        false => problems.to_json(),
    }
}

async fn as_json(work: impl FnOnce() -> Outcome<Value> + Send + 'static) -> Reply {
    apart(move || Ok(reply::json(&work()?))).await
}

async fn as_file(work: impl FnOnce() -> Outcome<(String, Vec<u8>)> + Send + 'static) -> Reply {
    apart(move || work().map(|(name, bytes)| reply::attachment(&name, bytes))).await
}

/// On threads of its own, so that it neither waits for other work nor holds any up.
async fn apart(work: impl FnOnce() -> Outcome<Reply> + Send + 'static) -> Reply {
    let done = tokio::task::spawn_blocking(move || caught(|| Pool::new(None)?.install(work))).await;
    let outcome = done.unwrap_or_else(|_| Err(own_fault()));
    outcome.unwrap_or_else(|problems| reply::json(&problems.to_json()))
}

fn caught<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(own_fault()))
}

fn own_fault() -> Problems {
    Diagnostic::error("oddsmith failed on this question, through no mistake of yours")
        .help("please report it, with the question and what the terminal says")
        .into()
}
