//! The page's own files, which the binary embeds.

use include_dir::{Dir, include_dir};

use super::reply::{self, Reply};
use crate::report::live::STYLE;

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/public");

pub(super) fn get(path: &str) -> Option<Reply> {
    let path = if path.is_empty() { "index.html" } else { path };
    let kind = match path.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    let contents = match path {
        "report.css" => STYLE.as_bytes(),
        _ => PAGE.get_file(path)?.contents(),
    };
    Some(reply::bytes(kind, contents))
}
