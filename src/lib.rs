//! The odds of tabletop game rules: load a [`Scenario`], run it, and read its [`Findings`] or write its report.
//!
//! ```
//! use oddsmith::{Engine, Options, Scenario};
//!
//! let scenario = Scenario::from_toml(
//!     "attack",
//!     r#"
//!     sweep = { bonus = "0..5" }
//!     measure = { hit = "d20 + bonus >= 16" }
//!     "#,
//! )?;
//! let mut options = Options::default();
//! options.engine = Some(Engine::Exact);
//! let findings = scenario.run(&options)?;
//!
//! let best = findings.rows().last().unwrap();
//! assert_eq!((best.case, best.measure), (vec![("bonus", "5")], "hit"));
//! assert!((best.estimate.unwrap().value - 0.5).abs() < 1e-9);
//!
//! # let folder = tempfile::tempdir()?;
//! # let out = folder.path();
//! let page = findings.write_report(out)?;
//! assert_eq!(page, out.join("attack").join("report.html"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To give it files from memory, threads of your own or a way to cancel it, use a [`Host`].

mod analysis;
mod anydice;
mod api;
mod cancel;
mod cli;
mod compile;
mod diagnostic;
mod engine;
mod findings;
mod language;
mod phrases;
mod pool;
mod program;
mod rational;
mod report;
mod scenario;
mod serve;
mod study;
#[cfg(test)]
mod tests;

pub use api::{Engine, Error, Estimate, Findings, Host, Options, Row, Scenario, ThreadPool};
pub use cancel::CancelToken;
pub use scenario::{FileSource, MemoryFiles};

/// The whole of the `oddsmith` binary. No part of the library's promise.
#[doc(hidden)]
pub fn command_line() -> std::process::ExitCode {
    cli::main()
}
