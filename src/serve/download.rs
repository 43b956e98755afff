//! A final answer's files, as the command would have written or printed them.

use std::io::{Cursor, Write};

use serde::Deserialize;
use zip::write::{SimpleFileOptions, ZipWriter};

use super::lanes::{Finished, Lanes};
use super::problems::Outcome;
use crate::cancel::CancelToken;
use crate::diagnostic::{Diagnostic, Result};
use crate::report::{self, Destination, ReportFiles};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Download {
    result: u64,
    format: Format,
    /// The name of a chart's files, without the ending. By default, the first chart.
    chart: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Format {
    Report,
    Zip,
    Csv,
    Svg,
    Png,
}

/// Its name and its contents.
pub(super) fn file(lanes: &Lanes, asked: &Download) -> Outcome<(String, Vec<u8>)> {
    let result = lanes.result(asked.result).ok_or_else(|| {
        Diagnostic::error("that result is no longer kept")
            .help("ask the question again, and then download it")
    })?;
    let name = &result.findings().name;
    let only = |ending: &str, stem: Option<&str>| {
        let is_it = |file: &str| {
            file.strip_suffix(ending)
                .is_some_and(|own| stem.is_none_or(|stem| stem == own))
        };
        let found = report_files(&result)?
            .into_iter()
            .find(|(file, _)| is_it(file));
        found.ok_or_else(|| Diagnostic::error("this result has no such chart"))
    };
    Ok(match asked.format {
        Format::Report => (format!("{name}.html"), only(".html", None)?.1),
        Format::Zip => (format!("{name}.zip"), zipped(&report_files(&result)?)?),
        Format::Csv => (format!("{name}.csv"), csv(&result).into_bytes()),
        Format::Svg => only(".svg", asked.chart.as_deref())?,
        Format::Png => only(".png", asked.chart.as_deref())?,
    })
}

fn csv(result: &Finished) -> String {
    match result {
        Finished::Run(findings) => report::csv(findings),
        Finished::Balance(balance) => report::balance::csv(balance),
        Finished::Sensitivity(ranked) => report::sensitivity::csv(ranked),
    }
}

fn report_files(result: &Finished) -> Result<ReportFiles> {
    let (mut files, cancel) = (Vec::new(), CancelToken::new());
    let memory = Destination::Memory(&mut files);
    match result {
        Finished::Run(findings) => report::write(findings, memory, &cancel),
        Finished::Balance(balance) => report::balance::write(balance, memory, &cancel),
        Finished::Sensitivity(ranked) => report::sensitivity::write(ranked, memory),
    }?;
    Ok(files)
}

pub(super) fn zipped(files: &[(String, Vec<u8>)]) -> Result<Vec<u8>> {
    let write = || -> zip::result::ZipResult<_> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in files {
            archive.start_file(name, SimpleFileOptions::default())?;
            archive.write_all(bytes)?;
        }
        Ok(archive.finish()?.into_inner())
    };
    write().map_err(|error| Diagnostic::error(format!("cannot make the zip file: {error}")))
}
