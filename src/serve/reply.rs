//! Responses, each with the headers that keep users' text from being run.

use std::convert::Infallible;
use std::pin::Pin;
use std::task::{Context, Poll};

use http_body_util::{Either, Full};
use hyper::body::{Bytes, Frame};
use hyper::header::{self, HeaderValue};
use hyper::{Response, StatusCode};
use serde_json::Value;
use tokio::sync::mpsc::UnboundedReceiver;

use super::lanes::Turn;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(super) type Reply = Response<Either<Full<Bytes>, Lines>>;

/// A body that is sent as it is written. It is dropped when the client goes away, which cancels the work.
pub(super) struct Lines {
    lines: UnboundedReceiver<String>,
    _turn: Turn,
}

impl hyper::body::Body for Lines {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let next = self.lines.poll_recv(context);
        next.map(|line| Some(Ok(Frame::data((line? + "\n").into()))))
    }
}

fn with_headers(kind: &'static str, body: Either<Full<Bytes>, Lines>) -> Reply {
    let mut reply = Response::new(body);
    for (name, value) in [
        ("content-type", kind),
        ("content-security-policy", POLICY),
        ("x-content-type-options", "nosniff"),
        ("cross-origin-resource-policy", "same-origin"),
        // The address holds the secret.
        ("referrer-policy", "same-origin"),
        ("cache-control", "no-store"),
    ] {
        reply
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    reply
}

pub(super) fn bytes(kind: &'static str, bytes: impl Into<Bytes>) -> Reply {
    with_headers(kind, Either::Left(Full::new(bytes.into())))
}

pub(super) fn json(value: &Value) -> Reply {
    bytes("application/json", value.to_string())
}

pub(super) fn lines(lines: UnboundedReceiver<String>, turn: Turn) -> Reply {
    with_headers(
        "application/x-ndjson",
        Either::Right(Lines { lines, _turn: turn }),
    )
}

pub(super) fn refusal(status: StatusCode, reason: &str) -> Reply {
    let mut reply = bytes("text/plain; charset=utf-8", format!("{reason}\n"));
    *reply.status_mut() = status;
    reply
}

pub(super) fn redirect(address: &str) -> Reply {
    let mut reply = refusal(StatusCode::TEMPORARY_REDIRECT, address);
    reply
        .headers_mut()
        .extend(address.parse().ok().map(|to| (header::LOCATION, to)));
    reply
}

/// A file to save, and never to show. Its name is cut down to what any header and any disk can hold.
pub(super) fn attachment(name: &str, contents: Vec<u8>) -> Reply {
    let tame = |letter: char| match letter.is_ascii_alphanumeric() || "._-".contains(letter) {
        true => letter,
        false => '-',
    };
    let name: String = name.chars().map(tame).collect();
    let mut reply = bytes("application/octet-stream", contents);
    let disposition = format!("attachment; filename=\"{name}\"");
    for (header, value) in [("content-disposition", disposition), ("x-file-name", name)] {
        if let Ok(value) = value.parse() {
            reply.headers_mut().insert(header, value);
        }
    }
    reply
}
